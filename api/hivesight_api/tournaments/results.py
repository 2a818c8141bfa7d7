"""A table's results: from the desk, or from its players through the table's QR code."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Depends, Path, Query, Request
from pydantic import Field

from hivesight_api.http.forms import Form, Number
from hivesight_api.http.keys import Asking, Role
from hivesight_api.http.responses import Link, add_qr_code, body, refuse_stale
from hivesight_api.http.rights import OWNER, Rule, its_table, open_to
from hivesight_api.matches import store as matches
from hivesight_api.matches import views as match_views
from hivesight_api.matches.forms import Points
from hivesight_api.readings import store as readings
from hivesight_api.service import Service, Shared, reads, writes
from hivesight_api.store.database import Connection
from hivesight_api.tournaments import store
from hivesight_api.tournaments.changes import Desk
from hivesight_api.tournaments.forms import Id, TableNumber
from hivesight_api.tournaments.views import DeskView
from hivesight_rules.errors import NotFoundError
from hivesight_rules.games import GAMES
from hivesight_rules.match.match import Match
from hivesight_rules.tournaments import knockout, reporting, roster, rounds
from hivesight_rules.tournaments.model import Attendance, Game, Pairing, Round
from hivesight_rules.tournaments.overview import PairingView, pairing_view
from hivesight_rules.tournaments.progress import refuse_players
from hivesight_rules.tournaments.reporting import PhotoResult
from hivesight_vision.photo.decode import MAX_BYTES
from hivesight_vision.pipeline import read_photo

router = APIRouter(prefix="/v1", tags=["tournament results"])
_AT_DESK, _AT_TABLE = "/tournaments/{id}/rounds/{round}/pairings/{pairing}", "/hall/tables/{number}"
Stamp = Annotated[str | None, Field(max_length=40, description="The pairing's, as it was seen. If it is stale, 409.")]
GameNumber = Annotated[int, Field(ge=0, le=100, description="Which of the pairing's games, from 0.")]
AtTable = Annotated[TableNumber, Path()]


class Stamped(Form):
    stamp: Stamp = None


class NewResult(Stamped):
    game: GameNumber = 0
    winners: Annotated[
        list[Id] | None,
        Field(max_length=4, description="All for a draw. None takes the result back. By default the totals decide."),
    ] = None
    totals: Annotated[list[Points] | None, Field(max_length=4, description="In the order of the game's players.")] = (
        None
    )


class PhotoUndo(Form):
    game: GameNumber = 0
    version: Annotated[int, Field(description="The match's, as the photo's answer gave it.")]


class PairingChange(Stamped):
    """Only the fields that are given change."""

    table: TableNumber | None = None
    absent: Annotated[list[Id] | None, Field(max_length=4, description="Who forfeit. None takes that back.")] = None
    withdraw: Annotated[bool, Field(description="Those who forfeit also leave the tournament.")] = False
    through: Annotated[Id | None, Field(description="Who goes on from a level pair. null takes that back.")] = None


class Place(NamedTuple):
    """Which pairing a request is about, and whether its players are asking."""

    tournament: str
    round: int
    pairing: int
    at_table: bool = False

    def find(self, stored: store.Stored, stamp: str | None = None, draft: bool = False) -> tuple[Round, Pairing]:
        paired = stored.tournament.round(self.round, or_draft=draft)
        shown = pairing_view(pairing := paired.pairing(self.pairing), stored.results)
        refuse_stale(stamp, shown.stamp, "pairing", lambda: shown, reason="desk-changed")
        return paired, pairing

    def game(self, db: Connection, number: int, stamp: str | None = None) -> tuple[Game, matches.Stored, Match]:
        pairing = self.find(stored := store.get(db, self.tournament), stamp)[1]
        if self.at_table:
            refuse_players(stored.tournament, stored.results, self.round)
        game, match_id = reporting.game_to_play(pairing, number)
        return game, *matches.opened(db, match_id)

    def shown(self, db: Connection) -> PairingView:
        return pairing_view(self.find(stored := store.get(db, self.tournament))[1], stored.results)


def _at_desk(id: str, round: Number, pairing: Number) -> Place:
    return Place(id, round, pairing)


def _at_table(number: AtTable, service: Shared) -> Place:
    return Place(*service.read(lambda db: store.at_table(db, number))[:3], at_table=True)


def _read_result(
    place: Place, data: bytes, number: int, player: int | None, stamp: Stamp, service: Service
) -> PhotoResult:
    setup, photo = service.read(lambda db: place.game(db, number, stamp))[2].setup, service.open_photo(data)
    reading = read_photo(photo, GAMES[setup.game], replace(setup.options, players=None), None, None)
    jpeg = readings.bare_jpeg(photo, reading)

    def act(db: Connection) -> PhotoResult:
        game, stored, match = place.game(db, number, stamp)
        name = readings.add(db, reading, jpeg, None, service.photo_cap_mb, game.match, by_owner=not place.at_table).id
        match = matches.write(db, stored, match, reporting.photo(game, match, reading, name, player, place.at_table))
        return reporting.after_photo(game, match, reading)

    return service.write(act)


def _add_routes(path: str, where: str, find: Callable[..., Place], *rules: Rule) -> None:
    """The desk and a table's players enter results in the same three ways."""
    found = Depends(find)

    @router.post(f"{path}/result", dependencies=open_to(*rules), name=f"give_result_{where}")
    @writes
    def give_result(db: Connection, result: NewResult, place: Place = found) -> PairingView:
        """Give a game its result, or take it back. Players can do so only in the round being played."""
        game, stored, match = place.game(db, result.game, result.stamp)
        matches.write(db, stored, match, reporting.result(game, match, result.winners, result.totals, place.at_table))
        return place.shown(db)

    @router.post(
        f"{path}/photo",
        dependencies=open_to(*rules, upload=MAX_BYTES),
        name=f"photograph_result_{where}",
        openapi_extra=body("image/jpeg"),
    )
    async def photograph_result(
        request: Request,
        service: Shared,
        game: Annotated[GameNumber, Query()] = 0,
        player: Annotated[Id | None, Query(description="In Worker Bee, whose comb it is.")] = None,
        stamp: Annotated[Stamp, Query()] = None,
        place: Place = found,
    ) -> PhotoResult:
        """Enter what a photo of the finished game shows, or of one comb after a round of Worker Bee."""
        service.check_room()
        data = await request.body()
        return await service.run(lambda: _read_result(place, data, game, player, stamp, service))

    @router.post(f"{path}/undo", dependencies=open_to(*rules), name=f"undo_photo_{where}")
    @writes
    def undo_photo(db: Connection, undo: PhotoUndo, place: Place = found) -> PairingView:
        """Take back the photo that was just entered."""
        _, stored, match = place.game(db, undo.game)
        refuse_stale(undo.version, match.version, "match", lambda: match_views.summary(stored))
        matches.write(db, stored, match, reporting.without_photo(match, place.at_table))
        return place.shown(db)


