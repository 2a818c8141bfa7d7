import pytest
from hive_games import random_game, reading_of, shape

from hivesight_rules import codec
from hivesight_rules.errors import BadRequestError
from hivesight_rules.hive import notation
from hivesight_rules.hive.game import Variant
from hivesight_rules.hive.made_up import NoRecordError, made_up
from hivesight_rules.hive.retrace import retrace

PATIENT = 120  # seconds, so that a busy machine does not fail a test


def row(*stacks):
    return codec.judge_again(reading_of({(q, 0): stack.split() for q, stack in enumerate(stacks)}))


@pytest.mark.parametrize("seed", range(12))
def test_the_moves_found_replay_to_the_position(seed):
    game = random_game(seed, 1 + 3 * seed)
    found = retrace(game.stacks, game.colour, "MLP", seconds=PATIENT)
    replayed = notation.read_game(notation.write_game(found.game), Variant())
    assert (shape(replayed.stacks), replayed.colour) == (shape(game.stacks), game.colour)
    assert set(map(found.in_position, replayed.stacks)) == set(game.stacks)
    assert not any(move.piece[1] == "Q" for move in replayed.history[:2])


def test_the_record_says_that_it_is_made_up():
    transcript = made_up(row("wQ", "wG", "bG", "bQ"), "w", seconds=PATIENT)[1].transcript
    assert (transcript.tags["MadeUp"], transcript.expansions) == ("4", "")
    assert "made up" in transcript.notes[0]


def test_the_queen_opens_only_where_nothing_else_leads_there():
    assert made_up(row("wQ", "bA"), "w", seconds=PATIENT)[1].transcript.moves == ("wQ", "bA1 wQ-")


def test_where_black_must_have_started_the_colours_are_exchanged():
    found, checked = made_up(row("wG", "bA", "bS"), "w", seconds=PATIENT)
    assert [move[:2] for move in checked.transcript.moves] == ["wA", "bG", "wS"]
    assert found.on_table(checked.game.history[-1]) == ("bS", None, (2, 0))


@pytest.mark.parametrize("pieces", [("wA", "bA", "wG", "bG"), ("wQ", "wQ", "bQ"), ("wA", "wG", "wS")])
def test_a_position_that_no_game_reaches_is_said_to_be_so(pieces):
    with pytest.raises(NoRecordError, match="No legal game"):
        made_up(row(*pieces), "w", seconds=PATIENT)


def test_running_out_of_time_is_said():
    with pytest.raises(NoRecordError, match="within 0 s"):
        made_up(row("wQ", "wG", "bG", "bQ"), "w", seconds=0)


def test_what_lies_buried_is_asked_for():
    stacks = {(0, 0): ["wQ"], (1, 0): ["wG", "bB"], (2, 0): ["bQ"]}
    with pytest.raises(BadRequestError, match="under the black beetle on 1,0"):
        made_up(codec.judge_again(reading_of(stacks, hide=True)), "w")
