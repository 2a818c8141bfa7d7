"""Finds the best of many yes-or-no choices that each interact with only a few others.

It decides one choice at a time, and keeps the best way to reach each setting of the choices that still matter. That
is exact while those settings are few enough to keep. Past that it keeps the most promising ones.
"""

from collections.abc import Hashable, Sequence
from heapq import nlargest
from typing import Any, NamedTuple

# Settings kept, summed over all steps. It is a count and not a time, so that an answer is the same on every machine.
BUDGET = 80_000
# Once the budget runs low, the steps share this many more.
_RESERVE = 40_000


class Term(NamedTuple):
    """`value` is earned when all of `yes` are chosen and none of `no`. None forbids that case."""

    yes: Sequence[Hashable]
    no: Sequence[Hashable]
    value: int | None


def _last_needed(order: Sequence[Hashable], terms: Sequence[Term]) -> tuple[list[int], list[list[Term]]]:
    """For each step, the last step that needs its choice, and the terms that it completes."""
    step_of = {choice: step for step, choice in enumerate(order)}
    needed = list(range(len(order)))
    due: list[list[Term]] = [[] for _ in order]
    for term in terms:
        steps = [step_of[choice] for choice in (*term.yes, *term.no)]
        due[last := max(steps)].append(term)
        for step in steps:
            if needed[step] < last:
                needed[step] = last
    return needed, due


def maximise(orders: Sequence[Sequence[Hashable]], terms: Sequence[Term]) -> tuple[set[Hashable], bool]:
    """The choices to make, and whether they are certainly best.

    It follows whichever of `orders` keeps the least in play. In each, a "no" must never be forbidden at its own step.
    """
    plans = [(order, *_last_needed(order, terms)) for order in orders]
    order, needed, due = min(plans, key=lambda plan: sum(plan[1]))
    retiring: list[list[Hashable]] = [[] for _ in order]
    for choice, last in zip(order, needed, strict=True):
        retiring[last].append(choice)
    bits: dict[Hashable, int] = {}
    in_play, exact, left = 0, True, BUDGET
    # A setting maps to its total, and to its "yes" choices as a linked list.
    best: dict[int, tuple[int, Any]] = {0: (0, None)}
    for choice, completed, retired in zip(order, due, retiring, strict=True):
        bits[choice] = bit = ~in_play & (in_play + 1)  # the lowest free bit
        in_play = (in_play | bit) - sum(bits[old] for old in retired)
        tests = [
            (sum(map(bits.__getitem__, term.yes)), sum(map(bits.__getitem__, term.no)), term.value)
            for term in completed
        ]
        best = _decide(best, choice, bit, in_play, tests)
        if len(best) > (room := max(left // 4, _RESERVE // len(order))):
            best, exact = dict(nlargest(room, best.items(), key=lambda item: item[1][0])), False
        left -= len(best)
    chosen, link = set(), best[0][1]
    while link:
        choice, link = link
        chosen.add(choice)
    return chosen, exact


def _decide(
    best: dict[int, tuple[int, Any]], choice: Hashable, bit: int, in_play: int, tests: list[tuple[int, int, int | None]]
) -> dict[int, tuple[int, Any]]:
    watched = 0
    for yes, no, _ in tests:
        watched |= yes | no
    gains: dict[int, int | None] = {}
    after: dict[int, tuple[int, Any]] = {}
    for before, (total, link) in best.items():
        for setting in (before, before | bit):
            if (seen := setting & watched) not in gains:
                values = [value for yes, no, value in tests if seen & (yes | no) == yes]
                gains[seen] = None if None in values else sum(filter(None, values))
            if (gain := gains[seen]) is not None:
                rival = after.get(setting & in_play)
                if rival is None or rival[0] < total + gain:
                    after[setting & in_play] = total + gain, (choice, link) if setting & bit else link
    return after
