"""Live games, and the referee's corrections."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Response
from pydantic import Field

from hivesight_api.edits import Strict
from hivesight_api.hall import views
from hivesight_api.routes.readings import Limit, Offset
from hivesight_api.service import Shared
from hivesight_api.store import games
from hivesight_rules.errors import BadRequestError, NotFoundError
from hivesight_rules.hive import record
from hivesight_rules.honeycombs.comb import Power, Symbol
from hivesight_rules.honeycombs.seats import MOST_PLAYERS
from hivesight_rules.match.replay import Setup
from hivesight_rules.match.state import Entry, State

router = APIRouter(prefix="/games", tags=["live games"])

Player = Annotated[int, Field(ge=0, lt=MOST_PLAYERS)]
Points = Annotated[int, Field(ge=-10_000, le=10_000)]
MoveId = Annotated[int, Path(ge=0, lt=2**31)]
JPEG: dict[int | str, dict[str, Any]] = {200: {"content": {"image/jpeg": {}}}}
_EDITABLE = {"big": {"player", "points", "edges", "power"}, "combs": {"player", "points"}, "hive": {"uhp"}}


class MoveEdit(Strict):
    """Only the fields that are given change."""

    player: Player | None = None
    points: Annotated[Points | None, Field(description="null gives them back to the rules.")] = None
    edges: Annotated[list[Symbol], Field(min_length=6, max_length=6)] | None = None
    power: Power | Literal["none"] | None = None
    uhp: Annotated[str, Field(max_length=40, description="For Hive, the move as it was really made.")] | None = None
    struck: Annotated[bool | None, Field(description="As if it had never been made.")] = None
    seen: Annotated[bool | None, Field(description="Takes it off the list of alerts.")] = None


class Adjustment(Strict):
    player: Player
    points: Points


class Ending(Strict):
    winners: Annotated[list[Player], Field(max_length=MOST_PLAYERS, description="By default, as the game stands.")] = []  # noqa: RUF012


def _check_players(setup: Setup, state: State, players: list[int]) -> None:
    open_seats = setup.style == "big" and setup.options.players is None
    if not open_seats and max(players, default=0) >= len(state.totals):
        raise BadRequestError(f"This game's players count from 0 to {len(state.totals) - 1}.")


@router.get("")
def list_games(service: Shared, limit: Limit = 20, offset: Offset = 0) -> list[dict[str, Any]]:
    """Games without their moves, newest first."""
    with service.database.reading() as db:
        return [views.summary(game) for game in games.newest(db, limit, offset)]


@router.get("/{id}")
def get_game(id: str, service: Shared) -> dict[str, Any]:
    """A game with its moves, and for Hive its UHP game string."""
    return views.game_view(*service.hall.game(id))


@router.get("/{id}/log")
def get_log(id: str, service: Shared) -> dict[str, Any]:
    """Everything that the camera saw and the referee said, in order."""
    game, _, log = service.hall.game(id)
    return {"setup": game.setup, "log": log}


@router.patch("/{id}/moves/{move}")
def edit_move(id: str, move: MoveId, edit: MoveEdit, service: Shared) -> dict[str, Any]:
    """Correct a move. Everything after it is worked out anew."""

    def ruling(setup: Setup, state: State, log: list[Entry]) -> Entry:
        if all(each.id != move for each in state.moves):
            raise NotFoundError("There is no such move.")
        given = edit.model_dump(mode="json", exclude_unset=True)
        fields = {name: value for name, value in given.items() if value is not None or name in ("points", "power")}
        if foreign := fields.keys() - _EDITABLE[setup.style] - {"struck", "seen"}:
            raise BadRequestError(f"A move of this game has no '{min(foreign)}' to change.")
        _check_players(setup, state, [edit.player or 0])
        if edit.power == "none":
            fields["power"] = None
        if "uhp" in fields:
            fields = record.correction(log, move, fields.pop("uhp")) | fields
        return {"kind": "edit", "move": move, **fields}

    return service.hall.rule(id, ruling)


@router.get("/{id}/moves/{move}/frame", response_class=Response, responses=JPEG)
def get_move_frame(id: str, move: MoveId, service: Shared) -> Response:
    """The frame that a move was read from. A closed game keeps only those of its alerts."""
    with service.database.reading() as db:
        if not (found := games.frame(db, id, move)):
            raise NotFoundError("No frame was kept of that move.")
    return Response(found[1], media_type="image/jpeg")


@router.post("/{id}/adjustments")
def adjust_total(id: str, adjustment: Adjustment, service: Shared) -> dict[str, Any]:
    """Add points to a total: those made before the camera joined, or a penalty."""

    def ruling(setup: Setup, state: State, _: list[Entry]) -> Entry:
        _check_players(setup, state, [adjustment.player])
        return {"kind": "adjust", **vars(adjustment)}

    return service.hall.rule(id, ruling)


@router.post("/{id}/end")
def end_game(id: str, ending: Ending, service: Shared) -> dict[str, Any]:
    """End a game, or overrule its result."""

    def ruling(setup: Setup, state: State, _: list[Entry]) -> Entry:
        _check_players(setup, state, ending.winners)
        return {"kind": "end", "winners": sorted(set(ending.winners)) or None}

    return service.hall.rule(id, ruling)
