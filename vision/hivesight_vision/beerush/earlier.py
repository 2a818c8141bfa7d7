"""In a video, what a look leaves unclear on a sheet is compared with its earlier self."""

from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree

from hivesight_vision.arrays import Array
from hivesight_vision.printed import cellshape
from hivesight_vision.printed.grid import Grid
from hivesight_vision.printed.sites import Sites

Named = tuple[list[str | None], Array]  # a name for each place, and how clear it is

_CLEAR = 0.99  # the chance from which the model is believed without a comparison. A strong trace may get nearly this
_LEFT, _SAME = 0.65, 0.15  # of a stroke's ink: the most that erasing leaves, and the most that changes with no pen
_BLANK = np.array([1, 0, 0, 0])
_ONE_SHEET = 0.6  # the share of cells that other light leaves sorted alike. Another sheet has about a third


def _sorted_alike(first: list[str | None], second: list[str | None]) -> float:
    """The share of places whose names agree, under the best renaming."""
    pairs = Counter(zip(first, second, strict=True))
    shared = np.array([[pairs[one, other] for other in set(second)] for one in set(first)])
    return float(shared[linear_sum_assignment(shared, maximize=True)].sum() / len(first))


class Earlier:
    """Each look goes through `marks` first. The arrays have a row for each site of that look."""

    def __init__(self) -> None:
        self._pixels = np.full((1, 2), 1e9)
        self._blank, self._drawn = np.full((2, 1, 3), np.nan)  # an edge's ink when last blank, and when drawn since
        self._pens, self._tints, self._tint_clarity = np.array([None]), np.array([None]), np.zeros(1)

    def marks(self, grid: Grid, marks: Sites, ink: Array) -> Sites:
        """With those edges blank that the model is unsure of, and that hold no more ink than a trace."""
        places = np.vstack([cellshape.edge_frames(marks.edges)[0], grid.centres])
        pixels, holds = grid.plane.pixels(places), marks.holds.copy()
        ink = np.vstack([ink, np.full((len(grid.cells), 3), np.nan)])
        apart, rows = KDTree(self._pixels).query(pixels)
        known = apart < np.median(grid.plane.pitches(places)) / 5
        blank, drawn = (np.where(known[:, None], each[rows], np.nan) for each in (self._blank, self._drawn))
        strokes, now, redrawn = (np.linalg.norm(each, axis=1) for each in (drawn - blank, ink - blank, ink - drawn))
        nothing, mark = holds[:, :2].T > _CLEAR
        traces = ~mark & (now < np.where(np.isnan(strokes), _SAME * np.fmin.reduce(strokes), _LEFT * strokes))
        holds[traces], nothing = _BLANK, nothing | traces
        self._pixels, self._blank = pixels, np.where(nothing[:, None], ink, blank)
        self._drawn = np.where(mark[:, None], ink, np.where(nothing[:, None], np.nan, drawn))
        self._pens, self._tints = self._pens[rows], self._tints[rows]
        self._pens[~known | ~mark | (redrawn > _SAME * np.linalg.norm(drawn, axis=1))] = None
        self._tint_clarity = self._tint_clarity[rows] * known
        return replace(marks, holds=holds)

    def pens(self, pens: list[str | None], clarity: Array) -> Named:
        """An unchanged mark is in the pen of those that it was clearly like. That pen's name may change."""
        names, clear = np.array(pens, object), clarity >= 1
        for pen in set(self._pens) - {None}:
            if len(now := set(names[(own := self._pens == pen) & clear])) == 1:
                names[own], clear[own] = now.pop(), True
        self._pens[:], self._pens[clear] = None, names[clear]
        return names.tolist(), np.maximum(clarity, clear)

    def colours(self, tints: list[str | None], clarity: Array) -> Named:
        """Print does not change, so the look that showed it best stands while the sheet is the same."""
        if not any(tints):  # nothing tells how well a plain sheet shows
            return tints, clarity
        before, known = self._tints[-len(tints) :].tolist(), self._tint_clarity[-len(tints) :]
        if known.sum() > clarity.sum() and _sorted_alike(before, tints) > _ONE_SHEET:
            return before, known
        self._tints[-len(tints) :], self._tint_clarity[-len(tints) :] = tints, clarity
        return tints, clarity
