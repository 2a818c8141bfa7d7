"""A legal sequence of moves that reaches a given position, found by taking moves back until the table is empty.

A piece can be taken off only while it touches no rival, so the search walks pieces back to their own colour and lifts
them there. It is greedy, and starts again with other random choices when it is stuck.
"""

import heapq
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from operator import mul
from random import Random

from hivesight_rules.hexgrid import Cell, neighbours
from hivesight_rules.hive import movement
from hivesight_rules.hive.game import HiveGame, Variant
from hivesight_rules.hive.movement import Stacks
from hivesight_rules.hive.pieces import IN_BOX, QUEEN_DUE_BY, insects_in, numbered, rival
from hivesight_rules.hive.position import Status, status
from hivesight_rules.hive.turn import Move, Turn

Kinds = dict[Cell, tuple[str, ...]]  # stacks of pieces without their numbers

SECONDS = 5.0
_FIRST_EFFORT, _MORE_EFFORT = 100, 15  # positions in a try: a fresh start helps more than a long one
_HOPELESS = 4  # tries that ran out of positions, after which no game is taken to lead here
_ORIGINS = 4  # of an ant's thirty or so, only the most promising are worth weighing
_STRICT_TRIES = 12  # before the queen may open, which most engines refuse
# What each count of `_remaining` costs, roughly in moves. Each try draws its own, so as to get stuck elsewhere.
_WEIGHTS = (0.3, 1.0), (1.5, 3.0), (0.3, 1.0), (1.0, 2.5), (0.1, 0.6)
_MOVE, _LIFT = 0.08, 0.6  # so that short games, with few lifts by a pillbug, come first


@dataclass(frozen=True)
class Retraced:
    game: HiveGame
    origin: Cell  # the cell of the position on which the game's first piece lies
    exchanged: bool = False  # whether the position's black pieces are the game's White

    def recoloured(self, piece: str) -> str:
        """Its kind, from the position's colours to the game's or back."""
        return (rival(piece[0]) if self.exchanged else piece[0]) + piece[1]

    def in_game(self, cell: Cell) -> Cell:
        return cell[0] - self.origin[0], cell[1] - self.origin[1]

    def in_position(self, cell: Cell) -> Cell:
        return cell[0] + self.origin[0], cell[1] + self.origin[1]

    def on_table(self, move: Move) -> Move:
        """A move of the game in the position's own cells and colours."""
        return Move(
            self.recoloured(move.piece), move.start and self.in_position(move.start), self.in_position(move.end)
        )


@dataclass(frozen=True)
class _Node:
    stacks: Kinds
    colour: str  # to move
    needed: tuple[Cell, ...] = ()  # pieces that act in `move`, and so cannot have moved just before it
    move: Move | None = None  # which leads to `later`
    later: "_Node | None" = None
    cost: float = 0.0


def _counts(stacks: Stacks) -> Counter[str]:
    return Counter(piece[0] for stack in stacks.values() for piece in stack)


def _queens(stacks: Stacks) -> set[str]:
    return {stack[0][0] for stack in stacks.values() if stack[0][1] == "Q"}


def _fits_an_opening(stacks: Stacks, colour: str) -> bool:
    """A colour with no queen down has only placed pieces, which tells how many turns each side has had."""
    if len(queens := _queens(stacks)) == 2:
        return True
    placed, ahead = _counts(stacks), int(colour == "b")
    white = placed["w"] if "w" not in queens else placed["b"] + ahead
    turns = {"w": white, "b": white - ahead}
    return all(placed[c] <= turns[c] if c in queens else placed[c] == turns[c] < QUEEN_DUE_BY for c in "wb")


def _shifted(stacks: Kinds, start: Cell, end: Cell | None) -> Kinds:
    shifted = dict(stacks)
    *below, piece = shifted.pop(start)
    if below:
        shifted[start] = tuple(below)
    if end is not None:
        shifted[end] = (*shifted.get(end, ()), piece)
    return shifted


def _remaining(stacks: Kinds) -> tuple[int, ...]:
    """Counts of pieces, of those on top of others, of those that touch a rival, of groups, and of one side's lead."""
    tops = {cell: stack[-1][0] for cell, stack in stacks.items()}
    unseen, groups, touching = set(tops), 0, 0
    while unseen:
        group, groups = [unseen.pop()], groups + 1
        for cell in group:
            beside = [other for other in neighbours(cell) if other in tops]
            own = [other for other in beside if tops[other] == tops[cell]]
            touching += len(own) < len(beside)
            group += [other for other in own if other in unseen]
            unseen.difference_update(own)
    placed = _counts(stacks)
    return placed.total(), placed.total() - len(stacks), touching, groups, abs(placed["w"] - placed["b"])


