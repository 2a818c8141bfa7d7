"""BeeRush, as the table of games knows it."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from hivesight_rules.beerush import judging
from hivesight_rules.beerush.game import MOST_PLAYERS
from hivesight_rules.beerush.sheet import edge_of, sides
from hivesight_rules.game import Game
from hivesight_rules.options import Options, colour_name
from hivesight_rules.reading import BeeRushTile, Reading, Tile

if TYPE_CHECKING:
    from hivesight_rules.beerush.difference import SheetChange


class BeeRush(Game):
    name = "beerush"
    title = "BeeRush"
    vision = "hivesight_vision.beerush"
    records = "hivesight_rules.beerush.entries"
    printed_board = True
    scored = False
    has_deck = True
    own_doubts = ("one-sided",)
    parse_tile = staticmethod(judging.parse_tile)
    judge = staticmethod(judging.judge)
    summary_lines = staticmethod(judging.summary_lines)

    def stroke(self, tile: Tile, side: int, pen: str | None, start: bool) -> Callable[[Tile], Tile]:
        if not (tile.cell and tile.corners):
            return super().stroke(tile, side, pen, start)
        edge, pen = edge_of(tile.cell, side), colour_name(pen, "'pen'")

        def drawn(each: Tile) -> Tile:
            if not (isinstance(each, BeeRushTile) and each.cell and each.cell in edge):
                return each
            its = sides(each.cell).index(edge)
            starts = sorted({*each.starts, its} if start else {*each.starts} - {its})
            return replace(each, edges=(*each.edges[:its], pen, *each.edges[its + 1 :]), starts=tuple(starts))

        return drawn

    def seats(self, options: Options, named: bool) -> range:
        return range(2, MOST_PLAYERS + 1)

    def difference(self, before: Reading, after: Reading, to_move: str | None) -> "SheetChange":
        from hivesight_rules.beerush.difference import sheet_change

        return sheet_change(before, after)


BEERUSH = BeeRush()