_add_routes(_AT_DESK, "at_desk", _at_desk)
_add_routes(_AT_TABLE, "at_table", _at_table, its_table)
AtDesk = Annotated[Place, Depends(_at_desk)]


@router.patch(_AT_DESK, dependencies=OWNER)
def change_pairing(desk: Desk, place: AtDesk, change: PairingChange) -> DeskView:
    """Enter a forfeit or take it back, send on one of a level pair, or move a pairing, even a drafted one."""

    def act(db: Connection, stored: store.Stored) -> None:
        paired, pairing = place.find(stored, change.stamp, draft=change.absent is None and change.through is None)
        if change.table:
            rounds.move_to(paired, pairing, change.table, store.tables_taken(db, stored.id))
        if change.absent is not None:
            begun = {key for key, each in stored.matches.items() if each.outcome.begun}
            rounds.forfeit(pairing, change.absent, stored.results, begun)
            for player in change.absent if change.withdraw else ():
                roster.set_status(stored.tournament, stored.tournament.player(player), Attendance.WITHDRAWN)
        if "through" in change.model_fields_set:
            knockout.send_on(paired, pairing, change.through, stored.results)

    return desk.change(act)


@router.post(f"{_AT_DESK}/games", dependencies=OWNER)
def add_deciding_game(desk: Desk, place: AtDesk, seen: Stamped) -> DeskView:
    """Give a pair of the knock-out one more game."""
    return desk.change(lambda _, stored: rounds.add_decider(stored.tournament, *place.find(stored, seen.stamp)))


@router.get(f"{_AT_TABLE}/link", dependencies=OWNER)
def get_table_link(number: AtTable, caller: Asking) -> Link:
    """The page of a table's players. Its key opens the scores, and that table's result and clock in any round."""
    key = caller.access.token and caller.key(Role.TABLE, number=number)
    return Link(url=caller.access.link("/table", key, number=number))


add_qr_code(router, f"{_AT_TABLE}/code", "get_table_code", OWNER, get_table_link)


@router.post(f"{_AT_TABLE}/sheet", dependencies=open_to(its_table))
@reads
def open_score_sheet(db: Connection, number: AtTable, caller: Asking) -> Link:
    """Where the phones are the deck, the link of the table's game, on which its players see their cards."""
    match = store.at_table(db, number)[3]
    if not match or not (caller.owner or matches.get(db, match).setup.get("deck")):
        raise NotFoundError("This table has no game whose score sheet is open to its players.")
    return Link(url=caller.access.link("/", caller.key(Role.PLAYER, id=match), match=match))
