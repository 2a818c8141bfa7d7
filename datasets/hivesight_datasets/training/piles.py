"""How many unused Honeycombs tiles lie on each other."""

from functools import partial

import numpy as np
from numpy.random import Generator

from hivesight_datasets.scene.closeups import FLAT_IN_VIEW
from hivesight_datasets.training.layers import height_losses
from hivesight_datasets.training.samples import Scene
from hivesight_datasets.training.sides import WHOLE, SideNetwork, as_found, beside_flat
from hivesight_datasets.training.task import Samples, Task
from hivesight_vision.honeycombs.piles import LAYERS

_EACH = 7  # tiles from a scene
_SHARES = 0.13, 0.58, 0.2, 0.09  # of the samples, by height


def sample(rng: Generator, scene: Scene) -> Samples | None:
    whole = np.flatnonzero(scene.tiles["visible"] > WHOLE)
    laid, unused = whole[whole < FLAT_IN_VIEW], rng.permutation(whole[whole >= FLAT_IN_VIEW])[:_EACH]
    return beside_flat(rng, scene, unused, laid, LAYERS) if len(laid) and len(unused) else None


TASK = Task(
    name="piles",
    network=partial(SideNetwork, 8, len(_SHARES)),
    outputs=("height",),
    labels={"height": ("0", "1", "2", "3")},
    subjects=("piles",),
    sample=sample,
    losses=partial(height_losses, _SHARES),
    batch_size=96,
    steps=24_000,
    prepare=as_found,
)
