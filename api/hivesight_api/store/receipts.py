"""What a write with an `Idempotency-Key` leaves behind, so that a repeat of it changes nothing."""

import json
import zlib
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

KEPT_S = 7 * 24 * 3600  # a phone that was left with a failed upload may retry at the next game night


@dataclass(frozen=True)
class Answer:
    status: int
    headers: list[tuple[str, str]]
    body: bytes


@dataclass
class Receipt:
    file: Path  # of the database that keeps it
    key: str
    request: str  # its method and path
    written: bool = False  # whether a transaction has committed it
    answer: Answer | None = None
    kept: Answer | None = None  # the answer that is on disk
    open: bool = True  # work that outlives its request is not that request's write


current: ContextVar[Receipt | None] = ContextVar("receipt", default=None)


def record(db: Connection, receipt: Receipt) -> None:
    db.execute("DELETE FROM receipts WHERE created < strftime('%s') - ?", [KEPT_S])
    db.execute("INSERT OR IGNORE INTO receipts (key, request) VALUES (?, ?)", [receipt.key, receipt.request])
    if answer := receipt.answer:
        values = [answer.status, json.dumps(answer.headers), zlib.compress(answer.body, 1), receipt.key]
        db.execute("UPDATE receipts SET status = ?, headers = ?, body = ? WHERE key = ?", values)


def find(db: Connection, key: str) -> tuple[str, Answer | None] | None:
    """The request that came with a key, and its answer, unless the server was killed before it had one."""
    query = "SELECT request, status, headers, body FROM receipts WHERE key = ? AND created >= strftime('%s') - ?"
    if not (row := db.execute(query, [key, KEPT_S]).fetchone()):
        return None
    request, status, headers, body = row
    return request, status and Answer(status, [*map(tuple, json.loads(headers))], zlib.decompress(body))
