"""The camera that sees all the tiles as the photo shows them. It tells where each one's foot is, and how stacks look.

A pinhole over a table squashes each outline by the angle at which it is seen, and shrinks it with its distance.
"""

from dataclasses import replace

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.chances import softmax
from hivesight_vision.photo import outline
from hivesight_vision.tiles.detections import Detections

HIVE_PIECE, HONEYCOMBS_TILE = (0.63, 0.06), (0.3, 0.2)  # how thick they are, and the spread of that, in tile radii
# How far a camera may well be from the first guess. Its axis may be far off, since photos are cropped.
_SPREADS = np.array([0.2, np.inf, 1, 1, 0.12, 0.12])
_OUTLINE_ERROR, _LEAST_ERROR = 0.01, 0.003  # as shares of the radius
_DROP_ERROR = 0.07  # tile radii, by which the detector's drops in one photo are all off alike
_ROUNDS, _NUDGE = 6, 1e-5


def side_shown(tiles: Detections, plain: float) -> Array:
    """How well each tile's side shows, from 0 to 1, which it reaches at a drop of `plain` tile radii."""
    return (np.linalg.norm(tiles.drops, axis=1) / tiles.radii / plain).clip(max=1)


def _seen_by(cameras: Array, places: Array) -> tuple[Array, Array]:
    """For k cameras and n places, a flat tile's shape times its transpose, and its drop if it were a radius thick.

    A camera is the logs of its focal length and of its height in tile radii, the slope of the table's normal, and the
    place of its axis. Lengths in the photo are in long sides.
    """
    focus, height = np.exp(cameras[:, :2].T)[..., None, None]
    slope, rays = cameras[:, None, 2:4], (places - cameras[:, None, 4:]) / focus
    lengths = np.sqrt(1 + (slope**2).sum(2, keepdims=True))
    scales, downs = focus * (1 + (rays * slope).sum(2, keepdims=True)) / (lengths * height), (slope - rays) / lengths
    squares = np.eye(2) + rays[..., None] * rays[..., None, :] - downs[..., None] * downs[..., None, :]
    return scales[..., None] ** 2 * squares, scales * downs


def _fitted(guess: Array, places: Array, shapes: Array, flat: Array, errors: Array | float) -> Array:
    """By Gauss and Newton's method. A raised top is squashed as a flat one is, but its size says nothing."""
    squares, stiffness = shapes @ shapes.transpose(0, 2, 1), np.diag(_SPREADS**-2.0)
    trust = np.column_stack([flat, np.full((len(flat), 2), 0.75)])
    trust /= (2 * np.hypot(errors, _LEAST_ERROR) * outline.radii(shapes) ** 2)[:, None]
    camera = guess
    for _ in range(_ROUNDS):
        off = _seen_by(camera + _NUDGE * np.eye(7, 6, -1), places)[0] - squares
        across, along, skew = off[..., 0, 0], off[..., 1, 1], off[..., 0, 1]
        misses = (np.dstack([(across + along) / 2, (across - along) / 2, skew]) * trust).reshape(len(off), -1)
        slopes = (misses[1:] - misses[0]) / _NUDGE
        weighted = slopes / np.hypot(1, misses[0])  # now and then an outline is far off
        pull = weighted @ misses[0] + stiffness @ (camera - guess)
        step = np.linalg.solve(weighted @ slopes.T + stiffness + np.eye(6), pull)
        camera = camera - step / max(2 * np.abs(step).max(), 1)
    return camera


def _thickness(seen: Array, for_a_radius: Array, weights: Array, usual: float, spread: float) -> float:
    """From the drops that the detector has `seen`, as far as any side shows. A home-made set may be of any."""
    shown = np.average((for_a_radius**2).sum(1), weights=weights) + 1e-6
    measured = np.average((seen * for_a_radius).sum(1), weights=weights) / shown
    error = _DROP_ERROR / shown**0.5
    thickness = usual + (measured - usual) * spread**2 / (spread**2 + error**2)
    return float(np.clip(thickness, measured - 2 * error, measured + 2 * error).clip(usual / 10))


def seen_together(
    tiles: Detections, long_side: int, thickness: tuple[float, float], errors: Array | float = _OUTLINE_ERROR
) -> tuple[Detections, float]:
    """The tiles with the drops of the camera that fits them best, and by what share each layer enlarges a top.

    `errors` are those of their outlines. The drop of a tile whose peak is 0 is hardly gone by.
    """
    places, radii = (tiles.centres - tiles.centres.mean(0)) / long_side, tiles.radii[:, None]
    seen, weights = tiles.drops / radii, tiles.peaks + 0.01
    sine = np.average(seen, 0, weights) / thickness[0]
    cosine = max(1 - float(sine @ sine), 0.2) ** 0.5
    guess = np.array([0, np.log(cosine**1.5 * long_side / np.median(radii)), *sine / cosine, 0, 0])
    camera = _fitted(guess, places, tiles.shapes / long_side, softmax(tiles.heights)[:, 0], errors)
    drops = _seen_by(camera[None], places)[1][0] * long_side
    thick = _thickness(seen, drops / radii, weights, *thickness)
    return replace(tiles, drops=drops * thick), thick / float(np.exp(camera[1]) - thick)
