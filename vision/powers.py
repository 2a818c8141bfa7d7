"""Reads what is printed in the centre of Honeycombs tiles."""

import numpy as np
from scipy.special import softmax

from hivesight.models.runtime import load
from hivesight.vision.arrays import Array
from hivesight.vision.crops import SYMBOL, Pyramid
from hivesight.vision.outline import TURNS
from hivesight.vision.sightings import Sightings

_PLAINLY_BARE = 0.95


def read_powers(pyramid: Pyramid, tiles: Sightings) -> dict[str, Array]:
    """Each tile's chance of each power, by name; "" is no power."""
    model = load("symbols")
    logits = model(pyramid.cut(tiles.centres, tiles.shapes, SYMBOL))["power"]
    marked = np.flatnonzero(softmax(logits, axis=1)[:, model.labels["power"].index("")] < _PLAINLY_BARE)
    for turn in (TURNS[2], TURNS[4]):
        logits[marked] += model(pyramid.cut(tiles.centres[marked], tiles.shapes[marked] @ turn, SYMBOL))["power"]
    logits[marked] /= 3
    return dict(zip(model.labels["power"], softmax(logits, axis=1).T, strict=True))
