"""Keys, and whom each makes of its holder.

A narrow key says what it is for and is signed with the server's token, so none is stored, and a new token ends all.
"""

import base64
import hmac
import json
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any

from fastapi import Depends
from starlette.requests import HTTPConnection

from hivesight_api.http.access import Access

_SIGNATURE = 24  # hexadecimal digits, or 96 bits: few enough for a small QR code


class Role(StrEnum):
    """From the one that may do most."""

    OWNER = "owner"
    GUEST = "guest"
    PLAYER = "match"
    WATCHER = "watch"
    TABLE = "table"
    CAMERA = "camera"
    SPECTATOR = "spectator"


@dataclass(frozen=True)
class Caller:
    access: Access = field(repr=False)
    role: Role
    claims: dict[str, Any] = field(default_factory=dict)  # what a narrow key was made for
    guest: str | None = None  # whose data is in reach, if not the server's own

    @property
    def owner(self) -> bool:
        """Whether all the data in reach is theirs."""
        return self.role in (Role.OWNER, Role.GUEST)

    @property
    def match(self) -> str | None:
        """The one that a link was made for."""
        return self.claims["id"] if self.role in (Role.PLAYER, Role.WATCHER) else None

    def key(self, role: Role, **claims: str | int) -> str:
        """A narrow key to the same data."""
        text = json.dumps([role, claims, self.guest], separators=(",", ":"), sort_keys=True)
        payload = base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")
        return f"{payload}.{_signature(self.access, payload)}"


def _signature(access: Access, payload: str) -> str:
    return hmac.new((access.token or "").encode(), f"key {payload}".encode(), "sha256").hexdigest()[:_SIGNATURE]


def holder(access: Access, key: str) -> Caller | None:
    """Whom a key makes of its holder, if it is one of this server's."""
    for role, known in ((Role.OWNER, access.token), (Role.SPECTATOR, access.spectator_key)):
        if known and hmac.compare_digest(key.encode(), known.encode()):
            return Caller(access, role)
    payload, _, signature = key.partition(".")
    if not key.isascii() or not hmac.compare_digest(signature, _signature(access, payload)):
        return None
    role, claims, guest = json.loads(base64.urlsafe_b64decode(payload + "=="))
    return None if guest and not access.guests else Caller(access, Role(role), claims, guest)


async def _caller(connection: HTTPConnection) -> Caller:
    return connection.state.caller


Asking = Annotated[Caller, Depends(_caller)]
