"""Packets to frames, for files and streams alike: eight a second, upright, and with damage skipped and told."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO, Literal

from hivesight_rules.errors import NotAnImageError, TooLargeError
from hivesight_vision.video.sources.frames import SPACING, Frame, Loss
from hivesight_vision.video.sources.packed import Packed, Unpacker

if TYPE_CHECKING:  # PyAV is imported where it is used: a photo and a webcam need none of it
    from av import Packet, VideoFrame, VideoStream
    from av.container import InputContainer

MOST_PIXELS = 8192 * 4320  # 8K, the most that a phone films
LIMITS = {"max_pixels": str(MOST_PIXELS)}
_USUAL_RATE = 25  # frames a second, where a video does not say
_HIGHEST_RATE = (
    240  # slow motion. A higher one is the rate of the stream's clock, which FFmpeg gives for want of better
)
_RESTART, _LONGEST_PAUSE = 1, 3600  # seconds back and forth: time stamps that jump further have begun anew
_BLIND = 1  # seconds of nothing but flawed frames, after which those are shown as the best there is
_AFTERMATH = 0.5  # seconds without more damage before a loss is told, so that one fault is told once
_SLACK = 1  # seconds by which a whole video may fall short of its stated length
_HELD = 0.2  # seconds at the table


def open_container(source: str | BinaryIO, options: dict[str, str], timeout: float | None = None) -> InputContainer:
    import av

    # Cameras write titles in any encoding. PyAV 19 takes those as they come, and has dropped the argument without
    # which 17 and 18, the last for Python 3.11, refuse the whole video.
    lenient: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
    return av.open(source, "r", options=LIMITS | options, timeout=timeout, **lenient)


def area(video: VideoStream) -> int:
    return video.codec_context.width * video.codec_context.height


def video_of(container: InputContainer) -> VideoStream:
    """The moving picture among a container's streams, which a cover or a thumbnail is not."""
    from av.stream import Disposition

    videos = [each for each in container.streams.video if not each.disposition & Disposition.attached_pic]
    if not videos:
        raise NotAnImageError("It holds sound or data, but no video.")
    if not (readable := [each for each in videos if each.codec_context]):
        raise NotAnImageError("Its video is in a format that cannot be read. Use H.264, HEVC, VP9, AV1 or MJPEG.")
    video = max(readable, key=area)
    if area(video) > MOST_PIXELS:
        raise TooLargeError("Its video is larger than 8K. 1080p is enough.")
    return video


def seconds(stamp: int | None, packet: Packet[Any]) -> float | None:
    base = packet.time_base
    return None if stamp is None or not base else stamp * base.numerator / base.denominator


def spacing_at(lag: float) -> float:
    """A machine that is more than a second behind looks at fewer frames, evenly, until it has caught up."""
    return SPACING * max(lag, 1)


