"""What the server and a browser's own copy of the API have in common: errors, the guard, and writes that count once."""

import errno
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from hivesight_api.http import pages
from hivesight_api.http.access import Access
from hivesight_api.http.forms import invalid
from hivesight_api.http.guard import Guard
from hivesight_api.http.idempotency import Idempotency
from hivesight_api.http.responses import Error, InternalError, Json, error_response
from hivesight_api.service import Service
from hivesight_rules.errors import BadRequestError, HivesightError, NotFoundError, StorageError, TooLargeError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_EXPLAINED = (HivesightError, RequestValidationError, HTTPException, ClientDisconnect, MemoryError, OSError)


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


def core_app(service: Service, access: Access, subjects: Iterable[ModuleType], **details: Any) -> FastAPI:
    """With the `router` of each subject."""
    app = FastAPI(
        openapi_url=None,  # and so no pages of FastAPI's own, which load their scripts from the internet
        default_response_class=Json,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={Exception: _apologise, **dict.fromkeys(_EXPLAINED, _explain)},
        **details,
    )
    app.state.service, app.state.access, app.state.guests = service, access, None
    errors: dict[int | str, dict[str, Any]] = {"4XX": {"model": Error}, 503: {"model": Error}}
    for subject in subjects:
        app.include_router(subject.router, responses={} if subject is pages else errors)
    if service.stores:
        app.add_middleware(Idempotency)
    app.add_middleware(Guard, access=access)
    return app
