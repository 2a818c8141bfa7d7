"""The hall as it changes."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool

from hivesight_api.hall.hall import Hall
from hivesight_api.needs import Needs
from hivesight_api.service import Shared
from hivesight_rules.errors import HivesightError

router = APIRouter(tags=["live tables"])
NEEDS = Needs(spectators=["/v1/live"])

_POLL_S = 0.05


def _for_spectators(hall: Hall) -> dict[str, Any]:
    view = hall.view()
    return view | {
        "tables": [{name: table[name] for name in ("id", "name", "status", "game")} for table in view["tables"]]
    }


async def _push(socket: WebSocket, view: Callable[[Hall], dict[str, Any]]) -> None:
    """Send the view at once, and again whenever it has changed."""
    hall, sent = socket.app.state.service.hall, -1
    await socket.accept()
    closed = asyncio.ensure_future(socket.receive())
    with suppress(WebSocketDisconnect, HivesightError):
        while not closed.done():
            if sent != (sent := hall.version):
                await socket.send_text(await run_in_threadpool(lambda: json.dumps(view(hall))))
            await asyncio.wait([closed], timeout=_POLL_S)
    closed.cancel()


@router.get("/live")
def get_live(service: Shared) -> dict[str, Any]:
    """What spectators see. A WebSocket to the same path gets it whenever it changes."""
    return _for_spectators(service.hall)


@router.websocket("/live")
async def push_live(socket: WebSocket) -> None:
    await _push(socket, _for_spectators)


@router.get("/tables")
def list_tables(service: Shared) -> dict[str, Any]:
    """What the referee sees. A WebSocket to the same path gets it whenever it changes."""
    return service.hall.view()


@router.websocket("/tables")
async def push_tables(socket: WebSocket) -> None:
    await _push(socket, Hall.view)
