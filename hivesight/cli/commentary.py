"""The events of `hivesight watch` in words, and its progress through a file. People count players and moves from 1."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from hivesight_rules.summary import printable
from hivesight_rules.wording import counted
from hivesight_vision.video.alerts import MISGIVINGS, TROUBLES

Event = dict[str, Any]
_STEP = 10  # per cent between the lines of progress where no bar can be drawn


def _totals(event: Event) -> str:
    return " : ".join(map(str, event["totals"]))


def _move(event: Event) -> str:
    what = event.get("uhp") or f"{event.get('text') or counted(event['points'], 'point')}, making {_totals(event)}"
    marks = [event.get("power"), "provisional" * event["provisional"], "taken back" * event["taken_back"]]
    lead = f"Move {event['move'] + 1} revised. " if event["event"] == "revise" else ""
    who = f"Player {event['player'] + 1}" + (f" ({event['colour']})" if event.get("colour") else "")
    notes = [*(f"x {each['message']}" for each in event["violations"]), *(f"? {each}" for each in event["doubts"])]
    return "  ".join([f"{lead}{who}: {', '.join(filter(None, [what, *marks]))}", *notes])


def _result(event: Event) -> str:
    winners = " and ".join(str(player + 1) for player in event["winners"])
    if colour := event.get("winning_colour"):
        return f"{colour.capitalize()} wins."
    return f"Players {winners} draw." if len(event["winners"]) > 1 else f"Player {winners} wins."


def _end(event: Event) -> str:
    last = event.get("uhp") or ("The end." if "status" in event else f"Final totals: {_totals(event)}")
    return "\n".join([*(f"Not sure. {(TROUBLES | MISGIVINGS)[code]}" for code in event["misgivings"]), last])


_WORDS: dict[str, Callable[[Event], str]] = {
    "move": _move,
    "revise": _move,
    "result": _result,
    "end": _end,
    "call": lambda e: f"Player {e['player'] + 1} has finished, {'clean' if e['clean'] else 'but NOT clean'}.",
    "source": lambda e: "The picture is back." if e["alive"] else f"No picture. {e['message']} Trying again.",
    "trouble": lambda e: e["message"],
    "recovered": lambda _: "The game is followed again.",
}


def in_words(event: Event) -> str:
    clock = "{:3.0f}:{:02.0f}  ".format(*divmod(int(event["time"]), 60)) if "time" in event else ""
    return "\n".join(map(printable, (clock + _WORDS[event["event"]](event)).split("\n")))


@contextmanager
def progress(duration: float | None, wanted: bool | None) -> Iterator[Callable[[float], None]]:
    """Gives a function to tell the seconds reached. It shows on standard error, by default if that is a terminal."""
    if not duration or not (sys.stderr.isatty() if wanted is None else wanted):
        yield lambda _: None
    elif sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        # Events are printed above the bar only where they share its terminal.
        with Progress(
            console=Console(stderr=True, soft_wrap=True), transient=True, redirect_stdout=sys.stdout.isatty()
        ) as bar:
            task = bar.add_task("Following", total=duration)
            yield lambda time: bar.update(task, completed=time)
    else:
        marks = list(range(_STEP, 100, _STEP))

        def show(time: float) -> None:
            while marks and time >= duration * marks[0] / 100:
                print(f"Following: {marks.pop(0)}%", file=sys.stderr, flush=True)

        yield show
