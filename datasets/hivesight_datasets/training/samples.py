"""Generated scenes held ready for cutting samples, and the random changes applied to every sample."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from rich.progress import track

from hivesight_datasets.scene.stage import Truth
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import Pyramid, gain_for

# How the reader's drops err: in tile radii, and as a share of their length.
_DROP_NOISE, _THICKNESS_BIAS, _THICKNESS_NOISE = 0.024, -0.11, 0.15


@dataclass(frozen=True)
class Marks:
    """The truth of a scene's tiles, gaps or decoys, as columns."""

    columns: dict[str, Array]

    @classmethod
    def of(cls, rows: list[Truth]) -> "Marks":
        names = [name for name in (rows[0] if rows else ()) if name not in ("cell", "edges")]
        columns = {name: np.array([row[name] if row[name] is not None else "" for row in rows]) for name in names}
        if rows and "edges" in rows[0]:
            columns["edges"] = np.array([row["edges"] or [""] * 6 for row in rows])
        return cls({"center": np.zeros((0, 2)), "shape": np.zeros((0, 2, 2))} | columns)

    def __getitem__(self, name: str) -> Array:
        return self.columns.get(name, np.zeros(0))

    def __len__(self) -> int:
        return len(self["center"])


@dataclass(frozen=True)
class Scene:
    jpeg: Array  # its bytes: decoded, a thousand scenes would take 0.45 GB
    subject: str
    covered: bool  # whether a hand or a thing lies somewhere over the tiles
    glare: bool
    colourless: bool | None
    tiles: Marks
    gaps: Marks
    decoys: Marks
    mirages: Marks = field(default_factory=lambda: Marks.of([]))  # where the detector sees a tile that is not there

    @property
    def spoiled(self) -> bool:
        return self.covered or self.glare

    def rgb(self) -> Array:
        return np.asarray(cv2.imdecode(self.jpeg, cv2.IMREAD_COLOR_RGB))

    def pyramid(self) -> Pyramid:
        """Most dim scenes are brightened, as the reader does. The rest stand for dim tiles beside something bright."""
        rgb = self.rgb()
        return Pyramid(rgb, gain=gain_for(rgb) if len(self.jpeg) % 4 else 1)


def _as_scene(photo: Truth) -> Truth:
    """The truth of a user's confirmed photo. It lacks what the detectors need, so it has a subject of its own."""
    kind = photo["game"]
    tiles = [
        tile | {"kind": kind, "visible": 1, "covered": 0, "height": 1, "legible": [1] * 7}
        for tile in photo["tiles"]
        if tile.get("edges") or tile.get("piece")
    ]
    return {"subject": f"own {kind}", "tiles": tiles, "gaps": [], "decoys": []}


def load_scenes(folder: Path, subjects: tuple[str, ...]) -> list[Scene]:
    """Those of the given subjects."""
    scenes = []
    for path in track(sorted(folder.glob("*.json")), "Loading scenes"):
        truth = json.loads(path.read_bytes())
        truth = truth if "subject" in truth else _as_scene(truth)
        if truth["subject"] in subjects:
            marks = (Marks.of(truth[name]) for name in ("tiles", "gaps", "decoys"))
            jpeg = np.fromfile(path.with_suffix(".jpg"), np.uint8)
            spoiled = bool(truth.get("covered_by")), truth.get("fault") == "glare"
            scenes.append(Scene(jpeg, truth["subject"], *spoiled, truth.get("colourless"), *marks))
    return scenes


def label_numbers(names: Array, labels: tuple[str, ...]) -> Array:
    """Each name's place among `labels`, or -1."""
    return np.array([labels.index(name) if name in labels else -1 for name in names], np.int64)


def nudged(rng: Generator, centres: Array, shapes: Array, spread: Array | float) -> tuple[Array, Array]:
    """Outlines as an imperfect detector would give them. `spread` is in tile radii, one for all or one each."""
    count = len(centres)
    spread = np.broadcast_to(spread, count)
    shift = rng.normal(size=(count, 2, 1)) * spread[:, None, None]
    bend = np.eye(2) + rng.normal(size=(count, 2, 2)) * spread[:, None, None] * 0.45
    twist = outline.rotations((rng.normal(size=count) * spread * 0.8).clip(-0.35, 0.35))
    zoom = np.exp(rng.normal(size=count) * spread * 0.6)[:, None, None]
    return centres + (shapes @ shift)[..., 0], shapes @ bend @ twist * zoom


def seen_drops(rng: Generator, drops: Array, shapes: Array) -> Array:
    """As the reader's camera gives them, which errs alike for all the tiles of a photo."""
    thickness = np.exp(rng.normal(_THICKNESS_BIAS, _THICKNESS_NOISE))
    return drops * thickness + rng.normal(0, _DROP_NOISE, 2) * outline.radii(shapes)[:, None]


def any_symmetry(rng: Generator, shapes: Array) -> Array:
    """The same hexagons, each turned by some sixths and perhaps mirrored."""
    turned = shapes @ outline.TURNS[rng.integers(6, size=len(shapes))]
    turned[:, :, 1] *= rng.choice([1, -1], (len(shapes), 1))
    return turned


def _shade(rng: Generator, crop: Array) -> None:
    """Lay the edge of a shadow across the crop."""
    angle, ramp = rng.uniform(0, 2 * np.pi), np.linspace(-1, 1, len(crop), dtype=np.float32)
    beyond = ramp[:, None] * np.cos(angle) + ramp * np.sin(angle) + rng.uniform(-0.6, 0.6)
    lost = (beyond * rng.uniform(2, 10)).clip(0, 1) * rng.uniform(0.2, 0.75)
    crop[:] = crop * (1 - lost[..., None])


def relit(rng: Generator, crops: Array, strength: float, blur: float, shadows: float = 0.04) -> Array:
    """Change each crop's colour, exposure and sharpness in place.

    `blur` is the greatest sigma in pixels, and `shadows` the share of crops that a shadow's edge crosses.
    """
    count = len(crops)
    vividness = np.exp(rng.normal(0, 0.25 * strength, (count, 1, 1)))
    gains = np.exp(rng.normal(0, 0.07 * strength, (count, 3, 1)) + rng.normal(-0.05, 0.2 * strength, (count, 1, 1)))
    gains *= np.exp(rng.normal(0, 0.09, (count, 1, 1)) * np.array([[1], [0], [-1]]))  # from a lamp to a north window
    mixing = (np.eye(3) * vividness + (1 - vividness) / 3 + rng.normal(0, 0.025 * strength, (count, 3, 3))) * gains
    haze = rng.normal(0, 0.07 * strength, (count, 1))
    curves = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.22 * strength, (count, 1))) * (1 - haze) + haze
    sigmas = rng.uniform(-2, 1, count) * blur
    for row in np.flatnonzero(rng.random(count) < shadows):
        _shade(rng, crops[row])
    for crop, matrix, curve, sigma in zip(crops, mixing, (curves.clip(0, 1) * 255).astype("u1"), sigmas, strict=True):
        cv2.LUT(cv2.transform(crop, matrix), curve, crop)
        if sigma > 0.3:
            cv2.GaussianBlur(crop, (0, 0), sigma, crop)
    return crops
