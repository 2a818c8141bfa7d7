"""What a match's log comes to. Everything here is worked out from the log anew."""

from dataclasses import dataclass, field
from typing import Any

from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.log import Entry as Entry
from hivesight_rules.match.log import edits_in as edits_in
from hivesight_rules.match.log import in_order
from hivesight_rules.violation import Violation


@dataclass(frozen=True)
class Move:
    id: int  # the number of its entry; for a pass, which has none, minus that of the move before
    time: float
    player: int
    points: int = 0
    violations: tuple[Violation, ...] = ()
    doubts: tuple[str, ...] = ()
    provisional: bool = False
    taken_back: bool = False
    details: dict[str, Any] = field(default_factory=dict)  # the game's own fields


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
    labels: dict[int, dict[str, Any]] = field(default_factory=dict)  # what each tile shows
    details: dict[str, Any] = field(default_factory=dict)  # the game's own fields
    due: int | None = None  # whose turn it is, in a game with turns
    adjustments: list[Adjustment] = field(default_factory=list)
    ending: Ending | None = None

    @property
    def standing(self) -> list[Move]:
        return [move for move in self.moves if not move.taken_back]


def cell_of(pair: list[int]) -> Cell:
    return pair[0], pair[1]


def doubts_of(entry: Entry) -> tuple[str, ...]:
    return (entry["doubt"],) if entry.get("doubt") else ()


def since_start(log: list[Entry]) -> list[tuple[int, Entry]]:
    """Numbered entries from the last `start` on. A table is started anew when tiles are shuffled about before play."""
    entries = in_order(log)
    return entries[max((at for at, (_, entry) in enumerate(entries) if entry["kind"] == "start"), default=0) :]


def labels_in(log: list[Entry]) -> dict[int, Entry]:
    return {
        label["tile"]: label for _, entry in since_start(log) if entry["kind"] == "labels" for label in entry["tiles"]
    }


def relabelling(labels: list[Entry], known: dict[int, Entry]) -> list[Entry]:
    """One entry for those of the labels that differ from the `known` ones, or none."""
    changed = [label for label in labels if label != known.get(label["tile"])]
    return [{"kind": "labels", "tiles": changed}] if changed else []


def alerts(state: State, log: list[Entry]) -> list[int]:
    """The moves that someone should look at, and has not yet."""
    edits = edits_in(log)
    return [move.id for move in state.standing if (move.violations or move.doubts) and not edits[move.id].get("seen")]


def leaders(totals: list[int]) -> list[int]:
    return [player for player, total in enumerate(totals) if total == max(totals)]
