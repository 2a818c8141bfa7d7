"""Finds a printed board of hexagonal cells in a photo, by its lines alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np

from hivesight_rules import hexgrid
from hivesight_rules.beerush.sheet import edge_of, edges_of, sides
from hivesight_rules.edition import Edition
from hivesight_rules.errors import NoBoardError
from hivesight_rules.hexgrid import Cell
from hivesight_rules.reading import Doubt, Point
from hivesight_vision.arrays import Array
from hivesight_vision.photo.decode import Photo
from hivesight_vision.photo.once import once_per_photo
from hivesight_vision.printed import cellshape, gridfit
from hivesight_vision.printed.grain import Grain
from hivesight_vision.printed.gridfit import Plane
from hivesight_vision.printed.gridseeds import seeds
from hivesight_vision.stopwatch import Stopwatch

_LONG_SIDE = 1600
_FAINTEST_SEED, _MOST_SEEDS = 0.08, 6
# The grain's level that shows the cells of a board which fills the photo, and a seed that small tiles fall short of.
_FILLING_LEVEL, _PLAIN_SEED = 4, 0.42
_USUAL_FILL = 0.5  # of the photo's short side
_OUTLINED = 2.5  # sides' worth of support: a cell shows at least four, even within a tile of three
_MOSTLY = 0.8  # share of the board's cells that must be outlined
_WHOLLY = 0.95  # and the share at which no other seed could do better
_SPOKES = 0.4  # the most mean support, beyond chance, of the edges that would lead away were the grid larger
_LEAD = 4.5  # edges' worth of support by which a board beats itself moved by a cell; a whole one leads by over 11
_CLEAR_LEAD = 2 * _LEAD
_SURE_LEAD = 7  # tiles that hide the lines between their cells take some of that lead
_BESIDE = 0.25  # pitches beyond the rim: clear of its line, and still on a narrow margin
_SPARE_RINGS = 4  # of cells followed beyond the board's reach, since a seed seldom lies in its middle
_SAME_PITCH = 0.25  # in logs; seeds this alike are most likely of one grid
_LEAST_SIDE, _LONGEST_STRIP = 64, 8  # pixels, and the ratio of sides: no board fits a smaller or a narrower picture


@dataclass(frozen=True)
class Grid:
    rgb: Array
    scale: float  # the photo's pixels to one of `rgb`
    plane: Plane  # to the pixels of `rgb`
    cells: tuple[Cell, ...]
    sides: Array  # for each cell, the support of its six sides together
    lead: float

    @property
    def centres(self) -> Array:
        return cellshape.positions(self.cells)

    def sample(self, anchors: Array, offsets: Array) -> Array:
        """The colours at (n, ..., 2) offsets from n anchors, in pitches."""
        pixels = self.plane.pixels(anchors.reshape(-1, *[1] * (offsets.ndim - 2), 2), offsets)
        flat = pixels.reshape(-1, pixels.shape[-2], 2)
        colours = cv2.remap(self.rgb, flat, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return colours.reshape(*pixels.shape[:-1], 3)

    def strips(self, along: Array, across: Array) -> Array:
        """(edges, along, across, 3): the colours at so many pitches from the middle of each edge."""
        middles, forwards, sideways = cellshape.edge_frames(edges_of(self.cells))
        offsets = forwards[:, None, None] * along[:, None, None] + sideways[:, None, None] * across[:, None]
        return self.sample(middles, offsets).astype(np.float32)

    def margin(self) -> Array:
        """The colour just outside the board."""
        cells = set(self.cells)
        pairs = [(cell, other) for cell in self.cells for other in hexgrid.neighbours(cell) if other not in cells]
        middles, _, outwards = cellshape.edge_frames(pairs)
        return np.median(self.sample(middles, outwards[:, None] * _BESIDE)[:, 0], axis=0)

    def _in_photo(self, points: Array) -> list[Any]:
        return ((self.plane.pixels(points).astype(float) + 0.5) * self.scale - 0.5).round(1).tolist()

    def point(self, at: Array) -> Point:
        x, y = self._in_photo(at)
        return x, y

    def places(self, shifts: Array | float = 0) -> Iterator[dict[str, Any]]:
        """Each cell's fields as a `Tile`. It may lie so many pitches off the grid."""
        centres = self.centres + shifts
        outlines = self._in_photo(centres[:, None] + cellshape.CORNERS)
        for cell, centre, corners in zip(self.cells, self._in_photo(centres), outlines, strict=True):
            yield {"cell": cell, "center": tuple(centre), "corners": tuple(map(tuple, corners))}

    def doubts(self, least_pitch: float) -> Iterator[Doubt]:
        """About the view. `least_pitch` is how many pixels the game's reader needs across a cell."""
        corners = self.plane.pixels(self.centres[:, None], cellshape.CORNERS)
        cut = ((corners < 0) | (corners > self.rgb.shape[1::-1])).any((1, 2))
        for centre in self.centres[cut][:1]:
            x, y = np.clip(self.point(centre), 0, np.multiply(self.rgb.shape[1::-1], self.scale)).tolist()
            yield Doubt("cut-off", (x, y), "The photo's edge cuts the board here. Step back to show all of it.")
        for centre in self.centres[~cut & (self.sides < _OUTLINED)]:
            yield Doubt("covered", self.point(centre), "This cell's outline does not show. Something may cover it.")
        if self.lead < _SURE_LEAD:
            yield Doubt("grid", self.point(self.centres[0]), "It is unclear where the board ends.")
        if (pitches := self.plane.pitches(self.centres)[:, 1]).min() < least_pitch:
            at = self.point(self.centres[pitches.argmin()])
            yield Doubt("too-small", at, "The cells are too small in the photo. Move closer.")


