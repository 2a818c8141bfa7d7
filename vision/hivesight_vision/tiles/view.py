"""Checks on how much of a board is seen and how it is laid, which are the same in every game."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hivesight_rules.reading import Doubt
from hivesight_vision.arrays import Array
from hivesight_vision.certainty import Checks
from hivesight_vision.chances import logit
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Window
from hivesight_vision.tiles import lattice
from hivesight_vision.tiles.causes import sharpness, tops
from hivesight_vision.tiles.detections import FACE_DOWN, OVERLAP, Detections
from hivesight_vision.tiles.gaps import FoundTiles
from hivesight_vision.tiles.lattice import Contacts, Group
from hivesight_vision.tiles.sizes import size_misfits
from hivesight_vision.tiles.weighing import tile_leads

BESIDE = 2.4  # tile radii between the centres of two that are about to touch
_LINKED = 2.05  # and of two that do
_SUREST_FACE, _SUREST_PEAK = 8, 3  # nats
ENOUGH_SHOWS = 0.5  # of a cell, past which the other checks speak for it
_FAINTEST = 0.02  # the two models' chances together, below which a place is not worth comparing with the tiles
_TOP = Window(6, 1.5)
_SAMPLED = 8  # tiles, which tell how sharp a photo is
_OF_PLACES = "counted", "uncounted", "hidden", "odd", "cut-off", "behind", "topless"
_ON_THE_COUNT = *_OF_PLACES, "unused", "pile", "stray unused"
_WHOLE = 0.95  # of a tile: with more of it in the photo, all its print is
_TILE, _NO_TILE = "tile", "no tile"
CUT_OFF = "cut-off", "The photo's edge cuts the board here. Step back to show table all round it."
_COVERED = "covered", "Something covers part of this tile."


class Legibility(NamedTuple):
    """What reading the tiles says about the view. A hidden or a false tile reads badly, and matches no neighbour."""

    legible: Array  # for each tile, nats for all of its print showing
    leads: Array  # nats by which its least clear label leads
    matching: Array  # nats against a mismatch that its misread print has made. 0 in a game with no matches
    clashes: Array | None = None  # marks the contacts that no player would make


def checks_on(
    places: Detections, kind: str, code: str, message: str, *margins: Array, choices: Sequence[str] = ()
) -> Checks:
    return Checks(kind, places.centres, np.column_stack(margins), lambda row: places.doubt(row, code, message, choices))


def seeming(places: Detections) -> tuple[Array, Array]:
    """In nats, how much each place looks like a tile to the face model and to the detector."""
    return logit(places.presence, _SUREST_FACE), logit(places.peaks, _SUREST_PEAK)


def clear(places: Detections) -> Array:
    """In nats, how sure it is that nothing hides each place."""
    return -logit(places.covered, _SUREST_FACE)


def tallied(checks: Iterable[Checks], count: int, usual: Iterable[int]) -> list[Checks]:
    """A table with a `usual` number of tiles has hardly lost or gained one, and a table just off one may well have."""
    off = min(abs(count - each) for each in usual)
    return [each.given({0: 3, 1: -3}.get(off, 0)) if each.kind in _ON_THE_COUNT else each for each in checks]


def _picture(found: FoundTiles, board: Detections, leads: Array) -> Checks:
    """In a dark or unclear photo, mistakes turn up where no single check points to them."""
    face, peak = seeming(board)
    light = np.percentile(found.pyramid.cut(board.centres, board.shapes, _TOP).max(3), 90) / found.pyramid.gain
    lit, large = np.log([min(light, 160) / 30 + 0.1, min(np.percentile(board.radii, 10), 50) / 15])
    margins: tuple[float, ...] = 2 * face.mean() - 6, 4 * peak.mean(), 6 * lit, 2 * clear(board).mean() - 2, 6 * large
    margins += (20 * min(sharpness(tops(found.pyramid, board[:_SAMPLED]).mean(3))[0] + 1.9, 0.5), 2 * leads.mean() - 8)
    message = "The tiles are hard to make out in this photo. Check them, and this one first."
    return checks_on(board[[face.argmin()]], "picture", "unclear", message, *np.atleast_1d(*margins))


def _cut_off(found: FoundTiles, tiles: Detections, cells: Array, hosts: Array) -> Checks:
    """Cells beside the board of which too little is in the photo to rule out a tile."""
    size, shapes = found.pyramid.size, tiles.shapes[hosts]
    reach = np.linalg.norm(shapes, axis=2)
    near = np.flatnonzero(((cells < reach) | (cells > size - reach)).any(1))
    shares = outline.in_frame(cells[near], shapes[near], size)
    near, shares = near[shares < ENOUGH_SHOWS], shares[shares < ENOUGH_SHOWS]
    touched = tiles[hosts[near]]
    margins = np.column_stack([12 * shares**0.5, 10 * outline.in_frame(touched.centres, touched.shapes, size) - 9])
    return Checks("cut-off", cells[near], margins, lambda row: touched.doubt(row, *CUT_OFF))


def _unless_cut(checks: Checks, board: Detections, cut: Array) -> Checks:
    """To the models, a tile that reaches beyond the photo's edge is covered, or hardly a tile. The edge is to blame."""
    return replace(checks, ask=lambda row: board.doubt(row, *CUT_OFF) if cut[row] else checks.ask(row))


