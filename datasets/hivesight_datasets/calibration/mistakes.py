"""Where a reading differs from the truth in a way that counts, so that the checks there can be blamed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from statistics import mode
from typing import NamedTuple

import numpy as np

from hivesight_datasets.grading import Json, alignment, paired
from hivesight_rules import hexgrid
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline

_BY_CHANCE = 2  # more joints than this are wrong only where a whole group of symbols is

Pairs = list[tuple[Json, Json]]


class Mistake(NamedTuple):
    kind: str  # one of `fitting.FLAGGED_BY`
    at: Array | None  # None where no one place is to blame


def _matches(first: str, second: str) -> bool:
    return first == second or "bee" in (first, second)


def _joints(pairs: Pairs, turn: int) -> Iterator[Mistake]:
    on = {tuple(true["cell"]): (true, seen) for true, seen in pairs}
    for cell, (true, seen) in on.items():
        for side in range(3):
            if other := on.get(hexgrid.neighbour((cell[0], cell[1]), side)):
                truly = _matches(true["edges"][side], other[0]["edges"][side + 3])
                if truly != _matches(seen["edges"][(side + turn) % 6], other[1]["edges"][(side + 3 + turn) % 6]):
                    yield Mistake("joint", np.add(true["center"], other[0]["center"]) / 2)


def _links(pairs: Pairs, turn: int, found: list[Json]) -> Iterator[Mistake]:
    """Tiles that were seen, but not joined on where they truly touch the part of the board that is right."""
    shifts = [tuple(np.subtract(seen["cell"], hexgrid.turned(true["cell"], turn))) for true, seen in pairs]
    right = {tuple(true["cell"]) for (true, _), shift in zip(pairs, shifts, strict=True) if shift == mode(shifts)}
    if len(pairs) < 2:
        yield Mistake("choice", None)
    for tile in found:
        if tuple(tile["cell"]) not in right and right.intersection(hexgrid.neighbours(tile["cell"])):
            yield Mistake("link", np.array(tile["center"]))


def _board(laid: list[Json], board: list[Json], in_view: list[Json]) -> Iterator[Mistake]:
    pairs, found = paired(laid, board), [true for true, _ in paired(laid, in_view)]
    turn, aligned = alignment(pairs)
    yield from (Mistake("tile", np.array(tile["center"])) for tile in laid if tile not in found)
    if len(pairs) > 1:
        extra = (tile for tile in board if all(tile is not seen for _, seen in pairs))
        yield from (Mistake("tile", np.array(tile["center"])) for tile in extra)
    yield from _links(pairs, turn, found)
    heights = [true for true, seen in pairs if true["height"] != seen.get("height", 1)]
    yield from (Mistake("height", np.array(true["center"])) for true in heights)
    for label in ("piece", "power"):
        yield from (Mistake(label, np.array(true["center"])) for true, seen in pairs if true[label] != seen.get(label))
    if aligned == len(pairs) and laid[0]["edges"]:
        joints = list(_joints(pairs, turn))
        read_as = defaultdict(list)
        for (true, seen), side in product(pairs, range(6)):
            read_as[true["edges"][side]].append(seen["edges"][(side + turn) % 6])
        names = [mode(each) for each in read_as.values() if len(each) > _BY_CHANCE]
        if joints and 2 * read_as["bee"].count("bee") < len(read_as["bee"]):
            yield Mistake("bee", None)
        elif len(joints) > _BY_CHANCE or (joints and len(set(names)) < len(names)):  # or two symbols got one name
            yield Mistake("grouping", None)
        else:
            yield from joints


def _loose(truth: Json, reading: Json, in_view: list[Json]) -> Iterator[Mistake]:
    buried = [
        tile | {"center": np.add(tile["center"], np.multiply(tile["drop"], depth)).tolist()}
        for tile in truth["tiles"]
        for depth in range(1, tile["height"])
    ]
    pitch = 2 * outline.APOTHEM * outline.radii(np.array([tile["shape"] for tile in truth["tiles"]])).min()
    pairs = paired(tiles := truth["tiles"] + buried, in_view, pitch)
    found = [true for true, _ in pairs]
    wrong = [tile for tile in tiles if not tile["cell"] and tile not in found]
    wrong += [tile for tile in reading["loose"] if all(tile is not seen for _, seen in pairs)]
    return (Mistake("unused", np.array(tile["center"])) for tile in wrong)


def mistakes(truth: Json, reading: Json) -> list[Mistake]:
    boards = [board["tiles"] for board in reading["boards"]]
    in_view, found = [tile for tiles in (*boards, reading["loose"]) for tile in tiles], list[Mistake]()
    numbers = Counter(tile.get("board", 0) for tile in truth["tiles"] if tile["cell"])
    for number in numbers:
        laid = [tile for tile in truth["tiles"] if tile["cell"] and tile.get("board", 0) == number]
        found += _board(laid, max(boards, key=lambda board: len(paired(laid, board))), in_view)
    if len(boards) > len(numbers):
        found.append(Mistake("choice", None))
    return found + ([*_loose(truth, reading, in_view)] if truth["game"] == "honeycombs" else [])
