"""Decides from thumbnails when the table has changed and settled, so that the models seldom run."""

import math
from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.video.hands import LARGEST_ARM, Blob, Reach, as_arm, find_blobs, reaches_in
from hivesight_vision.video.look import Look, middle_of
from hivesight_vision.video.memory import FURNITURE, Memory
from hivesight_vision.video.quality import Quality
from hivesight_vision.video.steadier import AT_REST, Steadier
from hivesight_vision.video.thumbnail import SIDE, SQUARE, Thumbnail, changed_edges, foreground, size_for, square

_SETTLED = 0.15  # seconds without motion before a look
_RESTING = 1.2  # and before an arm is at rest, so that a look need not wait for it to leave
_HALF_ARM = 2  # tile radii from its edges, where its motion shows, to its middle
# Seconds after which a table that never settles is looked at all the same: with no arm near, and with one.
_STIRRING, _RESTLESS = 0.7, 5
_POOR = 2.5  # seconds to wait for a good frame before a poor one is tried. A lens hunts for less
_WARM_UP = 2  # seconds to wait for a first still frame. A camera starts with odd ones
_REFRESH = 2  # seconds between takings-in of slow changes of light
_LEAST_CHANGE, _LEAST_MOTION = 0.2, 0.12  # areas, in square tile radii
_LARGE = 10  # and of more than a few tiles
_ZONE = 3.2  # tile radii round each tile: as far as a new neighbour reaches
_MOST_REACHES = 600  # a few minutes of play


@dataclass
class _Zone:
    """A part of the picture that settles by itself, such as one player's comb."""

    mask: Array  # where a change counts in the long run
    calm: Array  # where it counts at once, and so do motion and arms
    looked_at: float
    moved_at: float = -math.inf
    waiting_from: float = math.inf  # since when there has been something to look at
    armed_at: float = -math.inf
    armed: bool = False

    def ready(self, time: float) -> bool:
        if self.waiting_from > time:
            return False
        if self.armed:
            return time - self.waiting_from >= _RESTLESS
        return time - self.moved_at >= _SETTLED or time - max(self.waiting_from, self.armed_at) >= _STIRRING


@dataclass(frozen=True)
class _Difference:
    """Masks of how a frame differs from the remembered table."""

    edges: Array
    things: Array
    arms: Array
    blocked: Array  # arms, and whatever else is moving
    upset: bool = False  # more has changed than arms can cover
    stirs: bool = False  # it will change even if the picture does not, as arms come to rest

    @cached_property
    def lying(self) -> Array:
        """The changed edges of what is at rest."""
        return self.edges & ~cv2.dilate(self.blocked, square(5))


