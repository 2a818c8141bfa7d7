from dataclasses import dataclass
from itertools import pairwise

from hivesight_rules.game import Game, Judgement
from hivesight_rules.match.log import edits_in, in_order
from hivesight_rules.match.record import NothingMovedError, Record
from hivesight_rules.match.state import Move, State
from hivesight_rules.reading import PlainBoard, Tile
from hivesight_rules.violation import Violation

HOLLOWS = 5


@dataclass(frozen=True, kw_only=True)
class Hollow(Tile):
    filled: bool = False


@dataclass(frozen=True)
class Drop:
    hollow: int


class PebblesRecord(Record):
    """A pebble earns its hollow's number."""

    move_type = Drop
    editable = ("player",)

    def seats(self, setup):
        return range(2, 3)

    def replay(self, setup, log):
        edits, moves = edits_in(log), []
        for number, entry in in_order(log):
            if entry["kind"] == "drop":
                player, struck = edits[number].get("player", len(moves) % 2), edits[number].get("struck", False)
                moves.append(
                    Move(number, entry["time"], player, (entry["hollow"] + 1) * (not struck), taken_back=struck)
                )
        totals = [sum(move.points for move in moves if move.player == player) for player in (0, 1)]
        return State(totals, moves, len(moves) == HOLLOWS)

    def enter(self, match, move):
        return [{"kind": "drop", "hollow": move.hollow}]

    def from_photo(self, match, reading, shot):
        known = {move.points - 1 for move in match.state.standing}
        if not (new := [tile.cell[0] for tile in reading.tiles if tile.filled and tile.cell[0] not in known]):
            raise NothingMovedError("No pebble is new.")
        return [{"kind": "drop", "hollow": hollow} for hollow in new]


class Pebbles(Game):
    name, title, vision = "pebbles", "Pebbles", "pebbles"

    def parse_tile(self, tile, fields):
        return Hollow(**vars(tile), filled=bool(fields.get("filled")))

    def judge(self, table, options):
        (row,) = table.boards
        skipped = [left.cell for left, right in pairwise(row) if right.filled and not left.filled]
        violations = tuple(Violation("gap", (cell,), "A hollow was skipped.") for cell in skipped)
        return Judgement((PlainBoard(tiles=row, legal=not violations, violations=violations),), ())

    def summary_lines(self, reading):
        yield f"Pebbles: {sum(tile.filled for tile in reading.tiles)}"

    def record(self, options):
        return PebblesRecord()
