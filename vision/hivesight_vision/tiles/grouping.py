"""Sorts the symbols of one photo into groups that look alike, without knowing the artwork.

Appearance alone decides. Which symbols touch plays no part here, so a mismatch is never explained away.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hivesight_vision.arrays import Array

SYMBOLS = 6
_FIRST_CUT = 10  # more groups than symbols, so that a few odd crops cannot force two symbols into one
_MOST_CROPS = 400  # as many as the first groups are made from
ALL_SYMBOLS_SHOW = 60  # among so many crops, an absent symbol is less likely than two that look alike
_SAME_SYMBOL, _SURELY_SAME = (
    0.85,
    0.945,
)  # cosines above which two groups are one symbol, with fewer crops and with more


@dataclass(frozen=True)
class Grouping:
    labels: Array  # (n,) each crop's group
    cosines: Array  # (n, groups) from each crop to the mean of each group, leaving that crop out
    means: Array  # (groups, width), of unit length

    @cached_property
    def fits(self) -> Array:
        return self.cosines[np.arange(len(self.labels)), self.labels]

    @cached_property
    def margins(self) -> Array:
        """Where each crop lies between the nearest other group, at -1, and its own, at 1."""
        apart = (1 - self.means @ self.means.T)[self.labels].clip(0.08)
        margins = (self.fits[:, None] - self.cosines) / apart
        margins[np.arange(len(margins)), self.labels] = 1
        return margins.min(1)


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


def _sums(embeddings: Array, labels: Array) -> Array:
    return (np.unique(labels)[:, None] == labels) @ embeddings


def _ward(embeddings: Array, groups: int) -> Array:
    """The sums of that many groups by Ward's method. Each round joins cheap pairs that are nearest to each other."""
    sums, sizes = embeddings.copy(), np.ones(len(embeddings))
    dots = np.einsum("aw,bw->ab", *[sums.astype(np.float32)] * 2)  # BLAS would wake its threads, which takes longer
    while len(sums) > groups:
        rows, shares = np.arange(len(sums)), (1 / sizes).astype(np.float32)
        products = dots * np.outer(shares, shares)
        halves = products.diagonal() - products
        costs = (halves + halves.T) / (shares[:, None] + shares)
        costs[rows, rows] = np.inf
        nearest = costs.argmin(1)
        mutual = rows[(nearest[nearest] == rows) & (nearest > rows)]
        kept = mutual[np.argsort(costs[mutual, nearest[mutual]])][: max((len(sums) - groups) // 4, 1)]
        for column in (sums, sizes, dots, dots.T):
            column[kept] += column[nearest[kept]]
        left = np.delete(rows, nearest[kept])
        sums, sizes, dots = sums[left], sizes[left], dots[left][:, left]
    return sums


def _first_groups(embeddings: Array) -> Array:
    """The sum of each group's embeddings."""
    sums = _ward(
        embeddings[np.linspace(0, len(embeddings) - 1, min(len(embeddings), _MOST_CROPS), dtype=int)], _FIRST_CUT
    )
    same = _SAME_SYMBOL if len(embeddings) < ALL_SYMBOLS_SHOW else _SURELY_SAME
    while len(sums) > 1:
        cosines = np.triu(unit(sums) @ unit(sums).T + 2, 1) - 2
        if cosines.max() < same:
            if len(sums) <= SYMBOLS:
                break
            # Some two must join: take those that lose least, so that strays join a group before two symbols do.
            sizes = np.linalg.norm(sums, axis=1)
            cosines = np.where(cosines > -2, (cosines - 1) / (1 / sizes[:, None] + 1 / sizes), -np.inf)
        kept, joined = np.unravel_index(cosines.argmax(), cosines.shape)
        sums[kept] += sums[joined]
        sums = np.delete(sums, joined, axis=0)
    return sums


def group_symbols(embeddings: Array, seeds: Array | None = None) -> Grouping:
    """Six groups of (n, width) unit vectors, or fewer when a symbol is absent. `seeds` are the groups' rough means."""
    sums = _first_groups(embeddings) if seeds is None else seeds
    for _ in range(4):
        labels = np.unique((embeddings @ unit(sums).T).argmax(1), return_inverse=True)[1]
        sums = _sums(embeddings, labels)
    cosines = embeddings @ unit(sums).T
    in_company = np.bincount(labels)[labels] > 1
    cosines[in_company, labels[in_company]] = (embeddings * unit(sums[labels] - embeddings)).sum(1)[in_company]
    return Grouping(labels, cosines, unit(sums))
