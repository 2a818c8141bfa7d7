"""What a match asks of its game: to replay a log, and to turn a tap or a photo into entries."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from hivesight_rules.errors import ConflictError, IllegalMoveError
from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.log import Entry
from hivesight_rules.match.state import State
from hivesight_rules.reading import Reading
from hivesight_rules.violation import Violation

if TYPE_CHECKING:
    from hivesight_rules.match.match import Match
    from hivesight_rules.match.setup import Setup


class WhichTileError(ConflictError):
    """What was played cannot be told from the photo."""

    code = "which-tile"


class NothingMovedError(WhichTileError):
    def __init__(self, message: str) -> None:
        super().__init__(message, reason="nothing-moved")


def refusal(violation: Violation) -> IllegalMoveError:
    """For a move that was typed or tapped, and is against the rules."""
    return IllegalMoveError(violation.message, rule=violation.rule, cells=violation.cells)


@dataclass(frozen=True, kw_only=True)
class Shot:
    """What the user says about a photo. All of it is optional, and each game heeds what applies to it."""

    player: int | None = None  # who moved, or whose comb it is
    board: int = 0  # which comb of the reading
    owners: tuple[int | None, ...] = ()  # for a whole table: whose each comb is, in the reading's order
    round: int | None = None
    cell: Cell | None = None  # of the tile that was laid, in the reading's cells
    turn: str | None = None  # the kind of turn, in One Big Honeycomb
    position: bool = False  # it shows no move, only how play stands, or how a round ended
    untouched: frozenset[Cell] = frozenset()  # from a camera: the reading's cells where the record is to be believed


class Record(Protocol):
    move_type: type  # the dataclass of a move that is typed or tapped
    editable: Collection[str]  # the fields of a move that can be corrected

    def seats(self, setup: "Setup") -> range:
        """How many may play."""

    def replay(self, setup: "Setup", log: list[Entry]) -> State:
        """The moves and totals, before any points that were added by hand and any result that was declared."""

    def enter(self, match: "Match", move: Any) -> list[Entry]:
        """The entries for one of `move_type`."""

    def from_photo(self, match: "Match", reading: Reading, shot: Shot) -> list[Entry]:
        """The entries for what a photo shows to have happened."""

    def reread(self, match: "Match", first: int, reading: Reading, shot: Shot) -> list[Entry]:
        """The same for a corrected photo, whose entries begin at number `first`."""
        return self.from_photo(match.until(first), reading, shot)

    def correct(self, match: "Match", move: int, changes: Entry) -> Entry:
        """The fields of the edit that makes those changes. None gives a field back to the rules."""
        reset = [name for name, value in changes.items() if value is None]
        return {name: value for name, value in changes.items() if value is not None} | (
            {"reset": reset} if reset else {}
        )

    def photo_options(self, setup: "Setup") -> dict[str, Any]:
        """What every photo of the match is judged by, as `judge_again` takes it."""
        return {}

    def board(self, match: "Match") -> list[Entry]:
        """What lies on each cell, to be drawn."""
        tops = {cell: match.state.labels.get(stack[-1], {}) for cell, stack in match.state.table.items()}
        return [
            {"cell": cell, "height": len(match.state.table[cell])}
            | {name: top[name] for name in ("piece", "edges", "power") if name in top}
            for cell, top in tops.items()
        ]

    def choices(self, match: "Match") -> Entry:
        """What a page needs in order to offer the next move."""
        return {}

    def secrets(self, match: "Match", player: int) -> dict[str, Any]:
        """What only this player may see."""
        return {}
