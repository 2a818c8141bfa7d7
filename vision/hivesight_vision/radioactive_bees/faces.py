"""Each cell of the board as seen from above: the colour of its ground, and whether a bee is on it."""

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
APOTHEMS = np.abs(OFFSETS @ cellshape.positions([(1, 0), (0, 1), (-1, 1)]).T).max(2)  # 0.5 on the cell's outline
_MIDDLE = 0.2  # a bee lies within this, and no neighbour reaches it even from the top of a stack
_SAME = 0.11  # contrast within which two pixels are of one colour
MARKED = 0.22  # and beyond which one is surely print
_MOSTLY_GROUND = 0.75  # share of a cell's outer part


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
        plain &= self._votes(slice(None), centres).sum(1) > 0.2
        self.grounds[plain] = centres[plain]
        self._look_between_rings(plain | (self.print_shares < 0.1))
        self.print_shares = (contrast(middles, self.grounds[:, None]) / MARKED * 2 - 1).clip(0, 1).mean(1) * ~plain
        crisp = roughness[:, RADII < _MIDDLE].max(2) > 0.09 * self.grounds.max(1, keepdims=True) + 6
        self.print_shares *= (crisp.mean(1) / 0.15).clip(0, 1)  # a shadow's edge is soft

    def _votes(self, rows: slice, colours: Array) -> Array:
        """For (n, 3) colours, the weight of each outer point of the cells that has that colour, in any light."""
        outer, flat, colours = self._outer[rows], self._flat[rows], colours[:, None]
        light = ((outer * colours).sum(2) / ((colours**2).sum(2) + 1)).clip(0.8, 1.25)
        return (contrast(outer, colours * light[..., None]) < _SAME) * flat / flat.sum(1, keepdims=True)

    def _look_between_rings(self, plain: Array) -> None:
        """Rings may cover more of a cell than its ground does. That is then a colour which plain cells have too."""
        shares = self._votes(slice(None), self.grounds).sum(1)
        known = self.grounds[plain]
        if not len(known):
            return
        settled = self.grounds[~plain & (shares > _MOSTLY_GROUND)]
        under_bees = (contrast(settled, known[:, None]) < 1.5 * _SAME).any(1)
        for row in np.flatnonzero(~plain):
            votes = self._votes(slice(row, row + 1), known)
            scores = votes.sum(1) * np.where(under_bees, 1, 0.4)
            if scores.max() > (0.04 if shares[row] < _MOSTLY_GROUND else 0.4):
                chosen = votes[scores.argmax()]
                self.grounds[row] = chosen @ self._outer[row] / chosen.sum()

    def busy(self) -> Array:
        """Which cells have print well away from their middle, as those with rings do."""
        band = self.rgb[:, (RADII > 0.22) & (RADII < 0.36)][:, ::3]
        return (contrast(band, self.grounds[:, None]) > MARKED).mean(1) > 0.08

    def unmix(self, bees: Array, plain: Array, ring: Array) -> bool:
        """Mends the grounds of bees whose close rings, of colour `ring`, blur into them. Returns whether any were."""
        known = self.grounds[plain][contrast(self.grounds[plain], ring) > MARKED]
        steps, changed = known - ring, False
        for row in bees if len(known) else ():
            shares = ((self._outer[row] - ring) @ steps.T / (steps**2).sum(1)).clip(0, 1.15)[..., None]
            votes = (
                (contrast(self._outer[row, :, None], ring + shares * steps) < _SAME) * (shares[..., 0] > 0.4)
            ).mean(0)
            if votes.max() > 0.15 and contrast(self.grounds[row], known[votes > 0.5 * votes.max()]).min() > 1.5 * _SAME:
                self.grounds[row], changed = known[votes.argmax()], True
        return changed
