"""Names the query parameters that a route does not know, such as `mod=big`, in its answer."""

import json
from collections.abc import Iterator
from urllib.parse import quote

from fastapi.dependencies.models import Dependant
from pydantic import BaseModel
from starlette.datastructures import MutableHeaders, QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hivesight_api.routes import PREFIX

HEADER, FIELD = "Hivesight-Ignored", "ignored_parameters"
_GUARDS = ("token", "match")  # which it reads on every route
_MOST, _LONGEST = 10, 40  # a proxy takes only a few KB of headers


def _known(dependant: Dependant) -> Iterator[str]:
    for parameter in dependant.query_params:
        model = parameter.field_info.annotation
        if isinstance(model, type) and issubclass(model, BaseModel):
            yield from (field.alias or name for name, field in model.model_fields.items())
        else:
            yield parameter.alias
    for inner in dependant.dependencies:
        yield from _known(inner)


def _unknown(scope: Scope) -> list[str]:
    if not (dependant := getattr(scope.get("route"), "dependant", None)):
        return []
    known = {*_GUARDS, *_known(dependant)}
    return [name[:_LONGEST] for name in QueryParams(scope["query_string"]) if name not in known][:_MOST]


class Ignored:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["query_string"] or not scope["path"].startswith(PREFIX):
            await self._app(scope, receive, send)
            return
        start: Message | None = None

        async def noted(message: Message) -> None:
            nonlocal start
            if message["type"] == "http.response.start" and (names := _unknown(scope)):
                headers = MutableHeaders(scope=message)
                headers[HEADER] = ", ".join(quote(name, safe="", errors="replace") for name in names)
                if headers.get("content-type") == "application/json" and "content-disposition" not in headers:
                    start = message
                    return
            elif start:
                if not message.get("more_body") and message.get("body", b"").startswith(b"{"):
                    message["body"] = json.dumps(json.loads(message["body"]) | {FIELD: _unknown(scope)}).encode()
                    MutableHeaders(scope=start)["content-length"] = str(len(message["body"]))
                await send(start)
                start = None
            await send(message)

        await self._app(scope, receive, noted)
