"""Small, harsh views of part of a table, for training."""

import math
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art import unusual
from hivesight_datasets.art.editions import HiveEdition, HoneycombsEdition, hive_edition, honeycombs_edition
from hivesight_datasets.art.library import Library
from hivesight_datasets.scene import layouts
from hivesight_datasets.scene.camera import Camera
from hivesight_datasets.scene.layouts import THINNEST_STACKED, Laid
from hivesight_datasets.scene.radioactive_bees import radioactive_bees_photo
from hivesight_datasets.scene.stage import Arrangement, Props, Truth, render
from hivesight_rules import hexgrid
from hivesight_vision.arrays import Array

_PX = 384
FLAT_IN_VIEW = 3  # the tiles of the comb in a view of piles, which come first in its truth
SUBJECTS = {
    "honeycombs": 0.2,
    "unrelated": 0.1,
    "boxed": 0.24,
    "hive": 0.13,
    "home-made": 0.1,
    "other": 0.09,
    "nothing": 0.14,
}
_HIVES = ("boxed", "hive", "home-made")
_FAULTS = {None: 0.5, "glare": 0.15, "shadow": 0.14, "dark": 0.15, "blurred": 0.06}
_PRINT_FAULTS = {None: 0.42, "glare": 0.11, "shadow": 0.1, "dark": 0.24, "blurred": 0.13}
_PILE_FAULTS = {None: 0.75, "glare": 0.03, "shadow": 0.1, "dark": 0.1, "blurred": 0.02}


def _camera(rng: Random, subject: str, radii: tuple[float, float]) -> Camera:
    u = rng.uniform
    radius = math.exp(u(*map(math.log, radii)))
    tilt = math.radians(rng.choice([u(0, 62), u(25, 60), u(0, 25)] if subject in _HIVES else [u(0, 62), u(0, 45)]))
    # The lens is long enough to keep the horizon out of the picture.
    distance = _PX / radius * (1 + tilt * 0.6) * math.exp(u(0, 1.2))
    roll = rng.gauss(0, 0.1) if rng.random() < 0.85 else u(0, math.tau)
    return Camera((_PX, _PX), radius, distance, tilt, roll, (_PX * u(0.35, 0.65), _PX * u(0.35, 0.65)))


def _quality(rng: Random) -> int:
    return rng.randint(20, 60) if rng.random() < 0.15 else rng.randint(65, 95)


def _fault(rng: Random, shares: dict[str | None, float]) -> str | None:
    return rng.choices(list(shares), list(shares.values()))[0]


def _honeycombs(rng: Random, library: Library, named: bool) -> HoneycombsEdition:
    edition = honeycombs_edition(rng, library, named)
    edition = unusual.with_any_centres(rng, library, edition, named) if rng.random() < 0.85 else edition
    return unusual.unusual_honeycombs(rng, edition) if rng.random() < 0.45 else edition


def _hive(rng: Random, library: Library, subject: str) -> HiveEdition:
    edition = hive_edition(rng, library, subject == "boxed")
    if subject == "boxed":
        return unusual.repainted(rng, edition) if not edition.colourless and rng.random() < 0.15 else edition
    edition = replace(edition, mould=replace(edition.mould, thickness=rng.uniform(0.38, 0.85)))
    if subject == "home-made":
        return unusual.home_made_hive(rng, library, edition)
    if not edition.colourless and rng.random() < 0.45:
        edition = unusual.repainted(rng, edition)
    return unusual.unusual_hive(rng, edition) if rng.random() < 0.2 else edition


def _leftovers(rng: Random, edition: HoneycombsEdition) -> list[list[Laid]]:
    """Often face down, and piled where they are thick enough for that to show."""
    piles = layouts.leftovers(rng, 14)
    if edition.mould.thickness < THINNEST_STACKED:
        return piles
    return [[Laid("face-down")] * rng.choice([0, 0, 0, 0, 0, 0, 1, 1, 2]) + pile for pile in piles]


