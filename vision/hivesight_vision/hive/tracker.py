"""How a camera sees Hive: which piece lies where, and how high."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive import stories
from hivesight_rules.hive.record import PieceMoved, played
from hivesight_rules.hive.stories import HiveView, Top
from hivesight_rules.match.entries import Entry, Placed, Start
from hivesight_rules.match.record import Played
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import State
from hivesight_rules.match.stories import WRONG, Story
from hivesight_rules.match.tiles import Stack
from hivesight_vision.arrays import Array
from hivesight_vision.chances import log_softmax
from hivesight_vision.hive.faces import PieceFaces, read_faces
from hivesight_vision.hive.roster import Roster
from hivesight_vision.tiles.detections import HIVE
from hivesight_vision.tiles.lattice import Group
from hivesight_vision.tiles.taught import Taught
from hivesight_vision.video.layout import Located
from hivesight_vision.video.look import Look
from hivesight_vision.video.sight import ABSENT, CellMemory, LookSight
from hivesight_vision.video.surveyor import Surveyed
from hivesight_vision.video.tile_tracker import Eye, TileTracker

_CERTAIN = 0.95  # a chance
_SLACK = 0.2  # tile radii by which a piece misses its place
_CENTRAL = 0.3  # share of the picture from its middle, within which a first piece is laid
_ALONE = 2.4  # tile radii from a first piece to any other
_FILLED = 0.3  # share of a cell's picture that a first piece changes when it comes
_MOST_UNSEEN = 4  # first moves that can be told from one look, if each was seen to come


class _Sight(LookSight):
    noise = 0.5

    def __init__(
        self, look: Look, faces: PieceFaces, located: Located, state: State, memory: CellMemory, roster: Roster
    ) -> None:
        super().__init__(look, faces.found, faces.tiles, located, state, memory)
        self._faces, self._heights = faces, log_softmax(faces.tiles.heights)
        self._likeness = cache(lambda piece: roster.likeness(piece, state, faces))
        # A piece as pale as the table may go back to where it came from, and leave its cell's picture much as it was.
        last = [move.details for move in state.standing if not move.implied][-1:]
        come = located.rows.keys() - state.table.keys()
        self._left = {move["cell"] for move in last if move["start"] in come} - located.rows.keys()

    def top(self, cell: Cell) -> Top | None:
        row = self.located.rows.get(cell)
        return None if row is None else Top(self._faces.names[row], int(self._faces.heights[row]))

    def misfit(self, cell: Cell, stack: Stack) -> float:
        """A stack looks much the same when a piece climbs onto its twin there, or off it."""
        known, labels = self.state.table.get(cell, []), self.state.labels
        tops = [labels[own[-1]].piece for own in (known, stack) if len(own) > 1 and own[-1] in labels]
        if len(stack) != len(known) and len(tops) == 2 and tops[0] == tops[1] and cell not in self.stirred:
            return self.against(cell, stack) / 8
        return self.against(cell, stack) if cell in self._left else super().misfit(cell, stack)

    def against(self, cell: Cell, stack: Stack) -> float:
        tiles, located, unseen, known = self.tiles, self.located, cell in self.unseen, self.state.table.get(cell, [])
        if (row := located.rows.get(cell)) is None:
            return 0.3 * (list(stack) != known) if unseen else 0 if not stack else ABSENT if known else WRONG
        if not stack:
            # A hole or a shadow can pass for a dark piece, but seldom with the detector, and the table shows in it.
            chance = min(tiles.presence[row], 0.4 + 0.8 * tiles.peaks[row])
            if chance < _CERTAIN:
                chance = max(chance, 0.9) if cell in self.filled and not known else chance * 0.7
            return WRONG * float(chance) ** 2
        foot = tiles.centres[row] + tiles.drops[row] * (len(stack) - 1)
        off = np.linalg.norm(foot - located.ground[cell]) / located.radius / _SLACK
        height = min(off**2 / 2, 3) + min(-self._heights[row, min(len(stack), 3) - 1] / 3, 1.5)
        unlike = 0 if self.is_new(stack[-1]) else 1 - self._likeness(stack[-1])[row]
        return float(height + unlike * WRONG * (0.4 if unseen else 1))


class _HiveEye(Eye[_Sight]):
    kind, stacking, recognised = HIVE, True, 0.6

    def __init__(self, taught: Taught) -> None:
        self._taught, self._roster = taught, Roster()

    def read(self, surveyed: Surveyed) -> None:
        self._faces = read_faces(surveyed.found, self._taught)
        self.tiles = self._faces.stacked

    def board(self, look: Look, after: float) -> Group | None:
        """Or else a lone piece that has come to the middle of the table."""
        tiles = self.tiles[: len(self._faces.found.tiles)]
        central = np.abs(tiles.centres / look.frame.shape[1::-1] - 0.5).max(1) < _CENTRAL
        around = tiles.near(self.tiles.centres, _ALONE)  # what may be a piece may have been played before it
        alone = [row for row, near in enumerate(around) if central[row] and len(near) == 1]
        rows = [
            row for row in alone if after >= 0 and look.change(tiles.centres[row], tiles.radii[row], after) > _FILLED
        ]
        return self._faces.hive() or (Group({rows[0]: (0, 0)}, {rows[0]: 0}, {}) if len(rows) == 1 else None)

    def begin(self, look: Look, located: Located, memory: CellMemory) -> list[Entry]:
        faces, self._roster = self._faces, Roster(self._faces)
        came = {cell: look.arrival(located.ground[cell], located.radius, math.inf).time for cell in located.rows}
        # Of two pieces, the one that lay there or was brought earlier was played first, and else the white one.
        shown = {cell: look.first_shown(located.ground[cell], located.radius) for cell in came}
        cells = sorted(came, key=lambda at: (shown[at], came[at] or 0, faces.names[located.rows[at]][0] != "w"))
        if under_way := len(cells) > (_MOST_UNSEEN if all(came.values()) else 2):
            cells = [cell for cell in cells for _ in range(faces.heights[located.rows[cell]])]
        self._roster.gather({cell: piece for piece, cell in enumerate(cells)}, located, faces, set())
        start = Start(tiles=tuple(Placed(piece, cell) for piece, cell in enumerate(cells) if under_way))
        plays: list[Entry] = [PieceMoved(tile=piece, cell=cell) for piece, cell in enumerate(cells) if not under_way]
        plays = memory.timeline.dated(plays, {at: came[cells[at]] for at in range(len(plays))}, [], 0, look)
        return [start, *self._roster.labels(list(enumerate(cells)), {}, joined=True), *plays]

    def likeness(self, state: State) -> Array:
        tops = [self._roster.likeness(stack[-1], state, self._faces) for stack in state.table.values()]
        return np.array(tops)[..., None].repeat(6, axis=2)

    def sight(self, look: Look, located: Located, state: State, memory: CellMemory) -> _Sight:
        return _Sight(look, self._faces, located, state, memory, self._roster)

    def views(self, match: Played, sight: _Sight) -> Iterator[HiveView]:
        yield from stories.views(match, sight)
        yield from stories.opening_views(match, sight)
        yield from stories.lower_views(match, sight)

    def learn(self, sight: _Sight, story: Story, match: Played) -> list[Entry]:
        tops = {cell: stack[-1] for cell, stack in story.table.items()}
        self._roster.gather(tops, sight.located, self._faces, sight.unseen)
        course = played(match.after(story.view.premise)).course + [(step.tile, step.end) for step in story.steps]
        return self._roster.labels(course, match.log.labels(), match.state.details["joined"])


def tracker(setup: Setup, taught: Taught) -> TileTracker[_Sight]:
    return TileTracker(_HiveEye(taught))
