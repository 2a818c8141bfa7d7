"""A tile's top face as the photo shows it: a centre, and a 2x2 `shape`.

The shape takes the tile's own coordinates to pixel offsets. In its own coordinates a tile has radius 1 (centre to
corner), and side `i` faces `60 * i` degrees, clockwise in the photo. Functions here take arrays of many shapes.
"""

import numpy as np

from hivesight_vision.arrays import Array

APOTHEM = 3**0.5 / 2


def rotations(angles: Array) -> Array:
    cos, sin = np.cos(angles), np.sin(angles)
    return np.stack([cos, -sin, sin, cos], -1).reshape(*np.shape(angles), 2, 2)


TURNS = rotations(np.arange(6) * np.pi / 3)
SIDES = TURNS[:, :, 0]
CORNERS = rotations(np.arange(6) * np.pi / 3 + np.pi / 6)[:, :, 0]  # side i runs from corner i - 1 to corner i


def radii(shapes: Array) -> Array:
    """The radius in pixels of a tile of the same area seen from straight above."""
    return np.sqrt(np.abs(shapes[..., 0, 0] * shapes[..., 1, 1] - shapes[..., 0, 1] * shapes[..., 1, 0]))


def angles(matrices: Array) -> Array:
    """The angle of the rotation nearest to each matrix."""
    return np.arctan2(matrices[..., 1, 0] - matrices[..., 0, 1], matrices[..., 0, 0] + matrices[..., 1, 1])


def encode(shapes: Array) -> Array:
    """(n, 5) numbers that are equal for all six turns of a hexagon: log radius, two of slant, and cos and sin of 6θ."""
    angle, radius = angles(shapes), radii(shapes)
    stretch = shapes @ rotations(-angle) / radius[:, None, None]
    slant = (stretch[:, 0, 0] - stretch[:, 1, 1]) / 2, stretch[:, 0, 1]
    return np.column_stack([np.log(radius), *slant, np.cos(6 * angle), np.sin(6 * angle)])


def decode(codes: Array) -> Array:
    log_radius, along, across, cos, sin = codes.T
    middle = np.sqrt(1 + along**2 + across**2)
    stretch = np.stack([middle + along, across, across, middle - along], -1).reshape(-1, 2, 2)
    return stretch @ rotations(np.arctan2(sin, cos) / 6) * np.exp(log_radius)[:, None, None]


def to_photo(centres: Array, shapes: Array, points: Array) -> Array:
    """(n, k, 2) pixels of the same k points on each of n tiles."""
    return centres[:, None] + points @ shapes.transpose(0, 2, 1)


def offsets(centres: Array, shapes: Array, points: Array) -> Array:
    """(n, k, 2): each of k pixels in the coordinates of each of n tiles."""
    return (points[None] - centres[:, None]) @ np.linalg.inv(shapes).transpose(0, 2, 1)


def within(centres: Array, shapes: Array, points: Array, reach: float) -> tuple[Array, Array]:
    """Rows of tiles and of pixels `points`, for each pair that lies within `reach` tile radii. Sorted by tile."""
    order = np.argsort(points[:, 0])
    across = np.hypot(*shapes[:, 0].T) * reach
    first, last = np.searchsorted(points[order, 0], [centres[:, 0] - across, centres[:, 0] + across])
    tiles = np.arange(len(centres)).repeat(last - first)
    others = order[np.arange(len(tiles)) + (last - np.cumsum(last - first))[tiles]]
    (a, b, c, d), (x, y) = shapes.reshape(-1, 4).T.take(tiles, 1), (points.take(others, 0) - centres.take(tiles, 0)).T
    close = (d * x - b * y) ** 2 + (a * y - c * x) ** 2 < (reach * (a * d - b * c)) ** 2  # quicker than `offsets`
    return tiles[close], others[close]


def from_corners(corners: Array) -> tuple[Array, Array]:
    """The centres and shapes that fit (n, 6, 2) corners best."""
    centres = corners.mean(1)
    return centres, (corners - centres[:, None]).transpose(0, 2, 1) @ CORNERS / 3


SPREAD = np.stack(np.meshgrid(*[np.linspace(-1, 1, 21)] * 2), -1).reshape(-1, 2)
SPREAD = SPREAD[(SPREAD @ SIDES.T).max(1) < APOTHEM]  # points all over a tile


def in_frame(centres: Array, shapes: Array, size: tuple[int, int]) -> Array:
    """The share of each tile that lies within a photo of that width and height."""
    points = to_photo(centres, shapes, SPREAD)
    return np.mean(((points > -0.5) & (points < np.subtract(size, 0.5))).all(2), axis=1)
