"""Places where a photo looks like a grid of hexagons: its grain repeats there, and each repeat is a honeycomb's."""

from collections.abc import Iterable, Iterator
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hivesight_vision.arrays import Array
from hivesight_vision.printed import cellshape
from hivesight_vision.printed.grain import Grain, across

_PATCH, _STRIDE = 64, 26  # pixels of a level
_LEVELS = range(2, 7)
_PITCHES = (6, 22)  # pixels of a level: enough to show a cell's sides, and few enough for a patch to hold several
_PEAKS = 6  # a lattice has three nearest repeats; the rest is room for strays
_MOST_SLANT = 2.0  # the ratio of a cell's longest axis to its shortest
_TRIED = 14  # patches on each level
_FOLD, _FOLDED_CELLS = 12, 4  # samples along a cell's axis, and cells along each axis
_TAPER = 0.6  # power of the Hann window: flatter, so that the cells near a patch's edge still count
_BLANK = 1e3  # a patch with much less energy than this repeats nothing
_EDGE_WIDTH, _EDGE_REACH = 0.09, 0.22  # pitches across and along an edge, short of the corners where edges meet
_SURFACE = 21  # pixels of a level, about the largest pitch: grain that holds so far is the table's own
_LEAST_SIDE = 20  # pixels of a level, to hold a few of the smallest cells
_FAMILIES = np.array([[(0, 0), (1, 0)], [(0, 0), (0, 1)], [(0, 0), (-1, 1)]])


def _repeats(patches: Array) -> Array:
    """Each patch's autocorrelation, with no shift in its middle."""
    window = np.hanning(_PATCH).astype(np.float32) ** _TAPER
    windowed = patches.view(np.complex64)[..., 0] * np.outer(window, window)
    found = np.empty(patches.shape[:3], np.float32)
    for index, patch in enumerate(windowed):
        spectrum = cv2.dft(patch.view(np.float32).reshape(_PATCH, _PATCH, 2))
        found[index] = cv2.idft(cv2.mulSpectrums(spectrum, spectrum, 0, conjB=True))[..., 0]
    return np.fft.fftshift(found / (found[:, :1, :1] + _BLANK), (1, 2))


