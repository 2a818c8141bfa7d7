"""`hivesight watch` and `hivesight cameras`."""

import json
import signal
import threading
from dataclasses import replace
from typing import Annotated

import typer

from hivesight.cli.options import MODE, Data, Dealt, EditionFile, GameOrAuto, HouseRules, SetName, edition_in
from hivesight.cli.report import Report, fatal
from hivesight.functions import learned
from hivesight_rules.games import AUTO, game_or_auto
from hivesight_rules.options import Options
from hivesight_rules.summary import printable

Players = Annotated[int | None, typer.Option(min=1, metavar="N", help="By default 2, or in `big` as many as are seen.")]


def watch(
    source: Annotated[str, typer.Argument(help="A camera's number or name, a stream's address, or a video file.")],
    game: GameOrAuto = AUTO,
    mode: Annotated[str | None, MODE] = None,
    players: Players = None,
    dealt: Dealt = None,
    house_rules: HouseRules = None,
    edition: EditionFile = None,
    set_name: SetName = None,
    data: Data = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each event as one line of JSON.")] = False,
    show_progress: Annotated[
        bool | None, typer.Option("--progress/--no-progress", help="Through a file. By default, in a terminal.")
    ] = None,
) -> None:
    """Follow a game, and report each move as it is played. Ctrl+C ends it."""
    from hivesight.cli.commentary import in_words, progress
    from hivesight_vision.video.any_game import follower_of
    from hivesight_vision.video.events import follow
    from hivesight_vision.video.sources import open_source

    with fatal(status=2):
        options = replace(Options.parse(mode, players, dealt, house_rules), edition=edition_in(edition))
        follower = follower_of(game_or_auto(game), options, learned(set_name, data))
    report, stop = Report(as_json), threading.Event()
    with report.attempt("the stream" if "://" in source else source):
        opened = open_source(source)
        handlers = {number: signal.signal(number, lambda *_: stop.set()) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            with progress(opened.duration, show_progress) as reach:
                for event in follow(opened.frames(stop), follower, lambda frame, _: reach(frame.time)):
                    print(json.dumps(event) if as_json else in_words(event), flush=True)
                    report.failed |= event.get("code") == "cut-short"
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
    raise typer.Exit(int(report.failed))


def cameras() -> None:
    """List this computer's cameras by number and name."""
    from hivesight_vision.video import sources

    lines = [printable(f"{number}  {name}") for number, name in sources.cameras().items()]
    print("\n".join(lines) or "No camera was found.")


COMMANDS = (watch, cameras)