class Gate:
    """Takes frames of one size."""

    def __init__(self, time: float, frame: Array) -> None:
        self.shape, self._scale = frame.shape, size_for(frame.shape)[0] / frame.shape[1]
        self.quality, self._last = Quality(), Thumbnail.of(frame)
        self._memory, self._steadier = Memory(self._last, time), Steadier(self._last)
        self._radius = SIDE / 28  # a guess, until tiles are found
        nothing = np.zeros_like(self._last.grey)
        self._difference, middle = _Difference(nothing, nothing, nothing, nothing), nothing.copy()
        middle_of(middle)[:] = 255
        self._whole, self._boards = _Zone(~nothing, middle, time), list[_Zone]()
        self._elsewhere, self._smeared = True, False
        self._reaches: deque[Reach] = deque(maxlen=_MOST_REACHES)
        self._knock = np.eye(3)
        self._again_at, self._refreshed_at, self._poor_from = time, time, math.inf
        self._compared_at, self._cold_until, self._first_frames = time, time + _WARM_UP, list[Array]()
        self._trusting = False  # that a poor picture is the table, since the tracker could read it

    def watch(self, groups: list[Array], radius: float, elsewhere: bool) -> None:
        """Mind the surroundings of each group of (n, 2) pixels of the last look, and maybe the rest of the picture."""
        self._radius, self._elsewhere, self._boards = radius * self._scale, elsewhere or not groups, []
        back = cv2.invertAffineTransform(self._steadier.pose)
        for centres in groups:
            mask = np.zeros_like(self._whole.mask)
            for centre in (centres * self._scale @ back[:, :2].T + back[:, 2]).round().astype(int).tolist():
                cv2.circle(mask, centre, round(self._radius * _ZONE), 255, cv2.FILLED)
            self._boards.append(_Zone(mask, mask, self._whole.looked_at))

    def search(self) -> None:
        """The board is not where it was, so a change anywhere may bring it back."""
        self._elsewhere = True

    def look_again(self, time: float) -> None:
        self._again_at = time

    def accept(self, look: Look, as_usual: bool) -> None:
        """The tracker could read the last look."""
        self.quality.accept(look.poor or as_usual)
        self._trusting = look.poor

    @property
    def behind(self) -> bool:
        """Whether a board has changed since it was last looked at."""
        things = self._difference.lying & self._difference.things  # a blur changes edges alone
        return any(self._covers(things, zone.mask, _LEAST_CHANGE) for zone in self._boards)

    def _covers(self, mask: Array, zone: Array, area: float) -> bool:
        return cv2.countNonZero(mask & zone) > area * self._radius**2

    def _compare(self, time: float, now: Thumbnail, edges: Array, motion: Array) -> _Difference:
        nothing, table = np.zeros_like(edges), self._memory.table
        things = foreground(now, table, edges, self._radius) if self._covers(edges, edges, _LEAST_MOTION) else nothing
        self._memory.note(time, things, motion)
        arms, stirring, upset = nothing, cv2.morphologyEx(motion, cv2.MORPH_OPEN, SQUARE), False
        for blob in self._blobs(time, now, things, _RESTING) if things is not nothing else ():
            if blob.area >= LARGEST_ARM * edges.size:
                upset = True
            elif arm := as_arm(blob, edges, self._radius):
                arms = arms | blob.mask
                self._reaches.append(Reach(time, arm[0], arm[1] / self._scale))
            elif self._covers(motion, blob.mask, _LEAST_MOTION):
                stirring = stirring | blob.mask
        return _Difference(edges, things, arms, stirring | arms, upset, upset or bool((stirring | arms).any()))

    def _blobs(self, time: float, now: Thumbnail, things: Array, rest: float) -> list[Blob]:
        """Of the things that have moved within `rest` seconds, and are not just the table where something has left."""
        things = things & self._memory.alive(time, rest, _HALF_ARM * self._radius)
        if (under := self._memory.under) and things.any():
            things &= foreground(now, under, changed_edges(now, under), self._radius)
        return find_blobs(things, self._radius) if things.any() else []

    def _block_resting_arms(self, time: float, now: Thumbnail) -> None:
        blocked = self._difference.blocked
        for blob in self._blobs(time, now, self._difference.things, FURNITURE):
            blocked = blocked | blob.mask if reaches_in(blob, self._radius) else blocked
        self._difference = replace(self._difference, blocked=blocked)

    def _follow(self, time: float, thumbnail: Thumbnail) -> tuple[Thumbnail, Array]:
        """Brings `_difference` up to date. Returns the thumbnail held still, and a mask of what moves in it."""
        now, shift, table = self._steadier.held(thumbnail), 0.0, self._memory.table
        motion = changed_edges(now, self._last)
        moving = self._covers(motion, motion, _LEAST_MOTION / 2)
        # A change too slow to show from frame to frame shows in the end.
        if moving or self._difference.stirs or time - self._compared_at > _REFRESH / 2:
            self._compared_at = time
            if shift := self._steadier.refit(thumbnail, edges := changed_edges(now, table)):
                now = self._steadier.held(thumbnail)
                edges, motion = changed_edges(now, table), changed_edges(now, self._last)
            self._difference = self._compare(time, now, edges, motion)
        else:
            self._memory.note(time, self._difference.things, motion)
        self.quality.note(time, now, shift, not self._covers(motion, motion, 1))
        self._last = now
        return now, motion

    def _warming_up(self, time: float, thumbnail: Thumbnail, motion: Array) -> bool:
        """The table is the first frame that stays, or else what most of the first frames agree on."""
        if time >= self._cold_until or (
            self._first_frames and not self._covers(motion, self._whole.calm, _LEAST_MOTION)
        ):
            self._cold_until, self._first_frames = -math.inf, []
            return False
        self._first_frames.append(thumbnail.pixels)
        table = Thumbnail(np.median(self._first_frames, axis=0).astype(np.uint8))
        self._last, self._memory, self._steadier = thumbnail, Memory(table, time), Steadier(table)
        self._reaches.clear()
        return True

    def _stir(self, zone: _Zone, time: float, motion: Array) -> None:
        if self._covers(motion, zone.calm, _LEAST_MOTION):
            zone.moved_at = time
        armed = self._covers(self._difference.arms, zone.calm, 0)
        if armed or (self._difference.upset and time - zone.waiting_from < _RESTLESS):
            zone.armed_at = time
        watched = zone.mask if time - zone.looked_at > _RESTLESS else zone.calm
        # After a hand, one symbol or one stroke may be all that has changed.
        fresh = armed or self._covers(self._difference.lying, watched, _LEAST_CHANGE)
        zone.armed = armed
        if fresh:
            zone.waiting_from = min(zone.waiting_from, time)
        elif zone.armed_at <= zone.looked_at and zone.moved_at < time:
            zone.waiting_from = math.inf  # a blur or a shadow has passed, and left all as it was

    def feed(self, time: float, frame: Array, last: bool = False, smeared: bool = False) -> Look | None:
        """The frame as a look, if it is worth one. The `last` frame of a source has no time to settle."""
        if self._smeared and not smeared:
            self._again_at = time
        self._smeared = smeared
        thumbnail = Thumbnail.of(frame)
        now, motion = self._follow(time, thumbnail)
        if not last and self._warming_up(time, thumbnail, motion):
            return None
        zones = [self._whole, *self._boards]
        wanted = zones if self._elsewhere else self._boards
        for zone in zones:
            self._stir(zone, time, motion)
        for zone in wanted if time >= self._again_at or (last and self._again_at < math.inf) else ():
            zone.waiting_from = min(zone.waiting_from, self._again_at, time)
        due = any(zone.ready(time) or (last and zone.waiting_from <= time) for zone in wanted)
        idle = all(zone.waiting_from > time > zone.moved_at for zone in wanted)
        stale = self._whole.ready(time) or (time - self._refreshed_at > _REFRESH and time == self._compared_at)
        if not due and not (idle and stale):
            return None
        good = self.quality.judge(frame, now, self._memory.table) or self._trusting
        self._poor_from = math.inf if good else min(self._poor_from, time)
        if not due:
            self._refreshed_at = time
        elif not good and not (self.behind if last else time - self._poor_from >= _POOR):
            return None
        self._block_resting_arms(time, now)
        if good:
            self._take_in(time, thumbnail)
        return self._look(time, frame, not good) if due else None

    def _take_in(self, time: float, thumbnail: Thumbnail) -> None:
        """Remember the table as it is now, and in this frame's pixels."""
        edges, things, arms, blocked = (
            getattr(self._difference, part) for part in ("edges", "things", "arms", "blocked")
        )
        if (pose := self._steadier.pose) is not AT_REST:
            back = cv2.invertAffineTransform(pose)
            self._memory.move(back)
            edges, things, arms, blocked = (_moved(mask, pose) for mask in (edges, things, arms, blocked))
            for zone in self._boards:
                zone.mask = zone.calm = _moved(zone.mask, pose)
            self._knock = self._in_frame(pose) @ self._knock
            self._reaches = deque(_moved_reaches(self._reaches, self._in_frame(pose)), _MOST_REACHES)
        changed = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, square(5))
        lying = things & cv2.morphologyEx(edges, cv2.MORPH_CLOSE, square(self._radius))  # and no mere change of light
        self._memory.take_in(time, thumbnail, changed, lying, blocked, self._covers(things, ~blocked, _LARGE))
        self._steadier.settle(self._memory.table, anew=pose is not AT_REST or bool(things.any()))
        self._difference = _Difference(edges & blocked, things & blocked, arms, blocked, stirs=self._difference.stirs)
        self._last, self._refreshed_at, self._trusting = thumbnail, time, False
        self._whole.waiting_from = math.inf

    def _in_frame(self, pose: Array) -> Array:
        return np.vstack([pose / (1, 1, self._scale), (0, 0, 1)])

    def _look(self, time: float, frame: Array, poor: bool) -> Look:
        changed = (self._memory.changed_at > self._whole.looked_at).view(np.uint8)
        upheaval = any(self._covers(changed, zone.calm, 1) for zone in self._boards or [self._whole])
        for zone in (self._whole, *self._boards):
            zone.looked_at, zone.waiting_from = time, math.inf
        hidden = any(self._covers(self._difference.blocked, zone.calm, 0) for zone in self._boards or [self._whole])
        memory, pose = self._memory, self._in_frame(self._steadier.pose)
        knock, self._knock = pose @ self._knock, np.linalg.inv(pose)
        changed_at, covered_at = memory.changed_at.copy(), memory.covered_at.copy()
        if poor:  # it was not taken in, so that the table is still known when the picture recovers
            self._poor_from = time
            np.putmask(changed_at, self._difference.edges | self._difference.things, time)
            memory.mark_covered(covered_at, self._difference.things)
        self._again_at = time if poor else time + FURNITURE if hidden else math.inf
        reaches, blocked = list(self._reaches), self._difference.blocked
        return Look(time, frame, knock, poor, self._smeared, upheaval, blocked, changed_at, covered_at, reaches)


def _moved(mask: Array, pose: Array) -> Array:
    return cv2.warpAffine(mask, pose, mask.shape[::-1], None, cv2.INTER_NEAREST, cv2.BORDER_REPLICATE)


def _moved_reaches(reaches: deque[Reach], knock: Array) -> list[Reach]:
    """A seat keeps its bearing, which is taken from the picture's edges."""
    turn, shift = complex(*knock[:2, 0]), complex(*knock[:2, 2])
    return [Reach(time, way, hand * turn + shift) for time, way, hand in reaches]
