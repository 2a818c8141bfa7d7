"""Moves of BeeRush, tapped on a phone or found in a photo."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from hivesight_rules.beerush import seats
from hivesight_rules.beerush.change import Change, another_sheet, changes, detached, untangled
from hivesight_rules.beerush.game import MOST_PLAYERS, Draw, Erase, Step
from hivesight_rules.beerush.hands import Hands
from hivesight_rules.beerush.judging import sheet_of
from hivesight_rules.beerush.record import Cards, DeckReplay, RushReplay, Strokes, card_of
from hivesight_rules.beerush.record import played as replay_of
from hivesight_rules.beerush.sheet import Sheet, sides, touching
from hivesight_rules.beerush.stories import NO_MARKS, moves_of
from hivesight_rules.beerush.traces import without_traces
from hivesight_rules.doubts import single
from hivesight_rules.errors import BadRequestError
from hivesight_rules.match.entries import Entry, Json, Shot, either
from hivesight_rules.match.log import Log
from hivesight_rules.match.record import NothingMovedError, Played, Record, Replay, WhichTileError, refusal
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import Move
from hivesight_rules.options import MOST_TILES, Options, within
from hivesight_rules.reading import BeeRushTile, Reading
from hivesight_rules.violation import Violation

_WHOSE = "The pen is unclear, so this went to the player whose stroke it touches."
_PRINT = "These strokes are in one pen, and may be the print of a blank sheet. Take the first photo after a stroke."
_TURNED = "The sheet may have been turned, and that would change the verdict."


@dataclass(frozen=True)
class RushAction:
    """One decision in BeeRush. The cards' actions need a match whose `deck` is the phones."""

    action: Literal["draw", "erase", "sign", "give", "turn-up", "swap", "look"]
    player: int | None = None  # by default whoever must act
    edge: tuple[tuple[int, int], tuple[int, int]] | None = None  # draw, erase: the cells on its two sides
    cell: tuple[int, int] | None = None  # sign: with a real deck only, since the phones sign by themselves
    rival: int = 0  # give
    holder: int = 0  # turn-up: the player before whom the card lies,
    index: int = 0  # and which of their cards
    sources: tuple[int, ...] = ()  # swap: for each player, whose card they get
    stands: bool = False  # keep it even if it is illegal, as the players did

    def __post_init__(self) -> None:
        if len(self.sources) > MOST_PLAYERS:
            raise BadRequestError(f"'sources' has one number for each player, and so at most {MOST_PLAYERS}.")
        players = (("'rival'", self.rival), ("'holder'", self.holder), *(("'sources'", each) for each in self.sources))
        for name, player in players:
            within(player, name, 0, MOST_PLAYERS - 1)
        within(self.index, "'index'", 0, MOST_TILES)


def _tapped(played: RushReplay, move: RushAction, player: int) -> Entry:
    sheet, entry = played.drawn(), Strokes(player=player, drawn=(), erased=(), signed=())
    if move.action == "sign":
        if move.cell is None or move.cell not in sheet.cells or move.cell in sheet.signed or played.setup.deck:
            raise BadRequestError("Sign a free cell of the sheet. Where the phones are the deck, they sign for you.")
        return replace(entry, signed=((move.cell, player),))
    edge = move.edge and (min(move.edge), max(move.edge))
    if not edge or edge not in (side for cell in edge if cell in sheet.cells for side in sides(cell)):
        raise refusal(Violation("off-board", (), "A stroke must follow an edge of the board."))
    if move.action == "draw" and edge in sheet.strokes:
        raise refusal(Violation("taken", edge, "That edge has a stroke already."))
    if move.action == "erase" and edge not in sheet.strokes:
        raise refusal(Violation("no-stroke", edge, "There is no stroke to erase there."))
    return replace(entry, drawn=((edge, player),)) if move.action == "draw" else replace(entry, erased=(edge,))


def _named(sheet: Sheet, names: dict[str, str]) -> Sheet:
    strokes = {edge: names[pen] for edge, pen in sheet.strokes.items()}
    return replace(sheet, strokes=strokes, signed={cell: names[pen] for cell, pen in sheet.signed.items()})


