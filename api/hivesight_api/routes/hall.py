"""The hall as it changes: its pages, and what they follow."""

import asyncio
import json
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, cast

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from hivesight_api.hall import views
from hivesight_api.hall.feed import Feed
from hivesight_api.hall.forms import TableNumber
from hivesight_api.hall.hall import FOR_SPECTATORS
from hivesight_api.hall.shapes import HallView, LiveView, TableView
from hivesight_api.matches.forms import Form
from hivesight_api.needs import Needs
from hivesight_api.service import Service, Shared
from hivesight_rules.tournaments import planning

router = APIRouter(tags=["the hall"])
NEEDS = Needs(
    pages=dict.fromkeys(["/referee", "/print", "/live", "/overlay"], "live/index.html"),
    spectators=["/live", "/overlay", "/v1/live", "/v1/hall"],
)

_WHOLE_EVERY_S = 0.05  # at the most, so that a burst of changes is sent as one


class TournamentGame(BaseModel):
    game: str
    mode: str | None
    printed: Annotated[bool, Field(description="Whether it takes an edition.")]
    has_deck: Annotated[bool, Field(description="Whether the phones can be its deck.")]


class CameraPlace(Form):
    number: TableNumber


async def _on_changes(socket: WebSocket, feed: Feed, send: Callable[[], Awaitable[None]]) -> None:
    """Call `send` at once and after changes, until the other end has gone."""

    async def sending() -> None:
        with suppress(WebSocketDisconnect), feed.listening() as changed:
            while await changed.wait():
                changed.clear()
                await send()

    await socket.accept()
    task = asyncio.create_task(sending())
    try:
        while (await socket.receive())["type"] == "websocket.receive":
            pass
    finally:
        task.cancel()


async def _push_patches(socket: WebSocket, feed: Feed) -> None:
    seen: int | None = None

    async def send() -> None:
        nonlocal seen
        first, (seen, texts) = seen is None, feed.since(seen)
        for text in texts:
            await socket.send_text(text)
        if first:
            await socket.send_json([{"op": "add", "path": "/now", "value": time.time()}])

    await _on_changes(socket, feed, send)


@router.get("/hall")
def get_hall(service: Shared) -> HallView:
    """What spectators see. A WebSocket to the same path gets it, and then each change, as JSON Patches."""
    return cast(HallView, service.hall.board.public.document() | {"now": time.time()})


@router.websocket("/hall")
async def push_hall(socket: WebSocket, service: Shared) -> None:
    await _push_patches(socket, service.hall.board.public)


@router.get("/hall/desk")
def get_hall_for_desk(service: Shared) -> HallView:
    """The same for the referee, with drafts and the cameras' troubles. It has a WebSocket too."""
    return cast(HallView, service.hall.board.private.document() | {"now": time.time()})


@router.websocket("/hall/desk")
async def push_hall_for_desk(socket: WebSocket, service: Shared) -> None:
    await _push_patches(socket, service.hall.board.private)


@router.get("/hall/games")
def list_tournament_games() -> list[TournamentGame]:
    """The games that a tournament can be of."""
    return [
        TournamentGame(game=game.name, mode=mode, printed=game.printed_board, has_deck=game.has_deck)
        for game, mode in planning.playable()
    ]


@router.put("/tables/{id}/number")
def renumber_table(id: str, place: CameraPlace, service: Shared) -> TableView:
    """Say which numbered table a camera films. Another camera that had the number gets this one's."""
    service.hall.renumber(service.hall.table(id), place.number)
    return cast(TableView, service.hall.board.private.document()["tables"][id])


class _Whole:
    """Every camera and the newest tournament, for those who want it all each time. It is encoded once for them all."""

    def __init__(self, service: Service) -> None:
        self._hall, self._lock = service.hall, threading.Lock()
        self._texts: dict[bool, tuple[int, str]] = {}

    def view(self, public: bool) -> LiveView:
        tables = [table.view for table in self._hall.tables]
        tables = [{name: table[name] for name in FOR_SPECTATORS} for table in tables] if public else tables
        newest = next(iter(self._hall.board.posted.values()), None)
        tournament = views.tournament_view(newest.stored, newest.view) if newest else None
        return {"tables": cast(list[TableView], tables), "tournament": tournament}

    def _text(self, public: bool) -> str:
        with self._lock:
            if self._texts.get(public, (None,))[0] != (version := self._hall.board.private.version):
                self._texts[public] = version, json.dumps(self.view(public))
            return self._texts[public][1]

    async def push(self, socket: WebSocket, public: bool) -> None:
        async def send() -> None:
            await socket.send_text(await run_in_threadpool(self._text, public))
            await asyncio.sleep(_WHOLE_EVERY_S)

        await _on_changes(socket, self._hall.board.private, send)


@router.get("/live")
def get_live(service: Shared) -> LiveView:
    """Every camera and the newest tournament. A WebSocket gets all of it on every change: for a crowd, use `/hall`."""
    return service.part(_Whole).view(public=True)


@router.websocket("/live")
async def push_live(socket: WebSocket, service: Shared) -> None:
    await service.part(_Whole).push(socket, public=True)


@router.get("/tables")
def list_tables(service: Shared) -> LiveView:
    """The same with each camera's source and trouble. It has a WebSocket too."""
    return service.part(_Whole).view(public=False)


@router.websocket("/tables")
async def push_tables(socket: WebSocket, service: Shared) -> None:
    await service.part(_Whole).push(socket, public=False)
