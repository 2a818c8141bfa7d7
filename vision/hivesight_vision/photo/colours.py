"""Groups the colours of one photo, and gives each group an everyday name."""

import colorsys

import numpy as np

from hivesight_vision.arrays import Array

NAMED = {
    "red": (215, 40, 40),
    "orange": (240, 135, 30),
    "yellow": (240, 215, 45),
    "green": (50, 160, 65),
    "cyan": (40, 185, 190),
    "blue": (45, 100, 215),
    "purple": (140, 60, 185),
    "pink": (240, 110, 180),
    "brown": (115, 70, 35),
    "black": (25, 25, 25),
    "grey": (135, 135, 135),
    "white": (245, 245, 245),
}
_WHEEL = np.array([[1, -0.5, -0.5], [0, 3**0.5 / 2, -(3**0.5) / 2]])


def chroma(rgb: Array) -> Array:
    """(..., 2) on the colour wheel. Its length is about the greatest channel less the least."""
    return rgb @ _WHEEL.T


def hues(rgb: Array, grey: float, vivid: float) -> Array:
    """(..., 3) that tell colours apart by hue, and by depth only a little. Between two chromas, hue comes to count."""
    wheel = chroma(rgb)
    depth = np.linalg.norm(wheel, axis=-1, keepdims=True)
    return np.concatenate([wheel / (depth + 1e-9) * ((depth - grey) / (vivid - grey)).clip(0, 1), 0.6 * depth], -1)


def distances(first: Array, second: Array) -> Array:
    squares = (first**2).sum(1)[:, None] + (second**2).sum(1) - 2 * first @ second.T
    return np.sqrt(squares.clip(0))


def grouped(features: Array, reach: float) -> Array:
    """A group's number for each row, by mean shift. Groups lie further apart than `reach`."""
    modes = features
    for _ in range(8):
        weights = np.exp(-((distances(modes, features) / reach * 1.3) ** 2))
        modes = weights @ features / weights.sum(1, keepdims=True)
    near, groups = distances(modes, modes) < reach, np.full(len(features), -1)
    for row in np.argsort(-weights.sum(1)):
        if groups[row] < 0:
            groups[near[row] & (groups < 0)] = groups.max() + 1
    return groups


def medians(values: Array, groups: Array) -> Array:
    return np.array([np.median(values[groups == group], axis=0) for group in range(groups.max() + 1)])


def _place(rgb: Array) -> Array:
    hue, saturation, value = colorsys.rgb_to_hsv(*np.clip(rgb / 255, 0, 1))
    vivid = np.clip((saturation * min(value * 3, 1) - 0.1) / 0.3, 0, 1)
    angle = hue * 2 * np.pi
    return np.array(
        [vivid * np.cos(angle), vivid * np.sin(angle), 0.5 * saturation * vivid, value * (1.5 - 0.8 * vivid)]
    )


def names(colours: Array) -> list[str]:
    """A different name for each of (n, 3) colours, as they would look in white light."""
    if not len(colours):
        return []
    costs = distances(*(np.array([_place(rgb) for rgb in each]) for each in (colours, np.array([*NAMED.values()]))))
    given = [f"colour {number + 1}" for number in range(len(colours))]
    for _ in range(min(costs.shape)):
        row, column = divmod(int(costs.argmin()), len(NAMED))
        given[row] = list(NAMED)[column]
        costs[row], costs[:, column] = np.inf, np.inf
    return given
