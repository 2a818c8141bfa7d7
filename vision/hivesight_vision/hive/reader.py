"""A photo of Hive to the pieces on its table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hivesight_rules.errors import NoBoardError
from hivesight_rules.hive.pieces import CLIMBERS, INSECTS
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import Doubt, HiveTile
from hivesight_vision.arrays import Array
from hivesight_vision.certainty import Checks, doubts_of
from hivesight_vision.chances import lead, likeliest, log_softmax, softmax
from hivesight_vision.hive import drawings, perspective, pieces, reserves, stacks
from hivesight_vision.hive.pieces import Pieces
from hivesight_vision.hive.unseen import out_of_sight
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import PIECE, Pyramid
from hivesight_vision.photo.decode import Photo
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles import lattice
from hivesight_vision.tiles.camera import side_shown
from hivesight_vision.tiles.causes import blamed
from hivesight_vision.tiles.detections import TILE, Detections
from hivesight_vision.tiles.finding import find_tiles
from hivesight_vision.tiles.gaps import FoundTiles
from hivesight_vision.tiles.lattice import Contacts, Group
from hivesight_vision.tiles.scale import NO_BOARD
from hivesight_vision.tiles.taught import UNTAUGHT, Example, Taught, outlines
from hivesight_vision.tiles.view import Legibility, checks_on, clear, other_game, tallied, view_checks

_SURELY_FLAT = 0.82, 0.97  # the chances between which a tile comes to count as flat: a step would make risks jump
_PICTURED, _SAME_PICTURE = 0.68, 5  # a share of the radius in the hive, and tile radii
_SUREST_HEIGHT = 12  # nats


def read_tabletop(photo: Photo, options: Options, taught: Taught, watch: Stopwatch) -> Tabletop[HiveTile]:
    return inspect(find_tiles(photo, "hive", watch), taught, watch)[0]


def _groups(tiles: Detections, heights: Array, kinds: list[str]) -> tuple[list[Group], Contacts]:
    """The hive comes first."""
    ground = tiles.grounded(heights)
    contacts = lattice.find_contacts(ground, tiles.shapes)
    first, *others = sorted(
        lattice.find_groups(len(tiles), contacts),
        key=lambda group: -in_play(group, kinds) * tiles.radii[group.rows].mean() ** 2,
    )
    return [lattice.tidied(first, ground, tiles.shapes), *others], contacts


def _pictured(tiles: Detections, hive: Group, others: list[Group], kinds: list[str]) -> Array:
    """The pieces of a much smaller hive, as the box and the leaflet show one. They must not count as the box's."""
    small = tiles.radii < _PICTURED * np.median(tiles.radii[hive.rows])
    mixed = [group for group in others if len({kinds[row][0] for row in group.rows}) == 2 and len(group) > 2]
    rows = [row for group in mixed if small[group.rows].all() for row in group.rows]
    return small & tiles.any_near(tiles.centres[rows], _SAME_PICTURE) & ~np.isin(np.arange(len(tiles)), hive.rows)


def _reserves_show(found: FoundTiles, tiles: Detections, kinds: list[str], in_hive: Array) -> bool:
    """Whether pieces of both colours lie beside the hive, with none at the photo's edge to hint at more."""
    roomy = outline.in_frame(tiles.centres, tiles.shapes * 1.5, found.pyramid.size) == 1
    return len({kind[0] for kind in np.compress(~in_hive, kinds)}) == 2 and roomy.all() and not found.suspects


def _flat(heights: Array) -> Array:
    return np.interp(softmax(heights)[:, 0], _SURELY_FLAT, (0, 1))


