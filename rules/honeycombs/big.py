"""One Big Honeycomb, placement by placement: turn order and the four powers."""

from dataclasses import dataclass
from enum import StrEnum

from hivesight.rules.hexgrid import Cell, neighbours
from hivesight.rules.honeycombs.comb import CORE_POINTS, TILES_IN_BOX, Joint, Power, Tile, ringed
from hivesight.rules.violation import Violation


class Turn(StrEnum):
    ORDINARY = "ordinary"
    STOLEN = "stolen"
    BONUS = "bonus"


@dataclass(frozen=True)
class Placement:
    """What one tile earned. `turn` is None when it could not be laid at all, which spends nobody's turn."""

    player: int
    turn: Turn | None
    matches: tuple[Joint, ...] = ()
    cores: tuple[Cell, ...] = ()
    doubled: bool = False
    violations: tuple[Violation, ...] = ()

    @property
    def points(self) -> int:
        return (len(self.matches) + CORE_POINTS * len(self.cores)) * (2 if self.doubled else 1)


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
        """Lay a tile. A player who steals may be due again at once: `bonus` then marks their arrow as a bonus turn."""
        if player not in range(len(self.totals)):
            raise ValueError(f"There is no player {player}.")
        turn = self._turn(player, tile, bonus)
        if refusal := self._refusal(cell, turn):
            return Placement(player, None, violations=(refusal,))
        self._last_player = player
        if turn is not Turn.BONUS:
            self.due = (self.due + 1) % len(self.totals)
        comb = self.comb | {cell: tile}
        touching = [Joint(cell, side) for side, other in enumerate(neighbours(cell)) if other in comb]
        spent, broken = set(self._spent_wilds), []
        for joint in touching:
            if joint.matches(comb):
                continue
            # The neighbour's wild side goes first, since the new tile's may be needed at another joint.
            wild = next((c for c in (joint.other, cell) if comb[c].power is Power.WILD and c not in spent), None)
            if wild is None:
                broken.append(joint.mismatch(comb))
            else:
                spent.add(wild)
        if broken:
            return Placement(player, turn, violations=tuple(broken))
        self.comb, self._spent_wilds = comb, spent
        cores = tuple(core for core in (cell, *neighbours(cell)) if ringed(core, comb))
        placement = Placement(player, turn, tuple(touching), cores, tile.power is Power.DOUBLE)
        self.totals[player] += placement.points
        return placement

    def _turn(self, player: int, tile: Tile, bonus: bool) -> Turn | None:
        if player == self.due and not bonus:
            return Turn.ORDINARY
        if tile.power is Power.EXTRA and player == self._last_player:
            return Turn.BONUS
        return Turn.STOLEN if tile.power is Power.STEAL and player != self.due else None

    def _refusal(self, cell: Cell, turn: Turn | None) -> Violation | None:
        if self.finished:
            return Violation("game-over", (cell,), f"All {TILES_IN_BOX} tiles are down.")
        if turn is None:
            return Violation("out-of-turn", (cell,), "Only a robber, or an arrow after one's own turn, may go now.")
        if cell in self.comb:
            return Violation("occupied", (cell,), "A tile is already there.")
        if not any(other in self.comb for other in neighbours(cell)):
            return Violation("detached", (cell,), "A tile must touch the comb.")
        return None
