"""Pens of any colour and make, and the strokes and signatures that people draw with them. Lengths are in pitches."""

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art.glyph import Colour, hsv
from hivesight_datasets.scene import paint
from hivesight_datasets.scene.camera import rotation
from hivesight_datasets.scene.flat import Plan, circle
from hivesight_rules import hexgrid
from hivesight_rules.beerush.sheet import Edge
from hivesight_rules.hexgrid import Cell
from hivesight_vision.arrays import Array
from hivesight_vision.printed.cellshape import edge_ends

# Hue, saturation and value, before each style's own shift.
USUAL_PENS = {
    "red": (357, 0.85, 0.8),
    "orange": (28, 0.92, 0.93),
    "green": (135, 0.8, 0.55),
    "blue": (222, 0.82, 0.72),
    "purple": (285, 0.72, 0.6),
    "black": (230, 0.12, 0.13),
}
_RARE_PENS = (325, 0.65, 0.92), (24, 0.7, 0.42), (190, 0.85, 0.75), (85, 0.8, 0.68), (230, 0.05, 0.36), (48, 0.95, 0.9)
FONTS = cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX
_LETTERS = "ABCDEGHJKLMNOPRSTVWZabemnos"


@dataclass(frozen=True)
class Pen:
    colour: Colour
    width: float
    opacity: float  # 0 for a felt pen, and 1 for paint
    grain: float  # of a crayon or a pencil
    lightest: float  # pressure
    wobble: float
    overshoot: float

    def draw(self, plan: Plan, rng: Random, paths: list[Array], width: float = 1, left: float = 1) -> None:
        """What is `left` of rubbed-out ink is uneven, and smeared."""
        pixels = [plan.pixels(path) for path in paths]
        low, high = np.vstack(pixels).min(0) - plan.px / 4, np.vstack(pixels).max(0) + plan.px / 4
        (x0, y0), (x1, y1) = np.clip([low, high], 0, len(plan.rgba)).astype(int)
        region, thickness = plan.rgba[y0:y1, x0:x1, :3], max(self.width * width * plan.px, 1)
        mask, fixed = (
            np.zeros(region.shape[:2], np.uint8),
            [((path - (x0, y0)) * 16).astype(np.int32) for path in pixels],
        )
        cv2.polylines(mask, fixed, False, 255, round(thickness), cv2.LINE_AA, 4)
        noise = paint.numpy_rng(rng).random((2, *mask.shape), np.float32)
        uneven = 1 + cv2.resize(noise[0, :4, :4] - 0.5, mask.shape[::-1]) * (0.25 if left == 1 else 1)
        alpha = mask * uneven * (1 - self.grain * noise[1]) * np.float32(rng.uniform(self.lightest, 1) * left / 255)
        alpha = alpha if left == 1 else paint.blurred(alpha, rng.uniform(0, 0.035) * plan.px)
        ink = (region + (255 - region) * np.float32(self.opacity)) * (np.array(self.colour, np.float32) / 255)
        region[:] = region + alpha.clip(0, 1)[..., None] * (ink - region)

    def stroke(self, rng: Random, edge: Edge, share: float = 1) -> Array:
        start, end = edge_ends([edge])[0][:: rng.choice([1, -1])]
        along, steps = (end - start) * 3**0.5, np.linspace(0, 1, 12)
        start, end = (at + along * way * rng.uniform(-0.04, self.overshoot) for at, way in ((start, -1), (end, 1)))
        off = sum(rng.gauss(0, self.wobble / (1 + n * 0.6)) * np.cos(steps * n * math.pi) for n in range(4))
        return start + steps[:, None] * (end - start) * share + np.outer(off, (-along[1], along[0]))


