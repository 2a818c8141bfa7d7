"""Honeycombs print: an embedding that says "same or different" however a symbol is turned, its name, and powers.

It also says whether a symbol can be read at all.
"""

import numpy as np
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from hivesight_datasets.scene.layouts import PLAIN, POWERS
from hivesight_datasets.training.layers import (
    Conv,
    Head,
    Residual,
    contrast,
    hedged_cross_entropy,
    masked_binary_entropy,
    planes,
    standardised,
)
from hivesight_datasets.training.samples import Scene, label_numbers, nudged, relit
from hivesight_datasets.training.task import Samples, Task
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import SYMBOL, edge_frames

NAMES = (*PLAIN, "bee")
CENTRES = ("", *POWERS)
_WIDTH = 64
_BARE_SHARE = 0.1  # of scenes lose all print round their plain middles, as on tiles whose symbols are small
_MIDDLE_ZOOMS = 0.6, 1.2  # a power may be larger than a symbol, or a small drawing on a plate
_EDGES, _MIDDLES = 11, 4  # from each scene; a middle is cut twice, so that it has a twin


class SymbolNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(Conv(3, 32, 2), Conv(32, 48, 2), Residual(48), Conv(48, 96, 2), Residual(96)),
            *(Conv(96, 128, 2), Conv(128, 256, size=1), nn.AdaptiveAvgPool2d(1), nn.Flatten()),
        )
        self.head = Head(256, _WIDTH + len(NAMES) + len(CENTRES))
        self.head_legible = Head(256, 1)

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        features = self.body(standardised(planes(pixels)))
        embedding, name, power = self.head(features).split([_WIDTH, len(NAMES), len(CENTRES)], 1)
        return functional.normalize(embedding), name, power, self.head_legible(features)[:, 0]


def sample(rng: Generator, scene: Scene) -> Samples | None:
    tiles = scene.tiles
    whole = np.flatnonzero((tiles["visible"] + tiles["covered"] > 0.95) & (tiles["kind"] == "honeycombs"))
    # Print on the smallest tiles is mostly blur, which teaches little, so those scenes come up less often.
    if len(whole) < 2 or outline.radii(tiles["shape"][whole]).mean() < rng.uniform(10, 26):
        return None
    centres, shapes = edge_frames(tiles["center"][whole], tiles["shape"][whole])
    edges, middles = rng.permutation(len(centres))[:_EDGES], rng.permutation(whole)[:_MIDDLES].repeat(2)
    centres = np.vstack([centres[edges], tiles["center"][middles]])
    nearer = rng.uniform(*_MIDDLE_ZOOMS) * rng.uniform(0.9, 1.1, (len(middles), 1, 1))
    shapes = np.vstack([shapes[edges], tiles["shape"][middles] * nearer])
    count = len(centres)
    spun = (rng.random(count) < 0.6) | (np.arange(count) >= len(edges))
    zoom = np.exp(rng.normal(0, 0.09, (count, 1, 1)) + rng.normal(-0.01, 0.08))
    shapes = shapes @ outline.rotations(rng.uniform(0, 2 * np.pi, count) * spun) * zoom
    centres, shapes = nudged(rng, centres, shapes, rng.choice([0.015, 0.04], count))
    symbols = label_numbers(tiles["edges"][whole].ravel()[edges], NAMES)
    powers = label_numbers(tiles["power"][middles], CENTRES)
    named = "unrelated" not in scene.subject
    pixels = scene.pyramid().cut(centres, shapes, SYMBOL)
    if rng.random() < _BARE_SHARE:
        for crop in len(edges) + np.flatnonzero(powers == 0):
            pixels[crop] = (np.median(pixels[crop], (0, 1)) + rng.normal(0, 1, (SYMBOL.px, SYMBOL.px, 1))).clip(0, 255)
    # Light differs more between photos than within one, where a slight tint may be all that parts two symbols.
    relit(rng, pixels.reshape(1, -1, SYMBOL.px, 3), 0.9, 0, shadows=0)
    return {
        "pixels": relit(rng, pixels, 0.6, 0.9, shadows=0.1),
        "group": np.r_[symbols, powers + len(NAMES)],
        "name": np.r_[symbols if named else np.full(len(edges), -1), np.full(len(middles), -1)],
        "power": np.r_[np.full(len(edges), -1), powers],
        "legible": np.r_[tiles["legible"][whole, :6].ravel()[edges], tiles["legible"][middles, 6]].astype(np.float32),
    }


def losses(outputs: tuple[Tensor, ...], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    embedding, name, power, legible = outputs
    group, scene, centre = truth["group"], truth["scene"], truth["power"] >= 0
    together = scene[:, None] == scene
    same = together & (group[:, None] == group)
    clear = truth["legible"] > 0.5
    pairs = same & clear & clear[:, None]
    # Two editions may share a drawing of one idea, and a centre may repeat an edge's bee, so neither is pushed apart.
    twins = (group[:, None] == group) & (centre | (truth["name"] >= 0))
    rivals = ~same & ~twins & (centre[:, None] == centre)
    return {
        "any edition": contrast(embedding, pairs, rivals) / 2,
        "same edition": contrast(embedding, pairs, rivals & together) * 2,
        "name": hedged_cross_entropy(name, truth["name"], truth["legible"], 0.03),
        "power": hedged_cross_entropy(power, truth["power"], truth["legible"], 0.01) * 2,
        "legible": masked_binary_entropy(legible, truth["legible"].masked_fill(centre, -1)),
    }


TASK = Task(
    name="symbols",
    network=SymbolNetwork,
    outputs=("embedding", "name", "power", "legible"),
    labels={"name": NAMES, "power": CENTRES},
    subjects=("honeycombs", "unrelated", "print", "unrelated print", "own honeycombs"),
    sample=sample,
    losses=losses,
    batch_size=216,
    steps=14_000,
)
