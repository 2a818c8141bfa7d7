"""Where a camera saw the hands stay tells the order of the moves that one picture shows."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from hivesight_rules.beerush.record import Strokes
from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.stories import ILLEGAL

_RADII_A_NAT = 1.5  # between a hand and its mark
_UNSEEN = ILLEGAL  # against a move having no visit of its own

Fits = list[float]  # how odd it is that the moves so far were made in their order, within each number of visits


class Hands(NamedTuple):
    visits: Sequence[dict[Cell, float]] = ()
    pauses: int = 0  # between their visits

    def _misfits(self, move: Strokes) -> list[float]:
        """With each visit, against the one that came nearest to a mark of the move."""
        marks = [*(edge for edge, _ in move.drawn), *move.erased, *((cell,) for cell, _ in move.signed)]
        radii = [min(fmean(visit[cell] for cell in mark if cell in visit) for mark in marks) for visit in self.visits]
        return [(each - min(radii)) / _RADII_A_NAT for each in radii]

    @property
    def opening(self) -> Fits:
        return [0.0] * (len(self.visits) + 1)

    def after(self, fits: Fits, move: Strokes) -> Fits:
        if len(self.visits) < 2:
            return fits
        later = [fits[0] + _UNSEEN]
        for at, misfit in enumerate(self._misfits(move)):
            later.append(min(later[at], fits[at] + misfit, fits[at + 1] + _UNSEEN))
        return later
