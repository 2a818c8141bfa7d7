"""A photo of a BeeRush sheet to its strokes, signatures and printed colours."""

import numpy as np

from hivesight_rules.beerush.judging import SIGNED_OPEN
from hivesight_rules.beerush.sheet import sides
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import BeeRushTile, Doubt
from hivesight_vision.arrays import Array
from hivesight_vision.beerush.earlier import Earlier
from hivesight_vision.beerush.ink import ink_on_edges, paled
from hivesight_vision.beerush.tints import printed_colours
from hivesight_vision.chances import logit
from hivesight_vision.photo.decode import Photo
from hivesight_vision.printed import cellshape
from hivesight_vision.printed.grid import find_grid
from hivesight_vision.printed.inks import named, sort_inks
from hivesight_vision.printed.light import find_light
from hivesight_vision.printed.picture import Sighting, glare_doubts
from hivesight_vision.printed.sites import ONE_INK, Sites, look_at_sites
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles.taught import Taught

HOLDS = ("nothing", "mark", "part", "thing")  # a part is a stroke that stops half way
_LEAST_PITCH = 24  # pixels
_CLEAR_MARK, _CLEAR_PEN = 2.5, 2.5  # nats
_CLEAR_TINT = 0.35  # where 0 lies midway between two colours, and 1 on one of them
_CERTAIN = 2  # the clarity that is given as a confidence of 1
_THING = 0.1  # the chance from which something may lie on a cell
_UNCLEAR = "It is unclear whether this edge is drawn, or in which pen."


def _pens(marks: Sites) -> tuple[list[str | None], Array]:
    """For each site: its pen, and a clarity that is 1 or more beyond doubt."""
    nothing, mark, _, thing = marks.holds.T
    rows = np.flatnonzero(mark > 0.5)
    pens, nats = sort_inks(marks.inks[rows], rows < len(marks.edges))  # a signature shows its pen less well
    names = named(pens, marks.colours[rows])
    clarity = logit(np.maximum(mark, nothing + thing), ONE_INK) / _CLEAR_MARK
    clarity[rows] = np.minimum(clarity[rows], nats / _CLEAR_PEN)
    return [*map(dict(zip(rows.tolist(), names, strict=True)).get, range(len(mark)))], clarity.clip(0)


def sight(photo: Photo, options: Options, watch: Stopwatch, earlier: Earlier | None = None) -> Sighting[BeeRushTile]:
    grid = find_grid(photo, "beerush", options.edition, watch)
    marks, light, ink = look_at_sites("marks", grid), find_light(grid), ink_on_edges(grid)
    marks = earlier.marks(grid, marks, ink) if earlier else marks
    edges, (pens, clarity) = marks.edges, _pens(marks)
    tints, tint_clarity = printed_colours(grid, light)
    if earlier:
        (pens, clarity), (tints, tint_clarity) = earlier.pens(pens, clarity), earlier.colours(tints, tint_clarity)
    watch.lap("label")

    rows, blank = {edge: row for row, edge in enumerate(edges)}, np.array([not pen for pen in pens[: len(edges)]])
    around = np.array([[rows[edge] for edge in sides(cell)] for cell in grid.cells])
    # Where the print shows through glare, so would a stroke. Only a closed cell has a signature to hide.
    exposed = paled(ink, blank)[around].any(1) | ~blank[around].any(1)
    doubts, middles = [*grid.doubts(_LEAST_PITCH), *glare_doubts(grid, light, exposed)], cellshape.edge_frames(edges)[0]
    strokes = [row for row in range(len(edges)) if pens[row]]
    if len(strokes) > 1 and len({pens[row] for row in strokes}) == 1:
        message = "Every stroke seems to be in one pen, though a game has at least two. They may look alike here."
        doubts.append(Doubt("stroke", grid.point(middles[strokes[0]]), message))
    for row in np.flatnonzero(clarity[: len(edges)] < 1):
        faint = pens[row] and logit(marks.holds[row, HOLDS.index("mark")], ONE_INK) < _CLEAR_MARK
        doubts.append(Doubt("stroke", grid.point(middles[row]), _UNCLEAR, choices=(pens[row], None) if faint else ()))
    tiles = []
    for index, place in enumerate(grid.places()):
        own, middle = around[index], len(edges) + index
        drawn, signed = tuple(pens[row] for row in own), pens[middle]
        if marks.holds[middle, -1] > _THING:
            doubts.append(Doubt("covered", place["center"], "Something may lie on this cell, and hide a signature."))
        elif clarity[middle] < 1:
            doubts.append(Doubt("signed", place["center"], "It is unclear whether this cell is signed, or by whom."))
        elif signed and not all(drawn):
            doubts.append(Doubt("signed", place["center"], SIGNED_OPEN))
        if signed and tint_clarity[index] < _CLEAR_TINT:
            doubts.append(Doubt("colour", place["center"], "The colour printed in this signed cell is unclear."))
        confidence = round(float(min(*clarity[[*own, middle]], _CERTAIN) / _CERTAIN), 3)
        tiles.append(BeeRushTile(**place, confidence=confidence, edges=drawn, signed=signed, colour=tints[index]))
    return Sighting(Tabletop((tuple(tiles),), (), tuple(doubts)), grid, light)


def read_tabletop(photo: Photo, options: Options, taught: Taught, watch: Stopwatch) -> Tabletop[BeeRushTile]:
    return sight(photo, options, watch).explained()
