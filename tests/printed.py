"""Photos of the two games on printed boards, in one plain style each, with their truth."""

from dataclasses import replace
from functools import cache
from random import Random

import cv2
import numpy as np
from tables import PROPS

import hivesight
from hivesight_datasets.grading import compare, pooled
from hivesight_datasets.scene import beerush, radioactive_bees
from hivesight_rules.beerush.sheet import Sheet, edges_of, sides
from hivesight_rules.edition import usual_edition
from hivesight_rules.radioactive_bees.layers import Layers

PENS = {"red": (205, 30, 40), "blue": (30, 70, 190)}


def jpeg(rgb):
    return cv2.imencode(".jpg", rgb[..., ::-1])[1].tobytes()


def graded(photo, truth):
    reading = hivesight.read(photo, truth["game"])
    return reading, pooled([compare(truth, reading.to_dict())])


def pixels(photo):
    return cv2.imdecode(np.frombuffer(photo, np.uint8), cv2.IMREAD_COLOR)


def bees_style(ring_manner="round", **looks):
    owners = {"red": (205, 50, 50), "blue": (50, 100, 205)}
    style = radioactive_bees.Style.any(Random(0), PROPS)
    style = replace(style, board=(225, 210, 160), margin=(225, 210, 160), lines=(70, 50, 30), owners=owners)
    style = replace(style, ring=(250, 250, 250), ring_manner=ring_manner, ring_step=0.06, bee_size=0.21, thickness=0.04)
    return replace(style, **looks | {"owners": dict(looks.get("owners", owners))})


@cache
def bees(ring_manner="round", tiles=True, **looks):
    layers = radioactive_bees.played(Random(5), 2) if tiles else Layers(usual_edition().bees)
    rgb, truth = radioactive_bees.photograph(Random(1), PROPS, bees_style(ring_manner, **looks), layers)
    return jpeg(rgb), truth


def rush_sheet():
    """Red has signed two cells, and lacks one side of a third. Blue has two strokes."""
    strokes = dict.fromkeys([*edges_of([(0, 0), (1, 0)]), *sides((2, 0))[1:]], "red")
    strokes |= dict.fromkeys(sides((-2, 3))[:2], "blue")
    return Sheet(usual_edition().rush.board, strokes, {(0, 0): "red", (1, 0): "red"})


def rush(sheet=None, erased=None, seed=1, **looks):
    style = replace(beerush.Style.any(Random(0)), pens=PENS, pen_width=0.07, print_width=0.02, ghost=0.25)
    style = replace(style, tints={"yellow": (250, 235, 170), "green": (180, 235, 185)}, tint_size=1)
    rgb, truth = beerush.photograph(Random(seed), PROPS, replace(style, **looks), sheet or rush_sheet(), erased or {})
    return jpeg(rgb), truth
