"""Endless drawings of the robber and of the arrow in a circle. "2X" is lettering, and the wild power is a bee."""

import math
from random import Random

from hivesight_datasets.art.glyph import any_ink, hsv
from hivesight_datasets.art.sketch import WHITE, Sketch


def mask(s: Sketch, rng: Random, width: float) -> None:
    u = rng.uniform
    height, apart, eye = u(7, 15), width * u(0.33, 0.48), u(4.5, 9)
    if rng.random() < 0.5:
        s.box(0, -3, width * u(0.9, 1.1), height, u(0, 12))
    else:
        s.vase(
            [(0, -height), (width * 0.6, -height * 1.7), (width * 1.2, -height), (width * 0.7, height * 1.6), (0, 2)]
        )
    squint, pupils = u(0.5, 1), rng.random() < 0.5
    for _ in s.both_sides():
        s.oval(apart, -3, eye, min(eye * squint, height * 0.8), WHITE)
        if pupils:
            s.oval(apart, -3, 2.3, 2.3)
    if rng.random() < 0.3:
        s.polygon([(width, -3), (width + 16, -14), (width + 9, -2), (width + 16, 10)])


def robber(s: Sketch, rng: Random) -> None:
    u = rng.uniform
    skin = rng.choice([WHITE, hsv(u(20, 45), u(0.1, 0.5), u(0.8, 1)), hsv(u(35, 55), u(0.5, 1), 0.95)])
    pose = rng.random()
    if pose < 0.15:
        with s.moved("scale(1,1.4)"):
            mask(s, rng, 46)
        return
    if pose < 0.42:
        s.oval(0, 38, u(28, 42), 22, skin)
        with s.inside(0, 38, 36, 22):
            for y in (28, 40, 52):
                s.line([(-45, y), (45, y)], 6)
        if rng.random() < 0.4:
            s.oval(38, 16, 18, 21, hsv(35, 0.5, 0.7))
    width, height = u(32, 42), u(36, 45)
    with s.moved("translate(0,-14) scale(0.75)" if pose < 0.42 else "scale(1)"):
        hat = rng.random()
        if hat > 0.88:
            for _ in s.both_sides():
                s.oval(width * 0.75, -height * 0.8, 13, 13, skin)
        s.oval(0, 0, width, height, skin)
        if s.manner == "flat" and skin == WHITE:
            s.line([(width * math.cos(k / 5), height * math.sin(k / 5)) for k in range(33)], 3)
        if hat < 0.4:
            with s.inside(0, -2, width + 2, height + 3):
                s.box(0, -u(46, 52), 60, 28, 0, rng.choice([None, None, any_ink(rng)]))
            if rng.random() < 0.4:
                s.oval(0, -height - 6, 7, 7)
        elif hat < 0.68:
            s.box(0, -u(36, 42), width * u(0.65, 0.95), u(12, 17), u(2, 14))
            s.box(rng.choice([0, 0, 8]), -25, width + u(2, 15), u(2.5, 5), 3)
        mask(s, rng, width)
        mouth = rng.random()
        if mouth < 0.12:
            s.polygon([(-width, 13), (width, 13), (0, height + 12)], any_ink(rng))
        elif mouth < 0.85:
            s.line([(-u(8, 16), 22), (0, u(18, 34)), (u(8, 16), u(17, 24))], u(2, 4), bend=True)


def burglar(s: Sketch, rng: Random) -> None:
    """A whole figure that creeps off with a sack, or a head in a hood."""
    u = rng.uniform
    skin, cloth = hsv(u(20, 45), u(0, 0.5), u(0.8, 1)), rng.choice([None, None, any_ink(rng)])
    if rng.random() < 0.5:
        s.oval(0, 0, u(36, 46), u(42, 50), cloth)
        s.box(0, -6, u(24, 34), u(7, 14), u(4, 12), skin)
        for _ in s.both_sides():
            s.oval(13, -6, 4.5, 4.5)
        return
    s.oval(-u(18, 28), -u(8, 20), u(16, 24), u(16, 24), hsv(35, u(0, 0.6), 0.7))
    for knee, foot in (((u(10, 28), 28), (u(12, 36), 54)), ((-u(5, 15), 36), (-u(22, 40), u(38, 54)))):
        s.line([(0, 14), knee, foot], u(7, 11), cloth or s.pen)
    s.line([(10, -12), (26, 2), (u(30, 44), -u(0, 14))], 7, cloth or s.pen)
    s.box(4, 0, u(11, 16), 20, 8, rng.choice([cloth, WHITE]))
    for y in (-10, 0, 10):
        s.line([(-8, y), (16, y)], 4)
    with s.moved(f"translate({u(6, 16)},-36) scale({u(0.38, 0.5)})"):
        s.oval(0, 0, 38, 40, skin)
        s.box(0, -34, 38, 12, 10)
        mask(s, rng, 38)


def arrow(s: Sketch, rng: Random) -> None:
    """Either an arrow that runs round a circle, or a straight or bent one inside a circle."""
    u = rng.uniform
    ink, weight = rng.choice([s.pen, any_ink(rng)]), u(5, 15)
    curled = rng.random() < 0.6
    enclosed = not curled or rng.random() < 0.3
    if enclosed and s.manner in ("flat", "outlined") and rng.random() < 0.4:
        s.oval(0, 0, 52, 52, ink)
        ink = WHITE
    elif enclosed:
        s.line([(50 * math.cos(k / 7), 50 * math.sin(k / 7)) for k in range(46)], u(3, 9), ink)
    head, barbed = weight / 2 + u(7, 16), rng.random() < 0.3

    def tip(x: float, y: float, degrees: float) -> None:
        with s.moved(f"translate({x},{y}) rotate({degrees})"):
            if barbed:
                s.line([(-head * 0.7, -head * 0.8), (4, 0), (-head * 0.7, head * 0.8)], weight * 0.9, ink)
            else:
                s.polygon([(-3, -head), (head * 1.25, 0), (-3, head)], ink)

    with s.moved(f"scale({rng.choice([1, -1])},1) scale({0.66 if curled and enclosed else 1})"):
        if curled:
            arcs = rng.choice([1, 1, 1, 2])
            span = u(220, 320) if arcs == 1 else u(110, 140)
            for arc in range(arcs):
                angles = [math.radians(arc * 180 + span * k / 24) for k in range(25)]
                points = [(38 * math.cos(angle), 38 * math.sin(angle)) for angle in angles]
                s.line(points, weight, ink)
                tip(*points[-1], arc * 180 + span + u(88, 105))
        else:
            s.line([(-30, rng.choice([0, 0, 22])), (-22, 0), (14, 0)], weight, ink, bend=True)
            tip(16, 0, 0)
