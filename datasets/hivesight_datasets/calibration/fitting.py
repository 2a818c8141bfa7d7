"""One logistic model for each kind of check, fitted together: each mistake must be flagged by some check near it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from hivesight_datasets.calibration.mistakes import Mistake
from hivesight_datasets.calibration.trials import Trial
from hivesight_datasets.scene.faults import FAULTS
from hivesight_models.runtime import OF_TILE_GAMES
from hivesight_vision.arrays import Array
from hivesight_vision.certainty import OPTIONAL, chance, terms, usual_weights

Weights = dict[str, list[float]]  # for each kind of check: a bias, and a weight for each of its margins

# The risk past which a result deserves a look. At a tenth of it, most good photos have a doubt, which nobody reads.
BUDGET = 0.035
_BIAS_SPREAD, _SLOPE_SPREAD = 2.5, 0.9  # how far from the usual weights a fit may well end
_UNSEEN = 5e-4  # the chance of a mistake that no check can tell, which must not flatten their weights
_WRONG_ANYWAY = 0.15  # what a needless doubt costs in a photo that has a mistake elsewhere, beside 1 in any other
_ANY_ONE_PLACE = 1 / 15  # the share of a whole picture's risk that falls on one of its tiles
_RIDGE = 0.1  # keeps the faults' weights finite where a symptom tells one without exception
_BLAME = 0.35  # the chance of a fault from which it is named: wrong advice costs less than none
_NEAR, _ANYWHERE = 1.1, np.inf  # tile radii
_PLACES = dict.fromkeys(["counted", "uncounted", "hidden", "odd", "cut-off", "behind", "face-down", "crooked"], _NEAR)
# For each kind of mistake, the checks that can flag it, and from how far.
FLAGGED_BY = {
    "tile": _PLACES | {"covered": 2.2, "topless": 2.2},
    "link": dict.fromkeys(["crooked", "stray", "height", "face-down", "counted"], 2.2) | {"rival": _ANYWHERE},
    "choice": dict.fromkeys(["reserve", "rival", "many-mismatches"], _ANYWHERE),
    "piece": {"piece": 0.5, "covered": 0.5},
    "height": {"height": 0.5},
    "joint": {"symbol": 0.6, "unread symbol": 0.6, "covered": _NEAR},
    "bee": dict.fromkeys(["bee", "look-alike", "many-mismatches"], _ANYWHERE),
    "grouping": dict.fromkeys(["symbol", "unread symbol", "covered", "look-alike", "many-mismatches"], _ANYWHERE),
    "power": {"power": 0.5},
    "unused": dict.fromkeys(["unused", "pile", "stray unused"], _NEAR),
}


def flagging(photo: Trial, mistake: Mistake) -> dict[str, Array]:
    """By kind, the rows of the photo's checks that can flag the mistake."""
    rows = {}
    for kind, reach in (FLAGGED_BY[mistake.kind] | ({} if mistake.kind == "power" else {"picture": _ANYWHERE})).items():
        if kind in photo.checks:
            centres = photo.checks[kind][0]
            away = np.zeros(len(centres)) if mistake.at is None else np.linalg.norm(centres - mistake.at, axis=1)
            rows[kind] = np.flatnonzero(away <= reach * photo.radius)
    # In these scenes a thing that hides a tile mostly covers a neighbour too. A real one need not.
    return {"odd": rows["odd"]} if len(rows.get("odd", ())) else rows


def _to_blame(photo: Trial) -> list[Mistake]:
    """The mistakes that change a result. Where the layout is wrong, those about the whole board follow from it."""
    misplaced = any(mistake.kind in ("tile", "link") for mistake in photo.mistakes)
    first = (mistake for mistake in photo.mistakes if not misplaced or mistake.at is not None)
    return [mistake for mistake in first if not photo.exact or mistake.kind in OPTIONAL]


