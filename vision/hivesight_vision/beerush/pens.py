"""Finds the pens that a sheet was drawn with, and tells their strokes from what is left of erased ones."""

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from hivesight_vision.arrays import Array
from hivesight_vision.beerush.ink import Ink
from hivesight_vision.printed import colours

_FAINTEST = 0.062  # strength: about that of a hairline at half darkness
_ABOVE_NOISE = 9  # times the scatter of the bare print's energy
_ALIKE = 0.11  # on the colour wheel, between one pen's strokes on a clean sheet
_APART = 0.24  # and between two pens that are surely two
_FULL = 0.58  # of the strongest strokes, what is surely no remnant of an erased one
_PALEST_PEN = 0.36  # as a share of the strongest stroke
_PLAIN = 0.06  # cells that differ less than this need no allowance
_ENOUGH = 24  # strokes: with fewer, some odd allowance would bunch two pens by chance
_FEW = 0.12  # a group with less than this share of the next one's strokes may be that one's strays
_SAMPLE = 70  # strokes, which are enough to choose the allowance by

_DARKNESS = 0.85  # the share of light that a pen takes from its darkest channel
_LEAST_DARKNESS = 0.5  # a fainter tone is not deepened further, or its noise would be
_DEEPEST_HUE = 0.8  # on the wheel; beyond it, depth hardly counts
_NAMING_DARKNESS = 0.88
_BLACKISH = 0.3  # a hue this near the wheel's middle has no colour to measure a stroke by

# Choosing the allowance. Hues count as bunched within a reach that grows with their depth, so that an allowance gains
# nothing by greying them all, and the bolder allowances have to do better by a share.
_BUNCHED, _BUNCHED_PER_DEPTH = 0.14 * _ALIKE, 1.26 * _ALIKE
_BLEED_COST, _CORE_COST = 0.05, 0.2
_MOST_GAIN = 2

# Grouping hues. Groups start fine, and are joined while they lie within some multiple of the scatter inside them.
_FIRST_REACH = 0.8 * _ALIKE
_JOIN_SCATTERS, _JOIN_WITHIN = 3.6, (0.7 * _APART, _APART)
_STRAY_SCATTERS, _STRAY_WITHIN = 4.5, 1.1 * _APART
_HANDFUL, _THRONG, _HANDFUL_PULL = 3, 14, 0.68  # a stroke or two beside a throng joins it from further off
_CROWD, _CROWDS_APART, _CROWD_SPREADS = 5, 0.65 * _APART, 2.2  # strokes, and the gap that parts two such groups

# Telling pens from what is left of erased strokes, by shares of a stronger group's strength.
_REMNANT, _FAINTEST_PEN, _SURE_PEN = 0.62, 0.45, 0.55
_REMNANTS_WITHIN = 2 * _APART
_RIVALS_WITHIN = 0.85 * _APART
_LEAST_SCATTER, _CHANCE = 0.015, 6  # of one pen's hues, and the standard errors by which two of its patches may differ


class Showing(NamedTuple):
    """How to allow for the colour of the cell that ink lies on."""

    opacity: float  # 0 for a felt pen, which lets it through, and 1 for paint
    bleed: float  # how much of it a blurred photo mixes in
    core: float  # how far to go by a stroke's darkest part, and not by its sum
    gain: float = 1  # that makes up for the colour which that part loses in a JPEG


_SHARES, _BLEEDS = (0, 0.5, 1), (0, -0.3, 0.3, -0.6, 0.6)
_SHOWINGS = [Showing(*each) for each in product(_SHARES, _BLEEDS, _SHARES)]
_MIDDLING = Showing(0.5, 0, 0)
_SAFEST = Showing(0.75, -0.15, 0.5)  # it suits most sheets fairly, and serves where strokes are too few to choose by


def _tones(ink: Ink, showing: Showing) -> Array:
    """The colour that ink would have on white paper, at full darkness."""
    amounts, cores = (each / np.maximum(each.max(1, keepdims=True), 1e-6) for each in (ink.amounts, ink.cores))
    seen = 1 - _DARKNESS * (amounts + showing.core * (cores - amounts))
    tones = seen.clip(max=2) * ink.grounds**showing.opacity + showing.bleed * (ink.grounds - 1)
    return showing.gain * (1 - (1 - tones) / np.maximum((1 - tones).max(1, keepdims=True), _LEAST_DARKNESS))


