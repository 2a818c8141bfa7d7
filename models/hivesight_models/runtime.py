"""Loads the bundled ONNX models, each once, and runs them on the CPU."""

import json
import math
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hivesight_platform import THREADS, Session, in_parallel

OF_TILE_GAMES = ("tiles", "faces", "symbols", "pieces", "walls", "rims", "stacks", "piles")
NAMES = (*OF_TILE_GAMES, "bees", "owners", "marks")
_BATCH = 32  # crops a run: larger batches are no faster and hold more memory
_loading = {name: Lock() for name in NAMES}


class Model:
    def __init__(self, weights: bytes) -> None:
        self._session = Session(weights)
        self.labels: dict[str, list[str]] = json.loads(self._session.labels)

    def __call__(self, pixels: NDArray[np.uint8]) -> dict[str, NDArray[Any]]:
        """Each output by name, for 8-bit pixels of shape (n, height, width, colours). `n` may be 0."""
        return self.in_batches(len(pixels), pixels.__getitem__)

    def with_mirror(self, pixels: NDArray[np.uint8], output: str) -> NDArray[Any]:
        """The mean for each picture and its mirror image, of an output that mirroring should not change."""
        return np.mean(np.split(self(np.vstack([pixels, pixels[:, :, ::-1]]))[output], 2), axis=0)

    def in_batches(self, count: int, cut: Callable[[slice], NDArray[np.uint8]]) -> dict[str, NDArray[Any]]:
        """The same for `count` pictures that `cut` makes a batch at a time, in the threads that run the model."""

        def run(rows: slice) -> list[NDArray[Any]]:
            pixels = cut(rows)
            return self._session.run(pixels if count else np.zeros((1, *pixels.shape[1:]), np.uint8))

        batches = max(min(math.ceil(count / _BATCH / THREADS) * THREADS, math.ceil(count / 8)), 1)
        runs = in_parallel(run, [slice(count * n // batches, count * (n + 1) // batches) for n in range(batches)])
        return {name: np.concatenate(parts)[:count] for name, *parts in zip(self._session.outputs, *runs, strict=True)}


def load(name: str) -> Model:
    with _loading[name]:  # a second thread waits for the first one's model
        return _loaded(name)


@cache
def _loaded(name: str) -> Model:
    return Model((files("hivesight_models") / f"{name}.onnx").read_bytes())
