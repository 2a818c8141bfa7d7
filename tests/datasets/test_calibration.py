import json

import numpy as np
import pytest
from scipy.special import expit

from hivesight_datasets.calibration import fitting, trials
from hivesight_datasets.calibration.mistakes import Mistake, mistakes
from hivesight_datasets.calibration.report import report
from hivesight_datasets.calibration.trials import Trial
from hivesight_datasets.generate import generate
from hivesight_rules.reading import Doubt
from hivesight_vision import certainty

PLACES = np.arange(10)[:, None] * (100.0, 0)


def trial(margins, wrong, **more):
    """Of a hive of ten pieces, far enough apart for each mistake to have one check."""
    made = [Mistake("height", place) for place in PLACES[wrong]]
    checks = {"height": (PLACES, margins)}
    return Trial("", {"mishap": None}, 10, not made, (), False, checks, mistakes=made, **more)


def test_a_known_model_is_recovered_and_a_misleading_margin_gets_no_weight():
    rng, photos = np.random.default_rng(0), []
    for _ in range(3000):
        margins = rng.uniform(0, 3, (10, 2))
        photos.append(trial(margins, rng.random(10) < expit(-2 - margins @ [1.5, -0.2])))
    weights = fitting.fit_weights(photos)["height"]
    risks = certainty.chance(weights, certainty.terms(np.array([[0.5, 0], [0.5, 3], [2, 0], [2, 3]])))
    assert risks == pytest.approx(expit([-2.45, -2.45, -4.7, -4.7]), rel=0.25)


def test_small_risks_add_up_to_a_doubt_about_the_riskiest():
    assert certainty.risky(np.array([0.02, 0.001, 0.025, 0.01]), 0.035).tolist() == [2]
    assert certainty.risky(np.array([0.02, 0.001]), 0.035).tolist() == []


def test_checks_share_one_budget_but_for_those_that_options_set_aside():
    def doubted(*kinds):
        risk = 0.6 * certainty.calibration()["budget"]
        checks = [
            certainty.Checks(kind, PLACES[:1], np.zeros((1, 1)), lambda _, kind=kind: Doubt(kind, None, ""))
            for kind in kinds
        ]
        for number, each in enumerate(checks):
            vars(each)["risks"] = np.array([risk + number / 1e4])
        return [doubt.code for doubt in certainty.doubts_of(checks)]

    assert (doubted("height", "piece"), doubted("symbol", "power", "pile")) == (["piece"], [])


@pytest.mark.parametrize(("counted", "blamed"), [(1, 1), (2, 0), (3, 1)])
def test_a_pile_is_right_by_its_count_wherever_its_buried_tile_was_put(counted, blamed):
    pile = {"center": [50, 50], "shape": [[30, 0], [0, 30]], "drop": [0, 2], "height": 2, "cell": None}
    reading = {"boards": [], "loose": [{"center": [51, 50 + 5 * depth]} for depth in range(counted)]}
    assert [each.kind for each in mistakes({"game": "honeycombs", "tiles": [pile]}, reading)] == ["unused"] * blamed


def test_the_calibration_is_that_of_the_bundled_models():
    assert certainty.calibration()["models"] == fitting.model_digests(), "run `make calibrate`"


@pytest.mark.slow
def test_photos_are_read_fitted_on_and_reported(tmp_path):
    generate(trials.jobs("fit", 3, None, None), tmp_path, 1)
    photos = trials.trials(sorted(tmp_path.glob("*.json")))
    fitted, shipped = json.loads(json.dumps(fitting.fit(photos))), certainty.calibration()
    sizes = {kind: len(each) for kind, each in fitted["weights"].items()}
    assert {"piece", "symbol"} < sizes.keys()
    assert sizes == {kind: len(shipped["weights"][kind]) for kind in sizes}
    assert [*report(photos)][-1].split()[:2] == ["all", "6"]
