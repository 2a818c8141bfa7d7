"""How a camera sees One Big Honeycomb: which tile lies where, and which way round."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from hivesight_rules.hexgrid import Cell, groups, neighbours
from hivesight_rules.honeycombs import big_stories
from hivesight_rules.honeycombs.kinds import Lay
from hivesight_rules.honeycombs.seats import contradicted
from hivesight_rules.match.entries import Entry, Placed, Start
from hivesight_rules.match.record import Played
from hivesight_rules.match.state import State
from hivesight_rules.match.stories import WRONG, Story, View
from hivesight_rules.match.tiles import Arrival, Stack
from hivesight_vision.arrays import Array
from hivesight_vision.honeycombs.big_evidence import Evidence, like_their_kind, read_faces
from hivesight_vision.photo.outline import TURNS
from hivesight_vision.tiles import lattice
from hivesight_vision.tiles.detections import COVERED, HONEYCOMBS
from hivesight_vision.tiles.taught import Taught
from hivesight_vision.video.layout import Located
from hivesight_vision.video.look import Look
from hivesight_vision.video.sight import CellMemory, LookSight
from hivesight_vision.video.surveyor import Surveyed
from hivesight_vision.video.tile_tracker import Eye

_SPARE = 0.1  # share of its picture: a tile that has changed less lay there before the comb grew up to it
_CAME = 0.5  # that share for a tile that has come
_AMID = 3  # neighbours, from which a tile is of the comb, whenever it came
_LOOKS, _SAME_PLACE = 32, 0.4  # that are remembered, and tile radii within which a tile lay there in one
# A group's claim to be the comb, in joints: at most, more for having grown, and less for each radius from the middle.
_MOST_JOINTS, _GROWN, _AWAY = 8, 4, 0.3
_ON_CELL = 0.9  # tile radii from a cell, within which a crooked tile may be meant for it
_BARE = 0.7  # share of a tile's detail, below which a place has lost a tile, and not gained one
_UNLIKE = 0.25  # likeness of a tile's three worst sides, below which it was turned round or swapped


def _is_unlike(sides: Array) -> bool:
    return bool(np.sort(sides)[:3].mean() < _UNLIKE)


class BigSight(LookSight):
    unlike: set[Cell]  # where another tile lies than the record has

    def against(self, cell: Cell, stack: Stack) -> float:
        """A tile whose picture has not changed is still there, whatever the models make of it this time."""
        row, known = self.located.rows.get(cell), self.state.table.get(cell, [])
        if known and (cell in self.unseen or cell not in self.stirred):
            return WRONG * (list(stack) != known)
        if stack:
            return WRONG * (row is None or (cell in self.unlike and not self.is_new(stack[0])))
        if row is None:
            return WRONG * (not known and self._was_given_something(cell))
        at, reached = self.located.ground[cell], self.memory.timeline.reached(self.state.moves, cell)
        brought = cell in self.memory.vacant and self.touched(cell)  # a knock just then may hide the change
        amid = sum(other in self.state.table for other in neighbours(cell)) >= _AMID
        laid = brought or amid or self.look.change(at, self.located.radius, reached) > _SPARE
        return WRONG * bool(known or (laid and self.tiles.covered[row] < COVERED))

    def arrival(self, cell: Cell) -> Arrival:
        """A player's own tiles lie on their side, so the one that has gone tells the seat as a hand does."""
        if cell not in self.located.ground:
            return Arrival()
        comb, radius = np.array([*self.located.ground.values()]), self.located.radius
        places = self.look.changed_with(at := self.located.ground[cell], radius)
        places = places[np.linalg.norm(places[:, None] - comb, axis=2).min(1) > _ON_CELL * radius]
        left = len(places) == 1 and self.look.detail(places[0], radius) < _BARE * self.look.detail(at, radius)
        source = round(np.angle(complex(*places[0] - comb.mean(0)), deg=True)) if left else None
        came = super().arrival(cell)._replace(source=source)
        return came._replace(glimpsed=True) if cell in self.unlike else came  # or that hand took the old tile off

    def _was_given_something(self, cell: Cell) -> bool:
        """Whether a hand has left something beside the comb that may be a tile, but lies in no cell."""
        if cell not in self.filled or not self.touched(cell):
            return False
        others = np.delete(self.tiles.centres, list(self.located.rows.values()), axis=0)
        return self.is_near(cell, np.vstack([others, self.found.suspects.centres, self.found.hidden.centres]), _ON_CELL)


