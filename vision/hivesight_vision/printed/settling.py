"""Later looks end the doubts that the reader had about earlier moves, once each unclear place has shown clearly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from hivesight_rules.doubt_codes import code_of
from hivesight_rules.doubts import single
from hivesight_rules.match.entries import Entry, Reread
from hivesight_rules.match.record import Played
from hivesight_rules.reading import Doubt, Reading
from hivesight_vision.arrays import Array
from hivesight_vision.photo.homography import project


def _marks(match: Played) -> set[tuple[object, ...]]:
    """All that there is to see on the board, down to one side of a cell."""
    return {
        (cell["cell"], name, *part)
        for cell in match.record.board(match)
        for name, value in cell.items()
        for part in enumerate(value if isinstance(value, list) else [value])
    }


def _still_shows(match: Played, number: int) -> bool:
    then = match.until(number + 1) if number + 1 < match.version else match
    return _marks(then) - _marks(match.until(number)) <= _marks(match)


def _same_rings(match: Played, reading: Reading) -> bool:
    """They make no move, so a reading that shows no new one may still differ in them."""
    recorded = sorted(cell.get("rings", 0) for cell in match.record.board(match))
    return recorded == sorted(getattr(tile, "rings", 0) for tile in reading.tiles)


def _places(doubts: Sequence[Doubt]) -> Array:
    return np.reshape([each.center for each in doubts if each.center], (-1, 2))


@dataclass
class _Doubted:
    """What one look added to the log."""

    numbers: range
    codes: set[str]
    places: Array  # (n, 2) pixels that have not shown clearly since


class Settling:
    def __init__(self) -> None:
        self.waiting = list[_Doubted]()

    def knocked(self, knock: Array) -> None:
        for each in self.waiting:
            each.places = project(knock, each.places)

    def note(self, match: Played, entries: list[Entry], doubts: Sequence[Doubt]) -> None:
        """`entries` are about to be added to the match, from a reading with these `doubts`."""
        if entries and doubts:
            codes = {"rings", *(code_of(each.message) for each in doubts)}  # any doubt at a bee puts those in doubt
            self.waiting.append(_Doubted(range(match.version, match.version + len(entries)), codes, _places(doubts)))

    def ended(self, match: Played, reading: Reading, reach: float) -> Iterator[Entry]:
        """The `reading` agrees with the match, except maybe within `reach` pixels of its own doubts."""
        unclear = _places([*single(reading.doubts)])
        for each in self.waiting:
            each.places = each.places[(cdist(each.places, unclear) < reach).any(1)]
        shown = [each for each in self.waiting if not len(each.places)]
        self.waiting = [each for each in self.waiting if len(each.places)]  # one try: an erased mark may come again
        for each in shown if shown and _same_rings(match, reading) else ():
            for number in (move.entry for move in match.state.standing if move.doubts and move.entry in each.numbers):
                if code_of(match.log[number].doubt or "") in each.codes and _still_shows(match, number):
                    yield Reread(entry=number, fields={"doubt": None})
