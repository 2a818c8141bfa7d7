"""Photos of the two tile games as varied as users' own, each in an edition of its own, to fit and to test `sure` on."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from hivesight_datasets.art import unusual
from hivesight_datasets.art.editions import HiveEdition, HoneycombsEdition, hive_edition, honeycombs_edition
from hivesight_datasets.scene import layouts
from hivesight_datasets.scene.faults import FAULTS
from hivesight_datasets.scene.layouts import Grid, Laid
from hivesight_datasets.scene.photos import framing
from hivesight_datasets.scene.stage import Arrangement, Props, Truth, render
from hivesight_rules import hexgrid
from hivesight_vision.arrays import Array

_MISHAPS = {**dict.fromkeys(FAULTS, 3), "glare": 5, "hand": 1, "thing": 2, "sticker": 1, "cut": 2, "loose": 2}
_DEALS = {1: (13, 17, 26), 2: (26,), 3: (17,), 4: (13,)}  # by the number of combs in view


def _loosely_laid(rng: Random, tiles: list[Laid]) -> list[Laid]:
    """One tile at a board's edge has slid away. It is still meant to be in play if it lies near, and not if far."""
    taken = {(tile.board, tile.cell) for tile in tiles}
    for tile in rng.sample(tiles, len(tiles)):
        around = [other for other in hexgrid.neighbours(tile.cell) if (tile.board, other) in taken] if tile.cell else []
        if len(around) in (1, 2) and not tile.buried and tile.height == 1:
            hosts = [other for other in tiles if other.board == tile.board and other.cell in around]
            if len(hosts) == 2 and math.dist(*((host.x, host.y) for host in hosts)) > 2.4:
                continue  # it is the link between them
            bearing = math.atan2(sum(tile.y - host.y for host in hosts), sum(tile.x - host.x for host in hosts))
            meant = rng.random() < 0.5
            gap, twist = (rng.uniform(0.15, 0.7), 0.1) if meant else (rng.uniform(0.45, 1.3), 0.3)
            x, y = tile.x + gap * math.cos(bearing), tile.y + gap * math.sin(bearing)
            slid = replace(tile, x=x, y=y, angle=tile.angle + rng.gauss(0, twist), cell=tile.cell if meant else None)
            if all(math.hypot(x - other.x, y - other.y) > 1.8 for other in tiles if other is not tile):
                return [slid if other is tile else other for other in tiles]
    return tiles


def _photographed(
    rng: Random,
    props: Props,
    spoiled: float,
    edition: HoneycombsEdition | HiveEdition,
    tiles: list[Laid],
    radius: float,
) -> tuple[Array, Truth]:
    u, mishap = rng.uniform, rng.choices(list(_MISHAPS), list(_MISHAPS.values()))[0] if rng.random() < spoiled else None
    tiles = _loosely_laid(rng, tiles) if mishap == "loose" else tiles
    hive = isinstance(edition, HiveEdition)
    # A photo of Hive is of the hive, and the reserves may run off its edge.
    shown = [tile for tile in tiles if tile.cell] if hive and rng.random() < 0.7 else tiles
    view = u(8, 50) if hive else u(0, 45), u(1.15, 1.4) if mishap == "cut" else u(0.7, 1.03), u(0.75, 1.4)
    scale = radius / framing(shown, (400, 300), *view).radius
    camera = framing(shown, (round(400 * scale), round(300 * scale)), *view)
    fault, cover = mishap if mishap in FAULTS else None, mishap if mishap in ("hand", "thing", "sticker") else None
    scene = Arrangement(
        edition, tiles, Grid(0, 0, (0, 0)), camera, 0.15, u(0, 0.3 if fault else 0.55), cover, fault=fault
    )
    image, truth = render(rng, replace(scene, bounce=u(0, 0.9)) if hive else scene, props)
    tops = [tile for tile in tiles if not tile.buried]
    numbered = [seen | {"board": tile.board} for seen, tile in zip(truth["tiles"], tops, strict=True)]
    return image, {"fault": fault, "mishap": mishap, "tiles": numbered}


def _laid(rng: Random, tiles: list[Laid]) -> list[Laid]:
    grid = Grid.around(rng, [tile.cell for tile in tiles if tile.cell], rng.choice([0.06, 0.1, 0.16]))
    return [grid.lay(rng, tile) for tile in tiles]


def _beside(table: list[Laid], comb: list[Laid], bearing: float, clearance: float) -> list[Laid]:
    """The comb, moved out from the table's middle until it is clear of the other tiles."""
    while table and min(math.hypot(a.x - b.x, a.y - b.y) for a in table for b in comb) < clearance:
        comb = [replace(tile, x=tile.x + math.cos(bearing), y=tile.y + math.sin(bearing)) for tile in comb]
    return comb


