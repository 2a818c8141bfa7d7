"""Names the groups of symbols. Only the bee's name can change a score, so it has two witnesses: looks and joints."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.chances import log_softmax

_MISMATCH_RATE = 0.03
_BEES_PAIRED = 0.2  # players do sometimes spend a bee on a bee


@dataclass(frozen=True)
class Naming:
    names: list[str]  # by group
    looks: float  # log chance by the classifier
    joints: float  # log chance of the joints if the names are these

    @property
    def support(self) -> float:
        return self.looks + self.joints


def _joint_evidence(facing: Array, shares: Array, bee: int | None) -> float:
    """`facing` (m, 2) holds the groups that meet at each joint. A bee meets anything; other symbols meet their like."""
    here, there = facing.T
    by_chance = shares[here] * shares[there]
    plain = 1 - (0 if bee is None else shares[bee])
    chance = np.where(here == there, plain * shares[here] * (1 - _MISMATCH_RATE), by_chance * _MISMATCH_RATE)
    if bee is not None:
        as_bee = by_chance * (1 - _BEES_PAIRED) + (here == there) * shares[here] * _BEES_PAIRED
        chance = np.where((facing == bee).any(1), as_bee, chance)
    return float(np.log(chance).sum())


def namings(labels: Array, logits: Array, names: list[str], facing: Array) -> list[Naming]:
    """The best naming for each choice of the bee, best first. `logits` (n, 6) follow the order of `names`."""
    count = int(labels.max()) + 1
    # The crops of a group show one drawing, so together they count as one witness.
    looks = log_softmax(np.array([logits[labels == group].mean(0) for group in range(count)]))
    shares = np.bincount(labels) / len(labels)
    orders = np.array([*permutations(range(len(names)), count)])  # at most 720
    totals, is_bee = looks[np.arange(count), orders].sum(1), orders == names.index("bee")
    found = []
    for bee in [*range(count), *([None] if count < len(names) else [])]:
        best = np.where((is_bee == (np.arange(count) == bee)).all(1), totals, -np.inf).argmax()
        joints = _joint_evidence(facing, shares, bee)
        found.append(Naming([names[column] for column in orders[best]], float(totals[best]), joints))
    return sorted(found, key=lambda naming: -naming.support)
