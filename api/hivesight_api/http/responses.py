"""JSON answers, and the one shape of every error."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Annotated, Any

import segno
from fastapi import APIRouter, Depends, params
from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from starlette.responses import JSONResponse, Response, StreamingResponse

from hivesight_api.http.forms import CHANGING
from hivesight_api.store.receipts import Answer
from hivesight_rules.errors import ConflictError, HivesightError, StaleError
from hivesight_rules.spreadsheet import safe_row

BINARY = {"type": "string", "format": "binary"}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "2"}}


class BusyError(HivesightError):
    code, status = "busy", 503


class InternalError(HivesightError):
    code, status = "internal", 500


class ReadOnlyError(HivesightError):
    code, status = "read-only", 403


class UnauthorizedError(HivesightError):
    code, status = "unauthorized", 401

    def __init__(self) -> None:
        super().__init__("This needs the server's token. Open the link or the QR code that it shows.")


class ForbiddenError(HivesightError):
    code, status = "forbidden", 403


class Interrupted(BaseException):
    """Answers a request from within its body's stream. It is no `Exception`, so that no parser catches it."""

    def __init__(self, response: Response) -> None:
        self.response = response


class ErrorDetail(BaseModel, extra="allow"):
    """Some codes bring more fields, such as the current state with `stale`."""

    code: str
    message: str


class Error(BaseModel):
    error: ErrorDetail


class Link(BaseModel):
    url: str


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()  # escaped to ASCII, so that no text from a user can fail to encode


def answer_of(value: object) -> Answer:
    """What is sent for the value that a route returns."""
    if not isinstance(value, Response):
        value = Response(status_code=204) if value is None else Json(to_jsonable_python(value))
    return Answer.of(value.status_code, value.raw_headers, bytes(value.body))


def refuse_stale(
    seen: object,
    now: object,
    name: str,
    shown: Callable[[], object],
    kind: type[ConflictError] = StaleError,
    **more: str,
) -> None:
    """The one check of a version, a stamp or a revision. The refusal shows the thing as it is now, under its `name`."""
    if seen not in (None, now):
        raise kind(f"This {name} has changed since it was fetched. Look again, then retry.", **{name: shown()}, **more)


def media(*kinds: str) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`, where it may answer with files."""
    schemas = {kind: {"type": "string"} if kind.startswith("text/") else BINARY for kind in kinds}
    return {200: {"content": {kind: {"schema": schema} for kind, schema in schemas.items()}}}


def sends(kind: str) -> dict[str, Any]:
    """The arguments of a route that answers with nothing else."""
    return {"response_class": Response, "responses": media(kind)}


def body(kind: str, schema: dict[str, str] = BINARY) -> dict[str, Any]:
    """A route's `openapi_extra`, where it reads its body itself."""
    return {"requestBody": {"content": {kind: {"schema": schema}}}}


def qr_code(link: str) -> Response:
    drawing = segno.make(link).svg_inline(scale=5, light="#fff")
    return Response(drawing.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1), media_type="image/svg+xml")


def error_response(error: HivesightError, status: int | None = None) -> Json:
    status = status or error.status
    wait = error.details.get("retry_after")
    headers = {"Retry-After": str(wait)} if wait else _HEADERS.get(status)
    return Json({"error": to_jsonable_python(error.to_dict())}, status, headers)


def attachment(name: str) -> dict[str, str]:
    """Headers for a download. The name is ours, never a user's."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def download(file: IO[bytes], name: str, kind: str) -> Response:
    """It closes the file."""

    def pieces() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(2**20), b"")

    return StreamingResponse(pieces(), media_type=kind, headers=attachment(name))


def spreadsheet(name: str, rows: Iterable[Iterable[object]]) -> Response:
    csv.writer(text := io.StringIO()).writerows(map(safe_row, rows))
    # The byte order mark makes Excel read the names as UTF-8.
    return Response(text.getvalue().encode("utf-8-sig", "replace"), media_type="text/csv", headers=attachment(name))


def add_qr_code(router: APIRouter, path: str, name: str, who: list[params.Depends], link: Callable[..., Link]) -> None:
    """A route that takes what the route `link` does, and draws its answer."""

    @router.get(path, name=name, dependencies=[*who, CHANGING], **sends("image/svg+xml"))
    def code(found: Annotated[Link, Depends(link)]) -> Response:
        """That link as a QR code."""
        return qr_code(found.url)
