"""A picture as its decoder left it. Most are only wanted small, which costs less than to unpack them."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import cv2

from hivesight_vision.arrays import Array

if TYPE_CHECKING:
    from av import VideoFrame

_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}


class Unpacker:
    """For one video, and one thread. It keeps a scaler for each size, since making one costs more than using it."""

    def __init__(self, aspect: float) -> None:
        from av.video.reformatter import VideoReformatter

        self.aspect = aspect if 0.25 <= aspect <= 4 else 1  # of a pixel
        self.whole, self.small = VideoReformatter(), VideoReformatter()


class Packed:
    """`numpy.asarray` gives it as upright BGR, of this `shape`."""

    def __init__(self, picture: VideoFrame, unpacker: Unpacker) -> None:
        self._picture, self._unpacker, self._turn = picture, unpacker, picture.rotation % 360
        self._size = width, height = round(picture.width * unpacker.aspect), picture.height
        self.shape = (width, height, 3) if self._turn in (90, 270) else (height, width, 3)

    def _upright(self, picture: VideoFrame) -> Array:
        return cv2.rotate(picture.to_ndarray(), _TURNS[self._turn]) if self._turn in _TURNS else picture.to_ndarray()

    @cached_property
    def _pixels(self) -> Array:
        return self._upright(self._unpacker.whole.reformat(self._picture, *self._size, "bgr24", threads=1))

    def __array__(self, dtype: object = None, copy: bool | None = None) -> Array:
        return self._pixels.copy() if copy else self._pixels

    def shrunk(self, times: int) -> Array:
        width, height = (max(side // times, 1) for side in self._size)
        small = self._unpacker.small.reformat(self._picture, width, height, "bgr24", interpolation="AREA", threads=1)
        return self._upright(small)


Picture = Array | Packed
