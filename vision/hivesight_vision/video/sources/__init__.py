"""Where frames come from: a video file, a camera, a network stream or a phone."""

import os
import re
from functools import cache
from pathlib import Path

from hivesight_rules.errors import BadRequestError, NotFoundError
from hivesight_vision.video.sources import listing
from hivesight_vision.video.sources.device import Camera
from hivesight_vision.video.sources.file import VideoFile
from hivesight_vision.video.sources.frames import FROZEN, Frame, Loss, Outage, Source
from hivesight_vision.video.sources.listing import Chosen, cameras
from hivesight_vision.video.sources.pushed import Pushed
from hivesight_vision.video.sources.stream import Stream

__all__ = ["FROZEN", "Frame", "Loss", "Outage", "Pushed", "Source", "VideoFile", "cameras", "open_source"]


@cache
def _reuse_memory() -> None:
    """Having freed one large block, glibc keeps the memory of frames, and does not ask the kernel for each anew."""
    bytes(30 << 20)


def open_source(name: str, serving: bool = False, folder: Path = Path()) -> Source:
    """A stream's address, a file within `folder`, or a camera's number or name. Call it on the main thread.

    A source that is `serving` a hall plays a recording at its own speed, and never gives up on a stream.
    """
    _reuse_memory()
    name = name.strip()
    if "://" in name:
        return Stream(name, serving)
    path = folder / os.path.expanduser(name)  # noqa: PTH111 (`Path.expanduser` raises for an unknown user)
    if os.path.isfile(path):  # noqa: PTH113 (`Path.is_file` raises for a name that is too long)
        return VideoFile(path, paced=serving)
    if number := re.fullmatch(r"(?:/dev/video)?([0-9]{1,4})", name):
        return Camera(f"camera {number[1]}", Chosen(int(number[1])).number)
    if name.startswith("/dev/v4l/"):
        return Camera(path.name, lambda: listing.linked_from(path))
    named = listing.named(name)
    if len(named) > 1:
        raise BadRequestError(f"Several cameras have that name. Give one's number: {', '.join(map(str, named))}.")
    if not named:
        raise NotFoundError("There is no such file, and no camera of that name. `hivesight cameras` lists them.")
    place, label = named.popitem()
    return Camera(label, Chosen(place, by_name=True).number)
