"""Follows One Big Honeycomb: which tiles came and went, whose hand brought them, and what they show."""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from hivesight_models.runtime import load
from hivesight_rules import hexgrid
from hivesight_rules.hexgrid import Cell
from hivesight_rules.honeycombs.comb import joints
from hivesight_rules.match.state import Entry, State, labels_in, relabelling
from hivesight_vision.arrays import Array
from hivesight_vision.chances import softmax
from hivesight_vision.honeycombs.powers import read_powers
from hivesight_vision.honeycombs.symbols import sort_symbols
from hivesight_vision.photo.crops import SYMBOL, Pyramid, edge_frames
from hivesight_vision.tiles import lattice
from hivesight_vision.tiles.gaps import Survey
from hivesight_vision.tiles.grouping import unit
from hivesight_vision.tiles.sightings import HONEYCOMBS, Sightings
from hivesight_vision.tiles.taught import Taught
from hivesight_vision.tiles.view import CERTAIN_TILE, COVERED
from hivesight_vision.video.eye import Eye, Layout, Located, as_first_seen
from hivesight_vision.video.gate import Look
from hivesight_vision.video.tracker import Sight

_ROLLS = (np.arange(6)[:, None] + np.arange(6)) % 6  # [turn, side of the cell] is the side of the outline
_SAME_SYMBOL, _OTHER_SYMBOL = 0.9, 0.6  # cosines between two looks at one side of one tile
_MOST_LIFTED = 2  # more at once is something in the way, or the end of the game
_CLEAR_POWER = 0.8


@dataclass
class _Evidence:
    """Sums over every look at one tile, by the sides of its cell."""

    embeddings: Array
    logits: Array
    powers: Array
    looks: int = 1


@dataclass(frozen=True)
class _Seen:
    tiles: Sightings
    embeddings: Array  # (n, 6, width)
    logits: Array  # (n, 6, names)
    pyramid: Pyramid


def _comb_in(seen: _Seen) -> lattice.Group:
    """The group nearest the middle of the picture, since players keep their own tiles at the edges."""
    tiles = seen.tiles
    away = np.linalg.norm(tiles.centres - np.array(seen.pyramid.size) / 2, axis=1)
    groups = lattice.find_groups(len(tiles), lattice.find_contacts(tiles.centres, tiles.shapes))
    return min(groups, key=lambda group: away[group.rows].min() - tiles.radii[0] * min(len(group), 6) / 2)


