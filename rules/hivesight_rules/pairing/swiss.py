"""Swiss pairing for tables of two, as one matching over all the players."""

from collections import Counter
from collections.abc import Sequence

from hivesight_rules.pairing.history import History, in_starting_order
from hivesight_rules.pairing.matching import Matcher, Pair, least_faulty


def _faults(field: Sequence[History], strict_sides: bool) -> dict[Pair, tuple[int, ...]]:
    """For each pair of places, gravest first. With an odd number, the place after the last is the bye.

    1. a rematch, or a second bye
    2. a player on one side three times running, or three times more than on the other
    3. the bye for someone who has already scored without playing
    4. the bye above the lowest score
    5. the gap between the scores, squared, so that two small gaps beat one large
    6. two players who are due the same side
    7. the distance from the usual order, in which a score's upper half meets its lower half
    """
    halves = [round(2 * each.score) for each in field]
    sizes, wishes, count = Counter(halves), [each.wish for each in field], len(field)
    faults: dict[Pair, tuple[int, ...]] = {}
    for high, upper in enumerate(field):
        score, wish, met, half = halves[high], wishes[high], upper.met, sizes[halves[high]] // 2
        for low in range(high + 1, count):
            gap, clash = score - halves[low], wish * wishes[low]
            astray = (low - high - half) ** 2 if gap == 0 else (low - high) * count
            barred = clash == 9  # both must have the same side
            faults[high, low] = (
                met.get(field[low].player, 0),
                barred and strict_sides,
                0,
                0,
                gap * gap,
                (clash > 0) + barred,
                astray,
            )
        if count % 2:
            faults[high, count] = upper.byes, 0, upper.gifts > 0, score - halves[-1], 0, 0, (count - 1 - high) * count
    return faults


def swiss_pairs(field: Sequence[History], strict_sides: bool, matcher: Matcher) -> list[list[int]]:
    """`field` is in order of score and then of seed. The top table comes first, and at each the player who starts."""
    places = least_faulty(len(field) + len(field) % 2, _faults(field, strict_sides), matcher)
    pairs = [(field[high], field[low]) for high, low in places if low < len(field)]
    return [in_starting_order(*pair, table) for table, pair in enumerate(pairs)]
