"""The OpenAPI file: FastAPI's own, with what the guard and the other middleware add to every route."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from hivesight_api.http.access import Access
from hivesight_api.http.idempotency import WRITES

Document = dict[str, Any]

_LINK = {"type": "apiKey", "in": "query", "name": "token", "description": "The same key, for links and WebSockets."}
_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "schema": {"type": "string"},
    "description": "Any text that is new for each write. A repeat changes nothing and gets the first answer.",
}


def describe(app: FastAPI, access: Access) -> Document:
    servers = [{"url": access.public_url}] if access.public_url else None
    document = get_openapi(
        title=app.title, version=app.version, description=app.description, routes=app.routes, servers=servers
    )
    document["components"]["securitySchemes"]["link"] = _LINK
    others: list[Document] = [{"link": []}, *[{}] * (not access.token or bool(access.guests))]
    for operations in document["paths"].values():
        for method, operation in operations.items():
            operation["security"] = operation["security"] + others if "security" in operation else []
            if method.upper() in WRITES:
                operation.setdefault("parameters", []).append(_KEY)
    return document
