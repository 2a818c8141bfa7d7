"""Puts a tile that a user points at into a reading's lattice."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hivesight_rules import hexgrid
from hivesight_rules.errors import BadRequestError
from hivesight_rules.options import Tabletop
from hivesight_rules.reading import Tile
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles import faces, lattice
from hivesight_vision.tiles.detections import OVERLAP, Detections
from hivesight_vision.tiles.taught import outlines

# Lengths are in tile radii.
_ON_TILE = 0.8  # from its centre
_BESIDE = 2.7  # from the centre of a board's tile to the far side of the empty cell beside it
_POINTED_MISFIT = 1.5  # the user says that it is joined on; farther off, another tile would fit between


def _away(tiles: Sequence[Tile], at: Array) -> Array:
    return np.linalg.norm(outline.offsets(*outlines(tiles), at[None])[:, 0], axis=1)


def _nearest(tiles: Sequence[Tile], at: Array, reach: float) -> Tile | None:
    return tiles[int(away.argmin())] if tiles and (away := _away(tiles, at)).min() < reach else None


def _guess(centre: Array, shape: Array) -> Detections:
    return Detections.outlined(centre[None], shape[None])


def _fitted(pyramid: Pyramid, laid: Sequence[Tile], at: Array) -> Detections:
    """The empty cell at a tap if it lies beside a board, fitted to the photo if it can be."""
    (centres, shapes), away = outlines(laid), _away(laid, at)
    host = int(away.argmin())
    cells = centres[host] + outline.SIDES * lattice.find_contacts(centres, shapes).pitch @ shapes[host].T
    if away[host] < _BESIDE:
        at = cells[np.linalg.norm(cells - at, axis=1).argmin()]
    fitted = faces.examine(pyramid, faces.examine(pyramid, guess := _guess(at, shapes[host])))
    return fitted if fitted.presence[0] > 0.5 and not _nearest(laid, fitted.centres[0], _ON_TILE) else guess


def meant(pyramid: Pyramid, table: Tabletop[Any], at: Array) -> tuple[Detections, Tile | None]:
    """The outline that a tap means, and the loose tile that has it, if the reading knows one there."""
    laid = [tile for board in table.boards for tile in board]
    taken = BadRequestError("A tile is already there, or that pixel lies outside the photo.", reason="place-taken")
    if (at >= pyramid.size).any() or not laid or _nearest(laid, at, _ON_TILE):
        raise taken
    if not (known := _nearest(table.loose, at, _ON_TILE)):
        place = _fitted(pyramid, laid, at)
        if _nearest(laid, place.centres[0], _ON_TILE):
            raise taken
        if not (known := _nearest(table.loose, place.centres[0], OVERLAP)):
            return place, None
    (centre,), (shape,) = outlines([known])
    return _guess(centre, shape), known


def is_face_up(tile: Tile) -> bool:
    return any(getattr(tile, label, None) for label in ("edges", "piece"))


def _seated(guest: Tile, board: Sequence[Tile], loosest: float) -> tuple[float, Tile] | None:
    """How badly `guest` fits the best empty cell beside a board, and the tile on it, its sides turned to match."""
    pairs = np.column_stack([np.arange(len(board)), np.full(len(board), len(board))])
    contacts = lattice.relate(*outlines([*board, guest]), pairs)
    for host in np.argsort(contacts.misfits)[: np.count_nonzero(contacts.misfits <= loosest)]:
        (host_side, guest_side), beside = contacts.sides[host].tolist(), board[host].cell
        if beside and (cell := hexgrid.neighbour(beside, host_side)) not in {tile.cell for tile in board}:
            turn = (guest_side - hexgrid.opposite(host_side)) % 6
            rings = {name: ring for name in ("corners", "edges") if (ring := getattr(guest, name, None))}
            turned = {name: ring[turn:] + ring[:turn] for name, ring in rings.items()}
            left = {"group": None} if hasattr(guest, "group") else {}  # it no longer belongs to a spare one
            return float(contacts.misfits[host]), replace(guest, cell=cell, **turned, **left)
    return None


def joined(table: Tabletop[Any], tile: Tile, known: Tile | None) -> Tabletop[Any]:
    """The table with `tile` in place of the loose one `known`. It may be the missing link to more, which join too."""
    boards, loose = [list(board) for board in table.boards if board], [old for old in table.loose if old is not known]
    loosest = _POINTED_MISFIT if known else lattice.LOOSEST
    seats = [(*seat, board) for board in boards if (seat := _seated(tile, board, loosest))]
    if not seats:
        return replace(table, loose=(*loose, tile))
    _, first, home = min(seats, key=lambda seat: seat[0])
    home.append(first)
    links = [first]
    for link in links:
        for others in (loose, *(board for board in boards if board is not home)):
            for other in list(filter(is_face_up, others)):
                if _seated(other, [link], lattice.LOOSEST) and (seat := _seated(other, home, lattice.LOOSEST)):
                    others.remove(other)
                    home.append(seat[1])
                    links.append(seat[1])
    return replace(table, boards=tuple(map(tuple, boards)), loose=tuple(loose))