class BigTracker:
    def __init__(self, taught: Taught) -> None:
        self._taught, self._eye, self._layout = taught, Eye(HONEYCOMBS), Layout()
        self._evidence: dict[int, _Evidence] = {}
        self._joints: set[tuple[tuple[int, int], tuple[int, int]]] = set()  # tiles and sides that ever touched
        self._pending: object = None  # a change that waits for a second look

    def _read(self, found: Survey) -> _Seen:
        tiles = found.tiles[found.tiles.mostly(HONEYCOMBS)]
        seen = load("symbols")(found.pyramid.cut(*edge_frames(tiles.centres, tiles.shapes), SYMBOL))
        embeddings, logits = (seen[part].reshape(len(tiles), 6, -1) for part in ("embedding", "name"))
        return _Seen(tiles, embeddings, logits, found.pyramid)

    def _likeness(self, state: State, seen: _Seen) -> Array:
        """(cells, tiles, turns, sides), from 0 to 1. After a restart, only the names of a tile's symbols are known."""
        names, found = load("symbols").labels["name"], []
        embeddings, chances = seen.embeddings[:, _ROLLS], softmax(seen.logits)[:, _ROLLS]
        for (tile,) in state.table.values():
            if tile in self._evidence:
                cosines = np.einsum("ntsw,sw->nts", embeddings, unit(self._evidence[tile].embeddings))
                found.append(((cosines - _OTHER_SYMBOL) / (_SAME_SYMBOL - _OTHER_SYMBOL)).clip(0, 1))
            else:
                found.append(chances[..., range(6), [names.index(name) for name in state.labels[tile]["edges"]]])
        return np.array(found)

    def _gather(self, table: dict[Cell, int], located: Located, seen: _Seen) -> None:
        cells = [cell for cell in table if cell in located.rows and seen.tiles.covered[located.rows[cell]] < COVERED]
        rows = [located.rows[cell] for cell in cells]
        powers = np.log(np.column_stack(list(read_powers(seen.pyramid, seen.tiles[rows], None).values())) + 1e-4)
        for cell, row, power in zip(cells, rows, powers, strict=True):
            sides = _ROLLS[located.turns[cell]]
            new = _Evidence(seen.embeddings[row, sides], seen.logits[row, sides], power)
            if old := self._evidence.get(table[cell]):
                sums = old.embeddings + new.embeddings, old.logits + new.logits, old.powers + new.powers
                new = _Evidence(*sums, old.looks + 1)
            self._evidence[table[cell]] = new
        self._joints |= {((table[j.cell], j.side), (table[j.other], hexgrid.opposite(j.side))) for j in joints(table)}

    def _labels(self, known: dict[int, Entry]) -> list[Entry]:
        """An entry for the tiles that now read otherwise than the log has them. Each new tile tells on all others."""
        if not self._evidence:
            return []
        first_crop = {tile: 6 * at for at, tile in enumerate(self._evidence)}
        pairs = [
            [first_crop[t] + side for t, side in j] for j in sorted(self._joints) if all(t in first_crop for t, _ in j)
        ]
        every = self._evidence.values()
        # A doubt points at a crop's place. A joint is scored when its later tile is laid, so that tile is the place.
        places = np.array([(tile, 0) for tile in self._evidence]).repeat(6, axis=0)
        touching = np.array(pairs, int).reshape(-1, 2)
        places[touching] = places[touching].max(1, keepdims=True)
        embeddings = unit(np.vstack([each.embeddings for each in every]))
        logits = np.vstack([each.logits / each.looks for each in every])
        symbols = sort_symbols(places, embeddings, logits, touching, self._taught)
        doubts = {
            doubt.center: doubt.message for doubt in symbols.doubts() if doubt.code in ("symbol", "bee", "covered")
        }
        labels: list[Entry] = []
        for (tile, each), edges in zip(self._evidence.items(), symbols.names().reshape(-1, 6).tolist(), strict=True):
            chances = softmax(each.powers / each.looks)
            power = load("symbols").labels["power"][chances.argmax()] or None
            unclear = "The power on this tile is hard to read." if chances.max() < _CLEAR_POWER else None
            labels.append({"tile": tile, "edges": edges, "power": power, "doubt": doubts.get((tile, 0), unclear)})
        return relabelling(labels, known)

    def _start(self, look: Look, seen: _Seen, group: lattice.Group) -> Sight:
        tiles = seen.tiles
        located = as_first_seen(group, tiles)
        if look.hides(tiles.centres[group.rows], 2 * located.radius).any() or tiles.covered[group.rows].max() > COVERED:
            return Sight()
        table = {cell: tile for tile, cell in enumerate(located.rows)}
        self._evidence, self._joints = {}, set()
        self._gather(table, located, seen)
        self._layout.remember(located, tiles)
        start = {"kind": "start", "tiles": [{"tile": tile, "cell": cell} for cell, tile in table.items()]}
        return Sight([start, *self._labels({})], [tiles.centres[group.rows]], located.radius, bare=len(group) < 2)

    def _lays(self, look: Look, cells: list[Cell], table: dict[Cell, int], located: Located, first: int) -> list[Entry]:
        """Entries for new tiles, in the order that the hands came, as far as each then touches the comb."""
        found = [look.bringer(located.ground[cell], located.radius) for cell in cells]
        waiting = sorted(zip(cells, found, strict=True), key=lambda new: new[1].time if new[1] else math.inf)
        lays: list[Entry] = []
        in_order = len(cells) < 2 or all(found)
        while waiting:
            touching = (new for new in waiting if any(other in table for other in hexgrid.neighbours(new[0])))
            waiting.remove(new := next(touching, waiting[0]))
            cell, reach = new
            table[cell] = first + len(lays)
            bearing = round(math.degrees(cmath.phase(reach.way))) if reach else None
            lays.append({"kind": "lay", "tile": table[cell], "cell": cell, "bearing": bearing, "in_order": in_order})
        return lays

    def see(self, look: Look, state: State, log: list[Entry]) -> Sight:
        self._layout.knocked(look.knock)
        if not (found := self._eye.survey(look)):
            return Sight(trouble="lost" if state.standing else None, bare=not look.blocked.any())
        seen, located = self._read(found), None
        if state.table:
            likeness = self._likeness(state, seen)
            located = self._layout.locate(dict.fromkeys(state.table, 1), seen.tiles, likeness.mean(3), stacking=False)
        comb, clear, begun = _comb_in(seen), not look.blocked.any(), state.standing or state.finished
        if not begun and (not located or (clear and set(comb.rows).isdisjoint(located.rows.values()))):
            return self._start(look, seen, comb)
        if not located:
            # Tiles that bump into each other while the game is set up look like its first moves.
            if clear and len(comb) == 1 and len(state.standing) <= _MOST_LIFTED and not state.finished:
                return self._start(look, seen, comb)
            self._eye.forget()
            return Sight(trouble=None if state.finished else "lost", unsure=True, bare=clear and len(comb) == 1)
        table = {cell: tile for cell, (tile,) in state.table.items()}
        hidden = located.hidden(located.ground, look, found)
        gone = [cell for cell in table if cell not in located.rows and cell not in hidden]
        # A tile that was turned round or swapped shows other symbols on several sides.
        swapped = [
            cell
            for at, cell in enumerate(table)
            if cell in located.rows and cell not in hidden and table[cell] in self._evidence
            and np.sort(likeness[at, located.rows[cell], located.turns[cell]])[:3].mean() < 0.25
        ]  # fmt: skip
        new = [cell for cell, row in located.rows.items() if cell not in table and seen.tiles.covered[row] < COVERED]
        centres = [seen.tiles.centres[list(located.rows.values())]]
        self._layout.remember(located, seen.tiles)
        if len(gone + swapped) > _MOST_LIFTED or state.finished:
            if not begun:
                return self._start(look, seen, comb)
            trouble = None if state.finished else "muddle"
            return Sight([], centres, located.radius, trouble=trouble, bare=clear and len(comb) == 1)
        change, faint = (gone, swapped, new), [c for c in new if seen.tiles.presence[located.rows[c]] < CERTAIN_TILE]
        if (gone or swapped or faint) and change != self._pending:
            self._pending = change
            return Sight([], centres, located.radius, unsure=True)
        self._pending = None
        entries: list[Entry] = [{"kind": "lift", "tile": table.pop(cell)} for cell in gone + swapped]
        if not table:
            return self._start(look, seen, comb)
        lays = self._lays(look, new + swapped, table, located, max(state.labels) + 1)
        self._gather(table, located, seen)
        return Sight(entries + self._labels(labels_in(log)) + lays, centres, located.radius)
