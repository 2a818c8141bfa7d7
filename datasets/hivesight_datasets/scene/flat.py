"""What photos of the two games on printed boards share: a plan drawn from above, laid on a table and photographed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art.glyph import Colour, hsv
from hivesight_datasets.scene import faults, optics, paint, table
from hivesight_datasets.scene.camera import Camera, placement, rotation
from hivesight_datasets.scene.stage import Props
from hivesight_rules import hexgrid
from hivesight_rules.hexgrid import Cell
from hivesight_vision.arrays import Array
from hivesight_vision.printed.cellshape import AXES

MOST_TILT = 40  # degrees
_PITCH = 3**0.5  # in the camera's unit, a cell's radius
_SIZES = ((1600, 1200), (1600, 1200), (1200, 1600), (1280, 960), (1920, 1080))
SHADOWED = 0.5  # the share of photos with a phone's shadow on the board
_PIPS = np.array([(0, 0), (-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0)])


# The random numbers for one part of a picture. A film gives each part its own, so that it stays as it is.
Dice = Callable[[object], Random]


class Plan:
    """A transparent picture to draw on. Points and widths are in pitches, from the middle of cell (0, 0)."""

    def __init__(self, reach: float, px: int) -> None:
        self.px, self.rgba = px, np.zeros((2 * int(reach * px) + 1,) * 2 + (4,), np.uint8)

    def pixels(self, points: Array) -> Array:
        return np.asarray(points) * self.px + len(self.rgba) // 2

    def fill(self, polygon: Array, colour: Colour | Array) -> None:
        paint.fill(self.rgba, self.pixels(polygon), np.array([*colour, 255]))

    def line(self, points: Array, width: float, colour: Colour | Array, closed: bool = False) -> None:
        fixed, thickness = np.round(self.pixels(points) * 16).astype(np.int32), max(round(width * self.px), 1)
        cv2.polylines(self.rgba, [fixed], closed, [*map(float, colour), 255], thickness, cv2.LINE_AA, 4)


def circle(at: Array | Sequence[float], radius: float, points: int = 48) -> Array:
    angles = np.arange(points) * math.tau / points
    return np.asarray(at) + radius * np.column_stack([np.cos(angles), np.sin(angles)])


@dataclass(frozen=True)
class View:
    camera: Camera
    yaw: float

    @classmethod
    def any(cls, rng: Random, cells: Sequence[Cell], size: tuple[int, int] | None = None) -> "View":
        """Any turn and tilt, with the whole board in the picture."""
        size = size or rng.choice(_SIZES)
        yaw, tilt = rng.uniform(0, math.tau), math.radians(rng.uniform(0, MOST_TILT))
        rim = np.vstack([circle(hexgrid.position(cell), 0.7, 12) for cell in cells]) * _PITCH @ rotation(yaw).T
        distance, roll = np.ptp(rim, axis=0).max() * rng.uniform(1.3, 3), rng.gauss(0, 0.12)
        seen = Camera(size, 1, distance, tilt, roll, (0, 0)).project(rim)
        radius = (size / np.ptp(seen, axis=0)).min() * rng.uniform(0.58, 0.97)
        slack = size - np.ptp(seen, axis=0) * radius
        x, y = slack * (rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.8)) - seen.min(0) * radius
        return cls(Camera(size, radius, distance, tilt, roll, (x, y)), yaw)

    @property
    def px(self) -> int:
        """For a plan: a little finer than the photo shows a pitch."""
        return int(self.camera.radius * _PITCH * 1.4)

    def centre(self, cell: tuple[float, float], z: float = 0) -> list[float]:
        point = rotation(self.yaw) @ AXES @ cell * _PITCH
        return self.camera.project(point[None], z * _PITCH)[0].round(1).tolist()

    def table(self, rng: Random, props: Props) -> Array:
        return table.lay_table(rng, self.camera, props.library, props.backgrounds, rng.choice([0, 0, 0.3]))[0]

    def lay(self, canvas: Array, rgba: Array, px: float, z: float = 0, at: Array | Sequence[float] = (0, 0)) -> None:
        """Put a plan's picture on the canvas, `z` pitches above the table."""
        matrix = self.camera.homography(z * _PITCH) @ placement(at[0], at[1], self.yaw, _PITCH / px, rgba.shape)
        paint.paste(canvas, cv2.GaussianBlur(rgba, (0, 0), 0.55), matrix)

    def drop_thing(self, canvas: Array, rng: Random, cell: Cell, z: float = 0) -> None:
        """A die, a coin or a pen's cap, left on a cell that lies `z` pitches above the table."""
        u, kind, plan = rng.uniform, rng.choice(["die", "die", "coin", "cap"]), Plan(0.6, self.px)
        colour, size, turn = np.array(hsv(u(0, 360), u(0.5, 0.9), u(0.3, 0.9))), u(0.15, 0.3), rotation(u(0, math.tau))
        if kind == "die":
            colour, pip = rng.choice([(np.array((240, 238, 230)), (20, 20, 20))] * 2 + [(colour, (245, 245, 245))])
            plan.fill(circle((0, 0), size * 2**0.5, 4) @ rotation(math.pi / 4) @ turn, colour)
            count = rng.randint(1, 6)
            for at in _PIPS[1 - count % 2 :][:count]:
                plan.fill(circle(at @ turn * size * 0.55, size * 0.18), pip)
        elif kind == "coin":
            colour = np.array(rng.choice([(185, 185, 190), (200, 165, 80), (170, 100, 60)]))
            plan.fill(circle((0, 0), size * 1.2), colour)
            plan.line(circle((0, 0), size), 0.015, colour * 0.7, closed=True)
            plan.line(paint.numpy_rng(rng).uniform(-size, size, (6, 2)) * 0.55, 0.02, colour * 0.75)
        else:
            plan.line(np.array([(-size, 0), (size, 0)]) @ turn, size, colour)
            plan.line(np.array([(-size, 0.03), (size, 0.03)]) @ turn, 0.02, colour / 2 + 127)
        height = u(0, size) * (kind != "coin")
        at = rotation(self.yaw) @ np.add(hexgrid.position(cell), (rng.gauss(0, 0.04), rng.gauss(0, 0.04))) * _PITCH
        walls = cv2.multiply(plan.rgba, (0.6, 0.6, 0.6, 1))
        for share in np.linspace(0, 1, 8):
            self.lay(canvas, walls if share < 1 else plan.rgba, plan.px, z + share * height, at)

    def shade(self, canvas: Array, rng: Random, cells: Sequence[Cell]) -> None:
        """The shadow of the phone that takes the photo, with its edge on one of `cells`."""
        at = np.array(self.centre(rng.choice(cells)))
        faults.phone_shadow(canvas, rng, at, self.camera.radius * rng.uniform(0.8, 1.5))

    def photograph(self, canvas: Array, rng: Random) -> Array:
        slope = cv2.resize(paint.numpy_rng(rng).uniform(0.6, 1.05, (2, 2)).astype(np.float32), self.camera.size)
        paint.scale(canvas, slope)
        return optics.photograph(canvas, rng, min(self.camera.radius, 55), rng.uniform(0.1, 0.6))
