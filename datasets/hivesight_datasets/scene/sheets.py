"""Small BeeRush sheets for training. Nobody knows its print or its pens, so they may be any, and no rule is kept."""

import math
from collections.abc import Iterator
from itertools import product
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art.glyph import any_colour, hsv
from hivesight_datasets.scene import faults, optics, paint
from hivesight_datasets.scene.camera import rotation
from hivesight_datasets.scene.flat import Plan, View, circle
from hivesight_datasets.scene.pens import FONTS, Pen, any_pens, sign, write
from hivesight_datasets.scene.stage import Props, Truth
from hivesight_rules import hexgrid
from hivesight_rules.beerush.sheet import Edge, edges_of, sides, touching
from hivesight_rules.hexgrid import Cell
from hivesight_vision.arrays import Array
from hivesight_vision.printed.cellshape import CORNERS, edge_ends, positions

# Lengths are in pitches.
RADIUS = 4  # of a board, in cells along each axis
_REACH = 6.2


def _printed(rng: Random, cells: list[Cell], px: int, dark: bool, pen_width: float) -> Plan:
    plan, u, centres = Plan(_REACH, px), rng.uniform, positions(cells)
    paper = hsv(rng.choice([u(35, 55), u(0, 360)]), rng.choice([u(0, 0.12)] * 5 + [u(0.1, 0.55)]), u(0.8, 1))
    paper = hsv(u(0, 360), u(0, 0.6), u(0.04, 0.35)) if dark else paper
    plan.rgba[:] = *rng.choice([paper] * 6 + [any_colour(rng)]), 255
    margin = rng.choice([2, u(1.1, 2)])
    for at in centres:
        plan.fill(CORNERS * margin + at, paper)
    depth, size = rng.choice([u(0.1, 0.45)] * 3 + [u(0.4, 0.7)]), rng.choice([1, 1, 1, u(0.75, 0.97)])
    tints = [hsv(u(0, 360), depth * u(0.8, 1.2), u(0.85, 1) * max(paper) / 235) for _ in range(rng.randint(2, 6))]
    tints += [paper] * rng.choice([0, 0, 1, 6])
    for at in centres if rng.random() < 0.55 else ():
        plan.fill(CORNERS * size + at, rng.choice(tints))
    value = rng.choice([u(0.55, 0.8), u(0.55, 0.8), u(0.1, 0.55), u(0.1, 0.55) if rng.random() < 0.8 else 1])
    ink = hsv(
        rng.choice([40, 210, u(0, 360)]), rng.choice([0, 0, u(0, 0.35), u(0, 0.7)]), u(0.4, 0.7) if dark else value
    )
    width, manner = u(0.01, pen_width * rng.choice([0.6 if value > 0.55 else 0.4] * 4 + [0.9])), rng.random()
    if manner < 0.08:
        for at in centres:
            plan.line(CORNERS * (0.9 + manner) + at, width / 2, ink, closed=True)
    else:
        rim, heavier = set(hexgrid.rim(cells)), rng.choice([1] * 7 + [u(1.3, 3)])
        for edge, (start, end) in zip(edges_of(cells), edge_ends(edges_of(cells)), strict=True):
            for low, high in [(0, 0.12), (0.3, 0.42), (0.58, 0.7), (0.88, 1)] if manner < 0.14 else [(0, 1)]:
                plan.line(
                    start + np.outer([low, high], end - start), width * (1 if rim.isdisjoint(edge) else heavier), ink
                )
    ornament, size = rng.random(), u(0.015, 0.07)
    for number, at in enumerate(centres):
        if ornament < 0.04:
            plan.fill(circle(at, size, 12), ink)
        elif ornament < 0.08:
            write(plan, str(number), at, 0.08 + 2 * size, ink, FONTS[0], width / 2)
        for corner in CORNERS if 0.08 < ornament < 0.12 else ():
            plan.fill(circle(at + corner, size, 12), ink)
    return plan


def _strokes(rng: Random, cells: list[Cell], pens: int) -> dict[Edge, int]:
    """Most touch another of their own pen, and some close a cell."""
    edges, strokes = set(edges_of(cells)), dict[Edge, int]()
    own, jumps = [list[Edge]() for _ in range(pens)], rng.choice([0.02, 0.05, 0.1, 0.3, 1])
    shares = [rng.choice([1, 1, 1, 1, 0.3, 0.05]) for _ in own]
    for _ in range(rng.choice([rng.randint(0, 6), rng.randint(4, 40), *[rng.randint(30, 330)] * 4])):
        pen = rng.choices(range(pens), shares)[0]
        near = (
            touching(rng.choice(own[pen][-8:]))
            if own[pen] and rng.random() > jumps
            else [rng.choice(sides(rng.choice(cells)))]
        )
        edge = rng.choice([each for each in near if each not in strokes] or near)
        for each in sides(edge[0]) if rng.random() < 0.05 and edge[0] in cells else [edge]:
            if each in edges and each not in strokes:
                strokes[each] = pen
                own[pen].append(each)
    return strokes


