"""`Idempotency-Key`: a write counts once, however often it is sent.

The key is committed by the write's own transaction (`Database.writing`), and its answer before any of it is sent.
"""

import asyncio
import hashlib
import json
import threading
from contextlib import suppress
from typing import TypeVar
from weakref import WeakValueDictionary

from fastapi.encoders import jsonable_encoder
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hivesight_api.responses import Json, error_response
from hivesight_api.store import receipts
from hivesight_api.store.database import Database
from hivesight_api.store.receipts import Answer, Receipt
from hivesight_rules.errors import HivesightError, StorageError

T = TypeVar("T")

WRITES = ("POST", "PUT", "PATCH", "DELETE")
_POLL_S = 0.02


class KeyReusedError(HivesightError):
    code, status = "key-reused", 422


class AlreadyDoneError(HivesightError):
    code, status = "already-done", 409


def _answer(status: int, headers: list[tuple[bytes, bytes]], body: bytes) -> Answer:
    return Answer(status, [(name.decode("latin-1"), value.decode("latin-1")) for name, value in headers], body)


def answered(value: T) -> T:
    """Name a route's answer within its `writing()` block, so that even a kill right after the commit cannot lose it.

    It is a `Response`, or what the route returns as JSON with status 200.
    """
    if (receipt := receipts.current.get()) and receipt.open:
        response = value if isinstance(value, Response) else Json(jsonable_encoder(value))
        receipt.answer = _answer(response.status_code, response.raw_headers, bytes(response.body))
    return value


class _Overtaken(BaseException):
    """A repeat was done while this one waited for its body. It is no `Exception`, so that no parser catches it."""


class _Turn:
    """Shared by the requests that carry one key. Only the one that holds the lock runs."""

    def __init__(self) -> None:
        self.lock, self.written = threading.Lock(), False


class _Write:
    """One request with a key."""

    def __init__(self, database: Database, receipt: Receipt, turn: _Turn, receive: Receive, send: Send) -> None:
        self._database, self._receipt, self._turn, self._receive, self._send = database, receipt, turn, receive, send
        self._holding, self._more_body = False, True
        self._start: Message | None = None
        self._body = bytearray()

    async def _take_turn(self) -> None:
        while not self._turn.lock.acquire(blocking=False):
            await asyncio.sleep(_POLL_S)
        self._holding = True

    def _give_way(self) -> None:
        if self._holding:
            self._holding, self._turn.written = False, self._turn.written or self._receipt.written
            self._turn.lock.release()

    async def _next(self) -> Message:
        message = await self._receive()
        self._more_body = message.get("more_body", False)
        return message

    async def _received(self) -> Message:
        """An upload on a dead connection must not hold up its own retry, so the turn is let go between its pieces."""
        if self._receipt.written or not self._more_body:
            return await self._next()
        self._give_way()
        message = await self._next()
        await self._take_turn()
        if self._turn.written:
            raise _Overtaken
        return message

    async def _sent(self, message: Message) -> None:
        """The answer to a write is held back until it is whole and on disk."""
        if message["type"] == "http.response.start" and self._receipt.written:
            self._start = message
        elif self._start is None:
            await self._send(message)
        else:
            self._body += message.get("body", b"")
            if not message.get("more_body"):
                answer = _answer(self._start["status"], self._start["headers"], bytes(self._body))
                await run_in_threadpool(self._keep, answer)
                await self._send(self._start)
                await self._send({"type": "http.response.body", "body": answer.body})

    def _keep(self, answer: Answer) -> None:
        if answer != self._receipt.kept:
            self._receipt.answer = answer
            with suppress(StorageError), self._database.writing():  # the write itself is safe, and must be reported
                pass

    def _earlier(self) -> Response | None:
        try:
            with self._database.reading() as db:
                found = receipts.find(db, self._receipt.key)
        except StorageError as error:
            return error_response(error)
        if found is None:
            return None
        request, answer = found
        if request != self._receipt.request:
            return error_response(KeyReusedError("That Idempotency-Key came with another request. Use a new one."))
        if answer is None:
            return error_response(AlreadyDoneError("This was saved, just before the server stopped. Fetch it again."))
        return Response(answer.body, answer.status, dict(answer.headers) | {"idempotent-replayed": "true"})

    async def run(self, app: ASGIApp, scope: Scope) -> None:
        await self._take_turn()
        token = receipts.current.set(self._receipt)
        try:
            if not (earlier := await run_in_threadpool(self._earlier)):
                try:
                    await app(scope, self._received, self._sent)
                except _Overtaken:
                    earlier = await run_in_threadpool(self._earlier)
        finally:
            self._receipt.open = False
            receipts.current.reset(token)
            self._give_way()
        if earlier:
            while self._more_body:  # a browser that is still sending takes an early answer for a broken connection
                await self._next()
            await earlier(scope, self._receive, self._send)


class Idempotency:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._turns, self._lock = WeakValueDictionary[str, _Turn](), threading.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope) if scope.get("method") in WRITES else None
        if request is None or not (given := request.headers.get("idempotency-key")) or not request.state.service.stores:
            await self._app(scope, receive, send)
            return
        caller, database = request.state.caller, request.state.service.database
        # Holders of different keys neither block each other's writes nor get each other's answers.
        whose = [caller.guest] if caller.owner else [caller.guest, caller.kind, caller.claims]
        key = hashlib.sha256(json.dumps([given, *whose]).encode()).hexdigest()[:32]
        with self._lock:
            turn = self._turns.setdefault(key, _Turn())
        receipt = Receipt(database.path, key, f"{scope['method']} {scope['path']}")
        await _Write(database, receipt, turn, receive, send).run(self._app, scope)
