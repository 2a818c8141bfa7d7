"""`hivesight serve`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from hivesight.cli.options import MODE, Data, GameName
from hivesight.cli.report import fatal


def _origin(value: str) -> str:
    """As a browser spells it: in lower case, with no path and no default port."""
    if not re.fullmatch(r"https?://[\w.:\[\]-]+/?", value.lower()):
        raise typer.BadParameter("An origin looks like https://example.org or http://localhost:3000.")
    return re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", value.lower().rstrip("/"))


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


def serve(
    host: Annotated[str, typer.Option(metavar="H", help="0.0.0.0 lets phones on your network in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="P", help="0 takes any free one.")] = 8000,
    data: Data = None,
    token: Annotated[str | None, _TOKEN] = None,
    allow_origin: Annotated[list[str] | None, _ORIGIN] = None,
    photo_cap: Annotated[int, typer.Option(min=0, metavar="MB", help="Disk space for stored photos.")] = 2000,
    table: Annotated[list[str] | None, _TABLE] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Tables to follow, in TOML.")] = None,
    game: GameName = "honeycombs",
    mode: Annotated[str, MODE] = "worker-bee",
    players: Annotated[int | None, typer.Option(min=1, metavar="N", help="At each table.")] = None,
    https_port: Annotated[int | None, _HTTPS_PORT] = None,
) -> None:
    """Serve the web pages and the HTTP API, and follow live tables."""
    from hivesight_api import server
    from hivesight_api.hall.config import table_configs

    with fatal(status=2):
        tables = table_configs(table or [], config, {"game": game, "mode": mode, "players": players})
    with fatal():
        server.serve(host, port, data, token, allow_origin or [], photo_cap, tables, https_port)


COMMANDS = (serve,)
