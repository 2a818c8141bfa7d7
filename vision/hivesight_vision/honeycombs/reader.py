"""A photo of Honeycombs to the tiles on its table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hivesight_models.runtime import load
from hivesight_rules import hexgrid
from hivesight_rules.errors import NoBoardError
from hivesight_rules.honeycombs.comb import Mode, joints
from hivesight_rules.honeycombs.groups import count_combs
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import Doubt, HoneycombsTile
from hivesight_vision.arrays import Array
from hivesight_vision.honeycombs.advice import MOST_TILT, advice, tilt
from hivesight_vision.honeycombs.powers import read_powers
from hivesight_vision.honeycombs.symbols import Symbols, read_symbols
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import SYMBOL, Pyramid, edge_frames
from hivesight_vision.photo.decode import Photo
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles import lattice
from hivesight_vision.tiles.gaps import Survey
from hivesight_vision.tiles.lattice import Group
from hivesight_vision.tiles.scale import NO_BOARD
from hivesight_vision.tiles.sightings import HONEYCOMBS, Sightings
from hivesight_vision.tiles.survey import survey
from hivesight_vision.tiles.taught import Example, Taught, outlines
from hivesight_vision.tiles.view import CERTAIN_TILE, beside, view_doubts

_TILT_SLACK = 4  # degrees by which the estimate may be off


def read_table(photo: Photo, options: Options, taught: Taught, watch: Stopwatch) -> Tabletop[HoneycombsTile]:
    return label(survey(photo, "honeycombs", watch), options, taught, watch)


def label(found: Survey, options: Options, taught: Taught, watch: Stopwatch) -> Tabletop[HoneycombsTile]:
    face_up = found.tiles.mostly(HONEYCOMBS)
    tiles, backs = found.tiles[face_up], found.tiles[~face_up]
    contacts = lattice.find_contacts(tiles.centres, tiles.shapes)
    groups = lattice.find_groups(len(tiles), contacts)
    if not groups:
        raise NoBoardError(NO_BOARD)
    count = count_combs([len(group) for group in groups], options.mode, options.players)
    combs = [lattice.tidied(group, tiles.centres, tiles.shapes) for group in groups[:count]]
    leftovers = sorted(row for group in groups[count:] for row in group.rows)
    watch.lap("lattice")
    symbols = read_symbols(found.pyramid, tiles, _touching_crops(combs), taught)
    powers = read_powers(found.pyramid, tiles, taught if symbols.familiar else None)
    watch.lap("label")

    doubts = [doubt for comb in combs for doubt in view_doubts(found, tiles, comb, contacts)]
    doubts += _layout_doubts(tiles, backs, combs)
    if unclear := list(symbols.doubts()):
        better = advice(found.pyramid, tiles)
        doubts += [replace(doubt, message=f"{doubt.message} {better}") for doubt in unclear]
    if options.mode is Mode.BIG:
        doubts += _wild_doubts(tiles, symbols, powers["wild"])
    if options.mode is Mode.WORKER_BEE and options.dealt is None:
        doubts += _unused_doubts(found, tiles[leftovers] + backs)
    names, clarity = symbols.names().reshape(-1, 6), symbols.confidences.reshape(-1, 6).min(1)

    def tile(row: int, comb: Group | None = None) -> HoneycombsTile:
        turns = comb.turns[row] if comb else 0
        return HoneycombsTile(
            **tiles.place(row, turns),
            cell=comb.cells[row] if comb else None,
            confidence=round(float(tiles.presence[row] * clarity[row]), 3),
            edges=tuple(np.roll(names[row], -turns).tolist()),
            power=max(powers, key=lambda power: powers[power][row]) or None,
        )

    down = [
        HoneycombsTile(**backs.place(row), confidence=round(float(chance), 3))
        for row, chance in enumerate(backs.presence)
    ]
    boards = tuple(tuple(tile(row, comb) for row in comb.rows) for comb in combs)
    return Tabletop(boards, (*map(tile, leftovers), *down), tuple(dict.fromkeys(doubts)))


def examples(pyramid: Pyramid, tiles: Sequence[HoneycombsTile]) -> list[Example]:
    face_up = [tile for tile in tiles if tile.edges]
    centres, shapes = outlines(face_up)
    edges = zip(
        (s for tile in face_up for s in tile.edges or ()),
        pyramid.cut(*edge_frames(centres, shapes), SYMBOL),
        strict=True,
    )
    middles = zip((tile.power or "" for tile in face_up), pyramid.cut(centres, shapes, SYMBOL), strict=True)
    return [*(Example("symbol", *edge) for edge in edges), *(Example("power", *middle) for middle in middles)]


def read_tile(pyramid: Pyramid, place: Sightings, taught: Taught) -> dict[str, object]:
    """The game's fields for one tile that a user points at, going by the table's other tiles in `taught`."""
    model = load("symbols")
    embeddings = model(pyramid.cut(*edge_frames(place.centres, place.shapes), SYMBOL))["embedding"]
    names, powers = np.array(model.labels["name"]), read_powers(pyramid, place, taught)
    edges = names[taught.likeness("symbol", embeddings, names).argmax(1)]
    return {"edges": edges.tolist(), "power": max(powers, key=lambda power: powers[power][0]) or None}


def _touching_crops(combs: list[Group]) -> Array:
    pairs = []
    for comb in combs:
        row_at = {cell: row for row, cell in comb.cells.items()}
        for joint in joints(row_at):
            ends = (row_at[joint.cell], joint.side), (row_at[joint.other], hexgrid.opposite(joint.side))
            pairs.append([6 * row + (side + comb.turns[row]) % 6 for row, side in ends])
    return np.array(pairs, int).reshape(-1, 2)


def _layout_doubts(tiles: Sightings, backs: Sightings, combs: list[Group]) -> Iterator[Doubt]:
    if tilt(tiles) > MOST_TILT + _TILT_SLACK:
        yield tiles.doubt(
            combs[0].rows[0], "too-slanted", "The photo is too slanted to be sure of. Look more from above."
        )
    for comb in combs:
        for row in lattice.off_lattice(comb, tiles.centres):
            yield tiles.doubt(row, "crooked", "This tile lies far off its place. Push the comb together.")
        for row in beside(backs, tiles[comb.rows], 2.1):
            yield backs.doubt(row, "face-down", "This tile touches the comb but shows no symbols: it was left out.")


def _wild_doubts(tiles: Sightings, symbols: Symbols, wild: Array) -> Iterator[Doubt]:
    for row in np.unique(symbols.joints[symbols.mismatched()] // 6):
        if 0.05 < wild[row] < 0.9:
            yield tiles.doubt(row, "power", "It is unclear whether this tile is wild, which would mend its mismatch.")


def _unused_doubts(found: Survey, unused: Sightings) -> Iterator[Doubt]:
    """Each unused tile costs a point, so their count must be certain too."""
    advice = "Say how many tiles were dealt."
    cut = outline.in_frame(unused.centres, unused.shapes, found.pyramid.size) < 0.8
    for row in range(len(unused)):
        if unused.heights[row].argmax() > 0:
            yield unused.doubt(row, "unused", f"This looks like a pile, and was counted as one unused tile. {advice}")
        elif unused.presence[row] < CERTAIN_TILE or unused.covered[row] > 0.5 or cut[row]:
            yield unused.doubt(row, "unused", f"This was counted as an unused tile, but is not in clear view. {advice}")
    for row in range(len(found.suspects)):
        yield found.suspects.doubt(row, "maybe-tile", "A tile may lie here that was not counted.")
