"""A pinhole camera over the table. The table's x runs right, y towards the viewer and z up, in tile radii."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from hivesight_vision.arrays import Array


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int]  # width, height
    radius: float  # pixels per tile radius at the table's origin
    distance: float
    tilt: float  # radians from straight above
    roll: float
    origin: tuple[float, float]  # the pixel that shows the table's origin

    @property
    def position(self) -> Array:
        return np.array([0, math.sin(self.tilt), math.cos(self.tilt)]) * self.distance

    def homography(self, z: float = 0) -> Array:
        """From the level plane at height `z` to pixels."""
        sin, cos = math.sin(self.tilt), math.cos(self.tilt)
        view = np.array([[1, 0, 0], [0, cos, -z * sin], [0, -sin, self.distance - z * cos]])
        along, across = (self.radius * self.distance * part(self.roll) for part in (math.cos, math.sin))
        lens = np.array([[along, -across, self.origin[0]], [across, along, self.origin[1]], [0, 0, 1]])
        return lens @ view

    def project(self, points: Array, z: float = 0) -> Array:
        """Pixels of (n, 2) points on the level plane at height `z`."""
        return cv2.perspectiveTransform(np.asarray(points, np.float64)[None], self.homography(z))[0]

    def outline(self, x: float, y: float, angle: float, z: float) -> tuple[Array, Array]:
        """A tile's centre in pixels, and the 2x2 matrix that takes its own coordinates to pixel offsets."""
        centre, along, across = self.project(np.array([[0, 0], [0.01, 0], [0, 0.01]]) @ rotation(angle).T + (x, y), z)
        return centre, np.column_stack([along - centre, across - centre]) * 100


def rotation(angle: float) -> Array:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def placement(x: float, y: float, angle: float, scale: float, px: tuple[int, ...]) -> Array:
    """The 3x3 matrix that lays a picture of shape `px` down with its middle at (x, y)."""
    matrix = np.eye(3)
    matrix[:2, :2] = rotation(angle) * scale
    matrix[:2, 2] = (x, y) - matrix[:2, :2] @ ((px[1] - 1) / 2, (px[0] - 1) / 2)
    return matrix
