"""Puts a tile that a user points at into a reading's lattice."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hivesight_rules import hexgrid
from hivesight_rules.errors import BadRequestError
from hivesight_rules.reading import Tile
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles import faces, lattice
from hivesight_vision.tiles.sightings import Sightings
from hivesight_vision.tiles.taught import outlines

Json = dict[str, Any]  # a tile as in a reading's JSON
_ON_TILE = 0.8  # tile radii from its centre


def place_at(pyramid: Pyramid, tiles: Sequence[Tile], at: Array) -> Sightings:
    """The outline meant by a tap: the empty cell there if it lies beside a board, fitted to the photo if it can be."""
    centres, shapes = outlines(tiles)
    laid = np.array([tile.cell is not None for tile in tiles])
    away = np.linalg.norm(outline.offsets(centres, shapes, at[None])[:, 0], axis=1)
    if (at >= pyramid.size).any() or away[laid].min() < _ON_TILE:
        raise BadRequestError("A tile is already there, or that pixel lies outside the photo.")
    host = int(np.where(laid, away, np.inf).argmin())
    cells = centres[host] + outline.SIDES * lattice.find_contacts(centres, shapes).pitch @ shapes[host].T
    if away[host] < 2.7:
        at = cells[np.linalg.norm(cells - at, axis=1).argmin()]
    guess = Sightings.unexamined(at[None], shapes[host][None], np.zeros((1, 2)), np.zeros((1, 3)), np.zeros(1))
    fitted = faces.examine(pyramid, faces.examine(pyramid, guess))
    return fitted if fitted.presence[0] > 0.5 else guess


def _attach(guest: Json, board: list[Json]) -> bool:
    """Give `guest` the empty cell that it lies on, turning its sides to match the board's."""
    centres, shapes = outline.from_corners(np.array([tile["corners"] for tile in (*board, guest)]))
    pairs = np.column_stack([np.arange(len(board)), np.full(len(board), len(board))])
    contacts = lattice.relate(centres, shapes, pairs)
    if contacts.misfits[host := int(contacts.misfits.argmin())] > lattice.LOOSEST:
        return False
    host_side, guest_side = contacts.sides[host].tolist()
    cell = list(hexgrid.neighbour(board[host]["cell"], host_side))
    if any(tile["cell"] == cell for tile in board):
        return False
    turn = (guest_side - hexgrid.opposite(host_side)) % 6
    guest |= {name: guest[name][turn:] + guest[name][:turn] for name in ("corners", "edges") if guest.get(name)}
    board.append(guest)
    guest["cell"] = cell
    return True


def join(tile: Json, boards: list[list[Json]], loose: list[Json]) -> None:
    """Add the tile, in place of any loose one there. It may be the missing link to more tiles, which then join too."""
    (centre,), (shape,) = outline.from_corners(np.array([tile["corners"]]))
    loose[:] = [old for old in loose if np.linalg.norm(np.linalg.solve(shape, old["center"] - centre)) > _ON_TILE]
    home = next((board for board in boards if board and _attach(tile, board)), None)
    if home is None:
        loose.append(tile | {"cell": None})
        return
    joined = [tile]
    for link in joined:
        for others in (loose, *(board for board in boards if board is not home)):
            for other in list(others):
                face_up = other.get("edges") or other.get("piece")
                if face_up and _attach(dict(other), [link]) and _attach(other, home):
                    others.remove(other)
                    joined.append(other)
