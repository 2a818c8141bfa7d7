"""Tells what has changed in a game, as the events of `hivesight watch`."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any

from hivesight_rules.match.state import Move, State
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import FROZEN, Frame, Outage
from hivesight_vision.video.tracker import TROUBLES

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


def _gist(move: Move) -> object:
    rules = [violation.rule for violation in move.violations]
    return move.player, move.points, move.taken_back, rules, move.details.get("uhp"), bool(move.doubts)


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
                yield {"event": "revise", "time": time, "move": index, **shown(move), "totals": list(totals)}
        for move in fresh:
            self._told[move.id] = move
            totals[move.player] += move.points
            yield {"event": "move", "time": time, **shown(move), "totals": list(totals)}
        for call in state.details.get("calls", [])[self._calls :]:
            self._calls += 1
            yield {"event": "call", **call, "totals": totals}
        if state.finished and not self._finished:
            yield {"event": "result", "time": time, "winners": state.winners, "totals": totals}
        self._finished = state.finished


def follow(frames: Iterable[Frame | Outage], follower: Follower) -> Iterator[Event]:
    teller, outage, trouble = Teller(), None, None
    for frame in frames:
        if outage != (outage := frame if isinstance(frame, Outage) else FROZEN if frame.frozen else None):
            yield {"event": "source", "alive": outage is None, **(asdict(outage) if outage else {})}
        if isinstance(frame, Outage):
            continue
        if loss := frame.loss:
            yield {"event": "trouble", "time": round(loss.start, 2), "code": loss.code, "message": loss.message}
        if entries := follower.feed(frame.time, frame.pixels, frame.last):
            follower.record(entries)
            yield from teller.news(follower.state, frame.time)
        if trouble != (trouble := follower.trouble) and trouble:
            yield {"event": "trouble", "time": round(frame.time, 2), "code": trouble, "message": TROUBLES[trouble]}
    state = follower.state
    yield {
        "event": "end",
        "totals": state.totals,
        "finished": state.finished,
        "winners": state.winners,
        **state.details,
    }
