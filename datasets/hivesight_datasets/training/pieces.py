"""Hive pieces: the insect and the tile's colour, from one straightened top face.

A grey insect is the mosquito in a painted edition, but may be any in the colourless one. One tile cannot show which
edition it is from, so the network answers for both and the whole table decides.
"""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from hivesight_datasets.art.insects import DRAWINGS
from hivesight_datasets.training.layers import Conv, Head, Residual, masked_cross_entropy, plain_and_standardised
from hivesight_datasets.training.samples import Scene, any_symmetry, label_numbers, nudged, relit
from hivesight_datasets.training.task import Samples, Task
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import PIECE

INSECTS = tuple(DRAWINGS)
COLOURS = ("w", "b")
EDITIONS = ("painted", "colourless")


class PieceNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(Conv(6, 32, 2), Conv(32, 48, 2), Conv(48, 48), Conv(48, 80, 2), Residual(80)),
            *(Conv(80, 128, 2), nn.AdaptiveAvgPool2d(1), nn.Flatten()),
        )
        self.head = Head(128, 2 * len(INSECTS) + len(COLOURS) + len(EDITIONS))

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        features = self.body(plain_and_standardised(pixels))
        y = self.head(features)
        embedding = functional.normalize(features - features.mean(1, keepdim=True))
        return y[:, 4:].reshape(-1, len(EDITIONS), len(INSECTS)), y[:, :2], y[:, 2:4], embedding


def sample(rng: Generator, scene: Scene) -> Samples | None:
    tiles = scene.tiles
    picks = np.flatnonzero(tiles["visible"] > 0.25)
    picks = picks[np.argsort(rng.random(len(picks)) - 0.15 * (tiles["visible"][picks] < 0.7))[:5]]
    if not len(picks):
        return None
    shapes = any_symmetry(rng, tiles["shape"][picks]) @ outline.rotations(rng.normal(0, 0.1, len(picks)))
    centres, shapes = nudged(rng, tiles["center"][picks], shapes, rng.choice([0.03, 0.09], len(picks)))
    return {
        "pixels": relit(rng, scene.pyramid().cut(centres, shapes, PIECE), 0.7, 1.1),
        "insect": label_numbers(np.array([piece[1] for piece in tiles["piece"][picks]]), INSECTS),
        "colour": label_numbers(np.array([piece[0] for piece in tiles["piece"][picks]]), COLOURS),
        "edition": np.full(len(picks), -1 if scene.colourless is None else int(scene.colourless)),
    }


def losses(outputs: tuple[Tensor, ...], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    insect, colour, edition, _ = outputs
    # Where the truth does not say, the edition is taken to be the one that the network sees.
    seen = torch.where(truth["edition"] < 0, edition.argmax(1), truth["edition"])
    return {
        "insect": masked_cross_entropy(insect.take_along_dim(seen[:, None, None], 1)[:, 0], truth["insect"], 0.02),
        "edition": masked_cross_entropy(edition, truth["edition"]) * 0.3,
        "colour": masked_cross_entropy(colour, truth["colour"]),
    }


TASK = Task(
    name="pieces",
    network=PieceNetwork,
    outputs=("insect", "colour", "edition", "embedding"),
    labels={"insect": INSECTS, "colour": COLOURS, "edition": EDITIONS},
    px=PIECE.px,
    subjects=("hive", "own hive"),
    sample=sample,
    losses=losses,
    batch_size=96,
    steps=24_000,
)
