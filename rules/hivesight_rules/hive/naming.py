"""What each physical piece is: by its looks, by how it has moved, and by what the box holds. Costs are in nats."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, permutations

from hivesight_rules.hexgrid import Cell, neighbours
from hivesight_rules.hive import movement
from hivesight_rules.hive.pieces import IN_BOX, KINDS, QUEEN_DUE_BY, UNKNOWN, describe
from hivesight_rules.match.entries import Label, Sighting

Course = Sequence[tuple[int, Cell]]  # each piece as it came to a cell, from a bare table on
Costs = Mapping[int, Mapping[str, float]]  # for each piece, against each kind or insect
Queens = Mapping[tuple[int, ...], float]  # pieces of which one has to be the queen, and the nats against none being it

# Against each rule that would have been broken. A clear look is worth more than one slip, so a wrong move stays
# wrong, and a name that overrules such a look is never free of doubt.
_SLIP, _CLEAR_LOOK = 4.5, 4.5
BEYOND = 5.5  # against each piece more than a box holds, and a queen that never came
_OVERDUE = 2  # more, for each further turn without her
MOST_AGAINST = 3 * _SLIP  # by moves alone
_CHANCE, _MOST_CHANCE = 0.7, 3  # how much it counts that an insect had many other moves, and at most
_CLEAR = 2.2  # a lead that leaves no doubt
# A photo's word against the other kinds: where it is clear, where it has a doubt, and by that doubt's choices.
_PLAINLY_NOT, _LIKELY_NOT, _NO_CHOICE, _NEXT_CHOICE = 6, 2, 4, 1.1
_OTHER_COLOUR = 3  # more, where no choice even has its colour
_WEIGHTS = {"doubted": 1, "clear": 4, "corrected": 1000}
_TWINS, _STRANGERS = 0.5, 0.3  # likenesses, from which two pieces bear one drawing, and below which they do not
_TWIN, _MOST_BY_TWINS = 0.5, 3  # what a twin's moves count. They are capped, since a queen may pass for a beetle's
_ONE_DRAWING = 0.85  # the chance that two strangers are two kinds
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


def may_be_queens(course: Course, kinds: Mapping[int, str]) -> Queens:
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


def _assigned(costs: Costs, opening: Course) -> tuple[dict[int, str], dict[int, float]]:
    """Each piece's kind and its lead. A change of one name may bring a second with it."""
    kinds = {piece: min(own, key=own.__getitem__) for piece, own in costs.items()}
    queens = may_be_queens(opening, kinds)
    hopeful = [(p, kind) for p, own in costs.items() for kind in own if own[kind] < own[kinds[p]] + 2 * _SLIP]

    def cost(change: dict[int, str]) -> float:
        more = Counter(change.values())
        more.subtract(kinds[piece] for piece in change)
        beyond = sum(max(n - room[kind], 0) - max(-room[kind], 0) for kind, n in more.items())
        lacking = (own for own in queens if all(change.get(piece, kinds[piece])[1] != "Q" for piece in own))
        unlike = sum(costs[piece][kind] - costs[piece][kinds[piece]] for piece, kind in change.items())
        return unlike + BEYOND * beyond + sum(queens[own] for own in lacking)

    while True:
        room = {kind: IN_BOX[kind[1]] - [*kinds.values()].count(kind) for kind in KINDS}
        single = [(piece, kind) for piece, kind in hopeful if kind != kinds[piece]]
        pairs = [
            {p: kind, other: its} for p, kind in single for other, its in single if p != other and kinds[other] == kind
        ]
        now, changes = cost({}), [(cost(each), each) for each in (*({piece: kind} for piece, kind in single), *pairs)]
        least, best = min(changes, key=lambda each: each[0], default=(now, {}))
        if least > now - 1e-6:
            leads = dict.fromkeys(kinds, math.inf)
            for more, change in changes:
                leads |= {piece: min(leads[piece], more - now) for piece in change}
            return kinds, leads
        kinds |= best


def named(costs: Costs, looks: Costs, opening: Course) -> list[Label]:
    """`costs` have all that is known against each kind, and `looks` what is seen alone. `opening` is a whole game."""
    kinds, leads = _assigned(costs, opening)
    clear = {
        p for p, kind in kinds.items() if leads[p] > _CLEAR and looks[p][kind] < min(looks[p].values()) + _CLEAR_LOOK
    }
    return [
        Label(tile=piece, piece=kind, power=None, doubt=None if piece in clear else _UNCLEAR.format(describe(kind)))
        for piece, kind in kinds.items()
    ]


