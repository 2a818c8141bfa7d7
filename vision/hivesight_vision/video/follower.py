"""Frames in, log entries out: the one engine behind `watch` and `serve`."""

from dataclasses import replace

import numpy as np

from hivesight_rules.games import GAMES
from hivesight_rules.match.entries import Entry, Labels
from hivesight_rules.match.match import Match
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import State
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.readers import tracker_of
from hivesight_vision.recognition import recognise
from hivesight_vision.tiles.taught import UNTAUGHT, Taught
from hivesight_vision.video.alerts import Alert
from hivesight_vision.video.gate import Gate
from hivesight_vision.video.look import Look
from hivesight_vision.video.sources import Frame
from hivesight_vision.video.tracker import Finding

# Seconds before each further look at a table that stays unclear. After the last, it waits for its next change.
_AGAIN = (0.1, 0.2, 1, 2, 4, 8)
_SECOND_THOUGHTS = 1  # seconds in which those may settle a trouble before it is told
# So many changes of the table in a row with no move, over so many seconds, are more than setting up or tidying.
_FRUITLESS_LOOKS, _FRUITLESS_TIME = 8, 20
_ASK_WHICH = 3  # such changes between two tries at telling which game it is, each as dear as reading a photo
_SMALLEST_TILE = 50  # pixels from corner to corner, below which symbols are often misread


class Follower:
    def __init__(self, setup: Setup, log: list[Entry] | None = None, taught: Taught | None = None) -> None:
        self.setup, self.match = setup, Match(setup, log or [])  # the caller may put a longer match in its place
        self.finding, self.looks = Finding(), 0
        self.tile_size = 0.0  # pixels from corner to corner, once a tile has been seen
        self.alert: Alert | None = None  # what keeps the game from being followed, for as long as it does
        self._taught, self._tracker = taught, tracker_of(GAMES[setup.game], self.match.setup, taught or UNTAUGHT)
        self._gate: Gate | None = None
        self._trouble: Alert | None = None
        self._unclear_looks, self._tell_at = 0, 0.0
        self._fruitless, self._fruitless_from = 0, 0.0
        self._other_game: str | None = None
        self._held: object = None  # a time-lapse's latest picture, which comes several times

    @property
    def state(self) -> State:
        return self.match.state

    @property
    def advice(self) -> list[str]:
        """What is wrong with the picture now, as keys of `alerts.CAUSES`. The game may be followed all the same."""
        return (self._gate.quality.faults if self._gate else []) + ["small"] * (0 < self.tile_size < _SMALLEST_TILE)

    @property
    def misgivings(self) -> list[str]:
        """Why the record needs a human check, as keys of `alerts.TROUBLES` and `MISGIVINGS`. With none, it is sure."""
        moves, trouble = self.state.standing, self._trouble and self._trouble.code
        unmended = [move for move in moves if not move.details.get("mended")]
        found = {
            "no-game": not moves and not trouble,
            "unseen": not self.state.finished and (self.finding.unsure or bool(self._gate and self._gate.behind)),
            "joined": self.state.details.get("joined"),
            "doubts": any(move.doubts or move.provisional for move in unmended),
            "illegal": any(move.violations for move in unmended),
        }
        return ([trouble] if trouble else []) + [code for code, present in found.items() if present]

    def feed(self, frame: Frame) -> list[Entry]:
        """What a frame shows to have happened. It counts once it is passed to `record`."""
        time, last, printed = frame.time * frame.speed, frame.last, GAMES[self.setup.game].printed_board
        if self._gate is None or self._gate.shape != frame.picture.shape:  # a phone may be turned on its side
            self._gate = Gate(time, frame.picture, printed)
        # A time-lapse may skip a whole hand, and then a thin stroke is too little for the gate to notice.
        if frame.speed > 1 and frame.picture is not self._held and printed:
            self._held = frame.picture
            self._gate.look_again(time)
        if look := self._gate.feed(time, frame.picture, last, frame.smeared):
            look = replace(look, speed=frame.speed)
            self.finding, self.looks = self._tracker.see(look, self.match), self.looks + 1
            if last and self.finding.unsure and not self.finding.entries:  # no other frame will come for a second look
                self.finding = self._tracker.see(replace(look, knock=np.eye(3)), self.match)
            self._steer(self._gate, look)
            self._note_trouble(look)
        if self._trouble and self._trouble != self.alert and (last or time >= self._tell_at):
            self.alert = self._trouble
        found = self.finding.entries if look else []
        return [replace(entry, time=round(frame.time, 2)) if entry.time is None else entry for entry in found]

    def _steer(self, gate: Gate, look: Look) -> None:
        finding = self.finding
        self.tile_size = 2 * finding.radius or self.tile_size
        if finding.groups:
            gate.watch(finding.groups, finding.radius, finding.elsewhere)
        else:
            gate.search()
        if not finding.trouble and (finding.radius or not look.poor):
            gate.accept(look, finding.sets_focus)
        self._unclear_looks = (self._unclear_looks + 1) * finding.unsure
        if 0 < self._unclear_looks <= len(_AGAIN):
            gate.look_again(look.time + _AGAIN[self._unclear_looks - 1])

    def _unfollowed(self, look: Look) -> Alert | None:
        """The trouble with a table that keeps changing while no move is understood."""
        finding = self.finding
        if self.state.finished or not all(isinstance(entry, Labels) for entry in finding.entries):
            self._fruitless, self._other_game = 0, None
        elif look.clear and not finding.unsure and look.upheaval:
            self._fruitless, self._fruitless_from = (
                self._fruitless + 1,
                self._fruitless_from if self._fruitless else look.time,
            )
            if not self.state.moves and not finding.groups and self._fruitless % _ASK_WHICH == 0:
                game = recognise(open_photo(look.frame), self.setup.options.edition)
                self._other_game = game.name if game and game.name != self.setup.game else None
        if self._other_game:
            return Alert("wrong-game", self._other_game)
        lasting = self._fruitless >= _FRUITLESS_LOOKS and look.time - self._fruitless_from > _FRUITLESS_TIME
        return Alert("unfollowed") if lasting else None

    def _note_trouble(self, look: Look) -> None:
        finding, unfollowed = self.finding, self._unfollowed(look)
        trouble = Alert(finding.trouble, finding.cause) if finding.trouble and not self._other_game else unfollowed
        if trouble:
            if not self._trouble or self._trouble.code != trouble.code:
                self._tell_at = look.time + max(finding.grace, _SECOND_THOUGHTS * (finding.unsure and not look.poor))
            self._trouble = Alert(trouble.code, trouble.cause or next(iter(self.advice), None))
        elif not finding.unsure:
            self._trouble = self.alert = None
        else:
            self._trouble = self.alert

    def record(self, entries: list[Entry]) -> None:
        self.match = self.match.after(entries)

    def afresh(self) -> "Follower":
        """One that knows the log, and nothing of the picture."""
        return Follower(self.setup, self.match.log.entries, self._taught)
