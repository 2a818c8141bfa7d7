"""Logs written out by hand, with no picture."""

import pytest
from logs import BOTTOM, LEFT, OPENING, RING, TOP, hive_log, label, lay, ring
from matches import replayed

from hivesight_rules.errors import BadRequestError
from hivesight_rules.honeycombs.big import Turn
from hivesight_rules.honeycombs.comb import Power
from hivesight_rules.honeycombs.seats import Play, credits
from hivesight_rules.match.setup import Setup
from hivesight_vision.video.events import Teller

BIG = Setup.parse({"game": "honeycombs", "mode": "big", "players": 2})
HIVE = Setup.parse({"game": "hive", "mode": "big"})


def replay(setup, log):
    return replayed(setup, log).state


def test_a_ring_scores_its_matches_and_its_core():
    assert replay(BIG, ring(6)).totals == [1 + 2 + 2, 2 + 2 + 3 + 5]


def test_a_mismatch_spends_the_turn_even_when_it_is_left_lying():
    state = replay(BIG, ring(1) + lay(2, RING[1], TOP, symbol="bear") + lay(3, RING[5], BOTTOM))
    assert [(m.player, m.points, [v.rule for v in m.violations]) for m in state.moves] == [
        (0, 1, []),
        (1, 0, ["mismatch", "mismatch"]),
        (0, 2, []),
    ]


def test_a_sound_tile_that_comes_off_again_is_taken_back_with_its_turn():
    state = replay(BIG, [*ring(2), {"kind": "lift", "tile": 2}, *lay(3, RING[3], TOP)])
    assert [(m.player, m.points, m.taken_back, m.violations) for m in state.moves][1:] == [
        (1, 0, True, ()),
        (1, 1, False, ()),
    ]


@pytest.mark.parametrize(("lifted", "then", "lost"), [(LEFT, TOP, True), (TOP, LEFT, False)])
def test_a_tile_that_comes_off_has_spent_its_turn_if_play_goes_on_round_the_table(lifted, then, lost):
    log = [*ring(1), *lay(2, RING[1], lifted), {"kind": "lift", "tile": 2}, *lay(3, RING[3], then)]
    moves = replay(Setup.parse({"game": "honeycombs", "mode": "big", "players": 3}), log).standing
    expected = [(0, 1, []), (1, 0, ["mismatch"]), (2, 1, [])] if lost else [(0, 1, []), (1, 1, [])]
    assert [(m.player, m.points, [each.rule for each in m.violations]) for m in moves] == expected


def test_a_new_label_and_the_referees_edits_are_told_as_revisions():
    teller, log = Teller(), ring(3)

    def news(*entries):
        log.extend(entries)
        return [(e["event"], e.get("move"), e["player"], e["points"]) for e in teller.news(replay(BIG, log), 0)]

    assert len(news()) == 3
    assert news(label(1, power="double")) == [("revise", 0, 0, 2)]
    assert news({"kind": "edit", "move": 7, "points": 9}) == [("revise", 2, 0, 9)]
    assert news({"kind": "edit", "move": 7, "reset": ["points"]}) == [("revise", 2, 0, 2)]
    assert news({"kind": "edit", "move": 3, "edges": ["bear"] * 6}) == [("revise", 0, 0, 0), ("revise", 1, 1, 1)]
    assert news({"kind": "adjust", "player": 1, "points": 30}) == []
    assert replay(BIG, [*log, {"kind": "end", "winners": None}]).winners == [1]


def test_seats_tell_a_steal_from_an_ordinary_robber():
    start = [Play(None, BOTTOM), Play(None, LEFT), Play(None, TOP)]
    assert credits([*start, Play(Power.STEAL, TOP + 12)], 3)[0][-1] == (2, Turn.STOLEN, False)
    assert credits([*start, Play(Power.STEAL, BOTTOM - 12)], 3)[0][-1] == (0, Turn.ORDINARY, False)
    assert credits(start, None)[1] == 3


def test_a_steal_in_the_first_round_is_found_once_the_seats_are():
    plays = [Play(None, BOTTOM), Play(Power.STEAL, TOP), Play(None, TOP), Play(None, BOTTOM), Play(None, LEFT)]
    assert [credit.player for credit in credits(plays, 3)[0]] == [0, 2, 2, 0, 1]


