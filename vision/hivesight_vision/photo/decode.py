"""Opens a photo from a path, bytes, an open file, a Pillow image or an array, and saves one as a JPEG."""

import io
import os
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import hivesight_platform as platform
from hivesight_platform.pictures import MAX_PIXELS, Array
from hivesight_platform.pictures import Photo as Photo
from hivesight_rules.errors import NotAnImageError, NotFoundError, TooLargeError

if TYPE_CHECKING:
    from PIL.Image import Image

    ImageSource = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Image | Array

MAX_BYTES = 50 * 2**20


def open_photo(source: "ImageSource", max_pixels: int = MAX_PIXELS) -> Photo:
    """One with more than `max_pixels` is refused from its header, before any of it is decoded."""
    if isinstance(source, platform.PICTURES):
        return platform.decode(source, max_pixels)
    if not (data := _contents(source)):
        raise NotAnImageError("The file is empty.")
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"The file is larger than {MAX_BYTES // 2**20} MB. Save the photo as a JPEG, or smaller.")
    return platform.decode(data, max_pixels)


def jpeg_of(rgb: Array, side: float, quality: int = 90) -> bytes:
    """With a longer side of at most `side` pixels."""
    if (scale := side / max(rgb.shape[:2])) < 1:
        rgb = platform.resized(rgb, *(max(round(each * scale), 1) for each in rgb.shape[1::-1]))
    return platform.encode(rgb, quality)


def _contents(source: object) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    return _read(Path(source)) if isinstance(source, str | os.PathLike) else read_open_file(source)


def read_open_file(file: Any) -> bytes:
    """From its start where it can go back, as Pillow reads one. It is left open."""
    if isinstance(file, io.TextIOBase):
        raise NotAnImageError("The file is open as text. Open it with 'rb'.")
    if not hasattr(file, "read"):
        kinds = "a path, bytes, an open file, a Pillow image or a BGR array"
        raise NotAnImageError(f"A photo is {kinds}, not {type(file).__name__}.")
    data = bytearray()
    try:
        with suppress(AttributeError, OSError):
            file.seek(0)
        while len(data) <= MAX_BYTES and (part := file.read(MAX_BYTES + 1 - len(data))):  # a pipe gives it in parts
            data += part
    except (OSError, ValueError) as error:
        raise NotFoundError(f"Cannot read the file: {str(error).rstrip('.')}.") from error
    return bytes(data)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        cause = "It is a folder" if path.is_dir() else error.strerror
        raise NotFoundError(f"Cannot open the file: {cause}.") from error
