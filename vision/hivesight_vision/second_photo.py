"""Settles a reading's doubts by another photo of the same table. Each label comes from a photo that is clear on it."""

import math
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

import numpy as np

from hivesight_rules.codec import options_of, tabletop_of
from hivesight_rules.doubts import by_cell
from hivesight_rules.errors import BadRequestError
from hivesight_rules.games import GAMES
from hivesight_rules.hexgrid import Cell, neighbours
from hivesight_rules.options import Tabletop
from hivesight_rules.overlay import Overlay, overlays, renaming
from hivesight_rules.reading import Board, Doubt, Reading, Tile
from hivesight_vision.photo import homography

_NAMED = ("edges", "owner", "signed", "colour", "part_of")  # labels whose names each photo chooses for itself
_UNCOMPARED = (*(each.name for each in fields(Tile)), "group", "under", "drawing", "starts")
_ABOUT = {"piece": "piece", "height": "height", "power": "power", "symbol": "edges"}  # any other code is about all
_ABOUT_NAMES, _ABOUT_ALL = ("bee", "look-alike", "many-mismatches"), "unclear"  # codes that are about every tile
_SHARED, _AGREEING = 0.5, 0.7  # of the cells, and of their labels: less, and it is another table
_SAME_SHAPE = 0.45  # of the labels, where loose tiles lie alike: so much may be misread in a poor photo
_MOST_WAYS = 60  # to lay one board on the other, of those that share the most cells
_DIFFER = "The two photos disagree here. If the table has changed between them, read each by itself."


class _Board:
    """One board of a reading, on the cells of the first photo."""

    def __init__(self, reading: Reading, number: int, overlay: Overlay) -> None:
        def laid(tile: Any) -> Any:
            rings = {name: overlay.sides(ring) for name in ("edges", "corners") if (ring := getattr(tile, name, None))}
            return replace(tile, cell=overlay(tile.cell), **rings)

        self.tiles: dict[Cell, Any] = {tile.cell: tile for tile in map(laid, reading.boards[number].tiles)}
        self.faults = {frozenset(map(overlay, each.cells)) for each in reading.boards[number].violations}
        self.printed = GAMES[reading.game].printed_board
        awake = replace(reading, doubts=tabletop_of(reading).doubts)
        self.doubts = {overlay(cell): doubts for cell, doubts in by_cell(awake, number).items()}
        self.codes = {doubt.code for doubts in self.doubts.values() for doubt in doubts}
        self.names_unclear = not self.codes.isdisjoint(_ABOUT_NAMES)

    def is_clear(self, label: str, *cells: Cell) -> bool:
        own = (doubt for cell in cells for doubt in self.doubts.get(cell, ()) if doubt.code not in _ABOUT_NAMES)
        doubted = any(_ABOUT.get(doubt.code, label) == label for doubt in own)
        return not (doubted or _ABOUT_ALL in self.codes or (label == "edges" and self.names_unclear))

    def is_sure_of(self, cell: Cell) -> bool:
        """Whether a tile lies there or not. A wrong height puts a tile on the next cell."""
        near = [cell, *neighbours(cell)]
        return self.is_clear("height", *near) and any(other in self.tiles for other in near)

    def pairs(self, other: "_Board") -> dict[str, list[tuple[Any, Any]]]:
        """For each label, what this board and the other have in the same places."""
        found: dict[str, list[tuple[Any, Any]]] = {}
        for cell in self.tiles.keys() & other.tiles.keys():
            for label, ours in _labels(self.tiles[cell]):
                theirs = getattr(other.tiles[cell], label)
                both = zip(ours, theirs, strict=True) if label == "edges" else [(ours, theirs)]
                found.setdefault(label, []).extend(pair for pair in both if any(pair))
        return found

    def named_as(self, other: "_Board") -> None:
        pairs = self.pairs(other)
        for label in pairs.keys() & _NAMED:
            names = renaming(pair for pair in pairs[label] if None not in pair)
            for cell, tile in self.tiles.items():
                old = getattr(tile, label)
                new = tuple(names.get(each, each) for each in old) if label == "edges" else names.get(old, old)
                self.tiles[cell] = replace(tile, **{label: new})


