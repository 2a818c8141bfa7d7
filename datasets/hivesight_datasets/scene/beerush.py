"""Photos of BeeRush sheets from seeded random games, each in a style of its own, with their truth."""

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art.glyph import Colour, hsv
from hivesight_datasets.scene import paint
from hivesight_datasets.scene.camera import rotation
from hivesight_datasets.scene.flat import SHADOWED, Dice, Plan, View
from hivesight_datasets.scene.pens import USUAL_PENS
from hivesight_datasets.scene.stage import Props, Truth
from hivesight_rules import hexgrid
from hivesight_rules.beerush.game import Action, Draw, RushGame, Step
from hivesight_rules.beerush.sheet import Edge, Sheet, edges_of, sides
from hivesight_rules.edition import usual_edition
from hivesight_rules.hexgrid import Cell
from hivesight_vision.arrays import Array
from hivesight_vision.printed.cellshape import CORNERS, edge_ends

_TINTS = {"red": 0, "yellow": 52, "green": 120, "blue": 208, "purple": 278}


@dataclass(frozen=True)
class Style:
    paper: Colour
    print_ink: Colour
    print_width: float  # pitches, as are all lengths
    tints: dict[str, Colour]  # of coloured cells
    tint_size: float  # 1 fills the cell
    pens: dict[str, Colour]
    pen_width: float
    opaque: bool  # paint covers the print; a felt pen darkens it
    wobble: float
    overshoot: float
    ghost: float  # how much of an erased stroke is left, at most
    reach: float = 7.6

    @classmethod
    def any(cls, rng: Random) -> "Style":
        u, pen_width = rng.uniform, rng.uniform(0.04, 0.11)
        darkness, depth = rng.choice([u(0.55, 0.8), u(0.55, 0.8), u(0.15, 0.55)]), u(0.12, 0.42)
        tinted = rng.sample(sorted(_TINTS), rng.choice([0, 0, 0, 3, 3, 4, 5]))
        return cls(
            paper=hsv(rng.choice([u(35, 55), u(0, 360)]), u(0, 0.12), u(0.9, 1)),
            print_ink=hsv(rng.choice([40, 210, u(0, 360)]), rng.choice([0, 0, u(0, 0.35)]), darkness),
            print_width=u(0.01, pen_width * (0.55 if darkness > 0.55 else 0.35)),
            tints={name: hsv(_TINTS[name] + u(-9, 9), depth * u(0.85, 1.15), u(0.9, 1)) for name in tinted},
            tint_size=rng.choice([1, 1, 1, u(0.8, 0.95)]),
            pens={
                name: hsv(hue + u(-7, 7), saturation * u(0.85, 1.15), value * u(0.85, 1.1))
                for name, (hue, saturation, value) in rng.sample(
                    sorted(USUAL_PENS.items()), rng.choice([2, 2, 3, 3, 4, 4, 5])
                )
            },
            pen_width=pen_width,
            opaque=rng.random() < 0.5,
            wobble=u(0.008, 0.035),
            overshoot=u(0.02, 0.14),
            ghost=u(0.12, 0.35),
        )


def choice(rng: Random, game: RushGame, eagerness: float) -> Action:
    """A player who mostly draws: towards finishing a cell, as often as they are eager, and otherwise away from it."""
    actions = game.actions()
    if not (draws := [action for action in actions if isinstance(action, Draw)]) or rng.random() < 0.05:
        return rng.choice(actions)
    if game.step is Step.START or rng.random() < 0.4:
        return rng.choice(draws)
    return (min if rng.random() < eagerness else max)(
        draws, key=lambda draw: min(len(game.sheet.missing(cell)) for cell in draw.edge) + rng.random()
    )


def played(rng: Random, style: Style, actions: int) -> tuple[Sheet, dict[Edge, str]]:
    """A game's sheet after so many decisions, and the strokes that were erased on the way."""
    edition = usual_edition().rush
    printed = {cell: rng.choice(sorted(style.tints)) for cell in edition.board} if style.tints else {}
    game, ever = RushGame(edition, list(style.pens), rng, printed=printed), dict[Edge, str]()
    eagerness = rng.uniform(0, 0.6)
    for _ in range(actions):
        if game.step is not Step.OVER:
            game.play(choice(rng, game, eagerness))
            ever |= game.sheet.strokes
    return game.sheet, {edge: pen for edge, pen in ever.items() if edge not in game.sheet.strokes}


def _printed(rng: Random, style: Style, sheet: Sheet, px: int) -> Plan:
    plan, u = Plan(style.reach, px), rng.uniform
    plan.fill(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (u(6.1, 7.5), u(6.1, 7.5)), style.paper)
    for cell, tint in sheet.printed.items():
        plan.fill(CORNERS * style.tint_size + hexgrid.position(cell), style.tints[tint])
    for ends in edge_ends(edges_of(sheet.cells)):
        plan.line(ends, style.print_width, style.print_ink)
    if rng.random() < 0.5:
        x, y = plan.pixels(np.array([u(-5.8, -3), -5.6])).astype(int)
        cv2.putText(plan.rgba, "BeeRush", (x, y), cv2.FONT_HERSHEY_SIMPLEX, px / 75, (40, 40, 40, 255), 2, cv2.LINE_AA)
    return plan


