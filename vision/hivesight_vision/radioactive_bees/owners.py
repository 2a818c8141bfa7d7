"""Whose tile lies on each cell, and which cells are parts of one tile."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from hivesight_vision.arrays import Array
from hivesight_vision.chances import logit
from hivesight_vision.printed import colours
from hivesight_vision.printed.inks import named, sort_inks
from hivesight_vision.printed.sites import ONE_INK, Sites

HOLDS = ("nothing", "tile", "apart", "joined")  # the first two of a cell, and the others of an edge
_CLEAR_COVER, _CLEAR_COLOUR = 2.5, 3.5  # nats
# Nats against a bee on the bare board, the board showing as two colours, and a count that whole tiles cannot cover.
_BARE_BEE, _TWO_BOARDS, _ODD_COUNT = 4, 3, 3
_SCATTER = 3  # nats by which a cell may look less covered or bare than the rest of its colour


@dataclass(frozen=True)
class Owners:
    names: list[str | None]
    clarity: Array  # 1 or more where there is no doubt


def _bare(groups: Array, looks: Array, bees: Array, tile: int) -> tuple[Array, Array]:
    """Which groups are the bare board, and by how many nats each is or is not. `looks` speak for their being tiles."""
    sizes, numbers = np.bincount(groups), range(len(looks))
    ways = np.array([np.isin(numbers, own) for count in range(3) for own in combinations(numbers, count)])
    against = ways @ (looks + _BARE_BEE * np.bincount(groups, bees).clip(max=2)) + _TWO_BOARDS * (ways.sum(1) > 1)
    against += _ODD_COUNT * (~ways @ sizes % tile > 0)
    best = ways[against.argmin()]
    return best, np.where(ways != best, against[:, None], np.inf).min(0) - against.min()


def find_owners(sites: Sites, bees: Array, tile: int) -> Owners:
    """`bees` marks those that are surely bees. Whole tiles cover a multiple of `tile` cells."""
    cells = slice(len(sites.edges), None)
    cover = logit(sites.holds[cells, HOLDS.index("tile")], ONE_INK)
    groups, nats = sort_inks(sites.inks[cells], np.ones(len(cover), bool))
    looks = colours.medians(cover, groups)
    bare, leads = (each[groups] for each in _bare(groups, looks, bees, tile))
    leads += np.minimum((cover - looks[groups]) * np.where(bare, -1, 1) + _SCATTER, 0)
    # A player seldom has less than a tile in view. More often, glare has paled a part of another's.
    leads[~bare & (np.bincount(groups)[groups] < tile)] = 0
    rows = np.flatnonzero(~bare)
    names = dict(zip(rows.tolist(), named(groups[rows], sites.colours[cells][rows]), strict=True))
    return Owners([*map(names.get, range(len(cover)))], np.minimum(leads / _CLEAR_COVER, nats / _CLEAR_COLOUR))


def tile_numbers(sites: Sites, owners: list[str | None], bees: Array, largest: int) -> list[int | None]:
    """Joins cells across the plainest seams first, into tiles of one bee and `largest` cells at most."""
    rows, tiles = {cell: row for row, cell in enumerate(sites.cells)}, DisjointSet(range(len(owners)))
    joined = sites.holds[: len(sites.edges), HOLDS.index("joined")]
    for chance, edge in sorted(zip(joined, sites.edges, strict=True), reverse=True):
        if chance > 0.5 and all(cell in rows for cell in edge):
            first, second = (rows[cell] for cell in edge)
            both = list(tiles.subset(first) | tiles.subset(second))
            if owners[first] == owners[second] and len(both) <= largest and bees[both].sum() <= 1:
                tiles.merge(first, second)
    numbers = list(dict.fromkeys(tiles[row] for row, owner in enumerate(owners) if owner))
    return [numbers.index(tiles[row]) if owner else None for row, owner in enumerate(owners)]
