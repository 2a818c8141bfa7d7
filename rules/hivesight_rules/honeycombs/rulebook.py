"""Honeycombs, as the table of games knows it."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from hivesight_rules.errors import BadRequestError
from hivesight_rules.game import Game
from hivesight_rules.honeycombs import judging
from hivesight_rules.honeycombs.comb import MOST_PLAYERS, Mode, Power, Symbol
from hivesight_rules.options import Options
from hivesight_rules.reading import HoneycombsTile, Tile

_ROUNDS = 3  # of Worker Bee


class Honeycombs(Game):
    name = "honeycombs"
    title = "Honeycombs"
    vision = "hivesight_vision.honeycombs"
    records = "hivesight_rules.honeycombs.records"
    has_modes = True
    learned = MappingProxyType({"symbol": (*Symbol,), "power": ("", *Power)})
    own_doubts = ("box", "dealt", "players", "removal")
    parse_tile = staticmethod(judging.parse_tile)
    judge = staticmethod(judging.judge)
    summary_lines = staticmethod(judging.summary_lines)

    def renamed(self, tile: Tile, names: Mapping[str, str]) -> Tile:
        if not (isinstance(tile, HoneycombsTile) and tile.edges):
            return tile
        return replace(tile, edges=tuple(names.get(symbol, symbol) for symbol in tile.edges))

    def seats(self, options: Options, named: bool) -> range:
        """In Worker Bee, a camera may also follow one comb alone, or a crowd."""
        if options.mode is Mode.WORKER_BEE and named:
            return range(2, 5)
        return range(1 + (options.mode is Mode.BIG), MOST_PLAYERS + 1)

    def in_tournaments(self, options: Options) -> dict[str, Any]:
        if options.mode is Mode.PUZZLE:
            raise BadRequestError("A puzzle has no winner, so it makes no tournament.")
        return {"rounds": _ROUNDS} if options.mode is Mode.WORKER_BEE else {}


HONEYCOMBS = Honeycombs()
