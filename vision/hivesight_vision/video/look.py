"""A frame that is worth reading, with what the frames before it showed of hands and changes."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from hivesight_rules.match.tiles import Arrival
from hivesight_vision.arrays import Array
from hivesight_vision.video.hands import PAUSE, Reach, lingerings, visitor
from hivesight_vision.video.thumbnail import square

_MIDDLE = 0.6  # of a radius: the part of a place that its neighbours and their shadows leave alone
_SPECK, _LONG_AGO = 0.3, 5  # the share of a place that a neighbour's shadow may have changed, so many seconds before
_WITHIN_REACH = 5  # radii from the middle of a hand
_AMONG = 2  # radii from a place of the board, beyond which a hand lingers beside it
_RIM = 0.14  # share of the picture at each edge where the players themselves stir


def middle_of(picture: Array) -> Array:
    down, across = (round(side * _RIM) for side in picture.shape[:2])
    return picture[down:-down, across:-across]


def _outwards(reaches: list[Reach]) -> float:
    """How far a hand moved towards its owner."""
    return ((reaches[-1].hand - reaches[0].hand) / reaches[0].way).real


@dataclass(frozen=True)
class Look:
    """Places are given by a centre and a radius in the frame's pixels. The maps are as large as a thumbnail."""

    time: float  # in seconds at the table
    frame: Array  # BGR
    knock: Array  # 3x3, from the pixels of the look before to this one's
    poor: bool  # softer or fainter than usual, and no better frame has come for seconds
    smeared: bool  # after damage to the video: where something moved just then, a ghost of it may lie
    upheaval: bool  # as much as a tile has come or gone since the look before
    blocked: Array  # a mask of arms and motion
    changed_at: Array  # when each pixel was last found changed
    covered_at: Array  # when what lay there before that was last seen, or 0
    reaches: list[Reach]  # of the last minutes
    speed: float = 1  # seconds at the table for each of the source's

    @property
    def clear(self) -> bool:
        """Whether nothing is in the way, except at the picture's edges."""
        return not middle_of(self.blocked).any()

    def hides(self, centres: Array, radius: float) -> Array:
        """Which of the (n, 2) pixels have something blocking the view within `radius`."""
        if not self.blocked.any():
            return np.zeros(len(centres), bool)
        scale = self.blocked.shape[1] / self.frame.shape[1]
        clearance = cv2.distanceTransform(~self.blocked, cv2.DIST_L2, 3)
        x, y = (centres * scale).astype(int).clip(0, np.subtract(self.blocked.shape[::-1], 1)).T
        return clearance[y, x] < radius * scale

    def _at(self, picture: Array, centre: Array, radius: float) -> Array:
        scale = picture.shape[1] / self.frame.shape[1]
        corners = (((centre + side * radius) * scale).astype(int).clip(0) for side in (-_MIDDLE, _MIDDLE))
        (left, top), (right, bottom) = corners
        return picture[top : bottom + 1, left : right + 1]

    def change(self, centre: Array, radius: float, after: float) -> float:
        """The share of a place that has changed since the look at the time `after`. Beyond the picture, none has."""
        times, scale = self._at(self.changed_at, centre, radius), self.changed_at.shape[1] / self.frame.shape[1]
        return np.count_nonzero(times > after) / max(times.size, (2 * _MIDDLE * radius * scale) ** 2, 1)

    def first_shown(self, centre: Array, radius: float) -> float:
        """When a place was first seen as it is now, whatever hands have passed over it since."""
        return float(np.median(self._at(self.changed_at, centre, radius)))

    def changed_with(self, centre: Array, radius: float) -> Array:
        """(n, 2) pixels of all the places of that size which changed when this one did."""
        scale = self.changed_at.shape[1] / self.frame.shape[1]
        changed = (self.changed_at == self.first_shown(centre, radius)).view(np.uint8)
        return cv2.connectedComponentsWithStats(cv2.erode(changed, square(radius * scale)))[3][1:] / scale

    def detail(self, centre: Array, radius: float) -> float:
        return float(self._at(self.frame, centre, radius).std((0, 1)).mean())

    def touched(self, centre: Array, radius: float, after: float) -> bool:
        """Whether a hand has been near a place since then."""
        place = complex(*centre)
        return any(each.time > after and abs(each.hand - place) < _WITHIN_REACH * radius for each in self.reaches)

    def pauses(self, centres: Array, radius: float, after: float) -> int:
        """How often since then the hands have all left these (n, 2) places, and one has come again."""
        places, visits = centres @ (1, 1j), list[list[Reach]]()
        for each in self.reaches:
            if each.time > after and (np.abs(places - each.hand) < _WITHIN_REACH * radius).any():
                visits += [[]] * (not visits or each.time - visits[-1][-1].time > PAUSE)
                visits[-1].append(each)
        # A hand that was neither seen to leave nor to come was only lost from sight, as in a blur.
        return sum(max(_outwards(one[-2:]), -_outwards(other[:2])) > radius for one, other in pairwise(visits))

    def stays(self, centres: Array, radius: float, after: float) -> list[list[float]]:
        """For each visit to these (n, 2) places since then, how many radii from each of them the hand lingered."""
        visits = lingerings([each for each in self.reaches if each.time > after], radius)
        radii = (np.abs(hands[:, None] - centres @ (1, 1j)).min(0) / radius for hands in visits)
        return [each.tolist() for each in radii if each.min() < _AMONG]

    def arrival(self, centre: Array, radius: float, after: float, earliest: float = 0) -> Arrival:
        """When what lies at a place came, and from whom. If the picture does not tell when, it was since `after`.

        A change from before `earliest` is already accounted for.
        """
        times = self._at(self.covered_at, centre, radius)
        counts, old = times > earliest, times < min(after, self.time - _LONG_AGO)
        times = times[counts & ~old if (counts & old).mean() < _SPECK else counts]
        since = float(np.quantile(times, 0.7, method="lower")) if len(times) else None
        return visitor(self.reaches, complex(*centre), radius, since, after)
