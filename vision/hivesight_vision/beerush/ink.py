"""Measures the ink along each edge of a sheet and within each cell, against the paper right beside it.

Ink is the share of light taken away in each channel, so neither shadows nor a cell's own colour count.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from hivesight_rules.beerush.sheet import Edge
from hivesight_vision.arrays import Array
from hivesight_vision.printed import cellshape
from hivesight_vision.printed.grid import Grid

# All in pitches.
_STEP = 0.0125
_ALONG = np.linspace(-0.2, 0.2, 9)  # short of the ends, where other strokes overshoot
_ACROSS = np.arange(-24, 25) * _STEP
_WOBBLE = 8, 15  # steps: the least and the most that is searched on either side of an edge
_WIDEST = 21  # steps: anything wider than this is no line
_INNER = 0.3  # the radius of the part of a cell that no stroke reaches
_CELL_STEP = 0.018
_GRAIN = 0.05  # ink this faint is noise, which a whole cell has much of
_DARK_PAPER = 0.78  # as a share of its lines' brightness
_DARK_STROKE, _NEXT_TO_NONE = 0.7, 0.01  # a share of the paper's brightness, and of all edges
_BLACK = np.float32(12)  # levels added before dividing, so that noise in the dark is no ink
_BESIDE = 6  # steps of paper on either side of where strokes lie

# How far strokes stray: the outer reach of the strongest edges' ink, and a little more.
_STRONG, _OUTERMOST, _INKED, _SLACK = 0.4, 0.93, 0.3, 3
# Bare print is taken from the faintest fifth of the edges, with all that lie within thrice its own spread, or within
# a share of the way to the darkest. That share narrows with each round, as the print's own trends are taken out.
_FAINTEST, _SPREADS = (0.2, 0.04), 3
_BARE_SHARE, _NARROWING = 0.04, (0.22, 0.18, 0.12, 0.08)
_FIRMNESS = 0.02  # against trends in the print that few bare edges show
_GUTTER_FIRMNESS = 0.1  # the same, for white gutters between coloured cells
_PLACE_WEIGHT = 1 / 20  # per pitch: light changes the print less than its direction does
_HEAVY_RIM = 2  # times the noise, by which the rim's faintest edges exceed the rest where it is printed heavier
# Edges between the same two colours: how many are compared, and the quantile of them that stands for their print.
_ALIKE_EDGES, _THEIR_PRINT = 12, 0.3
_MOST_PRINT = 0.008  # energy by which print between two colours may exceed the faintest. Heavy print may double
_SIDE_WIDTH = 0.03  # ink this far from an edge lies wholly on one cell's colour

# Ranks of brightness that are averaged, to leave out ink below them and glints above.
_PAPER_RANKS, _SUM_RANKS, _CORE_RANKS, _GROUND_RANKS = (0.55, 0.9), (0.3, 0.9), (0.1, 0.7), (0.8, 0.97)
_BRIGHTEST = 0.9  # the quantile of cells that stands for white, on a coloured ground
_AS_PALE, _AS_BRIGHT = 0.85, 0.5  # shares of the brightest cells, in each channel and in all, that make a margin paper

_CELL_STEPS = 21  # from a cell's centre, to a little beyond `_INNER`
_WIDEST_SCRAWL = 11  # steps of a cell
_GROUND_REACH = _INNER + 0.04
_MIDDLE, _FELLOWS = 0.22, 3  # a radius that a coin fills, and how many other cells show that a colour is printed
_BLOB_RADIUS = 0.08
_BLOB, _FAINT_BLOB = 0.25, 0.15  # darkness against the cell round it
_BLOB_AREA = 0.03  # square pitches, about that of a signature's ink
_PRINTED_BLOBS = 0.3  # of all cells: no game has so many signed


@dataclass(frozen=True)
class Ink:
    amounts: Array  # (n, 3) summed across a line, less the print's
    cores: Array  # (n, 3) where it is darkest
    energies: Array  # (n, ...) the same of its square, in the darkest channel, which sets rubbed-out ink further apart
    noise: float  # in `energies`
    grounds: Array  # (n, 3) the colour under the ink, where 1 is the paper's and the greatest channel is 1
    strange: Array | None = None  # (n,) of cells: how unlike any other's their paper is, between the lines

    def __getitem__(self, rows: Array) -> "Ink":
        return Ink(self.amounts[rows], self.cores[rows], self.energies[rows], self.noise, self.grounds[rows])

    def no_stronger_than(self, other: "Ink") -> "Ink":
        return replace(self, energies=np.minimum(self.energies, other.energies))


def _against_paper(rgb: Array, kernel: Array) -> Array:
    paper = cv2.morphologyEx(rgb, cv2.MORPH_CLOSE, kernel)
    return cv2.subtract(paper, rgb) / (paper + _BLACK)


def _ranked(colours: Array, start: float, stop: float) -> Array:
    """The mean of those of each row's (n, k, 3) colours whose brightness ranks between two shares."""
    order = np.argsort(colours @ np.ones(3, np.float32), axis=1)
    chosen = order[:, round(start * order.shape[1]) : round(stop * order.shape[1])]
    return colours[np.arange(len(colours))[:, None], chosen].mean(1)


