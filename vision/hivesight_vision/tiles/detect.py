"""Runs the tile detector over a photo at one scale."""

import math
from functools import reduce
from itertools import product
from operator import add

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hivesight_models.runtime import load
from hivesight_platform import in_parallel
from hivesight_vision.arrays import Array
from hivesight_vision.chances import expit, log_softmax
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles.detections import Detections

Span = tuple[float, float, int]
_STRIDE = 4
_LOWEST_PEAK = 0.15  # low, since every peak gets a second look
_LARGEST_VIEW = 768  # larger scans go in parts, to bound memory
_MARGIN = 48  # shared by neighbouring parts, so that a tile on the seam is seen whole


def _spans(length: float) -> list[Span]:
    """Splits a side into parts: where each one's own share starts and ends, and how many pixels it views."""
    parts = math.ceil(length / _LARGEST_VIEW)
    share = length / parts
    px = math.ceil((share + (2 * _MARGIN if parts > 1 else 8)) / 16) * 16
    return [(part * share, (part + 1) * share, px) for part in range(parts)]


def _peaks(view: Array, step: float, corner: Array) -> Detections:
    maps = {name: output[0] for name, output in load("tiles")(view).items()}
    heat = expit(maps["centre"])
    rows, columns = np.nonzero(heat > _LOWEST_PEAK)
    highest = heat[rows, columns] == sliding_window_view(np.pad(heat, 1), (3, 3))[rows, columns].max((1, 2))
    rows, columns = rows[highest], columns[highest]
    at = {name: output[rows, columns].astype(float) for name, output in maps.items()}
    centres = (np.column_stack([columns, rows]) + at["offset"]) * _STRIDE * step + corner
    shapes = outline.decode(at["shape"]) * step
    drops = at["drop"] * outline.radii(shapes)[:, None]
    return Detections.unexamined(centres, shapes, drops, log_softmax(at["height"]), expit(at["centre"]))


def scans(pyramid: Pyramid, steps: list[float]) -> list[Detections]:
    """For each step, the candidates seen when that many pixels of the photo make one of the detector's."""
    parts = [(step, *spans) for step in steps for spans in product(*(_spans(side / step) for side in pyramid.size))]

    def look(part: tuple[float, Span, Span]) -> Detections:
        step, across, down = part
        start, end, size = np.array([across, down]).T
        middle = (start + end) / 2 * step
        view = pyramid.warp(middle[None], np.eye(2)[None] * step, (across[2], down[2]))
        peaks = _peaks(view, step, middle - (size - 1) / 2 * step)
        return peaks[((peaks.centres / step > start - 4) & (peaks.centres / step < end + 4)).all(1)]

    load("tiles")  # before the threads, so that they do not each load it
    found = dict(zip(parts[::-1], in_parallel(look, parts[::-1]), strict=True))  # the largest first
    return [reduce(add, (found[part] for part in parts if part[0] == step)) for step in steps]
