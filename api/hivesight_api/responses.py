"""JSON answers, and the one shape of every error."""

import json
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel
from starlette.responses import JSONResponse

from hivesight_rules.errors import HivesightError

STATUS = {
    "bad-request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not-found": 404,
    "conflict": 409,
    "out-of-turn": 409,
    "which-tile": 409,
    "too-large": 413,
    "not-an-image": 415,
    "no-board": 422,
    "wrong-game": 422,
    "busy": 503,
    "storage": 503,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "2"}}


class BusyError(HivesightError):
    code = "busy"


class ConflictError(HivesightError):
    code = "conflict"


class ErrorDetail(BaseModel):
    code: str
    message: str


class Error(BaseModel):
    error: ErrorDetail


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()  # escaped to ASCII, so that no text from a user can fail to encode


def error_response(code: str, message: str, status: int | None = None) -> Json:
    status = status or STATUS[code]
    return Json({"error": {"code": code, "message": message}}, status, _HEADERS.get(status))


def invalid(problems: Sequence[Any]) -> str:
    """The first few of pydantic's complaints, each with the field that it is about."""
    return " ".join(f"{'.'.join(map(str, each['loc']))[:80]}: {each['msg'][:200]}." for each in problems[:3])


def attachment(name: str) -> dict[str, str]:
    """Headers for a download. The name is ours, never a user's."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}
