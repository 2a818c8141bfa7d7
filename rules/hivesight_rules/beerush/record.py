"""The log of BeeRush, to its moves and its winner.

With a real deck only the strokes are known, and only what they show is judged. Where the phones are the deck, every
stroke and card goes through `RushGame`.
"""

from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from random import Random

from hivesight_rules.beerush import game as deck
from hivesight_rules.beerush.change import between, detached
from hivesight_rules.beerush.sheet import Edge, Sheet
from hivesight_rules.match.log import Entry, edits_in, in_order
from hivesight_rules.match.setup import Setup, colours_in
from hivesight_rules.match.state import Move, State, cell_of, doubts_of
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


def edge_of(cells: list[list[int]]) -> Edge:
    first, second = sorted(map(cell_of, cells))
    return first, second


def card_of(card: deck.Card) -> Entry:
    return {"does": card.step.name.lower(), "strokes": card.strokes}


def _marked(sheet: Sheet, entry: Entry, pens: dict[int, int]) -> Sheet:
    """The sheet after an entry's marks. Within a record a pen is named by its player's number."""
    erased = set(map(edge_of, entry["erased"]))
    strokes = {edge: pen for edge, pen in sheet.strokes.items() if edge not in erased}
    strokes |= {edge_of(edge): str(pens.get(player, player)) for edge, player in entry["drawn"]}
    signed = {cell: pen for cell, pen in sheet.signed.items() if cell not in map(cell_of, entry.get("unsigned", ()))}
    signed |= {cell_of(cell): str(pens.get(player, player)) for cell, player in entry["signed"]}
    return replace(sheet, strokes=strokes, signed=signed, starts=set(sheet.starts))


class Replay:
    """By the strokes alone."""

    def __init__(self, setup: Setup, log: list[Entry]) -> None:
        self.setup, self.edition, edits = setup, setup.options.edition.rush, edits_in(log)
        entries = [(number, entry) for number, entry in in_order(log) if entry["kind"] in ("strokes", "cards")]
        standing = [entry for number, entry in entries if not edits[number].get("struck")]
        self.colours = colours_in(setup, standing)
        movers = {number: (entry | edits[number])["player"] for number, entry in entries}
        self.players = setup.players or max([2, *(player + 1 for player in (*movers.values(), *self.colours))])
        printed = next((entry["printed"] for entry in standing if entry.get("printed")), ())
        self.sheet = Sheet(self.edition.board, printed={cell_of(cell): colour for cell, colour in printed})
        self.moves: dict[int, Move] = {}
        self.extra = [0] * self.players  # what a referee has added to moves' points
        self.begin(next((movers[number] for number in movers if not edits[number].get("struck")), setup.first))
        for number, entry in entries:
            self._move(number, entry, edits[number])

    def _move(self, number: int, entry: Entry, edit: Entry) -> None:
        details = {name: entry[name] for name in _SHOWN if name in entry}
        move = Move(number, entry.get("time", 0), (entry | edit)["player"], details=details)
        if edit.get("struck"):
            self.moves[number] = replace(move, taken_back=True)
            return
        before = self.totals()[move.player]
        move = self.moves[number] = replace(move, doubts=() if edit else doubts_of(entry))
        self.play(move, entry)
        earned = self.totals()[move.player] - before
        points = earned if edit.get("points") is None else edit["points"]
        self.extra[move.player] += points - earned
        self.moves[number] = replace(self.moves[number], points=points)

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

    def play(self, move: Move, entry: Entry) -> None:
        before, after = self.sheet, _marked(self.sheet, entry, {entry["player"]: move.player})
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


class DeckReplay(Replay):
    """A mark that the rules do not allow is flagged, and waits: its card may be tapped a moment later."""

    def begin(self, first: int) -> None:
        pens = [str(player) for player in range(self.players)]
        self.game = deck.RushGame(self.edition, pens, Random(self.setup.seed), self.setup.clockwise, self.sheet.printed)
        self.game.due = self.game.actor = self.due = first
        self.sheet = self.game.sheet
        self.waiting: list[tuple[int, str | None, deck.Draw | deck.Erase]] = []  # each with its move and its pen
        self.looks: dict[int, Entry] = {}  # what each player saw with their last action

    def finished(self) -> bool:
        return self.game.step is deck.Step.OVER

    def drawn(self) -> Sheet:
        sheet = deepcopy(self.sheet)
        for _, pen, action in self.waiting:
            sheet.strokes = {edge: old for edge, old in sheet.strokes.items() if edge != action.edge}
            sheet.strokes |= {action.edge: pen} if pen else {}
        return sheet

    def _objection(self, pen: str | None, action: deck.Action) -> Violation | None:
        if pen not in (None, str(self.game.actor)) and not self.finished():
            return Violation("out-of-turn", getattr(action, "edge", ()), _OTHER_PEN)
        return self.game.objection(action)

    def play(self, move: Move, entry: Entry) -> None:
        self.looks.pop(move.player, None)
        locked = set(self.sheet.signed)
        if entry["kind"] == "cards":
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

    def _marks(self, move: Move, entry: Entry) -> Iterator[tuple[int, str | None, deck.Draw | deck.Erase]]:
        yield from ((move.id, None, deck.Erase(edge_of(edge))) for edge in entry["erased"])
        for edge, player in entry["drawn"]:
            yield move.id, str(move.player if player == entry["player"] else player), deck.Draw(edge_of(edge))

    def _cards(self, move: Move, entry: Entry) -> None:
        actions: dict[str, deck.Action] = {
            "give": deck.Give(entry.get("rival", 0)),
            "turn-up": deck.TurnUp(entry.get("holder", 0), entry.get("index", 0)),
            "swap": deck.Swap(tuple(entry.get("sources", ()))),
            "look": deck.Look(),
        }
        if objection := self._objection(str(move.player), action := actions[entry["action"]]):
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


def played(setup: Setup, log: list[Entry]) -> Replay:
    return (DeckReplay if setup.deck else Replay)(setup, log)


def _in_words(details: Entry) -> str:
    marks = (("drawn", "drew", "stroke"), ("erased", "erased", "stroke"), ("signed", "signed", "cell"))
    parts = [f"{verb} {counted(len(details[kind]), thing)}" for kind, verb, thing in marks if details.get(kind)]
    return ", ".join(filter(None, [_CARD_ACTIONS.get(details.get("action", "")), *parts])) or "erased a signature"


def replay(setup: Setup, log: list[Entry]) -> State:
    game = played(setup, log)
    details = {"colours": [game.colours.get(player) for player in range(game.players)]}
    moves = [replace(move, details=move.details | {"text": _in_words(move.details)}) for move in game.moves.values()]
    return State(game.totals(), moves, game.finished(), game.winners(), details=details, due=game.due)
