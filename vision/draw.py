"""Draws a reading on its photo, with the result and a key beneath."""

from collections import defaultdict
from collections.abc import Sequence
from functools import singledispatch

import cv2
import numpy as np
from PIL import Image

from hivesight.reading import Board, HiveBoard, HoneycombsBoard, Reading, Tile
from hivesight.rules.hexgrid import Cell
from hivesight.vision import outline
from hivesight.vision.arrays import Array
from hivesight.vision.decode import Photo
from hivesight.vision.marks import VERMILION, WHITE, Marks

_LONG_SIDE = 1800
_LEAST_WIDTH = 1100  # that the caption and the key need


class _Layer:
    """Some tiles, in the picture's pixels."""

    def __init__(self, marks: Marks, tiles: Sequence[Tile], scale: float) -> None:
        self.marks = marks
        self.corners = {
            tile.cell or index: np.array(tile.corners) * scale for index, tile in enumerate(tiles) if tile.corners
        }

    def at(self, *cells: Cell | int) -> tuple[Array, float]:
        """The middle of the cells, and a tile's radius there."""
        corners = np.array([self.corners[cell] for cell in cells])
        return corners.mean((0, 1)), float(np.linalg.norm(corners - corners.mean(1, keepdims=True), axis=2).mean())


@singledispatch
def _draw_board(board: Board, layer: _Layer) -> str:
    """Marks one board, and returns its result in a few words."""
    raise NotImplementedError


@_draw_board.register
def _draw_comb(board: HoneycombsBoard, layer: _Layer) -> str:
    why, marks = board.explanation, layer.marks
    for cell in why.removed:
        marks.removed(layer.corners[cell], layer.at(cell)[1])
    for joint in why.matches:
        (marks.forfeited if joint in why.forfeited else marks.match)(*layer.at(*joint))
    for cell in why.cores:
        marks.core(*layer.at(cell))
    for violation in board.violations:
        if violation.rule == "mismatch":
            marks.mismatch(*layer.at(*violation.cells))
    return f"{board.score.total} point{'s' * (abs(board.score.total) != 1)}"


@_draw_board.register
def _draw_hive(board: HiveBoard, layer: _Layer) -> str:
    wrong = {cell for violation in board.violations for cell in violation.cells}
    for tile in board.tiles:
        assert tile.cell is not None
        at, size = layer.at(tile.cell)
        (layer.marks.removed if tile.cell in wrong else layer.marks.tile)(layer.corners[tile.cell], size)
        words = f"{tile.piece}" + f" on {tile.height - 1}" * (tile.height > 1)
        layer.marks.tag(at + np.array([0, 0.4 * size]), size, words, VERMILION if tile.cell in wrong else WHITE)
    return board.status.replace("-", " ")


def _key(marks: Marks, top: float, line: float, combs: bool) -> None:
    size, x = line * 1.15, line * 0.7

    def entry(words: str) -> Array:
        nonlocal x
        at = np.array([x, top])
        marks.text(at + np.array([line * 0.55, 0]), words, line * 0.42, anchor="lm")
        x += line * (1.35 + 0.205 * len(words))
        return at

    if combs:
        marks.match(entry("match"), size * 1.3)
        marks.core(entry("core"), size * 1.2)
        marks.mismatch(entry("mismatch"), size)
        marks.forfeited(entry("single too many"), size)
    marks.removed(entry("taken off" if combs else "illegal") + outline.CORNERS * line * 0.36, size * 0.6)
    marks.tag(entry("loose"), size * 0.9, "L")
    marks.doubt(entry("check this"), size * 0.6, "?")


def draw(photo: Photo, reading: Reading) -> Image.Image:
    scale = max(min(_LONG_SIDE / max(photo.size), 1), _LEAST_WIDTH / photo.size[0])
    scale = min(scale, 4 * _LONG_SIDE / max(photo.size))
    width, height = (max(round(side * scale), 1) for side in photo.size)
    rgb = cv2.resize(
        photo.pixels(max(width, height)),
        (width, height),
        interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC,
    )
    line = width / 26
    marks = Marks(cv2.copyMakeBorder(rgb, 0, round(line * 2.3), 0, 0, cv2.BORDER_CONSTANT, value=WHITE))
    layers = [_Layer(marks, board.tiles, scale) for board in reading.boards]
    results = []
    for number, (board, layer) in enumerate(zip(reading.boards, layers, strict=True), 1):
        results.append(_draw_board(board, layer) + ("" if board.legal else ", not legal"))
        if len(layers) > 1:
            at, size = layer.at(next(iter(layer.corners)))
            marks.tag(at - np.array([0, 1.3 * size]), size * 1.5, f"#{number}", WHITE)
            results[-1] = f"#{number}: {results[-1]}"
    loose = _Layer(marks, reading.loose, scale)
    for index in loose.corners:
        marks.tag(*loose.at(index), "L")
    size = layers[0].at(*layers[0].corners)[1]
    numbers = defaultdict(list)
    for number, doubt in enumerate(reading.doubts, 1):
        numbers[doubt.center].append(str(number))
    for centre, shared in numbers.items():
        if centre:
            marks.doubt(np.array(centre) * scale, size, "?" + ",".join(shared))
    caption = "; ".join(results) + (". Sure." if reading.sure else ". Not sure: check the rings.")
    font = min(line * 0.7, 1.9 * width / len(caption))
    marks.text(np.array([line * 0.35, height + line * 0.65]), caption[0].upper() + caption[1:], font, anchor="lm")
    _key(marks, height + line * 1.65, line, isinstance(reading.boards[0], HoneycombsBoard))
    return marks.picture()
