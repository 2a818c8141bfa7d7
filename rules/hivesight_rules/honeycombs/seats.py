"""Who laid each tile of One Big Honeycomb, from the side that the hand came from and from the order of turns."""

import cmath
import math
from collections.abc import Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from hivesight_rules.honeycombs.big import Turn, TurnOrder
from hivesight_rules.honeycombs.comb import Power

MOST_PLAYERS = 6
_SAME_SEAT, _ASTRAY = math.radians(40), math.radians(30)
_OTHER_SEAT = math.radians(60)
_FEWEST_ASTRAY, _MOST_ASTRAY = 3, 0.2  # hands, and their share: now and then, one is followed wrongly
_MOST_OUT_OF_TURN = 1 / 3  # past this share of moves, it is the seats that are wrong
_ODDNESS, _OVERRULED = {None: 3, Turn.STOLEN: 1}, 1.5  # of a turn by its kind, and of a glimpsed hand being another's
_CLEAR = 2  # by which any other player must be odder: a robber always stays a guess, and a broken rule tells
_SEATINGS = 24  # the likeliest, which are all those of four players


class Play(NamedTuple):
    power: Power | None
    bearing: float | None  # of the hand's seat, in degrees clockwise
    player: int | None = None  # where the referee has said
    glimpsed: bool = False


class Credit(NamedTuple):
    player: int
    turn: Turn | None  # None when it was out of turn
    guessed: bool  # by turn order alone, where another player could have laid the tile


def _seats(plays: Sequence[Play], most: int) -> list[list[int]]:
    """The plays that came from each seat, clockwise from that of the first."""
    pointing = {
        at: cmath.rect(1, math.radians(play.bearing)) for at, play in enumerate(plays) if play.bearing is not None
    }
    seats = [([at], way) for at, way in pointing.items()]
    while len(seats) > 1:
        gap, first, second = min(
            (abs(cmath.phase(seats[a][1] * seats[b][1].conjugate())), a, b)
            for a, b in combinations(range(len(seats)), 2)
        )
        if gap > _SAME_SEAT and len(seats) <= most:
            break
        more, way = seats.pop(second)
        seats[first] = seats[first][0] + more, seats[first][1] + way
    seats.sort(key=lambda seat: (cmath.phase(seat[1]) - cmath.phase(pointing[min(pointing)]) + _SAME_SEAT) % math.tau)
    # An arm that lay along the picture's edge points between two seats, and says nothing.
    return [
        [at for at in members if abs(cmath.phase(pointing[at] * way.conjugate())) < _ASTRAY] for members, way in seats
    ]


def _turns(
    plays: Sequence[Play], seated: dict[int, int], players: int, joined: bool, barred: tuple[int, int] | None = None
) -> tuple[float, list[Credit]]:
    """The least odd way that the turns can have gone, in which the play `barred` was not that player's.

    A hand that was only glimpsed may have been another's, and a robber or an arrow with no hand anybody's.
    """
    first = TurnOrder(players).opened() if joined or (plays and plays[0].player) else TurnOrder(players)
    ways: dict[TurnOrder, tuple[float, list[Credit]]] = {first: (0, [])}
    for at, play in enumerate(plays):
        told = play.player if at else play.player or 0  # whoever lays first is player 0, unless the referee has said
        known, longer = seated.get(at) if told is None else told, []
        free = known is None and play.power in (Power.STEAL, Power.EXTRA)
        for order, (oddness, found) in ways.items():
            usual = min(order.dues) if known is None else known
            for player in dict.fromkeys([usual, *range(players * (free or (play.glimpsed and told is None)))]):
                kind, then = order.after(player, play.power)
                overruled = known not in (None, player)
                more = math.inf if barred == (at, player) else _ODDNESS.get(kind, 0) + _OVERRULED * overruled
                longer.append((oddness + more, then, [*found, Credit(player, kind, overruled or free)]))
        ways = {}
        for oddness, then, found in sorted(longer, key=lambda each: each[0]):
            ways.setdefault(then, (oddness, found))
    return next(iter(ways.values()))


def credits(plays: Sequence[Play], players: int | None, joined: bool = False) -> tuple[list[Credit], int]:
    """Each play's player, and how many players there are. Player 0 is the first seen to lay a tile."""
    seats = _seats(plays, players or MOST_PLAYERS)
    count = players or max(len(seats), 2, *(play.player + 1 for play in plays if play.player is not None))

    # The first order tried is the clockwise one, so it wins a tie.
    orders = permutations(range(count), len(seats))
    seatings = ({at: player for player, seat in zip(order, seats, strict=True) for at in seat} for order in orders)
    allowed = [seated for seated in seatings if not seated.get(0) or plays[0].player]
    allowed.sort(key=lambda seated: _turns(plays, seated, count, joined)[0])
    least, best = _turns(plays, allowed[0], count, joined)
    for at, credit in enumerate(best):  # the hands after an arrow tell whether it took a turn, once the seats are known
        if credit.guessed and at not in allowed[0]:
            others = (_turns(plays, seated, count, joined, (at, credit.player))[0] for seated in allowed[:_SEATINGS])
            best[at] = credit._replace(guessed=any(other < least + _CLEAR for other in others))
    if sum(credit.turn is None for credit in best) > _MOST_OUT_OF_TURN * len(plays):
        count = players or max([2, *(play.player + 1 for play in plays if play.player is not None)])
        best = _turns(plays, {}, count, joined)[1]
    return best, count


def _apart(one: float, other: float) -> float:
    return abs(math.remainder(math.radians(one - other), math.tau))


def go_round(first: float | None, second: float | None, third: float | None) -> bool:
    """Whether three hands were seen to follow each other clockwise, as in ordinary turns."""
    if (
        first is None
        or second is None
        or third is None
        or min(_apart(first, second), _apart(second, third)) < _OTHER_SEAT
    ):
        return False
    return _apart(first, third) < _SAME_SEAT or (second - first) % 360 < (third - first) % 360


def contradicted(credited: Sequence[tuple[int, float | None]]) -> bool:
    """Whether the hands of one player have come from two sides, again and again. Each is a player and a bearing."""
    hands, astray = [(player, bearing) for player, bearing in credited if bearing is not None], 0
    for player in {player for player, _ in hands}:
        own = [bearing for each, bearing in hands if each == player]
        astray += min(sum(_apart(seat, other) > _OTHER_SEAT for other in own) for seat in own)
    return astray >= max(_FEWEST_ASTRAY, _MOST_ASTRAY * len(hands))


def from_one_seat(bearings: Sequence[float | None]) -> bool:
    """Whether several hands were seen, and all came from one side."""
    seen = [bearing for bearing in bearings if bearing is not None]
    return len(seen) > 2 and all(_apart(each, seen[0]) < _SAME_SEAT for each in seen)
