"""The drawings of a game of Hive are named together."""

from itertools import permutations

import pytest

from hivesight_rules.hive.naming import named
from hivesight_rules.hive.pieces import KINDS
from hivesight_rules.hive.sightings import photographed
from hivesight_rules.match.entries import Sighting


def kinds(played, reserve=()):
    """Each piece is its colour, the number of its drawing, and the nats against the insects that it looks like."""
    every = dict(enumerate([*played, *reserve]))
    looks = {
        piece: {kind: seen.get(kind[1], 9) + 9 * (kind[0] != colour) for kind in KINDS}
        for piece, (colour, _, seen) in every.items()
    }
    likeness = {(one, other): 4 if every[one][1] == every[other][1] else -4 for one, other in permutations(every, 2)}
    course = [(piece, (piece, 0)) for piece in range(len(played))]
    return [label.piece for label in named(looks, likeness, course, True, {})]


def test_two_unlike_drawings_of_one_colour_are_two_insects():
    assert kinds([("b", 0, {"B": 0.1}), ("b", 1, {"B": 0.4, "M": 1.5})]) == ["bB", "bM"]


def test_a_drawing_is_the_same_insect_on_both_colours():
    assert kinds([("w", 0, {"M": 0.1}), ("b", 0, {"Q": 0.4, "M": 1.2})]) == ["wM", "bM"]


def test_three_alike_in_the_box_are_no_beetles_though_only_one_is_in_play():
    piece = "w", 0, {"B": 0.2, "A": 2}
    assert (kinds([piece]), kinds([piece], [piece] * 2)) == (["wB"], ["wA"])


def test_a_queen_that_is_long_overdue_is_the_least_clear_of_the_first_pieces_and_keeps_her_colour():
    kinds = dict(enumerate(["wG", "bG", "wB", "bQ", "wS", "bS", "wG", "bG", "wA", "bA", "wA", "bA", "wA", "bA"]))
    course = [(piece, (piece, 0)) for piece in kinds]
    seen = [Sighting(piece, (kind,), "clear") for piece, kind in kinds.items() if piece != 2]
    labels = photographed({}, [[*seen, Sighting(2, ("wB", "wL"), "doubted")]], course, joined=False)
    assert {piece: label.piece for piece, label in labels.items()} == kinds | {2: "wQ"}


@pytest.mark.parametrize(("drawing", "kind"), [(2, "wG"), (4, "wB")])
def test_a_piece_that_never_moves_is_what_its_twin_has_moved_as(drawing, kind):
    course = [(0, (0, 0)), (1, (1, 0)), (2, (-1, 0)), (3, (2, 0)), (4, (0, -1)), (5, (2, 1)), (2, (3, 0))]
    clear = [Sighting(tile, (each,), "clear") for tile, each in ((0, "wQ"), (1, "bQ"), (3, "bA"), (5, "bS"))]
    photo = [*clear, *(Sighting(tile, ("wB", "wG", "wA"), "doubted", own) for tile, own in ((2, 2), (4, drawing)))]
    labels = photographed({}, [photo] * 3, course, joined=False)
    assert (labels[2].piece, labels[4].piece) == ("wG", kind)


def test_three_weak_signs_do_not_make_a_ladybug_surely_a_pillbug():
    looks = {0: {"wP": 0}, 1: {"bP": 0.3, "bL": 1.8}}
    labels = named(looks, {(0, 1): 1, (1, 0): 1}, [(0, (0, 0)), (1, (1, 0))], True, {})
    assert [(label.piece, bool(label.doubt)) for label in labels] == [("wP", False), ("bP", True)]


@pytest.mark.parametrize(
    ("before", "joined", "doubted"), [("bQ", False, False), ("wA", False, True), ("bQ", True, True)]
)
def test_an_unclear_colour_is_settled_by_whose_turn_it_was_and_is_never_changed_by_that(before, joined, doubted):
    looks = {0: {"wQ": 0}, 1: {before: 0}, 2: {"wB": 0.2, "bB": 1.7}}
    label = named(looks, {}, [(piece, (piece, 0)) for piece in looks], joined, {})[2]
    assert (label.piece, bool(label.doubt)) == ("wB", doubted)