class Decoder:
    def __init__(
        self, video: VideoStream, begin: float = 0, origin: float | None = None, threads: int = 1, speed: float = 1
    ) -> None:
        """The time stamp `origin`, by default the first frame's, is given the time `begin`."""
        self._codec, self._unpacker = video.codec_context, Unpacker(float(video.sample_aspect_ratio or 1))
        self._codec.options, self._codec.thread_count = dict(LIMITS), threads
        self._codec.thread_type = "AUTO"
        rate = float(video.guessed_rate or _USUAL_RATE)
        self._period = 1 / (rate if rate <= _HIGHEST_RATE else _USUAL_RATE)
        self._speed, self._stride = speed, math.ceil(SPACING / speed / self._period)
        self._begin, self._offset = begin, None if origin is None else begin - origin
        self._sent: float | None = None  # the last packet's own stamp
        self.time = begin - self._period  # of the newest picture that was decoded
        self._newest: VideoFrame | None = None
        self._shown_at, self._sound_at = -math.inf, begin
        self._missed: Loss | None = None  # not yet told. It has no end while it lasts
        self._smeared, self._resumed_at = False, -math.inf  # the time of the first packet after missing ones

    def begin_after(self, time: float) -> None:
        """Put the first frame no earlier than `time`, which a connection before this one has reached."""
        self._begin = self._sound_at = max(self._begin, time)
        self.time = self._begin - self._period

    def skip(self, code: Literal["damaged", "behind"] = "damaged") -> None:
        """Packets are missing from here on, and the frames until the next key frame are built on them."""
        self._flaw(code)
        self._resumed_at = math.inf

    def _flaw(self, code: Literal["damaged", "behind"]) -> None:
        self._missed, self._smeared = replace(self._missed or Loss(code, self._sound_at, 0), end=math.inf), True

    def frames(self, packet: Packet[Any], spacing: float = SPACING, since: float = 0) -> Iterator[Frame]:
        """Those that the packet completes, if they come `spacing` after the one before and not before `since`."""
        for picture in self._decode(packet):
            if not self._advance(picture.time):
                continue
            if picture.is_corrupt:
                self._flaw("damaged")
                if self.time < self._sound_at + _BLIND:
                    continue
            elif self.time >= self._resumed_at:  # the decoder may still have held pictures from before the damage
                self._sound_at, self._smeared = self.time, self._smeared and not picture.key_frame
                self._missed = self._missed and replace(self._missed, end=min(self._missed.end, self.time))
            self._newest = picture
            if self.time < since:
                self._missed = None
            elif self.time >= self._shown_at + spacing / self._speed:
                self._shown_at, loss = self.time, None
                if self._missed and self.time >= self._missed.end + _AFTERMATH:
                    loss, self._missed = self._missed, None
                packed = Packed(picture, self._unpacker)
                yield (frame := Frame(self.time, packed, False, loss, self._smeared, speed=self._speed))
                # A frame of a time-lapse is held for as long as it stands for, so that the table is seen to be still.
                for held in range(1, round(self._period * self._speed / _HELD) if self._speed > 1 else 0):
                    yield replace(frame, time=self.time + held * _HELD / self._speed, loss=None)

    def last_frame(self, reached: float, stated: float | None) -> Frame | None:
        """The closing frame of a recording whose packets have `reached` so far of its `stated` length."""
        if self._newest is None:
            return None
        loss = self._missed and replace(self._missed, end=min(self._missed.end, reached))
        if stated and reached < stated - _SLACK:
            loss = Loss("cut-short", self.time, stated)
        elif loss and self.time < reached - _SLACK:
            loss = Loss("cut-short", self.time, reached)
        time = self.time + self._period * (self._speed > 1)
        return Frame(time, Packed(self._newest, self._unpacker), True, loss, self._smeared, speed=self._speed)

    def _decode(self, packet: Packet[Any]) -> list[VideoFrame]:
        from av import FFmpegError

        time = self._restamp(packet)
        # A frame that no other is built on need not be decoded unless it will be shown, which saves up to half the
        # work. That is safe in H.264 alone: HEVC marks frames the same way that its higher layers do build on.
        if self._codec.name == "h264" and time is not None:
            shown = round((time - self._begin) / self._period) % self._stride == 0
            self._codec.skip_frame = "DEFAULT" if shown else "NONREF"
        if packet.is_corrupt:
            self.skip()
        try:
            pictures = self._codec.decode(packet)
        except FFmpegError:
            self.skip()
            return []
        if self._resumed_at == math.inf and packet.size:
            self._resumed_at = -math.inf if time is None else time
        return pictures

    def _restamp(self, packet: Packet[Any]) -> float | None:
        """Put the packet on the source's own clock, which runs on where the stamps begin anew. Returns its time."""
        shown, sent = seconds(packet.pts, packet), seconds(packet.pts if packet.dts is None else packet.dts, packet)
        if packet.pts is None or shown is None or sent is None:
            return None
        if self._offset is None:
            self._offset = self._begin - shown
        elif self._sent is not None and not -_RESTART < sent - self._sent < _LONGEST_PAUSE:
            self._offset += self._sent + self._period - sent
        self._sent = sent
        packet.pts += round(self._offset / (seconds(1, packet) or 1))
        return shown + self._offset

    def _advance(self, time: float | None) -> bool:
        """Time only goes forward. False for a picture that damage has kept in the decoder until long past its turn."""
        stale = time is not None and time < self.time - _RESTART
        if stale and self._smeared:
            return False
        self.time = max(self.time + self._period if time is None or stale else time, self.time, self._begin)
        return True
