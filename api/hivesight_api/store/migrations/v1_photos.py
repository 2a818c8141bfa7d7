"""Readings with their photos, learned sets and score sheets."""

from hivesight_api.store.migrations import Step

STEPS: list[Step] = [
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
]
