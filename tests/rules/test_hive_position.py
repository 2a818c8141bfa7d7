import pytest

from hivesight.rules import hexgrid
from hivesight.rules.hive.position import Stack, may_hide_a_ringed_queen, status, violations


def row(*pieces):
    return {(q, 0): Stack(*piece) if isinstance(piece, tuple) else Stack(piece) for q, piece in enumerate(pieces)}


def ringed(position):
    return dict.fromkeys(hexgrid.rim(position), Stack("wA")) | position


@pytest.mark.parametrize(
    ("position", "expected"),
    [
        (row("wQ", "bQ"), "in-progress"),
        (ringed(row("wQ")), "black-wins"),
        (ringed(row("bQ")), "white-wins"),
        (ringed(row("wQ", "bQ")), "draw"),
    ],
)
def test_a_ringed_queen_loses(position, expected):
    assert status(position) == expected


def test_a_ringed_stack_may_hide_a_queen_that_is_not_in_view():
    assert may_hide_a_ringed_queen(ringed(row(("wB", 2))))
    assert not may_hide_a_ringed_queen(ringed(row(("wB", 2), "wQ", "bQ")))


@pytest.mark.parametrize(
    ("position", "expected"),
    [
        (row("wQ", "bQ", ("wB", 2), ("bM", 3)), []),
        (row("wQ", "bQ") | {(3, 0): Stack("wA")}, [("split-hive", ((3, 0),))]),
        (row("wQ", ("bA", 2)), [("cannot-climb", ((1, 0),))]),
        (row("wQ", "wQ"), [("too-many", ((0, 0), (1, 0)))]),
        (row("wA", "wA", "wG", "wG"), [("queen-due", ((0, 0), (1, 0), (2, 0), (3, 0)))]),
        (row("wA", "wA", "wG", "wG", ("bB", 2)), []),
    ],
)
def test_impossible_positions_are_named(position, expected):
    assert [(v.rule, v.cells) for v in violations(position)] == expected
