"""The second look at one straightened outline: what lies there, its exact outline, and whether anything hides it."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from torch import Tensor, nn

from hivesight_datasets.scene.closeups import SUBJECTS
from hivesight_datasets.training.layers import (
    Conv,
    Head,
    Residual,
    masked_binary_entropy,
    masked_cross_entropy,
    plain_and_standardised,
)
from hivesight_datasets.training.samples import Marks, Scene, any_symmetry, label_numbers, nudged, relit
from hivesight_datasets.training.task import Samples, Task
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import FACE
from hivesight_vision.tiles import detect
from hivesight_vision.tiles.detections import FACE_DOWN, KINDS


class FaceNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(Conv(6, 16, 2), Conv(16, 32, 2), Conv(32, 32), Conv(32, 64, 2), Residual(64)),
            *(Conv(64, 96, 2), Conv(96, 96), Conv(96, 48, size=1), nn.Flatten(), nn.Linear(48 * 16, 160), nn.ReLU()),
        )
        self.head = Head(160, len(KINDS) + 10)
        self.head_glare = Head(160, 1)

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        features = self.body(plain_and_standardised(pixels))
        y = self.head(features)
        return y[:, 10:], y[:, :6] * 0.1, y[:, 6], self.head_glare(features)[:, 0], y[:, 7:10]


def with_mirages(scene: Scene) -> Scene:
    """The bundled detector's own mistakes are the negatives that this model will meet."""
    radius = float(np.median(outline.radii(scene.tiles["shape"]))) if len(scene.tiles) else 36
    (seen,) = detect.scans(scene.pyramid(), [radius / 16])
    false = seen[~seen.any_near(scene.tiles["center"], 0.65)]
    return replace(scene, mirages=Marks({"center": false.centres, "shape": false.shapes}))


def _tiles(rng: Generator, scene: Scene) -> Samples:
    tiles = scene.tiles
    shown = np.flatnonzero(tiles["visible"] > 0.2)
    rare = (tiles["covered"][shown] > 0.05) | (tiles["height"][shown] > 1) | (tiles["visible"][shown] < 0.8)
    rare |= (tiles["glared"][shown] > 0.1) | (tiles["kind"][shown] == "face-down")
    picks = shown[np.argsort(rng.random(len(shown)) - 0.3 * rare)[:4]]
    true_centres, true_shapes = tiles["center"][picks], any_symmetry(rng, tiles["shape"][picks])
    centres, shapes = nudged(rng, true_centres, true_shapes, rng.choice([0.03, 0.07, 0.15], len(picks)))
    back = np.linalg.inv(shapes)
    fix = np.dstack([back @ true_shapes - np.eye(2), back @ (true_centres - centres)[..., None]])
    covered, glared = tiles["covered"][picks], tiles["glared"][picks]
    # A tile whose print is washed out looks as one does that lies face down, and is a tile all the same.
    blank = (tiles["legible"][picks].reshape(len(picks), -1 if len(picks) else 1)[:, :6].max(1) < 0.2) & (glared > 0.3)
    return {
        "centres": centres,
        "shapes": shapes,
        "kind": np.where(blank, FACE_DOWN, label_numbers(tiles["kind"][picks], KINDS)),
        "fix": fix.reshape(-1, 6),
        "covered": np.select([(covered > 0.06) | (glared > 0.3), covered + glared < 0.01], [1, 0], -1),
        "glare": np.select([glared > 0.15, glared < 0.01], [1, 0], -1),
        "height": tiles["height"][picks].clip(max=3).astype(np.int64) - 1,
    }