def inspect(found: FoundTiles, taught: Taught, watch: Stopwatch) -> tuple[Tabletop[HiveTile], list[Checks]]:
    sighting = perspective.measured(found.pyramid, found.tiles)
    tiles = sighting.tiles
    looks, walls = pieces.look(found.pyramid, tiles), stacks.by_walls(found.pyramid, tiles)
    watch.lap("label")
    # Pieces and heights each speak for the other, so first rough ones give the cells, and then both are weighed.
    rough = pieces.compared(looks.of_kinds(taught), looks.identities)
    kinds = [pieces.kinds()[kind] for kind in rough.argmax(1)]
    heights, fits = stacks.find_heights(tiles, pieces.climbing(rough), walls)
    hive, *others = _groups(tiles, heights, kinds)[0]
    if (pictured := _pictured(tiles, hive, others, kinds)).any():
        return inspect(replace(found, tiles=found.tiles[~pictured]), taught, watch)
    in_hive, white = np.isin(np.arange(len(tiles)), hive.rows), np.array([kind[0] == "w" for kind in kinds])
    prior = stacks.by_piece(pieces.climbing(rough, in_hive), in_hive)
    flat = (heights == 1) * _flat(tiles.heights + prior[:, :3])
    for _ in range(2):  # a stack that passed for flat spoils the first comparison
        support = stacks.weigh_heights(sighting, walls, fits, hive, white, flat)
        flat = _flat(support + prior) * np.where(in_hive, 1, _flat(tiles.heights))
    support = log_softmax(support + stacks.by_sides(found.pyramid, tiles, flat, support + prior))
    stacked = (1 - np.exp(support[:, 0])).clip(0) * in_hive
    named = pieces.name_pieces(tiles, looks, taught, stacked)
    kinds = named.kinds
    support += prior
    support += reserves.by_count(support, kinds, in_hive, _reserves_show(found, tiles, kinds, in_hive))
    heights = support.argmax(1) + 1
    groups, contacts = _groups(tiles, heights, kinds)
    hive, ground = groups[0], tiles.grounded(heights)
    watch.lap("lattice")
    if len(hive) < 2:
        raise NoBoardError(NO_BOARD)

    labels = named.checks, _height_checks(tiles, support, walls, kinds)
    checks = [each.only(hive.rows) for each in labels]
    read = Legibility(looks.legible, named.checks.margins[:, 0], np.zeros(len(tiles)))
    checks += view_checks(found, tiles, ground, [hive], contacts, read)
    checks += [*out_of_sight(found, tiles, heights, hive, contacts.pitch), *_which_hive(tiles, groups, kinds)]
    checks = tallied(checks, int(heights.sum()), [reserves.box_of(kinds).total()])
    doubts = doubts_of(checks) + other_game(found)
    if taught.recognises("piece", looks.embeddings):
        doubts += _set_doubts(tiles, hive, named, pieces.name_pieces(tiles, looks, UNTAUGHT, stacked))
    confidences = tiles.presence * (1 - labels[0].risks) * (1 - labels[1].risks)
    drawn = drawings.numbered(looks.embeddings, np.array([kind[0] == "b" for kind in kinds]))

    def tile(row: int) -> HiveTile:
        return HiveTile(
            **tiles.place(row, hive.turns.get(row, 0)),
            cell=hive.cells.get(row),
            confidence=round(float(confidences[row]), 3),
            piece=kinds[row],
            height=int(heights[row]),
            under=(None,) * (heights[row] - 1),
            drawing=int(drawn[row]),
        )

    beside = tuple(tile(row) for row in range(len(tiles)) if row not in hive.cells)
    return Tabletop((tuple(map(tile, hive.rows)),), beside, blamed(doubts, found)), checks


