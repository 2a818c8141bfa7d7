import pytest

from hivesight_rules import hexgrid
from hivesight_rules.hive import position
from hivesight_rules.hive.change import changes
from hivesight_rules.hive.movement import pinned
from hivesight_rules.hive.turn import Move


def row(*stacks):
    return {(q, 0): stack.split() for q, stack in enumerate(stacks)}


def ringed(stacks):
    return {cell: ["wA"] for cell in hexgrid.rim(stacks)} | stacks


@pytest.mark.parametrize(
    ("stacks", "expected"),
    [
        (row("wQ", "bQ"), "in-progress"),
        (ringed(row("wQ")), "black-wins"),
        (ringed(row("bQ wB")), "white-wins"),
        (ringed(row("wQ", "bQ")), "draw"),
    ],
)
def test_a_ringed_queen_loses(stacks, expected):
    assert position.status(stacks) == expected


def test_a_ringed_stack_may_hide_a_queen_that_is_not_in_view():
    assert position.may_hide_a_ringed_queen(ringed(row("?? wB")))
    assert not position.may_hide_a_ringed_queen(ringed(row("?? wB", "wQ", "bQ")))


def test_a_piece_is_pinned_when_it_alone_holds_the_hive_together():
    assert pinned(row("wQ", "wA", "?? wB", "bA", "bQ")) == {(1, 0), (3, 0)}
    assert pinned({cell: ["wA"] for cell in hexgrid.DIRECTIONS}) == set()
    assert len(pinned(row(*["wA"] * 2000))) == 1998


@pytest.mark.parametrize(
    ("stacks", "reserves", "expected"),
    [
        (row("wQ", "bQ", "?? wB", "?? ?? bM"), [], []),
        (row("wQ", "bQ") | {(3, 0): ["wA"]}, [], ["split-hive"]),
        (row("bQ", "?? bA"), [], ["cannot-climb"]),
        (row("wQ", "wQ"), [], ["too-many"]),
        (row("wA", "wA", "wG", "wG"), [], ["queen-due"]),
        (row("wA", "wA", "wG", "wG", "?? bB", "bQ"), [], []),
        (row("wA", "wA", "wG", "wG", "?? bB", "bQ"), ["wQ"], ["queen-due"]),
    ],
)
def test_impossible_positions_are_named(stacks, reserves, expected):
    assert [violation.rule for violation in position.violations(stacks, reserves)] == expected


def test_a_queen_that_must_be_down_is_under_the_only_stack():
    assert position.deduced(row("wA", "wA", "wG", "wG", "?? bB", "bQ"), [])[4, 0] == ["wQ", "bB"]
    assert position.deduced(row("wA", "wA", "wG", "?? wB", "?? bB", "bQ"), [])[4, 0] == ["??", "bB"]


def test_the_box_and_the_reserves_limit_what_a_stack_hides():
    bottom, middle = position.may_be_buried(row("wQ", "bQ", "?? ?? wB"), ["wB", "bM", "wM", "wL"])[2, 0]
    assert (middle, {"wQ", "wB", "wL"} & set(bottom), "bL" in bottom) == (["bB"], set(), True)


BEFORE = row("wA", "wQ", "wP", "bS", "bQ") | {(2, 1): ["bA"]}


def seen_from_elsewhere(stacks):
    return {hexgrid.turned((q + 3, r - 1), 2): stack for (q, r), stack in stacks.items()}


@pytest.mark.parametrize(
    ("move", "by", "rule"),
    [
        (Move("wA", (0, 0), (5, 0)), "w", None),
        (Move("bG", None, (5, 0)), "b", None),
        (Move("bA", (2, 1), (2, -1)), "b", None),
        (Move("bG", None, (-1, 0)), "b", "touches-rival"),
        (Move("bQ", (4, 0), (0, 1)), "b", "wrong-move"),
        (Move("wQ", None, (-1, 0)), "w", "too-many"),
    ],
)
def test_the_move_between_two_views_is_named_and_judged(move, by, rule):
    after = {cell: stack for cell, stack in BEFORE.items() if cell != move.start} | {move.end: [move.piece]}
    ((found, player, objection),) = changes(BEFORE, seen_from_elsewhere(after), [])
    assert (found, player, objection and objection.rule) == (move, by, rule)


def test_a_beetle_that_climbs_down_shows_what_it_hid():
    before, after = row("wQ", "bQ", "?? wB") | {(0, 1): ["wA"]}, row("wQ", "bQ", "bG", "wB") | {(0, 1): ["wA"]}
    assert changes(before, seen_from_elsewhere(after), []) == [(Move("wB", (2, 0), (3, 0)), "w", None)]


def test_two_moves_or_none_are_not_taken_for_one():
    assert changes(BEFORE, BEFORE | {(5, 0): ["bG"], (-1, 0): ["wG"]}, []) == []
    assert changes(BEFORE, seen_from_elsewhere(BEFORE), []) == [(None, None, None)]
