from collections import Counter
from itertools import combinations
from random import Random

import pytest
from events import Event

from hivesight_rules.tournaments import knockout, roster, rounds
from hivesight_rules.tournaments.model import Attendance, Bye, DeskError, Entrant, Result, System
from hivesight_rules.tournaments.progress import progress
from hivesight_rules.tournaments.scores import is_forfeited


@pytest.mark.parametrize("players", range(2, 12))
def test_in_a_round_robin_everyone_meets_once_and_starts_about_half_the_time(players):
    event = Event(players, system=System.ROUND_ROBIN).play_out(Random(players))
    assert [len(each.seated) for each in event.tournament.rounds] == [players - players % 2] * (
        players - 1 + players % 2
    )
    assert sorted(tuple(sorted(pair)) for pair in event.pairs) == list(combinations(range(players), 2))
    starts = Counter(pair[0] for pair in event.pairs)
    assert all(abs(starts[player] - (players - 1) / 2) <= 0.5 for player in range(players))


@pytest.mark.parametrize("players", range(2, 10))
def test_in_a_double_round_robin_everyone_starts_once_against_everyone(players):
    event = Event(players, system=System.DOUBLE_ROUND_ROBIN).play_out(Random(players))
    assert sorted(event.pairs) == [(one, other) for one in range(players) for other in range(players) if one != other]
    assert len(event.tournament.rounds) == 2 * (players - 1 + players % 2)


def test_a_round_robin_with_more_rounds_than_it_needs_goes_round_again():
    assert Event(2, system=System.ROUND_ROBIN, rounds=3).play_out(Random(0)).pairs == [(0, 1), (1, 0), (0, 1)]


@pytest.mark.parametrize("players", range(4, 10))
def test_a_round_robin_takes_a_latecomer_a_bye_and_a_dropout_and_everyone_still_meets(players):
    event, rng = Event(players, system=System.ROUND_ROBIN, bye_score=0), Random(players)
    event.play(rng)
    event.play(rng)
    roster.enter(event.tournament, [Entrant("Late")])
    event.tournament.player(1).status = Attendance.WITHDRAWN
    roster.set_bye(event.tournament, event.tournament.player(2), 3, Bye.ZERO)
    event.play_out(rng)
    assert sorted(tuple(sorted(pair)) for pair in event.pairs) == list(combinations(range(players + 1), 2))
    later = [(pairing, game) for each, pairing, game in event.tournament.games() if each.number > 2]
    assert all((game.absent, pairing.table) == ([1], None) for pairing, game in later if 1 in game.players)
    assert len(event.tournament.rounds) <= players + 4


@pytest.mark.parametrize("players", [2, 3, 5, 8, 13, 64, 255])
@pytest.mark.slow
def test_swiss_has_no_rematch_and_no_second_bye(players):
    event = Event(players).play_out(Random(players))
    assert all(len(each.seated) == players - players % 2 for each in event.tournament.rounds)
    assert len({frozenset(pair) for pair in event.pairs}) == len(event.pairs)
    assert max(row.byes for row in event.standings) == players % 2


@pytest.mark.slow
def test_swiss_has_no_rematch_among_32_players_in_20_rounds():
    event = Event(32, rounds=20).play_out(Random(1))
    assert len({frozenset(pair) for pair in event.pairs}) == 16 * 20


def test_swiss_pairs_the_winners():
    event = Event(4)
    event.given(((0, 1), (0, 1)), ((2, 3), (1, 0)))
    assert {frozenset(each.players) for each in event.draft().pairings} == {frozenset((1, 2)), frozenset((0, 3))}


def test_round_one_sets_the_upper_half_by_rating_against_the_lower_and_rests_the_unrated():
    event = Event(7)
    for player, rating in zip(event.tournament.players, (None, 1000, 1100, 1200, 1300, 1400, 1500), strict=True):
        player.rating = rating
    paired = event.draft()
    assert ([each.players for each in paired.pairings], paired.left_over) == ([[6, 3], [2, 5], [4, 1]], [0])


