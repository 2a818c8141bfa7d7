"""What kind of server this is, how it fares, and who is asking."""

from importlib.metadata import version
from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field

from hivesight_api.http.keys import Asking
from hivesight_api.http.responses import Json, sends
from hivesight_api.http.rights import GUESTS, OWNER, any_key, open_to
from hivesight_api.service import Shared
from hivesight_api.store.guests import GuestLimits

router = APIRouter(tags=["server"])

VERSION = version("hivesight")


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class Server(BaseModel):
    version: str
    role: Annotated[str, Field(description="`owner`, `guest`, `spectator`, or the kind of a link's key.")]
    public_url: str | None
    read_only: bool
    guest_limits: Annotated[GuestLimits | None, Field(description="null where guests are not let in.")]


@router.get("/v1/server", dependencies=open_to(any_key))
async def get_server(caller: Asking, service: Shared) -> Server:
    """The release, how it is served, and what the caller is to it. Any key opens this."""
    access = caller.access
    return Server(
        version=VERSION,
        role=caller.role,
        public_url=access.public_url,
        read_only=not service.stores,
        guest_limits=access.guests,
    )


@router.get("/healthz")
async def health() -> Health:
    """Answers once the models are loaded, and needs no token."""
    return Health(status="ok", version=VERSION)


@router.get("/metrics", dependencies=OWNER, **sends("text/plain"))
def get_metrics(request: Request) -> Response:
    """Counts and timings, in Prometheus's text format."""
    return Response(generate_latest(request.app.state.metrics.registry), media_type=CONTENT_TYPE_LATEST)


@router.get("/openapi.json", dependencies=GUESTS, include_in_schema=False)
def get_description(request: Request) -> Response:
    return Json(request.app.openapi())
