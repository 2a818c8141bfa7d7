"""A folder of generated videos, and how well the live engine follows them."""

import json
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import count, cycle, takewhile
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import cv2

from hivesight_datasets.art.editions import hive_edition, honeycombs_edition
from hivesight_datasets.grading import Shares
from hivesight_datasets.scene.stage import Props
from hivesight_datasets.video import scripts, spares
from hivesight_datasets.video.faults import FAULTS, Fault
from hivesight_datasets.video.film import Film
from hivesight_datasets.video.footage import RATE, Truth
from hivesight_datasets.video.printed import PrintedFilm, grade_printed
from hivesight_datasets.video.scripts import Script
from hivesight_datasets.video.turn_photos import by_photos
from hivesight_rules import hexgrid
from hivesight_rules.hive.game import BOXED
from hivesight_rules.hive.notation import read_game
from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.match.setup import Setup
from hivesight_rules.options import Options
from hivesight_vision.video.events import Commentary, Event
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import Frame, VideoFile

SIZE = (1280, 720)
WAYS = *FAULTS, "faults", "time-lapse", "photos"  # to see a filmed game. With `faults`, each has the next fault


def script_of(kind: str, rng: Random, number: int, records: Sequence[str]) -> Script:
    """Every tenth game is joined under way. `records` are UHP game strings."""
    joined = number % 10 == 9
    if kind == "big":
        return spares.with_stock(rng, scripts.big_game(rng, 2 + number % 3, 22, joined=7 if joined else 1))
    if kind == "hive":
        game = read_game(rng.choice(records), BOXED)
        return spares.with_reserves(rng, scripts.hive_game(rng, game, joined=10 * joined))
    return scripts.race(rng, Mode(kind), 1 if kind == "puzzle" else 2, 13)


def film_of(kind: str, seed: int, number: int, props: Props, records: Sequence[str]) -> Film:
    rng = Random(f"{kind}{seed}-{number:02}")
    edition = (hive_edition if kind == "hive" else honeycombs_edition)(rng, props.library)
    return Film(rng, script_of(kind, rng, number, records), edition, props, SIZE)


def film_all(folder: Path, kind: str, games: int, seed: int, props: Props, records: Sequence[str]) -> None:
    """A stopped run resumes where it was."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(games):
        path = folder / f"{kind}{seed}-{number:02}.mp4"
        if not path.with_suffix(".json").exists():
            film_of(kind, seed, number, props, records).save(path)


def follow_under(frames: Iterable[Frame], setup: Setup, faults: dict[str, Fault]) -> dict[str, list[Event]]:
    """The events under each fault. Every frame is made once, for all of them."""
    told, events = {name: Commentary(Follower(setup)) for name in faults}, defaultdict[str, list[Event]](list)
    for frame in frames:
        for name, fault in faults.items():
            if (picture := frame.picture if name == "clean" else fault(frame.pixels, frame.time)) is not None:
                events[name] += told[name].take(replace(frame, picture=picture))[1]
    return {name: [*events[name], *commentary.end()] for name, commentary in told.items()}


def frames_of(film: Film | PrintedFilm) -> Iterator[Frame]:
    """Every other one, as a source would pick them."""
    return (Frame(2 * number / RATE, pixels) for number, pixels in enumerate(film.frames(every=2)))


def revised(events: Iterable[Event]) -> list[Event]:
    """The moves as they stand in the end, in the order played, each with the time that it was first told."""
    moves: list[Event] = []
    for event in events:
        if event["event"] == "move":
            moves.append(event)
        elif event["event"] == "revise":
            moves[event["move"]] = event | {name: moves[event["move"]][name] for name in ("time", "told")}
    return sorted(moves, key=lambda move: move["time"])


def _gists(moves: list[Event], turn: int, named: bool) -> list[object]:
    """What must agree. Hive's cells count from where the first move ended, at any of the six turns."""
    origin = next((move["cell"] for move in moves if "cell" in move), (0, 0))
    gists: list[object] = []
    for move in moves:
        piece = move.get("piece") or move.get("uhp", " ").split(" ")[0]
        broken = move.get("mismatch", move.get("violations"))
        cell = (
            hexgrid.turned((move["cell"][0] - origin[0], move["cell"][1] - origin[1]), turn) if "cell" in move else None
        )
        what = (piece if named else piece[:2], cell) if piece else move["points"]
        gists.append((move["player"], what, bool(broken)))
    return gists


