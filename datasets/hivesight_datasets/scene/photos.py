"""Whole tables as a player would photograph them, with truth that says what the reading should be."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from hivesight_datasets.art.editions import hive_edition, honeycombs_edition
from hivesight_datasets.scene import layouts
from hivesight_datasets.scene.camera import Camera
from hivesight_datasets.scene.layouts import Grid, Laid
from hivesight_datasets.scene.stage import Arrangement, Props, Truth, render
from hivesight_rules.hive.game import BOXED
from hivesight_rules.hive.notation import read_game
from hivesight_rules.honeycombs import scoring
from hivesight_rules.honeycombs.comb import Mode, Power, Symbol, Tile
from hivesight_vision.arrays import Array
from hivesight_vision.photo.outline import CORNERS

SIZE = (1600, 1200)


def framing(tiles: list[Laid], size: tuple[int, int], tilt: float, fill: float, lens: float = 1) -> Camera:
    """A camera that shows every tile, within the share `fill` of the picture. `lens` is in long sides."""
    points = np.vstack([CORNERS * 1.6 + (tile.x, tile.y) for tile in tiles])
    camera = Camera(size, 10, max(size) * lens / 10, math.radians(tilt), 0, (0, 0))
    for _ in range(8):
        radius = camera.radius * float((np.array(size) * fill / np.ptp(camera.project(points), axis=0)).min()) ** 0.8
        camera = replace(camera, radius=radius, distance=max(size) * lens / radius)
    seen = camera.project(points)
    x, y = (np.array(size) - seen.min(0) - seen.max(0)) / 2
    return replace(camera, origin=(x, y))


def _lay_out(rng: Random, tiles: list[Laid], piles: list[list[Laid]], widest_gap: float) -> tuple[list[Laid], Grid]:
    grid = Grid.around(rng, [tile.cell for tile in tiles if tile.cell], widest_gap)
    return layouts.scatter(rng, [grid.lay(rng, tile) for tile in tiles], piles, 2.9), grid


def true_score(tiles: list[Laid], mode: Mode) -> Truth:
    comb = {t.cell: Tile(tuple(map(Symbol, t.edges)), Power(t.power) if t.power else None) for t in tiles if t.cell}
    verdict = scoring.judge(comb, mode, len(tiles) - len(comb))
    return {"total": verdict.total, "legal": verdict.legal}


def honeycombs_photo(editions: Sequence[str], rng: Random, props: Props) -> tuple[Array, Truth]:
    """`editions` are seeds, so that several photos can show one edition."""
    edition = rng.choice(editions)
    dealt = rng.choice([13, 17, 26, 52])
    mode, left = (Mode.PUZZLE, 0) if dealt == 52 else (Mode.WORKER_BEE, rng.choice([0, 0, 1, 2, 3]))
    comb = layouts.comb(rng, dealt - left, rng.choice([0, 0, 1, 2]), powers=0.2)
    tiles, grid = _lay_out(rng, comb, layouts.leftovers(rng, left), 0.1)
    tilt = rng.uniform(0, 45)
    camera = framing(tiles, SIZE, tilt, rng.uniform(0.75, 0.98), rng.uniform(0.8, 1.4))
    scene = Arrangement(
        honeycombs_edition(Random(edition), props.library), tiles, grid, camera, 0.15, rng.uniform(0, 0.7)
    )
    image, truth = render(rng, scene, props)
    return image, {
        "game": "honeycombs",
        "mode": mode,
        "edition": edition,
        "tilt": round(tilt),
        "score": true_score(tiles, mode),
        "tiles": truth["tiles"],
    }


def hive_photo(games: Sequence[str], editions: Sequence[str], rng: Random, props: Props) -> tuple[Array, Truth]:
    """The final position of one of `games`, which are UHP game strings, or with none a random heap of a hive."""
    edition = rng.choice(editions)
    hive, piles = (
        layouts.played_hive(rng, read_game(rng.choice(games), BOXED))
        if games
        else layouts.hive(rng, rng.randint(8, 20), rng.randint(0, 3))
    )
    one_colour = [pile for pile in piles if len({str(tile.piece)[0] for tile in pile}) == 1]
    tiles, grid = _lay_out(rng, hive, one_colour[: rng.randint(0, 5)], 0.1)
    tilt = rng.uniform(0, 55)
    camera = framing(tiles, SIZE, tilt, rng.uniform(0.5, 0.85), rng.uniform(0.9, 1.5))
    scene = Arrangement(hive_edition(Random(edition), props.library), tiles, grid, camera, 0.15, rng.uniform(0, 0.7))
    image, truth = render(rng, scene, props)
    return image, {
        "game": "hive",
        "edition": edition,
        "tilt": round(tilt),
        "tiles": [tile for tile in truth["tiles"] if tile["cell"]],
    }
