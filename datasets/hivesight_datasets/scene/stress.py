"""Honeycombs photos that each push one condition, while the others vary as in an ordinary photo."""

import math
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art.editions import HoneycombsEdition, honeycombs_edition
from hivesight_datasets.art.glyph import any_ink, one_ink
from hivesight_datasets.scene import layouts, optics, paint
from hivesight_datasets.scene.camera import Camera
from hivesight_datasets.scene.photos import true_score
from hivesight_datasets.scene.stage import Arrangement, Props, Truth, render
from hivesight_rules.honeycombs.comb import Mode
from hivesight_vision.arrays import Array
from hivesight_vision.photo.outline import CORNERS
from hivesight_vision.tiles.causes import LEAST_RADIUS, MOST_TILT

# Each condition's unit, and its levels from easy to hard.
SWEEPS: dict[str, tuple[str, tuple[float | str, ...]]] = {
    "tilt": ("degrees", (0, 15, 30, 45, 52, 60)),
    "radius": ("pixels", (80, 50, 36, 30, 24, 18, 14)),
    "tiles": ("in the comb", (52, 13, 12, 9, 6, 4, 3, 2)),
    "blur": ("sigma, in tile radii", (0.01, 0.02, 0.03, 0.04)),
    "glare": ("share of the way to white", (0.2, 0.4, 0.55, 0.7)),
    "shadow": ("share of the light lost", (0.3, 0.45, 0.6, 0.75)),
    "jpeg": ("quality", (60, 40, 25, 15)),
    "lens": ("barrel distortion at the corners", (0.05, 0.1, 0.15, 0.2)),
    "gaps": ("share of a tile's width", (0, 0.05, 0.1, 0.15)),
    "table": ("colour", ("black", "white", "as the tiles")),
    "inks": ("artwork", ("one ink", "pale ink")),
    "look-alike": ("share that two symbols have in common", (0.2, 0.35, 0.5)),
    "symbol-size": ("tile radii", (0.52, 0.4, 0.3, 0.25)),
    "direction": ("of the symbols", ("outward", "inward", "upright", "any")),
}
_DIRECTIONS = {"outward": (0, 0), "inward": (180, 0), "upright": (None, 0), "any": (0, 180)}
FEWEST_TILES = 13  # that the manual recommends


def _edition(rng: Random, props: Props, sweep: str, level: float | str) -> HoneycombsEdition:
    edition = honeycombs_edition(rng, props.library)
    glyphs = dict(edition.glyphs)
    if sweep == "inks":
        ink = any_ink(rng)
        red, green, blue = np.add(ink, edition.plastic) / 2 if level == "pale ink" else ink
        glyphs = {name: one_ink(glyph, (red, green, blue)) for name, glyph in glyphs.items()}
    elif sweep == "look-alike":
        first, second = (glyphs[name] for name in rng.sample(layouts.PLAIN, 2))
        shared = round(len(first) * (1 - float(level)))
        second[shared:] = first[shared:]
    elif sweep == "symbol-size":
        size = float(level)
        inset = rng.uniform(max(0.47, size * 1.05), max(0.82 - size / 2, size * 1.05))
        room = 2 * (inset - size * 0.42)
        sizes = {"centre_size": min(edition.centre_size, room), "word_size": min(edition.word_size, room * 1.2)}
        edition = replace(edition, size=size, inset=inset, **sizes)  # type: ignore[arg-type]
    elif sweep == "direction":
        turn, scatter = _DIRECTIONS[str(level)]
        edition = replace(edition, turn=turn, scatter=scatter)
    return replace(edition, glyphs=glyphs)


def _camera(rng: Random, tiles: list[layouts.Laid], tilt: float, radius: float) -> Camera:
    """A picture just large enough for the tiles at that size, with some table round them."""
    points = np.vstack([CORNERS * rng.uniform(2.2, 3.4) + (tile.x, tile.y) for tile in tiles])
    distance = max(float(np.ptp(points, axis=0).max()), 12) * rng.uniform(1, 1.6)
    camera = Camera((1, 1), radius, distance, math.radians(tilt), 0, (0, 0))
    seen = camera.project(points)
    (x, y), (width, height) = -seen.min(0), np.ptp(seen, axis=0).astype(int).tolist()
    return replace(camera, size=(width, height), origin=(x, y))


