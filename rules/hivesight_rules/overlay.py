"""Two pictures of one board each have their own origin, their own turn and their own names for what is printed."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

from hivesight_rules.hexgrid import Cell, turned

T = TypeVar("T", bound=Hashable)


@dataclass(frozen=True)
class Overlay:
    turns: int
    shift: Cell

    def __call__(self, cell: Cell) -> Cell:
        q, r = turned(cell, self.turns)
        return q + self.shift[0], r + self.shift[1]

    def sides(self, own: tuple[T, ...]) -> tuple[T, ...]:
        """What is on a cell's six sides, in the order that they have where it lands."""
        return own[-self.turns :] + own[: -self.turns]


def overlays(cells: Collection[Cell], onto: Collection[Cell], spare: int = 0) -> Iterator[Overlay]:
    """Each way to lay `cells` onto the others, so that at most `spare` of them land elsewhere. Unturned ones first."""
    spare = min(spare, len(cells) - 1)
    # A shift keeps cells in their order, so the first cell that two boards share is among the first few of each.
    anchors = sorted(onto)[: max(len(onto) - len(cells) + spare + 1, 0)]
    for turns in range(6):
        spun = sorted(turned(cell, turns) for cell in cells)
        for dq, dr in sorted({(to[0] - at[0], to[1] - at[1]) for at, to in product(spun[: spare + 1], anchors)}):
            if sum((q + dq, r + dr) not in onto for q, r in spun) <= spare:
                yield Overlay(turns, (dq, dr))


def renaming(pairs: Iterable[tuple[T, T]]) -> dict[T, T]:
    """From one picture's names to the other's, one to one, as most of the places in both have them."""
    names: dict[T, T] = {}
    for (old, new), _ in Counter(pairs).most_common():
        if old not in names and new not in names.values():
            names[old] = new
    return names