def _labels(tile: Tile) -> Iterator[tuple[str, Any]]:
    return ((name, value) for name, value in vars(tile).items() if name not in _UNCOMPARED)


def _counterpart(first: _Board, second: Reading) -> _Board | None:
    best, found = 0.0, None
    for number, board in enumerate(second.boards):
        cells = [tile.cell for tile in board.tiles if tile.cell]
        shared = max(len(cells), len(first.tiles)) * (1 if GAMES[second.game].printed_board else _SHARED)
        ways = list(overlays(cells, first.tiles, int(len(cells) - shared))) if len(cells) >= shared else []
        ways.sort(key=lambda way: -sum(way(cell) in first.tiles for cell in cells))
        for way in ways[:_MOST_WAYS]:
            pairs, agreeing, count = (other := _Board(second, number, way)).pairs(first), 0, 0
            for label in pairs.keys() - {"height", "part_of"}:
                names = renaming(pair for pair in pairs[label] if None not in pair) if label in _NAMED else {}
                agreeing += sum(names.get(theirs, theirs) == ours for theirs, ours in pairs[label])
                count += len(pairs[label])
            same_shape = not first.printed and other.tiles.keys() == first.tiles.keys()
            if agreeing >= (_SAME_SHAPE if same_shape else _AGREEING) * count and (found is None or agreeing > best):
                best, found = agreeing, other
    return found


class _Settling:
    def __init__(self, first: _Board, second: _Board) -> None:
        self._first, self._second, self.conflicts = first, second, list[Doubt]()
        # Each photo sorts its symbols for itself, so they are mixed only where neither is clear on them all.
        self._wholly = second.is_clear("edges", *second.tiles) and not first.printed
        renamed, kept = (
            (first, second) if self._wholly or first.names_unclear > second.names_unclear else (second, first)
        )
        renamed.named_as(kept)
        shared = first.tiles.keys() & second.tiles.keys()
        flat = [cell for cell in shared if getattr(first.tiles[cell], "height", 1) == 1] or shared
        ours, theirs = (np.reshape([each.tiles[cell].corners for cell in flat], (-1, 2)) for each in (first, second))
        self._to_first = homography.fit(theirs, ours)

    def moved(self, tile: Any) -> Any:
        """A tile of the second photo, where the first would show it."""
        assert self._to_first is not None  # the corners of one tile are enough
        points = homography.project(self._to_first, np.array([tile.center, *tile.corners], float))
        centre, *corners = map(tuple, points.round(1).tolist())
        return replace(tile, center=centre, corners=tuple(corners))

    def _label(self, label: str, ours: Any, theirs: Any, *cells: Cell) -> Any:
        first, second = self._first, self._second
        if ours == theirs or not second.is_clear(label, *cells):
            return ours
        if not first.is_clear(label, *cells):
            return theirs
        # Two photos may sort a few symbols differently, which matters only where it makes or mends a mismatch.
        harmless = label == "edges" and not first.printed and frozenset(cells) not in first.faults ^ second.faults
        if label != "part_of" and not harmless:
            self.conflicts.append(Doubt("photos-differ", first.tiles[cells[0]].center, _DIFFER))
        return theirs if harmless and self._wholly else ours

    def tile(self, cell: Cell) -> Any:
        ours: Any = self._first.tiles.get(cell)
        theirs: Any = self._second.tiles.get(cell)
        if not (ours and theirs):
            theirs = theirs and self.moved(theirs)
            if self._second.is_sure_of(cell) and self._first.is_sure_of(cell):
                self.conflicts.append(Doubt("photos-differ", (ours or theirs).center, _DIFFER))
            elif self._second.is_sure_of(cell) or (theirs and not self._first.is_sure_of(cell)):
                self.conflicts += [
                    replace(d, center=theirs.center) for d in self._second.doubts.get(cell, ()) if theirs
                ]
                return theirs
            return ours
        labels = {}
        for label, value in _labels(ours):
            other = getattr(theirs, label)
            if label == "edges":
                sides = zip(value, other, neighbours(cell), strict=True)
                labels[label] = tuple(self._label(label, old, new, cell, beyond) for old, new, beyond in sides)
            else:
                labels[label] = self._label(label, value, other, cell)
        if labels.get("height", 1) != getattr(ours, "height", 1):
            labels["under"] = theirs.under
        return replace(ours, **labels)

    def contradictions(self, board: Board) -> Iterator[Doubt]:
        """Where the mixture is illegal as neither photo is, or legal where a clear one is not."""
        faults, photos = {frozenset(each.cells) for each in board.violations}, (self._first, self._second)
        joints = ((each, cells) for each in photos for cells in each.faults if len(cells) == 2)
        clear = {cells for each, cells in joints if all(each.is_clear(label, *cells) for label in ("edges", "piece"))}
        odd = set[Cell]().union(*faults - photos[0].faults - photos[1].faults, *clear - faults)
        return (Doubt("photos-differ", tile.center, _DIFFER) for tile in board.tiles if tile.cell in odd)

    def settled(self) -> Iterator[Doubt]:
        second = self._second
        for cell, doubts in self._first.doubts.items():
            for doubt in doubts:
                if doubt.code in _ABOUT_NAMES:
                    clear = not second.names_unclear and _ABOUT_ALL not in second.codes
                elif doubt.code == _ABOUT_ALL:
                    clear = second.codes <= {"power"}
                elif doubt.code in _ABOUT:
                    clear = cell in second.tiles and second.is_clear(_ABOUT[doubt.code], cell)
                else:
                    clear = second.is_sure_of(cell) and second.is_clear("tile", cell)
                if clear or (cell in self._first.tiles and cell not in second.tiles and second.is_sure_of(cell)):
                    yield doubt


