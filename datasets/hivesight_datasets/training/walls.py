"""How many tiles lie on each other, from the straightened walls under a top face."""

from functools import partial

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from hivesight_datasets.training.layers import Conv, Head, Residual, height_losses, planes, standardised
from hivesight_datasets.training.samples import Scene, nudged, relit, seen_drops
from hivesight_datasets.training.task import Samples, Task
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

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        x = planes(pixels)
        features = self.body(torch.cat([x * 4 - 2, standardised(x[:, :3])], 1))
        return (self.head(self.rows(torch.cat([features.mean(3), features.amax(3)], 1))),)


def sample(rng: Generator, scene: Scene) -> Samples | None:
    tiles = scene.tiles
    if not len(found := np.flatnonzero(tiles["visible"] > _SEEN)):
        return None
    spread = rng.choice([0.01, 0.015, 0.03], len(found))
    centres, shapes = nudged(rng, tiles["center"][found], tiles["shape"][found], spread)
    drops = seen_drops(rng, tiles["drop"][found], shapes)
    heights, shows = tiles["height"][found].clip(max=walls.LAYERS), walls.showing(shapes, drops)
    picks = np.concatenate(
        [rng.permutation(np.flatnonzero(shows & each))[:_EACH] for each in (heights > 1, heights == 1)]
    )
    if not len(picks):
        return None
    pixels = walls.straightened(scene.pyramid(), centres, shapes, drops, picks)[:, :, :: rng.choice([1, -1])]
    pixels[..., :3] = relit(rng, pixels[..., rng.choice([[0, 1, 2], [2, 1, 0]], p=[0.8, 0.2])].copy(), 1, 1)
    return {"pixels": pixels, "height": heights[picks].astype(np.int64) - 1}


TASK = Task(
    name="walls",
    network=WallNetwork,
    outputs=("height",),
    labels={"height": ("1", "2", "3", "4")},
    subjects=("stacks", "boxed", "hive"),
    sample=sample,
    losses=partial(height_losses, _SHARES),
    batch_size=128,
    steps=13_000,
)
