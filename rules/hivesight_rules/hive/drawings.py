"""Pieces that look alike are one insect, and a box has so many of each. So a game's drawings are named together."""

from collections.abc import Iterator, Mapping
from itertools import product
from operator import sub
from statistics import fmean
from typing import NamedTuple

from hivesight_rules.hive.pieces import IN_BOX

Costs = Mapping[int, Mapping[str, float]]  # for each piece, the nats against each kind or insect
Queens = Mapping[tuple[int, ...], float]  # pieces of which one has to be the queen, and the nats against none being it
Likeness = Mapping[tuple[int, int], float]  # of two pieces, where it is known: the nats for their being one insect

BEYOND = 5.5  # against each piece more than a box holds, and a queen that never came
MOST_AGAINST = 13.5  # by moves alone
TWINS = 4  # the likeness from which two pieces of one colour bear one drawing. No likeness counts for more
_ONE_COLOUR = 2.5  # against two drawings on one colour being one insect
_STRAY = 4  # against a piece not being what its drawing is
_BEAM, _HOPE = 40, 16  # ways to name them that are kept at each step, and how far those may lag behind the best


class Drawing(NamedTuple):
    """The same on the other colour is kept apart, since a reader may see it quite differently."""

    colour: str
    pieces: list[int]


def find_drawings(colours: Mapping[int, str], likeness: Likeness) -> Iterator[Drawing]:
    """The most typical of the pieces that are left leads the next one."""
    twins, left = {piece: {piece} for piece in colours}, set(colours)
    for (one, other), nats in likeness.items():
        if nats >= TWINS and one in colours and colours[one] == colours.get(other):
            twins[one].add(other)
    while left:
        leader = max(sorted(left), key=lambda piece: len(twins[piece] & left))
        yield Drawing(colours[leader], sorted(twins[leader] & left))
        left -= twins[leader]


def _as_one(one: Drawing, other: Drawing, likeness: Likeness) -> float:
    known = [likeness[pair] for pair in product(one.pieces, other.pieces) if pair in likeness]
    return _ONE_COLOUR * (one.colour == other.colour) - max(min(fmean(known), TWINS), -TWINS) if known else 0


def name_drawings(
    drawings: Iterator[Drawing], looks: Costs, moved: Costs, queens: Queens, likeness: Likeness
) -> Iterator[tuple[Drawing, dict[str, float]]]:
    """With the nats against each being each insect, where the others are then named as well as they can be."""

    def against(drawing: Drawing, insect: str) -> float:
        by_moves = sum(moved[piece][insect] for piece in drawing.pieces if piece in moved)
        return fmean(looks[piece][insect] for piece in drawing.pieces) + min(by_moves, MOST_AGAINST)

    weighed = [(each, {insect: against(each, insect) for insect in IN_BOX}) for each in drawings]
    weighed.sort(key=lambda each: sub(*sorted(each[1].values())[:2]))  # the clearest first, so that few ways stay open
    among = {own: [at for at, (each, _) in enumerate(weighed) if set(own) & set(each.pieces)] for own in queens}
    ways = [(0.0, "")]
    for at, (drawing, costs) in enumerate(weighed):
        pairs = [_as_one(drawing, other, likeness) for other, _ in weighed[:at]]
        counts = [len(other.pieces) * (other.colour == drawing.colour) for other, _ in weighed[:at]]
        longer = []
        for total, names in ways:
            more, room = dict(costs), dict(IN_BOX)
            for name, pair, count in zip(names, pairs, counts, strict=True):
                more[name], room[name] = more[name] + pair, max(room[name] - count, 0)
            due = (own for own, rows in among.items() if rows[-1] == at and all(names[n] != "Q" for n in rows[:-1]))
            lacking = sum(queens[own] for own in due)
            for name, cost in more.items():
                excess = max(len(drawing.pieces) - room[name], 0)
                longer.append((total + cost + lacking * (name != "Q") + BEYOND * excess, names + name))
        longer.sort()
        ways = [(total - longer[0][0], names) for total, names in longer[:_BEAM] if total < longer[0][0] + _HOPE]
    most = min(ways[-1][0], _STRAY) if len(ways) == _BEAM else _STRAY
    for at, (drawing, _) in enumerate(weighed):
        yield drawing, dict.fromkeys(IN_BOX, most) | {names[at]: total for total, names in ways[::-1] if total < most}
