"""A match: its setup and its log. Each act returns the entries that it would add, and changes nothing."""

from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from typing import Any

from hivesight_rules.codec import judge_again
from hivesight_rules.errors import BadRequestError, HivesightError, NotFoundError
from hivesight_rules.games import GAMES
from hivesight_rules.match.log import VOID, Entry, edits_in, in_force, in_order, reverted, voided
from hivesight_rules.match.record import Record, Shot
from hivesight_rules.match.replay import replay
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import State
from hivesight_rules.reading import Reading

MOST_POINTS = 100_000
_RULINGS = {"adjust": ("player", "points", "reason"), "end": ("winners",)}  # each with what can be corrected in it
_ACTS = ("edit", *_RULINGS)  # a person's, even where they do not say so
_UNEXPLAINED = "This move's photo was corrected, and no longer shows this move. Check it."


class Match:
    def __init__(self, agreed: Setup, log: list[Entry] | None = None) -> None:
        self.agreed, self.log = agreed, log or []
        self.setup = agreed.after(self.log)
        self.record: Record = GAMES[self.setup.game].record(self.setup.options)

    @property
    def version(self) -> int:
        return len(self.log)

    @cached_property
    def state(self) -> State:
        return replay(self.agreed, self.log)

    @property
    def untouched(self) -> bool:
        """Whether it has no move, and nothing that a person did."""
        return not self.state.moves and not any(map(_is_act, self.log))

    def moved_on_from(self, version: int) -> bool:
        """Whether someone who saw that version has missed something. A tile's new label or a taken seat is nothing."""
        return version > self.version or any(entry["kind"] not in ("labels", "seat") for entry in self.log[version:])

    def after(self, entries: list[Entry]) -> "Match":
        return Match(self.agreed, self.log + entries)

    def until(self, number: int) -> "Match":
        """As it stood just before that entry in the order of play, with every correction made since."""
        if number >= self.version:
            raise NotFoundError("There is no such move.")
        order = [each for each, _ in in_order(self.log)]
        later = set(order[order.index(number) :])
        log = in_force(self.log)
        kept = ("edit", "setup", "labels", "lift", "undo")  # these speak of earlier moves
        return Match(self.agreed, [e if n not in later or e["kind"] in kept else voided(e) for n, e in enumerate(log)])

    def _act(self, entries: list[Entry], **marks: Any) -> list[Entry]:
        """The entries as one act of a person, which one undo takes back."""
        marks = {"by": "hand"} | {name: value for name, value in marks.items() if value is not None}
        for entry in entries:
            self._check(entry)
        return [entry | marks | ({"with": self.version} if at else {}) for at, entry in enumerate(entries)]

    def _check(self, entry: Entry) -> None:
        players = self.setup.players or self.record.seats(self.setup)[-1]
        for player in (entry.get("player") or 0, *(entry.get("winners") or ())):
            if not 0 <= player < players:
                raise BadRequestError(f"There is no player {player}: they count from 0 to {players - 1}.")
        if abs(entry.get("points") or 0) > MOST_POINTS:
            raise BadRequestError(f"Points must lie within {MOST_POINTS:,} of 0.")

    def _at(self, before: int | None) -> tuple["Match", float]:
        """The match where a new move would go, and the time on the camera's clock there."""
        if before is not None and (before < 0 or all(move.id != before for move in self.state.moves)):
            raise NotFoundError("There is no such move to insert another before.")
        then = self if before is None else self.until(before)
        return then, max((move.time for move in then.state.moves), default=0)

    def enter(self, move: object, before: int | None = None) -> list[Entry]:
        """A move that was typed or tapped, of the record's `move_type`."""
        self._check(vars(move))
        then, time = self._at(before)
        return self._act(self.record.enter(then, move), before=before, time=time)

    def judged(self, reading: Reading) -> Reading:
        """A photo's reading under this match's options."""
        if reading.game != self.setup.game:
            ours, its = GAMES[self.setup.game].title, GAMES[reading.game].title
            raise BadRequestError(f"This is a match of {ours}, and that is a reading of {its}.")
        return judge_again(reading.to_dict(), **self.record.photo_options(self.setup))

    def photograph(self, reading: Reading, name: str | None, shot: Shot, before: int | None = None) -> list[Entry]:
        """What a photo shows. Its entries keep the reading's `name`, so that they can follow its corrections."""
        for player in (shot.player, *shot.owners):
            self._check({"player": player})
        then, time = self._at(before)
        entries = self.record.from_photo(then, self.judged(reading), shot)
        said = {field: value for field, value in asdict(shot).items() if value != getattr(Shot, field)}
        return self._act(entries, by="photo", reading=name, shot=said, before=before, time=time)

    def reread(self, name: str, reading: Reading) -> list[Entry]:
        """Carries a photo's correction over to the entries that came from it."""
        log, changes = in_force(self.log), []
        photos = [n for n, entry in enumerate(log) if entry.get("reading") == name and entry.get("with", n) == n]
        for first in photos:
            numbers = [n for n, entry in enumerate(log) if entry.get("with", n) == first and "reading" in entry]
            fresh: list[Entry] = []
            with suppress(HivesightError):
                fresh = self.record.reread(self, first, self.judged(reading), Shot(**log[first].get("shot", {})))
            if [entry["kind"] for entry in fresh] != [log[number]["kind"] for number in numbers]:
                fresh = [{"doubt": _UNEXPLAINED}] * len(numbers)
            for number, entry in zip(numbers, fresh, strict=True):
                fields = {k: v for k, v in ({"doubt": None} | entry).items() if _plain(v) != _plain(log[number].get(k))}
                changes += [{"kind": "reread", "entry": number, "fields": fields}] * bool(fields)
        return changes

    def _editable(self, number: int) -> tuple[Any, set[str]]:
        """An entry as it stands, and the fields that it has to correct."""
        if move := next((move for move in self.state.moves if move.id == number >= 0), None):
            return {"player": move.player, "points": move.points, **move.details}, {*self.record.editable, "seen"}
        entry = in_force(self.log)[number] if 0 <= number < self.version else VOID
        if entry["kind"] not in (*_RULINGS, "position"):
            raise NotFoundError("There is no such move.")
        return entry | edits_in(self.log)[number], set(_RULINGS.get(entry["kind"], ()))

    def edit(self, number: int, changes: Entry, reset: bool = False) -> list[Entry]:
        """Corrects a move, added points or a result in place. None gives a field back to the rules, `reset` all."""
        now, editable = self._editable(number)
        if foreign := changes.keys() - editable - {"struck"}:
            raise BadRequestError(f"This entry has no '{min(foreign)}' to change.")
        changes = (dict.fromkeys(sorted({*editable, "struck"} - {"seen"})) if reset else {}) | changes
        was = {name: now.get(name) for name in changes if name in now}
        return self._act([{"kind": "edit", "move": number, **self.record.correct(self, number, changes), "was": was}])

    def adjust(self, player: int, points: int, reason: str = "") -> list[Entry]:
        return self._act([{"kind": "adjust", "player": player, "points": points, "reason": reason}])

    def end(self, winners: list[int] | None = None) -> list[Entry]:
        """Ends it as it stands, or overrules its result. Only an empty list takes an earlier overruling back."""
        if winners is None and self.state.ending:
            winners = self.state.ending.winners
        return self._act([{"kind": "end", "winners": sorted(set(winners)) if winners else None}])

    def keeping_result(self, entries: list[Entry]) -> list[Entry]:
        """A correction, and with it an ending if it would otherwise reopen a game whose players have left."""
        corrects_a_move = entries and entries[0]["kind"] == "edit" and self.log[entries[0]["move"]]["kind"] != "end"
        if not (corrects_a_move and self.state.finished) or (now := self.after(entries).state).finished:
            return entries
        winners = None if any(now.totals) else self.state.winners
        return [*entries, {"kind": "end", "winners": winners, "by": "hand", "with": self.version}]

    def change(self, changes: Entry, readings: dict[str, Reading]) -> list[Entry]:
        """Changes the setup. The photos among `readings`, by name, are judged anew."""
        old, new = self.setup, self.setup.changed(changes)
        recounted = new.players != old.players and (old.players or (new.players or 0) < len(self.state.totals))
        if (recounted or _fixed(new) != _fixed(old)) and (self.state.standing or new.game != old.game):
            raise BadRequestError("The mode and the number of sides are fixed once a match has moves.", reason="fixed")
        was = {name: (old.stored or old.as_json()).get(name) for name in changes}
        entries = self._act([{"kind": "setup", "fields": changes, "was": was}])
        changed = self.after(entries)
        if changed.record.photo_options(new) != self.record.photo_options(old):
            entries += [e | {"with": self.version} for each in readings.items() for e in changed.reread(*each)]
        return entries

    @cached_property
    def undoable(self) -> int | None:
        """The last act of a person that is in force, or the camera's last move if that came later."""
        log = in_force(self.log)
        acts = (n for n, entry in enumerate(self.log) if _is_act(entry) and log[n]["kind"] != "void")
        seen = (move.id for move in self.state.standing if move.id >= 0 and "by" not in self.log[move.id])
        return max((*acts, *seen), default=None)

    @cached_property
    def redoable(self) -> int | None:
        """The act that was undone last, unless a person has done something else since."""
        last_act = max((n for n, entry in enumerate(self.log) if _is_act(entry)), default=-1)
        return next((act for act, at in reversed(reverted(self.log).items()) if at > last_act), None)

    def undo(self) -> list[Entry]:
        if (number := self.undoable) is None:
            raise BadRequestError("There is nothing to undo.")
        return [{"kind": "revert", "entry": number, "strike": not _is_act(self.log[number])}]

    def redo(self) -> list[Entry]:
        if self.redoable is None:
            raise BadRequestError("There is nothing to redo.")
        return [{"kind": "reinstate", "entry": self.redoable}]


def _fixed(setup: Setup) -> object:
    return setup.game, setup.options.mode, setup.options.edition, setup.deck, setup.clockwise


def _is_act(entry: Entry) -> bool:
    return ("by" in entry or entry["kind"] in _ACTS) and "with" not in entry


def _plain(value: Any) -> Any:
    """As JSON gives it back, with lists for tuples."""
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value
