"""What holds for every request, before any route: its site, that it has a key, and the size and pace of its body."""

import asyncio
import logging
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from hivesight_api.http.access import Access
from hivesight_api.http.keyring import Keyring
from hivesight_api.http.pages import PAGES, refusal
from hivesight_api.http.responses import ForbiddenError, Interrupted, UnauthorizedError, error_response
from hivesight_api.http.upload import MB
from hivesight_rules.errors import BadRequestError, HivesightError, TooLargeError

_USUAL_BODY = 2 * MB
_PATIENCE_S = 60  # for the next piece of a body
_PROXIED = ("forwarded", "x-forwarded-for", "x-real-ip")
_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}


class _Exchange:
    """One request's body, within its limits, and the answer to it. Its route sets `body_limit` and `greeting`."""

    def __init__(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        self._state, self._receive, self._send = request.state, receive, send
        self._state.body_limit, self._state.greeting = _USUAL_BODY, []
        length = request.headers.get("content-length", "")
        self._declared, self._received, self._answered = int(length[:15]) if length.isdecimal() else 0, 0, False

    def _check_size(self) -> None:
        if max(self._declared, self._received) > (limit := self._state.body_limit) and not self._answered:
            raise Interrupted(error_response(TooLargeError(f"The request is larger than {limit // MB} MB.")))

    async def receive(self) -> Message:
        self._check_size()
        try:
            message = await asyncio.wait_for(self._receive(), None if self._answered else _PATIENCE_S)
        except TimeoutError:
            raise Interrupted(error_response(BadRequestError("The upload stalled."), 408)) from None
        self._received += len(message.get("body", b""))
        self._check_size()
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self._answered = True
            (headers := MutableHeaders(scope=message)).update(_HEADERS)
            headers.setdefault("Content-Security-Policy", _POLICY)
            message["headers"] += self._state.greeting
        await self._send(message)


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access, self._warned = app, access, False

    def _check_site(self, request: HTTPConnection, on_page: bool) -> None:
        headers, access = request.headers, self._access
        host, origin = headers.get("host", ""), headers.get("origin")
        if not access.token and not self._warned and any(name in headers for name in _PROXIED):
            self._warned = True
            logging.getLogger(__name__).warning("A proxy passes requests on, and no token is asked. See --public-url.")
        if not access.knows_host(host):
            raise ForbiddenError("This server does not go by that name. Use its address, or see --public-url.")
        if origin is not None:
            foreign = not access.knows_origin(origin, host)
        else:
            foreign = not on_page and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign:
            raise ForbiddenError("Other websites may not use this server. See --allow-origin.")

    def _check(self, request: HTTPConnection) -> None:
        """Any key gets the pages' files, or is told that there is no such route. What else it opens, a route says."""
        self._check_site(request, on_page := request.scope["path"] in PAGES)
        request.state.keyring = keyring = Keyring(self._access, request, on_page)
        if not keyring.callers:
            raise UnauthorizedError
        request.state.role = keyring.callers[0].role
        pairs = [pair for pair in request.query_params.multi_items() if pair[0] != "token"]
        request.scope["query_string"] = urlencode(pairs).encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        exchange, is_http = _Exchange(request := HTTPConnection(scope), receive, send), scope["type"] == "http"
        answerer: ASGIApp = self._app
        try:
            if scope["path"] != "/healthz":
                self._check(request)
        except HivesightError as error:
            answerer = refusal(request, error) if is_http else WebSocketClose(1008)
        try:
            await answerer(scope, exchange.receive if is_http else receive, exchange.send)
        except Interrupted as interrupted:
            await interrupted.response(scope, receive, exchange.send)
