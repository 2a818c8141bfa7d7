"""Which groups of tiles on a table are combs: the first half of ruling 3."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import count

from hivesight_rules import hexgrid
from hivesight_rules.honeycombs.comb import TILES_IN_BOX, Comb, Mode, Power, Symbol, Tile, joints
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import GroupPlace, HoneycombsTile, Point

Tiles = tuple[HoneycombsTile, ...]

LARGEST_DEAL, MOST_PLAYERS = TILES_IN_BOX // 2, 4
IN_HAND = 3  # tiles that each player of One Big Honeycomb has, and may keep pushed together
_DEALS = [TILES_IN_BOX // players for players in range(2, MOST_PLAYERS + 1)]
# How often a joint matches in a player's comb, and between tiles pushed together, with a bee on one side in eight.
_LAID_MATCH, _CHANCE_MATCH = 0.93, 0.38
_CLEAR_ODDS = 20  # for a comb: four matches in four joints pass, and three in three do not
_BESIDE = 3.2  # tile radii: a doubt this near to a comb may be about its rim, even at a slant


class Standing(IntEnum):
    LEFTOVERS = 0
    UNCLEAR = 1  # its joints mostly match, but so few could by chance
    COMB = 2


def standing(matches: int, mismatches: int) -> Standing:
    if matches <= mismatches:
        return Standing.LEFTOVERS
    odds = matches * math.log(_LAID_MATCH / _CHANCE_MATCH)
    odds += mismatches * math.log((1 - _LAID_MATCH) / (1 - _CHANCE_MATCH))
    return Standing.COMB if odds > math.log(_CLEAR_ODDS) else Standing.UNCLEAR


def comb_of(tiles: Iterable[HoneycombsTile]) -> Comb:
    return {
        tile.cell: Tile(tuple(map(Symbol, tile.edges)), Power(tile.power) if tile.power else None)
        for tile in tiles
        if tile.cell and tile.edges
    }


@dataclass(frozen=True)
class _Group:
    tiles: Tiles  # with their cells
    standing: Standing


def _joined(tiles: Tiles) -> Tiles:
    cells = set(hexgrid.groups(tile.cell for tile in tiles if tile.cell)[0])
    return tuple(tile for tile in tiles if tile.cell in cells)


def _by_joints(tiles: Tiles) -> _Group:
    """A group that was never in doubt stays a comb, however it is corrected."""
    if all(tile.group is None or tile.group.comb for tile in tiles):
        return _Group(tiles, Standing.COMB)
    comb = comb_of(tiles)
    matched = [joint.matches(comb) for joint in joints(comb)]
    return _Group(tiles, standing(matched.count(True), matched.count(False)))


def _spare_groups(table: Tabletop[HoneycombsTile]) -> Iterator[tuple[_Group, list[int]]]:
    """The groups among the loose tiles, each with its rows there."""
    on_boards = {tile.group.number for board in table.boards for tile in board if tile.group}
    members = defaultdict[int, dict[hexgrid.Cell, int]](dict)
    for row, tile in enumerate(table.loose):
        # A loose tile whose group is a board was taken out of that board.
        if tile.group and tile.group.number not in on_boards:
            members[tile.group.number][tile.group.cell] = row
    for rows in members.values():
        tiles = _joined(tuple(replace(table.loose[row], cell=cell) for cell, row in rows.items()))
        yield _by_joints(tiles), [rows[tile.cell] for tile in tiles if tile.cell]


def _has_room(combs: list[_Group]) -> bool:
    """Whether one more player could have been dealt as many tiles as the largest of these combs has."""
    return len(combs) < MOST_PLAYERS and all(len(each.tiles) <= TILES_IN_BOX // (len(combs) + 1) for each in combs)


def _chosen(groups: list[_Group], options: Options, in_view: int) -> list[_Group]:
    """The combs among `groups`, which run from the largest down."""
    clear = [group for group in groups if group.standing is Standing.COMB]
    unclear = [group for group in groups if group.standing is Standing.UNCLEAR]
    if options.mode is Mode.BIG and clear and len(groups[0].tiles) <= IN_HAND:
        return clear[:1]
    if wanted := options.players if options.mode is Mode.WORKER_BEE else 1:
        return [group for group in groups if group.standing][:wanted]
    for group in unclear:
        # Two leftovers often match by chance, so a pair needs more tiles in view than the others can have had.
        if not clear or (_has_room(clear) and (len(group.tiles) > 2 or in_view > LARGEST_DEAL * len(clear))):
            clear.append(group)
    return clear


def _distance(tiles: Iterable[HoneycombsTile], point: Point) -> float:
    """To the nearest tile, in its radii."""
    sized = ((tile.center, tile.corners[0]) for tile in tiles if tile.center and tile.corners)
    return min((math.dist(point, at) / (math.dist(at, corner) or 1) for at, corner in sized), default=math.inf)


@dataclass(frozen=True)
class Arranged:
    combs: list[Tiles]  # largest first
    loose: Tiles
    left_out: int  # how many of the loose tiles were on a board
    open_to_doubt: bool  # whether a small group could be, or not be, one more player's comb

    @property
    def in_view(self) -> int:
        return sum(map(len, self.combs)) + len(self.loose)

    def is_spare(self, point: Point | None) -> bool:
        """Whether a pixel lies on or beside a group that is not scored, and away from every comb."""
        if point is None or (spare := _distance((tile for tile in self.loose if tile.group), point)) > _BESIDE:
            return False
        return min(_distance(comb, point) for comb in self.combs) > max(spare, _BESIDE * (spare > 1))


def arrange(table: Tabletop[HoneycombsTile], options: Options) -> Arranged:
    """Each player has one comb. A group that the options leave out keeps its cells, in its tiles' `group`."""
    boards = [_by_joints(_joined(board)) for board in table.boards]
    spare = list(_spare_groups(table))
    groups = sorted([*boards, *(group for group, _ in spare)], key=lambda group: -len(group.tiles))
    in_view = sum(map(len, table.boards)) + len(table.loose)
    chosen = _chosen(groups, options, in_view) or [max(boards, key=lambda group: len(group.tiles))]
    combs = [group for group in groups if any(group is each for each in chosen)]

    taken = {row for group, rows in spare if any(group is each for each in combs) for row in rows}
    kept = [tile for row, tile in enumerate(table.loose) if row not in taken]
    used = {tile.group.number for tiles in (*table.boards, table.loose) for tile in tiles if tile.group}
    numbers = (number for number in count(1) if number not in used)
    left_out = []
    for board, group in zip(table.boards, boards, strict=True):
        joined = {tile.cell for tile in group.tiles}
        left_out += [replace(tile, cell=None, group=None) for tile in board if tile.cell not in joined]
        if all(group is not each for each in combs):
            number, clear = next(numbers), group.standing is Standing.COMB
            left_out += [replace(t, cell=None, group=GroupPlace(number, t.cell, clear)) for t in group.tiles if t.cell]
    # One comb and a few pairs that add up to a deal are one player's tiles.
    one_hand = len(combs) == 1 and in_view in _DEALS and all(len(group.tiles) < 3 for group, _ in spare)
    return Arranged(
        [tuple(replace(t, group=None) if t.group and t.group.comb else t for t in comb.tiles) for comb in combs],
        (*kept, *left_out),
        len(left_out),
        _has_room([group for group in combs if group.standing is Standing.COMB]) and not one_hand,
    )
