"""Narrow keys, and who is asking.

A narrow key says what it is for and is signed with the server's token, so none is stored, and a new token ends all.
"""

import base64
import hmac
import json
from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends
from starlette.requests import HTTPConnection

from hivesight_api.access import Access

_SIGNATURE = 24  # hexadecimal digits, or 96 bits: few enough for a small QR code


@dataclass(frozen=True)
class Caller:
    access: Access = field(repr=False)
    owner: bool = False  # may do anything to the data in reach: holds the token, or is a guest with their own
    kind: str | None = None  # of the narrow key that came with the request and opens its path, or `spectator`
    claims: dict[str, Any] = field(default_factory=dict)  # what that key was made with
    guest: str | None = None  # whose data is in reach, if not the server's own

    @property
    def role(self) -> str:
        if self.owner:
            return "guest" if self.guest else "owner"
        return self.kind or "nobody"

    def key(self, kind: str, **claims: str | int) -> str:
        """A key to the same data that opens only what `Needs.keys` lists for its kind."""
        text = json.dumps([kind, claims, self.guest], separators=(",", ":"), sort_keys=True)
        payload = base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")
        return f"{payload}.{_signature(self.access, payload)}"


def _signature(access: Access, payload: str) -> str:
    return hmac.new((access.token or "").encode(), f"key {payload}".encode(), "sha256").hexdigest()[:_SIGNATURE]


def holder(access: Access, key: str) -> Caller | None:
    """Whom a narrow key makes of its holder, if this server made it."""
    payload, _, signature = key.partition(".")
    if not key.isascii() or not hmac.compare_digest(signature, _signature(access, payload)):
        return None
    kind, claims, guest = json.loads(base64.urlsafe_b64decode(payload + "=="))
    return None if guest and not access.guests else Caller(access, False, kind, claims, guest)


async def _caller(connection: HTTPConnection) -> Caller:
    return connection.state.caller


Asking = Annotated[Caller, Depends(_caller)]
