"""How the picture differs from the remembered table: what has changed, what moves, and which of it is an arm."""

import math
from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.video.hands import LARGEST_ARM, Blob, Reach, as_arm, find_blobs, reaches_in
from hivesight_vision.video.look import middle_of
from hivesight_vision.video.memory import FURNITURE, Memory
from hivesight_vision.video.quality import Quality
from hivesight_vision.video.sources.packed import Picture
from hivesight_vision.video.steadier import AT_REST, Steadier
from hivesight_vision.video.thumbnail import (
    SIDE,
    SQUARE,
    Thumbnail,
    changed_edges,
    foreground,
    is_blurred,
    movement,
    square,
)

_RESTING = 1.2  # seconds without motion after which an arm is at rest, and a look need not wait for it to leave
_HALF_ARM = 2  # tile radii from its edges, where its motion shows, to its middle
_WARM_UP = 2  # seconds to wait for a first still frame. A camera starts with odd ones
_MOST_REACHES = 600  # a few minutes of play
_DRIFT = 1  # seconds between comparisons of a still picture with the table
LEAST_MOTION, _LARGE = 0.12, 10  # areas in square tile radii: more than noise makes, and than a few tiles


@dataclass(frozen=True)
class Difference:
    """Masks of how a frame differs from the remembered table."""

    edges: Array
    things: Array
    arms: Array
    blocked: Array  # arms, and whatever else is moving
    upset: bool = False  # more has changed than arms can cover
    stirs: bool = False  # it will change even if the picture does not, as arms come to rest

    @cached_property
    def lying(self) -> Array:
        """What has changed and is at rest. A pale piece on a pale table may show by little more than its shadow."""
        near: Array = cv2.dilate(self.edges, square(9))
        hidden: Array = cv2.dilate(self.blocked, square(5))
        return (self.edges | (self.things & near)) & ~hidden


