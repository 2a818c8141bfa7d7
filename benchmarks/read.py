"""Reading photos: warm and from a cold start against plain decoding, and ten times the work against a tenth of it."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.resources import files
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter
from typing import Any

import cv2
import psutil

import hivesight

ROUNDS = 15
# Tiles, and the photo's size. The last two have tiles of one size.
PHOTOS = {"table": (52, (4000, 3000)), "small": (13, (800, 600)), "few": (52, (1200, 900)), "many": (520, (3700, 2780))}
_PLAIN = "import sys, cv2, onnxruntime; cv2.imread(sys.argv[1])"
_PEAK = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True); "
_PEAK += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == 'darwin' else 1024))"
_READ = [sys.executable, "-m", "hivesight", "read", "--mode", "puzzle", "--json"]


def render_photos(folder: Path) -> None:
    from hivesight_datasets.sample import sample_table

    for name, (tiles, size) in PHOTOS.items():
        rgb, _ = sample_table(Random(0), tiles=tiles, leftovers=0, size=size)
        cv2.imwrite(str(folder / f"{name}.jpg"), rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 90])


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = perf_counter()
    result = work()
    return (perf_counter() - start) * 1000, result


def in_turns(baseline: Callable[[], Any], work: Callable[[], Any], rounds: int) -> tuple[float, float, list[Any]]:
    """The median milliseconds of each after one round to warm up, and what `work` gave."""
    runs = [(timed(baseline)[0], *timed(work)) for _ in range(rounds + 1)][1:]
    return median(run[0] for run in runs), median(run[1] for run in runs), [run[2] for run in runs]


def row(name: str, ms: float, baseline: float) -> None:
    print(f"{name:48}{ms:9.1f} ms {ms / baseline:6.2f}x", flush=True)


def peak_mb(*paths: Path) -> float:
    """Of a whole `hivesight read`. It runs below a bare Python, since a child's peak starts at its parent's size."""
    return int(subprocess.check_output([sys.executable, "-c", _PEAK, *_READ, *paths])) / 1e6


def warm(path: Path) -> None:
    plain, ms, readings = in_turns(lambda: cv2.imread(str(path)), lambda: hivesight.read(path, mode="puzzle"), ROUNDS)
    row(f"cv2.imread of 12 megapixels, {path.stat().st_size / 1e6:.1f} MB", plain, plain)
    for stage in readings[0].timings_ms:
        row(f"  {stage}", median(reading.timings_ms[stage] for reading in readings), plain)
    row(f"hivesight.read, finding {len(readings[0].tiles)} tiles", ms, plain)
    named, ms, _ = in_turns(lambda: hivesight.read(path, mode="puzzle"), lambda: hivesight.read(path, "auto"), ROUNDS)
    row("the same with `auto`, against that", ms, named)


def cold(path: Path) -> None:
    """The round that warms up leaves bytecode, as pip does when it installs, whether or not this checkout has any."""
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(path.parent / "bytecode")}
    commands = [sys.executable, "-c", _PLAIN, str(path)], [*_READ, str(path)]
    plain, ms, _ = in_turns(
        lambda: subprocess.check_output(commands[0], env=env), lambda: subprocess.check_output(commands[1], env=env), 7
    )
    row("a process that imports and decodes", plain, plain)
    row(f"`hivesight read`, peak {peak_mb(path):.0f} MB", ms, plain)


def growth(folder: Path) -> None:
    few, many = (folder / f"{name}.jpg" for name in ("few", "many"))
    tenth, ms, readings = in_turns(
        lambda: hivesight.read(few, mode="puzzle"), lambda: hivesight.read(many, mode="puzzle"), 5
    )
    row("52 tiles", tenth, tenth)
    row(f"520 tiles of that size, finding {len(readings[0].tiles)}", ms, tenth)
    batches = {count: timed(lambda count=count: peak_mb(*[folder / "small.jpg"] * count)) for count in (100, 1000)}  # type: ignore[misc]
    for count, (ms, peak) in batches.items():
        row(f"{count} photos in one call, peak {peak:.0f} MB", ms, batches[100][0])


def main() -> None:
    models = [each for each in files("hivesight_models").iterdir() if each.name.endswith(".onnx")]
    print(f"{psutil.cpu_count()} cores, models of {sum(len(each.read_bytes()) for each in models) / 1e6:.1f} MB")
    with tempfile.TemporaryDirectory() as name:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(render_photos, folder := Path(name)).result()
        warm(folder / "table.jpg")
        cold(folder / "table.jpg")
        growth(folder)


if __name__ == "__main__":
    main()
