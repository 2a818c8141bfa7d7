"""Hive pieces: the insect and the tile's colour, from one straightened top face."""

import numpy as np
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from hivesight.datasets.art.insects import DRAWINGS
from hivesight.datasets.training.layers import Conv, Head, Residual, masked_cross_entropy, plain_and_standardised
from hivesight.datasets.training.samples import Scene, any_symmetry, label_numbers, nudged, relit
from hivesight.datasets.training.task import Samples, Task
from hivesight.vision import outline
from hivesight.vision.crops import PIECE

INSECTS = tuple(DRAWINGS)
COLOURS = ("w", "b")


class PieceNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(Conv(6, 32, 2), Conv(32, 48, 2), Conv(48, 48), Conv(48, 80, 2), Residual(80)),
            *(Conv(80, 128, 2), nn.AdaptiveAvgPool2d(1), nn.Flatten()),
        )
        self.head = Head(128, len(INSECTS) + len(COLOURS))

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        features = self.body(plain_and_standardised(pixels))
        y = self.head(features)
        embedding = functional.normalize(features - features.mean(1, keepdim=True))
        return y[:, : len(INSECTS)], y[:, len(INSECTS) :], embedding


def sample(rng: Generator, scene: Scene) -> Samples | None:
    tiles = scene.tiles
    picks = rng.permutation(np.flatnonzero(tiles["visible"] > 0.3))[:6]
    if not len(picks):
        return None
    shapes = any_symmetry(rng, tiles["shape"][picks]) @ outline.rotations(rng.normal(0, 0.1, len(picks)))
    centres, shapes = nudged(rng, tiles["center"][picks], shapes, rng.choice([0.03, 0.09], len(picks)))
    return {
        "pixels": relit(rng, scene.pyramid().cut(centres, shapes, PIECE), 0.8, 1.3),
        "insect": label_numbers(np.array([piece[1] for piece in tiles["piece"][picks]]), INSECTS),
        "colour": label_numbers(np.array([piece[0] for piece in tiles["piece"][picks]]), COLOURS),
    }


def losses(outputs: tuple[Tensor, ...], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    insect, colour, _ = outputs
    return {
        "insect": masked_cross_entropy(insect, truth["insect"], 0.03),
        "colour": masked_cross_entropy(colour, truth["colour"]),
    }


TASK = Task(
    name="pieces",
    network=PieceNetwork,
    outputs=("insect", "colour", "embedding"),
    labels={"insect": INSECTS, "colour": COLOURS},
    px=PIECE.px,
    subjects=("hive", "own hive"),
    sample=sample,
    losses=losses,
    batch_size=96,
    steps=3000,
)