def _placed(plane: Plane, supports: Array, board: Sequence[Cell]) -> tuple[Plane, float]:
    """The plane in the board's own cells, and by how much that place beats any other.

    Of the turns that look alike, it takes the one whose rows run most nearly from left to right in the photo.
    """
    steps = plane.pixels(cellshape.positions(hexgrid.DIRECTIONS)) - plane.pixels(np.zeros(2))
    shapes: dict[frozenset[Cell], tuple[int, Array]] = {}
    for turn in np.argsort(np.abs(np.arctan2(steps[:, 1], steps[:, 0]))).tolist():
        cells = np.array([hexgrid.turned(cell, turn) for cell in board])
        shapes.setdefault(frozenset((q, r) for q, r in (cells - cells.min(0) + 1).tolist()), (turn, cells.min(0) - 1))
    places = []
    for shape, (turn, corner) in shapes.items():
        mask = np.zeros((*np.max(list(shape), axis=0)[::-1] + 2, 3), np.float32)
        for q, r in shape:
            mask[r, q] = 1
            for side, (dq, dr) in enumerate(hexgrid.DIRECTIONS[:3]):
                mask[r - dr, q - dq, side] = 1
        scores = cv2.matchTemplate(supports.astype(np.float32), mask, cv2.TM_CCORR)
        for index in np.argsort(-scores, axis=None)[:2]:
            shift = np.array(divmod(index, scores.shape[1]))[::-1] - len(supports) // 2 - corner
            places.append((float(scores.flat[index]), turn, shift))
    (best, turn, shift), (second, _, _) = sorted(places, key=lambda place: -place[0])[:2]
    axes = cellshape.positions([hexgrid.turned(cell, turn) for cell in hexgrid.DIRECTIONS[:2]]).T
    matrix = np.vstack([np.column_stack([axes @ np.linalg.inv(cellshape.AXES), cellshape.positions(shift)]), (0, 0, 1)])
    return Plane(plane.homography @ matrix), best - second


def _fitted(grain: Grain, plane: Plane, board: Sequence[Cell]) -> tuple[Plane, Array] | None:
    """The plane fitted to the board's edges alone and each cell's support, unless the grid has another shape."""
    inner = edges_of(board)
    edges, rim = np.array(inner), set(hexgrid.rim(board))
    for improve in (gridfit.refitted, gridfit.bent):
        plane = improve(plane, edges, *gridfit.find_edges(grain, plane, edges))
    spokes = np.array([edge_of(at, side) for at in rim for side in range(3) if hexgrid.neighbour(at, side) in rim])
    astray = spokes + np.diff(spokes, axis=1) / 2  # amid a cell, where only a patterned table has lines
    supports = gridfit.support(*gridfit.find_edges(grain, plane, np.vstack([edges, spokes, astray])))
    by_edge = dict(zip(inner, supports.tolist(), strict=False))
    totals = np.array([sum(by_edge[edge] for edge in sides(cell)) for cell in board])
    beyond, by_chance = supports[len(inner) :].reshape(2, -1).mean(1)
    if np.mean(totals > _OUTLINED) < _MOSTLY or beyond - by_chance > _SPOKES:
        return None
    return plane, totals


class _Found(NamedTuple):
    game: str
    plane: Plane
    sides: Array
    lead: float

    @property
    def whole(self) -> bool:
        return bool(np.mean(self.sides > _OUTLINED) > _WHOLLY and self.lead > _CLEAR_LEAD)


def _pitch(seed: Array) -> float:
    return float(np.linalg.det(seed[:2, :2]) ** 0.5)


