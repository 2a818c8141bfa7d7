"""What hivesight needs to know about a game."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

from hivesight.reading import Board, Doubt, Reading, Tile
from hivesight.rules.edition import usual_edition
from hivesight.table import Options, Table

RENDERS_ONLY = "This game's reader has met renders only, never the real parts."


@dataclass(frozen=True)
class Judgement:
    boards: tuple[Board, ...]
    loose: tuple[Tile, ...]
    doubts: tuple[Doubt, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Game:
    name: str
    has_modes: bool
    reader_module: str  # a name, so that judging loads no vision code
    parse_tile: Callable[[Tile, dict[str, Any]], Tile]  # adds the game's own fields to a typed tile
    judge: Callable[[Table[Any], Options], Judgement]
    own_doubts: tuple[str, ...]  # the codes of the doubts that `judge` raises, and so raises anew for a saved reading
    sheet: Callable[[Reading], Iterator[str]]
    # Its tiles are the cells of the edition's board: none can be added or removed, and there is no artwork to learn.
    printed_board: bool = False
    spelling: str | None = None  # of its title, where that does not follow from `name`

    @property
    def title(self) -> str:
        return self.spelling or self.name.replace("-", " ").title()

    def reader(self) -> ModuleType:
        """The module with the game's `read_table` and, unless its board is printed, `read_tile` and `examples`."""
        return import_module(self.reader_module)

    def reading(self, table: Table[Any], options: Options, source: str | None, size: tuple[int, int] | None) -> Reading:
        judged = self.judge(table, options)
        return Reading(
            source=source,
            game=self.name,
            mode=options.mode.value if self.has_modes else None,
            players=options.players,
            dealt=options.dealt,
            house_rules=tuple(rule.value for rule in options.house_rules),
            to_move=options.to_move,
            size=size,
            boards=judged.boards,
            loose=judged.loose,
            doubts=(*(doubt for doubt in table.doubts if doubt.code not in self.own_doubts), *judged.doubts),
            notes=judged.notes,
            edition=options.edition.document if self.printed_board and options.edition != usual_edition() else None,
        )
