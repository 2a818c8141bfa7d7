"""Follows a grid of hexagons outwards from one cell, and fits the view of its plane to the edges on the way."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from hivesight_rules import hexgrid
from hivesight_vision.arrays import Array
from hivesight_vision.printed import cellshape
from hivesight_vision.printed.grain import Grain, across

_ALONG = np.linspace(-0.17, 0.17, 4)  # pitches from an edge's middle
_ACROSS = np.linspace(-0.36, 0.36, 19)
_SEARCH = 0.21  # how far from its expected place an edge is looked for
_LINE_WIDTH = 0.075  # of blur, which makes one crest of a thick line's two flanks
_SMOOTHING = np.exp(-(((_ACROSS[:, None] - _ACROSS) / _LINE_WIDTH) ** 2))
_SMOOTHING /= _SMOOTHING.sum(0)
_STRAY = 0.11  # an edge this far from the fit counts little
_UNSUPPORTED = 1.3 * _STRAY  # and from here on it is some other line
_FAINT_TO_CLEAR = 0.09, 0.39  # contrasts in the grain between which an edge goes from noise to certain
_GROUND_SAMPLES = 6  # the lowest third of a profile is the grain of the ground beside the line
_CREST = 0.6  # of a profile's peak: what lies above this places the line
_FINE_PITCH = 44  # pixels; larger cells are sampled from the halved grain, or thin lines would fall between samples
_STIFFNESS = np.array([0.2] * 6 + [6] * 2)  # of a view's affine terms, and of its perspective, which few edges fix ill
_REWEIGHTINGS = 3
_FOUND = 3.2  # sides' worth of support that make a cell part of the grid
_TRUSTED = 2.2, 4.2  # the same, between which its edges come to count in the fit
_LEAST_TRUST = 0.02  # so that a lone seed can still be fitted
_CAUTIOUS_STEPS = 2  # the view is too rough after so few to grow by two rings at once
_FLAT = 0.7  # how firmly a sheet is taken to be flat
_STEPS = np.array(hexgrid.DIRECTIONS[:3])
_AROUND = np.array([[0, 1, 1], [1, 1, 1], [1, 1, 0]], np.uint8)


def _powers(points: Array) -> Array:
    x, y = points[..., 0], points[..., 1]
    return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y, x * x * x, x * x * y, x * y * y, y * y * y], -1)


@dataclass(frozen=True)
class Plane:
    """Takes pitches on the board to pixels."""

    homography: Array
    bend: Array = field(default_factory=lambda: np.zeros((10, 2)))  # of curled paper or a lens: a cubic, in pitches

    def shifts(self, points: Array) -> Array:
        return _powers(points) @ self.bend

    def pixels(self, anchors: Array, offsets: Array | float = 0) -> Array:
        """Of (..., 2) points, each given as a small offset from an anchor whose bend it shares."""
        points = np.add(anchors + self.shifts(anchors), offsets, dtype=np.float32)
        return cv2.perspectiveTransform(points.reshape(1, -1, 2), self.homography).reshape(points.shape)

    def pitches(self, points: Array) -> Array:
        """Pixels to a pitch at (n, 2) points: the most, and the least."""
        return np.linalg.svd(self.pixels(points[:, None], np.eye(2)) - self.pixels(points[:, None]), compute_uv=False)

    def then(self, matrix: Array) -> "Plane":
        return replace(self, homography=matrix @ self.homography)


def find_edges(grain: Grain, plane: Plane, edges: Array) -> tuple[Array, Array]:
    """For (n, 2, 2) pairs of cells: how clearly a line parts them, from 0 to 1, and how far across it lies."""
    middles, along, normals = cellshape.edge_frames(edges)
    pitch = plane.then(grain.to_level(0)).pitches(middles.mean(0, keepdims=True)).min()
    level = 0 if pitch < _FINE_PITCH else 2
    offsets = along[:, None, None] * _ALONG[:, None, None] + normals[:, None, None] * _ACROSS[:, None]
    pixels = plane.then(grain.to_level(level)).pixels(middles[:, None, None], offsets)
    samples = cv2.remap(grain.level(level), pixels.reshape(len(edges), -1, 2), None, cv2.INTER_LINEAR)
    expected = across(pixels[:, -1, len(_ACROSS) // 2] - pixels[:, 0, len(_ACROSS) // 2])
    profiles = (samples @ expected[..., None]).reshape(pixels.shape[:3]).mean(1) @ _SMOOTHING
    ground = np.maximum(np.sort(profiles, axis=1)[:, :_GROUND_SAMPLES].mean(1, keepdims=True), 0)
    near = (profiles - ground).clip(0) * (np.abs(_ACROSS) < _SEARCH)
    peaks = near.max(1)
    crest = (near - _CREST * peaks[:, None]).clip(0)
    return np.interp(peaks, _FAINT_TO_CLEAR, (0, 1)), crest @ _ACROSS / (crest.sum(1) + 1e-9)


def _robust(terms: Array, offsets: Array, weights: Array, stiffness: Array) -> Array:
    misses = offsets / 2
    for _ in range(_REWEIGHTINGS):
        weighted = terms.T * (weights / (1 + (misses / _STRAY * 2) ** 2))
        solution = np.linalg.solve(weighted @ terms + np.diag(stiffness), weighted @ offsets)
        misses = offsets - terms @ solution
    return solution


def refitted(plane: Plane, edges: Array, weights: Array, offsets: Array) -> Plane:
    middles, _, normals = cellshape.edge_frames(edges)
    linear = np.column_stack([middles, np.ones(len(edges))])
    terms = np.hstack(
        [linear * normals[:, :1], linear * normals[:, 1:], -middles * (middles * normals).sum(1)[:, None]]
    )
    change = _robust(terms, offsets, weights, _STIFFNESS)
    return Plane(plane.homography @ (np.eye(3) + np.append(change, 0).reshape(3, 3)))


def bent(plane: Plane, edges: Array, weights: Array, offsets: Array) -> Plane:
    middles, _, normals = cellshape.edge_frames(edges)
    terms = (_powers(middles)[..., None] * normals[:, None]).reshape(len(edges), -1)
    return replace(
        plane, bend=plane.bend + _robust(terms, offsets, weights, _FLAT * (terms**2).mean(0) + 1e-6).reshape(-1, 2)
    )


def support(clarity: Array, offsets: Array) -> Array:
    return clarity * np.exp(-((offsets / _UNSUPPORTED) ** 4))


def _by_cell(by_edge: Array) -> Array:
    """The sum over each cell's six sides, from a map of its first three."""
    return by_edge.sum(2) + sum(np.roll(by_edge[..., side], (r, q), (0, 1)) for side, (q, r) in enumerate(_STEPS))


