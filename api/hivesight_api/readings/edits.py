"""The corrections to a reading that a request may ask for."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from hivesight_api.http.forms import Form
from hivesight_api.matches.forms import EditionKeys
from hivesight_rules.codec import relabelled
from hivesight_rules.corrections import Correction, Draft
from hivesight_rules.errors import BadRequestError
from hivesight_rules.reading import Point, Reading, Tile
from hivesight_rules.vocabulary import HouseRule, Mode, Power, Symbol
from hivesight_vision.lessons import lesson
from hivesight_vision.photo.crops import Pyramid, edge_frames
from hivesight_vision.readers import TileReader, reader_of
from hivesight_vision.tiles import placing
from hivesight_vision.tiles.taught import Taught, outlines

TileNumber = Annotated[int, Field(ge=0, description="Counts from 0 through each board's tiles, then the loose ones.")]
Count = Annotated[int, Field(ge=1, le=1000)]
Piece = Annotated[str, Field(pattern="^[wb][QSBGAMLP]$")]
Colour = Annotated[str, Field(min_length=1, max_length=30)]
Pixel = Annotated[float, Field(ge=0, le=1e6)]


class _Labels(Form):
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


class Change(_Labels):
    """Set some of a tile's labels. Those left out stay."""

    op: Literal["change"]
    tile: TileNumber


class SetStroke(Form):
    """Set the pen of one edge of a drawn sheet, in both of its cells."""

    op: Literal["stroke"]
    tile: TileNumber
    side: Annotated[int, Field(ge=0, le=5)]
    pen: Colour | None
    start: Annotated[bool, Field(description="Whether it is the pen's starting stroke.")] = False


class Add(_Labels):
    """Add a missed tile at a pixel, or join the loose tile there to the board. Labels left out are read."""

    op: Literal["add"]
    at: tuple[Pixel, Pixel]


class Remove(Form):
    """Remove a false tile or, with `keep`, only take it out of its board."""

    op: Literal["remove"]
    tile: TileNumber
    keep: bool = False


class Rename(Form):
    """Swap two names on every tile. With `to` left out, this says which group is the bee."""

    op: Literal["rename"]
    symbol: Symbol
    to: Symbol = Symbol.BEE


class Dismiss(Form):
    """Say that what a doubt points at was read rightly."""

    op: Literal["dismiss"]
    doubt: Annotated[int, Field(ge=0)]


class SetOptions(Form):
    """Judge by other options. Those left out stay."""

    op: Literal["options"]
    mode: Mode | None = None
    players: Count | None = None
    dealt: Count | None = None
    house_rules: Annotated[list[HouseRule], Field(max_length=len(HouseRule))] | None = None
    to_move: Literal["w", "b"] | None = None
    edition: EditionKeys | None = None


Edit = Annotated[Change | SetStroke | Add | Remove | Rename | Dismiss | SetOptions, Field(discriminator="op")]


def _symbol_places(tile: Tile) -> list[Point]:
    return edge_frames(*outlines([tile]))[0].tolist()


def _add(draft: Draft, pyramid: Pyramid, at: Point, labels: dict[str, Any]) -> None:
    reader = reader_of(draft.game)
    assert isinstance(reader, TileReader)
    place, known = placing.meant(pyramid, draft.table, np.array(at))
    tile = known or Tile(**place.place(0))
    read, doubts = reader.read_tile(pyramid, place, Taught(lesson(pyramid, draft.judged())))
    tile = relabelled(draft.game, tile, labels if placing.is_face_up(tile) else read | labels)
    if not placing.is_face_up(tile):
        raise BadRequestError("A tile that is joined on needs its 'edges' or its 'piece'.")
    draft.added(placing.joined(draft.table, tile, known), tile, labels, doubts)


def corrected(reading: Reading, edits: list[Edit], pyramid: Callable[[], Pyramid]) -> Correction:
    """Only a tile that is added needs the photo. Every other `op` names a method of the draft."""
    draft = Draft(reading, _symbol_places)
    for edit in edits:
        given = {name: value for name, value in edit.given().items() if name != "op"}
        if isinstance(edit, Add):
            draft.check_tiles_are_free()
            _add(draft, pyramid(), given.pop("at"), given)
        else:
            getattr(draft, edit.op)(**given)
    return Correction(draft.judged(), frozenset(draft.claims), any(edit.op != "options" for edit in edits))