def _pens(played: RushReplay, change: Change, names: dict[str, str], first: int | None) -> tuple[dict[str, int], bool]:
    """Whose each pen is, and whether that is a guess. New ones go to the players with none, in the order of play."""
    pens = {name: int(player) for player, name in names.items()}
    step = 1 if played.setup.clockwise else -1
    order = [((first or 0) + step * turn) % played.players for turn in range(played.players)]
    order += range(played.players, 0 if played.setup.players else MOST_PLAYERS)
    free = [player for player in order if str(player) not in played.drawn().strokes.values()]
    free.sort(key=lambda player: player in played.colours)
    strokes, guessed = played.drawn().strokes, False
    opening = len(strokes) == len(set(strokes.values()))  # only starting strokes so far, and those may lie anywhere
    for pen in dict.fromkeys((*change.drawn.values(), *change.signed.values())):
        if pen in pens:
            continue
        own = [edge for edge, drawn_by in change.drawn.items() if drawn_by == pen]
        near = [
            *(other for edge in own for other in touching(edge)),
            *(edge for at in change.signed for edge in sides(at)),
        ]
        beside = Counter(strokes[edge] for edge in near if edge in strokes)
        if free and (free[0] < played.players or opening or not beside):
            pens[pen] = free.pop(0)
        elif beside:  # a stroke must touch its own colour
            pens[pen], guessed = int(beside.most_common(1)[0][0]), True
        else:
            raise WhichTileError(
                f"A {pen} pen is new, but every player has one. Correct the reading.", reason="new-pen"
            )
    return pens, guessed


def _marks(match: Played, reading: Reading, shot: Shot) -> tuple[Strokes, Hands]:
    """All that a picture adds to the sheet, and what was seen of the hands, in the match's cells."""
    played = replay_of(match)
    names = {str(player): played.colours.get(player, f"#{player}") for player in range(played.players)}
    before = _named(played.drawn(), names)
    after = sheet_of([tile for tile in reading.boards[0].tiles if isinstance(tile, BeeRushTile)])
    after.untouched = set(shot.untouched)
    if not (found := changes(before, after)):
        raise BadRequestError("The photo shows another board than this match's edition has.", reason="other-board")
    change = without_traces(match, replace(found[0], signed={}) if match.setup.deck else found[0], reading)
    change, tangled = untangled(before, change)
    if another_sheet(before, change):
        raise WhichTileError("This looks like another sheet. Start a new match for it.", reason="other-sheet")
    if not before.strokes and len(change.drawn) > 2 and len(set(change.drawn.values())) == 1 and reading.doubts:
        raise WhichTileError(_PRINT, reason="no-single-move")
    unsigned = [] if match.setup.deck else [v.cells[0] for v in change.violations if v.rule == "signature"]
    if not (change.drawn or change.erased or change.signed or unsigned):
        raise NothingMovedError("Nothing has been drawn or erased since the last photo.")
    # Until all have drawn, a stroke that touches none of its colour is the next player's first, in a pen much like it.
    idle = [name for name in names.values() if name not in before.strokes.values() and match.setup.players]
    if idle and len(change.drawn) == 1 and not change.erased and (loose := detached(before, change)):
        change, tangled = replace(change, drawn={loose[0]: idle[0]}), True
    pens, guessed = _pens(played, change, names, played.due if shot.player is None else shot.player)
    used = Counter(pens[pen] for pen in (*change.drawn.values(), *change.signed.values()))
    last = match.state.standing[-1].player if match.state.standing else 0
    guess = played.due if played.due is not None else (last + 1) % played.players  # an eraser leaves no colour
    turned = any(bool(other.violations) != bool(change.violations) for other in found)
    doubt = _TURNED if turned else _WHOSE if guessed or tangled else None
    # A reader vouches only for the colours of signed cells, so they are taken anew with each signature.
    vouched = change.signed and all(each.code != "colour" for each in single(reading.doubts))
    marks = Strokes(
        player=max(used, key=used.__getitem__) if used else guess if shot.player is None else shot.player,
        drawn=tuple((edge, pens[pen]) for edge, pen in sorted(change.drawn.items())),
        erased=tuple(sorted(change.erased)),
        signed=tuple((cell, pens[pen]) for cell, pen in sorted(change.signed.items())),
        unsigned=tuple(unsigned),
        colours=tuple((player, pen) for pen, player in pens.items() if pen not in names.values()),
        printed=tuple(sorted(change.printed.items())) if vouched or not before.printed else (),
        doubt=doubt or next((each.message for each in reading.doubts), None),
    )
    return marks, Hands([{change.overlay(cell): away for cell, away in visit} for visit in shot.visits], shot.pauses)


def _took_back_a_peek(match: Played) -> bool:
    """Whether a stroke that showed the deck's top card was undone or struck out in this turn.

    A slip of the finger must be mendable, and costs nothing if a stroke or a look follows: each shows that card again.
    """
    last = max((move.id for move in match.state.standing), default=-1)
    gone = (replace(each, before=None) for each in match.log.entries[last + 1 :] if isinstance(each, Strokes))
    replays = (replay_of(match.after([stroke])) for stroke in gone)
    return any(isinstance(each, DeckReplay) and each.game.step is Step.GIVE for each in replays)


