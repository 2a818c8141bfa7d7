import pytest
from builders import RING, spiral, tile

from hivesight_rules.honeycombs.big import BigGame, Turn


def play(cells, players=2):
    game = BigGame(players, tile())
    for cell in cells:
        game.place(game.due, cell, tile())
    return game


def test_players_take_turns_and_earn_their_matches():
    game = play([(1, 0), (0, 1), (1, 1)])
    assert (game.totals, game.due) == ([3, 2], 1)


@pytest.mark.parametrize(("power", "points"), [(None, 8), ("double", 16)])
def test_a_core_goes_to_whoever_completes_it_and_is_doubled_too(power, points):
    game = play(RING[1:-1])
    placement = game.place(game.due, RING[-1], tile(power=power))
    assert (placement.cores, placement.points) == (((0, 0),), points)


def test_filling_a_hole_completes_the_tiles_own_core():
    game = play([(1, -1), (2, -1), (2, 0), (1, 1), (0, 1)])
    assert game.place(game.due, (1, 0), tile()).points == 11


def test_a_mismatch_earns_nothing_spends_the_turn_and_comes_off():
    game = play([])
    placement = game.place(0, (1, 0), tile("bear"))
    assert (placement.points, placement.violations[0].cells) == (0, ((1, 0), (0, 0)))
    assert (game.due, list(game.comb)) == (1, [(0, 0)])


def test_a_robber_takes_the_place_of_whoever_is_due():
    game = play([], players=4)
    assert game.place(2, (1, 0), tile(power="steal")).turn is Turn.STOLEN
    assert (game.due, game.totals) == (1, [0, 0, 1, 0])


def test_an_arrow_is_a_bonus_turn_that_shifts_nobody():
    game = play([(1, 0)], players=3)
    assert game.place(0, (0, 1), tile(power="extra")).turn is Turn.BONUS
    assert (game.due, game.totals) == (1, [3, 0, 0])


def test_a_thief_who_is_due_again_chooses_whether_an_arrow_is_a_bonus():
    game = play([(1, 0)])
    game.place(0, (0, 1), tile(power="steal"))
    assert game.place(0, (1, 1), tile(power="extra"), bonus=True).turn is Turn.BONUS
    assert game.due == 0


@pytest.mark.parametrize("power", ["steal", "extra"])
def test_a_power_tile_may_be_an_ordinary_turn(power):
    game = play([])
    assert (game.place(0, (1, 0), tile(power=power)).turn, game.due) == (Turn.ORDINARY, 1)


@pytest.mark.parametrize(
    ("player", "cell", "power", "rule"),
    [
        (2, (0, 1), None, "out-of-turn"),
        (2, (0, 1), "extra", "out-of-turn"),
        (1, (1, 0), None, "occupied"),
        (1, (5, 5), None, "detached"),
    ],
)
def test_a_tile_that_cannot_be_laid_changes_nothing(player, cell, power, rule):
    game = play([(1, 0)], players=3)
    assert [v.rule for v in game.place(player, cell, tile(power=power)).violations] == [rule]
    assert (game.due, game.totals, len(game.comb)) == (1, [1, 0, 0], 2)


def test_a_wild_side_stays_open_until_needed_and_serves_once():
    game = play([])
    game.place(0, (1, 0), tile(power="wild"))
    assert game.place(1, (2, 0), tile("bear")).points == 1
    assert game.place(0, (1, 1), tile("bear")).violations


def test_a_failed_placement_spends_no_wild_side():
    game = play([])
    game.place(0, (1, 0), tile(power="wild"))
    assert game.place(1, (0, 1), tile("bear")).violations
    assert game.place(0, (2, 0), tile("bear")).points == 1


def test_the_game_ends_with_the_last_tile_and_all_points_are_shared_out():
    game = play(spiral(52)[1:], players=3)
    assert (game.finished, sum(game.totals)) == (True, 281)
    assert game.place(game.due, spiral(53)[-1], tile()).violations[0].rule == "game-over"
