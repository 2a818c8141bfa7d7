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
from hivesight_vision.chances import softmax
from hivesight_vision.hive import reserves, stacks
from hivesight_vision.hive.perspective import Sighting
from hivesight_vision.tiles.camera import HIVE_PIECE, seen_together
from hivesight_vision.tiles.detections import Detections
from hivesight_vision.tiles.lattice import Group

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
