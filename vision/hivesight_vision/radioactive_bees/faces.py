"""Each cell of the board as seen from above: the colour of its ground, and how much print is on it."""

import cv2
import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.printed import cellshape
from hivesight_vision.printed.grid import Grid

# All in pitches.
STEP = 1 / 72
_STEPS = np.arange(-40, 41) * STEP
OFFSETS = np.stack(np.meshgrid(_STEPS, _STEPS), -1)
RADII = np.linalg.norm(OFFSETS, axis=2)
_MIDDLE = 0.2  # a bee lies within this, and no neighbour reaches it even from the top of a stack
_SAME = 0.11  # contrast within which two pixels are of one colour
MARKED = 0.22  # and beyond which one is surely print
_BLACK = 70  # added before dividing by a ground's brightness, so that noise on a dark tile is no contrast
SMOOTHING = 0.6  # steps, against a JPEG's noise
_OUTER = (RADII > 0.26) & (cellshape.apothems(OFFSETS) < 0.45)  # beyond the bee, and within the tile's outline
_RING_BAND = (RADII > 0.22) & (RADII < 0.36)
_ROUGH, _ROUGH_NOISE = 0.12, 10  # a share of a point's brightness, and levels: a point so uneven counts half
_CRISP, _CRISP_NOISE, _CRISP_SHARE = 0.09, 6, 0.15  # likewise for print, and how much of a bee's middle is so crisp
_LIGHT = 0.8, 1.25  # how far one colour's brightness may differ between nearby cells
# A plain cell has hardly a speck of print in its middle, and some of its outer part is of the middle's colour.
_SPECK, _HARDLY_ANY, _SOME = 0.8 * MARKED, 0.02, 0.2
_RINGED = 0.08  # share of the band with print in it


def contrast(rgb: Array, ground: Array) -> Array:
    """How far colours are from a ground's, as a share of its brightness."""
    return np.sqrt((rgb - ground) ** 2 @ np.ones(3, np.float32)) / (
        np.sqrt(ground**2 @ np.ones(3, np.float32)) + _BLACK
    )


def _commonest(colours: Array, weights: Array) -> Array:
    """Of each row of (n, k, 3) colours."""
    votes = (contrast(colours[:, None], colours[:, ::4, None]) < _SAME) * weights[:, None]
    chosen = votes[np.arange(len(colours)), votes.sum(2).argmax(1)]
    return (chosen[:, None] @ colours)[:, 0] / chosen.sum(1, keepdims=True)


def _share_of(colours: Array, points: Array, weights: Array) -> Array:
    """For (n, 3) colours, the share of (n, k, 3) points that have that colour, in any light."""
    colours = colours[:, None]
    light = ((points * colours).sum(2) / ((colours**2).sum(2) + 1)).clip(*_LIGHT)
    return np.average(contrast(points, colours * light[..., None]) < _SAME, axis=1, weights=weights)


class Faces:
    def __init__(self, grid: Grid) -> None:
        sharp = grid.sample(grid.centres, OFFSETS[None])
        tall = cv2.GaussianBlur(sharp.reshape(-1, len(_STEPS), 3), (3, 3), SMOOTHING)
        self.rgb = tall.reshape(sharp.shape).astype(np.float32)
        roughness = cv2.morphologyEx(tall, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).reshape(sharp.shape)
        rows, columns = np.argwhere(_OUTER)[::14].T
        outer = self.rgb[:, rows, columns]
        uneven = roughness[:, rows, columns].sum(2) / (_ROUGH * outer.sum(2) + _ROUGH_NOISE)
        flat = (1 / (1 + uneven**2)).astype(np.float32)
        middles = self.rgb[:, RADII < _MIDDLE]
        self.grounds = _commonest(outer, flat)
        # A plain cell is plainest in its middle, whatever shadows and neighbours do to the rest of it.
        centres = np.median(middles[:, ::5], axis=1)
        plain = (contrast(middles, centres[:, None]) > _SPECK).mean(1) < _HARDLY_ANY
        plain &= _share_of(centres, outer, flat) > _SOME
        self.grounds[plain] = centres[plain]
        self.print_shares = (contrast(middles, self.grounds[:, None]) / MARKED * 2 - 1).clip(0, 1).mean(1) * ~plain
        crisp = roughness[:, RADII < _MIDDLE].max(2) > _CRISP * self.grounds.max(1, keepdims=True) + _CRISP_NOISE
        self.print_shares *= (crisp.mean(1) / _CRISP_SHARE).clip(0, 1)  # a shadow's edge is soft

    def busy(self) -> Array:
        """Which cells have print well away from their middle, as those with rings do."""
        band = self.rgb[:, _RING_BAND][:, ::3]
        return (contrast(band, self.grounds[:, None]) > MARKED).mean(1) > _RINGED
