"""Which tiles were added between two views of a comb, each with its own origin, turn and names for the symbols."""

from collections import Counter
from itertools import product

from hivesight_rules.hexgrid import Cell, turned
from hivesight_rules.honeycombs.comb import Comb, Symbol

# Views of one comb agree on nearly all symbols, and unrelated ones on under half.
_LEAST_AGREEMENT = 0.8


def _agreement(before: Comb, after: Comb, moved: dict[Cell, Cell], turns: int) -> float:
    """The share of symbols that agree under one renaming. Equal names and powers only break ties."""
    pairs = Counter(
        (symbol, after[moved[cell]].edges[(side + turns) % 6])
        for cell, tile in before.items()
        for side, symbol in enumerate(tile.edges)
    )
    renamed: dict[Symbol, Symbol] = {}
    for (old, new), _ in pairs.most_common():
        if old not in renamed and new not in renamed.values():
            renamed[old] = new
    alike = sum(count for (old, new), count in pairs.items() if old == new)
    alike += sum(tile.power == after[moved[cell]].power for cell, tile in before.items())
    return (sum(pairs[pair] for pair in renamed.items()) + alike / (8 * len(before))) / (6 * len(before))


def added_cells(before: Comb, after: Comb) -> frozenset[Cell] | None:
    """The cells of `after` that hold new tiles, or None if `after` is not `before` with more."""
    best, found = _LEAST_AGREEMENT, None
    for turns, anchor in product(range(6), sorted(after)[: max(len(after) - len(before) + 1, 0)]):
        spun = {cell: turned(cell, turns) for cell in before}
        first = min(spun.values())
        moved = {cell: (q - first[0] + anchor[0], r - first[1] + anchor[1]) for cell, (q, r) in spun.items()}
        if (
            all(cell in after for cell in moved.values())
            and (agreement := _agreement(before, after, moved, turns)) > best
        ):
            best, found = agreement, frozenset(after.keys() - moved.values())
    return found
