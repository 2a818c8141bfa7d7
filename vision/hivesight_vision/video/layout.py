"""Gives the tiles in a look the cells that they had in earlier looks."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from hivesight_rules import hexgrid
from hivesight_rules.hexgrid import Cell
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.tiles import lattice
from hivesight_vision.tiles.detections import COVERED, Detections
from hivesight_vision.tiles.gaps import FoundTiles
from hivesight_vision.video.look import Look

_IN_CELL, _IN_NEW_CELL = 0.8, 0.6  # tile radii from where the cell should be
_ASKEW = 0.38  # radians, past which a tile beside the board is not laid in it


@dataclass(frozen=True)
class Located:
    rows: dict[Cell, int]  # the tile seen on each cell
    turns: dict[Cell, int]  # the side of that tile's outline that is the cell's side 0
    ground: dict[Cell, Array]  # where each cell and those beside it lie on the table, going by their neighbours
    radius: float

    def hidden(self, cells: Iterable[Cell], look: Look, found: FoundTiles) -> set[Cell]:
        """The cells that are not in clear view."""
        cells = list(cells)
        at = np.reshape([self.ground[cell] for cell in cells], (-1, 2))
        covers = found.hidden + found.tiles[found.tiles.covered > COVERED]
        near = np.linalg.norm(at[:, None] - covers.centres, axis=2) < 2.1 * self.radius
        outside = ((at < self.radius / 2) | (at > np.subtract(found.pyramid.size, self.radius / 2))).any(1)
        return {c for c, no in zip(cells, look.hides(at, self.radius) | near.any(1) | outside, strict=True) if no}


class Layout:
    """Where each cell was last seen."""

    def __init__(self) -> None:
        self._frames: dict[Cell, Array] = {}  # 2x3: the shape, turned to the cell's sides, and the centre

    @property
    def centres(self) -> Array:
        return np.reshape([frame[:, 2] for frame in self._frames.values()], (-1, 2))

    def knocked(self, knock: Array) -> None:
        self._frames = {cell: knock[:2] @ np.vstack([frame, (0, 0, 1)]) for cell, frame in self._frames.items()}

    def remember(self, located: Located, tiles: Detections) -> None:
        self._frames = {
            cell: np.column_stack([tiles.shapes[row] @ outline.TURNS[located.turns[cell]], tiles.centres[row]])
            for cell, row in located.rows.items()
        }

    def _unmoved(self, cells: list[Cell], tiles: Detections) -> Array:
        """(cells, tiles, 6): near 1 where a tile, so turned, lies just as that cell's did."""
        frames = np.array([self._frames.get(cell, [[1, 0, -1e6], [0, 1, -1e6]]) for cell in cells], float)
        away = (outline.offsets(frames[..., 2], frames[..., :2], tiles.centres) ** 2).sum(2)
        twist = outline.angles(np.linalg.inv(frames[:, None, :, :2]) @ tiles.shapes)
        return np.exp(-2 * away)[..., None] * (np.cos(twist[..., None] + np.arange(6) * np.pi / 3) > outline.APOTHEM)

    def _anchors(
        self, cells: list[Cell], tiles: Detections, likeness: Array
    ) -> tuple[dict[Cell, tuple[int, int]], float]:
        """Every pairing of a cell with a tile votes for one way to lay that tile's group over the cells."""
        contacts = lattice.find_contacts(tiles.grounded(), tiles.shapes)
        home = {
            row: (n, group) for n, group in enumerate(lattice.find_groups(len(tiles), contacts)) for row in group.rows
        }
        own = [(n, group.cells[row], group.turns[row]) for row in range(len(tiles)) for n, group in [home[row]]]
        turns = (np.array([turn for *_, turn in own])[:, None] - np.arange(6)) % 6
        spun = np.array([[hexgrid.turned(cell, turn) for turn in range(6)] for _, cell, _ in own])
        shifts = np.array(cells)[:, None, None] - spun
        ways = (shifts @ (1, 1 << 12)) * 6 + np.arange(6) + (np.array([n for n, *_ in own])[:, None] << 32)
        votes = np.take_along_axis(likeness + self._unmoved(cells, tiles), turns[None], axis=2)
        ways = np.unique(ways.ravel(), return_inverse=True)[1].reshape(ways.shape)
        best = np.bincount(ways.ravel(), votes.ravel() + 0.1).argmax()
        agreeing = np.argwhere((ways == best) & (votes > 0.5)).tolist()
        return {cells[cell]: (row, int(turns[row, turn])) for cell, row, turn in agreeing}, contacts.pitch

    def locate(self, heights: dict[Cell, int], tiles: Detections, likeness: Array, stacking: bool) -> Located | None:
        """`likeness` (cells, tiles, 6) runs from 0 to 1. None when too little of the board is recognised."""
        anchors, pitch = self._anchors(list(heights), tiles, likeness)
        if not anchors or len(anchors) < 0.3 * len(heights):
            return None
        tiles = tiles if stacking else replace(tiles, drops=tiles.drops * 0)
        placed: dict[Cell, tuple[int, int]] = {}
        ground: dict[Cell, Array] = {}
        while cells := [cell for cell in (*heights, *hexgrid.rim([*heights, *placed])) if cell not in ground]:
            centres, shapes = _predicted(cells, placed | anchors, heights, tiles, pitch)
            ground |= zip(cells, centres, strict=True)
            known = np.array([heights.get(cell, 0) for cell in cells])
            lifts = (known[:, None] + np.array([-2, -1, 0])).clip(0)
            tops = tiles.centres[:, None] + tiles.drops[:, None] * lifts[:, None, :, None]
            away = np.linalg.norm((tops - centres[:, None, None]) @ np.linalg.inv(shapes).mT[:, None], axis=3).min(2)
            twists = -outline.angles(np.linalg.inv(shapes)[:, None] @ tiles.shapes) / (np.pi / 3)
            askew = np.abs(twists - twists.round()) * np.pi / 3 > _ASKEW
            fits = np.where(known[:, None] > 0, away < _IN_CELL, (away < _IN_NEW_CELL) & ~askew)
            for at, row in np.argwhere(fits)[np.argsort(away[fits])].tolist():
                if cells[at] not in placed and all(row != taken for taken, _ in placed.values()):
                    placed[cells[at]] = row, round(twists[at, row]) % 6
        rows, turns = ({cell: each[part] for cell, each in placed.items()} for part in (0, 1))
        return Located(rows, turns, ground, float(np.median(tiles.radii[[row for row, _ in anchors.values()]])))


