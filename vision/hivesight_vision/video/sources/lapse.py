"""Tells a time-lapse, which no file says that it is: there a hand comes and goes within a quarter of a second."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

import cv2
import numpy as np

if TYPE_CHECKING:
    from av import VideoStream
    from av.container import InputContainer

SPEED = 15  # that of a phone's. At another, only how long the engine waits for things differs
_FRAMES, _SIZE = 48, (96, 54)
_BLINK = 0.27  # seconds from the frame before a hand to the one after it
_APART = 0.2  # as the logarithm of a ratio: more than flicker makes
_HAND, _BESIDE = 0.015, 0.4  # share of the picture; and of that, what may differ afterwards, as the move does
_FEWEST_BLINKS = 2


def _differs(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    change = one - other
    light = np.sort(sample := change[::3, ::3].reshape(-1, 3), axis=0)[len(sample) // 2]
    return np.maximum.reduce(cv2.split(np.abs(change - light))) > _APART


def _blinks(before: np.ndarray, now: np.ndarray, after: np.ndarray) -> bool:
    """The edges of a shaking picture blink too, but are thin."""
    if (came := _differs(now, before)).mean() < _HAND:
        return False
    lasting = _differs(before, after)
    brief = cv2.morphologyEx((came & _differs(now, after) & ~lasting).view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
    return bool(brief.mean() > max(_HAND, lasting.mean() / _BESIDE))


def is_time_lapse(container: InputContainer, video: VideoStream) -> bool:
    """By a few seconds from its middle."""
    from av import FFmpegError

    frames, rate = [], float(video.guessed_rate or 0)
    with suppress(FFmpegError, OSError):
        if container.duration and container.duration / 1e6 * rate > 2 * _FRAMES:
            container.seek(container.duration // 2)
        for picture in islice(container.decode(video), _FRAMES):
            small = picture.reformat(*_SIZE, "rgb24", interpolation="AREA", threads=1).to_ndarray()
            frames.append(np.log(small + np.float32(16)))
    reach = min(int(_BLINK * rate / 2), 4)
    blinking = (
        any(_blinks(frames[at - apart], frames[at], frames[at + apart]) for apart in range(1, reach + 1))
        for at in range(reach, len(frames) - reach)
    )
    return sum(blinking) >= _FEWEST_BLINKS
