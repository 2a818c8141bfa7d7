"""Each cell of the board as seen from above: the colour of its ground, and whether a bee is on it."""

import cv2
import numpy as np

from hivesight.vision import cellshape
from hivesight.vision.arrays import Array
from hivesight.vision.grid import Grid

# All in pitches.
STEP = 1 / 72
_STEPS = np.arange(-40, 41) * STEP
OFFSETS = np.stack(np.meshgrid(_STEPS, _STEPS), -1)
RADII = np.linalg.norm(OFFSETS, axis=2)
APOTHEMS = np.abs(OFFSETS @ cellshape.positions([(1, 0), (0, 1), (-1, 1)]).T).max(2)  # 0.5 on the cell's outline
_MIDDLE = 0.2  # a bee lies within this, and no neighbour reaches it even from the top of a stack
_SAME = 0.11  # contrast within which two pixels are of one colour
MARKED = 0.22  # and beyond which one is surely print


def contrast(rgb: Array, ground: Array) -> Array:
    """How far colours are from a ground's, as a share of its brightness."""
    return np.sqrt((rgb - ground) ** 2 @ np.ones(3, np.float32)) / (np.sqrt(ground**2 @ np.ones(3, np.float32)) + 70)


def _commonest(colours: Array, weights: Array) -> Array:
    """Of each row of (n, k, 3) colours."""
    votes = (contrast(colours[:, None], colours[:, ::4, None]) < _SAME) * weights[:, None]
    chosen = votes[np.arange(len(colours)), votes.sum(2).argmax(1)]
    return (chosen[:, None] @ colours)[:, 0] / chosen.sum(1, keepdims=True)


class Faces:
    def __init__(self, grid: Grid) -> None:
        sharp = grid.sample(grid.centres, OFFSETS[None])
        tall = cv2.GaussianBlur(sharp.reshape(-1, len(_STEPS), 3), (3, 3), 0.6)
        self.rgb = tall.reshape(sharp.shape).astype(np.float32)
        roughness = cv2.morphologyEx(tall, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).reshape(sharp.shape)
        rows, columns = np.argwhere((RADII > 0.26) & (APOTHEMS < 0.45))[::14].T
        self._outer = self.rgb[:, rows, columns]
        self._flat = (1 / (1 + (roughness[:, rows, columns].sum(2) / (0.12 * self._outer.sum(2) + 10)) ** 2)).astype(
            np.float32
        )
        middles = self.rgb[:, RADII < _MIDDLE]
        self.grounds = _commonest(self._outer, self._flat)
        self.print_shares = (contrast(middles, self.grounds[:, None]) > MARKED).mean(1)
        # A plain cell is plainest in its middle, whatever shadows and neighbours do to the rest of it.
        centres = np.median(middles[:, ::5], axis=1)
        busy = (contrast(middles, centres[:, None]) > MARKED * 0.8).mean(1)
        plain = busy < 0.02
        self.print_shares = np.where(plain & (self.shows(centres).diagonal() > 0.2), 0, self.print_shares)
        self.grounds[self.print_shares == 0] = centres[self.print_shares == 0]

    def shows(self, colours: Array) -> Array:
        """For each cell and each of (k, 3) colours, the share of the cell's outer part that has it, in any light."""
        outer, colours = self._outer[:, None], colours.astype(np.float32)[:, None]
        light = ((outer * colours).sum(3) / ((colours**2).sum(2) + 1)).clip(0.75, 1.33)
        alike = contrast(outer, colours * light[..., None]) < _SAME
        return (alike * self._flat[:, None]).sum(2) / self._flat.sum(1, keepdims=True)
