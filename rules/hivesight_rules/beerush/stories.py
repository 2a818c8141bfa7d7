"""The marks that one picture adds to a BeeRush sheet, as the moves that made them.

The cards lie face down, but play has a rhythm: a turn is one stroke, and only after one is a card obeyed.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from hivesight_rules.beerush.change import between, detached
from hivesight_rules.beerush.record import Strokes, marked, played
from hivesight_rules.beerush.sheet import Sheet
from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.entries import Entry, Reread
from hivesight_rules.match.record import Played
from hivesight_rules.match.stories import ILLEGAL, ORDER, WRONG, Account, Story, View

_MOST_MARKS = 8  # whose order is searched for
_RECENT = 6  # moves, which tell whose turn it is
_MARK = 4 * WRONG  # against leaving a mark out, so that none is
_NO_STROKE, _CARD = 2.5, 0.5  # against a turn with no stroke, and a card being obeyed
_FORGOTTEN = 2.7  # by which one more move may seem less likely in a photo, and still be asked about
_IDLE = 5.5  # against a visit of a hand that made no move of its own. It outweighs one more move
_SAME_VISIT = 0.7  # seconds within which two places were reached by one hand
_JOINED = "A turn seems to be missing here. A picture may have shown two moves as one."
NO_MARKS = Strokes(player=0, drawn=(), erased=(), signed=())  # such an entry is no move


class Hands(NamedTuple):
    """What a camera saw of them."""

    reached: dict[Cell, float]  # when one was at each cell
    pauses: int  # between their visits


class _Turn(NamedTuple):
    player: int  # who last had one
    card: bool  # whether one may follow


_Ways = dict[_Turn, float]  # each with how odd it is that play has come to it


def _best(ways: Iterable[tuple[_Turn, float]]) -> _Ways:
    return dict(sorted(ways, key=lambda each: -each[1]))


def _count(marks: Strokes) -> int:
    return len(marks.drawn) + len(marks.erased) + len(marks.signed)


class _Rhythm:
    def __init__(self, match: Played) -> None:
        setup, edition = match.setup, match.setup.options.edition.rush
        self.players, self._step = played(match).players, 1 if setup.clockwise else -1
        self._most = max(edition.draw_cards, default=0), max(edition.erase_cards, default=0)

    def _next(self, last: _Turn, move: Strokes) -> Iterator[tuple[_Turn, float]]:
        if len(move.drawn) == 1 and not move.erased:
            skipped = ((move.player - last.player) * self._step - 1) % self.players
            yield _Turn(move.player, not move.signed), _NO_STROKE * skipped
        # A card is a rival's, or else that of the player who has closed a cell. An eraser leaves no colour.
        own, sizes = move.player == last.player, (len(move.drawn), len(move.erased))
        whose = (own or not move.signed) if move.erased else (bool(move.signed) or not own)
        fits = not all(sizes) and all(size <= most for size, most in zip(sizes, self._most, strict=True))
        yield last._replace(card=False), _CARD + WRONG * sum(not each for each in (last.card, whose, fits))

    def after(self, ways: _Ways, moves: Iterable[Strokes]) -> _Ways:
        for move in moves:
            ways = _best((turn, ways[last] + more) for last in ways for turn, more in self._next(last, move))
        return ways

    def opened_by(self, player: int) -> _Ways:
        return {_Turn((player - self._step) % self.players, False): 0}

    def of(self, moves: Sequence[Strokes]) -> _Ways:
        """After a whole game so far. Each player's starting stroke is a turn, and no card follows it."""
        starts = list[int]()
        for move in moves:
            if move.player in starts or _count(move) > 1:
                break
            starts.append(move.player)
        if starts and len(moves) < len(starts) + _RECENT:
            return self.after({_Turn(starts[-1], False): 0}, moves[len(starts) :])
        anyhow = {_Turn(player, card): 0.0 for player in range(self.players) for card in (False, True)}
        return self.after(anyhow, moves[-_RECENT:])


def _oddness(ways: _Ways) -> float:
    return min(ways.values())


