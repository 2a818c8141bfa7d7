"""Each tile's drop, the pixels from its top to its foot, as all the tiles in view give it together."""

from dataclasses import replace

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.tiles.detections import Detections

RISE = 0.54  # a piece's thickness over the focal length, in tile radii over the photo's long side
_THICKEST, _STRAY_DROP = 0.7, 0.08  # tile radii
_USUAL_LENS = 500  # how much `RISE` weighs in the fit of the drops, where a tile weighs its distance squared


def side_shown(tiles: Detections, plain: float) -> Array:
    """How well each tile's side shows, from 0 to 1, which it reaches at a drop of `plain` tile radii."""
    return (np.linalg.norm(tiles.drops, axis=1) / tiles.radii / plain).clip(max=1)


def with_smooth_drops(tiles: Detections, long_side: int, thickness: float = 1) -> Detections:
    """All tiles are equally thick, and their drops point at the place under the camera: three numbers give all.

    `thickness` is the usual one, as a share of a Hive piece's.
    """
    unit = np.median(tiles.radii)
    nearness = ((tiles.radii / unit) ** (2 / 3) * unit)[:, None]
    seen, spread = tiles.drops / nearness, (tiles.centres - tiles.centres.mean(0)) / unit
    terms = np.dstack([np.broadcast_to(np.eye(2), (len(tiles), 2, 2)), -spread])
    usual = thickness * RISE * unit / long_side * np.sqrt(max(1 - (np.linalg.norm(seen.mean(0)) / _THICKEST) ** 2, 0.3))
    prior, weights = np.array([0, 0, _USUAL_LENS]), tiles.peaks + 0.01
    for _ in range(3):
        normal = np.einsum("n,nij,nik->jk", weights, terms, terms) + np.diag(prior)
        fitted = terms @ np.linalg.solve(normal, np.einsum("n,nij,ni->j", weights, terms, seen) + prior * usual)
        weights = (tiles.peaks + 0.01) / (1 + ((fitted - seen) ** 2).sum(1) / _STRAY_DROP**2)
    return replace(tiles, drops=fitted * nearness)
