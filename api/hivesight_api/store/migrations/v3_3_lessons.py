"""What each version of a reading vouches for, and the examples that a user has taken out of a set."""

from hivesight_api.store.migrations import Step

STEPS: list[Step] = [
    "ALTER TABLE versions ADD COLUMN confirms INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE versions ADD COLUMN revision TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE versions ADD COLUMN claims TEXT NOT NULL DEFAULT '[]'",
    """UPDATE versions SET confirms = 1 WHERE (reading_id, number) IN (
            SELECT id, max(number) FROM readings JOIN versions ON id = reading_id WHERE confirmed GROUP BY id)""",
    "CREATE INDEX examples_by_origin ON examples (origin)",
    """CREATE TABLE unlearned (
            set_id TEXT NOT NULL REFERENCES sets ON DELETE CASCADE, digest BLOB NOT NULL,
            PRIMARY KEY (set_id, digest))""",
]
