"""What people do to a match. Each act returns the entries that it would add, and changes nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from hivesight_rules.codec import judge_again
from hivesight_rules.errors import BadRequestError, HivesightError, NotFoundError
from hivesight_rules.games import GAMES
from hivesight_rules.match.entries import (
    Adjust,
    Agreement,
    Edit,
    End,
    Entry,
    Json,
    Labels,
    Reinstate,
    Reread,
    Revert,
    Seat,
    Shot,
    changed_fields,
    from_json,
    patched,
    to_json,
)
from hivesight_rules.match.record import Played
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.stories import choices
from hivesight_rules.reading import Reading

MOST_POINTS = 100_000
TYPED_TOTAL = "Final score"  # the reason of the points that a result brings with it
_NO_MOVES = {"adjust": ("player", "points", "reason"), "end": ("winners",), "position": ()}  # what each has to correct
_UNEXPLAINED = "This move's photo was corrected, and no longer shows this move. Check it."


class Match(Played):
    @property
    def untouched(self) -> bool:
        """Whether it has no move, and nothing that a person did."""
        return not self.state.moves and not any(entry.is_act for entry in self.log.entries)

    def moved_on_from(self, version: int) -> bool:
        """Whether someone who saw that version has missed something. A tile's new label or a taken seat is nothing."""
        return version > self.version or not all(isinstance(e, Labels | Seat) for e in self.log.entries[version:])

    def _act(self, entries: Sequence[Entry], by: str = "hand") -> list[Entry]:
        """The entries as one act of a person, which one undo takes back."""
        for entry in entries:
            self._check(vars(entry))
        return [replace(entry, by=by, act=self.version if at else None) for at, entry in enumerate(entries)]

    def _check(self, fields: Json) -> None:
        players = self.setup.players or self.setup.seats[-1]
        for player in (fields.get("player") or 0, *(fields.get("winners") or ())):
            if not 0 <= player < players:
                raise BadRequestError(f"There is no player {player}: they count from 0 to {players - 1}.")
        if abs(fields.get("points") or 0) > MOST_POINTS:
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
        return self._act([replace(entry, before=before, time=time) for entry in self.record.enter(then, move)])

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
        return self._act(
            [replace(each, reading=name, shot=shot, before=before, time=time) for each in entries], "photo"
        )

    def reread(self, name: str, reading: Reading) -> list[Entry]:
        """Carries a photo's correction over to the entries that came from it."""
        changes, log = list[Entry](), self.log
        own = [number for number, entry in enumerate(log.in_force) if entry.reading == name]
        for first in dict.fromkeys(map(log.act_of, own)):
            numbers, fresh = [number for number in own if log.act_of(number) == first], list[Entry]()
            with suppress(HivesightError):
                fresh = self.record.reread(self, first, self.judged(reading), log[first].shot or Shot())
            if fresh and any(log.entries[number].rivals and not log[number].rivals for number in numbers):
                fresh = _as_answered(fresh, [log[number] for number in numbers])
            # A photo may tell on any number of other tiles, in labels of their own at its end.
            fresh += [Labels(tiles=())] * (len(numbers) - len(fresh) == 1)
            fresh = fresh[: len(numbers)] if all(isinstance(each, Labels) for each in fresh[len(numbers) :]) else fresh
            if [entry.kind for entry in fresh] != [log[number].kind for number in numbers]:
                fresh = [replace(log[number], doubt=_UNEXPLAINED) for number in numbers]
            for number, entry in zip(numbers, fresh, strict=True):
                changes += (
                    [Reread(entry=number, fields=fields)] if (fields := changed_fields(log[number], entry)) else []
                )
        return changes

    def answers(self, number: int) -> list[list[Entry]]:
        """For each choice of a question, the act that says it is the truth. The first is the order as it stands."""
        if number not in self.questions:
            raise NotFoundError("There is no open question about that move.")
        ways = choices([self.log[at] for at in range(number, self.version)])
        return [self._act(self.record.answer(self, number, one)) for one in ways]

    def answer(self, number: int, choice: int) -> list[Entry]:
        answers = self.answers(number)
        if not 0 <= choice < len(answers):
            raise BadRequestError(f"There is no choice {choice}: they count from 0 to {len(answers) - 1}.")
        return answers[choice]

    def _as_it_stands(self, number: int) -> tuple[Json, set[str]]:
        """An entry's fields, and those that it has to correct."""
        if move := next((move for move in self.state.moves if move.id == number >= 0), None):
            return {"player": move.player, "points": move.points, **move.details}, {*self.record.editable, "seen"}
        if not 0 <= number < self.version or (entry := self.log[number]).kind not in _NO_MOVES:
            raise NotFoundError("There is no such move.")
        return vars(entry) | self.log.edit(number).changes, set(_NO_MOVES[entry.kind])

    def _refuse_if_revealing(self, number: int | None) -> None:
        if self._reveals(number):
            raise BadRequestError("The cards have been seen, so that cannot be taken back.", reason="cards-seen")

    def _reveals(self, number: int | None) -> bool:
        move = next((move for move in reversed(self.state.standing) if move.id == number), None)
        return move is not None and self.record.reveals(move)

    def edit(self, number: int, changes: Json, reset: bool = False) -> list[Entry]:
        """Corrects a move, added points or a result in place. None gives a field back to the rules, `reset` all."""
        editable = self._as_it_stands(number)[1]
        if foreign := changes.keys() - editable - {"struck"}:
            raise BadRequestError(f"This entry has no '{min(foreign)}' to change.")
        changes = (dict.fromkeys(sorted({*editable, "struck"} - {"seen"})) if reset else {}) | changes
        if changes.keys() - {"seen"}:
            self._refuse_if_revealing(number)
        self._check(changes)
        given_back = [name for name, value in changes.items() if value is None]
        edits = self.record.correct(self, from_json(Edit, changes | {"move": number, "reset": given_back}))
        return self._act([self._with_old_values(edit) for edit in edits])

    def _with_old_values(self, edit: Edit) -> Edit:
        now = self._as_it_stands(edit.move)[0]
        return replace(edit, was=to_json({name: now[name] for name in (*edit.changes, *edit.reset) if name in now}))

    def adjust(self, player: int, points: int, reason: str = "") -> list[Entry]:
        return self._act([Adjust(player=player, points=points, reason=reason)])

    def end(self, winners: Sequence[int] | None = None, totals: Sequence[int] = ()) -> list[Entry]:
        """Ends it as it stands, or overrules its result. Only an empty list takes an earlier overruling back.

        Typed `totals` become points added by hand, so that the record shows them as such.
        """
        if self.setup.walkover is not None:
            raise BadRequestError("This game is forfeited. Take that back first.", reason="forfeited")
        if winners is None and self.state.ending:
            winners = self.state.ending.winners
        typed = enumerate(new - old for new, old in zip(totals, self.state.totals, strict=False))
        added = [Adjust(player=side, points=points, reason=TYPED_TOTAL) for side, points in typed if points]
        return self._act([*added, End(winners=tuple(sorted(set(winners))) if winners else None)])

    @property
    def declared(self) -> list[int]:
        """The endings that people have given and not withdrawn. The last overrules the others."""
        log = self.log
        return [n for n, entry in enumerate(log.in_force) if isinstance(entry, End) and not log.edit(n).struck]

    def withdraw(self) -> list[Entry]:
        """Strikes out every ending, so that no earlier one comes back, and the totals that were typed with them."""
        acts = set(map(self.log.act_of, self.declared))
        typed = [each.id for each in self.state.adjustments if not each.struck and self.log.act_of(each.id) in acts]
        return self._act([Edit(move=number, struck=True) for number in (*reversed(self.declared), *typed)])

    def change(self, changes: Json, readings: dict[str, Reading]) -> list[Entry]:
        """Changes the setup. The photos among `readings`, by name, are judged anew."""
        old, new = self.setup, self.setup.changed(changes)
        recounted = new.players != old.players and (old.players or (new.players or 0) < len(self.state.totals))
        if (recounted or _fixed(new) != _fixed(old)) and (self.state.standing or new.game != old.game):
            raise BadRequestError("The mode and the number of sides are fixed once a match has moves.", reason="fixed")
        was = {name: (old.stored or old.as_json()).get(name) for name in changes}
        entries = self._act([Agreement(fields=changes, was=was)])
        changed = self.after(entries)
        if changed.record.photo_options(new) != self.record.photo_options(old):
            entries += [replace(e, act=self.version) for each in readings.items() for e in changed.reread(*each)]
        return entries

    @property
    def _last_act(self) -> int | None:
        log = self.log
        return next((n for n in reversed(range(len(log))) if log.entries[n].is_act and n not in log.undone), None)

    @property
    def undoable(self) -> int | None:
        """The last act of a person that is in force. What a camera saw is struck out, never undone."""
        return None if self._reveals(last := self._last_act) else last

    @property
    def redoable(self) -> int | None:
        """The act that was undone last, unless a person has done something else since."""
        act, at = next(reversed(self.log.undone.items()), (None, self.version))
        return None if any(entry.is_act for entry in self.log.entries[at:]) else act

    def undo(self) -> list[Entry]:
        self._refuse_if_revealing(self._last_act)
        if (number := self.undoable) is None:
            raise BadRequestError("There is nothing to undo.")
        return [Revert(entry=number)]

    def redo(self) -> list[Entry]:
        if (number := self.redoable) is None:
            raise BadRequestError("There is nothing to redo.")
        return [Reinstate(entry=number)]


def _as_answered(fresh: list[Entry], stored: list[Entry]) -> list[Entry]:
    """A corrected photo asks its question again, and gets the answer that it had."""
    at = next((at for at, entry in enumerate(fresh) if entry.rivals), 0)
    answered = ([*fresh[:at], *map(patched, fresh[at:], one), *fresh[at + len(one) :]] for one in choices(fresh[at:]))
    return min(answered, key=lambda entries: sum(map(len, map(changed_fields, stored, entries))))


def _fixed(setup: Setup) -> object:
    return setup.game, setup.options.mode, setup.options.edition, setup.deck, setup.clockwise
