"""The hall's cameras: adding those that phones film, their frames and links, and taking up the next game."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, StringConstraints

from hivesight_api.cameras import store
from hivesight_api.cameras.config import LONGEST_NAME, MOST_TABLES
from hivesight_api.cameras.phones import Filming, Sender
from hivesight_api.cameras.table import LiveTable
from hivesight_api.cameras.views import Advice, CameraView, TableView, camera_view
from hivesight_api.hall.hall import Hall, InHall
from hivesight_api.http.forms import CHANGING, Form
from hivesight_api.http.keys import Asking
from hivesight_api.http.responses import Link, add_qr_code, body, refuse_stale, sends
from hivesight_api.http.rights import OWNER, its_camera, open_to
from hivesight_api.matches import store as matches
from hivesight_api.matches.forms import Rules
from hivesight_api.matches.frames import jpeg_of
from hivesight_api.service import Shared, writes
from hivesight_api.store.database import Connection
from hivesight_api.tournaments.forms import TableNumber
from hivesight_rules.errors import BadRequestError, HivesightError, NotFoundError, StorageError, TooLargeError
from hivesight_rules.match.setup import Setup
from hivesight_vision.video.sources import FROZEN

router = APIRouter(prefix="/v1", tags=["cameras"])

PhoneName = Annotated[
    str | None, Query(max_length=64, description="Any text by which a phone is told from others at its address.")
]
TakeOver = Annotated[bool, Query(description="Film the table even though another phone does.")]


class PhoneTable(Rules):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME)]
    players: Annotated[int, Field(ge=1)] | None = None
    tournament_rules: Annotated[bool, Field(description="Of Hive, for its friendly games.")] = False


class CameraPlace(Form):
    number: TableNumber


class Aim(BaseModel):
    """For whoever holds the phone, who is the one that can aim it. The fields are those of `/v1/cameras`."""

    outage: Advice | None = None
    tile_size: int | None = None
    advice: list[Advice] | None = None


def _phone_of(table: LiveTable) -> Filming:
    if not table.phone:
        raise BadRequestError("This table has a camera of its own.")
    return table.phone


def _take(table: LiveTable, sender: Sender, data: bytes, take_over: bool) -> Aim:
    _phone_of(table).take(sender, data, take_over)
    # The view does not know of this frame yet, and so may still miss the phone.
    if not sender.name or ((view := camera_view(table)).outage and view.outage.code != FROZEN.code):
        return Aim()
    return Aim(outage=view.outage, tile_size=view.tile_size, advice=view.advice)


def _shown(hall: Hall, name: str) -> TableView:
    return next(TableView(**each) for each in hall.private.content["tables"].values() if each["name"] == name)


@router.post("/tables", dependencies=OWNER)
def add_table(table: PhoneTable, service: Shared, hall: InHall) -> TableView:
    """Add a table that a phone films. Cameras and streams come from the command line alone."""
    with service.writing() as db:
        others = {each.config.name: each.config.rules for each in hall.tables} | store.phone_tables(db)
        if table.name.casefold() in map(str.casefold, others):
            raise BadRequestError("Another table has that name.", reason="table-name")
        if len(others) >= MOST_TABLES:
            raise TooLargeError(f"One server follows at most {MOST_TABLES} tables.")
        store.add_phone_table(db, table.name, rules := Setup.parse(vars(table)).as_json())
        store.number_all(db, others | {table.name: rules})
        if not store.open_on(db, table.name):
            store.seat(db, matches.create(db, rules, live=True), table.name)
    return _shown(hall, table.name)


@router.delete("/tables/{id}", dependencies=OWNER, status_code=204)
@writes
def remove_table(db: Connection, id: str, hall: InHall) -> None:
    """Remove a table that was added for a phone. A tournament's game there goes on without a camera."""
    store.remove_phone_table(db, hall.table(id).config.name)


