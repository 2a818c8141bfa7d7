"""Films any table from its still pictures, with hands from their seats, drifting exposure and noise."""

import cmath
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from hivesight_datasets.scene import paint
from hivesight_datasets.video.arms import Arm
from hivesight_vision.arrays import Array

Truth = dict[str, Any]
RATE = 15
_REACH, _DWELL = 5, 4  # frames for a hand to come or go, and at its goal


@dataclass(frozen=True)
class Shot:
    """One visit of a hand."""

    player: int
    goal: complex  # the pixel that it goes to, as x + iy
    after: Array  # the table once it has left, as BGR
    moves: list[Truth] = field(default_factory=list)  # each gets `clear_at`, when the table is next seen with no hand
    hurried: bool = False  # the next hand comes at once
    brings: bool = False  # the tile that will lie at the goal
    takes: bool = False  # the tile that lay there


def seats_round(rng: Random, players: int) -> list[float]:
    """Each player's bearing, in radians clockwise from the picture's right."""
    first = rng.choice([1, 1, 2, 3, 4]) * math.pi / 2
    apart = rng.choice([math.tau / players, math.pi / 2]) if players == 3 else math.tau / players
    return [first + player * apart for player in range(players)]


class Footage:
    """It is played once. `unit` is the pixels in about 2 cm, which is a tile's radius."""

    def __init__(self, rng: Random, first: Array, shots: Iterable[Shot], seats: Sequence[float], unit: float) -> None:
        self._rng, self._first, self._shots, self._seats, self._unit = rng, first, shots, seats, unit
        self.moves: list[Truth] = []  # whole once `frames` has run out

    def _with_arm(self, still: Array, arm: Arm, tip: complex, way: complex, held: Array | None) -> Array:
        arm.draw(frame := still.copy(), tip, way, self._unit, held)
        return frame

    def _scenes(self) -> Iterator[Callable[[], Array]]:
        rng, still, waiting = self._rng, self._first, list[Truth]()
        shadow = cmath.rect(rng.uniform(0.4, 1.4), rng.uniform(0, math.tau))
        arms, side = [Arm.any(rng, shadow) for _ in self._seats], (round(2 * self._unit),) * 2
        yield from [still.view] * (count := RATE)
        for shot in self._shots:
            way, dwell = (
                cmath.rect(1, self._seats[shot.player] + rng.gauss(0, 0.12)),
                _DWELL + rng.choice([0, 0, 2, 12]),
            )
            goal = shot.goal.real, shot.goal.imag
            brought = cv2.getRectSubPix(shot.after, side, goal) if shot.brings else None
            taken = cv2.getRectSubPix(still, side, goal) if shot.takes else None
            for step in range(-_REACH, dwell + _REACH):
                still, held = (still, brought) if step < dwell // 2 else (shot.after, taken)
                away = (max(-step, step - dwell + 1, 0) / _REACH) ** 1.5 * still.shape[1] * 0.6 - self._unit
                tremble = complex(rng.gauss(0, 0.03), rng.gauss(0, 0.03)) * self._unit
                yield partial(self._with_arm, still, arms[shot.player], shot.goal + way * away + tremble, way, held)
            count, waiting = count + dwell + 2 * _REACH, waiting + shot.moves
            if not shot.hurried:
                self.moves += [move | {"clear_at": round(count / RATE, 2)} for move in waiting]
                yield from [still.view] * (pause := rng.randint(RATE, RATE + 8))
                count, waiting = count + pause, []

    def frames(self, every: int = 1) -> Iterator[Array]:
        """BGR, at `RATE` a second, of which only one in `every` is drawn."""
        height, width = self._first.shape[:2]
        noise = paint.numpy_rng(self._rng).integers(0, 7, (height + 16, width, 3), np.uint8)
        for number, scene in enumerate(self._scenes()):
            if number % every == 0:
                gain = 1 + 0.12 * math.sin(number / RATE / 3.1)
                yield cv2.addWeighted(scene(), gain, noise[number * 7 % 16 :][:height], 1, -3)

    def save(self, path: Path, truth: Truth) -> None:
        """As MP4, beside its truth and moves as JSON."""
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), RATE, self._first.shape[1::-1])
        for frame in self.frames():
            writer.write(frame)
        writer.release()
        path.with_suffix(".json").write_text(json.dumps(truth | {"moves": self.moves}), encoding="utf-8")