def test_players_who_sit_anticlockwise_still_count_in_turn_order():
    assert [credit.player for credit in credits([Play(None, b) for b in (BOTTOM, TOP, LEFT) * 2], 3)[0]] == [
        0,
        1,
        2,
    ] * 2


@pytest.mark.parametrize("bearing", [None, BOTTOM])
def test_without_seats_turn_order_decides_and_a_robber_is_in_doubt(bearing):
    found = credits([Play(power, bearing) for power in (None, None, None, Power.STEAL)], 2)[0]
    assert [(credit.player, credit.guessed) for credit in found] == [(0, False), (1, False), (0, False), (1, True)]


def test_a_move_out_of_turn_is_flagged_once_and_play_goes_on():
    found = credits([Play(None, b) for b in (BOTTOM, TOP, BOTTOM, BOTTOM, TOP, BOTTOM)], 2)[0]
    assert [credit.turn is None for credit in found] == [False, False, False, True, False, False]


def test_hive_remembers_what_a_beetle_covers_and_exports_the_game():
    state = replay(HIVE, hive_log(*OPENING, (2, "wB", (0, 0))))
    assert state.table[0, 0] == [0, 2]
    assert state.details["uhp"] == "Base;InProgress;Black[3];wQ;bQ wQ-;wB1 -wQ;bA1 bQ-;wB1 wQ"


def test_whoever_starts_is_uhps_white():
    state = replay(HIVE, hive_log((0, "bA", (0, 0)), (1, "wG", (1, 0))))
    assert ([move.details["uhp"] for move in state.moves], state.details["swapped"]) == (["wA1", "bG1 wA1-"], True)


def test_an_illegal_hive_move_is_named_and_the_referee_can_rewrite_it():
    log = hive_log(*OPENING, (2, "wB", (3, 0)), (4, "bG", (2, 1)))
    assert [[v.rule for v in move.violations] for move in replay(HIVE, log).moves][4:] == [
        ["wrong-move"],
        ["touches-rival"],
    ]
    match = replayed(HIVE, log)
    state = match.after(match.edit(6, {"uhp": "wb1 wq"})).state
    assert not any(move.violations for move in state.moves)
    renamed = match.after(match.edit(5, {"uhp": "bS1 bQ-"})).state
    assert renamed.moves[3].details["uhp"] == "bS1 bQ-"
    with pytest.raises(BadRequestError, match="not in play"):
        match.edit(6, {"uhp": "wB1 bG3"})


def test_a_player_with_no_move_passes():
    # White's beetle climbs onto Black's only piece, which leaves Black nowhere to place and nothing to move.
    log = hive_log(*OPENING[:2], (2, "wB", (0, -1)), (1, "bQ", (1, -1)), (2, "wB", (1, -1)))
    assert [(move.player, move.details["uhp"]) for move in replay(HIVE, log).moves][-2:] == [(0, "wB1 bQ"), (1, "pass")]


@pytest.mark.parametrize("joined", [False, True])
def test_the_winner_is_named_by_the_colour_of_the_pieces_whoever_started(joined):
    """Black starts, and White's ant walks into the last cell beside its own queen."""
    ring = [
        (n, kind, cell) for n, (kind, cell) in enumerate(zip(["bQ", "bA", "bG", "wG", "bS"], RING, strict=False), 1)
    ]
    pieces = [*ring, (0, "wQ", (0, 0)), (6, "wA", (2, 0))]
    start, labels, *plays = hive_log(*pieces, (6, "wA", RING[5]))
    if joined:
        log = [start | {"tiles": plays[:-1]}, labels, plays[-1]]
    else:
        log = [start, labels, *(plays[at] for at in (0, 5, 1, 3, 2, 6, 4, 7))]
    state = replay(HIVE, log)
    (result,) = (event for event in Teller().news(state, 0) if event["event"] == "result")
    assert (result["winners"], state.details["swapped"]) == ([int(joined)], not joined)
    assert result["winning_colour"] == "black"
