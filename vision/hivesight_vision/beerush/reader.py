"""A photo of a BeeRush sheet to its strokes, signatures and printed colours."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import cdist

from hivesight_rules.beerush.judging import SIGNED_OPEN
from hivesight_rules.beerush.sheet import Edge, edges_of, sides
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import BeeRushTile, Doubt
from hivesight_vision.arrays import Array
from hivesight_vision.beerush.ink import Ink, Paper
from hivesight_vision.beerush.pens import Pens, find_pens, least_strength
from hivesight_vision.beerush.tints import printed_colours
from hivesight_vision.photo.decode import Photo
from hivesight_vision.printed import cellshape
from hivesight_vision.printed.grid import Grid, find_grid
from hivesight_vision.printed.light import Light, evenly_lit, find_light
from hivesight_vision.printed.picture import Sighting, glare_doubts
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles.taught import Taught

_LEAST_PITCH = 24  # pixels
_MARGIN = 0.15  # of the range that is searched for a bar: a mark nearer to the bar is in doubt
_ABOVE_NOISE = 3  # times the noise in energy: the middle of such a range never lies lower
_BLANK_MARGIN = 1.2  # on a blank sheet, every edge is this many times fainter than the faintest stroke
_BY_COLOUR = 0.5, 1.8  # the least and the most by which a mark's colour may correct its energy
_PART_DRAWN = 0.4, 0.8  # shares of a full stroke: below the first here and above the second there, it stops half way
_LONE, _THIN = 0.5, 0.4  # shares of a full stroke's strength, and of its ink
_MEETING = 0.6  # pitches between the middles of two edges that touch
_JOINED = 2  # times clearer is the pen of a stroke that touches only its own
_STRETCH = 3  # places in a row along an edge, which is more than the strokes that overshoot at its ends reach
_CLEAR_TINT = 0.35  # where 0 lies midway between two colours, and 1 on one of them
_WITHIN_CELL = cellshape.CORNERS * 0.4  # points that neither a stroke nor, mostly, a signature reaches
_CERTAIN = 2  # the clarity that is given as a confidence of 1
_BURNT = 254  # a level at which overexposure has taken a cell's colour
_STRANGE = 0.27  # as the logarithm of a ratio. Paper shows between a signature's lines, and none through a coin
_CROWDED = 0.75  # of all edges: with more strokes than this, too little bare print is left to compare them with


class _Bars(NamedTuple):
    """For one kind of mark, in shares of its pen's usual strength."""

    searched: tuple[float, float]  # for the bar between marks and none
    unclear: tuple[float, float]  # wherever that bar lies
    pen: float  # how clear the pen must be, where 0 lies midway between two pens, and 1 on one of them


_DRAWN = _Bars((0.36, 0.76), (0.55, 0.61), 0.33)
# Here a share is the root of the length of usual stroke, in pitches, that holds as much ink. A signature's pen is
# one of those that are known, whereas an odd stroke may be a new pen's first.
_SIGNED = _Bars((0.05, 0.29), (0.11, 0.2), 0.25)


@dataclass(frozen=True)
class _Marks:
    pens: list[str | None]
    clarity: Array  # 1 or more where there is no doubt


def _marks(ink: Ink, strengths: Array, pens: Pens | None, bars: _Bars, touching: Array | None = None) -> _Marks:
    """The bar is drawn through the widest gap, since each sheet has its own range of pressure and of rubbing out."""
    if pens is None:
        return _Marks([None] * len(strengths), least_strength(ink) / (strengths + 1e-9) / _BLANK_MARGIN)
    which, clarity = pens.match(ink)
    shares = strengths / np.maximum(pens.strengths[which], (_ABOVE_NOISE * ink.noise) ** 0.5 / np.mean(bars.unclear))
    steps = np.sort(np.append(shares.clip(*bars.searched), bars.searched))
    widest = np.diff(steps).argmax()
    bar = steps[widest : widest + 2].mean()
    present = shares > bar
    if touching is not None:  # a stroke that touches only its own pen's is hardly another's
        beside = touching[:, present] @ np.eye(len(pens.names))[which[present]]
        clarity = np.where((beside.sum(1) > 1) & (beside.max(1) == beside.sum(1)), clarity * _JOINED, clarity)
    beyond = (shares - np.mean(bars.unclear)) * np.where(present, 2, -2) / np.ptp(bars.unclear)
    decided = np.minimum(np.abs(shares - bar) / (_MARGIN * np.ptp(bars.searched)), beyond).clip(0)
    names = [pens.names[pen] if there else None for pen, there in zip(which, present, strict=True)]
    return _Marks(names, np.where(present, np.minimum(decided, clarity / bars.pen), decided))


