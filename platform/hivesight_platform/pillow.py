"""How a computer decodes: to upright 8-bit RGB, no larger than the job needs."""

import io
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import product
from typing import Any

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, UnidentifiedImageError

from hivesight_platform import memory
from hivesight_platform.pictures import MAX_PIXELS, Array, Photo, check_pixels
from hivesight_rules.errors import NotAnImageError, NotFoundError, TooLargeError

_BLOCK = 2**16  # pixels
_VAST = 52_000_000  # pixels: above a phone's 50, and up to 200 MB in Pillow
_FIRST_SIDE = 4096  # of a vast image that is no JPEG: readers seldom ask for more, and decoding again takes seconds
_JPEG = ("JPEG", "MPO")
_BUFFERS = {"WEBP": 12, "AVIF": 9, "HEIF": 6, "TIFF": 4}  # bytes a pixel that each decoder holds beside the result
_PROGRESSIVE = 6  # the same for a progressive JPEG, whose coefficients are all kept
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF")

# Processes that read side by side put a lock that they share here.
one_vast_image: AbstractContextManager[object] = threading.Lock()

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow's own limit, which holds for the whole process, is below what phones save.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)

# What makes a picture upright, by EXIF orientation: whether to swap its axes, then how `cv2.flip` mirrors it.
_UPRIGHT = {2: (False, 1), 3: (False, -1), 4: (False, 0), 5: (True, None), 6: (True, 1), 7: (True, -1), 8: (True, 0)}


def decode(data: Any, max_pixels: int) -> Photo:
    """Of a file's bytes, an array or a Pillow image. A JPEG is decoded only later, at the size that is needed."""
    if isinstance(data, np.ndarray):
        return _from_array(data, max_pixels)
    if isinstance(data, Image.Image):
        return _from_pillow(data, max_pixels)
    with _opened(data) as image:
        check_pixels(*image.size, max_pixels)
        if image.format == "HEIF" and _ends_within_a_box(data):
            raise NotAnImageError("The image is cut off: the file ends before its picture does.")
        pixels = _Pixels(data, image)
        if image.format in _JPEG:
            return Photo(_upright_size(image), pixels)
    pixels(_FIRST_SIDE)
    return Photo(pixels.size, pixels)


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
    with _explained():
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=FORMATS)
        with image:
            yield image


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError as error:
        raise TooLargeError(f"The photo has more than {MAX_PIXELS // 10**6} megapixels.") from error
    except (MemoryError, cv2.error) as error:  # OpenCV only copies pixels here, so its one failure is memory
        message = "There is not enough memory for a photo this large. Save it as a JPEG, or smaller."
        raise TooLargeError(message) from error
    except UnidentifiedImageError as error:
        kinds = "JPEG, PNG, WebP, AVIF, HEIC, TIFF, BMP or GIF"
        raise NotAnImageError(f"The file is not a {kinds} image, or is cut off within its header.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise NotAnImageError("The image is cut off or damaged. Take the photo, or save it, again.") from error


class _Pixels:
    """Decodes at a reduced size where that saves time or memory, and again only when asked for more."""

    def __init__(self, data: bytes, image: Image.Image) -> None:
        self._data, self._rgb, self.size = data, np.zeros((0, 0, 3), np.uint8), image.size
        self._vast = image.width * image.height > _VAST

    def __call__(self, long_side: int) -> Array:
        if max(self._rgb.shape[:2]) < min(long_side, max(self.size)):
            with one_vast_image if self._vast else nullcontext(), _opened(self._data) as image:
                self._decode(image, max(max(image.size) / long_side, 1))
        return self._rgb

    def _decode(self, image: Image.Image, shrink: float) -> None:
        if jpeg := image.format in _JPEG:
            image.draft("RGB", (math.ceil(image.width / shrink), math.ceil(image.height / shrink)))
        factor = int(shrink) if self._vast and not jpeg else 1
        if self._vast and _cost(image, math.prod(self.size), factor) > memory.available():
            raise MemoryError
        image.load()  # which may turn a TIFF upright, and so change its size
        self._rgb = _upright(_rgb(image, factor), image)
        if not jpeg:
            self.size = _upright_size(image)


def _cost(image: Image.Image, pixels: int, factor: int) -> float:
    """Roughly the bytes that decoding takes at its peak: the format's own buffers, Pillow's picture, and ours twice."""
    own = _PROGRESSIVE if image.info.get("progressive") else _BUFFERS.get(image.format or "", 0)
    pillows = 1 if image.mode in ("1", "L", "P") else 4
    return own * pixels + image.width * image.height * (pillows + 6 / factor**2)


def _plain(block: Image.Image) -> Image.Image:
    """As 8-bit RGB, on white."""
    if block.mode.startswith(("I", "F")):
        gain = np.float32(255 if block.mode == "F" else 1 / 257)
        block = Image.fromarray((np.asarray(block) * gain).clip(0, 255).round().astype(np.uint8))
    elif block.has_transparency_data:
        block = Image.alpha_composite(Image.new("RGBA", block.size, "white"), block.convert("RGBA"))
    return block if block.mode == "RGB" else block.convert("RGB")


def _rgb(image: Image.Image, factor: int) -> Array:
    """Reduced by `factor`, in blocks that stay in the cache: one copy of the whole takes as long as decoding."""
    rgb = np.empty((math.ceil(image.height / factor), math.ceil(image.width / factor), 3), np.uint8)
    columns = min(rgb.shape[1], math.ceil(_BLOCK / factor))
    rows = max(_BLOCK // (columns * factor**2), 1)
    for top, left in product(range(0, rgb.shape[0], rows), range(0, rgb.shape[1], columns)):
        right, bottom = min((left + columns) * factor, image.width), min((top + rows) * factor, image.height)
        block = _plain(image.crop((left * factor, top * factor, right, bottom)))
        rgb[top : top + rows, left : left + columns] = np.asarray(block.reduce(factor) if factor > 1 else block)
    return rgb


def _turn(image: Image.Image) -> tuple[bool, int | None]:
    return _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1), (False, None))


