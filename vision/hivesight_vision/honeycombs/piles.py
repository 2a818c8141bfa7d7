"""Counts the tiles in each pile of unused ones. The combs lie flat, so they are what a pile is compared with."""

from dataclasses import replace

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles.camera import HONEYCOMBS_TILE, seen_together
from hivesight_vision.tiles.detections import Detections
from hivesight_vision.tiles.sides import by_sides
from hivesight_vision.tiles.sizes import size_misfits
from hivesight_vision.tiles.walls import count_layers

LAYERS = 3
# Near a logistic fit on rendered piles: the rims, the near walls, the other models, and an outline that is too large.
_WORTH = np.array([0.62, 0.25, 0.36, 41])
_RARELY_PILED = np.array([0, 3.7, 6.4])  # nats against each height
_RIM_WORTH, _NO_TILE = 1.2, 1  # likewise for a tile being there at all


def weigh_piles(pyramid: Pyramid, places: Detections, laid: Detections) -> tuple[Array, Array]:
    """Nats for each place holding a tile like the `laid` ones, and (n, LAYERS) for that being the top of so many."""
    if not (count := len(places)):
        return np.zeros(0), np.zeros((0, LAYERS))
    tiles = seen_together(replace(places, peaks=np.zeros(count)) + laid, max(pyramid.size), HONEYCOMBS_TILE)[0]
    rims = by_sides("piles", pyramid, tiles[:count], tiles[count:], tiles.centres)
    sizes = np.outer(size_misfits(places, laid).clip(-0.05, 0.1), np.arange(LAYERS) > 0)
    witnesses = np.dstack([rims[:, 1:], count_layers(pyramid, tiles, count)[:, :LAYERS], places.heights, sizes])
    return _RIM_WORTH * (rims[:, 1:].max(1) - rims[:, 0]) - _NO_TILE, witnesses @ _WORTH - _RARELY_PILED
