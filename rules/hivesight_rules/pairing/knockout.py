"""The bracket of a knock-out."""

from collections.abc import Sequence


def knockout_rounds(players: int) -> int:
    return max(players - 1, 0).bit_length()


def bracket(seeds: Sequence[int]) -> list[int | None]:
    """Neighbours meet. The top two seeds can meet only in the final, and the free passes go to the best."""
    places = [0]
    for _ in range(knockout_rounds(len(seeds))):
        places = [each for place in places for each in (place, 2 * len(places) - 1 - place)]
    return [seeds[place] if place < len(seeds) else None for place in places]
