"""`hivesight watch` and `hivesight cameras`."""

import json
import signal
import threading
from typing import Annotated, Any

import typer

from hivesight.cli.options import MODE, Data, Dealt, GameName, HouseRules, SetName
from hivesight.cli.report import Report, fatal
from hivesight.functions import learned
from hivesight_rules.options import Options
from hivesight_rules.summary import printable
from hivesight_rules.wording import counted

Event = dict[str, Any]
Players = Annotated[int | None, typer.Option(min=1, metavar="N", help="By default 2, or in `big` as many as are seen.")]


def _in_words(event: Event) -> str:
    """People count players and moves from 1."""
    kind, totals = event["event"], " : ".join(map(str, event.get("totals", ())))
    clock = "{:3.0f}:{:02.0f}  ".format(*divmod(int(event["time"]), 60)) if "time" in event else ""
    winners = " and ".join(str(player + 1) for player in event.get("winners", ()))
    if kind == "source":
        return "The picture is back." if event["alive"] else f"No picture. {event['message']} Trying again."
    if kind == "trouble":
        return clock + event["message"]
    if kind == "call":
        return f"{clock}Player {event['player'] + 1} has finished, {'clean' if event['clean'] else 'but NOT clean'}."
    if kind == "result":
        return clock + (f"Players {winners} draw." if len(event["winners"]) > 1 else f"Player {winners} wins.")
    if kind == "end":
        return event.get("uhp") or ("The end." if "status" in event else f"Final totals: {totals}")
    what = event.get("uhp") or f"{counted(event['points'], 'point')}, making {totals}"
    marks = [event.get("power"), "provisional" * event["provisional"], "taken back" * event["taken_back"]]
    lead = f"Move {event['move'] + 1} revised. " if kind == "revise" else ""
    notes = [*(f"x {each['message']}" for each in event["violations"]), *(f"? {each}" for each in event["doubts"])]
    return "  ".join([f"{clock}{lead}Player {event['player'] + 1}: {', '.join(filter(None, [what, *marks]))}", *notes])


def watch(
    source: Annotated[str, typer.Argument(help="A camera's number or name, a stream's address, or a video file.")],
    game: GameName = "honeycombs",
    mode: Annotated[str, MODE] = "worker-bee",
    players: Players = None,
    dealt: Dealt = None,
    house_rules: HouseRules = None,
    set_name: SetName = None,
    data: Data = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each event as one line of JSON.")] = False,
) -> None:
    """Follow a game, and report each move as it is played. Ctrl+C ends it."""
    from hivesight_rules.match.setup import Setup
    from hivesight_vision.video.events import follow
    from hivesight_vision.video.follower import Follower
    from hivesight_vision.video.sources import open_source

    with fatal(status=2):
        follower = Follower(Setup(game, Options.parse(mode, players, dealt, house_rules)), [], learned(set_name, data))
    report, stop = Report(as_json), threading.Event()
    with report.attempt("the stream" if "://" in source else source):
        opened = open_source(source)
        handlers = {number: signal.signal(number, lambda *_: stop.set()) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            for event in follow(opened.frames(stop), follower):
                print(json.dumps(event) if as_json else printable(_in_words(event)), flush=True)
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
