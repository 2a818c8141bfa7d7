"""Films the script of a game of tiles, from a still camera that is knocked once."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import cv2
import numpy as np

from hivesight_datasets.art.editions import HiveEdition, HoneycombsEdition
from hivesight_datasets.scene import paint, photos, prints, table
from hivesight_datasets.scene.solids import Light, Solids
from hivesight_datasets.scene.stage import Props
from hivesight_datasets.video.footage import RATE, Footage, Shot, Truth, seats_round
from hivesight_datasets.video.scripts import Script, Tiles
from hivesight_vision.arrays import Array

__all__ = ["RATE", "Film"]


class Film:
    def __init__(
        self, rng: Random, script: Script, edition: HoneycombsEdition | HiveEdition, props: Props, size: tuple[int, int]
    ) -> None:
        self._rng, self._script, self._edition, self.size = rng, script, edition, size
        everywhere = list({tile for visit in script.visits for tile in visit.tiles.values()})
        camera = photos.framing(everywhere, size, rng.uniform(5, 35), 0.96, rng.uniform(1, 1.4))
        if camera.radius > size[1] / 11:  # a short game is not filmed any closer than a long one
            camera = replace(camera, radius=size[1] / 11, distance=camera.distance * camera.radius * 11 / size[1])
        self._camera, self._px = camera, int(camera.radius * prints.SPAN * 1.15)
        self._table = table.lay_table(rng, camera, props.library, props.backgrounds, 0)[0]
        self._solids = Solids(camera, edition.mould, Light.any(rng, 0.3), self._px)
        self._light = np.exp(paint.clouds(rng, self._table.shape, 3) * 0.08) * 0.9
        self._faces: dict[object, prints.Print] = {}
        self._knock: Array = np.eye(3)[:2]
        seats = script.seats or seats_round(rng, script.truth["players"])
        self._footage = Footage(rng, self.still(script.first), self._shots(), seats, camera.radius)

    @property
    def truth(self) -> Truth:
        """Whole once `frames` has run out."""
        return self._script.truth | {"moves": self._footage.moves}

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

    def _shots(self) -> Iterator[Shot]:
        rng, before = self._rng, self._script.first
        for visit in self._script.visits:
            if visit.knock:
                turn = cv2.getRotationMatrix2D(np.divide(self.size, 2).tolist(), rng.uniform(-4, 4), 1)
                self._knock = turn + paint.numpy_rng(rng).uniform(-0.5, 0.5, (2, 1)) * self._camera.radius * (0, 0, 1)
            goal = complex(*self._knock @ (*self._camera.project(np.array([[visit.at.x, visit.at.y]]))[0], 1))
            was, stays = (visit.at in tiles.values() for tiles in (before, visit.tiles))
            hurried, before = visit.hurried and visit is not self._script.visits[-1], visit.tiles
            yield Shot(visit.player, goal, self.still(before), visit.moves, hurried, stays > was, was > stays)

    def frames(self, every: int = 1) -> Iterator[Array]:
        """BGR, at `RATE` a second, of which only one in `every` is drawn."""
        return self._footage.frames(every)

    def save(self, path: Path) -> None:
        """As MP4, beside its truth as JSON."""
        self._footage.save(path, self._script.truth)
