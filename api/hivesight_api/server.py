"""Starts the server, and tells the user how to reach it."""

import asyncio
import logging
import secrets
import signal
import socket
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import FrameType
from urllib.parse import quote

import segno
import uvicorn
from fastapi import FastAPI

from hivesight_api.app import create_app
from hivesight_api.cameras.config import TableConfig
from hivesight_api.cameras.table import LiveTable
from hivesight_api.http.access import Access
from hivesight_api.http.certificate import certificate_for
from hivesight_api.http.event_loop import new_event_loop
from hivesight_api.http.keys import Caller, Role
from hivesight_api.http.monitoring import logging_requests
from hivesight_api.http.network import Choice, addresses, is_loopback
from hivesight_api.service import Service
from hivesight_api.store.database import Database
from hivesight_api.store.guests import GuestLimits
from hivesight_rules.errors import BadRequestError
from hivesight_rules.summary import printable
from hivesight_rules.written import Engine

_LARGEST_MESSAGE = 2 * 2**20  # one frame from a phone
_GRACE_S = 20  # for requests that are under way when the server is told to stop
# SIGHUP is a terminal's window being closed.
_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: str
    port: int
    data: Path | None = None
    token: str | None = None
    origins: list[str] = field(default_factory=list)
    photo_cap_mb: int
    tables: Sequence[TableConfig] = ()
    https_port: int | None = None
    public_url: str | None = None
    guests: GuestLimits | None = None
    read_only: bool = False
    log: bool = False
    engine: Engine = field(default_factory=Engine)


def announce(access: Access, tables: list[LiveTable]) -> None:
    query = f"?token={quote(access.token, safe='')}" if access.token else ""
    links = [f"http://{address}:{access.port}/{query}" for address in addresses(access.host, access.choice)]
    if access.public_url:
        print(f"Listening for the proxy on http://{addresses(access.host)[-1]}:{access.port}")
        links = [access.link("/", access.token)]
    print("hivesight is at", "\n             or ".join(links))
    if access.public_url or not is_loopback(access.host):
        print("Scan this with a phone:" if access.public_url else "Scan this with a phone on the same network:")
        # Half blocks need an encoding that has them; without, the code is drawn in terminal colours.
        segno.make(links[0]).terminal(compact=sys.stdout.encoding.lower().startswith("utf"), border=2)
    names = {"referee": "Referee", "live": "Spectators", "overlay": "OBS overlay", "setup": "Camera set-up"}
    for page, name in names.items() if tables else ():
        print(f"{name:>15} {access.links()[page]}")
    for table in (each for each in tables if each.phone):
        print(f"{'Phone as camera':>15} {table.link(Caller(access, Role.OWNER))}  ({printable(table.config.name)})")
    if access.guests:
        print(f"{'Guests':>15} {access.link('/')}")
    print("Ctrl+C stops it.", flush=True)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, OverflowError) as error:
        raise BadRequestError(f"Cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}.") from error
    # Inherited by each connection. Without it, every answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _listen_securely(settings: Settings, port: int) -> socket.socket | None:
    """A browser on this computer needs no HTTPS for its camera, and a proxy brings its own."""
    if settings.https_port is not None:
        return _listen(settings.host, settings.https_port)
    if is_loopback(settings.host) or settings.public_url:
        return None
    with suppress(BadRequestError):
        return _listen(settings.host, port + 443)
    return _listen(settings.host, 0)


def _token(settings: Settings, database: Database | None) -> str | None:
    """Only a server that nobody but this computer's user can reach goes without."""
    if settings.token or (is_loopback(settings.host) and not settings.public_url and not settings.guests):
        return settings.token
    if database:
        return database.token()
    print("This token lasts until the server stops. Give servers behind one balancer the same one, with --token.")
    return secrets.token_urlsafe(18)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn would raise a signal again once it has stopped, and so end the process before the data is closed."""
        yield


@contextmanager
def _stopped_by_signals(servers: Sequence[uvicorn.Server]) -> Iterator[None]:
    def stop(number: int, frame: FrameType | None) -> None:
        for server in servers:
            server.handle_exit(number, frame)

    with ExitStack() as stack:
        for number in _STOPS:
            if number != getattr(signal, "SIGHUP", None) or signal.getsignal(number) != signal.SIG_IGN:  # as by nohup
                stack.callback(signal.signal, number, signal.signal(number, stop))
        yield


async def _run(app: FastAPI, servers: dict[uvicorn.Server, socket.socket]) -> None:
    async with app.router.lifespan_context(app):
        await asyncio.gather(*(server.serve([listener]) for server, listener in servers.items()))


def serve(settings: Settings, started: Callable[[Access], object] = lambda _: None) -> None:
    """Runs until a signal comes. `started` is called once the server listens."""
    database = None if settings.read_only else Database(settings.data)
    listener = _listen(settings.host, settings.port)
    port = listener.getsockname()[1]
    secure = database and _listen_securely(settings, port)
    access = Access(
        settings.host,
        _token(settings, database),
        settings.origins,
        port,
        secure.getsockname()[1] if secure else None,
        Choice.kept_in(database) if database else Choice(),
        settings.public_url,
        settings.guests,
    )
    service = Service(database, settings.photo_cap_mb)
    service.engine = settings.engine
    app = create_app(service, access, settings.tables)
    configure = partial(
        uvicorn.Config,
        app,
        lifespan="off",  # one spans both servers
        log_level=logging.WARNING,
        access_log=False,  # it would show the token in a link
        ws="websockets-sansio",
        ws_max_size=_LARGEST_MESSAGE,
        timeout_graceful_shutdown=_GRACE_S,
    )
    servers: dict[uvicorn.Server, socket.socket] = {_Server(configure()): listener}
    if database and secure:
        pem = certificate_for(addresses(settings.host), database.path.parent)
        servers[_Server(configure(ssl_certfile=pem))] = secure
    with _stopped_by_signals([*servers]), logging_requests() if settings.log else nullcontext():
        print(f"Data is kept in {database.path.parent}" if database else "Nothing is stored.")
        announce(access, app.state.hall.tables if service.stores else [])
        started(access)
        with asyncio.Runner(loop_factory=new_event_loop) as runner:
            runner.run(_run(app, servers))
