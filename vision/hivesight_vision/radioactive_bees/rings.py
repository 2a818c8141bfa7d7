"""Counts the rings on each bee: circles round it or, where no bee has any of those, small ones beside it."""

from dataclasses import dataclass

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.printed.grid import Grid
from hivesight_vision.radioactive_bees import beads
from hivesight_vision.radioactive_bees.circles import (
    DISTANCES,
    NEAR_SIDES,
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

# A bee ends where its contrast falls below a share of its greatest so far, or is only noise, and stays so.
_FADED, _NOISE, _HEART = 0.38, 0.06, 0.07
_BRIEF_DIP = 0.04  # the dark rim of a round bee makes one no wider
_LASTING, _NOTHING_NEAR, _MIDDLE = 5, 18, 8  # steps of `DISTANCES`
_DRAWN = 0.15  # the contrast of a real bee's middle
_LARGER_THAN_LEAST, _LARGER_THAN_USUAL = 0.02, 0.06  # how far the ringless bees' size may exceed the other estimates
_FEWEST_RINGS = 0.25  # the quantile of sizes that stands for the bee, where each may have a ring

_OUTLINE = 0.48  # where a tile's own begins

_SHARE_OF_BOLDEST = 0.25  # of a bee's boldest circle: the bar for its other rings
_MAYBE, _COUNTED = 0.55, 0.75  # shares of the bar; a ring between the first and the bar itself is in doubt
_BOLD = 3.5 * RING  # no part of a drawing makes so clear a circle
_HUGGING, _CLOSE = 0.03, 0.06  # from the bee: a circle so near may be its own rim
_SMALLEST_RING = 0.18  # and so may a smaller one than this, where a pale bee seems smaller than it is
_SAME_SIZE = 4  # steps of `DISTANCES`
_PAST_A_RING, _PAST_THE_BEE = 0.045, 0.08  # where bare ground must begin
_BEYOND, _LAST_RING, _OUTLINE_BLUR = 0.05, 0.06, 0.1  # widths of the bands that are compared, and of one left out
_SHARE_OF_LAST, _BARE = 0.4, (0.11, 0.2)  # of the last ring's contrast, held between these: more is something else
_LIKE_THE_LAST = 0.6, 1.5  # shares of the last ring's strength, at the place of a next one
_AT_THE_RIM, _RIM_WIDTH, _RIM_STANDS_OUT, _RIM_LIKE_A_RING = 0.012, 0.02, 0.4, (0.7, 1.3)  # the same, for a first one
_BODY, _REACH, _SHARE_OF_BODY = 0.2, 0.34, 0.3  # print is counted within the second, by the contrast within the first
_LARGER_AREA, _AREA_NOISE = 1.6, 40  # a multiple of the usual bee's, and pixels of a face


@dataclass(frozen=True)
class Rings:
    counts: Array
    clear: Array
    circles: bool = False  # they go round the bees


def _bee_radius(contrasts: Array) -> tuple[float, bool]:
    """Where the drawing gives way to the ground in most directions, and whether any bee has no ring to confuse that."""
    ends, alone = [], []
    for profile in map(median_profile, contrasts):
        low = (profile < np.maximum(_FADED * np.maximum.accumulate(profile), _NOISE)) & (DISTANCES > _HEART)
        lasting = np.convolve(low, np.ones(_LASTING))[_LASTING - 1 :] == _LASTING
        first, last = (int(each.argmax()) if each.any() else len(low) - 1 for each in (low, lasting))
        ends.append(min(DISTANCES[last], DISTANCES[first] + _BRIEF_DIP))
        if (
            low[last : last + _NOTHING_NEAR].all()
            and profile[:_MIDDLE].mean() > _DRAWN
            and DISTANCES[last] < NEAR_SIDES
        ):
            alone.append(DISTANCES[last])
    if alone:
        return float(min(np.median(alone), min(alone) + _LARGER_THAN_LEAST, np.median(ends) + _LARGER_THAN_USUAL)), True
    return float(np.quantile(ends, _FEWEST_RINGS)), False


def _bar(circles: list[Crest]) -> float:
    return max(RING, _SHARE_OF_BOLDEST * max((height for _, height in circles), default=0))


def _regular(rings: list[list[int]]) -> Array:
    """Every bee's first ring has one size, and so on outwards."""
    usual = [np.median([each[order] for each in rings if len(each) > order]) for order in range(max(map(len, rings)))]
    return np.array(
        [all(abs(top - size) <= _SAME_SIZE for top, size in zip(each, usual, strict=False)) for each in rings]
    )


def _nothing_beyond(contrasts: Array, start: float) -> bool:
    beyond = (start < DISTANCES) & (min(start + _BEYOND, _OUTLINE - _OUTLINE_BLUR) > DISTANCES)
    profile = median_profile(contrasts)
    last_ring = profile[(start > DISTANCES) & (start - _LAST_RING < DISTANCES)].max()
    return bool(profile[beyond].max(initial=0) < np.clip(_SHARE_OF_LAST * last_ring, *_BARE))


def _within(value: float, bounds: tuple[float, float]) -> bool:
    return bounds[0] < value < bounds[1]


def _one_more(signed: Array, tops: list[int], inner: float) -> bool:
    """Whether a ring like the others shows where the bee or the tile's outline was taken to be."""
    profile = median_profile(signed)
    signal = profile @ profile[tops[-1]] / (profile[tops[-1]] ** 2).sum()
    if len(tops) > 1 and _within(signal[min(2 * tops[-1] - tops[-2], len(signal) - 1)], _LIKE_THE_LAST):
        return True
    inside = find_crests(signal, np.abs(DISTANCES - inner + _AT_THE_RIM) < _RIM_WIDTH)
    return any(height > _RIM_STANDS_OUT and _within(signal[top], _RIM_LIKE_A_RING) for top, height in inside)


def _alike(prints: Array) -> Array:
    """Bees with no rings are one drawing, so one that reaches further than the rest has something more."""
    marked = prints > np.maximum(_SHARE_OF_BODY * prints[:, RADII < _BODY].max(1), MARKED / 2)[:, None, None]
    areas = (marked & (RADII < _REACH)).sum((1, 2))
    return areas < _LARGER_AREA * np.median(areas) + _AREA_NOISE


def _all_the_same(counts: Array) -> bool:
    """Whether many bees all have one number of rings. Where the numbers differ, the first is a ring like the rest."""
    return bool(counts.min() == counts.max() > 0 and len(counts) > _USUAL)


def count_rings(grid: Grid, faces: Faces, bees: Array) -> Rings:
    """`bees` are the cells that have one."""
    grounds = faces.grounds[bees]
    prints = contrast(faces.rgb[bees], grounds[:, None, None])
    centres = grid.centres[bees] + [find_centre(face) for face in faces.rgb[bees]]
    signed, contrasts = sample_sectors(grid, centres, grounds)
    body, bare_seen = _bee_radius(contrasts)
    # A bee with no circles may have drawn its centre astray.
    round_middles = sample_sectors(grid, grid.centres[bees] + beads.middles(prints), grounds)[1]
    if not bare_seen:
        body, bare_seen = _bee_radius(round_middles)
    inner = min(max(body, SMALLEST_BEE), _LARGEST_BEE)
    circles = [find_circles(each, inner, _OUTLINE) for each in signed]
    rings = [[top for top, height in each if height > _COUNTED * _bar(each)] for each in circles]
    clear = np.array([not any(_MAYBE < height / _bar(each) < 1 for _, height in each) for each in circles])
    counts, firsts = np.array([len(each) for each in rings]), [DISTANCES[each[0]] for each in rings if each]
    hugging = np.median(firsts or [0]) < max(inner + _HUGGING, _SMALLEST_RING) and counts.max() < 2
    bold = any(height > _BOLD for each in circles for _, height in each)
    plainly = not hugging and (len(firsts) > 2 or bold)
    if not plainly:
        beside, sure = beads.count(prints, inner)
        if not counts.any() or (hugging and not bold) or beside.sum() > counts.sum():
            clear &= sure & (counts == 0) & (body < _LARGEST_BEE)
            clear[beside.argmin()] &= not _all_the_same(beside)  # the drawing may have round parts
            clear &= _alike(prints) | beside.any()
            return Rings(beside, clear)
        clear &= beside == 0
    clear &= _regular(rings)
    # A circle well inside the others' first ring is most likely a part of the drawing.
    least = np.median([each[0] for each in rings if each]) - 2 * _SAME_SIZE
    rings = [[top for top in each if top > least] for each in rings]
    counts = np.array([len(each) for each in rings])
    for row, each in enumerate(rings):
        start = DISTANCES[each[-1]] + _PAST_A_RING if each else max(np.median(firsts), inner + _PAST_THE_BEE)
        one_more = bool(each) and _one_more(signed[row], each, inner)
        clear[row] &= _nothing_beyond((contrasts if each else round_middles)[row], start) and not one_more
    if _all_the_same(counts) or (counts.all() and min(firsts) < inner + _CLOSE and not bare_seen):
        clear[counts.argmin()] = False  # the drawing may have a circle of its own
    return Rings(counts, clear, circles=True)
