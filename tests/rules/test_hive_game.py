import json
from random import Random

import pytest

from hivesight_rules import hexgrid
from hivesight_rules.hive.game import BOXED, TOURNAMENT, HiveGame, Variant
from hivesight_rules.hive.notation import read_game, read_move, split_game, write_game, write_heading, write_move
from hivesight_rules.hive.position import Status
from hivesight_rules.hive.turn import Move
from hivesight_rules.hive.uhp import Engine

UHP = Variant(queen_may_open=False)


def played(moves, variant=BOXED):
    return read_game(f"Base+MLP;InProgress;White[1];{moves}", variant)


@pytest.mark.parametrize(
    ("expansions", "counts"), [("", [4, 96, 1440, 21600, 516240]), ("MLP", [7, 294, 6678, 151686])]
)
@pytest.mark.slow
def test_perft(expansions, counts):
    game = HiveGame(Variant(expansions, queen_may_open=False))
    assert [game.perft(depth + 1) for depth in range(len(counts))] == counts


LINE = "wS1;bS1 wS1-;wQ -wS1;bQ bS1-"
RING = "wS1;bS1 wS1-;wQ \\wS1;bQ bS1/;wA1 -wQ;bA1 bQ-;wG1 wQ/;bA2 bA1-"


@pytest.mark.parametrize(
    ("moves", "move", "rule"),
    [
        ("", "wQ", "queen-first"),
        ("", "bS1", "out-of-turn"),
        ("", "wS2", "out-of-order"),
        ("", "pass", "must-move"),
        (LINE, "wA4 -wQ", "too-many"),
        (LINE, "wA1 wS1/", "touches-rival"),
        (LINE, "wB1 wQ", "occupied"),
        (LINE, "wS1 bQ/", "split-hive"),
        (LINE, "wQ bQ-", "wrong-move"),
        (LINE, "wQ wS1", "cannot-climb"),
        ("wS1;bS1 wS1-;wA1 -wS1;bA1 bS1-", "wA1 bA1-", "queen-not-down"),
        ("wS1;bS1 wS1-;wA1 -wS1;bA1 bS1-;wA2 -wA1;bQ bA1-", "wA3 -wA2", "queen-due"),
        (RING, "wA1 wQ-", "gap-too-narrow"),
        (f"{LINE};wB1 -wQ;bA1 bQ-;wB1 wQ;bA2 bA1-", "wQ \\wS1", "covered"),
        ("wP;bS1 wP-;wQ -wP;bQ bS1-;wA1 -wQ;bA1 bQ-;wA2 -wA1;bA1 wP/", "bA1 wP\\", "resting"),
    ],
)
def test_an_illegal_move_has_a_named_reason(moves, move, rule):
    game = played(moves, UHP)
    assert game.objection(read_move(game, move)).rule == rule


def test_the_third_repetition_is_a_draw_in_tournaments_only():
    shuffle = ";wQ \\wS1;bQ bS1/;wQ -wS1;bQ bS1-"
    games = [
        played(LINE + shuffle * times, variant) for times, variant in ((1, TOURNAMENT), (2, TOURNAMENT), (2, BOXED))
    ]
    assert [game.status for game in games] == ["in-progress", "draw", "in-progress"]


def random_game(seed, length):
    rng, game = Random(seed), HiveGame(Variant("MLP", queen_may_open=False))
    while len(game.history) < length and (moves := game.legal_moves()):
        yield game
        game.play(rng.choice(moves))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_a_move_has_an_objection_exactly_when_it_is_not_listed(seed):
    for game in random_game(seed, 60):
        if len(game.history) % 6 == seed:
            pieces = [*game.cells, *game.turn.hand]
            tried = [
                Move(piece, game.cells.get(piece), end)
                for piece in pieces
                for end in [*hexgrid.rim(game.stacks), *game.stacks] or [(0, 0)]
            ]
            assert {move for move in tried if not game.objection(move)} == set(game.legal_moves()) - {None}
    assert read_game(write_game(game), UHP).stacks == game.stacks


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_random_games_agree_with_open_spiel(seed):
    pyspiel = pytest.importorskip("pyspiel", reason="needs open-spiel")
    oracle = pyspiel.load_game("hive", {"board_size": 14}).new_initial_state()
    rng, game = Random(seed), HiveGame(Variant("MLP", queen_may_open=False))
    while len(game.history) < 90 and not oracle.is_terminal():
        actions = {read_move(game, oracle.action_to_string(action)): action for action in oracle.legal_actions()}
        # It lists every piece in hand, not only the next of each kind.
        theirs = {move for move in actions if not move or move.start or move.piece in game.turn.hand}
        if "bQ" in game.cells and "wQ" not in game.cells:  # where it wrongly lets Black split the hive
            theirs = {move for move in theirs if not (reason := game.objection(move)) or reason.rule != "split-hive"}
        assert set(game.legal_moves()) == theirs
        game.play(move := rng.choice(game.legal_moves()))
        oracle.apply_action(actions[move])
    assert len(game.history) > 8


def cases(shared, name):
    return [json.loads(line) for line in (shared / "eval" / "hive-rules" / f"{name}.jsonl").read_bytes().splitlines()]


def test_reference_positions_have_exactly_their_moves(shared):
    for case in cases(shared, "positions"):
        game = read_game(case["game"], UHP)
        ours = {move for move in game.legal_moves() if "piece" not in case or (move and move.piece == case["piece"])}
        assert ours == {read_move(game, move) for move in case["valid_moves"]}, case["source"]
        assert all(read_move(game, write_move(game, move)) == move for move in ours)


def test_reference_illegal_moves_are_refused(shared):
    for case in cases(shared, "invalid"):
        engine = Engine("test")
        assert engine.answer(f"newgame {case['game']}")[0] == case["game"]
        assert engine.answer(f"play {case['move']}")[0].startswith("invalidmove "), case["why"]


def test_recorded_games_replay_to_their_results(shared):
    for case in cases(shared, "games"):
        game = read_game(case["game"], UHP)
        assert write_heading(game) == ";".join(case["game"].split(";")[:3])
        assert (split_game(case["game"])[1] == case["result"]) == (game.status is not Status.IN_PROGRESS)


def test_bestmove_takes_a_win_in_one(shared):
    wins = [case for case in cases(shared, "games")[:120] if case["ending"] == "surround" and case["result"] != "Draw"]
    winners_last = [case for case in wins if not case["game"].split(";")[2].startswith(case["result"][:5])]
    assert len(winners_last) > 50
    for case in winners_last:
        engine = Engine("test")
        engine.answer(f"newgame {case['game']}")
        engine.answer("undo")
        assert engine.answer(f"play {engine.answer('bestmove depth 1')[0]}")[0].split(";")[1] == case["result"]
