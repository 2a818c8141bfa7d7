"""A photo of Honeycombs to the tiles on its table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from hivesight_rules import hexgrid
from hivesight_rules.errors import NoBoardError
from hivesight_rules.honeycombs.comb import TILES_IN_BOX
from hivesight_rules.honeycombs.comb import joints as joints_of
from hivesight_rules.honeycombs.groups import IN_HAND, MOST_PLAYERS, Standing
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import Doubt, GroupPlace, HoneycombsTile
from hivesight_vision.arrays import Array
from hivesight_vision.certainty import Checks, doubts_of
from hivesight_vision.honeycombs.powers import look_at_centres, name_powers
from hivesight_vision.honeycombs.symbols import Symbols, bearing_symbols, match_symbols, read_symbols
from hivesight_vision.honeycombs.unused import count_unused
from hivesight_vision.photo.crops import KEPT_SYMBOL, Pyramid, edge_frames
from hivesight_vision.photo.decode import Photo
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles import lattice
from hivesight_vision.tiles.causes import blamed
from hivesight_vision.tiles.detections import FACE_DOWN, HONEYCOMBS, Detections
from hivesight_vision.tiles.finding import find_tiles
from hivesight_vision.tiles.gaps import FoundTiles
from hivesight_vision.tiles.lattice import Contacts, Group
from hivesight_vision.tiles.scale import NO_BOARD
from hivesight_vision.tiles.taught import UNTAUGHT, Example, Taught, outlines
from hivesight_vision.tiles.view import checks_on, clear, other_game, tallied, view_checks

_TOUCHING = 2.1  # tile radii between centres


def read_tabletop(photo: Photo, options: Options, taught: Taught, watch: Stopwatch) -> Tabletop[HoneycombsTile]:
    return label(find_tiles(photo, "honeycombs", watch), taught, watch)


def label(found: FoundTiles, taught: Taught, watch: Stopwatch) -> Tabletop[HoneycombsTile]:
    return inspect(found, taught, watch)[0]


def inspect(found: FoundTiles, taught: Taught, watch: Stopwatch) -> tuple[Tabletop[HoneycombsTile], list[Checks]]:
    """No option plays a part: every group keeps its cells and every doubt is raised, for the rules to choose from."""
    face_up = found.tiles.mostly(HONEYCOMBS)
    tiles, backs = found.tiles[face_up], found.tiles[~face_up]
    contacts = lattice.find_contacts(tiles.centres, tiles.shapes)
    groups = _laid_groups(tiles, contacts)
    watch.lap("lattice")
    joints = [_touching_crops(group) for group in groups]
    centres = look_at_centres(found.pyramid, tiles)
    symbols = read_symbols(found.pyramid, tiles, joints, centres.of_powers, taught)
    if backs and (printed := bearing_symbols(found.pyramid, backs, symbols)).any():
        return inspect(replace(found, tiles=tiles + _turned_up(backs[printed]) + backs[~printed]), taught, watch)
    powers, contested = name_powers(tiles, centres, taught if symbols.familiar else UNTAUGHT, symbols.bee)
    watch.lap("label")

    standings = [symbols.standing(each) for each in joints]
    possible = [group for group, standing in zip(groups, standings, strict=True) if standing] or groups[:1]
    combs = [group for group, standing in zip(groups, standings, strict=True) if standing is Standing.COMB]
    combs = combs or [_likeliest_comb(tiles, possible, found.pyramid.size)]
    leftovers = sorted(set(range(len(tiles))).difference(*(comb.rows for comb in combs)))
    rows, laid = [row for group in possible for row in group.rows], tiles[[row for comb in combs for row in comb.rows]]
    checks = [*symbols.checks, powers.checks.only(rows)]
    checks += view_checks(found, tiles, tiles.centres, possible, contacts, symbols.of_tiles(contacts))
    real, unread, on_unused = count_unused(found, tiles[leftovers], backs, laid)
    leftovers = [*compress(leftovers, real)]
    checks += [_face_down(backs, tiles[rows]), *on_unused]
    checks = tallied(checks, len(laid) + len(leftovers) + len(unread), _deals(len(combs)))
    doubts = doubts_of(checks) + symbols.set_doubts() + contested + other_game(found)
    doubts += _comb_doubts(tiles, groups, joints, symbols, combs)
    names, clarity = symbols.names().reshape(-1, 6).tolist(), 1 - symbols.each.risks.reshape(-1, 6).max(1)
    confidences = (tiles.presence * clarity).round(3).tolist()
    homes = {row: (number, group) for number, group in enumerate(groups) for row in group.rows}

    def tile(row: int, in_comb: bool) -> HoneycombsTile:
        number, group = homes.get(row, (0, None))
        turns = group.turns[row] if group else 0
        return HoneycombsTile(
            **tiles.place(row, turns),
            cell=group.cells[row] if group and in_comb else None,
            confidence=confidences[row],
            edges=(*names[row][turns:], *names[row][:turns]),
            power=powers.labels[row] or None,
            group=GroupPlace(number, group.cells[row]) if group and not in_comb else None,
        )

    down = [
        HoneycombsTile(**unread.place(row), confidence=round(float(chance), 3))
        for row, chance in enumerate(unread.presence)
    ]
    boards = tuple(tuple(tile(row, True) for row in comb.rows) for comb in combs)
    loose = (*(tile(row, False) for row in leftovers), *down)
    return Tabletop(boards, loose, blamed([*dict.fromkeys(doubts)], found)), checks


def examples(pyramid: Pyramid, tiles: Sequence[HoneycombsTile]) -> list[Example]:
    face_up = [tile for tile in tiles if tile.edges]
    centres, shapes = outlines(face_up)
    edges = zip(
        (s for tile in face_up for s in tile.edges or ()),
        pyramid.cut(*edge_frames(centres, shapes), KEPT_SYMBOL),
        strict=True,
    )
    middles = zip((tile.power or "" for tile in face_up), pyramid.cut(centres, shapes, KEPT_SYMBOL), strict=True)
    return [*(Example("symbol", *edge) for edge in edges), *(Example("power", *middle) for middle in middles)]


def read_tile(pyramid: Pyramid, place: Detections, taught: Taught) -> tuple[dict[str, object], list[Doubt]]:
    """The game's fields for one tile that a user points at, and the doubts. `taught` has the table's other tiles."""
    edges, checks = match_symbols(pyramid, place, taught)
    powers, contested = name_powers(place, look_at_centres(pyramid, place), taught)
    message = "The symbols of this added tile are hard to read. Check all six."
    doubts = [place.doubt(0, "edges", message)] * bool(checks.unclear().any())
    return {"edges": edges, "power": powers.labels[0] or None}, doubts + doubts_of([powers.checks]) + contested


def _turned_up(backs: Detections) -> Detections:
    """To the face model, faint or crowded print can pass for the pattern on a back."""
    kinds = backs.kinds.copy()
    kinds[:, HONEYCOMBS], kinds[:, FACE_DOWN] = backs.presence, 0
    return replace(backs, kinds=kinds)


def _laid_groups(tiles: Detections, contacts: Contacts) -> list[Group]:
    """The groups that lie edge to edge, largest first. Two tiles that barely touch are none."""
    groups = lattice.find_groups(len(tiles), contacts)
    if not groups:
        raise NoBoardError(NO_BOARD)
    laid = [group for group in groups if len(group) > 2 or (len(group) == 2 and not group.shaky)] or groups[:1]
    return [lattice.tidied(group, tiles.centres, tiles.shapes) for group in laid]


def _likeliest_comb(tiles: Detections, groups: list[Group], size: tuple[int, int]) -> Group:
    """The largest, unless all are so small that they may be players' own tiles. Those lie round the comb."""
    if len(groups[0]) > IN_HAND:
        return groups[0]
    return min(groups, key=lambda group: np.linalg.norm(tiles.centres[group.rows].mean(0) - np.divide(size, 2)))


