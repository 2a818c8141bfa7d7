"""A photo of Radioactive Bees to the top surface of its board."""

import math

import numpy as np

from hivesight_rules.errors import NoBoardError
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import Doubt, RadioactiveBeesTile
from hivesight_vision.arrays import Array
from hivesight_vision.photo.decode import Photo
from hivesight_vision.printed.grid import find_grid
from hivesight_vision.printed.light import find_light
from hivesight_vision.printed.picture import Sighting, glare_doubts
from hivesight_vision.printed.sites import look_at_sites
from hivesight_vision.radioactive_bees.bees import RING_COUNTS, Contents, contents
from hivesight_vision.radioactive_bees.faces import Faces
from hivesight_vision.radioactive_bees.likeness import odd_ones
from hivesight_vision.radioactive_bees.owners import find_owners, tile_numbers
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles.taught import Taught

_LEAST_PITCH = 45  # pixels, to tell rings apart
_PRINTED, _BLOT = 0.08, 0.4  # shares of a cell's middle: with more print than the second, it surely holds something
_BEES, _BUSY = 0.85, 0.765  # with bees, or print where rings lie, in more of its cells, a board is some other game's
_RISK = 0.2  # the model's chance of a misread cell from which it is a doubt. Its harsh training makes it hedge
_USUAL, _MANY = 6, 9  # more bees than the first hardly all have as many rings, nor than the second all have some
_SHIFT_NOISE = 0.04  # pitches
_CLARITIES = 0.2, 2  # the least and the most that a confidence tells apart


def _strays(seen: Contents, among: Array) -> Array:
    """A box has rings of one kind, so those of the rarer kind are none."""
    ringed, circled = (seen.rings.argmax(1) > 0) & among, seen.round > 0.5
    return ringed & (circled != (2 * circled[ringed].sum() > ringed.sum()))


def _rings(seen: Contents, bees: Array) -> tuple[Array, Array]:
    """Each cell's count, and whether that and its bee are clear."""
    (nothing, bee, _), counts, strays = seen.holds.T, seen.rings.argmax(1) * bees, _strays(seen, bees)
    clear = (np.where(bees, bee * seen.rings.max(1), nothing) > 1 - _RISK) & (counts < RING_COUNTS - 1)
    if (own := counts[bees]).all() and len(own) > (_MANY if len(set(own)) > 1 else _USUAL):
        clear[np.flatnonzero(bees)[own.argmin()]] = False  # the drawing may have a circle of its own
    return counts * ~strays, clear & ~strays


def _beyond_noise(shifts: Array) -> Array:
    """So that the cells of a flat board keep to their grid."""
    lengths = np.linalg.norm(shifts, axis=1, keepdims=True)
    return shifts * (lengths / _SHIFT_NOISE - 1).clip(0, 1)


def sight(photo: Photo, options: Options, watch: Stopwatch) -> Sighting[RadioactiveBeesTile]:
    # The models know shadows. Evening one out would leave stains that pass for rings.
    grid = find_grid(photo, "radioactive-bees", options.edition, watch)
    faces, light, sizes = Faces(grid), find_light(grid), [len(shape) for shape in options.edition.bees.shapes.values()]
    if (faces.print_shares > _PRINTED).mean() > _BEES or faces.busy().mean() > _BUSY:
        raise NoBoardError("These hexagons nearly all bear a picture, so they are no board of Radioactive Bees.")
    seen = contents(faces)
    nothing, bee, thing = seen.holds.T
    drawn = nothing < 0.5
    ringless = (seen.rings.argmax(1) == 0) | _strays(seen, drawn)
    # The model takes any picture for a bee. Rings or a shadow's edge make a true one unlike the rest.
    things, odd = (each & light.steady & ringless for each in odd_ones(faces, drawn))
    things |= drawn & (thing > bee)
    odd |= (thing > _RISK) | ((faces.print_shares > _BLOT) & light.steady & ~drawn)
    bees = drawn & ~things
    counts, clear_rings = _rings(seen, bees)
    owners = find_owners(sites := look_at_sites("owners", grid), bees & ~odd, math.gcd(*sizes))
    covered = np.array([name is not None for name in owners.names])
    odd, bees, rings = odd | (bees & ~covered), bees & covered, counts * covered  # a bee comes on a tile
    parts = tile_numbers(sites, owners.names, bees, max(sizes))
    for row in np.flatnonzero(things & covered).tolist():  # what is unlike the bees is one if a whole tile has no other
        own = np.array(parts) == parts[row]
        bees[row] |= own.sum() == max(sizes) and not bees[own].any()
    watch.lap("label")

    doubts, tiles = [*grid.doubts(_LEAST_PITCH), *glare_doubts(grid, light)], []
    for row, place in enumerate(grid.places(_beyond_noise(seen.shifts))):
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
    return Sighting(Tabletop((tuple(tiles),), (), tuple(doubts)), grid, light)


def read_tabletop(photo: Photo, options: Options, taught: Taught, watch: Stopwatch) -> Tabletop[RadioactiveBeesTile]:
    return sight(photo, options, watch).explained()
