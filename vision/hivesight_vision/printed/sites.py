"""What a model sees on each edge and in each cell of a printed board, and which of them it takes to be of one ink.

A site is the middle of an edge or of a cell. In doubled axial coordinates, the sites are the points of a square grid.
"""

from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from hivesight_models.runtime import load
from hivesight_rules.beerush.sheet import Edge, edges_of
from hivesight_rules.hexgrid import Cell
from hivesight_vision.arrays import Array
from hivesight_vision.chances import softmax
from hivesight_vision.printed import cellshape
from hivesight_vision.printed.grid import Grid

PX = 24  # from one site to the next
ONE_INK = 12  # nats for two sites whose `ink` is the same, less their squared distance
_BLOCK = np.dstack(np.meshgrid(*[np.arange(PX) / PX] * 2)).reshape(1, -1, 2)
_CORNERS = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
_SMOOTHING = 0.35  # pixels of the plan, without which a thin line could fall between two of them


@dataclass(frozen=True)
class Sites:
    """The arrays have a row for each edge, and then for each cell."""

    edges: list[Edge]
    cells: tuple[Cell, ...]
    holds: Array  # (n, 4) chances
    inks: Array  # (n, k) were there any: see `ONE_INK`
    colours: Array  # (n, 3) of its ink in white light, from 0 to 1


def from_above(grid: Grid, sites: Array) -> tuple[Array, Array]:
    """The board sheared so that its (n, 2) sites lie in rows and columns, with black round it, and their places."""
    first = sites.min(0) - 1
    columns, rows = np.ptp(sites, axis=0) + 2
    blocks = np.unique((sites[:, None] - _CORNERS).reshape(-1, 2), axis=0)
    finer = np.median(grid.plane.pitches(grid.centres)) / PX / 2
    smooth = replace(grid, rgb=cv2.GaussianBlur(grid.rgb, (0, 0), _SMOOTHING * finer))
    colours = smooth.sample(cellshape.positions(blocks / 2), cellshape.positions(_BLOCK / 2))
    plan = np.zeros((rows, PX, columns, PX, 3), np.uint8)
    plan[blocks[:, 1] - first[1], :, blocks[:, 0] - first[0]] = colours.reshape(-1, PX, PX, 3)
    return plan.reshape(rows * PX, columns * PX, 3), sites - first


def turned(plan: Array, places: Array, half: bool, mirrored: bool) -> tuple[Array, Array]:
    """Half way round, and mirrored. Cells stay in the even rows and columns."""
    if half:
        plan, places = np.roll(plan[::-1, ::-1], 1, (0, 1)), np.array(plan.shape[1::-1]) // PX - places
    return (cv2.transpose(plan), places[:, ::-1]) if mirrored else (plan, places)


def look_at_sites(model: str, grid: Grid) -> Sites:
    edges, looks = edges_of(grid.cells), []
    upright = from_above(grid, np.vstack([np.sum(edges, axis=1), np.multiply(grid.cells, 2)]))
    for way in product((False, True), repeat=2):
        plan, places = turned(*upright, *way)
        looks.append({name: each[0, *places.T[::-1]] for name, each in load(model)(plan[None]).items()})
    holds, colours = (np.mean([look[name] for look in looks], axis=0) for name in ("holds", "colour"))
    inks = np.hstack([look["ink"] for look in looks]) / len(looks) ** 0.5
    return Sites(edges, grid.cells, softmax(holds), inks, colours)
