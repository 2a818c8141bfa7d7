"""What hivesight needs to know about a game."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from hivesight_rules.edition import usual_edition
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import Board, Doubt, Reading, Tile

RENDERS_ONLY = "This game's reader has met renders only, never the real parts."


@dataclass(frozen=True)
class Judgement:
    boards: tuple[Board, ...]
    loose: tuple[Tile, ...]
    doubts: tuple[Doubt, ...] = ()
    notes: tuple[str, ...] = ()
    dormant: tuple[Doubt, ...] = ()  # those of the table's doubts that cannot change the result under these options
    mode: str | None = None  # that it was judged in, for a game that has modes


@dataclass(frozen=True)
class Game:
    name: str
    has_modes: bool
    parse_tile: Callable[[Tile, dict[str, Any]], Tile]  # adds the game's own fields to a typed tile
    judge: Callable[[Tabletop[Any], Options], Judgement]
    own_doubts: tuple[str, ...]  # the codes of the doubts that `judge` raises, and so raises anew for a saved reading
    sheet: Callable[[Reading], Iterator[str]]
    # Its tiles are the cells of the edition's board: none can be added or removed, and there is no artwork to learn.
    printed_board: bool = False
    spelling: str | None = None  # of its title, where that does not follow from `name`

    @property
    def title(self) -> str:
        return self.spelling or self.name.replace("-", " ").title()

    @property
    def vision(self) -> str:
        """The package that reads and follows it. It is only a name, so that judging loads no vision code."""
        return f"hivesight_vision.{self.name.replace('-', '_')}"

    def reading(
        self, table: Tabletop[Any], options: Options, source: str | None, size: tuple[int, int] | None
    ) -> Reading:
        judged = self.judge(table, options)
        dormant = set(judged.dormant)
        seen = (doubt for doubt in table.doubts if doubt.code not in self.own_doubts and doubt not in dormant)
        return Reading(
            source=source,
            game=self.name,
            mode=judged.mode,
            players=options.players,
            dealt=options.dealt,
            house_rules=tuple(rule.value for rule in options.house_rules),
            to_move=options.to_move,
            size=size,
            boards=judged.boards,
            loose=judged.loose,
            doubts=(*seen, *judged.doubts),
            dormant_doubts=judged.dormant,
            notes=judged.notes,
            edition=options.edition.document if self.printed_board and options.edition != usual_edition() else None,
        )
