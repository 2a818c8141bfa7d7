"""Judges a finished comb."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from hivesight_rules.hexgrid import Cell
from hivesight_rules.honeycombs.comb import CORE_POINTS, Comb, HouseRule, Joint, Mode, joints, ringed
from hivesight_rules.honeycombs.removal import SingleTest, choose_removal
from hivesight_rules.violation import Violation


@dataclass(frozen=True)
class Verdict:
    matches: tuple[Joint, ...]
    cores: tuple[Cell, ...]
    singles: tuple[Joint, ...]  # among the matches; Worker Bee only
    removed: tuple[Cell, ...]
    unused: int
    violations: tuple[Violation, ...]
    exact: bool  # false if a better choice of tiles to remove may exist

    @property
    def forfeited(self) -> tuple[Joint, ...]:
        """The single matches that earn nothing."""
        return self.singles[1:]

    @property
    def total(self) -> int:
        return len(self.matches) - len(self.forfeited) + CORE_POINTS * len(self.cores) - self.unused

    @property
    def legal(self) -> bool:
        return not self.violations


def _shares_no_neighbour(joint: Joint) -> list[tuple[Sequence[Cell], int]]:
    return [(joint.flanks, 1)]


def _holds_a_tip(joint: Joint) -> list[tuple[Sequence[Cell], int]]:
    here, there = (joint.beyond(cell) for cell in joint.cells)
    return [(here, 1), (there, 1), (sorted({*here, *there}), -1)]


def _is_single(joint: Joint, cells: Collection[Cell], test: SingleTest) -> bool:
    return any(all(cell not in cells for cell in empty) for empty, _ in test(joint))


def judge(comb: Comb, mode: Mode, unused: int = 0, house_rules: Collection[HouseRule] = ()) -> Verdict:
    """In `big` this is the whole table's total, with wild tiles but without doubling, which needs the order of play."""
    racing = mode is Mode.WORKER_BEE
    single_test = _holds_a_tip if HouseRule.ONLY_TIPS_ARE_SINGLE in house_rules else _shares_no_neighbour
    removal = choose_removal(comb, mode is Mode.BIG, single_test if racing else None)
    kept = comb.keys() - removal.cells
    matches = joints(kept)
    singles = [joint for joint in matches if racing and _is_single(joint, kept, single_test)]
    broken = [joint for joint in joints(comb) if not joint.matches(comb) and not kept.issuperset(joint.cells)]
    too_many = f"Only one single match is allowed, and this comb has {len(singles)}: this one earns nothing."
    if HouseRule.REMOVED_IS_FREE not in house_rules:
        unused += len(removal.cells)
    return Verdict(
        matches=tuple(matches),
        cores=tuple(sorted(cell for cell in kept if ringed(cell, kept))),
        singles=tuple(singles),
        removed=tuple(sorted(removal.cells)),
        unused=unused if racing else 0,
        violations=(
            *(joint.mismatch(comb) for joint in broken),
            *(Violation("single-match", joint.cells, too_many) for joint in singles[1:]),
        ),
        exact=removal.exact,
    )


def best_total(tiles: int) -> int:
    """The most that so many tiles can score: that of a spiral, which has the most joints and the shortest rim."""
    if tiles < 2:
        return 0
    spread = math.ceil(math.sqrt(12 * tiles - 3))
    return 3 * tiles - spread + CORE_POINTS * max(tiles + 3 - spread, 0)
