"""Pairings and standings for games of two. Players count from 0, and the first of a pair starts."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import count

Pair = tuple[int, int]
_MOST_TRIES = 20_000  # at pairing without a rematch


class System(StrEnum):
    ROUND_ROBIN = "round-robin"
    SWISS = "swiss"


@dataclass(frozen=True)
class Result:
    round: int  # from 1
    pair: Pair
    winners: tuple[int, ...] = ()  # among the pair: both in a draw, and none while the game goes on
    points: Pair = (0, 0)


@dataclass
class Standing:
    player: int
    rank: int = 0
    score: float = 0  # 1 for a win or a bye, and a half for a draw
    wins: int = 0
    draws: int = 0
    losses: int = 0
    byes: int = 0
    buchholz: float = 0  # the sum of the opponents' scores
    points: int = 0  # made in the games themselves


def usual_rounds(system: System, players: int) -> int:
    return players - 1 + players % 2 if system is System.ROUND_ROBIN else math.ceil(math.log2(players))


def standings(players: int, results: Sequence[Result]) -> list[Standing]:
    """Best first, by score, then Buchholz, then points. Players who are level on all three share a rank."""
    rows = [Standing(player, byes=max((result.round for result in results), default=0)) for player in range(players)]
    sides = [(result, seat, rows[player]) for result in results for seat, player in enumerate(result.pair)]
    for result, seat, row in sides:
        row.byes -= 1
        row.wins += result.winners == (row.player,)
        row.draws += len(result.winners) == 2
        row.losses += result.winners == (result.pair[1 - seat],)
        row.points += result.points[seat] * bool(result.winners)
    for row in rows:
        row.score = row.wins + row.byes + row.draws / 2
    for result, seat, row in sides:
        row.buchholz += rows[result.pair[1 - seat]].score * bool(result.winners)
    merits = [(row.score, row.buchholz, row.points) for row in rows]
    for row in rows:
        row.rank = 1 + sum(merit > merits[row.player] for merit in merits)
    return sorted(rows, key=lambda row: row.rank)


def _round_robin(players: int, number: int) -> list[Pair]:
    """Players stand in a circle that turns each round. With an even number, the last stands in its middle."""
    circle = players - 1 + players % 2
    head = (number - 1) % circle
    across = [((head + step) % circle, (head - step) % circle) for step in range(1, circle // 2 + 1)]
    pairs = [pair if step % 2 else (pair[1], pair[0]) for step, pair in enumerate(across)]
    return pairs + [(head, circle) if number % 2 else (circle, head)] * (circle < players)


def _fresh_pairs(order: list[int], met: set[frozenset[int]], tries: Iterator[int]) -> list[Pair] | None:
    if not order:
        return []
    first, *rest = order
    for second in rest:
        if frozenset((first, second)) not in met and next(tries) < _MOST_TRIES:
            others = _fresh_pairs([player for player in rest if player != second], met, tries)
            if others is not None:
                return [(first, second), *others]
    return None


def _swiss(players: int, results: Sequence[Result]) -> list[Pair]:
    table, tries = standings(players, results), count()
    met, starts = {frozenset(result.pair) for result in results}, Counter(result.pair[0] for result in results)
    # The bye goes to the lowest player who has had fewest.
    resting = [row.player for row in sorted(table, key=lambda row: (row.byes, -row.rank))] if players % 2 else [-1]
    orders = [[row.player for row in table if row.player != bye] for bye in resting]
    found = (_fresh_pairs(order, met, tries) for order in orders)
    pairs = next(filter(None, found), None) or list(zip(orders[0][::2], orders[0][1::2], strict=True))
    return [(first, second) if starts[first] <= starts[second] else (second, first) for first, second in pairs]


def next_round(system: System, players: int, results: Sequence[Result]) -> list[Pair]:
    """Swiss pairs neighbours in the standings, with no rematch where that can be found."""
    number = 1 + max((result.round for result in results), default=0)
    return _round_robin(players, number) if system is System.ROUND_ROBIN else _swiss(players, results)