def fit_weights(photos: Sequence[Trial]) -> Weights:
    """A wrong result counts once, however many its mistakes. No weight is negative: a larger margin is never worse."""
    margins, costs, counts, bags, shares = defaultdict(list), defaultdict(list), Counter[str](), [], []
    for photo in photos:
        counting = _to_blame(photo)
        wrong = Counter(OPTIONAL.get(mistake.kind) for mistake in counting)
        for mistake in counting:
            if bag := [(kind, counts[kind] + row) for kind, rows in flagging(photo, mistake).items() for row in rows]:
                bags.append(bag)
                shares.append(1 / wrong[OPTIONAL.get(mistake.kind)])
        for kind, (_, own) in photo.checks.items():
            margins[kind].append(own)
            costs[kind].append(np.full(len(own), _WRONG_ANYWAY if wrong[OPTIONAL.get(kind)] else 1))
            counts[kind] += len(own)
    blocks = {kind: np.column_stack([np.ones(counts[kind]), -terms(np.vstack(each))]) for kind, each in margins.items()}
    firsts = dict(zip(blocks, np.cumsum([0, *map(len, blocks.values())]).tolist(), strict=False))
    table = sparse.block_diag(list(blocks.values()), "csr")
    pairs = [(number, firsts[kind] + row) for number, bag in enumerate(bags) for kind, row in bag]
    claims = [_ANY_ONE_PLACE if kind == "picture" else 1 for bag in bags for kind, _ in bag]
    members = sparse.csr_array((claims, np.reshape(pairs, (-1, 2)).T), (len(bags), table.shape[0]))
    innocent = (members.max(0).toarray() < 1) * np.concatenate([np.concatenate(each) for each in costs.values()])
    slopes = np.concatenate([np.arange(each.shape[1]) > 0 for each in blocks.values()])
    usual = np.concatenate([usual_weights(each[0].shape[1]) for each in margins.values()])
    stiffness = np.where(slopes, _SLOPE_SPREAD, _BIAS_SPREAD) ** -2.0

    def loss(weights: Array) -> tuple[float, Array]:
        scores = table @ weights
        hazards = np.logaddexp(0, scores)  # minus the log chance that a check flags nothing
        flagged = members @ hazards + _UNSEEN
        pulls = innocent - members.T @ (shares / np.expm1(flagged.clip(max=50)))
        total = hazards @ innocent - shares @ np.log(-np.expm1(-flagged)) + stiffness @ (weights - usual) ** 2 / 2
        return total, table.T @ (pulls * expit(scores)) + stiffness * (weights - usual)

    bounds = [(0 if slope else None, None) for slope in slopes]
    found = minimize(loss, usual, jac=True, bounds=bounds, options={"maxiter": 5000, "maxcor": 60}).x
    parts = np.split(found.round(3), np.cumsum([each.shape[1] for each in blocks.values()])[:-1])
    return dict(sorted((kind, part.tolist()) for kind, part in zip(blocks, parts, strict=True)))


def risk(photo: Trial, weights: Weights) -> float:
    """The least budget within which the photo is sure."""
    purses = defaultdict[str | None, float](float)
    for kind, (_, margins) in photo.checks.items():
        purses[OPTIONAL.get(kind)] += chance(weights[kind], terms(margins)).sum() * (kind not in photo.dormant)
    return np.inf if photo.ruled_unsure else max(purses.values())


def fit_faults(photos: Sequence[Trial], weights: Weights) -> Weights:
    """From a picture's symptoms to the chance of each fault, among the photos that have doubts to explain."""
    seen = [photo for photo in photos if photo.symptoms is not None and risk(photo, weights) > BUDGET]
    table = np.column_stack([np.ones(len(seen)), -np.array([photo.symptoms for photo in seen])])

    def fitted(faulty: Array) -> list[float]:
        def loss(weights: Array) -> tuple[float, Array]:
            scores = table @ weights
            total = np.logaddexp(0, scores).sum() - scores @ faulty + _RIDGE * weights[1:] @ weights[1:] / 2
            return total, table.T @ (expit(scores) - faulty) + _RIDGE * np.r_[0, weights[1:]]

        return minimize(loss, np.zeros(table.shape[1]), jac=True).x.round(3).tolist()

    return {fault: fitted(np.array([photo.truth["fault"] == fault for photo in seen], float)) for fault in FAULTS}


def model_digests() -> dict[str, str]:
    """Which weights a calibration belongs to."""
    models = {name: (files("hivesight_models") / f"{name}.onnx").read_bytes() for name in OF_TILE_GAMES}
    return {name: hashlib.sha256(weights).hexdigest()[:12] for name, weights in models.items()}


def fit(photos: Sequence[Trial]) -> dict[str, Any]:
    weights = fit_weights(photos)
    fitted = {"budget": BUDGET, "weights": weights, "blame": _BLAME, "faults": fit_faults(photos, weights)}
    return {"format": 2, "models": model_digests(), "photos": len(photos), **fitted}