class BigEye(Eye[BigSight]):
    kind, stacking = HONEYCOMBS, False
    recognised = 0.4  # a slight blur makes a fine symbol unlike its earlier self, and leaves it like its kind

    def __init__(self, taught: Taught) -> None:
        self._taught, self._evidence = taught, Evidence(taught)
        self._places = list[tuple[float, Array]]()  # of the tiles, at each clear look for a board

    def read(self, surveyed: Surveyed) -> None:
        self._faces = read_faces(surveyed, getattr(self, "_faces", None))
        self.tiles = self._faces.tiles

    def _births(self, look: Look) -> Array:
        """How many remembered looks had no tile yet where each lies. One that the models overlooked was there."""
        births = np.zeros(len(self.tiles), int)
        for number, (time, centres) in enumerate(self._places):
            for row in np.flatnonzero((births == number) & ~self.tiles.any_near(centres, _SAME_PLACE)):
                births[row] += look.change(self.tiles.centres[row], self.tiles.radii[row], time) > _CAME
        return births

    def board(self, look: Look, after: float) -> lattice.Group | None:
        """Players' own tiles may lie anywhere, but seldom match side to side, and do not spread to new ground."""
        tiles, knock = self.tiles, look.knock
        self._places = [(time, centres @ knock[:2, :2].T + knock[:2, 2]) for time, centres in self._places[-_LOOKS:]]
        self._born = self._births(look)
        self._places += [(look.time, tiles.centres)] * look.clear
        away = np.linalg.norm(tiles.centres - np.array(look.frame.shape[1::-1]) / 2, axis=1) / np.median(tiles.radii)
        contacts = lattice.find_contacts(tiles.centres, tiles.shapes)
        firm = contacts.misfits < lattice.FIRM
        grown = firm & (np.ptp(self._born[contacts.pairs], axis=1) > 0)
        matching = firm & self._faces.may_match(contacts)

        def claim(group: lattice.Group) -> float:
            own = np.isin(contacts.pairs, group.rows).all(1)
            return min(matching[own].sum(), _MOST_JOINTS) + _GROWN * grown[own].any() - _AWAY * away[group.rows].min()

        return max(lattice.find_groups(len(tiles), contacts), key=claim)

    def begin(self, look: Look, located: Located, memory: CellMemory) -> list[Entry]:
        first = self._born[list(located.rows.values())].min()
        old = [cell for cell, row in located.rows.items() if self._born[row] == first]
        table = {cell: tile for tile, cell in enumerate(old if len(groups(old)) == 1 else located.rows)}
        for cell, row in located.rows.items():  # later hands may have passed over a tile that came some looks ago
            if cell not in table and 0 < (born := self._born[row]) < len(self._places) - 1:
                (after, _), (until, _) = self._places[born - 1 : born + 1]
                then = replace(look, reaches=[reach for reach in look.reaches if reach.time <= until])
                memory.arrived[cell] = then.arrival(located.ground[cell], located.radius, after, math.inf)
        self._evidence = Evidence(self._taught)
        self._evidence.gather(table, list(table), located, self._faces, look.poor)
        return [Start(tiles=tuple(Placed(tile, cell) for cell, tile in table.items())), *self._evidence.labels({})]

    def likeness(self, state: State) -> Array:
        self._sides = self._evidence.likeness(state, self._faces)
        return self._sides.mean(3)

    def sight(self, look: Look, located: Located, state: State, memory: CellMemory) -> BigSight:
        sight = BigSight(look, self._faces.found, self.tiles, located, state, memory)
        for cell in sight.stirred & state.table.keys() - located.rows.keys():
            beside = min(located.rows, key=lambda other: math.dist(located.ground[other], located.ground[cell]))
            shape = self.tiles.shapes[located.rows[beside]] @ TURNS[located.turns[beside]]
            if self._evidence.still_lies(state.table[cell][0], located.ground[cell], shape, self._faces):
                sight.unseen.add(cell)
        likeness = {
            cell: sides[located.rows[cell], located.turns[cell]]
            for sides, (cell, (tile,)) in zip(self._sides, state.table.items(), strict=True)
            if cell in located.rows and self._evidence.weight(tile) >= 1
        }
        # A mismatch has to come off, and the tile that takes its place may differ only in the side that did not match.
        astray = [move.details.get("cell") for move in state.standing[-1:] if move.violations and not move.points]
        replaced = {at for at in astray if at in likeness and likeness[at].min() < _UNLIKE and sight.revisited(at)}
        unlike = [cell for cell, sides in likeness.items() if _is_unlike(sides)]
        now = like_their_kind(state, located, self._faces) if unlike else {}
        sight.unlike = replaced | {cell for cell in unlike if _is_unlike(np.maximum(likeness[cell], now[cell]))}
        sight.stirred |= replaced
        return sight

    def views(self, match: Played, sight: BigSight) -> Iterator[View]:
        return big_stories.views(match, sight)

    def learn(self, sight: BigSight, story: Story, match: Played) -> list[Entry]:
        table, look = {cell: tile for cell, (tile,) in story.table.items()}, sight.look
        cells = [at for at in table if at in sight.located.rows and (at not in sight.unlike or sight.is_new(table[at]))]
        self._evidence.gather(table, cells, sight.located, self._faces, look.poor or look.smeared)
        # Play is evidence too: a tile that is laid out of turn is likely a robber, or an arrow.
        moves = match.state.standing
        for before, move, then in zip(moves, moves[1:], [*moves[2:], None], strict=False):
            if not isinstance(lay := match.log[move.entry], Lay):
                continue
            again, turn = move.player == before.player, move.details["turn"]
            if turn is None:
                self._evidence.played_as(lay.tile, ["steal", *["extra"] * again])
            elif again and turn != "ordinary" and then and then.details["turn"] is None:  # only a robber takes a turn
                self._evidence.played_as(lay.tile, ["extra" if turn == "stolen" else "steal"])
        return self._evidence.labels(match.log.labels())

    def trouble(self, match: Played) -> str | None:
        lays = ((move.player, match.log[move.entry]) for move in match.state.standing)
        return "seats" if contradicted([(each, lay.bearing) for each, lay in lays if isinstance(lay, Lay)]) else None
