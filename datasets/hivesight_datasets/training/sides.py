"""What `piles` and `stacks` share: how many tiles lie at a place, from its rim beside the rim of a flat one."""

from dataclasses import replace

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from hivesight_datasets.training.faces import with_mirages
from hivesight_datasets.training.layers import Conv, Head, Residual, planes
from hivesight_datasets.training.samples import Marks, Scene, any_symmetry, nudged, relit, seen_drops
from hivesight_datasets.training.task import Samples
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles import faces
from hivesight_vision.tiles.detections import OTHER, Detections
from hivesight_vision.tiles.sides import PX, side_by_side
from hivesight_vision.tiles.sizes import same_size

WHOLE = 0.8  # the share of a top from which its rim shows all round
_KEPT = 2  # false tiles of a scene


class SideNetwork(nn.Module):
    """Each side is judged alike, and any one may give a pile away."""

    def __init__(self, unit: int, answers: int) -> None:
        super().__init__()
        layers = Conv(8, 3 * unit, 2), Conv(3 * unit, 6 * unit, 2), Residual(6 * unit), Conv(6 * unit, 8 * unit, 2)
        self.body = nn.Sequential(*layers)
        self.side = nn.Sequential(nn.Linear(8 * unit * PX**2 // 128, 12 * unit), nn.ReLU())
        self.together = nn.Sequential(nn.Linear(24 * unit, 12 * unit), nn.ReLU())
        self.head = Head(12 * unit, answers)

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
    false += _examined(pyramid, scene.gaps["center"], scene.gaps["shape"])
    false = false[~false.any_near(seen.centres, 1) & same_size(false, seen)]
    false = false[outline.in_frame(false.centres, false.shapes, pyramid.size) > WHOLE]
    false = false[np.argsort(-false.presence - false.kinds[:, OTHER])[:_KEPT]]
    outlines = {"seen center": seen.centres, "seen shape": seen.shapes}
    return replace(
        scene, tiles=Marks(tiles.columns | outlines), mirages=Marks({"center": false.centres, "shape": false.shapes})
    )


def beside_flat(rng: Generator, scene: Scene, picks: Array, flat: Array, layers: int, exact: bool = False) -> Samples:
    """Samples of these tiles and of one false one. Their outlines are the face model's, unless they are `exact`."""
    tiles, false = scene.tiles, scene.mirages
    centres, shapes = (
        np.concatenate([tiles[part if exact else f"seen {part}"], false[part]]) for part in ("center", "shape")
    )
    centres, shapes = nudged(rng, centres, any_symmetry(rng, shapes), rng.choice([0.005, 0.015]))
    nearest = np.linalg.norm(centres[:, None] - tiles["center"], axis=2).argmin(1)
    heights = np.r_[tiles["height"], np.zeros(len(false))].clip(max=layers).astype(np.int64)
    seen = Detections.unexamined(centres, shapes, seen_drops(rng, tiles["drop"][nearest], shapes), heights, heights)
    picks = np.r_[picks, len(tiles) + rng.permutation(len(false))[:1]]
    pixels = side_by_side(scene.pyramid(), seen[picks], seen[flat], centres[: len(tiles)])
    rims = pixels.reshape(1, -1, 2 * pixels.shape[2], 4)  # as one picture, so that all get the same light
    rims[..., :3] = relit(rng, rims.take(rng.permutation(3), axis=3), 1, 0, shadows=0)
    return {"pixels": pixels, "height": heights[picks]}
