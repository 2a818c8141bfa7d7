"""Counts the rings on each bee: circles round it or, where no bee has any of those, small ones beside it."""

from dataclasses import dataclass

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.printed.grid import Grid
from hivesight_vision.radioactive_bees import beads
from hivesight_vision.radioactive_bees.circles import (
    DISTANCES,
    NEAR_SIDES,
    RAYS,
    RING,
    SMALLEST_BEE,
    Crest,
    find_centre,
    find_circles,
    find_crests,
    median_profile,
    sample_sectors,
)
from hivesight_vision.radioactive_bees.faces import MARKED, RADII, Faces, contrast

_LARGEST_BEE = 0.33  # pitches, as are all lengths
_USUAL = 6  # among more bees than this, one nearly always has no ring


@dataclass(frozen=True)
class Rings:
    counts: Array
    clear: Array
    colour: Array | None = None  # of rings round a bee


def _bee_radius(contrasts: Array) -> tuple[float, bool]:
    """Where the drawing gives way to the ground in most directions, and whether any bee has no ring to confuse that."""
    ends, alone = [], []
    for profile in map(median_profile, contrasts):
        low = (profile < np.maximum(0.38 * np.maximum.accumulate(profile), 0.06)) & (DISTANCES > 0.07)
        lasting = np.convolve(low, np.ones(5))[4:] == 5  # a round bee's dark rim makes a brief dip
        first, last = (int(each.argmax()) if each.any() else len(low) - 1 for each in (low, lasting))
        ends.append(min(DISTANCES[last], DISTANCES[first] + 0.04))
        if low[last : last + 18].all() and profile[:8].mean() > 0.15 and DISTANCES[last] < NEAR_SIDES:
            alone.append(DISTANCES[last])
    if alone:
        return float(min(np.median(alone), min(alone) + 0.02, np.median(ends) + 0.06)), True
    return float(np.quantile(ends, 0.25)), False


def _outline_radius(grid: Grid, faces: Faces, plain: Array) -> float:
    """Where a tile's own outline begins, going by the cells that have no bee."""
    if not len(plain):
        return 0.48
    rise = np.median(
        [median_profile(each) for each in sample_sectors(grid, grid.centres[plain], faces.grounds[plain])[1]], axis=0
    )
    return min(float(DISTANCES[np.argmax(rise >= 0.8 * rise.max())]), 0.5) if rise.max() > 0.1 else 0.5


def _bar(circles: list[Crest]) -> float:
    return max(RING, 0.25 * max((height for _, height in circles), default=0))


def _regular(rings: list[list[int]]) -> Array:
    """Every bee's first ring has one size, and so on outwards."""
    usual = [np.median([each[order] for each in rings if len(each) > order]) for order in range(max(map(len, rings)))]
    return np.array([all(abs(top - size) <= 4 for top, size in zip(each, usual, strict=False)) for each in rings])


def _nothing_beyond(contrasts: Array, start: float, outer: float) -> bool:
    beyond = (start < DISTANCES) & (min(start + 0.05, outer - 0.1) > DISTANCES)
    profile = median_profile(contrasts)
    last_ring = profile[(start > DISTANCES) & (start - 0.06 < DISTANCES)].max()
    return bool(profile[beyond].max(initial=0) < np.clip(0.4 * last_ring, 0.11, 0.2))


def _one_more(signed: Array, tops: list[int], inner: float) -> bool:
    """Whether a ring like the others shows where the bee or the tile's outline was taken to be."""
    profile = median_profile(signed)
    signal = profile @ profile[tops[-1]] / (profile[tops[-1]] ** 2).sum()
    if len(tops) > 1 and 0.6 < signal[min(2 * tops[-1] - tops[-2], len(signal) - 1)] < 1.5:
        return True
    inside = find_crests(signal, np.abs(DISTANCES - inner + 0.012) < 0.02)
    return any(height > 0.4 and 0.7 < signal[top] < 1.3 for top, height in inside)


def _alike(prints: Array) -> Array:
    """Bees with no rings are one drawing, so one that reaches further than the rest has something more."""
    marked = prints > np.maximum(0.3 * prints[:, RADII < 0.2].max(1), MARKED / 2)[:, None, None]
    areas = (marked & (RADII < 0.34)).sum((1, 2))
    return areas < 1.6 * np.median(areas) + 40


def count_rings(grid: Grid, faces: Faces, bees: Array, plain: Array) -> Rings:
    """`bees` are the cells that have one, and `plain` the rest."""
    grounds = faces.grounds[bees]
    prints = contrast(faces.rgb[bees], grounds[:, None, None])
    centres = grid.centres[bees] + [find_centre(face) for face in faces.rgb[bees]]
    signed, contrasts = sample_sectors(grid, centres, grounds)
    body, bare_seen = _bee_radius(contrasts)
    if not bare_seen:  # a bee with no circles may have drawn its centre astray
        body, bare_seen = _bee_radius(sample_sectors(grid, grid.centres[bees] + beads.middles(prints), grounds)[1])
    on_tiles = plain[np.argsort(contrast(faces.grounds[plain, None], grounds).min(1))[:8]]
    inner, outer = min(max(body, SMALLEST_BEE), _LARGEST_BEE), _outline_radius(grid, faces, on_tiles)
    circles = [find_circles(each, inner, outer) for each in signed]
    rings = [[top for top, height in each if height > 0.75 * _bar(each)] for each in circles]
    clear = np.array([not any(0.55 < height / _bar(each) < 1 for _, height in each) for each in circles])
    counts, firsts = np.array([len(each) for each in rings]), [DISTANCES[each[0]] for each in rings if each]
    hugging = np.median(firsts or [0]) < inner + 0.03 and counts.max() < 2
    bold = any(height > 3.5 * RING for each in circles for _, height in each)
    plainly = not hugging and (len(firsts) > 2 or bold)
    if not plainly:
        beside, sure = beads.count(prints, inner)
        if not counts.any() or (hugging and not bold) or beside.sum() > counts.sum():
            clear &= sure & (counts == 0) & (body < _LARGEST_BEE)
            clear[beside.argmin()] &= len(beside) <= _USUAL or not beside.all()  # the drawing may have round parts
            clear &= _alike(prints) | beside.any()
            return Rings(beside, clear)
        clear &= beside == 0
    clear &= _regular(rings)
    for row, each in enumerate(rings):
        start = DISTANCES[each[-1]] + 0.045 if each else max(np.median(firsts), inner + 0.08)
        clear[row] &= _nothing_beyond(contrasts[row], start, outer) and not (
            each and _one_more(signed[row], each, inner)
        )
    if counts.all() and (len(counts) > _USUAL or (min(firsts) < inner + 0.06 and not bare_seen)):
        clear[counts.argmin()] = False  # the drawing may have a circle of its own
    row = min(np.flatnonzero(counts).tolist(), key=lambda row: counts[row] + 9 * (not clear[row]))
    colour = np.median(grid.sample(centres[row], RAYS[None, :, rings[row][0]])[0], axis=0)
    return Rings(counts, clear, colour.astype(np.float32))
