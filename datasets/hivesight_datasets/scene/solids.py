"""Tiles as lit solids: rounded, bevelled, engraved prisms that cast shadows and hide each other."""

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art.editions import Mould
from hivesight_datasets.scene import paint
from hivesight_datasets.scene.camera import Camera, placement, rotation
from hivesight_datasets.scene.layouts import Laid
from hivesight_datasets.scene.prints import SPAN, Print
from hivesight_vision.arrays import Array

_APOTHEM = 3**0.5 / 2


@dataclass(frozen=True)
class Light:
    towards: Array  # unit vector to the lamp
    direct: float  # the lamp's share of all light
    softness: float  # width of a shadow's edge, in tile radii
    seams: float  # how dark it is between touching tiles
    sheen: float  # the room's reflection on top faces
    sharpness: float  # exponent of highlights
    glare: float  # the lamp's own reflection on top faces, at its brightest
    glare_at: tuple[float, float, float]  # its x and y on the table, and its radius
    room: tuple[float, float, float]  # the colour of reflections, which a window makes blue and a lamp warm
    grain: float  # how much the plastic's surface breaks reflections up
    nooks: float  # how much of the room's light a tile keeps from what lies beside it
    bounce: float = 0  # how much of a stack's shadow on its neighbours is filled by light off the tiles themselves
    long_shadows: bool = False  # whether a stack's shadow on the table is longer than a lone tile's, or else darker

    @classmethod
    def any(cls, rng: Random, harshness: float) -> "Light":
        u = rng.uniform
        bearing, height = u(0, math.tau), u(0.45, 1.45)
        towards = np.array(
            [math.cos(bearing) * math.cos(height), math.sin(bearing) * math.cos(height), math.sin(height)]
        )
        glare, glare_at = rng.choice([0, u(0.3, 1) * 230 * harshness]), (u(-3, 3), u(-3, 3), u(1.5, 6))
        warmth = rng.gauss(0, 0.15)
        sheen, room = 75 * rng.random() ** 2.5, (1 + warmth, 1.0, 1 - warmth)
        shadows = u(0.05, 0.75), u(0.14, 0.8) ** 2, u(0.05, 0.95)
        return cls(towards, *shadows, sheen, u(12, 90), glare, glare_at, room, u(0, 0.2), u(0.1, 0.75))

    def shade(self, facing: Array) -> Array:
        """Brightness beside a level face's, from the cosine between a surface's normal and the lamp."""
        return 1 - self.direct + self.direct * np.clip(facing / float(self.towards[2]), 0, 1.3)


