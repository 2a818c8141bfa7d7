"""A broken rule, in any game."""

from dataclasses import dataclass

from hivesight_rules.hexgrid import Cell


@dataclass(frozen=True)
class Violation:
    rule: str
    cells: tuple[Cell, ...]
    message: str
