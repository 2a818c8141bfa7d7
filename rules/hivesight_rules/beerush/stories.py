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
from hivesight_rules.match.stories import ILLEGAL, LEAD, ORDER, WRONG, Account, Story, View

_MOST_MARKS = 8  # whose order is searched for
_RECENT = 6  # moves, which tell whose turn it is
_MARK = 4 * WRONG  # against leaving a mark out, so that none is
# Against a turn with no stroke, a card being obeyed, and a picture having shown two moves as one.
_NO_STROKE, _CARD, _FORGOTTEN, _OVERLOOKED = 2.5, 0.5, 2.3, 6
_IDLE = 5.5  # against a visit of a hand that made no move of its own. It outweighs one more move
_SAME_VISIT = 0.7  # seconds within which two places were reached by one hand
_JOINED = "A turn seems to be missing here. A picture may have shown two moves as one."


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
    """A step is one move's marks. A story's game is the sheet, the marks that are left, and whose turn it may be."""

    def __init__(self, sheet: Sheet, whole: Strokes, rhythm: _Rhythm, ways: _Ways, hands: Hands) -> None:
        self.premise, self._whole, self._rhythm, self._hands = list[Entry](), whole, rhythm, hands
        self.opening = Story(self, (), {}, (sheet, whole, ways), _MARK * _count(whole) + _IDLE * hands.pauses)

    def steps(self, story: Story) -> Iterator[tuple[Strokes, float]]:
        sheet, left, ways = story.game
        bare = Strokes(player=left.player, drawn=(), erased=(), signed=(), doubt=left.doubt)
        rival = (min(ways, key=ways.get).player + 1) % self._rhythm.players  # a guess, as an eraser leaves no colour
        eraser = rival if self._whole.drawn else left.player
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
        sheet, left, ways = story.game
        later, then = marked(sheet, step, {}), self._rhythm.after(ways, [step])
        rest = {name: tuple(m for m in vars(left)[name] if m not in vars(step)[name]) for name in ("drawn", "signed")}
        left = replace(left, erased=() if step.erased else left.erased, drawn=rest["drawn"], signed=rest["signed"])
        oddness = _oddness(then) - _oddness(ways) + 2 * ILLEGAL * len(detached(sheet, between(sheet, later)))
        done = max(self._when(step), default=math.inf) + _SAME_VISIT
        backwards = sum(min(self._when(each), default=0) > done for each in story.steps)
        return {}, (later, left, then), oddness + ILLEGAL * backwards

    def entries(self, story: Story) -> list[Entry]:
        first, *others = story.steps
        return [replace(first, colours=self._whole.colours, printed=self._whole.printed), *others]


def _if_joined(rhythm: _Rhythm, earlier: list[Strokes]) -> _Ways:
    """How play stands if the last move was two. One pen's card and its turn look like a larger card."""
    if not earlier or len((last := earlier[-1]).drawn) < 2:
        return {}
    card, turn = replace(last, drawn=last.drawn[1:]), replace(last, drawn=last.drawn[:1])
    halves = (replace(card, signed=()), turn), (card, replace(turn, signed=())), (replace(turn, signed=()), card)
    ways, unseen = (rhythm.of([*earlier[:-1], *two]) for two in halves), _OVERLOOKED if last.is_seen else _FORGOTTEN
    return _best((turn, oddness + unseen) for each in ways for turn, oddness in each.items())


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


def moves_of(match: Played, whole: Strokes, first: int, hands: Hands) -> list[Entry]:
    """`whole` has all the marks. `first` is who starts, if the game is yet to."""
    if whole.unsigned or _count(whole) > _MOST_MARKS:
        return [whole if whole.unsigned else replace(whole, doubt=whole.doubt or ORDER)]
    rhythm = _Rhythm(match.after([whole]))
    made = ((match.log[move.id], move.player) for move in match.state.standing)
    earlier = [replace(entry, player=player) for entry, player in made if isinstance(entry, Strokes)]
    ways = rhythm.of(earlier) if earlier else rhythm.opened_by(first)
    joined, sheet = _if_joined(rhythm, earlier), played(match).drawn()
    either = _best([*ways.items(), *joined.items()])
    best = (account := Account(_Marks(sheet, each, rhythm, either, hands) for each in _seatings(match, whole))).best
    if _count(best.game[1]):  # a signature in an open cell
        return [whole]
    if len(best.steps) <= hands.pauses:  # a stroke may have been erased and drawn again
        return [replace(entry, doubt=_JOINED) for entry in account.entries(match)]
    for story in (best, *account.rivals) if earlier else ():
        apart = _oddness(rhythm.after(ways, story.steps))
        impossible = story is best and apart - _oddness(ways) >= WRONG and not earlier[-1].is_seen
        if impossible or (joined and _oddness(rhythm.after(joined, story.steps)) < apart + LEAD):
            return account.entries(match, [Reread(entry=match.state.standing[-1].id, fields={"doubt": _JOINED})])
    return account.entries(match)