def _reach(ink: Array) -> int:
    """How many steps from their edges this sheet's strokes stray. Looking no further keeps signatures out."""
    darkness = ink[:, 1:-1:2] @ np.ones(3, np.float32)
    middle = len(_ACROSS) // 2
    strengths = np.median((darkness[..., middle - _WOBBLE[1] : middle + _WOBBLE[1] + 1] ** 2).sum(2), axis=1)
    profile = np.quantile(darkness[strengths >= _STRONG * strengths.max()], _OUTERMOST, axis=(0, 1))
    inked = np.maximum(profile[middle:], profile[middle::-1]) > _INKED * profile.max()
    return int(np.clip(np.append(inked, False).argmin() + _SLACK, *_WOBBLE))


def _bare(darkness: Array, share: float = _BARE_SHARE) -> Array:
    low, lower = np.quantile(darkness, _FAINTEST)
    return darkness <= low + max(_SPREADS * (low - lower), share * (darkness.max() - low))


def _less_print(values: Array, terms: Array) -> tuple[Array, float]:
    """(n, k, 3) values less those of the bare print, which is what the faintest show, and their scatter.

    How the print looks may depend on (3, n, m) `terms`: its direction, its place, the colours beside it.
    """
    typical = np.median(values, axis=1)
    bare, terms = _bare(typical.max(1), _NARROWING[0]), terms - terms.mean(1, keepdims=True)
    for share in _NARROWING[1:]:
        level = np.median(typical[bare], axis=0)
        known = terms[:, bare].transpose(0, 2, 1)
        slopes = np.linalg.solve(
            known @ terms[:, bare] + _FIRMNESS * np.eye(terms.shape[2]), known @ (typical[bare] - level).T[..., None]
        )
        rest = typical - (terms @ slopes)[..., 0].T
        rest -= np.median(rest[bare], axis=0)
        bare = _bare(rest.max(1), share)
    return values - (typical - rest)[:, None], float(rest[bare].max(1).std())


def _print_between(energies: Array, printed: float, tones: Array) -> Array:
    """(n, 3) what is left of the print at each edge, by those with the same (3, n, 2) `tones` on their two sides.

    All the edges between two colours may be darker than the rest, and then none of them is among the faintest.
    `printed` is the energy of those.
    """
    typical, sides = np.median(energies, axis=1), np.hstack([*tones])
    faint = np.flatnonzero(typical.max(1) < max(_MOST_PRINT, printed))
    alike = faint[cdist(sides, sides[faint]).argsort(1)[:, :_ALIKE_EDGES]]
    return np.quantile(typical[alike], _THEIR_PRINT, axis=1).clip(0)


def _blobs(cells: Array, offsets: Array) -> Array:
    """The energy of a mark too solid to pass for lines, unless so many cells have one that they are print."""
    radii, angles = np.linalg.norm(offsets, axis=2).ravel(), np.arange(8) * np.pi / 4
    spots = np.column_stack([np.cos(angles), np.sin(angles)]) * _INNER
    around = cells[:, np.linalg.norm(offsets.reshape(-1, 1, 2) - spots, axis=2).argmin(0)].min(1) + _BLACK
    darkness = (1 - (cells[:, radii < _BLOB_RADIUS].mean(1) + _BLACK) / around).max(1)
    return (darkness > _BLOB) * darkness**2 * _BLOB_AREA * (np.mean(darkness > _FAINT_BLOB) < _PRINTED_BLOBS)


def _is_dark(strips: Array) -> bool:
    """Whether the print is paler than the paper and hardly any stroke is darker, so that the pens are pale too."""
    profiles = np.median(strips[:, 2:-2].max(-1), axis=1)
    usual, papers = np.median(profiles, axis=0), np.minimum(profiles[:, 0], profiles[:, -1])
    return bool(
        usual[0] < _DARK_PAPER * usual.max() and np.mean(profiles.min(1) < _DARK_STROKE * papers) < _NEXT_TO_NONE
    )


