"""Matches of every game, however their moves come in."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter, Body, Header, Query, Response, WebSocket
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, SkipValidation

from hivesight_api.http import rights
from hivesight_api.http.forms import Number, Paged, Version
from hivesight_api.http.keys import Asking, Role
from hivesight_api.http.pages import Language, csv_words
from hivesight_api.http.responses import ForbiddenError, Link, qr_code, refuse_stale, sends, spreadsheet
from hivesight_api.http.rights import GUESTS, PLAYERS, WATCHERS
from hivesight_api.matches import forms, frames, seats, store, views
from hivesight_api.matches.views import HistoryLine, MatchSummary, MatchView
from hivesight_api.readings import store as readings
from hivesight_api.service import Shared, reads, writes
from hivesight_api.store.database import Connection
from hivesight_rules.errors import BadRequestError, ConflictError, NotFoundError
from hivesight_rules.games import GAMES
from hivesight_rules.match import entries, history
from hivesight_rules.match.entries import Entry, Shot
from hivesight_rules.match.match import Match
from hivesight_rules.match.record import record_of
from hivesight_rules.match.setup import Setup
from hivesight_rules.options import Options
from hivesight_rules.vocabulary import Mode

router = APIRouter(prefix="/v1/matches", tags=["matches"])
Before = Annotated[int | None, Query(ge=0, description="Insert it before the move with this id.")]
OnlyWatch = Annotated[bool, Query(description="A link that shows the match, and changes nothing.")]
if TYPE_CHECKING:
    AnyMove = object
else:  # the schema shows every game's form of move, and the match says which is meant
    AnyMove = SkipValidation[reduce(or_, (record_of(game, Options(mode)).move_type for game in GAMES for mode in Mode))]


class Seat(BaseModel):
    key: Annotated[str, Field(description="Send it as `Seat-Key` to see this player's secrets.")]


class Secrets(BaseModel):
    version: int
    secrets: views.Details


class Log(BaseModel):
    setup: Annotated[dict[str, Any], Field(description="As it was first agreed.")]
    log: Annotated[list[dict[str, Any]], Field(description="The manual's page on matches lists the kinds of entry.")]


def _as_seen(db: Connection, id: str, version: int | None) -> tuple[store.Stored, Match]:
    stored, match = store.opened(db, id)
    now = match.version if version is None or match.moved_on_from(version) else version
    refuse_stale(version, now, "match", lambda: views.view(db, stored, match))
    return stored, match


def _act(db: Connection, id: str, version: int | None, act: Callable[[Match], list[Entry]]) -> MatchView:
    stored, match = _as_seen(db, id, version)
    return views.view(db, stored, store.write(db, stored, match, act(match)))


@router.post("", dependencies=GUESTS)
@writes
def create_match(db: Connection, new: forms.NewMatch) -> MatchView:
    """Start a match."""
    setup = Setup.parse(new.model_dump(mode="json") | {"players": len(new.sides) or None})
    again = store.where(db, f"follows = ? AND {store.UNFINISHED}", new.follows) if new.follows else []
    stored = again[0] if again else store.create(db, setup.as_json(), follows=new.follows)
    return views.view(db, stored, store.load(db, stored))


@router.get("", dependencies=GUESTS)
@reads
def list_matches(
    db: Connection,
    page: Paged,
    live: Annotated[bool | None, Query(description="Only those of tables and tournaments, or only the rest.")] = None,
    under_way: Annotated[bool, Query(description="Only those being played: unfinished, and not imported.")] = False,
) -> list[MatchSummary]:
    """Matches without their moves, newest first."""
    return list(map(views.summary, store.newest(db, page, live, under_way)))


@router.get("/{id}", dependencies=WATCHERS)
@reads
def get_match(
    db: Connection,
    id: str,
    before: Annotated[int | None, Query(ge=0, description="As it stood before the move with this id.")] = None,
) -> MatchView:
    """A match with its moves, totals and board. A WebSocket to `/feed` below it sends the same on every change."""
    stored, match = store.opened(db, id)
    return views.view(db, stored, match if before is None else match.until(before))


@router.websocket("/{id}/feed", dependencies=WATCHERS)
async def follow_match(id: str, socket: WebSocket, service: Shared) -> None:
    def news(db: Connection) -> list[str]:
        return [views.view(db, *store.opened(db, id)).model_dump_json()]

    await service.bell.push(socket, id, lambda: run_in_threadpool(service.read, news))


@router.patch("/{id}", dependencies=PLAYERS)
@writes
def change_match(db: Connection, id: str, change: forms.SetupChange, version: Version = None) -> MatchView:
    """Change names, the target, the deal or house rules. Photos are judged anew."""
    changes = change.given() | ({"players": len(change.sides) or None} if "sides" in change.model_fields_set else {})
    return _act(db, id, version, lambda match: store.change(db, store.get(db, id), match, changes))


@router.delete("/{id}", dependencies=GUESTS, status_code=204)
@writes
def delete_match(db: Connection, id: str, version: Version = None) -> None:
    """Delete a match with its frames. Its photos stay."""
    if (stored := _as_seen(db, id, version)[0]).tournament:
        raise BadRequestError("A tournament's game goes only with its round.", reason="in-tournament")
    store.delete(db, stored)


@router.post("/{id}/moves", dependencies=PLAYERS)
@writes
def add_move(
    db: Connection, id: str, move: Annotated[AnyMove, Body()], version: Version = None, before: Before = None
) -> MatchView:
    """Enter a move by hand, in the form of the match's game. An illegal one gets 409, with its `rule` and `cells`."""
    return _act(db, id, version, lambda match: match.enter(forms.move_of(match, move), before))


