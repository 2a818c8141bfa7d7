"""Which neighbouring cells of one colour are parts of one tile."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from hivesight_rules import hexgrid
from hivesight_vision.arrays import Array
from hivesight_vision.printed import cellshape
from hivesight_vision.printed.grid import Grid
from hivesight_vision.radioactive_bees.faces import contrast

_ALONG, _ACROSS = np.linspace(-0.2, 0.2, 7), np.linspace(-0.16, 0.16, 23)  # pitches
_SEAM = 0.5  # a line within a tile is at most this share as strong as the outlines
_NOISE = 0.02  # the contrast of no line at all
_ALL_ALONG = 0.3  # the quantile of places along an edge, since a ring or a wing may cross it at a few


def tile_numbers(grid: Grid, grounds: Array, owners: list[str | None], bees: Array, largest: int) -> list[int | None]:
    """Joins cells across the faintest lines first, into tiles of one bee and `largest` cells at most."""
    rows, tiles = {cell: row for row, cell in enumerate(grid.cells)}, DisjointSet(range(len(owners)))
    edges = [(cell, other) for cell in rows if owners[rows[cell]] for other in hexgrid.neighbours(cell)]
    if edges:
        middles, along, across = cellshape.edge_frames(edges)
        strips = grid.sample(
            middles, along[:, None, None] * _ALONG[:, None, None] + across[:, None, None] * _ACROSS[:, None]
        )
        pairs = np.array([(rows[cell], rows.get(other, rows[cell])) for cell, other in edges])
        unlike = np.minimum(*(contrast(strips.astype(np.float32), grounds[each, None, None]) for each in pairs.T))
        lines = np.quantile(unlike.max(2), _ALL_ALONG, axis=1)
        for (first, second), line in sorted(zip(pairs.tolist(), lines, strict=True), key=lambda each: each[1]):
            both = list(tiles.subset(first) | tiles.subset(second))
            joinable = owners[first] == owners[second] and len(both) <= largest and bees[both].sum() <= 1
            if joinable and line < _SEAM * np.median(lines) + _NOISE:
                tiles.merge(first, second)
    numbers = list(dict.fromkeys(tiles[row] for row, owner in enumerate(owners) if owner))
    return [numbers.index(tiles[row]) if owner else None for row, owner in enumerate(owners)]
