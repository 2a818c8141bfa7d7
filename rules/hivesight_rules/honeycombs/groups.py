"""Which groups of tiles on a table are combs."""

from collections.abc import Sequence

from hivesight_rules.honeycombs.comb import Mode


def count_combs(sizes: Sequence[int], mode: Mode, players: int | None) -> int:
    """How many of the groups, whose `sizes` run from the largest down, are combs. The rest are leftovers."""
    if mode is not Mode.WORKER_BEE:
        players = 1
    if players is not None:
        return min(players, len(sizes))
    return sum(2 * size >= sizes[0] for size in sizes)
