"""How high each Hive tile lies, from its looks and from where it must stand to fit the lattice."""

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.chances import lead, log_softmax
from hivesight_vision.hive import perspective
from hivesight_vision.hive.perspective import Sighting
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles import lattice, sides
from hivesight_vision.tiles.camera import side_shown
from hivesight_vision.tiles.detections import Detections
from hivesight_vision.tiles.lattice import Group
from hivesight_vision.tiles.walls import LAYERS, count_layers

LIFTS = np.arange(5)  # the heights that are weighed, less 1
_SUREST_LOOK, _EACH_LIFT = 12, 0.8  # nats
# What each witness is worth, near a logistic fit on the photos that `sure` is fitted on, but with less for the walls,
# which real shadows mislead.
_FROM_ABOVE = np.array([0.3, 0.75, 1.3, 0.45])  # looks, walls, size and place, with no side in view
_FROM_THE_SIDE, SIDE_SHOWS = np.array([0.55, 0.55, 0.85, 0.25]), 0.5  # and from a drop of so many tile radii
_SIDES_WORTH, _SETTLED = (0.55, 0.28), 9  # likewise for the rim beside a flat one's, and nats past which it is spared
_USUALLY = np.array([0, -1.5, -2.5, -2.8, -5])  # nats for each height, since the models learn from many more stacks
# As a share of the one measured, and nats for each. Four thin pieces stand as high as three thick ones.
_THICKNESSES, _LIKELY_THICKNESS = np.array([0.8, 1, 1.25]), np.array([-1, 0, -1])
_SIZE_ALONE = 1.5  # nats at most for a pile beside the hive, where no cell checks an outline that took in a shadow
_SLACK = 0.17  # tile radii by which neighbours usually miss their fit
_NO_FIT = 0.55
RARELY_ON_TOP = 2.5  # nats against a stack topped by a piece that cannot climb; reserves and staged photos have them
_OFTEN_ON_TOP, _NEVER_ON_TOP = 1.2, 5  # nats for a climber on top in the hive itself, and against any other piece


def _fits(tiles: Detections, heights: Array, row: int, others: Array, pitch: float) -> Array:
    """At each height, nats for the neighbours that a tile fits, and against those that it would run into."""
    centres = np.vstack([tiles.centres[row] + LIFTS[:, None] * tiles.drops[row], tiles.grounded(heights)[others]])
    shapes = tiles.shapes[[row] * len(LIFTS) + others.tolist()]
    pairs = np.column_stack([LIFTS.repeat(len(others)), np.tile(np.arange(len(others)) + len(LIFTS), len(LIFTS))])
    contacts = lattice.relate(centres, shapes, pairs, pitch)
    misfits, distances = (column.reshape(len(LIFTS), -1) for column in (contacts.misfits, contacts.distances))
    fits = np.sort((_NO_FIT**2 - misfits**2).clip(0))[:, -2:].sum(1)
    overlaps = ((lattice.TOUCHING - 0.25 - distances).clip(0, _NO_FIT) ** 2).sum(1)
    return (fits - overlaps) / (2 * _SLACK**2)


def _by_looks(tiles: Detections) -> Array:
    """(n, heights) log chances. The models tell no more than three apart."""
    return log_softmax(tiles.heights).clip(-_SUREST_LOOK)[:, LIFTS.clip(max=2)] - _EACH_LIFT * LIFTS


def by_walls(pyramid: Pyramid, tiles: Detections) -> Array:
    """(n, heights) log likelihoods. Thin walls show that a tile is raised, but hardly by how many layers."""
    walls = count_layers(pyramid, tiles, len(tiles)).clip(-_SUREST_LOOK)[:, LIFTS.clip(max=LAYERS - 1)]
    raised = walls[:, 1:].max(1, keepdims=True)
    return np.where(LIFTS > 0, raised + side_shown(tiles, SIDE_SHOWS)[:, None] * (walls - raised), walls)


