"""Frames that arrive by themselves, as a phone's do."""

import math
import threading
from collections.abc import Iterator
from dataclasses import replace
from time import monotonic

from hivesight_vision.arrays import Array
from hivesight_vision.video.sources.frames import POLL, SILENCE, SPACING, Frame, FreezeWatch, Loss, Outage

_FROZEN_AFTER = 5  # seconds
_WARMING_UP = 5  # seconds in which the models are loaded, and a reader that falls behind has missed nothing
_NO_PHONE = Outage("no-phone", "No phone is filming this table. Open its camera link, and keep that page in front.")


class Pushed:
    """Only the newest frame is kept, so a slow machine drops frames and never lags. A long drop is told."""

    duration: float | None = None

    def __init__(self, label: str, outage: Outage = _NO_PHONE) -> None:
        """`outage` is what is reported while no frames come."""
        self.label, self.outage, self._began = label, outage, monotonic()
        self._newest: Frame | None = None
        self._missed_from = math.inf  # the time of the first frame that the newest has displaced
        self._arrived, self._pushed_at = threading.Condition(), -SPACING

    def wants(self) -> bool:
        return monotonic() - self._began >= self._pushed_at + SPACING

    def push(self, pixels: Array) -> None:
        with self._arrived:
            self._pushed_at = monotonic() - self._began
            self._missed_from = min(self._missed_from, self._newest.time) if self._newest else math.inf
            self._newest = Frame(self._pushed_at, pixels)
            self._arrived.notify()

    def frames(self, stop: threading.Event) -> Iterator[Frame | Outage]:
        freeze, asked_at = FreezeWatch(_FROZEN_AFTER), monotonic() - self._began
        while not stop.is_set():
            with self._arrived:
                self._arrived.wait_for(lambda: self._newest is not None, POLL)
                frame, self._newest, missed_from = self._newest, None, max(self._missed_from, asked_at + _WARMING_UP)
            if frame:
                if frame.time > missed_from + SILENCE:
                    frame = replace(frame, loss=Loss("behind", missed_from, frame.time))
                yield freeze.marked(frame)
            elif monotonic() - self._began > max(self._pushed_at, asked_at) + SILENCE:
                yield self.outage
