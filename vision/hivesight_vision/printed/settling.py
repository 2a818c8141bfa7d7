"""A later look that is clear all over ends the doubts that the reader had about earlier moves."""

from collections.abc import Collection

from hivesight_rules.doubt_codes import code_of
from hivesight_rules.match.entries import Entry, Reread
from hivesight_rules.match.record import Played
from hivesight_rules.reading import Reading


def _marks(match: Played) -> set[tuple[object, ...]]:
    """All that there is to see on the board, down to one side of a cell."""
    return {
        (cell["cell"], name, *part)
        for cell in match.record.board(match)
        for name, value in cell.items()
        for part in enumerate(value if isinstance(value, list) else [value])
    }


def settled(match: Played, reading: Reading, codes: Collection[str], first: int) -> list[Entry]:
    """For the moves from the `first` entry on, with a doubt of one of these `codes`, whose marks all still show.

    The `reading` shows no new move. That leaves its rings to be checked, which make none.
    """

    def still_shows(number: int) -> bool:
        then = match.until(number + 1) if number + 1 < match.version else match
        return _marks(then) - _marks(match.until(number)) <= now

    moves = (move for move in match.state.standing if move.doubts and move.entry >= first)
    own = [move.entry for move in moves if code_of(match.log[move.entry].doubt or "") in codes]
    rings = sorted(cell.get("rings", 0) for cell in match.record.board(match)) if own else None
    if rings != sorted(getattr(tile, "rings", 0) for tile in reading.tiles):
        return []
    now = _marks(match)
    return [Reread(entry=number, fields={"doubt": None}) for number in own if still_shows(number)]
