"""What the box says about heights: the pieces that are nowhere in view lie under others."""

import math
from collections import Counter
from functools import reduce

import numpy as np

from hivesight_rules.hive.pieces import CLIMBERS, COLOURS, IN_BOX, insects_in
from hivesight_vision.arrays import Array
from hivesight_vision.chances import softmax

# The chance that every piece of the box is in the photo, with and without both reserves wholly in view.
_ALL_SHOW, _ALL_SHOW_ANYWAY = 0.9, 0.2
_MORE_THAN_A_BOX = 0.002  # for each larger count, on a staged table
_EXPANDED = 2  # the odds of each expansion being played with
_NO_CLIMBER_LEFT = 1.5  # nats against each piece in the middle of a stack, past the climbers that are not in view


def box_of(pieces: list[str]) -> Counter[str]:
    """With the expansions that these are from."""
    insects = insects_in("".join(piece[1] for piece in pieces))
    return Counter({colour + insect: IN_BOX[insect] for colour in COLOURS for insect in insects})


def _burials(shown: int, box: int, all_show: float, buried: Array) -> Array:
    """How likely each count of buried pieces is. The set may be larger than `box`, by expansions that do not show."""
    chances, unseen = np.full(len(buried), _MORE_THAN_A_BOX), (len(COLOURS) * sum(IN_BOX.values()) - box) // 2
    for added in range(unseen + 1):
        missing = (size := box + 2 * added) - shown
        odds = math.comb(unseen, added) * (_EXPANDED * (max(missing, 0) / size) ** 2) ** added
        chances += odds * np.select([buried < missing, buried == missing], [(1 - all_show) / 10, all_show])
    return chances


def by_count(support: Array, pieces: list[str], in_hive: Array, reserves_show: bool) -> Array:
    """Nats to add to `support`, (n, heights) log chances, for how each height makes the table add up to one box."""
    box, lifts = box_of(pieces), np.arange(support.shape[1])
    all_show = _ALL_SHOW if reserves_show else _ALL_SHOW_ANYWAY
    prior = _burials(len(pieces), box.total(), all_show, np.arange(len(pieces) * lifts[-1] + 1))
    chances, nats = softmax(support), np.zeros_like(support)
    for row in range(len(pieces)):
        others = reduce(np.convolve, np.delete(chances, row, axis=0), np.ones(1))
        nats[row] = np.log([prior[lift : lift + len(others)] @ others for lift in lifts])
    climbers = sum(count for kind, count in (box - Counter(pieces)).items() if kind[1] in CLIMBERS)
    return nats - np.outer(in_hive, (lifts - 1 - climbers).clip(0)) * _NO_CLIMBER_LEFT
