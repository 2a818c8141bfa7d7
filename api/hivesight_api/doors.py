"""Which keys open which paths, from what the modules of routes declare."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlencode

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from hivesight_api.access import Access
from hivesight_api.keys import Caller, holder
from hivesight_api.needs import MB, matches
from hivesight_api.routes import Module

_USUAL_BODY = 2 * MB
_YEAR_S = 365 * 24 * 3600
_KEYS_KEPT = 16  # narrow keys in one browser, the newest: a cookie holds 4 KB
_FILES = "GET /web/{file:path}"  # every page needs them
_READING = ("GET", "HEAD", "WS")


def method_of(request: HTTPConnection) -> str:
    return request.scope.get("method", "WS")


class Doors:
    def __init__(self, access: Access, modules: Sequence[Module]) -> None:
        self._access, needs = access, [module.needs for module in modules]
        self.pages = {"/": "index.html"} | {path: file for each in needs for path, file in each.pages.items()}
        self._public = [pattern for each in needs for pattern in each.public]
        self._spectators = [_FILES, *(pattern for each in needs for pattern in each.spectators)]
        self._limits = {pattern: limit for each in needs for pattern, limit in each.body_limits.items()}
        self._keys: dict[str | None, list[str]] = {}
        for kind, patterns in (pair for each in needs for pair in each.keys.items()):
            self._keys.setdefault(kind, [_FILES]).extend(patterns)

    def body_limit(self, request: HTTPConnection) -> int:
        method, path = method_of(request), request.scope["path"]
        return next((most for pattern, most in self._limits.items() if matches([pattern], method, path)), _USUAL_BODY)

    def _cookie(self, request: HTTPConnection, ending: str = "") -> str:
        """A browser shares cookies among a host's ports."""
        return f"hivesight-{self._access.port or (request.scope.get('server') or [0])[-1]}{ending}"

    def _kept(self, request: HTTPConnection) -> list[str]:
        return request.cookies.get(self._cookie(request, "-keys"), "").split("~")[:_KEYS_KEPT]

    def _presented(self, request: HTTPConnection) -> list[str]:
        """Every key that came with the request, those that were named for it first."""
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        named = request.query_params.get("token"), bearer if scheme.lower() == "bearer" else None
        cookies = (request.cookies.get(self._cookie(request, ending)) for ending in ("", "-spectator"))
        return [key for key in (*named, *cookies, *self._kept(request)) if key]

    def caller(self, request: HTTPConnection) -> Caller | None:
        """Who is asking, if they may."""
        access, method, path, keys = self._access, method_of(request), request.scope["path"], self._presented(request)
        owner = access.token is None or any(map(access.takes, keys))
        for narrow in filter(None, (holder(access, key) for key in keys)):
            if matches(self._keys.get(narrow.kind, ()), method, path, narrow.claims):
                return replace(narrow, owner=owner)
        if owner:
            return Caller(access, owner=True)
        if method in _READING and any(map(access.lets_watch, keys)) and matches(self._spectators, method, path):
            return Caller(access, kind="spectator")
        return Caller(access) if matches(self._public, method, path) else None

    def sign_in(self, request: HTTPConnection) -> Response | None:
        """A page's link with a key signs the browser in, and takes the key out of its address bar."""
        access, path, key = self._access, request.scope["path"], request.query_params.get("token")
        if path not in self.pages or not key:
            return None
        if holder(access, key):
            ending, key = "-keys", "~".join([*dict.fromkeys(filter(None, [key, *self._kept(request)]))][:_KEYS_KEPT])
        elif access.token and (access.takes(key) or access.lets_watch(key)):
            ending = "" if access.takes(key) else "-spectator"
        else:
            return None
        rest = urlencode([(name, value) for name, value in request.query_params.multi_items() if name != "token"])
        response = RedirectResponse(f"{path}?{rest}".rstrip("?"), 303)
        response.set_cookie(self._cookie(request, ending), key, _YEAR_S, httponly=True, samesite="lax")
        return response
