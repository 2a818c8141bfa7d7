"""What real cameras and rooms do to a video. Each fault takes a frame and its time, and may drop it."""

import math
from collections.abc import Callable
from functools import cache
from random import Random

import cv2
import numpy as np

from hivesight_vision.arrays import Array

Fault = Callable[[Array, float], Array | None]


def _lit(frame: Array, light: Array) -> Array:
    """`light` is a small map of gains from 0 to 2, for each colour or for all."""
    gains = np.broadcast_to(np.atleast_3d(light), (*light.shape[:2], 3))
    return cv2.multiply(frame, cv2.resize((gains * 127.5).astype(np.uint8), frame.shape[1::-1]), scale=1 / 127.5)


@cache
def _grid() -> tuple[Array, Array]:
    x, y = np.meshgrid(np.linspace(0, 1, 160), np.linspace(0, 1, 90))
    return x, y


@cache
def _noise(shape: tuple[int, ...]) -> Array:
    return np.random.default_rng(0).normal(32, 5, (shape[0] + 64, *shape[1:])).clip(0).astype(np.uint8)


def _blurred(frame: Array, sigma: float) -> Array:
    side = round(sigma * frame.shape[1] / 1280 * 2.45) | 1  # two boxes of this side spread as far
    return cv2.blur(cv2.blur(frame, (side, side)), (side, side))


def autofocus(frame: Array, time: float) -> Array:
    """The lens hunts for 1.8 s in every 6.3."""
    phase = (time - 2) % 6.3
    return _blurred(frame, 7 * min(1, 3 * phase, 3 * (1.8 - phase))) if phase < 1.8 else frame


def soft(frame: Array, time: float) -> Array:
    """The focus slips a little, for good."""
    return _blurred(frame, 1.3) if time > 15 else frame


def flicker(frame: Array, time: float) -> Array:
    """Mains lighting under a rolling shutter, as bands that creep."""
    return _lit(frame, 1 + 0.14 * np.sin(_grid()[1] * 34 + time * 7))


def wobble(frame: Array, time: float) -> Array:
    """A camera on an arm that is clamped to the table."""
    turn = cv2.getRotationMatrix2D((frame.shape[1] / 2, frame.shape[0] / 2), 0.4 * math.sin(time * 8), 1)
    turn[:, 2] = turn[:, 2] + np.array([8 * math.sin(time * 13), 5 * math.sin(time * 6.1)])
    return cv2.warpAffine(frame, turn, frame.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def lamp(frame: Array, time: float) -> Array:
    """A warm lamp to one side goes on and off."""
    x, y = _grid()
    glow = np.exp(-((x - 0.25) ** 2 + (y - 0.3) ** 2) / 0.25)[..., None]
    return _lit(frame, 0.6 + glow * (0.3, 0.5, 0.7)) if time % 13 > 7 else frame


def shadows(frame: Array, time: float) -> Array:
    """Onlookers walk between the table and the light."""
    x, y = _grid()
    away = np.abs(x + 0.3 * y - (time * 0.3 % 2.2 - 0.4))
    return _lit(frame, 1 - 0.45 * ((0.16 - away) / 0.04).clip(0, 1))


def colour(frame: Array, time: float) -> Array:
    """The white balance and the exposure hunt in steps."""
    rng = Random(int(time / 2.3))
    warmth, gain = rng.uniform(-0.22, 0.22), rng.uniform(0.7, 1.1)
    return _lit(frame, np.array([[[1 - warmth, 1, 1 + warmth]]]) * gain)


def dim(frame: Array, time: float) -> Array:
    """An evening's light, and the noise that comes with it."""
    return cv2.addWeighted(frame, 0.4, _noise(frame.shape)[Random(time).randrange(64) :][: len(frame)], 1, -32)


def drops(frame: Array, time: float) -> Array | None:
    """A poor network loses a third of the frames, and 1.2 s in every 9."""
    return None if time % 9 > 7.8 or Random(time).random() < 1 / 3 else frame


FAULTS: dict[str, Fault] = {"clean": lambda frame, _: frame} | {
    fault.__name__: fault for fault in (autofocus, soft, flicker, wobble, lamp, shadows, colour, dim, drops)
}
