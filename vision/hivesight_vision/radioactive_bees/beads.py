"""Counts small rings or beads that lie beside a bee."""

import cv2
import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.radioactive_bees.faces import APOTHEMS, MARKED, OFFSETS, RADII, STEP

_SIZES = (2, 2.8, 3.6, 4.4, 5.3, 6.5)  # radii, in steps
_DIRECTIONS = np.column_stack([np.cos(np.arange(12) * np.pi / 6), np.sin(np.arange(12) * np.pi / 6)])
_FREE = 9  # directions in which bare ground must lie beside a ring; in the rest it may touch something


def _around(tall: Array, radius: float) -> list[Array]:
    steps = np.round(_DIRECTIONS * radius).astype(int) + 12
    padded = cv2.copyMakeBorder(tall, 12, 12, 12, 12, cv2.BORDER_REPLICATE)
    return [padded[y : y + tall.shape[0], x : x + tall.shape[1]] for x, y in steps]


def _roundness(tall: Array, size: float, least_free: int = _FREE) -> Array:
    """At each pixel, how strongly print shows all round a circle there, where there is ground outside it."""
    print_on = np.minimum.reduce(_around(tall, size))
    half = print_on // 2 + print_on // 8
    bare = np.array([outside < half for outside in _around(tall, size + 2.5)])
    free, on_a_line = bare.sum(0, dtype=np.uint8), (~bare[:6] & ~bare[6:]).any(0) * (size < 3.5)
    ground = np.minimum.reduce(_around(tall, size + 2.5))
    return cv2.subtract(print_on, ground) * ((free >= least_free) & ~on_a_line) * (free / np.float32(12)) ** 2


def middles(contrasts: Array) -> Array:
    """Of each face's drawing, from its cell's centre."""
    weights = (contrasts > MARKED) * np.exp(-((RADII / 0.24) ** 4))
    return np.tensordot(weights, OFFSETS, 2) / (weights.sum((1, 2))[:, None] + 1e-9)


def count(contrasts: Array, bee_radius: float) -> tuple[Array, Array]:
    """From each face's contrast with its ground: its rings, and whether that count is clear."""
    away = np.linalg.norm(OFFSETS - middles(contrasts)[:, None, None], axis=3)
    beside = (away > max(bee_radius + 0.08, 0.21)) & (away < 0.45) & (APOTHEMS < 0.5)
    tall = (contrasts.clip(0, 1.25) * 200).astype(np.uint8).reshape(-1, contrasts.shape[2])
    maps = [_roundness(tall, size).reshape(contrasts.shape) * beside / 200 for size in _SIZES]
    best = int(np.argmax([(each.max((1, 2)) ** 2).sum() for each in maps]))
    roundness, size = np.max(maps[max(best - 1, 0) : best + 2], axis=0), _SIZES[best] * STEP
    counts, clear, rest = np.zeros(len(contrasts), int), np.ones(len(contrasts), bool), contrasts.copy()
    glimpses = _roundness(tall, _SIZES[best], _FREE - 3).reshape(contrasts.shape) * (away > 0.25) * beside / 200
    for row, face in enumerate(roundness):
        clearest = face.max()
        bar = max(MARKED * 0.4, 0.3 * face.max())
        while (height := face.max()) > 0.6 * bar:
            near = np.linalg.norm(OFFSETS - OFFSETS.reshape(-1, 2)[face.argmax()], axis=2) < 1.3 * size + 0.025
            counts[row] += height > bar
            clear[row] &= height > 1.25 * bar
            face[near] = rest[row][near] = glimpses[row][near] = 0
        clear[row] &= not counts[row] or glimpses[row].max() < 0.3 * clearest  # one more, partly hidden
    # All bees are one drawing, so more print beside one than beside the others is a ring that was not understood.
    extra = ((rest > MARKED) & beside & (APOTHEMS < 0.38) & (away < 0.38)).sum((1, 2)) * STEP**2
    clear &= extra < np.quantile(extra, 0.3) * 1.5 + 0.0045
    return counts, clear