def _play(plan: Plan, rng: Random, cells: list[Cell], pens: list[Pen]) -> Iterator[tuple[Array, str, int]]:
    """Draws the marks, and gives each one's site, what it is, and its pen."""
    u, strokes = rng.uniform, _strokes(rng, cells, len(pens))
    ghost, erased, twice, halved = u(0.15, 0.44), rng.choice([0, u(0, 0.4)] * 2 + [0.3]), u(-3, 0.6), u(-0.06, 0.04)
    for edge in [edge for edge in strokes if rng.random() < erased]:
        pen = pens[strokes.pop(edge) if rng.random() < 0.7 else rng.randrange(len(pens))]
        pen.draw(plan, rng, [pen.stroke(rng, edge)], left=ghost * u(0.4, 1.1))
    for edge, number in rng.sample(sorted(strokes.items()), len(strokes)):
        pen, share = pens[number], u(0.3, 0.6) if rng.random() < halved else 1
        pen.draw(plan, rng, [pen.stroke(rng, edge, share) for _ in range(1 + (rng.random() < twice))], u(0.85, 1.15))
        yield np.add(*edge), "mark" if share == 1 else "part", number
    style, stray = rng.random(), rng.choice([0.005, 0.02, 0.08]) * min(len(strokes) / 20, 1)
    for cell in cells:
        around = [strokes[edge] for edge in sides(cell) if edge in strokes]
        if rng.random() < (0.75 if len(around) == 6 else stray):
            number = rng.choice(around) if around and rng.random() < 0.7 else rng.randrange(len(pens))
            sign(plan, rng, pens[number], cell, style)
            yield np.multiply(cell, 2), "mark", number


def spoil(canvas: Array, rng: Random, view: View, cells: list[Cell]) -> None:
    """With shadows, thin ones among them, and creases."""
    u, pitch = rng.uniform, view.camera.radius * 3**0.5
    for _ in range(rng.choice([0, 0, 0, 1, 1, 1, 2])):
        faults.phone_shadow(canvas, rng, np.array(view.centre(rng.choice(cells))), view.camera.radius * u(0.2, 1.5))
    for _ in range(rng.choice([0, 0, 0, 0, 1, 2])):
        is_crease = rng.random() < 0.4
        half = (30, u(0.002, 0.02)) if is_crease else (u(1, 6), u(0.05, 0.3))
        strip = np.array([(-1, -1), (1, -0.3), (1, 0.3), (-1, 1)]) * half @ rotation(u(0, math.tau)) * pitch
        mask = paint.soft_mask(canvas.shape, [strip + view.centre(rng.choice(cells))], pitch * u(0.01, 0.1))
        paint.scale(canvas, 1 - mask * (u(-0.2, 0.3) if is_crease else u(0.15, 0.65)))
    if rng.random() < 0.06:
        faults.flash(canvas, rng, np.array(view.centre(rng.choice(cells))), pitch * 0.5)


def any_sheet(rng: Random, props: Props) -> tuple[Array, Truth]:
    u, corners, dark = rng.uniform, rng.randint(RADIUS, RADIUS + 2), rng.random() < 0.05
    cells = [(q, r) for q, r in product(range(-RADIUS, RADIUS + 1), repeat=2) if abs(q + r) <= corners]
    cells = [cell for cell in cells if max(map(abs, cell)) < RADIUS or rng.random() < 0.8]
    view, pens = View.any(rng, cells, (int(math.exp(u(6.1, 7))),) * 2), any_pens(rng, dark)
    plan = _printed(rng, cells, max(view.px, 80), dark, min(pen.width for pen in pens))
    held = {tuple(site.tolist()): (holds, pen) for site, holds, pen in _play(plan, rng, cells, pens)}
    side = 2 * int(_REACH * view.px) + 1
    canvas = np.full((*view.camera.size, 3), plan.rgba[0, 0, :3], np.float32)
    view.lay(canvas, cv2.resize(plan.rgba, (side, side), interpolation=cv2.INTER_AREA), plan.px * side / len(plan.rgba))
    drawn = [sum(tuple(np.add(*edge).tolist()) in held for edge in sides(cell)) for cell in cells]
    for cell in rng.choices(cells, [1.6**count for count in drawn], k=rng.choice([0, 0, 0, 1, 2, 4])):
        view.drop_thing(canvas, rng, cell)
        held[2 * cell[0], 2 * cell[1]] = "thing", -1
    spoil(canvas, rng, view, cells)

    def truth(q: int, r: int) -> Truth:
        holds, pen = held.get((q, r), ("nothing", -1))
        colour = [round(each) for each in pens[pen].colour]
        return {"site": (q, r), "center": view.centre((q / 2, r / 2)), "holds": holds, "ink": pen, "colour": colour}

    sites = [np.add(*pair).tolist() for pair in [*edges_of(cells), *zip(cells, cells, strict=True)]]
    image = optics.photograph(canvas, rng, min(view.camera.radius, 55), u(0.05, 0.75))
    marks = {"tiles": [truth(*site) for site in sites], "gaps": [], "decoys": []}
    image = faults.dimmed(image, rng) if rng.random() < 0.04 else image
    return image, marks | {"subject": "sheets", "quality": rng.randint(50, 95)}
