"""Hive pieces: the insect, the tile's colour and whether it can be read at all, from one straightened top face.

A grey insect is the mosquito in a painted edition, but may be any in the colourless one. One tile cannot show which
edition it is from, so the network answers for both and the whole table decides.
"""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from hivesight_datasets.art.insects import DRAWINGS
from hivesight_datasets.training.layers import (
    Conv,
    Head,
    Residual,
    contrast,
    hedged_cross_entropy,
    masked_binary_entropy,
    masked_cross_entropy,
    plain_and_standardised,
)
from hivesight_datasets.training.samples import Scene, any_symmetry, label_numbers, nudged, relit
from hivesight_datasets.training.task import Samples, Task
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import PIECE

INSECTS = tuple(DRAWINGS)
COLOURS = ("w", "b")
EDITIONS = ("painted", "colourless")
_WIDTH = 48  # of the embedding, by which a learned set knows its own pictures


class PieceNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(Conv(6, 32, 2), Conv(32, 48, 2), Residual(48), Conv(48, 96, 2), Residual(96)),
            *(Conv(96, 160, 2), nn.AdaptiveAvgPool2d(1), nn.Flatten()),
        )
        self.head = Head(160, 5 + len(EDITIONS) * len(INSECTS) + _WIDTH)

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        y = self.head(self.body(plain_and_standardised(pixels)))
        insects = y[:, 5:-_WIDTH].reshape(-1, len(EDITIONS), len(INSECTS))
        return insects, y[:, :2], y[:, 2:4], y[:, 4], functional.normalize(y[:, -_WIDTH:])


def sample(rng: Generator, scene: Scene) -> Samples | None:
    tiles, home_made = scene.tiles, scene.subject == "home-made"
    picks = np.flatnonzero((tiles["visible"] > 0.2) & (tiles["kind"] == "hive"))
    if not len(picks):
        return None
    hard = (tiles["visible"][picks] < 0.7) | (tiles["legible"][picks, 0] < 1)
    climbed = tiles["height"][picks] > 1  # too many of these would teach that an unclear piece is a beetle
    picks = picks[np.argsort(rng.random(len(picks)) - 0.25 * hard + 0.5 * climbed)[:6]]
    picks = np.r_[picks, picks[:2]] if home_made else picks  # so that some crops surely have a twin
    shapes = any_symmetry(rng, tiles["shape"][picks]) @ outline.rotations(rng.normal(0, 0.1, len(picks)))
    centres, shapes = nudged(rng, tiles["center"][picks], shapes, rng.choice([0.025, 0.08], len(picks)))
    legible = tiles["legible"][picks, 0].astype(np.float32)
    # A print that is only faint still tells something, since some insects are paler than others.
    faint = (tiles["visible"][picks] > 0.95) & (not scene.spoiled)
    return {
        "pixels": relit(rng, scene.pyramid().cut(centres, shapes, PIECE), 0.7, 1.1),
        "insect": label_numbers(np.array([piece[1] for piece in tiles["piece"][picks]]), INSECTS),
        "colour": label_numbers(np.array([piece[0] for piece in tiles["piece"][picks]]), COLOURS),
        "edition": np.full(len(picks), -1 if scene.colourless is None or home_made else int(scene.colourless)),
        "legible": legible,
        "telling": np.where(faint, (3 * legible).clip(max=1), legible),
        "home-made": np.full(len(picks), home_made),
    }


def losses(outputs: tuple[Tensor, ...], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    insect, colour, edition, legible, embedding = outputs
    # Where the truth does not say, the edition is taken to be the one that the network sees.
    seen = torch.where(truth["edition"] < 0, edition.argmax(1), truth["edition"])
    named = insect.take_along_dim(seen[:, None, None], 1)[:, 0]
    usual, clear = ~truth["home-made"], truth["legible"] > 0.9
    together, alike = truth["scene"][:, None] == truth["scene"], truth["insect"][:, None] == truth["insect"]
    same = alike & together & clear & clear[:, None]
    rivals = ~(alike & (together | (usual & usual[:, None])))
    return {
        # Nothing says which insect a home-made picture stands for.
        "insect": hedged_cross_entropy(named, truth["insect"], truth["telling"] * usual, 0.003),
        "edition": masked_cross_entropy(edition, truth["edition"]) * 0.3,
        "colour": masked_cross_entropy(colour, truth["colour"], 0.002),
        "legible": masked_binary_entropy(legible, truth["legible"]),
        "twins": contrast(embedding, same, rivals) * 0.25,
    }


TASK = Task(
    name="pieces",
    network=PieceNetwork,
    outputs=("insect", "colour", "edition", "legible", "embedding"),
    labels={"insect": INSECTS, "colour": COLOURS, "edition": EDITIONS},
    subjects=("boxed", "hive", "home-made", "stacks", "own hive"),
    sample=sample,
    losses=losses,
    batch_size=96,
    steps=36_000,
)
