"""How many Hive pieces lie on each other."""

from functools import partial

import numpy as np
from numpy.random import Generator

from hivesight_datasets.training.layers import height_losses
from hivesight_datasets.training.samples import Scene
from hivesight_datasets.training.sides import WHOLE, SideNetwork, as_found, beside_flat
from hivesight_datasets.training.task import Samples, Task
from hivesight_vision.tiles.walls import LAYERS

_EACH = 3  # from a scene, of stacks and of lone tiles
_SHARES = 0.15, 0.44, 0.24, 0.11, 0.06  # of the samples, by height
_SEEN = 0.4  # the share of a top from which the detector finds it
_MISTAKEN = 0.04  # the share of stacks that pass for flat


def sample(rng: Generator, scene: Scene) -> Samples | None:
    tiles = scene.tiles
    shows, lone = tiles["visible"] * (tiles["kind"] == "hive"), tiles["height"] == 1
    flat = np.flatnonzero((shows > WHOLE) & (lone | (rng.random(len(tiles)) < _MISTAKEN)))
    if len(flat) < 2:
        return None
    picks = np.concatenate([rng.permutation(np.flatnonzero((shows > _SEEN) & each))[:_EACH] for each in (lone, ~lone)])
    return beside_flat(rng, scene, picks, flat, LAYERS, exact=rng.random() < 0.6)


TASK = Task(
    name="stacks",
    network=partial(SideNetwork, 10, len(_SHARES)),
    outputs=("height",),
    labels={"height": ("0", "1", "2", "3", "4")},
    subjects=("stacks", "boxed", "hive"),
    sample=sample,
    losses=partial(height_losses, _SHARES),
    batch_size=96,
    steps=30_000,
    prepare=as_found,
)
