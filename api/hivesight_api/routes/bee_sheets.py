"""Score sheets of Radioactive Bees, which take each move and referee it."""

from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field, StringConstraints

from hivesight_api.edits import Strict
from hivesight_api.responses import Json
from hivesight_api.routes.readings import Limit, Offset
from hivesight_api.service import Shared
from hivesight_api.store import bee_sheets
from hivesight_api.store.bee_sheets import BeeSheet
from hivesight_rules.errors import ConflictError
from hivesight_rules.hexgrid import Cell
from hivesight_rules.radioactive_bees.game import BeesGame, IllegalMoveError, Move, Round

router = APIRouter(prefix="/bee-sheets", tags=["score sheets"])

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]


class BeeSetup(Strict):
    players: Annotated[list[Name], Field(min_length=1, max_length=4, description="In their order of play.")]
    edition: dict[str, Any] | None = None


class BeeMove(Strict):
    shape: Annotated[str, Field(max_length=20)]
    rings: Annotated[int, Field(ge=0, le=1000, description="Already on the tile.")] = 0
    cell: Annotated[Cell, Field(description="The bee's.")]
    turn: Annotated[int, Field(ge=0, le=5, description="Sixths of a clockwise turn about the bee.")] = 0


class NewBeeMove(BeeMove):
    number: Annotated[int | None, Field(description="If given, refuse unless the sheet has this many moves.")] = None


class BeeSummary(BaseModel):
    id: str
    created: str
    players: list[str]
    played: int


class HeldTile(BaseModel):
    shape: str
    rings: int


class LaidTile(HeldTile):
    player: int
    cells: Annotated[list[Cell], Field(description="The bee's first.")]
    layer: int


class BeeGame(BeeSummary):
    board: list[Cell]
    shapes: dict[str, list[Cell]]
    laid: list[LaidTile]
    hands: list[list[HeldTile]]
    due: int | None
    moves: Annotated[list[BeeMove], Field(description="The legal moves of whoever is due.")]
    rounds: list[Round]
    ring_points: list[int]
    totals: list[int]
    finished: bool
    winners: list[int]


def _summary(sheet: BeeSheet) -> dict[str, Any]:
    return {"id": sheet.id, "created": sheet.created, "players": sheet.players, "played": len(sheet.moves)}


def _shown(sheet: BeeSheet, game: BeesGame) -> Response:
    players = range(game.players)
    shown = {
        "board": game.edition.board,
        "shapes": game.edition.shapes,
        "laid": [vars(laid.tile) | {"cells": laid.cells, "layer": laid.layer} for laid in game.layers.laid],
        "hands": [[{"shape": tile.shape, "rings": tile.rings} for tile in game.hand(player)] for player in players],
        "due": None if game.finished else game.due,
        "moves": [move._asdict() for move in game.moves()],
        "rounds": [vars(each) for each in game.rounds],
        "ring_points": [game.ring_points(player) for player in players],
        "totals": game.totals(),
        "finished": game.finished,
        "winners": game.winners(),
    }
    return Json(_summary(sheet) | shown)


@router.post("", response_model=BeeGame)
def create_bee_sheet(setup: BeeSetup, service: Shared) -> Response:
    """Start a game of Radioactive Bees."""
    with service.database.writing() as db:
        sheet = bee_sheets.create(db, setup.players, setup.edition or {})
    return _shown(sheet, sheet.game())


@router.get("", response_model=list[BeeSummary])
def list_bee_sheets(service: Shared, limit: Limit = 20, offset: Offset = 0) -> Response:
    """Games of Radioactive Bees, newest first."""
    with service.database.reading() as db:
        return Json([_summary(sheet) for sheet in bee_sheets.newest(db, limit, offset)])


@router.get("/{id}", response_model=BeeGame)
def get_bee_sheet(id: str, service: Shared) -> Response:
    """The board, the hands, the legal moves and the points."""
    with service.database.reading() as db:
        sheet = bee_sheets.get(db, id)
    return _shown(sheet, sheet.game())


@router.post("/{id}/moves", response_model=BeeGame)
def add_bee_move(id: str, new: NewBeeMove, service: Shared) -> Response:
    """Lay a tile for whoever is due. An illegal move gets 409, with the `rule` that it breaks and its `cells`."""
    with service.database.reading() as db:
        sheet = bee_sheets.get(db, id)
    game, move = sheet.game(), Move(new.shape.strip().lower(), new.rings, new.cell, new.turn)
    with service.database.writing() as db:
        if bee_sheets.get(db, id) != sheet or new.number not in (None, len(sheet.moves)):
            raise ConflictError("Someone else has moved on this sheet. Fetch it again.")
        try:
            bee_sheets.lay(game, move)
        except IllegalMoveError as error:
            return Json({"error": {"code": "illegal-move", **vars(error.violation)}}, 409)
        sheet = bee_sheets.add(db, sheet, move)
    return _shown(sheet, game)


@router.post("/{id}/undo", response_model=BeeGame)
def undo_bee_move(id: str, service: Shared) -> Response:
    """Take the last move back."""
    with service.database.writing() as db:
        sheet = bee_sheets.undo(db, bee_sheets.get(db, id))
    return _shown(sheet, sheet.game())


@router.delete("/{id}", status_code=204)
def delete_bee_sheet(id: str, service: Shared) -> None:
    """Delete a game of Radioactive Bees."""
    with service.database.writing() as db:
        bee_sheets.delete(db, bee_sheets.get(db, id))
