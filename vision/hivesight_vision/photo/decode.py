"""Files, bytes and arrays to upright 8-bit RGB, decoded no larger than the job needs."""

import io
import math
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import ExifTags, Image, UnidentifiedImageError

from hivesight_rules.errors import NotAnImageError, NotFoundError, TooLargeError
from hivesight_vision.arrays import Array

MAX_BYTES = 50 * 2**20
MAX_PIXELS = 210_000_000
_STRIP = 2**16  # pixels
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF")

ImageSource = str | os.PathLike[str] | bytes | bytearray | memoryview | Array

pi_heif.register_heif_opener()
# Pillow's own limit, which holds for the whole process, is below what phones save.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)

# What makes a picture upright, by EXIF orientation: whether to swap its axes, then how `cv2.flip` mirrors it.
_UPRIGHT = {2: (False, 1), 3: (False, -1), 4: (False, 0), 5: (True, None), 6: (True, 1), 7: (True, -1), 8: (True, 0)}


@dataclass(frozen=True)
class Photo:
    size: tuple[int, int]  # width and height when upright
    pixels: Callable[[int], Array]  # RGB, with at least the given long side where the photo has that many pixels


def open_photo(source: ImageSource, max_pixels: int = MAX_PIXELS) -> Photo:
    """Open a path, a file's bytes or a BGR array. A JPEG is decoded only later, at the size that is needed.

    One with more than `max_pixels` is refused from its header, before any of it is decoded.
    """
    if isinstance(source, np.ndarray):
        return _from_array(source, max_pixels)
    data = bytes(source) if isinstance(source, bytes | bytearray | memoryview) else _read(Path(source))
    if not data:
        raise NotAnImageError("The file is empty.")
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"The file is larger than {MAX_BYTES // 2**20} MB. Save the photo as a JPEG, or smaller.")
    with _opened(data) as image:
        _check_pixels(*image.size, max_pixels)
        if image.format == "HEIF" and _ends_within_a_box(data):
            raise NotAnImageError("The image is cut off: the file ends before its picture does.")
        if image.format not in ("JPEG", "MPO"):
            whole = _upright(_rgb(image), image)
            return Photo((whole.shape[1], whole.shape[0]), lambda _: whole)
        width, height = image.size
        return Photo((height, width) if _turn(image)[0] else (width, height), _Jpeg(data, max(width, height)))


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        cause = "It is a folder" if path.is_dir() else error.strerror
        raise NotFoundError(f"Cannot open the file: {cause}.") from error


def _check_pixels(width: int, height: int, most: int) -> None:
    if width * height > most:
        raise TooLargeError(f"The photo has {width} x {height} pixels, more than {most / 10**6:.3g} megapixels.")


def _ends_within_a_box(data: bytes) -> bool:
    """libheif leaves the missing part of a cut-off picture blank without a word, so check the data box's length."""
    at = 0
    while at + 8 <= len(data):
        length = int.from_bytes(data[at : at + 4])
        length = int.from_bytes(data[at + 8 : at + 16]) if length == 1 else length
        if data[at + 4 : at + 8] == b"mdat":
            return at + length > len(data)
        if length < 8:
            break
        at += length
    return False


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=FORMATS)
        with image:
            yield image
    except Image.DecompressionBombError as error:
        raise TooLargeError(f"The photo has more than {MAX_PIXELS // 10**6} megapixels.") from error
    except UnidentifiedImageError as error:
        kinds = "JPEG, PNG, WebP, AVIF, HEIC, TIFF, BMP or GIF"
        raise NotAnImageError(f"The file is not a {kinds} image, or is cut off within its header.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise NotAnImageError("The image is cut off or damaged. Take the photo, or save it, again.") from error


class _Jpeg:
    """Decodes at a reduced size, which is faster, and again only when asked for more."""

    def __init__(self, data: bytes, long_side: int) -> None:
        self._data, self._long_side, self._rgb = data, long_side, np.zeros((0, 0, 3), np.uint8)

    def __call__(self, long_side: int) -> Array:
        if max(self._rgb.shape[:2]) < min(long_side, self._long_side):
            shrink = max(self._long_side / long_side, 1)
            with _opened(self._data) as image:
                image.draft("RGB", (math.ceil(image.width / shrink), math.ceil(image.height / shrink)))
                self._rgb = _upright(_rgb(image), image)
        return self._rgb


def _rgb(image: Image.Image) -> Array:
    if image.mode.startswith(("I", "F")):
        gain = np.float32(255 if image.mode == "F" else 1 / 257)
        return cv2.cvtColor((np.asarray(image) * gain).clip(0, 255).round().astype(np.uint8), cv2.COLOR_GRAY2RGB)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image if image.mode == "RGB" else image.convert("RGB")
    image.load()  # which may turn a TIFF upright, and so change its size
    # In strips that stay in the cache: copying the whole at once takes as long as decoding it did.
    rgb, rows = np.empty((image.height, image.width, 3), np.uint8), max(_STRIP // image.width, 1)
    for top in range(0, image.height, rows):
        rgb[top : top + rows] = np.asarray(image.crop((0, top, image.width, min(top + rows, image.height))))
    return rgb


def _turn(image: Image.Image) -> tuple[bool, int | None]:
    return _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1), (False, None))


def _upright(rgb: Array, image: Image.Image) -> Array:
    """Unlike `ImageOps.exif_transpose`, this never writes EXIF data, which fails on some cameras' files."""
    swap, flip = _turn(image)
    rgb = cv2.transpose(rgb) if swap else rgb
    return rgb if flip is None else cv2.flip(rgb, flip)


def _from_array(array: Array, max_pixels: int) -> Photo:
    channels = array.shape[2] if array.ndim == 3 else 1
    conversion = {1: cv2.COLOR_GRAY2RGB, 3: cv2.COLOR_BGR2RGB, 4: cv2.COLOR_BGRA2RGB}.get(channels)
    if array.ndim not in (2, 3) or conversion is None or not array.size or array.dtype not in (np.uint8, np.uint16):
        raise NotAnImageError(f"Expected 8- or 16-bit grey, BGR or BGRA pixels, not {array.dtype} of {array.shape}.")
    height, width = array.shape[:2]
    _check_pixels(width, height, max_pixels)
    eight_bit = array if array.dtype == np.uint8 else cv2.convertScaleAbs(array, alpha=1 / 257)
    return Photo((width, height), lambda _: cv2.cvtColor(eight_bit, conversion))
