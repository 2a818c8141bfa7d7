"""Measures readings against truth files: one row a photo, then the shares over all of them."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from rich.progress import track
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import hivesight
from hivesight.models.runtime import load
from hivesight.rules import hexgrid
from hivesight.vision.arrays import Array
from hivesight.vision.crops import SYMBOL
from hivesight.vision.decode import open_photo

Json = dict[str, Any]
Shares = dict[str, tuple[int, int]]  # hits, out of
_SYMBOL_FILL = 0.6  # how much of a crop's width a large symbol takes


def _paired(truths: list[Json], seen: list[Json]) -> list[tuple[Json, Json]]:
    """True and seen tiles whose centres are nearer than 0.4 of the way to the true tile's nearest neighbour."""
    if not seen:
        return []
    centres = [tile["center"] for tile in truths]
    apart = cdist(centres, [tile["center"] for tile in seen]) / np.sort(cdist(centres, centres))[:, 1:2]
    return [
        (truths[t], seen[s])
        for t, s in zip(*linear_sum_assignment(apart.clip(max=1)), strict=True)
        if apart[t, s] <= 0.4
    ]


def _alignment(pairs: list[tuple[Json, Json]]) -> tuple[int, int]:
    """The turn under which most seen cells are one shift of the true cells, and how many those are."""
    shifts = Counter(
        (turn, *np.subtract(seen["cell"], hexgrid.turned(true["cell"], turn)))
        for (true, seen), turn in product(pairs, range(6))
    )
    return next(((shift[0], count) for shift, count in shifts.most_common(1)), (0, 0))


def _best_agreement(true: list[str], seen: list[Any]) -> int:
    """How many labels agree under the best one-to-one renaming."""
    if not true:
        return 0
    rows, columns = (np.unique(labels, return_inverse=True)[1] for labels in (true, seen))
    table = np.zeros((rows.max() + 1, columns.max() + 1), int)
    np.add.at(table, (rows, columns), 1)
    return int(table[linear_sum_assignment(table, maximize=True)].sum())


def _honeycombs(
    truth: Json, laid: list[Json], board: Json, pairs: list[tuple[Json, Json]], turn: int
) -> tuple[Shares, bool]:
    edges = [edge for true, seen in pairs for edge in zip(true["edges"], np.roll(seen["edges"], -turn), strict=True)]
    plain = [edge for edge in edges if "bee" not in edge]
    renamed = _best_agreement([true for true, _ in plain], [seen for _, seen in plain])
    powers = [(true["power"], seen["power"]) for true, seen in pairs if seen["power"]]
    shares = {
        "symbols": (renamed + edges.count(("bee", "bee")), 6 * len(laid)),
        "names": (sum(true == seen for true, seen in edges), 6 * len(laid)),
        "powers": (
            sum(true == seen for true, seen in powers),
            sum(bool(tile["power"]) for tile in laid) + sum(not true for true, _ in powers),
        ),
    }
    return shares, bool(pairs) and (board["score"]["total"], board["legal"]) == (
        truth["score"]["total"],
        truth["score"]["legal"],
    )


def _hive(truth: Json, laid: list[Json], board: Json, pairs: list[tuple[Json, Json]], turn: int) -> tuple[Shares, bool]:
    shares = {
        f"{name}s": (sum(true[name] == seen[name] for true, seen in pairs), len(laid)) for name in ("piece", "height")
    }
    return shares, all(hits == len(laid) for hits, _ in shares.values())


def compare(truth: Json, reading: Json) -> Shares:
    """Truth for Hive lists only the pieces in play, so reserves are not held against a reading."""
    board = reading["boards"][0] if "boards" in reading else {"tiles": []}
    everything = [tile for each in reading.get("boards", []) for tile in each["tiles"]] + reading.get("loose", [])
    claimed, labels = {"honeycombs": (everything, _honeycombs), "hive": (board["tiles"], _hive)}[truth["game"]]
    tiles, laid = truth["tiles"], [tile for tile in truth["tiles"] if tile["cell"]]
    pairs = _paired(laid, board["tiles"])
    turn, aligned = _alignment(pairs)
    shares, verdict = labels(truth, laid, board, pairs, turn)
    exact, sure = verdict and aligned == len(laid) == len(board["tiles"]), reading.get("sure", False)
    return {
        "found": (len(_paired(tiles, everything)), len(tiles)),
        "false": (len(claimed) - len(_paired(tiles, claimed)), len(tiles)),
        **shares,
        "exact": (exact, 1),
        "sure": (sure, 1),
        "wrong_while_sure": (sure and not exact, 1),
    }


def evaluate_photos(folder: Path) -> Iterator[tuple[str, Shares]]:
    """Each `NAME.json` in the folder is the truth of `NAME.jpg`."""
    for path in track(sorted(folder.glob("*.json")), "Reading"):
        truth = json.loads(path.read_bytes())
        try:
            reading = hivesight.read(path.with_suffix(".jpg"), truth["game"], truth.get("mode", "worker-bee")).to_dict()
        except hivesight.HivesightError:
            reading = {}
        yield path.stem, compare(truth, reading)


def pooled(rows: list[Shares]) -> dict[str, float]:
    sums = {
        name: np.sum([row.get(name, (0, 0)) for row in rows], axis=0) for row in rows[:1] + rows[-1:] for name in row
    }
    return {name: round(float(hits / total), 4) for name, (hits, total) in sums.items() if total}


def _as_edge_crop(path: Path) -> Array:
    """A tightly cut symbol, with as much bare ground round it as an edge crop has."""
    rgb = open_photo(path).pixels(SYMBOL.px)
    ground = np.median(np.vstack([rgb[0], rgb[-1], rgb[:, 0], rgb[:, -1]]), axis=0)
    scale = SYMBOL.px * _SYMBOL_FILL / max(rgb.shape[:2])
    small = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    crop = np.full((SYMBOL.px, SYMBOL.px, 3), ground, np.uint8)
    top, left = (SYMBOL.px - np.array(small.shape[:2])) // 2
    crop[top : top + small.shape[0], left : left + small.shape[1]] = small
    return crop


def evaluate_symbols(folder: Path) -> tuple[int, int]:
    """How many crops Ward clustering of the embedding groups rightly, and of how many. A subfolder holds one symbol."""
    paths = sorted(folder.glob("*/*.png"))
    names = [path.parent.name for path in paths]
    embeddings = load("symbols")(np.array([_as_edge_crop(path) for path in track(paths, "Embedding")]))["embedding"]
    groups = fcluster(linkage(embeddings, "ward"), len(set(names)), "maxclust")
    return _best_agreement(names, groups.tolist()), len(paths)
