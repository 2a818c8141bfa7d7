"""A plain, clearly printed edition in our own drawings, for the sample photo, the benchmarks and the tests."""

from dataclasses import replace
from random import Random

from hivesight_datasets.art import powers, symbols
from hivesight_datasets.art.editions import HoneycombsEdition, Mould
from hivesight_datasets.art.library import Library
from hivesight_datasets.art.sketch import Sketch
from hivesight_datasets.scene import layouts, photos
from hivesight_datasets.scene.stage import Arrangement, Props, Truth, render
from hivesight_rules.honeycombs.comb import Mode
from hivesight_vision.arrays import Array

_PEN = (40, 25, 15)


def sample_edition(seed: int = 3) -> HoneycombsEdition:
    rng, glyphs = Random(seed), {}
    for name, drawing in (symbols.DRAWINGS | {"steal": powers.robber, "extra": powers.arrow}).items():
        drawing(sketch := Sketch("outlined", _PEN), rng)
        glyphs[name] = sketch.glyph()
    glyphs |= {"wild": glyphs["bee"], "double": Library().lettering(rng, "2X", _PEN)}
    return HoneycombsEdition(Mould(0.3, 0.1, 0.05, 0.3, 0), (240, 232, 208), glyphs, size=0.44, inset=0.57)


def sample_table(rng: Random, tiles: int, leftovers: int, size: tuple[int, int]) -> tuple[Array, Truth]:
    """An RGB picture of a comb with one mismatch."""
    comb = layouts.comb(rng, tiles, mismatches=1, powers=0.2)
    grid = replace(layouts.Grid.around(rng, [tile.cell for tile in comb if tile.cell], 0), gap=0.03)
    laid = layouts.scatter(rng, [grid.lay(rng, tile) for tile in comb], layouts.leftovers(rng, leftovers), 2.9)
    scene = Arrangement(sample_edition(), laid, grid, photos.framing(laid, size, 25, 0.98, 1.2), 0, 0)
    rgb, truth = render(rng, scene, Props(Library(), []))
    return rgb, truth | {"score": photos.true_score(laid, Mode.WORKER_BEE)}
