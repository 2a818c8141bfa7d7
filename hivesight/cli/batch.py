"""Many photos at once: those of folders, on every core, with progress."""

import io
import os
import re
import signal
import sys
import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from hivesight_rules.errors import HivesightError, NotFoundError, TooLargeError
from hivesight_rules.games import GAMES, game_or_auto
from hivesight_rules.options import Options
from hivesight_rules.reading import Reading

if TYPE_CHECKING:
    from hivesight_vision.tiles.taught import Taught

_PHOTO = re.compile(r"\.(jpe?g|jpe|jfif|mpo|png|webp|avif|hei[cf]|hif|tiff?|bmp|gif)$", re.IGNORECASE)
_DRAWING = re.compile(r"\.reading(-\d+)?\.jpg$")
_HIDDEN = (".", "@eaDir", "__MACOSX")  # where systems keep thumbnails and file attributes under photos' names
_PHOTOS_A_PROCESS = 3  # starting one and loading its models costs about as much as reading these
_MOST_PROCESSES = 61  # Windows' limit

Outcome = tuple[Reading, bytes | None] | HivesightError  # with the JPEG of its drawing, if that was asked for


def _naturally(path: str) -> list[list[str | int]]:
    """`IMG_9` before `img_10`."""
    names = (re.split(r"([0-9]+)", name.casefold()) for name in Path(path).parts)
    return [[int(part) if at % 2 else part for at, part in enumerate(parts)] for parts in names]


def _within(folder: str) -> list[str]:
    found, unlisted = list[str](), list[OSError]()
    for parent, folders, files in os.walk(folder, onerror=unlisted.append):
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
        names = (name for name in files if _PHOTO.search(name) and not name.startswith(_HIDDEN))
        found += [os.path.join(parent, name) for name in names if not _DRAWING.search(name)]  # noqa: PTH118 (as typed)
    return sorted(found + [error.filename for error in unlisted], key=_naturally)


def photos_in(arguments: Iterable[str]) -> list[str]:
    """Each folder gives way to its photos. One with none, or that cannot be listed, stays to be reported."""
    return [photo for each in arguments for photo in (os.path.isdir(each) and _within(each)) or [each]]  # noqa: PTH112


@cache
def _load_models_meanwhile(game: str) -> None:
    """On another core, while this one imports the readers and decodes the first photo."""
    from hivesight_models.runtime import load

    package = import_module(GAMES[game].vision if game in GAMES else "hivesight_vision.tiles")
    threading.Thread(target=lambda: [load(name) for name in getattr(package, "MODELS", ())]).start()


@dataclass(frozen=True)
class Job:
    game: str
    options: Options
    taught: "Taught | None"
    draw: bool
    also: tuple[str, ...] = ()  # further photos of the same table

    def __call__(self, source: str) -> Outcome:
        _load_models_meanwhile(self.game)
        from hivesight_vision.photo.decode import open_photo
        from hivesight_vision.pipeline import read_again, read_photo

        try:
            if os.path.isdir(source):  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long)
                raise NotFoundError("No photo could be found in this folder.")
            photo = open_photo(source)
            reading = read_photo(photo, game_or_auto(self.game), self.options, source, self.taught)
            for other in self.also:
                reading = read_again(reading, open_photo(other), self.taught)
            if not self.draw:
                return reading, None
            from hivesight_vision.photo.draw import draw

            draw(photo, reading).save(file := io.BytesIO(), "JPEG", quality=90)
            return reading, file.getvalue()
        except HivesightError as error:
            return error
        except MemoryError:
            return TooLargeError("There is not enough memory to read this photo. Save it smaller.")


_job: Job  # a worker's


def _start_worker(job: Job, one_vast_image: AbstractContextManager[object]) -> None:
    from hivesight_platform import pillow

    global _job
    _job, pillow.one_vast_image = job, one_vast_image
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, and the first ends the others
    _end_with_parent()


def _end_with_parent() -> None:
    """A pool's workers would otherwise wait for ever once the command was killed."""
    import multiprocessing

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _work(source: str) -> Outcome:
    return _job(source)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def outcomes(job: Job, sources: list[str], processes: int | None) -> Generator[Outcome, None, None]:
    """In the order of the sources."""
    processes = min(processes or min(_cores(), len(sources) // _PHOTOS_A_PROCESS), len(sources), _MOST_PROCESSES)
    done = 0
    if processes > 1:
        import multiprocessing
        from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

        pool = ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(job, multiprocessing.Lock()))
        try:
            for outcome in pool.map(_work, sources):
                done += 1
                yield outcome
        except BrokenProcessPool:
            print("A worker was stopped, perhaps for lack of memory. The rest are read one by one.", file=sys.stderr)
        finally:
            pool.shutdown(cancel_futures=True)
    yield from map(job, sources[done:])


def with_progress(results: Iterator[Outcome], total: int) -> Iterator[Outcome]:
    """Shows a line on a terminal while it waits, and takes it away for each result."""
    if total < 2 or not sys.stderr.isatty():
        yield from results
        return
    started = monotonic()
    for done in range(total):
        left = f", about {(monotonic() - started) / done * (total - done):.0f} s left" if done > 2 else ""
        print(line := f"Read {done} of {total}{left}", end="\r", file=sys.stderr, flush=True)
        try:
            result = next(results)
        finally:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
        yield result
