"""What an operator sees: a line and an id for each request, and figures for Prometheus."""

import json
import logging
import os
import queue
import re
import secrets
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from time import perf_counter

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info, ProcessCollector
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hivesight_api.http.guests import Guests
from hivesight_api.service import Service

REQUEST_LOG = logging.getLogger("hivesight.requests")
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "WS")
_SOCKET_STATUS = {"websocket.accept": 101, "websocket.close": 403}
_LONGEST_PATH = 200
_BACKLOG = 10_000  # lines that may wait for standard error


class _Unblocking(logging.Handler):
    """Writes to standard error from a thread, and drops lines while nobody reads them, so the server never waits."""

    def __init__(self) -> None:
        super().__init__()
        self._lines = queue.Queue[str](_BACKLOG)
        self._thread = threading.Thread(target=self._write, daemon=True)
        self._thread.start()

    def _write(self) -> None:
        while line := self._lines.get():
            with suppress(OSError):
                os.write(2, line.encode())

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(f"{record.getMessage()}\n")

    def close(self) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait("")
        self._thread.join(1)
        super().close()


@contextmanager
def logging_requests() -> Iterator[None]:
    handler = _Unblocking()
    REQUEST_LOG.addHandler(handler)
    REQUEST_LOG.setLevel(logging.INFO)
    REQUEST_LOG.propagate = False
    try:
        yield
    finally:
        REQUEST_LOG.removeHandler(handler)
        handler.close()


class Metrics:
    def __init__(self, service: Service, guests: Guests | None, version: str, tables: Callable[[], int]) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        Info("hivesight", "The release.", registry=registry).info({"version": version})
        self.requests = Counter("hivesight_requests", "Answers.", ["method", "route", "status"], registry=registry)
        self.seconds = Histogram("hivesight_request_seconds", "Time to answer.", ["method", "route"], registry=registry)
        self.sockets = Gauge("hivesight_open_sockets", "Open WebSockets.", registry=registry)
        gauges = [("jobs", "Heavy requests at work or waiting.", lambda: service.workers.jobs)]
        if service.stores:
            file = service.database.path
            gauges += [
                ("database_bytes", "The server's own database.", lambda: file.stat().st_size),
                ("disk_free_bytes", "Left on the data folder's disk.", lambda: shutil.disk_usage(file.parent).free),
                ("tables", "Live tables.", tables),
            ]
        if guests and (folders := guests.folders):
            gauges += [
                ("guests", "Guests who have data.", lambda: len(folders.sizes)),
                ("guest_bytes", "All guests' data.", lambda: sum(folders.sizes.copy().values())),
            ]
        for name, meaning, figure in gauges:
            Gauge(f"hivesight_{name}", meaning, registry=registry).set_function(figure)


def _route(scope: Scope) -> str:
    """A label from a fixed few, so that strangers cannot make the metrics grow."""
    if scope["path"].startswith("/web/"):
        return "/web"
    return getattr(scope.get("route"), "path", "other")


class Monitoring:
    """No query, header or body is ever logged, since each may carry a key."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    def _report(self, scope: Scope, status: int, seconds: float) -> None:
        method, route = scope.get("method", "WS"), _route(scope)
        label = method if method in _METHODS else "other"
        self._metrics.requests.labels(label, route, status).inc()
        if method != "WS":
            self._metrics.seconds.labels(label, route).observe(seconds)
        # A link that was pasted badly has its key in the path.
        path = re.split(r"(?i)(?<=token=)", scope["path"])[0][:_LONGEST_PATH]
        line = {
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "id": scope["state"]["request_id"],
            "client": (scope.get("client") or [None])[0],
            "role": scope["state"].get("role", "nobody"),
            "method": method,
            "path": path,
            "status": status,
            "ms": round(seconds * 1000),
        }
        REQUEST_LOG.info(json.dumps(line))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        given = Headers(scope=scope).get("x-request-id", "")
        request_id = given if re.fullmatch(r"[\w.-]{1,64}", given, re.ASCII) else secrets.token_hex(8)
        scope.setdefault("state", {})["request_id"] = request_id
        started, status = perf_counter(), 0

        async def marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["X-Request-ID"] = request_id
            if not status:
                status = message.get("status") or _SOCKET_STATUS.get(message["type"], 0)
                self._metrics.sockets.inc(status == 101)
            await send(message)

        try:
            await self._app(scope, receive, marked)
        finally:
            self._metrics.sockets.dec(status == 101)
            self._report(scope, status or 500, perf_counter() - started)
