"""Finds the hive on a table where no game is known yet: its first pieces among the reserves, or a game under way."""

import math

import numpy as np

from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.entries import Entry, Placed, Start
from hivesight_vision.hive.faces import PieceFaces
from hivesight_vision.tiles import lattice
from hivesight_vision.video.layout import Located
from hivesight_vision.video.look import Look

_CENTRAL = 0.3  # share of the picture from its middle, within which a first piece is laid
_ALONE = 2.4  # tile radii from a first piece to any other
_FILLED = 0.3  # share of a cell's picture that a piece changes when it comes
_MOST_UNSEEN = 4  # first moves that can be told from one look, if each was seen to come


def first_piece(look: Look, faces: PieceFaces, after: float) -> lattice.Group | None:
    """A lone piece in the middle of the table, which came there after that time."""
    tiles = faces.tiles[: len(faces.found.tiles)]
    central = np.abs(tiles.centres / look.frame.shape[1::-1] - 0.5).max(1) < _CENTRAL
    rows = [
        row
        for row, near in enumerate(tiles.near(tiles.centres, _ALONE))
        if central[row] and len(near) == 1 and look.change(tiles.centres[row], tiles.radii[row], after) > _FILLED
    ]
    return lattice.Group({rows[0]: (0, 0)}, {rows[0]: 0}, {}) if len(rows) == 1 else None


def opening(look: Look, faces: PieceFaces, located: Located) -> tuple[list[Cell], list[float | None] | None]:
    """The cell of each piece, bottom first, and when each was played. Of a game under way, that is not known."""
    came = {cell: look.arrival(located.ground[cell], located.radius, math.inf).time for cell in located.rows}
    # Of two pieces, the one that lay there or was brought earlier was played first, and else the white one.
    order = sorted(located.rows, key=lambda cell: (came[cell] or 0, faces.names[located.rows[cell]][0] != "w"))
    if len(order) <= 2 or (len(order) <= _MOST_UNSEEN and all(came.values())):
        return order, [came[cell] for cell in order]
    return [cell for cell in order for _ in range(faces.heights[located.rows[cell]])], None


def start_entry(cells: list[Cell]) -> Entry:
    return Start(tiles=tuple(Placed(piece, cell) for piece, cell in enumerate(cells)))