def grade(truth: Truth, events: list[Event]) -> Shares:
    end = events[-1]
    shares: Shares = {"totals": (end["totals"] == truth["totals"] and end.get("status") == truth.get("status"), 1)}
    if "calls" in truth:
        calls = [{"player": call["player"], "clean": call["clean"]} for call in end["calls"]]
        return shares | {"calls": (calls == truth["calls"], 1)}
    named = not end["joined"]  # nobody can tell in what order a joined game's ants came
    played, told = ([m for m in moves if not m.get("taken_back")] for moves in (truth["moves"], revised(events)))
    true = _gists(played, 0, named)
    matchers = (SequenceMatcher(None, true, _gists(told, turn, named), autojunk=False) for turn in range(6))
    blocks = max(matchers, key=SequenceMatcher.ratio).get_matching_blocks()
    delays = [told[b + i]["told"] - played[a + i]["clear_at"] for a, b, size in blocks for i in range(size)]
    alerts = sum(bool(move["doubts"] or move["violations"]) for move in told)
    perfect, regrets = len(delays) == len(true) == len(told), len(truth["moves"]) - len(played)
    return shares | {
        "moves": (len(delays), len(true)),
        "take-backs": (min(len(revised(events)) - len(told), regrets), regrets),
        "phantoms": (max(len(told) - len(true), 0), len(true)),
        "prompt": (sum(delay <= 1 for delay in delays), len(true)),
        "false-alerts": (max(alerts - sum(bool(move.get("mismatch")) for move in played), 0), len(true)),
        "perfect": (perfect, 1),
        "sure": (0, 0) if truth.get("joined") else (end["sure"], 1),  # a game that is joined late may not be
        "wrong-while-sure": (end["sure"] and not perfect, 1),
    }


def setup_of(truth: Truth) -> Setup:
    if "edition" in truth:
        return Setup.parse(truth)
    return Setup(truth["game"], Options.parse(truth.get("mode", "big"), truth["players"], truth.get("dealt"), None))


def graded(truth: Truth, events: list[Event]) -> Shares:
    if "edition" in truth:
        return grade_printed(truth, [move for move in revised(events) if not move["taken_back"]], events)
    return grade(truth, events)


def write_time_lapse(path: Path, out: Path, speed: int = 15) -> None:
    """One frame in so many, at the same rate."""
    video = cv2.VideoCapture(str(path))
    size = round(video.get(cv2.CAP_PROP_FRAME_WIDTH)), round(video.get(cv2.CAP_PROP_FRAME_HEIGHT))
    writer = cv2.VideoWriter(str(out), cv2.VideoWriter.fourcc(*"mp4v"), RATE, size)
    for number in takewhile(lambda _: video.grab(), count()):
        if number % speed == 0:
            writer.write(video.retrieve()[1])
    writer.release()


def evaluate_videos(folder: Path, way: str = "clean") -> Iterator[tuple[str, Shares]]:
    """Each `NAME.json` in the folder is the truth of `NAME.mp4`. `way` is one of `WAYS`."""
    for path, fault in zip(sorted(folder.glob("*.mp4")), cycle([*FAULTS][1:] if way == "faults" else [way])):
        truth = json.loads(path.with_suffix(".json").read_bytes())
        if way == "photos":
            yield path.stem, by_photos(path, truth, setup_of(truth), graded)
            continue
        with TemporaryDirectory() as scratch:
            if way == "time-lapse":
                write_time_lapse(path, path := Path(scratch, path.name))
            frames = VideoFile(path).frames(threading.Event())
            name = fault if fault in FAULTS else "clean"
            (events,) = follow_under(frames, setup_of(truth), {name: FAULTS[name]}).values()
        yield path.stem + f" {fault}" * (way == "faults"), graded(truth, events)
