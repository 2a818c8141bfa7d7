"""What every source gives: frames, or the reason why there are none."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, Protocol

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.video.sources.packed import Picture

SPACING = 0.115  # seconds: a hand shows often enough at eight frames a second, and the others are not looked at
SILENCE = 3  # seconds without a frame, after which a live source counts as dead
POLL = 0.25  # seconds between a dead source's reports, and so the longest that a stop goes unnoticed
RETRY = 1  # seconds before a source that has failed is opened again


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


@dataclass(frozen=True)
class Loss:
    """A stretch that was not seen, in seconds into the source."""

    code: Literal["damaged", "behind", "cut-short"]
    start: float
    end: float

    @property
    def message(self) -> str:
        start, length = _clock(self.start), f"{self.end - self.start:.1f} s"
        if self.code == "damaged":
            return f"The video is damaged at {start}, and {length} of it were skipped. Check the moves near there."
        if self.code == "behind":
            return f"This computer fell behind at {start}, and skipped {length}. Close other programs, or use 720p."
        whole = f" of {_clock(self.end)}" if int(self.end) > int(self.start) else ""
        return f"The video ends early, at {start}{whole}, so later moves are missing. Copy it again from its camera."


@dataclass(frozen=True)
class Frame:
    time: float  # seconds into the source
    picture: Picture
    last: bool = False
    loss: Loss | None = None  # what was missed shortly before this frame or, if it is the last, after it
    smeared: bool = False  # built on a damaged frame, so that patches of it may show the table as it was
    frozen: bool = False  # a live source has been repeating one picture
    speed: float = 1  # of a time-lapse

    @property
    def pixels(self) -> Array:
        """BGR."""
        return np.asarray(self.picture)


@dataclass(frozen=True)
class Outage:
    """Why a live source has no picture, and what to do about it. It never holds the source's address."""

    code: str
    message: str


FROZEN = Outage("frozen", "The picture is frozen. Restart the camera, or bring its app or page to the front.")


class Source(Protocol):
    label: str  # safe to show
    duration: float | None  # in seconds, of a recording that states it

    def frames(self, stop: threading.Event) -> Iterator[Frame | Outage]:
        """An outage comes again every so often for as long as it lasts."""


class FreezeWatch:
    """A sensor's noise makes every frame differ from the one before, even where nothing moves."""

    def __init__(self, patience: float) -> None:
        self._patience, self._changed_at = patience, 0.0
        self._sample: Array = np.zeros(0)

    def marked(self, frame: Frame) -> Frame:
        if not np.array_equal(sample := frame.pixels[::8, ::8], self._sample):
            self._sample, self._changed_at = sample.copy(), frame.time
        return replace(frame, frozen=frame.time - self._changed_at > self._patience)
