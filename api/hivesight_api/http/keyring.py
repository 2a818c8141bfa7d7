"""The keys that come with a request, and the cookies in which a browser keeps them."""

from urllib.parse import quote, urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from hivesight_api.http.access import Access
from hivesight_api.http.keys import Caller, Role, holder
from hivesight_api.store.database import new_id

GUEST_HEADER = "Hivesight-Guest"
_YEAR_S = 365 * 24 * 3600
_LINKS_KEPT = 16  # in one browser, the newest: a cookie holds 4 KB
_LINKS = "-keys"
_ENDINGS = {Role.OWNER: "", Role.SPECTATOR: "-spectator", Role.GUEST: "-guest"}  # of the cookies that hold one key


class Keyring:
    """A visitor with no data of their own is made a guest, and `greeting` has the headers that hand them their key."""

    def __init__(self, access: Access, request: HTTPConnection, on_page: bool) -> None:
        self._access, self._request, self._linked = access, request, request.query_params.get("token", "")
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        named = [key for key in (self._linked, scheme.lower() == "bearer" and bearer) if key]
        self._links = self._kept(_LINKS).split("~")[:_LINKS_KEPT]
        keys = [*named, *map(self._kept, _ENDINGS.values()), *self._links]
        holders, self.greeting = [found for key in keys if key and (found := holder(access, key))], []
        if access.token is None:
            holders.append(Caller(access, Role.OWNER))
        # A script's wrong token makes no guest, or its holder would not notice.
        if access.guests and (on_page or not named) and not any(each.owner for each in holders):
            holders.append(guest := Caller(access, Role.GUEST, guest=new_id()))
            response = Response(status_code=204, headers={GUEST_HEADER: (key := guest.key(Role.GUEST))})
            self.greeting = self._keep(response, _ENDINGS[Role.GUEST], key).raw_headers
        self.callers = sorted(holders, key=lambda caller: list(Role).index(caller.role))  # from who may do most

    def _cookie(self, ending: str) -> str:
        """A browser shares cookies among a host's ports."""
        access = self._access
        if access.public_url:
            return f"hivesight-{urlsplit(access.public_url).port or 'public'}{quote(access.prefix, safe='')}{ending}"
        return f"hivesight-{access.port or (self._request.scope.get('server') or [0])[-1]}{ending}"

    def _kept(self, ending: str) -> str:
        return self._request.cookies.get(self._cookie(ending), "")

    def _keep(self, response: Response, ending: str, value: str) -> Response:
        path, secure = f"{quote(self._access.prefix)}/", (self._access.public_url or "").startswith("https:")
        response.set_cookie(self._cookie(ending), value, _YEAR_S, path=path, secure=secure, httponly=True)
        return response

    def sign_in(self) -> Response | None:
        """A page's link with a key signs the browser in, and takes the key out of its address bar."""
        caller = holder(self._access, key := self._linked)
        if caller is None or caller.role is Role.GUEST:  # or a link could make its reader another guest
            return None
        rest = self._request.scope["query_string"].decode()  # which the guard has taken the key out of
        response = RedirectResponse(f"{self._request.scope['path']}?{rest}".rstrip("?"), 303)
        if caller.role in _ENDINGS:
            return self._keep(response, _ENDINGS[caller.role], key)
        links = [*dict.fromkeys(filter(None, [key, *self._links]))]
        return self._keep(response, _LINKS, "~".join(links[:_LINKS_KEPT]))
