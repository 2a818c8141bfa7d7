"""One Big Honeycomb, placement by placement: turn order and the four powers."""

from collections.abc import Iterable, Iterator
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


@dataclass(frozen=True)
class TurnOrder:
    """Whose turn it is. Several can be due, the likeliest first: an arrow from a thief may be either kind of turn."""

    players: int
    dues: tuple[int, ...] = (0,)
    last: int | None = None

    def opened(self) -> "TurnOrder":
        """Anyone may be next: at the start, and where the record has a gap."""
        return replace(self, dues=tuple(dict.fromkeys((*self.dues, *range(self.players)))))

    def after(self, player: int, power: Power | None, said: Turn | None = None) -> tuple[Turn | None, "TurnOrder"]:
        """The kind of turn that a tile makes, or None if it is out of turn. What is `said` of that is believed."""
        ways = {
            Turn.ORDINARY: [player + 1],
            Turn.STOLEN: [due + 1 for due in self.dues if due != player],
            Turn.BONUS: list(self.dues),
        }
        allowed = {
            Turn.ORDINARY: player in self.dues,
            Turn.STOLEN: power is Power.STEAL and bool(ways[Turn.STOLEN]),
            Turn.BONUS: power is Power.EXTRA and player == self.last,
        }
        kinds = [kind for kind in Turn if allowed[kind]]
        kinds = [said] if said and kinds[:1] != [said] else kinds  # an arrow that is in turn may still be a bonus
        dues = [due % self.players for kind in kinds for due in ways[kind]] or [(player + 1) % self.players]
        return next(iter(kinds), None), TurnOrder(self.players, tuple(dict.fromkeys(dues)), player)

    def passed_over(self, player: int) -> int | None:
        """Who has lost a turn, if this player takes an ordinary one. A mismatch does that, and leaves no trace."""
        before = (player - 1) % self.players
        return before if before in self.dues and player not in self.dues else None

    def ways(self, power: Power | None) -> Iterator[tuple[int, Turn]]:
        """Who may have laid the next tile that stayed, and as what kind of turn."""
        for player in range(self.players):
            if kind := self.after(player, power)[0]:
                yield player, kind
            if self.passed_over(player) is not None:
                yield player, Turn.ORDINARY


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
    """Players count from 0, clockwise. A single starting tile lies on cell (0, 0)."""

    def __init__(self, players: int, start: Tile | Comb) -> None:
        if players < 2:
            raise ValueError("One Big Honeycomb needs at least two players.")
        self.comb: dict[Cell, Tile] = {(0, 0): start} if isinstance(start, Tile) else dict(start)
        self.totals = [0] * players
        self.order = TurnOrder(players)
        self._spent_wilds: set[Cell] = set()

    @property
    def due(self) -> int:
        return self.order.dues[0]

    @property
    def finished(self) -> bool:
        return len(self.comb) == TILES_IN_BOX

    def trial(self, cell: Cell, tile: Tile) -> Placement:
        """What a tile would earn there, whoever laid it."""
        if not any(other in self.comb for other in neighbours(cell)):
            return Placement(violations=(Violation("detached", (cell,), "A tile must touch the comb."),))
        return last_placement(self.comb | {cell: tile}, cell, set(self._spent_wilds))

    def keep(self, cell: Cell, tile: Tile) -> None:
        self.comb[cell] = tile
        last_placement(self.comb, cell, self._spent_wilds)

    def place(self, player: int, cell: Cell, tile: Tile, bonus: bool = False) -> Placement:
        """A whole turn. `bonus` marks the arrow of a thief who is due again as a bonus turn."""
        if player not in range(len(self.totals)):
            raise ValueError(f"There is no player {player}.")
        is_bonus = bonus and tile.power is Power.EXTRA and player == self.order.last
        turn, order = self.order.after(player, tile.power, Turn.BONUS if is_bonus else None)
        placement = self.trial(cell, tile)
        if refusal := self._refusal(cell, turn, placement):
            return Placement(violations=(refusal,))
        self.order = replace(order, dues=order.dues[:1])
        if not placement.violations:
            self.keep(cell, tile)
            self.totals[player] += placement.points
        return replace(placement, turn=turn)

    def _refusal(self, cell: Cell, turn: Turn | None, placement: Placement) -> Violation | None:
        if self.finished:
            return Violation("game-over", (cell,), f"All {TILES_IN_BOX} tiles are down.")
        if turn is None:
            return Violation("out-of-turn", (cell,), OUT_OF_TURN)
        if cell in self.comb:
            return Violation("occupied", (cell,), "A tile is already there.")
        return next((each for each in placement.violations if each.rule == "detached"), None)
