"""A reading as a short score sheet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from hivesight_rules.reading import Reading
from hivesight_rules.wording import part_of_photo


def printable(text: str) -> str:
    """Text from a file, without the control characters that a terminal would obey."""
    return "".join(char if char.isprintable() else "?" for char in text)


def _doubts(reading: Reading) -> Iterator[str]:
    places = defaultdict(list)
    for number, doubt in enumerate(reading.doubts, 1):
        where = f" {part_of_photo(reading, doubt.center)}" if doubt.center and reading.size else ""
        places[doubt.message].append(f"?{number}{where}")
    for message, marks in places.items():
        yield f"  {message} ({', '.join(marks)})"


def summarise(reading: Reading, game: str, its_lines: Iterable[str]) -> str:
    title = ", ".join(name for name in (game, (reading.mode or "").replace("-", " ").title()) if name)
    lines = [f"{reading.source}: {title}" if reading.source else title, *its_lines, *reading.notes]
    lines += ["Sure: nothing needs checking."] if reading.sure else ["Not sure. Please check:", *_doubts(reading)]
    return "\n".join(map(printable, lines))
