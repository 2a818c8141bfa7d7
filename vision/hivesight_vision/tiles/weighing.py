"""Settles the places on which the models are torn, by whether they have the size and the plastic of the other tiles."""

from dataclasses import replace

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.chances import logit
from hivesight_vision.tiles import surface
from hivesight_vision.tiles.detections import HIVE, HONEYCOMBS, OVERLAP, Detections
from hivesight_vision.tiles.gaps import FoundTiles, fill_in
from hivesight_vision.tiles.sizes import size_surprise

# For each column of `_signs`, by a logistic fit on the photos that `sure` is fitted on.
_WEIGHTS = {
    HONEYCOMBS: (-2.2, 0.65, 0.6, 1.5, -0.95, -1.5, -1.5),
    HIVE: (-1.3, 0.95, 0.8, 0.3, -0.8, -0.25, -0.5),
}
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


def tile_leads(found: FoundTiles, places: Detections, lowest: float = 0) -> Array:
    """Nats for each place holding a tile of the set in view. One that the models rate below `lowest` holds none."""
    plain = ~_torn(places) & places.any_near(found.tiles.centres, 0.1)
    leads = np.where(plain, _SUREST, -_SUREST).astype(float)
    if (asked := ~plain & (places.presence + places.peaks >= lowest)).any():
        game = HIVE if found.tiles.kinds.sum(0)[HIVE] > found.tiles.kinds.sum(0)[HONEYCOMBS] else HONEYCOMBS
        leads[asked] = _signs(found, places[asked]) @ _WEIGHTS[game]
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
