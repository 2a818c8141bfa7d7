"""How large a tile should look at each place in a photo. Pictures of tiles, as on a leaflet, are smaller."""

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.chances import softmax
from hivesight_vision.tiles.detections import FACE_DOWN, Detections

# Shares of radius ** (2/3), which in perspective changes linearly across a photo.
_SLOPE = 0.04  # for each tile radius of distance, under a steep slant
_NOISE, _SLACK = 0.025, 0.05  # between tiles side by side: as a rule, and now and then
_UNSQUASHED = 0.15  # of that slope's square, in any direction: near a wide lens, tiles look round at a slant too
_RAISED = 0.05  # what the top of a stack counts for: it is larger by an unknown share


def _misfits(places: Detections, anchors: Detections) -> tuple[Array, Array]:
    """How much larger each place is than the anchors predict, and how uncertain that prediction is."""
    trust = softmax(anchors.heights)[:, 0].clip(_RAISED)
    unit, middle = np.median(anchors.radii), np.average(anchors.centres, 0, trust)
    spread, sizes = (anchors.centres - middle) / unit, (anchors.radii / unit) ** (2 / 3)
    usual, weighted = np.average(sizes, 0, trust), spread.T * trust / _NOISE**2
    # Few anchors cannot settle the slope. It runs the way in which tiles look squashed, and is as steep as they are.
    stretch = (anchors.shapes @ anchors.shapes.transpose(0, 2, 1)).mean(0)
    prior = _SLOPE**2 * ((1 + _UNSQUASHED) * np.eye(2) - stretch / np.linalg.eigvalsh(stretch)[1])
    doubt = np.linalg.inv(np.linalg.inv(prior) + weighted @ spread)
    slope, away = doubt @ weighted @ (sizes - usual), (places.centres - middle) / unit
    return (places.radii / unit) ** (2 / 3) - usual - away @ slope, np.sqrt((away @ doubt * away).sum(1))


def size_misfits(places: Detections, anchors: Detections) -> Array:
    return _misfits(places, anchors)[0]


def size_surprise(places: Detections, anchors: Detections) -> Array:
    """By how many times the usual error each place misses a tile's size."""
    misfits, uncertainty = _misfits(places, anchors)
    return np.abs(misfits) / np.hypot(_NOISE, uncertainty)


def with_companions(anchors: Detections, tiles: Detections) -> Detections:
    """The anchors and the tiles that plainly share their size, which together predict sizes better."""
    misfits, uncertainty = _misfits(tiles, anchors)
    companions = anchors + tiles[(misfits > -_SLACK - 2 * uncertainty) & (misfits < 3 * _SLACK)]
    return companions.distinct(companions.peaks)


def same_size(places: Detections, anchors: Detections) -> Array:
    misfits, uncertainty = _misfits(places, anchors)
    # A stack's top is nearer and so larger, but no tile is smaller than those on the table.
    fits = np.abs(misfits) < np.hypot(np.where(misfits < 0, 2.5, 5) * _SLACK, 3 * uncertainty)
    # Whatever the fit says of a far place, a size that some anchor has is a tile's size, if it is not a bare hexagon.
    usual = (places.radii > anchors.radii.min() * 0.95) & (places.radii < anchors.radii.max() * 1.05)
    return fits | (usual & (places.kinds[:, FACE_DOWN] < 0.2))
