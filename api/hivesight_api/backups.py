"""A backup as one file: a database with the sets, the photos and the matches, and with no key and no tournament."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from fastapi import APIRouter, Request, Response

from hivesight_api.http.forms import refuse_unknown
from hivesight_api.http.responses import ReadOnlyError, download, sends
from hivesight_api.http.rights import OWNER, open_to
from hivesight_api.http.upload import MB, described, receive_file
from hivesight_api.matches import store as matches
from hivesight_api.readings import store as readings
from hivesight_api.service import Shared
from hivesight_api.sets import store as sets
from hivesight_api.store.database import FILE_NAME, Connection, Database, new_id
from hivesight_rules.errors import BadRequestError, HivesightError, StorageError

router = APIRouter(prefix="/v1", tags=["server"])
_KIND = "application/vnd.sqlite3"
_LARGEST = 2500 * MB  # above the usual cap on photos
_HEADER, _JOURNAL_AT, _VERSION = b"SQLite format 3\0", 18, slice(60, 64)
_OF_CONTENT = "SQLITE_ERROR", "SQLITE_CONSTRAINT", "SQLITE_MISMATCH", "SQLITE_CORRUPT", "SQLITE_NOTADB"


@dataclass(frozen=True)
class Restored:
    """How many were added, or brought up to date."""

    sets: int
    readings: int
    matches: int


def _copy(source: Connection, db: Connection, table: str, own: str, old: str, **new: object) -> None:
    """The rows whose column `own` is `old`, with `new` values in some columns. Rows that are there already stay."""
    names = [name for _, name, *_ in db.execute(f"PRAGMA table_info({table})")]
    rows = source.execute(f"SELECT {', '.join(names)} FROM {table} WHERE {own} = ? ORDER BY rowid", [old])
    values = ([new.get(name, value) for name, value in zip(names, row, strict=True)] for row in rows)
    db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(names))})", values)


def _add_set(source: Connection, db: Connection, old: str, name: str) -> bool:
    """One of the same name gains what it lacks."""
    _copy(source, db, "unlearned", "set_id", old, set_id=(here := sets.ensure(db, name)))
    rows = source.execute("SELECT origin, kind, label, png FROM examples WHERE set_id = ? ORDER BY id", [old])
    return sets.add_missing(db, here, rows)


def _add_reading(source: Connection, db: Connection, name: str) -> bool:
    """One that is here takes the backup's later corrections, unless it has had others since."""
    query = "SELECT revision FROM versions WHERE reading_id = ? ORDER BY number"
    ours, theirs = (each.execute(query, [name]).fetchall() for each in (db, source))
    stored = readings.get(source, name)
    if ours == theirs or theirs[: len(ours)] != ours:
        return False
    _copy(source, db, "readings", "id", name, set_id=stored.set and sets.find(db, stored.set))
    db.execute("UPDATE readings SET confirmed = ? WHERE id = ?", [stored.confirmed, name])
    for table in ("versions", "photos"):
        _copy(source, db, table, "reading_id", name)
    return bool(stored.reading)  # a damaged one raises


def _add_match(source: Connection, db: Connection, old: str) -> bool:
    """One that is here takes the backup's later entries. If it has gone another way, the backup's comes beside it."""
    theirs, here = matches.log(source, old), new_id() if matches.where(db, "id = ?", old) else old
    secret = matches.get(source, old).secret
    for twin in matches.where(db, "id = ? OR secret = ?", old, secret):
        if (ours := matches.log(db, twin.id))[: len(theirs)] == theirs:
            return False
        here = twin.id if theirs[: len(ours)] == ours else here
    _copy(source, db, "matches", "id", old, id=here)
    for table in ("log", "frames", "match_readings"):
        _copy(source, db, table, "match_id", old, match_id=here)
    matches.refresh(db, here)
    return True


def _merge(source: Connection, db: Connection) -> Restored:
    def listed(query: str) -> list[tuple[str, ...]]:
        return source.execute(f"SELECT {query} ORDER BY rowid").fetchall()

    return Restored(
        sum(_add_set(source, db, *row) for row in listed("id, name FROM sets")),
        sum(_add_reading(source, db, *row) for row in listed("id FROM readings")),
        sum(_add_match(source, db, *row) for row in listed("id FROM matches WHERE NOT live")),
    )


@contextmanager
def _blaming_the_backup() -> Iterator[None]:
    """For what is wrong with its content. A disk that is full, locked or failing is the server's fault."""
    try:
        yield
    except (HivesightError, ValueError, TypeError, KeyError) as error:
        if (reason := getattr(error, "details", {}).get("reason")) == "later-version":
            raise BadRequestError("A later hivesight made this backup: upgrade this one.", reason=reason) from None
        of_content = getattr(error.__cause__, "sqlite_errorname", "").startswith(_OF_CONTENT)
        of_disk = isinstance(error, StorageError) and (reason or error.__cause__) and not of_content
        if of_disk or isinstance(error, ReadOnlyError):
            raise
        raise BadRequestError("The backup is damaged.", reason="not-a-backup") from error


@router.get("/backup", dependencies=OWNER, **sends(_KIND))
async def get_backup(service: Shared) -> Response:
    """The sets, the readings and the matches as one file. Tournaments, tables and keys are not in it."""

    def work() -> Response:
        with TemporaryDirectory() as folder, service.database.reading() as source:
            with (copy := Database(Path(folder))).writing() as db:
                _merge(source, db)
            with copy.path.open("rb") as whole:
                shutil.copyfileobj(whole, file := TemporaryFile())  # noqa: SIM115 (closed by `download`)
        return download(file, f"hivesight-{date.today()}.sqlite3", _KIND)

    return await service.run(work)


@router.post("/backups", dependencies=open_to(upload=_LARGEST), openapi_extra=described("backup"))
async def restore_backup(request: Request, service: Shared) -> Restored:
    """Add what a backup holds. Nothing that is here is lost, and opening the same one again changes nothing."""

    def work(folder: Path) -> Restored:
        with _blaming_the_backup(), Database(folder).reading() as source:
            if source.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise ValueError
            return service.write(lambda db: _merge(source, db))

    with TemporaryDirectory() as folder:
        with Path(folder, FILE_NAME).open("w+b") as file:
            refuse_unknown(dict((await receive_file(request, file, "backup", {})).fields), [], "field")
            file.seek(0)
            if not (start := file.read(100)).startswith(_HEADER) or not any(start[_VERSION]):
                raise BadRequestError("This file is no backup of hivesight's.", reason="not-a-backup")
            file.seek(_JOURNAL_AT)
            file.write(b"\1\1")  # a browser cannot open a file that expects a write-ahead log
        return await service.run(lambda: work(Path(folder)))
