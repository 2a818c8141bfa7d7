"""Written games: check one, import it, export a match or a tournament, and ask the engine for the best move."""

import threading
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from hivesight_api.http.responses import BusyError, attachment, body, sends
from hivesight_api.http.rights import GUESTS, OWNER, WATCHERS
from hivesight_api.matches import store
from hivesight_api.service import Service, Shared, reads
from hivesight_api.store.database import Connection
from hivesight_api.tournaments import store as tournaments
from hivesight_rules import written
from hivesight_rules.errors import HivesightError
from hivesight_rules.match.match import Match
from hivesight_rules.written import Export, Forms, Hint, Retraced

router = APIRouter(prefix="/v1", tags=["records"])
_PGN = "application/x-chess-pgn"
_TEXT, _READING = body("text/plain", {"type": "string"}), body("application/json", {"type": "object"})
_ENGINES = threading.Semaphore(2)  # at once on this computer, since each may take all of its cores
Side = Annotated[str, Query(description="Whose turn it is: w or b.")]
AllExpansions = Annotated[bool, Query(description="The game has all three expansions, and not only those in view.")]


class UnderWayError(HivesightError):
    code, status = "under-way", 403

    def __init__(self) -> None:
        super().__init__("There are no hints for a tournament game under way.")


@dataclass(frozen=True)
class Imported:
    match: str
    record: Forms


async def _file(request: Request) -> bytes:
    """The body, or the first file or field of its form."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return await request.body()
    async with request.form(max_files=1, max_fields=1) as form:
        part = next(iter(form.values()), "")
        return part.encode() if isinstance(part, str) else await part.read()


@router.post("/records", dependencies=GUESTS, openapi_extra=_TEXT)
async def check_records(request: Request, service: Shared) -> list[Forms]:
    """Check and convert each game in PGN or UHP, as `hivesight record` does. Nothing is stored."""
    data = await _file(request)
    return await service.run(lambda: list(map(written.forms, written.games_in(data))))


def _keep(db: Connection, match: Match) -> str:
    stored = store.create(db, match.agreed.as_json())
    store.append(db, stored, store.load(db, stored), match.log.entries)
    return stored.id


@router.post("/record-imports", dependencies=GUESTS, openapi_extra=_TEXT)
async def import_records(request: Request, service: Shared) -> list[Imported]:
    """Make a match of each game in PGN or UHP. An illegal move stands, and is flagged."""

    def work(data: bytes) -> list[Imported]:
        games = [(written.imported(each), written.forms(each)) for each in written.games_in(data)]
        return service.write(lambda db: [Imported(_keep(db, match), forms) for match, forms in games])

    data = await _file(request)
    return await service.run(lambda: work(data))


def _tagged(db: Connection, match_id: str) -> tuple[Match, dict[str, str]]:
    """A round may be paired days ahead, so the date is that of the first entry, by the server's clock."""
    stored, match = store.opened(db, match_id)
    began = datetime.fromisoformat(store.time_of(db, match_id, 0) or stored.created)
    tags = {"Date": f"{began.astimezone():%Y.%m.%d}"}
    if stored.tournament:
        tags |= {"Event": tournaments.plan_of(db, stored.tournament)[0].name, "Round": str(stored.round)}
    return match, tags | ({"Board": stored.table} if stored.table else {})


async def _export(service: Service, match_id: str, onward: bool) -> Export:
    return await service.run(lambda: written.export(*service.read(lambda db: _tagged(db, match_id)), onward))


@router.get("/matches/{id}/record", dependencies=WATCHERS)
async def get_record(id: str, service: Shared) -> Export:
    """A match of Hive as PGN, as a UHP game string and as a link to an analysis, with what is not known of it."""
    return await _export(service, id, onward=True)


@router.get("/matches/{id}/record.pgn", dependencies=WATCHERS, **sends(_PGN))
async def download_record(id: str, service: Shared) -> Response:
    """A match of Hive as a file."""
    pgn = (await _export(service, id, onward=False)).pgn
    return Response(pgn, media_type=f"{_PGN}; charset=utf-8", headers=attachment(f"{written.GAME}-{id[:8]}.pgn"))


@router.get("/tournaments/{id}/records.zip", dependencies=OWNER, **sends("application/zip"))
@reads
def download_archive(db: Connection, id: str) -> Response:
    """A PGN file for each game that has been paired, since the sites open one game at a time."""
    archive = written.archive(_tagged(db, each) for each in tournaments.get(db, id).matches)
    return Response(archive, media_type="application/zip", headers=attachment(f"{written.GAME}-games.zip"))


@router.post("/made-up-records", dependencies=GUESTS, openapi_extra=_READING)
async def make_up_record(
    request: Request, service: Shared, to_move: Side, all_expansions: AllExpansions = False
) -> Forms:
    """Legal moves that reach a reading's position. Its tiles' `under` must say what lies buried."""
    data = await request.body()
    return await service.run(lambda: written.forms(written.position_of(data, to_move, all_expansions)[1]))


def _is_on_a_table(db: Connection, found: Retraced) -> bool:
    """A photo or a copy of a tournament game gets no hint either."""
    playing = f"tournament_id IS NOT NULL AND {store.UNFINISHED} AND json_extract(setup, '$.game') = ?"
    return any(written.is_position_of(found, store.load(db, each)) for each in store.where(db, playing, written.GAME))


def _hint(service: Service, found: Retraced) -> Hint:
    """It waits for the engine on a thread of its own, so that one that hangs holds up no photo."""
    if service.stores and service.read(lambda db: _is_on_a_table(db, found)):
        raise UnderWayError
    if not _ENGINES.acquire(blocking=False):
        raise BusyError("The engine is busy. Try again in a moment.")
    try:
        return service.engine.hint(found)
    finally:
        _ENGINES.release()


@router.post("/best-moves", dependencies=GUESTS, openapi_extra=_READING)
async def advise_on_position(
    request: Request, service: Shared, to_move: Side, all_expansions: AllExpansions = False
) -> Hint:
    """The best move in a reading's position. `uhp` names the pieces as the made-up record does."""
    data = await request.body()
    found, _ = await service.run(lambda: written.position_of(data, to_move, all_expansions))
    return await run_in_threadpool(_hint, service, found)


@router.get("/matches/{id}/best-move", dependencies=WATCHERS)
async def advise_in_match(
    id: str,
    service: Shared,
    after: Annotated[int | None, Query(ge=0, description="So many of the moves that count. By default all.")] = None,
) -> Hint:
    """The best move at some point of a match of Hive. A tournament game under way gets 403."""

    def position() -> Retraced:
        match, tags = service.read(lambda db: _tagged(db, id))
        if written.is_under_way(match, tags):
            raise UnderWayError
        return written.position_in(match, after)

    return await run_in_threadpool(_hint, service, await service.run(position))
