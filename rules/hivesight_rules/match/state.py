"""What a match's log comes to. None of it is stored."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.entries import Label
from hivesight_rules.violation import Violation


@dataclass(frozen=True)
class Move:
    id: int  # the number of its entry. One that is `implied` has none, and takes minus that of the move beside it
    time: float
    player: int
    points: int = 0
    violations: tuple[Violation, ...] = ()
    doubts: tuple[str, ...] = ()
    provisional: bool = False
    taken_back: bool = False  # it does not count, for whatever reason
    details: dict[str, Any] = field(default_factory=dict)  # the game's own fields

    @property
    def implied(self) -> bool:
        """Whether the rules alone made it, as a pass or a lost turn."""
        return self.id < 0

    @property
    def entry(self) -> int:
        """The number of the entry that it comes of."""
        return abs(self.id)


@dataclass(frozen=True)
class Adjustment:
    """Points that were added to a total by hand."""

    id: int
    player: int
    points: int
    reason: str
    struck: bool


@dataclass(frozen=True)
class Ending:
    """A person's word that the match is over."""

    id: int
    winners: list[int] | None  # None goes by the game


@dataclass(frozen=True)
class State:
    totals: list[int]
    moves: list[Move] = field(default_factory=list)
    finished: bool = False
    winners: list[int] = field(default_factory=list)
    table: dict[Cell, list[int]] = field(default_factory=dict)  # the tiles that lie there, by number, bottom first
    labels: dict[int, Label] = field(default_factory=dict)  # what each tile shows
    details: dict[str, Any] = field(default_factory=dict)  # the game's own fields
    due: int | None = None  # whose turn it is, in a game with turns
    adjustments: list[Adjustment] = field(default_factory=list)
    ending: Ending | None = None
    names: dict[int, str] = field(default_factory=dict)  # of tiles, in a game with a notation

    @cached_property
    def standing(self) -> list[Move]:
        return [move for move in self.moves if not move.taken_back]


@dataclass(frozen=True)
class Outcome:
    """Enough of a match for a list, or for its tournament."""

    version: int = 0
    name: str = ""
    mode: str | None = None
    sides: list[list[str]] = field(default_factory=list)
    totals: list[int] = field(default_factory=list)
    finished: bool = False
    winners: list[int] = field(default_factory=list)
    begun: bool = False  # it has a move or an ending
    declared: bool = False  # a person has ended it
    at_table: bool = False  # its players gave the result, through their table's code
    imported: bool = False  # from a record or a video, and so played elsewhere


def leaders(totals: list[int]) -> list[int]:
    return [player for player, total in enumerate(totals) if total == max(totals)]
