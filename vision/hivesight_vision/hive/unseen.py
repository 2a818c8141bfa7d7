"""Checks the cells beside a hive where stacks keep a piece out of sight."""

import numpy as np

from hivesight_rules.reading import Doubt
from hivesight_vision.arrays import Array
from hivesight_vision.certainty import Checks
from hivesight_vision.photo import outline
from hivesight_vision.tiles import lattice, surface
from hivesight_vision.tiles.detections import Detections, point
from hivesight_vision.tiles.gaps import FoundTiles
from hivesight_vision.tiles.lattice import Group
from hivesight_vision.tiles.view import CUT_OFF, ENOUGH_SHOWS
from hivesight_vision.tiles.walls import standing

_SPOTS = outline.SPREAD[::5]
_LIFTS = np.arange(4)
_SUREST_WALLS = 6  # nats


def out_of_sight(found: FoundTiles, tiles: Detections, heights: Array, hive: Group, pitch: float) -> list[Checks]:
    ground = tiles.grounded(heights)
    cells, hosts = lattice.rim([hive], ground, tiles.shapes, pitch)
    shapes = tiles.shapes[hosts]
    spots = outline.to_photo(cells, shapes, _SPOTS)
    hidden = _behind_stacks(tiles, heights, spots)

    def bare(rows: Array) -> Array:
        return 3 + 3 * np.array(
            [surface.bareness(found.pyramid, spots[n, ~hidden[n]], tiles, found.empty) for n in rows]
        )

    # A piece behind a stack might be the link to others.
    rows, outside = np.flatnonzero(hidden.mean(1) > 0.2), np.delete(ground, hive.rows, axis=0)
    bridges = (np.linalg.norm(outline.offsets(cells[rows], shapes[rows], outside), axis=2) < pitch + 0.4).any(1)
    message = "A stack hides this place. Take the photo from higher up."
    margins = np.column_stack([12 - 15 * hidden.mean(1)[rows], 4 * ~bridges, bare(rows)])
    behind = Checks("behind", cells[rows], margins, lambda row: Doubt("covered", point(cells[rows[row]]), message))

    # Of a stack whose top is beyond the photo's edge only the walls show, which the detector takes for no piece.
    tops = cells - tiles.drops[hosts] * _LIFTS[:, None, None]
    shows = np.column_stack([outline.in_frame(each, shapes, found.pyramid.size) for each in tops])
    near = np.flatnonzero((shows[:, -1] < ENOUGH_SHOWS) & (shows[:, 0] >= ENOUGH_SHOWS))
    walls = standing(found.pyramid, tiles, cells[near], hosts[near]).clip(-_SUREST_WALLS, _SUREST_WALLS)
    margins = np.column_stack([12 * shows[near, 1:].mean(1), 2 * bare(near), -3 * walls])
    return [behind, Checks("topless", tops[2, near], margins, lambda row: tiles.doubt(hosts[near[row]], *CUT_OFF))]


def _behind_stacks(tiles: Detections, heights: Array, spots: Array) -> Array:
    """Which of the (cells, spots, 2) pixels a stack hides."""
    hidden = np.zeros(spots.shape[:2], bool)
    for row in np.flatnonzero(heights > 1):
        body = tiles.centres[row] + np.linspace(0, heights[row] - 1, 2 * heights[row])[:, None] * tiles.drops[row]
        away = outline.offsets(body, tiles.shapes[[row] * len(body)], spots.reshape(-1, 2))
        hidden |= ((away @ outline.SIDES.T).max(2) < outline.APOTHEM).any(0).reshape(hidden.shape)
    return hidden
