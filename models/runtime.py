"""Loads the bundled ONNX models, each once, and runs them on the CPU."""

import json
import os
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

NAMES = ("tiles", "faces", "symbols", "pieces")
_MOST_THREADS = 4  # the models are too small to use more
_BATCH = 32  # crops a run: larger batches are no faster and hold more memory


class Model:
    def __init__(self, weights: bytes) -> None:
        options = onnxruntime.SessionOptions()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        options.intra_op_num_threads = min(cores, _MOST_THREADS)
        # Idle threads that spin would starve OpenCV and the other models.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self.labels: dict[str, list[str]] = json.loads(self._session.get_modelmeta().custom_metadata_map["labels"])

    def __call__(self, pixels: NDArray[np.uint8]) -> dict[str, NDArray[Any]]:
        """Each output by name, for 8-bit RGB of shape (n, height, width, 3). `n` may be 0."""
        padded = pixels if len(pixels) else np.zeros((1, *pixels.shape[1:]), np.uint8)
        runs = [self._session.run(None, {"pixels": padded[at : at + _BATCH]}) for at in range(0, len(padded), _BATCH)]
        names = [output.name for output in self._session.get_outputs()]
        return {name: np.concatenate(parts)[: len(pixels)] for name, *parts in zip(names, *runs, strict=True)}


@cache
def load(name: str) -> Model:
    return Model((files("hivesight.models") / f"{name}.onnx").read_bytes())
