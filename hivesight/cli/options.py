"""Options and arguments that several commands take."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from hivesight.cli.report import fatal
from hivesight_rules import codec, edition_file
from hivesight_rules.edition import Edition
from hivesight_rules.errors import BadRequestError, NotFoundError
from hivesight_rules.games import AUTO, GAMES
from hivesight_rules.honeycombs.comb import HouseRule, Mode
from hivesight_rules.options import choice, colour


def _parser(parse: Callable[[str], str]) -> Callable[[str], str]:
    def checked(value: str) -> str:
        try:
            return parse(value)
        except BadRequestError as error:
            raise typer.BadParameter(str(error)) from None

    return checked


def _one_of(names: Iterable[str], what: str) -> Callable[[str], str]:
    return _parser(lambda value: choice(value, names, what))


MODE = typer.Option(parser=_one_of(Mode, "mode"), metavar="M", help=f"For Honeycombs: {', '.join(Mode)}.")
_HOUSE_RULE = typer.Option(
    "--house-rule", parser=_one_of(HouseRule, "house rule"), metavar="NAME", help=f"Any of: {', '.join(HouseRule)}."
)
GameName = Annotated[str, typer.Option(parser=_one_of(GAMES, "game"), metavar="G", help=f"One of: {', '.join(GAMES)}.")]
GameOrAuto = Annotated[
    str,
    typer.Option(
        parser=_one_of([*GAMES, AUTO], "game"),
        metavar="G",
        help=f"One of: {', '.join(GAMES)}, or {AUTO} to recognise it.",
    ),
]
Players = Annotated[
    int | None, typer.Option(min=1, max=1000, metavar="N", help="How many players, and so combs, there are.")
]
Dealt = Annotated[int | None, typer.Option(min=1, max=1000, metavar="N", help="How many tiles each player had.")]
HouseRules = Annotated[list[str] | None, _HOUSE_RULE]
ToMove = Annotated[str | None, typer.Option(parser=_parser(colour), metavar="SIDE", help="For Hive: white or black.")]
SetName = Annotated[str | None, typer.Option("--set", metavar="NAME", help="A learned set.")]
Data = Annotated[Path | None, typer.Option(metavar="DIR", help="Where sets, readings and score sheets are kept.")]
EditionFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="For Radioactive Bees and BeeRush: see 'hivesight edition'.")
]
EngineCommand = Annotated[
    str | None, typer.Option(metavar="COMMAND", help="A UHP engine for best moves in Hive, in place of our own.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print each reading as one line of JSON.")]


def edition_in(file: Path | None) -> Edition:
    with fatal(status=2):
        return edition_file.load(file)


def contents(file: str) -> bytes:
    """A saved reading's bytes. `-` is standard input."""
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            return stream.read(codec.MAX_BYTES + 1)
    except OSError as error:
        raise NotFoundError(f"Cannot open the file: {error.strerror}.") from error
