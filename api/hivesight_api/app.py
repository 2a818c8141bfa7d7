"""Puts the routes, the pages and the middleware together."""

import asyncio
import errno
import mimetypes
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from functools import cache
from pathlib import Path
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from hivesight_api import ignored, routes
from hivesight_api.access import Access
from hivesight_api.doors import GUEST_HEADER, Doors
from hivesight_api.guard import Guard
from hivesight_api.guests import Guests
from hivesight_api.idempotency import Idempotency
from hivesight_api.monitoring import Metrics, Monitoring
from hivesight_api.openapi import describe
from hivesight_api.proxy import SubPath
from hivesight_api.responses import Error, InternalError, Json, error_response, invalid
from hivesight_api.routes.server import VERSION
from hivesight_api.service import Service, Shared
from hivesight_models import runtime
from hivesight_rules.errors import BadRequestError, HivesightError, NotFoundError, StorageError, TooLargeError
from hivesight_rules.games import GAMES
from hivesight_vision.readers import reader_of

_WEB = Path(__file__).parent / "web"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_EXPLAINED = (HivesightError, RequestValidationError, HTTPException, ClientDisconnect, MemoryError, OSError)
mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, and browsers then refuse modules


class Health(BaseModel):
    status: Literal["ok"]
    version: str


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    for name in runtime.NAMES:
        runtime.load(name)
    for game in GAMES.values():
        reader_of(game)
    service, guests = app.state.service, app.state.guests
    with ExitStack() as running:
        if service.stores:
            running.enter_context(service.database.serving())
            service.hall.start()
            running.callback(service.hall.stop)
            for module in routes.modules():
                if module.needs.lifespan:
                    running.enter_context(module.needs.lifespan(service))
        if guests:
            running.callback(asyncio.create_task(guests.keep_sweeping()).cancel)
        yield


async def _explain(_: Request, error: Exception) -> Response:
    match error:
        case HivesightError():
            return error_response(error)
        case RequestValidationError():
            return error_response(BadRequestError(invalid(error.errors())))
        case HTTPException():
            kind = NotFoundError if error.status_code == 404 else BadRequestError
            response = error_response(kind(error.detail), error.status_code)
            response.headers.update(error.headers or {})
            return response
        case ClientDisconnect():
            return error_response(BadRequestError("The upload was broken off."))
        case MemoryError():
            return error_response(TooLargeError("The server has not enough memory for this. Send a smaller photo."))
        # Python looks for a temporary folder by writing to each, and reports a full one as not found.
        case OSError() if error.errno in _NO_ROOM or "temporary directory" in str(error):
            message = "The server has no room for this file: its temporary folder or its disk is full."
            return error_response(StorageError(message, reason="disk-full"))
    raise error


async def _apologise(request: Request, _: Exception) -> Response:
    request_id = request.state.request_id
    response = error_response(InternalError(f"The server hit a fault, which its log shows at request {request_id}."))
    response.headers["X-Request-ID"] = request_id
    return response


def _add_page(app: FastAPI, path: str, file: str) -> None:
    html: dict[int | str, dict[str, Any]] = {200: {"content": {"text/html": {}}}}

    @app.get(path, tags=["pages"], name=f"{path[1:]}_page".lstrip("_"), response_class=Response, responses=html)
    async def page(service: Shared) -> Response:
        """A web page."""
        return FileResponse(_WEB / file) if service.stores or path == "/docs" else RedirectResponse("/docs")


def _add_monitoring(app: FastAPI, metrics: Metrics) -> None:
    @app.get("/healthz", tags=["server"])
    async def health() -> Health:
        """Answers once the models are loaded, and needs no token."""
        return Health(status="ok", version=VERSION)

    @app.get("/metrics", tags=["server"], response_class=Response, responses={200: {"content": {"text/plain": {}}}})
    def get_metrics() -> Response:
        """Counts and timings, in Prometheus's text format."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    app.add_middleware(Monitoring, metrics=metrics)


def create_app(service: Service, access: Access) -> FastAPI:
    app = FastAPI(
        title="hivesight",
        version=VERSION,
        description="Reads photos of hexagonal tile games, and keeps their matches.",
        docs_url=None,  # FastAPI's own pages load their scripts from the internet
        redoc_url=None,
        lifespan=_lifespan,
        default_response_class=Json,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={Exception: _apologise, **dict.fromkeys(_EXPLAINED, _explain)},
    )
    app.openapi = cache(lambda: describe(app, access))  # type: ignore[method-assign]
    modules, guests = routes.modules(), Guests(service, access.guests) if access.guests else None
    app.state.service, app.state.access, app.state.guests = service, access, guests
    errors: dict[int | str, dict[str, Any]] = {"4XX": {"model": Error}, 503: {"model": Error}}
    for module in modules:
        app.include_router(module.router, prefix=routes.PREFIX, responses=errors)
    doors = Doors(access, modules)
    for path, file in doors.pages.items():
        _add_page(app, path, file)
    app.mount("/web/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    app.mount("/web", StaticFiles(directory=_WEB))

    # From the innermost outwards.
    app.add_middleware(ignored.Ignored)
    app.add_middleware(Idempotency)
    app.add_middleware(Guard, access=access, doors=doors, service=service, guests=guests)
    if access.origins:  # outside the guard, since a browser's preflight carries no token
        shown = ["Retry-After", "X-Request-ID", "Idempotent-Replayed", ignored.HEADER, GUEST_HEADER]
        app.add_middleware(
            CORSMiddleware, allow_origins=access.origins, allow_methods=["*"], allow_headers=["*"], expose_headers=shown
        )
    if access.public_url:
        app.add_middleware(SubPath, prefix=access.prefix)
    _add_monitoring(app, Metrics(service, guests, VERSION))
    return app
