"""The tiles on the board in one round, and where another may rest."""

from collections.abc import Iterator
from dataclasses import dataclass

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


class Layers:
    def __init__(self, edition: BeesEdition) -> None:
        self.laid: list[Laid] = []
        self.top: dict[Cell, Laid | None] = dict.fromkeys(edition.board)
        self.on_board = {name: tuple(self._on_board(shape)) for name, shape in edition.shapes.items()}
        self._places: dict[str, list[tuple[int, int, Cell]]] = {}  # kept until the next tile

    def _on_board(self, shape: tuple[Cell, ...]) -> Iterator[tuple[int, tuple[Cell, ...]]]:
        """Each way to lay a shape once: a line turned half round is the same line."""
        turns = {frozenset(cells_of(shape, (0, 0), turn)): turn for turn in reversed(range(6))}
        for bee in self.top:
            for turn in sorted(turns.values()):
                if all(cell in self.top for cell in cells_of(shape, bee, turn)):
                    yield turn, cells_of(shape, bee, turn)

    def height(self, cell: Cell) -> int:
        return top.layer if (top := self.top[cell]) else 0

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

    def places(self, shape: str) -> list[tuple[int, int, Cell]]:
        """The layer, the turn and the bee's cell of everywhere that a shape can rest."""
        if shape not in self._places:
            heights = {cell: self.height(cell) for cell in self.top}
            self._places[shape] = [
                (heights[cells[0]] + 1, turn, cells[0])
                for turn, cells in self.on_board[shape]
                if heights[cells[0]] == heights[cells[1]] == heights[cells[-1]]
                and (heights[cells[0]] == 0 == max(map(heights.__getitem__, cells)) or not self.objection(shape, cells))
            ]
        return self._places[shape]

    def bees(self) -> dict[Cell, Tile]:
        """The uncovered bees."""
        return {cell: top.tile for cell, top in self.top.items() if top and top.cells[0] == cell}

    def lay(self, tile: Tile, cells: tuple[Cell, ...]) -> None:
        self.laid.append(Laid(tile, cells, self.height(cells[0]) + 1))
        self.top |= dict.fromkeys(cells, self.laid[-1])
        self._places = {}

    def clear(self) -> None:
        self.laid, self.top, self._places = [], dict.fromkeys(self.top), {}