def _is_of(seed: Array, plane: Plane, supports: Array) -> bool:
    """Whether a seed is one more cell of a grid that has been followed, to no end if that was a cloth's pattern."""
    cell = np.linalg.solve(plane.homography, seed[:, 2])
    q, r = np.linalg.solve(cellshape.AXES, cell[:2] / cell[2]).round().astype(int) + len(supports) // 2
    return bool(0 <= min(q, r) <= max(q, r) < len(supports) and supports[r, q].mean() > _MOSTLY)


def _search(grain: Grain, boards: dict[str, tuple[Cell, ...]]) -> Iterator[_Found]:
    """A patterned cloth gives clear seeds too, so those come first at whose pitch the board would fill the photo."""
    widest = max(int(np.ptp(board, axis=0).max() + np.ptp(np.sum(board, axis=1))) for board in boards.values())
    reach = widest // 2 + _SPARE_RINGS
    filling = min(grain.size) / np.ptp(cellshape.positions(next(iter(boards.values()))), axis=0).max()
    ranked = sorted(seeds(grain), key=lambda seed: -seed[0] * min(_pitch(seed[1]) / filling / _USUAL_FILL, 1) ** 2)
    left = [seed for clarity, seed in ranked if clarity > _FAINTEST_SEED]
    for _ in range(_MOST_SEEDS):
        if not left:
            return
        plane, supports = gridfit.follow(grain, tried := left.pop(0), reach)
        for game, board in boards.items():
            if supports.sum() > len(board):
                placed, lead = _placed(plane, supports, board)
                if lead > _LEAD and (fitted := _fitted(grain, placed, board)):
                    yield _Found(game, *fitted, lead)
        left = [seed for seed in left if not _is_of(seed, plane, supports)]
        left.sort(key=lambda seed: abs(np.log(_pitch(seed) / _pitch(tried))) < _SAME_PITCH)  # another size comes next


@once_per_photo
def _picture(photo: Photo) -> tuple[Array, Grain | None]:
    """The pixels to read, and their grain unless they are too few to hold a board."""
    rgb = photo.pixels(_LONG_SIDE)
    while max(rgb.shape[:2]) >= 2 * _LONG_SIDE and min(rgb.shape[:2]) > 1:
        rgb = cv2.resize(rgb, (rgb.shape[1] // 2, rgb.shape[0] // 2), interpolation=cv2.INTER_AREA)
    return rgb, Grain(rgb) if min(rgb.shape[:2]) > max(_LEAST_SIDE, max(rgb.shape[:2]) / _LONGEST_STRIP) else None


def looks_printed(photo: Photo) -> bool:
    """A quick guess at whether a grid of hexagons fills much of the photo."""
    grain = _picture(photo)[1]
    return grain is not None and any(clarity > _PLAIN_SEED for clarity, _ in seeds(grain, [_FILLING_LEVEL]))


@once_per_photo
def _searches(photo: Photo) -> dict[frozenset[tuple[str, tuple[Cell, ...]]], _Found | None]:
    """What was found for each set of boards, so that telling the game and reading it take one search."""
    return {}


def _find(photo: Photo, boards: dict[str, tuple[Cell, ...]]) -> _Found | None:
    """The first of `boards` is the one expected."""
    searches, key, grain = _searches(photo), frozenset(boards.items()), _picture(photo)[1]
    if key not in searches:
        found, expected = [], next(iter(boards))
        for each in _search(grain, boards) if grain else ():
            found.append(each)
            if each.whole:
                break
        searches[key] = max(
            found, key=lambda each: (np.mean(each.sides > _OUTLINED), each.game == expected), default=None
        )
    return searches[key]


def _boards(edition: Edition) -> dict[str, tuple[Cell, ...]]:
    """The finer grid first: expecting it costs the coarser one nothing."""
    return {"beerush": edition.rush.board, "radioactive-bees": edition.bees.board}


def printed_game(photo: Photo, edition: Edition, watch: Stopwatch, whole: bool) -> str | None:
    """The name of the game whose printed board is in the photo. A comb can pass for one, but not for a `whole` one."""
    found = _find(photo, _boards(edition))
    watch.lap("lattice")
    return found.game if found and (found.whole or not whole) else None


def find_grid(photo: Photo, game: str, edition: Edition, watch: Stopwatch) -> Grid:
    """Raises NoBoardError unless the grid is that of `game`."""
    rgb, board = _picture(photo)[0], _boards(edition)[game]
    watch.lap("decode")
    best = _find(photo, {game: board} | _boards(edition))
    if best is None or _boards(edition)[best.game] != board:
        raise NoBoardError(f"No board of {len(board)} hexagonal cells was found. Show all of it, from above.")
    watch.lap("lattice")
    return Grid(rgb, photo.size[0] / rgb.shape[1], best.plane, board, best.sides, best.lead)
