"""Gives tiles their cells by walking from neighbour to neighbour, so it needs no marker and no flat view."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hivesight_rules import hexgrid
from hivesight_rules.hexgrid import Cell
from hivesight_vision.arrays import Array
from hivesight_vision.photo import homography, outline

# Lengths are in tile radii. Tiles that touch have their centres this far apart.
TOUCHING = 2 * outline.APOTHEM
_WIDEST_PITCH = 2.1
# Real tiles sit up to about 0.3 off their cell. Past `LOOSEST`, two tiles are not neighbours.
FIRM, LOOSEST = 0.36, 0.56
_FARTHEST = 2.7


@dataclass(frozen=True)
class Contacts:
    """Every two tiles that lie near each other, with the sides that they turn to each other."""

    pairs: Array  # (m, 2)
    sides: Array  # (m, 2)
    distances: Array
    misfits: Array  # how far they are from lying side against side
    pitch: float


@dataclass(frozen=True)
class Group:
    """Tiles that hang together. Side `i` of a cell is side `i + turns[tile]` of that tile's outline."""

    cells: dict[int, Cell]
    turns: dict[int, int]
    ties: dict[int, float]  # for the tiles by which others were joined on, the misfit of the loosest such contact

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def rows(self) -> list[int]:
        return list(self.cells)

    @property
    def shaky(self) -> list[int]:
        """The tiles that only a loose contact ties to the rest."""
        return [tile for tile, misfit in self.ties.items() if misfit > FIRM]

    def free_sides(self, tile: int) -> dict[Cell, int]:
        """The empty cells beside a tile, each with the side of the tile's outline that faces it."""
        around = enumerate(hexgrid.neighbours(self.cells[tile]))
        return {cell: (side + self.turns[tile]) % 6 for side, cell in around if cell not in self._taken}

    @cached_property
    def _taken(self) -> set[Cell]:
        """Only for a finished group: `find_groups` still adds to its cells."""
        return set(self.cells.values())


def relate(centres: Array, shapes: Array, pairs: Array, pitch: float | None = None) -> Contacts:
    """Measure the given (m, 2) pairs. Without a `pitch`, it is taken from the pairs that line up."""
    apart = centres[pairs[:, ::-1]] - centres[pairs]
    seen = (np.linalg.inv(shapes)[pairs] @ apart[..., None])[..., 0]  # each tile, from the other
    bearings = np.arctan2(seen[..., 1], seen[..., 0]) / (np.pi / 3)
    askew = (bearings - bearings.round()) * np.pi / 3
    lengths = np.linalg.norm(seen, axis=2)
    distances = lengths.mean(1)
    slide, twist = askew.mean(1) * distances, askew[:, 0] - askew[:, 1]
    if pitch is None:
        lined_up = distances[(np.abs(askew).max(1) < 0.15) & (distances > 1.55) & (distances < _WIDEST_PITCH)]
        pitch = float(np.median([TOUCHING, *lined_up]))
    unlike = np.log(lengths[:, 0].clip(0.01) / lengths[:, 1].clip(0.01))
    misfits = np.sqrt((distances - pitch) ** 2 + slide**2 + twist**2 + unlike**2)
    return Contacts(pairs, bearings.round().astype(int) % 6, distances, misfits, pitch)


def find_contacts(centres: Array, shapes: Array) -> Contacts:
    pairs = np.sort(np.column_stack(outline.within(centres, shapes, centres, _FARTHEST)))
    return relate(centres, shapes, np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0))


def find_groups(count: int, contacts: Contacts) -> list[Group]:
    """Join tiles at their best contacts first, never putting two on one cell. Largest group first."""
    home = [Group({tile: (0, 0)}, {tile: 0}, {}) for tile in range(count)]
    taken = [{(0, 0)} for _ in range(count)]  # the cells of each tile's group
    order = np.argsort(contacts.misfits)[: np.count_nonzero(contacts.misfits <= LOOSEST)]
    columns = (column[order].tolist() for column in (contacts.pairs, contacts.sides, contacts.misfits))
    for pair, sides, misfit in zip(*columns, strict=True):
        if home[pair[0]] is home[pair[1]]:
            continue
        (guest, guest_side), (host, host_side) = sorted(
            zip(pair, sides, strict=True), key=lambda end: len(home[end[0]])
        )
        small, large = home[guest], home[host]
        direction = host_side - large.turns[host]
        turn = hexgrid.opposite(direction) - (guest_side - small.turns[guest])
        target, origin = hexgrid.neighbour(large.cells[host], direction), hexgrid.turned(small.cells[guest], turn)
        moved = {}
        for tile, cell in small.cells.items():
            q, r = hexgrid.turned(cell, turn)
            moved[tile] = q - origin[0] + target[0], r - origin[1] + target[1]
        if taken[host].isdisjoint(moved.values()):
            taken[host].update(moved.values())
            large.cells.update(moved)
            large.turns.update({tile: (turns - turn) % 6 for tile, turns in small.turns.items()})
            large.ties.update(small.ties | {guest: misfit})
            for tile in moved:
                home[tile], taken[tile] = large, taken[host]
    return sorted({id(group): group for group in home}.values(), key=len, reverse=True)


def tidied(group: Group, centres: Array, shapes: Array) -> Group:
    """The same group in reading order, with cell (0, 0) at the top of the photo and `q` running to the right."""
    rows = sorted(group.cells, key=lambda tile: (centres[tile, 1], centres[tile, 0]))
    first = rows[0]
    east = (outline.SIDES @ shapes[first].T)[:, 0].argmax()
    turn = group.turns[first] - int(east)
    q0, r0 = group.cells[first]
    cells = {tile: hexgrid.turned((group.cells[tile][0] - q0, group.cells[tile][1] - r0), turn) for tile in rows}
    return Group(cells, {tile: (group.turns[tile] - turn) % 6 for tile in rows}, group.ties)


def off_lattice(group: Group, centres: Array) -> Array:
    """In pitches, how far each tile is from its cell under the whole group's homography, where the layout fixes one."""
    places = np.array([hexgrid.position(cell) for cell in group.cells.values()])
    if len(group) < 7 or np.linalg.eigvalsh(np.cov(places.T))[0] < 0.3:
        return np.zeros(len(group))
    to_table = homography.fit(centres[group.rows], places)
    if to_table is None:
        return np.ones(len(group))
    return np.linalg.norm(homography.project(to_table, centres[group.rows]) - places, axis=1)


def rim(groups: Sequence[Group], centres: Array, shapes: Array, pitch: float) -> tuple[Array, Array]:
    """The pixel of each empty cell beside the groups, and the row of a tile that it touches."""
    beside, guesses = outline.to_photo(centres, shapes, outline.SIDES * pitch), defaultdict(list)
    for number, group in enumerate(groups):
        for row in group.rows:
            for cell, side in group.free_sides(row).items():
                guesses[number, cell].append((row, side))
    cells = [sum(beside[guess] for guess in around) / len(around) for around in guesses.values()]
    return np.reshape(cells, (-1, 2)), np.array([around[0][0] for around in guesses.values()], int)
