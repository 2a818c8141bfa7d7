"""Finds the pens that a sheet was drawn with, and tells their strokes from what is left of erased ones."""

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.beerush.ink import Ink
from hivesight_vision.photo import colours

_FAINTEST = 0.062  # strength: about that of a hairline at half darkness
_ABOVE_NOISE = 9
_ALIKE = 0.11  # on the colour wheel, between one pen's strokes on a clean sheet
_APART = 0.24  # and between two pens that are surely two
_FULL = 0.58  # of the strongest strokes, what is surely no remnant of an erased one
_PALEST_PEN = 0.36  # as a share of the strongest stroke
_PLAIN = 0.06  # cells that differ less than this need no allowance
_ENOUGH = 24  # strokes: with fewer, some odd allowance would bunch two pens by chance
_FEW = 0.12  # a group with less than this share of the next one's strokes may be that one's strays


class Showing(NamedTuple):
    """How to allow for the colour of the cell that ink lies on."""

    opacity: float  # 0 for a felt pen, which lets it through, and 1 for paint
    bleed: float  # how much of it a blurred photo mixes in
    core: float  # how far to go by a stroke's darkest part, and not by its sum
    gain: float = 1  # that makes up for the colour which that part loses in a JPEG


_SHOWINGS = [Showing(*each) for each in product((0, 0.5, 1), (0, -0.3, 0.3, -0.6, 0.6), (0, 0.5, 1))]


def _tones(ink: Ink, showing: Showing) -> Array:
    """The colour that ink would have on white paper, at full darkness."""
    amounts, cores = (each / np.maximum(each.max(1, keepdims=True), 1e-6) for each in (ink.amounts, ink.cores))
    seen = 1 - 0.85 * (amounts + showing.core * (cores - amounts))
    tones = seen.clip(max=2) * ink.grounds**showing.opacity + showing.bleed * (ink.grounds - 1)
    return showing.gain * (1 - (1 - tones) / np.maximum((1 - tones).max(1, keepdims=True), 0.5))


def _hues(tones: Array) -> Array:
    """Pressure changes how vivid a pen looks, and not its hue."""
    wheel = colours.chroma(tones)
    depth = np.linalg.norm(wheel, axis=1, keepdims=True) + 1e-9
    return wheel * 0.8 * np.tanh(depth / 0.8) / depth


def _visibility(tones: Array, grounds: Array, showing: Showing) -> Array:
    return ((1 - (0.15 + 0.85 * tones) / grounds**showing.opacity).max(1) / 0.85).clip(0.6, 1)


def _showing(ink: Ink) -> Showing:
    """The right allowance bunches each pen's hues, and keeps the pens apart."""

    def vividness(showing: Showing) -> float:
        return float(np.linalg.norm(colours.chroma(_tones(ink, showing)), axis=1).mean()) + 1e-6

    def bunching(showing: Showing) -> float:
        hues = _hues(_tones(ink, showing)).astype(np.float32)
        reach = _ALIKE * 0.7 * (0.2 + 1.8 * np.linalg.norm(hues, axis=1).mean())
        close = np.exp(-((colours.distances(hues, hues) / reach) ** 2)).sum()
        return float(close * (1 - 0.05 * abs(showing.bleed) - 0.2 * showing.core))

    if np.ptp(ink.grounds, axis=0).max() < _PLAIN:
        return Showing(0.5, 0, 0)
    gains = {core: min(vividness(Showing(0.5, 0, 0)) / vividness(Showing(0.5, 0, core)), 2) for core in (0, 0.5, 1)}
    options = (each for each in _SHOWINGS if not (each.core or each.bleed) or len(ink.amounts) > _ENOUGH)
    return max((each._replace(gain=gains[each.core]) for each in options), key=bunching)


def _two_crowds(hues: Array, groups: Array) -> Array:
    """For each pair of groups, whether both have many strokes and a clear gap lies between them."""
    centres, sizes = colours.medians(hues, groups), np.bincount(groups)
    steps = centres - centres[:, None]
    apart = np.linalg.norm(steps, axis=2)
    along = (steps[groups] * (hues - centres[groups])[:, None]).sum(2) / (apart[groups] + 1e-9)
    spreads = np.sqrt((groups == np.arange(len(sizes))[:, None]) @ along**2 / sizes[:, None])
    return (np.minimum(sizes, sizes[:, None]) > 5) & (apart > np.maximum(0.65 * _APART, 2.2 * (spreads + spreads.T)))


