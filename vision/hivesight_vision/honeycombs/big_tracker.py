"""Follows One Big Honeycomb: which tiles came and went, and whose hand brought them."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from hivesight_rules import hexgrid
from hivesight_rules.hexgrid import Cell
from hivesight_rules.honeycombs.kinds import Lay, Lift
from hivesight_rules.honeycombs.seats import contradicted
from hivesight_rules.match.entries import Placed, Start
from hivesight_rules.match.log import Log
from hivesight_rules.match.record import Played
from hivesight_rules.match.state import State
from hivesight_vision.arrays import Array
from hivesight_vision.honeycombs.big_evidence import Evidence, TileFaces, read_faces
from hivesight_vision.tiles import lattice
from hivesight_vision.tiles.detections import CERTAIN_TILE, COVERED, HONEYCOMBS
from hivesight_vision.tiles.taught import Taught
from hivesight_vision.video.layout import Layout, Located, as_first_seen
from hivesight_vision.video.look import Arrival, Look
from hivesight_vision.video.surveyor import Surveyor, checked
from hivesight_vision.video.timeline import Timeline
from hivesight_vision.video.tracker import Finding

_MOST_LIFTED = 2  # more at once is something in the way, or the end of the game
_UNDER_WAY = 3  # moves, after which the comb is surely the game, and the rest of the table is left alone
_STIRRED, _FILLED = 0.1, 0.5  # shares of a cell's picture that a tile changes as it comes or goes: at least, and mostly
_ON_CELL = 0.9  # tile radii from a cell, within which a crooked tile may be meant for it
_UNLIKE = 0.25  # likeness of a tile's three worst sides, below which it was turned round or swapped
_RECOGNISED = 0.6  # likeness over all known tiles in view, below which a poor look is not believed
# Looks in a row that must show a change: one that is faint or takes a tile away, and one that no hand explains.
_TWICE, _HANDLESS = 2, 4
_IN_HAND = 20  # seconds for which a tile of the comb may be held


def _comb_in(faces: TileFaces) -> lattice.Group:
    """The group nearest the middle of the picture, since players keep their own tiles at the edges."""
    tiles = faces.tiles
    away = np.linalg.norm(tiles.centres - np.array(faces.found.pyramid.size) / 2, axis=1)
    groups = lattice.find_groups(len(tiles), lattice.find_contacts(tiles.centres, tiles.shapes))
    return min(groups, key=lambda group: away[group.rows].min() - tiles.radii[0] * min(len(group), 6) / 2)


@dataclass(frozen=True)
class _Change:
    """How a look differs from the record, by cells."""

    same: list[Cell]
    gone: list[Cell]
    swapped: list[Cell]
    new: list[Cell]


def _liftable(state: State, log: Log, left: set[int]) -> set[int]:
    """Of the tiles that have `left`, those that may: a mismatch, a struck move, and the last ones as taken back."""
    laid = {lay.tile: move for move in state.moves if isinstance(lay := log[move.id], Lay)}
    lying = [tile for (tile,) in state.table.values() if tile in laid]
    found = {tile for tile in lying if laid[tile].violations or laid[tile].taken_back}
    for tile in reversed(lying):
        if tile not in left:
            return left & found
        found.add(tile)
    return left


class BigTracker:
    def __init__(self, taught: Taught) -> None:
        self._taught, self._surveyor, self._layout = taught, Surveyor(HONEYCOMBS), Layout()
        self._evidence, self._timeline = Evidence(taught), Timeline()
        self._faces: TileFaces | None = None
        self._seen_at: dict[Cell, float] = {}  # when each cell in or beside the comb was last seen as the record has it
        self._laid_at: dict[Cell, float] = {}
        self._insisting = Counter[Cell]()  # looks in a row in which each cell differed from the record
        self._looked_at, self._lost = -math.inf, False

    def see(self, look: Look, match: Played) -> Finding:
        state, log = match.state, match.log
        self._layout.knocked(look.knock)
        under_way = len(state.standing) >= _UNDER_WAY and not state.finished and not self._lost
        surveyed = self._surveyor.survey(look, self._layout.centres if under_way else None)
        self._faces = read_faces(surveyed, self._faces) if surveyed else None
        finding = self._compare(look, self._faces, state, log) if self._faces else self._nothing(look, state)
        self._lost = finding.trouble in ("lost", "muddle")
        finding = checked(finding, surveyed)
        if finding.unsure or finding.trouble:
            self._surveyor.doubt()
        return replace(finding, elsewhere=not under_way or self._lost)

    def _nothing(self, look: Look, state: State) -> Finding:
        if self._surveyor.other_game:
            return Finding(trouble="wrong-game", cause=self._surveyor.other_game)
        lost = bool(state.standing) and not state.finished
        return Finding(
            trouble="lost" if lost else None, unsure=lost and not self._lost, bare=look.clear and not look.poor
        )

    def _compare(self, look: Look, faces: TileFaces, state: State, log: Log) -> Finding:
        located, likeness = None, self._evidence.likeness(state, faces)
        if state.table:
            located = self._layout.locate(dict.fromkeys(state.table, 1), faces.tiles, likeness.mean(3), stacking=False)
        comb, begun = _comb_in(faces), bool(state.standing) or state.finished
        bare = look.clear and not look.poor and len(comb) == 1
        if not located:
            # Tiles that bump into each other while the game is set up look like its first moves.
            if not begun or (bare and len(state.standing) <= _MOST_LIFTED and not state.finished and self._lost):
                return self._start(look, faces, comb, state)
            self._surveyor.forget()
            return Finding(trouble=None if state.finished else "lost", unsure=True, bare=bare)
        own = {
            cell: likeness[at, located.rows[cell], located.turns[cell]]
            for at, cell in enumerate(state.table)
            if cell in located.rows
        }
        if look.poor and (not own or np.mean(list(own.values())) < _RECOGNISED):
            return Finding(trouble="lost", unsure=True)
        change = self._change(look, faces, located, own, state)
        elsewhere = look.clear and set(comb.rows).isdisjoint(located.rows.values())
        if not begun and ((elsewhere and not change.new) or not change.same):
            return self._start(look, faces, comb, state)
        self._layout.remember(located, faces.tiles)
        found = Finding([], [faces.tiles.centres[list(located.rows.values())]], located.radius)
        if state.finished:
            return replace(found, bare=bare)
        if len(change.gone + change.swapped) > _MOST_LIFTED:
            muddle = replace(found, trouble="muddle", unsure=True, bare=bare)
            return muddle if begun else self._start(look, faces, comb, state)
        return self._follow(look, faces, located, change, state, log, found)

    def _start(self, look: Look, faces: TileFaces, group: lattice.Group, state: State) -> Finding:
        tiles, located = faces.tiles, as_first_seen(group, faces.tiles)
        covered = tiles.covered[group.rows].max() > COVERED
        if covered or look.hides(tiles.centres[group.rows], 2 * located.radius).any() or (look.poor and state.table):
            return Finding(radius=located.radius, unsure=True)
        table = {cell: tile for tile, cell in enumerate(located.rows)}
        self._evidence, self._insisting, self._looked_at = Evidence(self._taught), Counter(), look.time
        self._seen_at, self._laid_at = dict.fromkeys([*table, *hexgrid.rim(table)], look.time), {}
        self._evidence.gather(table, list(table), located, faces, look.poor)
        self._layout.remember(located, tiles)
        start = Start(tiles=tuple(Placed(tile, cell) for cell, tile in table.items()))
        entries = [start, *self._evidence.labels({})]
        return Finding(entries, [tiles.centres[group.rows]], located.radius, bare=len(group) < 2)

    def _stirred(self, look: Look, located: Located, cell: Cell) -> bool:
        return look.change(located.ground[cell], located.radius, self._seen_at.get(cell, -math.inf)) > _STIRRED

    def _change(self, look: Look, faces: TileFaces, located: Located, own: dict[Cell, Array], state: State) -> _Change:
        """A tile whose picture has not changed is still there, whatever the models make of it this time."""
        hidden = located.hidden(located.ground, look, faces.found)
        unlike = {
            cell
            for cell, sides in own.items()
            if self._evidence.weight(state.table[cell][0]) >= 1 and np.sort(sides)[:3].mean() < _UNLIKE
        }
        odd = [
            cell
            for cell in state.table
            if (cell not in own or cell in unlike) and cell not in hidden and self._stirred(look, located, cell)
        ]
        came = [
            cell
            for cell, row in located.rows.items()
            if cell not in state.table
            and faces.tiles.covered[row] < COVERED
            and not self._spare(look, located, cell, state)
        ]
        return _Change(
            same=[cell for cell in own if cell not in unlike],
            gone=[cell for cell in odd if cell not in own],
            swapped=[cell for cell in odd if cell in own],
            new=came,
        )

    def _spare(self, look: Look, located: Located, cell: Cell, state: State) -> bool:
        """Whether a tile lay there before the comb grew up to it."""
        beside = [self._laid_at.get(other, -math.inf) for other in hexgrid.neighbours(cell) if other in state.table]
        return look.change(located.ground[cell], located.radius, min(beside, default=self._looked_at)) <= _STIRRED

    def _believed(self, look: Look, faces: TileFaces, located: Located, change: _Change) -> bool:
        """A clear tile that a hand has just brought is believed at once. Anything else must be seen again."""
        cells = change.gone + change.swapped + change.new
        self._insisting = Counter({cell: self._insisting[cell] + 1 for cell in cells})

        def needs(cell: Cell) -> int:
            after = self._seen_at.get(cell, self._looked_at)
            if cell not in change.new:
                return _TWICE if look.touched(located.ground[cell], located.radius, after) else _HANDLESS
            clear = faces.tiles.presence[located.rows[cell]] >= CERTAIN_TILE
            free = not look.hides(located.ground[cell][None], located.radius)[0]
            return 1 if clear and free and self._stirred(look, located, cell) else _TWICE

        return all(self._insisting[cell] >= needs(cell) for cell in cells)

    def _follow(
        self,
        look: Look,
        faces: TileFaces,
        located: Located,
        change: _Change,
        state: State,
        log: Log,
        found: Finding,
    ) -> Finding:
        if not self._believed(look, faces, located, change):
            return replace(found, unsure=True)
        table = {cell: tile for cell, (tile,) in state.table.items()}
        left = {table[cell] for cell in change.gone + change.swapped}
        lifted = _liftable(state, log, left)
        new = change.new + [cell for cell in change.swapped if table[cell] in lifted]
        table = {cell: tile for cell, tile in table.items() if tile not in lifted}
        lays = self._lays(look, new, table, located, state)
        table |= {lay.cell: lay.tile for lay in lays}
        self._evidence.gather(table, change.same + new, located, faces, look.poor or look.smeared)
        self._weigh_turns(state, log)
        astray = {cell for cell, tile in table.items() if tile in left}
        odd = astray | self._unexplained(look, faces, located, table)
        hidden = look.hides(np.array(list(located.ground.values())), located.radius)
        clear = {cell for cell, no in zip(located.ground, hidden, strict=True) if not no}
        self._seen_at |= dict.fromkeys({*clear, *new} - odd, look.time)
        self._insisting, self._looked_at = Counter({cell: self._insisting[cell] for cell in astray}), look.time
        entries = [*(Lift(tile=tile) for tile in lifted), *self._evidence.labels(log.labels()), *lays]
        if odd:
            trouble = "missing" if odd <= set(change.gone) else "differs"
            return replace(found, entries=entries, unsure=odd != astray, trouble=trouble, grace=_IN_HAND)
        seats = [(move.player, lay.bearing) for move in state.standing if isinstance(lay := log[move.id], Lay)]
        return replace(found, entries=entries, trouble="seats" if contradicted(seats) else None)

    def _weigh_turns(self, state: State, log: Log) -> None:
        """Play is evidence too: a tile that is laid out of turn is likely a robber, or an arrow."""
        for before, move in pairwise(state.standing):
            if isinstance(lay := log[move.id], Lay) and any(each.rule == "out-of-turn" for each in move.violations):
                self._evidence.played_as(lay.tile, ["steal", *["extra"] * (move.player == before.player)])

    def _unexplained(self, look: Look, faces: TileFaces, located: Located, table: dict[Cell, int]) -> set[Cell]:
        """The cells beside the comb where a hand has left something that may be a tile, but is no move."""
        others = np.delete(faces.tiles.centres, [located.rows[cell] for cell in table if cell in located.rows], axis=0)
        places = np.vstack([others, faces.found.suspects.centres, faces.found.hidden.centres])
        return {
            cell
            for cell, at in located.ground.items()
            if cell not in table
            and (np.hypot(*(places - at).T) < _ON_CELL * located.radius).any()
            and look.change(at, located.radius, after := self._seen_at.get(cell, self._looked_at)) > _FILLED
            and look.touched(at, located.radius, after)
            and not look.hides(at[None], located.radius)[0]
        }

    def _lays(self, look: Look, cells: list[Cell], table: dict[Cell, int], located: Located, state: State) -> list[Lay]:
        """Entries for new tiles, in the order that they came, as far as each then touches the comb."""
        came = {
            cell: look.arrival(
                located.ground[cell],
                located.radius,
                self._seen_at.get(cell, self._looked_at),
                self._timeline.last_on(state.moves, cell),
            )
            for cell in cells
        }
        missed = self._timeline.missed_turn(state.standing)
        handless = [cell for cell in cells if came[cell].bearing is None]
        if missed and len(handless) == 1:
            came[handless[0]] = Arrival(missed, None)
        self._laid_at |= {cell: arrival.time or self._looked_at for cell, arrival in came.items()}
        waiting, order = sorted(cells, key=lambda cell: came[cell].time or math.inf), list[Cell]()
        while waiting:
            touching = (cell for cell in waiting if any(o in table or o in order for o in hexgrid.neighbours(cell)))
            order.append(next(touching, waiting[0]))
            waiting.remove(order[-1])
        moves = state.standing
        laid_at = {move.details.get("cell"): at for at, move in enumerate(moves, 1)}
        touched = [laid_at.get(other, 0) for cell in order[:1] for other in hexgrid.neighbours(cell) if other in table]
        slots = self._timeline.place(moves, [came[cell].time for cell in order], look.time, min(touched, default=0))
        in_order = not handless or (len(cells) < 2 and not missed)
        return [
            Lay(tile=tile, cell=cell, bearing=came[cell].bearing, in_order=in_order, time=slot.time, before=slot.before)
            for tile, (cell, slot) in enumerate(zip(order, slots, strict=True), max(state.labels, default=0) + 1)
        ]
