"""Measures the bundled models on folders of photos, or of crops, with their truth."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from rich.progress import track
from scipy.cluster.hierarchy import fcluster, linkage

from hivesight_datasets.grading import Shares, best_agreement, compare, with_true_labels
from hivesight_models.runtime import load
from hivesight_rules.codec import judge_again
from hivesight_rules.errors import HivesightError
from hivesight_rules.games import game_named
from hivesight_rules.options import Options
from hivesight_vision.arrays import Array
from hivesight_vision.lessons import lesson
from hivesight_vision.photo.crops import SYMBOL, Pyramid
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.pipeline import read_photo
from hivesight_vision.tiles.taught import Taught

_SYMBOL_FILL = 0.7  # how much of a crop's width a large symbol takes


def evaluate_photos(folder: Path, teach: bool = False) -> Iterator[tuple[str, Shares]]:
    """Each `NAME.json` in the folder is the truth of `NAME.jpg`.

    With `teach`, the first photo of each `edition` is confirmed, and only the others are measured, with its set.
    """
    sets: dict[object, Taught] = {}
    for path in track(sorted(folder.glob("*.json")), "Reading"):
        truth, photo = json.loads(path.read_bytes()), open_photo(path.with_suffix(".jpg"))
        edition = truth["game"], truth.get("edition")
        options = Options.saved(truth | {"to_move": None}, first_ruled=truth.get("format") == 1)
        try:
            reading = read_photo(photo, game_named(truth["game"]), options, None, sets.get(edition)).to_dict()
        except HivesightError:
            reading = {}
        if teach and reading and edition not in sets:
            confirmed = judge_again(with_true_labels(truth, reading))
            sets[edition] = Taught(lesson(Pyramid(photo.pixels(max(photo.size))), confirmed))
        else:
            yield path.stem, compare(truth, reading)


def _as_edge_crop(path: Path) -> Array:
    """A tightly cut symbol, with as much bare ground round it as an edge crop has."""
    rgb = open_photo(path).pixels(2 * SYMBOL.px)
    ground = np.median(np.vstack([rgb[0], rgb[-1], rgb[:, 0], rgb[:, -1]]), axis=0)
    scale = SYMBOL.px * _SYMBOL_FILL / max(rgb.shape[:2])
    small = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    crop = np.full((SYMBOL.px, SYMBOL.px, 3), ground, np.uint8)
    top, left = (SYMBOL.px - np.array(small.shape[:2])) // 2
    crop[top : top + small.shape[0], left : left + small.shape[1]] = small
    return crop


def evaluate_symbols(folder: Path) -> tuple[int, int]:
    """How many crops Ward clustering of the embedding groups rightly, and of how many. A subfolder holds one symbol."""
    paths = sorted(folder.glob("*/*.png"))
    names = [path.parent.name for path in paths]
    embeddings = load("symbols")(np.array([_as_edge_crop(path) for path in track(paths, "Embedding")]))["embedding"]
    groups = fcluster(linkage(embeddings, "ward"), len(set(names)), "maxclust")
    return best_agreement(names, groups.tolist()), len(paths)
