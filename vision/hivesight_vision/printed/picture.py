"""Says when the picture is the cause of a printed board's doubts."""

from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from hivesight_rules.beerush.sheet import edges_of
from hivesight_rules.options import Tabletop
from hivesight_rules.reading import Doubt, Tile
from hivesight_vision.arrays import Array
from hivesight_vision.printed import cellshape
from hivesight_vision.printed.grid import Grid
from hivesight_vision.printed.light import Light

T = TypeVar("T", bound=Tile)

_NOT_OF_THE_LIGHT = "cut-off", "too-small"
_STEP = 0.01  # pitches, as are all lengths
_ALONG, _ACROSS = np.linspace(-0.15, 0.15, 5), np.arange(-20, 21) * _STEP
_SOFT = 0.066  # the width over which an outline rises: a careful photo has about half of it
_DARK, _BRIGHTEST = 70, 0.9  # a level, and the quantile of the cells that must reach it
_WASHED, _PALED = 0.4, 0.25  # of the way to white: print may be lost without a trace, and may be unclear
_GROUND = cellshape.CORNERS * 0.6  # points of a cell that mostly show its own colour


def _softness(grid: Grid) -> float:
    """A shaken camera leaves the lines along its path sharp, so this is that of the softest direction."""
    strips, across = grid.strips(_ALONG, _ACROSS), cellshape.edge_frames(edges_of(grid.cells))[2]
    strips = cv2.blur(strips.reshape(-1, len(_ACROSS), 3), (3, 1)).reshape(strips.shape)
    rises = np.ptp(strips, axis=2).max(2)
    widths = np.median(rises / (np.abs(np.diff(strips, axis=2)).max((2, 3)) + 1e-6), axis=1) * _STEP
    rises, ways = np.median(rises, axis=1), np.sign(across.prod(1).round(3))
    return max(float(np.median(widths[(ways == way) & (rises >= np.median(rises[ways == way]))])) for way in set(ways))


def glare_doubts(grid: Grid, light: Light, exposed: Array | bool = True) -> list[Doubt]:
    """`exposed` are the cells in which it could hide something."""
    washed = grid.centres[(light.glare > _WASHED) & exposed]
    return [Doubt("glare", grid.point(centre), "This cell is washed out.", cause="glare") for centre in washed]


@dataclass(frozen=True)
class Sighting(Generic[T]):
    """A board as it was read, with a doubt at every unclear place, which is how a tracker needs them."""

    table: Tabletop[T]
    grid: Grid  # as it was photographed
    light: Light

    def _faults(self) -> dict[str, Array]:
        """The cells that each fault touches, the gravest first."""
        grid, everywhere = self.grid, np.ones(len(self.grid.cells), bool)
        levels = np.median(grid.sample(grid.centres, _GROUND[None]), axis=1).max(1)
        paled = self.light.glare > _PALED
        return {
            "dark": everywhere & (np.quantile(levels, _BRIGHTEST) < _DARK),
            "glare": paled | cellshape.beside(grid.centres)[paled].any(0),
            "blurred": everywhere & (_softness(grid) > _SOFT),
            "shadow": self.light.shaded,
        }

    def explained(self) -> Tabletop[T]:
        """With the picture's gravest fault as the cause of the doubts that it touches, the midmost of them first."""
        if not (doubts := self.table.doubts):
            return self.table
        centres = [tile.center for tile in self.table.boards[0]]
        cells = dict(zip(doubts, cdist([doubt.center for doubt in doubts], centres).argmin(1), strict=True))
        for code, touched in self._faults().items():
            unrelated = (*_NOT_OF_THE_LIGHT, "covered") if code == "shadow" else _NOT_OF_THE_LIGHT
            if own := [each for each in doubts if touched[cells[each]] and each.code not in unrelated]:
                own = [own[row] for row in cdist(*[[each.center for each in own]] * 2).sum(1).argsort()]
                rest = self._once_a_thing([each for each in doubts if each not in own], cells)
                return replace(self.table, doubts=(*(replace(each, cause=code) for each in own), *rest))
        return replace(self.table, doubts=self._once_a_thing(list(doubts), cells))

    def _once_a_thing(self, doubts: list[Doubt], cells: dict[Doubt, int]) -> tuple[Doubt, ...]:
        """What covers several cells in one piece is one doubt."""
        covered = [each for each in doubts if each.code == "covered"]
        centres = self.grid.centres[[cells[each] for each in covered]]
        things = connected_components(cellshape.beside(centres) | (cdist(centres, centres) == 0))[1]
        firsts = [covered[row] for row in np.unique(things, return_index=True)[1]]
        return tuple(each for each in doubts if each.code != "covered" or each in firsts)
