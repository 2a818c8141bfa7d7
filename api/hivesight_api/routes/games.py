"""Live games: a thin view of matches, for the programs that were written against it."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Response
from pydantic import BaseModel, Field

from hivesight_api.hall import views
from hivesight_api.hall.shapes import FollowedGame, GameSummary
from hivesight_api.idempotency import answered
from hivesight_api.matches.forms import Form, NewAdjustment, NewEnding, Player, Points
from hivesight_api.routes.matches import JPEG, get_match_frame
from hivesight_api.routes.readings import Limit, Offset
from hivesight_api.service import Service, Shared
from hivesight_api.store import matches
from hivesight_rules.honeycombs.comb import Power, Symbol

router = APIRouter(prefix="/games", tags=["views of matches"])

MoveId = Annotated[int, Path(ge=0, lt=2**31)]


class MoveEdit(Form):
    """Only the fields that are given change."""

    player: Player | None = None
    points: Annotated[Points | None, Field(description="null gives them back to the rules.")] = None
    edges: Annotated[list[Symbol], Field(min_length=6, max_length=6)] | None = None
    power: Power | Literal["none"] | None = None
    uhp: Annotated[str, Field(max_length=40, description="For Hive, the move as it was really made.")] | None = None
    struck: Annotated[bool | None, Field(description="As if it had never been made.")] = None
    seen: Annotated[bool | None, Field(description="Takes it off the list of alerts.")] = None


class Log(BaseModel):
    setup: Annotated[dict[str, Any], Field(description="As it was first agreed.")]
    log: Annotated[list[dict[str, Any]], Field(description="The manual's page on matches lists the kinds of entry.")]


def _write(service: Service, game_id: str, act: matches.Act) -> FollowedGame:
    with service.database.writing() as db:
        match = matches.act(db, game_id, act)
        return answered(views.game_view(matches.get(db, game_id), match.state, match.log))


@router.get("")
def list_games(service: Shared, limit: Limit = 20, offset: Offset = 0) -> list[GameSummary]:
    """The matches of tables and tournaments without their moves, newest first."""
    with service.database.reading() as db:
        return [views.summary(game) for game in matches.newest(db, limit, offset, live=True)]


@router.get("/{id}")
def get_game(id: str, service: Shared) -> FollowedGame:
    """A game with its moves, and for Hive its UHP game string."""
    with service.database.reading() as db:
        match = matches.load(db, game := matches.get(db, id))
    return views.game_view(game, match.state, match.log)


@router.get("/{id}/log")
def get_log(id: str, service: Shared) -> Log:
    """Everything that the camera saw and the referee said, in order."""
    with service.database.reading() as db:
        return Log(setup=matches.get(db, id).setup, log=matches.log(db, id))


@router.patch("/{id}/moves/{move}")
def edit_move(id: str, move: MoveId, edit: MoveEdit, service: Shared) -> FollowedGame:
    """Correct a move."""
    given = {name: value for name, value in edit.given().items() if value is not None or name in ("points", "power")}
    if "power" in given:  # here null means no power
        given["power"] = given["power"] or "none"
    return _write(service, id, lambda match: match.edit(move, given))


@router.get("/{id}/moves/{move}/frame", response_class=Response, responses=JPEG)
def get_move_frame(id: str, move: MoveId, service: Shared) -> Response:
    """The frame that a move was read from."""
    return get_match_frame(id, move, service)


@router.post("/{id}/adjustments")
def adjust_total(id: str, adjustment: NewAdjustment, service: Shared) -> FollowedGame:
    """Add points to a total: those made before the camera joined, or a penalty."""
    return _write(service, id, lambda match: match.adjust(adjustment.player, adjustment.points, adjustment.reason))


@router.post("/{id}/end")
def end_game(id: str, ending: NewEnding, service: Shared) -> FollowedGame:
    """End a game, or overrule its result."""
    return _write(service, id, lambda match: match.end(ending.winners or []))
