"""The top surface of a board, which is all that one look shows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from hivesight_rules.edition import BeesEdition
from hivesight_rules.hexgrid import Cell
from hivesight_rules.violation import Violation


class Top(NamedTuple):
    owner: str | None
    bee: bool = False
    rings: int = 0


Surface = Mapping[Cell, Top]


@dataclass(frozen=True)
class Award:
    """What one colour gets if the round ends as the board stands."""

    owner: str
    cells: int
    bees: int  # uncovered, each of which gains a ring
    rings: int  # on those bees now
    ring_points: int  # the value of their rings, with the new ones


def _bees(surface: Surface) -> dict[str, list[Cell]]:
    bees = defaultdict(list)
    for cell, top in surface.items():
        if top.owner and top.bee:
            bees[top.owner].append(cell)
    return bees


def awards(surface: Surface, edition: BeesEdition) -> Iterator[Award]:
    owners, bees = [top.owner for top in surface.values() if top.owner], _bees(surface)
    for owner in sorted(set(owners)):
        count, rings = len(bees[owner]), sum(surface[cell].rings for cell in bees[owner])
        yield Award(owner, owners.count(owner), count, rings, (rings + count) * edition.ring_points)


def queens(surface: Surface, edition: BeesEdition) -> list[Cell]:
    """The bees that are mutant queens once this round's rings are given."""
    return [
        cell for cells in _bees(surface).values() for cell in cells if surface[cell].rings + 1 >= edition.queen_rings
    ]


def violations(surface: Surface, edition: BeesEdition, players: int | None) -> Iterator[Violation]:
    owners, most = {top.owner for top in surface.values() if top.owner}, min(players or 4, max(edition.hands))
    if len(owners) > most:
        yield Violation("too-many-colours", (), f"There are {len(owners)} colours, for at most {most} players.")
    hand = max(sum(tiles.values()) for count, tiles in edition.hands.items() if count >= min(players or len(owners), 4))
    for owner, cells in _bees(surface).items():
        if len(cells) > hand:
            yield Violation(
                "too-many-bees", tuple(cells), f"There are {len(cells)} {owner} bees, and a hand has {hand}."
            )
    for cell, top in surface.items():
        if top.bee and not top.owner:
            yield Violation("stray-bee", (cell,), "A bee must be on a player's tile.")
        elif top.rings and not top.bee:
            yield Violation("stray-rings", (cell,), "Rings must be on a bee.")
        elif top.rings > edition.queen_rings:
            message = f"A bee has {top.rings} rings, but the game ends when one has {edition.queen_rings}."
            yield Violation("too-many-rings", (cell,), message)
