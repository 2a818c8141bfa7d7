"""Photos of Radioactive Bees from seeded random games, each in a style of its own, with their truth."""

import math
from dataclasses import dataclass
from random import Random
from typing import get_args

import cv2
import numpy as np

from hivesight_datasets.art import symbols
from hivesight_datasets.art.glyph import Colour, hsv
from hivesight_datasets.art.sketch import Manner, Sketch
from hivesight_datasets.scene import paint
from hivesight_datasets.scene.camera import placement, rotation
from hivesight_datasets.scene.flat import SHADOWED, Plan, View, circle
from hivesight_datasets.scene.stage import Props, Truth
from hivesight_rules import hexgrid
from hivesight_rules.edition import usual_edition
from hivesight_rules.radioactive_bees.game import BeesGame
from hivesight_rules.radioactive_bees.layers import Laid, Layers
from hivesight_vision.arrays import Array
from hivesight_vision.printed.cellshape import CORNERS, positions

# Hue, saturation and value, before each style's own shift.
_OWNERS = {
    "red": (358, 0.76, 0.82),
    "orange": (28, 0.82, 0.93),
    "yellow": (52, 0.78, 0.93),
    "green": (125, 0.65, 0.65),
    "cyan": (182, 0.7, 0.72),
    "blue": (218, 0.72, 0.8),
    "purple": (280, 0.6, 0.68),
    "pink": (328, 0.5, 0.93),
    "black": (230, 0.08, 0.2),
    "white": (50, 0.03, 0.95),
}
_APART = 75  # in RGB: a maker picks colours that players can tell apart
_REACH = 4.6
_LITTERED = 0.05  # the share of photos with a die or the like on the board


def _apart(first: Colour, second: Colour) -> bool:
    return math.dist(first, second) > _APART


@dataclass(frozen=True)
class Style:
    board: Colour
    margin: Colour | None  # None where the board ends with its cells
    lines: Colour
    line_width: float  # pitches, as are all lengths
    owners: dict[str, Colour]
    thickness: float
    gap: float  # round each tile
    outline: Colour | float  # a colour, or a share of the tile's own
    outline_width: float
    seams: float  # how clearly lines part a tile's cells, from 0 to 1
    bee: Array
    bee_size: float  # its radius
    ring: Colour
    ring_manner: str  # "round" the bee, "edged" likewise, or small "hoops" or "beads" beside it
    ring_step: float
    play: float = 0  # how loosely the tiles lie

    @classmethod
    def any(cls, rng: Random, props: Props) -> "Style":
        u = rng.uniform
        board = rng.choice([hsv(u(35, 55), u(0.08, 0.4), u(0.75, 0.97)), hsv(u(0, 360), u(0, 0.5), u(0.15, 0.9))])
        ring = rng.choice([(250, 250, 245), (250, 250, 245), (20, 20, 20), hsv(u(45, 110), u(0.6, 0.9), u(0.9, 1))])
        owners: dict[str, Colour] = {}
        for name, (hue, saturation, value) in rng.sample(sorted(_OWNERS.items()), len(_OWNERS)):
            colour = hsv(hue + u(-7, 7), saturation * u(0.85, 1.15), value * u(0.88, 1.08))
            if all(_apart(colour, other) for other in (board, ring, *owners.values())):
                owners[name] = colour
        symbols.bee(sketch := Sketch(rng.choice(get_args(Manner)), (25, 20, 15), u(2.5, 4.5)), rng)
        icons = props.library.ideas.get("bee")
        bee, step = (
            rng.choice(icons).glyph((25, 20, 15)) if icons and rng.random() < 0.4 else sketch.glyph(),
            u(0.045, 0.07),
        )
        if bee[..., :3][bee[..., 3] > 128].max(initial=0) < 90 and len(owners) > 1:
            owners.pop("black", None)
        manner = rng.choice(["round", "round", "round", "edged", "hoops", "beads"])
        return cls(
            board=board,
            margin=rng.choice([board, board, None, hsv(u(0, 360), u(0, 0.6), u(0.15, 0.9))]),
            lines=hsv(u(20, 50), u(0, 0.5), u(0.1, 0.4) if max(board) > 135 else u(0.7, 0.95)),
            line_width=u(0.015, 0.06),
            owners=dict(list(owners.items())[: rng.choice([1, 2, 2, 3, 3, 4, 4])]),
            thickness=rng.choice([0, u(0.02, 0.06), u(0.04, 0.1)]),
            gap=rng.choice([0, u(0.005, 0.04)]),
            outline=u(0.3, 0.65) if rng.random() < 0.5 else rng.choice([(25, 22, 20), (240, 238, 230)]),
            outline_width=u(0.015, 0.05),
            seams=rng.choice([0, 0, u(0.08, 0.25)]),
            bee=bee,
            bee_size=u(0.17, 0.26) if manner in ("hoops", "beads") else u(0.15, min(0.45 - 3.6 * step, 0.26)),
            ring=ring,
            ring_manner=manner,
            ring_step=step,
        )


