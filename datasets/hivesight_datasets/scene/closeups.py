"""Small, harsh views of part of a table, for training."""

import math
from dataclasses import replace
from random import Random

from hivesight_datasets.art.editions import HiveEdition, HoneycombsEdition, hive_edition, honeycombs_edition
from hivesight_datasets.scene import layouts
from hivesight_datasets.scene.camera import Camera
from hivesight_datasets.scene.stage import Arrangement, Props, Truth, render
from hivesight_vision.arrays import Array

_PX = 384
SUBJECTS = {"honeycombs": 0.28, "unrelated": 0.27, "hive": 0.31, "other": 0.04, "nothing": 0.1}


def _camera(rng: Random, subject: str, radii: tuple[float, float]) -> Camera:
    u = rng.uniform
    radius = math.exp(u(*map(math.log, radii)))
    tilt = math.radians(rng.choice([u(0, 62), u(38, 64) if subject == "hive" else u(0, 45)]))
    # The lens is long enough to keep the horizon out of the picture.
    distance = _PX / radius * (1 + tilt * 0.6) * math.exp(u(0, 1.2))
    roll = rng.gauss(0, 0.1) if rng.random() < 0.85 else u(0, math.tau)
    return Camera((_PX, _PX), radius, distance, tilt, roll, (_PX * u(0.35, 0.65), _PX * u(0.35, 0.65)))


def _quality(rng: Random) -> int:
    return rng.randint(20, 60) if rng.random() < 0.15 else rng.randint(65, 95)


def closeup(rng: Random, props: Props, subject: str | None = None) -> tuple[Array, Truth]:
    subject = subject or rng.choices(list(SUBJECTS), list(SUBJECTS.values()))[0]
    camera = _camera(rng, subject, (21, 62))
    room = (_PX / camera.radius) ** 2 / 2.6
    count = int(min(max(room * rng.uniform(0.1, 0.5), 3), 24 if subject == "hive" else 30))
    edition: HoneycombsEdition | HiveEdition
    if subject == "hive":
        edition = hive_edition(rng, props.library)
        tiles, piles = layouts.hive(rng, count, rng.randint(0, 2 + count // 5))
    else:
        edition = honeycombs_edition(rng, props.library, named=subject != "unrelated")
        tiles, piles = layouts.comb(rng, count, 2, powers=0.5), layouts.leftovers(rng, 8)
        if rng.random() < 0.08:  # spokes meet at the corners much as the sides of three tiles do
            edition = replace(edition, trim="spokes")
    grid = layouts.Grid.around(rng, [tile.cell for tile in tiles if tile.cell], 0.16)
    tiles = layouts.scatter(rng, [grid.lay(rng, tile) for tile in tiles], piles[: rng.randint(0, 7)], 1.95)
    if subject == "other":
        tiles = [replace(tile, kind="other") for tile in tiles]
    elif subject == "nothing":
        tiles = []
    elif subject != "hive" and rng.random() < 0.15:
        down = rng.choice([0.15, 0.15, 0.9])
        tiles = [replace(tile, kind="face-down") if rng.random() < down else tile for tile in tiles]
    covered_by = rng.choices([None, "hand", "thing"], [0.72, 0.12, 0.16])[0]
    # Tiles are hardest to find on a table of their own colour.
    table = edition.plastic if isinstance(edition, HoneycombsEdition) and rng.random() < 0.05 else None
    scene = Arrangement(edition, tiles, grid, camera, 0.45 if tiles else 1, rng.uniform(0.2, 1), covered_by, table)
    image, truth = render(rng, scene, props)
    return image, truth | {"subject": subject, "quality": _quality(rng)}


def print_closeup(rng: Random, props: Props) -> tuple[Array, Truth]:
    """A few Honeycombs tiles, near enough to show their print in detail."""
    subject = rng.choices(["print", "unrelated print"], [3, 2])[0]
    camera = _camera(rng, subject, (44, 78))
    edition = honeycombs_edition(rng, props.library, named=subject == "print")
    tiles = layouts.comb(rng, 7, 7, powers=0.7)
    grid = layouts.Grid.around(rng, [tile.cell for tile in tiles if tile.cell], 0.16)
    scene = Arrangement(edition, [grid.lay(rng, tile) for tile in tiles], grid, camera, 0, rng.uniform(0, 0.8))
    image, truth = render(rng, scene, props)
    return image, truth | {"subject": subject, "quality": _quality(rng)}
