"""Starts the server, and tells the user how to reach it."""

import asyncio
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import quote

import segno
import uvicorn

from hivesight_api.access import Access
from hivesight_api.app import create_app
from hivesight_api.certificate import certificate_for
from hivesight_api.hall.config import TableConfig
from hivesight_api.network import Choice, addresses, is_loopback
from hivesight_api.service import Service
from hivesight_api.store.database import Database
from hivesight_rules.errors import BadRequestError

_LARGEST_MESSAGE = 2 * 2**20  # one frame from a phone


def announce(access: Access, tables: bool) -> None:
    query = f"?token={quote(access.token, safe='')}" if access.token else ""
    links = [f"http://{address}:{access.port}/{query}" for address in addresses(access.host, access.choice)]
    print("hivesight is at", "\n             or ".join(links))
    if not is_loopback(access.host):
        print("Scan this with a phone on the same network:")
        # Half blocks need an encoding that has them; without, the code is drawn in terminal colours.
        segno.make(links[0]).terminal(compact=sys.stdout.encoding.lower().startswith("utf"), border=2)
    names = {"referee": "Referee", "live": "Spectators", "overlay": "OBS overlay", "camera": "Phone as camera"}
    for page, name in names.items() if tables else ():
        print(f"{name:>15} {access.links()[page]}")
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


def _listen_securely(host: str, port: int, https_port: int | None) -> socket.socket | None:
    """A browser on this computer needs no HTTPS for its camera."""
    if https_port is not None:
        return _listen(host, https_port)
    if is_loopback(host):
        return None
    with suppress(BadRequestError):
        return _listen(host, port + 443)
    return _listen(host, 0)


async def _run(servers: list[tuple[uvicorn.Config, socket.socket]]) -> None:
    """Each server passes a signal on to the one before it, once it has shut down."""
    await asyncio.gather(*(uvicorn.Server(config).serve([listener]) for config, listener in servers))


def serve(
    host: str,
    port: int,
    data: Path | None,
    token: str | None,
    origins: list[str],
    photo_cap_mb: int,
    tables: Sequence[TableConfig] = (),
    https_port: int | None = None,
) -> None:
    database, listener = Database(data), _listen(host, port)
    secure = _listen_securely(host, port := listener.getsockname()[1], https_port)
    token = token or (None if is_loopback(host) else database.token())
    access = Access(host, token, origins, port, secure.getsockname()[1] if secure else None, Choice.kept_in(database))
    service = Service(database, photo_cap_mb, tables=tables)
    # No access log, since a link may carry the token.
    configure = partial(
        uvicorn.Config,
        create_app(service, access),
        log_level="warning",
        access_log=False,
        ws="websockets-sansio",
        ws_max_size=_LARGEST_MESSAGE,
    )
    servers = [(configure(), listener)]
    if secure:
        pem = certificate_for(addresses(host), database.path.parent)
        servers.append((configure(ssl_certfile=pem, lifespan="off"), secure))
    print("Data is kept in", database.path.parent)
    announce(access, bool(service.hall.tables))
    with suppress(KeyboardInterrupt):
        asyncio.run(_run(servers))
