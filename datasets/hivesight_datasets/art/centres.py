"""Many ways to print the middle of a Honeycombs tile: the four powers, and what a tile with none bears there.

The rules give only the ideas, so each idea is drawn as widely as it can be without running into another: any face or
figure is the robber, any winged insect the bee, any arrow the arrow.
"""

import math
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art import insects, powers, symbols
from hivesight_datasets.art.editions import any_word
from hivesight_datasets.art.glyph import (
    GLYPH_PX,
    Colour,
    any_ink,
    framed,
    hsv,
    one_ink,
    outlined,
    over,
    shrunk,
    stencil,
)
from hivesight_datasets.art.library import Library
from hivesight_datasets.art.sketch import WHITE, Manner, Sketch
from hivesight_vision.arrays import Array

_MANNERS: list[Manner] = ["flat", "flat", "outlined", "outlined", "line", "silhouette"]
_TIMES = "\N{MULTIPLICATION SIGN}"
_DOUBLES = ["2X", "2X", "2X", "2X", "2x", "2x", "x2", "X2", f"2{_TIMES}", f"{_TIMES}2"]
_WORDS = ["honey", "bee", "buzz", "combs", "hive", "honeycombs", "honey combs", "sweet", "play", "queen", "game"]


def _sketch(rng: Random) -> Sketch:
    return Sketch(rng.choice(_MANNERS), hsv(rng.uniform(0, 360), rng.random() * 0.6, 0.12), rng.uniform(1.8, 5))


def _finished(rng: Random, sketch: Sketch) -> Array:
    return one_ink(sketch.glyph(), any_ink(rng)) if sketch.manner in ("line", "silhouette") else sketch.glyph()


def _icon(rng: Random, library: Library, idea: str) -> Array:
    """Each icon set is as likely as the next, so that the large ones do not set the style."""
    return rng.choice(rng.choice(library.kindred[idea])).glyph(any_ink(rng))


def _robber(rng: Random, library: Library) -> Array:
    sketch, way = _sketch(rng), rng.random() if library.kindred else 1
    if way < 0.2:
        return _icon(rng, library, "villain")
    if way < 0.5:
        face = _icon(rng, library, "face")
        if way < 0.27:
            return face
        powers.mask(sketch := Sketch("flat"), rng, 42)
        return over(np.roll(shrunk(sketch.glyph(), rng.uniform(0.7, 0.95)), rng.randint(-9, 2), 0), face)
    (powers.burglar if rng.random() < 0.25 else powers.robber)(sketch, rng)
    return _finished(rng, sketch)


def _bee(rng: Random, library: Library) -> Array:
    sketch, way = _sketch(rng), rng.random() if library.kindred else 1
    if way < 0.35:
        return rng.choice(library.ideas["bee"]).glyph(any_ink(rng))
    if rng.random() < 0.12:
        insects.queen(sketch := Sketch("silhouette", weight=1.5), rng)
    else:
        symbols.DRAWINGS["bee"](sketch, rng)
    return _finished(rng, sketch)


def _arrow(rng: Random, library: Library) -> Array:
    if library.kindred and (way := rng.random()) < 0.5:
        if way < 0.25:
            return _icon(rng, library, "round arrow")
        return _on_plate(rng, _icon(rng, library, "arrow"), _plate(rng, 0), rng.choice(["ring", "knocked out"]))
    powers.arrow(sketch := _sketch(rng), rng)
    return _finished(rng, sketch)


def _lettered(rng: Random, library: Library, text: str) -> Array:
    glyph, way = library.lettering(rng, text, any_ink(rng)), rng.random()
    if way < 0.2:
        fill = rng.choice([WHITE, hsv(rng.uniform(0, 60), 0.9, 1)])
        glyph = outlined(stencil(shrunk(glyph, 0.92)[..., 3], fill), any_ink(rng), rng.randint(1, 4))
    slant, tall = rng.choice([0, 0, rng.uniform(0, 0.3)]), rng.uniform(0.85, 1.35)
    return framed(cv2.warpAffine(glyph, np.array([[1, -slant, 40], [0, tall, 0]]), (GLYPH_PX + 40,) * 2))


def _word(rng: Random, library: Library) -> Array:
    word = rng.choice([any_word(rng), rng.choice([str.upper, str.title, str.lower])(rng.choice(_WORDS))])
    if len(word) < 8 or rng.random() < 0.65:
        return _lettered(rng, library, word)
    ink, font = any_ink(rng), rng.random()
    lines = [library.lettering(Random(font), part, ink) for part in (word[:5], word[5:].strip())]
    return framed(np.vstack([line[line[..., 3].any(1) | np.roll(line[..., 3].any(1), 4)] for line in lines]))


def _plate(rng: Random, corners: int) -> Array:
    """The alpha of a disc, for 0 `corners`, or of a polygon, or from 10 corners up of a star."""
    turns = np.arange(corners or 48) * math.tau / (corners or 48) + rng.choice([0, math.pi / 2])
    reach = np.where((corners >= 10) & (np.arange(len(turns)) % 2 == 1), rng.uniform(0.72, 0.88), 1) * 0.47
    points = (np.column_stack([np.cos(turns), np.sin(turns)]) * reach[:, None] + 0.5) * GLYPH_PX
    alpha = np.zeros((GLYPH_PX, GLYPH_PX), np.uint8)
    cv2.fillPoly(alpha, [np.round(points * 16).astype(np.int32)], 255, cv2.LINE_AA, 4)
    return alpha


def _pale(rng: Random) -> Colour:
    return rng.choice([WHITE, hsv(rng.uniform(35, 55), rng.random(), 0.97), hsv(rng.uniform(0, 360), 0.35, 0.95)])


def _on_plate(rng: Random, glyph: Array, plate: Array, way: str) -> Array:
    inner, ink = shrunk(glyph, rng.uniform(0.58, 0.82)), any_ink(rng)
    if way == "knocked out":
        return over(one_ink(inner, _pale(rng)), stencil(plate, ink))
    rim = stencil(plate - cv2.erode(plate, np.ones((3, 3), np.uint8), iterations=rng.randint(1, 5)), ink)
    if way == "ring":
        return over(inner, rim)
    filled = stencil(plate, _pale(rng))
    return over(inner, over(rim, filled) if way == "rimmed" else filled)


def centres(rng: Random, library: Library, bee: Array | None) -> dict[str, Array]:
    """The four powers and "word", which is all that a plain tile bears. `bee` is the edges' own, if they have one."""
    glyphs = {
        "double": _lettered(rng, library, rng.choice(_DOUBLES)),
        "steal": _robber(rng, library),
        "extra": _arrow(rng, library),
        "wild": bee if bee is not None and rng.random() < 0.4 else _bee(rng, library),
        "word": _word(rng, library),
    }
    if rng.random() < 0.15:
        ink = any_ink(rng)
        glyphs = {name: one_ink(glyph, ink) for name, glyph in glyphs.items()}
    if rng.random() < 0.35:
        glyphs["word"] = np.zeros_like(glyphs["word"])
    share, seed, alike = rng.choice([0, 0.3, 0.5, 1]), rng.random(), rng.random() < 0.6
    for name, glyph in glyphs.items():
        if rng.random() < share:
            own = Random(seed) if alike else rng
            way = own.choice(["ring", "ring", "filled", "rimmed", "rimmed", "knocked out"])
            glyphs[name] = _on_plate(own, glyph, _plate(own, own.choice([0, 0, 0, 0, 6, 6, 16, 24])), way)
    return glyphs