def played(rng: Random, players: int) -> Layers:
    """The board at some moment of a game, as often as not just before a round's last tile."""
    edition = usual_edition().bees
    game, moments = BeesGame(edition, players), []
    while not game.finished:
        moments.append((len(game.rounds), [(laid, laid.tile.rings) for laid in game.layers.laid]))
        game.play(rng.choice(game.moves() or [None]))
    ends = [
        laid for (number, laid), (after, _) in zip(moments, [*moments[1:], (0, [])], strict=True) if after != number
    ]
    layers = Layers(edition)
    for laid, rings in rng.choice(ends if rng.random() < 0.5 else [laid for _, laid in moments]):
        laid.tile.rings = rings
        layers.lay(laid.tile, laid.cells)
    return layers


def printed_board(rng: Random, style: Style, layers: Layers, px: int) -> Plan:
    plan = Plan(_REACH, px)
    if style.margin:
        hexagon, square = circle((0, 0), rng.uniform(4.15, 4.55), 6), circle((0, 0), 5.6, 4) @ rotation(math.pi / 4)
        plan.fill(rng.choice([hexagon, hexagon, square, circle((0, 0), 4)]), style.margin)
    for cell in layers.top:
        plan.fill(CORNERS + hexgrid.position(cell), style.board)
    for cell in layers.top:
        plan.line(CORNERS + hexgrid.position(cell), style.line_width, style.lines, closed=True)
    return plan


def _rings(plan: Plan, rng: Random, style: Style, at: Array, count: int) -> None:
    start, width = rng.uniform(0, math.tau), style.ring_step * 0.42
    for ring in range(count):
        if style.ring_manner in ("round", "edged"):
            path = circle(at, style.bee_size + style.ring_step * (ring + 0.6))
            if style.ring_manner == "edged":
                plan.line(path, width * 1.5, np.array(style.ring) * 0.35, closed=True)
            plan.line(path, width * (0.8 if style.ring_manner == "edged" else 1), style.ring, closed=True)
        else:
            path = circle(at + rotation(start + ring * 0.62)[:, 0] * (style.bee_size + 0.11), style.ring_step * 0.85)
            plan.line(path, 0.022, style.ring, closed=True) if style.ring_manner == "hoops" else plan.fill(
                path, style.ring
            )


