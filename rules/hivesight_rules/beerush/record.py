"""The log of BeeRush, to its moves and its winner.

With a real deck only the strokes are known, and only what they show is judged. Where the phones are the deck, every
stroke and card goes through `RushGame`.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from hivesight_rules.beerush import game as deck
from hivesight_rules.beerush.change import between, detached
from hivesight_rules.beerush.sheet import Edge, Sheet
from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.entries import Entry, Json, doubts_of, either, to_json
from hivesight_rules.match.log import Log, Numbered
from hivesight_rules.match.record import Played, Replay, twin
from hivesight_rules.match.setup import Setup, colours_in
from hivesight_rules.match.state import Move, State
from hivesight_rules.violation import Violation
from hivesight_rules.wording import counted

_DETACHED = "A stroke must touch the player's own colour."
_MAYBE_DETACHED = "A new stroke touches none of its own colour, unless by one that has been erased since."
_OTHER_PEN = "It was another player's turn to draw."
_CARD_ACTIONS = {"give": "gave a card", "turn-up": "turned up a card", "swap": "swapped the cards", "look": "looked"}
_SHOWN = ("drawn", "erased", "signed", "action", "rival", "holder", "sources")
_RULES = {  # with no pen's name, which in a record is only a number
    "locked-side": "A side of a signed cell was erased.",
    "starting-stroke": "A starting stroke was erased.",
    "signature": "The signature in a locked cell was erased or changed.",
}


@dataclass(frozen=True, kw_only=True)
class Strokes(Entry):
    """What was drawn, erased and signed. Each mark has the player whose pen made it."""

    kind = "strokes"
    player: int
    drawn: tuple[tuple[Edge, int], ...]
    erased: tuple[Edge, ...]
    signed: tuple[tuple[Cell, int], ...]
    unsigned: tuple[Cell, ...] = ()
    colours: tuple[tuple[int, str], ...] = ()  # the pens that it showed first
    printed: tuple[tuple[Cell, str], ...] = ()


@dataclass(frozen=True, kw_only=True)
class Cards(Entry):
    """What a player did with the cards, where the phones are the deck."""

    kind = "cards"
    player: int
    action: str
    rival: int | None = None
    holder: int | None = None
    index: int | None = None
    sources: tuple[int, ...] | None = None


def card_of(card: deck.Card) -> Json:
    return {"does": card.step.name.lower(), "strokes": card.strokes}


def marked(sheet: Sheet, entry: Strokes, pens: dict[int, int]) -> Sheet:
    """The sheet after an entry's marks. Within a record a pen is named by its player's number."""
    strokes = {edge: pen for edge, pen in sheet.strokes.items() if edge not in entry.erased}
    strokes |= {edge: str(pens.get(player, player)) for edge, player in entry.drawn}
    signed = {cell: pen for cell, pen in sheet.signed.items() if cell not in entry.unsigned}
    signed |= {cell: str(pens.get(player, player)) for cell, player in entry.signed}
    return replace(sheet, strokes=strokes, signed=signed, starts=set(sheet.starts))


class RushReplay(Replay):
    """By the strokes alone."""

    def __init__(self, setup: Setup, log: Log) -> None:
        self.setup, self.edition, self._log = setup, setup.options.edition.rush, log
        entries = [(number, entry) for number, entry in log.in_order if isinstance(entry, Strokes | Cards)]
        standing = {number: entry for number, entry in entries if not log.edit(number).struck}
        marks = [entry for entry in standing.values() if isinstance(entry, Strokes)]
        self.colours, self._begun = colours_in(setup, (entry.colours for entry in marks)), bool(standing)
        movers = {number: either(log.edit(number).player, entry.player) for number, entry in entries}
        self.players = setup.players or max([2, *(player + 1 for player in (*movers.values(), *self.colours))])
        printed = next((each.printed for each in reversed(marks) if each.printed), ())
        self.sheet = Sheet(self.edition.board, printed=dict(printed))
        self.moves: dict[int, Move] = {}
        self.extra = [0] * self.players  # what a referee has added to moves' points
        self.begin(next((movers[number] for number in standing), setup.first))
        for number, entry in entries:
            self._move(number, entry)

    def copy(self) -> Self:
        return twin(self)

    def after(self, entries: list[Numbered]) -> Self | None:
        later = self.copy()
        for number, entry in entries:
            if isinstance(entry, Strokes | Cards):
                shows_more = isinstance(entry, Strokes) and (entry.colours or entry.printed)
                if shows_more or not self._begun or entry.player >= self.players:
                    return None
                later._move(number, entry)
        return later

    def _move(self, number: int, entry: Strokes | Cards) -> None:
        if isinstance(entry, Strokes) and not (entry.drawn or entry.erased or entry.signed or entry.unsigned):
            return  # its photo was corrected, and shows one move fewer
        edit, details = self._log.edit(number), {key: part for key, part in to_json(entry).items() if key in _SHOWN}
        move = Move(number, entry.time or 0, either(edit.player, entry.player), details=details)
        if edit.struck:
            move = replace(move, taken_back=True)
        else:
            before = self.totals()[move.player]
            move = self.moves[number] = replace(move, doubts=() if number in self._log.edits else doubts_of(entry))
            self.play(move, entry)
            earned = self.totals()[move.player] - before
            move = replace(self.moves[number], points=either(edit.points, earned))
            self.extra[move.player] += move.points - earned
        self.moves[number] = replace(move, details=move.details | {"text": _in_words(move.details)})

    def state(self) -> State:
        details, moves = {"colours": [self.colours.get(each) for each in range(self.players)]}, [*self.moves.values()]
        return State(self.totals(), moves, self.finished(), self.winners(), details=details, due=self.due)

    def begin(self, first: int) -> None:
        self.due: int | None = first

    def totals(self) -> list[int]:
        """The cells that each player has signed."""
        signed = Counter(self.sheet.signed.values())
        return [signed[str(player)] + self.extra[player] for player in range(self.players)]

    def winners(self) -> list[int]:
        return [int(pen) for pen in self.sheet.winners(self.edition.cells_to_win)]

    def finished(self) -> bool:
        return bool(self.winners())

    def drawn(self) -> Sheet:
        """What is on the paper."""
        return self.sheet

    def play(self, move: Move, entry: Strokes | Cards) -> None:
        if isinstance(entry, Cards):  # from before the match was changed to a real deck
            return
        before, after = self.sheet, marked(self.sheet, entry, {entry.player: move.player})
        change = between(before, after)
        fresh = Counter(pen for pen in change.drawn.values() if pen not in before.strokes.values())
        after.starts |= {edge for edge, pen in change.drawn.items() if fresh[pen] == 1}
        loose = detached(before, change)
        violations = [
            *(Violation("game-over", (), "The game is over."),) * self.finished(),
            *(replace(each, message=_RULES[each.rule]) for each in change.violations),
            *(Violation("not-touching", edge, _DETACHED) for edge in loose if not change.erased),
            *(each for each in after.violations(self.edition.cells_to_win) if set(each.cells) <= change.signed.keys()),
        ]
        doubts = move.doubts + (_MAYBE_DETACHED,) * bool(loose and change.erased)
        self.sheet, self.due = after, None  # the cards decide, and they lie face down
        self.moves[move.id] = replace(move, violations=tuple(violations), doubts=doubts)


class DeckReplay(RushReplay):
    """A mark that the rules do not allow is flagged, and waits: its card may be tapped a moment later."""

    def begin(self, first: int) -> None:
        pens = [str(player) for player in range(self.players)]
        self.game = deck.RushGame(self.edition, pens, Random(self.setup.seed), self.setup.clockwise, self.sheet.printed)
        self.game.due = self.game.actor = self.due = first
        self.sheet = self.game.sheet
        self.waiting: list[tuple[int, str | None, deck.Draw | deck.Erase]] = []  # each with its move and its pen
        self.looks: dict[int, Json] = {}  # what each player saw with their last action

    def copy(self) -> Self:
        later = twin(self)
        later.game = self.game.copy()
        later.sheet = later.game.sheet
        return later

    def finished(self) -> bool:
        return self.game.step is deck.Step.OVER

    def drawn(self) -> Sheet:
        sheet = self.sheet.copy()
        for _, pen, action in self.waiting:
            sheet.strokes = {edge: old for edge, old in sheet.strokes.items() if edge != action.edge}
            sheet.strokes |= {action.edge: pen} if pen else {}
        return sheet

    def _objection(self, pen: str | None, action: deck.Action) -> Violation | None:
        if pen not in (None, str(self.game.actor)) and not self.finished():
            return Violation("out-of-turn", getattr(action, "edge", ()), _OTHER_PEN)
        return self.game.objection(action)

    def play(self, move: Move, entry: Strokes | Cards) -> None:
        self.looks.pop(move.player, None)
        locked = set(self.sheet.signed)
        if isinstance(entry, Cards):
            self._cards(move, entry)
        else:
            for mark in self._marks(move, entry):
                # Putting a forbidden mark right is no move.
                undone = [each for each in self.waiting if each[2].edge == mark[2].edge]
                self.waiting = (
                    [each for each in self.waiting if each not in undone] if undone else [*self.waiting, mark]
                )
        touched = {number for number, _, _ in self.waiting}
        while ready := next((each for each in self.waiting if not self._objection(*each[1:])), None):
            self.waiting.remove(ready)
            self.game.play(ready[2])
        for number in touched:
            objections = [self._objection(pen, action) for its, pen, action in self.waiting if its == number]
            if number == move.id or not objections:
                self.moves[number] = replace(self.moves[number], violations=tuple(filter(None, objections)))
        signed = [[cell, int(pen)] for cell, pen in self.sheet.signed.items() if cell not in locked]
        self.moves[move.id] = replace(self.moves[move.id], details=self.moves[move.id].details | {"signed": signed})
        self.due = self.game.actor

    def _marks(self, move: Move, entry: Strokes) -> Iterator[tuple[int, str | None, deck.Draw | deck.Erase]]:
        yield from ((move.id, None, deck.Erase(edge)) for edge in entry.erased)
        for edge, player in entry.drawn:
            yield move.id, str(move.player if player == entry.player else player), deck.Draw(edge)

    def _cards(self, move: Move, entry: Cards) -> None:
        actions: dict[str, deck.Action] = {
            "give": deck.Give(entry.rival or 0),
            "turn-up": deck.TurnUp(entry.holder or 0, entry.index or 0),
            "swap": deck.Swap(entry.sources or ()),
            "look": deck.Look(),
        }
        if objection := self._objection(str(move.player), action := actions[entry.action]):
            self.moves[move.id] = replace(move, violations=(objection,))
            return
        if isinstance(action, deck.Look):
            table, top = self.game.in_sight()
            self.looks[move.player] = {
                "table": [list(map(card_of, cards)) for cards in table],
                "top": top and card_of(top),
            }
        elif isinstance(action, deck.TurnUp):
            card = card_of(self.game.cards[action.holder][action.index])
            self.moves[move.id] = replace(move, details=move.details | {"card": card})
        self.game.play(action)


def played(match: Played) -> RushReplay:
    assert isinstance(match.replay, RushReplay)
    return match.replay


def _in_words(details: Json) -> str:
    marks = (("drawn", "drew", "stroke"), ("erased", "erased", "stroke"), ("signed", "signed", "cell"))
    parts = [f"{verb} {counted(len(details[kind]), thing)}" for kind, verb, thing in marks if details.get(kind)]
    return ", ".join(filter(None, [_CARD_ACTIONS.get(details.get("action", "")), *parts])) or "erased a signature"
