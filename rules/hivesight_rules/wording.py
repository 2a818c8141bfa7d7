"""Small phrases for score sheets."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from hivesight_rules.hexgrid import Cell
from hivesight_rules.reading import Board, Point, Reading, Tile

_PARTS = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)
_MOST_CELLS = 6


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count} {one if abs(count) == 1 else many or one + 's'}"


def part_of_photo(reading: Reading, point: Point) -> str:
    assert reading.size is not None
    column, row = (min(max(int(3 * at / side), 0), 2) for at, side in zip(point, reading.size, strict=True))
    return _PARTS[row][column]


def whereabouts(reading: Reading, tiles: Sequence[Tile], cells: Sequence[Cell] = ()) -> str:
    """Where some cells of a board are, or all of it, in brackets and ready to follow a sentence."""
    centres = [tile.center for tile in tiles if tile.center and (not cells or tile.cell in cells)]
    hints = []
    if centres and reading.size:
        x, y = map(fmean, zip(*centres, strict=True))
        hints.append(part_of_photo(reading, (x, y)))
    if cells:
        listed = " ".join(f"{q},{r}" for q, r in cells[:_MOST_CELLS]) + " ..." * (len(cells) > _MOST_CELLS)
        hints.append(f"cell{'s' * (len(cells) > 1)} {listed}")
    return f" ({'; '.join(hints)})" if hints else ""


def violation_lines(reading: Reading, board: Board) -> Iterator[str]:
    for violation in board.violations:
        yield f"  x {violation.message}{whereabouts(reading, board.tiles, violation.cells)}"
