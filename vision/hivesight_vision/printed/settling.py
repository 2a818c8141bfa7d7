"""A later look that is clear all over ends the doubts that the reader had about earlier moves."""

from collections.abc import Collection

from hivesight_rules.match.entries import Entry, Reread
from hivesight_rules.match.record import Played


def _marks(match: Played) -> set[tuple[object, ...]]:
    """All that there is to see on the board, down to one side of a cell."""
    return {
        (cell["cell"], name, *part)
        for cell in match.record.board(match)
        for name, value in cell.items()
        for part in enumerate(value if isinstance(value, list) else [value])
    }


def settled(match: Played, doubts: Collection[str], first: int) -> list[Entry]:
    """For the moves from the `first` entry on, with one of these `doubts`, whose marks all still show."""

    def still_shows(number: int) -> bool:
        then = match.until(number + 1) if number + 1 < match.version else match
        return _marks(then) - _marks(match.until(number)) <= now

    own = [move.entry for move in match.state.standing if move.doubts and move.entry >= first]
    now = _marks(match) if own else set()
    return [Reread(entry=n, fields={"doubt": None}) for n in own if match.log[n].doubt in doubts and still_shows(n)]