def _tile(plan: Plan, rng: Random, style: Style, laid: Laid) -> None:
    colour = np.array(list(style.owners.values())[laid.tile.player]) * rng.uniform(0.97, 1.02)
    mask = np.zeros(plan.rgba.shape[:2], np.uint8)
    places = positions(laid.cells) + ([rng.gauss(0, style.play) for _ in "xy"] if style.play else 0)
    for at in places:
        paint.fill(mask, plan.pixels(CORNERS * 1.005 + at), 255)
    x, y, width, height = cv2.boundingRect(mask)
    window = np.s_[y - 2 : y + height + 2, x - 2 : x + width + 2]
    depth = cv2.distanceTransform(mask[window] // 128, cv2.DIST_L2, 5)[..., None] - style.gap * plan.px
    seams = np.zeros_like(mask)
    cv2.polylines(seams, [*plan.pixels(CORNERS + places[:, None]).astype(np.int32)], True, 1, plan.px // 60 + 1)
    outline = colour * style.outline if isinstance(style.outline, float) else np.array(style.outline)
    inner = (depth - style.outline_width * plan.px).clip(0, 1)
    face = inner * colour * (1 - style.seams * seams[window][..., None]) + (1 - inner) * outline
    np.copyto(
        plan.rgba[window], np.dstack([face.clip(0, 255), depth.clip(0, 1) * 255]).astype(np.uint8), where=depth > 0
    )
    at = places[0]
    rgb, (x, y) = plan.rgba[window][..., :3].astype(np.float32), plan.pixels(at) - (x - 2, y - 2)
    side = max(round(2 * style.bee_size * plan.px), 8)
    bee = cv2.resize(style.bee, (side, side), interpolation=cv2.INTER_AREA)
    paint.paste(rgb, bee, placement(x, y, rng.uniform(0, math.tau), 1, bee.shape))
    plan.rgba[window][..., :3] = rgb
    _rings(plan, rng, style, at, laid.tile.rings)


def lay_board(canvas: Array, rng: Random, view: View, style: Style, layers: Layers) -> None:
    view.lay(canvas, printed_board(rng, style, layers, view.px).rgba, view.px)


def lay_tiles(canvas: Array, rng: Random, view: View, style: Style, tiles: list[Laid], side: float) -> None:
    """`side` is how bright their walls are."""
    px = view.px
    for layer in sorted({laid.layer for laid in tiles}):
        plan = Plan(3.8, px)
        for laid in tiles:
            if laid.layer == layer:
                _tile(plan, rng, style, laid)
        if style.thickness:
            shadow = np.zeros_like(plan.rgba)
            shadow[..., 3] = paint.blurred(plan.rgba[..., 3], style.thickness * px * 0.6) * 0.6
            view.lay(
                canvas, np.roll(shadow, int(style.thickness * px * 0.5), (0, 1)), px, (layer - 1) * style.thickness
            )
            walls = cv2.multiply(plan.rgba, (side, side, side, 1))
            for share in (0, 0.33, 0.67):
                view.lay(canvas, walls, px, (layer - 1 + share) * style.thickness)
        view.lay(canvas, plan.rgba, px, layer * style.thickness)


def photograph(
    rng: Random, props: Props, style: Style, layers: Layers, shadow: bool = False, thing: bool = False
) -> tuple[Array, Truth]:
    """With `thing`, something that is no bee lies on a cell that has none."""
    view = View.any(rng, list(layers.top))
    canvas, side = view.table(rng, props), rng.uniform(0.45, 0.8)
    lay_board(canvas, rng, view, style, layers)
    lay_tiles(canvas, rng, view, style, layers.laid, side)
    bees, names = layers.bees(), list(style.owners)
    under = rng.choice([cell for cell in layers.top if cell not in bees]) if thing else None
    if under:
        view.drop_thing(canvas, rng, under, layers.height(under) * style.thickness)
    if shadow:
        view.shade(canvas, rng, list(layers.top))
    tiles = [
        {
            "center": view.centre(cell, layers.height(cell) * style.thickness),
            "cell": cell,
            "owner": names[top.tile.player] if top else None,
            "bee": cell in bees,
            "rings": bees[cell].rings if cell in bees else 0,
            "part_of": layers.laid.index(top) if top else None,
        }
        for cell, top in layers.top.items()
    ]
    truth = {"game": "radioactive-bees", "tiles": tiles, "rings": style.ring_manner, "shadow": shadow, "thing": under}
    return view.photograph(canvas, rng), truth


def radioactive_bees_photo(rng: Random, props: Props) -> tuple[Array, Truth]:
    style = Style.any(rng, props)
    layers = played(rng, len(style.owners))
    return photograph(rng, props, style, layers, rng.random() < SHADOWED, rng.random() < _LITTERED)
