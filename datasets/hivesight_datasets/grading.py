"""Compares a reading with its truth."""

from collections import Counter
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from hivesight_rules import hexgrid
from hivesight_rules.beerush.sheet import edges_of, sides
from hivesight_rules.codec import judge_again
from hivesight_rules.honeycombs.comb import Symbol, Tile, joints
from hivesight_rules.reading import RULINGS

Json = dict[str, Any]
Shares = dict[str, tuple[int, int]]  # hits, out of


def paired(truths: list[Json], seen: list[Json], pitch: float = 0) -> list[tuple[Json, Json]]:
    """True and seen tiles whose centres are nearer than 0.4 of the way to the true tile's nearest neighbour.

    The tiles of a pile nearly share a centre, so no neighbour counts as nearer than `pitch` pixels.
    """
    if not seen:
        return []
    centres = [tile["center"] for tile in truths]
    apart = cdist(centres, [tile["center"] for tile in seen]) / np.sort(cdist(centres, centres))[:, 1:2].clip(pitch)
    return [
        (truths[t], seen[s])
        for t, s in zip(*linear_sum_assignment(apart.clip(max=1)), strict=True)
        if apart[t, s] <= 0.4
    ]


def alignment(pairs: list[tuple[Json, Json]]) -> tuple[int, int]:
    """The turn under which most seen cells are one shift of the true cells, and how many those are."""
    shifts = Counter(
        (turn, *np.subtract(seen["cell"], hexgrid.turned(true["cell"], turn)))
        for (true, seen), turn in product(pairs, range(6))
    )
    return next(((shift[0], count) for shift, count in shifts.most_common(1)), (0, 0))


def best_agreement(true: list[str], seen: list[Any]) -> int:
    """How many labels agree under the best one-to-one renaming."""
    if not true:
        return 0
    rows, columns = (np.unique(labels, return_inverse=True)[1] for labels in (true, seen))
    table = np.zeros((rows.max() + 1, columns.max() + 1), int)
    np.add.at(table, (rows, columns), 1)
    return int(table[linear_sum_assignment(table, maximize=True)].sum())


def _caught(truth: Json, board: Json, pairs: list[tuple[Json, Json]]) -> tuple[int, int]:
    """How many of the true mismatches are reported at their own joints, and how many there are."""
    comb = {tuple(t["cell"]): Tile(tuple(map(Symbol, t["edges"]))) for t in truth["tiles"] if t["cell"]}
    planted = {frozenset(joint.cells) for joint in joints(comb) if not joint.matches(comb)}
    true_cell = {tuple(seen["cell"]): tuple(true["cell"]) for true, seen in pairs}
    reported = (each["cells"] for each in board.get("violations", ()) if each["rule"] == "mismatch")
    return len(planted & {frozenset(true_cell.get(tuple(cell)) for cell in cells) for cells in reported}), len(planted)


