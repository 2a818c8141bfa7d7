"""A glyph is a square RGBA picture of one symbol. This module makes, frames and recolours them."""

import colorsys
from random import Random

import cv2
import numpy as np
import resvg_py

from hivesight_vision.arrays import Array

Colour = tuple[float, float, float]  # red, green, blue from 0 to 255
GLYPH_PX = 96


def hsv(hue: float, saturation: float, value: float) -> Colour:
    """A colour from a hue in degrees."""
    red, green, blue = colorsys.hsv_to_rgb(hue / 360 % 1, min(max(saturation, 0), 1), min(max(value, 0), 1))
    return red * 255, green * 255, blue * 255


def any_colour(rng: Random) -> Colour:
    return hsv(rng.uniform(0, 360), rng.random(), rng.uniform(0.05, 1))


def any_ink(rng: Random) -> Colour:
    """A colour that shows on a pale tile."""
    if rng.random() < 0.4:
        return hsv(rng.uniform(10, 50), rng.uniform(0, 0.8), rng.uniform(0.03, 0.3))
    return hsv(rng.uniform(0, 360), rng.uniform(0.6, 1), rng.uniform(0.35, 0.9))


def rasterise(body: str, view_box: str, px: int = GLYPH_PX) -> Array:
    """Render SVG elements as a glyph."""
    size = f'width="{px * 1.1:.0f}" height="{px * 1.1:.0f}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{view_box}">{body}</svg>'
    png = np.frombuffer(resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True), np.uint8)
    return framed(np.array(cv2.imdecode(png, cv2.IMREAD_UNCHANGED))[..., [2, 1, 0, 3]], px)


def framed(rgba: Array, px: int = GLYPH_PX) -> Array:
    """Centre the ink in a square, with room left for an outline."""
    x, y, width, height = cv2.boundingRect(np.ascontiguousarray(rgba[..., 3]))
    side = int(max(width, height) * 1.08) + 2
    square = np.zeros((side, side, 4), np.uint8)
    top, left = (side - height) // 2, (side - width) // 2
    square[top : top + height, left : left + width] = rgba[y : y + height, x : x + width]
    scaled = cv2.resize(cv2.cvtColor(square, cv2.COLOR_RGBA2mRGBA), (px, px), interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(scaled, cv2.COLOR_mRGBA2RGBA)


def stencil(alpha: Array, ink: Colour) -> Array:
    glyph = np.empty((*alpha.shape, 4), np.uint8)
    glyph[..., :3], glyph[..., 3] = ink, alpha
    return glyph


def one_ink(glyph: Array, ink: Colour) -> Array:
    """Print the glyph in a single ink: dark parts take the ink and pale ones leave the tile bare."""
    darkness = 255 - cv2.cvtColor(glyph, cv2.COLOR_RGBA2GRAY).astype(np.float32)
    solid = darkness[glyph[..., 3] > 128]
    full = max(float(np.percentile(solid, 70)), 20) if solid.size else 255
    return stencil(np.clip(darkness / full, 0, 1) * glyph[..., 3], ink)


def duotone(glyph: Array, dark: Colour, light: Colour) -> Array:
    grey = cv2.cvtColor(glyph, cv2.COLOR_RGBA2GRAY)[..., None] / 255
    return np.dstack([np.array(dark) * (1 - grey) + np.array(light) * grey, glyph[..., 3]]).astype(np.uint8)


def hue_shifted(glyph: Array, degrees: float) -> Array:
    shifted = cv2.cvtColor(np.ascontiguousarray(glyph[..., :3]), cv2.COLOR_RGB2HSV_FULL)
    shifted[..., 0] += np.uint8(int(degrees / 360 * 256) % 256)
    return np.dstack([cv2.cvtColor(shifted, cv2.COLOR_HSV2RGB_FULL), glyph[..., 3]])


def over(top: Array, below: Array) -> Array:
    cover = top[..., 3:] / 255
    merged = cv2.cvtColor(top, cv2.COLOR_RGBA2mRGBA) + cv2.cvtColor(below, cv2.COLOR_RGBA2mRGBA) * (1 - cover)
    return cv2.cvtColor(merged.clip(0, 255).astype(np.uint8), cv2.COLOR_mRGBA2RGBA)


def outlined(glyph: Array, ink: Colour, width: int) -> Array:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * width + 1, 2 * width + 1))
    return over(glyph, stencil(cv2.dilate(np.ascontiguousarray(glyph[..., 3]), disc), ink))


def shrunk(glyph: Array, share: float) -> Array:
    """The glyph at a share of its size, in the middle of its square."""
    inset = round(len(glyph) * (1 - share) / 2)
    small = cv2.resize(glyph, (len(glyph) - 2 * inset,) * 2, interpolation=cv2.INTER_AREA)
    return np.pad(small, ((inset, inset), (inset, inset), (0, 0)))


def badged(glyph: Array, colour: Colour, ring: bool) -> Array:
    """Shrink the glyph onto a disc, or into a ring."""
    px = len(glyph)
    badge = np.zeros((px, px), np.uint8)
    cv2.circle(badge, (px // 2, px // 2), px // 2 - 4, 255, px // 20 if ring else -1, cv2.LINE_AA)
    return over(shrunk(glyph, 1 - 2 * (px // 7) / px), stencil(badge, colour))
