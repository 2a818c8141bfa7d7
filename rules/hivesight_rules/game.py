"""What hivesight needs to know about a game."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from types import MappingProxyType
from typing import Any, Protocol

from hivesight_rules.doubts import gathered
from hivesight_rules.edition import usual_edition
from hivesight_rules.errors import BadRequestError
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import Board, Doubt, Reading, Tile
from hivesight_rules.summary import summarise

RENDERS_ONLY = "This game's reader has met renders only, never the real parts."


@dataclass(frozen=True)
class Judgement:
    boards: tuple[Board, ...]
    loose: tuple[Tile, ...]
    doubts: tuple[Doubt, ...] = ()
    notes: tuple[str, ...] = ()
    dormant: tuple[Doubt, ...] = ()  # those of the table's doubts that cannot change the result under these options
    mode: str | None = None  # that it was judged in, for a game that has modes


class Game(Protocol):
    """All that the rest of the program may ask of a game. Each has a subclass in the `rulebook` of its folder."""

    name: str
    title: str
    vision: str  # the package that reads and follows it: only a name, so that judging loads no vision code
    records: str  # likewise, the module whose `record(options)` keeps its matches
    has_modes: bool = False
    scored: bool = True  # played for points
    has_deck: bool = False  # of cards, which the players' phones can stand in for
    # Its tiles are the cells of the edition's board: none can be added or removed, and there is no artwork to learn.
    printed_board: bool = False
    learned: Mapping[str, tuple[str, ...]] = MappingProxyType({})  # by kind, the labels that a set can learn
    own_doubts: tuple[str, ...] = ()  # the codes of those that `judge` raises, and so raises anew for a saved reading

    def parse_tile(self, tile: Tile, fields: dict[str, Any]) -> Tile:
        """Adds the game's own fields to a tile that was typed or saved."""

    def judge(self, table: Tabletop[Any], options: Options) -> Judgement: ...

    def summary_lines(self, reading: Reading) -> Iterator[str]: ...

    def summary(self, reading: Reading) -> str:
        return summarise(reading, self.title, self.summary_lines(reading))

    def renamed(self, tile: Tile, names: Mapping[str, str]) -> Tile:
        """The tile with other names for some of its symbols, in a game whose tiles have any."""
        return tile

    def stroke(self, tile: Tile, side: int, pen: str | None, start: bool) -> Callable[[Tile], Tile]:
        """What setting the pen on one side of that tile makes of each tile, in a game that is drawn."""
        raise BadRequestError("Only a BeeRush sheet has strokes.")

    def seats(self, options: Options, named: bool) -> range:
        """How many may play a match, whose sides may be `named`."""

    def in_tournaments(self, options: Options) -> dict[str, Any]:
        """What a tournament adds to the setup of its matches. Raises if such a match has no winner."""
        return {}

    def difference(self, before: Reading, after: Reading, to_move: str | None) -> Any:
        """What was played between two readings, with no match to go by: one of `vocabulary.Difference`."""
        raise BadRequestError("Both readings must be of Hive, or both of BeeRush.")

    def reading(
        self, table: Tabletop[Any], options: Options, source: str | None, size: tuple[int, int] | None
    ) -> Reading:
        judged = self.judge(table, options)
        dormant, tiles = set(judged.dormant), [*chain(*(board.tiles for board in judged.boards), judged.loose)]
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
            doubts=gathered((*seen, *judged.doubts), tiles),
            dormant_doubts=tuple(replace(doubt, tile=None) for doubt in judged.dormant),
            notes=judged.notes,
            edition=options.edition.document if self.printed_board and options.edition != usual_edition() else None,
            worded=self.summary,
        )
