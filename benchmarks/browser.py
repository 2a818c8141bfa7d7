"""The static app in Chromium, with JSPI taken away: its first visit, its results, its speed and its memory.

It builds the app, or takes the folder that is named. It fails where a figure is out of bounds.
"""

import json
import multiprocessing
import runpy
import shutil
import sys
import tempfile
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random
from statistics import mean, median
from threading import Thread
from time import perf_counter
from typing import Any

import psutil
from playwright.sync_api import Page, Route, sync_playwright

import hivesight
from hivesight.site.build import build

SHARED = Path(__file__).parents[2] / "shared"
FOLDERS = ("honeycombs", "tables", "hive", "hive-boxed")
PHOTOS = {
    "52 tiles in 12 megapixels": (52, (4000, 3000)),
    "52 tiles in 5 megapixels": (52, (2560, 1920)),
    "13 tiles in 2 megapixels": (13, (1600, 1200)),
}
ROUNDS = 11
# So that a request can be put to the page's own worker.
_HOOK = """window.Worker = class extends Worker { constructor(...given) { super(...given); window.engine = this } };
window.ask = (method, path, body, type = 'image/jpeg') => new Promise((resolve) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = async ({ data }) => resolve(JSON.parse(await data.body.text()));
  engine.postMessage({ method, path, headers: [['content-type', type]], body }, [port2]);
})"""
_HOLD = "text => { window.photo = new Blob([Uint8Array.from(atob(text), (each) => each.charCodeAt(0))]) }"
_TIMED = """async () => {
  const start = performance.now(), reading = await ask('POST', 'readings?store=false', photo);
  return [performance.now() - start, reading.timings_ms];
}"""
_COLLECT = "gc({ type: 'major', execution: 'async', flavor: 'last-resort' })"
misses: list[str] = []


def row(text: str, is_met: bool = True) -> None:
    print(text + ("" if is_met else "   MISSED"), flush=True)
    if not is_met:
        misses.append(text)


@contextmanager
def hosted(folder: Path, sent: list[int]) -> Iterator[str]:
    """A host that compresses nothing, and notes the size of each file that it sends."""

    class Handler(SimpleHTTPRequestHandler):
        def send_header(self, keyword: str, value: str) -> None:
            sent.extend([int(value)] if keyword == "Content-Length" else [])
            super().send_header(keyword, value)

        def log_message(self, *_: Any) -> None: ...

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def without_jspi(route: Route) -> None:
    script = route.fetch()
    route.fulfill(response=script, body="delete WebAssembly.Suspending; delete WebAssembly.promising;" + script.text())


def first_visit(page: Page, address: str, sent: list[int]) -> None:
    start = perf_counter()
    page.goto(address)
    page.get_by_role("button", name="Take a photo").wait_for()
    shown = perf_counter() - start
    page.locator(".starting").wait_for(state="detached")
    ready = perf_counter() - start
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    assert page.workers[0].evaluate("'Suspending' in WebAssembly") is False
    row(f"the first screen takes a photo after {shown:.1f} s, {shown / ready:.0%} of the {ready:.1f} s to be ready")
    fetched = f"a first visit fetches {sum(sent) / 1e6:.1f} MB, and its largest file has {max(sent) / 2**20:.1f} MiB"
    row(fetched, sum(sent) <= 30e6 and max(sent) <= 25 * 2**20)


def by_page(page: Page, photo: Path) -> dict[str, Any]:
    """As a person does it."""
    page.get_by_role("link", name="Play").click()
    with page.expect_file_chooser() as chooser:
        page.locator(".welcome").get_by_role("button", name="Choose a photo").click()
    chooser.value.set_files(photo)
    page.locator(".result .photo [data-shows]").first.wait_for(state="attached")
    return page.evaluate("ask('GET', location.hash.replace('#reading', 'readings'))")


def _result(reading: dict[str, Any]) -> object:
    """Each board's verdict, and the shape that its tiles or pieces make, however it is turned."""

    def shape(tiles: list[dict[str, Any]]) -> list[Any]:
        named = [(tile["cell"], str([tile.get(key) for key in ("piece", "height")])) for tile in tiles]
        pairs = ((a[0] - b[0], a[1] - b[1], one, other) for a, one in named for b, other in named)
        return sorted((q * q + q * r + r * r, one, other) for q, r, one, other in pairs)

    verdicts = [
        (board.get("score", {}).get("total"), board.get("status"), board["legal"], shape(board["tiles"]))
        for board in reading["boards"]
    ]
    return reading["game"], reading.get("mode"), sorted(verdicts, key=str)


def _is_exact(photo: Path, reading: dict[str, Any]) -> bool:
    truth = json.loads(photo.with_suffix(".json").read_bytes())
    if "combs" not in truth:
        return bool(runpy.run_path(str(SHARED / "tools/grade.py"))["grade"](truth, reading)["exact"][0])
    is_read = runpy.run_path(str(SHARED / "tools/grade_combs.py"))["is_read"]
    return len(reading["boards"]) == len(truth["combs"]) and all(is_read(c, reading["boards"]) for c in truth["combs"])


def memory_mb() -> tuple[float, float]:
    """Of the largest of Chromium's processes, which runs the app, and of all. What they share is counted once."""
    sizes = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "chrom" in process.name():
                sizes.append(process.memory_full_info().pss / 1e6)
    return max(sizes), sum(sizes)