def _honeycombs(
    truth: Json, laid: list[Json], board: Json, pairs: list[tuple[Json, Json]], turn: int
) -> tuple[Shares, bool]:
    edges = [edge for true, seen in pairs for edge in zip(true["edges"], np.roll(seen["edges"], -turn), strict=True)]
    plain = [edge for edge in edges if "bee" not in edge]
    renamed = best_agreement([true for true, _ in plain], [seen for _, seen in plain])
    powers = [(true["power"], seen["power"]) for true, seen in pairs if seen["power"]]
    shares = {
        "symbols": (renamed + edges.count(("bee", "bee")), 6 * len(laid)),
        "names": (sum(true == seen for true, seen in edges), 6 * len(laid)),
        "mismatches": _caught(truth, board, pairs),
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


def _renamed(pairs: list[tuple[Any, Any]]) -> list[bool]:
    """Whether each true colour was seen, under the best one-to-one renaming. No colour has to be seen as none."""
    counts = Counter(pair for pair in pairs if None not in pair)
    rows, columns = (sorted({pair[side] for pair in counts}) for side in (0, 1))
    table = np.array([[counts[row, column] for column in columns] for row in rows]).reshape(len(rows), len(columns))
    same = {(rows[r], columns[c]) for r, c in zip(*linear_sum_assignment(table, maximize=True), strict=True)}
    return [pair in same or pair == (None, None) for pair in pairs]


def _names(pairs: list[tuple[Any, Any]]) -> tuple[int, int]:
    named = [true == seen for true, seen in pairs if true and seen]
    return sum(named), len(named)


def _radioactive_bees(
    truth: Json, laid: list[Json], board: Json, pairs: list[tuple[Json, Json]], turn: int
) -> tuple[Shares, bool]:
    owners = [(true["owner"], seen["owner"]) for true, seen in pairs]
    bees = [(true["bee"], true["rings"]) == (seen["bee"], seen["rings"]) for true, seen in pairs]
    cells = sum(map(all, zip(_renamed(owners), bees, strict=True)))
    outlines = [
        (true["part_of"] == other["part_of"]) == (seen["part_of"] == beside["part_of"])
        for (true, seen), (other, beside) in combinations(pairs, 2)
        if true["owner"] and true["owner"] == other["owner"]
        if tuple(other["cell"]) in hexgrid.neighbours(true["cell"])
    ]
    shares = {"cells": (cells, len(laid)), "outlines": (sum(outlines), len(outlines)), "names": _names(owners)}
    return shares, cells == len(laid)


def _beerush(
    truth: Json, laid: list[Json], board: Json, pairs: list[tuple[Json, Json]], turn: int
) -> tuple[Shares, bool]:
    edges = {
        edge: (true["edges"][side], seen["edges"][(side + turn) % 6])
        for true, seen in pairs
        for side, edge in enumerate(sides(tuple(true["cell"])))
    }
    pens = [*edges.values(), *((true["signed"], seen["signed"]) for true, seen in pairs)]
    right, tints = _renamed(pens), _renamed([(true["colour"], seen["colour"]) for true, seen in pairs])
    shares = {
        "edges": (sum(right[: len(edges)]), len(edges_of(tuple(tile["cell"]) for tile in laid))),
        "signed": (sum(right[len(edges) :]), len(laid)),
        "colours": (sum(tints), len(laid)),
        "names": _names(pens),
    }
    return shares, all(right) and all(tint for tint, (true, _) in zip(tints, pairs, strict=True) if true["signed"])


_LABELS = {"honeycombs": _honeycombs, "hive": _hive, "radioactive-bees": _radioactive_bees, "beerush": _beerush}


def compare(truth: Json, reading: Json) -> Shares:
    """Truth for Hive lists only the pieces in play, so reserves are not held against a reading."""
    board = reading["boards"][0] if "boards" in reading else {"tiles": []}
    everything = [tile for each in reading.get("boards", []) for tile in each["tiles"]] + reading.get("loose", [])
    claimed, labels = board["tiles"] if truth["game"] == "hive" else everything, _LABELS[truth["game"]]
    tiles, laid = truth["tiles"], [tile for tile in truth["tiles"] if tile["cell"]]
    pairs = paired(laid, board["tiles"])
    turn, aligned = alignment(pairs)
    shares, verdict = labels(truth, laid, board, pairs, turn)
    exact, sure = verdict and aligned == len(laid) == len(board["tiles"]), reading.get("sure", False)
    return {
        "found": (len(paired(tiles, everything)), len(tiles)),
        "false": (len(claimed) - len(paired(tiles, claimed)), len(tiles)),
        **shares,
        "exact": (exact, 1),
        "sure": (sure, 1),
        "wrong_while_sure": (sure and not exact, 1),
    }


def same_totals(truth: Json, reading: Json) -> bool:
    """Whether every comb of a table has the size, the total and the legality that the rules give the true tiles."""
    tiles = [tile | {"edges": tile["edges"] or None} for tile in truth["tiles"]]
    numbers = {tile["board"] for tile in tiles}
    boards = [{"tiles": [tile for tile in tiles if tile["cell"] and tile["board"] == number]} for number in numbers]
    loose = [tile for tile in tiles if not tile["cell"] for _ in range(tile["height"])]
    true = judge_again(
        {"game": truth["game"], "mode": truth["mode"], "rulings": RULINGS, "boards": boards, "loose": loose}
    )
    totals = (
        sorted((len(board["tiles"]), board["score"]["total"], board["legal"]) for board in each["boards"])
        for each in (true.to_dict(), reading)
    )
    return next(totals) == next(totals)


def with_true_labels(truth: Json, reading: Json) -> Json:
    """The first board of a reading as its owner would confirm it: the reader's own outlines, with the true labels."""
    pairs = paired([tile for tile in truth["tiles"] if tile["cell"]], reading["boards"][0]["tiles"])
    turn, tiles = alignment(pairs)[0], []
    for true, seen in pairs:
        labels = {name: true[name] for name in ("power", "piece", "height") if name in seen}
        tiles.append(seen | labels | ({"edges": np.roll(true["edges"], turn).tolist()} if "edges" in seen else {}))
    return reading | {"boards": [{"tiles": tiles}], "loose": [], "doubts": []}


def pooled(rows: list[Shares]) -> dict[str, float]:
    names = dict.fromkeys(name for row in rows for name in row)
    sums = {name: np.sum([row.get(name, (0, 0)) for row in rows], axis=0) for name in names}
    return {name: round(float(hits / total), 4) for name, (hits, total) in sums.items() if total}
