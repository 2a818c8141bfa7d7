"""The values that differ from box to box, or that we had to assume. `edition.toml` holds the usual ones."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from hivesight_rules import hexgrid
from hivesight_rules.hexgrid import Cell

VERSION = 1
MOST_CELLS = 400
_REACH = 30  # of a coordinate


class EditionError(ValueError):
    """Its message names the key."""


@dataclass(frozen=True)
class BeesEdition:
    board: tuple[Cell, ...]
    covered_bee: int
    covered_ring: int
    ring_points: int
    queen_rings: int
    shapes: Mapping[str, tuple[Cell, ...]]  # each with its bee's cell first, at the origin
    hands: Mapping[int, Mapping[str, int]]  # by the number of players


@dataclass(frozen=True)
class RushEdition:
    board: tuple[Cell, ...]
    cells_to_win: int
    draw_cards: tuple[int, ...]
    erase_cards: tuple[int, ...]


@dataclass(frozen=True)
class Edition:
    bees: BeesEdition = field(hash=False)
    rush: RushEdition
    document: dict[str, Any] = field(compare=False)  # every key, as `edition_of` takes them


def _plain(key: object) -> str:
    return re.sub(r"[-_\s]", "", str(key).lower())


def _merged(usual: dict[str, Any], given: object, path: str) -> dict[str, Any]:
    """`given` over `usual`. Keys match in any letter case, however their words are parted."""
    if not isinstance(given, dict):
        raise EditionError(f"'{path[:-1] or 'edition'}' must be a table of keys.")
    known, merged, seen = {_plain(key): key for key in usual}, dict(usual), set()
    open_ended = path.endswith(".shapes.") or path.count(".") == 3  # the user may name new shapes
    for written, value in given.items():
        key = known.get(_plain(written), str(written).strip().lower())
        if key not in usual and not open_ended:
            raise EditionError(f"Unknown key '{path}{key[:40]}'. Use one of: {', '.join(usual)}.")
        if key in seen:
            raise EditionError(f"'{path}{key[:40]}' is given twice.")
        seen.add(key)
        merged[key] = _merged(usual[key], value, f"{path}{key}.") if isinstance(usual.get(key), dict) else value
    return merged


def _whole(value: object, key: str, least: int, most: int) -> int:
    text = str(value).strip()
    if not re.fullmatch(r"[-+]?[0-9]{1,9}(\.0*)?", text) or not least <= float(text) <= most:
        raise EditionError(f"'{key}' must be a whole number from {least} to {most}, not {text[:40]!r}.")
    return int(float(text))


def _cells(value: object, key: str, least: int, most: int) -> tuple[Cell, ...]:
    if not isinstance(value, list) or not all(isinstance(cell, list) and len(cell) == 2 for cell in value):
        raise EditionError(f"'{key}' must be a list of cells, such as [[0, 0], [1, 0]].")
    if not least <= len(value) <= most:
        raise EditionError(f"'{key}' must have {least} to {most} cells, not {len(value)}.")
    cells = tuple((_whole(q, key, -_REACH, _REACH), _whole(r, key, -_REACH, _REACH)) for q, r in value)
    if len(hexgrid.groups(cells)[0]) != len(cells):
        raise EditionError(f"The cells of '{key}' must all differ, and be joined in one piece.")
    return cells


def _board(value: object, key: str, sizes: tuple[int, int], size_of: Callable[[int, int], int]) -> tuple[Cell, ...]:
    if isinstance(value, list):
        return _cells(value, key, 7, MOST_CELLS)
    size, span = _whole(value, key, *sizes), range(-12, 13)
    return tuple((q, r) for r in span for q in span if size_of(q, r) <= size)


def _shape(value: object, key: str) -> tuple[Cell, ...]:
    cells = _cells(value, key, 2, 7)
    return tuple((q - cells[0][0], r - cells[0][1]) for q, r in cells)


def _hand(counts: dict[str, Any], key: str, shapes: Iterable[str]) -> dict[str, int]:
    for shape in counts.keys() - set(shapes):
        raise EditionError(f"'{key}.{shape[:40]}' is not among 'radioactive-bees.shapes'.")
    hand = {shape: _whole(count, f"{key}.{shape}", 0, 30) for shape, count in counts.items()}
    if not any(hand.values()):
        raise EditionError(f"'{key}' must hold at least one tile.")
    return hand


def _bees(values: dict[str, Any], at: str) -> BeesEdition:
    if len(values["shapes"]) > 12 or not all(re.fullmatch(r"[\w -]{1,20}", name) for name in values["shapes"]):
        raise EditionError(f"'{at}shapes' takes up to 12 shapes, each named by up to 20 letters.")
    shapes = {name: _shape(cells, f"{at}shapes.{name}") for name, cells in values["shapes"].items()}
    return BeesEdition(
        board=_board(values["board"], f"{at}board", (1, 8), lambda q, r: max(abs(q), abs(r), abs(q + r))),
        **{key: _whole(values[key], at + key, 0, 1000) for key in ("covered_bee", "covered_ring", "ring_points")},
        queen_rings=_whole(values["queen_rings"], f"{at}queen_rings", 1, 20),
        shapes=shapes,
        hands={int(players): _hand(hand, f"{at}hands.{players}", shapes) for players, hand in values["hands"].items()},
    )


def _cards(value: object, key: str) -> tuple[int, ...]:
    if not isinstance(value, list) or len(value) > 200:
        raise EditionError(f"'{key}' must list up to 200 numbers, such as [1, 1, 2].")
    return tuple(_whole(count, key, 1, 20) for count in value)


def _rush(values: dict[str, Any], at: str) -> RushEdition:
    return RushEdition(
        board=_board(values["board"], f"{at}board", (1, 100), lambda q, r: q * q + q * r + r * r),
        cells_to_win=_whole(values["cells_to_win"], f"{at}cells_to_win", 1, MOST_CELLS),
        draw_cards=_cards(values["draw_cards"], f"{at}draw_cards"),
        erase_cards=_cards(values["erase_cards"], f"{at}erase_cards"),
    )


def usual_text() -> str:
    return files("hivesight_rules").joinpath("edition.toml").read_text("utf-8")


def edition_of(document: object) -> Edition:
    """The usual edition, with whatever keys `document` gives."""
    if isinstance(document, dict) and _whole(document.get("version", VERSION), "version", 1, 10**6) > VERSION:
        raise EditionError(f"'version' is {document['version']}, and this hivesight knows {VERSION}: upgrade it.")
    values = _merged(tomllib.loads(usual_text()), document, "")
    _whole(values["version"], "version", VERSION, VERSION)
    return Edition(_bees(values["radioactive-bees"], "radioactive-bees."), _rush(values["beerush"], "beerush."), values)


@cache
def usual_edition() -> Edition:
    return edition_of({})
