"""Frames from phones, and which phone films a table."""

import threading
from dataclasses import dataclass
from time import monotonic

import cv2

from hivesight_rules.errors import ConflictError, TooLargeError
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.video.sources import Pushed
from hivesight_vision.video.sources.frames import SILENCE

_LARGEST_FRAME = 4096  # pixels across
_PAUSE = 60  # seconds for which a page that is still connected keeps its table with no frame, as under a call
_FOLLOWED_SIZE = 1920  # to which a larger frame is reduced


@dataclass(frozen=True)
class Sender:
    name: str | None  # that it gives itself, which lasts over a change of network
    address: str
    socket: object = None

    def may_be(self, other: "Sender") -> bool:
        if self.name or other.name:
            return self.name == other.name
        return self.address == other.address and (self.socket is other.socket or None in (self.socket, other.socket))


class Filming:
    """A table belongs to its phone for as long as that sends frames, unless another asks to take over."""

    def __init__(self, source: Pushed) -> None:
        self._source, self._lock, self._holder, self._ends_at = source, threading.Lock(), Sender(None, ""), 0.0

    def take(self, sender: Sender, data: bytes, take_over: bool) -> None:
        if max((photo := open_photo(data, _LARGEST_FRAME**2)).size) > _LARGEST_FRAME:
            raise TooLargeError(f"A frame is at most {_LARGEST_FRAME} pixels across.")
        with self._lock:
            if not (take_over or sender.may_be(self._holder) or monotonic() >= self._ends_at):
                raise ConflictError("Another phone is filming this table.", reason="filmed")
            self._holder, self._ends_at = sender, monotonic() + (_PAUSE if sender.name and sender.socket else SILENCE)
        if self._source.wants():
            self._source.push(cv2.cvtColor(photo.pixels(_FOLLOWED_SIZE), cv2.COLOR_RGB2BGR))

    def leave(self, sender: Sender) -> None:
        """A socket has closed. A phone with a name keeps its table for a moment, since it may be reconnecting."""
        with self._lock:
            if self._holder is sender:
                self._ends_at = monotonic() + SILENCE * bool(sender.name)