def honeycombs_trial(spoiled: float, undealt: float, piled: float, rng: Random, props: Props) -> tuple[Array, Truth]:
    """A table of Worker Bee with one to four combs, or a puzzle.

    The share `undealt` of lone combs has any size, and the share `piled` of players has two unused tiles in a pile.
    """
    edition = honeycombs_edition(rng, props.library)
    edition = unusual.with_any_centres(rng, props.library, edition, True) if rng.random() < 0.4 else edition
    edition = unusual.unusual_honeycombs(rng, edition) if rng.random() < 0.3 else edition
    combs, puzzle = rng.choice([1, 1, 1, 1, 1, 2, 3, 4]), rng.random() < 0.08
    dealt, table = 52 if puzzle else rng.choice(_DEALS[combs]), list[Laid]()
    if undealt and (puzzle or combs == 1) and rng.random() < undealt:
        dealt = rng.randint(27, 52) if puzzle else rng.randint(9, 26)
    for number in range(1 if puzzle else combs):
        slow = number > 0 and rng.random() < 0.15
        left = 0 if puzzle else dealt - rng.randint(6, 9) if slow else rng.choice([0, 0, 1, 2, 3, 5])
        comb = layouts.comb(rng, dealt - left, 0 if slow else rng.choice([0, 0, 0, 1, 1, 2, 3]), powers=0.2)
        piles = layouts.leftovers(rng, left)
        if left > 1 and edition.mould.thickness > layouts.THINNEST_STACKED and rng.random() < piled:
            piles = [piles[0] + piles[1], *piles[2:]]
        own = layouts.scatter(rng, _laid(rng, comb), piles, rng.choice([2.4, 2.9, 2.9]))
        own = [replace(tile, board=number) for tile in own]
        table += _beside(table, own, number * 1.2 - rng.uniform(0.9, 1.5), rng.uniform(4, 7))
    radius = rng.uniform(26, 40) if len(table) > 30 else rng.uniform(30, 56)
    image, truth = _photographed(rng, props, spoiled, edition, table, radius)
    return image, truth | {"game": "honeycombs", "make": "honeycombs", "mode": "puzzle" if puzzle else "worker-bee"}


def _reserve(rng: Random, pieces: list[Laid], together: bool) -> list[Laid]:
    """One player's pieces, pushed together or strewn, and some of them piled."""
    piles: list[list[Laid]] = []
    while pieces:
        depth = rng.choice([1] * 6 + [2, 3])
        piles, pieces = [*piles, pieces[:depth]], pieces[depth:]
    if not together or not piles:
        return layouts.scatter(rng, [Laid("")], piles, 0)[1:]
    stacked = [
        replace(tile, cell=cell, height=height, buried=height < len(pile))
        for cell, pile in zip(layouts.grow(rng, len(piles), 3), piles, strict=True)
        for height, tile in enumerate(pile, 1)
    ]
    return [replace(tile, cell=None) for tile in _laid(rng, stacked)]


def hive_trial(spoiled: float, rng: Random, props: Props) -> tuple[Array, Truth]:
    boxed = rng.random() < 0.8
    edition = hive_edition(rng, props.library, boxed)
    if not boxed:
        edition = replace(edition, mould=replace(edition.mould, thickness=rng.uniform(0.45, 0.75)))
        edition = unusual.repainted(rng, edition) if not edition.colourless and rng.random() < 0.25 else edition
    count = rng.randint(6, 22) if rng.random() < 0.93 else rng.randint(3, 5)
    hive, piles = layouts.hive(rng, count, rng.choice([0, 0, 1, 1, 2, 3]) * (count > 5), one_box=True)
    tiles, left, bearing = _laid(rng, hive), [tile for pile in piles for tile in pile], rng.uniform(0, math.tau)
    left = left[: rng.choice([0, rng.randint(0, len(left)), len(left), len(left)])]
    for side, colour in enumerate(("w", "b") if rng.random() < 0.95 else ("wb",)):
        if reserve := _reserve(rng, [tile for tile in left if str(tile.piece)[0] in colour], rng.random() < 0.5):
            tiles += _beside(tiles, reserve, bearing + side * rng.uniform(2, 4), rng.uniform(2.6, 5))
    image, truth = _photographed(rng, props, spoiled, edition, tiles, float(np.exp(rng.uniform(3.3, 4.1))))
    return image, truth | {"game": "hive", "make": "boxed" if boxed else "hive"}
