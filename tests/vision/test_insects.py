"""The drawings of a followed hive are named together."""

import numpy as np

from hivesight_vision.hive.insects import against_kinds, insects
from hivesight_vision.hive.pieces import kinds


def named(played, reserve=()):
    """Each piece is its colour, the number of its drawing, and the log chances of the insects that it looks like."""
    every = [*played, *reserve]
    looks = np.array([[seen.get(kind[1], -9) - 9 * (kind[0] != own) for kind in kinds()] for own, _, seen in every])
    identities = np.eye(10)[[drawing for _, drawing, _ in every]]
    costs = against_kinds(looks, identities, np.zeros((len(played), len(insects()))), {})
    return [kinds()[kind] for kind in costs.argmin(1)]


def test_two_unlike_drawings_of_one_colour_are_two_insects():
    assert named([("b", 0, {"B": -0.1}), ("b", 1, {"B": -0.4, "M": -1.5})]) == ["bB", "bM"]


def test_a_drawing_is_the_same_insect_on_both_colours():
    assert named([("w", 0, {"M": -0.1}), ("b", 0, {"Q": -0.4, "M": -1.2})]) == ["wM", "bM"]


def test_three_alike_in_the_box_are_no_beetles_though_only_one_is_in_play():
    piece = "w", 0, {"B": -0.2, "A": -2}
    assert (named([piece]), named([piece], [piece] * 3)) == (["wB"], ["wA"])