class Solids:
    """Draws tiles of one mould."""

    def __init__(self, camera: Camera, mould: Mould, light: Light, px: int) -> None:
        self.camera, self.mould, self.light = camera, mould, light
        self._tops: dict[Laid, Array] = {}  # so that a tile that has not moved looks the same when drawn again
        bearings = np.radians((np.arange(6)[:, None] * 60 + [0, 30, 60]).ravel())
        pivots = np.radians(np.arange(6).repeat(3) * 60 + 30)
        self.outline = _unit(pivots) * (1 - mould.corner / _APOTHEM) + _unit(bearings) * mould.corner
        self.wall_bearings = np.radians((np.arange(6)[:, None] * 60 + [15, 45, 60]).ravel())
        shape = np.zeros((px * 4, px * 4), np.uint8)
        paint.fill(shape, self.outline * px * 4 / SPAN + (px * 4 - 1) / 2, 255)
        self.alpha = cv2.resize(shape, (px, px), interpolation=cv2.INTER_AREA).astype(np.float32)
        inward = cv2.resize(cv2.distanceTransform(shape, cv2.DIST_L2, 5), (px, px), interpolation=cv2.INTER_AREA)
        bevel = mould.bevel * px / SPAN
        self.relief = (-0.5 * bevel * np.clip(1 - inward / 4 / bevel, 0, 1) ** 2).astype(np.float32)

    def _footprint(self, tile: Laid) -> Array:
        return self.outline @ rotation(tile.angle).T + (tile.x, tile.y)

    def _shadows(self, tiles: list[Laid], height: int, shape: tuple[int, ...]) -> Array:
        """The share of the light that these tiles leave on the level on which those of this `height` stand."""
        light, camera, floor = self.light, self.camera, height * self.mould.thickness - self.mould.thickness
        feet = [self._footprint(tile) for tile in tiles]
        throw = -light.towards[:2] / light.towards[2] * self.mould.thickness
        cast = [np.vstack([foot, foot + throw * (t.height - height + 1)]) for t, foot in zip(tiles, feet, strict=True)]
        hulls = [cv2.convexHull(camera.project(points, floor).astype(np.float32))[:, 0] for points in cast]
        shadow = paint.soft_mask(shape, hulls, light.softness * camera.radius)
        soles = [camera.project(foot, floor) for foot in feet]
        contact = paint.soft_mask(shape, soles, 0.1 * camera.radius)
        nearby = paint.soft_mask(shape, soles, 0.6 * self.mould.thickness * camera.radius)
        depth = 1 - light.bounce * (floor > 0)
        diffuse = (1 - depth * light.seams * contact) * (1 - depth * light.nooks * nearby)
        return (1 - depth**0.5 * light.direct * shadow) * diffuse

    def _walls(self, canvas: Array, tile: Laid, face: Print, crowd: Array) -> list[Array]:
        """Paint the sides that face the camera. `crowd` holds the centres of all tiles at this height."""
        foot, top_z = self._footprint(tile), tile.height * self.mould.thickness
        top, bottom = self.camera.project(foot, top_z), self.camera.project(foot, top_z - self.mould.thickness * 0.93)
        normals = _unit(self.wall_bearings + tile.angle)
        view = self.camera.position[:2] - foot
        beyond = (tile.x, tile.y) + normals * 1.75
        hemmed = np.linalg.norm(beyond[:, None] - crowd, axis=2).min(1) < 0.75
        shade = self.light.shade(normals @ self.light.towards[:2]) * 0.6 + 0.42 - 0.3 * self.light.direct
        shade *= 1 - self.light.seams * hemmed
        glints = np.clip(normals @ _normalised(self.light.towards[:2] + _normalised(view[0])), 0, 1) ** 30
        glints *= 90 * self.mould.gloss * ~hemmed
        drawn = []
        for wall in np.flatnonzero((normals * view).sum(1) > 0):
            after = (wall + 1) % len(foot)
            drawn.append(np.array([top[wall], top[after], bottom[after], bottom[wall]]))
            tone = np.array(face.plastic) * shade[wall] + glints[wall] + self.light.sheen * 0.15
            paint.fill(canvas, drawn[-1], tone * (1 - self.mould.bevel * 2.5))
            # The lower edge is bevelled too, and turns away from the light.
            paint.fill(canvas, drawn[-1] + (drawn[-1][[0, 1, 1, 0]] - drawn[-1]) * self.mould.bevel * 1.5, tone)
        return drawn

    def _glare(self, rng: Random, tile: Laid, face: Print) -> Array | float:
        """No two tiles lie quite level, so each mirrors the lamp differently. Paint mirrors it less than plastic."""
        if not self.light.glare:
            return 0
        x, y, radius = self.light.glare_at
        near = rotation(-tile.angle) @ (x - tile.x + rng.gauss(0, 0.6), y - tile.y + rng.gauss(0, 0.6))
        across, down = (np.exp(-(((np.linspace(-1, 1, face.px) - at) / radius) ** 2), dtype=np.float32) for at in near)
        rough = 1 + paint.clouds(rng, face.ink.shape, max(face.px // 2, 2)) * self.light.grain
        return np.outer(down, across) * rough * self.light.glare * (1 - np.minimum(face.ink, 1) * 0.7)

    def _top(self, rng: Random, tile: Laid, face: Print) -> Array:
        relief = self.relief - np.minimum(face.ink, 1) * (self.mould.engraving * face.px / 110)
        slope_x, slope_y = (cv2.Sobel(relief, -1, *axis, ksize=1, scale=0.5) for axis in ((1, 0), (0, 1)))
        length = np.sqrt(slope_x**2 + slope_y**2 + 1)

        def facing(direction: Array) -> Array:
            x, y = rotation(-tile.angle) @ direction[:2]
            return (float(direction[2]) - slope_x * float(x) - slope_y * float(y)) / length

        halfway = _normalised(self.light.towards + _normalised(self.camera.position - (tile.x, tile.y, 0)))
        highlight = np.maximum(facing(halfway), 0.5) ** self.light.sharpness
        # A top face that mirrors the lamp is washed out, but never so far that a player could not read it.
        highlight *= np.where(length < 1.01, np.float32(70), np.float32(210)) * self.mould.gloss
        highlight += self.light.sheen * rng.uniform(0.7, 1.2) + self._glare(rng, tile, face) / length**8
        colours = face.colours.copy()
        paint.scale(colours, self.light.shade(facing(self.light.towards)) * (0.8 + 0.2 / length))
        colours += (
            np.minimum(highlight / 255, 0.72)[..., None] * np.array(self.light.room, np.float32) * (270 - colours)
        )
        return np.dstack([colours, self.alpha])

    def draw(self, canvas: Array, rng: Random, tiles: list[Laid], faces: list[Print]) -> Array:
        """Paint the tiles. Returns, for each pixel, the index of the tile whose top face shows there, or -1."""
        owners = np.full(canvas.shape[:2], -1, np.float32)
        for height in sorted({tile.height for tile in tiles}):
            level = [index for index, tile in enumerate(tiles) if tile.height == height]
            level.sort(key=lambda index: -math.dist(self.camera.position[:2], (tiles[index].x, tiles[index].y)))
            z = height * self.mould.thickness
            casting = [t for t in tiles if t.height == height or (self.light.long_shadows and t.height > height)]
            lit = self._shadows(casting, height, canvas.shape)
            paint.scale(canvas, np.where(owners < 0, 1, lit) if self.light.long_shadows and height > 1 else lit)
            crowd = np.array([(tiles[index].x, tiles[index].y) for index in level])
            smooth = cv2.convertScaleAbs(canvas)
            for index in level:
                for wall in self._walls(smooth, tiles[index], faces[index], crowd):
                    paint.fill(owners, wall, -1)
            canvas[:] = smooth
            for index in level:
                if (tile := tiles[index]) not in self._tops:
                    self._tops[tile] = self._top(rng, tile, faces[index])
                top = self._tops[tile]
                laid = placement(tile.x, tile.y, tile.angle, SPAN / len(top), top.shape)
                paint.paste(canvas, top, self.camera.homography(z) @ laid)
                paint.fill(owners, self.top_outline(tile), index)
        return owners.astype(np.int32)

    def top_outline(self, tile: Laid) -> Array:
        return self.camera.project(self._footprint(tile), tile.height * self.mould.thickness)


def _unit(angles: Array) -> Array:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _normalised(vector: Array) -> Array:
    return vector / (np.linalg.norm(vector) + 1e-9)
