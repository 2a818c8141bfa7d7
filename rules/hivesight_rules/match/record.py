"""What a match asks of its game, and what it shows its game of itself."""

from collections.abc import Collection, Iterable
from copy import copy
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from hivesight_rules.errors import ConflictError, IllegalMoveError, NotFoundError
from hivesight_rules.games import GAMES
from hivesight_rules.match.entries import (
    AT_TABLE,
    Adjust,
    Agreement,
    Edit,
    End,
    Entry,
    Json,
    Reread,
    Shot,
    Source,
    Void,
    either,
    entries_from,
)
from hivesight_rules.match.log import Log, Numbered, only_add
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import Adjustment, Ending, Move, Outcome, State, leaders
from hivesight_rules.options import Options
from hivesight_rules.reading import Reading
from hivesight_rules.violation import Violation

T = TypeVar("T")
_ON_EARLIER_MOVES = ("edit", "setup", "labels", "lift", "undo")  # kinds of entry


class WhichTileError(ConflictError):
    """What was played cannot be told from the photo."""

    code = "which-tile"


class NothingMovedError(WhichTileError):
    def __init__(self, message: str) -> None:
        super().__init__(message, reason="nothing-moved")


def refusal(violation: Violation) -> IllegalMoveError:
    """For a move that was typed or tapped, and is against the rules."""
    return IllegalMoveError(violation.message, rule=violation.rule, cells=violation.cells)


def twin(thing: T) -> T:
    """A copy with lists, dictionaries and sets of its own. What those hold is shared."""
    other = copy(thing)
    vars(other).update({name: copy(part) for name, part in vars(thing).items() if isinstance(part, list | dict | set)})
    return other


class Award(NamedTuple):
    """Points that are no move's own."""

    move: int  # that brought them about
    player: int
    points: int
    text: str


class Replay(Protocol):
    """A game's log, folded. Once it is made it is never changed, so several matches and threads may hold it."""

    def after(self, entries: list[Numbered]) -> Self | None:
        """A copy that has also played these, which only add. None where they bear on earlier moves."""
        return None

    def state(self) -> State:
        """The moves and totals, before any points that were added by hand and any result that was declared."""


class Record(Protocol):
    kinds: tuple[type[Entry], ...]  # of the game's own entries
    move_type: type  # the dataclass of a move that is typed or tapped
    editable: Collection[str]  # the fields of a move that can be corrected

    def replay(self, setup: Setup, log: Log) -> Replay: ...

    def enter(self, match: "Played", move: Any) -> list[Entry]:
        """The entries for one of `move_type`."""

    def from_photo(self, match: "Played", reading: Reading, shot: Shot) -> list[Entry]:
        """The entries for what a photo shows to have happened."""

    def reread(self, match: "Played", first: int, reading: Reading, shot: Shot) -> list[Entry]:
        """The same for a corrected photo, whose entries begin at number `first`."""
        return self.from_photo(match.until(first), reading, shot)

    def correct(self, match: "Played", edit: Edit) -> list[Edit]:
        """The edits that carry out the one that is asked for."""
        return [edit]

    def answer(self, match: "Played", first: int, choice: list[Json]) -> list[Entry]:
        """The entries that carry out one of `stories.choices`, for the question at that entry."""
        return [Reread(entry=number, fields=fields) for number, fields in enumerate(choice, first)]

    def reveals(self, move: Move) -> bool:
        """Whether it showed a secret. Nobody can forget that, so it can be neither undone nor changed."""
        return False

    def describe(self, move: Move) -> str:
        """What was played, for a spreadsheet."""
        return move.details.get("text", "")

    def gist(self, state: State) -> object:
        """What must differ between two orders of play for a question to be worth asking."""
        return *state.totals, *((move.player, self.describe(move)) for move in state.standing)

    def awards(self, match: "Played") -> list[Award]:
        return []

    def photo_options(self, setup: Setup) -> Json:
        """What every photo of the match is judged by, as `judge_again` takes it."""
        return {}

    def board(self, match: "Played") -> list[Json]:
        """What lies on each cell, to be drawn."""
        cells = []
        for cell, stack in match.state.table.items():
            top = match.state.labels.get(stack[-1])
            face = top and ({"piece": top.piece} if top.piece else {"edges": top.edges, "power": top.power})
            cells.append({"cell": cell, "height": len(stack)} | (face or {}))
        return cells

    def choices(self, match: "Played") -> Json:
        """What a page needs in order to offer the next move."""
        return {}

    def secrets(self, match: "Played", player: int) -> Json:
        """What only this player may see."""
        return {}


