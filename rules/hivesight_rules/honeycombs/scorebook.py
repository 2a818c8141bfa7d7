"""A Honeycombs game night's score sheet: its entries, how a photo becomes one, and the standings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from hivesight_rules.codec import judge_again
from hivesight_rules.errors import BadRequestError, HivesightError, OutOfTurnError
from hivesight_rules.hexgrid import Cell
from hivesight_rules.honeycombs.big import OUT_OF_TURN, Turn, last_placement, turn_taken
from hivesight_rules.honeycombs.comb import TILES_IN_BOX, HouseRule, Mode, Power, Symbol, Tile
from hivesight_rules.honeycombs.groups import comb_of
from hivesight_rules.honeycombs.growth import added_cell
from hivesight_rules.honeycombs.scoring import best_total
from hivesight_rules.honeycombs.worker_bee import ROUNDS, Race
from hivesight_rules.reading import HoneycombsBoard, Point, Reading
from hivesight_rules.wording import counted


class WhichTileError(HivesightError):
    """The tile that was laid cannot be told from the photos."""

    code, status = "which-tile", 409


@dataclass(frozen=True, kw_only=True)
class Setup:
    name: str
    mode: Mode
    sides: list[list[str]]  # each a player, or a team of two
    target: int | None = None
    house_rules: list[HouseRule]
    rulings: int = 1

    def check(self) -> None:
        if self.mode is not Mode.PUZZLE and not 2 <= len(self.sides) <= 4:
            raise BadRequestError("This game is for two to four players or teams.")


@dataclass(frozen=True, kw_only=True)
class Entry:
    side: int | None = None  # None in a puzzle, and for a photo of `big` that only shows where play stands
    round: int | None = None  # from 1, in Worker Bee
    points: int = 0
    board: int | None = None  # of the reading that the points came from
    tiles: int | None = None
    legal: bool = True
    turn: Turn | None = None  # in `big`
    at: Point | None = None  # in the photo: the comb's middle, or in `big` the tile that was laid
    comb: list[tuple[Cell, Sequence[str], str | None]] | None = None  # in `big`: what stays on the table


@dataclass(frozen=True)
class Best:
    tiles: int | None
    points: int
    possible: int | None


@dataclass(frozen=True, kw_only=True)
class Standings:
    totals: list[int]
    finished: bool = False
    winners: Sequence[int] = ()
    round: int | None = None  # Worker Bee: the first that is not complete
    due: int | None = None  # `big`: whose turn it is
    best: Sequence[Best] = ()  # Puzzle: for each number of tiles


def standings(setup: Setup, entries: Sequence[Entry]) -> Standings:
    sides = range(len(setup.sides))
    totals = [sum(entry.points for entry in entries if entry.side == side) for side in sides]
    if setup.mode is Mode.PUZZLE:
        sizes = sorted({entry.tiles or 0 for entry in entries}, reverse=True)
        tops = [max(entry.points for entry in entries if (entry.tiles or 0) == size) for size in sizes]
        return Standings(
            totals=totals,
            best=[Best(n or None, top, best_total(n) or None) for n, top in zip(sizes, tops, strict=True)],
        )
    if setup.mode is Mode.BIG:
        finished = 1 + _placed(entries) >= TILES_IN_BOX
        winners = [side for side in sides if finished and totals[side] == max(totals)]
        return Standings(totals=totals, finished=finished, winners=winners, due=_due(setup, entries))
    points = {(entry.round, entry.side): entry.points for entry in entries}
    race = Race(tuple((str(side),) for side in sides), setup.target)
    while not race.finished and all((len(race.rounds) + 1, side) in points for side in sides):
        race = replace(race, rounds=(*race.rounds, tuple(points[len(race.rounds) + 1, side] for side in sides)))
    return Standings(
        totals=list(race.totals) if race.finished else totals,
        finished=race.finished,
        winners=[int(name) for (name,) in race.winners],
        round=None if race.finished else len(race.rounds) + 1,
    )


def _due(setup: Setup, entries: Sequence[Entry]) -> int:
    due = 0
    for entry in entries:
        if entry.side is not None and entry.turn is not Turn.BONUS:
            due = ((entry.side if entry.turn is Turn.ORDINARY else due) + 1) % len(setup.sides)
    return due


def _placed(entries: Sequence[Entry]) -> int:
    """Tiles laid beside the first. A typed turn that earned nothing was a mismatch, and its tile came off."""
    placed = 0
    for entry in entries:
        placed = len(entry.comb) - 1 if entry.comb else placed + (entry.points > 0)
    return placed


def _boards(setup: Setup, reading: Reading) -> list[HoneycombsBoard]:
    if reading.game != "honeycombs":
        raise BadRequestError("A score sheet takes readings of Honeycombs only.")
    judged = judge_again(reading.to_dict(), mode=setup.mode, house_rules=setup.house_rules, rulings=setup.rulings)
    return [board for board in judged.boards if isinstance(board, HoneycombsBoard)]


def _middle(board: HoneycombsBoard) -> Point:
    x, y = map(fmean, zip(*(tile.center for tile in board.tiles if tile.center), strict=True))
    return x, y


def rescored(setup: Setup, entry: Entry, reading: Reading) -> Entry:
    """The entry as its photo's reading now stands. It goes by `at`, since corrections renumber combs and tiles."""
    boards, at = _boards(setup, reading), entry.at or (0, 0)
    if setup.mode is not Mode.BIG:
        board = min(boards, key=lambda board: math.dist(_middle(board), at))
        return replace(
            entry, board=boards.index(board), points=board.score.total, tiles=len(board.tiles), legal=board.legal
        )
    comb = dict(comb_of(boards[0].tiles))
    if entry.side is not None:
        cell = min(boards[0].tiles, key=lambda tile: math.dist(tile.center or at, at)).cell
        assert cell is not None
        placement = last_placement(comb, cell)
        entry = replace(entry, points=placement.points, legal=not placement.violations)
        if placement.violations:
            del comb[cell]
    return replace(
        entry, board=0, tiles=len(comb), comb=[(cell, tile.edges, tile.power) for cell, tile in comb.items()]
    )


