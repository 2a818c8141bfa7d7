"""The SQLite file, its schema and its transactions."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

import platformdirs

from hivesight.errors import StorageError

Connection = sqlite3.Connection

# Entry n takes the schema from version n to n + 1. Never change one that has been released: add another.
MIGRATIONS: list[list[str]] = [
    [
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        """CREATE TABLE sets (
            id TEXT PRIMARY KEY, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, revision TEXT NOT NULL)""",
        """CREATE TABLE examples (
            id INTEGER PRIMARY KEY AUTOINCREMENT, set_id TEXT NOT NULL REFERENCES sets ON DELETE CASCADE,
            origin TEXT NOT NULL, kind TEXT NOT NULL, label TEXT NOT NULL, png BLOB NOT NULL)""",
        "CREATE INDEX examples_by_set ON examples (set_id, kind, label)",
        """CREATE TABLE readings (
            id TEXT PRIMARY KEY, created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
            set_id TEXT REFERENCES sets ON DELETE SET NULL, confirmed INTEGER NOT NULL DEFAULT 0)""",
        """CREATE TABLE versions (
            reading_id TEXT NOT NULL REFERENCES readings ON DELETE CASCADE, number INTEGER NOT NULL,
            reading TEXT NOT NULL, PRIMARY KEY (reading_id, number))""",
        """CREATE TABLE photos (
            reading_id TEXT PRIMARY KEY REFERENCES readings ON DELETE CASCADE, bytes INTEGER NOT NULL,
            jpeg BLOB NOT NULL)""",
        "CREATE INDEX photo_sizes ON photos (bytes)",
        """CREATE TABLE sheets (
            id TEXT PRIMARY KEY, created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
            setup TEXT NOT NULL)""",
        """CREATE TABLE entries (
            number INTEGER PRIMARY KEY AUTOINCREMENT, sheet_id TEXT NOT NULL REFERENCES sheets ON DELETE CASCADE,
            reading_id TEXT REFERENCES readings ON DELETE SET NULL, entry TEXT NOT NULL)""",
        "CREATE INDEX entries_by_sheet ON entries (sheet_id)",
        "CREATE INDEX entries_by_reading ON entries (reading_id)",
    ],
    [
        "CREATE TABLE phone_tables (name TEXT PRIMARY KEY, setup TEXT NOT NULL)",
        """CREATE TABLE tournaments (
            id TEXT PRIMARY KEY, created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
            setup TEXT NOT NULL)""",
        """CREATE TABLE games (
            id TEXT PRIMARY KEY, created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
            table_name TEXT, tournament_id TEXT REFERENCES tournaments ON DELETE CASCADE, round INTEGER,
            setup TEXT NOT NULL, result TEXT NOT NULL DEFAULT '{}', closed INTEGER NOT NULL DEFAULT 0)""",
        "CREATE INDEX games_by_tournament ON games (tournament_id)",
        "CREATE UNIQUE INDEX open_games ON games (table_name) WHERE NOT closed",
        """CREATE TABLE log (
            game_id TEXT NOT NULL REFERENCES games ON DELETE CASCADE, number INTEGER NOT NULL,
            entry TEXT NOT NULL, PRIMARY KEY (game_id, number))""",
        "CREATE TRIGGER log_only_grows BEFORE UPDATE ON log BEGIN SELECT RAISE(ABORT, 'a log only grows'); END",
        """CREATE TABLE frames (
            game_id TEXT NOT NULL REFERENCES games ON DELETE CASCADE, number INTEGER NOT NULL,
            jpeg BLOB NOT NULL, PRIMARY KEY (game_id, number))""",
    ],
]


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
                for statement in (*migration, f"PRAGMA user_version = {reached}"):
                    db.execute(statement)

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
