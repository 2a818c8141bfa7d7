"""`Idempotency-Key`: a write counts once, however often it is sent.

The key is committed by the write's own transaction (`Service.write`), and its answer before any of it is sent.
"""

import asyncio
import hashlib
import json
from contextlib import suppress

from python_multipart.multipart import parse_options_header
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hivesight_api.http.responses import Interrupted, error_response
from hivesight_api.store import receipts
from hivesight_api.store.database import Database
from hivesight_api.store.receipts import Answer, Receipt
from hivesight_rules.errors import HivesightError, StorageError

WRITES = ("POST", "PUT", "PATCH", "DELETE")
_POLL_S = 0.02


class KeyReusedError(HivesightError):
    code, status = "key-reused", 422


class AlreadyDoneError(HivesightError):
    code, status = "already-done", 409


class _Digest:
    """Of a request. A form's boundary is left out, since a client picks a new one each time that it sends the form."""

    def __init__(self, request: HTTPConnection) -> None:
        query = sorted(request.query_params.multi_items())
        self._hash = hashlib.sha256(json.dumps([request.scope["method"], request.scope["path"], query]).encode())
        self._boundary = parse_options_header(request.headers.get("content-type"))[1].get(b"boundary", b"")
        self._tail = b""  # which may be the start of a boundary

    def add(self, piece: bytes) -> None:
        data = (self._tail + piece).replace(self._boundary, b"")
        cut = max(len(data) - len(self._boundary), 0)
        self._hash.update(data[:cut])
        self._tail = data[cut:]

    def finish(self) -> str:
        self._hash.update(self._tail)
        return self._hash.hexdigest()


class _Write:
    """One request with a key. It takes its turn once its body is whole, so one that hangs holds up no retry."""

    def __init__(self, request: HTTPConnection, turns: dict[str, object]) -> None:
        self._request, self._turns, self._digest, self._receipt = request, turns, _Digest(request), Receipt()
        self._start: Message | None = None
        self._body = bytearray()

    @property
    def _database(self) -> Database:
        return self._request.state.service.database

    def _earlier(self) -> Response | None:
        try:
            found = self._database.read(lambda db: receipts.find(db, self._receipt.key))
        except StorageError as error:
            return error_response(error)
        if found is None:
            return None
        digest, answer = found
        if digest not in (None, self._receipt.digest):
            return error_response(KeyReusedError("That Idempotency-Key came with another request. Use a new one."))
        if answer is None:
            return error_response(AlreadyDoneError("This was done before, and its answer is not kept. Fetch it anew."))
        return Response(answer.body, answer.status, dict(answer.headers) | {"idempotent-replayed": "true"})

    async def take_turn(self) -> None:
        """It must be both whole and admitted. An upload is admitted first, and JSON is read first."""
        if not self._receipt.digest or not (caller := self._request.scope["state"].get("caller")):
            return
        # Holders of different keys neither block each other's writes nor get each other's answers.
        whose = [caller.guest] if caller.owner else [caller.guest, caller.role, caller.claims]
        given = self._request.headers["idempotency-key"]
        self._receipt.key = hashlib.sha256(json.dumps([given, *whose]).encode()).hexdigest()[:32]
        while self._turns.setdefault(self._receipt.key, self) is not self:
            await asyncio.sleep(_POLL_S)
        if earlier := await run_in_threadpool(self._earlier):
            raise Interrupted(earlier)

    def _keep(self, answer: Answer) -> None:
        if answer != self._receipt.answer:
            self._receipt.answer = answer
            with suppress(StorageError), self._database.writing() as db:  # the write itself is safe, and must be told
                receipts.record(db, self._receipt)

    async def _sent(self, message: Message, send: Send) -> None:
        """The answer to a write is held back until it is whole and on disk."""
        if message["type"] == "http.response.start" and self._receipt.written and message["status"] < 400:
            self._start = message
        elif self._start is None:
            await send(message)
        else:
            self._body += message.get("body", b"")
            if not message.get("more_body"):
                answer = Answer.of(self._start["status"], self._start["headers"], bytes(self._body))
                await run_in_threadpool(self._keep, answer)
                await send(self._start)
                await send({"type": "http.response.body", "body": answer.body})

    async def run(self, app: ASGIApp, receive: Receive, send: Send) -> None:
        async def received() -> Message:
            if (message := await receive())["type"] == "http.request" and not self._receipt.digest:
                self._digest.add(message.get("body", b""))
                if not message.get("more_body"):
                    self._receipt.digest = self._digest.finish()
                    await self.take_turn()
            return message

        token, self._request.state.write = receipts.current.set(self._receipt), self
        try:
            await app(self._request.scope, received, lambda message: self._sent(message, send))
        finally:
            receipts.current.reset(token)
            if self._turns.get(self._receipt.key) is self:
                del self._turns[self._receipt.key]


async def admitted(connection: HTTPConnection) -> None:
    if write := connection.scope["state"].get("write"):
        await write.take_turn()


class Idempotency:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._turns: dict[str, object] = {}  # by key, the write that is running

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") in WRITES and (request := HTTPConnection(scope)).headers.get("idempotency-key"):
            return await _Write(request, self._turns).run(self._app, receive, send)
        await self._app(scope, receive, send)
