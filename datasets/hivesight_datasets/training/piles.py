"""How many unused Honeycombs tiles lie on each other, from the rim of the top one beside the rim of a flat one."""

from dataclasses import replace
from functools import partial

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from hivesight_datasets.scene.closeups import FLAT_IN_VIEW
from hivesight_datasets.training.faces import with_mirages
from hivesight_datasets.training.layers import Conv, Head, Residual, height_losses, planes
from hivesight_datasets.training.samples import Marks, Scene, any_symmetry, nudged, relit, seen_drops
from hivesight_datasets.training.task import Samples, Task
from hivesight_vision.arrays import Array
from hivesight_vision.honeycombs import piles
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles import faces
from hivesight_vision.tiles.detections import OTHER, Detections
from hivesight_vision.tiles.sizes import same_size

_EACH, _FALSE = 7, 1  # tiles and false ones from a scene
_SHARES = 0.13, 0.58, 0.2, 0.09  # of the samples, by height
_SEEN = 0.8  # the share of a top that must show
_WIDTH = 96


class PileNetwork(nn.Module):
    """Each side is judged alike, and any one may give a pile away."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(Conv(8, 24, 2), Conv(24, 48, 2), Residual(48), Conv(48, 64, 2))
        self.side = nn.Sequential(nn.Linear(64 * piles.PX**2 // 128, _WIDTH), nn.ReLU())
        self.together = nn.Sequential(nn.Linear(2 * _WIDTH, _WIDTH), nn.ReLU())
        self.head = Head(_WIDTH, len(_SHARES))

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        # Along a side little changes, so its pixels are pooled.
        own, own_walls, flat, flat_walls = functional.avg_pool2d(planes(pixels), (1, 2)).split([3, 1, 3, 1], 1)
        light = (flat + 0.06).log().mean((2, 3), keepdim=True)
        rims = [2 * ((rim + 0.06).log() - light) for rim in (own, flat)]
        features = self.body(torch.cat([*rims, own_walls * 4 - 2, flat_walls * 4 - 2], 1))
        sides = self.side(features.permute(0, 3, 2, 1).reshape(-1, 6, self.side[0].in_features))
        return (self.head(self.together(torch.cat([sides.mean(1), sides.amax(1)], 1))),)


def _examined(pyramid: Pyramid, centres: Array, shapes: Array) -> Detections:
    return faces.examine(pyramid, Detections.outlined(centres, shapes))


def as_found(scene: Scene) -> Scene:
    """With the face model's outlines, which may take in a tile below, and the false tiles that tempt it most."""
    rng, tiles, pyramid = np.random.default_rng(len(scene.jpeg)), scene.tiles, scene.pyramid()
    seen, mirages = _examined(pyramid, *nudged(rng, tiles["center"], tiles["shape"], 0.04)), with_mirages(scene).mirages
    centres = np.vstack([mirages["center"], scene.decoys["center"][:8], rng.uniform(0, pyramid.size, (2, 2))])
    shapes = tiles["shape"][rng.integers(len(tiles), size=len(centres) - len(mirages))]
    false = _examined(pyramid, centres, np.vstack([mirages["shape"], shapes]))
    false = false[~false.any_near(seen.centres, 1) & same_size(false, seen)]
    false = false[outline.in_frame(false.centres, false.shapes, pyramid.size) > _SEEN]
    false = false[np.argsort(-false.presence - false.kinds[:, OTHER])[: 2 * _FALSE]]
    outlines = {"center": seen.centres, "shape": seen.shapes}
    return replace(
        scene, tiles=Marks(tiles.columns | outlines), mirages=Marks({"center": false.centres, "shape": false.shapes})
    )


def sample(rng: Generator, scene: Scene) -> Samples | None:
    tiles, false = scene.tiles, scene.mirages
    centres, shapes = (np.concatenate([tiles[part], false[part]]) for part in ("center", "shape"))
    centres, shapes = nudged(rng, centres, any_symmetry(rng, shapes), rng.choice([0.005, 0.015]))
    nearest = np.linalg.norm(centres[:, None] - tiles["center"], axis=2).argmin(1)
    heights = np.r_[tiles["height"], np.zeros(len(false))].clip(max=piles.LAYERS).astype(np.int64)
    seen = Detections.unexamined(centres, shapes, seen_drops(rng, tiles["drop"][nearest], shapes), heights, heights)
    whole = np.flatnonzero(tiles["visible"] > _SEEN)
    laid, unused = whole[whole < FLAT_IN_VIEW], rng.permutation(whole[whole >= FLAT_IN_VIEW])[:_EACH]
    if not len(laid) or not len(unused):
        return None
    picks = np.r_[unused, len(tiles) + rng.permutation(len(false))[:_FALSE]]
    pixels = piles.side_by_side(scene.pyramid(), seen[picks], seen[laid], tiles["center"])
    rims = pixels.reshape(1, -1, 2 * pixels.shape[2], 4)  # as one picture, so that all get the same light
    rims[..., :3] = relit(rng, rims.take(rng.permutation(3), axis=3), 1, 0, shadows=0)
    return {"pixels": pixels, "height": heights[picks]}


TASK = Task(
    name="piles",
    network=PileNetwork,
    outputs=("height",),
    labels={"height": ("0", "1", "2", "3")},
    subjects=("piles",),
    sample=sample,
    losses=partial(height_losses, _SHARES),
    batch_size=96,
    steps=24_000,
    prepare=as_found,
)
