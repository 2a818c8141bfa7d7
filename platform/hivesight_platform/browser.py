"""The side of a browser, under Pyodide. `hivesight_host` is web/site/platform.ts, which works in this memory.

A browser decodes and encodes only asynchronously, and Python cannot wait within a call without JSPI, which Safari
lacks. So such a call raises `Pending` until its answer is there, and `finished` then runs the whole work again.
"""

import hashlib
import math
import re
from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np

import hivesight_host as host
from hivesight_platform.pictures import Array, Photo, check_pixels
from hivesight_rules.errors import NotAnImageError

T = TypeVar("T")
READS_PRINT = False  # those readers need much of OpenCV, SciPy and scikit-image
PICTURES: tuple[type, ...] = ()
THREADS = 1
_JPEG = b"\xff\xd8"
_MOST_DRAFTED = 8  # a JPEG is decoded at a half, a quarter or an eighth, as on a computer
_SHARPEST = 2560  # long side; memory that Python has once taken never goes back to the browser
_LABELS = re.compile(rb"\n\x06labels\x12[\x80-\xff]*[\0-\x7f](\{[^}]*\})")  # an entry of an ONNX file's metadata
_answers: dict[object, Any] = {}


class Pending(BaseException):
    """It is no `Exception`, so that nothing catches it on its way, and a transaction rolls back."""

    def __init__(self, asked: dict[object, Awaitable[Any]]) -> None:
        self.asked = asked


def _answer(key: object, ask: Callable[[], Awaitable[Any]]) -> Any:
    if key not in _answers:
        raise Pending({key: ask()})
    return _answers[key]


async def finished(work: Callable[[], T]) -> T:
    """`work` may be begun several times. Only one such call may be under way."""
    try:
        while True:
            try:
                return work()
            except Pending as pending:
                asked = pending.asked
            _answers.update({key: await answer for key, answer in asked.items()})
    finally:
        _answers.clear()
        host.closeBitmaps()


def in_parallel(work: Callable[[Any], T], jobs: Sequence[Any]) -> list[T]:
    """What they all need of the browser is asked at once."""
    results = []
    asked: dict[object, Awaitable[Any]] = {}
    for job in jobs:
        try:
            results.append(work(job))
        except Pending as pending:
            asked |= pending.asked
    if asked:
        raise Pending(asked)
    return results


def _at(array: Array) -> int:
    """Where it lies in memory. The caller keeps it alive."""
    assert array.flags.c_contiguous
    return array.__array_interface__["data"][0]


def _picture(rgb: Array) -> tuple[int, int, int]:
    return _at(rgb), rgb.shape[1], rgb.shape[0]


class Session:
    def __init__(self, weights: bytes) -> None:
        labels = _LABELS.search(weights)
        assert labels is not None
        self._session = host.openModel(_at(np.frombuffer(weights, np.uint8)), len(weights))
        self.labels, self.outputs = labels[1].decode(), list(self._session.outputs)

    def run(self, pixels: Array) -> list[Array]:
        pixels = np.ascontiguousarray(pixels)
        outputs = self._session.run(_at(pixels), *pixels.shape)
        return [np.frombuffer(each.data.to_memoryview(), np.float32).reshape(list(each.shape)) for each in outputs]


def _bitmap(data: bytes) -> Awaitable[Any]:
    """No colour profile counts, as on a computer. Asking for that takes half as long again, so a JPEG's is hidden."""
    is_jpeg = data.startswith(_JPEG)
    data = data.replace(b"ICC_PROFILE\0", b"NOT_PROFILE\0") if is_jpeg else data
    return host.decode(_at(np.frombuffer(data, np.uint8)), len(data), "default" if is_jpeg else "none")


def decode(data: Any, max_pixels: int) -> Photo:
    bitmap = _answer(data, lambda: _bitmap(data))
    if not bitmap:
        raise NotAnImageError("This browser cannot open the file as an image. Save it as a JPEG.")
    check_pixels(width := bitmap.width, height := bitmap.height, max_pixels)
    least = _MOST_DRAFTED if data.startswith(_JPEG) else 1

    @cache
    def drawn(shrink: int) -> Array:
        step = min(max(shrink, max(width, height) / _SHARPEST), 2)  # beyond which a canvas would skip pixels
        rgb = np.empty((math.ceil(height / step), math.ceil(width / step), 3), np.uint8)
        host.draw(bitmap, *_picture(rgb))
        while shrink > 2 and min(rgb.shape[:2]) > 1:
            rgb, shrink = halved(rgb), shrink // 2
        return rgb

    def pixels(long_side: int) -> Array:
        nonlocal least
        least = min(least, 2 ** int(math.log2(max(max(width, height) / long_side, 1))))
        return drawn(least)

    return Photo((width, height), pixels)


def encode(rgb: Array, quality: int | None = None) -> bytes:
    rgb = np.ascontiguousarray(rgb)
    key = hashlib.sha1(rgb.data).digest(), rgb.shape, quality
    return _answer(key, lambda: host.encode(quality, *_picture(rgb))).to_bytes()


def halved(rgb: Array) -> Array:
    rgb, half = np.ascontiguousarray(rgb), np.empty((round(rgb.shape[0] / 2), round(rgb.shape[1] / 2), 3), np.uint8)
    host.halve(*_picture(rgb), *_picture(half))
    return half


def resized(rgb: Array, width: int, height: int) -> Array:
    rgb, small = np.ascontiguousarray(rgb), np.empty((height, width, 3), np.uint8)
    host.resize(*_picture(rgb), *_picture(small))
    return small


def warp(pictures: Sequence[Array], chosen: Array, matrices: Array, views: Array, outside: int) -> None:
    sources = np.array([_picture(each) for each in pictures])[chosen]
    jobs = np.ascontiguousarray(np.column_stack([sources, matrices.reshape(-1, 6)]), np.float64)
    host.warp(outside, _at(jobs), len(jobs), _at(views), views.shape[2], views.shape[1])
