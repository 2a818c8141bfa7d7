"""How good the picture is, against this table's own usual, and what is wrong with it."""

import math

import cv2
import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.video.thumbnail import Thumbnail, size_for

_SOFT = 0.72  # of the usual sharpness: a blur of about 2 px at 720p, from which small symbols run together
_SLIGHTLY = 0.55  # and one at which the lines of a printed board still show
_FADED = 0.4  # of the table's contrast, as when the light is off or the lens is covered
_STRONGEST = 0.01  # share of the picture with the strongest edges, where noise counts least
_MEMORY = 3  # seconds over which flicker and shaking are averaged
_FLICKER, _SHAKE = 1.2, 0.25  # from frame to frame: steps of a thumbnail's scale, and its pixels
_DARK, _BURNT = 110, 215  # on that scale, 35 and 246 of 255
_MOST_BURNT = 0.15  # share of the picture


def sharpness(frame: Array) -> float:
    """Fine detail over coarse, at the strongest edges. It hardly depends on the light or on what is in view."""
    width, height = size_for(frame.shape)
    fine = cv2.resize(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (2 * width, 2 * height))
    coarse = cv2.pyrDown(fine)
    bends = (cv2.convertScaleAbs(cv2.Laplacian(each, cv2.CV_16S)) for each in (fine, coarse))
    fine, coarse = (cv2.resize(each, (width // 4, height // 4), interpolation=cv2.INTER_AREA).ravel() for each in bends)
    strongest = np.argsort(coarse, kind="stable")[-math.ceil(len(coarse) * _STRONGEST) :]
    return float(fine[strongest].sum() / max(coarse[strongest].sum(), 1))


def _contrast(thumbnail: Thumbnail) -> float:
    sample = thumbnail.contrast[::3, ::3].astype(np.int32).ravel()
    return float(np.partition(sample, at := int(len(sample) * (1 - _STRONGEST)))[at])


class Quality:
    def __init__(self) -> None:
        self._usual = self._sharpness = self._flicker = self._shake = self._time = 0.0
        self._faded = self._blank = False
        self.slightly = True  # whether no frame since the last good one has been more than slightly soft
        self._latest: Thumbnail | None = None

    def note(self, time: float, now: Thumbnail, shift: float, still: bool) -> None:
        """For every frame, with how far the camera has moved since the last."""
        weight = min(max(time - self._time, 0) / _MEMORY, 0.1)
        self._shake += weight * (min(shift, 1) - self._shake)
        if still and self._latest:
            apart = cv2.subtract(now.grey[::4, ::4], self._latest.grey[::4, ::4], dtype=cv2.CV_32F)
            swing = max(float(np.abs(apart.mean(axis)).mean()) for axis in (0, 1))
            self._flicker += weight * (min(swing, 4 * _FLICKER) - self._flicker)
        self._time, self._latest = time, now

    def judge(self, frame: Array, now: Thumbnail, table: Thumbnail) -> bool:
        """Whether the frame is as good as this table's usually are."""
        self._sharpness, self._blank = (
            sharpness(frame),
            bool(now.grey[::4, ::4].std() < _FADED * table.grey[::4, ::4].std()),
        )
        self._faded = _contrast(now) < _FADED * _contrast(table)
        good, near = (not self._faded and self._sharpness >= share * self._usual for share in (_SOFT, _SLIGHTLY))
        self.slightly = good or (self.slightly and near)
        return good

    def accept(self, poor: bool) -> None:
        """The frame last judged could be read. If it was `poor`, that is how this camera is from now on."""
        # The usual rises at once and sinks slowly, so that a lens which drifts out of focus is still noticed.
        self._usual = self._sharpness if poor else max(self._sharpness, 0.9 * self._usual + 0.1 * self._sharpness)

    @property
    def faults(self) -> list[str]:
        """Keys of `alerts.CAUSES`, the gravest first."""
        if not self._latest:
            return []
        grey = self._latest.grey[::4, ::4]
        found = {
            "dark": np.quantile(grey, 0.98) < _DARK,
            "glare": (grey >= _BURNT).mean() > _MOST_BURNT,
            "focus": (self._faded or self._sharpness < _SOFT * self._usual) and not self._blank,
            "covered": self._faded and self._blank,
            "shaking": self._shake > _SHAKE,
            "flicker": self._flicker > _FLICKER,
        }
        return [code for code, present in found.items() if present]
