"""How much ink lies on each edge of a sheet, print included. Neither the light nor a slight blur changes that."""

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.printed.grid import Grid

_ALONG, _ACROSS = np.linspace(-0.13, 0.13, 7), np.linspace(-0.2, 0.2, 21)  # pitches from an edge's middle
_PALED = 0.65  # of the print's usual ink, below which a stroke on it may pass for the trace of one


def ink_on_edges(grid: Grid) -> Array:
    """(n, 3): the share of each colour that an edge takes from the ground beside it."""
    strips = grid.strips(_ALONG, _ACROSS) + 1
    ground = np.median(strips[:, :, [0, -1]], axis=1).mean(1)  # a signature may reach some of it
    return 1 - strips[:, :, 2:-2].mean((1, 2)) / ground


def paled(inks: Array, blank: Array) -> Array:
    """Which edges show less than the `blank` ones mostly do."""
    ink = np.abs(inks.mean(1))
    return ink < _PALED * np.median(ink[blank]) if blank.any() else ~blank
