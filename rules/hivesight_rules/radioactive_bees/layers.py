"""The tiles on the board in one round, and where another may rest."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from hivesight_rules import hexgrid
from hivesight_rules.edition import BeesEdition
from hivesight_rules.hexgrid import Cell
from hivesight_rules.violation import Violation


@dataclass(eq=False)
class Tile:
    """One of a player's tiles. Its rings stay on it from round to round."""

    player: int
    shape: str
    rings: int = 0


@dataclass(frozen=True, eq=False)
class Laid:
    tile: Tile
    cells: tuple[Cell, ...]  # the bee's first
    layer: int  # 1 on the board


def cells_of(shape: tuple[Cell, ...], bee: Cell, turn: int) -> tuple[Cell, ...]:
    """Where a shape lies with its bee on `bee`, after `turn` sixths of a clockwise turn about it."""
    return tuple((bee[0] + q, bee[1] + r) for q, r in (hexgrid.turned(cell, turn) for cell in shape))


@lru_cache(64)
def _on_board(board: tuple[Cell, ...], shape: tuple[Cell, ...]) -> tuple[tuple[int, tuple[Cell, ...]], ...]:
    """The turn and the cells of each way to lay a shape, once: a line turned half round is the same line."""
    turns = {frozenset(cells_of(shape, (0, 0), turn)): turn for turn in reversed(range(6))}
    ways = ((turn, cells_of(shape, bee, turn)) for bee in board for turn in sorted(turns.values()))
    return tuple((turn, cells) for turn, cells in ways if set(board).issuperset(cells))


class Layers:
    def __init__(self, edition: BeesEdition) -> None:
        self.laid: list[Laid] = []
        self.top: dict[Cell, Laid | None] = dict.fromkeys(edition.board)
        self._edition, self._heights = edition, dict.fromkeys(edition.board, 0)

    def on_board(self, shape: str) -> tuple[tuple[int, tuple[Cell, ...]], ...]:
        return _on_board(self._edition.board, self._edition.shapes[shape])

    def height(self, cell: Cell) -> int:
        return self._heights[cell]

    def objection(self, shape: str, cells: tuple[Cell, ...]) -> Violation | None:
        """Why a tile cannot rest there."""
        if not all(cell in self.top for cell in cells):
            return Violation("off-board", cells, "The tile must lie wholly on the board.")
        if len({self.height(cell) for cell in cells}) > 1:
            return Violation("gap", cells, "The tile must lie flat, with no gap under any part of it.")
        below, *others = {self.top[cell] for cell in cells}
        if below is None or others:
            return None
        if below.tile.shape == shape:
            return Violation("same-shape", cells, "A tile may not exactly cover a tile of its own shape.")
        return Violation("one-support", cells, "An upper tile must rest on at least two different tiles.")

    def places(self, shape: str, below: float = math.inf) -> Iterator[tuple[int, int, Cell]]:
        """The layer, the turn and the bee's cell of everywhere that a shape can rest, on a layer lower than `below`."""
        heights = self._heights
        for turn, cells in self.on_board(shape):
            level = below - 1 > heights[cells[0]] == heights[cells[1]] == heights[cells[-1]]
            if level and not self.objection(shape, cells):
                yield heights[cells[0]] + 1, turn, cells[0]

    def bees(self) -> dict[Cell, Tile]:
        """The uncovered bees."""
        return {cell: top.tile for cell, top in self.top.items() if top and top.cells[0] == cell}

    def lay(self, tile: Tile, cells: tuple[Cell, ...]) -> None:
        self.laid.append(Laid(tile, cells, self.height(cells[0]) + 1))
        self.top |= dict.fromkeys(cells, self.laid[-1])
        self._heights |= dict.fromkeys(cells, self.laid[-1].layer)

    def clear(self) -> None:
        self.laid, self.top, self._heights = [], dict.fromkeys(self.top), dict.fromkeys(self.top, 0)
