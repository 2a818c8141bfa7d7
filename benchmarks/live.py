"""Following video: its cost beside decoding, how many tables keep up, and memory over an hour.

The video is the two-player game in `../shared/eval/video`, or else the demo's, or an MP4 named on the command line
with its truth beside it.
"""

import json
import math
import os
import resource
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from statistics import median
from time import monotonic, sleep
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does

import psutil

from hivesight_api.cameras.config import table_configs
from hivesight_api.hall.hall import Hall
from hivesight_api.service import Service
from hivesight_api.store.database import Database
from hivesight_datasets.video.demo import write_demo
from hivesight_datasets.video.suite import setup_of
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import Frame, VideoFile

_SHARED = Path(__file__).parents[2] / "shared/eval/video/game-amber.mp4"
_DECODE = "import sys, cv2\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass"
TABLES = (4, 12, 20, 30, 40)
_HOUR = 3600


def cpu_seconds(*command: object, env: dict[str, str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.check_output([sys.executable, *map(str, command)], env=env)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cost(video: Path) -> None:
    """The first run compiles the code, as installing it does, and is not counted."""
    commands = ("-c", _DECODE, video), ("-m", "hivesight", "watch", video, "--mode", "big", "--json")
    with tempfile.TemporaryDirectory() as compiled:
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": compiled}
        runs = [[cpu_seconds(*command, env=env) for command in commands] for _ in range(6)]
    plain, followed = map(median, zip(*runs[1:], strict=True))
    print(f"CPU time of a process that decodes {video.name}: {plain:.2f} s")
    print(f"CPU time of `hivesight watch`: {followed:.2f} s, {followed / plain:.2f}x", flush=True)


def prompt_share(video: Path, truth: dict[str, Any], count: int) -> float:
    """Of all moves on `count` tables in real time, those stored and shown right within a second of the hand leaving."""
    with tempfile.TemporaryDirectory() as folder:
        rules = {"game": "honeycombs", "mode": "big", "players": truth["players"]}
        hall, began = (
            Hall(Service(Database(Path(folder)), math.inf), table_configs([str(video)] * count, None, rules)),
            [],
        )
        shown: dict[object, float] = {}
        for table in hall.tables:  # spread over the time of one move, as tables do not play in step
            table.start()
            began.append(monotonic())
            sleep(2 / count)
        while monotonic() - began[-1] < truth["moves"][-1]["clear_at"] + 1.5:
            for number, table in enumerate(hall.tables):
                for at, move in enumerate(hall.public.content["tables"][table.id]["game"]["moves"]):
                    shown.setdefault((number, at, move["player"], move["points"]), monotonic() - began[number])
            sleep(0.03)
        hall.stop()
    moves = [(number, at, move) for number in range(count) for at, move in enumerate(truth["moves"])]
    return sum(shown.get((n, at, m["player"], m["points"]), 1e9) <= m["clear_at"] + 1 for n, at, m in moves) / len(
        moves
    )


def memory(video: Path, truth: dict[str, Any]) -> None:
    """One follower sees the game over and over as a puzzle, where every change is read and logged."""
    follower, start, sizes = Follower(setup_of(truth | {"mode": "puzzle"})), 0.0, []
    while start < _HOUR:
        for frame in VideoFile(video).frames(threading.Event()):
            if entries := follower.feed(Frame(start + frame.time, frame.pixels)):
                follower.record(entries)
        start += frame.time
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    quarters = ", ".join(f"{sizes[len(sizes) * part // 4 - 1]:.0f}" for part in (1, 2, 3, 4))
    print(
        f"memory at each quarter of an hour of video, with {len(follower.state.moves)} changes: {quarters} MB",
        flush=True,
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        video = Path(sys.argv[1]) if len(sys.argv) > 1 else _SHARED
        if not video.exists():
            write_demo(Path(folder))
            video = Path(folder, "big.mp4")
        truth = json.loads(video.with_suffix(".json").read_bytes())
        cost(video)
        memory(video, truth)
        for count in TABLES:
            print(f"{count} tables: {(share := prompt_share(video, truth, count)):.0%} of moves within 1 s", flush=True)
            if share < 0.95:
                break


if __name__ == "__main__":
    main()
