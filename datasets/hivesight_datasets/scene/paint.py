"""Painting on a float32 RGB canvas whose values run from 0 to 255."""

from collections.abc import Iterable
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art.glyph import Colour
from hivesight_vision.arrays import Array

_SUBPIXEL_BITS = 4


def fill(canvas: Array, polygon: Array, colour: Colour | Array | float) -> None:
    """Fill a polygon given in fractional pixels. Only 8-bit canvases get smooth edges."""
    points = np.round(polygon.clip(-1e4, 1e4) * (1 << _SUBPIXEL_BITS)).astype(np.int32)
    cv2.fillPoly(canvas, [points], np.ravel(colour).tolist(), cv2.LINE_AA, _SUBPIXEL_BITS)


def paste(canvas: Array, rgba: Array, matrix: Array, cover: Array | None = None) -> None:
    """Warp a picture by a 3x3 matrix and lay it over the canvas. `cover` collects where it went, from 0 to 1."""
    height, width = rgba.shape[:2]
    corners = np.array([[0, 0, 1], [width, 0, 1], [width, height, 1], [0, height, 1]]) @ matrix.T
    if corners[:, 2].min() <= 0:
        return
    corners = corners[:, :2] / corners[:, 2:]
    left, top = np.maximum(corners.min(0).astype(int) - 1, 0)
    right, bottom = np.minimum(corners.max(0).astype(int) + 2, canvas.shape[1::-1])
    if left >= right or top >= bottom:
        return
    shift = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]])
    warped = cv2.warpPerspective(rgba, shift @ matrix, (right - left, bottom - top))
    alpha = warped[..., 3].astype(np.float32) / 255
    region = canvas[top:bottom, left:right]
    colours = cv2.cvtColor(warped, cv2.COLOR_RGBA2RGB).astype(np.float32, copy=False)
    region[:] = cv2.blendLinear(colours, region, alpha, 1 - alpha)
    if cover is not None:
        cover[top:bottom, left:right] += alpha


def blurred(image: Array, sigma: float) -> Array:
    """A Gaussian blur that stays cheap when wide."""
    step = int(sigma / 2)
    if step < 2:
        return cv2.GaussianBlur(image, (0, 0), max(sigma, 0.01))
    small = cv2.resize(image, (image.shape[1] // step + 1, image.shape[0] // step + 1), interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma / step), image.shape[1::-1])


def soft_mask(shape: tuple[int, ...], polygons: Iterable[Array], sigma: float) -> Array:
    mask = np.zeros(shape[:2], np.uint8)
    for polygon in polygons:
        fill(mask, polygon, 255)
    return blurred(mask, sigma).astype(np.float32) / 255


def scale(canvas: Array, gain: Array) -> None:
    """Multiply the canvas by a one-channel gain, in place."""
    canvas *= cv2.cvtColor(gain, cv2.COLOR_GRAY2RGB)


def numpy_rng(rng: Random) -> np.random.Generator:
    return np.random.default_rng(rng.getrandbits(32))


def clouds(rng: Random, shape: tuple[int, ...], cells: int) -> Array:
    """Smooth noise of about unit spread, with `cells` bumps across."""
    coarse = numpy_rng(rng).standard_normal((cells, cells), np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)