def _strokes(ink: Ink, middles: Array, dark_paper: bool, crossed: Array) -> tuple[Pens | None, _Marks]:
    """`crossed` are the edges by a shadow's edge, where one pen may look like another."""
    ordered = np.sqrt(np.sort(ink.energies.clip(0), axis=1))
    weak, usual = ordered[:, 2], ordered[:, ordered.shape[1] // 2]
    strong = np.sqrt(sliding_window_view(ink.energies.clip(0), _STRETCH, axis=1).min(2).max(1))
    pens = find_pens(ink, usual, touching := cdist(middles, middles) < _MEETING, dark_paper)
    if pens is None:
        return None, _marks(ink, usual, None, _DRAWN)
    full = pens.strengths[which := pens.match(ink)[0]]
    by_colour = np.nan_to_num(pens.colour_shares(ink, which) * full / (usual + 1e-9), nan=1).clip(*_BY_COLOUR)
    strokes = _marks(ink, usual * np.sqrt(by_colour), pens, _DRAWN, touching)
    strokes.clarity[(weak < _PART_DRAWN[0] * full) & (strong > _PART_DRAWN[1] * full)] = 0.5
    absent = np.array([pen is None for pen in strokes.pens])
    # Only its colour speaks against it. What was rubbed out lies by other strokes, unlike a pale pen's first.
    strokes.clarity[absent & (usual > np.where(touching @ ~absent, _DRAWN.unclear[1], _LONE) * full)] = 0.5
    totals = ink.amounts.max(1)
    for pen in np.unique(which[~absent]):
        own = ~absent & (which == pen)
        strokes.clarity[own & crossed & (touching[:, own].sum(1) == 1) & (own.sum() > 1)] /= _JOINED
        # A heavy printed line is as dark as a stroke, with far less ink.
        strokes.clarity[own & (totals < _THIN * np.median(totals[own])) & (usual < _DRAWN.searched[1] * full)] = 0.5
    return pens, strokes


def _ink(grid: Grid, edges: list[Edge], light: Light) -> tuple[Ink, Ink, bool]:
    """Along the edges and within the cells, and whether the paper is dark."""
    paper = Paper(evenly_lit(grid, light), edges)
    along, inside = paper.strokes(), paper.cells()
    if light.logs is not None:  # lifting a sharp shadow leaves traces of its edge, whereas ink was there before
        seen = Paper(grid, edges)
        along, inside = along.no_stronger_than(seen.strokes()), inside.no_stronger_than(seen.cells())
    return along, inside, paper.dark


def sight(photo: Photo, options: Options, watch: Stopwatch) -> Sighting[BeeRushTile]:
    grid = find_grid(photo, "beerush", options.edition, watch)
    edges, light = edges_of(grid.cells), find_light(grid)
    along, inside, dark_paper = _ink(grid, edges, light)
    middles = cellshape.edge_frames(edges)[0]
    crossed = (cdist(middles, grid.centres[~light.steady]) < _MEETING).any(1)
    pens, strokes = _strokes(along, middles, dark_paper, crossed)
    amounts = np.sqrt(inside.energies.clip(0))
    signatures = _marks(inside, amounts, pens and pens.within_cells(inside, amounts), _SIGNED)
    tints, tint_clarity = printed_colours(grid.centres, inside.grounds, light.steady)
    if any(tints):
        tint_clarity *= np.median(grid.sample(grid.centres, _WITHIN_CELL[None]), axis=(1, 2)) < _BURNT
    watch.lap("label")

    doubts = [*grid.doubts(_LEAST_PITCH), *glare_doubts(grid, light)]
    if sum(map(bool, strokes.pens)) > _CROWDED * len(edges):
        doubts.append(
            Doubt("grid", grid.point(grid.centres[0]), "So few edges are bare that faint strokes may be lost.")
        )
    drawn_at = middles[[bool(pen) for pen in strokes.pens]]
    if pens and len(pens.names) == 1 and len(drawn_at) > 1:
        message = "Every stroke seems to be in one pen, though a game has at least two. They may look alike here."
        doubts.append(Doubt("stroke", grid.point(drawn_at[0]), message))
    for middle in middles[strokes.clarity < 1]:
        doubts.append(Doubt("stroke", grid.point(middle), "It is unclear whether this edge is drawn, or in which pen."))
    rows, tiles = {edge: row for row, edge in enumerate(edges)}, []
    for index, place in enumerate(grid.places()):
        own, signed = [rows[edge] for edge in sides(place["cell"])], signatures.pens[index]
        drawn = tuple(strokes.pens[row] for row in own)
        if signatures.clarity[index] < 1:
            doubts.append(Doubt("signed", place["center"], "It is unclear whether this cell is signed, or by whom."))
        elif signed and inside.strange is not None and inside.strange[index] > _STRANGE:
            doubts.append(Doubt("covered", place["center"], "Something may lie here that was taken for a signature."))
        elif signed and not all(drawn):
            doubts.append(Doubt("signed", place["center"], SIGNED_OPEN))
        if signed and tint_clarity[index] < _CLEAR_TINT:
            doubts.append(Doubt("colour", place["center"], "The colour printed in this signed cell is unclear."))
        confidence = round(float(min(*strokes.clarity[own], signatures.clarity[index], _CERTAIN) / _CERTAIN), 3)
        tiles.append(BeeRushTile(**place, confidence=confidence, edges=drawn, signed=signed, colour=tints[index]))
    return Sighting(Tabletop((tuple(tiles),), (), tuple(doubts)), grid, light)


def read_tabletop(photo: Photo, options: Options, taught: Taught, watch: Stopwatch) -> Tabletop[BeeRushTile]:
    return sight(photo, options, watch).explained()