def _hues(tones: Array) -> Array:
    """Pressure changes how vivid a pen looks, and not its hue."""
    wheel = colours.chroma(tones)
    depth = np.linalg.norm(wheel, axis=1, keepdims=True) + 1e-9
    return wheel * _DEEPEST_HUE * np.tanh(depth / _DEEPEST_HUE) / depth


def _on_one_colour(ink: Ink) -> bool:
    return bool(np.ptp(ink.grounds, axis=0).max() < _PLAIN)


def _showing(ink: Ink) -> Showing:
    """The right allowance bunches each pen's hues, and keeps the pens apart."""

    def vividness(showing: Showing) -> float:
        return float(np.linalg.norm(colours.chroma(_tones(ink, showing)), axis=1).mean()) + 1e-6

    def bunching(showing: Showing) -> float:
        hues = _hues(_tones(ink, showing)).astype(np.float32)
        reach = _BUNCHED + _BUNCHED_PER_DEPTH * np.linalg.norm(hues, axis=1).mean()
        close = np.exp(-((cdist(hues, hues) / reach) ** 2)).sum()
        return float(close * (1 - _BLEED_COST * abs(showing.bleed) - _CORE_COST * abs(showing.core - _SAFEST.core)))

    if _on_one_colour(ink):
        return _MIDDLING
    gains = {core: min(vividness(_MIDDLING) / vividness(_MIDDLING._replace(core=core)), _MOST_GAIN) for core in _SHARES}
    options = _SHOWINGS if len(ink.amounts) > _ENOUGH else [_SAFEST]
    return max((each._replace(gain=gains[each.core]) for each in options), key=bunching)


def _two_crowds(hues: Array, groups: Array) -> Array:
    """For each pair of groups, whether both have many strokes and a clear gap lies between them."""
    centres, sizes = colours.medians(hues, groups), np.bincount(groups)
    steps = centres - centres[:, None]
    apart = np.linalg.norm(steps, axis=2)
    along = (steps[groups] * (hues - centres[groups])[:, None]).sum(2) / (apart[groups] + 1e-9)
    spreads = np.sqrt((groups == np.arange(len(sizes))[:, None]) @ along**2 / sizes[:, None])
    gap = np.maximum(_CROWDS_APART, _CROWD_SPREADS * (spreads + spreads.T))
    return (np.minimum(sizes, sizes[:, None]) > _CROWD) & (apart > gap)


def _groups(hues: Array) -> Array:
    groups = colours.grouped(hues, _FIRST_REACH)
    while groups.max():
        centres, sizes = colours.medians(hues, groups), np.bincount(groups)
        apart = cdist(centres, centres) + np.diag(np.full(len(sizes), np.inf))
        scatter = np.sqrt(((hues - centres[groups]) ** 2).sum() / max(len(hues) - len(sizes), 1))
        fewer, more = np.minimum(sizes[:, None], sizes), np.maximum(sizes[:, None], sizes)
        strays, reach = fewer / more < _FEW, np.clip(_JOIN_SCATTERS * scatter, *_JOIN_WITHIN)
        slack = apart / np.where(strays, max(_STRAY_WITHIN, _STRAY_SCATTERS * scatter), reach)
        slack[strays & (fewer < _HANDFUL) & (more > _THRONG)] *= _HANDFUL_PULL
        slack[_two_crowds(hues, groups)] = np.inf
        if slack.min() > 1:
            break
        kept, merged = divmod(int(slack.argmin()), len(sizes))
        groups = np.unique(np.where(groups == merged, kept, groups), return_inverse=True)[1]
    return groups


