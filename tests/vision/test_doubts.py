"""Slow players, powers, added tiles and learned sets: right, or in doubt."""

from dataclasses import replace
from functools import cache
from random import Random

import cv2
import numpy as np
import pytest
import tables

import hivesight
from hivesight_api.readings.edits import Add, Remove, corrected
from hivesight_datasets.scene import layouts
from hivesight_rules.codec import judge_again
from hivesight_rules.games import GAMES
from hivesight_rules.options import Options
from hivesight_vision.honeycombs.powers import group_powers
from hivesight_vision.lessons import lesson
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.pipeline import read_photo
from hivesight_vision.tiles.taught import Taught

NONE, DOUBLE, STEAL, EXTRA, WILD = np.eye(5) * 6


def codes(reading):
    return [doubt.code for doubt in reading.doubts]


@cache
def comb():
    image = tables.photograph(tables.comb(13), (1000, 750))[0]
    return image, hivesight.read(image)


def test_a_slow_players_comb_is_scored_and_tiles_pushed_together_are_not():
    pushed = [replace(t, edges=(layouts.PLAIN[n % 5],) * 6) for n, t in enumerate(tables.comb(9, x=-9, seed=2))]
    image = tables.photograph([*tables.comb(7), *tables.comb(5, x=8, seed=1), *pushed], (1600, 700), tilt=10)[0]
    reading = hivesight.read(image)
    assert [(len(board.tiles), board.score.unused) for board in reading.boards] == [(7, 9), (5, 0)]


def powers(*centres):
    """Each centre is its scores and the number of its drawing."""
    scores, drawings = map(np.array, zip(*centres, strict=True))
    return group_powers(np.zeros((len(scores), 2)), scores, np.eye(8)[drawings])


def test_a_centre_is_named_with_those_that_look_like_it():
    assert powers((STEAL, 1), (STEAL, 1), (0.3 * EXTRA, 1), (NONE, 0)).labels == ["steal", "steal", "steal", ""]


def test_two_drawings_are_not_one_power_while_another_is_left():
    assert powers((STEAL, 1), (STEAL + 0.8 * EXTRA, 2), (NONE, 0)).labels == ["steal", "extra", ""]


def test_a_centre_unlike_the_plain_ones_is_rather_a_power():
    assert powers((NONE, 0), (NONE, 0), (NONE + 0.8 * EXTRA, 1)).labels == ["", "", "extra"]


def test_a_torn_power_is_unclear():
    assert powers((DOUBLE, 1), (STEAL + WILD, 2), (NONE, 0)).checks.unclear().tolist() == [False, True, False]


def test_an_unclear_power_is_a_doubt_in_big_alone():
    document = comb()[1].to_dict() | {"doubts": [], "dormant_doubts": [{"code": "power", "message": "Unclear."}]}
    assert [codes(judge_again(document, mode=mode)) for mode in ("big", "puzzle")] == [["power"], []]


@pytest.mark.parametrize(("smudged", "expected"), [(False, []), (True, ["edges"])])
def test_an_added_tile_is_a_doubt_if_its_symbols_are_unclear(smudged, expected):
    image, reading = comb()
    image, centre = image.copy(), reading.tiles[0].center
    if smudged:
        cv2.fillConvexPoly(image, np.int32(reading.tiles[0].corners), (200, 225, 235))
    edits = [Remove(op="remove", tile=0), Add(op="add", at=centre)]
    mended = corrected(reading, edits, lambda: Pyramid(image[..., ::-1].copy())).reading
    assert (len(mended.boards[0].tiles), codes(mended)) == (13, expected)


def read_with_swapped(image, reading, swap):
    examples = lesson(Pyramid(image[..., ::-1].copy()), reading)
    taught = Taught([each._replace(label=swap.get(each.label, each.label)) for each in examples])
    return read_photo(open_photo(image), GAMES[reading.game], Options(), None, taught)


def test_a_set_that_was_taught_the_wrong_bee_raises_a_doubt_and_spoils_no_score():
    image, reading = comb()
    misled = read_with_swapped(image, reading, {"bee": "bear", "bear": "bee"})
    assert (misled.boards[0].score, codes(misled)) == (reading.boards[0].score, ["set"])


def test_a_set_that_only_renames_plain_symbols_raises_none():
    assert read_with_swapped(*comb(), {"jar": "bear", "bear": "jar"}).sure


def test_a_set_that_renames_a_clear_insect_raises_a_doubt():
    image = tables.photograph(tables.laid(layouts.hive(Random(1), 14, 0)[0]), (1000, 750))[0]
    examples = lesson(Pyramid(image[..., ::-1].copy()), reading := hivesight.read(image, "hive"))
    assert {"A", "G"} <= {example.label for example in examples}
    misled = read_with_swapped(image, reading, {"A": "G", "G": "A"})
    assert "set" in codes(misled)


def test_a_tile_that_the_photos_edge_cuts_is_not_said_to_be_covered():
    image = tables.photograph(tables.comb(13), size=(1280, 960))[0]
    assert {doubt.code for doubt in hivesight.read(image[:, :800].copy()).doubts} == {"cut-off"}
