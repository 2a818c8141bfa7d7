"""When each move was really played, so that one which is found late takes its place among those already told."""

from typing import NamedTuple

from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.state import Move

_PROMPT = 2.5  # seconds between a hand and a look, within which the move is dated by the look
_TICK = 0.01  # times are kept to this, and no two moves share one
_SURELY_EARLIER = 0.3  # seconds
_RECENT = 8  # moves


class Slot(NamedTuple):
    time: float
    before: int | None  # the id of the move that it comes before, or None for the end


class Timeline:
    def __init__(self) -> None:
        self._played: dict[float, float] = {}  # when each move was played, by the `time` that it was given

    def last_on(self, moves: list[Move], cell: Cell) -> float:
        """When the last move that came to a cell, or left it, was played."""
        own = (move for move in moves if cell in (move.details.get("cell"), move.details.get("start")))
        return max((self._played.get(move.time, 0) for move in own), default=0)

    def missed_turn(self, moves: list[Move]) -> float | None:
        """When a turn was lately skipped, if one was. A move that shows up with no hand was likely played then."""
        late = [move for move in moves[-_RECENT:] if any(each.rule == "out-of-turn" for each in move.violations)]
        played = self._played.get(late[0].time) if late else None
        return played - 2 * _SURELY_EARLIER if played else None

    def place(self, moves: list[Move], played: list[float | None], now: float, earliest: int = 0) -> list[Slot]:
        """A slot for each of the new moves, which were `played` in this order. None comes before `moves[earliest]`."""
        slots: list[Slot] = []
        for number, time in enumerate(played, 1):
            at = len(moves)
            while time and at > earliest and self._played.get(moves[at - 1].time, 0) > time + _SURELY_EARLIER:
                at -= 1
            earliest, later = at, moves[at] if at < len(moves) else None
            latest = (later.time - _TICK if later else now) - _TICK * (len(played) - number)
            prompt = not later and number == len(played) and now - (time or now) < _PROMPT
            # A camera that was restarted counts its time anew.
            past = [move.time for move in moves[:at] if move.time <= now] + [slot.time for slot in slots]
            given = round(min(max(latest if prompt else time or latest, max(past, default=0) + _TICK), latest), 2)
            self._played[given] = time or given
            slots.append(Slot(given, later.id if later else None))
        return slots
