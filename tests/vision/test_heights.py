"""Heights from the camera and from the box, on outlines that a known camera would see."""

import math
from dataclasses import replace

import numpy as np
import pytest
from builders import spiral

from hivesight_datasets.scene.camera import Camera
from hivesight_datasets.scene.layouts import PIECES
from hivesight_rules import hexgrid
from hivesight_rules.codec import judge_again
from hivesight_vision.certainty import calibration
from hivesight_vision.chances import softmax
from hivesight_vision.hive import reserves, stacks
from hivesight_vision.hive.perspective import Sighting
from hivesight_vision.tiles.camera import HIVE_PIECE, seen_together
from hivesight_vision.tiles.detections import Detections
from hivesight_vision.tiles.lattice import Group
from hivesight_vision.tiles.sizes import same_size

THICKNESS = 0.6
BASE = [piece for piece in PIECES if piece[1] not in "MLP"]


def seen(heights, tilt, distance=17, thickness=THICKNESS):
    """The models are given no opinion, so only the geometry can tell."""
    camera, rng = Camera((1200, 900), 70, distance, math.radians(tilt), 0, (600, 450)), np.random.default_rng(0)
    places = np.array([hexgrid.position(cell) for cell in spiral(len(heights))]) * 1.75
    places += rng.normal(0, 0.01, places.shape)
    tops, feet = (
        [camera.outline(x, y, 0, (height - down) * thickness) for (x, y), height in zip(places, heights, strict=True)]
        for down in (0, 1)
    )
    centres, shapes = map(np.array, zip(*tops, strict=True))
    drops, count = np.array([centre for centre, _ in feet]) - centres, len(heights)
    shapes *= rng.normal(1, 0.006, (count, 1, 1))
    return Detections.unexamined(centres, shapes, drops, np.zeros((count, 3)), np.ones(count))


@pytest.mark.parametrize("tilt", [0, 10, 35])
def test_stacks_show_by_their_size_and_place_even_from_above(tilt):
    heights = np.ones(16, int)
    heights[[8, 12]] = 2, 3
    hive = Group(dict(enumerate(spiral(16))), dict.fromkeys(range(16), 0), [])
    silent, (tiles, rise) = np.zeros((16, 5)), seen_together(seen(heights, tilt), 1200, HIVE_PIECE)
    support = stacks.weigh_heights(
        Sighting(tiles, np.full(16, 0.005), rise), silent, silent, hive, np.zeros(16), heights == 1
    )
    assert (support.argmax(1) + 1).tolist() == heights.tolist()


def chances_among_thin_pieces(*stacked):
    """Of each height of the first stack, where the pieces were taken to be a quarter thicker than they are."""
    heights = np.ones(16, int)
    heights[[8, 12, 15][: len(stacked)]] = stacked
    hive = Group(dict(enumerate(spiral(16))), dict.fromkeys(range(16), 0), [])
    tiles, rise = seen_together(seen(heights, 10, thickness=0.5), 1200, (0.63, 0.001))
    silent, sighting = np.zeros((16, 5)), Sighting(tiles, np.full(16, 0.005), rise)
    return softmax(stacks.weigh_heights(sighting, silent, silent, hive, np.zeros(16), heights == 1))[8]


def test_four_thin_pieces_are_not_surely_three_and_other_stacks_tell_how_thin_they_are():
    alone, among_others = chances_among_thin_pieces(4)[3], chances_among_thin_pieces(4, 2, 2)[3]
    assert calibration()["budget"] < alone < among_others


def test_a_near_reserve_with_piles_does_not_make_the_far_hive_too_small_for_tiles():
    camera = Camera((1200, 900), 60, 14, math.radians(30), 0, (600, 450))

    def lying(x, y, heights):
        places = np.array([hexgrid.position(cell) for cell in spiral(len(heights))]) * 1.75 + (x, y)
        tops = [camera.outline(*place, 0, height * THICKNESS) for place, height in zip(places, heights, strict=True)]
        looks = np.where(np.equal.outer(heights, [1, 2, 3]), 0.0, -9)
        centres, shapes = map(np.array, zip(*tops, strict=True))
        return Detections.unexamined(centres, shapes, 0 * centres, looks, np.ones(len(heights)))

    reserve, hive = lying(0, 5, [1, 1, 1, 1, 3]), lying(0, -4, [1] * 7)
    assert same_size(hive, reserve).all()
    assert not same_size(replace(hive, shapes=hive.shapes / 2), reserve).any()


