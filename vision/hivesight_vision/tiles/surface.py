"""Compares a place with the rest of the photo, which the models cannot see: with the table, and with the tiles."""

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Pyramid, Window
from hivesight_vision.tiles.detections import Detections

_SPOTS = np.vstack([(0, 0), outline.CORNERS * 0.55])  # the table may show at just one, between the tiles' sides
_SPOT, _DOT = Window(4, 0.25), Window(3, 0.12)
_ELSEWHERE = 3.6  # tile radii: nearer cells may lie under the same thing
# Differences in log colour. Shadow darkens a cell much and tints it a little, while nothing much brightens one.
_TINT, _BRIGHTER, _DARKER = 0.16, 0.2, 1.3
_LIGHT_PER_TINT = 3
_GRAIN = 0.02  # within which two colours are the same
_TOP = Window(16, 1.8)
_PIXELS = np.dstack(np.meshgrid(*[(np.arange(_TOP.px) - (_TOP.px - 1) / 2) * _TOP.span / _TOP.px] * 2))
_CORNERS = np.linalg.norm(_PIXELS[:, :, None] - outline.CORNERS * 0.74, axis=3).min(2) < 0.11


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


def _plastic(pyramid: Pyramid, places: Detections) -> Array:
    """(n, 3) log colours of the tops, from near their corners, where little is printed."""
    tops = pyramid.cut(places.centres, places.shapes, _TOP)
    return np.log(np.median(tops[:, _CORNERS], axis=1) + 20)


def _distances(colours: Array, others: Array) -> Array:
    apart = colours[:, None] - others
    light = apart.mean(2)
    return np.hypot(light / _LIGHT_PER_TINT, np.linalg.norm(apart - light[..., None], axis=2))


def unlike(pyramid: Pyramid, places: Detections, tiles: Detections) -> Array:
    """How far each place is from the colour of the likest tile elsewhere. A set is of one plastic, or two."""
    if not places:
        return np.zeros(0)
    distances = _distances(_plastic(pyramid, places), _plastic(pyramid, tiles))
    itself = np.linalg.norm(places.centres[:, None] - tiles.centres, axis=2) < tiles.radii
    return np.where(itself, 1, distances).min(1).clip(0.01, 1)


def bareness(pyramid: Pyramid, spots: Array, tiles: Detections, empty: Detections) -> float:
    """How many times nearer the pixels `spots` are in colour to the `empty` cells than to the tiles, as a logarithm.

    A sliver of a tile is too little for the models, but still shows its plastic.
    """
    table = outline.to_photo(empty.centres, empty.shapes, _SPOTS)[~empty.any_near(spots, 0.5)].reshape(-1, 2)
    spots, table = (each[((each > 0) & (each < pyramid.size)).all(1)] for each in (spots, table))
    if len(spots) < 2 or not len(table):
        return 0
    shapes = np.broadcast_to(np.eye(2) * np.median(tiles.radii), (len(spots) + len(table), 2, 2))
    colours = np.log(pyramid.cut(np.vstack([spots, table]), shapes, _DOT).mean((1, 2)) + 20)
    own, theirs = np.split(colours, [len(spots)])
    # A tile's print and the walls beside it show at many spots, so the quarter that is most like plastic decides.
    to_tiles = np.percentile(_distances(own, _plastic(pyramid, tiles)).min(1), 25)
    to_table = np.percentile(np.percentile(_distances(own, theirs), 10, axis=1), 75)
    return float(np.log((to_tiles + _GRAIN) / (to_table + _GRAIN)))
