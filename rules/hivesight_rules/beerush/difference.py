"""What changed between two readings of a BeeRush sheet."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from hivesight_rules.beerush.change import Change, another_sheet, changes, detached
from hivesight_rules.beerush.judging import CARDS, sheet_of
from hivesight_rules.beerush.sheet import Edge, Sheet
from hivesight_rules.errors import BadRequestError
from hivesight_rules.reading import BeeRushBoard, Reading, Signature
from hivesight_rules.violation import Violation
from hivesight_rules.wording import counted


@dataclass(frozen=True)
class Stroke:
    cells: Edge
    pen: str


@dataclass(frozen=True)
class SheetChange:
    """In the cells and the pens' names of the earlier reading."""

    change: Literal["strokes", "none", "unexplained"]
    drawn: tuple[Stroke, ...]
    erased: tuple[Stroke, ...]
    signed: tuple[Signature, ...]
    legal: bool | None
    violations: tuple[Violation, ...]
    sure: bool
    message: str
    notes: tuple[str, ...]


def _sheet(reading: Reading) -> Sheet:
    if not isinstance(board := reading.boards[0], BeeRushBoard):
        raise BadRequestError("Both readings must be of BeeRush.")
    return sheet_of(board.tiles)


def _sentences(change: Change) -> Iterator[str]:
    for title, marks, thing in (
        ("Drawn", change.drawn, "stroke"),
        ("Erased", change.erased, "stroke"),
        ("Signed", change.signed, "cell"),
    ):
        if marks:
            counts = sorted(Counter(marks.values()).items())
            yield f"{title}: {', '.join(counted(count, thing) + f' in {pen}' for pen, count in counts)}."
    if change.violations:
        yield from ("That is not legal.", *dict.fromkeys(violation.message for violation in change.violations))


def sheet_change(before: Reading, after: Reading) -> SheetChange:
    earlier = _sheet(before)
    if not (found := changes(earlier, _sheet(after))):
        return SheetChange("unexplained", (), (), (), None, (), False, "The two boards have different shapes.", ())
    if another_sheet(earlier, found[0]):
        message = "Too many strokes are gone for one game: this looks like another sheet."
        return SheetChange("unexplained", (), (), (), None, (), False, message, ())
    change, sure, notes = found[0], before.sure and after.sure, [CARDS]
    if any(bool(other.violations) != bool(change.violations) for other in found):
        sure = False
        notes.append("The sheet may have been turned, and that would change the verdict.")
    if change.erased and not set(change.erased.values()) <= {earlier.strokes[edge] for edge in earlier.starts}:
        notes.append(
            "A starting stroke looks like any other. Unless it is marked, its loss shows only with its pen's last."
        )
    if loose := detached(earlier, change):
        sure = False
        notes.append(
            f"Not joined to their own pen, unless by a stroke since erased: {counted(len(loose), 'new stroke')}."
        )
    drawn, erased = (tuple(Stroke(*each) for each in sorted(marks.items())) for marks in (change.drawn, change.erased))
    earlier.signed |= change.signed
    signed = tuple(Signature(cell, pen, earlier.colour(cell)) for cell, pen in sorted(change.signed.items()))
    message = " ".join(_sentences(change))
    kind: Literal["strokes", "none"] = "strokes" if message else "none"
    legal = not change.violations
    return SheetChange(
        kind, drawn, erased, signed, legal, change.violations, sure, message or "Nothing has changed.", tuple(notes)
    )
