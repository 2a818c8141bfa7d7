"""How high each Hive tile lies, from its looks and from where it must stand to fit the lattice."""

from dataclasses import replace

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.chances import log_softmax, softmax
from hivesight_vision.tiles import lattice
from hivesight_vision.tiles.sightings import Sightings

_TALLEST = 5
_SLACK = 0.17  # tile radii by which neighbours usually miss their fit
_NO_FIT = 0.55
_RARELY_ON_TOP = 2.5  # nats against a stack topped by a piece that cannot climb; reserves and staged photos have them


def with_smooth_drops(tiles: Sightings) -> Sightings:
    """All tiles are equally thick, so each one's drop is best known from those around it."""
    distances = np.linalg.norm(tiles.centres[:, None] - tiles.centres, axis=2) / tiles.radii[:, None]
    weights = softmax(-((distances / 3) ** 2) / 2) * (tiles.peaks + 0.01)
    per_radius = weights @ (tiles.drops / tiles.radii[:, None]) / weights.sum(1, keepdims=True)
    return replace(tiles, drops=per_radius * tiles.radii[:, None])


def _fit(tiles: Sightings, heights: Array, row: int, others: Array, pitch: float) -> float:
    """Nats for the neighbours that a tile fits, and against those that it would run into."""
    pairs = np.column_stack([np.full(len(others), row), others])
    contacts = lattice.relate(tiles.grounded(heights), tiles.shapes, pairs, pitch)
    fits = np.sort((_NO_FIT**2 - contacts.misfits**2).clip(0))[-2:].sum()
    overlaps = ((lattice.TOUCHING - 0.25 - contacts.distances).clip(0, _NO_FIT) ** 2).sum()
    return float(fits - overlaps) / (2 * _SLACK**2)


def find_heights(tiles: Sightings, climbs: Array) -> tuple[Array, Array]:
    """Each tile's height from 1 up, and the chance that it is right. `climbs` is the chance that its piece can."""
    options = np.arange(1, _TALLEST + 1)
    looks = log_softmax(tiles.heights)[:, options.clip(max=3) - 1] - (options - 3).clip(0) * 2
    looks = looks.clip(-9) - np.outer(1 - climbs, options > 1) * _RARELY_ON_TOP
    heights = options[looks.argmax(1)]
    pitch = lattice.find_contacts(tiles.grounded(heights), tiles.shapes).pitch
    around = tiles.near(tiles.centres, 6)
    chances = np.ones(len(tiles))
    for row in [*np.argsort(looks[:, 0])] * 2:
        support = looks[row].copy()
        for option in options:
            heights[row] = option
            support[option - 1] += _fit(tiles, heights, row, around[row][around[row] != row], pitch)
        heights[row], chances[row] = options[support.argmax()], softmax(support).max()
    return heights, chances
