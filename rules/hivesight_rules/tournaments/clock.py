"""A game's clock, or with one side a round's. Times are seconds, and `now` is the caller's."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Clock:
    left: tuple[float, ...]  # for each side, as it stood at `since`
    increment: float = 0
    turn: int = 0
    since: float | None = None  # None while it stands still
    paused: bool = False  # by the referee, so that no move starts it again
    moves: int = 0  # the most that it has been pressed for, so that a move undone and redone earns no second increment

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
        clock = self
        for side in movers[self.moves :]:
            clock = clock.pressed(now, side, turn)
        clock = clock if clock.turn == turn else clock.corrected(now, turn=turn)
        return replace(clock, moves=max(len(movers), self.moves))
