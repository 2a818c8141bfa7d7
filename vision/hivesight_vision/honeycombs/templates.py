"""A second witness for unclear symbols: their pixels, beside the mean picture of each group in the same photo.

The model knows no artwork and ignores how a symbol is turned. But one set prints a symbol the same every time, so the
mean of its crops shows detail that is too small or too noisy in any one of them.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hivesight_vision.arrays import Array
from hivesight_vision.photo.crops import Pyramid, Window
from hivesight_vision.photo.outline import TURNS
from hivesight_vision.tiles.grouping import Grouping, unit

_WINDOW, _PX = Window(20, 0.66), 18  # a crop, and the part that is compared, which may shift within it
_DISC = np.hypot(*np.mgrid[:_PX, :_PX] - (_PX - 1) / 2) < 0.43 * _PX
_SHIFTS, _VALUES = (_WINDOW.px - _PX + 1) ** 2, 3 * _DISC.sum()
_NOISE, _LIGHT = 0.6, 2.3  # sigmas in pixels: the print lies between what varies faster and what varies slower
_LEAST_CLEAR, _OTHERS = 80, 120  # how many crops are compared, at most
_FEWEST = 4  # crops that make a mean picture
_ROUNDS = 3
_UNCLEAR = 0.5  # a margin. Past it, the model is right more often than the pixels, which any shadow misleads


def _blurred(planes: Array, sigma: float) -> Array:
    weights = np.exp(-((np.subtract(*np.ogrid[: _WINDOW.px, : _WINDOW.px]) / sigma) ** 2) / 2, dtype=np.float32)
    weights /= weights.sum(1, keepdims=True)
    return weights @ planes @ weights.T


def _views(pyramid: Pyramid, centres: Array, shapes: Array) -> Array:
    """(n, turns, shifts, values) unit vectors of the print, whatever the light."""
    views = np.empty((len(centres), len(TURNS), _SHIFTS, _VALUES), np.float32)
    for number, turn in enumerate(TURNS):
        planes = np.log(pyramid.cut(centres, shapes @ turn, _WINDOW).transpose(0, 3, 1, 2) + np.float32(12))
        shifted = sliding_window_view(_blurred(planes, _NOISE) - _blurred(planes, _LIGHT), (_PX, _PX), (2, 3))
        views[:, number] = unit(np.moveaxis(shifted[..., _DISC], 1, 3).reshape(-1, _SHIFTS, _VALUES))
    return views


def _likeness(views: Array, labels: Array, groups: int) -> Array:
    """(n, groups) correlations of each crop's best view with each mean picture, which leaves that crop out."""
    rows, members = np.arange(len(labels)), np.eye(groups, dtype=np.float32)[labels]
    clearest = len(labels) - 1 - members[::-1].argmax(0)
    sums, own = views[clearest, _SHIFTS // 2], np.zeros_like(views[:, 0])
    for _ in range(_ROUNDS):
        own = views[rows, (views @ unit(sums[labels] - own)[..., None])[..., 0].argmax(1)]
        sums = members.T @ own
    likeness = (views @ unit(sums).T).max(1)
    likeness[rows, labels] = (views @ unit(sums[labels] - own)[..., None]).max((1, 2))
    return likeness


def _parting(leads: Array, labels: Array) -> tuple[Array, Array]:
    """For each of the crops' (n, groups) leads, the usual one between those two groups, and its signal over noise."""
    shares = np.eye(leads.shape[1])[labels].T
    shares /= shares.sum(1, keepdims=True).clip(1)
    means = shares @ leads
    variances = shares @ (leads - means[labels]) ** 2
    usual = ((means + means.T) / 2).clip(1e-4)
    return usual[labels], (usual**2 / ((variances + variances.T) / 2 + 1e-9))[labels]


def with_templates(pyramid: Pyramid, centres: Array, shapes: Array, grouping: Grouping) -> Grouping:
    """The same groups, with each unclear crop placed by both witnesses, as well as each parts the groups."""
    if grouping.margins.min() > _UNCLEAR:
        return grouping
    least_clear, others = np.split(np.argsort(grouping.margins), [_LEAST_CLEAR])
    rows = np.r_[least_clear, others[:: len(others) // _OTHERS + 1]]
    pictured = np.bincount(grouping.labels[rows], minlength=len(grouping.means)) >= _FEWEST
    rows = rows[pictured[grouping.labels[rows]]]
    if pictured.sum() < 2:
        return grouping
    labels = grouping.labels[rows]
    views = _views(pyramid, centres[rows], shapes[rows])
    # Most sets print a symbol facing its side, and some print all six upright on the tile.
    tries = (_likeness(each, labels, len(pictured)) for each in (views[:, 0], views.reshape(len(rows), -1, _VALUES)))
    likeness = max(tries, key=lambda each: np.sum(each.argmax(1) == labels))
    by_model, by_pixels = (
        each[np.arange(len(rows)), labels, None] - each for each in (grouping.cosines[rows], likeness)
    )
    (usual, parting), (usual_by_pixels, parting_by_pixels) = _parting(by_model, labels), _parting(by_pixels, labels)
    unclear = grouping.margins[rows] < _UNCLEAR
    say = parting_by_pixels / (parting + parting_by_pixels) * np.outer(unclear, pictured)
    cosines, placed = grouping.cosines.copy(), grouping.labels.copy()
    cosines[rows] += say * (by_model - by_pixels * usual / usual_by_pixels)
    placed[rows[unclear]] = cosines[rows[unclear]].argmax(1)
    return Grouping(placed, cosines, grouping.means) if np.isin(grouping.labels, placed).all() else grouping
