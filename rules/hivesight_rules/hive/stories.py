"""What may have happened to a hive: pieces placed and moved, and moves that were put right on the table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations
from typing import NamedTuple, Protocol

from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive.pieces import CLIMBERS
from hivesight_rules.hive.record import PieceMoved, Play, TakenBack, played, recoloured
from hivesight_rules.match.entries import Entry, Label, Labels, Reread, Start, changed_fields
from hivesight_rules.match.record import Played
from hivesight_rules.match.state import Move
from hivesight_rules.match.stories import ILLEGAL, TAKEN_BACK, UNUSUAL, WRONG, Story, longer
from hivesight_rules.match.tiles import ODD, Sight, Step, TileView

_MOST_STEPS, _MOST_TAKEN_BACK = 6, 2  # past these, the same piece has likely moved twice, which no picture shows
_ONE_MORE = 1.5  # by which a move that went unseen is likelier where others have
UNSAID = 0.5  # against black having started, where nobody has said
_AT_ONCE = 0.02  # seconds: moves that were found together are dated a hundredth apart
_MOST_WAYS = 400  # positions that are searched for such moves
_BURIED = "This piece was covered before it was seen, so what it is is a guess."


class Top(NamedTuple):
    kind: str  # in the colours of the real pieces
    height: int
    doubt: str | None = None  # about the kind


class HiveSight(Sight, Protocol):
    noise: float  # nats by which a true move may seem to fit a cell worse

    def top(self, cell: Cell) -> Top | None: ...


def label(tile: int, kind: str, doubt: str | None = None) -> Label:
    return Label(tile=tile, piece=kind, power=None, doubt=doubt)


def _legal_ways(story: Story, goals: dict[int, Cell], more: int) -> Iterator[Story]:
    """Each story on the way to bringing these pieces to their cells, by so many moves more than it takes."""
    yield story
    moves = story.game.game.turn.moves() if goals else ()
    for tile, goal in goals.items():
        for name, start, end in moves:
            if name == story.game.name(tile) and (end == goal or more):
                left = {each: cell for each, cell in goals.items() if each != tile or end != goal}
                yield from _legal_ways(longer(story, Step(tile, start, end)), left, more - (end != goal))


class HiveView(TileView):
    _sight: HiveSight
    stacking = True

    def steps(self, story: Story) -> Iterator[tuple[Step, float]]:
        if len(story.steps) == _MOST_STEPS:
            return
        for step, gain in self._lays(story):
            # Between two moves of the rival, a piece may have been placed and have climbed.
            under, top = story.table.get(step.end, ()), self._sight.top(step.end)
            if top and (not under or (story.steps and top.height == len(under) + 1 and top.kind[1] in CLIMBERS)):
                yield step, gain
        moved = {step.tile for step in story.steps}
        wrong = {cell: self._misfit(cell, story.table.get(cell, ())) > WRONG / 2 for cell in self._sight.cells}
        for start, (*below, piece) in story.table.items():
            left = self._gain(story, start, tuple(below))
            # A piece can climb onto its twin, or off it, and leave that cell looking as it did.
            for end in () if piece in moved else self._sight.cells if start in self._odd else self._odd:
                came = self._gain(story, end, (*story.table.get(end, ()), piece))
                plausible = all(gain > -self._sight.noise or wrong[at] for at, gain in ((start, left), (end, came)))
                if end != start and left + came > ODD and plausible:
                    yield Step(piece, start, end), left + came

    def _judged(self, story: Story, step: Step) -> tuple[Play, float]:
        replay = played(self._match)
        play: Play = story.game or replay.play
        if not story.steps and self._match.state.details["joined"] and not self._match.state.standing:
            # Who is due in a game that was joined shows only with its first move, even if that is then taken back.
            first = self._match.after(self._told(step, self._sight.top(step.end)))
            play, moves = played(first).play, [move for move in first.state.moves if not move.implied]
            movers = {play.name(move.details["tile"])[0] for move in (moves[0], moves[-1])}
            return play, ILLEGAL * bool(moves[-1].violations or len(movers) > 1)
        top = self._sight.top(step.end) if step.start is None and step.tile not in play.kinds else None
        play = play.copy({step.tile: recoloured(top.kind, replay.swapped)} if top else {})
        if top:
            # What is seen on a stack has climbed onto the new piece since. Whether a piece came at all does not
            # depend on its insect, which later pictures may name otherwise.
            seen, hand = play.kinds[step.tile], [piece[:2] for piece in play.game.turn.placeable()]
            buried = top.height > len(story.table.get(step.end, ())) + 1
            others = (kind for kind in hand if buried or (kind[0] == seen[0] and seen not in hand))
            play.kinds[step.tile] = next(others, seen)
        objection, again = play.objection(play.move(step.tile, step.end)), False
        if objection and objection.rule == "out-of-turn":
            again = any(last and last.piece == play.name(step.tile) for last in play.game.history[-1:])
            play.push(None)
        play.make(step.tile, step.end)
        if play.game.must_pass():
            play.push(None)
        return play, ILLEGAL * bool(objection) + UNUSUAL * again  # more likely, that one move was changed

    def detours(self, story: Story) -> Iterable[Story]:
        """Where pieces that moved unseen seem to have broken a rule, one or two may have moved twice."""
        odd = story.oddness > self.opening.oddness
        if not (odd and len(story.steps) > 1 and len(self.opening.table) > 1 and self._match.state.standing):
            return ()
        replay, tops = (
            played(self._match),
            {each.tile: self._top(story, each) for each in story.steps if not each.start},
        )
        kinds = {tile: recoloured(top.kind, replay.swapped) for tile, top in tops.items() if top}
        opening = replace(self.opening, game=replay.play.copy(kinds), misfit=story.misfit)
        for more in (1, 2):
            ways = islice(_legal_ways(opening, {step.tile: step.end for step in story.steps}, more), _MOST_WAYS)
            if found := [way for way in ways if way.table == story.table and len(way.steps) > len(story.steps)]:
                return [replace(way, oddness=way.oddness - _ONE_MORE * more) for way in found]
        return ()

    def shown(self, story: Story) -> object:
        """Nothing tells which of two twins lies where."""
        kinds = {tile: each.piece for tile, each in self._match.state.labels.items()}
        kinds |= {step.tile: top.kind for step in story.steps if not step.start and (top := self._top(story, step))}
        return {cell: [kinds.get(tile, tile) for tile in stack] for cell, stack in story.table.items()}

    def _told(self, step: Step, top: Top | None) -> list[Entry]:
        """Labels come even for a piece in play, to leave room for a correction of the photo."""
        labels = (label(step.tile, top.kind, top.doubt),) if top and step.start is None else ()
        return [PieceMoved(tile=step.tile, cell=step.end), Labels(tiles=labels)]

    def _top(self, story: Story, step: Step) -> Top | None:
        end = next(each.end for each in reversed(story.steps) if each.tile == step.tile)
        if step.start or story.table[end][-1] == step.tile:
            return self._sight.top(end)
        return Top(recoloured(story.game.kinds[step.tile], played(self._match).swapped), 1, _BURIED)

    def entries(self, story: Story) -> list[Entry]:
        return [entry for step in story.steps for entry in self._told(step, self._top(story, step))]


def views(match: Played, sight: HiveSight, premise: Sequence[Entry] = (), oddness: float = 0) -> Iterator[HiveView]:
    """As the record stands, and without its last moves where their pieces may have gone back."""
    yield HiveView(match, sight, premise, oddness)
    state = match.state
    for move in [move for move in reversed(state.standing) if not move.implied][:_MOST_TAKEN_BACK]:
        start, end = move.details["start"], move.details["cell"]
        cells = [cell for cell in (start, end) if cell in sight.cells]
        stayed = all(sight.misfit(cell, tuple(state.table.get(cell, ()))) <= ODD for cell in cells)
        high = len(state.table.get(end, ())) > 2  # such a stack looks the same while its top is still in a hand
        if (state.finished and not start) or (stayed and not high):  # once a game is over, its pieces are put away
            return
        premise = [*premise, TakenBack(move=move.id)]
        oddness += TAKEN_BACK + UNUSUAL * (not move.violations and not high)
        oddness += ILLEGAL * (state.standing[-1].implied and not move.violations)  # after a pass, it may be moving on
        yield HiveView(match, sight, premise, oddness)


def other_way_round(pair: Sequence[Move], **fields: str) -> list[Entry]:
    return [
        Reread(entry=one.id, fields={"tile": its.details["tile"], "cell": [*its.details["cell"]], **fields})
        for one, its in permutations(pair)
    ]


def opening_views(match: Played, sight: HiveSight) -> Iterator[HiveView]:
    """Where a camera found the first two pieces at once, only the third tells which colour started."""
    moves = match.state.standing
    if len(moves) == len(match.state.table) == 2 and moves[1].time - moves[0].time < _AT_ONCE:
        yield HiveView(match, sight, other_way_round(moves), UNSAID)


def lower_views(match: Played, sight: HiveSight) -> Iterator[HiveView]:
    """A stack in a game that was joined may have been lower than it looked. That shows once its cell is bare."""
    (number, start), state = match.log.since_start()[0], match.state
    bare = [stack for cell, stack in state.table.items() if cell in sight.cells and not sight.top(cell)]
    for unseen in filter(None, ({*stack} - state.labels.keys() for stack in bare)):
        if isinstance(start, Start):
            lower = replace(start, tiles=tuple(each for each in start.tiles if each.tile not in unseen))
            yield HiveView(match, sight, [Reread(entry=number, fields=changed_fields(start, lower))], UNUSUAL)
