"""The SQLite file, its schema and its transactions."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

import platformdirs

from hivesight_api.store.migrations import migrations
from hivesight_rules.errors import StorageError

Connection = sqlite3.Connection

MIGRATIONS = migrations()


def new_id() -> str:
    return secrets.token_hex(10)


def usual_folder() -> Path:
    return Path(os.environ.get("HIVESIGHT_DATA") or platformdirs.user_data_path("hivesight", appauthor=False))


class Database:
    """Opens the data folder, creating or upgrading what is in it. Each transaction has a connection of its own."""

    def __init__(self, folder: Path | None) -> None:
        self.path = (folder or usual_folder()) / "hivesight.sqlite3"
        with self._reported():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(0o600)  # it holds photos and the server's token
            with closing(self._connect()) as db:
                db.execute("PRAGMA journal_mode = WAL")
        with self.writing() as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > len(MIGRATIONS):
                raise StorageError(f"{self.path} was written by a later version of hivesight: upgrade this one.")
            for reached, migration in enumerate(MIGRATIONS[version:], version + 1):
                for step in (*migration, f"PRAGMA user_version = {reached}"):
                    db.execute(step) if isinstance(step, str) else step(db)

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            raise StorageError(f"Cannot use the data in {self.path.parent}: {error}.") from error

    def _connect(self) -> Connection:
        db = sqlite3.connect(self.path, timeout=30, isolation_level=None)
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        return db

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._reported(), closing(self._connect()) as db, db:
            db.execute(begin)
            yield db

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """All or nothing, and on disk once the block has ended."""
        return self._transaction("BEGIN IMMEDIATE")

    def token(self) -> str:
        """The server's own token. It is kept, so that phones stay signed in over a restart."""
        with self.writing() as db:
            db.execute("INSERT OR IGNORE INTO settings (name, value) VALUES ('token', ?)", [secrets.token_urlsafe(18)])
            return db.execute("SELECT value FROM settings WHERE name = 'token'").fetchone()[0]
