"""Counts the tiles in each pile of unused ones, by comparing its six sides with free sides of the combs.

A comb lies flat, so its rim shows how the wall and the shadow of one tile look in this photo. From above, a pile
differs from that only by its longer shadow and by the corners that stick out under it.
"""

from dataclasses import replace

import numpy as np

from hivesight_models.runtime import load
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles.camera import HONEYCOMBS_TILE, seen_together
from hivesight_vision.tiles.detections import Detections
from hivesight_vision.tiles.grouping import unit
from hivesight_vision.tiles.sizes import size_misfits
from hivesight_vision.tiles.walls import count_layers

PX, LAYERS = 32, 3
_ALONG, _DEPTH, _WALLS = 1.24, 0.62, 2.2  # a strip's size in tile radii, and how many walls deeper it is at a slant
_INSIDE = 0.2  # the share of a strip that shows the top
_GREYS = 200  # for a wall as deep as the strip
_NEXT, _IN_THE_WAY = 1.8, 1.3  # tile radii: to the middle of the next cell, and from there to a tile that is too near
_NEARER = 0.006  # the cosine between two sides that is given up for each tile radius nearer
# Near a logistic fit on rendered piles: the rims, the near walls, the other models, and an outline that is too large.
_WORTH = np.array([0.62, 0.25, 0.36, 41])
_RARELY_PILED = np.array([0, 3.7, 6.4])  # nats against each height
_RIM_WORTH, _NO_TILE = 1.2, 1  # likewise for a tile being there at all


def _strips(pyramid: Pyramid, tiles: Detections, sides: Array, depths: Array) -> Array:
    """(n, PX, PX, 4) views of one side of each tile. The fourth colour says how far out a lone tile's wall reaches."""
    frames, strips = tiles.shapes @ outline.TURNS[sides], np.empty((len(tiles), PX, PX, 4), np.uint8)
    middles = tiles.centres + frames[..., 0] * (outline.APOTHEM + depths * (0.5 - _INSIDE))[:, None]
    steps = np.dstack([frames[..., 1] * _ALONG, frames[..., 0] * depths[:, None]]) / PX
    strips[..., :3] = pyramid.warp(middles, steps, (PX, PX))
    walls = np.linalg.solve(frames, tiles.drops[..., None])[:, 0] / depths[:, None]
    strips[..., 3] = (128 + _GREYS * walls[..., None]).clip(0, 255)
    return strips


def _likest_sides(unused: Detections, laid: Detections, in_view: Array) -> Array:
    """For each side of each unused tile, the number of a free one of a laid tile that faces the same way, nearby."""
    own, theirs = ((outline.SIDES @ tiles.shapes.transpose(0, 2, 1)).reshape(-1, 2) for tiles in (unused, laid))
    hosts = laid[np.arange(len(theirs)) // 6]
    cells = replace(hosts, centres=hosts.centres + _NEXT * theirs)
    away = np.linalg.norm(unused.centres.repeat(6, 0)[:, None] - cells.centres, axis=2) / cells.radii
    return (unit(own) @ unit(theirs).T - _NEARER * away - cells.any_near(in_view, _IN_THE_WAY)).argmax(1)


def side_by_side(pyramid: Pyramid, unused: Detections, laid: Detections, in_view: Array) -> Array:
    """(n, PX, 6 PX, 8): the rim of each unused tile, and in the last four colours a flat one's.

    `in_view` are the centres of all tiles.
    """
    drops = np.linalg.norm(np.linalg.solve(unused.shapes, unused.drops[..., None]), axis=(1, 2))
    depths = (_DEPTH + _WALLS * drops).repeat(6)
    sides = (unused, np.arange(len(depths))), (laid, _likest_sides(unused, laid, in_view))
    strips = np.concatenate([_strips(pyramid, tiles[each // 6], each % 6, depths) for tiles, each in sides], axis=3)
    return strips.reshape(-1, 6, PX, PX, 8).swapaxes(1, 2).reshape(-1, PX, 6 * PX, 8)


def weigh_piles(pyramid: Pyramid, places: Detections, laid: Detections) -> tuple[Array, Array]:
    """Nats for each place holding a tile like the `laid` ones, and (n, LAYERS) for that being the top of so many."""
    if not (count := len(places)):
        return np.zeros(0), np.zeros((0, LAYERS))
    tiles = seen_together(replace(places, peaks=np.zeros(count)) + laid, max(pyramid.size), HONEYCOMBS_TILE)[0]
    views = side_by_side(pyramid, tiles[:count], tiles[count:], tiles.centres)
    rims = np.mean(np.split(load("piles")(np.vstack([views, views[:, :, ::-1]]))["height"], 2), axis=0)
    sizes = np.outer(size_misfits(places, laid).clip(-0.05, 0.1), np.arange(LAYERS) > 0)
    witnesses = np.dstack([rims[:, 1:], count_layers(pyramid, tiles, count)[:, :LAYERS], places.heights, sizes])
    return _RIM_WORTH * (rims[:, 1:].max(1) - rims[:, 0]) - _NO_TILE, witnesses @ _WORTH - _RARELY_PILED
