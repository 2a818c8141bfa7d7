"""The side of a computer: OpenCV, Pillow, ONNX Runtime and threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import cv2
import numpy as np
from PIL import Image

from hivesight_platform import pillow
from hivesight_platform.pictures import Array

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; without it, ONNX Runtime reports to its maker
import onnxruntime

T = TypeVar("T")
READS_PRINT = True
PICTURES: tuple[type, ...] = np.ndarray, Image.Image  # what `decode` takes beside a file's bytes
THREADS = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 4)
decode = pillow.decode


@cache
def _workers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(THREADS, "model")


if hasattr(os, "register_at_fork"):  # a forked process has none of its parent's threads
    os.register_at_fork(after_in_child=_workers.cache_clear)


def in_parallel(work: Callable[[Any], T], jobs: Sequence[Any]) -> list[T]:
    """`work` must not call this again with several jobs, or the threads would wait for each other."""
    return list((map if len(jobs) == 1 else _workers().map)(work, jobs))


class Session:
    """A model whose one input is 8-bit `pixels`. Its layers are too small to split among threads."""

    def __init__(self, weights: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self.labels: str = self._session.get_modelmeta().custom_metadata_map["labels"]
        self.outputs: list[str] = [output.name for output in self._session.get_outputs()]

    def run(self, pixels: Array) -> list[Array]:
        return self._session.run(None, {"pixels": pixels})


def encode(rgb: Array, quality: int | None = None) -> bytes:
    """As a JPEG of that quality, out of 100, or with none as a PNG."""
    kind, options = (".jpg", [cv2.IMWRITE_JPEG_QUALITY, quality]) if quality else (".png", [])
    return cv2.imencode(kind, cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), options)[1].tobytes()


def halved(rgb: Array) -> Array:
    return cv2.resize(rgb, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def resized(rgb: Array, width: int, height: int) -> Array:
    return cv2.resize(rgb, (width, height), interpolation=cv2.INTER_AREA)


def warp(pictures: Sequence[Array], chosen: Array, matrices: Array, views: Array, outside: int) -> None:
    """Fills each view bilinearly. Its 2x3 matrix takes it to its chosen picture, beyond which lies that grey."""
    flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, views.shape[2:0:-1]
    for which, matrix, view in zip(chosen, matrices, views, strict=True):
        cv2.warpAffine(pictures[which], matrix, size, view, flags, cv2.BORDER_CONSTANT, (outside,) * 3)
