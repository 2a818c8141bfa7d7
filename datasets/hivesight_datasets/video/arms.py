"""Draws a player's arm over a picture: fingers, a sleeve, a soft shadow, and whatever it holds."""

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art.glyph import Colour, hsv
from hivesight_vision.arrays import Array

# Lengths are in tile radii. A point is how far it lies back from the fingertips, plus i times how far to the side.
Limb = tuple[complex, complex, float, float]  # its two ends, and its width at each
_ELBOW = 80
_GRAIN = 3  # pixels of the picture to one of the shadow's


@dataclass(frozen=True)
class Arm:
    skin: Colour
    sleeve: Colour
    cuff: float  # where the sleeve begins
    thumb: int  # on which side
    shadow: complex  # how far it falls from the arm, in the picture
    shade: float

    @classmethod
    def any(cls, rng: Random, shadow: complex) -> "Arm":
        skin = hsv(rng.uniform(10, 28), rng.uniform(0.25, 0.6), rng.uniform(0.35, 0.95))
        sleeve = hsv(rng.uniform(0, 360), rng.choice([0, 0.3, 0.7]), rng.uniform(0.08, 0.9))
        return cls(skin, sleeve, rng.choice([5.8, 7, 10, 14]), rng.choice([1, 1, -1]), shadow, rng.uniform(0.2, 0.45))

    def _hand(self, pinching: bool) -> list[Limb]:
        limbs: list[Limb] = [(3.2, 4.6, 2.9, 2.4), (4.6, _ELBOW / 4, 1.9, 2.8)]
        for finger in (-1.5, -0.5, 0.5, 1.5):
            knuckle, spread = 3 + finger * 0.7j, 0.45 if pinching else 0.95
            joint = 1.3 + abs(finger) * 0.2 + finger * 0.85j
            limbs += [
                (knuckle, joint, 0.74, 0.66),
                (joint, abs(finger) * 0.45 - 0.3 + finger * spread * 1j, 0.66, 0.52),
            ]
        side = self.thumb * 1j
        return [
            *limbs,
            (4.4 + side, 2.9 + 2.2 * side, 1.1, 0.8),
            (2.9 + 2.2 * side, 1.5 + (2.8 - 1.3 * pinching) * side, 0.8, 0.6),
        ]

    def draw(self, frame: Array, tip: complex, way: complex, unit: float, held: Array | None = None) -> None:
        """The arm runs from its fingertips towards `way`. `held` is a square BGR picture of a tile between them."""
        hand, sleeve = self._hand(held is not None), [(complex(self.cuff + 1.3), complex(_ELBOW), 2.9, 5.0)]
        shadow = np.full((frame.shape[0] // _GRAIN, frame.shape[1] // _GRAIN, 3), 255, np.uint8)
        dark = (round(255 * (1 - self.shade)),) * 3
        _fill(shadow, hand + sleeve, (tip + self.shadow * unit) / _GRAIN, way * unit / _GRAIN, dark)
        shadow = cv2.blur(shadow, (max(round(unit / _GRAIN * 0.7), 1),) * 2)
        cv2.multiply(frame, cv2.resize(shadow, frame.shape[1::-1]), frame, 1 / 255)
        if held is not None:
            _paste(frame, held, tip - 0.3 * way * unit)
        for limbs, colour in ((hand, self.skin), (sleeve, self.sleeve)):
            # Narrower and lighter layers make a limb look round.
            for share, light in ((1, 0.72), (0.8, 0.88), (0.45, 1)):
                layer = [(start, end, first * share, last * share) for start, end, first, last in limbs]
                _fill(frame, layer, tip, way * unit, tuple(part * light for part in colour[::-1]))


def _pixels(*points: complex) -> Array:
    return np.array([(point.real, point.imag) for point in points]).round().astype(np.int32)


def _fill(canvas: Array, limbs: list[Limb], tip: complex, step: complex, colour: tuple[float, ...]) -> None:
    for start, end, first, last in limbs:
        across = (end - start) / abs(end - start) * 0.5j
        corners = start + across * first, end + across * last, end - across * last, start - across * first
        cv2.fillConvexPoly(canvas, _pixels(*(tip + corner * step for corner in corners)), colour)
        for point, width in ((start, first), (end, last)):
            cv2.circle(
                canvas, _pixels(tip + point * step)[0].tolist(), round(width / 2 * abs(step)), colour, cv2.FILLED
            )


def _paste(frame: Array, tile: Array, at: complex) -> None:
    radius = len(tile) / 2
    place = np.array([[1, 0, at.real - radius], [0, 1, at.imag - radius]])
    outline = _pixels(
        *(at + radius * 0.95 * complex(math.cos(k * math.pi / 3), math.sin(k * math.pi / 3)) for k in range(6))
    )
    mask = cv2.fillConvexPoly(np.zeros(frame.shape[:2], np.uint8), outline, 255)
    cv2.copyTo(cv2.warpAffine(tile, place, frame.shape[1::-1], flags=cv2.INTER_NEAREST), mask, frame)
