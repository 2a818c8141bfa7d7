"""Where each insect can go. Nothing here knows whose turn it is."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from hivesight_rules.hexgrid import Cell, neighbour, neighbours
from hivesight_rules.hive.pieces import UNKNOWN

Stacks = Mapping[Cell, Sequence[str]]  # from the bottom up; no stack is empty


@lru_cache(maxsize=4096)
def _steps(cell: Cell) -> tuple[tuple[Cell, Cell, Cell], ...]:
    """Each neighbour, with the two cells that flank the step to it."""
    around = neighbours(cell)
    return tuple((around[side], around[side - 1], around[(side + 1) % 6]) for side in range(6))


def pinned(stacks: Stacks) -> set[Cell]:
    """The cells whose piece cannot leave without splitting the hive."""
    cuts = set()
    depth: dict[Cell, int] = {}
    for root in stacks:
        if root in depth:
            continue
        # Tarjan's search for cut vertices, with a stack of its own, since a typed hive may be very long.
        depth[root], branches = 0, 0
        low, path = {root: 0}, [(root, iter(_steps(root)))]
        while path:
            cell, untried = path[-1]
            for other, _, _ in untried:
                if other in depth:
                    low[cell] = min(low[cell], depth[other])
                elif other in stacks:
                    depth[other] = low[other] = len(path)
                    path.append((other, iter(_steps(other))))
                    break
            else:
                path.pop()
                if path:
                    parent = path[-1][0]
                    low[parent] = min(low[parent], low[cell])
                    branches += parent == root
                    if low[cell] >= depth[parent] and (parent != root or branches > 1):
                        cuts.add(parent)
    return {cell for cell in cuts if len(stacks[cell]) == 1}


class Terrain:
    """The hive with one piece lifted off it. Without `gates`, no gap is too narrow, which explains some refusals."""

    def __init__(self, stacks: Stacks, start: Cell, gates: bool = True) -> None:
        self.stacks, self.start, self.gates = stacks, start, gates
        self.heights = {cell: len(stack) for cell, stack in stacks.items()}
        self.heights[start] -= 1

    def steps(self, cell: Cell) -> Iterator[Cell]:
        """One step, up, down or level, that is not barred and keeps touch with the hive."""
        height = self.heights.get
        for other, left, right in _steps(cell):
            level, flanks = max(height(cell, 0), height(other, 0)), (height(left, 0), height(right, 0))
            if (level or any(flanks)) and not (self.gates and min(flanks) > level):
                yield other

    def slides(self, cell: Cell) -> list[Cell]:
        height = self.heights.get
        return [
            other
            for other, left, right in _steps(cell)
            if not height(other) and (not height(left)) + (not height(right)) in ((1,) if self.gates else (0, 1))
        ]

    def _ant(self) -> set[Cell]:
        reached, edge = {self.start}, [self.start]
        for cell in edge:
            fresh = [other for other in self.slides(cell) if other not in reached]
            reached.update(fresh)
            edge += fresh
        return reached

    def _spider(self) -> set[Cell]:
        paths = [[self.start]]
        for _ in range(3):
            paths = [[*path, cell] for path in paths for cell in self.slides(path[-1]) if cell not in path]
        return {path[-1] for path in paths}

    def _grasshopper(self) -> set[Cell]:
        landings = set()
        for side in range(6):
            if (cell := neighbour(self.start, side)) in self.stacks:
                while cell in self.stacks:
                    cell = neighbour(cell, side)
                landings.add(cell)
        return landings

    def _ladybug(self) -> set[Cell]:
        cells = {self.start}
        for on_top in (True, True, False):
            cells = {other for cell in cells for other in self.steps(cell) if bool(self.heights.get(other)) == on_top}
        return cells

    def reach(self, insect: str) -> set[Cell]:
        if insect in "QP":
            return set(self.slides(self.start))
        if insect == "B":
            return set(self.steps(self.start))
        return {"A": self._ant, "S": self._spider, "G": self._grasshopper, "L": self._ladybug}[insect]() - {self.start}


def manners(stacks: Stacks, cell: Cell) -> set[str]:
    """The insects that the top piece of a cell moves as."""
    insect = stacks[cell][-1][1]
    if len(stacks[cell]) > 1:
        return {"B"} if insect in "BM" else set()
    if insect != "M":
        return {insect}
    return {stacks[other][-1][1] for other in neighbours(cell) if other in stacks} - {"M", UNKNOWN[1]}


def destinations(stacks: Stacks, cell: Cell, gates: bool = True) -> set[Cell]:
    """Where a cell's top piece can go by itself, if it is free to leave."""
    terrain = Terrain(stacks, cell, gates)
    return set[Cell]().union(*map(terrain.reach, manners(stacks, cell)))


def lifts(stacks: Stacks, pillbug: Cell, cell: Cell, gates: bool = True) -> set[Cell]:
    """Where a pillbug can put down its neighbour on `cell`, if that is free to leave."""
    terrain = Terrain(stacks, cell, gates)
    if len(stacks[cell]) > 1 or pillbug not in terrain.steps(cell):
        return set()
    return {other for other in terrain.steps(pillbug) if other not in stacks}


def entries(stacks: Stacks, colour: str) -> set[Cell]:
    """Where a colour may place a piece. The game's first two pieces are free of the rule about colours."""
    if not stacks:
        return {(0, 0)}
    beside: dict[bool, set[Cell]] = {True: set(), False: set()}
    for cell, stack in stacks.items():
        beside[stack[-1][0] == colour].update(other for other, _, _ in _steps(cell))
    if sum(map(len, stacks.values())) == 1:
        return beside[True] | beside[False]
    return beside[True].difference(beside[False], stacks)
