"""A user's corrections to a reading."""

import json
import math
from collections.abc import Callable
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from hivesight_rules.beerush.sheet import edge_of, sides
from hivesight_rules.codec import judge_again
from hivesight_rules.errors import BadRequestError
from hivesight_rules.games import GAMES
from hivesight_rules.honeycombs.comb import HouseRule, Mode, Power, Symbol
from hivesight_rules.reading import Reading
from hivesight_vision.lessons import lesson
from hivesight_vision.photo.crops import Pyramid, edge_frames
from hivesight_vision.readers import TileReader, reader_of
from hivesight_vision.tiles import placing
from hivesight_vision.tiles.taught import Taught, outlines

Json = dict[str, Any]
TileNumber = Annotated[int, Field(ge=0, description="Counts from 0 through each board's tiles, then the loose ones.")]
Count = Annotated[int, Field(ge=1, le=1000)]
Piece = Annotated[str, Field(pattern="^[wb][QSBGAMLP]$")]
Colour = Annotated[str, Field(min_length=1, max_length=30)]
Pixel = Annotated[float, Field(ge=0, le=1e6)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Labels(Strict):
    edges: Annotated[list[Symbol], Field(min_length=6, max_length=6)] | None = None
    power: Power | None = None
    piece: Piece | None = None
    under: Annotated[list[Piece | None], Field(max_length=6, description="From the bottom up.")] | None = None
    height: Annotated[int, Field(ge=1, le=7)] | None = None
    owner: Colour | None = None
    bee: bool | None = None
    rings: Annotated[int, Field(ge=0, le=20)] | None = None
    part_of: Annotated[int, Field(ge=0, le=1000)] | None = None
    signed: Colour | None = None
    colour: Colour | None = None

    def labels(self) -> Json:
        return self.model_dump(mode="json", exclude_unset=True, include=set(_Labels.model_fields))


class Change(_Labels):
    """Set some of a tile's labels. Those left out stay."""

    op: Literal["change"]
    tile: TileNumber


class SetStroke(Strict):
    """Set the pen of one edge of a BeeRush sheet, in both of its cells."""

    op: Literal["stroke"]
    tile: TileNumber
    side: Annotated[int, Field(ge=0, le=5)]
    pen: Colour | None
    start: Annotated[bool, Field(description="Whether it is the pen's starting stroke.")] = False


class Add(_Labels):
    """Add a missed tile at a pixel, or join the loose tile there to the board. Labels left out are read."""

    op: Literal["add"]
    at: tuple[Pixel, Pixel]


class Remove(Strict):
    """Remove a false tile or, with `keep`, only take it out of its board."""

    op: Literal["remove"]
    tile: TileNumber
    keep: bool = False


class Rename(Strict):
    """Swap two names on every tile. With `to` left out, this says which group is the bee."""

    op: Literal["rename"]
    symbol: Symbol
    to: Symbol = Symbol.BEE


class Dismiss(Strict):
    """Say that what a doubt points at was read rightly."""

    op: Literal["dismiss"]
    doubt: Annotated[int, Field(ge=0)]


class SetOptions(Strict):
    """Judge by other options. Those left out stay."""

    op: Literal["options"]
    mode: Mode | None = None
    players: Count | None = None
    dealt: Count | None = None
    house_rules: list[HouseRule] | None = None
    to_move: Literal["w", "b"] | None = None
    edition: dict[str, Any] | None = None


Edit = Annotated[Change | SetStroke | Add | Remove | Rename | Dismiss | SetOptions, Field(discriminator="op")]


class _Draft:
    """A reading's JSON under correction. Tiles and doubts keep the numbers that they had before the first edit."""

    def __init__(self, reading: Reading, pyramid: Callable[[], Pyramid]) -> None:
        self.reading, self.pyramid, self.document = reading, pyramid, reading.to_dict()
        self.tiles = [tile for tiles in self._lists() for tile in tiles]
        self.doubts = list(self.document["doubts"])

    def _lists(self) -> list[list[Json]]:
        return [*(board["tiles"] for board in self.document["boards"]), self.document["loose"]]

    def _tile(self, number: int) -> Json:
        if number >= len(self.tiles):
            raise BadRequestError(f"There is no tile {number}: the reading has {len(self.tiles)}, counted from 0.")
        return self.tiles[number]

    def _settle(self, settled: Callable[[Json], bool]) -> None:
        self.document["doubts"] = [doubt for doubt in self.document["doubts"] if not settled(doubt)]

    def _settle_near(self, tile: Json, at: Any, reach: float) -> None:
        radius = math.dist(tile["center"], tile["corners"][0])
        self._settle(lambda doubt: doubt["center"] is not None and math.dist(doubt["center"], at) < reach * radius)

    def change(self, edit: Change) -> None:
        tile, labels = self._tile(edit.tile), edit.labels()
        if "edges" in labels and GAMES[self.reading.game].printed_board:
            raise BadRequestError("'edges' sets the symbols of Honeycombs. For BeeRush, use the op 'stroke'.")
        symbols = edge_frames(*outlines(self.reading.tiles[edit.tile : edit.tile + 1]))[0]
        for at, old, new in zip(symbols, tile.get("edges") or [None] * 6, labels.get("edges") or (), strict=False):
            if old != new:
                self._settle_near(tile, at, 0.2)
        # The doubts about a label, such as a power or a height, have its name as their code.
        self._settle(lambda doubt: doubt["code"] in labels and doubt["center"] == tile["center"])
        tile.update(labels, confidence=1 if "piece" in labels else tile.get("confidence"))

    def stroke(self, edit: SetStroke) -> None:
        tile = self._tile(edit.tile)
        if "starts" not in tile:
            raise BadRequestError("Only a BeeRush sheet has strokes.")
        edge = edge_of(tuple(tile["cell"]), edit.side)
        for each in self.tiles:
            if tuple(each["cell"]) in edge:
                side = sides(tuple(each["cell"])).index(edge)
                each["edges"][side] = edit.pen
                each["starts"] = [other for other in each["starts"] if other != side] + [side] * edit.start
        self._settle_near(tile, np.mean([tile["corners"][edit.side - 1], tile["corners"][edit.side]], axis=0), 0.3)

    def _check_tiles_are_free(self) -> None:
        if GAMES[self.reading.game].printed_board:
            raise BadRequestError("The cells of a printed board cannot be added or removed. Change what is on them.")

    def add(self, edit: Add) -> None:
        self._check_tiles_are_free()
        pyramid, now = self.pyramid(), judge_again(self.document)
        reader = reader_of(GAMES[now.game])
        assert isinstance(reader, TileReader)
        place = placing.place_at(pyramid, now.tiles, np.array(edit.at))
        tile = json.loads(json.dumps(place.place(0))) | reader.read_tile(pyramid, place, Taught(lesson(pyramid, now)))
        tile |= edit.labels()
        boards = [board["tiles"] for board in self.document["boards"]]
        placing.join(tile, boards, self.document["loose"])
        self._settle_near(tile, tile["center"], 0.5)

    def remove(self, edit: Remove) -> None:
        self._check_tiles_are_free()
        tile = self._tile(edit.tile)
        for tiles in self._lists():
            tiles[:] = [other for other in tiles if other is not tile]
        self.document["loose"] += [tile] * edit.keep
        self._settle_near(tile, tile["center"], 0.8)

    def rename(self, edit: Rename) -> None:
        swap = {edit.symbol: edit.to, edit.to: edit.symbol}
        for tile in (tile for tiles in self._lists() for tile in tiles if tile.get("edges")):
            tile["edges"] = [swap.get(symbol, symbol) for symbol in tile["edges"]]
        self._settle(lambda doubt: doubt["code"] == "bee" and Symbol.BEE in swap)

    def dismiss(self, edit: Dismiss) -> None:
        if edit.doubt >= len(self.doubts):
            raise BadRequestError(
                f"There is no doubt {edit.doubt}: the reading has {len(self.doubts)}, counted from 0."
            )
        self._settle(lambda doubt: doubt is self.doubts[edit.doubt])

    def options(self, edit: SetOptions) -> None:
        self.document |= edit.model_dump(mode="json", exclude_unset=True, exclude={"op"})
        self._settle(lambda doubt: doubt["code"] == "unused" and edit.dealt is not None)


def corrected(reading: Reading, edits: list[Edit], pyramid: Callable[[], Pyramid]) -> Reading:
    draft = _Draft(reading, pyramid)
    for edit in edits:
        getattr(draft, edit.op)(edit)
    return judge_again(draft.document)
