"""Settles the places on which the models are torn, by whether they have the size, plastic and sides of the others."""

from dataclasses import replace

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.chances import logit
from hivesight_vision.tiles import surface
from hivesight_vision.tiles.detections import HIVE, HONEYCOMBS, OVERLAP, Detections
from hivesight_vision.tiles.gaps import FoundTiles, fill_in
from hivesight_vision.tiles.sides import by_sides
from hivesight_vision.tiles.sizes import size_surprise

# For each column of `_signs`, by a logistic fit on the photos that `sure` is fitted on.
_WEIGHTS = {
    HONEYCOMBS: (-2.2, 0.65, 0.6, 1.5, -0.95, -1.5, -1.5),
    HIVE: (-0.8, 0.58, 0.63, 1, -0.45, -0.2, -0.25),
}
_SIDES_WORTH, _SUREST_SIDES = 0.3, 8  # beside those, for Hive; and nats
_PLAIN_TILE, _PLAIN_PEAK = 0.97, 0.7  # past both, the models are not torn
_SAME_PLACE = 0.7  # tile radii
_ROUNDS = 3  # a tile that is taken up may have a neighbour that was missed too
_SUREST = 10  # nats


def _signs(found: FoundTiles, places: Detections) -> Array:
    tiles = found.tiles
    crowding = np.array([len(near) for near in places.near(tiles.centres, OVERLAP)])
    return np.column_stack([
        np.ones(len(places)),
        logit(places.presence, 6),
        logit(places.peaks.clip(0.1), 3),
        places.peaks == 0,
        np.log(surface.unlike(found.pyramid, places, tiles)),
        size_surprise(places, tiles).clip(max=5),
        crowding > places.any_near(tiles.centres, 0.01),
    ])  # fmt: skip


def _torn(places: Detections) -> Array:
    return (places.presence < _PLAIN_TILE) | (places.peaks < _PLAIN_PEAK)


def _by_sides(found: FoundTiles, places: Detections) -> Array | float:
    """A hole among black pieces looks like one more, but lacks the walls and the shadow that they have."""
    if not (flat := found.tiles[~_torn(found.tiles) & (found.tiles.heights.argmax(1) == 0)]):
        return 0
    seen = by_sides("stacks", found.pyramid, places, flat, found.tiles.centres)
    return _SIDES_WORTH * (seen[:, 1:].max(1) - seen[:, 0]).clip(-_SUREST_SIDES, _SUREST_SIDES)


def tile_leads(found: FoundTiles, places: Detections, lowest: float = 0) -> Array:
    """Nats for each place holding a tile of the set in view. One that the models rate below `lowest` holds none."""
    plain = ~_torn(places) & places.any_near(found.tiles.centres, 0.1)
    leads = np.where(plain, _SUREST, -_SUREST).astype(float)
    if (asked := ~plain & (places.presence + places.peaks >= lowest)).any():
        game = HIVE if found.tiles.kinds.sum(0)[HIVE] > found.tiles.kinds.sum(0)[HONEYCOMBS] else HONEYCOMBS
        leads[asked] = _signs(found, places[asked]) @ _WEIGHTS[game]
        leads[asked] += _by_sides(found, places[asked]) if game == HIVE else 0
    return leads.clip(-_SUREST, _SUREST)


def reconsidered(found: FoundTiles, game: int) -> FoundTiles:
    for _ in range(_ROUNDS):
        tiles, others = found.tiles, found.uncounted
        others = others[~others.any_near(tiles.centres, _SAME_PLACE)]
        others = others.distinct(others.presence + others.peaks)
        kept, taken = tile_leads(found, tiles) > 0, tile_leads(found, others) > 0
        for row, near in enumerate(others.near(others.centres, OVERLAP)):
            taken[row] &= not taken[near[near < row]].any()
        if (kept.all() and not taken.any()) or kept.sum() < 2:
            break
        filled = fill_in(found.pyramid, tiles[kept] + others[taken], found.suspects + tiles[~kept], game)
        passed = found.passed and found.passed[~found.passed.any_near(filled.tiles.centres, OVERLAP)]
        found = replace(filled, passed=passed)
    return found
