"""A photo of Radioactive Bees to the top surface of its board."""

import math

import numpy as np

from hivesight_rules.errors import NoBoardError
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import Doubt, RadioactiveBeesTile
from hivesight_vision.arrays import Array
from hivesight_vision.photo.decode import Photo
from hivesight_vision.printed.grid import Grid, find_grid
from hivesight_vision.printed.light import evenly_lit, find_light
from hivesight_vision.printed.picture import Sighting, glare_doubts
from hivesight_vision.radioactive_bees.faces import Faces
from hivesight_vision.radioactive_bees.likeness import odd_ones
from hivesight_vision.radioactive_bees.outlines import tile_numbers
from hivesight_vision.radioactive_bees.owners import find_owners
from hivesight_vision.radioactive_bees.rings import Rings, count_rings
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles.taught import Taught

_LEAST_PITCH = 45  # pixels, to tell rings apart
_BEE = 0.28  # a cell has one if its middle holds this share of a usual bee's print
_LEAST_BEE = 0.08  # share of the middle
_CLEAR_BEE = 0.4  # how far from the bar for a bee, as a share of it, a cell is beyond doubt
_BEES, _BUSY = 0.85, 0.765  # with bees, or print where rings lie, in more of its cells, a board is some other game's
_CLARITIES = 0.2, 2  # the least and the most that a confidence tells apart


def _rings(grid: Grid, faces: Faces, bees: Array) -> Rings:
    """For every cell."""
    counts, clear = np.zeros(len(bees), int), np.ones(len(bees), bool)
    if not bees.any():
        return Rings(counts, clear)
    counted = count_rings(grid, faces, np.flatnonzero(bees))
    counts[bees], clear[bees] = counted.counts, counted.clear
    return Rings(counts, clear, counted.circles)


def sight(photo: Photo, options: Options, watch: Stopwatch) -> Sighting[RadioactiveBeesTile]:
    seen = find_grid(photo, "radioactive-bees", options.edition, watch)
    grid = evenly_lit(seen, light := find_light(seen))
    faces, sizes = Faces(grid), [len(shape) for shape in options.edition.bees.shapes.values()]
    marked = faces.print_shares[faces.print_shares > _LEAST_BEE]
    shares = faces.print_shares / max(_BEE * np.median(marked) if len(marked) else 0, _LEAST_BEE)
    if (bees := shares > 1).mean() > _BEES or faces.busy().mean() > _BUSY:
        raise NoBoardError("These hexagons nearly all bear a picture, so they are no board of Radioactive Bees.")
    things, odd = odd_ones(faces, bees)
    odd |= faces.blotted & ~bees
    # Rings can make a bee look odd. A thing is measured by itself, since beside a small bee a coin's rim is a ring.
    for row in np.flatnonzero(things).tolist():
        bees[row] = count_rings(grid, faces, np.array([row])).counts[0] > 0
    counted = _rings(grid, faces, bees)
    if counted.circles and counted.counts[~things].any():
        odd &= counted.counts < np.where(counted.clear & ~things, 1, 2)
    clear_rings = counted.clear & (np.abs(shares - 1) > _CLEAR_BEE)
    owners = find_owners(grid.centres, faces.grounds, bees, odd, grid.margin(), math.gcd(*sizes))
    covered = np.array([name is not None for name in owners.names])
    odd, bees, rings = odd | (bees & ~covered), bees & covered, counted.counts * covered  # a bee comes on a tile
    parts = tile_numbers(grid, faces.grounds, owners.names, bees, max(sizes))
    for row in np.flatnonzero(things & covered).tolist():  # what is unlike the bees is one if a whole tile has no other
        own = np.array(parts) == parts[row]
        bees[row] |= own.sum() == max(sizes) and not bees[own].any()
    watch.lap("label")

    doubts, tiles = [*grid.doubts(_LEAST_PITCH), *glare_doubts(grid, light)], []
    for row, place in enumerate(grid.places()):
        if owners.clarity[row] < 1:
            doubts.append(Doubt("owner", place["center"], "It is unclear whose tile is here, if anyone's."))
        if odd[row]:
            doubts.append(Doubt("covered", place["center"], "Something that is unlike the bees lies on this cell."))
        elif not clear_rings[row]:
            doubts.append(Doubt("rings", place["center"], "The bee here, or its number of rings, is unclear."))
        clarity = float(np.clip(owners.clarity[row], *_CLARITIES)) / _CLARITIES[1]
        confidence = round(clarity if clear_rings[row] and not odd[row] else clarity / 2, 3)
        place |= {"owner": owners.names[row], "bee": bool(bees[row]), "rings": int(rings[row]), "part_of": parts[row]}
        tiles.append(RadioactiveBeesTile(**place, confidence=confidence))
    if covered.sum() % math.gcd(*sizes) and not any(doubt.code == "owner" for doubt in doubts):
        message = f"Whole tiles cannot cover {covered.sum()} cells, so one may be misread. This is the least clear."
        doubts.append(Doubt("owner", tiles[owners.clarity.argmin()].center, message))
    return Sighting(Tabletop((tuple(tiles),), (), tuple(doubts)), seen, light)


def read_tabletop(photo: Photo, options: Options, taught: Taught, watch: Stopwatch) -> Tabletop[RadioactiveBeesTile]:
    return sight(photo, options, watch).explained()
