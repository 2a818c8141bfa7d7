"""Axial coordinates on a grid of hexagons. Side `i` of a cell faces `DIRECTIONS[i]`, clockwise in a photo."""

from collections.abc import Iterable

Cell = tuple[int, int]

DIRECTIONS: tuple[Cell, ...] = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


def neighbour(cell: Cell, side: int) -> Cell:
    dq, dr = DIRECTIONS[side % 6]
    return cell[0] + dq, cell[1] + dr


def neighbours(cell: Cell) -> list[Cell]:
    q, r = cell
    return [(q + dq, r + dr) for dq, dr in DIRECTIONS]


def opposite(side: int) -> int:
    return (side + 3) % 6


def turned(cell: Cell, turns: int) -> Cell:
    """The cell after `turns` sixths of a clockwise turn about the origin."""
    q, r = cell
    for _ in range(turns % 6):
        q, r = -r, q + r
    return q, r


def rim(cells: Iterable[Cell]) -> list[Cell]:
    """The empty cells that touch any of `cells`."""
    taken = set(cells)
    return sorted({other for cell in taken for other in neighbours(cell)} - taken)


def groups(cells: Iterable[Cell]) -> list[list[Cell]]:
    """The connected groups among `cells`, largest first."""
    unseen = set(cells)
    found = []
    for start in sorted(unseen):
        if start not in unseen:
            continue
        unseen.remove(start)
        group = [start]
        for cell in group:
            reached = [other for other in neighbours(cell) if other in unseen]
            unseen.difference_update(reached)
            group += reached
        found.append(sorted(group))
    return sorted(found, key=len, reverse=True)


def position(cell: Cell) -> tuple[float, float]:
    """Where a cell's centre lies when neighbours are one unit apart, with y pointing down."""
    return cell[0] + cell[1] / 2, cell[1] * 3**0.5 / 2
