"""`hivesight watch` as a real process, and a game that is played in front of it in real time."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import cache
from itertools import cycle
from random import Random

import cv2
from filming import SIZE

from hivesight_datasets.video import scripts
from hivesight_datasets.video.demo import plain_film
from hivesight_datasets.video.film import RATE

PATIENCE = 120  # seconds, for a busy machine


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never came to pass."
        time.sleep(0.05)
    return result


class Watch:
    def __init__(self, process):
        self.process, self.lines = process, []
        self._reader = threading.Thread(target=lambda: [self.lines.append(line) for line in process.stdout])
        self._reader.start()

    def events(self, **fields):
        """Anything that is not JSON, such as a library's log line, fails here."""
        return [event for event in map(json.loads, list(self.lines)) if fields.items() <= event.items()]

    def wait_for(self, count=1, **fields):
        return until(lambda: self.events(**fields)[count - 1 :])[0]

    def end(self):
        """Stop it, as Ctrl+C does."""
        self.process.terminate()
        assert self.process.wait(PATIENCE) == 0, self.lines
        self._reader.join()
        return self.events(event="end")[0]


@contextmanager
def watching(source, **environment):
    command = [sys.executable, "-m", "hivesight", "watch", source, "--mode", "big", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=os.environ | environment, **pipes) as process:
        try:
            yield Watch(process)
        finally:
            process.kill()


@cache
def game():
    """A game of One Big Honeycomb with its hands: each frame as JPEG, and the truth."""
    film = plain_film(scripts.big_game(Random(3), 2, 10, mishaps=0), size=SIZE)
    return [
        cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes() for frame in film.frames()
    ], film.truth


def play(show, frames):
    """Pass each frame to `show` at the film's own speed."""
    for frame in frames:
        due = time.monotonic() + 1 / RATE
        show(frame)
        time.sleep(max(due - time.monotonic(), 0))


def idle(show, frames, condition):
    """A table at rest, with its camera's noise, until the condition holds."""
    deadline = time.monotonic() + PATIENCE
    for frame in cycle(frames):
        if condition():
            return
        assert time.monotonic() < deadline, "It never came to pass."
        play(show, [frame])


def play_game(show, watches, after_move=lambda count: None):
    """The players wait until each move has been told, so that a busy machine makes the game longer and no different."""
    frames, truth = game()
    idle(show, frames[:3], lambda: all(watch.events(event="source", alive=True) for watch in watches))
    play(show, frames[:3] * RATE)
    at = 0
    for count, move in enumerate(truth["moves"], 1):
        if count < len(truth["moves"]) and truth["moves"][count]["clear_at"] == move["clear_at"]:
            continue
        play(show, frames[at : (at := round((move["clear_at"] + 0.7) * RATE))])
        idle(show, frames[at - 3 : at], lambda told=count: all(len(w.events(event="move")) >= told for w in watches))
        after_move(count)


def check_game(watch):
    moves, end = game()[1]["moves"], watch.end()
    assert len(watch.events(event="move")) == len(moves)
    assert end["totals"] == [sum(move["points"] for move in moves if move["player"] == player) for player in (0, 1)]
    assert min(end["totals"]) > 0
