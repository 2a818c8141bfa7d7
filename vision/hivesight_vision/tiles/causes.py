"""What is wrong with a picture that has doubts, so that one of them can say how to take it again."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hivesight_rules.reading import Doubt
from hivesight_vision.arrays import Array
from hivesight_vision.certainty import calibration, chance
from hivesight_vision.chances import logit
from hivesight_vision.photo.crops import Pyramid, Window
from hivesight_vision.tiles.detections import Detections
from hivesight_vision.tiles.gaps import FoundTiles

MOST_TILT, LEAST_RADIUS = 45, 30  # degrees and pixels, as the manual recommends
_PLAIN_GLARE = 0.7  # a chance, by the face model
_TOP = Window(32, 1.9)
_LAID_SO = ("cut-off", "comb", "set", "other-game", "face-down")  # a better picture would not settle these


def tilt(tiles: Detections) -> float:
    """In degrees from straight above, for the usual tile."""
    longest, shortest = np.linalg.svd(tiles.shapes, compute_uv=False).T
    return math.degrees(math.acos(np.median(shortest / longest)))


def tops(pyramid: Pyramid, tiles: Detections) -> Array:
    """As dim as they were taken. They are not straightened, since a shake runs one way in the photo."""
    return pyramid.cut(tiles.centres, np.eye(2) * tiles.radii[:, None, None], _TOP) / np.float32(pyramid.gain)


def sharpness(grey: Array) -> tuple[float, float]:
    """How much of the change over three pixels happens within one, in the worst direction and in the best."""
    ratios = []
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
        near, far = ((grey - np.roll(grey, (down * step, across * step), (1, 2)))[:, 3:-3, 3:-3] for step in (1, 3))
        ratios.append(float(np.log(((near**2).mean() + 0.1) / ((far**2).mean() + 0.1) / (down**2 + across**2) ** 0.5)))
    return min(ratios), max(ratios)


def _glare(found: FoundTiles) -> Array:
    return (found.tiles + found.suspects + found.empty).glare.max()


def symptoms(found: FoundTiles) -> Array:
    """What the fitted model of each fault goes by."""
    tiles = found.tiles
    grey = (seen := tops(found.pyramid, tiles)).mean(3)
    lights = np.log(np.percentile(grey[:, 6:-6, 6:-6], 92, axis=(1, 2)) + 4)
    around = found.pyramid.cut(found.empty.centres, found.empty.shapes * 0.5, Window(4, 1)) if found.empty else seen
    table = np.log(np.median(around, axis=(1, 2)) + 8)
    grain = np.median(np.abs(np.diff(grey, 2, axis=2))) / np.exp(lights.max())
    return np.array([
        logit(_glare(found), 6),
        (seen.min(3) > 245).mean((1, 2)).max(),
        lights.max(),
        np.log(grain + 0.002),
        *sharpness(grey),
        np.log(np.median(tiles.radii)),
        lights.max() - np.percentile(lights, 30),
        np.ptp(np.percentile(table.mean(1), [15, 85])),
        np.ptp(np.percentile(table[:, 0] - table[:, 2], [15, 85])),
    ])  # fmt: skip


def cause_of(found: FoundTiles) -> str | None:
    signs = symptoms(found)
    chances = {fault: float(chance(weights, signs)) for fault, weights in calibration()["faults"].items()}
    if chances[fault := max(chances, key=chances.__getitem__)] > calibration()["blame"]:
        return fault
    if np.median(np.linalg.norm(found.tiles.shapes, 2, axis=(1, 2))) < LEAST_RADIUS:
        return "too-small"
    return "too-slanted" if tilt(found.tiles) > MOST_TILT else None


def blamed(doubts: Sequence[Doubt], found: FoundTiles) -> tuple[Doubt, ...]:
    """The doubts, with the picture's fault as the cause of those that it can explain."""
    cause = cause_of(found) if doubts else None
    # Only glare hides a tile as a hand does, and a pale hand or card is easily taken for it.
    spared = _LAID_SO if cause == "glare" and _glare(found) > _PLAIN_GLARE else (*_LAID_SO, "covered")
    return tuple(doubt if doubt.code in spared else replace(doubt, cause=cause) for doubt in doubts)