@dataclass(frozen=True)
class Pens:
    names: list[str]
    hues: Array
    strengths: Array  # of a usual stroke, as the root of its energy
    distinct: Array  # whether each is surely a pen of its own
    showing: Showing
    tints: Array  # (n, 2) the chroma of a usual stroke's summed ink

    def colour_shares(self, ink: Ink, which: Array) -> Array:
        """How much of a usual stroke's colour each mark has, which no dark print can add to or hide. NaN for black."""
        tints = self.tints[which]
        shares = (colours.chroma(ink.amounts) * tints).sum(1) / ((tints**2).sum(1) + 1e-12)
        return np.where(np.linalg.norm(self.hues[which], axis=1) > _BLACKISH, shares, np.nan)

    def within_cells(self, ink: Ink, strengths: Array) -> "Pens":
        """The same pens, with the allowance for a cell's colour that suits signatures, which meet no printed line."""
        options = (replace(self, showing=Showing(power, 0, 0)) for power in _SHARES)
        return max(options, key=lambda pens: pens.match(ink)[1] @ strengths**2)

    def match(self, ink: Ink) -> tuple[Array, Array]:
        """Each mark's pen, and how clear that is: 0 midway between two pens or far from all, and 1 beyond doubt."""
        apart = cdist(_hues(_tones(ink, self.showing)), self.hues)
        nearest, second = np.sort(np.column_stack([apart, np.full(len(apart), 2 * _APART)]))[:, :2].T
        return apart.argmin(1), (second - nearest) / (second + nearest) * self.distinct[apart.argmin(1)]


def least_strength(ink: Ink) -> float:
    return max(_FAINTEST, (_ABOVE_NOISE * ink.noise) ** 0.5)


def _may_be_two(hues: Array, touching: Array) -> bool:
    """Whether some strokes that touch are all of another shade than the rest. Each player's hang together."""
    patches = connected_components(touching)[1]
    centres, sizes = colours.medians(hues, patches), np.bincount(patches)
    steps = centres - centres[:, None]
    apart = np.linalg.norm(steps, axis=2)
    along = steps @ (hues - centres[patches]).T / (apart[..., None] + 1e-9)
    variance = (along**2).sum(2) / max(len(hues) - len(sizes), 1) + _LEAST_SCATTER**2
    return bool((apart > _CHANCE * np.sqrt(variance * (1 / sizes + 1 / sizes[:, None]))).any())


def find_pens(ink: Ink, strengths: Array, touching: Array, dark_paper: bool) -> Pens | None:
    """None for a blank sheet. `touching` tells that of each two edges."""
    marks = np.flatnonzero(strengths > max(least_strength(ink), _PALEST_PEN * strengths.max()))
    if not len(marks):
        return None
    some = marks[:: 1 + len(marks) // _SAMPLE]
    showing = _showing(ink[some])
    tones, strengths = _tones(ink, showing)[marks], strengths[marks]
    groups = _groups(hues := _hues(tones))
    full = strengths > _FULL * np.array([strengths[groups == group].max() for group in groups])
    usual, centres, tones = (colours.medians(values[full], groups[full]) for values in (strengths, hues, tones))
    tints = colours.medians(colours.chroma(ink.amounts[marks])[full], groups[full])
    # A weak group beside a strong one is that pen's erased strokes, whose faint ink shows its hue poorly.
    apart, sizes = cdist(centres, centres), np.bincount(groups)
    real = ~((apart < _REMNANTS_WITHIN) & (usual[:, None] < _REMNANT * usual)).any(1)
    real &= usual > _FAINTEST_PEN * usual.max()
    members, touching = full & (groups == np.arange(len(sizes))[:, None]), touching[np.ix_(marks, marks)]
    rivals, few = real & (apart > 0) & (sizes[:, None] <= sizes), sizes[:, None] < _HANDFUL
    strays = (sizes[:, None] < _FEW * sizes) | (few & (members @ touching @ members.T))
    doubtful = ~_two_crowds(hues, groups) & (apart < np.where(strays, _REMNANTS_WITHIN, _RIVALS_WITHIN))
    doubtful = rivals & (doubtful | (few & (apart < _APART)))
    rgb = 255 * (1 - _NAMING_DARKNESS * (1 - tones[real].clip(0)))
    names = colours.names(255 - rgb if dark_paper else rgb)
    mixed = np.array([_may_be_two(hues[own], touching[np.ix_(own, own)]) for own in members])
    distinct = ~doubtful.any(1) & ~mixed & (usual > _SURE_PEN * usual.max())
    return Pens(names, centres[real], usual[real], distinct[real], showing, tints[real])