def record_of(game: str, options: Options) -> Record:
    return import_module(GAMES[game].records).record(options)


class Played:
    """A setup and a log, and what they come to. It is never changed: `after` gives the match that has gone on."""

    def __init__(self, agreed: Setup, log: Log | Iterable[Entry] = ()) -> None:
        self.agreed, self.log = agreed, log if isinstance(log, Log) else Log(log)
        changes = [entry.fields for entry in self.log.in_force if isinstance(entry, Agreement)]
        self.setup = agreed.changed({k: v for each in changes for k, v in each.items()}) if changes else agreed
        self.record = record_of(self.setup.game, self.setup.options)

    @property
    def version(self) -> int:
        return len(self.log)

    def parse(self, stored: Iterable[Json]) -> list[Entry]:
        return entries_from(stored, self.record.kinds)

    @cached_property
    def replay(self) -> Replay:
        return self.record.replay(self.setup, self.log)

    def after(self, entries: list[Entry]) -> Self:
        """The replay so far is kept, and starts over only after a correction."""
        if not entries:
            return self
        longer = type(self)(self.agreed, self.log.after(entries))
        kept = "replay" in vars(self) and only_add(entries) and self.replay.after([*enumerate(entries, self.version)])
        if kept:
            vars(longer)["replay"] = kept
        return longer

    def until(self, number: int) -> Self:
        """As it stood just before that entry in the order of play, with every correction made since."""
        if number >= self.version:
            raise NotFoundError("There is no such move.")
        order, entries = [each for each, _ in self.log.in_order], list(self.log.in_force)
        for later in order[order.index(number) :]:
            if entries[later].kind not in _ON_EARLIER_MOVES:
                entries[later] = Void(before=entries[later].before)
        return type(self)(replace(self.agreed, walkover=None), entries)

    @cached_property
    def state(self) -> State:
        state = self.replay.state()
        totals, adjustments, ending = list(state.totals), [], None
        for number, entry in enumerate(self.log.in_force):
            if isinstance(entry, Adjust):
                edit = self.log.edit(number)
                player, points = either(edit.player, entry.player), either(edit.points, entry.points)
                reason, struck = either(edit.reason, entry.reason), bool(edit.struck)
                adjustments.append(Adjustment(number, player, points, reason, struck))
                totals += [0] * (player + 1 - len(totals))
                totals[player] += points * (not struck)
            elif isinstance(entry, End) and not (edit := self.log.edit(number)).struck:
                named = either(edit.winners, entry.winners)
                ending = Ending(number, None if named is None else list(named))
        finished = state.finished or ending is not None
        winners = ((ending and ending.winners) or state.winners or leaders(totals)) if finished else []
        if self.setup.walkover:
            finished, winners = True, list(self.setup.walkover)
        due = None if finished else state.due
        return replace(
            state, totals=totals, finished=finished, winners=winners, due=due, adjustments=adjustments, ending=ending
        )

    @cached_property
    def outcome(self) -> Outcome:
        state, setup, entries = self.state, self.setup, self.log.in_force
        acts = (entry for entry in reversed(entries) if entry.is_act and not isinstance(entry, Void))
        deciding = entries[state.ending.id] if state.ending else next(acts, None) if state.finished else None
        return Outcome(
            version=self.version,
            name=setup.name,
            mode=setup.options.mode if GAMES[setup.game].has_modes else None,
            sides=[list(side) for side in setup.sides],
            totals=state.totals,
            finished=state.finished,
            winners=state.winners,
            begun=bool(state.moves or state.ending),
            declared=state.ending is not None,
            at_table=deciding is not None and deciding.by == AT_TABLE,
            imported=Source in set(map(type, self.log.entries)),
        )

    @property
    def questions(self) -> list[int]:
        """The moves from which on the order of play is a guess that matters."""
        return [move.id for move in self.state.standing if move.doubts and self.log[move.entry].rivals]

    @property
    def alerts(self) -> list[int]:
        """The moves that someone should look at, and has not yet."""
        odd = (move.id for move in self.state.standing if not move.implied and (move.violations or move.doubts))
        return [number for number in odd if not self.log.edit(number).seen]