def _barrelled(image: Array, tiles: list[Truth], amount: float) -> Array:
    """Bends the picture as a wide lens does, and moves the tiles' centres with it."""
    middle = np.array(image.shape[1::-1]) / 2
    focal = float(np.linalg.norm(middle))
    lens = np.array([[focal, 0, middle[0]], [0, focal, middle[1]], [0, 0, 1]])
    bend = np.array([amount, 0, 0, 0])
    # The map that undoes a pincushion is one that makes a barrel.
    across, down = cv2.initUndistortRectifyMap(lens, bend, np.eye(3), lens, image.shape[1::-1], cv2.CV_32FC1)
    centres = cv2.undistortPoints(np.array([[tile["center"] for tile in tiles]]), lens, bend, P=lens)
    for tile, centre in zip(tiles, centres.reshape(-1, 2), strict=True):
        tile["center"] = centre.round(2).tolist()
    return cv2.remap(image, across, down, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _degraded(rng: Random, image: Array, tiles: list[Truth], radius: float, sweep: str, level: float | str) -> Array:
    at = np.array(rng.choice([tile for tile in tiles if tile["cell"]])["center"])
    if sweep == "blur":
        return paint.blurred(image, float(level) * radius)
    if sweep == "lens":
        return _barrelled(image, tiles, float(level))
    canvas = image.astype(np.float32)
    if sweep == "glare":
        optics.glare(canvas, at, radius * np.array([rng.uniform(2, 5), rng.uniform(2, 5)]), float(level))
    elif sweep == "shadow":
        along, across = np.linalg.qr(paint.numpy_rng(rng).normal(size=(2, 2)))[0] * 4000
        half = at + np.array([along, along + across, across - along, -along])
        paint.scale(canvas, 1 - paint.soft_mask(canvas.shape, [half], radius * 0.04) * float(level))
    return cv2.convertScaleAbs(canvas)


def stress_photo(sweep: str, level: float | str, rng: Random, props: Props) -> tuple[Array, Truth]:
    def pushed(name: str, ordinary: float) -> float:
        return float(level) if name == sweep else ordinary

    edition, left = _edition(rng, props, sweep, level), rng.choice([0, 0, 1, 2, 3])
    count = int(pushed("tiles", rng.choice([13, 17, 26, 52])))
    mode, left = (Mode.PUZZLE, 0) if count == 52 else (Mode.WORKER_BEE, left)
    comb = layouts.comb(rng, count, min(rng.choice([0, 0, 1, 2]), count // 3), powers=0.2)
    grid = layouts.Grid.around(rng, [tile.cell for tile in comb if tile.cell], 0.1)
    grid = replace(grid, gap=pushed("gaps", grid.gap))
    tiles = layouts.scatter(rng, [grid.lay(rng, tile) for tile in comb], layouts.leftovers(rng, left), 2.9)
    tilt, radius = pushed("tilt", rng.uniform(0, 40)), pushed("radius", rng.uniform(36, 60))
    tables = {"black": (18, 18, 20), "white": (250, 250, 250), "as the tiles": edition.plastic}
    table = tables[str(level)] if sweep == "table" else None
    scene = Arrangement(edition, tiles, grid, _camera(rng, tiles, tilt, radius), 0.15, rng.uniform(0, 0.4), table=table)
    image, truth = render(rng, scene, props)
    return _degraded(rng, image, truth["tiles"], radius, sweep, level), {
        "game": "honeycombs",
        "mode": mode,
        "players": 1,
        "sweep": sweep,
        "level": level,
        "recommended": tilt <= MOST_TILT and radius >= LEAST_RADIUS and count >= FEWEST_TILES,
        "quality": int(pushed("jpeg", rng.randint(75, 95))),
        "score": true_score(tiles, mode),
        "tiles": truth["tiles"],
    }
