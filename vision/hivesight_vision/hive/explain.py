"""The fewest moves of Hive pieces that turn the known position into what a look shows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hivesight_rules.hexgrid import Cell

Stacks = dict[Cell, tuple[int, ...]]

_STEP, _HURRIED, _ODD = 2.5, 1.0, 1.0  # nats: against any step, against a further one, and of a cell worth explaining
_MOST_STEPS, _BEAM, _MOST_CELLS = 4, 14, 8


class Step(NamedTuple):
    piece: int
    start: Cell | None  # None places it
    end: Cell | None  # None takes it off the table


@dataclass(frozen=True)
class Story:
    steps: tuple[Step, ...]
    stacks: Stacks
    misfit: float  # between the stacks and the look
    oddness: float = 0  # of the steps

    @property
    def cost(self) -> float:
        return self.misfit + self.oddness

    @property
    def position(self) -> Stacks:
        return {cell: stack for cell, stack in self.stacks.items() if stack}


def _steps(story: Story, cells: list[Cell], targets: list[Cell], new: int) -> Iterator[Step]:
    moved = {step.piece for step in story.steps}
    for end in cells:
        if not story.stacks.get(end):
            yield Step(new + sum(step.start is None for step in story.steps), None, end)
    for start in targets:
        if (stack := story.stacks.get(start)) and stack[-1] not in moved:
            ends = [*targets, None] if start in cells else cells
            yield from (Step(stack[-1], start, end) for end in ends if end != start)


def explain(
    stacks: Stacks,
    cells: list[Cell],
    misfit: Callable[[Cell, tuple[int, ...]], float],
    oddness: Callable[[tuple[Step, ...]], float],
    new: int,
) -> list[Story]:
    """Likeliest first. `misfit` judges one cell's stack, `oddness` the last step, and `new` is a free number."""
    misfits = {cell: misfit(cell, stacks.get(cell, ())) for cell in cells}
    odd = sorted((cell for cell in cells if misfits[cell] > _ODD), key=lambda cell: -misfits[cell])[:_MOST_CELLS]
    # A piece can climb onto its twin, or off it, and leave that cell looking as it did. A hidden cell can change too.
    targets = list(dict.fromkeys([*odd, *(cell for cell in cells if stacks.get(cell) or misfit(cell, (new,)) < _ODD)]))
    stories = beam = [Story((), stacks, sum(misfits.values()))]
    for _ in range(_MOST_STEPS):
        longer = []
        for story in beam:
            if story.oddness + _STEP < stories[0].cost + _ODD:
                for step in _steps(story, odd, targets, new):
                    changed = {step.start: story.stacks[step.start][:-1]} if step.start else {}
                    changed |= {step.end: (*story.stacks.get(step.end, ()), step.piece)} if step.end else {}
                    gain = sum(misfit(c, stack) - misfit(c, story.stacks.get(c, ())) for c, stack in changed.items())
                    longer.append((story.cost + gain, story, step, changed))
        beam = [
            Story(
                steps,
                story.stacks | changed,
                cost - story.oddness,
                story.oddness + _STEP + _HURRIED * bool(story.steps) + oddness(steps),
            )
            for cost, story, step, changed in sorted(longer, key=lambda each: each[0])[:_BEAM]
            for steps in [(*story.steps, step)]
        ]
        stories = sorted(stories + beam, key=lambda story: story.cost)
    return stories
