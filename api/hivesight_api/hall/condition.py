"""How a table is doing: its newest picture, and whatever keeps it from following its game or from storing it."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import Literal, NamedTuple

from hivesight_vision.arrays import Array
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import FROZEN, Frame, Loss, Outage

Status = Literal["live", "dead", "ended"]

_RATE_FRAMES = 16  # over which the frame rate is measured: two seconds' worth
# Seconds. A loss that is too short to hide a hand is shown for a while, and a longer one until the game ends.
_BRIEF_LOSS, _BRIEF_SHOWN = 1, 120


class Trouble(NamedTuple):
    """Pages translate `code` and `cause`."""

    code: str
    message: str
    cause: str | None = None


class Aim(NamedTuple):
    """What the follower has last made of the picture."""

    tile_size: float = 0
    groups: Sequence[Array] = ()  # the middles of each board's tiles
    advice: Sequence[str] = ()

    @classmethod
    def of(cls, follower: Follower) -> "Aim":
        finding = follower.finding
        wrong_game = ["wrong-game"] * (finding.trouble == "wrong-game")
        return cls(2 * finding.radius, finding.groups, wrong_game + follower.advice)


FAULT = Trouble("fault", "This table hit a fault, which the server's terminal shows. It goes on from its last move.")


class Condition:
    def __init__(self) -> None:
        self.status: Status = "dead"
        self.picture: Array | None = None
        self.aim = Aim()  # a copy, so that a page need not wait for a look to end
        self.outage: Outage | None = None
        self.loss: Loss | None = None  # the latest in this game
        self.problem: Trouble | None = None  # the server's own: a fault, or a disk that takes nothing
        self._times: deque[float] = deque(maxlen=_RATE_FRAMES)

    def note(self, frame: Frame | Outage) -> None:
        if isinstance(frame, Outage):
            self.status, self.outage = "dead", frame
            return
        self.status = "dead" if frame.frozen else "ended" if frame.last else "live"
        self.picture, self.outage, self.loss = frame.pixels, FROZEN if frame.frozen else None, frame.loss or self.loss
        self._times.append(frame.time)
        if self.loss and self.loss.end - self.loss.start < _BRIEF_LOSS and frame.time > self.loss.end + _BRIEF_SHOWN:
            self.loss = None

    @property
    def rate(self) -> float | None:
        """Frames a second that are looked at, once there have been enough to tell."""
        gaps = [later - earlier for earlier, later in pairwise(list(self._times)) if later > earlier]
        return 1 / median(gaps) if len(gaps) > 3 else None

    def trouble(self, in_the_game: Trouble | None) -> Trouble | None:
        """The most pressing one."""
        outage, loss = (Trouble(each.code, each.message) if each else None for each in (self.outage, self.loss))
        return self.problem or outage or in_the_game or loss
