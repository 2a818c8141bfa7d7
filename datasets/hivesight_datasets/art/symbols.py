"""Endless drawings of the six Honeycombs symbols."""

import math
from random import Random

from hivesight_datasets.art.glyph import Colour, any_ink, hsv
from hivesight_datasets.art.sketch import Sketch


def _honey(rng: Random) -> Colour:
    return hsv(rng.uniform(28, 54), rng.uniform(0.6, 1), rng.uniform(0.8, 1))


def _brown(rng: Random) -> Colour:
    return hsv(rng.uniform(15, 38), rng.uniform(0.45, 0.9), rng.uniform(0.3, 0.8))


def _pale(rng: Random) -> Colour:
    return hsv(rng.choice([40, 200]), rng.uniform(0, 0.35), rng.uniform(0.85, 1))


def flower(s: Sketch, rng: Random) -> None:
    u = rng.uniform
    colour = rng.choice([_honey(rng), any_ink(rng), hsv(u(280, 380), u(0.4, 0.9), u(0.7, 1))])
    if rng.random() < 0.25:
        green = hsv(u(80, 150), 0.8, u(0.4, 0.7))
        s.line([(0, 0), (u(-10, 10), 30), (0, 58)], u(3, 6), green, bend=True)
        for _ in s.both_sides():
            s.blob([(0, 50), (0, 50), (8, 28), (u(22, 32), 28), (20, 48)], green)
        size, lift = u(0.55, 0.75), -20
    else:
        size, lift = 1, 0
    petals = rng.choice([4, 5, 5, 5, 6, 6, 7, 8, 8, 10, 12])
    length, pointed = u(15, 25), rng.random() < 0.3
    width = min(u(60, 115) / petals, 23)
    with s.moved(f"translate(0,{lift}) scale({size})"):
        for petal in range(petals):
            with s.moved(f"rotate({petal * 360 / petals})"):
                if pointed:
                    s.vase([(0, -54), (width * 1.5, -30), (2, -4)], colour)
                else:
                    s.oval(0, length - 50, width, length, colour)
        heart = u(9, 20)
        s.oval(0, 0, heart, heart, rng.choice([_honey(rng), _honey(rng), _brown(rng), _pale(rng)]))


def jar(s: Sketch, rng: Random) -> None:
    u = rng.uniform
    colour = rng.choice([_honey(rng), _honey(rng), _brown(rng), any_ink(rng)])
    belly, top, foot = u(27, 46), -u(24, 38), u(34, 46)
    neck, base = belly * u(0.55, 0.92), belly * u(0.55, 1)
    outline = [(neck, top), (neck, top + u(2, 9)), (belly, top + u(10, 26)), (belly, u(10, 30)), (base, foot)]
    shape = rng.random()
    if shape < 0.3:
        s.box(0, (top + foot) / 2, belly, (foot - top) / 2, u(5, 24), colour)
    elif shape < 0.45:
        s.polygon([*outline, *((-x, y) for x, y in reversed(outline))], colour)
    else:
        s.vase([*outline, (base * 0.6, foot)], colour)
    lid = rng.choice([colour, _brown(rng), any_ink(rng), None])
    s.box(0, top - 4, neck + u(0, 8), u(4, 10), u(0, 7), lid)
    if rng.random() < 0.2:
        s.oval(0, top - 15, 7, 5, lid)
    if rng.random() < 0.25:
        for _ in range(3):
            s.box(u(-neck, neck) * 0.8, top + 10, u(4, 7), u(6, 15), 7, _honey(rng))
    if rng.random() < 0.75:
        s.box(0, u(4, 14), belly * u(0.45, 0.95), u(9, 18), rng.choice([0, 3, 20]), _pale(rng))
        if rng.random() < 0.5:
            s.line([(-belly * 0.35, 9), (belly * 0.35, 9)], u(2, 7))
    if rng.random() < 0.1:
        s.line([(5, top - 8), (u(15, 35), -60)], 6, _brown(rng))


