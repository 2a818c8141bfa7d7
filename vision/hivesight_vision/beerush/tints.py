"""The colours printed in a sheet's cells."""

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from hivesight_vision.arrays import Array
from hivesight_vision.printed import cellshape, colours
from hivesight_vision.printed.grid import Grid
from hivesight_vision.printed.light import Light, evenly_lit

_STEP = 0.05  # in chroma, between neighbours: light does not change its colour so fast
_PALEST = 0.04  # the chroma that several cells must have, so that a coin or a glint colours no sheet
_ALIKE = 0.26  # between the hues of one printed colour, across a sheet
_DEEPEST = 0.97  # the quantile of chroma that stands for the sheet's deepest colour, above a few strays
_SHARE_OF_DEEPEST = 0.65  # a step between two colours is at least this large
_LEAST_STEPS = 12  # a coloured sheet has scores of them, and a plain one a few beside signatures
# Hue begins to count, and counts fully, at these shares of the deepest colour, or at these chromas if they are less.
_HUE_SHARES, _HUE_CHROMAS = np.array([0.15, 0.4]), np.array([0.035, 0.1])
_PLAIN = 0.4  # a group whose hue counts less than this is bare paper
_NAMING_DEPTH, _NAMING_LIGHT = 0.78, 225  # pale tints are named as the full colours that they stand for
_FEWEST = 3  # cells; a smaller group is strays
_BULK, _WIDEST = 0.8, 0.65 * _ALIKE  # a group whose bulk spreads wider may be two colours taken for one
_SQUARE = np.dstack(np.meshgrid(*[np.linspace(-0.36, 0.36, 41)] * 2))  # in pitches
_INNER = np.flatnonzero(np.linalg.norm(_SQUARE, axis=2) < 0.34)[::5]  # its points that no stroke reaches
_GROUND = slice(round(0.8 * len(_INNER)), round(0.97 * len(_INNER)))  # ranks of brightness: above ink, below glints
_DARK_PAPER = 0.6  # as a share of its lines' brightness
_BRIGHTEST = 0.9  # the quantile of cells that stands for white, on a coloured ground
_AS_PALE, _AS_BRIGHT = 0.85, 0.5  # shares of the brightest cells, in each channel and in all, that make a margin paper
_BURNT = 254  # a level at which overexposure has taken a cell's colour


def _tones(grid: Grid) -> Array:
    """Each cell's ground, where 1 is the paper's and the greatest channel is 1."""
    squares, margin = grid.sample(grid.centres, _SQUARE[None]), grid.margin()
    spots: Array = cv2.blur(np.vstack([*squares]), (5, 5)).reshape(len(squares), -1, 3)[:, _INNER]
    if np.median(spots.max(2)) < _DARK_PAPER * np.median(grid.sample(grid.centres, cellshape.CORNERS[None]).max(2)):
        spots, margin = 255 - spots, 255 - margin
    grounds = np.take_along_axis(spots, spots.sum(2).argsort(1)[:, _GROUND, None], 1).mean(1)
    brightest = np.quantile(grounds, _BRIGHTEST, axis=0)
    as_pale = (margin * brightest.max() > _AS_PALE * brightest * margin.max()).all()
    tones = (grounds + 1) / (1 + (margin if as_pale and margin.max() > _AS_BRIGHT * brightest.max() else brightest))
    return tones / tones.max(1, keepdims=True)


def printed_colours(grid: Grid, light: Light) -> tuple[list[str | None], Array]:
    """Each cell's colour, or None for a plain one, and how clear it is from 0 to 1.

    Only cells in steady light show that a sheet is coloured: a lifted shadow leaves a little tint along its edge.
    """
    centres, steady, tones = grid.centres, light.steady, _tones(evenly_lit(grid, light))
    wheel = colours.chroma(tones)
    steps = cdist(wheel, wheel)[cellshape.beside(centres) & steady & steady[:, None]]
    depth = np.quantile(np.linalg.norm(wheel, axis=1), _DEEPEST)
    if depth < _PALEST or np.count_nonzero(steps > max(_STEP, _SHARE_OF_DEEPEST * depth)) < _LEAST_STEPS:
        return [None] * len(centres), np.ones(len(centres))
    hues = colours.hues(tones, *np.minimum(_HUE_SHARES * depth, _HUE_CHROMAS))
    groups = colours.grouped(hues, _ALIKE)
    means, tones = colours.medians(hues, groups), colours.medians(tones, groups)
    plain = np.linalg.norm(means[:, :2], axis=1) < _PLAIN
    deepened = 1 - (1 - tones[~plain]) * _NAMING_DEPTH / (1 - tones[~plain]).max(1, keepdims=True)
    names = iter(colours.names(deepened * _NAMING_LIGHT))
    by_group = [None if is_plain else next(names) for is_plain in plain]
    nearest, second = np.sort(np.column_stack([cdist(hues, means), np.ones(len(hues))]))[:, :2].T
    spreads = np.array([np.quantile(nearest[groups == group], _BULK) for group in range(len(means))])
    odd = ((np.bincount(groups) < _FEWEST) | (spreads > _WIDEST))[groups]
    odd |= np.median(grid.sample(centres, cellshape.CORNERS[None] * 0.4), axis=(1, 2)) >= _BURNT
    if plain.any():  # under warm light, pale yellow cells and bare paper pass for each other
        odd |= np.array([name in (None, "yellow") for name in by_group])[groups]
    return [by_group[group] for group in groups], (second - nearest) / (second + nearest) * ~odd
