"""The table as it was last seen with no arm in the way, and when each part of it changed."""

import cv2
import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.video.thumbnail import Thumbnail, square

FURNITURE = 4  # seconds after which an arm that does not move is part of the table, like a box or a mug
_MOMENT = 0.3


class Memory:
    def __init__(self, table: Thumbnail, time: float) -> None:
        self.table = table
        self.under: Thumbnail | None = None  # as it was before something large was taken in, which may leave again
        self._unseen: Array = np.zeros_like(table.grey)
        self.covered_at = np.zeros(table.grey.shape)
        self.changed_at, self._seen_at = (np.full(table.grey.shape, float(time)) for _ in range(2))
        self._moved_at = np.full(table.grey.shape, -np.inf)

    def note(self, time: float, differs: Array, motion: Array, blurred: bool) -> None:
        """In a blur, a pale tile looks like the table, so what a hand has covered then is not seen until it is over."""
        self._unseen = differs | self._unseen if blurred else differs
        np.putmask(self._seen_at, self._unseen == 0, time)
        np.putmask(self._moved_at, motion, time)

    def alive(self, time: float, rest: float, radius: float) -> Array:
        """A mask of where an arm may be: within `radius` of a motion in the last `rest` seconds.

        What has long differed from the table counts only while it moves, or every passing arm would renew it.
        """
        lately, now = (
            cv2.dilate((self._moved_at > time - t).view(np.uint8), square(2 * radius)) for t in (rest, _MOMENT)
        )
        return np.where((now > 0) | ((lately > 0) & (self._seen_at > time - FURNITURE)), np.uint8(255), np.uint8(0))

    def mark_covered(self, times: Array, things: Array) -> None:
        """Under the `things`, write when the table last showed there."""
        np.copyto(times, self._seen_at, where=things > 0)

    def take_in(self, time: float, now: Thumbnail, changed: Array, differs: Array, blocked: Array, large: bool) -> None:
        """Remember the table as it is now, except where it is blocked."""
        if large or (differs & ~blocked).any():
            self.under = self.table if large else None
        hidden: Array = cv2.dilate(blocked, square(5))
        np.putmask(self.changed_at, changed & ~hidden, time)
        self.mark_covered(self.covered_at, differs & ~hidden)
        np.putmask(self._seen_at, hidden == 0, time)
        self.table = now.patched(self.table, hidden) if hidden.any() else now

    def move(self, back: Array) -> None:
        """The camera has moved. The 2x3 `back` takes its pixels to those of before."""
        self.table, flags = self.table.moved(back), cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        self.under = self.under and self.under.moved(back)
        for times in (self.changed_at, self.covered_at, self._seen_at, self._moved_at):
            times[:] = cv2.warpAffine(times, back, self.table.size, None, flags, cv2.BORDER_REPLICATE)
