"""What each physical piece is: by its looks, by how it has moved, and by what the box holds. Costs are in nats."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from hivesight_rules.hexgrid import Cell, neighbours
from hivesight_rules.hive import movement
from hivesight_rules.hive.drawings import BEYOND, MOST_AGAINST, Costs, Likeness, Queens, find_drawings, name_drawings
from hivesight_rules.hive.pieces import COLOURS, IN_BOX, QUEEN_DUE_BY, UNKNOWN, describe, rival
from hivesight_rules.match.entries import Label

Course = Sequence[tuple[int, Cell]]  # each piece as it came to a cell, from a bare table on

# Against each rule that would have been broken. A clear look is worth more than one slip, so a wrong move stays
# wrong, and a name that overrules such a look is never free of doubt.
_SLIP, _CLEAR_LOOK = 4.5, 4.5
_IN_TURN = 2  # for the colour that a piece looks, if that was to play. It ends a doubt, and recolours none
_OVERDUE = 2  # more against a queen that never came, for each further turn without her
_CHANCE, _MOST_CHANCE = 0.7, 3  # how much it counts that an insect had many other moves, and at most
_CLEAR = 2.6  # a lead that leaves no doubt
_OWN = 0.6  # what a piece's own looks and moves count, beside those of all with its drawing
_NEVER = 99  # against another kind than a person has typed
_UNCLEAR = "This piece is hard to read. It was taken for the {}."


@lru_cache(256)
def _ways(table: frozenset[tuple[Cell, tuple[str, ...]]], start: Cell, end: Cell) -> dict[str, int]:
    """For each insect that could have made the move, how many moves it had."""
    stacks = dict(table)
    beside = [cell for cell in neighbours(start) if cell in stacks and "P" in movement.manners(stacks, cell)]
    if any(end in movement.lifts(stacks, pillbug, start) for pillbug in beside):
        return dict.fromkeys(IN_BOX, 1)
    ends = {each: movement.destinations(stacks | {start: (*stacks[start][:-1], "w" + each)}, start) for each in IN_BOX}
    return {insect: len(own) for insect, own in ends.items() if end in own}


def by_play(course: Course, kinds: Mapping[int, str]) -> Costs:
    """Against each insect. An ant can do all that a spider does, but seldom does only that."""
    table, cells = defaultdict[Cell, list[int]](list), dict[int, Cell]()
    ways = defaultdict[int, list[dict[str, int]]](list)
    for piece, end in course:
        if start := cells.get(piece):
            named = frozenset((at, tuple(kinds.get(each, UNKNOWN) for each in own)) for at, own in table.items() if own)
            ways[piece] += filter(None, [_ways(named, start, end)])
            table[start].remove(piece)
        table[end].append(piece)
        cells[piece] = end

    def cost(insect: str, moves: list[dict[str, int]]) -> float:
        chance = sum(math.log(each[insect] / min(each.values())) for each in moves if insect in each)
        slips = sum(insect not in each for each in moves)
        return min(_SLIP * slips + min(_CHANCE * chance, _MOST_CHANCE), MOST_AGAINST)

    return {piece: {insect: cost(insect, ways[piece]) for insect in IN_BOX} for piece in cells}


def _may_be_queens(course: Course, kinds: Mapping[int, str]) -> Queens:
    """Of each colour's pieces, once the queen must be among them: by the fourth turn, and before any moves.

    Each turn that the rival has let pass since makes it less likely that she never came.
    """
    found = {}
    for colour in "wb":
        own = [piece for piece, _ in course if kinds.get(piece, UNKNOWN)[0] == colour]
        placed = next((at for at, piece in enumerate(own[:QUEEN_DUE_BY]) if piece in own[:at]), QUEEN_DUE_BY)
        if placed <= len(own):
            found[tuple(own[:placed])] = min(BEYOND + _OVERDUE * (len(own) - placed), MOST_AGAINST)
    return found


def _placed_in_turn(course: Course, kinds: Mapping[int, str]) -> set[int]:
    """The pieces with which a player would have had two turns running, were they of the other colour."""
    colours = [kinds.get(piece, UNKNOWN)[0] for piece, _ in course]
    firsts = {piece: at for at, (piece, _) in reversed([*enumerate(course)])}
    return {piece for piece, at in firsts.items() if set(colours[max(at - 1, 0) :][:2]) == set(COLOURS)}


def named(looks: Costs, likeness: Likeness, course: Course, joined: bool, known: Mapping[int, str]) -> list[Label]:
    """For the pieces of the `course` that have `looks`. Any others with looks are yet to be played.

    What a mosquito could do goes by the kinds that its neighbours were `known` as, or else by their looks.
    """
    likeliest = {piece: min(own, key=own.__getitem__) for piece, own in looks.items()}
    moved, queens = by_play(course, {**likeliest, **known}), _may_be_queens(() if joined else course, likeliest)
    unlike = {
        piece: {insect: looks[piece].get(kind[0] + insect, _NEVER) - looks[piece][kind] for insect in IN_BOX}
        for piece, kind in likeliest.items()
    }
    drawings, labels = find_drawings({piece: kind[0] for piece, kind in likeliest.items()}, likeness), []
    in_turn = _placed_in_turn(() if joined else course, likeliest)
    for drawing, shared in name_drawings(drawings, unlike, moved, queens, likeness):
        for piece in (played := [each for each in drawing.pieces if each in moved]):
            own = _OWN * (1 - 1 / len(played))
            (least, insect), (second, _), *_ = sorted(
                (shared[each] + own * (moved[piece][each] + unlike[piece][each]), each) for each in IN_BOX
            )
            kind = drawing.colour + insect
            recoloured = looks[piece].get(rival(kind[0]) + insect, _NEVER) - looks[piece].get(kind, _NEVER)
            recoloured += _IN_TURN * (piece in in_turn)
            clear = min(second - least, recoloured) > _CLEAR and unlike[piece][insect] < _CLEAR_LOOK
            doubt = None if clear else _UNCLEAR.format(describe(kind))
            labels.append(Label(tile=piece, piece=kind, power=None, doubt=doubt))
    return sorted(labels, key=lambda label: label.tile)