def _predicted(
    cells: list[Cell], anchors: dict[Cell, tuple[int, int]], heights: dict[Cell, int], tiles: Detections, pitch: float
) -> tuple[Array, Array]:
    """The centre and shape of each cell on the table, by the nearest tiles other than its own."""
    rows, turns = np.array(list(anchors.values())).T
    shapes = tiles.shapes[rows] @ outline.TURNS[turns]
    feet = tiles.centres[rows] + tiles.drops[rows] * np.array([heights.get(cell, 1) - 1 for cell in anchors])[:, None]
    wanted, given = (np.array([hexgrid.position(cell) for cell in each]) for each in (cells, anchors))
    steps = wanted[:, None] - given
    lengths = np.linalg.norm(steps, axis=2)
    weights = np.where(lengths > 0, lengths.clip(1) ** -6, 1e-3)
    weights /= weights.sum(1, keepdims=True)
    centres = feet + (shapes @ steps[..., None])[..., 0] * pitch
    return np.einsum("ca,cax->cx", weights, centres), np.einsum("ca,axy->cxy", weights, shapes)


def as_first_seen(group: lattice.Group, tiles: Detections) -> Located:
    """A group as a new board, with cells as a reading of this frame would give them."""
    group = lattice.tidied(group, tiles.centres, tiles.shapes)
    rows = {cell: row for row, cell in group.cells.items()}
    turns = {cell: group.turns[row] for cell, row in rows.items()}
    ground, rim = dict(zip(rows, tiles.grounded()[group.rows], strict=True)), [*hexgrid.rim(rows)]
    anchors = {cell: (row, turns[cell]) for cell, row in rows.items()}
    ground |= zip(rim, _predicted(rim, anchors, {}, tiles, lattice.TOUCHING)[0], strict=True)
    return Located(rows, turns, ground, float(np.median(tiles.radii[group.rows])))
