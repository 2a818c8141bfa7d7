"""Places in a photo that may hold a tile, as columns with one row a place."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hivesight_rules.reading import Doubt, Point
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline

KINDS = ("nothing", "honeycombs", "face-down", "hive", "other")
NOTHING, HONEYCOMBS, FACE_DOWN, HIVE, OTHER = range(len(KINDS))
TILE = 0.6  # the chance from which a place counts as a tile
CERTAIN_TILE, COVERED = 0.85, 0.5  # the chances from which a video takes one look's word for it
OVERLAP = 1.25  # tile radii between the centres of two that cannot both lie on the table
# Closer than this, in tile radii, two outlines are one tile. A stack's top comes nearly this close to others.
SAME_TILE = 0.55


def point(pixel: Array) -> Point:
    return round(float(pixel[0]), 1), round(float(pixel[1]), 1)


@dataclass(frozen=True)
class Detections:
    centres: Array  # (n, 2) pixels
    shapes: Array  # (n, 2, 2), see `outline`
    drops: Array  # (n, 2) pixels from the top face's centre down to the bottom face's
    heights: Array  # (n, 3) log chance of lying at height 1, 2, and 3 or more
    peaks: Array  # (n,) the detector's confidence; 0 for a place that was only guessed from its neighbours
    kinds: Array  # (n, 5) chance of each of KINDS
    covered: Array  # (n,) chance that something lies over it, or glare hides it
    glare: Array  # (n,) chance that glare does
    oddness: Array  # (n,) how unlike the table an empty place looks, see `surface`

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, rows: Any) -> "Detections":
        return Detections(*(column[rows] for column in vars(self).values()))

    def __add__(self, other: "Detections") -> "Detections":
        return Detections(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    @classmethod
    def unexamined(cls, centres: Array, shapes: Array, drops: Array, heights: Array, peaks: Array) -> "Detections":
        unknown = np.zeros(len(centres))
        return cls(centres, shapes, drops, heights, peaks, np.zeros((len(centres), len(KINDS))), *[unknown] * 3)

    @classmethod
    def outlined(cls, centres: Array, shapes: Array) -> "Detections":
        """Places of which the detector has said nothing."""
        count = len(centres)
        return cls.unexamined(centres, shapes, np.zeros((count, 2)), np.zeros((count, 3)), np.zeros(count))

    @property
    def radii(self) -> Array:
        return outline.radii(self.shapes)

    @property
    def presence(self) -> Array:
        """The chance that a tile of a game we read is there."""
        return 1 - self.kinds[:, NOTHING] - self.kinds[:, OTHER]

    def mostly(self, kind: int) -> Array:
        """For each place, whether a tile there is more likely of that kind than not."""
        return self.kinds[:, kind] > self.presence / 2

    def grounded(self, heights: Array | None = None) -> Array:
        """Where each centre would be if its tile lay on the table, given its height or else its likeliest one."""
        lifts = self.heights.argmax(1) if heights is None else heights - 1
        return self.centres + self.drops * lifts[:, None]

    def near(self, points: Array, reach: float) -> list[Array]:
        """For each tile, which of the pixels `points` lie within `reach` tile radii of its centre."""
        tiles, rows = outline.within(self.centres, self.shapes, points, reach)
        return np.split(rows, np.searchsorted(tiles, np.arange(1, len(self))))[: len(self)]

    def any_near(self, points: Array, reach: float) -> Array:
        """For each tile, whether any of the pixels `points` lies within `reach` tile radii of its centre."""
        return np.bincount(outline.within(self.centres, self.shapes, points, reach)[0], minlength=len(self)) > 0

    def distinct(self, merit: Array) -> "Detections":
        """Of outlines that show the same tile, only the one of most merit. Best first."""
        ranked = self[np.argsort(-merit, kind="stable")]
        keep, sizes = np.ones(len(ranked), bool), np.log(ranked.radii)
        rows, twins = outline.within(ranked.centres, ranked.shapes, ranked.centres, SAME_TILE)
        alike = (twins > rows) & (np.abs(sizes[twins] - sizes[rows]) < 0.5)
        for row, twin in zip(rows[alike].tolist(), twins[alike].tolist(), strict=True):
            keep[twin] &= not keep[row]
        return ranked[keep]

    def doubt(self, row: int, code: str, message: str, choices: Sequence[str | int | None] = ()) -> Doubt:
        return Doubt(code, point(self.centres[row]), message, choices=tuple(choices))

    def place(self, row: int, turns: int = 0) -> dict[str, Any]:
        """The fields of a reading's tile that say where it is. Its side 0 is this outline's side `turns`."""
        corners = self.centres[row] + outline.CORNERS @ (self.shapes[row] @ outline.TURNS[turns]).T
        return {"center": point(self.centres[row]), "corners": tuple(map(tuple, corners.round(1).tolist()))}