def _deals(combs: int) -> list[int]:
    """How many tiles a table shows when the players of so many combs have all theirs in view."""
    return [TILES_IN_BOX, *(combs * (TILES_IN_BOX // players) for players in range(max(combs, 2), MOST_PLAYERS + 1))]


def _touching_crops(group: Group) -> Array:
    pairs, row_at = [], {cell: row for row, cell in group.cells.items()}
    for joint in joints_of(row_at):
        ends = (row_at[joint.cell], joint.side), (row_at[joint.other], hexgrid.opposite(joint.side))
        pairs.append([6 * row + (side + group.turns[row]) % 6 for row, side in ends])
    return np.array(pairs, int).reshape(-1, 2)


def _comb_doubts(
    tiles: Detections, groups: list[Group], joints: list[Array], symbols: Symbols, combs: list[Group]
) -> Iterator[Doubt]:
    """Ruling 3: a small group that could be either a comb or leftovers is a doubt."""
    for group, own in zip(groups, joints, strict=True):
        if all(group is not each for each in combs) and symbols.standing(own, at_best=True):
            message = "These tiles could be a player's comb, or leftovers. Say how many players there are."
            yield tiles.doubt(group.rows[0], "comb", message)


def _face_down(backs: Detections, laid: Detections) -> Checks:
    backs = backs[backs.any_near(laid.centres, _TOUCHING)]
    message = "This tile touches the comb but shows no symbols: it was left out."
    return checks_on(backs, "face-down", "face-down", message, clear(backs) / 4)
