"""Who laid each tile of One Big Honeycomb, from the side that the hand came from and from the order of turns."""

import cmath
import math
from collections.abc import Iterable, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from hivesight_rules.honeycombs.big import Turn, TurnOrder
from hivesight_rules.honeycombs.comb import MOST_PLAYERS, Power
from hivesight_rules.match.tiles import SAME_SEAT, apart

_ASTRAY, _OTHER_SEAT = 30, 60  # degrees
_FEWEST_OWN, _MOSTLY_OWN = 3, 0.7  # tiles that came from their hand's side, and their share: a stock is nobody's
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
    source: float | None = None  # the bearing of the place that the tile was taken from


class Credit(NamedTuple):
    player: int
    turn: Turn | None  # None when it was out of turn
    guessed: bool  # by turn order alone, where another player could have laid the tile


def _mean(bearings: Iterable[float]) -> float:
    return math.degrees(cmath.phase(sum(cmath.rect(1, math.radians(each)) for each in bearings)))


def _bearings(plays: Sequence[Play]) -> dict[int, float]:
    """Where tiles keep coming from the side of the hands that lay them, that stands in for a hand that was not seen."""
    hands = {at: play.bearing for at, play in enumerate(plays) if play.bearing is not None}
    sources = {at: play.source for at, play in enumerate(plays) if play.source is not None}
    agreeing = [apart(hands[at], sources[at]) < SAME_SEAT for at in hands.keys() & sources.keys()]
    return hands if sum(agreeing) < max(_FEWEST_OWN, _MOSTLY_OWN * len(agreeing)) else sources | hands


def _seats(bearings: dict[int, float], most: int) -> list[list[int]]:
    """The plays that came from each seat, clockwise from that of the first."""
    seats = [([at], bearing) for at, bearing in bearings.items()]
    while len(seats) > 1:
        gap, first, second = min((apart(seats[a][1], seats[b][1]), a, b) for a, b in combinations(range(len(seats)), 2))
        if gap > SAME_SEAT and len(seats) <= most:
            break
        members = seats[first][0] + seats.pop(second)[0]
        seats[first] = members, _mean(map(bearings.__getitem__, members))
    seats.sort(key=lambda seat: (seat[1] - bearings[min(bearings)] + SAME_SEAT) % 360)
    # An arm that lay along the picture's edge points between two seats, and says nothing.
    return [[at for at in members if apart(bearings[at], seat) < _ASTRAY] for members, seat in seats]


def _turns(
    plays: Sequence[Play], seated: dict[int, int], players: int, joined: bool, barred: tuple[int, int] | None = None
) -> tuple[float, list[Credit]]:
    """The least odd way that the turns can have gone, in which the play `barred` was not that player's.

    A hand that was only glimpsed may have been another's, and a robber or an arrow with no hand anybody's.
    """
    first = TurnOrder(players).opened() if joined or (plays and plays[0].player) else TurnOrder(players)
    ways: dict[TurnOrder, tuple[float, list[Credit]]] = {first: (0, [])}
    for at, play in enumerate(plays):
        known, longer = seated.get(at) if play.player is None else play.player, []
        told = play.player if at else play.player or 0  # whoever lays first is player 0, unless the referee has said
        free = known is None and told is None and play.power in (Power.STEAL, Power.EXTRA)
        for order, (oddness, found) in ways.items():
            usual = told if told is not None else min(order.dues) if known is None else known
            anybody = free or (told is None and (play.glimpsed or (known is not None and play.bearing is None)))
            for player in dict.fromkeys([usual, *range(players * anybody)]):
                kind, then = order.after(player, play.power)
                overruled = known not in (None, player)
                more = math.inf if barred == (at, player) else _ODDNESS.get(kind, 0) + _OVERRULED * overruled
                robbed = kind is Turn.STOLEN or (play.power is Power.STEAL and play.bearing is None)
                guessed = overruled or free or (anybody and robbed)
                longer.append((oddness + more, then, [*found, Credit(player, kind, guessed)]))
        ways = {}
        for oddness, then, found in sorted(longer, key=lambda each: each[0]):
            ways.setdefault(then, (oddness, found))
    return next(iter(ways.values()))


def credits(plays: Sequence[Play], players: int | None, joined: bool = False) -> tuple[list[Credit], int]:
    """Each play's player, and how many players there are. Player 0 is the first seen to lay a tile."""
    seats = _seats(_bearings(plays), players or MOST_PLAYERS)
    count = players or max(len(seats), 2, *(play.player + 1 for play in plays if play.player is not None))

    # The first order tried is the clockwise one, so it wins a tie.
    orders = permutations(range(count), len(seats))
    seatings = ({at: player for player, seat in zip(order, seats, strict=True) for at in seat} for order in orders)
    allowed = (seated for seated in seatings if not seated.get(0) or plays[0].player or plays[0].glimpsed)
    ranked = sorted(((*_turns(plays, seated, count, joined), seated) for seated in allowed), key=lambda each: each[0])
    least, best, likeliest = ranked[0]
    close = [(found, seated) for oddness, found, seated in ranked[:_SEATINGS] if oddness < least + _CLEAR]
    for at, credit in enumerate(best):  # the hands after an arrow tell whether it took a turn, once the seats are known
        if credit.guessed and at not in likeliest:
            others = (_turns(plays, seated, count, joined, (at, credit.player))[0] for _, seated in close)
            best[at] = credit._replace(guessed=any(other < least + _CLEAR for other in others))
    for found, _ in close if 0 not in likeliest else ():  # with no hand for the first tile, any seat may be the first
        for at in [at for at, credit in enumerate(found) if credit.player != best[at].player][:1]:
            best[at] = best[at]._replace(guessed=True)
    if sum(credit.turn is None for credit in best) > _MOST_OUT_OF_TURN * len(plays):
        count = players or max([2, *(play.player + 1 for play in plays if play.player is not None)])
        best = _turns(plays, {}, count, joined)[1]
    return best, count


def go_round(bearings: Iterable[float | None]) -> bool:
    """Whether three hands were seen to follow each other clockwise, as in ordinary turns."""
    if len(seen := [each for each in bearings if each is not None]) < 3:
        return False
    first, second, third = seen
    clockwise = apart(first, third) < SAME_SEAT or (second - first) % 360 < (third - first) % 360
    return clockwise and min(apart(first, second), apart(second, third)) >= _OTHER_SEAT


def contradicted(credited: Sequence[tuple[int, float | None]]) -> bool:
    """Whether the hands of one player have come from two sides, again and again. Each is a player and a bearing."""
    hands, astray = [(player, bearing) for player, bearing in credited if bearing is not None], 0
    for player in {player for player, _ in hands}:
        own = [bearing for each, bearing in hands if each == player]
        astray += min(sum(apart(seat, other) > _OTHER_SEAT for other in own) for seat in own)
    return astray >= max(_FEWEST_ASTRAY, _MOST_ASTRAY * len(hands))


def from_one_seat(bearings: Sequence[float | None]) -> bool:
    """Whether several hands were seen, and all came from one side."""
    seen = [bearing for bearing in bearings if bearing is not None]
    return len(seen) > 2 and all(apart(each, seen[0]) < SAME_SEAT for each in seen)
