"""Who may touch what. The server's token opens every route, and a route's `Security` says which other keys do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from fastapi import Request, Security, WebSocketException
from fastapi.concurrency import run_in_threadpool
from fastapi.openapi.models import HTTPBearer
from fastapi.params import Depends
from fastapi.security.base import SecurityBase
from starlette.requests import HTTPConnection

from hivesight_api.http import idempotency
from hivesight_api.http.forms import refuse_slips
from hivesight_api.http.keys import Caller, Role
from hivesight_api.http.responses import ForbiddenError, UnauthorizedError
from hivesight_api.http.upload import BESIDE
from hivesight_api.matches import store as matches
from hivesight_api.service import Service
from hivesight_api.store.database import Connection
from hivesight_api.tournaments import store as tournaments
from hivesight_rules.errors import HivesightError, NotFoundError


@dataclass(frozen=True)
class Asked:
    """A request, as one of its keys would make it."""

    caller: Caller
    service: Service  # of the data that the key is to
    names: dict[str, Any]  # the parameters of its path and query


Rule = Callable[[Asked], bool]


def holders(*roles: Role) -> Rule:
    """For a route that shows nothing of any one match or table."""
    return lambda asked: asked.caller.role in roles


def _key_for(name: str, *roles: Role) -> Rule:
    """The key was made for the very thing that the path names."""
    return lambda asked: asked.caller.role in roles and str(asked.caller.claims[name]) == asked.names[name]


guests = holders(Role.GUEST)  # each has a database of their own, so nothing of another's is in reach
any_key = holders(*Role)
spectators = holders(Role.SPECTATOR, Role.TABLE)
watchers = _key_for("id", Role.PLAYER, Role.WATCHER)
its_table = _key_for("number", Role.TABLE)
its_camera = _key_for("id", Role.CAMERA)


def _is_still_theirs(asked: Asked) -> bool:
    """Raises for a tournament's game that has passed into the desk's hands."""
    asked.service.read(lambda db: tournaments.refuse_link(db, str(asked.caller.match)))
    return True


def players(asked: Asked) -> bool:
    return _key_for("id", Role.PLAYER)(asked) and _is_still_theirs(asked)


def _matches_of(asked: Asked, reading: str) -> set[str]:
    return asked.service.read(lambda db: matches.with_photo(db, reading))


def photo_watchers(asked: Asked) -> bool:
    """Every photo that is named belongs to the link's match."""
    named = [asked.names[name] for name in ("id", "before") if name in asked.names]
    return bool(asked.caller.match) and all(asked.caller.match in _matches_of(asked, each) for each in named)


def photo_players(asked: Asked) -> bool:
    """The photo belongs to the link's match alone, since every match that it is in follows a correction."""
    own = asked.caller.role is Role.PLAYER and _matches_of(asked, asked.names["id"]) == {asked.caller.match}
    return own and _is_still_theirs(asked)


def uploading_players(asked: Asked) -> bool:
    """The link's match is still there to take the photo."""
    if asked.caller.role is not Role.PLAYER or asked.names.get("match", asked.caller.match) != asked.caller.match:
        return False
    return bool(asked.service.read(lambda db: matches.where(db, "id = ?", asked.caller.match)))


def check_photo(db: Connection, caller: Caller, reading: str) -> None:
    """For a photo that a body names."""
    if not caller.owner and caller.match not in matches.with_photo(db, reading):
        raise NotFoundError("There is no such reading.")


def check_names(caller: Caller, set_name: str | None, match: str | None = None) -> None:
    """For a set or a match that an option names, which may have come in a form."""
    if not caller.owner and (set_name is not None or match not in (None, caller.match)):
        raise ForbiddenError("A match's link opens that match and its photos, and no learned set or other match.")


def _chosen(keys: Sequence[Asked], rules: Sequence[Rule]) -> Asked:
    """The key that the request is made with. A browser may hold several, to the data of several people."""

    def opens(key: Asked) -> bool:
        return key.caller.role is Role.OWNER or any(rule(key) for rule in rules)

    own = next((key for key in keys if key.caller.owner and opens(key)), None)
    if own and not own.names.keys() & {"id", "match"}:
        return own
    # A link opens only what it was made for, so one that opens this says whose data is meant.
    links = (key for key in keys if not key.caller.owner and not (own and own.caller.guest == key.caller.guest))
    if found := next(filter(opens, links), own):
        return found
    raise UnauthorizedError


class Admission(SecurityBase):
    """Notes who asks and whose data they reach, or refuses. A route that lacks it has neither, and so can only fail."""

    scheme_name = "token"
    model = HTTPBearer(
        description="The server's token, a guest's key, or a link's. A server on loopback may need none."
    )

    def __init__(self, rules: Sequence[Rule], upload: int) -> None:
        self._rules, self._upload = rules, upload

    async def _admit(self, connection: HTTPConnection) -> None:
        state, guests, main = connection.state, connection.app.state.guests, connection.app.state.service
        names = {**connection.query_params, **connection.path_params}
        keys = [
            Asked(each, guests.service(each.guest) if each.guest else main, names) for each in state.keyring.callers
        ]
        in_database = any(key.caller.match for key in keys)  # what such a key opens is looked up there
        asked = await run_in_threadpool(_chosen, keys, self._rules) if in_database else _chosen(keys, self._rules)
        state.caller, state.role, state.service = asked.caller, asked.caller.role, asked.service
        state.greeting = state.keyring.greeting  # never with a page's files: a browser may fetch those without cookies
        if not connection.scope["path"].startswith("/v1/"):
            return
        if guests:
            guests.count(asked.caller, connection.client.host if connection.client else "", upload=bool(self._upload))
        if self._upload:
            state.body_limit = self._upload + BESIDE
        refuse_slips(
            connection, await connection.body() if isinstance(connection, Request) and not self._upload else b""
        )
        await idempotency.admitted(connection)

    async def __call__(self, connection: HTTPConnection) -> None:
        try:
            await self._admit(connection)
        except HivesightError as error:
            raise (error if isinstance(connection, Request) else WebSocketException(1008)) from None


def open_to(*rules: Rule, upload: int = 0) -> list[Depends]:
    """A route's `dependencies`. With `upload`, it takes a file of up to so many bytes, and reads its body itself."""
    return [Security(Admission(rules, upload))]


OWNER, GUESTS = open_to(), open_to(guests)
WATCHERS, PLAYERS = open_to(guests, watchers), open_to(guests, players)  # of a match
