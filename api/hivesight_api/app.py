"""Puts the routes, the page and the guard together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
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
from hivesight_api.doors import Doors
from hivesight_api.guard import Guard
from hivesight_api.idempotency import Idempotency
from hivesight_api.responses import Error, Json, error_response, invalid
from hivesight_api.service import Service
from hivesight_models import runtime
from hivesight_rules.errors import BadRequestError, HivesightError, NotFoundError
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
    service = app.state.service
    with ExitStack() as running:
        service.hall.start()
        running.callback(service.hall.stop)
        for module in routes.modules():
            if module.needs.lifespan:
                running.enter_context(module.needs.lifespan(service))
        yield


async def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, HivesightError):
        return error_response(error)
    if isinstance(error, RequestValidationError):
        return error_response(BadRequestError(invalid(error.errors())))
    if isinstance(error, HTTPException):
        kind = NotFoundError if error.status_code == 404 else BadRequestError
        response = error_response(kind(error.detail), error.status_code)
        response.headers.update(error.headers or {})
        return response
    return error_response(BadRequestError("The upload was broken off."))


def _add_page(app: FastAPI, path: str, file: str) -> None:
    html: dict[int | str, dict[str, Any]] = {200: {"content": {"text/html": {}}}}

    @app.get(path, tags=["pages"], name=f"{path[1:]}_page".lstrip("_"), response_class=Response, responses=html)
    async def page() -> Response:
        """A web page."""
        return FileResponse(_WEB / file)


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
    modules = routes.modules()
    errors: dict[int | str, dict[str, Any]] = {"4XX": {"model": Error}, 503: {"model": Error}}
    for module in modules:
        app.include_router(module.router, prefix=routes.PREFIX, responses=errors)

    @app.get("/healthz", tags=["server"])
    async def health() -> dict[str, str]:
        """Answers once the models are loaded, and needs no token."""
        return {"status": "ok"}

    doors = Doors(access, modules)
    for path, file in doors.pages.items():
        _add_page(app, path, file)
    app.mount("/web", StaticFiles(directory=_WEB))
    app.add_middleware(Idempotency)
    app.add_middleware(Guard, access=access, doors=doors, service=service)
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
