"""Groups the cells by colour, and tells the bare board from the players' tiles."""

from dataclasses import dataclass

import numpy as np

from hivesight.vision import colours
from hivesight.vision.arrays import Array

_APART = 0.2  # between the colours of two groups, on average
_STEP = 0.07  # in chroma, between neighbours of two colours that are nearer than that
_NEAR_LIGHT, _FAR_LIGHT = 0.42, 0.16  # how much a ratio of brightness counts between neighbours, and across the board


def _wheel(grounds: Array) -> Array:
    return colours.chroma(grounds) / (grounds.max(1, keepdims=True) + 25)


def _apart(centres: Array, grounds: Array) -> Array:
    brightest, wheel = grounds.max(1), _wheel(grounds)
    depth = np.linalg.norm(wheel, axis=1, keepdims=True) + 1e-9
    wheel *= 1.4 * 0.55 * np.tanh(depth / 0.55) / depth  # glare pales a vivid colour, and leaves its hue
    light = np.log(brightest + 12)
    weight = _FAR_LIGHT + (_NEAR_LIGHT - _FAR_LIGHT) * np.exp(-((colours.distances(centres, centres) / 2.5) ** 2))
    vivid = np.minimum(depth, depth.T).clip(0, 0.6) / 0.6  # among greys, brightness is all there is to go by
    return np.hypot(colours.distances(wheel, wheel), weight * (1 - 0.45 * vivid) * (light[:, None] - light))


def _between(apart: Array, groups: Array) -> Array:
    """Between groups: the mean over each one's cells of the way to the other's nearest."""
    members = groups == np.arange(groups.max() + 1)[:, None]
    nearest = np.where(members[:, None], apart, np.inf).min(2)
    one_way = nearest @ members.T / members.sum(1)
    return (one_way + one_way.T) / 2 + np.diag(np.full(len(members), np.inf))


def _two_colours(steps: Array, beside: Array, first: Array, second: Array) -> bool:
    """Whether two like groups differ at every place where they meet, and far more than within themselves.

    Light changes gradually, and a shadow changes brightness alone.
    """
    meeting = steps[beside & first[:, None] & second]
    within = np.concatenate([steps[beside & group[:, None] & group] for group in (first, second)])
    return bool(len(meeting) > 1 and len(within) > 1 and meeting.min() > max(_STEP, 3 * np.quantile(within, 0.75)))


def _grouped(centres: Array, grounds: Array, apart: Array, most: int) -> Array:
    steps, beside = colours.distances(*[_wheel(grounds)] * 2), np.abs(colours.distances(centres, centres) - 1) < 0.1
    groups = np.arange(len(apart))
    for row in range(len(apart)):  # a head start, where there is no question
        groups[(apart[row] < _APART / 4) & (groups >= row)] = groups[row]
    while (groups := np.unique(groups, return_inverse=True)[1]).max():
        between = _between(apart, groups)
        near = np.argwhere(np.triu(between < _APART * (1.2 if len(between) > most else 0.8)))
        for kept, merged in sorted(near.tolist(), key=lambda pair: between[*pair]):
            if not _two_colours(steps, beside, groups == kept, groups == merged):
                groups[groups == merged] = kept
                break
        else:
            break
    return groups


@dataclass(frozen=True)
class Owners:
    names: list[str | None]
    clarity: Array  # 1 or more where there is no doubt


def _bare_groups(groups: Array, bees: Array, tones: Array, margin: Array, tile: int) -> tuple[Array, bool]:
    """Which groups are the board, and whether that is clear. It has no bees, but nor has a player whose are covered."""
    sizes, beeless = np.bincount(groups), np.bincount(groups, bees) == 0
    if beeless.sum() < 2 or not bees.any():
        return beeless, bool(bees.any() or len(sizes) == 1)
    like_margin = _apart(np.zeros((len(tones) + 1, 2)), np.vstack([margin, tones]))[0, 1:] < _APART
    fits = (len(groups) - sizes) % tile == 0
    dull = 1 - np.ptp(tones, axis=1) / (tones.max(1) + 25)
    scores = np.where(beeless, 1.5 * like_margin + 1.5 * fits + dull + sizes / 8, -np.inf)
    second, best = np.sort(scores)[-2:]
    return scores == best, bool(best - second > 1.2 and fits[scores.argmax()])


def find_owners(centres: Array, grounds: Array, bees: Array, margin: Array, tile: int) -> Owners:
    """`tile` is a number that the count of covered cells must be a multiple of."""
    apart = _apart(centres, grounds)
    groups = _grouped(centres, grounds, apart, most=5)
    tones = colours.medians(grounds, groups)
    bare, clear = _bare_groups(groups, bees, tones, margin, tile)
    named = iter(colours.names(tones[~bare] * min(235 / max(tones.max(), margin.max(), 1), 1.45)))
    names = [None if is_bare else next(named) for is_bare in bare]
    same, others = groups[:, None] == groups, apart + np.diag(np.full(len(apart), np.inf))
    own, rival = np.where(same, others, np.inf).min(1), np.where(same, np.inf, others).min(1)
    lonely = np.isinf(own)
    clarity = np.where(lonely, rival / _APART / 1.3, np.minimum(rival / _STEP, rival / (own + 1e-6) / 2))
    clarity = np.where(lonely, clarity, np.minimum(clarity, 0.75 * _APART / (own + 1e-6)))
    for group in np.flatnonzero(np.bincount(groups, bees) == 0) if not clear else ():
        clarity[np.argmax(groups == group)] = 0
    return Owners([names[group] for group in groups], clarity)
