"""The answers to writes that came with an `Idempotency-Key`."""

from hivesight_api.store.migrations import Step

STEPS: list[Step] = [
    """CREATE TABLE receipts (
            key TEXT PRIMARY KEY, created INTEGER NOT NULL DEFAULT (strftime('%s')), request TEXT NOT NULL,
            status INTEGER, headers TEXT, body BLOB)""",
    "CREATE INDEX receipts_by_age ON receipts (created)",
]