def hive(s: Sketch, rng: Random) -> None:
    u = rng.uniform
    colour = rng.choice([_honey(rng), _honey(rng), _honey(rng), _brown(rng), any_ink(rng)])
    other = rng.choice([colour, colour, _honey(rng), _brown(rng)])
    width, height, coils, shape = u(36, 52), u(38, 48), rng.randint(3, 7), rng.random()
    if shape < 0.1:
        for coil in range(3):
            s.box(0, coil * 24 - 14, width * 0.8, 12, 1, colour)
        s.polygon([(-width, -26), (0, -u(34, 55)), (width, -26)], _brown(rng))
    elif shape < 0.25:
        s.vase([(width * 0.6, -height), (width * 1.05, 0), (width, height), (width, height)], colour)
        for coil in range(1, coils):
            y, reach = height * (2 * coil / coils - 1), width * (coil / coils) ** 0.35 * 0.95
            s.line([(-reach, y), (0, y + 6), (reach, y)], u(2, 4), bend=True)
    else:
        hanging, bulge, plump = shape < 0.5, u(0.35, 0.85), u(0.95, 1.3)
        if hanging and rng.random() < 0.5:
            s.line([(-40, -height - u(0, 12)), (40, -height - u(0, 12))], 6, _brown(rng))
        for coil in range(coils)[:: rng.choice([1, -1])]:
            down = (coil + 0.5) / coils
            reach = width * math.sin(down * math.pi * (0.9 if hanging else 0.55)) ** bulge
            s.box(0, height * (2 * down - 1), reach, height / coils * plump, 20, other if coil % 2 else colour)
    if rng.random() < 0.92:
        door = u(7, 14)
        s.box(0, rng.choice([height - door, height - door, u(0, 22)]), door, door * u(0.8, 1.2), u(2, 16))
    if rng.random() < 0.2:
        s.box(0, height + 4, width + 4, 4, 2, _brown(rng))


def dipper(s: Sketch, rng: Random) -> None:
    u = rng.uniform
    wood = rng.choice([_brown(rng), _honey(rng), any_ink(rng)])
    head = rng.choice([wood, _honey(rng)])
    width, length, ridges, taper = u(12, 25), u(16, 27), rng.randint(3, 6), u(0.1, 0.6)
    with s.moved(f"rotate({rng.choice([0, 180, u(0, 360), u(0, 360)])})"):
        s.box(0, 2, u(2.5, 6), 52, 5, wood)
        if rng.random() < 0.4:
            s.oval(0, 50, u(5, 9), u(6, 10), wood)
        middle, solid = length - 52, rng.random() < 0.3
        if solid:
            s.oval(0, middle, width, length, head)
        thick = length / ridges * u(0.6, 1.15)
        for ridge in range(ridges):
            along = (2 * ridge + 1) / ridges - 1
            reach, y = width * (1 - taper * along**2), middle + along * length
            if solid:
                s.line([(-reach * 0.85, y), (reach * 0.85, y)], 2)
            else:
                s.box(0, y, reach, thick, 8, head)
        if rng.random() < 0.35:
            s.blob([(width - 4, middle), (width + 22, middle - 12), (width + 22, middle + 10)], _honey(rng))


def _standing_bear(s: Sketch, rng: Random, fur: Colour) -> None:
    u = rng.uniform
    for x in (-36, -20, 6, 22):
        s.box(x + u(-3, 3), 22, u(6, 9), u(14, 19), 5, fur)
    s.oval(-8, 0, u(36, 43), u(20, 27), fur)
    y = u(-16, 2)
    s.oval(29, y - 15, 6, 6, fur)
    s.oval(36, y, 17, 15, fur)
    s.oval(50, y + 4, 9, 6, fur)
    s.oval(40, y - 4, 2, 2)


