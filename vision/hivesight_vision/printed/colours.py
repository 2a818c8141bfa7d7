"""Groups the colours of one photo, and gives each group an everyday name."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from skimage.color import rgb2hsv

from hivesight_vision.arrays import Array
from hivesight_vision.photo.colours import NAMED

_WHEEL = np.array([[1, -0.5, -0.5], [0, 3**0.5 / 2, -(3**0.5) / 2]])
_DEPTH_WEIGHT = 0.6  # beside a hue of length 1: light changes how deep a colour looks far more than its hue
_SHIFTS = 8  # rounds of mean shift, by which the modes have stopped moving
_KERNEL = 1 / 1.3  # its width as a share of the reach, so that groups a reach apart keep their own modes
_GREY_TO_VIVID = 0.1, 0.4  # saturations between which a hue comes to decide a colour's name
_DARK = 1 / 3  # a value below which saturation is mostly noise
_SATURATION_WEIGHT = 0.5  # tells pink from red
_VALUE_WEIGHTS = 1.5, 0.7  # for a grey, whose name rests on it alone, and for a vivid colour


def chroma(rgb: Array) -> Array:
    """(..., 2) on the colour wheel. Its length is about the greatest channel less the least."""
    return rgb @ _WHEEL.T


def hues(rgb: Array, grey: float, vivid: float) -> Array:
    """(..., 3) that tell colours apart by hue, and by depth only a little. Between two chromas, hue comes to count."""
    wheel = chroma(rgb)
    depth = np.linalg.norm(wheel, axis=-1, keepdims=True)
    counts = ((depth - grey) / (vivid - grey)).clip(0, 1)
    return np.concatenate([wheel / (depth + 1e-9) * counts, _DEPTH_WEIGHT * depth], -1)


def grouped(features: Array, reach: float) -> Array:
    """A group's number for each row, by mean shift. Groups lie further apart than `reach`."""
    modes = features
    for _ in range(_SHIFTS):
        weights = np.exp(-((cdist(modes, features) / (reach * _KERNEL)) ** 2))
        modes = weights @ features / weights.sum(1, keepdims=True)
    near, groups = cdist(modes, modes) < reach, np.full(len(features), -1)
    for row in np.argsort(-weights.sum(1)):
        if groups[row] < 0:
            groups[near[row] & (groups < 0)] = groups.max() + 1
    return groups


def medians(values: Array, groups: Array) -> Array:
    return np.array([np.median(values[groups == group], axis=0) for group in range(groups.max(initial=-1) + 1)])


def _places(rgb: Array) -> Array:
    """Where (n, 3) colours lie, in a space in which the nearest named colour is what a person would call them."""
    hue, saturation, value = rgb2hsv(np.clip(rgb / 255, 0, 1)).T
    vivid, angle = np.interp(saturation * np.minimum(value / _DARK, 1), _GREY_TO_VIVID, (0, 1)), hue * 2 * np.pi
    depth, light = _SATURATION_WEIGHT * saturation * vivid, value * np.interp(vivid, (0, 1), _VALUE_WEIGHTS)
    return np.column_stack([vivid * np.cos(angle), vivid * np.sin(angle), depth, light])


def names(colours: Array) -> list[str]:
    """A different name for each of (n, 3) colours, as they would look in white light."""
    given = [f"colour {number + 1}" for number in range(len(colours))]
    if len(colours):
        costs = cdist(_places(colours), _places(np.array([*NAMED.values()])))
        for row, column in zip(*linear_sum_assignment(costs), strict=True):
            given[row] = list(NAMED)[column]
    return given