class _Marks(View):
    """A step is one move's marks. A story's game is the sheet, each picture's marks that are left, and the turn."""

    def __init__(self, sheet: Sheet, pictures: list[Strokes], rhythm: _Rhythm, ways: _Ways, hands: Hands) -> None:
        self.premise, self._pictures, self._rhythm, self._hands = list[Entry](), pictures, rhythm, hands
        misfit = _MARK * sum(map(_count, pictures)) + _IDLE * hands.pauses
        self.opening = Story(self, (), {}, (sheet, pictures, ways), misfit)

    def steps(self, story: Story) -> Iterator[tuple[Strokes, float]]:
        sheet, (left, *later_on), ways = story.game
        bare = Strokes(player=left.player, drawn=(), erased=(), signed=(), doubt=left.doubt)
        rival = (min(ways, key=ways.get).player + 1) % self._rhythm.players  # a guess, as an eraser leaves no colour
        eraser = rival if self._pictures[-1 - len(later_on)].drawn else left.player
        moves = [replace(bare, player=eraser, erased=left.erased)] * bool(left.erased)
        for player in sorted({player for _, player in left.drawn}):
            free = [mark for mark in left.drawn if mark[1] == player and mark[0] not in left.erased]
            sizes = range(1, len(free) + 1)
            moves += [replace(bare, player=player, drawn=own) for size in sizes for own in combinations(free, size)]
        for player in sorted({player for _, player in left.signed}):
            for move in [each for each in (*moves, bare) if not each.drawn or each.player == player]:
                later = marked(sheet, move, {})
                signed = tuple(mark for mark in left.signed if mark[1] == player and not later.missing(mark[0]))
                moves += [replace(move, player=player, signed=signed)] * bool(signed)
        visit = _IDLE * (0 < len(story.steps) <= self._hands.pauses)
        return ((move, _MARK * _count(move) + visit) for move in moves)

    def _when(self, move: Strokes) -> list[float]:
        edges = *(edge for edge, _ in move.drawn), *move.erased
        return [self._hands.reached[cell] for edge in edges for cell in edge if cell in self._hands.reached]

    def after(self, story: Story, step: Strokes) -> tuple[dict[Cell, None], object, float]:
        sheet, (left, *later_on), ways = story.game
        later, then = marked(sheet, step, {}), self._rhythm.after(ways, [step])
        rest = {name: tuple(m for m in vars(left)[name] if m not in vars(step)[name]) for name in ("drawn", "signed")}
        left = replace(left, erased=() if step.erased else left.erased, drawn=rest["drawn"], signed=rest["signed"])
        oddness = _oddness(then) - _oddness(ways) + 2 * ILLEGAL * len(detached(sheet, between(sheet, later)))
        done = max(self._when(step), default=math.inf) + _SAME_VISIT
        backwards = sum(min(self._when(each), default=0) > done for each in story.steps)
        pictures = [left, *later_on] if _count(left) or not later_on else later_on
        return {}, (later, pictures, then), oddness + ILLEGAL * backwards

    def entries(self, story: Story) -> list[Entry]:
        (first, *others), whole = story.steps, self._pictures[-1]
        return [replace(first, colours=whole.colours, printed=whole.printed), *others]


def _retold(match: Played, whole: Strokes, rhythm: _Rhythm, earlier: list[Strokes]) -> list[Entry] | None:
    """With the last move told again, if it may have been two. One pen's card and its turn look like a larger card."""
    *before, last = earlier
    if len(last.drawn) < 2 or not before or whole.colours:
        return None
    number = match.state.standing[-1].id
    emptied: list[Entry] = [Reread(entry=number, fields={"drawn": [], "erased": [], "signed": []})]
    then = match.after(emptied)
    view = _Marks(played(then).drawn(), [last, whole], rhythm, rhythm.of(before), Hands({}, 0))
    account = Account([view], _FORGOTTEN if last.by == "photo" else 0)
    if all(_count(story.steps[0]) == _count(last) for story in account.stories if story.steps):
        return None
    if last.by != "photo" or last.erased or match.questions or number in match.log.edits:
        return []
    return emptied + account.entries(then, spare=NO_MARKS)


def _seatings(match: Played, whole: Strokes) -> Iterator[Strokes]:
    """Where two pens show first in one picture, either may be the earlier player's."""
    yield whole
    if len(new := [player for player, _ in whole.colours if player not in played(match).colours]) == 2:
        other = dict(zip(new, reversed(new), strict=True))
        yield replace(
            whole,
            drawn=tuple((edge, other.get(player, player)) for edge, player in whole.drawn),
            signed=tuple((cell, other.get(player, player)) for cell, player in whole.signed),
            colours=tuple((other.get(player, player), pen) for player, pen in whole.colours),
        )


def _hides_a_move(last: Strokes, oddness: float) -> bool:
    """By how odd the next moves are. Between two photos, a turn's stroke and an erasure of that edge cancel out."""
    return oddness >= (_NO_STROKE if last.erased and last.by == "photo" else WRONG)


def moves_of(match: Played, whole: Strokes, first: int, hands: Hands) -> list[Entry]:
    """`whole` has all the marks. `first` is who starts, if the game is yet to."""
    if whole.unsigned or _count(whole) > _MOST_MARKS:
        return [whole if whole.unsigned else replace(whole, doubt=whole.doubt or ORDER)]
    rhythm = _Rhythm(match.after([whole]))
    made = ((match.log[move.id], move.player) for move in match.state.standing)
    earlier = [replace(entry, player=player) for entry, player in made if isinstance(entry, Strokes)]
    ways = rhythm.of(earlier) if earlier else rhythm.opened_by(first)
    sheet, retold = played(match).drawn(), _retold(match, whole, rhythm, earlier) if earlier else None
    best = (account := Account(_Marks(sheet, [each], rhythm, ways, hands) for each in _seatings(match, whole))).best
    if any(map(_count, best.game[1])):  # a signature in an open cell
        return [whole]
    if len(best.steps) <= hands.pauses:  # a stroke may have been erased and drawn again
        return [replace(entry, doubt=_JOINED) for entry in account.entries(match)]
    missing = retold == [] or (earlier and _hides_a_move(earlier[-1], _oddness(best.game[2]) - _oddness(ways)))
    doubted = [Reread(entry=match.state.standing[-1].id, fields={"doubt": _JOINED})] if missing else []
    return retold or account.entries(match, doubted, NO_MARKS)
