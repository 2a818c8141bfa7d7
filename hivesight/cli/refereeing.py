"""`hivesight uhp` and `hivesight move`."""

import io
import json
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated, cast

import typer

from hivesight.cli.options import Data, EditionFile, GameOrAuto, SetName, ToMove, contents, edition_in
from hivesight.cli.report import Report, fatal
from hivesight.functions import learned
from hivesight_rules import codec
from hivesight_rules.games import AUTO, GAMES, game_or_auto
from hivesight_rules.options import Options
from hivesight_rules.summary import printable

_LONGEST_LINE = 2**20  # bytes; a game of 300 moves takes 3,000


def _lines() -> Iterator[bytes]:
    """Each line as soon as it ends. A text stream would sit on a final CR, waiting for an LF that may never come."""
    line = b""
    while chunk := cast(io.BufferedIOBase, sys.stdin.buffer).read1(2**16):
        first, *more = re.split(rb"[\r\n]", chunk)
        *ended, line = (line + first)[: _LONGEST_LINE + 1], *more
        yield from ended
    yield line


def uhp() -> None:
    """Referee Hive over the Universal Hive Protocol, on standard input and output."""
    from importlib.metadata import version

    from hivesight_rules.hive.uhp import Engine

    engine = Engine(f"hivesight {version('hivesight')}")
    print(*engine.answer("info"), sep="\n", flush=True)
    for raw in _lines():
        if len(raw) > _LONGEST_LINE:
            print("err The line is longer than 1 MB.\nok", flush=True)
        elif (line := raw.decode("utf-8-sig", "replace").strip()).lower() == "exit":
            break
        elif line:
            print(*engine.answer(line), sep="\n", flush=True)


Position = Annotated[str, typer.Argument(show_default=False, help="A photo, or a reading saved as .json.")]


def move(
    before: Position,
    after: Position,
    to_move: ToMove = None,
    set_name: SetName = None,
    data: Data = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
    game: GameOrAuto = AUTO,
    edition: EditionFile = None,
) -> None:
    """Name the Hive move between two photos, or what changed on a BeeRush sheet, and say whether it was legal."""
    report, readings, options = Report(as_json), [], Options(edition=edition_in(edition))
    with fatal(status=2):
        taught = learned(set_name, data)
    for source in (before, after):
        with report.attempt(source):
            if source.lower().endswith(".json"):
                readings.append(codec.judge_again(codec.one_document(contents(source))))
            else:
                from hivesight_vision.photo.decode import open_photo
                from hivesight_vision.pipeline import read_photo

                chosen = game_or_auto(readings[0].game if readings and game == AUTO else game)
                readings.append(read_photo(open_photo(source), chosen, options, source, taught))
    if not report.failed:
        with report.attempt(after):
            verdict = GAMES[readings[0].game].difference(readings[0], readings[1], to_move)
            lines = [verdict.message, *getattr(verdict, "notes", ())]
            if not verdict.sure:
                lines.append(f"Not sure: check both positions with 'hivesight read --game {readings[0].game}'.")
            print(json.dumps(asdict(verdict)) if as_json else "\n".join(map(printable, lines)))
    raise typer.Exit(int(report.failed))


COMMANDS = (move, uhp)