class Paper:
    def __init__(self, grid: Grid, edges: list[Edge]) -> None:
        self.grid = grid
        middles, along, across = cellshape.edge_frames(edges)
        offsets = along[:, None, None] * _ALONG[:, None, None] + across[:, None, None] * _ACROSS[:, None]
        self._strips = grid.sample(middles, offsets)
        cells = set(grid.cells)
        self._outer = np.array([not cells.issuperset(edge) for edge in edges])
        self._terms = np.column_stack([across[:, 0] ** 2, across.prod(1), middles * _PLACE_WEIGHT])
        self.dark = _is_dark(self._strips)
        self.white = self._white() + 1

    def _white(self) -> Array:
        """The paper's margin or, for a board printed on a coloured ground, each channel's brightest cells."""
        margin = self._as_on_white(self.grid.margin())
        brightest = np.quantile(self._as_on_white(self._strips[:, 0, 4]), _BRIGHTEST, axis=0)
        as_pale = (margin * brightest.max() > _AS_PALE * brightest * margin.max()).all()
        return margin if as_pale and margin.max() > _AS_BRIGHT * brightest.max() else brightest

    def _as_on_white(self, rgb: Array) -> Array:
        return 255 - rgb if self.dark else rgb

    def strokes(self) -> Ink:
        """`energies` has a column for each of several places along the edge."""
        strips: Array = self._as_on_white(self._strips).reshape(-1, len(_ACROSS), 3)
        ink = _against_paper(cv2.blur(strips, (2, 1)), np.ones((1, _WIDEST), np.uint8)).reshape(self._strips.shape)
        reach, middle_step = _reach(ink), len(_ACROSS) // 2
        across = (np.abs(_ACROSS) < (reach + 0.5) * _STEP).astype(np.float32) * np.float32(_STEP)
        beside = (
            np.s_[middle_step - reach - _BESIDE : middle_step - reach],
            np.s_[middle_step + reach + 1 : middle_step + reach + 1 + _BESIDE],
        )
        strips = strips.reshape(self._strips.shape).astype(np.float32) + 1
        left, right = (_ranked(strips[:, :, part].reshape(len(strips), -1, 3), *_PAPER_RANKS) for part in beside)
        tones = np.sort([self._tones(left), self._tones(right)], axis=0).T
        terms = np.concatenate([tones, np.broadcast_to(self._terms, (3, *self._terms.shape))], 2)
        squares = across @ ink**2
        energies, noise = _less_print(squares, terms)
        if np.quantile(np.median(energies[self._outer].max(2), axis=1), _FAINTEST[0]) > _HEAVY_RIM * noise:
            energies[self._outer], scatter = _less_print(squares[self._outer], 0 * terms[:, self._outer])
            noise = max(noise, scatter / _HEAVY_RIM)
        printed = float(np.quantile(np.median(squares, axis=1).max(1), _FAINTEST[0]))
        energies -= _print_between(energies, printed, tones)[:, None]
        darkness = ((ink**2).sum(1) @ np.ones(3, np.float32)) * across
        side = darkness @ np.tanh(_ACROSS / _SIDE_WIDTH) / (darkness.sum(1) + 1e-9)
        # A JPEG smears colour but keeps its total, so the ink's colour comes from plain sums.
        middle, grounds = (left + right) / 2, (left + right + (right - left) * side[:, None]) / 2
        sums = across.sum() - _ranked(across @ strips, *_SUM_RANKS) / middle
        sums = self._less_printed_colour(sums, middle, _bare(np.median(energies.max(2), axis=1)))
        darkest = ((ink @ np.ones(3, np.float32)) * across).argmax(2)
        cores = _ranked(np.take_along_axis(strips, darkest[..., None, None], 2)[:, :, 0], *_CORE_RANKS)
        return Ink(sums * middle / grounds, 1 - cores / grounds, energies.max(2), noise, self._tones(grounds))

    def _tones(self, rgb: Array) -> Array:
        tones = rgb / self.white
        return tones / tones.max(-1, keepdims=True)

    def _less_printed_colour(self, sums: Array, grounds: Array, bare: Array) -> Array:
        gutters = 1 / self._tones(grounds) - 1  # coloured cells may stop short of the line
        spread = gutters[bare] - gutters[bare].mean(0)
        sums = sums - gutters * (spread * sums[bare]).sum() / ((spread**2).sum() + _GUTTER_FIRMNESS)
        return sums - np.median(sums[bare], axis=0)

    def cells(self) -> Ink:
        """The ink in each cell, summed over its area."""
        steps = np.arange(-_CELL_STEPS, _CELL_STEPS + 1) * _CELL_STEP
        offsets = np.stack(np.meshgrid(steps, steps), -1)
        radii, shape = np.linalg.norm(offsets, axis=2).ravel(), (len(self.grid.cells), len(steps) ** 2, -1)
        squares = self._as_on_white(self.grid.sample(self.grid.centres, offsets[None])).reshape(-1, len(steps), 3)
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_WIDEST_SCRAWL, _WIDEST_SCRAWL))
        ink = _against_paper(cv2.blur(squares, (2, 2)), disc)
        ink = (ink.reshape(shape) - np.float32(_GRAIN)).clip(0)
        area = (radii < _INNER).astype(np.float32) * np.float32(_CELL_STEP**2)
        energies, noise = _less_print((area @ ink**2)[:, None], np.zeros((3, len(ink), 1)))
        blurred = cv2.blur(squares, (5, 5)).reshape(shape)
        spots = blurred[:, np.flatnonzero(radii < _GROUND_REACH)[::5]]
        grounds = _ranked(spots, *_GROUND_RANKS) + 1
        sums = area.sum() - area @ (squares.reshape(shape) + np.float32(1)) / grounds
        sums -= np.median(sums[_bare(energies[:, 0].max(1))], axis=0)
        middles = np.log(_ranked(squares.reshape(shape)[:, np.flatnonzero(radii < _MIDDLE)[::2]], 0.93, 0.99) + _BLACK)
        strange = np.sort(np.abs(middles - middles[:, None]).max(2))[:, _FELLOWS]
        return Ink(sums, sums, energies[:, 0].max(1) + _blobs(blurred, offsets), noise, self._tones(grounds), strange)
