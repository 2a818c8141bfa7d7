"""The hall as it changes, and the clocks of its games and rounds."""

import time
from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Query, Response, WebSocket
from fastapi.params import Depends
from pydantic import BaseModel, Field

from hivesight_api.cameras.views import FollowedGame, TableView, game_view
from hivesight_api.hall.hall import SHOWN, Hall, InHall
from hivesight_api.http.feed import Document, encoded
from hivesight_api.http.forms import CHANGING, Form
from hivesight_api.http.keys import Asking
from hivesight_api.http.responses import Json, qr_code, sends
from hivesight_api.http.rights import OWNER, its_table, open_to, spectators
from hivesight_api.matches.forms import Player
from hivesight_api.service import Shared, writes
from hivesight_api.store.database import Connection
from hivesight_api.tournaments import clocks, store
from hivesight_api.tournaments.results import AtTable
from hivesight_api.tournaments.views import DeskView
from hivesight_rules.errors import NotFoundError
from hivesight_rules.tournaments import planning
from hivesight_rules.tournaments.clock import Clock, ClockView

router = APIRouter(prefix="/v1", tags=["the hall"])
Seconds = Annotated[float, Field(ge=0, le=24 * 3600)]


class HallView(BaseModel):
    tables: dict[str, TableView]
    tournaments: dict[str, DeskView]
    clocks: dict[str, ClockView]
    totals: Annotated[dict[str, list[int]], Field(description="By match, of open games that no camera follows.")]
    now: Annotated[float, Field(description="The server's Unix time.")]


class TournamentGame(BaseModel):
    game: str
    mode: str | None
    printed: Annotated[bool, Field(description="Whether it takes an edition.")]
    has_deck: Annotated[bool, Field(description="Whether the phones can be its deck.")]


class ClockChange(Form):
    """Only the fields that are given change."""

    running: Annotated[bool | None, Field(description="False pauses it, and no move starts it again.")] = None
    left: Annotated[list[Seconds | None] | None, Field(max_length=6, description="By side. null keeps one's.")] = None
    turn: Player | None = None
    increment: Seconds | None = None


class Press(Form):
    side: Player


def _add_document(path: str, name: str, who: list[Depends], document: Callable[[Hall], Document], told: str) -> None:
    @router.get(path, name=name, dependencies=who, response_model=HallView, description=told)
    def get_whole(hall: InHall) -> Response:
        return Json(document(hall).content | {"now": time.time()})

    @router.websocket(path, dependencies=who)
    async def push_patches(socket: WebSocket, service: Shared, hall: InHall) -> None:
        seen: int | None = None

        async def news() -> list[str]:
            nonlocal seen
            latest, first = document(hall), seen is None
            texts, seen = latest.since(seen), latest.version
            return [*texts, encoded({"op": "add", "path": "/now", "value": time.time()})] if first else texts

        await service.bell.push(socket, SHOWN, news)


_PUBLIC = "What spectators see. A WebSocket to the same path gets it, and then each change, as JSON Patches."
_PRIVATE = "The same for the referee, with drafts and the cameras' troubles. It has a WebSocket too."
_add_document("/hall", "get_hall", open_to(spectators), lambda hall: hall.public, _PUBLIC)
_add_document("/hall/desk", "get_hall_for_desk", OWNER, lambda hall: hall.private, _PRIVATE)


@router.get("/hall/cameras/{id}/game", dependencies=open_to(spectators), response_model=FollowedGame)
def get_earlier_game(
    id: str, hall: InHall, before: Annotated[int, Query(ge=0, description="The id of one of its moves.")]
) -> Response:
    """The game that a camera follows, as it stood before a move. Spectators step through it with this."""
    game = hall.table(id).game
    return Json(game_view(game.stored, game.match.until(before)))


@router.get("/hall/code", dependencies=[*open_to(spectators), CHANGING], **sends("image/svg+xml"))
def get_spectators_code(caller: Asking) -> Response:
    """The spectators' link as a QR code, for the projector."""
    return qr_code(caller.access.links()["live"])


@router.get("/hall/games", dependencies=OWNER)
def list_tournament_games() -> list[TournamentGame]:
    """The games that a tournament can be of."""
    return [
        TournamentGame(game=game.name, mode=mode, printed=game.printed_board, has_deck=game.has_deck)
        for game, mode in planning.playable()
    ]


def _shown(clock: Clock | None) -> ClockView:
    if clock is None:
        raise NotFoundError("There is no such clock. Only a game or a round that is being played has one.")
    return clock.face


@router.patch("/clocks/{id}", dependencies=OWNER)
@writes
def change_clock(db: Connection, id: str, change: ClockChange, hall: InHall) -> ClockView:
    """Start, pause or correct a clock, or with `left`, put one on a friendly game under a camera.

    A game's clock has the id of its match. A round's has the tournament's, a hyphen and the round's number.
    """
    game = next((table.game for table in hall.tables if table.game.stored.id == id), None)
    new = Clock.joining(game.match.state) if game and change.left else None
    return _shown(clocks.change(db, id, lambda clock, now: clock.set(now, **dict(change)), new))


@router.post("/hall/tables/{number}/clock", dependencies=open_to(its_table))
@writes
def press_clock(db: Connection, number: AtTable, press: Press) -> ClockView:
    """A player has moved. Any press starts a clock that has not yet run, and a press out of turn does nothing."""
    match = store.at_table(db, number)[3] or ""
    return _shown(clocks.change(db, match, lambda clock, now: clock.pressed_by_hand(now, press.side)))
