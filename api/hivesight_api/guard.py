"""Who may ask, and for how much. It runs before any route, and before any of the body is read."""

import asyncio

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hivesight_api.access import Access
from hivesight_api.doors import Doors
from hivesight_api.keys import Caller
from hivesight_api.needs import MB
from hivesight_api.responses import ForbiddenError, UnauthorizedError, error_response
from hivesight_api.service import Service
from hivesight_rules.errors import BadRequestError, HivesightError, TooLargeError

_PATIENCE_S = 60  # for the next piece of a body
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; media-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'"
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
    def __init__(self, app: ASGIApp, access: Access, doors: Doors, service: Service) -> None:
        self._app, self._access, self._doors, self._service = app, access, doors, service

    def _check_site(self, request: HTTPConnection) -> None:
        headers, access = request.headers, self._access
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not access.knows_host(host):
            raise ForbiddenError("This server does not go by that name. Use its address.")
        if origin is not None:
            foreign = origin.lower() not in (f"http://{host}", f"https://{host}", *access.origins)
        else:
            linked = request.scope["path"] in self._doors.pages
            foreign = not linked and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign:
            raise ForbiddenError("Other websites may not use this server. See --allow-origin.")

    def _intercept(self, request: HTTPConnection, limit: int) -> Response | None:
        if request.scope["path"] == "/healthz":
            request.state.caller, request.state.service = Caller(self._access), self._service
            return None
        try:
            self._check_site(request)
            if not (caller := self._doors.caller(request)):
                raise UnauthorizedError("This needs the server's token. Scan the QR code in its terminal.")
        except HivesightError as error:
            return error_response(error)
        request.state.caller, request.state.service = caller, self._service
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
        limit, received, answered = self._doors.body_limit(HTTPConnection(scope)), 0, False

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
            await send(message)

        try:
            await (self._intercept(HTTPConnection(scope), limit) or self._app)(scope, counted, hardened)
        except _Refused as refused:
            await refused.response(scope, receive, hardened)
