"""Honeycombs, as the table of games knows it."""

from typing import TYPE_CHECKING, Any

from hivesight_rules.errors import BadRequestError
from hivesight_rules.game import Game
from hivesight_rules.honeycombs import judging
from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.options import Options

if TYPE_CHECKING:
    from hivesight_rules.match.record import Record


class Honeycombs(Game):
    name = "honeycombs"
    title = "Honeycombs"
    vision = "hivesight_vision.honeycombs"
    has_modes = True
    own_doubts = ("box", "dealt", "players", "removal")
    parse_tile = staticmethod(judging.parse_tile)
    judge = staticmethod(judging.judge)
    summary_lines = staticmethod(judging.summary_lines)

    def record(self, options: Options) -> "Record":
        from hivesight_rules.honeycombs.big_entries import BigRecord
        from hivesight_rules.honeycombs.race_entries import PuzzleRecord, RaceRecord

        records: dict[Mode, Record] = {
            Mode.WORKER_BEE: RaceRecord(),
            Mode.BIG: BigRecord(),
            Mode.PUZZLE: PuzzleRecord(),
        }
        return records[options.mode]

    def in_tournaments(self, options: Options) -> dict[str, Any]:
        from hivesight_rules.honeycombs.race_entries import ROUNDS

        if options.mode is Mode.PUZZLE:
            raise BadRequestError("A puzzle has no winner, so it makes no tournament.")
        return {"rounds": ROUNDS} if options.mode is Mode.WORKER_BEE else {}


HONEYCOMBS = Honeycombs()
