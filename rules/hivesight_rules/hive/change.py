"""The move between two positions, as two photos give them, where no match tells their history."""

from collections.abc import Iterable
from typing import NamedTuple

from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive.movement import Stacks
from hivesight_rules.hive.pieces import UNKNOWN, rival
from hivesight_rules.hive.position import Status, status, turn_of
from hivesight_rules.hive.turn import Move
from hivesight_rules.overlay import overlays
from hivesight_rules.violation import Violation


class Change(NamedTuple):
    move: Move | None  # in the cells of the earlier position; None if nothing moved
    by: str | None  # the colour that played it
    objection: Violation | None


def _moves(before: Stacks, after: Stacks) -> list[Move | None]:
    """The one move that makes `after` of `before` in the same cells, if there is one."""
    growth: dict[int, list[Cell]] = {-1: [], 0: [], 1: []}
    for cell in before.keys() | after.keys():
        old, new = before.get(cell, ()), after.get(cell, ())
        if abs(len(new) - len(old)) > 1 or any(
            a != b and UNKNOWN not in (a, b) for a, b in zip(old, new, strict=False)
        ):
            return []
        growth[len(new) - len(old)].append(cell)
    match growth[-1], growth[1]:
        case [], []:
            return [None]
        case [], [end]:
            return [Move(after[end][-1], None, end)]
        case [start], [end] if before[start][-1] == after[end][-1]:
            return [Move(after[end][-1], start, end)]
    return []


def changes(before: Stacks, after: Stacks, reserves: Iterable[str], colour: str | None = None) -> list[Change]:
    """Every single move that explains the two, legal ones first. There are several only in a symmetric position.

    `colour` is who was to move, if known. Otherwise a piece may have been moved by its owner or lifted by the rival.
    """
    found, reserves = [], list(reserves)
    laid = ({over(cell): stack for cell, stack in after.items()} for over in overlays(after, before, 1))
    for move in dict.fromkeys(move for stacks in laid for move in _moves(before, stacks)):
        if move is None:
            return [Change(None, None, None)]
        options = []
        for player in [colour] if colour else [move.piece[0], rival(move.piece[0])]:
            objection = turn_of(before, [*reserves, *[move.piece] * (move.start is None)], player).objection(move)
            if status(before) is not Status.IN_PROGRESS:
                objection = Violation("game-over", (move.end,), "The game was already over.")
            options.append(Change(move, player, objection))
        found.append(min(options, key=lambda change: change.objection is not None))
    return sorted(found, key=lambda change: change.objection is not None)
