"""The accuracy that the manual promises, on a slice of the stress suite, and on the evaluation data."""

import json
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
