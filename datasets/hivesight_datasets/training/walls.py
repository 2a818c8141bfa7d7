"""How many tiles lie on each other, from the straightened walls under a top face, and whether any stand there."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from hivesight_datasets.training.layers import (
    Conv,
    Head,
    Residual,
    height_losses,
    masked_binary_entropy,
    planes,
    standardised,
)
from hivesight_datasets.training.samples import Scene, nudged, relit, seen_drops
from hivesight_datasets.training.task import Samples, Task
from hivesight_vision.arrays import Array
from hivesight_vision.photo.crops import OUTSIDE, Pyramid
from hivesight_vision.tiles import walls

_EACH = 4  # from a scene, of stacks and of lone tiles
_SHARES = 0.57, 0.26, 0.11, 0.06  # of the samples, by height
_SEEN = 0.4  # the share of a top from which the detector finds it


class WallNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(Conv(7, 24, 2), Conv(24, 32, 2), Residual(32), Conv(32, 48, 2), Conv(48, 48))
        self.rows = nn.Sequential(nn.Flatten(), nn.Linear(2 * 48 * walls.PX // 8, 64), nn.ReLU())
        self.head = Head(64, walls.LAYERS)
        self.head_stands = Head(64, 1)

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        x = planes(pixels)
        features = self.body(torch.cat([x * 4 - 2, standardised(x[:, :3])], 1))
        features = self.rows(torch.cat([features.mean(3), features.amax(3)], 1))
        return self.head(features), self.head_stands(features)[:, 0]


def _feet(
    rng: Generator, scene: Scene, pyramid: Pyramid, centres: Array, shapes: Array, drops: Array, row: int, height: int
) -> list[Array]:
    """Where one of the tiles stands, had its top been missed, and then an empty cell. The photo's edge may cut both."""
    rest, foot = np.arange(len(centres)) != row, centres[row] + drops[row] * (height - 1)
    views = [walls.at_foot(pyramid, centres[rest], shapes[rest], foot + rng.normal(0, 1, 2), shapes[row], drops[row])]
    if len(gaps := np.flatnonzero((np.abs(scene.gaps["center"] * 2 - pyramid.size) < pyramid.size).all(1))):
        gap = rng.choice(gaps)
        views.append(
            walls.at_foot(pyramid, centres, shapes, scene.gaps["center"][gap], scene.gaps["shape"][gap], drops[row])
        )
    for view in views:
        view[: max(rng.integers(-walls.PX // 3, walls.PX // 3), 0), :, :3] = OUTSIDE
    return views


def sample(rng: Generator, scene: Scene) -> Samples | None:
    tiles = scene.tiles
    if not len(found := np.flatnonzero(tiles["visible"] > _SEEN)):
        return None
    spread = rng.choice([0.01, 0.015, 0.03], len(found))
    centres, shapes = nudged(rng, tiles["center"][found], tiles["shape"][found], spread)
    drops, heights = seen_drops(rng, tiles["drop"][found], shapes), tiles["height"][found]
    shows, pyramid = walls.showing(shapes, drops), scene.pyramid()
    picks = np.concatenate(
        [rng.permutation(np.flatnonzero(shows & each))[:_EACH] for each in (heights > 1, heights == 1)]
    )
    if not len(picks):
        return None
    feet = _feet(rng, scene, pyramid, centres, shapes, drops, picks[0], heights[picks[0]])
    pixels = np.vstack([walls.straightened(pyramid, centres, shapes, drops, picks), feet])[:, :, :: rng.choice([1, -1])]
    pixels[..., :3] = relit(rng, pixels[..., rng.choice([[0, 1, 2], [2, 1, 0]], p=[0.8, 0.2])].copy(), 1, 1)
    return {
        "pixels": pixels,
        "height": np.r_[heights[picks].clip(max=walls.LAYERS) - 1, [-1] * len(feet)].astype(np.int64),
        "stands": np.r_[[-1] * len(picks), [1, 0][: len(feet)]].astype(np.float32),
    }


def losses(outputs: tuple[Tensor, ...], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    return height_losses(_SHARES, outputs, truth) | {"stands": masked_binary_entropy(outputs[1], truth["stands"]) / 3}


TASK = Task(
    name="walls",
    network=WallNetwork,
    outputs=("height", "stands"),
    labels={"height": ("1", "2", "3", "4")},
    subjects=("stacks", "boxed", "hive"),
    sample=sample,
    losses=losses,
    batch_size=128,
    steps=40_000,
)
