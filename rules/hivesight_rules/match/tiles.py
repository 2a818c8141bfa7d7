"""Stories about loose tiles, which are laid, and in some games moved and stacked."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, Protocol

from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.entries import Entry
from hivesight_rules.match.record import Played
from hivesight_rules.match.stories import Story, View

Stack = tuple[int, ...]  # tiles by number, bottom first
ODD = 1.0  # the misfit from which a cell is worth explaining
# Against two moves in another order than their hands came in, and the same where those were glimpsed, or were one.
_BACKWARDS, _MAYBE_BACKWARDS = 2, 0.5
SAME_SEAT, _ONE_VISIT = 40, 0.8  # degrees, and seconds


def apart(one: float, other: float) -> float:
    """Two bearings, in degrees."""
    return abs(math.remainder(one - other, 360))


class Step(NamedTuple):
    tile: int
    start: Cell | None  # None lays a new one
    end: Cell


class Arrival(NamedTuple):
    time: float | None = None  # when a place came to look as it does, if that was seen
    bearing: int | None = None  # the seat of the hand that was there then, clockwise from the picture's right
    glimpsed: bool | None = None  # it was seen in a frame or two at most, or somebody's head was in the way
    source: int | None = None  # the bearing of the place from which a tile has gone just then

    def may_be(self, other: "Arrival") -> bool:
        """Whether both may be one visit of one hand."""
        at_once = self.glimpsed or abs((self.time or 0) - (other.time or 0)) <= _ONE_VISIT
        seen = self.bearing is not None and other.bearing is not None
        return at_once and seen and apart(self.bearing or 0, other.bearing or 0) < SAME_SEAT


class Sight(Protocol):
    """What one picture shows of the cells in and beside a board."""

    @property
    def cells(self) -> Collection[Cell]: ...

    def misfit(self, cell: Cell, stack: Stack) -> float:
        """A tile that the match does not know is like whatever is seen."""

    def number(self, cell: Cell) -> int:
        """For a new tile there."""

    def arrival(self, cell: Cell) -> Arrival:
        return Arrival()


class TileView(View):
    """Each game says which steps it has, and how odd they are."""

    stacking = False

    def __init__(self, match: Played, sight: Sight, premise: Sequence[Entry] = (), oddness: float = 0) -> None:
        self.premise, self._sight, self._misfit = list(premise), sight, cache(sight.misfit)
        self._match = match.after(self.premise)
        table = {cell: tuple(stack) for cell, stack in self._match.state.table.items()}
        misfits = {cell: self._misfit(cell, table.get(cell, ())) for cell in sight.cells}
        self._odd = sorted(cell for cell, misfit in misfits.items() if misfit > ODD)
        self.opening = Story(self, (), table, None, sum(misfits.values()), oddness)

    def _gain(self, story: Story, cell: Cell, stack: Stack) -> float:
        return self._misfit(cell, story.table.get(cell, ())) - self._misfit(cell, stack)

    def _lays(self, story: Story) -> Iterator[tuple[Step, float]]:
        laid = {step.tile for step in story.steps}
        for cell in self._odd:
            new = (self.stacking or cell not in story.table) and (tile := self._sight.number(cell)) not in laid
            if new and (gain := self._gain(story, cell, (*story.table.get(cell, ()), tile))) > ODD:
                yield Step(tile, None, cell), gain

    def _judged(self, story: Story, step: Step) -> tuple[Any, float]:
        """The game after the step, and what the rules have against that."""
        return None, 0

    def after(self, story: Story, step: Step) -> tuple[Mapping[Cell, Stack], Any, float]:
        table = {**story.table, step.end: (*story.table.get(step.end, ()), step.tile)}
        if step.start and (left := table.pop(step.start)[:-1]):
            table[step.start] = left
        ends = (each.end for each in (*story.steps, step))  # no hand is known where a piece only stopped on its way
        *earlier, hand = (self._sight.arrival(end) if end in self._odd else Arrival() for end in ends)
        later = (other for other in earlier if hand.time and other.time and hand.time < other.time)
        game, oddness = self._judged(story, step)
        vague = [hand.glimpsed or hand.may_be(each) for each in later]
        return table, game, oddness + sum(_MAYBE_BACKWARDS if each else _BACKWARDS for each in vague)
