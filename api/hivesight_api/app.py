"""Puts the routes, the pages and the middleware together."""

import asyncio
import errno
import mimetypes
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager
from functools import cache
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from hivesight_api.cameras.config import TableConfig
from hivesight_api.hall import cameras, links
from hivesight_api.hall import routes as hall_routes
from hivesight_api.hall.hall import Hall
from hivesight_api.http import about, pages
from hivesight_api.http.access import Access
from hivesight_api.http.forms import invalid
from hivesight_api.http.guard import Guard
from hivesight_api.http.guests import Guests
from hivesight_api.http.idempotency import Idempotency
from hivesight_api.http.keyring import GUEST_HEADER
from hivesight_api.http.monitoring import Metrics, Monitoring
from hivesight_api.http.openapi import describe
from hivesight_api.http.proxy import SubPath
from hivesight_api.http.responses import Error, InternalError, Json, error_response
from hivesight_api.matches import records
from hivesight_api.matches import routes as matches
from hivesight_api.readings import editions
from hivesight_api.readings import routes as readings
from hivesight_api.service import Service
from hivesight_api.sets import routes as sets
from hivesight_api.tournaments import entry_lists, results
from hivesight_api.tournaments import routes as tournaments
from hivesight_api.videos import routes as videos
from hivesight_api.videos.following import Following
from hivesight_models import runtime
from hivesight_rules.errors import BadRequestError, HivesightError, NotFoundError, StorageError, TooLargeError
from hivesight_rules.games import GAMES
from hivesight_vision.readers import reader_of

# In the order in which /docs shows them.
SUBJECTS = (
    *(readings, sets, editions),
    *(matches, records, videos),
    *(entry_lists, tournaments, results),
    *(hall_routes, cameras, links, about, pages),
)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_EXPLAINED = (HivesightError, RequestValidationError, HTTPException, ClientDisconnect, MemoryError, OSError)
mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, and browsers then refuse modules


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
            app.state.hall.start()
            running.callback(app.state.hall.stop)
            running.enter_context(app.state.following.running())
        if guests:
            running.callback(asyncio.create_task(guests.keep_sweeping()).cancel)
        yield


async def _explain(request: Request, error: Exception) -> Response:
    match error:
        case HivesightError():
            return pages.refusal(request, error)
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


def create_app(service: Service, access: Access, tables: Sequence[TableConfig] = ()) -> FastAPI:
    app = FastAPI(
        title="hivesight",
        version=about.VERSION,
        description="Reads photos of hexagonal tile games, and keeps their matches.",
        openapi_url=None,  # and so no pages of FastAPI's own, which load their scripts from the internet
        lifespan=_lifespan,
        default_response_class=Json,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={Exception: _apologise, **dict.fromkeys(_EXPLAINED, _explain)},
    )
    app.openapi = cache(lambda: describe(app, access))  # type: ignore[method-assign]
    guests = Guests(service, access.guests) if access.guests else None
    app.state.service, app.state.access, app.state.guests = service, access, guests
    if service.stores:
        app.state.hall, app.state.following = Hall(service, tables), Following(service)
    app.state.metrics = Metrics(service, guests, about.VERSION, lambda: len(app.state.hall.tables))
    errors: dict[int | str, dict[str, Any]] = {"4XX": {"model": Error}, 503: {"model": Error}}
    for subject in SUBJECTS:
        app.include_router(subject.router, responses={} if subject is pages else errors)
    app.mount("/web/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    app.mount("/web", GZipMiddleware(StaticFiles(directory=pages.WEB, check_dir=False), compresslevel=6))

    # From the innermost outwards.
    if service.stores:
        app.add_middleware(Idempotency)
    app.add_middleware(Guard, access=access)
    if access.origins:  # outside the guard, since a browser's preflight carries no token
        shown = ["Retry-After", "X-Request-ID", "Idempotent-Replayed", "Location", GUEST_HEADER]
        app.add_middleware(
            CORSMiddleware, allow_origins=access.origins, allow_methods=["*"], allow_headers=["*"], expose_headers=shown
        )
    if access.public_url:
        app.add_middleware(SubPath, prefix=access.prefix)
    app.add_middleware(Monitoring, metrics=app.state.metrics)
    return app
