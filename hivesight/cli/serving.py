"""`hivesight serve`, `hivesight app`, `hivesight site` and `hivesight backup`."""

import re
import sys
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, unquote, urlsplit

import typer

from hivesight.cli.options import MODE, Data, EditionFile, EngineCommand, GameName, edition_in
from hivesight.cli.report import fatal


def _origin(value: str) -> str:
    """As a browser spells it: in lower case, with no path and no default port."""
    if not re.fullmatch(r"https?://[\w.:\[\]-]+/?", value.lower()):
        raise typer.BadParameter("An origin looks like https://example.org or http://localhost:3000.")
    return re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", value.lower().rstrip("/"))


def _public_url(value: str) -> str:
    """As a browser spells it, with no slash at its end."""
    try:
        url = urlsplit(value.strip())
        origin = _origin(f"{url.scheme}://{url.netloc.encode('idna').decode()}")
        if url.query or url.fragment or not url.hostname or url.port == 0:
            raise ValueError
    except (ValueError, typer.BadParameter):
        raise typer.BadParameter("It looks like https://club.example or https://club.example/hivesight.") from None
    parts = [quote(unquote(part), safe="") for part in url.path.split("/") if part]
    return "/".join([origin, *parts])


def _token(value: str) -> str:
    if not re.fullmatch(r"[!-~]+", value):
        raise typer.BadParameter("A token has ASCII letters, digits and punctuation, and no spaces.")
    return value


_TOKEN = typer.Option(
    parser=_token, metavar="TEXT", envvar="HIVESIGHT_TOKEN", help="Off loopback, one is made for you."
)
_ORIGIN = typer.Option(parser=_origin, metavar="URL", help="A website that may use the API. Repeat it for more.")
_TABLE = typer.Option(
    metavar="[NAME=]SOURCE", help="A table to follow, as for `watch`, or `phone`. Repeat it for more."
)
_HTTPS_PORT = typer.Option(
    min=0, max=65535, metavar="P", help="For phones as cameras. Off loopback, the port plus 443."
)
_PROXY, _GUESTS = "Behind a proxy", "Guests"
_PUBLIC_URL = typer.Option(
    parser=_public_url,
    metavar="URL",
    envvar="HIVESIGHT_PUBLIC_URL",
    help="Where a reverse proxy serves this. A token is then required.",
    rich_help_panel=_PROXY,
)
_READ_ONLY = typer.Option("--read-only-api", help="Read photos and store nothing.", rich_help_panel=_PROXY)
_LOG = typer.Option(help="A line for each request on standard error. By default, unless that is a terminal.")
_LET_IN = typer.Option("--guests", help="Let anyone in, each with data of their own.", rich_help_panel=_GUESTS)
_PHOTO_CAP_MB = 2000


def _guest_limit(metavar: str, meaning: str) -> Any:
    return typer.Option(min=0, metavar=metavar, help=meaning, rich_help_panel=_GUESTS)


def serve(
    host: Annotated[str, typer.Option(metavar="H", help="0.0.0.0 lets phones on your network in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="P", help="0 takes any free one.")] = 8000,
    data: Data = None,
    token: Annotated[str | None, _TOKEN] = None,
    allow_origin: Annotated[list[str] | None, _ORIGIN] = None,
    photo_cap: Annotated[int, typer.Option(min=0, metavar="MB", help="Disk space for stored photos.")] = _PHOTO_CAP_MB,
    table: Annotated[list[str] | None, _TABLE] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Tables to follow, in TOML.")] = None,
    game: GameName = "honeycombs",
    mode: Annotated[str, MODE] = "worker-bee",
    players: Annotated[int | None, typer.Option(min=1, metavar="N", help="At each table.")] = None,
    https_port: Annotated[int | None, _HTTPS_PORT] = None,
    edition: EditionFile = None,
    engine: EngineCommand = None,
    log: Annotated[bool | None, _LOG] = None,
    public_url: Annotated[str | None, _PUBLIC_URL] = None,
    read_only: Annotated[bool, _READ_ONLY] = False,
    guests: Annotated[bool, _LET_IN] = False,
    guest_days: Annotated[float, _guest_limit("N", "Their data goes when it has lain unused so long.")] = 14,
    guest_storage: Annotated[float, _guest_limit("MB", "What each may keep.")] = 30,
    guest_total: Annotated[float, _guest_limit("MB", "What all of them together may keep.")] = 2000,
    guest_rate: Annotated[int, typer.Option(min=1, metavar="N", help="Photos a minute.", rich_help_panel=_GUESTS)] = 20,
) -> None:
    """Serve the web pages and the HTTP API, and follow live tables."""
    from hivesight_api import server
    from hivesight_api.cameras.config import engine_in, table_configs
    from hivesight_api.store.guests import GuestLimits
    from hivesight_rules.hive.engine import Engine

    rules = {"game": game, "mode": mode, "players": players, "edition": edition and edition_in(edition).document}
    with fatal(status=2):
        tables = table_configs(table or [], config, rules)
        adviser = engine_in(config) if engine is None else Engine.parse(engine)
    if read_only and (tables or https_port is not None):
        raise typer.BadParameter("It follows no tables, and has no HTTPS port for them.", param_hint="--read-only-api")
    settings = server.Settings(
        host=host,
        port=port,
        data=data,
        token=token,
        origins=allow_origin or [],
        photo_cap_mb=photo_cap,
        tables=tables,
        https_port=https_port,
        public_url=public_url,
        guests=GuestLimits(guest_days, guest_storage, guest_total, guest_rate) if guests else None,
        read_only=read_only,
        log=not sys.stderr.isatty() if log is None else log,
        engine=adviser,
    )
    with fatal():
        server.serve(settings)


def app(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="P", help="If it is taken, the next free one.")] = 8000,
    data: Data = None,
    launcher: Annotated[bool, typer.Option("--launcher", help="Only put a launcher for this on the desktop.")] = False,
) -> None:
    """Serve the phones of your home network, and show their QR code in the browser."""
    from hivesight import home

    with fatal():
        if launcher:
            print(f"A double click on {home.put_launcher(port, data)} now starts hivesight.")
        else:
            home.start(port, data, _PHOTO_CAP_MB)


def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An earlier build is replaced.", show_default=False)],
) -> None:
    """Write the app that needs no computer, for any web host. It fetches its runtimes with pip and npm."""
    from hivesight.site.build import build

    with fatal():
        size = build(folder, lambda step: print(f"{step}…", file=sys.stderr, flush=True))
    print(f"Wrote {size / 1e6:.1f} MB to {folder}. Put that folder on a host with HTTPS, and open it on a phone.")


def backup(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.", show_default=False)],
    data: Data = None,
) -> None:
    """Copy everything that is stored, even while a server runs. The copy is a data folder like any other."""
    from hivesight_api.store.backup import back_up

    with fatal():
        print(f"Copied {back_up(data, folder) / 2**20:.1f} MB to {folder}. To restore it, serve it with --data.")


COMMANDS = (serve, app, site, backup)
