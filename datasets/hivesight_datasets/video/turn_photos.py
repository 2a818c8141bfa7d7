"""Keeps a filmed game's score as people do with a photo after each turn, slips included."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from random import Random

import numpy as np

from hivesight_datasets.grading import Shares
from hivesight_datasets.video.footage import Truth
from hivesight_rules.errors import ConflictError, NoBoardError, OutOfTurnError, WrongGameError
from hivesight_rules.games import GAMES
from hivesight_rules.match.entries import Entry, Shot
from hivesight_rules.match.match import Match
from hivesight_rules.match.setup import Setup
from hivesight_rules.reading import Reading
from hivesight_vision.arrays import Array
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.pipeline import read_photo
from hivesight_vision.video.events import Event, Teller, outcome
from hivesight_vision.video.sources import VideoFile

_FORGOTTEN = _REPEATED = 0.1
_STILL = 0.3  # seconds after the hand has left


def _pictures(path: Path, truth: Truth) -> Iterator[tuple[list[Truth], Array]]:
    """The table after each turn, with the moves that it adds. Two that were hurried share one."""
    frames = VideoFile(path).frames(threading.Event())
    if truth.get("joined"):
        yield [], next(frames).pixels
    for time, moves in groupby(truth["moves"], lambda move: move["clear_at"]):
        yield list(moves), next(frame.pixels for frame in frames if frame.time > time + _STILL)


def _events(match: Match) -> list[Event]:
    state = match.state
    odd = any(move.doubts or move.violations for move in state.standing if move.details.get("legal", True))
    sure = not odd and not state.details.get("joined")
    end = {"event": "end", "totals": state.totals, **outcome(state), **state.details, "sure": sure}
    return [*(each | {"time": at} for at, each in enumerate(Teller().news(state, 0))), end]


def _entered(match: Match, reading: Reading, player: int | None) -> list[Entry]:
    try:
        return match.photograph(reading, None, Shot(player=player))
    except OutOfTurnError:
        return match.photograph(reading, None, Shot(player=player, turn="ordinary"))


def _so_far(truth: Truth, count: int) -> Truth:
    """What the players know after so many moves. The last counts, though it may yet be taken back."""
    *earlier, last = truth["moves"][:count]
    again = last.get("taken_back") and "points" in last  # a tile of Honeycombs comes back to the same place
    return truth | {"moves": _unnamed([*earlier, truth["moves"][count] if again else last | {"taken_back": False}])}


def _unnamed(moves: list[Event]) -> list[Event]:
    """Players know which piece went where, whatever a photo has taken it for."""
    return [move | {"piece": "any"} if move.keys() & {"piece", "uhp"} else move for move in moves]


def by_photos(path: Path, truth: Truth, setup: Setup, grade: Callable[[Truth, list[Event]], Shares]) -> Shares:
    """Each photo is taken from any side. The players say who has just moved, and answer each question truly."""
    rng, match, forgotten, asked, refused = Random(path.stem), Match(setup), 0, 0, 0
    pictures, played = list(_pictures(path, truth)), list[Truth]()
    for number, (moves, pixels) in enumerate(pictures, 1):
        played += moves
        if len(played) == 1 and "piece" in played[0] and not truth.get("joined"):  # one piece is no hive to read
            continue
        skipped = rng.random() < _FORGOTTEN and bool(moves) and number < len(pictures)
        forgotten += skipped + max(len([move for move in moves if move.get("piece") != "pass"]) - 1, 0)
        for _ in range(0 if skipped else 1 + (rng.random() < _REPEATED)):
            photo = open_photo(np.ascontiguousarray(np.rot90(pixels, rng.randrange(4))))
            with suppress(NoBoardError, WrongGameError):
                reading = read_photo(photo, GAMES[setup.game], setup.options, None, None)
                try:
                    match = match.after(
                        _entered(match, reading, moves[-1]["player"] if moves and "mode" in truth else None)
                    )
                except ConflictError as error:
                    refused += error.to_dict().get("reason") != "nothing-moved"
        for question in match.questions:
            answered, so_far = [match.after(each) for each in match.answers(question)], _so_far(truth, len(played))
            asked, match = asked + 1, max(answered, key=lambda each: grade(so_far, _unnamed(_events(each)))["moves"])
    shares = grade(truth, _events(match))
    kept = {name: shares[name] for name in ("moves", "phantoms", "sure", "wrong-while-sure")}
    return kept | {"questions": (asked, forgotten), "refused": (refused, len(pictures))}
