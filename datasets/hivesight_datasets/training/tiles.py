"""The tile detector: for every 4x4 block of pixels, whether a tile's centre is there, and that tile's outline."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from hivesight_datasets.scene.closeups import SUBJECTS
from hivesight_datasets.training.layers import Conv, Head, Residual, planes
from hivesight_datasets.training.samples import Scene, relit
from hivesight_datasets.training.task import Samples, Task
from hivesight_vision.photo import outline

PX, STRIDE = 144, 4
_CELLS = PX // STRIDE
_GRID = np.stack(np.meshgrid(*[np.arange(_CELLS, dtype=np.float32) * STRIDE] * 2), -1).reshape(-1, 2)
_LOG_RADIUS = 2.8  # that of a typical tile, so that the network starts near it


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.quarter = nn.Sequential(Conv(3, 16, 2), Conv(16, 32, 2), Conv(32, 32))
        self.eighth = nn.Sequential(Conv(32, 64, 2), Residual(64))
        self.sixteenth = nn.Sequential(Conv(64, 96, 2), Residual(96), Residual(96, dilation=2), Conv(96, 64, size=1))
        self.up_eighth = nn.Sequential(Conv(64, 64), Conv(64, 32, size=1))
        self.up_quarter = Conv(32, 32)
        self.head = Head(32, 13)
        self.start = nn.Buffer(torch.tensor([-3, 0, 0, _LOG_RADIUS] + [0] * 9))

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        # The square root spreads out the dark tones, where black tiles on dark tables differ.
        quarter = self.quarter((planes(pixels) + 0.01).sqrt() * 4 - 2.5)
        eighth = self.eighth(quarter)
        x = self.up_eighth(eighth + functional.interpolate(self.sixteenth(eighth), scale_factor=2))
        x = self.up_quarter(quarter + functional.interpolate(x, scale_factor=2))
        y = self.head(x.permute(0, 2, 3, 1)) + self.start
        return y[..., 0], y[..., 1:3], y[..., 3:8], y[..., 8:10], y[..., 10:]


def _view(rng: Generator, scene: Scene, side: int) -> tuple[np.ndarray, np.ndarray]:
    """Where to look, and the matrix from the sample's pixels to the scene's."""
    radius = float(np.median(outline.radii(scene.tiles["shape"]))) if len(scene.tiles) else 30
    # A few samples are far too close, so that a symbol or an insect is not taken for a small tile.
    least, most = (55, 130) if rng.random() < 0.05 else (max(8.5, radius * 0.3), max(27, radius * 0.4))
    step = radius / np.exp(rng.uniform(np.log(least), np.log(most)))
    turn = rng.normal(0, 0.12) if rng.random() < 0.75 else rng.uniform(0, 2 * np.pi)
    slack = abs(side - PX * step) / 2 + 8
    centre = side / 2 + rng.uniform(-slack, slack, 2)
    return centre, outline.rotations(np.array(turn)) * step * (rng.choice([1, -1]), 1)


def sample(rng: Generator, scene: Scene) -> Samples:
    pyramid = scene.pyramid()
    centre, step = _view(rng, scene, pyramid.size[0])
    pixels = relit(rng, pyramid.warp(centre[None], step[None], (PX, PX)), 1, 0.9)
    heat, counts = np.zeros(len(_GRID), np.float32), np.ones(len(_GRID), np.float32)
    targets, heights = np.zeros((len(_GRID), 9), np.float32), np.zeros(len(_GRID), np.int64)
    back, tiles = np.linalg.inv(step), scene.tiles
    centres = (tiles["center"] - centre) @ back.T + (PX - 1) / 2
    shapes = back @ tiles["shape"] * (1, np.sign(np.linalg.det(step)))
    near = np.flatnonzero((np.abs(centres - PX / 2).max(1) < PX / 2 + 6) & (outline.radii(shapes) < 42))
    if len(near):
        centres, shapes = centres[near], shapes[near]
        spread = np.linalg.inv(shapes @ shapes.transpose(0, 2, 1) * 0.2**2 + np.eye(2) * 1.7**2).astype(np.float32)
        dx, dy = (centres[:, axis, None].astype(np.float32) - _GRID[:, axis] for axis in (0, 1))
        distance = spread[:, 0, :1] * dx * dx + 2 * spread[:, 0, 1:] * dx * dy + spread[:, 1, 1:] * dy * dy
        bumps = np.exp(-0.5 * np.minimum(distance - distance.min(1, keepdims=True), 40))
        clear = (tiles["visible"][near] > 0.24) & (np.abs(centres - PX / 2).max(1) < PX / 2)
        counts[(bumps[~clear] > 0.05).any(0)] = 0
        bumps *= clear[:, None]
        owner, heat = bumps.argmax(0), bumps.max(0)
        drops = tiles["drop"][near] @ back.T / outline.radii(shapes)[:, None]
        targets[:, :2] = (centres[owner] - _GRID) / STRIDE
        targets[:, 2:] = np.hstack([outline.encode(shapes), drops])[owner]
        heights = tiles["height"][near].clip(max=3)[owner] - 1
    return {
        "pixels": pixels,
        "heat": heat[None],
        "counts": counts[None],
        "targets": targets[None],
        "heights": heights[None],
    }


def losses(outputs: tuple[Tensor, ...], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    logit, offset, shape, drop, height = (output.flatten(1, 2) for output in outputs)
    heat, chance = truth["heat"], logit.sigmoid()
    peak = heat > 0.999
    hit = -functional.logsigmoid(logit) * (1 - chance) ** 2
    miss = -functional.logsigmoid(-logit) * chance**2 * (1 - heat) ** 4 * truth["counts"]
    near = heat > 0.25
    weight = heat[near] / heat[near].sum().clamp(min=1)
    error = (torch.cat([offset, shape, drop], -1)[near] - truth["targets"][near]).abs() * weight[:, None]
    return {
        "centre": torch.where(peak, hit, miss).sum() / peak.sum().clamp(min=8),
        "offset": error[:, :2].sum() * 0.7,
        "shape": error[:, 2:5].sum() * 3,
        "angle": error[:, 5:7].sum() * 0.7,
        "drop": error[:, 7:].sum(),
        "height": (functional.cross_entropy(height[near], truth["heights"][near], reduction="none") * weight).sum()
        * 1.5,
    }


TASK = Task(
    name="tiles",
    network=Detector,
    outputs=("centre", "offset", "shape", "drop", "height"),
    labels={"height": ("1", "2", "3")},
    subjects=(*SUBJECTS, "stacks"),
    sample=sample,
    losses=losses,
    batch_size=24,
    steps=56_000,
    any_size=True,
)
