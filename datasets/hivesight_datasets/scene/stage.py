"""Renders one arranged table and reports where everything landed in the picture."""

from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from hivesight_datasets.art.editions import HiveEdition, HoneycombsEdition
from hivesight_datasets.art.glyph import Colour, any_colour, any_ink
from hivesight_datasets.art.library import Library
from hivesight_datasets.scene import covers, faults, legibility, optics, paint, prints, table
from hivesight_datasets.scene.camera import Camera
from hivesight_datasets.scene.layouts import Grid, Laid
from hivesight_datasets.scene.solids import Light, Solids
from hivesight_rules import hexgrid
from hivesight_vision.arrays import Array
from hivesight_vision.photo.outline import SIDES

Truth = dict[str, Any]
_WASHED_OUT = 0.85  # the share of the way to white from which glare hides what is there


@dataclass(frozen=True)
class Props:
    """What scenes are made from."""

    library: Library
    backgrounds: list[Path]


@dataclass(frozen=True)
class Arrangement:
    edition: HoneycombsEdition | HiveEdition
    tiles: list[Laid]
    grid: Grid
    camera: Camera
    clutter: float
    harshness: float
    covered_by: str | None = None  # "hand", "thing" or "sticker"
    table: Colour | None = None  # a plain table, in place of any
    fault: str | None = None  # "glare", "shadow", "dark" or "blurred"
    bounce: float = 0  # see `Light`
    long_shadows: bool = False  # the same
    lone_lamp: bool = False  # whose shadows are sharp and nearly black


def _faces(rng: Random, scene: Arrangement, props: Props, px: int) -> list[prints.Print]:
    edition, shrunk = scene.edition, dict[tuple[int, int], Array]()
    foreign = any(tile.kind == "other" for tile in scene.tiles)
    motif = rng.choice(["tracks", "tracks", "grooves", "terrain", "number"])
    marks = table.clutter_marks(rng, props.library) if foreign else []
    palette = [
        rng.choice([(25, 25, 25), (230, 225, 210), (215, 180, 130), any_colour(rng)]) for _ in range(rng.choice([1, 4]))
    ]
    map_style = rng.random() if foreign and rng.random() < 0.4 else None
    faces = []
    for tile in scene.tiles:
        plastic: Colour
        if foreign:
            plastic = rng.choice(palette)
        else:
            plastic = edition.plastic[str(tile.piece)[0]] if isinstance(edition, HiveEdition) else edition.plastic
        red, green, blue = np.array(plastic) * rng.uniform(0.96, 1.02)
        faces.append(face := prints.Print(px, (red, green, blue), shrunk))
        if map_style is not None:
            prints.land(face, rng, map_style, props.library.lettering(rng, str(rng.randint(1, 12)), any_ink(rng)))
        elif foreign:
            prints.other_game(face, rng, motif, marks[:1] if motif == "number" else marks)
        elif isinstance(edition, HiveEdition):
            prints.hive(face, rng, tile, edition)
        else:
            prints.honeycombs(face, rng, tile, edition)
    return faces


def _share(mask: Array, polygon: Array) -> float:
    """The share of a polygon's area in which the mask is true."""
    inside = np.zeros(mask.shape, np.uint8)
    paint.fill(inside, polygon, 255)
    return round(float(np.count_nonzero(mask & (inside > 127))) / max(cv2.contourArea(polygon.astype("f4")), 1), 3)


def _outline(camera: Camera, x: float, y: float, angle: float, z: float, radius: float = 1) -> Truth:
    centre, shape = camera.outline(x, y, angle, z)
    return {"center": centre.round(2).tolist(), "shape": (shape * radius).round(2).tolist()}


def _victim(rng: Random, tiles: list[Laid]) -> Laid:
    """A tile in play. One at the board's edge is the easiest to lose, so it comes up most."""
    tops = [tile for tile in tiles if tile.cell and not tile.buried]
    taken = {tile.cell for tile in tops}
    return rng.choices(tops, [7 - len(taken.intersection(hexgrid.neighbours(t.cell or (0, 0)))) for t in tops])[0]


