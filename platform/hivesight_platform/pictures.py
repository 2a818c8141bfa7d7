"""What both sides mean by a picture."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from hivesight_rules.errors import TooLargeError

Array = NDArray[Any]
MAX_PIXELS = 210_000_000


@dataclass(frozen=True)
class Photo:
    size: tuple[int, int]  # width and height when upright
    pixels: Callable[[int], Array]  # RGB, with at least the given long side where the photo has that many pixels


def check_pixels(width: int, height: int, most: int) -> None:
    if width * height > most:
        raise TooLargeError(f"The photo has {width} x {height} pixels, more than {most / 10**6:.3g} megapixels.")