def _laying(
    tiles: Detections, ground: Array, groups: Sequence[Group], contacts: Contacts, clashes: Array | None
) -> Iterator[Checks]:
    """Whether each tile of a group is really joined on, and each one near it really is not."""
    rows = [row for group in groups for row in group.rows]
    message = "It is unclear whether this tile is joined on. Push it in, or move it away."
    off = np.concatenate([lattice.off_lattice(group, ground) for group in groups])
    loosest = np.array([group.ties.get(row, 0) for group in groups for row in group.rows])
    yield checks_on(tiles[rows], "crooked", "crooked", message, 20 * (lattice.LOOSEST - loosest), 8 - 20 * off)
    homes = np.full(len(tiles), -1)
    for number, group in enumerate(groups):
        homes[group.rows] = number
    apart = np.flatnonzero(homes[contacts.pairs[:, 0]] != homes[contacts.pairs[:, 1]])
    strays = contacts.pairs[apart, homes[contacts.pairs[apart]].argmin(1)]
    gaps = (contacts.distances[apart] - contacts.pitch).clip(0)
    askew = np.sqrt((contacts.misfits[apart] ** 2 - gaps**2).clip(0))
    margins: tuple[Array, ...] = 20 * (contacts.misfits[apart] - lattice.LOOSEST), 10 * gaps, 15 * askew
    margins += (np.zeros(len(apart)) if clashes is None else 6 * clashes[apart] - 1,)
    yield checks_on(tiles[strays], "stray", "crooked", message, *margins)


def view_checks(
    found: FoundTiles, tiles: Detections, ground: Array, groups: Sequence[Group], contacts: Contacts, labels: Legibility
) -> Iterator[Checks]:
    """`groups` and `contacts` index `tiles`, whose feet stand at the pixels `ground`."""
    board = tiles[rows := [row for group in groups for row in group.rows]]
    margins: tuple[Array, ...] = *seeming(board), (size_misfits(board, board) * 50 + 4).clip(max=3)
    margins += (tile_leads(found, board), labels.leads[rows])
    counted = checks_on(board, "counted", "maybe-tile", "This may not be a tile.", *margins, choices=(_TILE, _NO_TILE))
    legible = labels.legible[rows].clip(-_SUREST_FACE, _SUREST_FACE)
    covered = checks_on(board, "covered", *_COVERED, clear(board), legible, labels.matching[rows])
    shows = outline.in_frame(board.centres, board.shapes, found.pyramid.size)
    yield _unless_cut(counted, board, shows < ENOUGH_SHOWS)
    yield _picture(found, board, labels.leads[rows])
    yield _unless_cut(covered, board, shows < _WHOLE)
    suspects, cells = (
        places[places.any_near(board.centres, BESIDE) & ~places.any_near(found.tiles.centres, 0.5)]
        for places in (found.uncounted, found.empty)
    )
    places = suspects + cells[~cells.any_near(suspects.centres, 0.7)]
    face, peak = seeming(places)
    # A tile that is missed between the board and others parts them from it, so a gap there is more often one.
    others = tiles.centres[~tiles.any_near(board.centres, 0.1)]
    printed = logit(places.presence - places.kinds[:, FACE_DOWN], _SUREST_FACE)
    message = "A tile may lie here that was not counted."
    margins = -face, -printed, -peak, clear(places), 6 * ~places.any_near(found.tiles.centres, OVERLAP)
    margins += (-tile_leads(found, places, _FAINTEST), 3 * ~places.any_near(others, _LINKED))
    yield checks_on(places, "uncounted", "maybe-tile", message, *margins, choices=(_NO_TILE, _TILE))
    message = "Something covers this place, and may hide a tile."
    # The face model sees one cell, and a flat card that fills it looks like a table. It is unlike this table, though.
    for kind, own in (("hidden", cells[cells.oddness <= 1]), ("odd", cells[cells.oddness > 1])):
        margins = clear(own), 2 * own.any_near(found.tiles.centres, OVERLAP), 4 - 6 * own.oddness.clip(max=1.3)
        margins += (3 * ~own.any_near(others, _LINKED),)
        yield checks_on(own, kind, "covered", message, *margins, choices=(_NO_TILE, _TILE))
    yield _cut_off(found, tiles, *lattice.rim(groups, ground, tiles.shapes, contacts.pitch))
    yield from _laying(tiles, ground, groups, contacts, labels.clashes)


def other_game(found: FoundTiles) -> list[Doubt]:
    message = "Tiles of a second game are in view. Name the game that you mean, or take a photo of it alone."
    return [found.rivals.doubt(0, "other-game", message)] if found.rivals else []
