"""Tiles, and the joints between them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from hivesight_rules.hexgrid import Cell, neighbour, neighbours, opposite
from hivesight_rules.violation import Violation

TILES_IN_BOX = 52
MOST_PLAYERS = 6
CORE_POINTS = 5


class Symbol(StrEnum):
    FLOWER = "flower"
    JAR = "jar"
    HIVE = "hive"
    DIPPER = "dipper"
    BEAR = "bear"
    BEE = "bee"


class Power(StrEnum):
    DOUBLE = "double"
    STEAL = "steal"
    EXTRA = "extra"
    WILD = "wild"


class Mode(StrEnum):
    WORKER_BEE = "worker-bee"
    BIG = "big"
    PUZZLE = "puzzle"


class HouseRule(StrEnum):
    REMOVED_IS_FREE = "removed-is-free"
    ONLY_TIPS_ARE_SINGLE = "only-tips-are-single"
    UNUSED_TO_NEAREST = "unused-to-nearest"


@dataclass(frozen=True)
class Tile:
    edges: tuple[Symbol, ...]
    power: Power | None = None


Comb = Mapping[Cell, Tile]


class Joint(NamedTuple):
    """One side of a cell, and with it the side of the neighbour that it touches."""

    cell: Cell
    side: int

    @property
    def other(self) -> Cell:
        return neighbour(self.cell, self.side)

    @property
    def cells(self) -> tuple[Cell, Cell]:
        return self.cell, self.other

    @property
    def flanks(self) -> tuple[Cell, Cell]:
        """The two cells that touch both tiles."""
        return neighbour(self.cell, self.side - 1), neighbour(self.cell, self.side + 1)

    def beyond(self, cell: Cell) -> list[Cell]:
        """The other five neighbours of one of the joint's cells."""
        return [other for other in neighbours(cell) if other not in self.cells]

    def symbols(self, comb: Comb) -> tuple[Symbol, Symbol]:
        return comb[self.cell].edges[self.side], comb[self.other].edges[opposite(self.side)]

    def matches(self, comb: Comb) -> bool:
        """Whether the printed symbols match, with no power."""
        here, there = self.symbols(comb)
        return here == there or Symbol.BEE in (here, there)

    def mismatch(self, comb: Comb) -> Violation:
        return Violation("mismatch", self.cells, "A {} touches a {}.".format(*self.symbols(comb)))


def joints(cells: Collection[Cell]) -> list[Joint]:
    return [Joint(cell, side) for cell in sorted(cells) for side in range(3) if neighbour(cell, side) in cells]


def ringed(cell: Cell, cells: Collection[Cell]) -> bool:
    return cell in cells and all(other in cells for other in neighbours(cell))
