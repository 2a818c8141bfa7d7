"""A blank sheet to print."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hivesight_rules.beerush.sheet import edges_of
from hivesight_rules.edition import RushEdition
from hivesight_vision.printed import cellshape

_DPI = 300
_PAGE = (2480, 3508)  # A4
_MARGIN = 170
_GREY, _WIDTH = 150, 0.024  # of a line, in pitches: pale and thin, so that any pen stands out from it


def blank_sheet(edition: RushEdition, kind: str) -> bytes:
    """`kind` is "PDF" or "PNG"."""
    ends = cellshape.edge_ends(edges_of(edition.board))
    low, high = ends.min((0, 1)), ends.max((0, 1))
    pitch = ((np.array(_PAGE) - (2 * _MARGIN, 6 * _MARGIN)) / (high - low)).min()
    page = Image.new("L", _PAGE, 255)
    pen = ImageDraw.Draw(page)
    for line in (ends - (low + high) / 2) * pitch + np.array(_PAGE) / 2:
        pen.line(line.ravel().tolist(), _GREY, round(_WIDTH * pitch))
    pen.text((_PAGE[0] / 2, 2 * _MARGIN), "BeeRush", 60, ImageFont.load_default(130), "mm")
    goal = f"Draw along the edges. Sign each cell that you close. The first to sign {edition.cells_to_win} wins."
    pen.text((_PAGE[0] / 2, _PAGE[1] - 2 * _MARGIN), goal, 60, ImageFont.load_default(50), "mm")
    page.save(file := io.BytesIO(), kind, dpi=(_DPI, _DPI), quality=95)
    return file.getvalue()
