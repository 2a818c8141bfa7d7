from collections import Counter
from random import Random

import pytest

from hivesight_rules.edition import edition_of, usual_edition
from hivesight_rules.radioactive_bees import surface
from hivesight_rules.radioactive_bees.game import BeesGame, IllegalMoveError, Placing
from hivesight_rules.radioactive_bees.surface import Award, Top

USUAL = usual_edition().bees
STRIP = [[q, 0] for q in range(7)]


def game_on(board, hand, players=2, **values):
    hands = {str(players): {"triangle": 0, "angle": 0, "line": 0} | hand}
    return BeesGame(edition_of({"radioactive-bees": {"board": board, "hands": hands, **values}}).bees, players)


def line(q, r=0, turn=0, rings=0):
    return Placing("line", rings, (q, r), turn)


def after(game, *moves):
    for move in moves:
        game.play(move)
    return game


@pytest.mark.parametrize(("players", "hand"), [(1, (3, 6, 9)), (2, (3, 6, 9)), (3, (2, 4, 6)), (4, (2, 3, 4))])
def test_hands_follow_the_number_of_players(players, hand):
    held = Counter(tile.shape for tile in BeesGame(USUAL, players).hand(players - 1))
    assert (held["triangle"], held["angle"], held["line"]) == hand


def test_first_moves_count_each_way_to_lie_once():
    # 54 triangles with 3 places for the bee; rows of 4, 5, 6, 7, 6, 5, 4 cells in 3 directions; and the angles
    # round 19 inner cells, 12 on a side and 6 on a corner.
    shapes = Counter(move.shape for move in BeesGame(USUAL, 2).moves())
    assert shapes == {"triangle": 54 * 3, "line": 23 * 3, "angle": 19 * 6 + 12 * 2 + 6}


@pytest.mark.parametrize(
    ("before", "move", "rule"),
    [
        ([], line(3), "off-board"),
        ([], line(0, rings=1), "not-in-hand"),
        ([], Placing("square", 0, (0, 0), 0), "not-in-hand"),
        ([], None, "must-lay"),
        ([line(0)], line(1), "gap"),
        ([line(0)], line(0, turn=3), "same-shape"),
        ([line(-2), line(1)], line(0), "lower-layer"),
    ],
)
def test_an_illegal_move_is_named_and_changes_nothing(before, move, rule):
    game = after(BeesGame(USUAL, 2), *before)
    with pytest.raises(IllegalMoveError) as refusal:
        game.play(move)
    assert refusal.value.violation.rule == rule
    assert (len(game.layers.laid), game.due) == (len(before), len(before) % 2)


def test_a_short_tile_may_not_rest_on_one_long_one():
    game = after(game_on(STRIP, {"line": 1, "pair": 1}, shapes={"pair": [[0, 0], [1, 0]]}), line(1), line(4))
    assert game.objection(Placing("pair", 0, (0, 0), 0)).rule == "one-support"


def test_a_covered_bee_scores_for_its_owner_with_its_rings():
    game = game_on(STRIP, {"line": 3})
    game.hand(1)[0].rings = 2
    after(game, line(1), line(4, rings=2), line(3))
    assert game.rounds[0].covering == [0, 3]


def test_covering_ones_own_bee_scores_nothing():
    assert after(game_on(STRIP, {"line": 3}), line(1), line(4), line(2)).totals() == [0, 0]


def test_a_tile_that_fits_below_must_go_there_though_a_rival_has_gone_up():
    game = game_on([*STRIP[:6], [0, 1], [1, 1], [0, 2]], {"line": 2, "triangle": 1})
    game.tiles.remove(next(tile for tile in game.hand(0) if tile.shape == "triangle"))
    after(game, line(1), line(4), line(2))
    assert game.layers.height((2, 0)) == 2
    assert {(move.shape, game.layers.height(move.cell)) for move in game.moves()} == {("triangle", 0)}


def test_a_round_gives_rings_that_stay_and_the_next_player_starts():
    game = after(game_on(STRIP, {"line": 3}), line(1), line(4), line(3))
    assert (game.rounds[0].awards, game.due, game.layers.laid) == ([2, 0], 1, [])
    assert sorted(tile.rings for tile in game.hand(0)) == [0, 1, 1]
    assert game.totals() == [0, 1]


def test_a_queen_ends_the_game_and_rings_then_count():
    game = after(game_on(STRIP, {"line": 3}, queen_rings=1, ring_points=5), line(1), line(4), line(3))
    assert (game.finished, game.totals(), game.winners()) == (True, [10, 1], [0])
    assert game.objection(line(1)).rule == "game-over"


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_random_games_keep_the_rules_and_end(seed):
    rng, game = Random(seed), BeesGame(USUAL, seed % 4 + 1)
    owed, passes = [0] * game.players, 0
    while not game.finished:
        moves, player, laid = game.moves(), game.due, list(game.layers.laid)
        guess = Placing(rng.choice(list(USUAL.shapes)), 0, rng.choice(USUAL.board), rng.randrange(3))
        assert (game.objection(guess) is None) == (guess in moves)
        passes = 0 if moves else passes + 1
        assert passes < game.players
        if move := rng.choice(moves or [None]):
            under = [[each for each in laid if cell in each.cells] for cell in game.cells(move)]
            assert len(set(map(len, under))) == 1
            tops = {stack[-1] for stack in under if stack}
            assert len(tops) != 1
            for top in tops:
                shows = not any(top.cells[0] in later.cells for later in laid[laid.index(top) + 1 :])
                if shows and top.cells[0] in game.cells(move) and top.tile.player != player:
                    owed[top.tile.player] += 1 + top.tile.rings
        game.play(move)
        assert len(game.rounds) <= 3 * len(game.tiles) + 1  # every round gives a ring
    rings = [sum(tile.rings for tile in game.tiles if tile.player == player) for player in range(game.players)]
    assert rings == [sum(each) for each in zip(*(each.awards for each in game.rounds), strict=True)]
    assert max(tile.rings for tile in game.tiles) == 4
    assert game.totals() == [a + b for a, b in zip(owed, rings, strict=True)]


def test_a_surface_gives_awards_and_queens():
    tops = {(0, 0): Top("red", True, 3), (1, 0): Top("red"), (2, 0): Top("red", True), (3, 0): Top("blue")}
    assert list(surface.awards(tops, USUAL)) == [Award("blue", 1, 0, 0, 0), Award("red", 3, 2, 3, 5)]
    assert surface.queens(tops, USUAL) == [(0, 0)]
    assert list(surface.violations(tops, USUAL, None)) == []


@pytest.mark.parametrize(
    ("tops", "players", "rule"),
    [
        ([Top(None, True)], None, "stray-bee"),
        ([Top("red", False, 1)], None, "stray-rings"),
        ([Top("red", True, 5)], None, "too-many-rings"),
        ([Top(name) for name in "abcde"], None, "too-many-colours"),
        ([Top(name) for name in "abc"], 2, "too-many-colours"),
        ([Top("red", True)] * 10, 4, "too-many-bees"),
    ],
)
def test_an_impossible_surface_is_named(tops, players, rule):
    found = surface.violations(dict(zip(USUAL.board, tops, strict=False)), USUAL, players)
    assert [violation.rule for violation in found] == [rule]
