"""Starts the server, and tells the user how to reach it."""

import ipaddress
import socket
import sys
from pathlib import Path
from urllib.parse import quote

import ifaddr
import segno
import uvicorn

from hivesight.api.app import create_app
from hivesight.api.guard import Access, is_loopback
from hivesight.api.service import Service
from hivesight.errors import BadRequestError
from hivesight.store.database import Database


def addresses(host: str) -> list[str]:
    """Where a browser can reach a server that listens on `host`, the likeliest for a phone at home first."""
    if host not in ("0.0.0.0", "::"):
        return [f"[{host}]" if ":" in host else host]
    own = {
        ipaddress.ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    }
    # Home routers hand out 192.168 addresses, while containers and VPNs mostly use 172.16 and 10.
    ranked = sorted(own, key=lambda ip: (ip.is_loopback, ip.is_link_local, ip.packed[0] != 192, ip.packed[0] != 10, ip))
    return [str(ip) for ip in ranked]


def announce(access: Access, port: int) -> None:
    query = f"?token={quote(access.token, safe='')}" if access.token else ""
    links = [f"http://{address}:{port}/{query}" for address in addresses(access.host)]
    print("hivesight is at", "\n             or ".join(links))
    if not is_loopback(access.host):
        print("Scan this with a phone on the same network:")
        # Half blocks need an encoding that has them; without, the code is drawn in terminal colours.
        segno.make(links[0]).terminal(compact=sys.stdout.encoding.lower().startswith("utf"), border=2)
    print("Ctrl+C stops it.", flush=True)


def serve(host: str, port: int, data: Path | None, token: str | None, origins: list[str], photo_cap_mb: int) -> None:
    database = Database(data)
    access = Access(host, token or (None if is_loopback(host) else database.token()), origins)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except OSError as error:
        raise BadRequestError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    # Inherited by each connection. Without it, every answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print("Data is kept in", database.path.parent)
    announce(access, listener.getsockname()[1])
    # No access log, since a link may carry the token.
    config = uvicorn.Config(
        create_app(Service(database, photo_cap_mb), access), log_level="warning", access_log=False, ws="none"
    )
    uvicorn.Server(config).run([listener])
