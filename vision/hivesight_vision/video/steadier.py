"""Holds the picture still against the table, however the camera shakes or is knocked."""

import cv2
import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.video.thumbnail import EVEN, Thumbnail

_MOST_CORNERS, _FEWEST_CORNERS = 48, 4
_AGREEING = 0.25  # share of the corners that must move as one: an arm may hide the rest
_UNMOVED = 0.12  # pixels of a thumbnail, within which a fit only follows the noise
_MOST_ZOOM = 0.2
_AROUND = 7, 7
_ASTRAY = 0.3  # share of the detail round a corner that differs when it is a third of a pixel out of place
AT_REST: Array = np.eye(3)[:2]


def _tracked(thumbnail: Thumbnail) -> Array:
    """Coarser than `detail`, so that a knock of several pixels is still caught."""
    return cv2.addWeighted(thumbnail.grey, 2, cv2.blur(thumbnail.grey, (15, 15)), -2, 128)


def _corners(tracked: Array) -> Array:
    corners = cv2.goodFeaturesToTrack(tracked, _MOST_CORNERS, 0.02, 6)
    return np.zeros((0, 1, 2), np.float32) if corners is None else corners


class Steadier:
    def __init__(self, table: Thumbnail) -> None:
        self.pose = AT_REST  # 2x3, from the table's pixels to the latest thumbnail's
        self.settle(table, anew=True)

    def settle(self, table: Thumbnail, anew: bool) -> None:
        """The table is now remembered in the latest thumbnail's pixels. With `anew`, its corners may have changed."""
        self.pose, self._table, self._tracked = AT_REST, table, _tracked(table)
        self._leeway = cv2.blur(cv2.convertScaleAbs(table.detail, None, _ASTRAY, -_ASTRAY * EVEN), _AROUND)
        if anew:
            self._corners = _corners(self._tracked)

    def held(self, thumbnail: Thumbnail) -> Thumbnail:
        """As it would be had the camera not moved, going by the last fit."""
        return thumbnail if self.pose is AT_REST else thumbnail.moved(self.pose)

    def _fit(self, before: Array, corners: Array, tracked: Array) -> Array | None:
        if len(corners) < _FEWEST_CORNERS:
            return None
        now = cv2.calcOpticalFlowPyrLK(
            before, tracked, corners, cv2.transform(corners, self.pose), winSize=(11, 11), maxLevel=2,
            criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03), flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )[0]  # fmt: skip
        pose, agreeing = cv2.estimateAffinePartial2D(corners, now, ransacReprojThreshold=0.7, maxIters=100)
        return None if pose is None or agreeing.sum() < max(_AGREEING * len(now), _FEWEST_CORNERS) else pose

    def refit(self, thumbnail: Thumbnail, held: Thumbnail, last: Thumbnail) -> float:
        """Find where the camera is now, if it is out of place all over when `held`. Returns how far it has moved.

        Where the table's corners have gone with its tiles, it goes by the `last` frame, as that was held.
        """
        (x, y), misfit = self._corners[:, 0].astype(int).T, cv2.absdiff(held.detail, self._table.detail)
        if len(x) < _FEWEST_CORNERS or (cv2.blur(misfit, _AROUND)[y, x] > self._leeway[y, x]).mean() < _AGREEING:
            return 0
        if (pose := self._fit(self._tracked, self._corners, tracked := _tracked(thumbnail))) is None:
            pose = self._fit(before := _tracked(last), _corners(before), tracked)
        if pose is None:
            return 0
        shift = float(np.abs(cv2.transform(self._corners, pose - self.pose)).max())
        if shift < _UNMOVED or abs(np.hypot(*pose[0, :2]) - 1) > _MOST_ZOOM:
            return 0
        if cv2.norm(thumbnail.moved(pose).detail, self._table.detail, cv2.NORM_L1) >= misfit.sum():
            return 0
        self.pose = pose
        return shift
