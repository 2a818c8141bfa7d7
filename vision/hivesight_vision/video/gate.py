"""Decides from small copies of the frames when the table has changed and settled, so that the models seldom run."""

import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.video.hands import LARGEST_ARM, Reach, find_arms, visitor

_SIDE = 256  # of the small copy
_LOG = (np.log1p(np.arange(256) / 16) * 64 + 36).round().astype(np.uint8)  # so that exposure adds, and can be taken off
_DIFFERENT = 8  # on that scale: an eighth brighter or darker, in any colour
# Seconds without motion before a look: with no arm near, with an arm at rest, and until that arm counts as furniture.
_SETTLED, _RESTING, _FURNITURE = 0.24, 1.6, 4
_UPSET = 0.5  # the same where more of the picture has changed than arms can cover
_RESTLESS = 5  # seconds after which a table that never settles is looked at all the same
_LEAST_CHANGE, _LEAST_MOTION = 0.2, 0.12  # areas, in square tile radii
_ZONE = 3.2  # tile radii round each tile: as far as a new neighbour reaches
_SPREAD = np.ones((5, 5), np.uint8)
_IDENTITY = np.eye(3)
_NOTHING: Array = np.zeros(0)


@dataclass(frozen=True)
class Look:
    time: float
    frame: Array  # BGR
    blocked: Array  # a small mask of arms and motion
    reaches: list[Reach]  # since the table was last seen clear
    since: Array  # a small map of the time from which each place has differed from the table as last seen
    knock: Array  # 3x3, from the pixels of the look before to this one's

    def hides(self, centres: Array, radius: float) -> Array:
        """Which of the (n, 2) pixels have something blocking the view within `radius`."""
        scale = self.blocked.shape[1] / self.frame.shape[1]
        clearance = cv2.distanceTransform(~self.blocked, cv2.DIST_L2, 3)
        x, y = (centres * scale).astype(int).clip(0, np.subtract(self.blocked.shape[::-1], 1)).T
        return clearance[y, x] < radius * scale

    def change(self, centre: Array, radius: float) -> tuple[float, float]:
        """The share of a tile's place that has changed since the last look, and from when, or 0."""
        scale = self.since.shape[1] / self.frame.shape[1]
        (left, top), (right, bottom) = (((centre + side * radius) * scale).astype(int).clip(0) for side in (-0.6, 0.6))
        times = self.since[top : bottom + 1, left : right + 1]
        changed = times[times < self.time]
        return (len(changed) / times.size, float(np.median(changed))) if len(changed) else (0, 0)

    def bringer(self, centre: Array, radius: float) -> Reach | None:
        """The arm that brought the tile at that pixel."""
        return visitor(self.reaches, complex(*centre), self.change(centre, radius)[1], radius)


def _differs(first: Array, second: Array) -> Array:
    return cv2.bitwise_not(cv2.inRange(cv2.absdiff(first, second), np.zeros(3), np.ones(3) * _DIFFERENT))


def _away_from(mask: Array) -> Array:
    return cv2.bitwise_not(cv2.dilate(mask, _SPREAD))


def _too_large(arms: Array) -> bool:
    """A lamp that is switched on looks like a huge arm."""
    return cv2.countNonZero(arms) > LARGEST_ARM * arms.size


class _Zone:
    """A part of the picture that settles by itself, such as one player's comb."""

    def __init__(self, mask: Array, time: float) -> None:
        self.mask, self.moved_at, self.clean_at, self.visited = mask, time - _SETTLED, time, False

    def area(self, mask: Array) -> int:
        return cv2.countNonZero(cv2.bitwise_and(mask, self.mask))


