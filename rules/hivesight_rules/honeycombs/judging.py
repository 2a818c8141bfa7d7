"""Honeycombs: from the tiles on a table to scored combs and their score sheet."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from hivesight_rules import hexgrid
from hivesight_rules.errors import BadRequestError
from hivesight_rules.game import Game, Judgement
from hivesight_rules.honeycombs import comb as rules
from hivesight_rules.honeycombs import scoring
from hivesight_rules.honeycombs.comb import CORE_POINTS, TILES_IN_BOX, Mode, Power, Symbol
from hivesight_rules.options import Options, Tabletop, choice
from hivesight_rules.reading import Doubt, Explanation, HoneycombsBoard, HoneycombsTile, Reading, Score, Tile
from hivesight_rules.wording import counted, violation_lines, whereabouts

Tiles = tuple[HoneycombsTile, ...]

_WHO_EARNED_WHAT = (
    "This is the whole table's total, without doubling. "
    "One picture of One Big Honeycomb cannot show who earned what: that takes the order of play."
)


def _parse_tile(tile: Tile, fields: dict[str, Any]) -> HoneycombsTile:
    edges, power = fields.get("edges"), fields.get("power")
    if isinstance(edges, str):
        edges = edges.replace(",", " ").replace(";", " ").split()
    if (edges is not None or tile.cell) and not (isinstance(edges, list) and len(edges) == 6):
        raise BadRequestError("'edges' must list six symbols.")
    return HoneycombsTile(
        **vars(tile),
        edges=tuple(choice(symbol, Symbol, "symbol") for symbol in edges) if edges else None,
        power=choice(power, Power, "power") if power and str(power).lower() != "none" else None,
    )


def comb_of(tiles: Tiles) -> rules.Comb:
    return {
        tile.cell: rules.Tile(tuple(map(Symbol, tile.edges)), Power(tile.power) if tile.power else None)
        for tile in tiles
        if tile.cell and tile.edges
    }


def _combs(table: Tabletop[HoneycombsTile], options: Options) -> tuple[list[Tiles], Tiles]:
    """Each player has one comb. Tiles that do not touch it, and combs beyond the players' number, are loose."""
    combs, strays = [], list[HoneycombsTile]()
    for board in table.boards:
        joined = set(hexgrid.groups(tile.cell for tile in board if tile.cell)[0])
        combs.append(tuple(tile for tile in board if tile.cell in joined))
        strays += (tile for tile in board if tile.cell not in joined)
    combs.sort(key=len, reverse=True)
    players = options.players if options.mode is Mode.WORKER_BEE and options.players else len(combs)
    strays += (tile for comb in combs[players:] for tile in comb)
    return combs[:players], (*table.loose, *(replace(tile, cell=None) for tile in strays))


def _nearest(combs: list[Tiles], loose: HoneycombsTile) -> int:
    def distance(comb: Tiles) -> float:
        return min((math.dist(t.center, loose.center) for t in comb if t.center and loose.center), default=math.inf)

    return min(range(len(combs)), key=lambda index: distance(combs[index]))


def _board(tiles: Tiles, verdict: scoring.Verdict) -> HoneycombsBoard:
    explanation = Explanation(
        matches=tuple(joint.cells for joint in verdict.matches),
        cores=verdict.cores,
        removed=verdict.removed,
        forfeited=tuple(joint.cells for joint in verdict.forfeited),
    )
    counts = {name: len(items) for name, items in vars(explanation).items()}
    score = Score(**counts, unused=verdict.unused, total=verdict.total)
    return HoneycombsBoard(
        tiles=tiles, score=score, explanation=explanation, legal=verdict.legal, violations=verdict.violations
    )


def _judge(table: Tabletop[HoneycombsTile], options: Options) -> Judgement:
    combs, loose = _combs(table, options)
    racing = options.mode is Mode.WORKER_BEE
    nearest = Counter(_nearest(combs, tile) for tile in loose)
    boards, doubts = [], []
    for index, tiles in enumerate(combs):
        unused = nearest[index] if options.dealt is None else options.dealt - len(tiles)
        verdict = scoring.judge(comb_of(tiles), options.mode, max(unused, 0), options.house_rules)
        boards.append(_board(tiles, verdict))
        if racing and unused < 0:
            message = f"This comb has {len(tiles)} tiles, but only {options.dealt} were dealt."
            doubts.append(Doubt("dealt", tiles[0].center, message))
        if not verdict.exact:
            message = "There are too many mismatches to try every way of clearing them. This is the best way found."
            doubts.append(Doubt("removal", tiles[0].center, message))
    if racing and options.players and len(combs) < options.players:
        message = f"There are {options.players} players but only {counted(len(combs), 'comb')}."
        doubts.append(Doubt("players", combs[0][0].center, message))
    notes = [_WHO_EARNED_WHAT] if options.mode is Mode.BIG else []
    if detached := len(loose) - len(table.loose):
        notes.append(f"Left out as no part of a player's comb: {counted(detached, 'tile')}.")
    return Judgement(tuple(boards), loose, tuple(doubts), tuple(notes))


def _sum(score: Score) -> Iterator[tuple[str, int]]:
    yield counted(score.matches, "match", "matches"), score.matches
    yield counted(score.cores, "core"), CORE_POINTS * score.cores
    if score.forfeited:
        yield counted(score.forfeited, "single match", "single matches") + " too many", -score.forfeited
    if score.unused:
        yield counted(score.unused, "unused tile"), -score.unused


def _sheet(reading: Reading) -> Iterator[str]:
    boards = [board for board in reading.boards if isinstance(board, HoneycombsBoard)]
    for number, board in enumerate(boards, 1):
        name = f"Comb {number}{whereabouts(reading, board.tiles)}" if len(boards) > 1 else "Comb"
        verdict = "legal" if board.legal else "NOT legal"
        yield f"{name}: {counted(board.score.total, 'point')} from {counted(len(board.tiles), 'tile')}, {verdict}"
        yield from (f"  {label:<28}{points:+5}" for label, points in _sum(board.score))
        yield from violation_lines(reading, board)
        if removed := board.explanation.removed:
            place = whereabouts(reading, board.tiles, removed)
            yield f"  Taken off before counting: {counted(len(removed), 'tile')}{place}"
        if reading.mode == Mode.PUZZLE and len(board.tiles) <= TILES_IN_BOX:
            yield f"  The best possible with so many tiles is {scoring.best_total(len(board.tiles))}."
        if reading.mode == Mode.BIG and (powers := Counter(tile.power for tile in board.tiles if tile.power)):
            yield "  Powers: " + ", ".join(f"{count} {power}" for power, count in sorted(powers.items()))


HONEYCOMBS = Game(
    name="honeycombs",
    has_modes=True,
    parse_tile=_parse_tile,
    judge=_judge,
    own_doubts=("dealt", "players", "removal"),
    sheet=_sheet,
)
