"""The SQLite file, its schema and its transactions."""

import os
import secrets
import sqlite3
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from hivesight_api.store import receipts
from hivesight_api.store.migrations import migrations, version_of
from hivesight_api.store.reserve import Reserve
from hivesight_rules.errors import HivesightError, StorageError

T = TypeVar("T")

FILE_NAME = "hivesight.sqlite3"
MIGRATIONS = migrations()
HALL = "hall"  # among what has changed: something that the hall's screens or cameras go by
_MOST_KEPT = 200  # well above the games of a full hall
_NAMED_FROM = 3  # the version since which a file lists the migrations that it has had
_LOG_PAGES = 256  # the write-ahead log is folded in at 1 MB, so that the reserve has room for it
_SHRINK_PAGES = 128  # given back at a time, for the same reason
_SETTINGS = f"""PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;
    PRAGMA fullfsync = ON;  -- without it, macOS leaves a synced write in the drive's cache
    PRAGMA wal_autocheckpoint = {_LOG_PAGES}; PRAGMA journal_size_limit = {_LOG_PAGES * 4096}"""
_FULL = "The server's disk is full, so nothing was saved. Delete old photos or matches, or free some space."


class Connection(sqlite3.Connection):
    changed: set[str]  # the ids of the matches and tournaments that its transaction has written, and perhaps HALL
    kept: ChainMap[str, Any]  # by id, what has been worked out from the rows. It outlasts a transaction that ends well
    deleted: set[str]  # the ids or names of what it has deleted, of which no copy may stay
    path: Path

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Held for each write and each checkpoint, by one thread of one process at a time.

        Up to SQLite 3.51.2, a checkpoint that races a writer can lose a commit. SQLite's own lock does not part them:
        a commit lets go of it, and then checkpoints. The lock of a second, empty database works on every system.
        """
        with closing(sqlite3.connect(self.path.with_suffix(".lock"), timeout=30)) as lock:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
            yield


def new_id() -> str:
    return secrets.token_hex(10)


def usual_folder() -> Path:
    return Path(os.environ.get("HIVESIGHT_DATA") or platformdirs.user_data_path("hivesight", appauthor=False))


def copy_file(source: Path, target: Path) -> None:
    """The last committed state of a database that may be in use, as one whole file or none."""
    unfinished = target.with_name(f"{target.name}.part")
    try:
        unfinished.unlink(missing_ok=True)
        unfinished.touch(0o600)
        existing = sqlite3.connect(f"{source.absolute().as_uri()}?mode=rw", timeout=30, uri=True)
        with closing(existing) as db, closing(sqlite3.connect(unfinished)) as copy:
            copy.execute("PRAGMA fullfsync = ON")
            db.backup(copy)
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


def _pragma(db: Connection, name: str) -> int:
    return db.execute(f"PRAGMA {name}").fetchone()[0]


def _used_pages(db: Connection) -> int:
    return _pragma(db, "page_count") - _pragma(db, "freelist_count")


def _fold_log(db: Connection) -> None:
    """Empty the write-ahead log, unless a long read, such as a backup, is in the way."""
    patience = _pragma(db, "busy_timeout")
    with suppress(sqlite3.OperationalError), db.turn():
        db.executescript("PRAGMA busy_timeout = 50; PRAGMA wal_checkpoint(TRUNCATE)")
    db.execute(f"PRAGMA busy_timeout = {patience}")


def _shrink(db: Connection) -> None:
    """Give deleted pages back to the disk. The delete itself is committed, so a failure here is left for the next."""
    with suppress(sqlite3.OperationalError):
        for _ in range(0, _pragma(db, "freelist_count") * bool(_pragma(db, "auto_vacuum")), _SHRINK_PAGES):
            with db.turn():
                db.executescript(f"PRAGMA incremental_vacuum({_SHRINK_PAGES})")
            _fold_log(db)


class Database:
    """Opens the data folder, creating or upgrading what is in it. Each transaction has a connection of its own."""

    journal = "WAL"

    def __init__(self, folder: Path | None) -> None:
        self.path = (folder or usual_folder()) / FILE_NAME
        self.reserve = Reserve(self.path.parent)
        self.listeners: list[Callable[[set[str]], None]] = []  # each is told what has changed, once that is committed
        self._kept: dict[str, Any] = {}
        self._open()

    def _open(self, then: Callable[[Connection], None] | None = None) -> None:
        with self._reported():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(0o600)  # it holds photos and the server's token
            with self.reserve.lent(), closing(self._connect()) as db:
                if not _pragma(db, "page_count"):
                    db.execute("PRAGMA auto_vacuum = INCREMENTAL")
                db.execute(f"PRAGMA journal_mode = {self.journal}")
                with db.turn(), db:
                    db.execute("BEGIN IMMEDIATE")
                    self._migrate(db)
                    if then:
                        then(db)

    def _migrate(self, db: Connection) -> None:
        version = _pragma(db, "user_version")
        if version < _NAMED_FROM:
            done = {name for name in MIGRATIONS if version_of(name) <= version}
        else:
            done = {name for (name,) in db.execute("SELECT name FROM migrations")}
        latest = max(map(version_of, MIGRATIONS))
        if version > latest or done - MIGRATIONS.keys():
            message = f"{self.path} was written by a later version of hivesight: upgrade this one."
            raise StorageError(message, reason="later-version")
        if not (due := [name for name in MIGRATIONS if name not in done]):
            return
        if version:  # the release that wrote this file refuses it from now on
            copy_file(self.path, self.path.with_suffix(f".v{version}.sqlite3"))
        for step in (step for name in due for step in MIGRATIONS[name]):
            db.execute(step) if isinstance(step, str) else step(db)
        db.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
        db.executemany("INSERT OR IGNORE INTO migrations VALUES (?)", ([name] for name in MIGRATIONS))
        db.execute(f"PRAGMA user_version = {latest}")

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise StorageError(_FULL, reason="disk-full") from error
            raise StorageError(f"Cannot use the data in {self.path.parent}: {error}.") from error

    def _connect(self) -> Connection:
        db = sqlite3.connect(self.path, timeout=30, isolation_level=None, check_same_thread=False, factory=Connection)
        db.changed, db.deleted, db.path, db.kept = set(), set(), self.path, ChainMap({}, self._kept)
        db.executescript(_SETTINGS)
        return db

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Ready for a full disk. While one connection is open, SQLite keeps the two side files that reading needs."""
        with self._reported(), self.reserve.lent():
            db = self._connect()
            if not _pragma(db, "auto_vacuum"):  # a file from a release that could not shrink it
                with suppress(sqlite3.OperationalError), db.turn():  # with no room for the copy, at the next start
                    db.executescript("PRAGMA auto_vacuum = INCREMENTAL; VACUUM")
                _fold_log(db)
        with closing(db):
            self.reserve.keep()
            yield

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._reported(), self.reserve.lent(), closing(self._connect()) as db, db:
            db.execute("BEGIN")
            yield db
            self._keep(db)

    def read(self, act: Callable[[Connection], T]) -> T:
        with self.reading() as db:
            return act(db)

    def _keep(self, db: Connection) -> None:
        """The dictionary is replaced and never changed, so no thread needs a lock, and a lost race only costs work."""
        if (fresh := db.kept.maps[0]) or db.deleted:
            older = [each for each in self._kept.items() if each[0] not in fresh and each[0] not in db.deleted]
            self._kept = dict([*older, *fresh.items()][-_MOST_KEPT:])

    def _against_growing(self, size: int, disk_is_full: bool) -> HivesightError | None:
        """Why the data may not grow to that many bytes, if it may not."""
        return StorageError(_FULL, reason="disk-full") if disk_is_full else None

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing, and on disk once the block has ended."""
        with self._reported(), self.reserve.lent() as full, closing(self._connect()) as db:
            if full:
                _fold_log(db)
                db.execute("PRAGMA secure_delete = FAST")  # zeros for a deleted photo would take its size again
            with db.turn(), db:
                db.execute("BEGIN IMMEDIATE")
                before = _used_pages(db)
                yield db
                if (after := _used_pages(db)) > before and (
                    refusal := self._against_growing(after * _pragma(db, "page_size"), full)
                ):
                    raise refusal
                if db.deleted:
                    receipts.forget(db, db.deleted)
            self._keep(db)
            _shrink(db)
            if db.deleted:
                self._drop_copies(db)
        for listener in self.listeners if db.changed else ():
            listener(db.changed)

    def _drop_copies(self, db: Connection) -> None:
        """What was deleted is still in the write-ahead log, and in the copy that an upgrade made."""
        _fold_log(db)
        for copy in self.path.parent.glob(f"{self.path.stem}.v[0-9]*.sqlite3*"):
            with suppress(OSError):  # the delete itself is committed, and the next one tries again
                copy.unlink()

    def token(self) -> str:
        """The server's own token. It is kept, so that phones stay signed in over a restart."""
        with self.writing() as db:
            db.execute("INSERT OR IGNORE INTO settings (name, value) VALUES ('token', ?)", [secrets.token_urlsafe(18)])
            return db.execute("SELECT value FROM settings WHERE name = 'token'").fetchone()[0]
