"""The SQLite file, its schema and its transactions."""

import os
import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from itertools import product
from pathlib import Path

import platformdirs

from hivesight_api.store import receipts
from hivesight_api.store.migrations import migrations, version_of
from hivesight_rules.errors import StorageError

MIGRATIONS = migrations()
_NAMED_FROM = 3  # the version since which a file lists the migrations that it has had


class Connection(sqlite3.Connection):
    changed: set[str]  # the matches that its transaction has written


def new_id() -> str:
    return secrets.token_hex(10)


def usual_folder() -> Path:
    return Path(os.environ.get("HIVESIGHT_DATA") or platformdirs.user_data_path("hivesight", appauthor=False))


class Database:
    """Opens the data folder, creating or upgrading what is in it. Each transaction has a connection of its own."""

    def __init__(self, folder: Path | None) -> None:
        self.path = (folder or usual_folder()) / "hivesight.sqlite3"
        self.listeners: list[Callable[[str], None]] = []  # each is told a match's id once its change is committed
        with self._reported():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(0o600)  # it holds photos and the server's token
            with closing(self._connect()) as db:
                db.execute("PRAGMA journal_mode = WAL")
        with self.writing() as db:
            self._migrate(db)

    def _migrate(self, db: Connection) -> None:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version < _NAMED_FROM:
            done = {name for name in MIGRATIONS if version_of(name) <= version}
        else:
            done = {name for (name,) in db.execute("SELECT name FROM migrations")}
        latest = max(map(version_of, MIGRATIONS))
        if version > latest or done - MIGRATIONS.keys():
            raise StorageError(f"{self.path} was written by a later version of hivesight: upgrade this one.")
        if not (due := [name for name in MIGRATIONS if name not in done]):
            return
        if version:  # the release that wrote this file refuses it from now on
            self.copy_to(self.path.with_suffix(f".v{version}.sqlite3"))
        for step in (step for name in due for step in MIGRATIONS[name]):
            db.execute(step) if isinstance(step, str) else step(db)
        db.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
        db.executemany("INSERT OR IGNORE INTO migrations VALUES (?)", ([name] for name in MIGRATIONS))
        db.execute(f"PRAGMA user_version = {latest}")

    def copy_to(self, target: Path) -> None:
        """The last committed state, as one whole file or none."""
        unfinished = target.with_name(f"{target.name}.part")
        try:
            unfinished.unlink(missing_ok=True)
            unfinished.touch(0o600)
            with closing(self._connect()) as db, closing(sqlite3.connect(unfinished)) as copy:
                db.backup(copy)
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            raise StorageError(f"Cannot use the data in {self.path.parent}: {error}.") from error

    def _connect(self) -> Connection:
        db = sqlite3.connect(self.path, timeout=30, isolation_level=None, factory=Connection)
        db.changed = set()
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        db.execute("PRAGMA fullfsync = ON")  # without it, macOS leaves a synced write in the drive's cache
        return db

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._reported(), closing(self._connect()) as db, db:
            db.execute(begin)
            yield db

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing, and on disk once the block has ended, together with the request's `Idempotency-Key`."""
        receipt = receipts.current.get()
        receipt = receipt if receipt and receipt.open and receipt.file == self.path else None
        with self._transaction("BEGIN IMMEDIATE") as db:
            yield db
            if receipt:
                receipts.record(db, receipt)
        if receipt:
            receipt.written, receipt.kept = True, receipt.answer
        for listener, match_id in product(self.listeners, db.changed):
            listener(match_id)

    def token(self) -> str:
        """The server's own token. It is kept, so that phones stay signed in over a restart."""
        with self.writing() as db:
            db.execute("INSERT OR IGNORE INTO settings (name, value) VALUES ('token', ?)", [secrets.token_urlsafe(18)])
            return db.execute("SELECT value FROM settings WHERE name = 'token'").fetchone()[0]
