"""A printed board: what each edge and each cell holds, and in which ink.

What is print, what is a shadow and how far two inks differ can only be told from the rest of the board. So each site
attends to all the others.
"""

from functools import partial

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from hivesight_datasets.training.layers import Conv, Head, masked_cross_entropy, planes
from hivesight_datasets.training.samples import Scene, label_numbers
from hivesight_datasets.training.task import Samples, Task
from hivesight_vision.printed import cellshape
from hivesight_vision.printed.grid import Grid
from hivesight_vision.printed.gridfit import Plane
from hivesight_vision.printed.sites import ONE_INK, PX, from_above, turned

_WIDTH, _HEADS, _KEY = 48, 3, 12
_OUTPUTS = [4, 6, 3]  # of a site: what it holds, its ink and its colour
_MOST_MARKS = 128  # of a board, that are compared with each other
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
    """A look at the whole board, and then at the sites within a `size`."""

    def __init__(self, size: int, hidden: int) -> None:
        super().__init__()
        self.attention, self.first, self.second = (
            Attention(),
            Conv(_WIDTH, hidden, size=size),
            Conv(hidden, _WIDTH, size=1),
        )

    def forward(self, x: Tensor) -> Tensor:
        return self.second.forward(self.first(self.attention(x)), x)


class SiteNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(Conv(3, 24, 3), Conv(24, 32, 2), Conv(32, 40, 2), Conv(40, 40), Conv(40, _WIDTH, 2))
        self.kinds = nn.Parameter(torch.zeros(1, _WIDTH, 2, 2))  # of site: a cell, and an edge of each direction
        self.mixers = nn.Sequential(Mixer(3, 48), Mixer(1, 96), Mixer(3, 48))
        self.head = Head(_WIDTH, sum(_OUTPUTS))

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        x = self.body((planes(pixels) + _BLACK).log() + 0.6)
        x = self.mixers(x + self.kinds.repeat(1, 1, x.shape[2] // 2, x.shape[3] // 2))
        holds, ink, colour = self.head(x.permute(0, 2, 3, 1)).split(_OUTPUTS, 3)
        return holds, ink, colour / 4 + 0.5


def _sample(names: tuple[str, ...], radius: int, rng: Generator, scene: Scene) -> Samples:
    sites, inks, holds = scene.tiles["site"], scene.tiles["ink"], label_numbers(scene.tiles["holds"], names)
    side = 4 * radius + 4  # sites along the plan
    homography = cv2.findHomography(cellshape.positions(sites[::7] / 2), scene.tiles["center"][::7])[0]
    bend = rng.normal(0, rng.choice([0.003, 0.012]), (10, 2)) / radius ** np.repeat(range(4), range(1, 5))[:, None]
    grid = Grid(scene.rgb(), 1, Plane(homography, bend), ((0, 0),), np.ones(1), 0)
    plan, places = turned(*from_above(grid, sites), *(rng.random(2) < 0.5))
    swap = np.eye(3)[rng.permutation(3) if rng.random() < 0.2 else slice(None)]
    plan = cv2.transform(plan, np.exp(rng.normal(0, 0.04, (3, 1)) + rng.normal(-0.05, 0.12)) * swap)
    pixels, labels = np.zeros((side * PX, side * PX, 3), np.uint8), np.full((side, side), -1)
    pixels[: plan.shape[0], : plan.shape[1]], labels[*places.T[::-1]] = plan, holds
    marks = np.argsort(rng.random(len(inks)) + (inks < 0))[:_MOST_MARKS]
    colours = (scene.tiles["colour"][marks] @ swap.T / 255).astype(np.float32)
    truth = {"holds": labels, "places": places[marks] @ (1, side), "ink": inks[marks], "colour": colours}
    return {name: column[None] for name, column in (truth | {"pixels": pixels}).items()}


def _losses(outputs: tuple[Tensor, ...], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    ink, colour = (each.flatten(1, 2).take_along_dim(truth["places"][..., None], 1) for each in outputs[1:])
    marked, same = truth["ink"] >= 0, truth["ink"][..., None] == truth["ink"][:, None]
    counts = marked / same.sum(2).sqrt()  # so that an ink of few sites matters too
    weights = counts[..., None] * counts[:, None] * (1 - torch.eye(_MOST_MARKS, device=ink.device))
    weights = weights / (counts.sum(1)[:, None, None] + 1)
    nats = ONE_INK - ((ink[:, :, None] - ink[:, None]) ** 2).sum(3)
    pairs = functional.binary_cross_entropy_with_logits(nats, same.float(), weights, reduction="sum")
    return {
        "holds": masked_cross_entropy(outputs[0].flatten(0, 2), truth["holds"].flatten(), 0.00002) * 4,
        "ink": pairs / (weights.sum() + 1),
        "colour": ((colour - truth["colour"]).abs().mean(2) * marked).sum() / (marked.sum() + 1),
    }


def site_task(name: str, subject: str, holds: tuple[str, ...], radius: int, steps: int) -> Task:
    """For boards that reach `radius` cells along each axis at most."""
    outputs, sample = ("holds", "ink", "colour"), partial(_sample, holds, radius)
    return Task(name, SiteNetwork, outputs, {"holds": holds}, (subject,), sample, _losses, 6, steps, any_size=True)
