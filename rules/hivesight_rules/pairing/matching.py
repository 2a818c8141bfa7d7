"""Turns ranked faults into the weights of a matching. The caller brings the algorithm, so this needs no library."""

import math
from collections.abc import Callable, Iterable, Mapping
from operator import mul

Pair = tuple[int, int]
# From a number of nodes and weighted edges to the heaviest of the largest matchings. Weights may need 120 bits.
Matcher = Callable[[int, list[tuple[int, int, int]]], Iterable[Pair]]


def least_faulty(nodes: int, faults: Mapping[Pair, tuple[int, ...]], matcher: Matcher) -> list[Pair]:
    """The pairs with the least of the first fault in all, then of the second, and so on. Lower nodes come first."""
    if not faults:
        return []
    # Each fault outweighs all that a whole matching can gather of the later ones.
    bases = [max(column) * (nodes // 2) + 1 for column in zip(*faults.values(), strict=True)]
    worths = [math.prod(bases[at + 1 :]) for at in range(len(bases))]
    costs = [sum(map(mul, worths, values)) for values in faults.values()]
    ceiling = max(costs) + 1
    edges = [(first, second, ceiling - cost) for (first, second), cost in zip(faults, costs, strict=True)]
    return sorted((min(pair), max(pair)) for pair in matcher(nodes, edges))
