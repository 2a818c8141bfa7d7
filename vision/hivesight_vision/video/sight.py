"""What one look shows of each cell of a board of loose tiles, in the light of the looks before it."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from itertools import compress, count

import numpy as np

from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.state import State
from hivesight_rules.match.stories import WHICH, WRONG
from hivesight_rules.match.tiles import Arrival, Sight, Stack
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.tiles.detections import Detections
from hivesight_vision.tiles.gaps import FoundTiles
from hivesight_vision.video.layout import Located
from hivesight_vision.video.look import Look
from hivesight_vision.video.timeline import Timeline

_STIRRED, _FILLED = 0.06, 0.5  # shares of a cell's picture: that any move changes, and that only a new tile does
_PLAIN = 0.8  # the detector's confidence in most real tiles, and in no hole or shadow
_UNSTIRRED = 4  # nats against a move that left a cell's picture as it was
_CLEAR_OF = 1.3  # tile radii from a cell, beyond which a tile cannot be taken to lie on it
_LEAVING = 1  # seconds in which a hand is gone from its move
_TICK = 0.01  # seconds: the look that finds a cell bare may be the last to see it so
INSISTING = 2  # looks in a row, after which a cell that plainly differs from the record does
# Nats against a tile having left. Less than a wrong move costs, since a player may be holding it.
ABSENT = 4.9


class CellMemory:
    def __init__(self, looked_at: float = -math.inf) -> None:
        self.timeline = Timeline()
        self.explained_at: dict[Cell, float] = {}  # when the record last explained each cell's picture
        self.insisting = Counter[Cell]()  # looks in a row in which each cell plainly differed from the record
        self.vacant: set[Cell] = set()  # that were seen with no tile on or near them
        self.arrived: dict[Cell, Arrival] = {}  # of the tiles that came before the board was found
        self.emptied_at: dict[Cell, float] = {}  # when each was found to have lost its tile
        self.looked_at = looked_at  # when a look was last believed

    def since(self, cell: Cell) -> float:
        return self.explained_at.get(cell, self.looked_at)

    def note_vacant(self, located: Located, tiles: Detections, unseen: Collection[Cell] = ()) -> None:
        away = {cell: np.hypot(*(tiles.centres - at).T).min() for cell, at in located.ground.items()}
        self.vacant |= {cell for cell in away.keys() - unseen if away[cell] >= _CLEAR_OF * located.radius}


class LookSight(Sight):
    """Each game says how a stack fits what is seen on a cell."""

    def __init__(
        self, look: Look, found: FoundTiles, tiles: Detections, located: Located, state: State, memory: CellMemory
    ) -> None:
        self.look, self.found, self.tiles, self.located = look, found, tiles, located
        self.state, self.memory, ground = state, memory, located.ground
        self.changed = {cell: look.change(at, located.radius, memory.since(cell)) for cell, at in ground.items()}
        # A tile may be as pale as the table, and still be plain to the models.
        self.stirred = {cell for cell, share in self.changed.items() if share >= _STIRRED}
        self.stirred |= {c for c, row in located.rows.items() if c not in state.table and tiles.peaks[row] > _PLAIN}
        self.filled = {cell for cell, share in self.changed.items() if share > _FILLED}
        self.blocked = set(compress(ground, look.hides(np.array([*ground.values()]), located.radius)))
        self.unseen = located.hidden(ground, look, found) | _behind_others(located, tiles)
        self._numbers = dict(zip(ground, count(max([-1, *state.labels, *_tiles_of(state)]) + 1), strict=False))
        self._arrivals = cache(self._arrival)

    @cached_property
    def _settled(self) -> set[Cell]:
        explained = {cell for cell in self.memory.explained_at if self.memory.insisting[cell] < INSISTING}
        doubted = {move.details.get("cell") for move in self.state.standing if WHICH in move.doubts}
        return explained - self.stirred - self.blocked - doubted

    @property
    def cells(self) -> Collection[Cell]:
        return self.located.ground

    def number(self, cell: Cell) -> int:
        return self._numbers[cell]

    def is_new(self, tile: int) -> bool:
        return tile >= next(iter(self._numbers.values()))

    def against(self, cell: Cell, stack: Stack) -> float:
        """By this look alone."""
        raise NotImplementedError

    def misfit(self, cell: Cell, stack: Stack) -> float:
        if cell in self._settled:
            return _UNSTIRRED * (list(stack) != self.state.table.get(cell, [])) + self.against(cell, stack) / 8
        return self.against(cell, stack)

    def is_near(self, cell: Cell, places: Array, radii: float) -> bool:
        return bool((np.hypot(*(places - self.located.ground[cell]).T) < radii * self.located.radius).any())

    def touched(self, cell: Cell) -> bool:
        return self.look.touched(self.located.ground[cell], self.located.radius, self.memory.since(cell))

    def revisited(self, cell: Cell) -> bool:
        """Whether a hand has been there since the one that made its last move."""
        laid = self.memory.timeline.last_on(self.state.moves, cell)
        return self.look.touched(self.located.ground[cell], self.located.radius, laid + _LEAVING)

    def arrival(self, cell: Cell) -> Arrival:
        return self.memory.arrived.get(cell) or self._arrivals(cell) if cell in self.located.ground else Arrival()

    def _arrival(self, cell: Cell) -> Arrival:
        timeline, place = self.memory.timeline, (self.located.ground[cell], self.located.radius)
        earliest = max(timeline.last_on(self.state.moves, cell), self.memory.emptied_at.get(cell, 0) - _TICK)
        came = self.look.arrival(*place, self.memory.since(cell), earliest)
        if self.look.speed > 1:
            return came._replace(glimpsed=True)
        if came.time and timeline.is_spent(came.time, self.state.standing):
            came = self.look.arrival(*place, max(self.memory.since(cell), came.time + _LEAVING), came.time + _LEAVING)
        handless = came.bearing is None and not self.look.touched(*place, self.memory.looked_at)
        return Arrival(missed) if handless and (missed := timeline.missed_turn(self.state.standing)) else came

    def settle(self, table: dict[Cell, Stack], moved: set[Cell], thorough: bool) -> None:
        """A cell that has changed all over with no move to say why stays open for a later look to explain.

        So does an empty one that a quick survey has passed over, though a hand was there: a pale tile changes little.
        """
        passed = (
            set() if thorough else set(filter(self.touched, self.located.ground.keys() - table.keys() - self.stirred))
        )
        self.memory.explained_at |= {cell: self.memory.since(cell) for cell in passed}
        for cell in self.located.ground.keys() - self.blocked - passed:
            fits = cell not in self.filled and self.against(cell, table.get(cell, ())) < WRONG / 2
            if fits or cell in self._settled or cell in moved:
                self.memory.explained_at[cell] = self.look.time
            elif cell not in self.state.table and cell not in self.located.rows and not self.memory.insisting[cell]:
                self.memory.explained_at.pop(cell, None)
            else:
                self.memory.explained_at[cell] = self.memory.since(cell)
        self.memory.note_vacant(self.located, self.tiles, self.unseen)
        self.memory.emptied_at |= dict.fromkeys(self.state.table.keys() - table.keys(), self.look.time)
        self.memory.looked_at, self.memory.arrived = self.look.time, {}


def _tiles_of(state: State) -> Iterable[int]:
    return (tile for stack in state.table.values() for tile in stack)


def _behind_others(located: Located, tiles: Detections) -> set[Cell]:
    """The cells that the top of another cell's stack overlaps in the picture."""
    cells, tops, rows = list(located.ground), list(located.rows), list(located.rows.values())
    offsets = outline.offsets(tiles.centres[rows], tiles.shapes[rows], np.array(list(located.ground.values())))
    return {
        cells[at] for top, at in np.argwhere(np.linalg.norm(offsets, axis=2) < 1.1).tolist() if cells[at] != tops[top]
    }
