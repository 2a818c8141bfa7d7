"""What a game's log comes to. The log only grows, and everything here is worked out from it anew.

An entry is a JSON object with a `kind` and a `time`, and its number is its place in the log. `docs/live-api.md` lists
the kinds.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from hivesight_rules.hexgrid import Cell
from hivesight_rules.violation import Violation

Entry = dict[str, Any]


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
class State:
    totals: list[int]
    moves: list[Move] = field(default_factory=list)
    finished: bool = False
    winners: list[int] = field(default_factory=list)
    table: dict[Cell, list[int]] = field(default_factory=dict)  # the tiles that lie there, by number, bottom first
    labels: dict[int, dict[str, Any]] = field(default_factory=dict)  # what each tile shows
    details: dict[str, Any] = field(default_factory=dict)  # the game's own fields

    @property
    def standing(self) -> list[Move]:
        return [move for move in self.moves if not move.taken_back]


def cell_of(pair: list[int]) -> Cell:
    return pair[0], pair[1]


def since_start(log: list[Entry]) -> list[tuple[int, Entry]]:
    """Numbered entries from the last `start` on. A table is started anew when tiles are shuffled about before play."""
    start = max((number for number, entry in enumerate(log) if entry["kind"] == "start"), default=0)
    return list(enumerate(log))[start:]


def edits_in(log: list[Entry]) -> dict[int, Entry]:
    """The referee's last word on each field of each move."""
    edits = defaultdict[int, Entry](dict)
    for entry in log:
        if entry["kind"] == "edit":
            edits[entry["move"]] |= entry
    return edits


def labels_in(log: list[Entry]) -> dict[int, Entry]:
    return {
        label["tile"]: label for _, entry in since_start(log) if entry["kind"] == "labels" for label in entry["tiles"]
    }


def relabelling(labels: list[Entry], known: dict[int, Entry]) -> list[Entry]:
    """One entry for those of the labels that differ from the `known` ones, or none."""
    changed = [label for label in labels if label != known.get(label["tile"])]
    return [{"kind": "labels", "tiles": changed}] if changed else []


def leaders(totals: list[int]) -> list[int]:
    return [player for player, total in enumerate(totals) if total == max(totals)]
