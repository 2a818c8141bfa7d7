"""The tiles that were laid between a game as it stands and a view of its surface, which may be turned any way."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hivesight_rules.hexgrid import Cell, neighbours, turned
from hivesight_rules.radioactive_bees.game import BeesGame, Placing
from hivesight_rules.radioactive_bees.layers import Laid
from hivesight_rules.reading import Doubt, RadioactiveBeesTile

# What it costs an explanation to differ from the view in one place. Colours and bees are read best, outlines worst.
_COLOUR, _BEE, _RINGS, _OUTLINE = 3.0, 3.0, 1.0, 0.5
# The rules only part explanations that the view cannot, so they weigh less than a colour or a bee.
_ILLEGAL = 1.2
_LEAST_GAIN = 1.1  # a tile on its own colour, with its bee on a bee, shows only in its rings and outline
_CLEAR_LEAD = 0.4


class Spot(NamedTuple):
    """One cell of a surface."""

    player: int | None = None
    bee: bool = False
    rings: int = 0
    part: object = None  # the same for the cells of one tile
    clear: bool = True


Surface = dict[Cell, Spot]


class Found(NamedTuple):
    player: int
    placing: Placing
    clear: bool  # no other placing explains the view nearly as well


def _spots(player: int, rings: int, cells: Sequence[Cell], part: object) -> Surface:
    return {cell: Spot(player, cell == cells[0], rings * (cell == cells[0]), part) for cell in cells}


def surface_of(board: Sequence[Cell], laid: Sequence[Laid]) -> Surface:
    surface = dict.fromkeys(board, Spot())
    for each in laid:
        surface |= _spots(each.tile.player, each.tile.rings, each.cells, each)
    return surface


def differing(surface: Surface, view: Surface) -> list[Cell]:
    """Where the two differ in colour or bee."""
    return [cell for cell in surface if surface[cell][:2] != view[cell][:2]]


def turns_of(board: Sequence[Cell], tiles: Sequence[RadioactiveBeesTile]) -> Iterator[dict[Cell, RadioactiveBeesTile]]:
    """A reading's tiles on the board's own cells, in each way that they fit."""
    for turn in range(6):
        spun = {turned(tile.cell, turn): tile for tile in tiles if tile.cell}
        (q, r), (to_q, to_r) = min(spun), min(board)
        moved = {(at[0] - q + to_q, at[1] - r + to_r): tile for at, tile in spun.items()}
        if moved.keys() == set(board):
            yield moved


def players_of(
    tiles: Mapping[Cell, RadioactiveBeesTile], surface: Surface, known: Mapping[int, str], order: Sequence[int]
) -> dict[str, int]:
    """Whose each colour is: by the tiles that were there before, since light renames colours, or else by its name.

    New colours go to the players who have none, in `order`.
    """
    sizes = Counter(tile.owner for tile in tiles.values() if tile.owner)
    shared = Counter((tile.owner, surface[cell].player) for cell, tile in tiles.items())
    named = [(name, player) for player, name in known.items()]
    lying = [pair for pair, count in shared.most_common() if pair[0] and 2 * count > sizes[pair[0]]]
    lying = [pair for pair in lying if pair in named or shared[pair] > 3 or pair[0] not in known.values()]
    strangers = sorted(order, key=lambda player: player in known)
    players: dict[str, int] = {}
    for name, player in (*lying, *named, *((name, player) for name in sizes for player in strangers)):
        if name and name in sizes and player is not None and name not in players and player not in players.values():
            players[name] = player
    return players


def view_of(tiles: Mapping[Cell, RadioactiveBeesTile], players: Mapping[str, int], doubts: Sequence[Doubt]) -> Surface:
    """A colour that is nobody's counts as player -1, whom no move explains."""
    doubted = {doubt.center for doubt in doubts}
    return {
        cell: Spot(players.get(tile.owner, -1), tile.bee, tile.rings, tile.part_of, tile.center not in doubted)
        if tile.owner
        else Spot()
        for cell, tile in tiles.items()
    }


def _cost(surface: Surface, view: Surface, cells: Sequence[Cell]) -> float:
    cost = 0.0
    for cell in cells:
        ours, seen = surface[cell], view[cell]
        cost += _COLOUR * (ours.player != seen.player) + _BEE * (ours.bee != seen.bee)
        cost += _RINGS * (ours.bee and seen.bee and ours.rings != seen.rings)
        for other in neighbours(cell) if seen.part is not None else ():
            if other in view and view[other].player == seen.player and not (other in cells and other < cell):
                cost += _OUTLINE * ((ours.part is surface[other].part) != (seen.part == view[other].part))
    return cost


def next_tile(game: BeesGame, surface: Surface, view: Surface) -> Found | None:
    """The one tile that brings the surface nearest to the view, legal or not."""
    legal = {player: set(game.moves_of(player)) for player in range(game.players)}
    gains = []
    for shape in game.edition.shapes:
        for turn, cells in game.layers.on_board(shape):
            player = view[cells[0]].player
            if player not in legal or sum(view[cell].player == player for cell in cells) * 2 <= len(cells):
                continue
            held = {tile.rings for tile in game.hand(player) if tile.shape == shape}
            for rings in sorted({view[cells[0]].rings, *held}):
                placing = Placing(shape, rings, cells[0], turn)
                gain = _cost(surface, view, cells) - _cost(surface | _spots(player, rings, cells, placing), view, cells)
                gain -= _ILLEGAL * (placing not in legal[player])
                # Of several new tiles, the first is that of whoever was due, however little of it shows.
                gains.append((gain >= _LEAST_GAIN and player == game.due, gain, player, placing))
    gains.sort(reverse=True)
    if not gains or gains[0][1] < _LEAST_GAIN:
        return None
    _, best, player, placing = gains[0]
    rivals = (gain for _, gain, who, other in gains[1:] if who == player and other.cell == placing.cell)
    clear = best - next(rivals, 0) >= _CLEAR_LEAD and view[placing.cell].rings == placing.rings
    # With one kind of tile to choose from, the rules settle what the reader could not count.
    choices = {tile.rings for tile in game.hand(player) if tile.shape == placing.shape}
    return Found(player, placing, clear and (view[placing.cell].clear or choices == {placing.rings}))
