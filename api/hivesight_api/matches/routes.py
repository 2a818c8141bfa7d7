"""Matches of every game, however their moves come in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter, Body, Depends, Header, Query, Response, WebSocket
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, SkipValidation

from hivesight_api.http import rights
from hivesight_api.http.forms import Number, Paged, Version
from hivesight_api.http.keys import Asking, Role
from hivesight_api.http.pages import Language, csv_words
from hivesight_api.http.responses import ForbiddenError, Link, add_qr_code, refuse_stale, sends, spreadsheet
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


@dataclass(frozen=True)
class _Seen:
    """The match that a request names, at the version that its sender saw."""

    service: Shared
    id: str
    version: Version = None

    def opened(self, db: Connection) -> tuple[store.Stored, Match]:
        stored, match = store.opened(db, self.id)
        now = match.version if self.version is None or match.moved_on_from(self.version) else self.version
        refuse_stale(self.version, now, "match", lambda: views.view(db, stored, match))
        return stored, match

    def act(self, entries: Callable[[Connection, Match], list[Entry]]) -> MatchView:
        def written(db: Connection) -> MatchView:
            stored, match = self.opened(db)
            return views.view(db, stored, store.write(db, stored, match, entries(db, match)))

        return self.service.write(written)


Seen = Annotated[_Seen, Depends()]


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
def change_match(seen: Seen, change: forms.SetupChange) -> MatchView:
    """Change names, the target, the deal or house rules. Photos are judged anew."""
    changes = change.given() | ({"players": len(change.sides) or None} if "sides" in change.model_fields_set else {})
    return seen.act(lambda db, match: store.change(db, store.get(db, seen.id), match, changes))


@router.delete("/{id}", dependencies=GUESTS, status_code=204)
@writes
def delete_match(db: Connection, seen: Seen) -> None:
    """Delete a match with its frames. Its photos stay."""
    if (stored := seen.opened(db)[0]).tournament:
        raise BadRequestError("A tournament's game goes only with its round.", reason="in-tournament")
    store.delete(db, stored)


@router.post("/{id}/moves", dependencies=PLAYERS)
def add_move(seen: Seen, move: Annotated[AnyMove, Body()], before: Before = None) -> MatchView:
    """Enter a move by hand, in the form of the match's game. An illegal one gets 409, with its `rule` and `cells`."""
    return seen.act(lambda _, match: match.enter(forms.move_of(match, move), before))


@router.post("/{id}/photos", dependencies=PLAYERS)
def add_photo(seen: Seen, photo: forms.NewPhoto, caller: Asking, before: Before = None) -> MatchView:
    """Enter what a photo shows. The match follows later corrections to its reading."""
    name, shot = photo.reading, Shot(**photo.model_dump(exclude={"reading"}))
    seen.service.read(lambda db: rights.check_photo(db, caller, name))
    return seen.act(lambda db, match: match.photograph(readings.get(db, name).reading, name, shot, before))


@router.patch("/{id}/entries/{number}", dependencies=PLAYERS)
def correct_entry(seen: Seen, number: Number, correction: forms.Correction) -> MatchView:
    """Change, strike out or restore a move, added points or an ending, in its place."""
    changes = {name: value for name, value in correction.given().items() if name != "reset"}
    return seen.act(lambda _, match: match.edit(number, changes, correction.reset))


@router.get("/{id}/questions/{number}", dependencies=WATCHERS)
@reads
def get_question(db: Connection, id: str, number: Number) -> views.Question:
    """The orders in which some moves that were made unseen may have come."""
    return views.question(db, *store.opened(db, id), number)


@router.post("/{id}/questions/{number}", dependencies=PLAYERS)
def answer_question(seen: Seen, number: Number, answer: forms.Answer) -> MatchView:
    """Say which order it was."""
    return seen.act(lambda _, match: match.answer(number, answer.choice))


@router.post("/{id}/adjustments", dependencies=PLAYERS)
def add_points(seen: Seen, new: forms.NewAdjustment) -> MatchView:
    """Add points to a total: those made before a camera joined, or a penalty."""
    return seen.act(lambda _, match: match.adjust(new.player, new.points, new.reason))


@router.post("/{id}/end", dependencies=PLAYERS)
def end_match(seen: Seen, ending: forms.NewEnding) -> MatchView:
    """End a match, or overrule its result."""
    return seen.act(lambda _, match: match.end(ending.winners))


@router.post("/{id}/undo", dependencies=PLAYERS)
def undo_in_match(seen: Seen) -> MatchView:
    """Take back the last thing that a person did, which the match shows as `undo`."""
    return seen.act(lambda _, match: match.undo())


@router.post("/{id}/redo", dependencies=PLAYERS)
def redo_in_match(seen: Seen) -> MatchView:
    """Do again what was last undone."""
    return seen.act(lambda _, match: match.redo())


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


add_qr_code(router, "/{id}/link.svg", "get_match_link_code", WATCHERS, get_match_link)
