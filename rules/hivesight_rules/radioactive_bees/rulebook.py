"""Radioactive Bees, as the table of games knows it."""

from typing import TYPE_CHECKING

from hivesight_rules.game import Game
from hivesight_rules.options import Options
from hivesight_rules.radioactive_bees import judging

if TYPE_CHECKING:
    from hivesight_rules.match.record import Record


class RadioactiveBees(Game):
    name = "radioactive-bees"
    title = "Radioactive Bees"
    vision = "hivesight_vision.radioactive_bees"
    printed_board = True
    parse_tile = staticmethod(judging.parse_tile)
    judge = staticmethod(judging.judge)
    summary_lines = staticmethod(judging.summary_lines)

    def record(self, options: Options) -> "Record":
        from hivesight_rules.radioactive_bees.entries import BeesRecord

        return BeesRecord()


RADIOACTIVE_BEES = RadioactiveBees()
