"""Our own choice of a move. It looks one move ahead: it takes a win, and otherwise crowds the rival queen."""

from hivesight_rules.hexgrid import neighbours
from hivesight_rules.hive.game import HiveGame
from hivesight_rules.hive.pieces import rival
from hivesight_rules.hive.turn import Move


def best_move(game: HiveGame) -> Move | None:
    """In a game that is not over."""
    colour = game.colour

    def pressure(queen: str) -> int:
        return sum(cell in game.stacks for cell in neighbours(game.cells[queen])) if queen in game.cells else 0

    def merit(move: Move | None) -> tuple[int, int]:
        game.push(move)
        theirs, ours = pressure(rival(colour) + "Q"), pressure(colour + "Q")
        game.undo()
        return (theirs == 6) - (ours == 6), theirs - ours

    return max(game.legal_moves(), key=merit)
