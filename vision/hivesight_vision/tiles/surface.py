"""Compares an empty cell with the table elsewhere, which the face model cannot see, to notice a card or a cup on it."""

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Pyramid, Window
from hivesight_vision.tiles.detections import Detections

_SPOTS = np.vstack([(0, 0), outline.CORNERS * 0.55])  # the table may show at just one, between the tiles' sides
_SPOT = Window(4, 0.25)
_ELSEWHERE = 3.6  # tile radii: nearer cells may lie under the same thing
# Differences in log colour. Shadow darkens a cell much and tints it a little, while nothing much brightens one.
_TINT, _BRIGHTER, _DARKER = 0.16, 0.2, 1.3


def oddness(pyramid: Pyramid, cells: Detections, asked: Array) -> Array:
    """How unlike the cells further off each of the `asked` ones is. At 1, no light or shadow explains it."""
    odd = np.zeros(len(cells))
    if not asked.any():
        return odd
    spots = outline.to_photo(cells.centres, cells.shapes, _SPOTS).reshape(-1, 2)
    owners = np.arange(len(cells)).repeat(len(_SPOTS))
    in_view = ((spots > 0) & (spots < pyramid.size)).all(1)
    spots, owners = spots[in_view], owners[in_view]
    red, green, blue = np.log(pyramid.cut(spots, cells.shapes[owners], _SPOT).mean((1, 2)) + 20).T
    colours = np.column_stack([green, (red - green) / _TINT, (blue - green) / _TINT])
    for cell, near in zip(np.flatnonzero(asked), cells[asked].near(cells.centres, _ELSEWHERE), strict=True):
        own, table = colours[owners == cell], colours[~np.isin(owners, near)]
        if len(own) == len(_SPOTS) and len(table) >= 3 * len(_SPOTS):
            apart = own[:, None] - table
            apart[..., 0] /= np.where(apart[..., 0] > 0, _BRIGHTER, _DARKER)
            # A twentieth of the table must match, since a few of its spots show the tiles' own sides.
            odd[cell] = np.sort(np.percentile(np.linalg.norm(apart, axis=2), 5, axis=1))[1]
    return odd
