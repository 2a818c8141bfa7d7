"""Compares the six sides of a tile with free sides of flat ones, to tell how many lie there, if any.

A flat tile's rim shows how the wall and the shadow of one tile look in this photo. From above, a pile differs from
that only by its longer shadow and by the corners that stick out under it.
"""

from dataclasses import replace

import numpy as np

from hivesight_models.runtime import load
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles.detections import SAME_TILE, Detections
from hivesight_vision.tiles.grouping import unit

PX = 32
_ALONG, _DEPTH, _WALLS = 1.24, 0.62, 2.2  # a strip's size in tile radii, and how many walls deeper it is at a slant
_INSIDE = 0.2  # the share of a strip that shows the top
_GREYS = 200  # for a wall as deep as the strip
_NEXT, _IN_THE_WAY = 1.8, 1.3  # tile radii: to the middle of the next cell, and from there to a tile that is too near
_NEARER = 0.006  # the cosine between two sides that is given up for each tile radius nearer


def _strips(pyramid: Pyramid, tiles: Detections, sides: Array, depths: Array) -> Array:
    """(n, PX, PX, 4) views of one side of each tile. The fourth colour says how far out a lone tile's wall reaches."""
    frames, strips = tiles.shapes @ outline.TURNS[sides], np.empty((len(tiles), PX, PX, 4), np.uint8)
    middles = tiles.centres + frames[..., 0] * (outline.APOTHEM + depths * (0.5 - _INSIDE))[:, None]
    steps = np.dstack([frames[..., 1] * _ALONG, frames[..., 0] * depths[:, None]]) / PX
    strips[..., :3] = pyramid.warp(middles, steps, (PX, PX))
    walls = np.linalg.solve(frames, tiles.drops[..., None])[:, 0] / depths[:, None]
    strips[..., 3] = (128 + _GREYS * walls[..., None]).clip(0, 255)
    return strips


def _likest_sides(tiles: Detections, flat: Detections, in_view: Array) -> Array:
    """For each side of each tile, the number of a free one of another, flat tile that faces the same way, nearby."""
    own, theirs = ((outline.SIDES @ each.shapes.transpose(0, 2, 1)).reshape(-1, 2) for each in (tiles, flat))
    hosts = flat[np.arange(len(theirs)) // 6]
    cells = replace(hosts, centres=hosts.centres + _NEXT * theirs)
    away = np.linalg.norm(tiles.centres.repeat(6, 0)[:, None] - cells.centres, axis=2) / cells.radii
    itself = np.linalg.norm(tiles.centres.repeat(6, 0)[:, None] - hosts.centres, axis=2) < SAME_TILE * hosts.radii
    return (unit(own) @ unit(theirs).T - _NEARER * away - cells.any_near(in_view, _IN_THE_WAY) - 2 * itself).argmax(1)


def side_by_side(pyramid: Pyramid, tiles: Detections, flat: Detections, in_view: Array) -> Array:
    """(n, PX, 6 PX, 8): the rim of each tile, and in the last four colours a flat one's.

    `in_view` are the centres of all tiles.
    """
    drops = np.linalg.norm(np.linalg.solve(tiles.shapes, tiles.drops[..., None]), axis=(1, 2))
    depths = (_DEPTH + _WALLS * drops).repeat(6)
    sides = (tiles, np.arange(len(depths))), (flat, _likest_sides(tiles, flat, in_view))
    strips = np.concatenate([_strips(pyramid, hosts[each // 6], each % 6, depths) for hosts, each in sides], axis=3)
    return strips.reshape(-1, 6, PX, PX, 8).swapaxes(1, 2).reshape(-1, PX, 6 * PX, 8)


def by_sides(model: str, pyramid: Pyramid, tiles: Detections, flat: Detections, in_view: Array) -> Array:
    """For each of `tiles`, log likelihoods of there being none, one, two and so on."""
    return load(model).with_mirror(side_by_side(pyramid, tiles, flat, in_view), "height")
