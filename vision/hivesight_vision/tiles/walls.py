"""Counts the layers of a stack from its near walls, straightened so that every layer is a band of the same height.

The detector sees a wall a pixel or two high, and must tell a thick tile from two thin ones. Here the photo is as sharp
as it was taken, the thickness is known from all the tiles in view, and so is where the other tops lie.
"""

import numpy as np

from hivesight_models.runtime import load
from hivesight_vision.arrays import Array
from hivesight_vision.chances import log_softmax
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles.detections import Detections

PX, LAYERS = 40, 4
_THINNEST = 0.05  # tile radii: the walls of a tile that drops less do not show
_BAND = PX // (LAYERS + 1)  # rows; the first band shows the rim of the top
_WIDTH = 1.7  # tile radii
_COLUMNS = (np.arange(PX) - (PX - 1) / 2) * _WIDTH / PX
_CELL = 2  # pixels of a view to one of the map under it
_GREYS = 300  # of the map, for each tile radius
_REACH = 4  # tile radii to the tops that can be in a view


def _own(shapes: Array, drops: Array) -> Array:
    """(n, 2) drops in each tile's own coordinates."""
    return np.linalg.solve(shapes, drops[..., None])[..., 0]


def showing(shapes: Array, drops: Array) -> Array:
    return np.linalg.norm(_own(shapes, drops), axis=1) > _THINNEST


def _other_tops(points: Array, row: int, centres: Array, shapes: Array) -> Array:
    """Greys for pixels near one tile: dark on the top of another, and lighter with the distance from any."""
    away = np.linalg.norm(centres - centres[row], axis=1)
    near = (away > 0) & (away < _REACH * outline.radii(shapes[row]))
    sides = outline.SIDES[:3] @ np.linalg.inv(shapes[near])
    beyond = np.abs(sides @ points.T - sides @ centres[near, :, None]).max(1).min(0, initial=np.inf) - outline.APOTHEM
    return (128 + _GREYS * beyond).clip(0, 255)


def straightened(pyramid: Pyramid, centres: Array, shapes: Array, drops: Array, rows: Array) -> Array:
    """(rows, PX, PX, 4) views of tiles whose walls are `showing`. The fourth colour is a map of the other tops.

    Each column is moved up so that the near rim of the top is level.
    """
    own = _own(shapes[rows], drops[rows])
    across = own[:, ::-1] * (1, -1) / np.linalg.norm(own, axis=1, keepdims=True)
    room = outline.APOTHEM - (across @ outline.SIDES.T)[:, None] * _COLUMNS[:, None]
    rims = (room / (own @ outline.SIDES.T).clip(1e-6)[:, None]).min(2) * _BAND  # in rows below the centre
    steps = np.dstack([(shapes[rows] @ across[..., None])[..., 0] * _WIDTH / PX, drops[rows] / _BAND])
    views, coarse = np.empty((len(rows), PX, PX, 4), np.uint8), np.arange(0, PX, _CELL)
    for view, row, rim, step in zip(views, rows, rims, steps, strict=True):
        shifts = (rim - rim.min()).round().astype(int)
        tall = PX + shifts.max()
        middle = centres[row] + step[:, 1] * (rim.min() - _BAND + tall / 2)
        view[..., :3] = pyramid.warp(middle[None], step[None], (PX, tall))[
            0, shifts + np.arange(PX)[:, None], range(PX)
        ]
        cells = np.broadcast_arrays(coarse + (_CELL - PX) / 2, shifts[coarse] + coarse[:, None] + (_CELL - tall) / 2)
        greys = _other_tops(middle + np.dstack(cells).reshape(-1, 2) @ step.T, row, centres, shapes)
        view[..., 3] = greys.reshape(len(coarse), -1).repeat(_CELL, 0).repeat(_CELL, 1)
    return views


def at_foot(pyramid: Pyramid, tops: Array, shapes: Array, cell: Array, shape: Array, drop: Array) -> Array:
    """The view of a stack of two, were one to stand on a `cell` among other `tops`."""
    drops = np.broadcast_to(drop, (len(tops) + 1, 2))
    return straightened(pyramid, np.vstack([cell - drop, tops]), np.vstack([[shape], shapes]), drops, np.arange(1))[0]


def standing(pyramid: Pyramid, tiles: Detections, cells: Array, hosts: Array) -> Array:
    """Nats for anything standing on each of these cells, by its walls alone. The tiles `hosts` lie beside them."""
    places = zip(cells, tiles.shapes[hosts], tiles.drops[hosts], strict=True)
    views = [at_foot(pyramid, tiles.centres, tiles.shapes, *place) for place in places]
    return load("walls").with_mirror(np.array(views), "stands") if views else np.zeros(0)


def count_layers(pyramid: Pyramid, tiles: Detections, asked: int) -> Array:
    """For the first `asked` tiles, log likelihoods of each height up to `LAYERS`, which stands for any greater too.

    All are equal where no wall shows.
    """
    rows, scores = np.flatnonzero(showing(tiles.shapes, tiles.drops)[:asked]), np.zeros((asked, LAYERS))
    if len(rows):
        views = straightened(pyramid, tiles.centres, tiles.shapes, tiles.drops, rows)
        scores[rows] = load("walls").with_mirror(views, "height")
    return log_softmax(scores)
