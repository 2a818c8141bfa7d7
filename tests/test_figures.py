"""The accuracy that the manual promises, on a slice of the stress suite, and on the evaluation data."""

import json
import math
import subprocess
import sys

import pytest

import hivesight
from hivesight_datasets import suite
from hivesight_datasets.evaluate import evaluate_symbols
from hivesight_datasets.generate import generate
from hivesight_datasets.grading import pooled


def graded(shared, name, tool="grade.py"):
    command = [sys.executable, shared / "tools" / tool, shared / "eval" / name, sys.executable, "-m", "hivesight"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])


@pytest.mark.slow
def test_a_slice_of_the_stress_suite(tmp_path):
    """One photo of each level, in our own drawings, so that it needs no download."""
    generate(suite.jobs(seed=5, each=1, art=None, backgrounds=None), tmp_path)
    results = suite.measure(tmp_path)
    within, least = pooled(results.recommended), {"exact": 0.96, "sure": 0.88, "symbols": 0.997, "mismatches": 0.97}
    assert {name: within[name] for name in least if within[name] < least[name]} == {}
    assert pooled(results.recommended + results.beyond)["wrong_while_sure"] == 0
    suite.plot(results, tmp_path / "plot.png")


def test_rendered_honeycombs(shared):
    figures = graded(shared, "honeycombs")
    least = {"found": 0.995, "symbols": 0.99, "powers": 0.85, "exact": 0.96, "sure": 0.85}
    assert {name: figures[name] for name in least if figures[name] < least[name]} == {}
    assert figures["wrong_while_sure"] == 0


def test_whole_tables(shared):
    assert graded(shared, "tables", "grade_combs.py")["exact"] == 1


def test_hives_in_the_boxed_sets_shapes(shared):
    figures = graded(shared, "hive-boxed")
    assert (figures["exact"] >= 0.9, figures["wrong_while_sure"]) == (True, 0)


def test_real_pieces_in_rows_are_flat(shared):
    reading = hivesight.read(shared / "eval" / "real-extra" / "hive-pieces-in-rows.jpg", "hive")
    assert [tile.height for tile in reading.tiles] == [1] * 14


def test_real_hives(shared):
    figures = graded(shared, "hive")
    assert figures["found"] >= 0.97
    assert figures["false"] <= 0.02
    assert figures["pieces"] >= 0.9
    assert figures["wrong_while_sure"] == 0


@pytest.mark.parametrize("game", ["honeycombs", "hive", "auto"])
@pytest.mark.parametrize(("folder", "least"), [("no-board", 0.9), ("real-symbols/other-hex-games", 0.8)])
def test_real_photos_without_these_games(shared, game, folder, least):
    outcomes = []
    for path in sorted((shared / "eval" / folder).glob("*.jpg")):
        try:
            outcomes.append("sure" if hivesight.read(path, game).sure else "unsure")
        except hivesight.HivesightError as error:
            outcomes.append(error.code)
    assert "sure" not in outcomes
    assert outcomes.count("no-board") / len(outcomes) >= least


def test_real_print(shared):
    right, total = evaluate_symbols(shared / "eval" / "real-symbols")
    assert right / total >= 0.98


def test_no_spoiled_photo_is_sure_while_wrong_and_a_flash_is_named(shared):
    assert graded(shared, "spoiled")["wrong_while_sure"] == 0
    for path in (shared / "eval" / "spoiled").glob("*flash*.jpg"):
        assert "glare" in [doubt.code for doubt in hivesight.read(path).doubts]


@pytest.mark.parametrize("game", ["auto", "hive", "honeycombs"])
def test_a_second_game_in_view_is_a_doubt(shared, game):
    reading = hivesight.read(shared / "eval" / "spoiled" / "other" / "two-games.jpg", game)
    assert game in ("auto", reading.game)
    assert "other-game" in [doubt.code for doubt in reading.doubts]


def test_real_pieces_win_over_those_printed_on_the_box(shared):
    (hive,) = hivesight.read(shared / "eval" / "spoiled" / "other" / "hive-beside-its-box.jpg").boards
    assert [tile.center[0] < 600 for tile in hive.tiles] == [True] * 10


def test_other_hexagons_are_no_board(shared):
    for path in (shared / "eval" / "other-games").glob("*.jpg"):
        with pytest.raises(hivesight.NoBoardError):
            hivesight.read(path)


def test_a_taught_home_made_set_reads_its_own_photo_and_teaching_it_again_changes_nothing(shared):
    photo = shared / "eval" / "real-extra" / "hive-home-made.jpg"
    lesson = photo.with_suffix(".lesson.json")

    def run(*arguments):
        command = [sys.executable, "-m", "hivesight", *arguments, "--set", "ours"]
        return subprocess.run(command, capture_output=True, check=True, text=True).stdout

    assert run("teach", photo, "--reading", lesson) == run("teach", photo, "--reading", lesson)
    truth, reading = (
        json.loads(text)["boards"][0]["tiles"] for text in (lesson.read_bytes(), run("read", photo, "--json"))
    )
    nearest = [min(reading, key=lambda seen, true=true: math.dist(seen["center"], true["center"])) for true in truth]
    assert [tile["piece"] for tile in nearest] == [tile["piece"] for tile in truth]
