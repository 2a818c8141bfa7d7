"""The entries of Honeycombs. A match may change its mode, so every mode reads them all."""

from dataclasses import dataclass

from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.entries import Entry
from hivesight_rules.violation import Violation

Faults = tuple[tuple[str, str], ...]  # each a rule and its message
Tiles = tuple[tuple[Cell, tuple[str, ...], str | None], ...]  # each a cell, its edges and its power


def violations_of(faults: Faults) -> tuple[Violation, ...]:
    return tuple(Violation(rule, (), text) for rule, text in faults)


def faults_of(violations: tuple[Violation, ...]) -> Faults:
    return tuple((each.rule, each.message) for each in violations)


@dataclass(frozen=True, kw_only=True)
class Lay(Entry):
    """A camera saw a tile come to One Big Honeycomb."""

    kind = "lay"
    tile: int
    cell: Cell
    bearing: float | None  # of the hand's seat, in degrees clockwise from the right
    glimpsed: bool | None = None  # in a time-lapse or a hurry, where the hand that is seen may be another's
    source: float | None = None  # the bearing of the place that it was taken from
    in_order: bool = True  # database 3 said this in place of a `doubt`


@dataclass(frozen=True, kw_only=True)
class Lift(Entry):
    kind = "lift"
    tile: int


@dataclass(frozen=True, kw_only=True)
class Position(Entry):
    """A photo of One Big Honeycomb with no move."""

    kind = "position"
    tiles: int | None = None
    comb: Tiles = ()
    strays: Tiles = ()  # mismatched tiles that had yet to come off


@dataclass(frozen=True, kw_only=True)
class TurnTaken(Position):
    """A turn of One Big Honeycomb that was typed or photographed, with its own points."""

    kind = "turn"
    player: int
    points: int
    turn: str | None
    legal: bool
    faults: Faults = ()
    power: str | None = None
    at: tuple[float, float] | None = None  # the tile's place in its photo
    after_lost_turn: bool | None = None  # the player before had a mismatch, which came off before any photo showed it


@dataclass(frozen=True)
class CombTile:
    cell: Cell | None
    edges: tuple[str, ...] | None
    power: str | None


@dataclass(frozen=True, kw_only=True)
class CombSeen(Entry):
    """A camera saw one player's comb change."""

    kind = "comb"
    player: int
    tiles: int
    total: int
    legal: bool
    complete: bool
    faults: Faults
    doubts: tuple[str, ...] = ()
    middle: tuple[int, int] = (0, 0)
    spare: bool = False  # tiles have lain beside it
    board: tuple[CombTile, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Score(Entry):
    """A comb's total, typed or photographed."""

    kind = "score"
    player: int | None
    round: int | None
    points: int
    tiles: int | None
    legal: bool
    faults: Faults = ()
    board: int | None = None
    at: tuple[float, float] | None = None  # the comb's middle in its photo


KINDS = Lay, Lift, Position, TurnTaken, CombSeen, Score
