"""What to change for a better photo, going by what is worst about this one."""

import math

import numpy as np

from hivesight_vision.photo.crops import Pyramid, Window
from hivesight_vision.tiles.detections import Detections

# What the manual recommends.
MOST_TILT, LEAST_RADIUS = 45, 30
_MIDDLE = Window(16, 1.5)
_WASHED_OUT, _SHADED = 0.6, 0.6  # a tile's contrast, and its brightness, as a share of the better tiles'


def tilt(tiles: Detections) -> float:
    """In degrees from straight above, for the usual tile."""
    longest, shortest = np.linalg.svd(tiles.shapes, compute_uv=False).T
    return math.degrees(math.acos(np.median(shortest / longest)))


def advice(pyramid: Pyramid, tiles: Detections) -> str:
    darkest, lightest = np.percentile(pyramid.cut(tiles.centres, tiles.shapes, _MIDDLE).mean(3), [3, 85], axis=(1, 2))
    contrast = 1 - darkest / lightest.clip(1)
    faults = {
        "move closer": np.median(np.linalg.norm(tiles.shapes, 2, axis=(1, 2))) < LEAST_RADIUS,
        "look more from above": tilt(tiles) > MOST_TILT,
        "avoid the glare": contrast.min() < _WASHED_OUT * np.percentile(contrast, 80),
        "avoid the shadow": lightest.min() < _SHADED * np.percentile(lightest, 80),
    }
    changes = [change for change, needed in faults.items() if needed] or ["move closer", "hold the camera still"]
    return f"For a clearer photo, {' and '.join(changes)}."
