"""Renders photos with their truth, and notes what the reader checked in each and what it got wrong."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
from rich.progress import track

from hivesight_datasets.calibration.mistakes import Mistake, mistakes
from hivesight_datasets.generate import Recipe
from hivesight_datasets.grading import Json, compare, same_totals
from hivesight_datasets.scene.trials import hive_trial, honeycombs_trial
from hivesight_rules.errors import NoBoardError
from hivesight_rules.games import GAMES
from hivesight_rules.options import Options
from hivesight_rules.reading import Doubt
from hivesight_vision.arrays import Array
from hivesight_vision.certainty import OPTIONAL
from hivesight_vision.photo import outline
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.readers import TileReader, reader_of
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles.causes import symptoms
from hivesight_vision.tiles.finding import find_tiles
from hivesight_vision.tiles.taught import UNTAUGHT

# Ordinary photos hold too few mistakes to learn from, so more of those that are fitted on are spoiled.
SPOILED = {"fit": 0.5, "test": 0.2}
# Nor may the fit learn that a table is misread whenever its tiles do not add up to a deal.
_UNDEALT = {"fit": 0.6, "test": 0}

_ROOM = 1.7  # tile radii: to the middle of the next cell
_SHOWING = 0.3  # the share of a tile from which it counts as in view
_RULED = ("box", "comb", "dealt", "players", "removal", "other-game")  # doubts that no fit decides


@dataclass(frozen=True)
class Trial:
    name: str
    truth: Json  # less its tiles
    radius: float  # of its tiles, in pixels
    exact: bool = False
    doubts: Sequence[str] = ("no-board",)  # their codes
    ruled_unsure: bool = True  # whatever the fit says
    checks: dict[str, tuple[Array, Array]] = field(default_factory=dict)  # by kind, their centres and margins
    dormant: Sequence[str] = ()  # the kinds that cannot change this photo's result
    mistakes: Sequence[Mistake] = ()
    symptoms: Array | None = None
    powers: tuple[int, int] = (0, 0)  # right, of the true and the false ones


def jobs(part: str, count: int, art: Path | None, backgrounds: Path | None, seed: int = 0) -> list[tuple[Recipe, int]]:
    """`count` photos of each game, in artwork that training never sees."""
    makers = {
        "honeycombs": partial(honeycombs_trial, SPOILED[part], _UNDEALT[part], SPOILED[part] / 10),
        "hive": partial(hive_trial, SPOILED[part]),
    }
    name = f"{part}{seed or ''}"
    wanted = [(Recipe(make, f"{game}-{name}", art, True, backgrounds), count) for game, make in makers.items()]
    # Players pile their unused tiles more often than these tables do, and the fit must not take a pile to be rare.
    piled = Recipe(partial(honeycombs_trial, 0, _UNDEALT[part], 1), f"piled-{name}", art, True, backgrounds)
    return wanted + [(piled, count // 4)] * (part == "fit")


def _is_spoiled(truth: Json, size: tuple[int, int]) -> bool:
    """Also where a tile is too faint or too hidden for anybody to read, or no table shows round a board."""
    laid = [tile for tile in truth["tiles"] if tile["cell"]]
    centres, shapes = (np.array([tile[part] for tile in laid]) for part in ("center", "shape"))
    faint = any(min(tile["legible"][:6]) < 0.5 or tile["visible"] < _SHOWING for tile in laid)
    return bool(truth["mishap"] or faint or outline.in_frame(centres, shapes * _ROOM, size).min() < 1)


def trial(path: Path) -> Trial:
    truth, photo, watch = json.loads(path.read_bytes()), open_photo(path.with_suffix(".jpg")), Stopwatch()
    reader = reader_of(game := GAMES[truth["game"]])
    assert isinstance(reader, TileReader)
    # Unused tiles count only where they are in view.
    truth["tiles"] = [tile for tile in truth["tiles"] if tile["cell"] or tile["visible"] + tile["covered"] > _SHOWING]
    radius = float(np.median(outline.radii(np.array([tile["shape"] for tile in truth["tiles"]]))))
    failed = Trial(path.stem, truth | {"tiles": [], "spoiled": _is_spoiled(truth, photo.size)}, radius)
    try:
        table, checks = reader.inspect(found := find_tiles(photo, game.name, watch), UNTAUGHT, watch)
    except NoBoardError:
        return failed
    judged = partial(
        game.reading, options=Options.parse(truth.get("mode"), None, None, None), source=None, size=photo.size
    )
    reading = judged(table).to_dict()
    dormant = judged(
        replace(table, doubts=tuple(Doubt(code, None, "") for code in set(OPTIONAL.values())))
    ).dormant_doubts
    wrong = mistakes(truth, reading)
    if game.scored:
        exact = same_totals(truth, reading) and all(each.kind not in ("tile", "link", "choice") for each in wrong)
    else:
        exact = bool(compare(truth | {"tiles": [tile for tile in truth["tiles"] if tile["cell"]]}, reading)["exact"][0])
    powers = sum(bool(tile["power"] and tile["cell"]) for tile in truth["tiles"])
    misread = sum(each.kind == "power" for each in wrong)
    return replace(
        failed,
        exact=exact,
        doubts=[doubt["code"] for doubt in reading["doubts"]],
        ruled_unsure=any(doubt["code"] in _RULED for doubt in reading["doubts"]),
        dormant=[kind for doubt in dormant for kind, code in OPTIONAL.items() if code == doubt.code],
        checks={each.kind: (each.centres, each.margins) for each in checks if len(each.centres)},
        mistakes=wrong,
        symptoms=symptoms(found),
        powers=(max(powers - misread, 0), powers),
    )


def trials(paths: Sequence[Path]) -> list[Trial]:
    return [trial(path) for path in track(paths, "Reading")]
