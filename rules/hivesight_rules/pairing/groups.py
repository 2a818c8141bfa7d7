"""Tables of three or four. No matching gives these, so they are searched for: fewest repeats, then closest scores."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from random import Random

from hivesight_rules.pairing.history import History

_MOST_STEPS = 60_000  # of the exact search: all that twelve players can need, and about a tenth of a second
_MOST_SHAKES = 1500  # swaps that may make nothing better, to get out of a dead end
_NEAR = 3  # tables up or down, within which a swap may bring scores closer

Tables = list[list[int]]  # of places in the field


def table_sizes(players: int, largest: int) -> list[int]:
    """As few tables as will do, and as even as can be, so that nobody sits out."""
    count = -(-players // largest)
    return [players // count + (table < players % count) for table in range(count)]


def _widening(scores: list[float], leaves: float, comes: float) -> float:
    """How the sum of a table's squared gaps grows when one of its scores is replaced."""
    return (comes - leaves) * ((len(scores) - 1) * (comes + leaves) - 2 * (sum(scores) - leaves))


class _Search:
    def __init__(self, field: Sequence[History], sizes: list[int]) -> None:
        self.met = [[one.met.get(other.player, 0) for other in field] for one in field]
        self.scores = [each.score for each in field]
        places = iter(range(len(field)))
        self.tables: Tables = [[next(places) for _ in range(size)] for size in sizes]
        self.steps = 0

    def repeats(self, table: Sequence[int]) -> int:
        return sum(self.met[one][other] for one, other in combinations(table, 2))

    def _gain(self, one: list[int], seat: int, other: list[int], chair: int) -> int:
        """The repeats that swapping two seats saves."""
        leaves, comes = self.met[one[seat]], self.met[other[chair]]
        here = sum(leaves[place] - comes[place] for place in one if place != one[seat])
        return here + sum(comes[place] - leaves[place] for place in other if place != other[chair])

    def part_repeats(self) -> None:
        """Swap someone who has met a tablemate before, to the nearest table where that helps most."""
        rng, tables = Random(0), self.tables
        for _ in range(_MOST_SHAKES * 16 // max(len(self.met), 16) + len(self.met)):
            seats = [
                (at, seat)
                for at, table in enumerate(tables)
                for seat, place in enumerate(table)
                if any(self.met[place][other] for other in table)
            ]
            if not seats or len(tables) == 1:
                return
            at, seat = rng.choice(seats)
            gain, _, _, to, chair = max(
                (self._gain(tables[at], seat, table, chair), -abs(to - at), rng.random(), to, chair)
                for to, table in enumerate(tables)
                if to != at
                for chair in range(len(table))
            )
            if gain >= 0:
                tables[at][seat], tables[to][chair] = tables[to][chair], tables[at][seat]

    def _seatings(self, free: list[int], sizes: list[int], below: int) -> Iterator[tuple[int, Tables]]:
        """Ways to seat the free places, each with fewer repeats than the one before."""
        if not free:
            yield 0, []
        for size in sorted(set(sizes), reverse=True):
            later = sizes.copy()
            later.remove(size)
            for mates in combinations(free[1:], size - 1):
                self.steps += 1
                if self.steps > _MOST_STEPS:
                    return
                if (here := self.repeats(table := [free[0], *mates])) < below:
                    rest = [place for place in free[1:] if place not in mates]
                    for there, others in self._seatings(rest, later, below - here):
                        below = here + there
                        yield below, [table, *others]

    def search_exactly(self) -> None:
        if repeats := sum(map(self.repeats, self.tables)):
            for _, tables in self._seatings(list(range(len(self.met))), list(map(len, self.tables)), repeats):
                self.tables = tables

    def _closer(self, one: list[int], other: list[int]) -> bool:
        """Make one swap that adds no repeat, and lessens the squared gaps between tablemates' scores."""
        ours, theirs = ([self.scores[place] for place in table] for table in (one, other))
        for (seat, leaves), (chair, comes) in product(enumerate(ours), enumerate(theirs)):
            if leaves == comes:
                continue
            widened = _widening(ours, leaves, comes) + _widening(theirs, comes, leaves)
            if widened < -1e-9 and self._gain(one, seat, other, chair) >= 0:
                one[seat], other[chair] = other[chair], one[seat]
                return True
        return False

    def close_gaps(self) -> None:
        tables, changed = self.tables, True
        while changed:
            tables.sort(key=lambda table: sum(table) / len(table))
            near = [(one, other) for at, one in enumerate(tables) for other in tables[at + 1 : at + 1 + _NEAR]]
            changed = sum(self._closer(*pair) for pair in near) > 0


def groups(field: Sequence[History], largest: int) -> list[list[int]]:
    """`field` is best first, and so are the tables. At each, whoever has started least comes first."""
    search = _Search(field, table_sizes(len(field), largest))
    search.part_repeats()
    search.search_exactly()
    search.close_gaps()
    seated = [sorted(table, key=lambda place: (sum(field[place].starts), -place)) for table in search.tables]
    return [[field[place].player for place in table] for table in seated]
