"""Score sheets of Radioactive Bees: a thin view of matches, for the programs that were written against it."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from hivesight_api.idempotency import answered
from hivesight_api.matches.forms import Form, Name
from hivesight_api.needs import Needs
from hivesight_api.routes.readings import Limit, Offset
from hivesight_api.service import Service, Shared
from hivesight_api.store import matches
from hivesight_api.store.database import Connection
from hivesight_api.store.matches import Stored
from hivesight_rules.errors import ConflictError, NotFoundError
from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.log import Entry
from hivesight_rules.match.match import Match
from hivesight_rules.match.setup import Setup
from hivesight_rules.radioactive_bees.entries import BeesTile
from hivesight_rules.radioactive_bees.game import Round
from hivesight_rules.radioactive_bees.rulebook import RADIOACTIVE_BEES

router = APIRouter(prefix="/bee-sheets", tags=["views of matches"])
NEEDS = Needs(guests=True)


class BeeSetup(Form):
    players: Annotated[list[Name], Field(min_length=1, max_length=4, description="In their order of play.")]
    edition: dict[str, Any] | None = None


class BeeMove(Form):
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


def _stored(db: Connection, sheet_id: str) -> Stored:
    ours = "id = ? AND json_extract(setup, '$.game') = ?"
    if not (found := matches.where(db, ours, sheet_id, RADIOACTIVE_BEES.name)):
        raise NotFoundError("There is no such score sheet.")
    return found[0]


def _summary(stored: Stored, match: Match) -> BeeSummary:
    players = [" & ".join(side) for side in match.setup.sides]
    return BeeSummary(id=stored.id, created=stored.created, players=players, played=len(match.state.standing))


def _shown(stored: Stored, match: Match) -> BeeGame:
    fields = vars(match.state) | match.state.details | match.record.choices(match)
    return BeeGame.model_validate(fields | vars(_summary(stored, match)))


def _write(service: Service, sheet_id: str, act: matches.Act) -> BeeGame:
    with service.database.writing() as db:
        return answered(_shown(stored := _stored(db, sheet_id), matches.act(db, stored.id, act)))


@router.post("")
def create_bee_sheet(setup: BeeSetup, service: Shared) -> BeeGame:
    """Start a game of Radioactive Bees."""
    agreed = Setup.parse({"game": RADIOACTIVE_BEES.name, "names": setup.players, "edition": setup.edition})
    with service.database.writing() as db:
        return answered(_shown(matches.create(db, agreed.as_json()), Match(agreed)))


@router.get("")
def list_bee_sheets(service: Shared, limit: Limit = 20, offset: Offset = 0) -> list[BeeSummary]:
    """Games of Radioactive Bees, newest first."""
    with service.database.reading() as db:
        found = matches.newest(db, limit, offset, live=False, game=RADIOACTIVE_BEES.name)
        return [_summary(stored, matches.load(db, stored)) for stored in found]


@router.get("/{id}")
def get_bee_sheet(id: str, service: Shared) -> BeeGame:
    """The board, the hands, the legal moves and the points."""
    with service.database.reading() as db:
        return _shown(stored := _stored(db, id), matches.load(db, stored))


@router.post("/{id}/moves")
def add_bee_move(id: str, new: NewBeeMove, service: Shared) -> BeeGame:
    """Lay a tile for whoever is due. An illegal move gets 409, with the `rule` that it breaks and its `cells`."""

    def act(match: Match) -> list[Entry]:
        if new.number not in (None, len(match.state.standing)):
            raise ConflictError("Someone else has moved on this sheet. Fetch it again.")
        return match.enter(BeesTile(new.shape, new.cell, new.turn, new.rings))

    return _write(service, id, act)


@router.post("/{id}/undo")
def undo_bee_move(id: str, service: Shared) -> BeeGame:
    """Take the last move back."""
    return _write(service, id, Match.undo)


@router.delete("/{id}", status_code=204)
def delete_bee_sheet(id: str, service: Shared) -> None:
    """Delete a game of Radioactive Bees."""
    with service.database.writing() as db:
        matches.delete(db, _stored(db, id))
