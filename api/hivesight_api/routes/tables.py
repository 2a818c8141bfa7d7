"""Live tables: their state as it changes, their pictures, and frames from phones."""

from contextlib import suppress
from typing import Annotated, Any

import cv2
from fastapi import APIRouter, Request, Response, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, StringConstraints

from hivesight_api.edits import Strict
from hivesight_api.hall.config import LONGEST_NAME, PHONE
from hivesight_api.hall.table import LiveTable, jpeg_of
from hivesight_api.needs import Needs
from hivesight_api.routes.matches import JPEG
from hivesight_api.service import Shared
from hivesight_rules.errors import BadRequestError, HivesightError, NotFoundError, TooLargeError
from hivesight_rules.honeycombs.comb import HouseRule, Mode
from hivesight_rules.match.setup import Setup
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.video.sources import Pushed

router = APIRouter(tags=["live tables"])
NEEDS = Needs(pages={"/camera": "live/index.html"})

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME)]
_LARGEST_FRAME = 4096


class Rules(Strict):
    game: Annotated[str, Field(max_length=40)] = "honeycombs"
    mode: Mode = Mode.BIG
    dealt: Annotated[int, Field(ge=1, le=1000)] | None = None
    house_rules: Annotated[list[HouseRule], Field(max_length=len(HouseRule), default_factory=list)]


class PhoneTable(Rules):
    name: Name
    players: Annotated[int, Field(ge=1)] | None = None


@router.post("/tables")
def add_table(table: PhoneTable, service: Shared) -> dict[str, Any]:
    """Add a table that a phone films. Cameras and streams come from the command line alone."""
    return service.hall.add_phone_table(table.name, Setup.parse(vars(table))).view


@router.delete("/tables/{id}", status_code=204)
def remove_table(id: str, service: Shared) -> None:
    """Remove a table that was added for a phone. A tournament's game there goes to the next free table."""
    service.hall.remove_phone_table(service.hall.table(id))


@router.post("/tables/{id}/next")
def next_game(id: str, service: Shared) -> dict[str, Any]:
    """End the table's game as it stands, and take up the next."""
    service.hall.next_game(table := service.hall.table(id))
    return table.view


@router.get("/tables/{id}/frame", response_class=Response, responses=JPEG)
def get_frame(id: str, service: Shared) -> Response:
    """What the table's camera sees now."""
    if (picture := service.hall.table(id).picture) is None:
        raise NotFoundError("No frame has come from this table yet.")
    return Response(jpeg_of(picture), media_type="image/jpeg")


def _take_frame(table: LiveTable, data: bytes) -> None:
    source = table.config.source
    if source.label != PHONE or type(source) is not Pushed:
        raise BadRequestError("This table has a camera of its own.")
    if source.wants():
        photo = open_photo(data, _LARGEST_FRAME**2)
        if max(photo.size) > _LARGEST_FRAME:
            raise TooLargeError(f"A frame is at most {_LARGEST_FRAME} pixels across.")
        source.push(cv2.cvtColor(photo.pixels(1920), cv2.COLOR_RGB2BGR))


_IMAGE_BODY = {"requestBody": {"content": {"image/jpeg": {"schema": {"type": "string", "format": "binary"}}}}}


@router.post("/tables/{id}/frame", status_code=204, openapi_extra=_IMAGE_BODY)
async def post_frame(id: str, request: Request, service: Shared) -> None:
    """Give a phone's table its next frame. A WebSocket to the same path takes one a message, and answers each."""
    await run_in_threadpool(_take_frame, service.hall.table(id), await request.body())


@router.websocket("/tables/{id}/frame")
async def take_frames(id: str, socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        while (message := await socket.receive())["type"] == "websocket.receive":
            try:
                await run_in_threadpool(
                    _take_frame, socket.app.state.service.hall.table(id), message.get("bytes") or b""
                )
                await socket.send_json({})
            except HivesightError as error:
                await socket.send_json({"error": {"code": error.code, "message": str(error)}})