def _groups(hues: Array) -> Array:
    groups = colours.grouped(hues, _ALIKE * 0.8)
    while groups.max():
        centres, sizes = colours.medians(hues, groups), np.bincount(groups)
        apart = colours.distances(centres, centres) + np.diag(np.full(len(sizes), np.inf))
        scatter = np.sqrt(((hues - centres[groups]) ** 2).sum() / max(len(hues) - len(sizes), 1))
        strays = np.minimum(sizes[:, None] / sizes, sizes / sizes[:, None]) < _FEW
        slack = apart / np.where(strays, max(_APART * 1.1, 4.5 * scatter), np.clip(3.6 * scatter, _APART * 0.7, _APART))
        slack[strays & (np.minimum(sizes[:, None], sizes) < 3) & (np.maximum(sizes[:, None], sizes) > 14)] *= 0.68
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
    tones: Array
    tints: Array  # (n, 2) the chroma of a usual stroke's summed ink

    def usual(self, ink: Ink, which: Array) -> Array:
        """How strong a full stroke of each mark's pen would be there. Paint shows less on a cell of its own colour."""
        return self.strengths[which] * _visibility(self.tones[which], ink.grounds, self.showing)

    def colour_shares(self, ink: Ink, which: Array) -> Array:
        """How much of a usual stroke's colour each mark has, which no dark print can add to or hide. NaN for black."""
        tints = self.tints[which]
        shares = (colours.chroma(ink.amounts) * tints).sum(1) / ((tints**2).sum(1) + 1e-12)
        return np.where(np.linalg.norm(self.hues[which], axis=1) > 0.3, shares, np.nan)

    def within_cells(self, ink: Ink, strengths: Array) -> "Pens":
        """The same pens, with the allowance for a cell's colour that suits signatures, which meet no printed line."""
        options = (replace(self, showing=Showing(power, 0, 0)) for power in (0, 0.5, 1))
        return max(options, key=lambda pens: pens.match(ink)[1] @ strengths**2)

    def match(self, ink: Ink) -> tuple[Array, Array]:
        """Each mark's pen, and how clear that is: 0 midway between two pens or far from all, and 1 beyond doubt."""
        apart = colours.distances(_hues(_tones(ink, self.showing)), self.hues)
        nearest, second = np.sort(np.column_stack([apart, np.full(len(apart), 2 * _APART)]))[:, :2].T
        return apart.argmin(1), (second - nearest) / (second + nearest) * self.distinct[apart.argmin(1)]


def least_strength(ink: Ink) -> float:
    return max(_FAINTEST, (_ABOVE_NOISE * ink.noise) ** 0.5)


def find_pens(ink: Ink, strengths: Array, dark_paper: bool) -> Pens | None:
    """None for a blank sheet."""
    marks = np.flatnonzero(strengths > max(least_strength(ink), _PALEST_PEN * strengths.max()))
    if not len(marks):
        return None
    some = marks[:: 1 + len(marks) // 70]
    showing = _showing(ink[some])
    tones, strengths = _tones(ink, showing)[marks], strengths[marks]
    groups = _groups(hues := _hues(tones))
    strengths = strengths / _visibility(colours.medians(tones, groups)[groups], ink.grounds[marks], showing)
    full = strengths > _FULL * np.array([strengths[groups == group].max() for group in groups])
    usual, centres, tones = (colours.medians(values[full], groups[full]) for values in (strengths, hues, tones))
    tints = colours.medians(colours.chroma(ink.amounts[marks])[full], groups[full])
    # A weak group beside a strong one is that pen's erased strokes, whose faint ink shows its hue poorly.
    apart, sizes = colours.distances(centres, centres), np.bincount(groups)
    many = sizes > max(8, _FEW * len(marks))  # but many of another hue are a pale pen's, or a pencil's
    real = ~((apart < _APART * np.where(many, 1.2, 2)[:, None]) & (usual[:, None] < 0.62 * usual)).any(1)
    real &= usual > 0.45 * usual.max()
    rivals = real & (apart > 1e-4) & (sizes[:, None] <= sizes)
    doubtful = (
        rivals
        & ~_two_crowds(hues, groups)
        & ((apart < _APART * 0.85) | ((apart < 2 * _APART) & (sizes[:, None] < _FEW * sizes)))
    )
    rgb = 255 * (0.12 + 0.88 * tones[real].clip(0))
    names = colours.names(255 - rgb if dark_paper else rgb)
    wide = np.array([colours.distances(*[hues[groups == group]] * 2).max() for group in range(len(sizes))])
    mixed = (sizes < 9) & (wide > _APART * (0.5 + 0.03 * sizes))  # a few strokes of each of two like pens
    distinct = ~doubtful.any(1) & ~mixed & (usual > 0.55 * usual.max())
    return Pens(names, centres[real], usual[real], distinct[real], showing, tones[real], tints[real])