def _looks(sightings: Iterable[Sighting]) -> dict[str, float]:
    """A mean, since a drawing that misleads one photo misleads the next."""
    sums, weights = dict.fromkeys(KINDS, 0.0), 0
    for (kinds, how), count in Counter((each.kinds, each.how) for each in sightings).items():
        others = _PLAINLY_NOT if how != "doubted" else _NO_CHOICE if len(kinds) > 1 else _LIKELY_NOT
        weights += (weight := count * _WEIGHTS[how])
        for kind in KINDS:
            recoloured = _OTHER_COLOUR * all(kind[0] != each[0] for each in kinds)
            sums[kind] += weight * (_NEXT_CHOICE * kinds.index(kind) if kind in kinds else others + recoloured)
    return {kind: total / weights for kind, total in sums.items()}


def _likeness(photos: Sequence[Sequence[Sighting]]) -> dict[tuple[int, int], float]:
    """For two pieces that were doubted together, the share of those photos in which their choices were the same.

    A reader looks at all pieces with one drawing together, so they leave it the same choices, and others seldom do.
    """
    same, both = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    for photo in photos:
        choices = {each.tile: [kind[1] for kind in each.kinds] for each in photo if len(each.kinds) > 1}
        both.update(pairs := list(permutations(choices, 2)))
        same.update((one, other) for one, other in pairs if choices[one] == choices[other])
    return {pair: (same[pair] + 0.5) / (count + 1) for pair, count in both.items()}


def _beside_the_others(looks: Costs, moved: Costs, likeness: Mapping[tuple[int, int], float]) -> Costs:
    """How a piece's twins have moved tells on it too, and it is not what a piece with another drawing is."""
    costs, chances = dict[int, dict[str, float]](), dict[int, dict[str, float]]()
    for piece, own in looks.items():
        twins = [other for other in looks if likeness.get((piece, other), 0) >= _TWINS]
        told = {insect: _TWIN * sum(moved[twin][insect] for twin in twins) for insect in IN_BOX}
        told = {insect: min(cost - min(told.values()), _MOST_BY_TWINS) for insect, cost in told.items()}
        costs[piece] = {kind: cost + moved[piece][kind[1]] + told[kind[1]] for kind, cost in own.items()}
        odds = sum(math.exp(-cost) for cost in costs[piece].values())
        chances[piece] = {kind: math.exp(-cost) / odds for kind, cost in costs[piece].items()}
    for piece, each in costs.items():
        others = [chances[other] for other in looks if likeness.get((piece, other), 1) < _STRANGERS]
        for kind in each:
            each[kind] -= math.log(1 - _ONE_DRAWING * max((other.get(kind, 0) for other in others), default=0))
    return costs


def photographed(
    labels: Mapping[int, Label], photos: Sequence[Sequence[Sighting]], course: Course, joined: bool
) -> dict[int, Label]:
    """The labels in the light of all photos. One that no photo has seen stays as it is."""
    own = defaultdict[int, list[Sighting]](list)
    for each in chain(*photos):
        own[each.tile].append(each)
    kinds = {tile: label.piece for tile, label in labels.items() if label.piece in KINDS}
    known = (piece for piece in dict(course) if piece in own or piece in kinds)
    looks = {piece: _looks(own[piece]) if piece in own else {kinds[piece]: 0} for piece in known}
    moved = by_play(course, kinds | {piece: min(each, key=each.__getitem__) for piece, each in looks.items()})
    costs = _beside_the_others(looks, moved, _likeness(photos))
    found = {label.tile: label for label in named(costs, looks, () if joined else course) if label.tile in own}
    for tile, label in found.items():
        # A doubt that stands keeps its first words, which may tell its cause. A piece that is always plain gets none.
        plain = all(each.how != "doubted" and each.kinds[0] == label.piece for each in own[tile])
        if label.piece == kinds.get(tile) and (plain or (label.doubt and labels[tile].doubt)):
            found[tile] = replace(label, doubt=None if plain else labels[tile].doubt)
    return {**labels, **found}
