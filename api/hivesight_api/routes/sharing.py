"""Links that open one match, for someone who has no other key."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from hivesight_api.keys import Asking
from hivesight_api.needs import Needs
from hivesight_api.routes.links import SVG, qr_code
from hivesight_api.service import Shared
from hivesight_api.store import matches

router = APIRouter(prefix="/matches", tags=["matches"])

_PLAY, _WATCH = "match", "watch"
# A reading's id cannot be guessed, and neither key lists them, so only those of the match are within reach.
_LOOKING = [
    "GET /",
    "GET /replay",
    "GET /v1/matches/{id}",
    "GET WS /v1/matches/{id}/{part:path}",
    "GET /v1/readings/{reading}",
    "GET /v1/readings/{reading}/{part}",
]
_CHANGING = [
    "PATCH /v1/matches/{id}",
    "POST PUT PATCH /v1/matches/{id}/{part:path}",
    "POST /v1/readings",
    "PATCH /v1/readings/{reading}",
    "POST /v1/readings/{reading}/{part}",
]
NEEDS = Needs(guests=True, keys={_PLAY: _LOOKING + _CHANGING, _WATCH: _LOOKING})

OnlyWatch = Annotated[bool, Query(description="A link that shows the match, and changes nothing.")]


class MatchLink(BaseModel):
    url: str


@router.get("/{id}/link")
def get_match_link(id: str, caller: Asking, service: Shared, watch: OnlyWatch = False) -> MatchLink:
    """A link with which anyone can follow this match and keep its score. It opens nothing else."""
    with service.database.reading() as db:
        matches.get(db, id)
    may_play = caller.owner or caller.kind == _PLAY
    return MatchLink(
        url=caller.access.link("/", caller.key(_PLAY if may_play and not watch else _WATCH, id=id), match=id)
    )


@router.get("/{id}/link.svg", response_class=Response, responses=SVG)
def get_match_link_code(id: str, caller: Asking, service: Shared, watch: OnlyWatch = False) -> Response:
    """The same link as a QR code."""
    return qr_code(get_match_link(id, caller, service, watch).url)
