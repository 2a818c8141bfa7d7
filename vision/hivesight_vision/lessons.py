"""What a checked photo teaches about its owner's tiles."""

import math
from collections import Counter
from itertools import compress

import numpy as np

from hivesight_rules.doubts import single
from hivesight_rules.games import GAMES
from hivesight_rules.reading import Reading, Tile
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.readers import TileReader, reader_of
from hivesight_vision.tiles import faces
from hivesight_vision.tiles.detections import COVERED, Detections
from hivesight_vision.tiles.taught import Example, outlines

PER_PHOTO = 12  # examples of each label


def _undoubted(reading: Reading) -> list[Tile]:
    doubts = [doubt.center for doubt in single(reading.doubts) if doubt.center]
    return [
        tile
        for tile in reading.tiles
        if tile.corners and tile.center
        if all(math.dist(doubt, tile.center) > math.dist(tile.corners[0], tile.center) * 0.8 for doubt in doubts)
    ]


def _uncovered(pyramid: Pyramid, tiles: list[Tile]) -> list[Tile]:
    """A hand on sides that touch nothing changes no score, so it need not be a doubt."""
    seen = faces.examine(pyramid, Detections.outlined(*outlines(tiles)))
    return [*compress(tiles, seen.covered < COVERED)]


def lesson(pyramid: Pyramid, reading: Reading) -> list[Example]:
    """What a photo teaches. Tiles still in doubt teach nothing."""
    if not isinstance(reader := reader_of(GAMES[reading.game]), TileReader):
        return []
    found = reader.examples(pyramid, _uncovered(pyramid, _undoubted(reading)))
    taken, chosen = Counter[tuple[str, str]](), []
    for index in np.random.default_rng(0).permutation(len(found)):  # from all over the table, for its range of light
        taken[label := found[index][:2]] += 1
        if taken[label] <= PER_PHOTO:
            chosen.append(found[index])
    return chosen
