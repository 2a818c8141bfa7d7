"""What a tile's top looks like under its print: grain, patterns, stickers, borders and coloured wedges.

A coat is an RGBA picture that spans `COAT_SPAN` tile radii, with the middle of side 0 to its right.
"""

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art.glyph import Colour, any_colour, hsv, stencil
from hivesight_datasets.scene.paint import clouds, numpy_rng
from hivesight_vision.arrays import Array

COAT_SPAN = 2.1
_PX = 128
_X, _Y = np.meshgrid(*[np.linspace(-COAT_SPAN / 2, COAT_SPAN / 2, _PX, dtype=np.float32)] * 2)
_ROUND = np.hypot(_X, _Y)
_SIDES = np.array([_X * math.cos(k * math.pi / 3) + _Y * math.sin(k * math.pi / 3) for k in range(6)])
_SIX_SIDED = _SIDES.max(0) * 2 / 3**0.5  # 1 on the tile's rim


@dataclass(frozen=True)
class Finish:
    under: tuple[Array, ...] = ()  # coats under the print
    over: tuple[Array, ...] = ()
    core: Colour | None = None  # the sides' colour, where it is not the top's


def _coat(cover: Array, colour: Colour) -> Array:
    return stencil(cover.clip(0, 1) * 255, colour)


def _within(distance: Array, limit: float) -> Array:
    return ((limit - distance) * _PX / COAT_SPAN + 0.5).clip(0, 1)


def near_colour(rng: Random, colour: Colour, spread: float) -> Colour:
    red, green, blue = (min(max(part + rng.gauss(0, spread), 0), 255) for part in colour)
    return red, green, blue


def _grain(rng: Random) -> Array:
    """Wood, stone, linen, scratches or the lines that a 3D printer leaves."""
    u, noise = rng.uniform, numpy_rng(rng)
    kind = rng.randrange(4)
    if kind == 0:
        waves = cv2.resize(noise.standard_normal((rng.randint(15, 70), 4), np.float32), (_PX, _PX))
    elif kind == 1:
        waves = clouds(rng, _X.shape, rng.randint(3, 60))
    elif kind == 2:
        waves = np.sin(rng.choice([_X, _X + _Y, _SIX_SIDED]) * u(25, 90)) * 1.4
    else:
        waves = np.sin(_X * (pitch := u(25, 70))) + np.sin(_Y * pitch)
    return _coat((waves + 0.6) * u(0.03, 0.16), rng.choice([(30, 20, 10), (30, 20, 10), (255, 250, 240)]))


def _pattern(rng: Random, plastic: Colour) -> Array:
    """A printed ground: a mesh, dots, rays, a fade or blotches."""
    u, pitch = rng.uniform, rng.uniform(10, 34)
    mesh = np.cos(_SIDES[:3] * pitch).sum(0)
    rays = np.sin(np.arctan2(_Y, _X) * rng.choice([6, 12, 18])) * 4
    blotches = clouds(rng, _X.shape, rng.randint(3, 9)) * u(0.5, 4)
    cover = rng.choice([(-0.5 - mesh) * 3, (mesh - 1.5) * 3, rays, _ROUND**2, 1 - _ROUND, _Y + 0.5, blotches])
    return _coat(cover.clip(0, 1) * u(0.3, 1), near_colour(rng, plastic, 45))


def _border(rng: Random) -> Array:
    outer = rng.choice([2, 2, rng.uniform(0.86, 0.97)])
    inner = min(outer, 1) - rng.uniform(0.03, 0.14)
    colour = rng.choice([any_colour(rng), (20, 18, 15), (245, 245, 240), hsv(42, 0.9, 0.9)])
    return _coat(_within(_SIX_SIDED, outer) - _within(_SIX_SIDED, inner), colour)


def _sticker(rng: Random, plastic: Colour) -> Array:
    shape, reach = rng.choice([(_SIX_SIDED, rng.uniform(0.78, 0.96)), (_ROUND, rng.uniform(0.68, 0.85))])
    return _coat(_within(shape, reach), near_colour(rng, plastic, 35))


def wedge(colour: Colour, hub: float) -> Array:
    """The sixth of a tile that belongs to side 0, from `hub` radii outwards."""
    return _coat(_within(_SIDES[1:].max(0) - _SIDES[0], 0) * (1 - _within(_ROUND, hub)), colour)


def landscape(rng: Random) -> Array:
    """Fields, woods or rock that fill a tile, and show no one figure."""
    u = rng.uniform
    ground = hsv(rng.choice([u(15, 130), u(15, 130), u(0, 360)]), u(0.1, 0.85), u(0.35, 0.9))
    coat = stencil(np.full(_X.shape, 255), ground).astype(np.float32)
    for cells in (rng.randint(3, 7), rng.randint(8, 22), rng.randint(25, 60)):
        shades = np.tanh(clouds(rng, _X.shape, cells) * u(0.5, 3))[..., None]
        coat[..., :3] += shades * (np.subtract(near_colour(rng, ground, 14), ground) + u(0, 1) ** 2 * 50)
    return coat.clip(0, 255).astype(np.uint8)


def frayed_rim(rng: Random, colour: Colour, width: float) -> Array:
    fraying = clouds(rng, _X.shape, 14) * rng.uniform(0, 0.03)
    return _coat(1 - _within(_SIX_SIDED + fraying, 1 - width), colour)


def any_finish(rng: Random, plastic: Colour) -> Finish:
    coats = ((0.2, _sticker(rng, plastic)), (0.3, _pattern(rng, plastic)), (0.25, _border(rng)))
    core = rng.choice([(150, 135, 110), (205, 175, 125), (235, 232, 225), (45, 35, 30), any_colour(rng)])
    return Finish(
        under=tuple(coat for share, coat in coats if rng.random() < share),
        over=(_grain(rng),) if rng.random() < 0.45 else (),
        core=core if rng.random() < 0.25 else None,
    )