def test_a_tile_that_barely_counts_as_flat_barely_changes_the_heights():
    hive = Group(dict(enumerate(spiral(10))), dict.fromkeys(range(10), 0), [])
    silent, (tiles, rise) = np.zeros((10, 5)), seen_together(seen(np.ones(10, int), 10), 1200, HIVE_PIECE)
    sighting = Sighting(tiles, np.full(10, 0.005), rise)
    left_out, barely, wholly = (
        stacks.weigh_heights(sighting, silent, silent, hive, np.zeros(10), np.r_[np.ones(9), flat])[:, 1]
        for flat in (0, 0.01, 1)
    )
    assert np.abs(barely - left_out).max() < np.abs(wholly - left_out).max() / 5


def test_the_drops_of_all_tiles_mend_a_wrong_one():
    true = seen(np.ones(16, int), 25)
    noisy = true.drops + np.random.default_rng(1).normal(0, 3, (16, 2)) + np.outer(np.arange(16) == 15, (30, 0))
    mended = seen_together(replace(true, drops=noisy), 1200, HIVE_PIECE)[0]
    assert np.abs(mended.drops - true.drops).max() < 3


@pytest.mark.parametrize("distance", [12, 17, 25])
def test_how_much_a_layer_enlarges_a_top_is_found_whatever_the_lens(distance):
    tiles = replace(seen(np.ones(16, int), 35, distance), heights=np.tile([0.0, -9, -9], (16, 1)))
    rise = seen_together(tiles, 1200, HIVE_PIECE, 0.005)[1]
    assert rise == pytest.approx(THICKNESS / (distance * math.cos(math.radians(35)) - 2 * THICKNESS), rel=0.25)


def test_a_set_of_thin_card_is_not_given_the_drops_of_a_boxed_one():
    true = seen(np.ones(16, int), 40, thickness=0.1)
    assert np.linalg.norm(seen_together(true, 1200, HIVE_PIECE)[0].drops, axis=1).max() < 0.3 * true.radii.min()


def beetle_on_top(pieces, reserves_show):
    """The chance of it, when the photo leaves it open and every other piece is clearly flat."""
    support = np.tile([0.0, -12, -20, -20, -20], (len(pieces), 1))
    support[row := pieces.index("wB"), 1] = 0
    support += reserves.by_count(support, pieces, np.ones(len(pieces), bool), reserves_show)
    return softmax(support)[row, 1]


def test_with_both_reserves_in_view_a_missing_piece_lies_under_the_unclear_beetle():
    assert beetle_on_top(BASE[1:], True) > 0.98
    assert beetle_on_top(BASE, True) < 0.02


def test_an_expansion_that_shows_nowhere_may_lie_buried():
    pieces = [piece for piece in PIECES if piece[1] != "P"][5:]  # 21 of a box that seems to hold 26
    support = np.tile([0.0, -20, -20, -20, -20], (len(pieces), 1))
    support[:3] = np.roll(support[:3], 2, axis=1)  # three stacks of three bury six
    nats = reserves.by_count(support, pieces, np.zeros(len(pieces), bool), False)[0]
    assert nats[1] - nats[2] < 4


def test_with_many_pieces_out_of_view_the_count_says_nothing():
    assert beetle_on_top(BASE[:14], False) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(("out_of_view", "candidates"), [(0, 1), (1, 8)])
def test_a_whole_box_in_view_says_what_lies_buried(out_of_view, candidates):
    tiles = [
        {"cell": [0, 0], "piece": "wQ"},
        {"cell": [1, 0], "piece": "bQ"},
        {"cell": [2, 0], "piece": "wB", "height": 2},
    ]
    left = list(BASE)
    for piece in ["wQ", "bQ", "wB", "bS", *["wA"] * out_of_view]:
        left.remove(piece)
    reading = judge_again({"game": "hive", "tiles": tiles, "loose": [{"piece": piece} for piece in left]})
    (buried,) = reading.boards[0].buried[0].candidates
    assert ("bS" in buried, len(buried)) == (True, candidates)
