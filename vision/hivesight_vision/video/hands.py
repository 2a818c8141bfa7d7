"""Arms in a small picture: what differs from the table and reaches in from the edge, and where it comes from."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from hivesight_vision.arrays import Array

_TILE_AREA = 2.6  # in square radii
_LEAST_ARM = 2.2  # tile areas: a tile laid at the edge, with its shadow, is smaller
LARGEST_ARM = 0.28  # share of the picture: more is a change of light or of camera, and has no seat
_WIDEST_WRIST = 8  # tile radii, with its shadow
_HAND = 3.5  # tile radii from the fingertips back to the palm
_DWELL = 10  # frames
_SAME_ARM = math.radians(35)


class Reach(NamedTuple):
    """An arm at one moment. Points are x + iy, in the pixels of the frame."""

    time: float
    way: complex  # of unit length, towards its owner
    hand: complex


def find_arms(differs: Array, radius: float) -> tuple[Array, list[tuple[complex, complex]]]:
    """A mask of the arms in the mask `differs`, and each one's way to its owner and its hand, in that mask's pixels."""
    solid = cv2.morphologyEx(differs, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    solid = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8), borderType=cv2.BORDER_REPLICATE)
    arms, found, (height, width) = np.zeros_like(differs), [], differs.shape
    for contour in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        if (area := cv2.contourArea(contour)) < _LEAST_ARM * _TILE_AREA * radius**2:
            continue
        x, y = contour[:, 0].T
        points, away = x + 1j * y, np.array([x, y, width - 1 - x, height - 1 - y])
        if away.min() > 0:
            continue
        cv2.drawContours(arms, [contour], 0, 255, cv2.FILLED)
        # An arm that lies along one edge comes in by another: the one that it reaches furthest from.
        at_edge = away[(away.max(1) * (away.min(1) == 0)).argmax()] == 0
        entry = points[at_edge].mean()
        if np.abs(points[at_edge] - entry).max() > _WIDEST_WRIST * radius / 2:  # it slants along that edge
            deepest = points[np.abs(points - points[at_edge, None]).min(0).argmax()]
            entry = points[at_edge][np.abs(points[at_edge] - deepest).argmax()]
        if area < LARGEST_ARM * differs.size:
            depth = np.abs(points - entry)
            hand = points[depth > depth.max() - _HAND * radius].mean()
            # A short arm shows its direction badly, and then the side that it enters by says more.
            side = complex(2 * entry.real / width - 1, 2 * entry.imag / height - 1)
            way = (entry - hand) / radius + 2 * side
            found.append((way / max(abs(way), 1e-6), hand))
    return arms, found


def visitor(reaches: Sequence[Reach], place: complex, since: float, radius: float) -> Reach | None:
    """The arm that lingered where a tile has appeared. From the time `since`, the table has not shown there."""
    if not reaches:
        return None
    times, ways, hands = map(np.array, zip(*reaches, strict=True))
    timely = np.where(times < since - 0.2, 0.02, np.exp(-(times - since).clip(0) / 1.5) + 0.1)
    weights = np.exp(-np.abs(hands - place) / (2.5 * radius)) * timely
    # What stays in one place for long is a ghost of the table, or a hand at rest.
    weights /= np.maximum((np.abs(hands[:, None] - hands) < radius / 4).sum(1) / _DWELL, 1) ** 2
    if weights.sum() < 0.03:
        return None
    alike = np.abs(np.angle(ways[:, None] * ways.conj())) < _SAME_ARM
    weights *= alike[(alike @ weights**2).argmax()]
    return Reach(float(np.average(times, weights=weights**2)), cmath.rect(1, cmath.phase(weights @ ways)), place)
