"""Groups the cells by colour, and tells the bare board from the players' tiles."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist

from hivesight_vision.arrays import Array
from hivesight_vision.printed import colours

_APART = 0.2  # between the colours of two groups, on average
_STEP = 0.07  # in chroma, between neighbours of two colours that are nearer than that
_SHADE = 0.17  # the same in log brightness; an upper layer may be a little lighter than a lower one
_DIRECTIONS = np.array([part(np.arange(36) * np.pi / 18) for part in (np.cos, np.sin)])
_NEAR_LIGHT, _FAR_LIGHT = 0.42, 0.16  # how much a ratio of brightness counts between neighbours, and across the board


def _wheel(grounds: Array) -> Array:
    return colours.chroma(grounds) / (grounds.max(1, keepdims=True) + 25)


def _apart(centres: Array, grounds: Array) -> Array:
    brightest, wheel = grounds.max(1), _wheel(grounds)
    depth = np.linalg.norm(wheel, axis=1, keepdims=True) + 1e-9
    wheel *= 1.4 * 0.55 * np.tanh(depth / 0.55) / depth  # glare pales a vivid colour, and leaves its hue
    light = np.log(brightest + 12)
    weight = _FAR_LIGHT + (_NEAR_LIGHT - _FAR_LIGHT) * np.exp(-((cdist(centres, centres) / 2.5) ** 2))
    vivid = np.minimum(depth, depth.T).clip(0, 0.6) / 0.6  # among greys, brightness is all there is to go by
    return np.hypot(cdist(wheel, wheel), weight * (1 - 0.45 * vivid) * (light[:, None] - light))


def _to_groups(apart: Array, ways: Array, groups: Array) -> Array:
    """(groups, cells): how unlike each cell is to the members of each group that lie nearest it, in much its light."""
    ways = np.where((groups == np.arange(groups.max() + 1)[:, None])[:, None], ways, np.inf)
    return np.where(ways < ways.min(2, keepdims=True) + 0.8, apart, np.inf).min(2)


def _one_sided(centres: Array, first: Array, second: Array) -> bool:
    """Whether a straight line, such as the edge of a shadow, could part two groups."""
    levels = centres @ _DIRECTIONS
    return bool((levels[first].min(0) - levels[second].max(0)).max() > 0)


def _stepped(steps: Array, least: float, beside: Array, first: Array, second: Array) -> bool:
    """Whether two groups differ at every place where they meet, and far more than within themselves."""
    meeting = steps[beside & first[:, None] & second]
    within = np.concatenate([steps[beside & group[:, None] & group] for group in (first, second)])
    return bool(len(meeting) > 1 and len(within) > 1 and meeting.min() > max(least, 3 * np.quantile(within, 0.75)))


def _grouped(centres: Array, grounds: Array, apart: Array, most: int) -> Array:
    ways, light = cdist(centres, centres), np.log(grounds.max(1) + 12)
    tints, shades = cdist(*[_wheel(grounds)] * 2), np.abs(light[:, None] - light)
    beside = np.abs(ways - 1) < 0.1

    def differ(first: Array, second: Array) -> bool:
        """Light changes its colour gradually, and its brightness across a line at most."""
        if _stepped(tints, _STEP, beside, first, second):
            return True
        meetings = int(np.count_nonzero(beside & first[:, None] & second))
        return (
            meetings > 3 and _stepped(shades, _SHADE, beside, first, second) and not _one_sided(centres, first, second)
        )

    groups = np.arange(len(apart))
    for row in range(len(apart)):  # a head start, where there is no question
        groups[(apart[row] < _APART / 4) & (shades[row] < _SHADE / 2) & (groups >= row)] = groups[row]
    while (groups := np.unique(groups, return_inverse=True)[1]).max():
        members = groups == np.arange(groups.max() + 1)[:, None]
        near, least = (
            each @ members.T / members.sum(1)
            for each in (_to_groups(apart, ways, groups), _to_groups(apart, 0 * ways, groups))
        )
        near, least = (near + near.T) / 2, (least + least.T) / 2
        pairs = np.argwhere(np.triu(least < _APART * (1.2 if len(members) > most else 0.8), 1))
        for kept, merged in sorted(pairs.tolist(), key=lambda pair: near[*pair]):
            first, second = members[kept], members[merged]
            if (near[kept, merged] < _APART * 1.2 or _one_sided(centres, first, second)) and not differ(first, second):
                groups[second] = kept
                break
        else:
            break
    return groups


def _out_of_shadow(groups: Array, grounds: Array, bees: Array) -> Array:
    """Joins groups of one vivid hue, unless one of them must be the board: no box has a dark green and a light one."""
    tones = colours.medians(grounds, groups)
    wheel = colours.chroma(tones) / (tones.max(1, keepdims=True) + 5)
    depth = np.linalg.norm(wheel, axis=1)
    alike = (cdist(wheel, wheel) < 0.13) & (np.minimum(depth, depth[:, None]) > 0.42)
    beeless = np.bincount(groups, bees) == 0
    if beeless.sum() == 1:
        alike &= beeless == beeless[:, None]
    alike |= beeless & beeless[:, None] & (cdist(wheel, wheel) < _STEP)  # the board, partly in shadow
    return np.unique((alike | np.eye(len(tones), dtype=bool)).argmax(1)[groups], return_inverse=True)[1]


def _hidden_board(groups: Array, grounds: Array, bees: Array, tile: int) -> Array | None:
    """Cells that differ a little from the rest of their group, have no bees, and are as many as could be bare."""
    best, found = _STEP / 2.5, None
    for group, shade in product(range(groups.max() + 1), (0, 0.3)):
        rows = np.flatnonzero(groups == group)
        tones = np.column_stack([_wheel(grounds[rows]), shade * np.log(grounds[rows].max(1) + 12)])
        levels = tones @ np.linalg.svd(tones - tones.mean(0))[2][0]
        order, gaps = rows[np.argsort(levels)], np.diff(np.sort(levels), prepend=levels.min())
        for part in np.split(order, [gaps.argmax()]):
            if gaps.max() > best and not bees[part].any() and (len(groups) - len(part)) % tile == 0:
                best, found = gaps.max(), part
    return found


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
    groups = _out_of_shadow(_grouped(centres, grounds, apart, most=5), grounds, bees)
    sizes, beeless = np.bincount(groups), np.bincount(groups, bees) == 0
    guessed = None
    if (
        len(groups) % tile and ((len(groups) - sizes[beeless]) % tile).all()
    ):  # some cells must be bare, and none look it
        guessed = _hidden_board(groups, grounds, bees, tile)
    if guessed is not None:
        groups[guessed] = groups.max() + 1
    tones = colours.medians(grounds, groups)
    bare, clear = _bare_groups(groups, bees, tones, margin, tile)
    clear &= guessed is None
    named = iter(colours.names(tones[~bare] * min(235 / max(tones.max(), margin.max(), 1), 1.45)))
    names = [None if is_bare else next(named) for is_bare in bare]
    same, others = groups[:, None] == groups, apart + np.diag(np.full(len(apart), np.inf))
    own, rivals = np.where(same, others, np.inf).min(1), _to_groups(apart, cdist(centres, centres), groups)
    rivals[groups, np.arange(len(groups))] = np.inf
    rival = rivals.min(0)
    lonely = np.isinf(own)
    clarity = np.where(lonely, rival / _APART / 1.3, np.minimum(rival / _STEP, rival / (own + 1e-6) / 2))
    clarity = np.where(lonely, clarity, np.minimum(clarity, 0.9 * _APART / (own + 1e-6)))
    for group in np.flatnonzero(np.bincount(groups, bees) == 0) if not clear else ():
        clarity[np.argmax(groups == group)] = 0
    owned = np.flatnonzero(~bare)
    for first, second in np.argwhere(np.triu(cdist(*[_wheel(tones[owned])] * 2) < 0.2, 1)):
        darker, lighter = sorted(owned[[first, second]], key=lambda group: tones[group].max())
        if tones[lighter].max() < 2.8 * tones[darker].max():  # it may be the same colour, in shadow
            clarity[np.argmax(groups == darker)] = 0
    return Owners([names[group] for group in groups], clarity)
