"""What the camera says about heights: a raised top is larger than a flat one, and lies off its cell.

Each tile is compared with what the flat tiles around it predict, and the noise is measured on them, so that a neatly
laid hive shows even a stack seen from straight above. Functions give (n, heights) log likelihoods. They take
as `flat` how far each tile counts as one, from 0 to 1.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hivesight_rules import hexgrid
from hivesight_vision.arrays import Array
from hivesight_vision.photo import homography
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles.camera import HIVE_PIECE, seen_together
from hivesight_vision.tiles.detect import measured_again
from hivesight_vision.tiles.detections import Detections
from hivesight_vision.tiles.lattice import Group
from hivesight_vision.tiles.rims import fitted_to_rims

_FEWEST_FLAT = 4
_TAILS = 5  # degrees of freedom: now and then an outline is off by far more than usual
_PRIOR_TILES = 4  # how many tiles the usual noise counts for, beside those measured
_LEAST_SIZE_NOISE, _PLACE_NOISE = 0.003, 0.018  # as a share of the radius
_USUAL_SIZE_NOISE = 1.1  # times the errors that the outlines come with
_RISE_NOISE = 0.12  # as a share of the rise, since lenses differ
_PERCH_NOISE, _DROP_NOISE = 0.055, 0.07  # how far off a top piece is laid, in radii; and a drop's error, as a share


class Sighting(NamedTuple):
    tiles: Detections
    errors: Array  # by what share each one's radius may be off
    rise: float  # by what share each layer enlarges a top


def measured(pyramid: Pyramid, found: Detections) -> Sighting:
    """The outlines as exactly as the photo gives them, with the drops of the camera that they imply."""
    looks, long_side = measured_again(pyramid, found), max(pyramid.size)
    tiles = seen_together(looks, long_side, HIVE_PIECE)[0]
    for _ in range(2):  # the model moves a side only part of a long way
        tiles, errors = fitted_to_rims(pyramid, tiles)
    tiles, rise = seen_together(replace(tiles, drops=looks.drops), long_side, HIVE_PIECE, errors)
    return Sighting(tiles, errors, rise)


def _predictions(kernel: Array, values: Array, flat: Array) -> tuple[Array, Array]:
    """Each row's (n, k) values less what the `flat` others predict, and its variance in units of the noise."""
    known = flat > 0
    inverse = np.linalg.inv(kernel[np.ix_(known, known)] + np.diag(noise := 1 / flat[known]))
    weights = kernel[:, known] @ inverse
    misses, variances = values - weights @ values[known], 1 + kernel.diagonal() - (weights * kernel[:, known]).sum(1)
    variances[known] = 1 / inverse.diagonal() - noise + 1  # leaving each out
    misses[known] = inverse @ values[known] / inverse.diagonal()[:, None]
    return misses, variances


def _noise(misses: Array, variances: Array, flat: Array, usual: float) -> Array:
    """The variance of each row's miss, going by the flat rows other than itself."""
    squares = flat * (misses**2).mean(1) / variances
    return variances * (squares.sum() - squares + _PRIOR_TILES * usual**2) / (flat.sum() - flat + _PRIOR_TILES)


def _student(squares: Array, variances: Array, dimensions: int) -> Array:
    return -dimensions / 2 * np.log(variances) - (_TAILS + dimensions) / 2 * np.log1p(squares / variances / _TAILS)


def by_size(sighting: Sighting, white: Array, flat: Array, lifts: Array) -> Array:
    """`lifts` are the heights to weigh, less 1. The two colours' outlines come out a little apart in size."""
    tiles, noise = sighting.tiles, np.hypot(sighting.errors, _LEAST_SIZE_NOISE)[:, None]
    if np.count_nonzero(flat) < _FEWEST_FLAT:
        return np.zeros((len(tiles), len(lifts)))
    unit = np.median(tiles.radii[flat > 0])
    # In perspective, this power of the radius changes linearly across a photo.
    sizes = (tiles.radii / unit) ** (2 / 3)
    spread = (tiles.centres - tiles.centres.mean(0)) / unit
    terms = np.column_stack([np.full(len(tiles), 0.25), 0.04 * spread, 0.008 * white]) / noise
    misses, variances = _predictions(terms @ terms.T, 1.5 * (sizes[:, None] - 1) / noise, flat)
    misses, rises = misses / sizes[:, None], sighting.rise * lifts / noise
    variances = _noise(misses, variances, flat, _USUAL_SIZE_NOISE)[:, None] + (_RISE_NOISE * rises) ** 2
    return _student((misses - rises) ** 2, variances, 1)


def by_place(tiles: Detections, hive: Group, flat: Array, lifts: Array) -> Array:
    """Only the tiles of `hive` have cells to lie off."""
    support, rows = np.zeros((len(tiles), len(lifts))), hive.rows
    board, known = tiles[rows], flat[rows] > 0
    cells = np.array([hexgrid.position(cell) for cell in hive.cells.values()])
    cells -= cells.mean(0)
    if known.sum() <= _FEWEST_FLAT or np.linalg.eigvalsh(np.cov(cells[known].T))[0] < 0.1:
        return support
    to_table = homography.fit(board.centres[known], cells[known])
    if to_table is None:
        return support
    tops, feet = homography.project(to_table, np.array([board.centres, board.centres + board.drops])) * 3**0.5
    # What the homography may have got wrong, and the way that a loosely laid arm of the hive drifts.
    terms = np.column_stack([np.full(len(rows), 10), 3 * cells, 0.2 * cells[:, [0, 0, 1]] * cells[:, [0, 1, 1]]])
    kernel = terms @ terms.T + np.exp(-((cells[:, None] - cells) ** 2).sum(2) / 4)
    misses, variances = _predictions(kernel, tops - cells * 3**0.5, flat[rows])
    drops = (feet - tops)[:, None] * lifts[:, None]
    perched = _PERCH_NOISE**2 * lifts + _DROP_NOISE**2 * (drops**2).sum(2)
    variances = _noise(misses, variances, flat[rows], _PLACE_NOISE)[:, None] + perched
    support[rows] = _student(((misses[:, None] + drops) ** 2).sum(2), variances, 2)
    return support
