"""Decides from thumbnails when the table has changed and settled, so that the models seldom run."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.video.changes import LEAST_MOTION, Changes
from hivesight_vision.video.look import Look
from hivesight_vision.video.memory import FURNITURE
from hivesight_vision.video.sources.packed import Picture
from hivesight_vision.video.thumbnail import Thumbnail

_SETTLED = 0.14  # seconds without motion before a look
# Seconds after which a table that never settles is looked at all the same: with no arm near, and with one.
_STIRRING, _RESTLESS = 0.7, 5
_POOR = 2.5  # seconds to wait for a good frame before a poor one is tried. A lens hunts for less
_BRIEFLY = 0.2  # the share of that wait which a printed board gets, where the frames are only slightly soft
_LONGEST_WAIT = 30  # seconds, to which the wait doubles while poor frames cannot be read, as in a dark room
_REFRESH = 2  # seconds between takings-in of slow changes of light
_DOZE = 0.19  # seconds for which frames are passed over while nothing stirs. A hand takes longer to reach the board
_LEAST_CHANGE = 0.2  # an area, in square tile radii
_ZONE = 3.2  # tile radii round each tile: as far as a new neighbour reaches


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


class Gate:
    """Takes frames of one size. A move of a `fine` game may leave too little for a thumbnail to show."""

    def __init__(self, time: float, frame: Picture, fine: bool = False) -> None:
        self.shape, self._changes, self._fine = frame.shape, Changes(time, frame), fine
        self.quality, self._covers, middle = self._changes.quality, self._changes.covers, self._changes.middle
        self._whole, self._boards = _Zone(np.full_like(middle, 255), middle, time), list[_Zone]()
        self._elsewhere, self._smeared = True, False
        self._again_at = self._refreshed_at = self._dozing_until = time
        self._poor_from, self._patience = math.inf, _POOR
        self._trusting = False  # that a poor picture is the table, since the tracker could read it

    def watch(self, groups: list[Array], radius: float, elsewhere: bool) -> None:
        """Mind the surroundings of each group of (n, 2) pixels of the last look, and maybe the rest of the picture."""
        self._elsewhere, self._boards = elsewhere or not groups, []
        self._changes.radius = radius * self._changes.scale
        for centres in groups:
            mask = np.zeros_like(self._whole.mask)
            for centre in self._changes.on_table(centres).round().astype(int).tolist():
                cv2.circle(mask, centre, round(self._changes.radius * _ZONE), 255, cv2.FILLED)
            self._boards.append(_Zone(mask, mask, self._whole.looked_at))

    def search(self) -> None:
        """The board is not where it was, so a change anywhere may bring it back."""
        self._elsewhere = True

    def look_again(self, time: float) -> None:
        self._again_at = time

    def accept(self, look: Look, as_usual: bool = False) -> None:
        """The tracker could read the last look."""
        self.quality.accept(look.poor or as_usual)
        self._trusting = look.poor

    @property
    def behind(self) -> bool:
        """Whether a board has changed since it was last looked at."""
        reaches = self._changes.reaches
        if self._poor_from < math.inf and reaches and reaches[-1].time <= self._whole.looked_at:
            return False  # hands show in this video, and none has come: only the picture has worsened
        things = self._changes.difference.lying & self._changes.difference.things  # a blur changes edges alone
        return any(self._covers(things, zone.mask, _LEAST_CHANGE) for zone in self._boards)

    def _stir(self, zone: _Zone, time: float, motion: Array) -> None:
        if self._covers(motion, zone.calm, LEAST_MOTION):
            zone.moved_at = time
        armed = self._covers(self._changes.difference.arms, zone.calm, 0)
        if armed or (self._changes.difference.upset and time - zone.waiting_from < _RESTLESS):
            zone.armed_at = time
        watched = zone.mask if time - zone.looked_at > _RESTLESS else zone.calm
        # After a hand, one symbol or one stroke may be all that has changed.
        fresh = armed or self._covers(self._changes.difference.lying, watched, _LEAST_CHANGE)
        zone.armed = armed
        if fresh:
            zone.waiting_from = min(zone.waiting_from, time)
        elif zone.armed_at <= zone.looked_at and zone.moved_at < time and not self._fine:
            zone.waiting_from = math.inf  # a blur or a shadow has passed, and left all as it was

    def feed(self, time: float, frame: Picture, last: bool = False, smeared: bool = False) -> Look | None:
        """The frame as a look, if it is worth one. The `last` frame of a source has no time to settle."""
        if time < min(self._dozing_until, self._again_at):
            if not last:
                return None
            self._changes.follow(time, Thumbnail.of(frame))  # or what it shows first would seem to be in motion
        if self._smeared and not smeared:
            self._again_at = time
        self._smeared = smeared
        thumbnail = Thumbnail.of(frame)
        now, motion = self._changes.follow(time, thumbnail)
        if not last and self._changes.warming_up(time, now, motion):
            return None
        zones = [self._whole, *self._boards]
        wanted = zones if self._elsewhere else self._boards
        for zone in zones:
            self._stir(zone, time, motion)
        for zone in wanted if time >= self._again_at or (last and self._again_at < math.inf) else ():
            zone.waiting_from = min(zone.waiting_from, self._again_at, time)
        due = any(zone.ready(time) or (last and zone.waiting_from <= time) for zone in wanted)
        idle = all(zone.waiting_from > time > zone.moved_at for zone in wanted)
        self._dozing_until = time + _DOZE * (idle and self._whole.moved_at < time)
        stale = self._whole.ready(time) or (time - self._refreshed_at > _REFRESH and time == self._changes.compared_at)
        if not due and not (idle and stale):
            return None
        good = self.quality.judge(np.asarray(frame), now, self._changes.memory.table) or self._trusting
        self._poor_from = math.inf if good else min(self._poor_from, time)
        patience = self._patience * (_BRIEFLY if self._fine and self.quality.slightly else 1)
        if not due:
            self._refreshed_at = time
        elif not good and not (self.behind if last else time - self._poor_from >= patience):
            for zone in wanted:  # the frame in which the focus comes back moves, and is no sign of a restless table
                zone.waiting_from = max(zone.waiting_from, time - _SETTLED)
            return None
        self._changes.block_resting_arms(time, now)
        if good:
            self._changes.take_in(time, thumbnail, [zone.mask for zone in self._boards])
            self._refreshed_at, self._whole.waiting_from, self._trusting, self._patience = time, math.inf, False, _POOR
        return self._look(time, np.asarray(frame), not good) if due else None

    def _look(self, time: float, frame: Array, poor: bool) -> Look:
        changed = (self._changes.memory.changed_at > self._whole.looked_at).view(np.uint8)
        upheaval = any(self._covers(changed, zone.calm, 1) for zone in self._boards or [self._whole])
        for zone in (self._whole, *self._boards):
            zone.looked_at, zone.waiting_from = time, math.inf
        hidden = any(
            self._covers(self._changes.difference.blocked, zone.calm, 0) for zone in self._boards or [self._whole]
        )
        memory, knock = self._changes.memory, self._changes.knock()
        changed_at, covered_at = memory.changed_at.copy(), memory.covered_at.copy()
        if poor:  # it was not taken in, so that the table is still known when the picture recovers
            self._poor_from, self._patience = time, min(2 * self._patience, _LONGEST_WAIT)
            np.putmask(changed_at, self._changes.difference.edges | self._changes.difference.things, time)
        memory.mark_covered(covered_at, self._changes.difference.things)  # what is blocked was not taken in either
        self._again_at = time if poor else time + FURNITURE if hidden else math.inf
        reaches, blocked = list(self._changes.reaches), self._changes.difference.blocked
        return Look(time, frame, knock, poor, self._smeared, upheaval, blocked, changed_at, covered_at, reaches)