def _ink(plan: Plan, rng: Random, style: Style, path: Array, pen: str, width: float, cover: float) -> None:
    """One movement of the pen. With a low `cover`, it was rubbed out unevenly, and smeared."""
    pixels = plan.pixels(path)
    (left, top), (right, bottom) = (pixels.min(0) - plan.px / 4).astype(int), (pixels.max(0) + plan.px / 4).astype(int)
    region = plan.rgba[top:bottom, left:right, :3]
    mask, fixed = np.zeros(region.shape[:2], np.uint8), np.round((pixels - (left, top)) * 16).astype(np.int32)
    cv2.polylines(mask, [fixed], False, 255, max(round(width * plan.px), 1), cv2.LINE_AA, 4)
    alpha = mask / np.float32(255) * (cover * (1 + paint.clouds(rng, mask.shape, 5) * (0.06 if cover > 0.5 else 0.3)))
    alpha = (alpha if cover > 0.5 else paint.blurred(alpha, rng.uniform(0, 0.03) * plan.px)).clip(0, 1)[..., None]
    colour = np.array(style.pens[pen])
    region[:] = region * (1 - alpha) + alpha * (colour if style.opaque else region * colour / 255)


def _stroke(rng: Random, style: Style, edge: Edge) -> Array:
    start, end = edge_ends([edge])[0]
    along = (end - start) * 3**0.5
    start, end = (at + along * way * rng.uniform(-0.03, style.overshoot) for at, way in ((start, -1), (end, 1)))
    steps = np.linspace(0, 1, 14)
    off = sum(rng.gauss(0, style.wobble / (1 + n * 0.6)) * np.cos(steps * n * math.pi) for n in range(4))
    return start + steps[:, None] * (end - start) + np.outer(off, (-along[1], along[0]))


def _signature(rng: Random, pen: str, manner: float, cell: Cell) -> list[Array]:
    """A player's own initials, cross or scrawl, a little different each time."""
    hand, steps = Random(f"{pen}{manner}"), np.linspace(-1, 1, 60)
    if manner < 0.2:
        paths = [np.array([(-0.7, -0.7), (0.7, 0.7)]), np.array([(-0.7, 0.7), (0.7, -0.7)])]
    elif manner < 0.55:
        paths = [
            np.array([(hand.uniform(-0.4, 0.4) + x, y) for y in hand.sample([-0.7, -0.6, 0, 0.6, 0.7], 4)])
            for x in (-0.4, 0.4)
        ]
    else:
        loops, height = hand.uniform(4, 11), hand.uniform(0.3, 0.7)
        paths = [np.column_stack([steps * 0.75 + 0.25 * np.cos(steps * loops), height * np.sin(steps * loops)])]
    turn, at = (
        rotation(rng.uniform(0, math.tau)),
        np.add(hexgrid.position(cell), (rng.gauss(0, 0.03), rng.gauss(0, 0.03))),
    )
    size = rng.uniform(0.18, 0.3)
    return [path @ turn * size + at for path in paths]


def inked(style: Style, sheet: Sheet, erased: dict[Edge, str], px: int, dice: Dice) -> Plan:
    rng = dice("sheet")
    plan, manner, fine = _printed(rng, style, sheet, px), rng.random(), rng.uniform(0.5, 1)
    widths = {pen: style.pen_width * rng.uniform(0.8, 1.2) for pen in style.pens}
    for edge, pen in erased.items():
        rng = dice((edge, pen))
        _ink(plan, rng, style, _stroke(rng, style, edge), pen, widths[pen], style.ghost * rng.uniform(0.4, 1))
    for edge, pen in sheet.strokes.items():
        u = (rng := dice((edge, pen))).uniform
        _ink(plan, rng, style, _stroke(rng, style, edge), pen, widths[pen] * u(0.85, 1.15), u(0.8, 1))
    for cell, pen in sheet.signed.items():
        for path in _signature(rng := dice(cell), pen, manner, cell):
            _ink(plan, rng, style, path, pen, min(widths[pen] * fine, 0.06), rng.uniform(0.8, 1))
    return plan


def photograph(
    rng: Random, props: Props, style: Style, sheet: Sheet, erased: dict[Edge, str], shadow: bool = False
) -> tuple[Array, Truth]:
    view = View.any(rng, sheet.cells)
    plan = inked(style, sheet, erased, view.px, lambda _: rng)
    canvas = view.table(rng, props)
    view.lay(canvas, plan.rgba, plan.px)
    if shadow:
        view.shade(canvas, rng, sheet.cells)
    tiles = [
        {
            "center": view.centre(cell),
            "cell": cell,
            "edges": [sheet.strokes.get(edge) for edge in sides(cell)],
            "signed": sheet.signed.get(cell),
            "colour": sheet.printed.get(cell),
        }
        for cell in sheet.cells
    ]
    return view.photograph(canvas, rng), {"game": "beerush", "tiles": tiles, "shadow": shadow}


def beerush_photo(rng: Random, props: Props) -> tuple[Array, Truth]:
    style = Style.any(rng)
    sheet, erased = played(rng, style, rng.choice([rng.randint(0, 60), *[rng.randint(60, 700)] * 5]))
    return photograph(rng, props, style, sheet, erased, rng.random() < SHADOWED)
