"""Near views of seven cells of Radioactive Bees, for training. Nobody knows its bees and rings, so they may be any."""

import math
from dataclasses import dataclass
from random import Random
from typing import get_args

import cv2
import numpy as np

from hivesight_datasets.art import glyph, insects, symbols
from hivesight_datasets.art.glyph import Colour, any_colour, any_ink, hsv
from hivesight_datasets.art.library import Library
from hivesight_datasets.art.sketch import Manner, Sketch
from hivesight_datasets.scene import faults, paint
from hivesight_datasets.scene.camera import placement, rotation
from hivesight_datasets.scene.flat import Plan, View, circle
from hivesight_datasets.scene.stage import Props, Truth
from hivesight_rules import hexgrid
from hivesight_rules.hexgrid import Cell
from hivesight_vision.arrays import Array
from hivesight_vision.printed.cellshape import CORNERS
from hivesight_vision.radioactive_bees.bees import RING_COUNTS

# Lengths are in pitches.
_CELLS = [(0, 0), *hexgrid.DIRECTIONS]
_REACH, _ROOM = 1.7, 0.46  # of a plan, and of rings within a cell
_APART = 60  # in RGB, between a tile and what is printed on it
_INK = 25, 20, 15


def any_bee(rng: Random, library: Library) -> Array:
    kind, sketch = rng.random(), Sketch(rng.choice(get_args(Manner)), _INK, rng.uniform(1.5, 5))
    icons = library.ideas.get("bee") if kind < 0.2 else rng.choice(library.unrelated or [[]])
    if kind < 0.45 and icons:
        bee = rng.choice(icons).glyph(any_ink(rng))
    else:
        rng.choice([symbols.bee] * 12 + [insects.queen] * 3 + [*insects.DRAWINGS.values()])(sketch, rng)
        bee = sketch.glyph()
    bee = rng.choice([bee] * 4 + [glyph.hue_shifted(bee, rng.uniform(0, 360)), glyph.one_ink(bee, any_ink(rng))])
    if (finish := rng.random()) < 0.1:
        return glyph.badged(bee, any_colour(rng), ring=False)
    return glyph.outlined(bee, rng.choice([_INK, (250, 250, 250)]), rng.randint(1, 4)) if finish < 0.2 else bee


@dataclass(frozen=True)
class _Rings:
    manner: str  # "round" the bee, or on an "arc" or in a "row" beside it
    colours: list[Colour]
    edge: Colour | None
    first: float  # from the bee's middle
    step: float
    width: float
    size: float  # of one beside the bee, which is a bead where it is no larger than its `width`
    play: float  # how loosely they lie

    @classmethod
    def any(cls, rng: Random, bee: float) -> "_Rings":
        u, manner = rng.uniform, rng.choice(["round"] * 6 + ["arc"] * 3 + ["row"])
        colour = rng.choice([(250, 250, 245), _INK, hsv(u(40, 130), u(0.6, 1), u(0.8, 1)), any_colour(rng)])
        colours = [colour if rng.random() < 0.5 else any_colour(rng) for _ in range(RING_COUNTS)]
        colours = colours if rng.random() < 0.1 else [colour] * RING_COUNTS
        edge = rng.choice([None] * 5 + [_INK, hsv(0, 0, u(0, 1))])
        if manner == "round":
            step = rng.choice([u(0.036, 0.07), u(0.045, 0.11)])
            first, play = bee * u(0.9, 1.08) + step * u(0.3, 1), rng.choice([0, 0, step * u(0, 0.15)])
            return cls(manner, colours, edge, first, step, step * u(0.22, 0.48 if edge else 0.65), 0, play)
        size = u(0.025, 0.065)
        first, width = min(bee + size + u(0, 0.09), _ROOM - size), rng.choice([size, size * u(0.3, 0.55)])
        return cls(manner, colours, edge, first, size * u(2.4, 5), width, size, rng.choice([0, u(0, 0.006)]))

    def paths(self, rng: Random, count: int) -> list[Array]:
        """Of so many rings, those that have room."""
        order, radius = np.arange(count), self.size - self.width / 2
        if self.manner == "round":
            paths = [circle((0, 0), self.first + self.step * ring) for ring in order]
        elif self.manner == "row":
            paths = [circle((self.first, self.step * along), radius, 16) for along in order - (count - 1) / 2]
        else:
            turns = order * self.step / self.first
            fitting = turns[turns < math.tau - self.step / self.first]
            paths = [circle(rotation(turn)[:, 0] * self.first, radius, 16) for turn in fitting]
        turn = rotation(rng.uniform(0, math.tau))
        paths = [path @ turn + (rng.gauss(0, self.play), rng.gauss(0, self.play)) for path in paths]
        return [path for path in paths if np.linalg.norm(path, axis=1).max() < _ROOM]

    def draw(self, plan: Plan, paths: list[Array], at: Array) -> None:
        for path, colour in zip(paths, self.colours, strict=False):
            if self.edge:
                plan.line(path + at, self.width + 0.3 * min(self.step, 0.05), self.edge, closed=True)
            plan.line(path + at, self.width, colour, closed=True)


def _tile_colour(rng: Random, bee: Array, rings: _Rings) -> Colour:
    """One on which most of the bee shows, and the rings."""
    inks, u = bee[::4, ::4, :3][bee[::4, ::4, 3] > 128], rng.uniform

    def shows(colour: Colour) -> bool:
        is_drawn = (np.linalg.norm(inks - np.array(colour), axis=1) > _APART).sum() > 0.3 * len(inks)
        return is_drawn and all(math.dist(colour, ring) > _APART for ring in rings.colours)

    colours = [hsv(u(0, 360), rng.choice([u(0.4, 0.95)] * 3 + [u(0, 0.2)]), u(0.03, 1) ** 0.45) for _ in range(30)]
    return next(filter(shows, colours), colours[0])


