"""Which keys open which paths, from what the modules of routes declare."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote, urlencode, urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from hivesight_api.access import Access
from hivesight_api.keys import Caller, holder
from hivesight_api.needs import MB, matches
from hivesight_api.routes import Module
from hivesight_api.store.database import new_id

USUAL_BODY = 2 * MB
GUEST_HEADER = "Hivesight-Guest"
_GUEST = "guest"  # the kind of key that opens all of one guest's data
_YEAR_S = 365 * 24 * 3600
_KEYS_KEPT = 16  # narrow keys in one browser, the newest: a cookie holds 4 KB
_FOR_ANY_KEY = ("GET /web/{file:path}", "GET /v1/server")  # every page needs these
_READING = ("GET", "HEAD", "WS")


def method_of(request: HTTPConnection) -> str:
    return request.scope.get("method", "WS")


class Doors:
    def __init__(self, access: Access, modules: Sequence[Module]) -> None:
        self._access, needs = access, [module.needs for module in modules]
        self.pages = {"/": "index.html"} | {path: file for each in needs for path, file in each.pages.items()}
        self._public = [pattern for each in needs for pattern in each.public]
        self._spectators = [pattern for each in needs for pattern in each.spectators]
        self._guests = ["GET /", "GET /openapi.json"]
        self._guests += [pattern for module in modules if module.needs.guests for pattern in module.patterns()]
        self._limits = {pattern: limit for each in needs for pattern, limit in each.body_limits.items()}
        self._keys: dict[str | None, list[str]] = {}
        for kind, patterns in (pair for each in needs for pair in each.keys.items()):
            self._keys.setdefault(kind, []).extend(patterns)

    def body_limit(self, request: HTTPConnection) -> int:
        method, path = method_of(request), request.scope["path"]
        return next((most for pattern, most in self._limits.items() if matches([pattern], method, path)), USUAL_BODY)

    def _cookie(self, request: HTTPConnection, ending: str = "") -> str:
        """A browser shares cookies among a host's ports."""
        if public_url := self._access.public_url:
            return f"hivesight-{urlsplit(public_url).port or 'public'}{quote(self._access.prefix, safe='')}{ending}"
        return f"hivesight-{self._access.port or (request.scope.get('server') or [0])[-1]}{ending}"

    def _set_cookie(self, response: Response, request: HTTPConnection, ending: str, value: str) -> None:
        name, path = self._cookie(request, ending), f"{quote(self._access.prefix)}/"
        secure = (self._access.public_url or "").startswith("https:")
        response.set_cookie(name, value, _YEAR_S, path=path, secure=secure, httponly=True, samesite="lax")

    def _kept(self, request: HTTPConnection) -> list[str]:
        return request.cookies.get(self._cookie(request, "-keys"), "").split("~")[:_KEYS_KEPT]

    def _named(self, request: HTTPConnection) -> list[str]:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        return [key for key in (request.query_params.get("token"), scheme.lower() == "bearer" and bearer) if key]

    def _presented(self, request: HTTPConnection) -> list[str]:
        """Every key that came with the request, those that were named for it first."""
        cookies = (request.cookies.get(self._cookie(request, ending)) for ending in ("", "-spectator", "-guest"))
        return [key for key in (*self._named(request), *cookies, *self._kept(request)) if key]

    def welcome(self, request: HTTPConnection) -> str | None:
        """A key for a visitor who has none. A wrong token makes no guest, or its holder would not notice."""
        access, path = self._access, request.scope["path"]
        if not access.guests or (self._named(request) and path not in self.pages):
            return None
        keys = self._presented(request)
        if any(map(access.takes, keys)) or any(each and each.kind == _GUEST for each in map(self._holder, keys)):
            return None
        return Caller(access, guest=new_id()).key(_GUEST)

    def _holder(self, key: str) -> Caller | None:
        return holder(self._access, key)

    def greeting(self, request: HTTPConnection, guest_key: str) -> list[tuple[bytes, bytes]]:
        """The headers that hand a new guest their key: a cookie for a browser, and the same for a script."""
        if request.scope["path"].startswith("/web/"):  # a browser may fetch these without its cookies
            return []
        self._set_cookie(
            response := Response(status_code=204, headers={GUEST_HEADER: guest_key}), request, "-guest", guest_key
        )
        return response.raw_headers

    def callers(self, request: HTTPConnection, guest_key: str | None = None) -> list[Caller]:
        """Whom each key that opens the path makes of its holder, narrow ones first. A browser may hold several."""
        access, method, path = self._access, method_of(request), request.scope["path"]
        keys = self._presented(request) + ([guest_key] if guest_key else [])
        owner, holders = access.token is None or any(map(access.takes, keys)), [*filter(None, map(self._holder, keys))]
        guests = [Caller(access, True, guest=each.guest) for each in holders if each.kind == _GUEST][:1]
        spectators = [Caller(access, kind="spectator")] * any(map(access.lets_watch, keys))
        found = [
            replace(narrow, owner=owner or any(guest.guest == narrow.guest for guest in guests))
            for narrow in holders
            if matches(self._keys.get(narrow.kind, ()), method, path, narrow.claims)
        ]
        if owner:
            return [*found, Caller(access, owner=True)]
        if matches(_FOR_ANY_KEY, method, path):
            found += [*guests, *spectators, *holders][:1]
        if method in _READING and matches(self._spectators, method, path):
            found += spectators
        if matches(self._guests, method, path):
            found += guests
        return found or [Caller(access)] * matches(self._public, method, path)

    def sign_in(self, request: HTTPConnection) -> Response | None:
        """A page's link with a key signs the browser in, and takes the key out of its address bar."""
        access, path, key = self._access, request.scope["path"], request.query_params.get("token")
        if path not in self.pages or not key:
            return None
        if (narrow := self._holder(key)) and narrow.kind != _GUEST:  # or a link could make its reader another guest
            ending, key = "-keys", "~".join([*dict.fromkeys(filter(None, [key, *self._kept(request)]))][:_KEYS_KEPT])
        elif access.token and (access.takes(key) or access.lets_watch(key)):
            ending = "" if access.takes(key) else "-spectator"
        else:
            return None
        rest = urlencode([(name, value) for name, value in request.query_params.multi_items() if name != "token"])
        self._set_cookie(response := RedirectResponse(f"{path}?{rest}".rstrip("?"), 303), request, ending, key)
        return response
