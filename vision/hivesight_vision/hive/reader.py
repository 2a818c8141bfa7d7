"""A photo of Hive to the pieces on its table."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from hivesight_rules.hive.pieces import CLIMBERS, IN_BOX, describe
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import Doubt, HiveTile
from hivesight_vision.arrays import Array
from hivesight_vision.hive.pieces import read_pieces
from hivesight_vision.hive.stacks import find_heights, with_smooth_drops
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import PIECE, Pyramid
from hivesight_vision.photo.decode import Photo
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles import lattice
from hivesight_vision.tiles.lattice import Group
from hivesight_vision.tiles.sightings import Sightings, point
from hivesight_vision.tiles.survey import survey
from hivesight_vision.tiles.taught import Example, Taught, outlines
from hivesight_vision.tiles.view import view_doubts

_CLEAR_PIECE = 0.9
_CLEAR_HEIGHT = 0.97
_CLEAR_CLIMBER = 0.995  # from above, a neat stack looks almost like a lone piece
_BEHIND = 0.6  # tile radii: a cell this near to a stack's body in the photo is mostly hidden by it


def read_table(photo: Photo, options: Options, taught: Taught, watch: Stopwatch) -> Tabletop[HiveTile]:
    found = survey(photo, "hive", watch)
    tiles = with_smooth_drops(found.tiles)
    named = read_pieces(found.pyramid, tiles, taught)
    pieces, clarity = named.kinds, named.chances
    watch.lap("label")
    heights, height_chances = find_heights(tiles, named.climbs)
    ground = tiles.grounded(heights)
    contacts = lattice.find_contacts(ground, tiles.shapes)
    groups = sorted(
        lattice.find_groups(len(tiles), contacts),
        key=lambda group: -in_play(group, pieces) * tiles.radii[group.rows].mean() ** 2,
    )
    hive = lattice.tidied(groups[0], ground, tiles.shapes)
    watch.lap("lattice")

    doubts = [*view_doubts(found, tiles, hive, contacts), *_hidden_cells(tiles, hive, heights, contacts.pitch)]
    doubts += _which_hive(tiles, groups, pieces)
    seen = Counter(piece for piece, chance in zip(pieces, clarity * tiles.presence, strict=True) if chance > 0.5)
    for row in hive.rows:
        piece, name = pieces[row], describe(pieces[row])
        if clarity[row] < _CLEAR_PIECE or named.overruled[row]:
            doubts.append(tiles.doubt(row, "piece", f"This piece is hard to read. It was taken for the {name}."))
        elif seen[piece] > IN_BOX[piece[1]]:
            doubts.append(tiles.doubt(row, "piece", f"The {name} shows more often than the box holds it."))
        climber = piece[1] in CLIMBERS
        needed = _CLEAR_CLIMBER if climber else _CLEAR_HEIGHT
        if height_chances[row] < needed or heights[row] > 1 + climber:
            message = f"The height here is unclear, and was taken as {heights[row]}. A photo from the side shows it."
            doubts.append(tiles.doubt(row, "height", message))

    def tile(row: int) -> HiveTile:
        return HiveTile(
            **tiles.place(row, hive.turns.get(row, 0)),
            cell=hive.cells.get(row),
            confidence=round(float(tiles.presence[row] * clarity[row] * height_chances[row]), 3),
            piece=pieces[row],
            height=int(heights[row]),
            under=(None,) * (heights[row] - 1),
        )

    reserves = tuple(tile(row) for row in range(len(tiles)) if row not in hive.cells)
    return Tabletop((tuple(map(tile, hive.rows)),), reserves, tuple(doubts))


def examples(pyramid: Pyramid, tiles: Sequence[HiveTile]) -> list[Example]:
    crops = pyramid.cut(*outlines(tiles), PIECE)
    return [Example("piece", tile.piece[1], crop) for tile, crop in zip(tiles, crops, strict=True) if tile.piece]


def read_tile(pyramid: Pyramid, place: Sightings, taught: Taught) -> dict[str, object]:
    """The game's fields for one tile that a user points at."""
    return {"piece": read_pieces(pyramid, place, taught).kinds[0], "height": 1}


def in_play(group: Group, pieces: list[str]) -> float:
    """How much a group looks like the hive: reserves are kept by colour, and the queens come down early."""
    whites = sum(pieces[row][0] == "w" for row in group.rows)
    queens = sum(pieces[row][1] == "Q" for row in group.rows)
    return 3 * min(whites, len(group) - whites) + queens + 0.2 * len(group)


def _which_hive(tiles: Sightings, groups: list[Group], pieces: list[str]) -> Iterator[Doubt]:
    def mixed(group: Group) -> bool:
        return len({pieces[row][0] for row in group.rows}) == 2

    if not mixed(groups[0]):
        yield tiles.doubt(groups[0].rows[0], "which-hive", "These pieces are all one colour, and may be a reserve.")
    for group in groups[1:]:
        if mixed(group):
            message = "These pieces of both colours were taken for reserves, but may be part of the hive."
            yield tiles.doubt(group.rows[0], "which-hive", message)


def _hidden_cells(tiles: Sightings, hive: Group, heights: Array, pitch: float) -> Iterator[Doubt]:
    """Empty cells beside the hive where a tile would be hidden behind a stack."""
    beside = outline.to_photo(tiles.grounded(heights), tiles.shapes, outline.SIDES * pitch)
    empty = {cell: beside[row, side] for row in hive.rows for cell, side in hive.free_sides(row).items()}
    for row in np.flatnonzero(heights > 1):
        body = tiles.centres[row] + np.linspace(0, heights[row] - 1, 9)[:, None] * tiles.drops[row]
        for place in empty.values():
            if np.linalg.norm((body - place) @ np.linalg.inv(tiles.shapes[row]).T, axis=1).min() < _BEHIND:
                yield Doubt("covered", point(place), "A stack hides this place. Take the photo from higher up.")
