"""What spoils a photo of a table: glare, a phone's shadow, dim light and shake."""

import math
from random import Random

import cv2
import numpy as np

from hivesight_datasets.scene import paint
from hivesight_datasets.scene.camera import rotation
from hivesight_vision.arrays import Array

FAULTS = ("glare", "shadow", "dark", "blurred")


def _wash(canvas: Array, rng: Random, wash: Array) -> Array:
    warmth = rng.gauss(0, 0.02)
    light = np.array([1 + warmth, 1, 1 - warmth], np.float32) * rng.choice([255, rng.uniform(235, 330)])
    canvas += wash[..., None] * (light - canvas)
    return wash


def flash(canvas: Array, rng: Random, at: Array, unit: float) -> Array:
    """A lamp's or a flash's reflection round the pixel `at`. Returns how far each pixel is washed out, from 0 to 1."""
    u = rng.uniform
    across, down = np.meshgrid(*(np.arange(size, dtype=np.float32) for size in canvas.shape[1::-1]))
    turn = (rotation(u(0, math.pi)) / (unit * u(0.45, 1.9) * np.array([1, u(0.6, 1)]))).astype(np.float32)
    x, y = (a * (across - float(at[0])) + b * (down - float(at[1])) for a, b in turn.T)
    return _wash(canvas, rng, (np.exp(-((x * x + y * y) ** u(0.8, 2))) * u(0.8, 2.6)).clip(0, 1))


def sheen(canvas: Array, rng: Random, top: Array, unit: float) -> Array:
    """One tile's top, whose outline is `top`, mirrors a window. Returns how far each pixel is washed out."""
    u, middle = rng.uniform, top.mean(0)
    if rng.random() < 0.4:  # a rounder patch of it
        bearings = np.linspace(0, math.tau, 24)
        top = middle + np.column_stack([np.cos(bearings), np.sin(bearings)]) * np.ptp(top, axis=0) / 2.1
    patch = middle + (top - middle) * rng.choice([1, u(0.8, 1.1)])
    wash = paint.soft_mask(canvas.shape, [patch], unit * rng.choice([0.02, u(0.02, 0.2)]))
    return _wash(canvas, rng, wash * rng.choice([u(0.5, 0.9), u(0.88, 1), 1]))


def phone_shadow(canvas: Array, rng: Random, at: Array, unit: float) -> None:
    """Its edge passes near the pixel `at`. What light is left comes from the sky or the walls, and has their colour."""
    u = rng.uniform
    width, length = u(3, 9), 200
    edge = np.array([(0, 0), (width, u(-1, 1)), (width + u(0, 60), length), (-u(0, 60), length)]) - (
        u(0, width),
        u(0, 3),
    )
    shadow = paint.soft_mask(canvas.shape, [at + edge @ rotation(u(0, math.tau)).T * unit], unit * u(0.15, 0.8) ** 2)
    warmth = rng.choice([-1, 1]) * u(0.03, 0.25)
    canvas *= 1 - shadow[..., None] * (1 - u(0.28, 0.72) * np.exp([warmth, 0, -warmth])).astype(np.float32)


def dimmed(image: Array, rng: Random) -> Array:
    """Too little light, often a warm bulb's. The phone may brighten the picture again, and its noise with it."""
    u, warmth = rng.uniform, rng.choice([0, rng.uniform(0, 0.35)])
    level, noise = math.exp(u(math.log(0.12), math.log(0.5))), u(1.5, 6)
    dark = cv2.transform(image.astype(np.float32), np.diag(np.exp([warmth / 2, 0, -warmth]) * level))
    grain = paint.numpy_rng(rng).standard_normal(image.shape, np.float32) * noise
    smoothing = rng.choice([0.01, u(0.4, 0.9)])
    return cv2.convertScaleAbs(
        paint.blurred(dark + grain, smoothing).clip(0), alpha=rng.choice([1, 1, u(1, 0.8 / level)])
    )


def streaked(image: Array, rng: Random, length: float) -> Array:
    reach, angle = math.ceil(length / 2) + 1, rng.uniform(0, math.pi)
    x, y = (round(16 * length / 2 * part(angle)) for part in (math.cos, math.sin))
    streak = np.zeros((2 * reach + 1,) * 2, np.uint8)
    cv2.line(streak, (16 * reach - x, 16 * reach - y), (16 * reach + x, 16 * reach + y), 255, 1, cv2.LINE_AA, 4)
    return cv2.filter2D(image, -1, streak.astype(np.float32) / streak.sum())


def shaken(image: Array, rng: Random, unit: float) -> Array:
    """The hand moved, or the lens missed its focus."""
    if rng.random() < 0.7:
        return streaked(image, rng, unit * rng.uniform(0.1, 0.55))
    return paint.blurred(image, unit * rng.uniform(0.035, 0.12))
