"""A camera's table as the hall shows it, and what the camera sees."""

from typing import Annotated, Any

from pydantic import BaseModel, Field
from pydantic_core import to_jsonable_python

from hivesight_api.cameras.table import LiveTable
from hivesight_api.matches.store import Stored
from hivesight_api.matches.views import BoardCell, CommonMove
from hivesight_api.tournaments.views import GameSummary
from hivesight_rules.match.history import told_moves
from hivesight_rules.match.match import Match
from hivesight_vision.video import events
from hivesight_vision.video.condition import ADVICE, Status

_TOLD = ("id", "number", "time", "struck", "doubt_codes")


class Advice(BaseModel):
    code: str
    message: str


class CameraView(BaseModel):
    id: str
    name: str
    source: str
    status: Status
    outage: Annotated[Advice | None, Field(description="Why there is no picture.")]
    size: Annotated[tuple[int, int] | None, Field(description="Of the last picture, in pixels.")]
    rate: Annotated[float | None, Field(description="Frames a second that are looked at. About 8 at most.")]
    tile_size: Annotated[int | None, Field(description="Pixels from corner to corner.")]
    tiles: Annotated[list[tuple[int, int]], Field(description="The middle of each tile of the board, in pixels.")]
    advice: Annotated[list[Advice], Field(description="What to change. With none, the table is ready.")]


class FollowedMove(CommonMove, extra="allow"):
    """It also has its game's own fields, as the manual's page on matches lists them."""


class FollowedGame(GameSummary, extra="allow"):
    """It also has its game's own fields, as the manual's page on matches lists them."""

    finished: bool
    due: int | None
    moves: list[FollowedMove]
    alerts: list[int]
    questions: list[int]
    board: list[BoardCell]


class Alert(BaseModel):
    code: str
    cause: str | None


class TableView(BaseModel):
    id: str
    name: str
    number: Annotated[int, Field(description="Of the table that it films.")]
    place: Annotated[int, Field(description="In the server's list, from 1.")]
    status: Status
    game: FollowedGame
    source: Annotated[str, Field(description="Spectators are sent neither this nor the next two.")] = ""
    trouble: str | None = None
    alert: Alert | None = None


def camera_view(table: LiveTable) -> CameraView:
    condition = table.condition
    aim, outage, rate = condition.aim, condition.outage, condition.rate
    return CameraView(
        id=table.id,
        name=table.config.name,
        source=table.config.source.label,
        status=condition.status,
        outage=Advice(**vars(outage)) if outage else None,
        size=condition.size,
        rate=rate and round(rate, 1),
        tile_size=round(aim.tile_size) or None,
        tiles=aim.tiles.round().astype(int).tolist(),
        advice=[Advice(code=code, message=ADVICE[code]) for code in condition.advice],
    )


def game_view(stored: Stored, match: Match) -> dict[str, Any]:
    """A `FollowedGame`, as JSON."""
    state, where = (
        match.state,
        {name: getattr(stored, name) for name in ("id", "created", "table", "tournament", "round")},
    )
    moves = [
        {name: told[name] for name in _TOLD} | events.shown(move)
        for move, told in zip(state.moves, told_moves(match), strict=True)
    ]
    shown = {
        "game": match.setup.game,
        "mode": match.outcome.mode,
        "names": list(map(" & ".join, match.setup.sides)),
        "totals": state.totals,
        "finished": state.finished,
        "due": state.due,
        **events.outcome(state),
        **state.details,
        "moves": moves,
        "alerts": match.alerts,
        "questions": match.questions,
        "board": match.record.board(match),
    }
    return to_jsonable_python(where | shown)


def troubles(table: LiveTable) -> dict[str, Any]:
    """The fields of a `TableView` that only the referee is sent."""
    trouble = table.condition.trouble
    alert = trouble and {"code": trouble.code, "cause": trouble.cause}
    return {"source": table.config.source.label, "trouble": trouble and trouble.message, "alert": alert}
