"""What a module of routes asks of the server, in its `NEEDS`.

A pattern is a whole path, as routes spell it, after any methods that it is limited to: `/v1/live`,
`POST WS /v1/tables/{id}/frame`. `WS` is a WebSocket, and `GET` includes `HEAD`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cache
from re import Pattern
from typing import TYPE_CHECKING

from starlette.routing import compile_path

if TYPE_CHECKING:
    from hivesight_api.service import Service

MB = 2**20


@dataclass(frozen=True, kw_only=True)
class Needs:
    pages: Mapping[str, str] = field(default_factory=dict)  # a path of one part, and its file under `web/`
    public: Sequence[str] = ()  # patterns that need no key at all
    spectators: Sequence[str] = ()  # patterns that the spectators' key may read
    # By kind of narrow key, the patterns that it opens. A `{name}` that the key has a claim for matches only that.
    keys: Mapping[str, Sequence[str]] = field(default_factory=dict)
    guests: bool = False  # whether guests may use the module's routes and pages, each on a database of their own
    body_limits: Mapping[str, int] = field(default_factory=dict)  # bytes, by pattern
    lifespan: "Callable[[Service], AbstractContextManager[object]] | None" = None  # entered while the server runs


@cache
def _compiled(pattern: str) -> tuple[list[str], Pattern[str]]:
    *methods, path = pattern.split()
    return methods, compile_path(path)[0]


def matches(patterns: Iterable[str], method: str, path: str, claims: Mapping[str, object] | None = None) -> bool:
    """Whether any of the patterns takes this request."""
    for methods, expression in map(_compiled, patterns):
        if (not methods or method.replace("HEAD", "GET") in methods) and (found := expression.fullmatch(path)):
            given = found.groupdict()
            if all(given[name] == str(value) for name, value in (claims or {}).items() if name in given):
                return True
    return False