def closeup(rng: Random, props: Props, subject: str | None = None) -> tuple[Array, Truth]:
    subject = subject or rng.choices(list(SUBJECTS), list(SUBJECTS.values()))[0]
    camera = _camera(rng, subject, (18, 56))
    room = (_PX / camera.radius) ** 2 / 2.6
    count = int(min(max(room * rng.uniform(0.1, 0.5), 3), 24 if subject in _HIVES else 30))
    edition: HoneycombsEdition | HiveEdition
    if subject in _HIVES:
        edition = _hive(rng, props.library, subject)
        stacks = edition.mould.thickness >= THINNEST_STACKED
        tiles, piles = layouts.hive(rng, count, rng.randint(1, 2 + count // 3) * stacks)
        piles = piles if stacks else [pile[:1] for pile in piles]
    else:
        edition = _honeycombs(rng, props.library, named=subject != "unrelated")
        if rng.random() < 0.5:  # a back may bear any picture
            back = rng.choice([*edition.glyphs.values()])
            edition = replace(edition, glyphs=edition.glyphs | {"back": back}, back_size=rng.uniform(0.6, 1.4))
        tiles, piles = layouts.comb(rng, rng.randint(3, count), 2, powers=0.5), _leftovers(rng, edition)
        if rng.random() < 0.08:  # spokes meet at the corners much as the sides of three tiles do
            edition = replace(edition, trim="spokes")
    grid = layouts.Grid.around(rng, [tile.cell for tile in tiles if tile.cell], 0.16)
    grid = replace(grid, perch=rng.uniform(0.01, 0.07))
    tiles = layouts.scatter(
        rng, [grid.lay(rng, tile) for tile in tiles], piles[: rng.randint(0, 7 if subject in _HIVES else 14)], 1.95
    )
    if subject == "other":
        tiles = [replace(tile, kind="other") for tile in tiles]
    elif subject == "nothing":
        tiles = []
    elif subject not in _HIVES and rng.random() < 0.15:
        down = rng.choice([0.15, 0.15, 0.9])
        tiles = [replace(tile, kind="face-down") if rng.random() < down else tile for tile in tiles]
    covered_by = rng.choices([None, "hand", "thing"], [0.74, 0.08, 0.18])[0]
    # Tiles are hardest to find on a table of their own colour.
    table = edition.plastic if isinstance(edition, HoneycombsEdition) and rng.random() < 0.05 else None
    fault = _fault(rng, _FAULTS)
    harshness = rng.uniform(0.1, 0.5 if fault else 1)
    scene = Arrangement(edition, tiles, grid, camera, 0.4 if tiles else 1, harshness, covered_by, table, fault)
    image, truth = render(rng, replace(scene, bounce=rng.uniform(0, 0.95)), props)
    return image, truth | {"subject": subject, "quality": _quality(rng)}


def print_closeup(rng: Random, props: Props) -> tuple[Array, Truth]:
    """A few Honeycombs tiles, near enough to show their print in detail."""
    subject = rng.choices(["print", "unrelated print"], [3, 2])[0]
    camera = _camera(rng, subject, (22, 64))
    side = int(camera.radius * 7)  # no larger than its tiles need, since these scenes are many
    camera = replace(camera, size=(side, side), origin=(side / 2, side / 2))
    edition = _honeycombs(rng, props.library, named=subject == "print")
    tiles = layouts.comb(rng, 7, 7, powers=0.75)
    grid = layouts.Grid.around(rng, [tile.cell for tile in tiles if tile.cell], 0.16)
    laid, fault = [grid.lay(rng, tile) for tile in tiles], _fault(rng, _PRINT_FAULTS)
    scene = Arrangement(edition, laid, grid, camera, 0, rng.uniform(0, 0.4 if fault else 0.8), fault=fault)
    image, truth = render(rng, scene, props)
    return image, truth | {"subject": subject, "quality": _quality(rng)}


def stack_closeup(rng: Random, props: Props) -> tuple[Array, Truth]:
    """A few tiles, many of them on others, near enough to show their walls. Most are seen from high up."""
    u, radius = rng.uniform, math.exp(rng.uniform(math.log(24), math.log(64)))
    side, tilt = int(radius * 8), math.radians(rng.choice([u(4, 30), u(4, 30), u(20, 58)]))
    camera = Camera((side, side), radius, u(14, 45), tilt, rng.gauss(0, 0.1), (side / 2, side * 0.55))
    edition: HoneycombsEdition | HiveEdition
    if rng.random() < 0.8:
        edition = _hive(rng, props.library, rng.choice(["boxed", "boxed", "hive"]))
        tiles, piles = layouts.hive(rng, rng.randint(4, 9), rng.randint(3, 5))
        piles = piles[: rng.randint(0, 2)]
    else:
        edition = _honeycombs(rng, props.library, named=True)
        tiles = layouts.comb(rng, 2, 0, powers=0.2)
        piles = [sum(layouts.leftovers(rng, rng.choice([1, 1, 2, 2, 3])), list[Laid]()) for _ in range(7)]
    if edition.mould.thickness < THINNEST_STACKED:
        edition = replace(edition, mould=replace(edition.mould, thickness=u(THINNEST_STACKED, 0.5)))
    grid = layouts.Grid.around(rng, [tile.cell for tile in tiles if tile.cell], rng.choice([0.06, 0.1, 0.16]))
    grid, fault = replace(grid, perch=u(0.005, 0.07)), _fault(rng, _FAULTS)
    laid = layouts.scatter(rng, [grid.lay(rng, tile) for tile in tiles], piles, 1.95)
    scene = Arrangement(edition, laid, grid, camera, 0.1, u(0, 0.4 if fault else 0.7), fault=fault, bounce=u(0, 0.95))
    # A black shadow beside a tile looks much like a black tile under it.
    image, truth = render(rng, replace(scene, lone_lamp=rng.random() < 0.4), props)
    return image, truth | {"subject": "stacks", "quality": _quality(rng)}


def pile_closeup(rng: Random, props: Props) -> tuple[Array, Truth]:
    """Unused Honeycombs tiles round a small comb, half of them in piles, which may be neat and seen from above."""
    u, radius = rng.uniform, math.exp(rng.uniform(math.log(24), math.log(60)))
    side, tilt = int(radius * 12), math.radians(rng.choice([u(0, 22), u(0, 52)]))
    camera = Camera((side, side), radius, u(14, 45), tilt, rng.gauss(0, 0.1), (side / 2, side / 2))
    edition = honeycombs_edition(rng, props.library, named=False)
    edition = unusual.unusual_honeycombs(rng, edition) if rng.random() < 0.3 else edition
    depths = (1, 1, 1, 2, 2, 3) if edition.mould.thickness >= THINNEST_STACKED else (1,)
    piles = [sum(layouts.leftovers(rng, rng.choice(depths)), list[Laid]()) for _ in range(12)]
    comb = layouts.comb(rng, FLAT_IN_VIEW, 0, powers=0.2)
    grid, fault = layouts.Grid.around(rng, [tile.cell for tile in comb if tile.cell], 0.1), _fault(rng, _PILE_FAULTS)
    laid = layouts.scatter(rng, [grid.lay(rng, tile) for tile in comb], piles, 2.4, rng.choice([u(0.2, 1), 1, u(1, 2)]))
    scene = Arrangement(edition, laid, grid, camera, 0.5, u(0, 0.3 if fault else 0.6), fault=fault, bounce=u(0, 0.5))
    image, truth = render(rng, replace(scene, long_shadows=rng.random() < 0.65, lone_lamp=rng.random() < 0.15), props)
    return image, truth | {"subject": "piles", "quality": _quality(rng)}


def part_of_board(rng: Random, image: Array, cells: list[Truth]) -> tuple[Array, Truth]:
    """The middle of a printed board as a scene with no tiles, whose decoys are its cells with bees."""
    centres = np.array([cell["center"] for cell in cells])
    places = np.array([hexgrid.position(cell["cell"]) for cell in cells]) * 3**0.5
    shape = np.linalg.lstsq(places, centres - centres.mean(0))[0].T
    side = int(np.ptp(centres, axis=0).min() * rng.uniform(0.6, 0.9))
    left, top = (centres.mean(0) - side / 2).astype(int)
    view = cv2.resize(image[top : top + side, left : left + side], (_PX, _PX), interpolation=cv2.INTER_AREA)
    decoys = [
        {"center": ((centre - (left, top)) * _PX / side).tolist(), "shape": (shape * _PX / side).tolist()}
        for centre, cell in zip(centres, cells, strict=True)
        if cell["bee"]
    ]
    return view, {"subject": "nothing", "tiles": [], "gaps": [], "decoys": decoys}


def board_closeup(rng: Random, props: Props) -> tuple[Array, Truth]:
    """A cell of Radioactive Bees with a bee on it is much like a Hive tile of flat card, and must not pass for one."""
    image, truth = radioactive_bees_photo(rng, props)
    return part_of_board(rng, image, truth["tiles"])
