"""One turn: every legal move, and the reason against any other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hivesight_rules.hexgrid import Cell, neighbours
from hivesight_rules.hive import movement
from hivesight_rules.hive.movement import Stacks
from hivesight_rules.hive.pieces import COLOURS, IN_BOX, INSECTS, QUEEN_DUE_BY, describe
from hivesight_rules.violation import Violation

_HOW = {
    "Q": "The queen slides one step.",
    "S": "A spider slides exactly three steps, without turning back.",
    "B": "A beetle moves one step.",
    "G": "A grasshopper jumps in a straight line over one or more pieces, to the first empty place.",
    "A": "An ant slides round the hive, touching it all the way.",
    "M": "A mosquito moves as a piece that it touches, or as a beetle while on top.",
    "L": "A ladybug takes two steps on top of the hive, then one down.",
    "P": "A pillbug slides one step.",
}


class Move(NamedTuple):
    piece: str
    start: Cell | None  # None places the piece
    end: Cell


@dataclass(frozen=True)
class Turn:
    stacks: Stacks
    colour: str
    hand: Sequence[str]  # the next piece of each kind that is left
    number: int  # this colour's own turn, from 1
    queen_down: bool
    resting: Cell | None = None  # where the piece that moved last turn stands
    queen_may_open: bool = True

    def placeable(self) -> list[str]:
        if self.number >= QUEEN_DUE_BY and not self.queen_down:
            return [piece for piece in self.hand if piece[1] == "Q"]
        return [piece for piece in self.hand if piece[1] != "Q" or self.number > 1 or self.queen_may_open]

    def can_place(self) -> bool:
        return bool(self.placeable() and movement.entries(self.stacks, self.colour))

    def _own(self) -> list[Cell]:
        return [cell for cell, stack in self.stacks.items() if stack[-1][0] == self.colour and cell != self.resting]

    def _pillbugs(self) -> list[Cell]:
        return [cell for cell in self._own() if "P" in movement.manners(self.stacks, cell)]

    def moves(self) -> list[Move]:
        """Each piece and destination once. With none, the player passes."""
        stacks, entries = self.stacks, sorted(movement.entries(self.stacks, self.colour))
        placements = [Move(piece, None, cell) for piece in self.placeable() for cell in entries]
        if not self.queen_down:
            return placements
        fixed = movement.pinned(stacks) | {self.resting}
        ends = {cell: movement.destinations(stacks, cell) for cell in self._own() if cell not in fixed}
        for pillbug in self._pillbugs():
            for cell in neighbours(pillbug):
                if cell in stacks and cell not in fixed:
                    ends.setdefault(cell, set()).update(movement.lifts(stacks, pillbug, cell))
        return placements + [Move(stacks[cell][-1], cell, end) for cell in sorted(ends) for end in sorted(ends[cell])]

    def objection(self, move: Move) -> Violation | None:
        found = self._against_placing(move) if move.start is None else self._against_moving(move, move.start)
        return found and Violation(found[0], tuple(cell for cell in move[1:] if isinstance(cell, tuple)), found[1])

    def _against_placing(self, move: Move) -> tuple[str, str] | None:
        if move.piece[0] != self.colour:
            return "out-of-turn", f"It is {COLOURS[self.colour].title()}'s turn."
        if move.piece not in self.hand:
            if sooner := next((piece for piece in self.hand if piece[1] == move.piece[1]), None):
                return "out-of-order", f"Pieces of a kind enter in order: {sooner} is next."
            return "too-many", f"No {describe(move.piece)} is left to place: the box holds {IN_BOX[move.piece[1]]}."
        if move.piece not in self.placeable():
            if move.piece[1] == "Q":
                return "queen-first", "Under tournament rules, the queen may not be a player's first piece."
            return "queen-due", "The queen is due: she must be down by the fourth turn."
        if move.end in self.stacks:
            return "occupied", "A new piece goes on the table, never on another piece."
        if move.end in movement.entries(self.stacks, self.colour):
            return None
        if any(cell in self.stacks for cell in neighbours(move.end)):
            return "touches-rival", "A new piece may touch only its own colour."
        return "split-hive", "A new piece must touch the hive."

    def _against_moving(self, move: Move, start: Cell) -> tuple[str, str] | None:
        stacks, own = self.stacks, move.piece[0] == self.colour
        pillbugs = [cell for cell in self._pillbugs() if cell in neighbours(start)]

        def reaches(gates: bool) -> bool:
            by_itself = own and move.end in movement.destinations(stacks, start, gates)
            return by_itself or any(move.end in movement.lifts(stacks, cell, start, gates) for cell in pillbugs)

        if not own and not pillbugs:
            return "out-of-turn", f"It is {COLOURS[self.colour].title()}'s turn, and no pillbug can lift this piece."
        if not self.queen_down:
            return "queen-not-down", "No piece may move before its player's queen is down."
        if stacks[start][-1] != move.piece:
            return "covered", "A piece with another on top of it cannot move."
        if start == self.resting:
            return "resting", "A piece that moved or was lifted last turn can neither move nor be lifted now."
        if start in movement.pinned(stacks):
            return "split-hive", "Lifting this piece splits the hive."
        if reaches(gates=True):
            return None
        if reaches(gates=False):
            return "gap-too-narrow", "The gap is too narrow: a piece cannot pass between two that flank its step."
        if move.end == start:
            return "wrong-move", "A piece must end its move somewhere else."
        if move.end in stacks and not (own and "B" in movement.manners(stacks, start)):
            return "cannot-climb", f"The {INSECTS[move.piece[1]]} cannot end this move on top of another piece."
        if len(stacks[start]) == 1 and not any(cell in stacks and cell != start for cell in neighbours(move.end)):
            return "split-hive", "A piece must keep touching the hive."
        return "wrong-move", _HOW[
            move.piece[1]
        ] if own else "A pillbug lifts an unstacked piece to a place beside itself."