def _laid_cell(entries: Sequence[Entry], board: HoneycombsBoard) -> Cell | None:
    """The tile that is new since the last photo, or None where this photo only shows how play stands."""
    comb, before = comb_of(board.tiles), entries[-1].comb if entries else None
    if before is None:
        if len(comb) > 2 or _placed(entries):
            return None
        if sum(tile.power is Power.DOUBLE for tile in comb.values()) == 1:
            raise WhichTileError("Say which of the two tiles was laid, since one of them doubles.")
        return max(comb)
    earlier = {
        (q, r): Tile(tuple(map(Symbol, edges)), Power(power) if power else None) for (q, r), edges, power in before
    }
    if (cell := added_cell(earlier, comb)) is None:
        raise WhichTileError(
            f"This is not the last photo's comb with one more tile: that had {counted(len(earlier), 'tile')}, "
            f"and this has {len(comb)}. Correct the reading, or say which tile was laid."
        )
    return cell


def new_entry(
    setup: Setup, entries: Sequence[Entry], wish: Entry, reading: Reading | None, board: int, cell: Cell | None
) -> Entry:
    """Completes `wish`, whose points are typed in unless they come from a board of a `reading`."""
    now = standings(setup, entries)
    if wish.side is not None and wish.side >= len(setup.sides):
        raise BadRequestError(f"There is no side {wish.side}: they count from 0.")
    boards = _boards(setup, reading) if reading else []
    if reading and board >= len(boards):
        raise BadRequestError(f"The reading has no board {board}: they count from 0.")
    entry = replace(wish, round=None, turn=None, at=_middle(boards[board]) if reading else None)
    if setup.mode is Mode.WORKER_BEE:
        number = wish.round or now.round
        if wish.side is None:
            raise BadRequestError("Say which side the points are for.")
        if number is None or (setup.target is None and number > ROUNDS):
            raise BadRequestError("The game is over: no round is left.")
        entry = replace(entry, round=number)
    elif setup.mode is Mode.BIG:
        entry = _turn(entries, entry, now.due or 0, boards[0] if reading else None, cell, wish.turn)
    return rescored(setup, entry, reading) if reading else entry


def _turn(
    entries: Sequence[Entry],
    entry: Entry,
    due: int,
    board: HoneycombsBoard | None,
    cell: Cell | None,
    said: Turn | None,
) -> Entry:
    side = due if entry.side is None else entry.side
    if board is None:
        return replace(entry, side=side, turn=said or Turn.ORDINARY)
    if (cell := cell or _laid_cell(entries, board)) is None:
        return replace(entry, side=None)
    if (tile := next((tile for tile in board.tiles if tile.cell == cell), None)) is None:
        raise BadRequestError(f"The comb has no tile on cell {list(cell)}.")
    last = entries[-1].side if entries else None
    # After a photo that only showed how play stood, anyone may be next.
    expected = side if entries and last is None else due
    if (turn := said or turn_taken(side, Power(tile.power) if tile.power else None, expected, last)) is None:
        raise OutOfTurnError(OUT_OF_TURN)
    return replace(entry, side=side, turn=turn, at=tile.center)
