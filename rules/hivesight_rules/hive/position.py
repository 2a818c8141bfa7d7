"""What can be said of a position without its history, as a photo shows it: with unknown pieces under the stacks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum

from hivesight_rules.hexgrid import Cell, groups, neighbours
from hivesight_rules.hive.movement import Stacks
from hivesight_rules.hive.pieces import (
    CLIMBERS,
    COLOURS,
    EXPANSIONS,
    IN_BOX,
    QUEEN_DUE_BY,
    UNKNOWN,
    describe,
    insects_in,
)
from hivesight_rules.hive.turn import Turn
from hivesight_rules.violation import Violation


class Status(StrEnum):
    IN_PROGRESS = "in-progress"
    WHITE_WINS = "white-wins"
    BLACK_WINS = "black-wins"
    DRAW = "draw"


def free_sides(stacks: Stacks, colour: str) -> int | None:
    """How many sides of a colour's queen are open, or None if she is not known to be in the hive."""
    queen = colour + "Q"
    cells = [cell for cell, stack in stacks.items() if queen in stack]
    return min((sum(other not in stacks for other in neighbours(cell)) for cell in cells), default=None)


def status(stacks: Stacks) -> Status:
    white_lost, black_lost = (free_sides(stacks, colour) == 0 for colour in COLOURS)
    if white_lost:
        return Status.DRAW if black_lost else Status.BLACK_WINS
    return Status.WHITE_WINS if black_lost else Status.IN_PROGRESS


def _known(stacks: Stacks) -> Counter[str]:
    return Counter(piece[:2] for stack in stacks.values() for piece in stack if piece != UNKNOWN)


def _queen_must_be_down(stacks: Stacks, colour: str) -> bool:
    """After four pieces she is due, and no piece has climbed before her."""
    climbed = any(piece[0] == colour for stack in stacks.values() for piece in stack[1:])
    return climbed or sum(count for kind, count in _known(stacks).items() if kind[0] == colour) >= QUEEN_DUE_BY


def _hiding(stacks: Stacks) -> list[Cell]:
    """The stacks whose bottom piece, the only one that can be a queen, is unknown."""
    return sorted(cell for cell, stack in stacks.items() if stack[0] == UNKNOWN)


def _missing_queens(stacks: Stacks) -> list[str]:
    return [c + "Q" for c in COLOURS if free_sides(stacks, c) is None and _queen_must_be_down(stacks, c)]


def may_be_buried(stacks: Stacks, reserves: Iterable[str]) -> dict[Cell, list[list[str]]]:
    """For each stack, from the bottom up, the kinds that each piece below the top can be in a legal game."""
    seen = _known(stacks) + Counter(reserves)
    spare = [c + i for c in COLOURS for i in insects_in(EXPANSIONS) if seen[c + i] < IN_BOX[i]]
    queens = [queen for queen in _missing_queens(stacks) if queen in spare]
    bottoms = queens if len(queens) >= len(_hiding(stacks)) else spare
    above = [kind for kind in spare if kind[1] in CLIMBERS]
    return {
        cell: [[piece] if piece != UNKNOWN else above if level else bottoms for level, piece in enumerate(stack[:-1])]
        for cell, stack in stacks.items()
        if len(stack) > 1
    }


def deduced(stacks: Stacks, reserves: Iterable[str]) -> Stacks:
    """The position with each buried piece filled in that can be only one thing."""
    options = may_be_buried(stacks, reserves)
    sole = Counter(kinds[0] for levels in options.values() for kinds in levels if len(kinds) == 1)
    tops = Counter(stack[-1] for stack in stacks.values())
    fits = {kind for kind, count in sole.items() if count + tops[kind] <= IN_BOX[kind[1]]}

    def filled(cell: Cell) -> list[str]:
        below = zip(options.get(cell, ()), stacks[cell], strict=False)
        return [
            *(kinds[0] if len(kinds) == 1 and kinds[0] in fits else piece for kinds, piece in below),
            stacks[cell][-1],
        ]

    return {cell: filled(cell) for cell in stacks}


def may_hide_a_ringed_queen(stacks: Stacks) -> bool:
    hidden_queen = any(free_sides(stacks, colour) is None for colour in COLOURS)
    return hidden_queen and any(all(other in stacks for other in neighbours(cell)) for cell in _hiding(stacks))


def violations(stacks: Stacks, reserves: Iterable[str] = ()) -> Iterator[Violation]:
    """What no game could have led to, whatever the unknown pieces are."""
    for group in groups(stacks)[1:]:
        yield Violation("split-hive", tuple(group), "These pieces do not touch the rest of the hive.")
    places = defaultdict(list)
    for cell, stack in sorted(stacks.items()):
        for level, piece in enumerate(stack):
            if piece != UNKNOWN:
                places[piece].append(cell)
                if level and piece[1] not in CLIMBERS:
                    yield Violation("cannot-climb", (cell,), f"The {describe(piece)} cannot end a move on top.")
    for piece, cells in places.items():
        if len(cells) > (limit := IN_BOX[piece[1]]):
            message = f"The {describe(piece)} is in play {len(cells)} times, but the box holds {limit}."
            yield Violation("too-many", tuple(cells), message)
    missing, reserves = _missing_queens(stacks), set(reserves)
    for queen in missing:
        if queen in reserves or len(set(missing) - reserves) > len(_hiding(stacks)):
            own = sorted(cell for cell, stack in stacks.items() if stack[-1][0] == queen[0])
            yield Violation("queen-due", tuple(own), f"The {describe(queen)} is due: she had to be down by now.")


def turn_of(stacks: Stacks, reserves: Iterable[str], colour: str) -> Turn:
    """A turn under the boxed rules, with the expansions that are in view. No piece is known to be resting."""
    known, reserves = _known(stacks), list(reserves)
    expansions = "".join(kind[1] for kind in (*known, *reserves))
    hidden = colour + "Q" in _missing_queens(stacks) and colour + "Q" not in reserves and bool(_hiding(stacks))
    known[colour + "Q"] += hidden
    hand = [colour + insect for insect in insects_in(expansions) if known[colour + insect] < IN_BOX[insect]]
    placed = sum(count for kind, count in known.items() if kind[0] == colour)
    return Turn(stacks, colour, hand, placed + 1, known[colour + "Q"] > 0)
