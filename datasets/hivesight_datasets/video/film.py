"""Films a script: a still camera, hands that come from their seats, drifting exposure, noise and a knock."""

import cmath
import json
import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art.editions import HiveEdition, HoneycombsEdition
from hivesight_datasets.art.glyph import Colour, hsv
from hivesight_datasets.scene import paint, photos, prints, table
from hivesight_datasets.scene.solids import Light, Solids
from hivesight_datasets.scene.stage import Props
from hivesight_datasets.video.scripts import Script, Tiles, Truth
from hivesight_vision.arrays import Array

RATE = 15
_REACH, _DWELL = 5, 4  # frames for a hand to come or go, and at its goal


def _draw_hand(frame: Array, tip: complex, way: complex, unit: float, skin: Colour) -> None:
    """An arm that runs from the fingertips towards `way`, with its shadow."""
    limbs = [((3.2, finger * 0.7), (abs(finger) * 0.45 - 0.5, finger * 0.8), 0.72) for finger in (-1.5, -0.5, 0.5, 1.5)]
    limbs += [((4.6, 1), (2.4, 2.5), 0.85), ((3.2, 0), (4.6, 0), 3), ((5, 0), (80, 0), 2.4)]
    mask = np.zeros(frame.shape[:2], np.uint8)
    for start, end, width in limbs:
        ends = (tip + complex(*point) * way * unit for point in (start, end))
        first, last = ((round(point.real), round(point.imag)) for point in ends)
        cv2.line(mask, first, last, 255, round(width * unit))
    shadow = cv2.warpAffine(mask, np.array([[1, 0, unit * 0.5], [0, 1, unit * 0.4]]), mask.shape[::-1])
    cv2.copyTo(cv2.convertScaleAbs(frame, alpha=0.65), shadow, frame)
    cv2.add(cv2.subtract(frame, frame, frame, mask), np.array(skin[::-1], float), frame, mask)


class Film:
    def __init__(
        self, rng: Random, script: Script, edition: HoneycombsEdition | HiveEdition, props: Props, size: tuple[int, int]
    ) -> None:
        self._rng, self._script, self._edition, self.size = rng, script, edition, size
        everywhere = [tile for visit in script.visits for tile in visit.tiles.values()]
        camera = photos.framing(everywhere, size, rng.uniform(5, 35), 0.96, rng.uniform(1, 1.4))
        if camera.radius > size[1] / 11:  # a short game is not filmed any closer than a long one
            camera = replace(camera, radius=size[1] / 11, distance=camera.distance * camera.radius * 11 / size[1])
        self._camera, self._px = camera, int(camera.radius * prints.SPAN * 1.15)
        self._table = table.lay_table(rng, camera, props.library, props.backgrounds, 0)[0]
        self._solids = Solids(camera, edition.mould, Light.any(rng, 0.3), self._px)
        self._light = np.exp(paint.clouds(rng, self._table.shape, 3) * 0.08) * 0.9
        self._faces: dict[object, prints.Print] = {}
        self._knock: Array = np.eye(3)[:2]
        self._moves: list[Truth] = []

    @property
    def truth(self) -> Truth:
        """Whole once `frames` has run out."""
        return self._script.truth | {"moves": self._moves}

    def still(self, tiles: Tiles) -> Array:
        for key in tiles.keys() - self._faces.keys():
            tile, edition, rng = tiles[key], self._edition, Random(str(key))
            if isinstance(edition, HiveEdition):
                prints.hive(face := prints.Print(self._px, edition.plastic[str(tile.piece)[0]], {}), rng, tile, edition)
            else:
                prints.honeycombs(face := prints.Print(self._px, edition.plastic, {}), rng, tile, edition)
            self._faces[key] = face
        canvas = self._table.copy()
        self._solids.draw(canvas, self._rng, list(tiles.values()), [self._faces[key] for key in tiles])
        paint.scale(canvas, self._light)
        still = cv2.cvtColor(cv2.convertScaleAbs(canvas), cv2.COLOR_RGB2BGR)
        return cv2.warpAffine(still, self._knock, self.size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)

    def _scenes(self) -> Iterator[Array]:
        rng, script, count = self._rng, self._script, 0
        players, first_seat = script.truth["players"], rng.choice([0, 0, 1, 2, 3]) * math.pi / 2
        if script.truth.get("dealt"):  # combs lie side by side, so their players sit left and right
            first_seat = math.pi / 2
        apart = rng.choice([math.tau / players, math.pi / 2]) if players == 3 else math.tau / players
        skins = [hsv(rng.uniform(10, 28), rng.uniform(0.25, 0.6), rng.uniform(0.4, 0.95)) for _ in range(players)]
        still, waiting = self.still(script.first), list[Truth]()
        yield from [still] * (count := RATE)
        for visit in script.visits:
            way = cmath.rect(1, math.pi / 2 + first_seat + visit.player * apart + rng.gauss(0, 0.12))
            goal = complex(*self._camera.project(np.array([[visit.at.x, visit.at.y]]))[0])
            dwell = _DWELL + rng.choice([0, 0, 2, 12])
            for step in range(-_REACH, dwell + _REACH):
                if step == dwell // 2:
                    if visit.knock:
                        turn = cv2.getRotationMatrix2D(np.divide(self.size, 2).tolist(), rng.uniform(-4, 4), 1)
                        shift = paint.numpy_rng(rng).uniform(-0.5, 0.5, (2, 1)) * self._camera.radius
                        self._knock = turn + shift * (0, 0, 1)
                    still = self.still(visit.tiles)
                away = (max(-step, step - dwell + 1, 0) / _REACH) ** 1.5 * self.size[0] * 0.6 - self._camera.radius
                _draw_hand(frame := still.copy(), goal + way * away, way, self._camera.radius, skins[visit.player])
                yield frame
            count += dwell + 2 * _REACH
            waiting += visit.moves
            if not visit.hurried or visit is script.visits[-1]:
                self._moves += [move | {"clear_at": round(count / RATE, 2)} for move in waiting]
                yield from [still] * (pause := rng.randint(RATE, RATE + 8))
                count, waiting = count + pause, []

    def frames(self) -> Iterator[Array]:
        """BGR, at `RATE` a second."""
        noise = paint.numpy_rng(self._rng).integers(0, 7, (self.size[1] + 16, self.size[0], 3), np.uint8)
        for number, scene in enumerate(self._scenes()):
            gain = 1 + 0.12 * math.sin(number / RATE / 3.1)
            yield cv2.addWeighted(scene, gain, noise[number * 7 % 16 :][: self.size[1]], 1, -3)

    def save(self, path: Path) -> None:
        """As MP4, beside its truth as JSON."""
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), RATE, self.size)
        for frame in self.frames():
            writer.write(frame)
        writer.release()
        path.with_suffix(".json").write_text(json.dumps(self.truth), encoding="utf-8")
