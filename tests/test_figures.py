"""The accuracy that the manual promises, on the evaluation data, by its own grader."""

import json
import subprocess
import sys

import pytest

import hivesight
from hivesight.datasets.evaluate import evaluate_symbols


def graded(shared, name):
    command = [sys.executable, shared / "tools" / "grade.py", shared / "eval" / name, sys.executable, "-m", "hivesight"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])


def test_rendered_honeycombs(shared):
    figures = graded(shared, "honeycombs")
    least = {"found": 0.995, "symbols": 0.99, "powers": 0.85, "exact": 0.9, "sure": 0.7}
    assert {name: figures[name] for name in least if figures[name] < least[name]} == {}
    assert figures["wrong_while_sure"] == 0


def test_real_hives(shared):
    figures = graded(shared, "hive")
    assert figures["found"] >= 0.97
    assert figures["false"] <= 0.02
    assert figures["pieces"] >= 0.9
    assert figures["wrong_while_sure"] == 0


@pytest.mark.parametrize("game", ["honeycombs", "hive"])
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
    assert right / total >= 0.95
