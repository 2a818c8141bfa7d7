"""What may have happened to a hive: pieces placed and moved, and moves that were put right on the table."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive.record import PieceMoved, Play, TakenBack, played, recoloured
from hivesight_rules.match.entries import Entry, Label, Labels
from hivesight_rules.match.record import Played
from hivesight_rules.match.stories import ILLEGAL, TAKEN_BACK, UNUSUAL, WRONG, Story
from hivesight_rules.match.tiles import ODD, Sight, Step, TileView

_MOST_STEPS, _MOST_TAKEN_BACK = 6, 2  # past these, the same piece has likely moved twice, which no picture shows
_NOISE = 0.5  # nats by which a true move may seem to fit a cell worse
_BURIED = "This piece was covered before it was seen, so what it is is a guess."


class Top(NamedTuple):
    kind: str  # in the colours of the real pieces
    height: int
    doubt: str | None = None  # about the kind


class HiveSight(Sight, Protocol):
    def top(self, cell: Cell) -> Top | None: ...


def label(tile: int, kind: str, doubt: str | None = None) -> Label:
    return Label(tile=tile, piece=kind, power=None, doubt=doubt)


class HiveView(TileView):
    _sight: HiveSight

    def steps(self, story: Story) -> Iterator[tuple[Step, float]]:
        if len(story.steps) == _MOST_STEPS:
            return
        yield from (each for each in self._lays(story) if self._sight.top(each[0].end))
        moved = {step.tile for step in story.steps}
        wrong = {cell: self._misfit(cell, story.table.get(cell, ())) > WRONG / 2 for cell in self._sight.cells}
        for start, (*below, piece) in story.table.items():
            left = self._gain(story, start, tuple(below))
            # A piece can climb onto its twin, or off it, and leave that cell looking as it did.
            for end in () if piece in moved else self._sight.cells if start in self._odd else self._odd:
                came = self._gain(story, end, (*story.table.get(end, ()), piece))
                plausible = all(gain > -_NOISE or wrong[cell] for cell, gain in ((start, left), (end, came)))
                if end != start and left + came > ODD and plausible:
                    yield Step(piece, start, end), left + came

    def _judged(self, story: Story, step: Step) -> tuple[Play, float]:
        replay = played(self._match)
        play: Play = story.game or replay.play
        if not story.steps and self._match.state.details["joined"] and not self._match.state.standing:
            # Who is due in a game that was joined shows only with its first move.
            first = self._match.after(self._told(step, self._sight.top(step.end)))
            return played(first).play, ILLEGAL * bool(first.state.standing[0].violations)
        kinds = {}
        if step.start is None and (top := self._sight.top(step.end)):
            # What is seen on a stack has climbed onto the new piece since.
            hand = (piece[:2] for piece in play.game.turn.placeable() if top.height > 1)
            kinds[step.tile] = next(hand, recoloured(top.kind, replay.swapped))
        play = play.copy(kinds)
        objection = play.objection(play.move(step.tile, step.end))
        if objection and objection.rule == "out-of-turn":
            play.push(None)
        play.make(step.tile, step.end)
        if play.game.must_pass():
            play.push(None)
        return play, ILLEGAL * bool(objection)

    def _told(self, step: Step, top: Top | None) -> list[Entry]:
        """Labels come even for a piece in play, to leave room for a correction of the photo."""
        labels = (label(step.tile, top.kind, top.doubt),) if top and step.start is None else ()
        return [PieceMoved(tile=step.tile, cell=step.end), Labels(tiles=labels)]

    def entries(self, story: Story) -> list[Entry]:
        def top(step: Step) -> Top | None:
            if step.start or story.table[step.end][-1] == step.tile:
                return self._sight.top(step.end)
            return Top(recoloured(story.game.kinds[step.tile], played(self._match).swapped), 1, _BURIED)

        return [entry for step in story.steps for entry in self._told(step, top(step))]


def views(match: Played, sight: HiveSight, premise: Sequence[Entry] = (), oddness: float = 0) -> Iterator[HiveView]:
    """As the record stands, and without its last moves where their pieces may have gone back."""
    yield HiveView(match, sight, premise, oddness)
    state = match.state
    for move in [move for move in reversed(state.standing) if move.id > 0][:_MOST_TAKEN_BACK]:
        start, end = move.details["start"], move.details["cell"]
        cells = [cell for cell in (start, end) if cell in sight.cells]
        # Once a game is over, its pieces are put away.
        if (state.finished and not start) or all(
            sight.misfit(cell, tuple(state.table.get(cell, ()))) <= ODD for cell in cells
        ):
            return
        premise, oddness = [*premise, TakenBack(move=move.id)], oddness + TAKEN_BACK + UNUSUAL * (not move.violations)
        yield HiveView(match, sight, premise, oddness)
