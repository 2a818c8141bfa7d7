"""Sorts a sheet's marks by pen."""

import numpy as np
from scipy.cluster.hierarchy import fclusterdata
from scipy.spatial.distance import cdist

from hivesight_vision.arrays import Array
from hivesight_vision.beerush.marks import ONE_PEN
from hivesight_vision.printed import colours

_MOST_OF = 0.3  # the share of a pen's marks that may be unlike one of them, before it may be two pens


def find_pens(pens: Array, inks: Array, strokes: Array) -> tuple[list[str], Array]:
    """Each mark's pen by name, and the nats that speak for it. `pens` and `inks` are as the model gives them.

    The `strokes` among them say which pens there are, since a signature shows its own less well.
    """
    if len(pens) < 2:
        return colours.names(inks * 255), np.full(len(pens), ONE_PEN)
    known = np.flatnonzero(strokes) if strokes.sum() > 1 else np.arange(len(pens))
    groups = fclusterdata(pens[known], ONE_PEN, "distance", "sqeuclidean", method="average") - 1
    nats, sizes = ONE_PEN - cdist(pens, pens[known], "sqeuclidean"), np.bincount(groups)
    usual = colours.medians(nats.T, groups).T
    chosen, names = usual.argmax(1), colours.names(colours.medians(inks[known], groups) * 255)
    chosen[known] = groups
    own = np.array(
        [np.quantile(row[groups == pen], _MOST_OF, method="lower") for row, pen in zip(nats, chosen, strict=True)]
    )
    # Where a few strokes are much like many, the doubt is about the few.
    rivals = (sizes >= sizes[chosen, None] * strokes[:, None]) & (np.arange(len(sizes)) != chosen[:, None])
    return [names[pen] for pen in chosen], np.minimum(own, -usual.max(1, where=rivals, initial=-ONE_PEN))
