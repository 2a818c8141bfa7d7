"""A BeeRush sheet: what each edge and each cell holds, and in which pen.

What is print, what is rubbed out and how far two pens differ can only be told from the rest of the sheet. So each site
attends to all the others.
"""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from hivesight_datasets.scene.sheets import RADIUS
from hivesight_datasets.training.layers import Conv, Head, masked_cross_entropy, planes
from hivesight_datasets.training.samples import Scene, label_numbers
from hivesight_datasets.training.task import Samples, Task
from hivesight_vision.beerush.marks import HOLDS, ONE_PEN, PX, from_above, turned
from hivesight_vision.printed import cellshape
from hivesight_vision.printed.grid import Grid
from hivesight_vision.printed.gridfit import Plane

_SITES = 4 * RADIUS + 4  # along a plan's side
_WIDTH, _HEADS, _KEY, _PEN = 48, 3, 12, 6
_MOST_MARKS = 128  # of a sheet, that are compared with each other
_BLACK = 0.03  # added before taking logs, so that noise in the dark is no ink


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(_WIDTH, 2 * _HEADS * _KEY + _WIDTH, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        parts = (
            self.project(x.flatten(2).transpose(1, 2))
            .reshape(x.shape[0], -1, _HEADS, 2 * _KEY + _WIDTH // _HEADS)
            .transpose(1, 2)
        )
        told = functional.scaled_dot_product_attention(*parts.split([_KEY, _KEY, _WIDTH // _HEADS], 3))
        return x + told.transpose(2, 3).reshape(x.shape)


class Mixer(nn.Module):
    """A look at the whole sheet, and then at the sites within a `size`."""

    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.attention, self.first, self.second = (
            Attention(),
            Conv(_WIDTH, hidden, size=size),
            Conv(hidden, _WIDTH, size=1),
        )

    def forward(self, x: Tensor) -> Tensor:
        return self.second.forward(self.first(self.attention(x)), x)


class MarkNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(Conv(3, 24, 3), Conv(24, 32, 2), Conv(32, 40, 2), Conv(40, 40), Conv(40, _WIDTH, 2))
        self.kinds = nn.Parameter(torch.zeros(1, _WIDTH, 2, 2))  # of site: a cell, and an edge of each direction
        self.mixers = nn.Sequential(Mixer(3, 48), Mixer(1, 96), Mixer(3, 48))
        self.head = Head(_WIDTH, len(HOLDS) + _PEN + 3)

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        x = self.body((planes(pixels) + _BLACK).log() + 0.6)
        x = self.mixers(x + self.kinds.repeat(1, 1, x.shape[2] // 2, x.shape[3] // 2))
        holds, pen, colour = self.head(x.permute(0, 2, 3, 1)).split([len(HOLDS), _PEN, 3], 3)
        return holds, pen, colour / 4 + 0.5


def sample(rng: Generator, scene: Scene) -> Samples:
    sites, pens, holds = scene.tiles["site"], scene.tiles["pen"], label_numbers(scene.tiles["holds"], HOLDS)
    homography = cv2.findHomography(cellshape.positions(sites[::7] / 2), scene.tiles["center"][::7])[0]
    bend = rng.normal(0, rng.choice([0.003, 0.012]), (10, 2)) / RADIUS ** np.repeat(range(4), range(1, 5))[:, None]
    grid = Grid(scene.rgb(), 1, Plane(homography, bend), ((0, 0),), np.ones(1), 0)
    plan, places = turned(*from_above(grid, sites), *(rng.random(2) < 0.5))
    swap = np.eye(3)[rng.permutation(3) if rng.random() < 0.2 else slice(None)]
    plan = cv2.transform(plan, np.exp(rng.normal(0, 0.04, (3, 1)) + rng.normal(-0.05, 0.12)) * swap)
    pixels, labels = np.zeros((_SITES * PX, _SITES * PX, 3), np.uint8), np.full((_SITES, _SITES), -1)
    pixels[: plan.shape[0], : plan.shape[1]], labels[*places.T[::-1]] = plan, holds
    marks = np.argsort(rng.random(len(pens)) + (pens < 0))[:_MOST_MARKS]
    colours = (scene.tiles["colour"][marks] @ swap.T / 255).astype(np.float32)
    truth = {"holds": labels, "places": places[marks] @ (1, _SITES), "pen": pens[marks], "colour": colours}
    return {name: column[None] for name, column in (truth | {"pixels": pixels}).items()}


def losses(outputs: tuple[Tensor, ...], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    pen, colour = (each.flatten(1, 2).take_along_dim(truth["places"][..., None], 1) for each in outputs[1:])
    marked, same = truth["pen"] >= 0, truth["pen"][..., None] == truth["pen"][:, None]
    counts = marked / same.sum(2).sqrt()  # so that a pen of few strokes matters too
    weights = counts[..., None] * counts[:, None] * (1 - torch.eye(_MOST_MARKS, device=pen.device))
    weights = weights / (counts.sum(1)[:, None, None] + 1)
    nats = ONE_PEN - ((pen[:, :, None] - pen[:, None]) ** 2).sum(3)
    pairs = functional.binary_cross_entropy_with_logits(nats, same.float(), weights, reduction="sum")
    return {
        "holds": masked_cross_entropy(outputs[0].flatten(0, 2), truth["holds"].flatten(), 0.00002) * 4,
        "pen": pairs / (weights.sum() + 1),
        "colour": ((colour - truth["colour"]).abs().mean(2) * marked).sum() / (marked.sum() + 1),
    }


TASK = Task(
    name="marks",
    network=MarkNetwork,
    outputs=("holds", "pen", "colour"),
    labels={"holds": HOLDS},
    subjects=("sheets",),
    sample=sample,
    losses=losses,
    batch_size=6,
    steps=24_000,
    any_size=True,
)
