"""Renders one arranged table and reports where everything landed in the picture."""

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from hivesight_datasets.art.editions import HiveEdition, HoneycombsEdition
from hivesight_datasets.art.glyph import Colour, any_colour, any_ink
from hivesight_datasets.art.library import Library
from hivesight_datasets.scene import covers, optics, paint, prints, table
from hivesight_datasets.scene.camera import Camera
from hivesight_datasets.scene.layouts import Grid, Laid
from hivesight_datasets.scene.solids import Light, Solids
from hivesight_rules import hexgrid
from hivesight_vision.arrays import Array

Truth = dict[str, Any]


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
    covered_by: str | None = None  # "hand" or "thing"
    table: Colour | None = None  # a plain table, in place of any


def _faces(rng: Random, scene: Arrangement, props: Props, px: int) -> list[prints.Print]:
    edition, shrunk = scene.edition, dict[tuple[int, int], Array]()
    foreign = any(tile.kind == "other" for tile in scene.tiles)
    motif = rng.choice(["tracks", "terrain", "number"])
    marks = table.clutter_marks(rng, props.library) if foreign else []
    palette = [rng.choice([(25, 25, 25), (230, 225, 210), any_colour(rng)]) for _ in range(rng.choice([1, 4]))]
    map_style = rng.random() if foreign and rng.random() < 0.6 else None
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


def render(rng: Random, scene: Arrangement, props: Props) -> tuple[Array, Truth]:
    """An RGB picture, with `tiles` (top ones only), `gaps` (empty cells beside them) and `decoys`."""
    camera, tiles, thickness = scene.camera, scene.tiles, scene.edition.mould.thickness
    canvas, decoys = table.lay_table(rng, camera, props.library, props.backgrounds, scene.clutter, scene.table)
    px = min(int(camera.radius * prints.SPAN * 1.15), 260)
    solids = Solids(camera, scene.edition.mould, Light.any(rng, scene.harshness), px)
    owners = solids.draw(canvas, rng, tiles, _faces(rng, scene, props, px))
    hidden = np.zeros(owners.shape, bool)
    if scene.covered_by and tiles:
        target = rng.choice([tile for tile in tiles if tile.cell])
        aim = rng.choice([0.08, 0.45])
        at = camera.project(np.array([[target.x + rng.gauss(0, aim), target.y + rng.gauss(0, aim)]]), thickness)[0]
        hidden = covers.cover(canvas, rng, at, camera.radius, scene.covered_by == "hand")
    showing = np.bincount(owners[~hidden] + 1, minlength=len(tiles) + 1)[1:]
    covered = np.bincount(owners[hidden] + 1, minlength=len(tiles) + 1)[1:]

    def describe(index: int, tile: Laid) -> Truth:
        area = max(cv2.contourArea(solids.top_outline(tile).astype(np.float32)), 1)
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
        }

    gaps = []
    for cell in hexgrid.rim(tile.cell for tile in tiles if tile.cell):
        gap = Laid("", *scene.grid.point(cell), scene.grid.yaw)
        share = _share(hidden, solids.top_outline(gap)) if scene.covered_by else 0
        gaps.append(_outline(camera, gap.x, gap.y, gap.angle, thickness) | {"covered": share})
    near = sorted(decoys, key=lambda decoy: abs(decoy[0]) + abs(decoy[1]))[:30]
    return optics.photograph(canvas, rng, camera.radius, scene.harshness), {
        "covered_by": scene.covered_by,
        "colourless": isinstance(scene.edition, HiveEdition) and scene.edition.colourless,
        "tiles": [describe(index, tile) for index, tile in enumerate(tiles) if not tile.buried],
        "gaps": gaps,
        "decoys": [_outline(camera, x, y, angle, 0, radius) for x, y, angle, radius in near],
    }
