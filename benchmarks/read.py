"""A warm read of a 12-megapixel photo of 52 tiles, by stage, against a plain decode of the same file."""

import multiprocessing
import resource
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter
from typing import Any

import cv2

import hivesight

ROUNDS = 15


def render_photo(path: Path) -> None:
    from hivesight.datasets.sample import sample_table

    rgb, _ = sample_table(Random(0), tiles=52, leftovers=0, size=(4000, 3000))
    cv2.imwrite(str(path), rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 90])


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = perf_counter()
    result = work()
    return (perf_counter() - start) * 1000, result


def measure(path: Path) -> None:
    hivesight.read(path, mode="puzzle")
    plain, reads = [], []
    for _ in range(ROUNDS):
        plain.append(timed(lambda: cv2.imread(str(path)))[0])
        reads.append(timed(lambda: hivesight.read(path, mode="puzzle")))
    baseline, reading = median(plain), reads[0][1]
    rows = {"cv2.imread": baseline}
    rows |= {f"  {stage}": median(each.timings_ms[stage] for _, each in reads) for stage in reading.timings_ms}
    rows["hivesight.read"] = median(ms for ms, _ in reads)
    print(f"{reading.size}, {path.stat().st_size / 1e6:.1f} MB, {len(reading.boards[0].tiles)} tiles read")
    for name, ms in rows.items():
        print(f"{name:16}{ms:7.1f} ms {ms / baseline:6.2f}x")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"peak memory     {peak / 1e6:7.0f} MB", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(folder, "table.jpg")
        if len(sys.argv) == 1:
            # In another process, so that rendering does not count towards the peak memory.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                pool.submit(render_photo, path).result()
        measure(path)


if __name__ == "__main__":
    main()
