"""What a video's frames cost, against decoding all of it with OpenCV. CPU time, the best of three runs of each.

usage: python benchmarks/sources.py VIDEO...
"""

import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import cv2

from hivesight_vision.video.sources import VideoFile


def with_opencv(path: Path) -> None:
    video = cv2.VideoCapture(str(path))
    while video.read()[0]:
        pass


def as_a_source(path: Path) -> None:
    for _ in VideoFile(path).frames(threading.Event()):
        pass


def cpu_seconds(read: Callable[[Path], None], path: Path) -> float:
    began = time.process_time()
    read(path)
    return time.process_time() - began


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or sys.exit(__doc__)):
        plain, own = (min(cpu_seconds(read, path) for _ in range(3)) for read in (with_opencv, as_a_source))
        print(f"{path.name}: {own:.1f} s against {plain:.1f} s, or {own / plain:.2f} times")