class RushRecord(Record):
    kinds = Strokes, Cards
    move_type = RushAction
    editable = ("player", "points")

    def replay(self, setup: Setup, log: Log) -> Replay:
        return (DeckReplay if setup.deck else RushReplay)(setup, log)

    def reveals(self, move: Move) -> bool:
        return move.details.get("action") in ("look", "turn-up") and not move.violations

    def describe(self, move: Move) -> str:
        """An edge is written as the cells on its two sides."""
        details = move.details
        edges = [*(edge for edge, _ in details.get("drawn", ())), *details.get("erased", ())]
        places = ["{},{}|{},{}".format(*one, *other) for one, other in edges]
        places += ["{},{}".format(*cell) for cell, _ in details.get("signed", ())]
        places += ["{does} {strokes}".format_map(details["card"])] if "card" in details else []
        return ": ".join(filter(None, [details["text"], " ".join(places)]))

    def photo_options(self, setup: Setup) -> Json:
        return {"edition": setup.options.edition.document}

    def enter(self, match: Played, move: RushAction) -> list[Entry]:
        played = replay_of(match)
        if (player := played.due if move.player is None else move.player) is None:
            raise BadRequestError("Say whose stroke it is.", reason="which-side")
        if move.action in ("draw", "erase", "sign"):
            entry = _tapped(played, move, player)
        elif match.setup.deck:
            fields = {"give": ["rival"], "turn-up": ["holder", "index"], "swap": ["sources"]}.get(move.action, [])
            entry = Cards(action=move.action, player=player, **{name: getattr(move, name) for name in fields})
        else:
            raise BadRequestError("This match is played with a real deck, so it takes only strokes and signatures.")
        if (violations := match.after([entry]).state.moves[-1].violations) and not move.stands:
            raise refusal(violations[0])
        if move.action == "swap" and not move.stands and _took_back_a_peek(match):
            raise BadRequestError("The top card has been seen, so draw a stroke or look.", reason="top-seen")
        return [entry]

    def from_photo(self, match: Played, reading: Reading, shot: Shot) -> list[Entry]:
        """Where the phones are the deck, they know the order of the marks."""
        (whole, hands), first = _marks(match, reading, shot), either(shot.player, replay_of(match).due or 0)
        return [whole] if match.setup.deck else moves_of(match, whole, first, hands)

    def answer(self, match: Played, first: int, choice: list[Json]) -> list[Entry]:
        return seats.answer(match, first, choice)

    def reread(self, match: Played, first: int, reading: Reading, shot: Shot) -> list[Entry]:
        """It keeps its number of entries: marks that no longer fit are one move, and an entry with none is no move."""
        then, log = match.until(first), match.log
        own = [
            each for n in range(first, match.version) if log.act_of(n) == first and isinstance(each := log[n], Strokes)
        ]
        if not any(each.drawn or each.erased or each.signed or each.unsigned for each in own):
            return [*own]  # the next photo has told its marks again
        entries: list[Entry] = [each for each in self.from_photo(then, reading, shot) if isinstance(each, Strokes)]
        if len(entries) > len(own):
            entries = [_marks(then, reading, shot)[0]]
        return entries + [NO_MARKS] * (len(own) - len(entries))

    def board(self, match: Played) -> list[Json]:
        sheet = replay_of(match).drawn()

        def player(pen: str | None) -> int | None:
            return None if pen is None else int(pen)

        return [
            {
                "cell": cell,
                "strokes": [player(sheet.strokes.get(edge)) for edge in sides(cell)],
                "player": player(sheet.signed.get(cell)),
                "colour": sheet.printed.get(cell),
            }
            for cell in sheet.cells
        ]

    def choices(self, match: Played) -> Json:
        if not isinstance(played := replay_of(match), DeckReplay):
            return {}
        game = played.game
        return {
            "step": game.step.name.lower(),
            "turn": game.due,
            "strokes_left": game.strokes_left,
            "edges": [action.edge for action in game.actions() if isinstance(action, Draw | Erase)],
            "cards": [len(cards) for cards in game.cards],
            "deck": len(game.deck),
        }

    def secrets(self, match: Played, player: int) -> Json:
        if not isinstance(played := replay_of(match), DeckReplay):
            return {}
        giving = played.game.step is Step.GIVE and played.game.actor == player
        return {"giving": card_of(played.game.deck[-1]) if giving else None, "looked": played.looks.get(player)}


def record(options: Options) -> Record:
    return RushRecord()