def _lies_on(tile: Any, others: list[Any]) -> bool:
    return any(math.dist(tile.center, other.center) < math.dist(tile.center, tile.corners[0]) for other in others)


def settled(first: Reading, second: Reading) -> Reading:
    """The first reading, with what the second shows more clearly. Both are of photos, by the same options."""
    table, boards, gone, conflicts = tabletop_of(first), [], set[Doubt](), list[Doubt]()
    beside = [set(tabletop_of(each).doubts) for each in (first, second)]  # the doubts that are on no board
    game, options, settlings = GAMES[first.game], options_of(first), []
    for number in range(len(first.boards)):
        ours = _Board(first, number, Overlay(0, (0, 0)))
        beside[0].difference_update(*ours.doubts.values())
        if theirs := _counterpart(ours, second) if first.game == second.game else None:
            settlings.append(settling := _Settling(ours, theirs))
            tiles = map(settling.tile, dict.fromkeys([*ours.tiles, *theirs.tiles]))
            boards.append(tuple(filter(None, tiles)))
            (alone,) = game.judge(Tabletop((boards[-1],)), options).boards
            conflicts += settling.contradictions(alone)
            gone, conflicts = gone.union(settling.settled()), conflicts + settling.conflicts
            beside[1].difference_update(*theirs.doubts.values())
        else:
            boards.append(table.boards[number])
    if not settlings:
        raise BadRequestError("The second photo does not show the same table, or not clearly.", reason="other-table")
    loose = [tile for tile in table.loose if not _lies_on(tile, [each for board in boards for each in board])]
    unclear = beside[0] or any(doubt.code == _ABOUT_ALL for doubt in gone)
    if unclear and not beside[1] and len(settlings) == len(first.boards) == len(second.boards):
        loose, gone = [*map(settlings[0].moved, second.loose)], gone | beside[0]
    doubts = dict.fromkeys([*(doubt for doubt in table.doubts if doubt not in gone), *conflicts])
    table = Tabletop(tuple(boards), tuple(loose), tuple(doubts))
    return game.reading(table, options, first.source, first.size)
