"""The reading: the one result that passes between vision, the rules, the score sheet and the drawing.

Pixels are those of the upright photo at full size. `docs/reading.md` describes every field.
"""

import json
from collections.abc import Callable
from dataclasses import InitVar, dataclass, field, fields
from typing import Any

from hivesight_rules.hexgrid import Cell
from hivesight_rules.radioactive_bees.surface import Award
from hivesight_rules.violation import Violation

SCHEMA = 1
RULINGS = 2  # a saved reading that names none was judged by the first, under which a removed tile was free
Point = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Tile:
    center: Point | None = None
    cell: Cell | None = None
    confidence: float | None = None
    corners: tuple[Point, ...] | None = None


@dataclass(frozen=True)
class GroupPlace:
    """Where a tile lies in a group that other options could make a comb, so that changing them loses nothing."""

    number: int  # shared by the group's tiles
    cell: Cell
    comb: bool = False  # whether the group is a comb beyond doubt, which only the options left out


@dataclass(frozen=True, kw_only=True)
class HoneycombsTile(Tile):
    edges: tuple[str, ...] | None = None  # None for a tile that lies face down
    power: str | None = None
    group: GroupPlace | None = None


@dataclass(frozen=True, kw_only=True)
class HiveTile(Tile):
    piece: str | None = None
    height: int = 1
    under: tuple[str | None, ...] = ()  # from the bottom up, as the user says; None where unknown
    drawing: int | None = None  # pieces that seem to bear the same one share a number, whatever their colours


@dataclass(frozen=True, kw_only=True)
class RadioactiveBeesTile(Tile):
    """One cell of the top surface."""

    owner: str | None = None
    bee: bool = False
    rings: int = 0
    part_of: int | None = None  # cells of one laid tile share a number


@dataclass(frozen=True, kw_only=True)
class BeeRushTile(Tile):
    """One printed cell."""

    edges: tuple[str | None, ...] = (None,) * 6  # each side's pen
    signed: str | None = None  # the signer's pen
    colour: str | None = None  # printed in it
    starts: tuple[int, ...] = ()  # the sides that are starting strokes, as the user says


@dataclass(frozen=True, kw_only=True)
class Score:
    matches: int
    cores: int
    removed: int
    unused: int
    forfeited: int
    total: int


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """The joints and tiles behind each count of a `Score`."""

    matches: tuple[tuple[Cell, Cell], ...]
    cores: tuple[Cell, ...]
    removed: tuple[Cell, ...]
    forfeited: tuple[tuple[Cell, Cell], ...]


@dataclass(frozen=True, kw_only=True)
class HoneycombsBoard:
    tiles: tuple[HoneycombsTile, ...]
    score: Score
    explanation: Explanation
    legal: bool
    violations: tuple[Violation, ...]


@dataclass(frozen=True)
class HiveMove:
    piece: str
    start: Cell | None  # None places the piece
    end: Cell


@dataclass(frozen=True)
class Buried:
    cell: Cell
    candidates: tuple[tuple[str, ...], ...]  # for each piece below the top, from the bottom up


@dataclass(frozen=True, kw_only=True)
class HiveBoard:
    tiles: tuple[HiveTile, ...]
    status: str
    free_sides: dict[str, int | None]  # of each colour's queen
    pinned: tuple[Cell, ...]
    buried: tuple[Buried, ...]
    moves: tuple[HiveMove, ...] | None  # only when the side to move is given
    legal: bool
    violations: tuple[Violation, ...]


@dataclass(frozen=True, kw_only=True)
class RadioactiveBeesBoard:
    tiles: tuple[RadioactiveBeesTile, ...]
    awards: tuple[Award, ...]
    queens: tuple[Cell, ...]  # once this round's rings are given
    legal: bool
    violations: tuple[Violation, ...]


@dataclass(frozen=True)
class Signature:
    cell: Cell
    pen: str
    colour: str  # that the cell counts as


@dataclass(frozen=True, kw_only=True)
class BeeRushBoard:
    tiles: tuple[BeeRushTile, ...]
    strokes: dict[str, int]  # by pen
    closed: tuple[Cell, ...]
    nearly_closed: tuple[Cell, ...]  # one stroke from it
    signed: tuple[Signature, ...]
    winner: str | None
    legal: bool
    violations: tuple[Violation, ...]


@dataclass(frozen=True, kw_only=True)
class PlainBoard:
    """What every board has. A further game's own can be a subclass."""

    tiles: tuple[Tile, ...]
    legal: bool
    violations: tuple[Violation, ...]


Board = HoneycombsBoard | HiveBoard | RadioactiveBeesBoard | BeeRushBoard | PlainBoard


@dataclass(frozen=True)
class Doubt:
    code: str
    center: Point | None
    message: str
    tile: int | None = None  # its place among the reading's `tiles`, if it is about one
    choices: tuple[str | int | None, ...] = ()  # the likeliest answers first
    cause: str | None = None  # the picture's fault, if that is to blame
    parts: tuple["Doubt", ...] = ()  # the doubts that it stands for, if several have one cause


def _fields(part: Any) -> dict[str, Any]:
    return {each.name: getattr(part, each.name) for each in fields(part)}


@dataclass(frozen=True, kw_only=True)
class Reading:
    schema: int = field(default=SCHEMA, init=False)
    rulings: int = field(default=RULINGS, init=False)
    source: str | None
    game: str
    mode: str | None
    players: int | None
    dealt: int | None
    house_rules: tuple[str, ...]
    to_move: str | None
    size: tuple[int, int] | None
    boards: tuple[Board, ...]
    loose: tuple[HoneycombsTile | HiveTile | Tile, ...]
    sure: bool = field(init=False)  # whether the result needs no human check
    doubts: tuple[Doubt, ...]
    dormant_doubts: tuple[Doubt, ...] = ()  # those that would count under other options
    notes: tuple[str, ...]
    timings_ms: dict[str, float] = field(default_factory=dict, compare=False)
    edition: dict[str, Any] | None = None  # the keys of the edition file that it was judged by, if any
    # Its game's way to word it. This is no field, so it is neither saved nor compared, but `replace` carries it over.
    worded: InitVar[Callable[["Reading"], str]] = repr

    def __post_init__(self, worded: Callable[["Reading"], str]) -> None:
        vars(self).update(sure=not self.doubts, worded=worded)

    def __str__(self) -> str:
        """The short summary that `hivesight read` prints."""
        return vars(self)["worded"](self)

    @staticmethod
    def _drawn(reading: "Reading") -> bytes | None:
        """The rules cannot draw. The public package puts its own function here."""
        return None

    def _repr_jpeg_(self) -> bytes | None:
        """How a notebook shows it."""
        return Reading._drawn(self)

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """Every tile: those of each board, then the loose ones."""
        return (*(tile for board in self.boards for tile in board.tiles), *self.loose)

    def to_json(self) -> str:
        """One line of JSON, as `hivesight read --json` prints it and `hivesight score` takes it."""
        return json.dumps(self, default=_fields)

    def to_dict(self) -> dict[str, Any]:
        """The same as `to_json`, as plain dictionaries and lists."""
        return dict(json.loads(self.to_json()))
