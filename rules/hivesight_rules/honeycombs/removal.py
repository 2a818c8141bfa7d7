"""Which tiles come off: the fewest that clear every mismatch and, among those, the ones that leave the most points."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from hivesight_rules.hexgrid import Cell, neighbours, opposite, turned
from hivesight_rules.honeycombs.comb import CORE_POINTS, Comb, Joint, Power, joints, ringed
from hivesight_rules.honeycombs.sweep import Term, maximise

# Lists the ways for a joint to be single: the cells that must be empty, and +1 or -1 so that no joint counts twice.
SingleTest = Callable[[Joint], Iterable[tuple[Sequence[Cell], int]]]

# Weights that rank the three aims strictly. The last prefers more single matches at equal points, which is right
# because every single is charged here although the first is free.
_KEPT_TILE, _POINT, _SINGLE = 10**9, 10**4, 1


@dataclass(frozen=True)
class Removal:
    cells: frozenset[Cell]
    exact: bool


@dataclass(frozen=True)
class _WildSide:
    cell: Cell
    side: int


def _wild_sides(comb: Comb, joint: Joint) -> list[_WildSide]:
    sides = _WildSide(*joint), _WildSide(joint.other, opposite(joint.side))
    return [side for side in sides if comb[side.cell].power is Power.WILD]


def choose_removal(comb: Comb, wilds_work: bool, single_test: SingleTest | None) -> Removal:
    """`single_test` is None where single matches cost nothing."""
    all_joints = joints(comb)
    rescues = {j: _wild_sides(comb, j) if wilds_work else [] for j in all_joints if not j.matches(comb)}
    at_risk = {cell for joint in rescues for cell in joint.cells}
    rivals, wild_sides = defaultdict[Cell, set[Cell]](set), defaultdict[Cell, list[_WildSide]](list)
    for joint, sides in rescues.items():
        for side in sides:
            wild_sides[side.cell].append(side)
        if not sides:
            rivals[joint.cell].add(joint.other)
            rivals[joint.other].add(joint.cell)

    terms = [Term([cell], [], _KEPT_TILE) for cell in sorted(at_risk)]
    terms += [Term(joint.cells, sides, None) for joint, sides in rescues.items()]
    terms += [Term(pair, [], None) for sides in wild_sides.values() for pair in combinations(sides, 2)]

    def earn(value: int, kept: Sequence[Cell], empty: Iterable[Cell] = ()) -> None:
        excluded = set[Cell]().union(*(rivals[cell] for cell in kept))
        yes = [cell for cell in kept if cell in at_risk]
        no = [cell for cell in empty if cell in comb and cell not in excluded]
        if (yes or no) and excluded.isdisjoint(kept) and at_risk.issuperset(no):
            terms.append(Term(yes, no, value))

    affected = at_risk.union(*map(neighbours, at_risk))
    for joint in all_joints:
        if not affected.isdisjoint(joint.cells) and joint.other not in rivals[joint.cell]:
            earn(_POINT, joint.cells)
            for empty, count in single_test(joint) if single_test else ():
                earn((_SINGLE - _POINT) * count, joint.cells, empty)
    for cell in comb:
        if cell in affected and ringed(cell, comb):
            earn(CORE_POINTS * _POINT, [cell, *neighbours(cell)])

    def along(axis: int) -> list[Hashable]:
        cells = sorted(at_risk, key=lambda cell: turned(cell, axis))
        return [choice for cell in cells for choice in (*wild_sides[cell], cell)]

    kept, exact = maximise([along(axis) for axis in range(3)], terms)
    return Removal(frozenset(at_risk - kept), exact)
