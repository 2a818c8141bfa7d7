"""A user's corrections to a reading, and what each of them vouches for."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from hivesight_rules.claims import Claim, all_claims, claims_on
from hivesight_rules.codec import options_of, relabelled, tabletop_of
from hivesight_rules.doubts import single
from hivesight_rules.errors import BadRequestError
from hivesight_rules.games import GAMES
from hivesight_rules.options import Tabletop
from hivesight_rules.reading import Doubt, Point, Reading, Tile
from hivesight_rules.vocabulary import Symbol

# How near a doubt must be, in tile radii, to be about a symbol, a stroke, a tile's place or any part of a tile.
_AT_SYMBOL, _AT_STROKE, _AT_PLACE, _ON_TILE = 0.2, 0.3, 0.5, 0.8
_HIDING = ("covered", "cut-off")  # codes of doubts


@dataclass(frozen=True)
class Correction:
    reading: Reading
    claims: frozenset[Claim]  # the labels that it vouches for
    changes_table: bool  # other options alone leave it as it was read


def _is_near(doubt: Doubt, tile: Tile, at: Any, reach: float) -> bool:
    if not (doubt.center and tile.center and tile.corners):
        return False
    return math.dist(doubt.center, at) < reach * math.dist(tile.center, tile.corners[0])


def _faults(reading: Reading) -> int:
    return sum(len(board.violations) for board in reading.boards)


class Draft:
    """A reading under correction. Tiles and doubts keep the numbers that they had before the first edit."""

    def __init__(self, reading: Reading, symbol_places: Callable[[Tile], list[Point]]) -> None:
        """Where a tile's symbols are printed is known to whoever has read them."""
        self.before, self._places, self.game = reading, symbol_places, GAMES[reading.game]
        self.table, self.rules, self.claims = tabletop_of(reading), options_of(reading), set[Claim]()

    def judged(self) -> Reading:
        boards = tuple(filter(None, self.table.boards))
        if not boards:
            raise BadRequestError("A reading needs a board, so its last tile cannot be taken out.", reason="last-tile")
        return self.game.reading(replace(self.table, boards=boards), self.rules, self.before.source, self.before.size)

    def _tiles(self) -> list[Tile]:
        return [tile for tiles in (*self.table.boards, self.table.loose) for tile in tiles]

    def _tile(self, number: int) -> Tile:
        if number >= (count := len(self.before.tiles)):
            raise BadRequestError(f"There is no tile {number}: the reading has {count}, counted from 0.")
        old = self.before.tiles[number]
        return next((tile for tile in self._tiles() if tile.center == old.center), old)

    def _symbols(self, tile: Tile) -> list[tuple[Point, Claim]]:
        """Where each of a tile's symbols is printed, and the claim that it was read rightly."""
        claims = [claim for claim in claims_on(tile) if claim.corner]
        return list(zip(self._places(tile), claims, strict=False))

    def _each(self, changed: Callable[[Tile], Tile | None]) -> None:
        """Put `changed(tile)` in place of every tile. None removes it."""
        *boards, loose = (tuple(filter(None, map(changed, each))) for each in (*self.table.boards, self.table.loose))
        self.table = replace(self.table, boards=tuple(boards), loose=loose)

    def _settle(self, settled: Callable[[Doubt], bool]) -> None:
        self.table = replace(self.table, doubts=tuple(doubt for doubt in self.table.doubts if not settled(doubt)))

    def _settle_near(self, tile: Tile, at: Any, reach: float) -> None:
        self._settle(lambda doubt: _is_near(doubt, tile, at, reach))

    def change(self, tile: int, **labels: Any) -> None:
        old = self._tile(tile)
        if "edges" in labels and self.game.printed_board:
            raise BadRequestError("'edges' sets the symbols of Honeycombs. For BeeRush, use the op 'stroke'.")
        new = relabelled(self.game, replace(old, confidence=1) if "piece" in labels else old, labels)
        self._each(lambda each: new if each is old else each)
        # A request carries labels that its user did not look at, such as the five other sides.
        changed = all_claims([new]) - all_claims([old])
        self.claims |= changed
        for at, claim in self._symbols(new):
            if claim in changed:
                self._settle_near(new, at, _AT_SYMBOL)
        # The doubts about a label, such as a power or a height, have its name as their code.
        # That about an added tile's `edges` is about all six, so it stays while any of them is as it was read.
        answered = labels.keys() - {"edges" for _, claim in self._symbols(new) if claim not in changed}
        self._settle(lambda doubt: doubt.code in answered and doubt.center == new.center)

    def stroke(self, tile: int, side: int, pen: str | None, start: bool = False) -> None:
        self._each(self.game.stroke(drawn := self._tile(tile), side, pen, start))
        if corners := drawn.corners:
            (x0, y0), (x1, y1) = corners[side - 1], corners[side]
            self._settle_near(drawn, ((x0 + x1) / 2, (y0 + y1) / 2), _AT_STROKE)

    def check_tiles_are_free(self) -> None:
        if self.game.printed_board:
            raise BadRequestError("The cells of a printed board cannot be added or removed. Change what is on them.")

    def added(self, table: Tabletop[Any], tile: Tile, labels: Collection[str], doubts: Iterable[Doubt]) -> None:
        """`table` has one more tile. The user gave its `labels`, and the others were read, with these doubts."""
        self.table = table
        self.claims |= {claim for claim in claims_on(tile) if claim.field in labels}
        self._settle_near(tile, tile.center, _AT_PLACE)
        unclear = (replace(doubt, center=tile.center) for doubt in doubts if doubt.code not in labels)
        self.table = replace(self.table, doubts=(*self.table.doubts, *unclear))

    def remove(self, tile: int, keep: bool = False) -> None:
        self.check_tiles_are_free()
        gone = self._tile(tile)
        self._each(lambda each: None if each is gone else each)
        if keep:
            self.table = replace(self.table, loose=(*self.table.loose, replace(gone, cell=None)))
        self._settle_near(gone, gone.center, _ON_TILE)

    def rename(self, symbol: str, to: str = Symbol.BEE.value) -> None:
        swap, faults = {symbol: to, to: symbol}, _faults(self.judged())
        self._each(lambda tile: self.game.renamed(tile, swap))
        self._settle(lambda doubt: doubt.code == "bee" and Symbol.BEE in swap)
        # One tap that turns matches into mismatches is more likely a slip than the truth. Confirming still teaches it.
        if _faults(self.judged()) <= faults:
            self.claims |= {claim for claim in all_claims(self._tiles()) if claim.corner and claim.label in swap}

    def dismiss(self, doubt: int) -> None:
        if doubt >= (count := len(self.before.doubts)):
            raise BadRequestError(f"There is no doubt {doubt}: the reading has {count}, counted from 0.")
        # One that stands for several asks about the first of them, and the next then takes its place.
        first = next(single([self.before.doubts[doubt]]))
        self._settle(lambda other: other is first)
        for tile in self._tiles():
            if first.center == tile.center:
                self.claims |= {claim for claim in claims_on(tile) if claim.field == first.code}
            elif first.code == "symbol":
                self.claims |= {claim for at, claim in self._symbols(tile) if _is_near(first, tile, at, _AT_SYMBOL)}

    def options(self, **changes: object) -> None:
        self.rules = options_of(self.judged(), **changes)


def confirmed(old: Reading) -> Reading:
    """The user vouches for every tile, so the photo's doubts go."""
    return GAMES[old.game].reading(replace(tabletop_of(old), doubts=()), options_of(old), old.source, old.size)


def with_hidden_places(reading: Reading, first: Reading) -> Reading:
    """A user may know what lies under a hand, but the photo shows the hand. Those doubts never go for a lesson."""
    hidden = (doubt for doubt in single(first.doubts) if doubt.code in _HIDING or doubt.cause == "glare")
    return replace(reading, doubts=(*reading.doubts, *hidden))
