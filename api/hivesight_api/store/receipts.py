"""What a write with an `Idempotency-Key` leaves behind, so that a repeat of it changes nothing."""

import json
import re
import zlib
from collections.abc import Collection
from contextvars import ContextVar
from dataclasses import dataclass
from sqlite3 import Connection

KEPT_S = 7 * 24 * 3600  # a phone that was left with a failed upload may retry at the next game night


@dataclass(frozen=True)
class Answer:
    status: int
    headers: list[tuple[str, str]]
    body: bytes

    @classmethod
    def of(cls, status: int, headers: list[tuple[bytes, bytes]], body: bytes) -> "Answer":
        return cls(status, [(name.decode("latin-1"), value.decode("latin-1")) for name, value in headers], body)


@dataclass
class Receipt:
    key: str = ""  # once it is known whose it is
    digest: str = ""  # of the request, once all of it has come
    written: bool = False  # whether a transaction has recorded it
    answer: Answer | None = None


current: ContextVar[Receipt | None] = ContextVar("receipt", default=None)


def record(db: Connection, receipt: Receipt) -> None:
    receipt.written = True
    db.execute("DELETE FROM receipts WHERE created < strftime('%s') - ?", [KEPT_S])
    db.execute("INSERT OR IGNORE INTO receipts (key, digest) VALUES (?, ?)", [receipt.key, receipt.digest])
    if answer := receipt.answer:
        values = [answer.status, json.dumps(answer.headers), zlib.compress(answer.body, 1), receipt.key]
        db.execute("UPDATE receipts SET status = ?, headers = ?, body = ? WHERE key = ?", values)


def find(db: Connection, key: str) -> tuple[str | None, Answer | None] | None:
    """The digest of the request that came with a key, which database 3 did not keep, and any answer."""
    query = "SELECT digest, status, headers, body FROM receipts WHERE key = ? AND created >= strftime('%s') - ?"
    if not (row := db.execute(query, [key, KEPT_S]).fetchone()):
        return None
    digest, status, headers, body = row
    return digest, status and Answer(status, [*map(tuple, json.loads(headers))], zlib.decompress(body))


def forget(db: Connection, deleted: Collection[str]) -> None:
    """Drop every answer that tells of one of these ids or names. Its key stays, so a repeat still changes nothing."""
    spellings = {json.dumps(each, ensure_ascii=plain)[1:-1] for each in deleted for plain in (True, False)}
    mention = re.compile(b'["/](?:%b)"' % b"|".join(re.escape(each.encode(errors="replace")) for each in spellings))
    rows = db.execute("SELECT key, headers, body FROM receipts WHERE body IS NOT NULL")
    keys = [[key] for key, headers, body in rows if mention.search(headers.encode() + zlib.decompress(body))]
    db.executemany("UPDATE receipts SET status = NULL, headers = NULL, body = NULL WHERE key = ?", keys)
