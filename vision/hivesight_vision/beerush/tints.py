"""The colours printed in a sheet's cells."""

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.photo import colours

_STEP = 0.05  # in chroma, between neighbours: light does not change its colour so fast
_ALIKE = 0.26


def printed_colours(centres: Array, tones: Array) -> tuple[list[str | None], Array]:
    """Each cell's colour, or None for a plain one, and how clear it is from 0 to 1."""
    wheel = colours.chroma(tones)
    steps = colours.distances(wheel, wheel)[np.abs(colours.distances(centres, centres) - 1) < 0.1]
    depth = np.quantile(np.linalg.norm(wheel, axis=1), 0.97)
    if np.count_nonzero(steps > max(_STEP, 0.65 * depth)) < 12:
        return [None] * len(centres), np.ones(len(centres))
    hues = colours.hues(tones, min(0.15 * depth, 0.035), min(0.4 * depth, 0.1))
    groups = colours.grouped(hues, _ALIKE)
    means, tones = colours.medians(hues, groups), colours.medians(tones, groups)
    plain = np.linalg.norm(means[:, :2], axis=1) < 0.4
    deepened = 1 - (1 - tones[~plain]) * 0.78 / (1 - tones[~plain]).max(1, keepdims=True)
    names = iter(colours.names(deepened * 225))
    by_group = [None if is_plain else next(names) for is_plain in plain]
    nearest, second = np.sort(np.column_stack([colours.distances(hues, means), np.ones(len(hues))]))[:, :2].T
    spreads = np.array([np.quantile(nearest[groups == group], 0.8) for group in range(len(means))])
    odd = ((np.bincount(groups) < 3) | (spreads > 0.65 * _ALIKE))[groups]  # strays, or two colours taken for one
    if plain.any():  # under warm light, pale yellow cells and bare paper pass for each other
        odd |= np.array([name in (None, "yellow") for name in by_group])[groups]
    return [by_group[group] for group in groups], (second - nearest) / (second + nearest) * ~odd
