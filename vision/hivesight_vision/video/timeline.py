"""When each move was really played, so that one which is found late takes its place among those already told."""

from dataclasses import replace

from hivesight_rules.hexgrid import Cell, neighbours
from hivesight_rules.match.entries import Entry
from hivesight_rules.match.state import Move
from hivesight_vision.video.look import Look

_PROMPT = 2.5  # seconds between a hand and a look, within which the move is dated by the look
_TICK = 0.01  # times are kept to this, and no two moves share one
_SURELY_EARLIER = 0.3  # seconds
_RECENT = 8  # moves


class Timeline:
    def __init__(self) -> None:
        self._played: dict[float, float] = {}  # when each move was played, by the `time` that it was given

    def last_on(self, moves: list[Move], cell: Cell) -> float:
        """When the last move that came to a cell, or left it, was played."""
        own = (move for move in moves if cell in (move.details.get("cell"), move.details.get("start")))
        return max((self._played.get(move.time, 0) for move in own), default=0)

    def is_spent(self, time: float, moves: list[Move]) -> bool:
        """Whether the hand of that moment is known to have made one of these moves, and so no other."""
        return any(abs(self._played.get(move.time, -1) - time) < _SURELY_EARLIER for move in moves[-_RECENT:])

    def reached(self, moves: list[Move], cell: Cell) -> float:
        """When the board grew up to an empty cell."""
        return min(filter(None, (self.last_on(moves, other) for other in neighbours(cell))), default=0)

    def missed_turn(self, moves: list[Move]) -> float | None:
        """When a turn was lately skipped, if one was. A move that shows up with no hand was likely played then."""
        late = [move for move in moves[-_RECENT:] if any(each.rule == "out-of-turn" for each in move.violations)]
        played = self._played.get(late[0].time) if late else None
        return played - 2 * _SURELY_EARLIER if played else None

    def dated(
        self, entries: list[Entry], played: dict[int, float | None], moves: list[Move], earliest: int, look: Look
    ) -> list[Entry]:
        """`played` says when, for the places among `entries` that are moves. None comes before `moves[earliest]`."""
        entries, now, times = list(entries), look.time / look.speed, list[float]()
        for number, (place, time) in enumerate(played.items(), 1):
            at = len(moves)
            while time and at > earliest and self._played.get(moves[at - 1].time, 0) > time + _SURELY_EARLIER:
                at -= 1
            earliest, later = at, moves[at] if at < len(moves) else None
            latest = (later.time - _TICK if later else now) - _TICK * (len(played) - number)
            prompt = not time or (not later and number == len(played) and look.time - time < _PROMPT)
            # A camera that was restarted counts its time anew.
            past = max([0, *times, *(move.time for move in moves[:at] if move.time <= now)])
            times.append(round(min(max(latest if prompt else (time or 0) / look.speed, past + _TICK), latest), 2))
            self._played[times[-1]] = time or times[-1] * look.speed
            entries[place] = replace(entries[place], time=times[-1], before=later.id if later else None)
        return entries
