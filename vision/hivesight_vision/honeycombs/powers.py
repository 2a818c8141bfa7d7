"""Reads what is printed in the centre of Honeycombs tiles."""

import numpy as np

from hivesight_models.runtime import load
from hivesight_vision.arrays import Array
from hivesight_vision.chances import softmax
from hivesight_vision.photo.crops import SYMBOL, Pyramid
from hivesight_vision.photo.outline import TURNS
from hivesight_vision.tiles.sightings import Sightings
from hivesight_vision.tiles.taught import Taught

_PLAINLY_BARE = 0.95


def read_powers(pyramid: Pyramid, tiles: Sightings, taught: Taught | None) -> dict[str, Array]:
    """Each tile's chance of each power, by name; "" is no power. `taught` is a set known to show this artwork."""
    model = load("symbols")
    names = model.labels["power"]

    def look(rows: Array, turn: int) -> Array:
        seen = model(pyramid.cut(tiles.centres[rows], tiles.shapes[rows] @ TURNS[turn], SYMBOL))
        return seen["power"] + (taught.evidence("power", seen["embedding"], names) if taught else 0)

    logits = look(np.arange(len(tiles)), 0)
    marked = np.flatnonzero(softmax(logits)[:, names.index("")] < _PLAINLY_BARE)
    logits[marked] = (logits[marked] + look(marked, 2) + look(marked, 4)) / 3
    return dict(zip(names, softmax(logits).T, strict=True))
