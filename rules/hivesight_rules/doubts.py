"""A reader doubts single labels and places. A reading shows them gathered by cause, each with its tile."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat

from hivesight_rules.hexgrid import Cell, neighbours
from hivesight_rules.reading import Doubt, Point, Reading, Tile

# What may be wrong with a picture, and how to take it again.
CAUSES = {
    "glare": "Glare washes out part of the game. Turn off the flash, or move until the lamp's reflection is off it.",
    "dark": "The photo is too dark. Take it again with more light.",
    "blurred": "The photo is blurred. Take it again with the camera held still, once it has focused.",
    "shadow": "A shadow lies across the game. Take it again from where neither you nor the phone shades it.",
    "too-small": "The tiles are too small in the photo. Move closer.",
    "too-slanted": "The photo is too slanted. Look more from above.",
}
_MOST_ALIKE = 3  # doubts of one code that are still listed one by one
_ON_TILE = 0.8  # tile radii
_ABOUT_PLACES = ("covered", "maybe-tile", "cut-off")  # beside a tile, these are about a cell where none was counted


def _with_tiles(doubts: Iterable[Doubt], tiles: Sequence[Tile]) -> Iterator[Doubt]:
    drawn = [(n, tile.center, tile.corners[0]) for n, tile in enumerate(tiles) if tile.center and tile.corners]
    centres = [centre for _, centre, _ in drawn]
    for doubt in doubts:
        tile = None
        if doubt.center and drawn:
            apart = list(map(math.dist, centres, repeat(doubt.center)))
            number, centre, corner = drawn[apart.index(nearest := min(apart))]
            reach = 0 if doubt.code in _ABOUT_PLACES else _ON_TILE * math.dist(centre, corner)
            tile = number if nearest <= reach else None
        yield replace(doubt, tile=tile)


def _as_one(code: str, parts: list[Doubt]) -> Doubt:
    count = len({part.center if part.tile is None else part.tile for part in parts})
    first = parts[0]
    words = [CAUSES.get(code), first.message if count == 1 or code not in CAUSES else None]
    words.append(f"In all, {count} places are unclear." if count > 1 else None)
    return replace(first, code=code, message=" ".join(filter(None, words)), cause=None, parts=tuple(parts))


def gathered(doubts: Iterable[Doubt], tiles: Sequence[Tile]) -> tuple[Doubt, ...]:
    """`tiles` are the reading's, in its order. One that stands for several points at the first of them."""
    alike = defaultdict[str, list[Doubt]](list)
    for doubt in _with_tiles(doubts, tiles):
        alike[doubt.cause or doubt.code].append(doubt)
    shown: list[Doubt] = []
    for code, parts in alike.items():
        shown += [_as_one(code, parts)] if parts[0].cause or len(parts) > _MOST_ALIKE else parts
    return tuple(shown)


def single(doubts: Iterable[Doubt]) -> Iterator[Doubt]:
    """As they were before they were gathered."""
    return (part for doubt in doubts for part in doubt.parts or [doubt])


def places(tiles: Iterable[Tile]) -> dict[Cell, Point]:
    """The pixel of each tile's cell, and of the empty cells beside them."""
    drawn = [(tile.cell, tile.center, tile.corners) for tile in tiles if tile.cell and tile.center and tile.corners]
    beside = {
        other: (corners[side - 1][0] + corners[side][0] - x, corners[side - 1][1] + corners[side][1] - y)
        for cell, (x, y), corners in drawn
        for side, other in enumerate(neighbours(cell))
    }
    return beside | {cell: centre for cell, centre, _ in drawn}


def by_cell(reading: Reading, board: int = 0) -> dict[Cell, list[Doubt]]:
    """The single doubts that lie on a board or beside it. One that has no place is about every tile."""
    tiles, found = reading.boards[board].tiles, defaultdict[Cell, list[Doubt]](list)
    pixels = places(tiles)
    reach = max((math.dist(tile.center, tile.corners[0]) for tile in tiles if tile.center and tile.corners), default=0)
    for doubt in single(reading.doubts):
        cells = [tile.cell for tile in tiles if tile.cell]
        if doubt.center and pixels:
            apart, cell = min((math.dist(pixel, doubt.center), cell) for cell, pixel in pixels.items())
            cells = [cell] * (apart < reach)
        for cell in cells:
            found[cell].append(doubt)
    return dict(found)
