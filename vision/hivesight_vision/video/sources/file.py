"""A video file, read to its end whatever is wrong with it on the way."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from hivesight_rules.errors import NotAnImageError, NotFoundError
from hivesight_vision.video.sources import lapse
from hivesight_vision.video.sources.decoding import LIMITS, Decoder, area, open_container, seconds, spacing_at, video_of
from hivesight_vision.video.sources.frames import Frame

if TYPE_CHECKING:
    from av import Packet, VideoStream
    from av.container import InputContainer

_NO_VIDEO = "The file is not a video, or is cut off before its first frame."
_NO_INDEX = "The video lacks its index: the recording or the copy stopped before the end. Copy it again."
_TEXT_FORMATS = ("tty", "bin", "xbin", "adf", "idf")  # FFmpeg would play a text file as ANSI art
_MOST_FAILURES = 100  # reads in a row, after which the rest of the file is given up
_HOLE_BYTES, _HOLE_SECONDS = 512, 0.3  # more than a container puts between two packets
_UNINDEXED = ("mpegts", "mpeg", "hls")  # a seek in these lands anywhere, and the picture starts at the next key frame
_RUN_UP = 30  # seconds: more than encoders leave between key frames
_ONE_CORE = 1280 * 720  # pixels up to which more threads would add more work than they save time


def _stated_length(container: InputContainer, video: VideoStream) -> float | None:
    if container.format.name == "avi" and video.frames and video.time_base:
        return float(video.frames * video.time_base)  # FFmpeg shortens a cut AVI's duration to what is there
    return container.duration / 1e6 if container.duration else None


class _Packets:
    """A video's packets, with None where some are missing. `reached` is how far any stream has come, in seconds."""

    def __init__(self, container: InputContainer, video: VideoStream, origin: float) -> None:
        self._container, self._video, self._origin = container, video, origin
        self.reached, self._read_to, self._hole = 0.0, 0, False
        self._due: float | None = None

    def __iter__(self) -> Iterator[Packet[Any] | None]:
        from av import FFmpegError, Packet

        failures = 0
        while failures < _MOST_FAILURES:
            try:
                for packet in filter(lambda each: each.size, self._container.demux()):
                    failures = 0
                    if self._follows_a_hole(packet):
                        yield None
                    if packet.stream_index == self._video.index:
                        yield packet
                break
            except (FFmpegError, OSError):
                failures += 1
                yield None
        flush: Packet[Any] = Packet()
        flush.time_base = self._video.time_base or Fraction(1)
        yield flush

    def _follows_a_hole(self, packet: Packet[Any]) -> bool:
        """Matroska's reader steps over damage in silence. A pause in the video is a jump in time, but not in bytes."""
        length = seconds(packet.duration, packet) or 0
        self._hole |= packet.pos is not None and packet.pos > self._read_to + _HOLE_BYTES
        self._read_to = (packet.pos or 0) + packet.size
        if (stamp := seconds(packet.pts if packet.dts is None else packet.dts, packet)) is None:
            return False
        self.reached = max(self.reached, (seconds(packet.pts, packet) or stamp) + length - min(self._origin, 0))
        if packet.stream_index != self._video.index:
            return False
        jumped = self._hole and self._due is not None and stamp > self._due + _HOLE_SECONDS
        self._due, self._hole = stamp + length, False
        return jumped


class VideoFile:
    def __init__(self, path: Path, paced: bool = False) -> None:
        """With `paced`, it plays at its own speed. Set `start` to begin that many seconds in."""
        self.label, self.start, self._path, self._paced = path.name, 0.0, path, False
        with self._opened() as (container, video):
            self.duration = _stated_length(container, video)
            video.codec_context.options, video.codec_context.thread_count = dict(LIMITS), 1
            self._speed = lapse.SPEED if lapse.is_time_lapse(container, video) else 1
        if next(self.frames(threading.Event()), None) is None:
            raise NotAnImageError(_NO_VIDEO)
        self._paced = paced

    @contextmanager
    def _opened(self) -> Iterator[tuple[InputContainer, VideoStream]]:
        from av import FFmpegError

        # Some formats name further files and addresses. Only a playlist that is called one may, and only files.
        options = {"protocol_whitelist": "file" if self._path.suffix.lower() == ".m3u8" else "none"}
        options["fflags"] = "+sortdts"  # an AVI is then read by its index, which keeps the time after damage
        try:
            file = self._path.absolute().open("rb")
        except OSError as error:
            raise NotFoundError(f"Cannot open the file: {error.strerror}.") from error
        with file:
            try:
                container = open_container(file, options)
            except (FFmpegError, OSError):
                file.seek(4)
                raise NotAnImageError(_NO_INDEX if file.read(4) == b"ftyp" else _NO_VIDEO) from None
            with container:
                if container.format.name in _TEXT_FORMATS:
                    raise NotAnImageError(_NO_VIDEO)
                yield container, video_of(container)

    def frames(self, stop: threading.Event) -> Iterator[Frame]:
        from av import FFmpegError

        with self._opened() as (container, video):
            origin, began = float((video.start_time or 0) * (video.time_base or 0)), monotonic() - self.start
            hurried = not self._paced and area(video) > _ONE_CORE
            decoder = Decoder(video, origin=origin, threads=0 if hurried else 1, speed=self._speed)
            if self.start and self.duration:  # a file with no time stamps is read from its beginning
                run_up = _RUN_UP if container.format.name in _UNINDEXED else 0
                with suppress(FFmpegError):
                    container.seek(round((origin + self.start - run_up) * 1e6))
            for packet in (packets := _Packets(container, video, origin)):
                if stop.is_set():
                    return
                if packet is None:
                    decoder.skip()
                    continue
                lag = monotonic() - began - decoder.time if self._paced else 0
                for frame in decoder.frames(packet, spacing_at(lag), self.start):
                    if self._paced and stop.wait(began + frame.time - monotonic()):
                        return
                    yield frame
            if last := decoder.last_frame(max(packets.reached, decoder.time), self.duration):
                yield last