class Gate:
    """Takes frames of one size."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape, self._scale = shape, _SIDE / max(shape[:2])
        self._size = max(round(shape[1] * self._scale), 8), max(round(shape[0] * self._scale), 8)
        self._radius = _SIDE / 28  # a guess, until tiles are found
        self._table: Array | None = None  # as last seen with no arm in the way
        self._looked = self._last = self._corners = _NOTHING
        self._since = np.zeros(self._size[::-1])
        self._zones: list[_Zone] = []
        self._reaches: deque[Reach] = deque(maxlen=200)
        self._knock, self._adapted_at, self._again_at = _IDENTITY, 0.0, 0.0

    def watch(self, groups: list[Array], radius: float, time: float) -> None:
        """Mind the surroundings of each group of tiles, given as (n, 2) pixels, apart from the rest of the picture."""
        self._radius, self._zones = radius * self._scale, self._zones[:1]
        for centres in groups:
            mask = np.zeros(self._size[::-1], np.uint8)
            for centre in (centres * self._scale).round().astype(int).tolist():
                cv2.circle(mask, centre, round(self._radius * _ZONE), 255, cv2.FILLED)
            self._zones.append(_Zone(mask, time))

    def look_again(self, time: float) -> None:
        self._again_at = time

    def forget_hands(self) -> None:
        self._reaches.clear()

    def _small(self, frame: Array) -> Array:
        double = cv2.resize(frame, (self._size[0] * 2, self._size[1] * 2))
        return cv2.LUT(cv2.pyrDown(double), _LOG)

    def _follow_exposure(self, small: Array, table: Array) -> None:
        apart = (small[::7, ::7].astype(np.int16) - table[::7, ::7]).reshape(-1, 3)
        if (shift := np.partition(apart, len(apart) // 2, axis=0)[len(apart) // 2]).any():
            for earlier in (table, self._looked, self._last):
                cv2.add(earlier, shift.astype(float), earlier)

    def _follow_knock(self, small: Array, table: Array, differs: Array) -> Array:
        """If the whole picture has moved, move what is remembered of it too. Returns what differs then."""
        grey = [cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in (table, small)]
        now = cv2.calcOpticalFlowPyrLK(grey[0], grey[1], self._corners, self._corners.copy(), winSize=(15, 15))[0]
        affine, agreeing = cv2.estimateAffine2D(self._corners, now, ransacReprojThreshold=0.8)
        if affine is None or agreeing.sum() < max(0.25 * len(now), 6) or abs(np.linalg.det(affine[:, :2]) - 1) > 0.4:
            return differs

        def moved(earlier: Array) -> Array:
            return cv2.warpAffine(earlier, affine, self._size, small.copy(), borderMode=cv2.BORDER_TRANSPARENT)

        if cv2.countNonZero(fewer := _differs(small, moved(table))) > 0.85 * cv2.countNonZero(differs):
            return differs
        table[:], self._looked, self._corners = moved(table), moved(self._looked), cv2.transform(self._corners, affine)
        for zone in self._zones[1:]:
            zone.mask = cv2.warpAffine(zone.mask, affine, self._size, flags=cv2.INTER_NEAREST)
        scaling = np.diag([self._scale, self._scale, 1])
        self._knock = np.linalg.inv(scaling) @ np.vstack([affine, (0, 0, 1)]) @ scaling @ self._knock
        return fewer

    def _foreground(self, small: Array, table: Array) -> Array:
        differs = _differs(small, table)
        if len(self._corners) > 6:
            x, y = self._corners[:, 0].astype(int).clip(0, np.subtract(self._size, 1)).T
            if cv2.dilate(differs, _SPREAD)[y, x].mean() > 255 / 2:
                return self._follow_knock(small, table, differs)
        return differs

    def _due(self, zone: _Zone, time: float, changed: Array, arms: Array) -> bool:
        still, armed = time - zone.moved_at, zone.area(arms) > 0
        zone.visited |= armed
        # After a hand, even one symbol may be all that has changed.
        least = (_LEAST_CHANGE / 10 if zone.visited and not armed else _LEAST_CHANGE) * self._radius**2
        if time < self._again_at and zone.area(changed) < least:
            zone.clean_at = time
            return False
        patience = _SETTLED if not armed else _UPSET if _too_large(arms) else _RESTING
        return still >= patience or (time - zone.clean_at > _RESTLESS and still < _SETTLED)

    def feed(self, time: float, frame: Array, last: bool = False) -> Look | None:
        """The frame as a look, if it is worth one. The `last` frame of a source has no time to settle."""
        small = self._small(frame)
        if self._table is None:
            self._table, self._looked, self._last = small.copy(), small.copy(), small.copy()
            self._zones, self._again_at = [_Zone(np.full(small.shape[:2], 255, np.uint8), time)], time
        if last and self._again_at < math.inf:
            self._again_at = time
        self._follow_exposure(small, self._table)
        motion, self._last = _differs(small, self._last), small
        differs = self._foreground(small, self._table)
        self._since[differs == 0] = time
        # What lay there at the last look as well has been waited for once already.
        changed = _differs(small, self._looked)
        fresh = differs & changed
        arms, found = find_arms(fresh, self._radius) if fresh.any() else (fresh, [])
        self._reaches += [Reach(time, way, hand / self._scale) for way, hand in found]
        for zone in self._zones:
            if zone.area(motion) > _LEAST_MOTION * self._radius**2:
                zone.moved_at = time
            elif last:
                zone.moved_at -= _SETTLED
        if due := [zone for zone in self._zones if self._due(zone, time, changed, arms)]:
            recent = differs & (changed | (self._since > time - _FURNITURE) * np.uint8(255))
            return self._look(time, frame, small, due, find_arms(recent, self._radius)[0], motion)
        if time - self._adapted_at > 1:  # slow changes of light become part of what is remembered
            self._adapted_at, quiet = time, _away_from(differs | changed)
            for earlier in (self._table, self._looked):
                cv2.copyTo(small, quiet, earlier)
        return None

    def _look(self, time: float, frame: Array, small: Array, due: list[_Zone], arms: Array, motion: Array) -> Look:
        assert self._table is not None
        arms = np.zeros_like(arms) if _too_large(arms) else arms
        stirring = cv2.morphologyEx(motion, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        blocked = arms | stirring
        cv2.copyTo(small, _away_from(blocked), self._table)
        for zone in due:
            cv2.copyTo(small, zone.mask, self._looked)
            zone.clean_at, zone.visited = time, False
        corners = cv2.goodFeaturesToTrack(cv2.cvtColor(self._table, cv2.COLOR_BGR2GRAY), 60, 0.03, 4)
        self._corners = _NOTHING if corners is None else corners
        look = Look(time, frame, blocked, list(self._reaches), self._since.copy(), self._knock)
        self._knock, self._again_at = _IDENTITY, time + _FURNITURE if arms.any() else math.inf
        return look
