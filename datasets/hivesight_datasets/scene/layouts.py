"""Where the tiles lie on the table, and what each one shows."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from hivesight_datasets.scene.camera import rotation
from hivesight_rules import hexgrid
from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive.game import HiveGame

PLAIN = ("flower", "jar", "hive", "dipper", "bear")
POWERS = ("double", "steal", "extra", "wild")
PIECES = [side + letter for side in "wb" for letter in "QSSBBGGGAAAMLP"]
THINNEST_STACKED = 0.2  # tile radii; a stack of thinner tiles cannot be told from a lone one


@dataclass(frozen=True)
class Laid:
    """One tile on the table. `kind` is "honeycombs", "face-down", "hive" or "other"."""

    kind: str
    x: float = 0
    y: float = 0
    angle: float = 0
    height: int = 1
    cell: Cell | None = None
    edges: tuple[str, ...] = ()
    power: str | None = None
    piece: str | None = None
    buried: bool = False
    board: int = 0  # whose it is, at a table of several combs


@dataclass(frozen=True)
class Grid:
    """How neatly one player lays tiles."""

    yaw: float
    gap: float  # as a share of the tile's width
    middle: tuple[float, float]
    perch: float = 0.055  # by how many tile radii a piece on a stack usually misses the one below

    @classmethod
    def around(cls, rng: Random, cells: list[Cell], widest_gap: float) -> "Grid":
        x, y = np.mean([hexgrid.position(cell) for cell in cells], axis=0)
        return cls(rng.uniform(0, math.tau), widest_gap * rng.random() ** 2, (x, y))

    def point(self, cell: Cell) -> tuple[float, float]:
        x, y = rotation(self.yaw) @ np.subtract(hexgrid.position(cell), self.middle) * 3**0.5 * (1 + self.gap)
        return x, y

    def lay(self, rng: Random, tile: Laid) -> Laid:
        assert tile.cell is not None
        x, y = self.point(tile.cell)
        slack = self.gap * 0.45 + 0.003 if tile.height == 1 else self.perch
        angle = self.yaw + rng.gauss(0, slack * 0.9)
        return replace(tile, x=x + rng.gauss(0, slack), y=y + rng.gauss(0, slack), angle=angle)


def grow(rng: Random, count: int, compact: float) -> list[Cell]:
    """A connected group of cells. A higher `compact` prefers cells with many neighbours."""
    cells = [(0, 0)]
    while len(cells) < count:
        rim, taken = hexgrid.rim(cells), set(cells)
        weights = [sum(other in taken for other in hexgrid.neighbours(cell)) ** compact for cell in rim]
        cells += rng.choices(rim, weights)
    return cells


def _honeycombs_tile(rng: Random, bees: float, powers: float) -> Laid:
    edges = tuple("bee" if rng.random() < bees else rng.choice(PLAIN) for _ in range(6))
    return Laid("honeycombs", edges=edges, power=rng.choice(POWERS) if rng.random() < powers else None)


def comb(rng: Random, count: int, mismatches: int, powers: float) -> list[Laid]:
    """A comb whose joints match, but for up to `mismatches` planted ones."""
    bees = rng.uniform(0.06, 0.18)
    tiles: dict[Cell, Laid] = {}
    joints = []
    for cell in grow(rng, count, rng.uniform(1.5, 5)):
        tile = _honeycombs_tile(rng, bees, powers)
        edges = list(tile.edges)
        for side, other in enumerate(hexgrid.neighbours(cell)):
            if other in tiles and "bee" not in (edges[side], facing := tiles[other].edges[hexgrid.opposite(side)]):
                edges[side] = facing
                joints.append((cell, side))
        tiles[cell] = replace(tile, cell=cell, edges=tuple(edges))
    for cell, side in rng.sample(joints, min(mismatches, len(joints))):
        edges = list(tiles[cell].edges)
        edges[side] = rng.choice([symbol for symbol in PLAIN if symbol != edges[side]])
        tiles[cell] = replace(tiles[cell], edges=tuple(edges))
    return list(tiles.values())


def leftovers(rng: Random, count: int) -> list[list[Laid]]:
    """Piles of unused Honeycombs tiles, each from the bottom up."""
    return [[Laid("face-down") if rng.random() < 0.4 else _honeycombs_tile(rng, 0.15, 0.3)] for _ in range(count)]


def hive(rng: Random, count: int, climbs: int, one_box: bool = False) -> tuple[list[Laid], list[list[Laid]]]:
    """A hive with its stacks, and piles of the pieces left in reserve. Without `one_box`, beetles never run out."""
    box = rng.sample(PIECES, len(PIECES))
    for queen in ("wQ", "bQ"):
        box.remove(queen)
        box.insert(len(box) - rng.randint(0, min(count, 6) - 2), queen)
    kept = [piece for piece in box if piece[1] in "BM"][: min(climbs, len(box) - count) * one_box]
    for climber in kept:
        box.remove(climber)
    stacks = {cell: [box.pop()] for cell in grow(rng, count, rng.uniform(-0.5, 2.5))}
    climbed: list[Cell] = []
    for _ in range(len(kept) if one_box else climbs):
        cell = rng.choice(climbed if climbed and rng.random() < 0.3 else list(stacks))
        if one_box:
            climber = kept.pop(0)
        else:
            climber = next((piece for piece in box if piece[1] in "BM"), rng.choice(["wB", "bB"]))
            box = [piece for piece in box if piece is not climber]
        stacks[cell].append(climber)
        climbed.append(cell)
    return _stacked(rng, stacks, box)


def played_hive(rng: Random, game: HiveGame) -> tuple[list[Laid], list[list[Laid]]]:
    stacks = {cell: [piece[:2] for piece in stack] for cell, stack in game.stacks.items()}
    return _stacked(rng, stacks, list((Counter(PIECES) - Counter(piece[:2] for piece in game.cells)).elements()))


def _stacked(rng: Random, stacks: dict[Cell, list[str]], box: list[str]) -> tuple[list[Laid], list[list[Laid]]]:
    tiles = [
        Laid("hive", cell=cell, piece=piece, height=height, buried=height < len(stack))
        for cell, stack in stacks.items()
        for height, piece in enumerate(stack, 1)
    ]
    piles = []
    while box:
        depth = rng.choice([1, 1, 1, 1, 2, 3, 4])
        piles.append([Laid("hive", piece=piece) for piece in box[:depth]])
        box = box[depth:]
    return tiles, piles


def scatter(rng: Random, tiles: list[Laid], piles: list[list[Laid]], clearance: float, slip: float = 1) -> list[Laid]:
    """Add piles around the tiles already down, at least `clearance` from those in play. `slip` makes them less neat."""
    tiles = list(tiles)
    for pile in piles:
        for _ in range(30):
            near, bearing, reach = rng.choice(tiles), rng.uniform(0, math.tau), rng.uniform(1.9, clearance + 2.5)
            x, y = near.x + reach * math.cos(bearing), near.y + reach * math.sin(bearing)
            if all(math.hypot(x - t.x, y - t.y) > (clearance if t.cell else 1.93) for t in tiles):
                angle = rng.uniform(0, math.tau)
                for height, tile in enumerate(pile, 1):
                    x, y = x + rng.gauss(0, 0.05 * slip), y + rng.gauss(0, 0.05 * slip)
                    angle += rng.gauss(0, 0.12 * slip)
                    tiles.append(replace(tile, x=x, y=y, angle=angle, height=height, buried=height < len(pile)))
                break
    return tiles
