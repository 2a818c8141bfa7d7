"""Hive, as the table of games knows it."""

from typing import TYPE_CHECKING, Any

from hivesight_rules.game import Game
from hivesight_rules.hive import judging
from hivesight_rules.options import Options
from hivesight_rules.reading import Reading

if TYPE_CHECKING:
    from hivesight_rules.hive.difference import MoveVerdict
    from hivesight_rules.match.record import Record


class Hive(Game):
    name = "hive"
    title = "Hive"
    vision = "hivesight_vision.hive"
    scored = False
    parse_tile = staticmethod(judging.parse_tile)
    judge = staticmethod(judging.judge)
    summary_lines = staticmethod(judging.summary_lines)

    def record(self, options: Options) -> "Record":
        from hivesight_rules.hive.entries import HiveRecord

        return HiveRecord()

    def in_tournaments(self, options: Options) -> dict[str, Any]:
        return {"tournament_rules": True, "colours": ["w", "b"]}

    def difference(self, before: Reading, after: Reading, to_move: str | None) -> "MoveVerdict":
        from hivesight_rules.hive.difference import move_between

        return move_between(before, after, to_move)


HIVE = Hive()
