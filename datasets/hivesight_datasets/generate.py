"""Writes seeded scenes to a folder, each as a JPEG beside its truth. A stopped run resumes where it was."""

import json
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from random import Random

import cv2
from PIL import Image
from rich.progress import track

from hivesight_datasets.art.library import Library
from hivesight_datasets.scene.stage import Props, Truth
from hivesight_datasets.scene.table import backgrounds_in
from hivesight_vision.arrays import Array

Maker = Callable[[Random, Props], tuple[Array, Truth]]


@dataclass(frozen=True)
class Recipe:
    make: Maker
    seed: str  # also starts each file's name
    art: Path | None
    held_out: bool
    backgrounds: Path | None


@cache
def _props(art: Path | None, held_out: bool, backgrounds: Path | None) -> Props:
    cv2.setNumThreads(1)
    return Props(Library(art, held_out), backgrounds_in(backgrounds) if backgrounds else [])


def _write(recipe: Recipe, path: Path) -> None:
    rng = Random(f"{recipe.held_out}/{path.stem}")
    image, truth = recipe.make(rng, _props(recipe.art, recipe.held_out, recipe.backgrounds))
    quality = truth.get("quality") or rng.randint(65, 95)
    Image.fromarray(image).save(path.with_suffix(".jpg"), quality=quality, subsampling=rng.choice([0, 2, 2]))
    unfinished = path.with_suffix(".part")
    unfinished.write_text(json.dumps(truth), encoding="utf-8")
    unfinished.replace(path)


def generate(jobs: Iterable[tuple[Recipe, int]], folder: Path, workers: int | None = None) -> None:
    """Each job is a recipe, and how many scenes to make by it."""
    folder.mkdir(parents=True, exist_ok=True)
    wanted = ((recipe, folder / f"{recipe.seed}-{index:05}.json") for recipe, count in jobs for index in range(count))
    missing = [(recipe, path) for recipe, path in wanted if not path.exists()]
    # A forked worker hangs in OpenCV if its parent has already used OpenCV's threads.
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        for done in track([pool.submit(_write, *job) for job in missing], "Rendering"):
            done.result()