def any_pens(rng: Random, dark: bool) -> list[Pen]:
    """Two may be so alike that nobody could be sure of them."""
    u, count, apart = rng.uniform, rng.choice([1, 2, 2, 2, 3, 3, 4, 4, 5, 6]), rng.choice([35, 60, 60, 60, 60, 60])
    kinds, colours = [*USUAL_PENS.values(), *rng.choice([(), _RARE_PENS])], list[Colour]()
    for hue, saturation, value in rng.sample(kinds, count):
        colour = hsv(hue + rng.gauss(0, 7), saturation * u(0.75, 1.18), value * u(0.8, 1.18))
        colour = colour if rng.random() < 0.9 else hsv(u(0, 360), u(0.4, 1), u(0.3, 0.9))
        colour = hsv(hue, saturation * u(0.4, 0.9), u(0.8, 1)) if dark else colour
        colours += [colour] * all(math.dist(colour, other) > apart for other in colours)

    def make() -> tuple[float, ...]:
        width, opacity = rng.choice([u(0.04, 0.11)] * 4 + [u(0.02, 0.05), u(0.1, 0.15)]), rng.choice([0, 1, u(0, 1)])
        return width, 1 if dark else opacity, rng.choice([0, 0, 0, u(0, 0.6)]), rng.choice([0.8, 0.8, u(0.6, 1)])

    box, mixed, wobble = make(), rng.random() < 0.25, rng.choice([0.002, *[u(0.008, 0.04)] * 5])
    makes = [make() if mixed else box for _ in colours]
    return [
        Pen(colour, width * u(0.8, 1.2), opacity, grain, lightest, wobble, wobble * u(0.5, 5))
        for colour, (width, opacity, grain, lightest) in zip(colours, makes, strict=True)
    ]


def write(plan: Plan, text: str, at: Array, height: float, colour: Colour, font: int, width: float) -> None:
    scale, thickness = height * plan.px / 22, max(round(width * plan.px), 1)
    x, y = plan.pixels(at) + np.array(cv2.getTextSize(text, font, scale, 1)[0]) * (-0.5, 0.5)
    cv2.putText(plan.rgba, text, (int(x), int(y)), font, scale, (*colour, 255), thickness, cv2.LINE_AA)


def _signature(rng: Random, hand: Random, manner: float) -> list[Array]:
    """Within a radius of about 1. The `hand` is the player's own."""
    steps = np.linspace(-1, 1, 60)
    if manner < 0.2:
        paths = [np.array([(-0.7, -0.7), (0.7, 0.7)]), np.array([(-0.7, 0.7), (0.7, -0.7)])]
    elif manner < 0.55:
        places = hand.choice([(0,), (-0.4, 0.4), (-0.4, 0.4)])
        heights = -0.7, -0.6, 0, 0.6, 0.7
        paths = [np.array([(x + hand.uniform(-0.4, 0.4), y) for y in hand.sample(heights, 4)]) for x in places]
    elif manner < 0.78:
        loops, height = hand.uniform(3, 12), hand.uniform(0.25, 0.7)
        paths = [np.column_stack([steps * 0.75 + 0.25 * np.cos(steps * loops), height * np.sin(steps * loops)])]
    elif manner < 0.85:
        paths = [circle((0, 0), hand.uniform(0.4, 0.9), 20)[[*range(20), 0]]]
    elif manner < 0.9:
        paths = [np.array([(-0.7, 0), (-0.2, 0.6), (0.7, -0.7)])]
    else:  # scribbled in, or a dot
        paths = [np.column_stack([steps, np.sqrt(1 - steps**2) * np.sin(steps * hand.uniform(12, 40))])]
        paths[0] *= hand.uniform(0.3, 1.1)
    turn = rotation(rng.uniform(0, math.tau))
    return [path @ turn for path in paths]


def sign(plan: Plan, rng: Random, pen: Pen, cell: Cell, style: float) -> None:
    hand, sheet = Random(f"{pen.colour}"), Random(style)
    manner, size = rng.choice([sheet, sheet, hand]).random(), rng.uniform(0.17, 0.32)
    at = np.add(hexgrid.position(cell), (rng.gauss(0, 0.035), rng.gauss(0, 0.035)))
    width = min(Random(style + 1).uniform(0.45, 1), Random(style + 2).choice([0.06, 0.06, 0.1]) / pen.width)
    if style < 0.2:
        text = "".join(hand.sample(_LETTERS, hand.randint(1, 2)))
        write(plan, text, at, size * 1.2, pen.colour, hand.choice(FONTS), pen.width * width)
    else:
        pen.draw(plan, rng, [path * size + at for path in _signature(rng, hand, manner)], width)
