"""Icons and lettering from the fetched sources."""

import json
import re
from collections import defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hivesight_datasets import sources
from hivesight_datasets.art.glyph import GLYPH_PX, Colour, framed, rasterise, stencil
from hivesight_vision.arrays import Array

# Icon names that picture each idea. Single letters are Hive's insects.
_IDEAS = {
    "flower": r"(cherry-)?blossom|daisy|sunflower(-\d)?|hibiscus|tulip|rosette|flower(-outline|-fill|-bold|-tulip)?",
    "jar": r"honey-?pot|(honey|mason|cloth|covered)-jar|jar(-label)?(-bold|-fill)?|jar-with-\w+-content|honey-01",
    "hive": r"bee-?hive(-outline)?",
    "bear": r"(teddy-)?bear(-face|-head)?",
    "bee": r"(honey)?bee",
    "steal": r"robber(-mask)?|bandit|balaclava|domino-mask|ninja(-head|-mask)?|user-ninja|raccoon-head",
    "extra": r"(arrow-(circle-(up|right)|(up|right)(-bold)?-circle)|circle-arrow-(up|right)|arrow-(counter-)?clockwise"
    r"|refresh|reload|redo|(anti)?clockwise-rotation|circled-anticlockwise-arrow)(-bold|-fill|-outline|-circle)?",
    "S": r"(long-legged-|masked-|angular-)?spider(-alt|-filled)?",
    "B": r"beetle|scarab-beetle|beetle-scarab|gold-scarab",
    "A": r"ant",
    "M": r"mosquito",
    "L": r"lady-beetle|ladybug",
}
# Wider families of icons, any of which could stand for a power, or be the picture on a home-made tile.
_KINDRED = {
    "villain": r"(.*-)?(robber|bandit|balaclava|ninja|raccoon|detective|spy|incognito|thief|burglar|(super)?villain"
    r"|superhero|disguised|pirate|hooded|domino-mask|carnival-mask|theater-masks?)(?!.*tone).*",
    "face": r"(?!.*(tone|clock|bee|bear|light|dark|medium))((.*-)?face(-.*)?|(old-)?(wo)?man(-[a-z]+)?|boy|girl)",
    "arrow": r"(arrow-(big-|fat-)?(up|right)|(up|right)-arrow|arrow-(back|forward)-up|arrow-bend-up-right|undo|redo)"
    r"(-bold|-fill|-filled|-thick|-outline|-0\d)?",
    "round arrow": r"(refresh|reload|rotate(-left|-right|-clockwise)?|sync|restore|replay|autorenew|cached|cycle"
    r"|arrows?-(rotate|(counter-)?clockwise|reload)(-\w+)?|.*clockwise-arrows.*|circle-arrow-(up|right|reload)"
    r"|arrow-(up|right)(-bold|-thin)?-circle|arrow-circle-(up|right))(-bold|-fill|-filled|-outline|-light|-0\d)?",
}
# Sets of interface icons repeat one shape under many names, so they lend only their drawings of the ideas above.
_PICTORIAL = re.compile("emoji|noto|openmoji|game-icons|lucide-lab")
_NOT_UNRELATED = re.compile(
    r"tone|flag|-(dark|light|medium)|man\b|person|people|famil|couple|face|clock|square|button|keycap|circle|arrow"
    r"|letter|regional|moon|heart|bee|honey|hive|bear|jar|flower|blossom|wasp"
)
_LONGEST_BODY = 12_000  # characters of SVG; longer icons are slow to draw


class Icon(NamedTuple):
    name: str
    body: str
    view_box: str

    def glyph(self, ink: Colour, px: int = GLYPH_PX) -> Array:
        """Icons without colours of their own take `ink`."""
        css = "rgb({:.0f},{:.0f},{:.0f})".format(*ink)
        return rasterise(self.body.replace("currentColor", css), self.view_box, px)


class Library:
    """One side of the split between training and held-out artwork. With no folder it has no icons and one font."""

    def __init__(self, folder: Path | None = None, held_out: bool = False) -> None:
        self.held_out = held_out
        self.ideas: dict[str, list[Icon]] = defaultdict(list)
        self.unrelated: list[list[Icon]] = []
        self.kindred: dict[str, list[list[Icon]]] = {}  # a list for each icon set that has any
        self.fonts = [ImageFont.load_default(64)]
        if folder is None:
            return
        for name in sources.HELD_OUT_ICONS if held_out else sources.TRAINING_ICONS:
            self._add_icons(folder / name)
        files = [
            file
            for name in (sources.HELD_OUT_FONTS if held_out else sources.TRAINING_FONTS)
            for file in sorted((folder / name / "files").glob(f"{name}-latin-[479]00-normal.woff"))
        ]
        self.fonts = [ImageFont.truetype(file, 64) for file in files]

    def _add_icons(self, folder: Path) -> None:
        collection = json.loads((folder / "icons.json").read_bytes())
        unrelated, kindred = [], defaultdict(list)
        for name, entry in collection["icons"].items():
            box = {"left": 0, "top": 0, "width": 16, "height": 16} | collection | entry
            icon = Icon(name, entry["body"], "{left} {top} {width} {height}".format_map(box))
            for family, pattern in _KINDRED.items():
                if re.fullmatch(pattern, name) and len(icon.body) < _LONGEST_BODY and "xlink" not in icon.body:
                    kindred[family].append(icon)
            if idea := next((idea for idea, pattern in _IDEAS.items() if re.fullmatch(pattern, name)), None):
                self.ideas[idea].append(icon)
            elif not _NOT_UNRELATED.search(name) and len(icon.body) < _LONGEST_BODY and "xlink" not in icon.body:
                unrelated.append(icon)
        for family, icons in kindred.items():
            if family != "face" or _PICTORIAL.search(folder.name):
                self.kindred.setdefault(family, []).append(icons)
        if _PICTORIAL.search(folder.name):
            self.unrelated.append(unrelated)

    def lettering(self, rng: Random, text: str, ink: Colour, px: int = GLYPH_PX) -> Array:
        font = rng.choice(self.fonts)
        page = Image.new("L", (int(font.getlength(text)) + 60, 130))
        ImageDraw.Draw(page).text((30, 15), text, 255, font, stroke_width=rng.choice([0, 0, 1, 2]))
        return framed(stencil(np.asarray(page), ink), px)
