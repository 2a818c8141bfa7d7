"""One Big Honeycomb, placement by placement: turn order and the four powers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from hivesight_rules.hexgrid import Cell, neighbours
from hivesight_rules.honeycombs.comb import CORE_POINTS, TILES_IN_BOX, Comb, Joint, Power, Tile, joints, ringed
from hivesight_rules.violation import Violation

OUT_OF_TURN = "Out of turn, a player may lay only a robber, or an arrow straight after their own turn."


class Turn(StrEnum):
    ORDINARY = "ordinary"
    STOLEN = "stolen"
    BONUS = "bonus"


@dataclass(frozen=True)
class Placement:
    """What one tile earned."""

    matches: tuple[Joint, ...] = ()
    cores: tuple[Cell, ...] = ()
    doubled: bool = False
    violations: tuple[Violation, ...] = ()
    turn: Turn | None = None  # None when it could not be laid at all, which spends nobody's turn

    @property
    def points(self) -> int:
        return (len(self.matches) + CORE_POINTS * len(self.cores)) * (2 if self.doubled else 1)


def turn_taken(player: int, power: Power | None, due: int, last: int | None, bonus: bool = False) -> Turn | None:
    """What kind of turn a tile makes, or None if the player may not lay it now. Only a bonus leaves `due` as it is.

    A player who steals may be due again at once: `bonus` then marks their arrow as a bonus turn.
    """
    if player == due and not bonus:
        return Turn.ORDINARY
    if power is Power.EXTRA and player == last:
        return Turn.BONUS
    return Turn.STOLEN if power is Power.STEAL and player != due else None


def _spend_wilds(comb: Comb, touching: Iterable[Joint], spent: set[Cell]) -> list[Joint]:
    """Mend what mismatches wild tiles can, adding those to `spent`. Returns the mismatches that remain."""
    broken = []
    for joint in touching:
        if not joint.matches(comb):
            # The neighbour's wild side goes first, since this tile's may be needed at another joint.
            wild = next((c for c in (joint.other, joint.cell) if comb[c].power is Power.WILD and c not in spent), None)
            if wild is None:
                broken.append(joint)
            else:
                spent.add(wild)
    return broken


def last_placement(comb: Comb, cell: Cell, spent_wilds: set[Cell] | None = None) -> Placement:
    """What the tile on `cell` earned as the last one laid. Any wild sides that it needs are added to `spent_wilds`.

    Without `spent_wilds`, those are taken as spent which the rest of the comb needs.
    """
    if spent_wilds is None:
        _spend_wilds(comb, joints(comb.keys() - {cell}), spent_wilds := set())
    touching = tuple(Joint(cell, side) for side, other in enumerate(neighbours(cell)) if other in comb)
    if broken := _spend_wilds(comb, touching, spent_wilds):
        return Placement(violations=tuple(joint.mismatch(comb) for joint in broken))
    cores = tuple(core for core in (cell, *neighbours(cell)) if ringed(core, comb))
    return Placement(touching, cores, comb[cell].power is Power.DOUBLE)


class BigGame:
    """Players count from 0, clockwise. The starting tile lies on cell (0, 0)."""

    def __init__(self, players: int, start: Tile) -> None:
        if players < 2:
            raise ValueError("One Big Honeycomb needs at least two players.")
        self.comb: dict[Cell, Tile] = {(0, 0): start}
        self.totals = [0] * players
        self.due = 0
        self._last_player: int | None = None
        self._spent_wilds: set[Cell] = set()

    @property
    def finished(self) -> bool:
        return len(self.comb) == TILES_IN_BOX

    def place(self, player: int, cell: Cell, tile: Tile, bonus: bool = False) -> Placement:
        if player not in range(len(self.totals)):
            raise ValueError(f"There is no player {player}.")
        turn = turn_taken(player, tile.power, self.due, self._last_player, bonus)
        if refusal := self._refusal(cell, turn):
            return Placement(violations=(refusal,))
        self._last_player = player
        if turn is not Turn.BONUS:
            self.due = (self.due + 1) % len(self.totals)
        comb, spent = self.comb | {cell: tile}, set(self._spent_wilds)
        placement = replace(last_placement(comb, cell, spent), turn=turn)
        if not placement.violations:
            self.comb, self._spent_wilds = comb, spent
            self.totals[player] += placement.points
        return placement

    def _refusal(self, cell: Cell, turn: Turn | None) -> Violation | None:
        if self.finished:
            return Violation("game-over", (cell,), f"All {TILES_IN_BOX} tiles are down.")
        if turn is None:
            return Violation("out-of-turn", (cell,), OUT_OF_TURN)
        if cell in self.comb:
            return Violation("occupied", (cell,), "A tile is already there.")
        if not any(other in self.comb for other in neighbours(cell)):
            return Violation("detached", (cell,), "A tile must touch the comb.")
        return None
