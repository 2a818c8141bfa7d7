"""Sorts the symbols of one photo into groups that look alike, without knowing the artwork.

Appearance alone decides. Which symbols touch plays no part here, so a mismatch is never explained away.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hivesight_vision.arrays import Array

SYMBOLS = 6
_FIRST_CUT = 10  # more groups than symbols, so that a few odd crops cannot force two symbols into one
ALL_SYMBOLS_SHOW = 60  # among so many crops, an absent symbol is less likely than two that look alike
# Cosines above which two groups are one symbol, with fewer crops and with more.
_SAME_SYMBOL, _SURELY_SAME = 0.85, 0.945
_STRAYS = 2.5  # crops
_ROUNDS = 9  # of k-means at most: it mostly settles in three


@dataclass(frozen=True)
class Grouping:
    labels: Array  # (n,) each crop's group
    cosines: Array  # (n, groups) from each crop to the mean of each group, leaving that crop out
    means: Array  # (groups, width), of unit length

    @cached_property
    def fits(self) -> Array:
        return self.cosines[np.arange(len(self.labels)), self.labels]

    @cached_property
    def leads(self) -> Array:
        """(n, groups): where each crop lies between each other group, at -1, and its own, at 1."""
        apart = (1 - self.means @ self.means.T)[self.labels].clip(0.08)
        leads = (self.fits[:, None] - self.cosines) / apart
        leads[np.arange(len(leads)), self.labels] = 1
        return leads

    @property
    def margins(self) -> Array:
        """Each crop's lead over the nearest other group."""
        return self.leads.min(1)

    @property
    def firmness(self) -> float:
        """What it would cost to join the two likest groups, beside the scatter within the widest.

        Where that is little, light or blur may have parted one symbol in two, and left two others in one group.
        """
        sizes = np.bincount(self.labels)
        costs = (1 - self.means @ self.means.T) / (1 / sizes[:, None] + 1 / sizes)
        scatter = np.bincount(self.labels, 1 - self.fits).max()
        return float(costs[np.triu_indices(len(sizes), 1)].min(initial=np.inf) / (scatter + 1e-9))


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


def _sums(embeddings: Array, labels: Array) -> Array:
    return (np.unique(labels)[:, None] == labels) @ embeddings


def _fine_groups(embeddings: Array) -> Array:
    """Each crop's group among `_FIRST_CUT`, by k-means from crops that lie far apart, so that no rare symbol is lost.

    SciPy's clustering would do as well, but importing it takes longer than reading a photo.
    """
    seeds, likeness = [0], embeddings @ embeddings[0]
    while len(seeds) < _FIRST_CUT and likeness.min() < _SURELY_SAME:
        seeds.append(int(likeness.argmin()))
        likeness = np.maximum(likeness, embeddings @ embeddings[seeds[-1]])
    labels = (embeddings @ embeddings[seeds].T).argmax(1)
    for _ in range(_ROUNDS):
        groups, sizes = np.unique(labels, return_counts=True)
        means, before = _sums(embeddings, labels) / sizes[:, None], labels
        labels = groups[(embeddings @ means.T - (means**2).sum(1) / 2).argmax(1)]
        if (labels == before).all():
            break
    return labels


def _first_groups(embeddings: Array) -> Array:
    """The sum of each group's embeddings."""
    sums = _sums(embeddings, _fine_groups(embeddings))
    same = _SAME_SYMBOL if len(embeddings) < ALL_SYMBOLS_SHOW else _SURELY_SAME
    while len(sums) > 1:
        cosines = np.triu(unit(sums) @ unit(sums).T + 2, 1) - 2
        sizes = np.linalg.norm(sums, axis=1)
        # The mean of a stray or two is noisy, so less likeness is asked of it.
        alike = cosines >= np.where(np.minimum(sizes[:, None], sizes) < _STRAYS, _SAME_SYMBOL, same)
        if alike.any():
            cosines = np.where(alike, cosines, -np.inf)
        elif len(sums) <= SYMBOLS:
            break
        else:
            # Some two must join: take those that lose least, so that strays join a group before two symbols do.
            cosines = np.where(cosines > -2, (cosines - 1) / (1 / sizes[:, None] + 1 / sizes), -np.inf)
        kept, joined = np.unravel_index(cosines.argmax(), cosines.shape)
        sums[kept] += sums[joined]
        sums = np.delete(sums, joined, axis=0)
    return sums


def _halves(embeddings: Array) -> tuple[float, Array]:
    """By how much the squared distances to the mean fall if these crops are two groups, and those of one of them."""
    centred = embeddings - embeddings.mean(0)
    axis = centred[np.linalg.norm(centred, axis=1).argmax()]
    for _ in range(4):  # towards the way in which they vary most
        axis = unit(centred @ axis @ centred)
    half, gain = centred @ axis > 0, 0.0
    for _ in range(2):
        if _STRAYS < half.sum() < len(half) - _STRAYS:
            one, other = centred[half].mean(0), centred[~half].mean(0)
            gain = float(((one - other) ** 2).sum() * half.sum() * (~half).mean())
            half = (centred - (one + other) / 2) @ (one - other) > 0
    return gain, half


def _regrouped(embeddings: Array, sums: Array) -> Array:
    """Light can part one symbol in two while two others share a group. Undoing both then fits better."""
    for _ in range(2):
        labels = np.unique((embeddings @ unit(sums).T).argmax(1), return_inverse=True)[1]
        sums, sizes = _sums(embeddings, labels), np.bincount(labels)
        splits = [_halves(embeddings[labels == group]) for group in range(len(sums))]
        widest = int(np.argmax([gain for gain, _ in splits]))
        (gain, half), means = splits[widest], sums / sizes[:, None]
        costs = ((means[:, None] - means) ** 2).sum(2) / (1 / sizes[:, None] + 1 / sizes)
        costs[np.diag_indices(len(sums))] = costs[widest] = costs[:, widest] = np.inf
        if len(sums) == SYMBOLS and gain > costs.min():
            kept, joined = np.unravel_index(costs.argmin(), costs.shape)
            labels[labels == joined] = kept
        elif len(sums) == SYMBOLS or len(labels) < 2 * ALL_SYMBOLS_SHOW or not gain:
            break
        labels[np.flatnonzero(labels == widest)[half]] = SYMBOLS
        sums = _sums(embeddings, labels)
    return sums


def rough_means(embeddings: Array) -> Array:
    """Of the six groups among (n, width) unit vectors, or of fewer when a symbol is absent."""
    return _regrouped(embeddings, _first_groups(embeddings))


def group_symbols(embeddings: Array, seeds: Array | None = None) -> Grouping:
    """`seeds` are the groups' rough means, where they are known."""
    sums = rough_means(embeddings) if seeds is None else seeds
    for _ in range(4):
        labels = np.unique((embeddings @ unit(sums).T).argmax(1), return_inverse=True)[1]
        sums = _sums(embeddings, labels)
    cosines = embeddings @ unit(sums).T
    in_company = np.bincount(labels)[labels] > 1
    cosines[in_company, labels[in_company]] = (embeddings * unit(sums[labels] - embeddings)).sum(1)[in_company]
    return Grouping(labels, cosines, unit(sums))


def alike(embeddings: Array, cosine: float) -> Array:
    """Each one's group, of however many there are. The most typical of those left leads the next one."""
    near, groups = embeddings @ embeddings.T > cosine, np.full(len(embeddings), -1)
    while (left := groups < 0).any():
        leader = np.where(left, near[:, left].sum(1), 0).argmax()
        groups[left & (near[leader] | (np.arange(len(groups)) == leader))] = groups.max() + 1
    return groups
