"""A record for a position whose moves are not known, so that an engine or a site can take it up."""

import time
from dataclasses import replace

from hivesight_rules.errors import BadRequestError, HivesightError
from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive import position
from hivesight_rules.hive.judging import reserves_of, stacks_of
from hivesight_rules.hive.movement import Stacks
from hivesight_rules.hive.pieces import EXPANSIONS, UNKNOWN, describe
from hivesight_rules.hive.retrace import SECONDS, Retraced, retrace
from hivesight_rules.hive.transcript import Checked, check, written
from hivesight_rules.reading import HiveBoard, Reading

_EXCHANGED = "The black pieces must have started. Sites and engines call them White, so the colours are exchanged."


class NoRecordError(HivesightError):
    """No legal game was found that leads to a position."""

    code, status = "no-record", 422


def _place(cell: Cell, stack: list[str]) -> str:
    return "the {} on {},{}".format("piece" if stack[-1] == UNKNOWN else describe(stack[-1]), *cell)


def _known_stacks(reading: Reading) -> Stacks:
    if not reading.boards or not isinstance(board := reading.boards[0], HiveBoard):
        raise BadRequestError("This reading is not of Hive.")
    if board.violations:
        raise NoRecordError(f"No legal game leads to this position. {board.violations[0].message}", reason="impossible")
    stacks = position.deduced(stacks_of(board.tiles), reserves_of(reading.loose))
    if hiding := [_place(cell, list(stack)) for cell, stack in stacks.items() if UNKNOWN in stack]:
        raise BadRequestError(f"Say what lies under {' and '.join(hiding)}.", reason="buried")
    return stacks


def made_up(
    reading: Reading, to_move: str, all_expansions: bool = False, seconds: float = SECONDS
) -> tuple[Retraced, Checked]:
    """Without `all_expansions`, the game has those that are in view."""
    stacks, deadline = _known_stacks(reading), time.monotonic() + seconds
    insects = {piece[1] for pieces in (*stacks.values(), reserves_of(reading.loose)) for piece in pieces}
    expansions = "".join(letter for letter in EXPANSIONS if all_expansions or letter in insects)
    if not (found := retrace(stacks, to_move, expansions, seconds=seconds)):
        in_time = f" within {seconds:g} s" * (time.monotonic() >= deadline)
        raise NoRecordError(f"No legal game that leads to this position was found{in_time}. Is the side to move right?")
    notes = ["These moves are made up. They reach the position, but are not those that were played."]
    notes += [_EXCHANGED] * found.exchanged + ["The reading is not sure: check the position."] * (not reading.sure)
    tags = {"Event": "Made-up moves to a position", "MadeUp": str(len(found.game.history))}
    return found, check(replace(written(found.game), tags=tags, notes=tuple(notes)))
