"""Who may ask, and for how much. It runs before any route, and before any of the body is read."""

import asyncio
import logging

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hivesight_api.access import Access
from hivesight_api.doors import USUAL_BODY, Doors
from hivesight_api.guests import Guests
from hivesight_api.keys import Caller
from hivesight_api.needs import MB
from hivesight_api.responses import ForbiddenError, UnauthorizedError, error_response
from hivesight_api.routes import PREFIX
from hivesight_api.service import Service
from hivesight_rules.errors import BadRequestError, HivesightError, TooLargeError

_PATIENCE_S = 60  # for the next piece of a body
_PROXIED = ("forwarded", "x-forwarded-for", "x-real-ip")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}


class _Refused(BaseException):
    """Raised from within a body's stream. It is no `Exception`, so that no parser on the way catches it."""

    def __init__(self, response: Response) -> None:
        self.response = response


def _too_large(limit: int) -> Response:
    return error_response(TooLargeError(f"The request is larger than {limit // MB} MB."))


class Guard:
    def __init__(self, app: ASGIApp, access: Access, doors: Doors, service: Service, guests: Guests | None) -> None:
        self._app, self._access, self._doors, self._service, self._guests = app, access, doors, service, guests
        self._warned = False

    def _check_site(self, request: HTTPConnection) -> None:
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
            linked = request.scope["path"] in self._doors.pages
            foreign = not linked and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign:
            raise ForbiddenError("Other websites may not use this server. See --allow-origin.")

    def _admit(self, request: HTTPConnection, limit: int) -> None:
        """Note who asks and whose data they reach, or raise."""
        self._check_site(request)
        guest_key = self._doors.welcome(request)
        if not (callers := self._doors.callers(request, guest_key)):
            raise UnauthorizedError("This needs the server's token. Open the link or the QR code that it shows.")
        request.state.caller = caller = self._guests.choose(callers, request) if self._guests else callers[0]
        if guest_key:
            request.state.greeting = self._doors.greeting(request, guest_key)
        if caller.guest and self._guests and request.scope["path"].startswith(PREFIX):
            self._guests.count(caller.guest, request.client.host if request.client else "", upload=limit > USUAL_BODY)
            request.state.service = self._guests.service(caller.guest)

    def _intercept(self, request: HTTPConnection, limit: int) -> Response | None:
        request.state.service, request.state.greeting = self._service, []
        if request.scope["path"] == "/healthz":
            request.state.caller = Caller(self._access)
            return None
        try:
            self._admit(request, limit)
        except HivesightError as error:
            return error_response(error)
        if signed_in := self._doors.sign_in(request):
            return signed_in
        length = request.headers.get("content-length", "")
        return _too_large(limit) if length.isdecimal() and (len(length) > 12 or int(length) > limit) else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and self._intercept(HTTPConnection(scope), 0):
            await send({"type": "websocket.close", "code": 1008})
            return
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        limit, received, answered = self._doors.body_limit(request), 0, False

        async def counted() -> Message:
            nonlocal received
            try:
                message = await asyncio.wait_for(receive(), None if answered else _PATIENCE_S)
            except TimeoutError:
                raise _Refused(error_response(BadRequestError("The upload stalled."), 408)) from None
            received += len(message.get("body", b""))
            if received > limit and not answered:
                raise _Refused(_too_large(limit))
            return message

        async def hardened(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                MutableHeaders(scope=message).update(_HEADERS)
                message["headers"] += request.state.greeting
            await send(message)

        try:
            await (self._intercept(request, limit) or self._app)(scope, counted, hardened)
        except _Refused as refused:
            await refused.response(scope, receive, hardened)