@router.put("/tables/{id}/number", dependencies=OWNER)
def renumber_table(id: str, place: CameraPlace, service: Shared, hall: InHall) -> TableView:
    """Say which numbered table a camera films. Another camera that had the number gets this one's."""
    with service.writing() as db:
        store.renumber(db, name := hall.table(id).config.name, place.number)
    return _shown(hall, name)


@router.post("/tables/{id}/next", dependencies=OWNER)
def next_game(id: str, service: Shared, hall: InHall, game: str | None = None) -> TableView:
    """End the table's game as it stands, and take up the next. Given `game`, only if that is still the one.

    A game that has not begun is read from the table anew.
    """
    if (table := hall.table(id)).held and table.condition.problem:
        raise StorageError(table.condition.problem.message)
    with service.writing() as db:
        stored = store.open_on(db, name := table.config.name) or table.game.stored
        refuse_stale(game, stored.id, "table", lambda: _shown(hall, name))
        match = matches.load(db, stored)
        if match.state.moves and not match.state.finished:
            match = matches.append(db, stored, match, match.end())
        if match.state.finished:
            store.leave(db, matches.get(db, stored.id))
        elif match.untouched and not stored.tournament:
            matches.delete(db, stored)
        else:
            table.look_anew.set()
    return _shown(hall, name)


@router.get("/cameras", dependencies=OWNER)
def list_cameras(hall: InHall) -> list[CameraView]:
    """For each table: the picture's size, the tiles' size in it, and what to change."""
    return [camera_view(table) for table in hall.tables]


@router.get("/tables/{id}/link", dependencies=OWNER)
def get_camera_link(id: str, caller: Asking, hall: InHall) -> Link:
    """The page with which a phone films this table. Its key can send the table's frames, and do nothing else."""
    _phone_of(table := hall.table(id))
    return Link(url=table.link(caller))


add_qr_code(router, "/tables/{id}/code", "get_camera_code", OWNER, get_camera_link)


@router.get("/tables/{id}/frame", dependencies=[*OWNER, CHANGING], **sends("image/jpeg"))
def get_frame(id: str, hall: InHall) -> Response:
    """What the table's camera sees now."""
    if (picture := hall.table(id).condition.picture) is None:
        raise NotFoundError("No frame has come from this table yet.")
    return Response(jpeg_of(picture), media_type="image/jpeg")


@router.post(
    "/tables/{id}/frame",
    dependencies=open_to(its_camera),
    response_model=Aim,
    response_model_exclude_unset=True,
    responses={204: {"description": "The frame was taken, from a sender that gave no `phone`."}},
    openapi_extra=body("image/jpeg"),
)
async def post_frame(
    id: str, request: Request, hall: InHall, phone: PhoneName = None, take_over: TakeOver = False
) -> Aim | Response:
    """Give a phone's table its next frame. A WebSocket to the same path takes one a message, and answers the same.

    While another phone films the table, the answer is 409 with the reason `filmed`.
    """
    sender = Sender(phone, request.client.host if request.client else "")
    aim = await run_in_threadpool(_take, hall.table(id), sender, await request.body(), take_over)
    return aim if phone else Response(status_code=204)


@router.websocket("/tables/{id}/frame", dependencies=open_to(its_camera))
async def take_frames(
    id: str, socket: WebSocket, hall: InHall, phone: PhoneName = None, take_over: TakeOver = False
) -> None:
    """`take_over` holds for the first frame alone, so that two phones do not take a table back and forth."""
    sender = Sender(phone, socket.client.host if socket.client else "", object())
    await socket.accept()
    try:
        with suppress(WebSocketDisconnect):
            while (message := await socket.receive())["type"] == "websocket.receive":
                try:
                    aim = await run_in_threadpool(_take, hall.table(id), sender, message.get("bytes") or b"", take_over)
                    answer, take_over = aim.model_dump(exclude_unset=True), False
                except HivesightError as error:
                    answer = {"error": error.to_dict()}
                await socket.send_json(answer)
    finally:
        with suppress(HivesightError):  # the table may have gone
            _phone_of(hall.table(id)).leave(sender)
