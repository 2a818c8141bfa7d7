"""Decides every doubt about tiles, by the chance that the result is wrong. `make calibrate` fits the weights.

A reader makes a check of whatever it could have got wrong: each label, each tile, each empty cell beside the board.
It gives each check margins, scaled so that 0 is a toss-up and each unit is worth about a nat. The fit starts from
that, so a case that its photos never show is still a doubt where its margins are small.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from importlib.resources import files
from itertools import pairwise
from typing import Any

import numpy as np

from hivesight_rules.reading import Doubt
from hivesight_vision.arrays import Array
from hivesight_vision.chances import expit

FILE = "calibration.json"
# The kinds of check that count only under some options, with the code of their doubts.
OPTIONAL = {"power": "power", "unused": "unused", "pile": "unused", "stray unused": "unused"}
_SLIGHT = 0.1  # of the budget
_KNEES = np.array([-np.inf, 0, 3, 6, np.inf])  # a margin has a weight of its own between each two


@cache
def calibration() -> dict[str, Any]:
    return dict(json.loads((files("hivesight_vision") / FILE).read_bytes()))


def chance(weights: list[float], terms: Array) -> Array:
    """By a logistic model, whose first weight is its bias."""
    return expit(weights[0] - terms @ weights[1:])


def terms(margins: Array) -> Array:
    """Each margin cut into stretches that add up to it, so that its risk can fall faster in one than in another."""
    return np.hstack([margins.clip(low, high) - max(low, 0) for low, high in pairwise(_KNEES)])


def usual_weights(margins: int) -> list[float]:
    """Before any fit, the mean of the margins is the lead in nats."""
    return [0, *[1 / margins] * margins * (len(_KNEES) - 1)]


def risky(risks: Array, budget: float) -> Array:
    """The fewest rows, riskiest first, without which the risks add up to less than `budget`."""
    order = np.argsort(risks, kind="stable")
    return order[np.cumsum(risks[order]) > budget][::-1]


@dataclass(frozen=True)
class Checks:
    """The checks of one kind in a photo."""

    kind: str
    centres: Array  # (n, 2) pixels
    margins: Array  # (n, k) what speaks for each: the larger, the safer
    ask: Callable[[int], Doubt]  # about a row

    @cached_property
    def risks(self) -> Array:
        """The chance that each makes the result wrong."""
        unfitted, weights = usual_weights(self.margins.shape[1]), calibration()["weights"].get(self.kind, [])
        return chance(weights if len(weights) == len(unfitted) else unfitted, terms(self.margins))

    def unclear(self) -> Array:
        """Which would be a doubt even alone."""
        return self.risks > calibration()["budget"]

    def given(self, margin: float) -> "Checks":
        """With one more margin, which speaks for all alike."""
        return replace(self, margins=np.column_stack([self.margins, np.full(len(self.margins), margin)]))

    def only(self, rows: Array | list[int]) -> "Checks":
        return Checks(self.kind, self.centres[rows], self.margins[rows], lambda row: self.ask(int(rows[row])))


def with_company(*margins: Array) -> Array:
    """Each label's margins, and their means over the photo: mistakes gather where print or light is hard."""
    own = np.column_stack(margins)
    return np.hstack([own, np.broadcast_to(own.sum(0) / max(len(own), 1), own.shape)])


def doubts_of(checks: Iterable[Checks]) -> list[Doubt]:
    """Riskiest first. All checks share one budget, but for those that the options may set aside."""
    purses = defaultdict[str | None, list[Checks]](list)
    for each in checks:
        purses[OPTIONAL.get(each.kind)].append(each)
    found = []
    for purse in purses.values():
        risks = np.concatenate([each.risks for each in purse])
        found += _needed(risks, [partial(each.ask, row) for each in purse for row in range(len(each.risks))])
    return [*dict.fromkeys(doubt for _, doubt in sorted(found, key=lambda each: -each[0]))]


def _needed(risks: Array, asks: list[Callable[[], Doubt]]) -> list[tuple[float, Doubt]]:
    """With their risks. One step back ends all that the photo's edge causes, so those spare the others."""
    rows = risky(risks, budget := calibration()["budget"]).tolist()
    if any(asks[row]().code == "cut-off" for row in rows):
        cut = [row for row in np.flatnonzero(risks > _SLIGHT * budget).tolist() if asks[row]().code == "cut-off"]
        rows = cut + risky(np.where(np.isin(np.arange(len(risks)), cut), 0, risks), budget).tolist()
    return [(risks[row], asks[row]()) for row in rows]
