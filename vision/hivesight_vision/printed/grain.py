"""Which way the lines of a photo run, whatever their colour and contrast."""

import cv2
import numpy as np

from hivesight_vision.arrays import Array

_SIDE = 720  # pixels, of a square of the working picture's area
_FAINTEST = 1.3  # grey levels per pixel: a gradient of this much counts half
_MOST_ZOOM = 1.5  # enlarging a small photo further shows nothing more
_LONGEST_STEP = 1.7  # pixels; bilinear sampling skips thin lines past this, so the picture is halved first
_LEAST_SIDE = 8  # pixels, that the filters need
_POOLING = 0.9  # pixels of blur, which joins the two flanks of a thin line


class Grain:
    """At each pixel, the cosine and sine of twice the gradient's angle, fading to 0 where there is no clear one."""

    def __init__(self, rgb: Array) -> None:
        height, width = rgb.shape[:2]
        self.size, scale = (width, height), min(_SIDE / (width * height) ** 0.5, _MOST_ZOOM)
        while min(rgb.shape[:2]) > 1 and rgb.shape[1] > _LONGEST_STEP * width * scale:
            rgb = cv2.resize(rgb, (rgb.shape[1] // 2, rgb.shape[0] // 2), interpolation=cv2.INTER_AREA)
        small = cv2.resize(rgb, (max(round(width * scale), _LEAST_SIDE), max(round(height * scale), _LEAST_SIDE)))
        x, y = (cv2.Sobel(small, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
        mean = np.full((1, 3), 1 / 3)
        xx, yy, xy = (cv2.transform(a * b, mean) for a, b in ((x, x), (y, y), (x, y)))
        cos, sin, energy = (cv2.GaussianBlur(part, (5, 5), _POOLING) for part in (xx - yy, 2 * xy, xx + yy))
        self._levels = {0: np.dstack([part / (energy + np.float32(_FAINTEST**2)) for part in (cos, sin)])}

    def level(self, number: int) -> Array:
        """Every second level is half the size."""
        if number not in self._levels:
            if number % 2:
                self._levels[number] = cv2.resize(self.level(number - 1), None, fx=0.5**0.5, fy=0.5**0.5)
            else:
                self._levels[number] = cv2.resize(
                    self.level(number - 2), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA
                )
        return self._levels[number]

    def to_level(self, number: int) -> Array:
        """The 3x3 matrix from the pixels of the picture that was given."""
        x, y = np.divide(self.level(number).shape[1::-1], self.size)
        return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def across(directions: Array) -> Array:
    """The grain of lines that run in (..., 2) directions."""
    x, y = directions[..., 0], directions[..., 1]
    return np.stack([y * y - x * x, -2 * x * y], -1) / (x * x + y * y + 1e-12)[..., None]