def _spoil(canvas: Array, rng: Random, scene: Arrangement, solids: Solids, props: Props) -> tuple[Array, Array]:
    """Paint what covers the tiles, and any fault of the light. Returns where each of the two hides them."""
    unit, hidden, washed = scene.camera.radius, np.zeros(canvas.shape[:2], bool), np.zeros(canvas.shape[:2], bool)
    if not scene.tiles:
        return hidden, washed

    def near(tile: Laid, farthest: float = 0.45) -> Array:
        return solids.top_outline(tile).mean(0) + paint.numpy_rng(rng).normal(0, rng.choice([0.08, farthest]), 2) * unit

    if scene.covered_by:
        marks = table.clutter_marks(rng, props.library) if scene.covered_by != "hand" else []
        at = near(_victim(rng, scene.tiles), 0.02 if scene.covered_by == "sticker" else 0.45)
        hidden = covers.cover(canvas, rng, at, unit, scene.covered_by, marks)
    for _ in range(rng.choice([1, 1, 2, 3]) if scene.fault == "glare" else 0):
        tile = _victim(rng, scene.tiles)
        if rng.random() < 0.5:
            washed |= faults.flash(canvas, rng, near(tile), unit) > _WASHED_OUT
        else:
            washed |= faults.sheen(canvas, rng, solids.top_outline(tile), unit) > _WASHED_OUT
    if scene.fault == "shadow":
        faults.phone_shadow(canvas, rng, near(_victim(rng, scene.tiles)), unit)
    return hidden, washed


def _photograph(canvas: Array, rng: Random, scene: Arrangement) -> Array:
    image = optics.photograph(canvas, rng, scene.camera.radius, scene.harshness)
    if scene.fault == "dark":
        return faults.dimmed(image, rng)
    return faults.shaken(image, rng, scene.camera.radius) if scene.fault == "blurred" else image


def _regions(edition: HoneycombsEdition | HiveEdition) -> list[Array]:
    """Where a tile has something to read: its insect, or its six symbols and its centre."""
    if isinstance(edition, HiveEdition):
        return [legibility.disc(0, 0, 1)]
    symbols = [legibility.disc(x, y, edition.size * 0.62) for x, y in SIDES * edition.inset]
    return [*symbols, legibility.disc(0, 0, edition.centre_size * 0.62)]


def render(rng: Random, scene: Arrangement, props: Props) -> tuple[Array, Truth]:
    """An RGB picture, with `tiles` (top ones only), `gaps` (empty cells beside them) and `decoys`."""
    camera, tiles, thickness = scene.camera, scene.tiles, scene.edition.mould.thickness
    canvas, decoys = table.lay_table(rng, camera, props.library, props.backgrounds, scene.clutter, scene.table)
    px = min(int(camera.radius * prints.SPAN * 1.15), 260)
    light = replace(Light.any(rng, scene.harshness), bounce=scene.bounce, long_shadows=scene.long_shadows)
    if scene.lone_lamp:
        light = replace(light, direct=rng.uniform(0.75, 0.98), softness=rng.uniform(0.015, 0.1))
    solids, faces = Solids(camera, scene.edition.mould, light, px), _faces(rng, scene, props, px)
    owners = solids.draw(canvas, rng, tiles, faces)
    hidden, washed = _spoil(canvas, rng, scene, solids, props)
    image, regions = _photograph(canvas, rng, scene), _regions(scene.edition)
    showing, covered, glared = (
        np.bincount(owners[mask] + 1, minlength=len(tiles) + 1)[1:] for mask in (~hidden, hidden, washed & ~hidden)
    )
    tops = np.where(hidden, -1, owners).astype(np.float32)

    def describe(index: int, tile: Laid) -> Truth:
        area = max(cv2.contourArea(solids.top_outline(tile).astype(np.float32)), 1)
        level = camera.homography(tile.height * thickness)
        top = _outline(camera, tile.x, tile.y, tile.angle, tile.height * thickness)
        below = camera.project(np.array([[tile.x, tile.y]]), (tile.height - 1) * thickness)[0]
        return top | {
            "kind": tile.kind,
            "cell": tile.cell,
            "edges": tile.edges,
            "power": tile.power,
            "piece": tile.piece,
            "height": tile.height,
            "drop": (below - top["center"]).round(2).tolist(),
            "visible": round(min(showing[index] / area, 1), 3),
            "covered": round(min(covered[index] / area, 1), 3),
            "glared": round(min(glared[index] / area, 1), 3),
            "legible": legibility.legibility(image, tops, index, level, tile, faces[index], regions),
        }

    gaps, spoiled = [], hidden.any() or washed.any()
    for cell in hexgrid.rim(tile.cell for tile in tiles if tile.cell):
        gap = Laid("", *scene.grid.point(cell), scene.grid.yaw)
        share = _share(hidden | washed, solids.top_outline(gap)) if spoiled else 0
        gaps.append(_outline(camera, gap.x, gap.y, gap.angle, thickness) | {"covered": share})
    near = sorted(decoys, key=lambda decoy: abs(decoy[0]) + abs(decoy[1]))[:30]
    return image, {
        "fault": scene.fault,
        "covered_by": scene.covered_by,
        "colourless": isinstance(scene.edition, HiveEdition) and scene.edition.colourless,
        "tiles": [describe(index, tile) for index, tile in enumerate(tiles) if not tile.buried],
        "gaps": gaps,
        "decoys": [_outline(camera, x, y, angle, 0, radius) for x, y, angle, radius in near],
    }