def results(page: Page, photos: list[Path]) -> None:
    counts, sizes = Counter[str](), []
    for photo in photos:
        here, there = by_page(page, photo), hivesight.read(photo).to_dict()
        sizes.append(memory_mb())
        differs = {"result": _result(here) != _result(there), "sure": here["sure"] != there["sure"]}
        if photo.is_relative_to(SHARED):  # the options that its truth names are part of the verdict there
            mode = json.loads(photo.with_suffix(".json").read_bytes()).get("mode")
            edits = json.dumps({"edits": [{"op": "options", "mode": mode}]})
            ask = "([id, edits]) => ask('PATCH', `readings/${id}`, new Blob([edits]), 'application/json')"
            judged = page.evaluate(ask, [here["id"], edits]) if mode not in (None, here["mode"]) else here
            differs["wrong"] = judged["sure"] and not _is_exact(photo, judged)
        counts.update(name for name in differs if differs[name])
        if any(differs.values()):
            print(f"  {photo.parent.name}/{photo.name}:", *(name for name in differs if differs[name]))
    row(f"of {len(photos)} photos, {counts['result']} get another result than from the command", not counts["result"])
    row(f"{counts['sure']} differ in `sure`", counts["sure"] * 20 <= len(photos))
    row(f"{counts['wrong']} are wrong while sure", not counts["wrong"])
    pages, whole = (max(each) for each in zip(*sizes, strict=True))
    row(f"memory peaks at {pages:.0f} MB for the app, and {whole:.0f} MB with all of Chromium", pages < 600)


def _kept_mb(page: Page) -> float:
    """Garbage swings by more than a leak would show, so it is collected first, as a browser does when left idle."""
    page.evaluate(_COLLECT)
    page.workers[0].evaluate(_COLLECT)
    page.wait_for_timeout(2000)
    return memory_mb()[0]


def growth(page: Page, photo: Path) -> None:
    def peak(count: int) -> float:
        sizes = []
        for _ in range(count):
            by_page(page, photo)
            sizes.append(memory_mb()[0])
        return max(sizes)

    first, early, then, late = peak(10), _kept_mb(page), peak(50), _kept_mb(page)
    row(f"over 60 photos of 12 megapixels it peaks at {max(first, then):.0f} MB", max(first, then) < 600)
    row(f"without its garbage it holds {early:.0f} MB, and 50 photos later {late:.0f} MB", late < 1.03 * early)


def _on_one_core() -> None:
    psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[-1:])


def _native(photo: Path) -> tuple[float, dict[str, float]]:
    start, reading = perf_counter(), hivesight.read(photo)
    return (perf_counter() - start) * 1000, reading.timings_ms


def speed(page: Page, photos: dict[str, Path]) -> None:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _on_one_core) as pool:
        for name, photo in photos.items():
            page.evaluate(_HOLD, b64encode(photo.read_bytes()).decode())
            runs = [(pool.submit(_native, photo).result(), page.evaluate(_TIMED)) for _ in range(ROUNDS + 2)][2:]
            for stage in runs[0][0][1]:
                print(f"  {stage:12}", *(f"{median(run[side][1][stage] for run in runs):7.1f} ms" for side in (0, 1)))
            native, here = (median(run[side][0] for run in runs) for side in (0, 1))
            row(f"{name}: {here:.0f} ms, {here / native:.2f} times {native:.0f} ms on one thread", here <= 5 * native)


def speed_on_all(page: Page, photos: list[Path]) -> None:
    """A photo that leaves doubts is looked at again, which is all work for the models."""
    times = defaultdict[str, list[tuple[float, float]]](list)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _on_one_core) as pool:
        pool.submit(_native, photos[0]).result()
        for photo in photos:
            page.evaluate(_HOLD, b64encode(photo.read_bytes()).decode())
            runs = [(pool.submit(_native, photo).result()[0], page.evaluate(_TIMED)[0]) for _ in range(2)]
            for name in (f"eval/{photo.parent.name}", "all of them"):
                times[name].append((min(run[0] for run in runs), min(run[1] for run in runs)))
    for name, pairs in sorted(times.items(), reverse=True):
        native, here = map(mean, zip(*pairs, strict=True))
        told = f"{name}, {len(pairs)} photos: {here:.0f} ms each, {here / native:.2f} times {native:.0f} ms"
        row(told, len(pairs) < len(photos) or here <= 5 * native)


def rendered(folder: Path) -> dict[str, Path]:
    import cv2

    from hivesight_datasets.sample import sample_table

    for tiles, size in PHOTOS.values():
        rgb, _ = sample_table(Random(0), tiles=tiles, leftovers=0, size=size)
        cv2.imwrite(str(folder / f"{size[0]}.jpg"), rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 90])
    return {name: folder / f"{size[0]}.jpg" for name, (_, size) in PHOTOS.items()}


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        site, sent = Path(sys.argv[1] if sys.argv[1:] else f"{name}/site"), list[int]()
        if not sys.argv[1:]:
            build(site, print)
        own = rendered(Path(name))
        given = [photo for folder in FOLDERS for photo in sorted((SHARED / "eval" / folder).glob("*.jpg"))]
        browser = playwright.chromium.launch_persistent_context(  # any other keeps its files in memory
            f"{name}/profile",
            executable_path=shutil.which("chromium"),
            args=["--js-flags=--expose-gc"],
            viewport={"width": 390, "height": 800},
        )
        browser.set_default_timeout(120_000)
        browser.add_init_script(_HOOK)
        browser.route("**/worker.js", without_jspi, times=1)
        with hosted(site, sent) as address:
            first_visit(page := browser.pages[0], address, sent)
            results(page, given or [*own.values()])
            growth(page, next(iter(own.values())))
            if given:
                speed_on_all(page, given)
            speed(page, own)
        browser.close()
    sys.exit(bool(misses))


if __name__ == "__main__":
    main()
