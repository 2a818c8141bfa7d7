"""Runs the tile detector over a photo at one scale."""

import math
from dataclasses import replace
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
_VIEWS = (17, True), (19, False), (21, True)  # a tile's radius in the detector's pixels, and whether mirrored
_POOLED = {"centres": 0.35, "shapes": 0.55, "drops": 0.75, "heights": 0.55}  # the share of those views in each
_NOTICED = 0.15, 0.5  # peaks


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


def _look_again(pyramid: Pyramid, tiles: Detections, radius: float, mirrored: bool) -> Detections:
    """What the detector says at the centres of known tiles, in one view that shows them at this radius."""
    low, high = (tiles.centres - 3 * tiles.radii[:, None]).min(0), (tiles.centres + 3 * tiles.radii[:, None]).max(0)
    step = max(float(np.median(tiles.radii)) / radius, (high - low).max() / _LARGEST_VIEW)
    middle, size = (low + high) / 2, np.ceil((high - low) / step / 16).astype(int) * 16
    steps = np.array([-step if mirrored else step, step])
    maps = load("tiles")(pyramid.warp(middle[None], np.diag(steps)[None], (int(size[0]), int(size[1]))))
    places = ((tiles.centres - middle) / steps + (size - 1) / 2) / _STRIDE
    blocks = (places.astype(int)[:, None] + [(0, 0), (0, 1), (1, 0), (1, 1)]).clip(0, size // _STRIDE - 1)
    shares = (1 - np.abs(blocks - places[:, None])).prod(2)
    around = {name: output[0, blocks[..., 1], blocks[..., 0]] for name, output in maps.items()}
    at = {name: np.einsum("nb,nb...->n...", shares, each) for name, each in around.items()}
    shapes = tiles.shapes * (np.exp(at["shape"][:, 0]) * step / tiles.radii)[:, None, None]
    drops = at["drop"] * np.sign(steps) * tiles.radii[:, None]
    centres, peaks = tiles.centres + at["offset"] * _STRIDE * steps, expit(around["centre"].max(1))
    return Detections.unexamined(centres, shapes, drops, log_softmax(at["height"]), peaks)


def measured_again(pyramid: Pyramid, tiles: Detections) -> Detections:
    """A stack's top is larger by a few hundredths only, so the detector's further looks are pooled with the first."""
    looks = [_look_again(pyramid, tiles, *view) for view in _VIEWS]
    again = {part: np.mean([getattr(look, part) for look in looks], axis=0) for part in _POOLED}
    # Of a tile that it misses, the detector knows nothing.
    trust = np.interp(np.mean([look.peaks for look in looks], axis=0), _NOTICED, (0, 1))
    own = {part: getattr(tiles, part) for part in _POOLED}
    moves = {part: ((again[part] - own[part]).T * trust * share).T for part, share in _POOLED.items()}
    return replace(tiles, **{part: own[part] + moves[part] for part in _POOLED})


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

    found = dict(zip(parts[::-1], in_parallel(look, parts[::-1]), strict=True))  # the largest first
    return [reduce(add, (found[part] for part in parts if part[0] == step)) for step in steps]
