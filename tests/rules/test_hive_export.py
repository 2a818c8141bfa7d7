import json
from functools import partial

import pytest
from hive_games import GAME_STRING, OPENING, pgn_of, random_game, reading_of, shape
from matches import Keeper

from hivesight_rules import codec
from hivesight_rules.hive import export, notation
from hivesight_rules.hive.entries import HivePlay
from hivesight_rules.hive.formats import transcripts
from hivesight_rules.hive.game import Variant
from hivesight_rules.hive.importing import imported
from hivesight_rules.hive.transcript import check

exported = partial(export.exported, seconds=120)


def match_of(text):
    return imported(check(transcripts(text.encode())[0]))


def final(uhp):
    return shape(notation.read_game(uhp, Variant()).stacks)


def joined_at(game, moves, hide=False):
    """A match that starts from a photo taken `moves` moves before the game's end."""
    later = [game.history[-back] for back in range(moves, 0, -1)]
    for _ in later:
        game.undo()
    keeper = Keeper("hive")
    keeper.photo(codec.judge_again(reading_of(game.stacks, hide)), position=True)
    for move in later:
        game.push(move)
        keeper.photo(codec.judge_again(reading_of(game.stacks, hide)))
    return keeper.now


def test_an_imported_game_is_exported_as_it_came():
    tags = {"Date": "2024.01.30", "Event": "Cup", "Site": "Bern", "Round": "3", "White": "Ann", "Black": "Bo"}
    text = pgn_of(OPENING, **tags, Result="0-1")
    match = match_of(text)
    assert (match.setup.sides, match.state.finished, match.state.winners) == ((("Ann",), ("Bo",)), True, [1])
    assert (exported(match).pgn, exported(match).uhp) == (text, GAME_STRING)


def test_recorded_games_with_passes_and_lifts_survive_a_match(shared):
    lines = (shared / "eval/hive-rules/games.jsonl").read_text().splitlines()
    games = [json.loads(line)["game"] for line in lines if ";pass" in line][:8]
    for game in games:
        match = match_of(game)
        assert (exported(match).legal, exported(match).uhp) == (True, game)
        assert final(match.state.details["uhp"]) == final(game)
    assert len(games) == 8


def test_white_is_whoever_started():
    keeper = Keeper("hive", sides=[["Ann"], ["Bo"]], first=1)
    keeper.enter(HivePlay("wS1"))
    keeper.end([1])
    record = exported(keeper.now)
    assert (record.tags["White"], record.tags["Black"], record.result) == ("Bo", "Ann", "white-wins")


def test_an_illegal_move_that_stood_is_named_and_engines_can_go_on_after_it():
    moves = [*OPENING[:4], "wA1 bQ\\", "bB1 bP/", "wA1 -wQ", "bB1 bP"]
    match = match_of(pgn_of(moves))
    record = exported(match)
    assert [(each.move, each.rule) for each in record.violations] == [(5, "touches-rival")]
    assert (record.moves, len(record.uhp.split(";")[3:])) == (8, 4)
    assert record.pgn.count('[Note "Move 5') == 1
    onward = record.onward
    assert (onward.legal, onward.moves - int(onward.tags["MadeUp"])) == (True, 3)
    assert final(onward.uhp) == shape(export.stacks_after(match.state, 8))


def test_a_move_that_was_struck_out_leaves_a_gap_that_is_named():
    keeper = Keeper("hive")
    for move in OPENING[:6]:
        keeper.enter(HivePlay(move))
    keeper.edit(keeper.state.moves[4].id, {"struck": True})
    record = exported(keeper.now)
    assert [(each.move, each.rule) for each in record.violations] == [(5, "out-of-turn")]
    assert final(record.onward.uhp) == shape(export.stacks_after(keeper.state, 5))


def test_moves_that_cannot_be_laid_on_a_board_are_said_to_be_left_out():
    record = exported(match_of(pgn_of([*OPENING[:4], "wA1 bG3-", "bB1 bP/"])))
    assert record.moves == 4
    assert "from 5, wA1 bG3-, on are left out" in record.notes[0]


@pytest.mark.parametrize("seed", [1, 2, 5])
def test_a_game_joined_late_gets_a_made_up_opening_before_its_real_moves(seed):
    game = random_game(seed, 20, expansions="")
    record = exported(joined_at(game, 4))
    assert (record.legal, final(record.uhp), record.onward) == (True, shape(game.stacks), None)
    assert record.moves - int(record.tags["MadeUp"]) == 4
    assert "not known" in record.notes[0]
    assert check(transcripts(record.pgn.encode())[0]).uhp == record.uhp


def test_a_buried_piece_that_was_never_seen_is_said_to_be_guessed():
    game = notation.read_game(GAME_STRING + ";wG1 -wQ", Variant())
    record = exported(joined_at(game, 1, hide=True))
    assert record.legal
    assert any("is guessed" in note for note in record.notes)


def test_without_an_opening_the_position_and_the_moves_are_still_given():
    record = export.exported(joined_at(notation.read_game(GAME_STRING, Variant()), 1), seconds=0)
    assert (record.uhp, record.link, record.moves) == (None, None, 1)
    assert "0,0=wL 1,0=bP" in record.tags["Position"]
    assert record.pgn.endswith("\n1. bB1 bP\n")
