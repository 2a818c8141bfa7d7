"""Loads the bundled ONNX models, each once, and runs them on the CPU."""

import json
import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; without it, ONNX Runtime reports to its maker
import onnxruntime

T = TypeVar("T")
NAMES = ("tiles", "faces", "symbols", "pieces")
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_THREADS = min(_CORES, 4)
_BATCH = 32  # crops a run: larger batches are no faster and hold more memory


@cache
def _workers() -> ThreadPoolExecutor:
    """The layers are too small to split among threads, so each thread runs whole batches."""
    return ThreadPoolExecutor(_THREADS, "model")


if hasattr(os, "register_at_fork"):  # a forked process has none of its parent's threads
    os.register_at_fork(after_in_child=_workers.cache_clear)


def in_parallel(work: Callable[[Any], T], jobs: Sequence[Any]) -> list[T]:
    """`work` must not call this again with several jobs, or the threads would wait for each other."""
    return list((map if len(jobs) == 1 else _workers().map)(work, jobs))


class Model:
    def __init__(self, weights: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self.labels: dict[str, list[str]] = json.loads(self._session.get_modelmeta().custom_metadata_map["labels"])

    def __call__(self, pixels: NDArray[np.uint8]) -> dict[str, NDArray[Any]]:
        """Each output by name, for 8-bit RGB of shape (n, height, width, 3). `n` may be 0."""
        return self.in_batches(len(pixels), pixels.__getitem__)

    def in_batches(self, count: int, cut: Callable[[slice], NDArray[np.uint8]]) -> dict[str, NDArray[Any]]:
        """The same for `count` pictures that `cut` makes a batch at a time, in the threads that run the model."""

        def run(rows: slice) -> list[NDArray[Any]]:
            pixels = cut(rows)
            return self._session.run(None, {"pixels": pixels if count else np.zeros((1, *pixels.shape[1:]), np.uint8)})

        batches = max(min(math.ceil(count / _BATCH / _THREADS) * _THREADS, math.ceil(count / 8)), 1)
        runs = in_parallel(run, [slice(count * n // batches, count * (n + 1) // batches) for n in range(batches)])
        names = [output.name for output in self._session.get_outputs()]
        return {name: np.concatenate(parts)[:count] for name, *parts in zip(names, *runs, strict=True)}


@cache
def load(name: str) -> Model:
    return Model((files("hivesight_models") / f"{name}.onnx").read_bytes())