@router.post("/{id}/photos", dependencies=PLAYERS)
@writes
def add_photo(
    db: Connection, id: str, photo: forms.NewPhoto, caller: Asking, version: Version = None, before: Before = None
) -> MatchView:
    """Enter what a photo shows. The match follows later corrections to its reading."""
    rights.check_photo(db, caller, name := photo.reading)
    shot = Shot(**photo.model_dump(exclude={"reading"}))
    return _act(db, id, version, lambda match: match.photograph(readings.get(db, name).reading, name, shot, before))


@router.patch("/{id}/entries/{number}", dependencies=PLAYERS)
@writes
def correct_entry(
    db: Connection, id: str, number: Number, correction: forms.Correction, version: Version = None
) -> MatchView:
    """Change, strike out or restore a move, added points or an ending, in its place."""
    changes = {name: value for name, value in correction.given().items() if name != "reset"}
    return _act(db, id, version, lambda match: match.edit(number, changes, correction.reset))


@router.post("/{id}/adjustments", dependencies=PLAYERS)
@writes
def add_points(db: Connection, id: str, new: forms.NewAdjustment, version: Version = None) -> MatchView:
    """Add points to a total: those made before a camera joined, or a penalty."""
    return _act(db, id, version, lambda match: match.adjust(new.player, new.points, new.reason))


@router.post("/{id}/end", dependencies=PLAYERS)
@writes
def end_match(db: Connection, id: str, ending: forms.NewEnding, version: Version = None) -> MatchView:
    """End a match, or overrule its result."""
    return _act(db, id, version, lambda match: match.end(ending.winners))


@router.post("/{id}/undo", dependencies=PLAYERS)
@writes
def undo_in_match(db: Connection, id: str, version: Version = None) -> MatchView:
    """Take back the last thing that a person did, which the match shows as `undo`."""
    return _act(db, id, version, Match.undo)


@router.post("/{id}/redo", dependencies=PLAYERS)
@writes
def redo_in_match(db: Connection, id: str, version: Version = None) -> MatchView:
    """Do again what was last undone."""
    return _act(db, id, version, Match.redo)


@router.get("/{id}/history", dependencies=WATCHERS)
@reads
def get_history(db: Connection, id: str) -> list[HistoryLine]:
    """What was entered and changed, and when."""
    return [views.timed(db, id, line) for line in history.lines(store.opened(db, id)[1])]


@router.get("/{id}/log", dependencies=GUESTS)
@reads
def get_log(db: Connection, id: str) -> Log:
    """Everything that was seen and entered, in order."""
    return Log(setup=store.opened(db, id)[1].agreed.stored, log=store.log(db, id))


@router.get("/{id}/csv", dependencies=WATCHERS, **sends("text/csv"))
@reads
def export_match(db: Connection, id: str, language: Language = "en") -> Response:
    """One row for each move that counts and for any other points, with the side's running total."""
    word, rows = csv_words(language), history.rows(store.opened(db, id)[1])
    legal = {True: word["yes"], False: word["no"], None: ""}
    header = [word[name] for name in history.Row._fields]
    return spreadsheet(
        "scores.csv", [header, *((row._asdict() | {"legal": legal[row.legal]}).values() for row in rows)]
    )


@router.get("/{id}/moves/{number}/frame", dependencies=WATCHERS, **sends("image/jpeg"))
@reads
def get_match_frame(db: Connection, id: str, number: Number) -> Response:
    """The frame or the photo that a move was read from."""
    if not (jpeg := frames.of_entry(db, id, number)):
        raise NotFoundError("No frame was kept of that move.")
    return Response(jpeg, media_type="image/jpeg")


@router.delete("/{id}/frames", dependencies=GUESTS, status_code=204)
@writes
def delete_frames(db: Connection, id: str) -> None:
    """Delete the camera's frames of a match, and keep its moves."""
    frames.delete(db, store.get(db, id).id)


@router.post("/{id}/seats/{player}", dependencies=PLAYERS)
@writes
def take_seat(
    db: Connection,
    id: str,
    player: Number,
    take_over: Annotated[bool, Query(description="Even if another phone has it. The history then says so.")] = False,
) -> Seat:
    """Make this phone the one that is sent a player's face-down cards."""
    stored, match = store.opened(db, id)
    if player >= len(match.state.totals):
        raise NotFoundError("There is no such player.")
    if (taken := player in seats.taken(db, id)) and not take_over:
        raise ConflictError("Another phone has this player's seat.", reason="seat-taken")
    store.write(db, stored, match, [entries.Seat(player=player, taken_over=taken)])
    return Seat(key=seats.take(db, id, player))


@router.get("/{id}/seats/{player}", dependencies=WATCHERS)
@reads
def get_secrets(db: Connection, id: str, player: Number, seat_key: Annotated[str, Header()]) -> Secrets:
    """What only this player may see."""
    match = store.opened(db, id)[1]
    if not seats.opens(db, id, player, seat_key):
        raise ForbiddenError("This phone does not have that player's seat.", reason="seat-lost")
    return Secrets(version=match.version, secrets=match.record.secrets(match, player))


@router.get("/{id}/link", dependencies=WATCHERS)
@reads
def get_match_link(db: Connection, id: str, caller: Asking, watch: OnlyWatch = False) -> Link:
    """A link with which anyone can follow this match and keep its score. It opens nothing else."""
    role = Role.WATCHER if watch or caller.role is Role.WATCHER else Role.PLAYER
    return Link(url=caller.access.link("/", caller.key(role, id=store.get(db, id).id), match=id))


@router.get("/{id}/link.svg", dependencies=WATCHERS, **sends("image/svg+xml"))
def get_match_link_code(id: str, caller: Asking, service: Shared, watch: OnlyWatch = False) -> Response:
    """The same link as a QR code."""
    return qr_code(get_match_link(data=service, id=id, caller=caller, watch=watch).url)
