"""Sorts the sites of a printed board by their ink: a pen's, a player's colour, or that of the bare board."""

import numpy as np
from scipy.cluster.hierarchy import fclusterdata
from scipy.spatial.distance import cdist

from hivesight_vision.arrays import Array
from hivesight_vision.printed import colours
from hivesight_vision.printed.sites import ONE_INK

_MOST_OF = 0.3  # the share of a group that may be unlike one of its members, before it may be two


def sort_inks(inks: Array, plain: Array) -> tuple[Array, Array]:
    """Each site's group, and the nats that speak for it. The `plain` ones, which show theirs well, found the groups."""
    if len(inks) < 2:
        return np.zeros(len(inks), int), np.full(len(inks), ONE_INK)
    known = np.flatnonzero(plain) if plain.sum() > 1 else np.arange(len(inks))
    groups = fclusterdata(inks[known], ONE_INK, "distance", "sqeuclidean", method="average") - 1
    nats, sizes = ONE_INK - cdist(inks, inks[known], "sqeuclidean"), np.bincount(groups)
    usual = colours.medians(nats.T, groups).T
    chosen = usual.argmax(1)
    chosen[known] = groups
    own = np.array(
        [np.quantile(row[groups == ink], _MOST_OF, method="lower") for row, ink in zip(nats, chosen, strict=True)]
    )
    # Where a few sites are much like many, the doubt is about the few.
    rivals = (sizes >= sizes[chosen, None] * plain[:, None]) & (np.arange(len(sizes)) != chosen[:, None])
    return chosen, np.minimum(own, -usual.max(1, where=rivals, initial=-ONE_INK))


def named(groups: Array, tones: Array) -> list[str]:
    """Each site's group by an everyday name. `tones` run from 0 to 1."""
    numbers = np.unique(groups, return_inverse=True)[1]
    names = colours.names(colours.medians(tones, numbers) * 255)
    return [names[number] for number in numbers]
