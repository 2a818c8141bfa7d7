"""What changed between two looks at one sheet, which may have been turned in between."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from hivesight_rules.beerush.sheet import Edge, Sheet, touching
from hivesight_rules.hexgrid import Cell
from hivesight_rules.overlay import Overlay, overlays
from hivesight_rules.violation import Violation

_MOST_ERASED = 8  # between two looks: a few cards' worth
_IN_PLACE = Overlay(0, (0, 0))


@dataclass(frozen=True)
class Change:
    """In the cells and the pens' names of the earlier sheet. A stroke redrawn in another pen is in both lists."""

    drawn: dict[Edge, str]
    erased: dict[Edge, str]
    signed: dict[Cell, str]
    violations: tuple[Violation, ...]
    printed: dict[Cell, str]  # the later sheet's coloured cells
    overlay: Overlay  # from the later sheet's own cells


def moved_edge(edge: Edge, move: Overlay) -> Edge:
    first, second = sorted(map(move, edge))
    return first, second


def _moved(sheet: Sheet, move: Overlay, names: dict[str, str]) -> Sheet:
    return Sheet(
        tuple(map(move, sheet.cells)),
        {moved_edge(old, move): names.get(pen, pen) for old, pen in sheet.strokes.items()},
        {move(cell): names.get(pen, pen) for cell, pen in sheet.signed.items()},
        {move(cell): colour for cell, colour in sheet.printed.items()},
        {moved_edge(old, move) for old in sheet.starts},
        set(map(move, sheet.untouched)),
    )


def _renamed(before: Sheet, after: Sheet) -> Sheet:
    """In other light a pen may get another name. It is the same pen if it has most of the same strokes."""
    old, new = Counter(before.strokes.values()), set(after.strokes.values())
    shared = Counter((pen, before.strokes[edge]) for edge, pen in after.strokes.items() if edge in before.strokes)
    names = {pen: was for (pen, was), count in shared.items() if count > max(old[was] / 2, was in new or pen in old)}
    # Over coloured cells one pen may read as two. A new name that mostly lies on old strokes is no new pen.
    sizes = Counter(after.strokes.values())
    names = {pen: was for (pen, was), count in shared.items() if pen not in old and 2 * count >= sizes[pen]} | names
    return _moved(after, _IN_PLACE, names)


def _violations(before: Sheet, after: Sheet, erased: dict[Edge, str]) -> Iterator[Violation]:
    for edge, pen in erased.items():
        if before.locked(edge):
            yield Violation("locked-side", edge, f"A {pen} side of a signed cell was erased.")
    for pen in sorted(set(erased.values())):
        # One of a pen's strokes is its first, so if all are gone, that one is.
        own = [edge for edge, drawn_by in before.strokes.items() if drawn_by == pen]
        starts = [edge for edge in own if edge in before.starts] or own
        if all(edge in erased for edge in starts):
            cells = tuple(dict.fromkeys(cell for edge in starts for cell in edge))
            yield Violation("starting-stroke", cells, f"The {pen} starting stroke was erased.")
    for cell, pen in before.signed.items():
        if after.signed.get(cell) != pen:
            yield Violation("signature", (cell,), f"The {pen} signature in a locked cell was erased or changed.")


def between(before: Sheet, after: Sheet, overlay: Overlay = _IN_PLACE) -> Change:
    drawn = {edge: pen for edge, pen in after.strokes.items() if before.strokes.get(edge) != pen}
    erased = {edge: pen for edge, pen in before.strokes.items() if after.strokes.get(edge) != pen}
    signed = {cell: pen for cell, pen in after.signed.items() if before.signed.get(cell) != pen}
    violations = tuple(_violations(before, after, erased))
    return Change(drawn, erased, signed, violations, after.printed, overlay)


def untangled(before: Sheet, change: Change) -> tuple[Change, bool]:
    """Where half of a pen's strokes seem redrawn in another, the two merely look alike in this light.

    The old strokes then keep their pens, and a new one that touches only the other pen is taken for that. The flag says
    whether a new stroke is in either pen.
    """
    sizes = Counter(before.strokes.values())
    redrawn = Counter((pen, change.erased[edge]) for edge, pen in change.drawn.items() if edge in change.erased)
    alike = {pen: was for (pen, was), count in redrawn.items() if 2 * count >= sizes[was]}
    kept = {edge for edge, pen in change.drawn.items() if pen in alike and change.erased.get(edge) == alike[pen]}
    drawn = {edge: pen for edge, pen in change.drawn.items() if edge not in kept}
    for edge in detached(before, replace(change, drawn=drawn)):
        if drawn[edge] in alike:
            drawn[edge] = alike[drawn[edge]]
    erased = {edge: pen for edge, pen in change.erased.items() if edge not in kept}
    return replace(change, drawn=drawn, erased=erased), any(pen in {*alike, *alike.values()} for pen in drawn.values())


def another_sheet(before: Sheet, change: Change) -> bool:
    """Whether more is gone than play can erase: so many strokes, or every one of several pens."""
    wiped = change.erased.keys() == before.strokes.keys() and len(set(change.erased.values())) > 1
    return wiped or len(change.erased) > max(_MOST_ERASED, len(before.strokes) / 3)


def detached(before: Sheet, change: Change) -> list[Edge]:
    """New strokes that lead back to none of their pen's earlier ones. What joined them may have been erased since."""
    left = {edge for edge, pen in change.drawn.items() if pen in before.strokes.values()}
    reached = list(before.strokes.items())
    for edge, pen in reached:
        joined = [other for other in touching(edge) if other in left and change.drawn[other] == pen]
        left.difference_update(joined)
        reached += ((other, pen) for other in joined)
    return sorted(left)


def _held(before: Sheet, after: Sheet) -> Sheet:
    """The later sheet, with the earlier one's marks where it is untouched."""
    strokes = {edge: pen for edge, pen in after.strokes.items() if after.untouched.isdisjoint(edge)}
    strokes |= {edge: pen for edge, pen in before.strokes.items() if not after.untouched.isdisjoint(edge)}
    signed = {cell: pen for cell, pen in after.signed.items() if cell not in after.untouched}
    signed |= {cell: pen for cell, pen in before.signed.items() if cell in after.untouched}
    return replace(after, strokes=strokes, signed=signed)


def changes(before: Sheet, after: Sheet) -> list[Change]:
    """The smallest changes that explain the later sheet, the unturned one first. Empty if the boards differ."""
    found = []
    for overlay in overlays(after.cells, set(before.cells)) if len(after.cells) == len(before.cells) else ():
        change = between(before, turned := _renamed(before, _moved(after, overlay, {})))
        pairs = {(before.printed.get(cell), turned.printed.get(cell)) for cell in before.cells}
        found.append((len(change.drawn) + len(change.erased) + len(change.signed) + len(pairs), turned, overlay))
    least = min((size for size, _, _ in found), default=0)
    return [between(before, _held(before, each), overlay) for size, each, overlay in found if size == least]
