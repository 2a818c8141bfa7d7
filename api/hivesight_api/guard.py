"""Who may ask, and for how much. It runs before any route, and before any of the body is read."""

import asyncio
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hivesight_api.access import Access
from hivesight_api.responses import error_response
from hivesight_vision.photo.decode import MAX_BYTES

_MB = 2**20
_BODY_LIMITS = {"/v1/readings": MAX_BYTES + 64 * 1024, "/v1/set-imports": 20 * _MB}  # an image, and its form round it
_OTHER_BODIES = 2 * _MB
_PATIENCE_S = 60  # for the next piece of a body
_COOKIE = "hivesight"
PAGES = ("/", "/referee", "/camera", "/live", "/overlay")
_FOR_SPECTATORS = ("/live", "/overlay", "/v1/live")  # and the files under /web
_YEAR_S = 365 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'",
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
        if origin is None and path not in PAGES and headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return error_response("forbidden", "Other websites may not use this server. See --allow-origin.")
        if unsigned := self._sign_in(request):
            return unsigned
        length = headers.get("content-length", "")
        return _too_large(limit) if length.isdecimal() and (len(length) > 12 or int(length) > limit) else None

    def _sign_in(self, request: HTTPConnection) -> Response | None:
        access, path, asked = self._access, request.scope["path"], request.query_params.get("token")
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        # A browser shares cookies among a host's ports.
        cookie = f"{_COOKIE}-{access.port or (request.scope.get('server') or [0])[-1]}"
        public = path in _FOR_SPECTATORS or path.startswith("/web/")
        cookies = request.cookies.get(cookie), request.cookies.get(f"{cookie}-spectator")
        keys = asked, *cookies, bearer if scheme.lower() == "bearer" else None
        if not any(access.takes(key) or (public and access.lets_watch(key)) for key in keys):
            return error_response("unauthorized", "This needs the server's token. Scan the QR code in its terminal.")
        if path not in PAGES or not access.token or not asked or not (access.takes(asked) or access.lets_watch(asked)):
            return None
        # A link with a key signs the browser in, and takes the key out of its address bar.
        rest = urlencode([(name, value) for name, value in request.query_params.multi_items() if name != "token"])
        response = RedirectResponse(f"{path}?{rest}".rstrip("?"), 303)
        name = cookie if access.takes(asked) else f"{cookie}-spectator"
        response.set_cookie(name, asked, _YEAR_S, httponly=True, samesite="lax")
        return response

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and self._intercept(HTTPConnection(scope), _OTHER_BODIES):
            await send({"type": "websocket.close", "code": 1008})
            return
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