def _height_checks(tiles: Detections, support: Array, walls: Array, kinds: list[str]) -> Checks:
    """A stack whose top cannot climb is misread or staged."""
    lifts = support.argmax(1)
    unable = (lifts > 0) & np.array([kind[1] not in CLIMBERS for kind in kinds])
    whole, looks = lead(support, lifts).clip(max=_SUREST_HEIGHT), lead(tiles.heights, lifts.clip(max=2)).clip(-6, 8)
    sides = lead(walls, lifts).clip(-6, 8), 6 * side_shown(tiles, stacks.SIDE_SHOWS)
    margins = np.column_stack(
        [2 * whole, looks, *sides, 3 * (lifts == 0), -6 * _SUREST_HEIGHT * unable, clear(tiles).clip(max=4)]
    )

    def ask(row: int) -> Doubt:
        message = f"The height here is unclear, and was taken as {lifts[row] + 1}. A photo from the side shows it."
        return tiles.doubt(row, "height", message, [lift + 1 for lift in likeliest(support[row], int(lifts[row]), 2)])

    return Checks("height", tiles.centres, margins, ask)


def _set_doubts(tiles: Detections, hive: Group, taught: Pieces, untaught: Pieces) -> Iterator[Doubt]:
    """Once for each kind that the set renames, since one wrong lesson renames all of a kind."""
    clear = ~untaught.checks.unclear()
    renamed = {(untaught.kinds[row][1], taught.kinds[row][1]): row for row in hive.rows if clear[row]}
    for (own, learned), row in renamed.items():
        if own != learned:
            message = f"This clearly looks like the {INSECTS[own]}, but the learned set says the {INSECTS[learned]}."
            yield tiles.doubt(row, "set", message)


def examples(pyramid: Pyramid, tiles: Sequence[HiveTile]) -> list[Example]:
    crops = pyramid.cut(*outlines(tiles), PIECE)
    return [Example("piece", tile.piece[1], crop) for tile, crop in zip(tiles, crops, strict=True) if tile.piece]


def read_tile(pyramid: Pyramid, place: Detections, taught: Taught) -> tuple[dict[str, object], list[Doubt]]:
    """The game's fields for one tile that a user points at, and the doubts about them."""
    named = pieces.name_pieces(place, pieces.look(pyramid, place), taught, np.zeros(1))
    doubted = named.checks.unclear()[0] or place.presence[0] < TILE or not place.kinds.any()
    return {"piece": named.kinds[0], "height": 1}, [named.checks.ask(0)] * bool(doubted)


def in_play(group: Group, kinds: list[str]) -> float:
    """How much a group looks like the hive: reserves are kept by colour, and the queens come down early.

    Past a few of each colour, more say little. So real pieces win over the smaller ones printed on the box.
    """
    whites = sum(kinds[row][0] == "w" for row in group.rows)
    queens = sum(kinds[row][1] == "Q" for row in group.rows)
    return 3 * min(whites, len(group) - whites, 2) + 2 * queens + 0.2 * len(group)


def _which_hive(tiles: Detections, groups: list[Group], kinds: list[str]) -> Iterator[Checks]:
    """Whether the hive is a reserve after all, and whether a reserve is the hive or a part of it."""
    hive, *others = groups
    fewer = np.array([min(sum(kinds[row][0] == colour for row in group.rows) for colour in "wb") for group in groups])
    message = "These pieces were taken for the hive, but may be a reserve."
    yield checks_on(tiles[hive.rows[:1]], "reserve", "which-hive", message, 4 * fewer[:1].clip(max=2))
    leads = np.array([in_play(hive, kinds) - in_play(group, kinds) for group in others]).clip(max=10)
    queens = np.array([any(kinds[row][1] == "Q" for row in group.rows) for group in others], float)
    gaps = [outline.offsets(tiles.centres[g.rows], tiles.shapes[g.rows], tiles.centres[hive.rows]) for g in others]
    apart = np.array([np.linalg.norm(each, axis=2).min() for each in gaps]).clip(2, 5)
    message = "These pieces were taken for reserves, but may be part of the hive."
    firsts = tiles[[group.rows[0] for group in others]]
    yield checks_on(firsts, "rival", "which-hive", message, 12 * (fewer[1:] == 0), leads, 3 - 3 * queens, 3 * apart - 6)
