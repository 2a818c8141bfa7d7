"""Groups the cells by colour, and tells the bare board from the players' tiles."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from hivesight_vision.arrays import Array
from hivesight_vision.printed import cellshape, colours

_APART = 0.2  # between the colours of two groups, on average
_STEP = 0.07  # in chroma, between neighbours of two colours that are nearer than that
_SHADE = 0.17  # the same in log brightness; an upper layer may be a little lighter than a lower one
_NEAR_LIGHT, _FAR_LIGHT = 0.42, 0.16  # how much a ratio of brightness counts between neighbours, and across the board
_NEARBY = 2.5  # pitches, over which the first gives way to the second
_VIVID, _VIVID_DISCOUNT = 0.6, 0.45  # a chroma, and how much less brightness counts between colours so deep
_DEEPEST, _HUE_WEIGHT = 0.55, 1.4  # chroma beyond the first hardly counts: glare pales a colour, and leaves its hue
# Levels added to a colour's brightness before its chroma, its log, and the hue of a whole group: dark ones are noisy.
_BLACK, _BLACK_IN_LOGS, _BLACK_OF_A_GROUP = 25, 12, 5
_SAME_DISTANCE = 0.8  # pitches: members no further than this beyond the nearest lie in the same light
_ABOVE_SCATTER, _SCATTER = 3, 0.75  # a step between groups is so many times this quantile of the steps within them
_FEWEST_MEETINGS = 3  # a step in brightness alone has to show at more places than this
_MOST_COLOURS = 5  # four players and the board
_JOINED, _JOINED_IF_TOO_MANY = 0.8 * _APART, 1.2 * _APART
_ONE_HUE, _HAS_HUE = 0.13, 0.3  # on the wheel: two groups so near, and so far from grey, are one colour
_TINTING, _ONE_HUE_SHADED = 2.3, 0.24  # a shadow of that ratio of brightness has a tint too, and parts them further
_FAINT_BOARD, _SHADE_WEIGHTS = _STEP / 2.5, (0, 0.3)  # the least gap to a hidden board, by hue alone or with brightness
# Which beeless group is the board: each sign counts so much, and the best has to lead by so much.
_LIKE_THE_MARGIN, _COUNT_FITS, _PER_CELL, _CLEAR_LEAD = 1.5, 1.5, 1 / 8, 1.2
_DULL = 0.8  # 1 is grey
_WHITE, _MOST_BRIGHTENING = 235, 1.45  # colours are named as if the brightest were white, unless it is far from that
_NEARER = 2  # times nearer to its own group than to the next
_FAR_FROM_OWN, _LONE_CELL_APART = 0.9 * _APART, 1.3 * _APART
_LIKE_HUE = 0.2  # on the wheel, between one colour in the light and in a shadow
_LIKE_THE_BOARD = 0.5  # the same, where neither has a bee to show that it is a player's
_LOST_IN_THE_DARK = 20  # levels: a deep shadow leaves black about one of each channel, and lifting it makes that a hue
_USUAL_SHADOW, _DEEPEST_SHADOW = 2.8, 5  # ratios of brightness


def _wheel(grounds: Array) -> Array:
    return colours.chroma(grounds) / (grounds.max(1, keepdims=True) + _BLACK)


def _apart(centres: Array, grounds: Array) -> Array:
    brightest, wheel = grounds.max(1), _wheel(grounds)
    depth = np.linalg.norm(wheel, axis=1, keepdims=True) + 1e-9
    wheel *= _HUE_WEIGHT * _DEEPEST * np.tanh(depth / _DEEPEST) / depth
    light = np.log(brightest + _BLACK_IN_LOGS)
    weight = _FAR_LIGHT + (_NEAR_LIGHT - _FAR_LIGHT) * np.exp(-((cdist(centres, centres) / _NEARBY) ** 2))
    vivid = np.minimum(depth, depth.T).clip(0, _VIVID) / _VIVID  # among greys, brightness is all there is to go by
    return np.hypot(cdist(wheel, wheel), weight * (1 - _VIVID_DISCOUNT * vivid) * (light[:, None] - light))


def _to_groups(apart: Array, ways: Array, groups: Array) -> Array:
    """(groups, cells): how unlike each cell is to the members of each group that lie nearest it, in much its light."""
    ways = np.where((groups == np.arange(groups.max() + 1)[:, None])[:, None], ways, np.inf)
    return np.where(ways < ways.min(2, keepdims=True) + _SAME_DISTANCE, apart, np.inf).min(2)


def _stepped(steps: Array, least: float, beside: Array, first: Array, second: Array) -> bool:
    """Whether two groups differ at every place where they meet, and far more than within themselves."""
    meeting = steps[beside & first[:, None] & second]
    within = np.concatenate([steps[beside & group[:, None] & group] for group in (first, second)])
    if min(len(meeting), len(within)) < 2:
        return False
    return bool(meeting.min() > max(least, _ABOVE_SCATTER * np.quantile(within, _SCATTER)))


def _grouped(centres: Array, grounds: Array, apart: Array) -> Array:
    ways, light = cdist(centres, centres), np.log(grounds.max(1) + _BLACK_IN_LOGS)
    tints, shades = cdist(*[_wheel(grounds)] * 2), np.abs(light[:, None] - light)
    beside = cellshape.beside(centres)

    def differ(first: Array, second: Array) -> bool:
        """Light changes gradually."""
        meets = np.count_nonzero(beside & first[:, None] & second) > _FEWEST_MEETINGS
        shaded = bool(meets) and _stepped(shades, _SHADE, beside, first, second)
        return shaded or _stepped(tints, _STEP, beside, first, second)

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
        pairs = np.argwhere(np.triu(least < (_JOINED_IF_TOO_MANY if len(members) > _MOST_COLOURS else _JOINED), 1))
        for kept, merged in sorted(pairs.tolist(), key=lambda pair: near[*pair]):
            if near[kept, merged] < _JOINED_IF_TOO_MANY and not differ(members[kept], members[merged]):
                groups[members[merged]] = kept
                break
        else:
            break
    return groups


def _out_of_shadow(groups: Array, grounds: Array, bees: Array) -> Array:
    """Joins groups of one vivid hue, unless one of them must be the board: no box has a dark green and a light one."""
    tones = colours.medians(grounds, groups)
    wheel = colours.chroma(tones) / (tones.max(1, keepdims=True) + _BLACK_OF_A_GROUP)
    depth = np.linalg.norm(wheel, axis=1)
    deep = tones.max(1) > _TINTING * tones.max(1, keepdims=True)
    apart = cdist(wheel, wheel)
    alike = (apart < np.where(deep | deep.T, _ONE_HUE_SHADED, _ONE_HUE)) & (np.minimum.outer(depth, depth) > _HAS_HUE)
    # A colour in the light may be near two in the shadow, which that does not make one.
    alike &= alike[np.where(alike, apart + np.eye(len(apart)), np.inf).argmin(1)]
    alike &= alike.T
    beeless = np.bincount(groups, bees) == 0
    if beeless.sum() == 1:
        alike &= beeless == beeless[:, None]
    alike |= beeless & beeless[:, None] & (apart < _ONE_HUE)  # the board, partly in shadow
    return connected_components(alike)[1][groups]


def _hidden_board(groups: Array, grounds: Array, bees: Array, tile: int) -> Array | None:
    """Cells that differ a little from the rest of their group, have no bees, and are as many as could be bare."""
    best, found = _FAINT_BOARD, None
    for group, shade in product(range(groups.max() + 1), _SHADE_WEIGHTS):
        rows = np.flatnonzero(groups == group)
        tones = np.column_stack([_wheel(grounds[rows]), shade * np.log(grounds[rows].max(1) + _BLACK_IN_LOGS)])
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
    dull = 1 - np.ptp(tones, axis=1) / (tones.max(1) + _BLACK)
    scores = np.where(beeless, _LIKE_THE_MARGIN * like_margin + _COUNT_FITS * fits + dull + _PER_CELL * sizes, -np.inf)
    second, best = np.sort(scores)[-2:]
    # The runner-up may be the board in other light, as when a shadow's edge runs between two rows of cells.
    both = scores >= second
    if (len(groups) - sizes[both].sum()) % tile == 0 and (not fits[scores.argmax()] or dull[both].min() > _DULL):
        return both, False
    return scores == best, bool(best - second > _CLEAR_LEAD and fits[scores.argmax()])


def _clarity(centres: Array, apart: Array, groups: Array) -> Array:
    """For each cell, how much nearer it is to its own group than to any other: 1 or more where there is no doubt."""
    same, others = groups[:, None] == groups, apart + np.diag(np.full(len(apart), np.inf))
    own, rivals = np.where(same, others, np.inf).min(1) + 1e-6, _to_groups(apart, cdist(centres, centres), groups)
    rivals[groups, np.arange(len(groups))] = np.inf
    rival, lonely = rivals.min(0), np.isinf(own)
    own[lonely] = 1
    in_company = np.minimum.reduce([rival / _STEP, rival / own / _NEARER, _FAR_FROM_OWN / own])
    return np.where(lonely, rival / _LONE_CELL_APART, in_company)


def _maybe_shaded(groups: Array, tones: Array, bees: Array, bare: Array) -> Iterator[int]:
    """The groups that may be another one in a different light."""
    wheel, light, beeless = _wheel(tones), tones.max(1), np.bincount(groups, bees) == 0
    reach = np.where(beeless & beeless[:, None], _LIKE_THE_BOARD, _LIKE_HUE)
    alike = (cdist(wheel, wheel) < reach) | (cdist(tones, tones, "chebyshev") < _LOST_IN_THE_DARK)
    for pair in np.argwhere(np.triu(alike, 1)):
        darker, lighter = pair[np.argsort(light[pair])]
        owners, ratio = pair[~bare[pair]], light[lighter] / (light[darker] + 1)
        if len(owners) == 2 and ratio < _USUAL_SHADOW:
            yield darker
        elif ratio < _DEEPEST_SHADOW:  # that takes a second sign: no bee to show a player
            yield from owners[beeless[owners]]


def find_owners(centres: Array, grounds: Array, bees: Array, odd: Array, margin: Array, tile: int) -> Owners:
    """`tile` is a number that the count of covered cells must be a multiple of.

    Of the `bees`, the `odd` ones may be something else.
    """
    apart = _apart(centres, grounds)
    groups = _grouped(centres, grounds, apart)
    # A die or a coin makes no tiles of the bare board. Tiles do not cover half of it with one bee to show for that.
    odd = odd | ((bees.sum() == 1) & (np.bincount(groups)[groups] > len(groups) / 2))
    bees = bees & ~(odd & (np.bincount(groups, bees)[groups] == 1))
    groups = _out_of_shadow(groups, grounds, bees)
    sizes, beeless = np.bincount(groups), np.bincount(groups, bees) == 0
    hidden = len(groups) % tile and ((len(groups) - sizes[beeless]) % tile).all()  # some must be bare, and none look it
    guessed = _hidden_board(groups, grounds, bees, tile) if hidden else None
    if guessed is not None:
        groups[guessed] = groups.max() + 1
    tones = colours.medians(grounds, groups)
    bare, clear = _bare_groups(groups, bees, tones, margin, tile)
    clear &= guessed is None
    named = iter(colours.names(tones[~bare] * min(_WHITE / max(tones.max(), margin.max(), 1), _MOST_BRIGHTENING)))
    names = [None if is_bare else next(named) for is_bare in bare]
    clarity = _clarity(centres, apart, groups)
    maybe_bare = () if clear else np.flatnonzero(np.bincount(groups, bees) == 0)
    # A player seldom has less than a tile in view. More often, glare has paled a part of another's.
    scant = np.flatnonzero((np.bincount(groups) < tile) & ~bare)
    for group in (*maybe_bare, *scant, *_maybe_shaded(groups, tones, bees, bare)):
        clarity[np.argmax(groups == group)] = 0
    return Owners([names[group] for group in groups], clarity)
