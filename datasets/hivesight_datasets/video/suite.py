"""A folder of generated videos, and how well the live engine follows them."""

import json
import threading
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from random import Random

from hivesight_datasets.art.editions import hive_edition, honeycombs_edition
from hivesight_datasets.grading import Shares
from hivesight_datasets.scene.stage import Props
from hivesight_datasets.video import scripts
from hivesight_datasets.video.film import Film
from hivesight_datasets.video.scripts import Script, Truth
from hivesight_rules import hexgrid
from hivesight_rules.hive.game import BOXED
from hivesight_rules.hive.notation import read_game
from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.match.setup import Setup
from hivesight_rules.options import Options
from hivesight_vision.video.events import Event, follow
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import VideoFile

SIZE = (1280, 720)


def script_of(kind: str, rng: Random, number: int, records: Sequence[str]) -> Script:
    """Every fourth game is joined under way. `records` are UHP game strings."""
    joined = number % 4 == 3
    if kind == "big":
        return scripts.big_game(rng, 2 + number % 3, 22, joined=7 if joined else 1)
    if kind == "hive":
        return scripts.hive_game(rng, read_game(rng.choice(records), BOXED), joined=10 * joined)
    return scripts.race(rng, Mode(kind), 1 if kind == "puzzle" else 2, 13)


def film_all(folder: Path, kind: str, count: int, seed: int, props: Props, records: Sequence[str]) -> None:
    """A stopped run resumes where it was."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        path = folder / f"{kind}{seed}-{number:02}.mp4"
        if not path.with_suffix(".json").exists():
            rng = Random(path.stem)
            edition = (hive_edition if kind == "hive" else honeycombs_edition)(rng, props.library)
            Film(rng, script_of(kind, rng, number, records), edition, props, SIZE).save(path)


def revised(events: Iterable[Event]) -> list[Event]:
    """The moves as they stand in the end, each with the time that it was first told."""
    moves: list[Event] = []
    for event in events:
        if event["event"] == "move":
            moves.append(event)
        elif event["event"] == "revise":
            moves[event["move"]] = event | {"time": moves[event["move"]]["time"]}
    return moves


def _gists(moves: list[Event], turn: int, named: bool) -> list[object]:
    """What must agree. Hive's cells count from where the first move ended, at any of the six turns."""
    origin = next((move["cell"] for move in moves if "cell" in move), (0, 0))
    gists: list[object] = []
    for move in moves:
        piece, broken = (
            move.get("piece") or move.get("uhp", " ").split(" ")[0],
            move.get("mismatch", move.get("violations")),
        )
        cell = (
            hexgrid.turned((move["cell"][0] - origin[0], move["cell"][1] - origin[1]), turn) if "cell" in move else None
        )
        what = (piece if named else piece[:2], cell) if piece else move["points"]
        gists.append((move["player"], what, bool(broken), move.get("taken_back", False)))
    return gists


def grade(truth: Truth, events: list[Event]) -> Shares:
    end = events[-1]
    shares: Shares = {"totals": (end["totals"] == truth["totals"] and end.get("status") == truth.get("status"), 1)}
    if "calls" in truth:
        calls = [{"player": call["player"], "clean": call["clean"]} for call in end["calls"]]
        return shares | {"calls": (calls == truth["calls"], 1)}
    moves, named = revised(events), not end["joined"]  # nobody can tell in what order a joined game's ants came
    true = _gists(truth["moves"], 0, named)
    matchers = (SequenceMatcher(None, true, _gists(moves, turn, named), autojunk=False) for turn in range(6))
    blocks = max(matchers, key=SequenceMatcher.ratio).get_matching_blocks()
    delays = [moves[b + i]["time"] - truth["moves"][a + i]["clear_at"] for a, b, size in blocks for i in range(size)]
    return shares | {
        "moves": (len(delays), len(true)),
        "phantoms": (max(len(moves) - len(true), 0), len(true)),
        "prompt": (sum(delay <= 1 for delay in delays), len(true)),
        "revised": (
            len({event["move"] for event in events if event["event"] == "revise" and not event["taken_back"]}),
            len(true),
        ),
    }


def setup_of(truth: Truth) -> Setup:
    return Setup(truth["game"], Options.parse(truth.get("mode", "big"), truth["players"], truth.get("dealt"), None))


def evaluate_videos(folder: Path) -> Iterator[tuple[str, Shares]]:
    """Each `NAME.json` in the folder is the truth of `NAME.mp4`."""
    for path in sorted(folder.glob("*.mp4")):
        truth = json.loads(path.with_suffix(".json").read_bytes())
        frames = VideoFile(path).frames(threading.Event())
        yield path.stem, grade(truth, list(follow(frames, Follower(setup_of(truth)))))
