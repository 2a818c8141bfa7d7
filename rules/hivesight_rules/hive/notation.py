"""Moves and games as the Universal Hive Protocol (UHP) writes them."""

import re
from dataclasses import replace

from hivesight_rules.hexgrid import neighbour, opposite
from hivesight_rules.hive.game import HiveGame, IllegalMoveError, Variant
from hivesight_rules.hive.pieces import COLOURS, EXPANSIONS, IN_BOX
from hivesight_rules.hive.position import Status
from hivesight_rules.hive.turn import Move
from hivesight_rules.violation import Violation

# How a place is written, by the side of the named piece that it lies on: east first, then clockwise.
_PLACES = ("{}-", "{}\\", "/{}", "-{}", "\\{}", "{}/")
_PIECE = "[wb][qsbgamlp][1-9]?"
_MOVE = re.compile(rf"({_PIECE})(?:\s+([-/\\]?)\s*({_PIECE})\s*([-/\\]?))?")
_STATES = {
    Status.IN_PROGRESS: "InProgress",
    Status.WHITE_WINS: "WhiteWins",
    Status.BLACK_WINS: "BlackWins",
    Status.DRAW: "Draw",
}


class NotationError(ValueError):
    pass


def _piece(text: str) -> str:
    """Some records number a piece that is one of a kind."""
    insect = text[1].upper()
    return text[0] + insect + ("" if IN_BOX[insect] == 1 and text[2:] == "1" else text[2:])


def tidy(move: str) -> str:
    """A move's text in UHP's own letter case and spacing."""
    piece, *place = re.sub(rf"(?<![a-z]){_PIECE}", lambda found: _piece(found[0]), move.lower()).split()
    return f"{piece} {''.join(place)}".strip()


def is_move(text: str) -> bool:
    parts = _MOVE.fullmatch(plain := " ".join(text.lower().split()))
    return plain == "pass" or (parts is not None and not (parts[2] and parts[4]))


def spelled(text: str) -> str:
    """The same as `tidy`, for text that may be no move at all."""
    if not is_move(text := text.replace("\\\\", "\\")):  # as copied out of JSON or SGF
        raise NotationError(f"{text[:40]!r} is not a move of Hive. One looks like 'wA1 -bQ'.")
    return tidy(text)


def read_move(game: HiveGame, text: str) -> Move | None:
    if not (parts := _MOVE.fullmatch(spelled(text).lower())):
        return None
    piece = _piece(parts[1])
    if parts[3] is None:
        if game.stacks:
            raise IllegalMoveError(Violation("no-place", (), "After the first move, a move must say where it ends."))
        return Move(piece, None, (0, 0))
    if (end := game.cells.get(_piece(parts[3]))) is None:
        raise IllegalMoveError(Violation("no-place", (), f"{_piece(parts[3])} is not in play."))
    if parts[2] or parts[4]:
        end = neighbour(end, _PLACES.index(f"{parts[2]}{{}}{parts[4]}"))
    return Move(piece, game.cells.get(piece), end)


def climbs_sideways(game: HiveGame, text: str) -> bool:
    """Whether a move onto a piece is written as beside another. Records do so, but strict engines refuse it."""
    move = read_move(game, text)
    return move is not None and move.end in game.stacks and any(mark in text for mark in "-/\\")


def write_move(game: HiveGame, move: Move | None) -> str:
    if move is None:
        return "pass"
    if move.end in game.stacks:
        return f"{move.piece} {game.stacks[move.end][-1]}"
    for side in range(6):
        if others := [piece for piece in game.stacks.get(neighbour(move.end, side), ()) if piece != move.piece]:
            return f"{move.piece} {_PLACES[opposite(side)].format(others[-1])}"
    return move.piece


def game_type(expansions: str) -> str:
    return f"Base+{expansions}".rstrip("+")


def write_turn(moves: int) -> str:
    return f"{COLOURS['wb'[moves % 2]].title()}[{moves // 2 + 1}]"


def read_state(text: str) -> Status:
    return next((status for status, name in _STATES.items() if name.lower() == text.lower()), Status.IN_PROGRESS)


def write_heading(game: HiveGame) -> str:
    """A game string's three fields before the moves."""
    state = _STATES[game.status] if game.history else "NotStarted"
    return f"{game_type(game.variant.expansions)};{state};{write_turn(len(game.history))}"


def write_game(game: HiveGame) -> str:
    replay, fields = HiveGame(game.variant), [write_heading(game)]
    for move in game.history:
        fields.append(write_move(replay, move))
        replay.push(move)
    return ";".join(fields)


def split_game(text: str) -> tuple[str, str, list[str]]:
    """A game string's expansions, state and moves. A game type alone will do."""
    kind, *fields = [field.strip() for field in text.split(";") if field.strip()] or ["Base"]
    if not (named := re.fullmatch(r"BASE(?:\s*\+\s*([MLP]+))?", kind.upper())):
        raise NotationError(f"{kind[:40]!r} is not a game type. Use Base, or Base+ with any of M, L and P.")
    if fields and not (len(fields) > 1 and re.fullmatch(r"(white|black)\s*\[\d+\]", fields[1].lower())):
        raise NotationError("A game string starts with its type, state and turn, as in 'Base;InProgress;White[3]'.")
    return "".join(letter for letter in EXPANSIONS if letter in (named[1] or "")), "".join(fields[:1]), fields[2:]


def read_game(text: str, variant: Variant) -> HiveGame:
    """Replays a game string, and goes on under `variant`.

    A record may come from either rule book, so its queen may have opened and it may have played past a repetition.
    """
    expansions, state, moves = split_game(text)
    game = HiveGame(Variant(expansions))
    for number, move in enumerate(moves, 1):
        try:
            game.play(read_move(game, move))
        except IllegalMoveError as error:
            raise IllegalMoveError(replace(error.violation, message=f"Move {number}, {move}: {error}")) from None
    agreed = state.lower() == "draw" and game.repeated()
    game.variant = Variant(expansions, variant.queen_may_open, variant.repetition_draws or agreed)
    return game
