"""The marks that one picture adds to a BeeRush sheet, as the moves that made them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations

from hivesight_rules.beerush.change import between, detached
from hivesight_rules.beerush.hands import Hands
from hivesight_rules.beerush.record import Strokes, marked, played
from hivesight_rules.beerush.rhythm import NO_STROKE, Rhythm, Ways, oddness_of, size_of
from hivesight_rules.beerush.seats import reseated
from hivesight_rules.beerush.sheet import Sheet
from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.entries import Entry, Reread
from hivesight_rules.match.record import Played
from hivesight_rules.match.stories import BEAM, ILLEGAL, ORDER, WRONG, Account, Story, View

_MOST_MARKS = 8  # whose order is searched for
_MARK = 4 * WRONG  # against leaving a mark out, so that none is
_FORGOTTEN = 2.7  # by which one more move may seem less likely in a photo, and still be asked about
_IDLE = 5.5  # against a visit of a hand that made no move of its own. It outweighs one more move
_JOINED = "A turn seems to be missing here. A picture may have shown two moves as one."
NO_MARKS = Strokes(player=0, drawn=(), erased=(), signed=())  # such an entry is no move


class _Marks(View):
    """A step is one move's marks. A story's game is the sheet, each picture's marks left, the turn and the hands."""

    def __init__(self, sheet: Sheet, pictures: list[Strokes], rhythm: Rhythm, ways: Ways, hands: Hands) -> None:
        self.premise, self._pictures, self._rhythm, self._hands = list[Entry](), pictures, rhythm, hands
        misfit = _MARK * sum(map(size_of, pictures)) + _IDLE * hands.pauses
        self.opening = Story(self, (), {}, (sheet, pictures, ways, hands.opening), misfit)

    def steps(self, story: Story) -> Iterator[tuple[Strokes, float]]:
        sheet, (left, *later_on), ways, _ = story.game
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
        return ((move, _MARK * size_of(move) + visit) for move in moves)

    def after(self, story: Story, step: Strokes) -> tuple[dict[Cell, None], object, float]:
        sheet, (left, *later_on), ways, fits = story.game
        later, starts = marked(sheet, step, {}), step.drawn and str(step.player) not in sheet.strokes.values()
        then = self._rhythm.after_a_start(ways, step) if starts else self._rhythm.after(ways, [step])
        rest = {name: tuple(m for m in vars(left)[name] if m not in vars(step)[name]) for name in ("drawn", "signed")}
        left = replace(left, erased=() if step.erased else left.erased, drawn=rest["drawn"], signed=rest["signed"])
        oddness = oddness_of(then) - oddness_of(ways) + 2 * ILLEGAL * len(detached(sheet, between(sheet, later)))
        fitted = self._hands.after(fits, step)
        pictures = [left, *later_on] if size_of(left) or not later_on else later_on
        return {}, (later, pictures, then, fitted), oddness + fitted[-1] - fits[-1]

    def entries(self, story: Story) -> list[Entry]:
        (first, *others), whole = story.steps, self._pictures[-1]
        return [replace(first, colours=whole.colours, printed=whole.printed), *others]


def _retold(match: Played, whole: Strokes, rhythm: Rhythm, earlier: list[Strokes]) -> list[Entry] | None:
    """With the last move told again, if it may have been two. One pen's card and its turn look like a larger card."""
    *before, last = earlier
    if len(last.drawn) < 2 or not before or whole.colours:
        return None
    number = match.state.standing[-1].id
    emptied: list[Entry] = [Reread(entry=number, fields={"drawn": [], "erased": [], "signed": []})]
    then = match.after(emptied)
    view = _Marks(played(then).drawn(), [last, whole], rhythm, rhythm.of(before), Hands())
    account = Account([view], _FORGOTTEN if last.by == "photo" else 0)
    if all(size_of(story.steps[0]) == size_of(last) for story in account.stories if story.steps):
        return None
    if last.by != "photo" or last.erased or match.questions or number in match.log.edits:
        return []
    return emptied + account.entries(then, spare=NO_MARKS)


def _seatings(match: Played, whole: Strokes) -> list[Strokes]:
    """Where several pens show first in one picture, any may be the earliest player's."""
    new = [player for player, _ in whole.colours if player not in played(match).colours]
    seatings = (dict(zip(new, order, strict=True)) for order in permutations(new))
    return [replace(reseated(whole, seats), player=whole.player) for seats in seatings]


def _hides_a_move(last: Strokes, oddness: float) -> bool:
    """By how odd the next moves are. Between two photos, a turn's stroke and an erasure of that edge cancel out."""
    return oddness >= (NO_STROKE if last.erased and last.by == "photo" else WRONG)


def moves_of(match: Played, whole: Strokes, first: int, hands: Hands) -> list[Entry]:
    """`whole` has all the marks. `first` is who starts, if the game is yet to."""
    if whole.unsigned or size_of(whole) > _MOST_MARKS:
        return [whole if whole.unsigned else replace(whole, doubt=whole.doubt or ORDER)]
    rhythm = Rhythm(match.after([whole]))
    made = ((match.log[move.id], move.player) for move in match.state.standing)
    earlier = [replace(entry, player=player) for entry, player in made if isinstance(entry, Strokes)]
    ways = rhythm.of(earlier) if earlier else rhythm.opened_by(first)
    sheet, retold = played(match).drawn(), _retold(match, whole, rhythm, earlier) if earlier else None
    views = [_Marks(sheet, [each], rhythm, ways, hands) for each in _seatings(match, whole)]
    best = (account := Account(views, width=max(BEAM, _MOST_MARKS * len(views)))).best
    if any(map(size_of, best.game[1])):  # a signature in an open cell
        return [whole]
    if len(best.steps) <= hands.pauses:  # a stroke may have been erased and drawn again
        return [replace(entry, doubt=_JOINED) for entry in account.entries(match)]
    missing = retold == [] or (earlier and _hides_a_move(earlier[-1], oddness_of(best.game[2]) - oddness_of(ways)))
    doubted = [Reread(entry=match.state.standing[-1].id, fields={"doubt": _JOINED})] if missing else []
    return retold or account.entries(match, doubted, NO_MARKS)
