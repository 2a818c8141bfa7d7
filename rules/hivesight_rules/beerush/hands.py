"""Where a camera saw the hands stay tells the order of the moves that one picture shows."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from hivesight_rules.beerush.record import Strokes
from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.stories import ILLEGAL

_RADII_A_NAT = 1.5  # between a hand and its mark
_UNSEEN = ILLEGAL  # against a move having no visit of its own


class Hands(NamedTuple):
    visits: Sequence[dict[Cell, float]] = ()
    pauses: int = 0  # between their visits

    def _misfits(self, move: Strokes) -> list[float]:
        """With each visit, against the one that came nearest to a mark of the move."""
        marks = [*(edge for edge, _ in move.drawn), *move.erased, *((cell,) for cell, _ in move.signed)]
        radii = [min(fmean(visit[cell] for cell in mark if cell in visit) for mark in marks) for visit in self.visits]
        return [(each - min(radii)) / _RADII_A_NAT for each in radii]

    def oddness(self, moves: Sequence[Strokes]) -> float:
        """Of their being made in this order."""
        if len(self.visits) < 2:
            return 0
        best = [0.0] * (len(self.visits) + 1)  # for the moves so far, within each number of visits
        for move in moves:
            before, best = best, [best[0] + _UNSEEN]
            for at, misfit in enumerate(self._misfits(move)):
                best.append(min(best[at], before[at] + misfit, before[at + 1] + _UNSEEN))
        return best[-1]
