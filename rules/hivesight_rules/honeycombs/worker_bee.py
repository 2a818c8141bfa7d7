"""Worker Bee from deal to winner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hivesight_rules.honeycombs.comb import TILES_IN_BOX
from hivesight_rules.honeycombs.scoring import Verdict

ROUNDS = 3


def call_stands(caller: Verdict) -> bool:
    """Whether calling out ends the round. If not, play resumes."""
    return caller.legal and not caller.unused


@dataclass(frozen=True)
class Race:
    """A side is one player or a team of two, and builds one comb. With a `target`, play goes on until it is reached."""

    sides: tuple[tuple[str, ...], ...]
    target: int | None = None
    rounds: tuple[tuple[int, ...], ...] = ()

    def __post_init__(self) -> None:
        if not 2 <= len(self.sides) <= 4 or any(len(side) not in (1, 2) for side in self.sides):
            raise ValueError("Worker Bee is for two to four players, or as many teams of two.")

    @property
    def dealt(self) -> int:
        return TILES_IN_BOX // len(self.sides)

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(sum(points[side] for points in self.rounds) for side in range(len(self.sides)))

    @property
    def finished(self) -> bool:
        return len(self.rounds) == ROUNDS if self.target is None else max(self.totals) >= self.target

    @property
    def winners(self) -> tuple[tuple[str, ...], ...]:
        """Nobody until the race is over, and several sides in a tie."""
        best = max(self.totals)
        return tuple(
            side for side, total in zip(self.sides, self.totals, strict=True) if self.finished and total == best
        )

    def after(self, verdicts: Sequence[Verdict]) -> "Race":
        """The race after one more round, given each side's comb in order."""
        if self.finished:
            raise ValueError("The game is over.")
        if len(verdicts) != len(self.sides):
            raise ValueError(f"A round has one comb for each of the {len(self.sides)} sides, not {len(verdicts)}.")
        return replace(self, rounds=(*self.rounds, tuple(verdict.total for verdict in verdicts)))