def _bases(repeats: Array) -> tuple[Array, Array]:
    """For each patch, the 2x2 matrix of the two steps that it best repeats by, and how well it does."""
    count, middle = len(repeats), _PATCH // 2
    y, x = np.mgrid[:_PATCH, :_PATCH] - middle
    wanted = (np.hypot(x, y) >= _PITCHES[0]) & (np.hypot(x, y) <= _PITCHES[1]) & ((y > 0) | ((y == 0) & (x > 0)))
    tops = cv2.dilate(repeats.reshape(-1, _PATCH), np.ones((3, 3), np.uint8)).reshape(repeats.shape)
    heights = np.where(repeats == tops, repeats, -1)[:, wanted]
    best = np.argpartition(-heights, _PEAKS, axis=1)[:, :_PEAKS]
    peaks, rows = np.column_stack([x[wanted], y[wanted]])[best], np.arange(count)[:, None]
    first, second = np.tile(np.triu_indices(_PEAKS, 1), 2)
    a, b = peaks[:, first], peaks[:, second] * np.repeat([1, -1], len(first) // 2)[:, None]
    c = (b - a).clip(1 - middle, middle - 2) + middle
    heights = heights[rows, best]
    scores = np.minimum(np.minimum(heights[:, first], heights[:, second]), tops[rows, c[..., 1], c[..., 0]])
    area = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    # For a slant of s, the three steps' squares sum to (s + 1 / s) times the area times the root of 3.
    squares = (a**2 + b**2 + (a - b) ** 2).sum(2)
    scores[squares > (_MOST_SLANT + 1 / _MOST_SLANT) * 3**0.5 * np.abs(area)] = -1
    chosen = rows[:, 0], scores.argmax(1)

    def exact(step: Array) -> Array:
        at, patch = (step + middle).T, rows[:, 0]
        around = np.array(
            [[repeats[patch, at[1] + dy * k, at[0] + dx * k] for k in (-1, 0, 1)] for dx, dy in np.eye(2, dtype=int)]
        )
        return step + (
            (around[:, 2] - around[:, 0]) / (2 * (2 * around[:, 1] - around[:, 0] - around[:, 2]) + 1e-6)
        ).T.clip(-0.5, 0.5)

    bases = np.stack([exact(a[chosen]), exact(b[chosen])], -1)
    return np.where(area[chosen][:, None, None] > 0, bases, bases[..., ::-1]), scores[chosen]


@cache
def _edge_masks() -> Array:
    """(3, centres, samples): for each direction of edge, and each place of a cell's centre, where that edge lies."""
    samples = np.stack(np.meshgrid(*[np.arange(_FOLD) / _FOLD] * 2), -1).reshape(-1, 2)
    masks = []
    for edge, along, normal in zip(_FAMILIES, *cellshape.edge_frames(_FAMILIES)[1:], strict=True):
        away = cellshape.positions((samples[None] - samples[:, None] - edge.mean(0) + 0.5) % 1 - 0.5)
        mask = np.exp(-((away @ normal / _EDGE_WIDTH) ** 2) - (away @ along / _EDGE_REACH) ** 4)
        masks.append(mask / mask.sum(1, keepdims=True) - 1 / len(samples))
    return np.array(masks, np.float32)


def _honeycomb(field: Array, basis: Array, at: Array) -> tuple[float, Array]:
    """How clearly the cells round `at`, laid on one another, show all of a hexagon's sides, and one cell's centre."""
    matrix = np.column_stack([basis / _FOLD, at - basis.sum(1) * _FOLDED_CELLS / 2])
    cells = cv2.warpAffine(field, matrix, (_FOLD * _FOLDED_CELLS,) * 2, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    folded = cells.reshape(_FOLDED_CELLS, _FOLD, _FOLDED_CELLS, _FOLD, 2).mean((0, 2)).reshape(-1, 2)
    grains = across(cellshape.edge_frames(_FAMILIES)[1] @ (basis @ np.linalg.inv(cellshape.AXES)).T)
    clarity = (_edge_masks() @ (grains @ folded.T)[..., None].astype(np.float32))[..., 0].min(0)
    row, column = divmod(int(clarity.argmax()), _FOLD)
    return float(clarity.max()), at + basis @ ((np.array([column, row]) / _FOLD + 0.5) % 1 - 0.5)


def _on_level(grain: Grain, number: int) -> Iterator[tuple[float, Array]]:
    field = grain.level(number)
    field = field - cv2.blur(field, (_SURFACE, _SURFACE))
    pad = [max(_PATCH - side, _PATCH // 4) for side in field.shape[:2]]
    padded = np.pad(field, [(pad[0], pad[0]), (pad[1], pad[1]), (0, 0)])
    patches = sliding_window_view(padded, (_PATCH, _PATCH, 2))[::_STRIDE, ::_STRIDE, 0]
    bases, scores = _bases(_repeats(np.ascontiguousarray(patches).reshape(-1, _PATCH, _PATCH, 2)))
    to_picture = np.linalg.inv(grain.to_level(number))
    for index in np.argsort(-scores)[:_TRIED]:
        if scores[index] > 0:
            at = (np.array(divmod(index, patches.shape[1])) * _STRIDE + _PATCH / 2 - pad)[::-1]
            clarity, centre = _honeycomb(field, bases[index], at)
            to_level = np.column_stack([bases[index] @ np.linalg.inv(cellshape.AXES), centre])
            yield clarity, to_picture @ np.vstack([to_level, (0, 0, 1)])


def seeds(grain: Grain, wanted: Iterable[int] = _LEVELS) -> list[tuple[float, Array]]:
    """Clearest first, each with the affine 3x3 matrix from pitches round one cell's centre to pixels."""
    levels = (number for number in wanted if min(grain.level(0).shape[:2]) > _LEAST_SIDE * 2 ** (number / 2))
    return sorted((seed for number in levels for seed in _on_level(grain, number)), key=lambda seed: -seed[0])
