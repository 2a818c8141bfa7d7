"""Puts the routes, the pages and the middleware together."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager
from functools import cache

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles

from hivesight_api import backups
from hivesight_api.cameras.config import TableConfig
from hivesight_api.hall import cameras, links
from hivesight_api.hall import routes as hall_routes
from hivesight_api.hall.hall import Hall
from hivesight_api.http import about, pages
from hivesight_api.http.access import Access
from hivesight_api.http.core import core_app
from hivesight_api.http.guests import Guests
from hivesight_api.http.keyring import GUEST_HEADER
from hivesight_api.http.monitoring import Metrics, Monitoring
from hivesight_api.http.openapi import describe
from hivesight_api.http.proxy import SubPath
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
from hivesight_rules.games import GAMES
from hivesight_vision.readers import reader_of

# In the order in which /docs shows them.
SUBJECTS = (
    *(readings, sets, editions),
    *(matches, records, videos, backups),
    *(entry_lists, tournaments, results),
    *(hall_routes, cameras, links, about, pages),
)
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


def create_app(service: Service, access: Access, tables: Sequence[TableConfig] = ()) -> FastAPI:
    description = "Reads photos of hexagonal tile games, and keeps their matches."
    app = core_app(
        service, access, SUBJECTS, title="hivesight", version=about.VERSION, description=description, lifespan=_lifespan
    )
    app.openapi = cache(lambda: describe(app, access))  # type: ignore[method-assign]
    app.state.guests = guests = Guests(service, access.guests) if access.guests else None
    if service.stores:
        app.state.hall, app.state.following = Hall(service, tables), Following(service)
    app.state.metrics = Metrics(service, guests, about.VERSION, lambda: len(app.state.hall.tables))
    app.mount("/web/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    app.mount("/web", GZipMiddleware(StaticFiles(directory=pages.WEB, check_dir=False), compresslevel=6))

    # From the innermost outwards.
    if access.origins:  # outside the guard, since a browser's preflight carries no token
        shown = ["Retry-After", "X-Request-ID", "Idempotent-Replayed", "Location", GUEST_HEADER]
        app.add_middleware(
            CORSMiddleware, allow_origins=access.origins, allow_methods=["*"], allow_headers=["*"], expose_headers=shown
        )
    if access.public_url:
        app.add_middleware(SubPath, prefix=access.prefix)
    app.add_middleware(Monitoring, metrics=app.state.metrics)
    return app
