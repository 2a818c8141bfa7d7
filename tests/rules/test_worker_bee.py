import pytest
from builders import RING, comb, tile
from matches import Keeper

from hivesight_rules.errors import BadRequestError
from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.honeycombs.race_entries import CombScore
from hivesight_rules.honeycombs.scoring import judge

CLEAN, SLOW = (judge(comb(RING), Mode.WORKER_BEE, unused) for unused in (0, 3))
SIDES = [["north", "south"], ["east"]]


def race(*rounds, **setup):
    match = Keeper(sides=SIDES, rounds=3, **setup)
    for verdicts in rounds:
        for player, verdict in enumerate(verdicts):
            match.enter(CombScore(verdict.total, player))
    return match


def seen(player, total, tiles, time, complete=False, legal=True):
    fields = {"player": player, "total": total, "tiles": tiles, "complete": complete, "legal": legal}
    return {"kind": "comb", **fields, "faults": [], "doubts": [], "time": time}


@pytest.mark.parametrize(("sides", "dealt"), [(2, 26), (3, 17), (4, 13)])
def test_the_box_is_dealt_evenly(sides, dealt):
    match = Keeper(sides=[["someone"]] * sides, players=sides).now
    assert match.record.photo_options(match.setup)["dealt"] == dealt


@pytest.mark.parametrize("sides", [[["a"]], [["a"]] * 5, [["a", "b", "c"], ["d"]]])
def test_other_line_ups_are_refused(sides):
    with pytest.raises(BadRequestError, match=r"2 to 4|team of two"):
        Keeper(sides=sides)


def test_only_a_clean_finished_comb_ends_the_round():
    broken = judge(comb(RING, {(0, 0): tile(s0="bear")}), Mode.WORKER_BEE)
    calls = [seen(0, each.total, 7, 1, not each.unused, each.legal) for each in (CLEAN, SLOW, broken)]
    assert [Keeper().saw(seen(0, 1, 2, 0), call).finished for call in calls] == [True, False, False]


def test_the_highest_sum_of_three_rounds_wins():
    assert race([CLEAN, SLOW], [SLOW, CLEAN]).state.winners == []
    match = race([CLEAN, SLOW], [SLOW, CLEAN], [CLEAN, SLOW])
    assert (match.state.totals, match.state.winners) == ([48, 45], [0])
    with pytest.raises(BadRequestError, match="over"):
        match.enter(CombScore(1, 0))


def test_a_target_replaces_the_three_rounds_and_ties_are_shared():
    assert race(*[[CLEAN, CLEAN]] * 4, target=60).state.winners == [0, 1]


def test_a_retake_goes_into_its_own_round_even_when_the_game_is_over():
    match = race(*[[CLEAN, SLOW]] * 3)
    state = match.enter(CombScore(40, 1, round=1))
    assert (state.details["round_points"][0], state.winners) == ([17, 40], [1])


def test_a_score_on_the_wrong_name_replaces_nothing_for_good():
    match = race()
    match.enter(CombScore(10, 0))
    assert match.enter(CombScore(30, 0, round=1)).totals == [30, 0]
    assert match.edit(1, {"player": 1}).totals == [10, 30]
    match.undo()
    assert match.edit(0, {"struck": False}).totals == [10, 0]


def test_a_correction_to_a_cameras_move_outlasts_the_moves_after_it():
    match = Keeper()
    match.saw(seen(0, 5, 4, 0), seen(0, 9, 6, 1))
    assert match.edit(1, {"points": 6}).totals == [11, 0]
    assert match.saw(seen(0, 12, 7, 2)).totals == [14, 0]
    assert match.edit(1, {"points": None}).totals == [12, 0]


def test_a_camera_follows_three_rounds_and_a_typed_score_overrules_one():
    match = race()
    for start in (0, 10, 20):
        assert not match.saw(seen(0, 3, 3, start), seen(1, 4, 3, start + 1)).finished
        state = match.saw(seen(1, 40, 20, start + 2), seen(0, 50, 26, start + 3, complete=True))
    assert (state.totals, state.winners) == ([150, 120], [0])
    assert match.enter(CombScore(90, 1, round=2)).totals == [150, 170]
