"""`hivesight serve`."""

import re
from typing import Annotated

import typer

from hivesight.cli.options import Data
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


def serve(
    host: Annotated[str, typer.Option(metavar="H", help="0.0.0.0 lets phones on your network in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="P", help="0 takes any free one.")] = 8000,
    data: Data = None,
    token: Annotated[str | None, _TOKEN] = None,
    allow_origin: Annotated[list[str] | None, _ORIGIN] = None,
    photo_cap: Annotated[int, typer.Option(min=0, metavar="MB", help="Disk space for stored photos.")] = 2000,
) -> None:
    """Serve the web page and the HTTP API."""
    from hivesight.api import server

    with fatal():
        server.serve(host, port, data, token, allow_origin or [], photo_cap)


COMMANDS = (serve,)
