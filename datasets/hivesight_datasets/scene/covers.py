"""Hands and other things that come between the camera and the tiles."""

import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art.glyph import any_colour, hsv
from hivesight_datasets.scene import paint
from hivesight_datasets.scene.camera import placement, rotation
from hivesight_vision.arrays import Array


def _hand(rng: Random, shape: tuple[int, ...], tip: Array, unit: float) -> Array:
    u = rng.uniform
    mask, turn = np.zeros(shape[:2], np.uint8), rotation(u(0, math.tau)) * unit * u(0.8, 1.3)

    def limb(start: tuple[float, float], end: tuple[float, float], width: float) -> None:
        first, last = ((tip + turn @ point).astype(int).tolist() for point in (start, end))
        cv2.line(mask, first, last, 255, max(int(width * unit), 1), cv2.LINE_AA)

    spread = u(0.8, 1.5)
    for finger in (-1.5, -0.5, 0.5, 1.5):
        limb(
            (4, finger * 0.75),
            (abs(finger) * 0.5 + rng.choice([0, 0, u(0, 2.5)]), finger * 0.8 * spread),
            u(0.65, 0.85),
        )
    limb((5.5, 1), (u(2.6, 4), u(2.2, 3.4)), 0.95)
    limb((4.4, 0), (5.8, 0), 3.3)
    limb((6, 0), (60, u(-15, 15)), u(2.4, 3.2))
    return mask


def _thing(rng: Random, shape: tuple[int, ...], at: Array, unit: float) -> Array:
    """A card, a cup, a pencil or a die."""
    mask, corners = np.zeros(shape[:2], np.uint8), rng.choice([4, 30])
    angles = (np.arange(corners) + 0.5) * math.tau / corners
    snug = rng.uniform(0.9, 1.4) * (1.35 if corners == 4 else 1)  # hides one tile, and little else
    small, free = rng.uniform(0.3, 0.8), (rng.uniform(0.5, 3), rng.uniform(0.3, 2.2))
    length, width = rng.choice([(snug, snug * rng.uniform(0.8, 1)), (snug * 1.5, snug), (small, small), free])
    outline = np.column_stack([np.cos(angles) * length, np.sin(angles) * width])
    paint.fill(mask, at + outline @ rotation(rng.uniform(0, math.tau)).T * unit, 255)
    return mask


def _sticker(rng: Random, shape: tuple[int, ...], at: Array, unit: float) -> Array:
    """A sticker, a coin or a die that hides a tile's centre and little more."""
    mask, corners = np.zeros(shape[:2], np.uint8), rng.choice([4, 4, 30, 30, 30])
    angles = (np.arange(corners) + 0.5) * math.tau / corners + rng.uniform(0, math.tau)
    reach = rng.uniform(0.22, 0.5) * (1.3 if corners == 4 else 1) * unit
    paint.fill(mask, at + np.column_stack([np.cos(angles), np.sin(angles) * rng.uniform(0.75, 1)]) * reach, 255)
    return mask


_SHAPES = {"hand": _hand, "thing": _thing, "sticker": _sticker}


def _mark(layer: Array, rng: Random, at: Array, size: float, marks: Sequence[Array]) -> None:
    """A die's pips, or the picture on a card or a sticker."""
    angle = rng.uniform(0, math.tau)
    if marks and rng.random() < 0.6:
        mark = rng.choice(marks)
        paint.paste(layer, mark, placement(at[0], at[1], angle, size * rng.uniform(0.5, 1) / len(mark), mark.shape))
        return
    ink = (20, 20, 20) if layer.mean() > 110 else (240, 240, 240)
    for pip in rng.sample([(-1, -1), (1, 1), (0, 0), (1, -1), (-1, 1)], rng.randint(1, 5)):
        cv2.circle(layer, (at + rotation(angle) @ pip * size / 4).astype(int).tolist(), int(size / 11) + 1, ink, -1)


def cover(canvas: Array, rng: Random, at: Array, unit: float, kind: str, marks: Sequence[Array] = ()) -> Array:
    """Paint a hand, a thing or a sticker near the pixel `at`. A tile's radius is `unit`. Returns where it hides."""
    u, hand = rng.uniform, kind == "hand"
    mask = _SHAPES[kind](rng, canvas.shape, at, unit)
    alpha = paint.blurred(mask, u(0.4, 0.06 * unit + 0.5)).astype(np.float32) / 255
    fall = np.array([[1, 0, u(-1, 1) * unit * 0.5], [0, 1, u(-1, 1) * unit * 0.5]])
    shadow = paint.blurred(cv2.warpAffine(alpha, fall, canvas.shape[1::-1]), u(0.05, 0.4) * unit)
    paint.scale(canvas, 1 - shadow * rng.choice([0, u(0.1, 0.55), u(0.1, 0.55)]))
    skin = hsv(u(8, 30), u(0.22, 0.62), u(0.35, 0.95))
    layer = np.empty_like(canvas)
    layer[:] = skin if hand else rng.choice([any_colour(rng), (240, 240, 236), (u(0, 255),) * 3, skin])
    if not hand and rng.random() < 0.45:
        _mark(layer, rng, at, math.sqrt(np.count_nonzero(mask)) + 1, marks)
    if rng.random() < (0.8 if hand else 0.4):
        roundness = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3) / (0.4 * unit), 1) ** 0.5
        paint.scale(layer, 1 - u(0.1, 0.45) * (1 - roundness) + paint.clouds(rng, canvas.shape, 14) * u(0, 0.07))
    canvas[:] = cv2.blendLinear(layer, canvas, alpha, 1 - alpha)
    return mask > 127
