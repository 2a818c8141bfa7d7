"""A cell of Radioactive Bees: what it holds, how many rings a bee has, and where its height puts its top."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from hivesight_datasets.training.layers import Conv, Head, Residual, masked_cross_entropy, plain_and_standardised
from hivesight_datasets.training.samples import Scene, any_symmetry, label_numbers, nudged, relit
from hivesight_datasets.training.task import Samples, Task
from hivesight_vision.radioactive_bees.bees import HOLDS, RING_COUNTS
from hivesight_vision.radioactive_bees.faces import OFFSETS, SMOOTHING, STEP

_USUAL_SHIFT = 0.1  # pitches


class BeeNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(Conv(6, 16, 2), Conv(16, 32, 2), Conv(32, 32), Conv(32, 48, 2), Residual(48)),
            *(Conv(48, 64, 2), Conv(64, 64), Conv(64, 96, 2)),
        )
        self.head = Head(2 * 96, len(HOLDS) + RING_COUNTS)
        self.head_round = Head(2 * 96, 2)
        self.head_shift = Head(9 * 96, 2)

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        features = self.body(plain_and_standardised(pixels))
        shift = self.head_shift(features.flatten(1)) * _USUAL_SHIFT
        features = torch.cat([features.mean((2, 3)), features[:, :, 1, 1]], 1)
        holds, rings = self.head(features).split([len(HOLDS), RING_COUNTS], 1)
        return holds, rings, self.head_round(features), shift


def sample(rng: Generator, scene: Scene) -> Samples:
    tiles = scene.tiles
    centres, shapes = nudged(rng, tiles["center"], any_symmetry(rng, tiles["shape"]), rng.choice([0.02, 0.06]))
    shapes *= np.exp(rng.normal(0, 0.05))
    pixels = relit(rng, scene.pyramid().warp(centres, shapes * STEP, OFFSETS.shape[:2]), 0.6, 0.8, shadows=0.05)
    for crop in pixels:
        cv2.GaussianBlur(crop, (3, 3), SMOOTHING, crop)
    pixels = pixels[..., rng.permutation(3)] if rng.random() < 0.3 else pixels
    rings = {name: tiles[name].astype(np.int64) for name in ("rings", "round")}
    shifts = np.linalg.solve(shapes, (tiles["top"] - centres)[..., None])[..., 0].astype(np.float32)
    return {"pixels": pixels, "holds": label_numbers(tiles["holds"], HOLDS), "shift": shifts, **rings}


def losses(outputs: tuple[Tensor, ...], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    pairs, missed = zip(TASK.outputs[:-1], outputs[:-1], strict=True), (outputs[-1] - truth["shift"]) / _USUAL_SHIFT
    classes = {name: masked_cross_entropy(logits, truth[name], 0.001) for name, logits in pairs}
    return classes | {"shift": 0.15 * (missed**2).mean()}


TASK = Task(
    name="bees",
    network=BeeNetwork,
    outputs=("holds", "rings", "round", "shift"),
    labels={"holds": HOLDS},
    subjects=("bees",),
    sample=sample,
    losses=losses,
    batch_size=98,
    steps=10_000,
)
