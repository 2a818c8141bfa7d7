"""Looks into the empty cells beside tiles, for tiles that the detector missed and for things that hide one."""

from dataclasses import dataclass, replace

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles import faces, lattice
from hivesight_vision.tiles.detections import (
    COVERED,
    FACE_DOWN,
    HIVE,
    HONEYCOMBS,
    NOTHING,
    OTHER,
    OVERLAP,
    TILE,
    Detections,
)
from hivesight_vision.tiles.sizes import same_size
from hivesight_vision.tiles.surface import oddness

GLIMPSE = 0.12  # the least share of a cell that must be in the photo to tell whether a tile lies there
_BESIDE = 2.3  # tile radii between centres
_SUSPECTED = 0.02
_DETECTED, _PLAIN_PEAK = 0.5, 0.65
_GLIMPSED = 0.1  # worth a doubt at the photo's edge, where even a tile looks little like one
_GUESSED_TILE = 0.9  # for a place that the detector passed over
_OUTWEIGHS, _BY_CHANCE = 0.6, 3  # tiles: more under one than it is itself, and the most that false ones form a group of


@dataclass(frozen=True)
class FoundTiles:
    pyramid: Pyramid
    tiles: Detections
    suspects: Detections  # places that may hold a tile
    empty: Detections  # the cells beside tiles that were looked into, and hold none that is clear
    passed: Detections | None = None  # what the detector noticed, and the second look turned down
    rivals: Detections | None = None  # a group of another game's tiles

    @property
    def uncounted(self) -> Detections:
        return self.suspects + self.passed if self.passed else self.suspects

    @property
    def hidden(self) -> Detections:
        return self.empty[(self.empty.covered > COVERED) | (self.empty.oddness > 1)]


def _groups(tiles: Detections) -> tuple[list[lattice.Group], float]:
    """Largest first, and their pitch."""
    contacts = lattice.find_contacts(tiles.grounded(), tiles.shapes)
    return [group for group in lattice.find_groups(len(tiles), contacts) if len(group) > 1], contacts.pitch


def _empty_cells(tiles: Detections, size: tuple[int, int]) -> Detections:
    """The places beside each group of tiles where the lattice has a cell and no tile was seen."""
    groups, pitch = _groups(tiles)
    centres, hosts = lattice.rim(groups, tiles.grounded(), tiles.shapes, pitch)
    unknown = np.zeros((len(hosts), 3)), np.zeros(len(hosts))
    cells = Detections.unexamined(centres, tiles.shapes[hosts], tiles.drops[hosts], *unknown)
    return cells[outline.in_frame(cells.centres, cells.shapes, size) >= GLIMPSE]


def _apart(places: Detections, others: Detections, reach: float) -> Detections:
    return places[~places.any_near(others.centres, reach)]


def _straddling(tiles: Detections, cells: Detections) -> Array:
    """Where seams are faint, the corners of three tiles look like one, which then keeps the three out of their comb."""
    under = np.array([cells.presence[rows].sum() for rows in tiles.near(cells.centres, OVERLAP)])
    straddling = under > tiles.presence + _OUTWEIGHS
    for group in _groups(tiles)[0] if straddling.any() else ():
        straddling[group.rows] &= len(group) <= _BY_CHANCE
    return straddling


def fill_in(pyramid: Pyramid, tiles: Detections, suspects: Detections, game: int) -> FoundTiles:
    tried = tiles[:0]
    while len(cells := _apart(_empty_cells(tiles, pyramid.size), tried, 0.5)):
        cells = faces.examine(pyramid, cells)
        unclear = cells.presence > _SUSPECTED
        again = faces.confirm(pyramid, cells[unclear])
        tried += cells[~unclear] + replace(cells[unclear], kinds=again.kinds, covered=again.covered)
        likely = as_game(again[again.presence > _GLIMPSED], game, tiles)
        if game != HIVE:
            tiles = tiles[~_straddling(tiles, likely.distinct(likely.presence))]
        likely = _apart(likely, tiles, 0.7 if game == HIVE else OVERLAP)
        likely = likely[same_size(likely, tiles)]
        likely = likely.distinct(likely.presence)
        found = (likely.presence > _GUESSED_TILE) & (likely.kinds[:, [HONEYCOMBS, HIVE]].sum(1) > TILE)
        partial = outline.in_frame(likely.centres, likely.shapes, pyramid.size) < 0.6
        # Bare table cut out along the lattice looks like a face-down tile, and the detector has seen none here.
        suspects += likely[~found & (likely.presence - likely.kinds[:, FACE_DOWN] > np.where(partial, _GLIMPSED, TILE))]
        if not found.any():
            break
        tiles += likely[found]
    suspects = _apart(suspects, tiles, 0.7)
    empty = _apart(tried, tiles, 0.7)
    # Clutter also differs from the table, so that counts only where the face model has a suspicion.
    odd = oddness(pyramid, empty, (empty.covered > _SUSPECTED) & ~empty.any_near(tiles.centres, 1.5))
    return FoundTiles(pyramid, tiles, suspects.distinct(suspects.presence), replace(empty, oddness=odd))


def as_game(places: Detections, game: int, anchors: Detections) -> Detections:
    """Once the game is known, an odd tile beside its tiles is one of them, and so is a blank one in glare."""
    kinds = places.kinds.copy()
    # A dotted cloth looks like some other game's tile too, but only once it is cut out along the lattice.
    beside = places.any_near(anchors.centres, _BESIDE) & ((places.peaks > _DETECTED) | (game == HIVE))
    ours = beside | (places.peaks > _PLAIN_PEAK)  # with no neighbours, an unfamiliar print passes for another game's
    kinds[ours, game] += kinds[ours, OTHER]
    kinds[ours, OTHER] = 0
    washed = beside & (places.glare > COVERED) & (places.peaks > _DETECTED)
    kinds[washed, game] += kinds[washed, FACE_DOWN]
    kinds[washed, FACE_DOWN] = 0
    if game == HIVE:  # its pieces have no backs, so a blank one is either washed out or a hole among them
        kinds[:, HIVE] += kinds[:, FACE_DOWN] * (blank := beside & (places.peaks > _DETECTED))
        kinds[:, NOTHING] += kinds[:, FACE_DOWN] * ~blank
        kinds[:, FACE_DOWN] = 0
    else:  # a word or a logo on its back makes a tile look a little like another game's
        backs = kinds[:, FACE_DOWN] > 0.5
        kinds[backs, FACE_DOWN] += kinds[backs, OTHER]
        kinds[backs, OTHER] = 0
    return replace(places, kinds=kinds)
