"""Where frames come from: a video file, a camera, a network stream or a phone."""

import os
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Protocol
from urllib.parse import urlsplit

import cv2

from hivesight_rules.errors import BadRequestError, NotAnImageError, NotFoundError
from hivesight_vision.arrays import Array

STREAMS = ("rtsp", "rtsps", "rtmp", "http", "https")
_SPACING = 0.115  # seconds: a hand shows often enough at eight frames a second, and the others are only decoded
_DEAD = 3  # seconds without a frame
_TIMEOUT_MS, _RETRY = 4000, 1


@dataclass(frozen=True)
class Frame:
    time: float  # seconds into the source
    pixels: Array  # BGR
    last: bool = False


class Source(Protocol):
    label: str  # safe to show

    def frames(self, stop: threading.Event) -> Iterator[Frame | None]:
        """None tells that the source is dead, and comes again every so often while it is."""


class VideoFile:
    def __init__(self, path: Path, paced: bool = False) -> None:
        """With `paced`, it plays at its own speed. `start` is where it then begins, in seconds."""
        self.label, self.start, self._path, self._paced = path.name, 0.0, path, paced
        if not self._open().grab():
            raise NotAnImageError("The file is not a video, or is cut off before its first frame.")

    def _open(self) -> cv2.VideoCapture:
        capture = cv2.VideoCapture(str(self._path.absolute()), cv2.CAP_FFMPEG)
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        return capture

    def frames(self, stop: threading.Event) -> Iterator[Frame | None]:
        capture, frame, began = self._open(), None, monotonic() - self.start
        period, time = 1 / (capture.get(cv2.CAP_PROP_FPS) or 25), -1.0
        if self.start:
            capture.set(cv2.CAP_PROP_POS_MSEC, self.start * 1000)
        while not stop.is_set() and capture.grab():
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            time = stamp if stamp > time else time + period  # some files have no time stamps
            if frame and (time < frame.time + _SPACING or (self._paced and monotonic() - began > time + 1)):
                continue
            if self._paced:
                stop.wait(began + time - monotonic())
            if (pixels := capture.retrieve()[1]) is not None:
                yield (frame := Frame(time, pixels))
        if frame and not stop.is_set():
            yield Frame(time, frame.pixels, last=True)


class Pushed:
    """Frames that arrive by themselves. Only the newest is kept, so a slow machine drops frames and never lags."""

    def __init__(self, label: str) -> None:
        self.label, self._began = label, monotonic()
        self._newest: Frame | None = None
        self._arrived, self._pushed_at = threading.Condition(), -_SPACING

    def wants(self) -> bool:
        return monotonic() - self._began >= self._pushed_at + _SPACING

    def push(self, pixels: Array) -> None:
        with self._arrived:
            self._pushed_at = monotonic() - self._began
            self._newest = Frame(self._pushed_at, pixels)
            self._arrived.notify()

    def frames(self, stop: threading.Event) -> Iterator[Frame | None]:
        while not stop.is_set():
            with self._arrived:
                self._arrived.wait_for(lambda: self._newest is not None, 0.25)
                frame, self._newest = self._newest, None
            if frame or monotonic() - self._began > self._pushed_at + _DEAD:
                yield frame


class Capture(Pushed):
    """A camera or a stream, read on a thread of its own and opened again whenever it fails."""

    def __init__(self, label: str, address: str | int, backend: int) -> None:
        super().__init__(label)
        self._address, self._backend = address, backend

    def _open(self) -> cv2.VideoCapture:
        if isinstance(self._address, str):
            patience = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, _TIMEOUT_MS]
            # Each of FFmpeg's decoding threads would hold one frame back.
            return cv2.VideoCapture(self._address, self._backend, [*patience, cv2.CAP_PROP_N_THREADS, 1])
        camera = cv2.VideoCapture(self._address, self._backend)
        camera.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # raw frames of this size overload USB 2
        camera.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
        camera.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
        return camera

    def _read(self, stop: threading.Event) -> None:
        while not stop.is_set():
            capture = self._open()
            while not stop.is_set() and capture.grab():
                if self.wants() and (pixels := capture.retrieve()[1]) is not None:
                    self.push(pixels)
            capture.release()
            stop.wait(_RETRY)

    def frames(self, stop: threading.Event) -> Iterator[Frame | None]:
        reader = threading.Thread(target=self._read, args=[stop], daemon=True)
        reader.start()
        try:
            yield from super().frames(stop)
        finally:
            stop.set()
            reader.join(1)  # a process that ends within OpenCV's decoder aborts


def cameras() -> dict[int, str]:
    """The name of each camera, by its number."""
    from cv2_enumerate_cameras import enumerate_cameras

    return {camera.index: camera.name for camera in enumerate_cameras(_camera_backend())}


def _camera_backend() -> int:
    from cv2_enumerate_cameras import supported_backends

    return int(next(iter(supported_backends), cv2.CAP_ANY))


def _stream(address: str) -> Source:
    """Its label holds the host alone, since cameras also take passwords in the path and in the query."""
    scheme, rest = address.split("://", 1)
    try:
        parts = urlsplit(address)
        label = f"{parts.scheme}://{parts.hostname}" + (f":{parts.port}" if parts.port else "")
        sound = bool(parts.hostname) and rest.count("@") == parts.netloc.count("@")
    except ValueError:
        sound = False
    if scheme.lower() not in STREAMS:
        raise BadRequestError(f"A stream's address starts with one of: {', '.join(f'{each}://' for each in STREAMS)}.")
    if not sound:
        raise BadRequestError("The stream's address is malformed. Write / ? # @ in a password as %2F %3F %23 %40.")
    return Capture(label, f"{parts.scheme}://{rest}", cv2.CAP_FFMPEG)


def open_source(name: str, paced: bool = False, folder: Path = Path()) -> Source:
    """A stream's address, a file within `folder`, or a camera's number or name."""
    name = name.strip()
    if "://" in name:
        return _stream(name)
    path = folder / Path(name).expanduser()
    if os.path.isfile(path):  # noqa: PTH113 (`Path.is_file` raises for a name that is too long)
        return VideoFile(path, paced)
    if number := re.fullmatch(r"(?:/dev/video)?([0-9]{1,4})", name):
        return Capture(f"camera {number[1]}", int(number[1]), _camera_backend())
    named = {number: own for number, own in cameras().items() if name and name.casefold() in own.casefold()}
    if len(named) > 1:
        raise BadRequestError(f"Several cameras have that name. Give one's number: {', '.join(map(str, named))}.")
    if not named:
        raise NotFoundError("There is no such file, and no camera of that name. `hivesight cameras` lists them.")
    index, label = named.popitem()
    return Capture(label, index, _camera_backend())