class _Try:
    def __init__(self, variant: Variant, rng: Random) -> None:
        self.variant, self._rng = variant, rng
        self._weights = [rng.uniform(*span) for span in _WEIGHTS]
        self.exhausted = False

    def _best_origins(self, stacks: Kinds, cell: Cell, origins: set[Cell]) -> list[Cell]:
        colour = stacks[cell][-1][0]

        def rivals_near(origin: Cell) -> float:
            beside = [stacks[other][-1][0] for other in neighbours(origin) if other in stacks and other != cell]
            return (colour not in beside) + (rival(colour) in beside) + self._rng.random()

        return heapq.nsmallest(_ORIGINS, sorted(origins), key=rivals_near)

    def _origins(self, stacks: Kinds, cell: Cell) -> set[Cell]:
        """Every insect can go back the way that it came. A mosquito must have touched the right one there."""
        terrain, insect = movement.Terrain(stacks, cell), stacks[cell][-1][1]
        if insect != "M":
            return terrain.reach(insect)
        return {
            origin
            for manner in ("B" if len(stacks[cell]) > 1 else "QBSGAL")
            for origin in terrain.reach(manner)
            if manner in movement.manners(_shifted(stacks, cell, origin), origin)
        }

    def _was_placed(self, stacks: Kinds, cell: Cell) -> bool:
        colour, placed = stacks[cell][-1][0], _counts(stacks)
        if len(stacks[cell]) > 1 or (
            stacks[cell][0][1] == "Q" and placed[colour] == 1 and not self.variant.queen_may_open
        ):
            return False
        return placed.total() <= 2 or all(stacks[o][-1][0] == colour for o in neighbours(cell) if o in stacks)

    def _had_to_pass(self, stacks: Kinds, colour: str) -> bool:
        down = Counter(piece for stack in stacks.values() for piece in stack)
        hand = [colour + i for i in insects_in(self.variant.expansions) if down[colour + i] < IN_BOX[i]]
        turn = Turn(stacks, colour, hand, QUEEN_DUE_BY, queen_down=True)
        return not turn.can_place() and not turn.moves()

    def _earlier(self, node: _Node) -> Iterator[_Node]:
        stacks, mover = node.stacks, rival(node.colour)
        free = sorted(stacks.keys() - movement.pinned(stacks) - set(node.needed))
        own = [cell for cell in free if stacks[cell][-1][0] == mover]

        def back(end: Cell, start: Cell | None, *pillbug: Cell) -> _Node:
            needed, cost = (start, *pillbug) if start else (), node.cost + (_LIFT if pillbug else _MOVE)
            return _Node(_shifted(stacks, end, start), mover, needed, Move(stacks[end][-1], start, end), node, cost)

        yield from (back(cell, None) for cell in own if self._was_placed(stacks, cell))
        if mover not in _queens(stacks):
            return
        for cell in own:
            yield from (back(cell, start) for start in self._best_origins(stacks, cell, self._origins(stacks, cell)))
        for pillbug in (cell for cell, stack in stacks.items() if stack in ((mover + "P",), (mover + "M",))):
            for cell in (cell for cell in neighbours(pillbug) if cell in free):
                lifted = (back(cell, start, pillbug) for start in sorted(movement.lifts(stacks, pillbug, cell)))
                yield from (each for each in lifted if "P" in movement.manners(each.stacks, pillbug))
        if not own and self._had_to_pass(stacks, mover):
            yield _Node(stacks, mover, (), None, node, node.cost + _MOVE)

    def run(self, last: _Node, effort: int, deadline: float) -> _Node | None:
        """The empty table from which `last` is reached. No position comes twice, so none is drawn by repetition."""
        order, seen = count(), {(frozenset(last.stacks.items()), last.colour)}
        heap = [(0.0, next(order), last)]
        for _ in range(effort):
            self.exhausted = not heap
            if self.exhausted or time.monotonic() >= deadline:
                break
            node = heapq.heappop(heap)[2]
            if not node.stacks:
                return node
            if node.later and status(node.stacks) is not Status.IN_PROGRESS:
                continue
            for earlier in self._earlier(node):
                key = frozenset(earlier.stacks.items()), earlier.colour
                if key not in seen and _fits_an_opening(earlier.stacks, earlier.colour):
                    seen.add(key)
                    left = sum(map(mul, self._weights, _remaining(earlier.stacks)))
                    heapq.heappush(heap, (left + earlier.cost + self._rng.random() * _MOVE, next(order), earlier))
        return None


def numbered_move(game: HiveGame, kind: str, start: Cell | None, end: Cell) -> Move:
    """A move of the piece on `start`, or of the next of its kind."""
    if start is not None:
        return Move(game.stacks[start][-1], start, end)
    return Move(next((piece for piece in numbered(kind) if piece not in game.cells), kind), None, end)


def _played(node: _Node, variant: Variant) -> Retraced:
    """Every move is refereed again on the way forwards."""
    found = Retraced(HiveGame(variant), node.move.end if node.move else (0, 0))
    while node.later:
        if move := node.move:
            move = numbered_move(
                found.game, move.piece, move.start and found.in_game(move.start), found.in_game(move.end)
            )
        found.game.play(move)
        node = node.later
    return found


def _search(last: _Node, expansions: str, deadline: float) -> Retraced | None:
    rng, exhausted = Random(0), 0
    for number in count() if _fits_an_opening(last.stacks, last.colour) else ():
        queen_may_open = exhausted > 0 or (number >= _STRICT_TRIES and number % 2 == 0)
        attempt = _Try(Variant(expansions, queen_may_open), rng)
        if first := attempt.run(last, _FIRST_EFFORT + _MORE_EFFORT * number, deadline):
            return _played(first, attempt.variant)
        exhausted += attempt.exhausted
        if exhausted >= _HOPELESS or time.monotonic() >= deadline:
            break
    return None


def retrace(
    stacks: Stacks, colour: str, expansions: str, needed: tuple[Cell, ...] = (), seconds: float = SECONDS
) -> Retraced | None:
    """A game that leaves these stacks with `colour` to move, begun by White if it can be, or None if time runs out.

    Every piece must be known, and the position free of violations. The last move leaves the `needed` pieces alone.
    """
    deadline = time.monotonic() + seconds
    for exchanged, side in ((False, str), (True, rival)):
        kinds = {cell: tuple(side(piece[0]) + piece[1] for piece in stack) for cell, stack in sorted(stacks.items())}
        if found := _search(_Node(kinds, side(colour), needed), expansions, deadline):
            return replace(found, exchanged=exchanged)
    return None
