"""Who may ask, and for how much. It runs before any route, and before any of the body is read."""

import asyncio
import ipaddress
import secrets
import socket
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hivesight.api.responses import error_response
from hivesight.vision.decode import MAX_BYTES

_MB = 2**20
_BODY_LIMITS = {"/v1/readings": MAX_BYTES + 64 * 1024, "/v1/set-imports": 20 * _MB}  # an image, and its form round it
_OTHER_BODIES = 2 * _MB
_PATIENCE_S = 60  # for the next piece of a body
_COOKIE = "hivesight"
_YEAR_S = 365 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _host_name(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return ""


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    token: str | None = None
    origins: list[str] = field(default_factory=list)

    def knows_host(self, header: str) -> bool:
        """A website that points its own name at this machine must not pass for this server."""
        name = _host_name(f"//{header}")
        if is_loopback(name) or name in map(_host_name, self.origins):
            return True
        own = socket.gethostname().lower()
        names = self.host.lower(), own, own.partition(".")[0] + ".local"
        return self.token is not None and (_address(name) is not None or name in names)

    def takes(self, token: str | None) -> bool:
        return self.token is None or secrets.compare_digest((token or "").encode(), self.token.encode())


class _Refused(BaseException):
    """Raised from within a body's stream. It is no `Exception`, so that no parser on the way catches it."""

    def __init__(self, response: Response) -> None:
        self.response = response


def _too_large(limit: int) -> Response:
    return error_response("too-large", f"The request is larger than {limit // _MB} MB.")


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    def _intercept(self, request: HTTPConnection, limit: int) -> Response | None:
        headers, access, path = request.headers, self._access, request.scope["path"]
        if path == "/healthz":
            return None
        host, origin = headers.get("host", ""), headers.get("origin")
        if not access.knows_host(host):
            return error_response("forbidden", "This server does not go by that name. Use its address.")
        if origin is not None and origin.lower() not in (
            f"http://{host.lower()}",
            f"https://{host.lower()}",
            *access.origins,
        ):
            return error_response("forbidden", "Other websites may not use this server. See --allow-origin.")
        if origin is None and path != "/" and headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return error_response("forbidden", "Other websites may not use this server. See --allow-origin.")
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        asked = request.query_params.get("token")
        cookie = (
            f"{_COOKIE}-{(request.scope.get('server') or [0])[-1]}"  # a browser shares cookies among a host's ports
        )
        if not any(
            map(access.takes, (asked, request.cookies.get(cookie), bearer if scheme.lower() == "bearer" else None))
        ):
            return error_response("unauthorized", "This needs the server's token. Scan the QR code in its terminal.")
        if path == "/" and access.token and access.takes(asked):
            # The QR code's link signs the browser in, and takes the token out of its address bar.
            response = RedirectResponse("/", 303)
            response.set_cookie(cookie, access.token, _YEAR_S, httponly=True, samesite="lax")
            return response
        length = headers.get("content-length", "")
        return _too_large(limit) if length.isdecimal() and (len(length) > 12 or int(length) > limit) else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        limit, received, answered = _BODY_LIMITS.get(scope["path"], _OTHER_BODIES), 0, False

        async def counted() -> Message:
            nonlocal received
            try:
                message = await asyncio.wait_for(receive(), None if answered else _PATIENCE_S)
            except TimeoutError:
                raise _Refused(error_response("bad-request", "The upload stalled.", 408)) from None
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