def bear(s: Sketch, rng: Random) -> None:
    u = rng.uniform
    fur = _brown(rng) if rng.random() < 0.8 else any_ink(rng)
    snout = rng.choice([_pale(rng), hsv(35, u(0.2, 0.5), 0.92), _brown(rng)])
    pose = rng.random()
    if pose < 0.15:
        _standing_bear(s, rng, fur)
        return
    if pose < 0.3:
        for _ in s.both_sides():
            s.oval(26, 12, 13, 9, fur)
            s.oval(21, 46, 14, 11, fur)
        s.oval(0, 24, 24, 27, fur)
        s.oval(0, 27, 13, 16, snout)
    width, height, ear, spread, lined = u(36, 47), u(33, 42), u(11, 19), u(0.62, 0.82), rng.random() < 0.6
    with s.moved("translate(0,-22) scale(0.62)" if pose < 0.3 else "scale(1)"):
        for _ in s.both_sides():
            s.oval(width * spread, -height * 0.8, ear, ear, fur)
            if lined:
                s.oval(width * spread, -height * 0.8, ear / 2, ear / 2, snout)
        s.box(0, 0, width, height, u(26, 50), fur)
        s.oval(0, u(11, 18), u(13, 22), u(11, 17), snout)
        s.oval(0, 9, u(5, 9), u(4, 6))
        eye_x, eye_y, eye, smile = u(12, 21), -u(5, 14), u(2.5, 5.5), rng.random() < 0.5
        for _ in s.both_sides():
            s.oval(eye_x, eye_y, eye, eye)
            if smile:
                s.line([(0, 13), (2, 25), (9, 20)], 2, bend=True)


def _striped_oval(s: Sketch, rng: Random, y: float, width: float, length: float, colour: Colour) -> None:
    s.oval(0, y, width, length, colour)
    stripes = rng.choice([2, 2, 3, 3, 4])
    thick, sag = length / stripes * rng.uniform(0.55, 1), rng.uniform(0, 9)
    with s.inside(0, y, width, length):
        for stripe in range(stripes):
            at = y + length * 1.6 * ((stripe + 0.6) / stripes - 0.5)
            s.line([(-width, at - sag / 2), (0, at + sag), (width, at - sag / 2)], thick, bend=True)


def bee(s: Sketch, rng: Random) -> None:
    u = rng.uniform
    colour, wing = hsv(u(38, 56), u(0.7, 1), u(0.85, 1)), _pale(rng)
    width, length, head = u(17, 28), u(27, 38), u(10, 19)
    from_side, pairs, wings_first = rng.random() < 0.55, rng.choice([1, 2, 2]), rng.random() < 0.6
    wing_length, wing_width, sweep = u(16, 25), u(9, 16), u(-25, 35)
    dark_head = s.manner != "silhouette" and rng.random() < 0.6

    def wings() -> None:
        for side in s.both_sides():
            if from_side and side < 0:
                continue
            for pair in range(2 if from_side else pairs):
                with s.moved(f"translate({width * 0.55},-6) rotate({sweep - 18 + pair * 42})"):
                    s.oval(wing_length, 0, wing_length * (1 - 0.12 * pair), wing_width, wing)

    with s.moved(f"rotate({-90 + u(-25, 25) if from_side else rng.choice([0, 0, u(-50, 50)])})"):
        if wings_first:
            wings()
        if rng.random() < 0.6:
            s.polygon([(-5, length + 4), (0, length + u(14, 22)), (5, length + 4)], s.pen)
        if rng.random() < 0.25:
            for leg in range(3):
                s.line([(0, leg * 10 - 5), (-width - 8, leg * 14 - 8), (-width - 13, leg * 16)], 2.5, s.pen)
        _striped_oval(s, rng, 8, width, length, colour)
        if not wings_first:
            wings()
        face = 8 - length - head * u(-0.3, 0.5)
        if rng.random() < 0.65:
            for _ in s.both_sides():
                s.line([(4, face), (5, face - head - 10), (14, face - head - 11)], 2.5, s.pen, bend=True)
        if rng.random() < 0.85:
            s.oval(0, face, head, head, s.pen if dark_head else colour)
        if rng.random() < 0.7:
            for x in [5] if from_side else [-6, 6]:
                s.oval(x, face - 2, 3, 3, (255, 255, 255) if dark_head else None)


DRAWINGS = {"flower": flower, "jar": jar, "hive": hive, "dipper": dipper, "bear": bear, "bee": bee}