class Past:
    """The rules of pairing, worked out from the rounds with none of the code under test."""

    def __init__(self, event):
        games = [game for _, _, game in event.tournament.games() if not game.absent]
        self.met = Counter(frozenset(game.players) for game in games)
        self.byes = Counter(player for each in event.tournament.rounds for player in each.left_over)
        self.sides = {
            p.id: [g.players.index(p.id) for g in games if p.id in g.players] for p in event.tournament.players
        }
        self.scores = {row.player: row.score for row in event.standings}

    def breaks(self, pair):
        def too_often(player, side):
            sides = [*self.sides[player], side]
            return sides[-3:] == [side] * 3 or 2 * sides.count(side) - len(sides) >= 3

        return too_often(pair[0], 0) or too_often(pair[1], 1)

    def faults(self, pairs, bye, last, seated=False):
        """Unless they are `seated`, a pair may sit either way round."""
        repeats = sum(self.met[frozenset(pair)] for pair in pairs) + sum(self.byes[player] for player in bye)
        sides = sum(self.breaks(pair) and (seated or self.breaks(pair[::-1])) for pair in pairs)
        gaps = sum((self.scores[one] - self.scores[other]) ** 2 for one, other in pairs)
        return repeats, 0 if last else sides, gaps


def all_pairs(players):
    if not players:
        yield []
    for other in players[1:]:
        for rest in all_pairs([player for player in players[1:] if player != other]):
            yield [(players[0], other), *rest]


@pytest.mark.parametrize("seed", range(120))
@pytest.mark.slow
def test_no_pairing_of_a_small_event_beats_ours_with_dropouts_latecomers_and_forfeits(seed):
    rng = Random(seed)
    event = Event(rng.randint(4, 9), rounds=(count := rng.randint(4, 8)))
    tournament = event.tournament
    for number in range(1, count + 1):
        present = [player for player in tournament.players if player.status is Attendance.PRESENT]
        if rng.random() < 0.2 and len(present) > 3:
            rng.choice(present).status = Attendance.WITHDRAWN
        if rng.random() < 0.2 and len(present) < 10:
            roster.enter(tournament, [Entrant(f"Late {number}")])
        players = [player.id for player in tournament.players if player.status is Attendance.PRESENT]
        past, paired, last = Past(event), event.pair(), number == count
        ours = past.faults([each.players for each in paired.pairings], paired.left_over, last, seated=True)
        byes = [[player] for player in players] if len(players) % 2 else [[]]
        every = [
            (past.faults(pairs, bye, last), bye)
            for bye in byes
            for pairs in all_pairs([player for player in players if player not in bye])
        ]
        assert sorted([*paired.seated, *paired.left_over]) == players
        assert ours[:2] == min(faults[:2] for faults, _ in every)
        assert ours == min(faults for faults, bye in every if bye == paired.left_over)
        if rng.random() < 0.3:
            rounds.forfeit(pairing := rng.choice(paired.pairings), pairing.players[:1], event.results)
        event.finish(paired, rng)


@pytest.mark.parametrize("seed", range(12))
def test_nobody_has_one_side_three_times_running_or_three_times_more_before_the_last_round(seed):
    event = Event(13 + seed, rounds=8)
    rng = Random(seed)
    for _ in range(7):
        past = Past(event)
        assert not any(past.breaks(each.players) for each in event.play(rng).pairings)


def test_a_forfeit_is_no_meeting():
    event = Event(4, rounds=4)
    first = event.given(((0, 1), None), ((2, 3), None))
    for pairing in first.pairings:
        rounds.forfeit(pairing, pairing.players[1:], event.results)
    event.given(((0, 2), (1, 0)), ((1, 3), (1, 0)))
    event.given(((3, 0), (1, 0)), ((2, 1), (1, 0)))
    assert {frozenset(each.players) for each in event.draft().pairings} == {frozenset((0, 1)), frozenset((2, 3))}
    assert rounds.warnings(event.tournament, event.results) == {}


def all_tables(players, sizes):
    if not players:
        yield []
    for size in set(sizes):
        later = list(sizes)
        later.remove(size)
        for mates in combinations(players[1:], size - 1):
            for rest in all_tables([player for player in players[1:] if player not in mates], later):
                yield [(players[0], *mates), *rest]


