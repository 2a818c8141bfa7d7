"""The tiles that were laid between a game as it stands and a view of its surface, which may be turned any way."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import reduce
from heapq import nlargest
from itertools import islice, permutations
from operator import itemgetter
from typing import NamedTuple

from hivesight_rules.hexgrid import Cell, neighbours
from hivesight_rules.match.entries import Entry
from hivesight_rules.match.stories import ILLEGAL, UNUSUAL, Story, View, longer
from hivesight_rules.overlay import overlays
from hivesight_rules.radioactive_bees.game import BeesGame, Placing
from hivesight_rules.radioactive_bees.layers import Laid
from hivesight_rules.radioactive_bees.record import TileLaid
from hivesight_rules.reading import Doubt, RadioactiveBeesTile

# Nats against a picture being wrong in one place. One side of an outline just outweighs a move, as it may be all that
# a tile on its own colour changes. A colour or a bee outweighs a move and two sides, which are often misread together.
_FACE, _RINGS, _OUTLINE = 10, 2.3, 2.6
_MOST_AT_ONCE = 4  # new tiles in one picture: with more, some lie hidden
_LIKELIEST = 6  # of each player's placings, those that are followed up
_UNCLEAR = "The photo does not show clearly how many rings this tile has."


class Spot(NamedTuple):
    """One cell of a surface."""

    player: int | None = None
    bee: bool = False
    rings: int = 0
    part: object = None  # the same for the cells of one tile, and None where outlines are not known
    clear: bool = True


@dataclass(frozen=True)
class _Part:
    """Each is another tile. All are equal, so that two stories which differ only in outlines leave the same table."""


Surface = dict[Cell, Spot]
_BARE = Spot()


def _spots(player: int, rings: int, cells: Sequence[Cell], part: object) -> Surface:
    return {cell: Spot(player, cell == cells[0], rings * (cell == cells[0]), part) for cell in cells}


def surface_of(board: Sequence[Cell], laid: Sequence[Laid]) -> Surface:
    surface = dict.fromkeys(board, _BARE)
    for each in laid:
        surface |= _spots(each.tile.player, each.tile.rings, each.cells, each)
    return surface


def differing(surface: Mapping[Cell, Spot], view: Surface) -> list[Cell]:
    """Where the two differ in colour or bee."""
    return [cell for cell in surface if surface[cell][:2] != view[cell][:2]]


def turns_of(
    board: Sequence[Cell], laid: Sequence[Laid], tiles: Sequence[RadioactiveBeesTile]
) -> Iterable[dict[Cell, RadioactiveBeesTile]]:
    """A reading's tiles on the board's own cells, in each way that they fit and that the laid tiles can tell apart."""
    seen, ways = {tile.cell: tile for tile in tiles if tile.cell}, dict[object, dict[Cell, RadioactiveBeesTile]]()
    for overlay in overlays(seen, set(board)) if len(seen) == len(board) else ():
        back = {overlay(cell): cell for cell in seen}
        lying = tuple((back[each.cells[0]], frozenset(map(back.get, each.cells))) for each in laid)
        ways.setdefault(lying, {cell: seen[own] for cell, own in back.items()})
    return ways.values()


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
        else _BARE
        for cell, tile in tiles.items()
    }


def _cost(surface: Surface, view: Surface, cells: Sequence[Cell]) -> float:
    cost = 0.0
    for cell in cells:
        ours, seen = surface[cell], view[cell]
        cost += _FACE * ((ours.player != seen.player) + (ours.bee != seen.bee))
        cost += _RINGS * (ours.bee and seen.bee and ours.rings != seen.rings)
        for other in neighbours(cell) if seen.part is not None else ():
            beside = view.get(other, _BARE)
            if beside.part is not None and beside.player == seen.player and not (other in cells and other < cell):
                cost += _OUTLINE * ((ours.part is surface[other].part) != (seen.part == beside.part))
    return cost


class BeesView(View):
    """A step is a player and their placing."""

    def __init__(
        self, game: BeesGame, seen: Surface, colours: Mapping[str, int], premise: list[Entry], oddness: float
    ) -> None:
        self.premise, self.seen, self._colours = premise, seen, tuple((each, name) for name, each in colours.items())
        surface = surface_of(game.edition.board, game.layers.laid)
        self.opening = Story(self, (), surface, game, _cost(surface, seen, game.edition.board), oddness)

    def steps(self, story: Story) -> list[tuple[tuple[int, Placing], float]]:
        game, surface, seen = story.game, dict(story.table), self.seen
        over = len(story.steps) == _MOST_AT_ONCE or len(game.ended) > len(self.opening.game.ended)
        found = defaultdict[int, dict[object, tuple[Placing, float]]](dict)
        # A first tile on its own colour, with its bee on a bee, shows only in its rings and outline.
        for shape in () if over or (story.steps and not differing(surface, seen)) else game.edition.shapes:
            for turn, cells in game.layers.on_board(shape):
                player, bee = seen[cells[0]].player, cells[0]
                if player is None or sum(seen[at].player == player for at in cells) * 2 <= len(cells):
                    continue
                for rings in {seen[bee].rings, *(tile.rings for tile in game.hand(player) if tile.shape == shape)}:
                    gain = _cost(surface, seen, cells) - _cost(
                        surface | _spots(player, rings, cells, cells), seen, cells
                    )
                    found[player][bee, frozenset(cells), rings] = Placing(shape, rings, bee, turn), gain
        likeliest = {
            player: nlargest(_LIKELIEST, found[player].values(), itemgetter(1)) for player in range(game.players)
        }
        shown = {(player, placing): gain for player, own in likeliest.items() for placing, gain in own if gain > 0}
        return [*(shown | ({} if over else dict(self._half_hidden(game, surface)))).items()]

    def _half_hidden(self, game: BeesGame, surface: Surface) -> Iterator[tuple[tuple[int, Placing], float]]:
        """The moves of whoever is due that later tiles may have covered in part."""
        seen = self.seen
        new = {seen[cell].player for cell in differing(surface, seen)} - {None}
        for placing in game.moves() if new - {game.due} else ():
            cells = game.cells(placing)
            own = _spots(game.due, placing.rings, cells, cells)
            hidden = differing(own, seen)
            if 0 < len(hidden) < len(cells) and all(seen[cell].player in new for cell in hidden):
                yield (game.due, placing), _cost(surface, seen, cells) - _cost(surface | own, seen, cells)

    def after_a_round(self) -> Iterator["BeesView"]:
        """For each tile that may have ended the round unseen, a view of the board as it has been played on since."""
        game = self.opening.game
        bare = surface_of(game.edition.board, [])
        for placing in game.moves():
            if (
                len((then := self.after(self.opening, (game.due, placing))[1]).ended) > len(game.ended)
                and not then.finished
            ):
                view, misfit = copy(self), _cost(bare, self.seen, game.edition.board)
                view.opening = Story(view, ((game.due, placing),), bare, then, misfit)
                yield view

    def after(self, story: Story, step: tuple[int, Placing]) -> tuple[Surface, BeesGame, float]:
        game, (player, placing) = story.game.copy(), step
        late, game.due = player != game.due, player
        oddness = ILLEGAL * bool(game.objection(placing)) + (ILLEGAL if game.layers.laid else UNUSUAL) * late
        cells = game.cells(placing)
        game.push(placing)
        while not game.finished and not game.fitting(game.due):
            game.push(None)
        return {**story.table, **_spots(player, placing.rings, cells, _Part())}, game, oddness

    def detours(self, story: Story) -> Iterator[Story]:
        """Its tiles in every other order. One that lies on its own colour shows too little to be tried first."""
        for steps in islice(permutations(story.steps[len(self.opening.steps) :]), 1, None):
            if (way := reduce(longer, steps, self.opening)).table == story.table:
                yield replace(way, misfit=story.misfit)

    def entries(self, story: Story) -> list[Entry]:
        entries: list[Entry] = []
        for at, (player, placing) in enumerate(story.steps):
            # With one kind of tile to choose from, the rules settle what the reader could not count.
            held = {tile.rings for tile in self.opening.game.hand(player) if tile.shape == placing.shape}
            bee = self.seen[placing.cell]
            hidden = at < len(self.opening.steps) or story.table[placing.cell].player != player
            doubt = None if hidden or (bee.rings == placing.rings and (bee.clear or held == {bee.rings})) else _UNCLEAR
            entries.append(TileLaid(**placing._asdict(), player=player, colours=self._colours, doubt=doubt))
        return entries
