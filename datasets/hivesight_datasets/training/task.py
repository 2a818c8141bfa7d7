"""What the training loop and the exporter need to know about one model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from torch import Tensor, nn

from hivesight_datasets.training.samples import Scene
from hivesight_vision.arrays import Array

Samples = dict[str, Array]  # "pixels" and the targets, one row a sample


def _as_it_is(scene: Scene) -> Scene:
    return scene


@dataclass(frozen=True)
class Task:
    name: str
    network: Callable[[], nn.Module]
    outputs: tuple[str, ...]
    labels: dict[str, tuple[str, ...]]  # class names by output; they travel in the ONNX file
    subjects: tuple[str, ...]  # the scenes it learns from
    sample: Callable[[Generator, Scene], Samples | None]
    losses: Callable[[Any, dict[str, Tensor]], dict[str, Tensor]]
    batch_size: int
    steps: int  # to train it from nothing
    any_size: bool = False
    prepare: Callable[[Scene], Scene] = _as_it_is

    def batch(self, rng: Generator, scenes: list[Scene]) -> Samples:
        """Samples from as many scenes as it takes. `scene` tells which rows share one."""
        parts: list[Samples] = []
        while sum(len(part["pixels"]) for part in parts) < self.batch_size:
            if part := self.sample(rng, scenes[rng.integers(len(scenes))]):
                parts.append(part | {"scene": np.full(len(part["pixels"]), len(parts))})
        return {name: np.concatenate([part[name] for part in parts])[: self.batch_size] for name in parts[0]}
