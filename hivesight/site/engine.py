"""The API as a browser's worker runs it, under Pyodide. web/site/worker.ts hands it one request at a time."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from traceback import print_exc
from typing import Any, TypeVar
from urllib.parse import unquote

import anyio.to_thread
from starlette.types import Message

from hivesight_api import backups
from hivesight_api.http.access import Access
from hivesight_api.http.core import core_app
from hivesight_api.http.responses import error_response
from hivesight_api.matches import records
from hivesight_api.matches import routes as matches
from hivesight_api.matches.store import note_unknown_outcomes
from hivesight_api.readings import editions
from hivesight_api.readings import routes as readings
from hivesight_api.service import Service
from hivesight_api.sets import routes as sets
from hivesight_api.store.database import FILE_NAME, Connection, Database
from hivesight_api.store.reserve import Reserve
from hivesight_platform.browser import finished
from hivesight_rules.errors import TooLargeError

T = TypeVar("T")
PHOTO_CAP_MB = 300  # a backup passes through memory
_LARGEST_BODY = 400 * 2**20
_TOO_LARGE = error_response(TooLargeError("A browser opens no file of more than 400 MB."))
_MOST_PIXELS = 52_000_000  # a photo is decoded whole. The page shrinks a large file first


async def _in_place(work: Callable[..., T], *arguments: Any, **_: Any) -> T:
    return await finished(partial(work, *arguments))


def _drop_loaded_files() -> None:
    """Files lie in memory here, and that of a loaded module is not read again."""
    for module in list(sys.modules.values()):
        if "/site-packages/" in (file := getattr(module, "__file__", None) or ""):
            Path(file).unlink(missing_ok=True)


class _OneThread(Service):
    async def run(self, work: Callable[[], T]) -> T:
        return await finished(work)


class _SharedByTabs(Database):
    """It opens at its first use, and again whenever the schema has changed, since a tab may run another release."""

    _schema: int | None = None

    def __init__(self, folder: Path) -> None:
        self.path, self.reserve, self.listeners, self._kept = folder / FILE_NAME, Reserve(folder), [], {}

    def forget(self) -> None:
        self._schema, self._kept = None, {}

    def _connect(self) -> Connection:
        db = super()._connect()
        try:
            if self._schema != (schema := db.execute("PRAGMA schema_version").fetchone()[0]):
                self._schema = schema
                self._open(note_unknown_outcomes)
        except Exception:
            db.close()
            self.forget()
            raise
        return db


class Engine:
    def __init__(self, folder: str) -> None:
        anyio.to_thread.run_sync = _in_place  # type: ignore[assignment]
        Database.journal = "DELETE"  # a write-ahead log needs memory that tabs share
        database, self._changed = _SharedByTabs(Path(folder)), set[str]()
        database.listeners.append(self._changed.update)
        self.forget = database.forget  # for when a commit could not be stored after all
        (service := _OneThread(database, PHOTO_CAP_MB)).max_pixels = _MOST_PIXELS
        self._app = core_app(service, Access(), (readings, sets, editions, matches, records, backups))
        _drop_loaded_files()

    def take_news(self) -> bool:
        """Whether a match has changed since this was last asked."""
        news = bool(self._changed)
        self._changed.clear()
        return news

    async def answer(self, method: str, address: str, headers: Any, exchange: Any) -> None:
        """`exchange.read` gives the body in pieces, and `start` and `write` take the answer."""
        path, _, query = address.partition("?")
        scope: dict[str, Any] = {"type": "http", "asgi": {"spec_version": "2.4"}, "state": {"request_id": ""}}
        scope |= {"method": method, "path": unquote(path), "query_string": query.encode()}
        scope["headers"] = [(b"host", b"localhost"), *((name.encode(), value.encode()) for name, value in headers)]
        received = 0

        async def receive() -> Message:
            nonlocal received
            piece = (await exchange.read(received)).to_bytes() if received < exchange.size else b""
            received += len(piece)
            return {"type": "http.request", "body": piece, "more_body": received < exchange.size}

        async def send(message: Message) -> None:
            if message["type"] == "http.response.start":
                exchange.start(message["status"], [[each.decode() for each in pair] for pair in message["headers"]])
            else:
                exchange.write(message.get("body", b""))

        try:
            await (self._app if exchange.size <= _LARGEST_BODY else _TOO_LARGE)(scope, receive, send)
        except Exception:  # it has been answered as a fault of ours
            print_exc()