def _lay_layer(canvas: Array, view: View, plan: Plan, top: float, thickness: float, side: float) -> None:
    walls = cv2.multiply(plan.rgba, (side, side, side, 1))
    for z in np.arange(top - thickness, top, 0.04):
        view.lay(canvas, walls, plan.px, z)
    view.lay(canvas, plan.rgba, plan.px, top)


def _spoil(canvas: Array, rng: Random, view: View) -> None:
    """Also with the stains that lifting a shadow leaves."""
    pitch, at = view.camera.radius * 3**0.5, np.array(view.centre(rng.choice(_CELLS)))
    if rng.random() < 0.3:
        faults.phone_shadow(canvas, rng, at, view.camera.radius * rng.choice([0.1, 0.5, 1, 1.5]))
    for _ in range(rng.choice([0, 0, 1, 3])):
        spot = view.centre(rng.choice(_CELLS)) + paint.numpy_rng(rng).normal(0, 0.2, 2) * pitch
        stain = spot + paint.numpy_rng(rng).normal(0, rng.uniform(0.05, 0.25), (3, 2)) * pitch
        mask = paint.soft_mask(canvas.shape, [stain], pitch * rng.uniform(0.02, 0.08))
        paint.scale(canvas, 1 - mask * rng.uniform(-0.5, 0.7))
    if rng.random() < 0.05:
        faults.flash(canvas, rng, at + pitch / 2, pitch * 0.3)


def bee_cells(rng: Random, props: Props) -> tuple[Array, Truth]:
    u, side = rng.uniform, int(math.exp(rng.uniform(5.5, 6.2)))
    view, size = View.any(rng, _CELLS, (side, side)), u(0.14, 0.3)
    thickness = rng.choice([0, u(0, 0.06), u(0.04, 0.14)])
    bee, rings = any_bee(rng, props.library), _Rings.any(rng, size)
    bee = cv2.resize(bee, (max(round(2 * size * view.px), 8),) * 2, interpolation=cv2.INTER_AREA)
    colours = [_tile_colour(rng, bee, rings) for _ in range(4)]
    line, outline = u(0.01, 0.1), rng.choice([None, None, _INK, (240, 238, 230), any_colour(rng)])
    heights = {cell: rng.choice([0, 1, 1, 1, 2, 2, 3, 4, 5]) for cell in _CELLS}
    canvas = np.zeros((side, side, 3), "f4")
    canvas[:], stray, walls = any_colour(rng), rng.choice([0, 0, 0.02]), u(0.3, 0.85)
    counts = dict[Cell, int]()
    for height in sorted(set(heights.values())):
        plan = Plan(_REACH, view.px)
        own = {cell: np.array(hexgrid.position(cell)) for cell in _CELLS if heights[cell] == height}
        for at in own.values():
            plan.fill(CORNERS + at, colour := np.array(rng.choice(colours)))
            for corner in rng.sample(range(6), rng.choice([4, 5, 6])):
                plan.line(CORNERS[[corner - 1, corner]] * (1 - line) + at, line, outline or colour * walls)
        rgb = plan.rgba[..., :3].astype(np.float32)
        paint.scale(rgb, 1 + paint.clouds(rng, rgb.shape, rng.randint(3, 90)) * rng.choice([0, 0, u(0, 0.06)]))
        bees = {cell: at + [rng.gauss(0, stray) for _ in at] for cell, at in own.items() if rng.random() < 0.7}
        for x, y in map(plan.pixels, bees.values()):
            paint.paste(rgb, bee, placement(x, y, u(0, math.tau), 1, bee.shape))
        plan.rgba[..., :3] = rgb.clip(0, 255)
        for cell, at in bees.items():
            paths = rings.paths(rng, rng.choice([0, 0, 1, 1, 2, 2, 3, 3, rng.randrange(RING_COUNTS)]))
            rings.draw(plan, paths, at)
            counts[cell] = len(paths)
        _lay_layer(canvas, view, plan, height * thickness, thickness * bool(height), walls)
    things = [cell for cell in _CELLS if rng.random() < (0.02 if cell in counts else 0.2)]
    for cell in things:
        view.drop_thing(canvas, rng, cell, heights[cell] * thickness)
    _spoil(canvas, rng, view)
    level = u(1, 3) * thickness  # at which the reader's grid lies

    def truth(cell: Cell) -> Truth:
        across, down, centre = (np.array(view.centre(each, level)) for each in (*hexgrid.neighbours(cell)[:2], cell))
        return {
            "center": centre.tolist(),
            "shape": np.column_stack([across - centre, (2 * down - across - centre) / 3**0.5]).tolist(),
            "top": view.centre(cell, heights[cell] * thickness),
            "holds": "thing" if cell in things else "bee" if cell in counts else "nothing",
            "rings": -1 if cell in things else counts.get(cell, -1),
            "round": -1 if cell in things or not counts.get(cell) else int(rings.manner == "round"),
        }

    marks = {"tiles": [*map(truth, _CELLS)], "gaps": [], "decoys": []}
    return view.photograph(canvas, rng), marks | {"subject": "bees", "quality": rng.randint(45, 95)}