def _upright_size(image: Image.Image) -> tuple[int, int]:
    return (image.height, image.width) if _turn(image)[0] else image.size


def _upright(rgb: Array, image: Image.Image) -> Array:
    """Unlike `ImageOps.exif_transpose`, this never writes EXIF data, which fails on some cameras' files."""
    swap, flip = _turn(image)
    rgb = cv2.transpose(rgb) if swap else rgb
    return rgb if flip is None else cv2.flip(rgb, flip)


def _from_pillow(image: Image.Image, max_pixels: int) -> Photo:
    """The caller's image is left as it is, and so is decoded at full size."""
    check_pixels(*image.size, max_pixels)
    if not image.width * image.height:
        raise NotAnImageError("The image has no pixels.")
    if getattr(image, "tile", None) and getattr(image, "fp", True) is None:
        raise NotFoundError("The image's file was closed before its pixels were loaded.")
    with _explained():
        image.load()
        rgb = _upright(_rgb(image, 1), image)
    return Photo((rgb.shape[1], rgb.shape[0]), lambda _: rgb)


def _from_array(array: Array, max_pixels: int) -> Photo:
    channels = array.shape[2] if array.ndim == 3 else 1
    conversion = {1: cv2.COLOR_GRAY2RGB, 3: cv2.COLOR_BGR2RGB, 4: cv2.COLOR_BGRA2RGB}.get(channels)
    if array.ndim not in (2, 3) or conversion is None or not array.size or array.dtype not in (np.uint8, np.uint16):
        raise NotAnImageError(f"Expected 8- or 16-bit grey, BGR or BGRA pixels, not {array.dtype} of {array.shape}.")
    height, width = array.shape[:2]
    check_pixels(width, height, max_pixels)
    eight_bit = array if array.dtype == np.uint8 else cv2.convertScaleAbs(array, alpha=1 / 257)
    return Photo((width, height), lambda _: cv2.cvtColor(eight_bit, conversion))
