"""Live games and tournaments."""

from hivesight_api.store.migrations import Step

STEPS: list[Step] = [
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
]
