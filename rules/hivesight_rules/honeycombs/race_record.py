"""The log of Worker Bee or a puzzle, where tiles move freely: each comb's score in each round, and who has finished.

A camera's `comb` entry is a change in one comb. A `score`, typed or photographed, is the last word on its round.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.honeycombs.scoring import best_total
from hivesight_rules.match.log import Entry, edits_in, in_order
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import Move, State, doubts_of
from hivesight_rules.violation import Violation

_NO_COMB: Entry = {"total": 0, "tiles": 0, "faults": [], "complete": False, "legal": False}


@dataclass
class _Round:
    combs: dict[int, Entry] = field(default_factory=dict)  # each as the camera last read it
    followed: Counter[int] = field(default_factory=Counter)  # the points of the camera's moves
    scores: dict[int, Move] = field(default_factory=dict)
    called: bool = False  # someone has finished clean

    def points(self, player: int) -> int | None:
        return self.scores[player].points if player in self.scores else self.followed.get(player)


class _Race:
    def __init__(self, setup: Setup, edits: dict[int, Entry]) -> None:
        self.setup, self.edits, self.racing = setup, edits, setup.options.mode is Mode.WORKER_BEE
        self.players = range(setup.players or 2 if self.racing else 1)
        self.rounds, self.filmed = defaultdict[int, _Round](_Round), 1  # the round that the camera is on
        self.moves, self.calls, self.latest = list[Move](), list[Entry](), dict[int, Entry]()

    def complete(self, number: int) -> bool:
        played = self.rounds.get(number, _Round())
        return played.called or len(played.scores) == len(self.players)

    def totals(self, last: int) -> list[int]:
        rounds = [each for number, each in self.rounds.items() if number <= last]
        return [sum(each.points(player) or 0 for each in rounds) for player in self.players]

    def ends_with(self, number: int) -> bool:
        return max(self.totals(number)) >= self.setup.target if self.setup.target else number >= self.setup.rounds

    def comb(self, number: int, entry: Entry) -> None:
        edit, seat = self.edits[number], entry["player"]
        broken_up = entry["tiles"] < self.rounds[self.filmed].combs.get(seat, _NO_COMB)["tiles"]
        while (broken_up or not self.rounds[self.filmed].combs) and self.complete(self.filmed):
            if self.ends_with(self.filmed):
                break
            self.filmed += 1
        played, gone = self.rounds[self.filmed], edit.get("struck", False)
        before, player = played.combs.get(seat, _NO_COMB), (entry | edit)["player"]
        points = entry["total"] - before["total"] if edit.get("points") is None else edit["points"]
        if not gone:
            if entry["complete"] and (not before["complete"] or (entry["legal"] and not before["legal"])):
                self.calls.append({"player": player, "clean": entry["legal"], "time": entry["time"]})
                played.called |= self.racing and entry["legal"] and self._was_built(entry, before)
            played.followed[player] += points
            played.combs[seat] = self.latest[seat] = entry
        faults = (Violation(rule, (), text) for rule, text in entry["faults"] if [rule, text] not in before["faults"])
        doubts = tuple(entry["doubts"]) * entry["complete"]
        details = {"tiles": entry["tiles"], "legal": entry["legal"], "round": self.filmed}
        move = Move(number, entry["time"], player, points, tuple(faults), doubts, bool(entry["doubts"]), False, details)
        if not gone:
            self._mend(move)
        self.moves.append(replace(move, points=0, taken_back=True) if gone else move)

    def _mend(self, move: Move) -> None:
        """What was wrong or unclear in a comb no longer matters once it is read as legal."""
        for at, old in enumerate(self.moves):
            same = (old.player, old.details["round"]) == (move.player, self.filmed)
            if same and ((old.violations and move.details["legal"]) or (old.provisional and not old.violations)):
                self.moves[at] = replace(old, details=old.details | {"mended": True})

    def _was_built(self, entry: Entry, before: Entry) -> bool:
        """A comb that was complete when first seen is left from another game, or from the last round."""
        return before is not _NO_COMB if self.filmed > 1 else bool(self.moves) and entry["time"] != self.moves[0].time

    def score(self, number: int, entry: Entry) -> None:
        """Of several for one side and round, the one that was entered, restored or corrected last counts."""
        now = entry | {name: value for name, value in self.edits[number].items() if value is not None}
        details = {name: now.get(name) for name in ("tiles", "legal", "round", "board")} | {"worth": now["points"]}
        faults = tuple(Violation(rule, (), text) for rule, text in now.get("faults", ()))
        doubts = doubts_of(now)
        player = now["player"] if self.racing else 0
        move = Move(number, entry.get("time", 0), player, now["points"], faults, doubts, details=details)
        self.moves.append(replace(move, points=0, taken_back=True) if now.get("struck") else move)
        if self.racing and not now.get("struck"):
            scores = self.rounds[now["round"]].scores
            scores[player] = max(scores.get(player, move), move, key=lambda m: self.edits[m.id].get("number", m.id))

    def _as_counted(self, move: Move, last: int) -> Move:
        """Leaves out a score that another has replaced, and any from after the game's end."""
        number = move.details["round"]
        if move.taken_back or self.rounds[number].scores.get(move.player, move) is move:
            why = "after-the-end" if number > last and not move.taken_back else None
        else:
            why = "replaced"
        return replace(move, points=0, taken_back=True, details=move.details | {"left_out": why}) if why else move

    def state(self) -> State:
        tiles = [self.latest.get(player, _NO_COMB)["tiles"] for player in self.players]
        details: Entry = {"tiles": tiles, "calls": self.calls}
        if not self.racing:
            best = _best([move for move in self.moves if "worth" in move.details and not move.taken_back])
            totals = [best[0]["points"]] if best else self.totals(1)
            return State(totals, self.moves, labels=self.latest, details=details | {"best": best})
        current = 1
        while self.complete(current) and not self.ends_with(current):
            current += 1
        finished = self.complete(current)
        last = current if finished else max([current, *self.rounds])
        moves = [self._as_counted(move, last) for move in self.moves]
        rounds = [[self.rounds[number].points(player) for player in self.players] for number in range(1, last + 1)]
        details |= {"round_due": None if finished else current, "round_points": rounds}
        return State(self.totals(last), moves, finished, labels=self.latest, details=details)


def _best(attempts: list[Move]) -> list[Entry]:
    """A puzzle's best total for each number of tiles, from the most tiles down."""
    tops = dict(sorted((move.details["tiles"] or 0, move.points) for move in attempts))
    return [{"tiles": n or None, "points": top, "possible": best_total(n) or None} for n, top in reversed(tops.items())]


def replay(setup: Setup, log: list[Entry]) -> State:
    race = _Race(setup, edits_in(log))
    for number, entry in in_order(log):
        if entry["kind"] == "comb":
            race.comb(number, entry)
        elif entry["kind"] == "score":
            race.score(number, entry)
    return race.state()
