"""Finds the straight edges of shadows that cross a printed board, and lifts the shadows out of the picture.

A board's own colours change only at the cells' outlines and in small drawings. So a step in brightness that runs
straight on through the inside of cell after cell belongs to the light. Lengths are in pitches.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.printed import cellshape
from hivesight_vision.printed.grid import Grid

_STEP = 1 / 12  # between the points that vote
_INSIDE = 0.36  # from a cell's centre towards its sides: clear of its outline, and mostly of a raised neighbour
_BLACK = 4  # levels added before taking logs, so that noise in the dark is no step
_STEEP = 0.3  # logs of brightness a pitch; uneven light is well below this, and the readers allow for it
_TURNS = np.arange(120) * np.pi / 60
_NORMALS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_ALIGNED, _ROUGHLY_ALIGNED = 0.95, 0.8  # cosines between a point's gradient and a line's normal: to vote, to belong
_FEWEST_POINTS = 12  # on a line: about two cells' worth
_MUCH_OF_IT = 0.5  # of a line's points must vote for it; bees, rings and a shadow's corner take the rest
_CORE = 3 * _STEP  # the votes within this of a line place it
_ACROSS = np.linspace(-0.5, 0.5, 51)  # as far as a soft edge spreads
_SHALLOW = 0.15  # in logs: a shadow shallower than this misleads no reader
_SHARP = 4 * _STEEP  # steeper points, which are mostly print, count no more towards unevenness
_MOST_EDGES = 3
_GROUND = cellshape.CORNERS * 0.7  # points of a cell that mostly show its own colour
_BRIGHTEST = 240  # no cell is lifted beyond this level, where its colour would burn out
_GAIN_EVERY = 2  # pixels


class _Edge(NamedTuple):
    normal: Array  # towards the light
    offset: float
    middle: Array  # of the stretch that shows
    lift: Array  # for each of `_ACROSS`, the log of the gain that evens the light


def _inside(grid: Grid, points: Array) -> Array:
    nearest = ((grid.centres**2).sum(1) - 2 * points @ grid.centres.T).argmin(-1)
    return cellshape.apothems(points - grid.centres[nearest]) < _INSIDE


def _slopes(grid: Grid) -> tuple[Array, Array]:
    """Points inside the cells, and the gradient of log brightness at each."""
    steps = np.arange(-0.5, 0.5, _STEP / 2)
    offsets = np.stack(np.meshgrid(steps, steps), -1)
    bright = grid.sample(grid.centres, offsets[None]) @ np.full(3, 1 / 3, np.float32)
    tall = np.log(cv2.blur(bright.reshape(-1, len(steps)), (3, 3)) + _BLACK)
    slopes = np.stack([cv2.Sobel(tall, -1, *order, scale=1 / (4 * _STEP)) for order in ((1, 0), (0, 1))], -1)
    chosen = np.zeros(offsets.shape[:2], bool)
    chosen[::2, ::2] = cellshape.apothems(offsets[::2, ::2]) < _INSIDE
    points = grid.centres[:, None] + offsets[chosen]
    return points.reshape(-1, 2).astype(np.float32), slopes.reshape(*bright.shape, 2)[:, chosen].reshape(-1, 2)


def _lift(grid: Grid, normal: Array, ends: Array) -> Array:
    """Across the edge between two points: by how much, in logs, the light falls short of that on its bright side."""
    middles, offsets = (
        np.linspace(ends[0], ends[1], round(np.linalg.norm(ends[1] - ends[0]) / _STEP) + 1),
        np.outer(_ACROSS, normal),
    )
    inside = _inside(grid, middles[:, None] + offsets)
    rises = np.diff(np.log(grid.sample(middles, offsets[None]).mean(2) + _BLACK))
    counted = inside[:, 1:] & inside[:, :-1]
    usual = np.array([np.median(rise[ok]) if ok.any() else 0 for rise, ok in zip(rises.T, counted.T, strict=True)])
    return np.append(usual[::-1].cumsum()[::-1], 0)


def _edges(grid: Grid, points: Array, slopes: Array) -> Iterator[_Edge]:
    """The clearest first, by a Hough transform in which each point votes for the lines that its gradient crosses."""
    steepness, normals = np.linalg.norm(slopes, axis=1), _NORMALS.astype(np.float32)
    votes = (normals @ slopes.T > _ALIGNED * steepness) & (steepness > _STEEP)
    bands = np.round(normals @ points.T / _STEP).astype(int)
    lines = bands + (np.arange(len(normals))[:, None] * (np.ptp(bands) + 1) - bands.min())
    counts = np.bincount(lines.ravel())
    bars = np.where(counts >= _FEWEST_POINTS, _MUCH_OF_IT * counts, np.inf)
    while (merit := np.bincount(lines[votes], minlength=len(counts)) - bars).max() > 0:
        turn, point = np.argwhere(lines == merit.argmax())[0]
        normal, way = normals[turn], normals[turn][::-1] * (-1, 1)
        along, across = points @ way, points @ normal
        near = votes[turn] & (np.abs(across - across[point]) < _CORE)
        lean, offset = np.polyfit(along[near], across[near], 1, w=steepness[near])
        ends = np.array([at * way + (offset + lean * at) * normal for at in (along[near].min(), along[near].max())])
        normal = normal - lean * way
        if (lift := _lift(grid, normal, ends))[0] > _SHALLOW:
            yield _Edge(normal, float(offset), ends.mean(0), lift)
        belong = (np.abs(points @ normal - offset) < _ACROSS[-1]) & (slopes @ normal > _ROUGHLY_ALIGNED * steepness)
        votes[:, near | belong] = False


def _lifts(grid: Grid, edge: _Edge) -> Array:
    """For the whole picture. The edge is straight there, so its distance from a pixel needs only the homography."""
    back = np.linalg.inv(grid.plane.homography)
    line = np.append(edge.normal, -edge.offset - grid.plane.shifts(edge.middle) @ edge.normal) @ back
    y, x = ((np.arange(side // _GAIN_EVERY, dtype=np.float32) + 0.5) * _GAIN_EVERY - 0.5 for side in grid.rgb.shape[:2])
    across, depth = (float(a) * x + float(b) * y[:, None] + float(c) for a, b, c in (line, back[2]))
    return np.interp(across / depth, _ACROSS, edge.lift).astype(np.float32)


def _lifted(grid: Grid, edges: list[_Edge]) -> Grid:
    lifts = _lifts(grid, edges[0])
    for edge in edges[1:]:
        # An edge on the dark side of the first bounds the same shadow. One on its bright side is another shadow's.
        bounds = edge.middle @ edges[0].normal < edges[0].offset
        lifts = (np.minimum if bounds else np.maximum)(lifts, _lifts(grid, edge))
    gains = cv2.cvtColor(cv2.resize(np.exp(lifts), grid.rgb.shape[1::-1]), cv2.COLOR_GRAY2RGB)
    colours, raised = (each.sample(grid.centres, _GROUND[None]) for each in (grid, replace(grid, rgb=gains)))
    gains *= min(_BRIGHTEST / (np.median(colours * raised, axis=1).max() + 1), 1)
    return replace(grid, rgb=cv2.multiply(grid.rgb, gains, dtype=cv2.CV_8U))


def without_shadows(grid: Grid) -> Grid:
    """The same grid, evenly lit as far as its shadows' edges are straight."""
    edges = list(islice(_edges(grid, *_slopes(grid)), _MOST_EDGES))
    if not edges:
        return grid
    # An edge that stops within the board leaves a false one beyond its end, so the result must prove the more even.
    options = [grid, *(_lifted(grid, edges[:count]) for count in range(1, len(edges) + 1))]
    return min(options, key=lambda option: np.linalg.norm(_slopes(option)[1], axis=1).clip(max=_SHARP).sum())
