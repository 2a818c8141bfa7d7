"""Labels tiles in the light of how many of each kind a box holds."""

import numpy as np

from hivesight_vision.arrays import Array

_ROUNDING = 1e-9


def _cheapest(costs: Array) -> tuple[Array, Array]:
    """Between each two nodes, the cost of the cheapest path and its first step. By Floyd and Warshall."""
    steps = np.broadcast_to(np.arange(len(costs)), costs.shape)
    for via in range(len(costs)):
        through = costs[:, via, None] + costs[via]
        better = through < costs - _ROUNDING
        costs, steps = np.where(better, through, costs), np.where(better, steps[:, via, None], steps)
    return costs, steps


def _changes(looks: Array, chosen: Array, counts: Array, beyond: float) -> Array:
    """What it costs to pass one row from a kind to another. The last node is the box, which takes and gives them."""
    kinds, used = len(counts), np.bincount(chosen, minlength=len(counts))
    costs = np.full((kinds + 1, kinds + 1), np.inf)
    np.minimum.at(costs[:, :kinds], chosen, looks[np.arange(len(chosen)), chosen, None] - looks[: len(chosen)])
    costs[:kinds, kinds] = beyond * (used >= counts)
    costs[kinds, :kinds] = np.where(used > 0, -beyond * (used > counts), np.inf)
    np.fill_diagonal(costs, 0)
    return costs


def fill_box(looks: Array, counts: list[int], beyond: float) -> tuple[Array, Array]:
    """The likeliest kind of each row given the others, and its lead in nats.

    `looks` are (n, kinds) log chances, and `beyond` the nats against a kind that shows more often than its count.
    Rows go in one at a time, each pushing others along the cheapest chain of kinds, which keeps the whole the best.
    """
    box, held, chosen = len(counts), np.array(counts), looks.argmax(1)
    looks = looks.astype(float)
    for row in range(len(looks)):
        if np.count_nonzero(chosen[:row] == chosen[row]) < held[chosen[row]]:
            continue
        costs, steps = _cheapest(_changes(looks, chosen[:row], held, beyond))
        kind = chosen[row] = (looks[row] - costs[:box, box]).argmax()
        before = chosen[:row].copy()
        while (onward := steps[kind, box]) != box:
            rows = np.flatnonzero(before == kind)
            chosen[rows[(looks[rows, kind] - looks[rows, onward]).argmin()]] = kind = onward
    rows = np.arange(len(looks))
    losses = looks[rows, chosen, None] - looks + _cheapest(_changes(looks, chosen, held, beyond))[0][:box, chosen].T
    losses[rows, chosen] = np.inf
    return chosen, losses.min(1)
