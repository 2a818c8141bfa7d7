"""Counts small rings or beads that lie beside a bee. Lengths are in pitches, where they are not in a face's steps."""

import cv2
import numpy as np
from skimage.feature import peak_local_max

from hivesight_vision.arrays import Array
from hivesight_vision.radioactive_bees.faces import APOTHEMS, MARKED, OFFSETS, RADII, STEP

_SIZES = (2, 2.8, 3.6, 4.4, 5.3, 6.5)  # radii, in steps
_WAYS = 12
_DIRECTIONS = np.column_stack([part(np.arange(_WAYS) * 2 * np.pi / _WAYS) for part in (np.cos, np.sin)])
_FREE = 9  # directions in which bare ground must lie beside a ring; in the rest it may touch something
_PARTLY_FREE = 6  # and for a glimpse of one that is partly hidden
_CLEARANCE = 2.5  # steps from a ring to the ground outside it
_PADDING = 12  # steps, more than the largest ring and its clearance
_AS_THIN_AS_A_LINE = 3.5  # steps; any piece of a line would hold a ring smaller than this
_LEVELS = 200  # to a contrast of 1, so that the search can work in 8 bits
_DRAWING = 0.24  # most of a bee lies within this of its cell's centre
_BEYOND_THE_BEE, _NEAREST, _FURTHEST = 0.08, 0.21, 0.45  # where rings lie, from the drawing's middle
_GLIMPSED_FROM = 0.25  # nearer than this, a bee's own wings would pass for glimpses
_LEAST_RING, _SHARE_OF_CLEAREST = 0.4 * MARKED, 0.3  # the bar for a ring is the higher of these
_UNCLEAR = 0.6, 1.25  # shares of the bar between which a ring is in doubt
_FOOTPRINT, _BLUR = 1.3, 0.025  # a ring takes up so many of its radii, and a little more
_INSIDE = 0.38  # print further out than this may be the tile's outline
_USUAL_PRINT, _MORE_PRINT, _HALF_A_RING = 0.3, 1.5, 0.0045  # a quantile of the bees, a multiple of it, and an area


def _around(tall: Array, radius: float) -> list[Array]:
    steps = np.round(_DIRECTIONS * radius).astype(int) + _PADDING
    padded = cv2.copyMakeBorder(tall, _PADDING, _PADDING, _PADDING, _PADDING, cv2.BORDER_REPLICATE)
    return [padded[y : y + tall.shape[0], x : x + tall.shape[1]] for x, y in steps]


def _roundness(contrasts: Array, size: float, least_free: int = _FREE) -> Array:
    """At each pixel, how strongly print shows all round a circle there, where there is ground outside it."""
    tall = cv2.convertScaleAbs(contrasts.reshape(-1, contrasts.shape[2]), alpha=_LEVELS)
    print_on, outside = np.minimum.reduce(_around(tall, size)), _around(tall, size + _CLEARANCE)
    bare = np.array(outside) < print_on // 2 + print_on // 8
    blocked_both_ways = (~bare[: _WAYS // 2] & ~bare[_WAYS // 2 :]).any(0)
    free, on_a_line = bare.sum(0, dtype=np.uint8), blocked_both_ways & (size < _AS_THIN_AS_A_LINE)
    above = cv2.subtract(print_on, np.minimum.reduce(outside)) * ((free >= least_free) & ~on_a_line)
    return (above * (free / np.float32(_WAYS)) ** 2 / _LEVELS).reshape(contrasts.shape)


def middles(contrasts: Array) -> Array:
    """Of each face's drawing, from its cell's centre."""
    weights = (contrasts > MARKED) * np.exp(-((RADII / _DRAWING) ** 4))
    return np.tensordot(weights, OFFSETS, 2) / (weights.sum((1, 2))[:, None] + 1e-9)


def count(contrasts: Array, bee_radius: float) -> tuple[Array, Array]:
    """From each face's contrast with its ground: its rings, and whether that count is clear."""
    away = np.linalg.norm(OFFSETS - middles(contrasts)[:, None, None], axis=3)
    beside = (away > max(bee_radius + _BEYOND_THE_BEE, _NEAREST)) & (away < _FURTHEST) & (APOTHEMS < 0.5)
    maps = [_roundness(contrasts, size) * beside for size in _SIZES]
    best = int(np.argmax([(each.max((1, 2)) ** 2).sum() for each in maps]))
    roundness, reach = np.max(maps[max(best - 1, 0) : best + 2], axis=0), _FOOTPRINT * _SIZES[best] * STEP + _BLUR
    counts, clear, rest = np.zeros(len(contrasts), int), np.ones(len(contrasts), bool), contrasts.copy()
    glimpses = _roundness(contrasts, _SIZES[best], _PARTLY_FREE) * (away > _GLIMPSED_FROM) * beside
    for row, face in enumerate(roundness):
        bar = max(_LEAST_RING, _SHARE_OF_CLEAREST * face.max())
        rows, columns = peak_local_max(
            face, round(reach / STEP), _UNCLEAR[0] * bar, exclude_border=False, footprint=np.ones((3, 3)), p_norm=2
        ).T
        counts[row] = (face[rows, columns] > bar).sum()
        taken = (np.linalg.norm(OFFSETS[:, :, None] - OFFSETS[rows, columns], axis=3) < reach).any(2)
        rest[row][taken] = glimpses[row][taken] = 0
        one_more = counts[row] and glimpses[row].max() >= _SHARE_OF_CLEAREST * face.max()
        clear[row] = (face[rows, columns] > _UNCLEAR[1] * bar).all() and not one_more
    # All bees are one drawing, so more print beside one than beside the others is a ring that was not understood.
    inside = beside & (APOTHEMS < _INSIDE) & (away < _INSIDE)
    extra, whole = (((each > MARKED) & inside).sum((1, 2)) * STEP**2 for each in (rest, contrasts))
    clear &= extra < np.quantile(extra, _USUAL_PRINT) * _MORE_PRINT + _HALF_A_RING
    if len(ringless := whole[counts == 0]) > 2:  # and a ring that adds no print may be a wing
        clear &= (counts == 0) | (whole >= np.median(ringless) * _MORE_PRINT)
    return counts, clear
