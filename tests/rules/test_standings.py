import pytest
from events import Event

from hivesight_rules.tournaments import roster, rounds
from hivesight_rules.tournaments.clock import Clock
from hivesight_rules.tournaments.model import Attendance, Bye, Entrant, Result, System, TieBreak

WIN, DRAW, LOSS = (1, 0), (0, 0), (0, 1)


def column(event, tie_break):
    return {row.player: row.tie_breaks[tie_break] for row in event.standings}


@pytest.mark.parametrize(
    ("tie_break", "values"), [(TieBreak.BUCHHOLZ, (2, 1, 1.5)), (TieBreak.BUCHHOLZ_PLAYED, (0.5, 0, 1.5))]
)
def test_standings_count_a_bye_as_a_win_and_an_open_game_as_nothing(tie_break, values):
    event = Event(3, tie_breaks=(tie_break,))
    event.given(((0, 1), (30, 30)), left_over=[2])
    event.given(((2, 0), None), left_over=[1])
    assert [(row.player, row.score, row.tie_breaks[tie_break], row.points) for row in event.standings] == [
        (1, 1.5, values[0], 30),
        (2, 1, values[1], 0),
        (0, 0.5, values[2], 30),
    ]


def test_buchholz_counts_a_forfeit_and_a_missed_round_as_a_game_against_ones_own_score():
    event = Event(4, tie_breaks=(TieBreak.BUCHHOLZ, TieBreak.BUCHHOLZ_CUT))
    rounds.forfeit(event.given(((0, 1), None), ((2, 3), WIN)).pairings[0], [1], event.results)
    roster.enter(event.tournament, [Entrant("Late")])
    event.tournament.player(1).status = Attendance.WITHDRAWN
    event.given(((0, 2), WIN), ((3, 4), DRAW))
    assert column(event, TieBreak.BUCHHOLZ) == {0: 2 + 1, 1: 0, 2: 0.5 + 2, 3: 1 + 0.5, 4: 0.5 + 0.5}
    assert column(event, TieBreak.BUCHHOLZ_CUT) == {0: 2, 1: 0, 2: 2, 3: 1, 4: 0.5}


def four_all_play_all(**plan):
    """0 and 1 end on 2 points, and 1 beat 0. 2 and 3 end on 1, and 2 beat 3."""
    event = Event(4, system=System.ROUND_ROBIN, **plan)
    event.given(((0, 1), LOSS), ((2, 3), WIN))
    event.given(((0, 2), (9, 0)), ((1, 3), LOSS))
    event.given(((0, 3), WIN), ((1, 2), WIN))
    return event


def test_a_round_robin_breaks_ties_by_the_games_among_those_tied_and_then_by_sonneborn_berger():
    event = four_all_play_all()
    assert [row.player for row in event.standings] == [1, 0, 2, 3]
    assert column(event, TieBreak.SONNEBORN_BERGER) == {0: 2, 1: 3, 2: 1, 3: 2}


def test_tie_breaks_count_in_the_organisers_order_and_level_players_share_a_rank():
    event = four_all_play_all(tie_breaks=(TieBreak.POINTS, TieBreak.SONNEBORN_BERGER))
    assert [row.player for row in event.standings] == [0, 1, 3, 2]
    assert [row.rank for row in four_all_play_all(tie_breaks=(TieBreak.WINS,)).standings] == [1, 1, 3, 3]


def test_the_games_among_those_tied_say_nothing_unless_all_have_met():
    event = Event(4, tie_breaks=(TieBreak.DIRECT,))
    event.given(((0, 1), WIN), ((2, 3), WIN))
    event.given(((0, 3), LOSS), ((1, 2), WIN))
    assert [row.rank for row in event.standings] == [1] * 4


def test_at_a_larger_table_a_player_scores_the_share_of_the_others_beaten():
    event = Event(7, table_size=4)
    event.given(((0, 1, 2, 3), (40, 30, 30, 10)), ((4, 5, 6), (5, 9, 7)))
    assert {row.player: row.score for row in event.standings} == {0: 1, 1: 0.5, 2: 0.5, 3: 0, 4: 0, 5: 1, 6: 0.5}


def test_a_no_show_at_a_larger_table_scores_nothing_and_the_rest_play_on():
    event = Event(4, table_size=4)
    rounds.forfeit(event.given(((0, 1, 2, 3), None)).pairings[0], [1], event.results)
    event.results["1.0"] = Result((3,), (-4, 0, 7, 9))
    assert {row.player: row.score for row in event.standings} == {0: 0, 1: 0, 2: 0.5, 3: 1}


def test_an_overruled_result_counts_against_the_totals():
    event = Event(2)
    event.given(((0, 1), (30, 2)))
    event.results["1.0"] = Result((1,), (30, 2))
    assert [(row.player, row.wins, row.losses) for row in event.standings] == [(1, 1, 0), (0, 0, 1)]


def test_a_bye_that_was_asked_for_scores_when_its_round_is_published():
    event = Event(3, games=2)
    roster.set_bye(event.tournament, event.tournament.player(0), 1, Bye.HALF)
    assert event.draft().seated == {1, 2}
    assert event.standings[0].score == 0
    event.publish()
    assert (event.standings[0].player, event.standings[0].score) == (0, 1)


def test_a_move_presses_the_clock_and_earns_its_increment_once():
    clock = Clock((60, 60), increment=5).start(0).following(10, [0], 1)
    assert clock.remaining(14) == (55, 56)
    undone = clock.following(14, [], 0)
    assert undone.following(16, [0], 1).remaining(20) == (53, 52)


def test_a_paused_clock_passes_the_turn_and_stays_still():
    clock = Clock((60, 60)).start(0).pause(10).following(20, [0], 1)
    assert clock.remaining(99) == (50, 60)
    assert clock.corrected(99, left=(30, 20)).start(100).remaining(105) == (30, 15)


def test_time_that_has_run_out_is_not_given_back():
    assert Clock((10, 10), increment=5).start(0).following(11, [0], 1).remaining(11) == (0, 10)
