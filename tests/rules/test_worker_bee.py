import pytest
from builders import RING, comb, tile

from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.honeycombs.scoring import judge
from hivesight_rules.honeycombs.worker_bee import Race, call_stands

CLEAN, SLOW = (judge(comb(RING), Mode.WORKER_BEE, unused) for unused in (0, 3))
SIDES = (("north", "south"), ("east",))


@pytest.mark.parametrize(("sides", "dealt"), [(2, 26), (3, 17), (4, 13)])
def test_the_box_is_dealt_evenly(sides, dealt):
    assert Race((("someone",),) * sides).dealt == dealt


@pytest.mark.parametrize("sides", [(("a",),), (("a",),) * 5, (("a", "b", "c"), ("d",))])
def test_other_line_ups_are_refused(sides):
    with pytest.raises(ValueError, match="two to four"):
        Race(sides)


def test_only_a_clean_finished_comb_ends_the_round():
    broken = judge(comb(RING, {(0, 0): tile(s0="bear")}), Mode.WORKER_BEE)
    assert [call_stands(verdict) for verdict in (CLEAN, SLOW, broken)] == [True, False, False]


def test_the_highest_sum_of_three_rounds_wins():
    race = Race(SIDES).after([CLEAN, SLOW]).after([SLOW, CLEAN])
    assert race.winners == ()
    race = race.after([CLEAN, SLOW])
    assert (race.totals, race.winners) == ((48, 45), (("north", "south"),))
    with pytest.raises(ValueError, match="over"):
        race.after([CLEAN, CLEAN])


def test_a_target_replaces_the_three_rounds_and_ties_are_shared():
    race = Race(SIDES, target=60)
    for _ in range(4):
        race = race.after([CLEAN, CLEAN])
    assert race.winners == SIDES
