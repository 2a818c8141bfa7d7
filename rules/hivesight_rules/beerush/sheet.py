"""What is drawn on a BeeRush sheet, apart from the game around it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from hivesight_rules import hexgrid
from hivesight_rules.hexgrid import Cell
from hivesight_rules.violation import Violation

Edge = tuple[Cell, Cell]  # the cells on its two sides, in order; one may be off the board
UNPRINTED = "white"  # the colour of a plain cell among coloured ones
_KEPT = 8192  # edges whose neighbours are remembered: a replay asks for the same few hundred over and over


@lru_cache(_KEPT)
def edge_of(cell: Cell, side: int) -> Edge:
    other = hexgrid.neighbour(cell, side)
    return (cell, other) if cell < other else (other, cell)


def sides(cell: Cell) -> list[Edge]:
    return [edge_of(cell, side) for side in range(6)]


def edges_of(cells: Iterable[Cell]) -> list[Edge]:
    return sorted({edge for cell in cells for edge in sides(cell)})


@lru_cache(_KEPT)
def touching(edge: Edge) -> tuple[Edge, ...]:
    """The four edges that share an end with it."""
    cell, other = edge
    side = hexgrid.neighbours(cell).index(other)
    return tuple(edge_of(at, facing + step) for at, facing in ((cell, side), (other, side + 3)) for step in (-1, 1))


@dataclass
class Sheet:
    cells: tuple[Cell, ...]
    strokes: dict[Edge, str] = field(default_factory=dict)  # each one's pen
    signed: dict[Cell, str] = field(default_factory=dict)  # the signer's pen
    printed: dict[Cell, str] = field(default_factory=dict)  # the colours of coloured cells
    starts: set[Edge] = field(default_factory=set)  # the starting strokes, where they are known
    untouched: set[Cell] = field(default_factory=set)  # in a later look: where nothing can have changed

    def copy(self) -> "Sheet":
        return replace(self, strokes=dict(self.strokes), signed=dict(self.signed), starts=set(self.starts))

    def missing(self, cell: Cell) -> list[Edge]:
        return [edge for edge in sides(cell) if edge not in self.strokes]

    def lacking(self, count: int) -> list[Cell]:
        """The cells that lack exactly so many sides: 0 gives the closed ones."""
        return [cell for cell in self.cells if len(self.missing(cell)) == count]

    def locked(self, edge: Edge) -> bool:
        return any(cell in self.signed for cell in edge)

    def colour(self, cell: Cell) -> str:
        """Of a signed cell."""
        return self.printed.get(cell, UNPRINTED) if self.printed else self.signed[cell]

    def winners(self, cells_to_win: int) -> list[str]:
        """The pens that have signed enough closed cells of one colour. In play there is at most one."""
        counts = Counter((pen, self.colour(cell)) for cell, pen in self.signed.items() if not self.missing(cell))
        return sorted({pen for (pen, _), count in counts.items() if count >= cells_to_win})

    def violations(self, cells_to_win: int) -> Iterator[Violation]:
        for cell in self.signed:
            if self.missing(cell):
                yield Violation("signed-open", (cell,), "A signed cell must have all six sides.")
        if len(winners := self.winners(cells_to_win)) > 1:
            cells = tuple(cell for cell, pen in self.signed.items() if pen in winners)
            message = f"The game ends with the first win, but {' and '.join(winners)} each have enough cells."
            yield Violation("two-winners", cells, message)
