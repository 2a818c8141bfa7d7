"""Cuts straightened crops out of a photo. Training cuts its samples with the same code."""

from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hivesight_platform import halved, warp
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline

if TYPE_CHECKING:
    from hivesight_models.runtime import Model


class Window(NamedTuple):
    px: int
    span: float  # tile radii across


FACE = Window(64, 3.2)  # a tile with its sides and the near part of its neighbours
PIECE = Window(64, 2.15)  # with the rim, which stays dark when glare turns a black top grey
SYMBOL = Window(32, 0.74)
KEPT_SYMBOL = Window(48, 0.86)  # as learned sets store one, wider and sharper than any model has needed
SYMBOL_INSET = 0.56  # between the least and the greatest inset that training draws
OUTSIDE = 118  # the grey that lies beyond the photo's edge
# Bilinear sampling skips too many pixels past this step, so such a crop comes from a halved copy.
_LONGEST_STEP = 1.5
_DIM, _WELL_LIT, _MOST_GAIN = 140, 200, 8  # greys of a photo's highlights, and how far it is brightened


def gain_for(pixels: Array) -> float:
    """What brings a dim photo to the usual brightness, at which the models see more of it."""
    sparse = len(pixels) // 64 + 1
    highlights = float(np.percentile(pixels[::sparse, ::sparse].max(2), 99))
    return _WELL_LIT / max(highlights, _WELL_LIT / _MOST_GAIN) if highlights < _DIM else 1


class Pyramid:
    """A picture and its halvings, addressed in the pixels of the full-size photo, and brightened by `gain`."""

    def __init__(self, rgb: Array, size: tuple[int, int] | None = None, gain: float = 1) -> None:
        self.size, self.gain = size or (rgb.shape[1], rgb.shape[0]), gain
        if gain != 1:
            rgb = (np.arange(256) * gain).round().clip(max=255).astype(np.uint8)[rgb]
        self.scale = rgb.shape[1] / self.size[0]
        self._levels, self._growing = [rgb], Lock()

    def level(self, halvings: int) -> Array:
        with self._growing:
            while len(self._levels) <= halvings:
                last = self._levels[-1]
                self._levels.append(halved(last) if min(last.shape[:2]) > 1 else last)
        return self._levels[halvings]

    def warp(self, centres: Array, steps: Array, size: tuple[int, int]) -> Array:
        """(n, height, width, 3) views. `steps` (n, 2, 2) takes a view's pixel offsets to the photo's."""
        halvings = np.ceil(np.log2(outline.radii(steps) * self.scale / _LONGEST_STEP)).clip(0).astype(int)
        scales = self.scale / 2.0**halvings
        linear = steps * scales[:, None, None]
        shift = (centres + 0.5) * scales[:, None] - 0.5 - linear @ ((np.array(size) - 1) / 2)
        views = np.empty((len(centres), size[1], size[0], 3), np.uint8)
        self.level(halvings.max(initial=0))
        warp(self._levels, halvings, np.dstack([linear, shift]), views, OUTSIDE)
        return views

    def cut(self, centres: Array, shapes: Array, window: Window) -> Array:
        return self.warp(centres, shapes * (window.span / window.px), (window.px, window.px))

    def show(self, model: "Model", centres: Array, shapes: Array, window: Window) -> dict[str, Array]:
        """What a model makes of these crops."""
        return model.in_batches(len(centres), lambda rows: self.cut(centres[rows], shapes[rows], window))


def edge_frames(centres: Array, shapes: Array) -> tuple[Array, Array]:
    """Centres (6n, 2) and shapes (6n, 2, 2) of each tile's six symbols, turned so that their side is at the top."""
    turned = shapes[:, None] @ outline.rotations(np.arange(6) * np.pi / 3 + np.pi / 2)
    return outline.to_photo(centres, shapes, outline.SIDES * SYMBOL_INSET).reshape(-1, 2), turned.reshape(-1, 2, 2)
