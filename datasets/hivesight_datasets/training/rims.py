"""Where the six sides of a top face lie, from its unrolled rim, and how far its size can be trusted."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from hivesight_datasets.training.layers import Conv, Head, Residual, planes, standardised
from hivesight_datasets.training.samples import Scene, any_symmetry, nudged, relit
from hivesight_datasets.training.task import Samples, Task
from hivesight_vision.photo import outline
from hivesight_vision.tiles import rims

_EACH = 8  # tiles from a scene
_SEEN = 0.5  # the share of a top that must show
_WIDTH = 96
_SHIFT, _ERROR = 0.03, -5  # the usual size of each output: in tile radii, and as the log of a share
_DROP_NOISE, _THICKNESS_BIAS, _THICKNESS_NOISE = 0.03, -0.1, 0.15  # as the reader's drops err


class RimNetwork(nn.Module):
    """Each side is judged alike, in the light of the one opposite and of all six."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(Conv(7, 16, 2), Conv(16, 32, 2), Residual(32), Conv(32, 48, 2))
        self.side = nn.Sequential(nn.Linear(48 * (rims.PX // 8) ** 2, _WIDTH), nn.ReLU())
        self.together = nn.Sequential(nn.Linear(3 * _WIDTH, _WIDTH), nn.ReLU())
        self.head = Head(_WIDTH, 2)

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        x = planes(pixels)
        features = self.body(torch.cat([x * 4 - 2, standardised(x[:, :3])], 1))
        sides = self.side(features.permute(0, 3, 2, 1).reshape(-1, 6, self.side[0].in_features))
        company = sides.roll(3, 1), sides.mean(1, keepdim=True).expand(-1, 6, -1)
        y = self.head(sides + self.together(torch.cat([sides, *company], 2)))
        return y[..., 0] * _SHIFT, y[..., 1].mean(1) + _ERROR


def sample(rng: Generator, scene: Scene) -> Samples | None:
    tiles = scene.tiles
    if len(picks := rng.permutation(np.flatnonzero(tiles["visible"] > _SEEN))[:_EACH]) < 4:
        return None
    true_centres, true_shapes = tiles["center"][picks], any_symmetry(rng, tiles["shape"][picks])
    centres, shapes = nudged(rng, true_centres, true_shapes, rng.choice([0.015, 0.025, 0.04], len(picks)))
    shapes *= np.exp(rng.normal(0, 0.015, (len(picks), 1, 1)))
    drops = tiles["drop"][picks] * np.exp(rng.normal(_THICKNESS_BIAS, _THICKNESS_NOISE))
    drops += rng.normal(0, _DROP_NOISE, 2) * outline.radii(shapes)[:, None]
    middles = outline.to_photo(true_centres - centres, true_shapes, outline.SIDES * outline.APOTHEM)
    shifts = (middles @ np.linalg.inv(shapes).transpose(0, 2, 1) * outline.SIDES).sum(2) - outline.APOTHEM
    pixels = rims.unrolled(scene.pyramid(), centres, shapes, drops)
    pixels[..., :3] = relit(rng, pixels[..., :3].copy(), 0.8, 0.7, shadows=0)
    return {"pixels": pixels, "shift": shifts.astype(np.float32)}


def losses(outputs: tuple[Tensor, ...], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    """Only sizes within one photo are compared, so what all its tiles miss alike, as by their bevel, costs little."""
    shift, error = outputs
    sizes, together = (shift - truth["shift"]).mean(1) / outline.APOTHEM, truth["scene"][:, None] == truth["scene"]
    missed = (sizes - together.float() @ sizes / together.sum(1)).abs()
    return {
        "sides": (shift - truth["shift"]).abs().mean() * 50,
        "size": missed.mean() * 200,
        "error": (missed.detach() * (-error).exp() + error - _ERROR).mean() / 4,  # of a Laplace distribution
    }


TASK = Task(
    name="rims",
    network=RimNetwork,
    outputs=("shift", "error"),
    labels={},
    subjects=("stacks", "boxed", "hive"),
    sample=sample,
    losses=losses,
    batch_size=64,
    steps=12_000,
)