def by_sides(pyramid: Pyramid, tiles: Detections, flat: Array, support: Array) -> Array:
    """(n, heights) nats for the tiles that `support` leaves open, by their rims beside those of the `flat` ones."""
    nats = np.zeros_like(support)
    if (asked := lead(support, support.argmax(1)) < _SETTLED).any() and (flat > 0.5).sum() > 1:
        seen = sides.by_sides("stacks", pyramid, tiles[asked], tiles[flat > 0.5], tiles.centres)
        nats[asked] = log_softmax(seen[:, 1:]).clip(-_SUREST_LOOK)[:, LIFTS.clip(max=LAYERS - 1)]
    return np.interp(side_shown(tiles, SIDE_SHOWS), (0, 1), _SIDES_WORTH)[:, None] * nats


def by_piece(climbs: Array, in_hive: Array | None = None) -> Array:
    """(n, heights) nats for stacks. `climbs` is the chance that each tile's piece can be on top of one.

    Until it is known which are `in_hive`, any may be. A pile in a reserve is as rare whatever tops it.
    """
    able, unable = (0, -RARELY_ON_TOP) if in_hive is None else (_OFTEN_ON_TOP, -_NEVER_ON_TOP)
    nats = np.log(climbs * np.exp(able) + (1 - climbs) * np.exp(unable))
    return np.outer(nats if in_hive is None else np.where(in_hive, nats, -RARELY_ON_TOP), LIFTS > 0)


def _by_neighbours(tiles: Detections, looks: Array) -> tuple[Array, Array]:
    """The heights that fit the lattice best, and (n, heights) nats for each tile's fit with the others at theirs."""
    heights, fits = looks.argmax(1) + 1, np.zeros_like(looks)
    pitch = lattice.find_contacts(tiles.grounded(heights), tiles.shapes).pitch
    around = tiles.near(tiles.centres, 6)
    for row in [*np.argsort(looks[:, 0])] * 2:
        fits[row] = _fits(tiles, heights, row, around[row][around[row] != row], pitch)
        heights[row] = (looks[row] + fits[row]).argmax() + 1
    return heights, fits


def find_heights(tiles: Detections, climbs: Array, walls: Array | float = 0) -> tuple[Array, Array]:
    """Each tile's height from 1 up, well enough to give it a cell, and (n, heights) nats for how it fits there."""
    return _by_neighbours(tiles, _by_looks(tiles) + walls + by_piece(climbs))


def _at_any_thickness(nats: Array) -> Array:
    """From (n, thicknesses, heights) to (n, heights). All pieces are equally thick, so each stack tells the others."""
    own = np.logaddexp.reduce(nats, axis=2)
    return np.logaddexp.reduce(nats + (_LIKELY_THICKNESS + own.sum(0) - own)[..., None], axis=1)


def weigh_heights(sighting: Sighting, walls: Array, fits: Array, hive: Group, white: Array, flat: Array) -> Array:
    """(n, heights) log chances, whatever the pieces are. `flat` weighs the tiles to compare with."""
    tiles, lifts = sighting.tiles, np.outer(_THICKNESSES, LIFTS)
    placed = perspective.by_place(tiles, hive, flat, lifts.ravel()).reshape(-1, *lifts.shape)
    sized = perspective.by_size(sighting, white, flat, lifts.ravel()).reshape(-1, *lifts.shape)
    beside = np.delete(np.arange(len(tiles)), hive.rows)
    sized[beside] = np.minimum(sized[beside], sized[beside, :, :1] + _SIZE_ALONE)
    placed = np.where(placed.any((1, 2), keepdims=True), placed, fits[:, None])
    witnesses = np.stack(np.broadcast_arrays(_by_looks(tiles)[:, None], walls[:, None], sized, placed))
    weights = _FROM_ABOVE + np.outer(side_shown(tiles, SIDE_SHOWS), _FROM_THE_SIDE - _FROM_ABOVE)
    return log_softmax(_at_any_thickness(_USUALLY + np.einsum("wnth,nw->nth", witnesses, weights)))
