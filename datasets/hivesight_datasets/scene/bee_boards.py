"""Small boards of Radioactive Bees, for training. Nobody knows its colours or its print, so they may be any."""

import math
from dataclasses import replace
from random import Random

import numpy as np

from hivesight_datasets.art.glyph import Colour, any_colour, hsv
from hivesight_datasets.scene import faults, paint
from hivesight_datasets.scene.bee_cells import any_bee
from hivesight_datasets.scene.flat import Plan, View, circle
from hivesight_datasets.scene.radioactive_bees import Style, lay_tiles, printed_board
from hivesight_datasets.scene.sheets import spoil
from hivesight_datasets.scene.stage import Props, Truth
from hivesight_rules.beerush.sheet import edges_of
from hivesight_rules.edition import usual_edition
from hivesight_rules.hexgrid import Cell
from hivesight_rules.radioactive_bees.layers import Layers, Tile, cells_of
from hivesight_vision.arrays import Array
from hivesight_vision.printed.cellshape import CORNERS, positions

_APART = 60  # in RGB, between any two colours of a box


def _palette(rng: Random, board: Colour, count: int) -> dict[str, Colour]:
    colours, u = [board], rng.uniform
    while len(colours) <= count:
        colour = hsv(u(0, 360), rng.choice([u(0.4, 0.95)] * 4 + [u(0.15, 0.5), u(0, 0.1)]), u(0.02, 1) ** 0.45)
        colours += [colour] * all(math.dist(colour, other) > _APART for other in colours)
    return {str(number): colour for number, colour in enumerate(colours[1:])}


def _any_style(rng: Random, props: Props) -> Style:
    """An ordinary one, of which each part may be swapped for any other."""
    style, u = Style.any(rng, props), rng.uniform
    if rng.random() < 0.45:
        board = rng.choice([style.board, any_colour(rng), hsv(u(35, 55), u(0.4, 0.9), u(0.7, 1))])
        margin = rng.choice([board, board, None, any_colour(rng)])
        style = replace(style, board=board, margin=margin, owners=_palette(rng, board, rng.choice([2, 2, 3, 4])))
    others: dict[str, object] = {
        "bee": any_bee(rng, props.library),
        "ring": any_colour(rng),
        "lines": any_colour(rng),
        "line_width": u(0.01, 0.12),
        "outline": rng.choice([any_colour(rng), u(0.6, 1.3)]),
        "outline_width": u(0, 0.1),
        "thickness": u(0, 0.15),
        "seams": u(0, 0.5),
        "play": u(0, 0.035),
    }
    return replace(style, **{name: each for name, each in others.items() if rng.random() < 0.25})  # type: ignore[arg-type]


def _laid(rng: Random, players: int) -> Layers:
    """Any shapes in turn, mostly as low as they fit. Playing a whole game would take longer than drawing it."""
    layers, shapes, rings = Layers(edition := usual_edition().bees), sorted(edition.shapes), rng.randint(0, 4)
    for turn in range(rng.choice([rng.randint(0, 5), rng.randint(2, 14), rng.randint(8, 24), rng.randint(14, 34)])):
        ways = [(layer, shape, way, bee) for shape in shapes for layer, way, bee in layers.places(shape)]
        if ways:
            _, shape, way, bee = rng.choices(ways, [0.002**layer for layer, *_ in ways])[0]
            tile = Tile(turn % players, shape, rng.choice([0, rng.randint(0, rings)]))
            layers.lay(tile, cells_of(edition.shapes[shape], bee, way))
    return layers


def _decorate(plan: Plan, rng: Random, style: Style, cells: list[Cell]) -> None:
    """The board's cells may differ in shade, or bear an ornament."""
    kind, size, shades = rng.random(), rng.uniform(0.03, 0.3), [rng.uniform(0.8, 1.1) for _ in range(3)]
    for (q, r), at in zip(cells, positions(cells), strict=True):
        if kind < 0.08:
            plan.fill(CORNERS * (1 - style.line_width) + at, np.multiply(style.board, shades[(q - r) % 3]).clip(0, 255))
        elif kind < 0.12:
            plan.line(CORNERS * (0.95 - size) + at, style.line_width / 2, style.lines, closed=True)
        elif kind < 0.16:
            plan.fill(circle(at, size), np.multiply(style.board, shades[0] - 0.12))


def any_board(rng: Random, props: Props) -> tuple[Array, Truth]:
    u, style = rng.uniform, _any_style(rng, props)
    layers, colours = _laid(rng, len(style.owners)), [*style.owners.values(), style.board]
    cells = list(layers.top)
    view = View.any(rng, cells, (int(math.exp(u(6, 6.5))),) * 2)
    canvas, plan = (
        np.full((*view.camera.size, 3), any_colour(rng), np.float32),
        printed_board(rng, style, layers, view.px),
    )
    paint.scale(canvas, 1 + paint.clouds(rng, canvas.shape, rng.randint(3, 90)) * u(0, 0.2))
    _decorate(plan, rng, style, cells)
    view.lay(canvas, plan.rgba, view.px)
    lay_tiles(canvas, rng, view, style, layers.laid, u(0.3, 0.9))
    for cell in rng.sample(cells, rng.choice([0] * 6 + [1, 2])):
        view.drop_thing(canvas, rng, cell, layers.height(cell) * style.thickness)
    paint.scale(canvas, 1 + paint.clouds(rng, canvas.shape, rng.randint(3, 120)) * rng.choice([0, 0, u(0, 0.06)]))
    spoil(canvas, rng, view, cells)
    if rng.random() < 0.1:
        faults.flash(canvas, rng, np.array(view.centre(rng.choice(cells))), view.camera.radius * u(0.4, 1.5))
    level = np.quantile([*map(layers.height, cells)], u(0.1, 0.9)) * style.thickness  # at which the reader's grid lies

    def truth(first: Cell, second: Cell) -> Truth:
        (q, r), top = np.add(first, second).tolist(), layers.top.get(first)
        player = -1 if first != second else top.tile.player if top else len(colours) - 1
        between = "joined" if top and top is layers.top.get(second) else "apart"
        holds = between if first != second else "tile" if top else "nothing"
        centre = view.centre((q / 2, r / 2), level)
        return {
            "site": (q, r),
            "center": centre,
            "holds": holds,
            "ink": player,
            "colour": np.rint(colours[player]).tolist(),
        }

    tiles = [truth(*pair) for pair in [*edges_of(cells), *zip(cells, cells, strict=True)]]
    image = view.photograph(canvas, rng)
    image = faults.dimmed(image, rng) if rng.random() < 0.05 else image
    return image, {"tiles": tiles, "gaps": [], "decoys": [], "subject": "boards", "quality": rng.randint(60, 95)}
