from collections import Counter
from itertools import combinations
from random import Random

import pytest

from hivesight_rules.tournament import Result, System, next_round, standings, usual_rounds


def played(system, players):
    rng, results = Random(players), []
    for number in range(1, usual_rounds(system, players) + 1):
        pairs = next_round(system, players, results)
        assert len({player for pair in pairs for player in pair}) == players - players % 2
        results += [Result(number, pair, rng.choice([pair[:1], pair[1:], pair])) for pair in pairs]
    return results


@pytest.mark.parametrize("players", range(2, 12))
def test_in_a_round_robin_everyone_meets_once_and_starts_about_half_the_time(players):
    results = played(System.ROUND_ROBIN, players)
    assert sorted(tuple(sorted(result.pair)) for result in results) == list(combinations(range(players), 2))
    starts = Counter(result.pair[0] for result in results)
    assert all(abs(starts[player] - (players - 1) / 2) <= 0.5 for player in range(players))


@pytest.mark.parametrize("players", [2, 3, 5, 8, 13, 64, 255])
def test_swiss_has_no_rematch_and_no_second_bye(players):
    results = played(System.SWISS, players)
    assert len({frozenset(result.pair) for result in results}) == len(results)
    assert max(row.byes for row in standings(players, results)) == players % 2


def test_swiss_pairs_the_winners():
    first = [Result(1, (0, 1), (1,)), Result(1, (2, 3), (2,))]
    assert {frozenset(pair) for pair in next_round(System.SWISS, 4, first)} == {frozenset((1, 2)), frozenset((0, 3))}


def test_standings_count_a_bye_as_a_win_and_an_open_game_as_nothing():
    rows = standings(3, [Result(1, (0, 1), (0, 1), (30, 30)), Result(2, (2, 0), (), (9, 4))])
    assert [(row.player, row.score, row.buchholz, row.points) for row in rows] == [
        (1, 1.5, 0.5, 30),
        (2, 1, 0, 0),
        (0, 0.5, 1.5, 30),
    ]