def _empty_places(rng: Generator, scene: Scene, side: int) -> Samples:
    """Outlines with no tile in them: empty cells, decoys, anywhere at all, and tiles at a wrong size or place."""
    gaps, decoys, tiles = scene.gaps, scene.decoys, scene.tiles
    centres, shapes, covered = [], [], []

    def add(centre: Array, shape: Array, cover: int = -1) -> None:
        if np.abs(centre - side / 2).max() < side / 2 + 15:
            centres.append(centre)
            shapes.append(shape)
            covered.append(cover)

    for gap in np.argsort(rng.random(len(gaps)) - 0.3 * (gaps["covered"] > 0.3))[:2]:
        share, centre, shape = gaps["covered"][gap], gaps["center"][gap], gaps["shape"][gap]
        # What lies flat beside the tiles cannot be told from what lies on one.
        cluttered = (np.linalg.norm(decoys["center"] - centre, axis=1) < outline.radii(decoys["shape"])).any()
        add(centre, shape, 1 if share > 0.6 else 0 if share < 0.02 and not (cluttered and len(decoys) < 30) else -1)
    for tile in np.flatnonzero((tiles["covered"] > 0.85) & (tiles["visible"] < 0.08))[:2]:
        add(tiles["center"][tile], tiles["shape"][tile], 1)
    for mirage in rng.permutation(len(scene.mirages))[:2]:
        add(scene.mirages["center"][mirage], scene.mirages["shape"][mirage], -1 if scene.spoiled else 0)
    for decoy in rng.permutation(len(decoys))[: 1 if len(tiles) else 4]:
        add(decoys["center"][decoy], decoys["shape"][decoy], -1 if scene.spoiled or len(tiles) else 0)
    if rng.random() < 0.6:
        anywhere = rng.uniform(-0.15, 1.15, 2).clip(-0.02, 1.02) * side  # often at the picture's edge
        add(anywhere, np.diag([1, rng.uniform(0.5, 1)]) * rng.uniform(15, 50))
    if len(tiles) and rng.random() < 0.6:
        tile = rng.integers(len(tiles))
        zoom = rng.choice([rng.uniform(0.2, 0.5), rng.uniform(2, 3), 1])
        add(tiles["center"][tile] + tiles["shape"][tile] @ rng.normal(0, 0.6, 2), tiles["shape"][tile] * zoom)
    at, frames = nudged(rng, np.reshape(centres, (-1, 2)), any_symmetry(rng, np.reshape(shapes, (-1, 2, 2))), 0.05)
    alike = np.abs(np.log(outline.radii(tiles["shape"]) / outline.radii(frames)[:, None])) < 0.55
    alike &= tiles["visible"] >= 0.08
    free = ~(alike & (np.linalg.norm(outline.offsets(at, frames, tiles["center"]), axis=2) < 0.65)).any(1)
    count = int(free.sum())
    return {
        "centres": at[free],
        "shapes": frames[free],
        "kind": np.zeros(count, np.int64),
        "fix": np.zeros((count, 6)),
        "covered": np.array(covered, np.int64)[free],
        "glare": np.array(covered, np.int64)[free]
        if scene.glare and not scene.covered
        else np.full(count, -scene.glare),
        "height": np.full(count, -1),
    }


def sample(rng: Generator, scene: Scene) -> Samples | None:
    pyramid = scene.pyramid()
    tiles, empty = _tiles(rng, scene), _empty_places(rng, scene, pyramid.size[0])
    rows = {name: np.concatenate([tiles[name], empty[name]]) for name in tiles}
    pixels = pyramid.cut(rows.pop("centres"), rows.pop("shapes"), FACE)
    return rows | {"pixels": relit(rng, pixels, 1, 1)} if len(pixels) else None


def losses(outputs: tuple[Tensor, ...], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    kind, fix, covered, glare, height = outputs
    tile = truth["kind"] > 0
    error = (fix - truth["fix"].float())[tile]
    return {
        "kind": masked_cross_entropy(kind, truth["kind"], 0.002),
        "fix": error.abs().mean() * 20,
        "size": (error[:, 0] + error[:, 4]).abs().mean() * 5,  # by which a stack is told from above
        "covered": masked_binary_entropy(covered, truth["covered"]),
        "glare": masked_binary_entropy(glare, truth["glare"]) * 0.3,
        "height": masked_cross_entropy(height, truth["height"], 0.002) * 1.5,
    }


TASK = Task(
    name="faces",
    network=FaceNetwork,
    outputs=("kind", "fix", "covered", "glare", "height"),
    labels={"kind": KINDS, "height": ("1", "2", "3")},
    subjects=(*SUBJECTS, "stacks"),
    sample=sample,
    losses=losses,
    batch_size=128,
    prepare=with_mirages,
    steps=60_000,
)
