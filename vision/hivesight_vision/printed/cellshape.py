"""The cells of a printed board as seen from above. Lengths are in pitches: neighbours' centres are 1 apart."""

from collections.abc import Sequence

import numpy as np

from hivesight_rules.beerush.sheet import Edge
from hivesight_rules.hexgrid import Cell
from hivesight_vision.arrays import Array

SIDE = 3**-0.5  # an edge's length
AXES = np.array([[1, 0.5], [0, 3**0.5 / 2]])  # takes [q, r] to the plane
_ANGLES = np.arange(6) * np.pi / 3 + np.pi / 6
CORNERS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) * SIDE  # side i runs from corner i - 1 to corner i


def positions(cells: Sequence[Cell] | Sequence[Edge] | Array) -> Array:
    return np.asarray(cells) @ AXES.T


def apothems(offsets: Array) -> Array:
    """How far (..., 2) offsets from a cell's centre reach towards its sides, which lie at 0.5."""
    return np.abs(offsets @ positions([(1, 0), (0, 1), (-1, 1)]).T).max(-1)


def beside(centres: Array) -> Array:
    """(n, n): which cells are neighbours."""
    return np.isclose(np.linalg.norm(centres[:, None] - centres, axis=2), 1)


def edge_frames(edges: Sequence[Edge] | Array) -> tuple[Array, Array, Array]:
    """Each edge's middle, and unit vectors along it and across it, from its first cell to its second."""
    first, second = positions(edges).transpose(1, 0, 2)
    across = second - first
    return (first + second) / 2, across[:, ::-1] * (-1, 1), across


def edge_ends(edges: Sequence[Edge]) -> Array:
    """(n, 2, 2)"""
    middles, along, _ = edge_frames(edges)
    return np.stack([middles - along * SIDE / 2, middles + along * SIDE / 2], 1)
