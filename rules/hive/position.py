"""A Hive position as a photo shows it: the top piece and the height of each stack."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from hivesight.rules.hexgrid import Cell, groups, neighbours
from hivesight.rules.violation import Violation

COLOURS = {"w": "white", "b": "black"}
INSECTS = {
    "Q": "queen",
    "S": "spider",
    "B": "beetle",
    "G": "grasshopper",
    "A": "ant",
    "M": "mosquito",
    "L": "ladybug",
    "P": "pillbug",
}
IN_BOX = {"Q": 1, "S": 2, "B": 2, "G": 3, "A": 3, "M": 1, "L": 1, "P": 1}  # for each colour
CLIMBERS = "BM"
_QUEEN_DUE_BY = 4


class Stack(NamedTuple):
    piece: str  # such as "wQ"
    height: int = 1


Position = Mapping[Cell, Stack]


class Status(StrEnum):
    IN_PROGRESS = "in-progress"
    WHITE_WINS = "white-wins"
    BLACK_WINS = "black-wins"
    DRAW = "draw"


def describe(piece: str) -> str:
    return f"{COLOURS[piece[0]]} {INSECTS[piece[1]]}"


def _ringed(position: Position) -> list[Stack]:
    return [stack for cell, stack in position.items() if all(other in position for other in neighbours(cell))]


def status(position: Position) -> Status:
    """Judged by the queens in view."""
    ringed = {stack.piece for stack in _ringed(position)}
    if "wQ" in ringed:
        return Status.DRAW if "bQ" in ringed else Status.BLACK_WINS
    return Status.WHITE_WINS if "bQ" in ringed else Status.IN_PROGRESS


def may_hide_a_ringed_queen(position: Position) -> bool:
    queens_in_view = {stack.piece for stack in position.values()} >= {"wQ", "bQ"}
    return not queens_in_view and any(stack.height > 1 for stack in _ringed(position))


def violations(position: Position) -> Iterator[Violation]:
    """What no game could have led to, whatever lies under the stacks."""
    for group in groups(position)[1:]:
        yield Violation("split-hive", tuple(group), "These pieces do not touch the rest of the hive.")
    places = defaultdict(list)
    for cell, stack in sorted(position.items()):
        places[stack.piece].append(cell)
        if stack.height > 1 and stack.piece[1] not in CLIMBERS:
            yield Violation("cannot-climb", (cell,), f"The {describe(stack.piece)} cannot end a move on top.")
    for piece, cells in places.items():
        if len(cells) > (limit := IN_BOX[piece[1]]):
            message = f"The {describe(piece)} is in play {len(cells)} times, but the box holds {limit}."
            yield Violation("too-many", tuple(cells), message)
    if all(stack.height == 1 for stack in position.values()):
        for colour, name in COLOURS.items():
            own = sorted(cell for cell, stack in position.items() if stack.piece[0] == colour)
            if len(own) >= _QUEEN_DUE_BY and colour + "Q" not in places:
                yield Violation("queen-due", tuple(own), f"The {name} queen had to be down by the fourth turn.")