@pytest.mark.parametrize(("players", "size"), [(4, 3), (5, 4), (7, 3), (8, 4), (9, 3), (10, 4), (11, 4)])
@pytest.mark.slow
def test_larger_tables_seat_everyone_with_as_few_repeat_meetings_as_any_seating(players, size):
    event, rng = Event(players, table_size=size, rounds=4), Random(players)
    for _ in range(4):
        met = Counter(frozenset(pair) for table in event.pairs for pair in combinations(table, 2))
        tables = [each.players for each in event.play(rng).pairings]
        sizes = [len(table) for table in tables]
        repeats = [
            sum(met[frozenset(pair)] for table in seating for pair in combinations(table, 2))
            for seating in (tables, *all_tables(list(range(players)), sizes))
        ]
        assert (sum(sizes), repeats[0]) == (players, min(repeats))
        assert 2 <= min(sizes) <= max(sizes) <= min(size, min(sizes) + 1)


def test_a_hall_at_tables_of_four_has_no_repeat_meeting():
    event = Event(64, table_size=4, rounds=6).play_out(Random(0))
    assert max(Counter(frozenset(pair) for table in event.pairs for pair in combinations(table, 2)).values()) == 1


def test_a_knock_out_gives_the_best_a_free_pass_and_a_level_pair_waits_for_the_organiser():
    event = Event(6, rounds=1, knockout=3)
    event.given(((0, 1), (9, 0)), ((2, 3), (8, 0)), ((4, 5), (7, 0)))
    semi = event.pair()
    assert (semi.left_over, semi.seated) == ([0], {2, 4})
    event.results[semi.games[0].match] = Result((0, 1))
    with pytest.raises(DeskError, match="level"):
        event.draft()
    knockout.send_on(semi, semi.pairings[0], 2, event.results)
    final = event.pair()
    assert final.seated == {0, 2}
    event.results[final.games[0].match] = Result((final.games[0].players.index(2),))
    assert [(row.player, row.rank) for row in event.standings[:3]] == [(2, 1), (0, 2), (4, 3)]
    assert progress(event.tournament, event.results).finished
    with pytest.raises(DeskError, match="Every round"):
        event.draft()


def test_one_who_withdraws_from_a_knock_out_forfeits():
    event = Event(4, rounds=1, knockout=4)
    event.play(rng := Random(0))
    event.play(rng)
    leaver = event.draft().pairings[0].players[0]
    event.tournament.player(leaver).status = Attendance.WITHDRAWN
    assert is_forfeited(event.publish().games[0])
    assert event.standings[1].player == leaver


def test_a_swap_is_warned_of_and_an_undone_round_is_the_draft_again():
    event = Event(5, rounds=3)
    event.given(((0, 1), (1, 0)), ((2, 3), (1, 0)), left_over=[4])
    paired = event.draft()
    rounds.swap(event.tournament, 4, paired.left_over[0], set())
    assert rounds.warnings(event.tournament, event.results)[4] == ["second-bye"]
    tables = [list(each.players) for each in event.publish().pairings]
    rounds.undo(event.tournament, 2)
    assert (len(event.tournament.rounds), [each.players for each in event.tournament.draft.pairings]) == (1, tables)


def test_a_draft_is_not_published_once_its_players_have_changed():
    event = Event(4)
    event.draft()
    event.tournament.player(0).status = Attendance.WITHDRAWN
    with pytest.raises(DeskError, match="Pair it again"):
        event.publish()


def test_a_latecomer_does_not_make_a_swiss_longer_and_can_play_whoever_was_left_over():
    event = Event(7)
    first = event.pair()
    roster.enter(event.tournament, [Entrant("Late"), Entrant("Later")])
    pairing = rounds.seat_late(event.tournament, 1, [first.left_over[0], 7], {4})
    assert (pairing.table, first.left_over, progress(event.tournament, event.results).rounds) == (5, [], 3)


def test_two_game_matches_swap_the_sides_and_a_finished_game_survives_a_forfeit():
    event = Event(2, games=2)
    (pairing,) = event.pair().pairings
    assert [game.players for game in pairing.games] == [[0, 1], [1, 0]]
    event.results[pairing.games[0].match] = Result((0,))
    rounds.forfeit(pairing, [0], event.results)
    assert [row.score for row in event.standings] == [1, 1]


@pytest.mark.parametrize("players", range(3, 13))
def test_nobody_has_one_side_three_times_running_in_a_double_round_robin(players):
    event = Event(players, system=System.DOUBLE_ROUND_ROBIN).play_out(Random(0))
    assert len(event.pairs) == len(set(event.pairs)) == players * (players - 1)
    for player in range(players):
        sides = "".join(str(pair.index(player)) for pair in event.pairs if player in pair)
        assert "000" not in sides
        assert "111" not in sides
