"""Labels tiles in the light of how many of each kind a box holds."""

import numpy as np
from lap import lapjv

from hivesight_vision.arrays import Array


def fill_box(looks: Array, counts: list[int], beyond: float) -> tuple[Array, Array]:
    """The likeliest kind of each row given the others, and its lead in nats.

    `looks` are (n, kinds) log chances, and `beyond` the nats against a kind that shows more often than its count.
    """
    slots = np.repeat(np.arange(len(counts)), counts)

    def best(allowed: Array) -> tuple[Array, float]:
        # Each row takes one of the box's slots, or else pays to be whatever it looks like.
        gains = (allowed[:, slots] - allowed.max(1, keepdims=True) + beyond).clip(0)
        columns = lapjv(-gains, extend_cost=True)[1]
        rows, columns = np.flatnonzero(columns >= 0), columns[columns >= 0]
        chosen, boxed = allowed.argmax(1), gains[rows, columns] > 0
        chosen[rows[boxed]] = slots[columns[boxed]]
        return chosen, float(allowed.max(1).sum() + gains[rows, columns].sum())

    chosen, total = best(looks)
    leads = np.zeros(len(looks))
    for row in range(len(looks)):
        otherwise = looks.copy()
        otherwise[row, chosen[row]] = -np.inf
        leads[row] = total - best(otherwise)[1]
    return chosen, leads
