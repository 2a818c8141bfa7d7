"""A game's clock, or with one side a round's. Times are seconds, and `now` is the caller's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from hivesight_rules.errors import BadRequestError
from hivesight_rules.match.state import State
from hivesight_rules.means import Means
from hivesight_rules.tournaments.model import DeskError, Plan


@dataclass(frozen=True)
class ClockView:
    left: Annotated[list[float], Means("Seconds for each side, as they stood at `since`.")]
    increment: float
    turn: int
    since: Annotated[float | None, Means("The server's Unix time, or null while it stands still.")]
    paused: bool


@dataclass(frozen=True)
class Clock:
    left: tuple[float, ...]  # for each side, as it stood at `since`
    increment: float = 0
    turn: int = 0
    since: float | None = None  # None while it stands still
    paused: bool = False  # by the referee, so that no move starts it again
    moves: int = 0  # the most that it has been pressed for, so that a move undone and redone earns no second increment
    followed: tuple[int, int] = (0, 0)  # how many moves its game had when it last caught up, and whose turn it was

    @classmethod
    def full(cls, plan: Plan, sides: int) -> "Clock | None":
        """A game's, or with no sides a round's, if the plan has such a one."""
        if not (minutes := plan.clock_minutes if sides else plan.round_minutes):
            return None
        return cls((minutes * 60,) * sides, plan.clock_increment) if sides else cls((minutes * 60,))

    @classmethod
    def joining(cls, state: State) -> "Clock":
        """With no time on it yet, for a game that may be under way."""
        return cls((0,) * len(state.totals), turn=state.due or 0, moves=len(state.standing))

    @property
    def face(self) -> ClockView:
        return ClockView([round(each, 2) for each in self.left], self.increment, self.turn, self.since, self.paused)

    def remaining(self, now: float) -> tuple[float, ...]:
        spent = 0 if self.since is None else max(now - self.since, 0)
        return tuple(max(left - spent * (side == self.turn), 0) for side, left in enumerate(self.left))

    def stopped(self, now: float) -> "Clock":
        return replace(self, left=self.remaining(now), since=None)

    def pause(self, now: float) -> "Clock":
        return replace(self.stopped(now), paused=True)

    def start(self, now: float) -> "Clock":
        return replace(self.stopped(now), since=now, paused=False)

    def corrected(self, now: float, left: tuple[float, ...] | None = None, turn: int | None = None) -> "Clock":
        since = None if self.since is None else now
        return replace(self, left=left or self.remaining(now), turn=self.turn if turn is None else turn, since=since)

    def pressed(self, now: float, side: int, turn: int) -> "Clock":
        """`side` has moved, and it is `turn`'s move. A side whose time has run out gets none back."""
        left = list(self.remaining(now))
        left[side] += self.increment * (left[side] > 0)
        return replace(self, left=tuple(left), turn=turn, since=None if self.paused else now)

    def following(self, now: float, movers: list[int], turn: int) -> "Clock":
        """Catch up with a game whose moves were made by `movers`. A correction passes the turn and adds no time."""
        if (followed := (len(movers), turn if movers else 0)) == self.followed:
            return self  # what is no move leaves it alone, whoever has pressed it by hand
        clock = self
        for side in movers[self.moves :]:
            clock = clock.pressed(now, side, turn)
        clock = clock if clock.turn == turn else clock.corrected(now, turn=turn)
        return replace(clock, moves=max(len(movers), self.moves), followed=followed)

    def keeping_up(self, now: float, state: State) -> "Clock":
        movers = [move.player for move in state.standing]
        if state.finished:
            return replace(self.stopped(now), moves=len(movers))
        if state.due is None or max([state.due, *movers]) >= len(self.left):
            return self
        return self.following(now, movers, state.due)

    def pressed_by_hand(self, now: float, side: int) -> "Clock":
        """Any press starts a clock that has not yet run, and a press out of turn does nothing."""
        if self.paused:
            raise DeskError("clock-paused", "The referee has paused this clock.")
        if side != self.turn:
            return self if self.since else self.start(now)
        return replace(self.pressed(now, side, (side + 1) % len(self.left)), moves=self.moves + 1)

    def set(
        self,
        now: float,
        left: Sequence[float | None] | None,
        turn: int | None,
        increment: float | None = None,
        running: bool | None = None,
    ) -> "Clock":
        """By the referee. None keeps what is there."""
        sides = len(self.left)
        if len(left or self.left) != sides or (turn or 0) >= sides:
            raise BadRequestError(f"This clock has {sides} sides, which count from 0.")
        given = zip(left or [None] * sides, self.remaining(now), strict=True)
        clock = self.corrected(now, tuple(old if new is None else new for new, old in given), turn)
        clock = clock if increment is None else replace(clock, increment=increment)
        return clock if running is None else clock.start(now) if running else clock.pause(now)

    def resumed(self, stopped_at: float, now: float) -> "Clock":
        """After the server was down, which costs nobody anything."""
        return self if self.since is None else replace(self.stopped(stopped_at), since=now)
