"""Holds a camera's focus and exposure once they have settled, so that they do not hunt at every hand."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from hivesight_vision.arrays import Array

_SETTLED = 3  # seconds within `_STEADY` of one level, before it is held
_STEADY = 0.08  # a share of that level: more than noise, and less than a lens that hunts
_ASTRAY = 10  # seconds far from the held level, which is longer than a hand stays, before the camera may adjust
_TRIAL = 1.5  # seconds after a hold in which a jump is the hold's own doing, and is undone at once
_MOST_JUMPS = 2  # some cameras go to a stale value when told to hold. They keep their automatics
_CHECK = 0.25  # seconds between measurements


@dataclass(frozen=True)
class _Switch:
    """One of the camera's automatics, and the values that its back end takes for it."""

    setting: int
    held: int
    automatic: int


# V4L2 takes its own menu for exposure: 1 is manual, 3 aperture priority. OpenCV offers neither control on macOS.
_FOCUS = _Switch(cv2.CAP_PROP_AUTOFOCUS, 0, 1)
_EXPOSURE = _Switch(cv2.CAP_PROP_AUTO_EXPOSURE, 0, 1)
_V4L2_EXPOSURE = _Switch(cv2.CAP_PROP_AUTO_EXPOSURE, 1, 3)
_DIRECTSHOW_MANUAL = 2  # what DirectShow reads back for a control that is not automatic


class _Lock:
    def __init__(self, capture: cv2.VideoCapture, switch: _Switch, backend: int, tolerance: float) -> None:
        """`tolerance` is the factor by which the picture may stray from the level at which it was held."""
        self._capture, self._switch, self._tolerance = capture, switch, tolerance
        self._level, self._since, self._jumps = math.inf, 0.0, 0
        self._held_at: float | None = None
        found = capture.get(switch.setting)
        self._automatic = found if backend == cv2.CAP_V4L2 else switch.automatic
        # What the user has set by hand stays as it is.
        self._usable = found != (_DIRECTSHOW_MANUAL if backend == cv2.CAP_DSHOW else switch.held)

    def see(self, time: float, level: float) -> None:
        apart = abs(math.log(level) - math.log(self._level))
        if self._held_at is None:
            if apart > _STEADY:
                self._level, self._since = level, time
            elif self._usable and time >= self._since + _SETTLED:
                self._usable = self._capture.set(self._switch.setting, self._switch.held)
                self._held_at, self._since = time if self._usable else None, time
        elif apart < math.log(self._tolerance):
            self._since = time
        elif (jumped := time < self._held_at + _TRIAL) or time > self._since + _ASTRAY:
            self._jumps = self._jumps + 1 if jumped else 0
            self._usable = self._jumps < _MOST_JUMPS
            self.release()

    def release(self) -> None:
        if self._held_at is not None:
            self._capture.set(self._switch.setting, self._automatic)
            self._held_at, self._level = None, math.inf


class Locks:
    def __init__(self, capture: cv2.VideoCapture, backend: int) -> None:
        exposure = _V4L2_EXPOSURE if backend == cv2.CAP_V4L2 else _EXPOSURE
        self._focus = _Lock(capture, _FOCUS, backend, tolerance=1.6)
        self._exposure = _Lock(capture, exposure, backend, tolerance=1.3)
        self._checked_at = -math.inf

    def see(self, time: float, pixels: Array) -> None:
        if time < self._checked_at + _CHECK:
            return
        self._checked_at = time
        grey = cv2.cvtColor(cv2.resize(pixels, None, fx=0.5, fy=0.5), cv2.COLOR_BGR2GRAY)
        brightness = float(np.median(grey[::8, ::8])) + 1
        detail = float(cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1][0, 0]) + 0.1
        self._exposure.see(time, brightness)
        self._focus.see(time, detail / brightness)

    def release(self) -> None:
        """A camera keeps its settings for the next program that opens it."""
        self._focus.release()
        self._exposure.release()
