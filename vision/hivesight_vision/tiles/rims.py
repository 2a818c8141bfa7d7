"""Measures where the six sides of a top face lie, in strips along its rim.

A stack's top is larger than a flat one by a few hundredths, which is half a pixel to the detector and the face model.
"""

from dataclasses import replace

import numpy as np

from hivesight_models.runtime import load
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles.detections import Detections

PX = 24  # of a side's strip, each way
_STEPS = np.array([[0, 0.48], [0.9, 0]]) / PX  # in tile radii: columns run along side 0, and rows outwards
_GREYS = 180  # for each tile radius of wall
# From the sides' shifts to the stretch of an outline that fits them best.
_STRETCHES = (4 * outline.SIDES[:, :, None] * outline.SIDES[:, None] - np.eye(2)) / (6 * outline.APOTHEM)


def unrolled(pyramid: Pyramid, centres: Array, shapes: Array, drops: Array) -> Array:
    """(n, PX, 6 PX, 4) rims, side after side. The fourth colour says how far out each side's wall reaches."""
    middles = outline.to_photo(centres, shapes, outline.SIDES * outline.APOTHEM).reshape(-1, 2)
    strips = np.empty((len(middles), PX, PX, 4), np.uint8)
    strips[..., :3] = pyramid.warp(middles, (shapes[:, None] @ outline.TURNS @ _STEPS).reshape(-1, 2, 2), (PX, PX))
    walls = outline.SIDES @ np.linalg.solve(shapes, drops[..., None])
    strips[..., 3] = (128 + _GREYS * walls).clip(0, 255).reshape(-1, 1, 1)
    return strips.reshape(-1, 6, PX, PX, 4).swapaxes(1, 2).reshape(-1, PX, 6 * PX, 4)


def fitted_to_rims(pyramid: Pyramid, tiles: Detections) -> tuple[Detections, Array]:
    """The tiles with their outlines on their rims, and by what share each one's radius may still be off."""
    views = unrolled(pyramid, tiles.centres, tiles.shapes, tiles.drops)
    seen = load("rims")(np.vstack([views, views[:, :, ::-1]]))
    straight, mirrored = np.split(seen["shift"], 2)
    shifts = (straight + mirrored[:, ::-1]) / 2
    centres = tiles.centres + (tiles.shapes @ (shifts @ outline.SIDES / 3)[..., None])[..., 0]
    shapes = tiles.shapes @ (np.eye(2) + np.tensordot(shifts, _STRETCHES, 1))
    return replace(tiles, centres=centres, shapes=shapes), np.exp(seen["error"].reshape(2, -1).mean(0))
