"""Editions that no shop sells: any colour, any material, any picture. They keep the models from leaning on one look."""

from dataclasses import replace
from random import Random

import numpy as np

from hivesight_datasets.art import symbols
from hivesight_datasets.art.centres import centres
from hivesight_datasets.art.editions import HiveEdition, HoneycombsEdition, Mould
from hivesight_datasets.art.finishes import any_finish, wedge
from hivesight_datasets.art.glyph import Colour, any_colour, any_ink, badged, hsv, one_ink, outlined, stencil
from hivesight_datasets.art.library import Library
from hivesight_datasets.art.sketch import BLACK, WHITE
from hivesight_vision.arrays import Array

_LETTERS = "QSBGAMLP"
_DARK = 110  # a ground whose mean is below this needs pale ink


def _any_stock(rng: Random, mould: Mould) -> Mould:
    """The mould as it is, or flat card, or a sawn or 3D-printed slab with sharp edges."""
    u = rng.uniform
    card = Mould(u(0.02, 0.11), u(0.005, 0.12), u(0.006, 0.02), u(0, 0.5), 0)
    slab = Mould(u(0.2, 0.75), u(0.005, 0.08), u(0.008, 0.04), u(0, 0.4), rng.choice([0, u(0, 2)]))
    return rng.choices([mould, card, slab], [2, 1, 1])[0]


def _bright(rng: Random) -> Colour:
    return hsv(rng.uniform(0, 360), rng.uniform(0.45, 1), rng.uniform(0.4, 1))


def with_any_centres(rng: Random, library: Library, edition: HoneycombsEdition, named: bool) -> HoneycombsEdition:
    room = 2 * (edition.inset - edition.size * 0.42)
    size = min(rng.uniform(0.3, 0.72), room * 1.05)
    return replace(
        edition,
        glyphs=edition.glyphs | centres(rng, library, edition.glyphs["bee"] if named else None),
        centre_size=size,
        word_size=rng.choice([size, min(rng.uniform(0.4, 0.9), room * 1.2)]),
    )


def _for_dark_ground(rng: Random, glyphs: dict[str, Array]) -> dict[str, Array]:
    pale, way = hsv(rng.uniform(30, 60), rng.uniform(0, 0.8), rng.uniform(0.8, 1)), rng.random()
    if way < 0.4:
        return {name: one_ink(glyph, pale) for name, glyph in glyphs.items()}
    if way < 0.55:
        return {name: badged(glyph, pale, False) for name, glyph in glyphs.items()}
    # Full colour shows well enough as it is, and dark ink needs a pale edge.
    return {
        name: glyph if way < 0.8 and _shows_on_black(glyph) else outlined(glyph, pale, 2)
        for name, glyph in glyphs.items()
    }


def _shows_on_black(glyph: Array) -> bool:
    return bool((glyph[..., :3].max(2) * (glyph[..., 3] / 255)).sum() > glyph[..., 3].sum() * 0.55)


def unusual_honeycombs(rng: Random, edition: HoneycombsEdition) -> HoneycombsEdition:
    u = rng.uniform
    honey, black = hsv(u(30, 52), u(0.4, 0.95), u(0.7, 1)), hsv(u(0, 360), u(0, 0.6), u(0.05, 0.28))
    plastic = rng.choice([edition.plastic, edition.plastic, honey, black, any_colour(rng)])
    glyphs = _for_dark_ground(rng, edition.glyphs) if np.mean(plastic) < _DARK else edition.glyphs
    wedges = {}
    if np.mean(plastic) >= _DARK and rng.random() < 0.25:
        hub, vivid = rng.choice([0, u(0.15, 0.35)]), u(0.15, 0.75)
        wedges = {name: wedge(hsv(u(0, 360), vivid * u(0.6, 1), u(0.75, 1)), hub) for name in symbols.DRAWINGS}
    size = edition.size * rng.choice([1, 1, 1, u(0.8, 1), u(1, 1.2)])
    finish, mould = any_finish(rng, plastic), _any_stock(rng, edition.mould)
    return replace(edition, plastic=plastic, glyphs=glyphs, wedges=wedges, size=size, finish=finish, mould=mould)


def repainted(rng: Random, edition: HiveEdition) -> HiveEdition:
    """Some insects, or all, in paint of any colour, so that their shapes have to count."""
    glyphs = dict(edition.glyphs)
    for letter in rng.sample(_LETTERS, rng.choice([1, 2, 3, 4, 8])):
        paint = _bright(rng) if rng.random() < 0.88 else hsv(0, 0, rng.uniform(0.35, 0.7))
        glyphs |= {side + letter: stencil(glyphs[side + letter][..., 3], paint) for side in "wb"}
    return replace(edition, glyphs=glyphs)


def unusual_hive(rng: Random, edition: HiveEdition) -> HiveEdition:
    """The usual insects on tiles of another make."""
    u = rng.uniform
    pale = rng.choice([hsv(0, 0, u(0.8, 1)), hsv(u(25, 45), u(0.2, 0.5), u(0.7, 0.95)), hsv(u(0, 360), u(0, 0.4), 0.9)])
    dark = rng.choice([edition.plastic["b"], hsv(u(5, 35), u(0.3, 0.8), u(0.15, 0.4)), hsv(u(0, 360), u(0, 1), 0.3)])
    plastic, seed = {"w": pale, "b": dark}, rng.random()
    finishes = {side: any_finish(Random(seed), colour) for side, colour in plastic.items()}
    mould = _any_stock(rng, edition.mould)
    return replace(edition, plastic=plastic, finishes=finishes, mould=mould, size=u(1, 1.85))


def _picture(rng: Random, library: Library, way: str) -> Array:
    pools = library.kindred["face"] if rng.random() < 0.35 else library.unrelated
    glyph = rng.choice(rng.choice(pools)).glyph(BLACK if way != "full colour" else any_ink(rng), 128)
    if way == "one ink":
        return one_ink(glyph, _bright(rng))
    if way == "solid":  # a silhouette, with its darker lines left bare
        lines = one_ink(glyph, BLACK)[..., 3]
        bare = lines if lines.sum() < glyph[..., 3].sum() * 0.6 else glyph[..., 3] - lines
        return stencil(glyph[..., 3] - bare, _bright(rng))
    if way == "knocked out":
        disc = badged(one_ink(glyph, BLACK), WHITE, False)
        return stencil(disc[..., 3] * (disc[..., 0] / 255), _bright(rng))
    return badged(glyph, any_colour(rng), rng.random() < 0.3) if rng.random() < 0.3 else glyph


def home_made_hive(rng: Random, library: Library, edition: HiveEdition) -> HiveEdition:
    """Any eight pictures in place of the insects, often as large as the tile."""
    edition, glyphs = unusual_hive(rng, edition), {}
    if library.unrelated:
        way = rng.choice(["one ink", "solid", "knocked out", "full colour"])
        pictures = {letter: _picture(rng, library, way) for letter in _LETTERS}
        glyphs = {side + letter: picture for letter, picture in pictures.items() for side in "wb"}
    plastic = edition.plastic if rng.random() < 0.75 else {side: any_colour(rng) for side in "wb"}
    finishes = edition.finishes if rng.random() < 0.6 else {}
    size = rng.uniform(1.2, 2.1)
    return replace(edition, glyphs=glyphs or edition.glyphs, plastic=plastic, finishes=finishes, size=size)
