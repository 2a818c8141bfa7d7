"""Tells what has changed in a game, as the events of `hivesight watch`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any

from hivesight_rules.games import GAMES
from hivesight_rules.match.entries import Entry
from hivesight_rules.match.state import Move, State
from hivesight_vision.video.alerts import Alert
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import FROZEN, Frame, Outage

Event = dict[str, Any]


def shown(move: Move) -> Event:
    return {
        "player": move.player,
        "points": move.points,
        **{name: value for name, value in move.details.items() if name != "tile"},
        "violations": [asdict(violation) for violation in move.violations],
        "doubts": list(move.doubts),
        "provisional": move.provisional,
        "taken_back": move.taken_back,
    }


def outcome(state: State) -> Event:
    """In a game joined late, nobody knows who started, and only the colour tells the winner."""
    if not (colours := state.details.get("colours")):
        return {"winners": state.winners}
    return {"winners": state.winners, "winning_colour": colours[state.winners[0]] if len(state.winners) == 1 else None}


def _coloured(move: Move, state: State) -> Event:
    colours = state.details.get("colours") or ()
    return shown(move) | ({"colour": colours[move.player]} if move.player < len(colours) else {})


def _gist(move: Move) -> object:
    rules = [violation.rule for violation in move.violations]
    what = move.details.get("uhp") or move.details.get("text") or move.details.get("turn")
    return move.player, move.points, move.taken_back, rules, what, bool(move.doubts)


class Teller:
    def __init__(self) -> None:
        self._told: dict[int, Move] = {}  # in the order of their `move` events, which is what `revise` counts
        self._calls = 0
        self._finished = False

    def news(self, state: State, time: float) -> Iterator[Event]:
        now, time = {move.id: move for move in state.moves}, round(time, 2)
        fresh = [move for move in state.moves if move.id not in self._told]
        totals = list(state.totals)
        for move in fresh:
            totals[move.player] -= move.points
        for index, told in enumerate(self._told.values()):
            move = self._told[told.id] = now.get(told.id) or replace(told, points=0, taken_back=True)
            if _gist(move) != _gist(told):
                yield {"event": "revise", "time": time, "move": index, **_coloured(move, state), "totals": list(totals)}
        for move in fresh:
            self._told[move.id] = move
            totals[move.player] += move.points
            yield {"event": "move", "time": move.time, "told": time, **_coloured(move, state), "totals": list(totals)}
        for call in state.details.get("calls", [])[self._calls :]:
            self._calls += 1
            yield {"event": "call", **call, "totals": totals}
        if state.finished and not self._finished:
            yield {"event": "result", "time": time, **outcome(state), "totals": totals}
        self._finished = state.finished


class Commentary:
    """The events of one follower, frame by frame."""

    def __init__(self, follower: Follower) -> None:
        self._follower, self._teller = follower, Teller()
        self._alert: Alert | None = None
        self._outage: Outage | None = None
        self._losses: list[str] = []
        self._time = 0.0
        self._latest: Frame | None = None

    def take(self, frame: Frame | Outage) -> tuple[list[Entry], list[Event]]:
        """What the frame has added to the follower's log, and what there is to tell."""
        events, outage = [], frame if isinstance(frame, Outage) else FROZEN if frame.frozen else None
        if outage != self._outage:
            self._outage = outage
            events.append({"event": "source", "alive": outage is None, **(asdict(outage) if outage else {})})
        if isinstance(frame, Outage):
            return [], events
        follower, self._time, self._latest = self._follower, round(frame.time, 2), frame
        if loss := frame.loss:
            self._losses.append(loss.code)
            events.append(_trouble(round(loss.start, 2), Alert(loss.code), loss.message))
        if entries := follower.feed(frame):
            follower.record(entries)
            events += self._teller.news(follower.state, frame.time)
        if (alert := follower.alert) != self._alert:
            self._alert = alert
            events.append(_trouble(self._time, alert) if alert else {"event": "recovered", "time": self._time})
        return entries, events

    def end(self) -> Iterator[Event]:
        follower = self._follower
        if self._latest and not self._latest.last:  # a source that is cut off may have shown a move just before
            follower.record(follower.feed(replace(self._latest, last=True)))
        yield from self._teller.news(state := follower.state, self._time)
        misgivings = list(dict.fromkeys([*follower.misgivings, *self._losses, *["unseen"] * bool(self._outage)]))
        if "no-game" in misgivings:
            yield _trouble(self._time, Alert("no-game", next(iter(follower.advice), None)))
        yield {
            "event": "end",
            "game": follower.setup.game,
            **({"mode": follower.setup.options.mode} if GAMES[follower.setup.game].has_modes else {}),
            "totals": state.totals,
            "finished": state.finished,
            **outcome(state),
            **state.details,
            "sure": not misgivings,
            "misgivings": misgivings,
        }


def _trouble(time: float, alert: Alert, message: str | None = None) -> Event:
    return {"event": "trouble", "time": time, **alert._asdict(), "message": message or alert.message}


def follow(
    frames: Iterable[Frame | Outage], follower: Follower, on_frame: Callable[[Frame, list[Entry]], None] | None = None
) -> Iterator[Event]:
    """The events of a source, down to its `end`. `on_frame` gets every frame, with the entries that it has added."""
    commentary = Commentary(follower)
    for frame in frames:
        entries, events = commentary.take(frame)
        if on_frame and isinstance(frame, Frame):
            on_frame(frame, entries)
        yield from events
    yield from commentary.end()
