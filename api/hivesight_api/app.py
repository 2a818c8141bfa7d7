"""Puts the routes, the page and the guard together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from hivesight_api import routes
from hivesight_api.access import Access
from hivesight_api.guard import PAGES, Guard
from hivesight_api.responses import Error, Json, error_response, invalid
from hivesight_api.service import Service
from hivesight_models import runtime
from hivesight_rules.errors import HivesightError
from hivesight_rules.games import GAMES
from hivesight_vision.readers import reader_of

_WEB = Path(__file__).parent / "web"
mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, and browsers then refuse modules


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    for name in runtime.NAMES:
        runtime.load(name)
    for game in GAMES.values():
        reader_of(game)
    app.state.service.hall.start()
    yield
    app.state.service.hall.stop()


async def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, HivesightError):
        return error_response(error.code, str(error))
    if isinstance(error, RequestValidationError):
        return error_response("bad-request", invalid(error.errors()))
    if isinstance(error, HTTPException):
        response = error_response(
            "not-found" if error.status_code == 404 else "bad-request", error.detail, error.status_code
        )
        response.headers.update(error.headers or {})
        return response
    return error_response("bad-request", "The upload was broken off.")


def create_app(service: Service, access: Access) -> FastAPI:
    app = FastAPI(
        title="hivesight",
        version=version("hivesight"),
        description="Reads photos of hexagonal tile games. A server with a token takes it as `Authorization: Bearer`.",
        docs_url=None,  # FastAPI's own pages load their scripts from the internet
        redoc_url=None,
        lifespan=_lifespan,
        default_response_class=Json,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(
            (HivesightError, RequestValidationError, HTTPException, ClientDisconnect), _explain
        ),
    )
    app.state.service, app.state.access = service, access
    for router in (module.router for module in routes.modules() if hasattr(module, "router")):
        app.include_router(router, prefix="/v1", responses={"4XX": {"model": Error}, 503: {"model": Error}})

    @app.get("/healthz", tags=["server"])
    async def health() -> dict[str, str]:
        """Answers once the models are loaded, and needs no token."""
        return {"status": "ok"}

    @app.get("/", tags=["server"], response_class=Response, responses={200: {"content": {"text/html": {}}}})
    async def page() -> Response:
        """The web page."""
        return FileResponse(_WEB / "index.html")

    async def live_page() -> Response:
        """A page for live tables: the referee's, a phone's as a camera, the spectators', or the overlay for OBS."""
        return FileResponse(_WEB / "live" / "index.html")

    for path in PAGES[1:]:
        html: dict[int | str, dict[str, Any]] = {200: {"content": {"text/html": {}}}}
        app.get(path, tags=["server"], name=f"{path[1:]}_page", response_class=Response, responses=html)(live_page)

    app.mount("/web", StaticFiles(directory=_WEB))
    app.add_middleware(Guard, access=access)
    if access.origins:
        # Outside the guard, since a browser's preflight carries no token.
        app.add_middleware(
            CORSMiddleware,
            allow_origins=access.origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Retry-After"],
        )
    return app
