"""Frames that arrive by themselves, as a phone's do."""

import threading
from collections.abc import Iterator
from time import monotonic

from hivesight_vision.arrays import Array
from hivesight_vision.video.sources.frames import POLL, SILENCE, SPACING, Frame, FreezeWatch, Outage

_FROZEN_AFTER = 5  # seconds
_NO_PHONE = Outage("no-phone", "No phone is filming this table. Open its camera link, and keep that page in front.")


class Pushed:
    """Only the newest frame is kept, so a slow machine drops frames and never lags."""

    duration: float | None = None

    def __init__(self, label: str, outage: Outage = _NO_PHONE) -> None:
        """`outage` is what is reported while no frames come."""
        self.label, self.outage, self._began = label, outage, monotonic()
        self._newest: Frame | None = None
        self._arrived, self._pushed_at = threading.Condition(), -SPACING

    def wants(self) -> bool:
        return monotonic() - self._began >= self._pushed_at + SPACING

    def push(self, pixels: Array) -> None:
        with self._arrived:
            self._pushed_at = monotonic() - self._began
            self._newest = Frame(self._pushed_at, pixels)
            self._arrived.notify()

    def frames(self, stop: threading.Event) -> Iterator[Frame | Outage]:
        freeze, asked_at = FreezeWatch(_FROZEN_AFTER), monotonic() - self._began
        while not stop.is_set():
            with self._arrived:
                self._arrived.wait_for(lambda: self._newest is not None, POLL)
                frame, self._newest = self._newest, None
            if frame:
                yield freeze.marked(frame)
            elif monotonic() - self._began > max(self._pushed_at, asked_at) + SILENCE:
                yield self.outage
