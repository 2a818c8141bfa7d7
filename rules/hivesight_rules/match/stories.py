"""From a picture to the moves that led to it, be it a photo or a camera's look, and be they none, one or many.

A game supplies its moves, and how well a position fits the picture. All weights are in nats.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.entries import Entry, Json, changed_fields
from hivesight_rules.match.record import Played

WRONG = 7  # against a clear view of a cell being wrong
ILLEGAL = 2.5  # less than ignoring a clear view of a move, so the rules only break ties
LEAD = 1.5  # by which a story must beat one with another outcome
UNUSUAL = 1.6  # just enough to leave no doubt, where nothing else tells two stories apart
TAKEN_BACK = 1.5  # against a move having been undone on the table
_STEP, _FURTHER_STEP = 2.5, 3.5
BEAM, _MOST_ANSWERS = 48, 24  # the orders of four tiles
ORDER = "Several moves were made unseen, and their order is a guess."
MANY_ORDERS = "So many moves were made unseen that their order is a guess, and not all can be listed. Check each."
WHICH = "It is unclear whether this is the move that was made."


@dataclass(frozen=True)
class Story:
    """What may have happened."""

    view: "View"
    steps: tuple[Any, ...]
    table: Mapping[Cell, Any]  # what then lies on each cell
    game: Any  # whatever else the view needs, to judge the next step
    misfit: float  # between that table and the picture
    oddness: float = 0  # of the steps, beside their number

    @property
    def cost(self) -> float:
        return self.misfit + self.oddness + (_STEP + _FURTHER_STEP * (len(self.steps) - 1) if self.steps else 0)


class View(Protocol):
    """One way to lay a picture over a match."""

    premise: list[Entry]  # what it takes for granted before any step, such as that the last move was taken back
    opening: Story  # with no step

    def steps(self, story: Story) -> Iterable[tuple[Any, float]]:
        """The moves that bring the story's table nearer to the picture, each with the misfit that it takes away."""

    def after(self, story: Story, step: Any) -> tuple[Mapping[Cell, Any], Any, float]:
        """The table and the game after a step, and how odd a step that is."""

    def entries(self, story: Story) -> list[Entry]:
        """They begin with a move, and come after the premise."""

    def detours(self, story: Story) -> Iterable[Story]:
        """Other ways to the same table, which the picture does not lead to step by step."""
        return ()

    def shown(self, story: Story) -> object:
        """As much of its table as any picture can tell."""
        return story.table


def longer(story: Story, step: Any, gain: float = 0) -> Story:
    table, game, oddness = story.view.after(story, step)
    return Story(story.view, (*story.steps, step), table, game, story.misfit - gain, story.oddness + oddness)


class Account:
    """The likeliest story, and those that weigh about the same. Any other order within `margin` is asked about."""

    def __init__(self, views: Iterable[View], margin: float = LEAD, width: int = BEAM) -> None:
        stories = beam = sorted((view.opening for view in views), key=lambda story: story.cost)
        while beam:
            hopeful = (story for story in beam if story.cost - story.misfit + _STEP < stories[0].cost + margin)
            further = [(story, *step) for story in hopeful for step in story.view.steps(story)]
            beam = [longer(*each) for each in sorted(further, key=lambda each: each[0].cost - each[2])[:width]]
            stories = sorted(stories + beam, key=lambda story: round(story.cost, 6))
        firsts = {repr(each.view.premise): each for each in reversed(stories) if each.cost < stories[0].cost + ILLEGAL}
        self._detours = [way for story in firsts.values() for way in story.view.detours(story)]
        stories = sorted(stories + self._detours, key=lambda story: round(story.cost, 6))
        self.stories = [story for story in stories if story.cost < stories[0].cost + margin] or stories[:1]
        self.best = stories[0]
        self.rivals = [story for story in self.stories[1:] if story.cost < self.best.cost + LEAD]

    @property
    def unclear(self) -> bool:
        """Whether the table may well be otherwise than the best story leaves it."""
        return not all(map(self._looks_the_same, self.rivals))

    def _looks_the_same(self, story: Story) -> bool:
        return story.table == self.best.table or story.view.shown(story) == self.best.view.shown(self.best)

    def entries(self, match: Played, notes: Sequence[Entry] = (), spare: Entry | None = None) -> list[Entry]:
        """Where another order would score otherwise, they ask which it was. `notes` say what the new tiles show.

        A `spare` entry is no move. It makes room, so that an answer can have more moves than the best story.
        """
        view = self.best.view
        alike = [each for each in self.stories if each.view.premise == view.premise and self._looks_the_same(each)]
        lengths = {len(each.steps) for each in alike}
        unclear = self.unclear or (len(lengths) > 1 and not spare)

        def entries_of(story: Story) -> list[Entry]:
            own = story.view.entries(story) + ([spare] * (max(lengths) - len(story.steps)) if spare else [])
            return [replace(entry, doubt=WHICH) for entry in own] if unclear else own

        told, outcomes, crowded = entries_of(self.best), dict[object, list[Entry]](), False
        for story in alike if len(alike) > 1 and told else ():
            if _kinds(entries := entries_of(story)) == _kinds(told):
                outcomes.setdefault(match.record.gist(match.after([*view.premise, *entries, *notes]).state), entries)
            if len(outcomes) > _MOST_ANSWERS:
                crowded = story.cost < self.best.cost + LEAD
                break
        if others := [*outcomes.values()][1:_MOST_ANSWERS]:
            told[0] = replace(told[0], rivals=tuple(tuple(map(changed_fields, told, each)) for each in others))
            told = [replace(e, doubt=MANY_ORDERS if crowded else f"{ORDER} {e.doubt or ''}".strip()) for e in told]
        elif any(way is self.best for way in self._detours):  # it is the only way only if every piece is named right
            told = [replace(entry, doubt=WHICH) for entry in told]
        return [*view.premise, *told, *notes]


def choices(entries: Sequence[Entry]) -> list[list[Json]]:
    """What each answer to the first one's question changes in them. It ends only the doubt about a listed order."""
    rivals = entries[0].rivals or ((),)

    def answered(entry: Entry, fields: Json) -> Json:
        own = fields.get("doubt", (entry.doubt or "").removeprefix(ORDER).strip() or None)
        return fields | {"doubt": MANY_ORDERS if entry.doubt == MANY_ORDERS else own, "rivals": None}

    return [[*map(answered, entries, one)] for one in ([{}] * len(rivals[0]), *rivals)]


def _kinds(entries: list[Entry]) -> list[str]:
    return [entry.kind for entry in entries]
