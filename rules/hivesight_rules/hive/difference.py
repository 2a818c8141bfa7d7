"""The move between two readings of Hive."""

from dataclasses import dataclass
from typing import Literal

from hivesight_rules.errors import BadRequestError
from hivesight_rules.hive.change import changes
from hivesight_rules.hive.judging import reserves_of, stacks_of
from hivesight_rules.hive.pieces import COLOURS, describe
from hivesight_rules.hive.position import deduced
from hivesight_rules.reading import HiveBoard, HiveMove, Reading
from hivesight_rules.violation import Violation


@dataclass(frozen=True)
class MoveVerdict:
    change: Literal["move", "none", "unexplained"]
    move: HiveMove | None  # in the cells of the earlier reading
    by: str | None
    legal: bool | None
    violations: tuple[Violation, ...]
    sure: bool
    message: str


def _hive(reading: Reading) -> HiveBoard:
    if not isinstance(board := reading.boards[0], HiveBoard):
        raise BadRequestError("Both readings must be of Hive, or both of BeeRush.")
    return board


def move_between(before: Reading, after: Reading, to_move: str | None) -> MoveVerdict:
    reserves = reserves_of(before.loose)
    earlier, later = stacks_of(_hive(before).tiles), stacks_of(_hive(after).tiles)
    found = changes(deduced(earlier, reserves), later, reserves, to_move) or changes(earlier, later, reserves, to_move)
    if not found:
        message = "No single move leads from the first position to the second: there were more, or a piece was misread."
        return MoveVerdict("unexplained", None, None, None, (), False, message)
    (move, by, objection), sure = found[0], before.sure and after.sure
    if move is None or by is None:
        return MoveVerdict("none", None, None, None, (), sure, "The position is the same: a pass, or no move yet.")
    player, piece, end = COLOURS[by].title(), describe(move.piece), "{},{}".format(*move.end)
    if move.start is None:
        message = f"{player} placed the {piece} on {end}."
    else:
        start = "{},{}".format(*move.start)
        message = f"{player} {'moved' if by == move.piece[0] else 'lifted'} the {piece} from {start} to {end}."
    message += f" That is not legal. {objection.message}" if objection else " That is legal."
    if not objection and found[-1].objection:
        sure, message = False, message + " The position is symmetric, so an illegal move would explain it too."
    return MoveVerdict("move", HiveMove(*move), by, not objection, (objection,) if objection else (), sure, message)