class Changes:
    """Its masks are in the pixels of the table's thumbnail, and hold still however the camera moves."""

    def __init__(self, time: float, frame: Picture) -> None:
        self.quality, self._last = Quality(), Thumbnail.of(frame)
        self.memory, self._steadier = Memory(self._last, time), Steadier(self._last)
        self.scale, self.radius = self._last.size[0] / frame.shape[1], SIDE / 28  # a guess, until tiles are found
        nothing = np.zeros_like(self._last.grey)
        self.difference, self.middle = Difference(nothing, nothing, nothing, nothing), nothing.copy()
        middle_of(self.middle)[:] = 255
        self.reaches: deque[Reach] = deque(maxlen=_MOST_REACHES)
        self.compared_at, self._cold_until, self._first_frames = time, time + _WARM_UP, list[Array]()
        self._knock, self._blurred = np.eye(3), False

    def covers(self, mask: Array, zone: Array, area: float) -> bool:
        return cv2.countNonZero(cv2.bitwise_and(mask, zone)) > area * self.radius**2

    def _compare(self, time: float, now: Thumbnail, edges: Array, motion: Array) -> Difference:
        nothing, table = np.zeros_like(edges), self.memory.table
        things = foreground(now, table, edges, self.radius) if self.covers(edges, edges, LEAST_MOTION) else nothing
        self._blurred = is_blurred(now, table)
        self.memory.note(time, things, motion, self._blurred)
        arms, stirring, upset = nothing, cv2.morphologyEx(motion, cv2.MORPH_OPEN, SQUARE), False
        for blob in self._blobs(time, now, things, _RESTING) if things is not nothing else ():
            if blob.area >= LARGEST_ARM * edges.size:
                upset = True
            elif arm := as_arm(blob, edges | motion if self._blurred else edges, self.radius):
                arms = arms | blob.mask
                self.reaches.append(Reach(time, arm[0], arm[1] / self.scale, blob.girth / self.scale))
            elif self.covers(motion, blob.mask, LEAST_MOTION):
                stirring = stirring | blob.mask
        return Difference(edges, things, arms, stirring | arms, upset, upset or bool((stirring | arms).any()))

    def _blobs(self, time: float, now: Thumbnail, things: Array, rest: float) -> list[Blob]:
        """Of the things that have moved within `rest` seconds, and are not just the table where something has left."""
        things = things & self.memory.alive(time, rest, _HALF_ARM * self.radius)
        if (under := self.memory.under) and things.any():
            things &= foreground(now, under, changed_edges(now, under), self.radius)
        return find_blobs(things, self.radius) if things.any() else []

    def block_resting_arms(self, time: float, now: Thumbnail) -> None:
        blocked = self.difference.blocked
        for blob in self._blobs(time, now, self.difference.things, FURNITURE):
            blocked = blocked | blob.mask if reaches_in(blob, self.radius) else blocked
        self.difference = replace(self.difference, blocked=blocked)

    def follow(self, time: float, thumbnail: Thumbnail) -> tuple[Thumbnail, Array]:
        """Brings `difference` up to date. Returns the thumbnail held still, and a mask of what moves in it."""
        now, shift, table = self._steadier.held(thumbnail), 0.0, self.memory.table
        motion = movement(now, self._last)
        moving = self.covers(motion, motion, LEAST_MOTION / 2)
        # A change too slow to show from frame to frame shows in the end.
        if moving or self.difference.stirs or time - self.compared_at > _DRIFT:
            self.compared_at = time
            if shift := self._steadier.refit(thumbnail, now, self._last):
                now = self._steadier.held(thumbnail)
                motion = movement(now, self._last)
            self.difference = self._compare(time, now, changed_edges(now, table), motion)
        else:
            self.memory.note(time, self.difference.things, motion, self._blurred)
        self.quality.note(time, now, shift, not self.covers(motion, motion, 1))
        self._last = now
        return now, motion

    def warming_up(self, time: float, now: Thumbnail, motion: Array) -> bool:
        """The table is the first frame that stays, or else what most of the first frames agree on."""
        if time >= self._cold_until or (self._first_frames and not self.covers(motion, self.middle, LEAST_MOTION)):
            self._cold_until, self._first_frames = -math.inf, []
            return False
        self._first_frames.append(now.pixels)
        table = Thumbnail(np.median(self._first_frames, axis=0).astype(np.uint8))
        self.memory, self._steadier = Memory(table, time), Steadier(table)
        self.reaches.clear()
        return True

    def take_in(self, time: float, thumbnail: Thumbnail, masks: list[Array]) -> None:
        """Remember the table as it is now, and in this frame's pixels, into which the `masks` are moved too."""
        found = self.difference
        edges, things, arms, blocked = found.edges, found.things, found.arms, found.blocked
        if (pose := self._steadier.pose) is not AT_REST:
            back = cv2.invertAffineTransform(pose)
            self.memory.move(back)
            edges, things, arms, blocked = (_moved(mask, pose) for mask in (edges, things, arms, blocked))
            for mask in masks:
                mask[:] = _moved(mask, pose)
            self._knock = self._in_frame(pose) @ self._knock
            self.reaches = deque(_moved_reaches(self.reaches, self._in_frame(pose)), _MOST_REACHES)
        changed = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, square(5)) | things
        lying = things & cv2.dilate(edges, square(self.radius))  # and no mere change of light
        self.memory.take_in(time, thumbnail, changed, lying, blocked, self.covers(things, ~blocked, _LARGE))
        self._steadier.settle(self.memory.table, anew=pose is not AT_REST or bool(things.any()))
        self.difference = Difference(edges & blocked, things & blocked, arms, blocked, stirs=found.stirs)
        self._last, self._blurred = thumbnail, False

    def _in_frame(self, pose: Array) -> Array:
        return np.vstack([pose / (1, 1, self.scale), (0, 0, 1)])

    def on_table(self, pixels: Array) -> Array:
        """Where (n, 2) pixels of the latest frame lie in the masks."""
        back = cv2.invertAffineTransform(self._steadier.pose)
        return pixels * self.scale @ back[:, :2].T + back[:, 2]

    def knock(self) -> Array:
        """3x3, from the pixels of the frame at the last call to the latest one's."""
        pose = self._in_frame(self._steadier.pose)
        knock, self._knock = pose @ self._knock, np.linalg.inv(pose)
        return knock


def _moved(mask: Array, pose: Array) -> Array:
    return cv2.warpAffine(mask, pose, mask.shape[::-1], None, cv2.INTER_NEAREST, cv2.BORDER_REPLICATE)


def _moved_reaches(reaches: deque[Reach], knock: Array) -> list[Reach]:
    """A seat keeps its bearing, which is taken from the picture's edges."""
    turn, shift = complex(*knock[:2, 0]), complex(*knock[:2, 2])
    return [reach._replace(hand=reach.hand * turn + shift) for reach in reaches]