def follow(grain: Grain, seed: Array, reach: int) -> tuple[Plane, Array]:
    """The plane, and each edge's support as a map [r, q, side] of sides 0 to 2, with the seed's cell in the middle."""
    plane, size = Plane(seed), 2 * reach + 1
    cells = np.stack(np.meshgrid(*[np.arange(size) - reach] * 2), -1)
    every = np.stack(np.broadcast_arrays(cells[:, :, None], cells[:, :, None] + _STEPS), 3)
    found, supports = (cells == 0).all(2), np.zeros((size, size, 3))
    for step in range(2 * reach):
        region: Array = cv2.dilate(found.astype(np.uint8), _AROUND, iterations=1 + (step > _CAUTIOUS_STEPS))
        wanted = np.stack([region | np.roll(region, (-r, -q), (0, 1)) for q, r in _STEPS], -1) > 0
        clarity, offsets = find_edges(grain, plane, every[wanted])
        supports[:] = 0
        supports[wanted] = support(clarity, offsets)
        sides = _by_cell(supports)
        before, found = found, (sides > _FOUND) & (region > 0)
        if not found.any() or (step > _CAUTIOUS_STEPS and found.sum() <= before.sum()):
            break
        trust = np.stack([np.maximum(sides, np.roll(sides, (-r, -q), (0, 1))) for q, r in _STEPS], -1)[wanted]
        plane = refitted(plane, every[wanted], clarity * np.interp(trust, _TRUSTED, (0, 1)).clip(_LEAST_TRUST), offsets)
    return plane, supports
