"""Frames in, log entries out: the one engine behind `watch` and `serve`."""

from hivesight_rules.games import GAMES
from hivesight_rules.match.replay import replay
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import Entry, State
from hivesight_vision.arrays import Array
from hivesight_vision.readers import tracker_of
from hivesight_vision.tiles.taught import UNTAUGHT, Taught
from hivesight_vision.video.gate import Gate
from hivesight_vision.video.tracker import Sight

_SECOND_LOOK = 0.2  # seconds
_MOST_SECOND_LOOKS = 2  # in a row: a table that stays unclear waits for its next change


class Follower:
    def __init__(self, setup: Setup, log: list[Entry] | None = None, taught: Taught | None = None) -> None:
        self.setup, self.log = setup, list(log or [])
        self.state = replay(setup, self.log)
        self.sight, self.looks = Sight(), 0
        self._taught, self._tracker = taught, tracker_of(GAMES[setup.game], setup.options, taught or UNTAUGHT)
        self._gate: Gate | None = None
        self._second_looks = 0

    @property
    def trouble(self) -> str | None:
        """What keeps the game from being followed, once second looks have not helped."""
        return None if 0 < self._second_looks <= _MOST_SECOND_LOOKS else self.sight.trouble

    def feed(self, time: float, frame: Array, last: bool = False) -> list[Entry]:
        """What a BGR frame shows to have happened. It counts once it is passed to `record`."""
        if self._gate is None or self._gate.shape != frame.shape:  # a phone may be turned on its side
            self._gate = Gate(frame.shape)
        if not (look := self._gate.feed(time, frame, last)):
            return []
        self.sight, self.looks = self._tracker.see(look, self.state, self.log), self.looks + 1
        if self.sight.radius:
            self._gate.watch(self.sight.groups, self.sight.radius, time)
        self._second_looks = (self._second_looks + 1) * self.sight.unsure
        if 0 < self._second_looks <= _MOST_SECOND_LOOKS:
            self._gate.look_again(time + _SECOND_LOOK)
        if not self.sight.unsure and (not look.blocked.any() or any(e["kind"] != "labels" for e in self.sight.entries)):
            self._gate.forget_hands()
        return [entry | {"time": round(time, 2)} for entry in self.sight.entries]

    def record(self, entries: list[Entry], state: State | None = None) -> None:
        """`state` is what the longer log comes to, where the caller has worked that out."""
        self.log = self.log + entries
        self.state = state or replay(self.setup, self.log)

    def afresh(self) -> "Follower":
        """One that knows the log, and nothing of the picture."""
        return Follower(self.setup, self.log, self._taught)
