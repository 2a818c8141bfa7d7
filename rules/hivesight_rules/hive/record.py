"""The log of a game of Hive, to its moves in UHP notation and its result.

The log names physical pieces by number. What each one is, and so its name in UHP, comes from its latest label.
"""

from dataclasses import replace

from hivesight_rules.errors import BadRequestError
from hivesight_rules.hexgrid import Cell, neighbours
from hivesight_rules.hive import movement, notation, turn
from hivesight_rules.hive.game import BOXED, TOURNAMENT, HiveGame, IllegalMoveError, Variant
from hivesight_rules.hive.pieces import EXPANSIONS, IN_BOX, QUEEN_DUE_BY, UNKNOWN, rival
from hivesight_rules.hive.position import Status
from hivesight_rules.match.log import Entry, edits_in, in_force, unmarked_edits
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import Move, State, cell_of, labels_in, since_start
from hivesight_rules.violation import Violation

_WINNERS = {Status.WHITE_WINS: [0], Status.BLACK_WINS: [1], Status.DRAW: [0, 1], Status.IN_PROGRESS: []}


class Play:
    """A game that takes any move, legal or not. `kinds` are in UHP's colours, where White is whoever started."""

    def __init__(self, kinds: dict[int, str], variant: Variant = BOXED) -> None:
        self.kinds = kinds
        insects = {*variant.expansions, *(kind[1] for kind in kinds.values())}
        self.game = HiveGame(replace(variant, expansions="".join(e for e in EXPANSIONS if e in insects)))
        self.names: dict[int, str] = {}
        self.table: dict[Cell, list[int]] = {}
        self.over = False  # only a legal move ends the game, so that a misreading cannot stop it

    def copy(self, more_kinds: dict[int, str]) -> "Play":
        twin = Play(self.kinds | more_kinds, self.game.variant)
        twin.names, twin.table, twin.over = dict(self.names), self.table, self.over
        twin.game.stacks = {cell: list(stack) for cell, stack in self.game.stacks.items()}
        twin.game.cells, twin.game.history = dict(self.game.cells), list(self.game.history)
        return twin

    def name(self, piece: int) -> str:
        if piece in self.names:
            return self.names[piece]
        kind = self.kinds.get(piece, UNKNOWN)
        number = 1 + sum(name[:2] == kind for name in self.names.values())
        return kind if number == 1 and IN_BOX.get(kind[1]) == 1 else f"{kind}{number}"

    def move(self, piece: int, end: Cell) -> turn.Move:
        return turn.Move(name := self.name(piece), self.game.cells.get(name), end)

    def make(self, piece: int, end: Cell) -> None:
        move = self.move(piece, end)
        self.names[piece] = move.piece
        self.game.push(move)
        self.table = {cell: left for cell, stack in self.table.items() if (left := [p for p in stack if p != piece])}
        self.table[end] = [*self.table.get(end, ()), piece]

    def join(self, tiles: list[Entry], due: str) -> None:
        for tile in tiles:
            self.make(tile["tile"], cell_of(tile["cell"]))
        turns = min(sum(name[0] == colour for name in self.names.values()) for colour in "wb")
        self.game.history = [None] * (2 * turns + (due == "b"))
        if turns >= QUEEN_DUE_BY - 1:  # a queen that is due and not in view lies under a stack
            hiding = [stack[0] for stack in self.table.values() if stack[0] not in self.kinds]
            missing = [queen for queen in ("wQ", "bQ") if queen not in self.kinds.values()]
            for queen, piece in zip(missing, hiding, strict=False):
                self.game.cells[queen] = self.game.cells[self.names[piece]]

    def movers(self, move: turn.Move) -> str:
        """The insects that could have made a move that starts on the board, whatever this piece is taken for."""
        assert move.start is not None
        stacks, start = self.game.stacks, move.start
        beside = [cell for cell in neighbours(start) if cell in stacks and "P" in movement.manners(stacks, cell)]
        if any(move.end in movement.lifts(stacks, pillbug, start) for pillbug in beside):
            return "".join(IN_BOX)
        swapped = {insect: stacks | {start: [*stacks[start][:-1], move.piece[0] + insect]} for insect in IN_BOX}
        return "".join(insect for insect in IN_BOX if move.end in movement.destinations(swapped[insect], start))

    def objection(self, move: turn.Move) -> Violation | None:
        if move.piece[1] not in IN_BOX:
            return None
        if not self.over and self.game.status is not Status.IN_PROGRESS:
            return self.game.turn.objection(move)
        return self.game.objection(move if self.table else move._replace(end=(0, 0)))


def _kinds(log: list[Entry], joined: bool) -> tuple[dict[int, str], bool]:
    """Each piece's kind, and whether the black pieces are UHP's White."""
    labels, edits, evidence = labels_in(log), edits_in(log), unmarked_edits(log)
    plays = [(n, entry) for n, entry in since_start(log) if entry["kind"] == "play" and not evidence[n].get("struck")]
    undone = {entry["move"] for entry in log if entry["kind"] == "undo"}
    first = next((entry for number, entry in plays if number not in undone), None)
    swapped = not joined and first is not None and labels[first["tile"]]["piece"][0] == "b"
    kinds = {
        tile: (rival(kind[0]) if swapped else kind[0]) + kind[1] for tile in labels for kind in [labels[tile]["piece"]]
    }
    return kinds | {edit["tile"]: edit["piece"] for edit in edits.values() if "piece" in edit}, swapped


def variant_of(setup: Setup) -> Variant:
    return TOURNAMENT if setup.tournament_rules else Variant(setup.expansions)


def played(
    log: list[Entry], until: int | None = None, variant: Variant = BOXED
) -> tuple[Play, list[Move], dict[str, object]]:
    """The game after the entries before number `until`, its moves, and its details."""
    log = in_force(log)
    entries, edits, labels = since_start(log), edits_in(log), labels_in(log)
    first = [tile for _, entry in entries if entry["kind"] == "start" for tile in entry["tiles"]]
    undone = {entry["move"] for _, entry in entries if entry["kind"] == "undo"}
    kinds, swapped = _kinds(log, bool(first))
    plays = [(n, entry | edits[n] | {"time": entry.get("time", 0)}) for n, entry in entries if entry["kind"] == "play"]
    play, moves = Play(kinds, variant), list[Move]()
    gap = skipped = False  # the last move was struck out; some turn was missed because of that
    game = play.game
    if first:
        play.join(
            first, next((kinds.get(e["tile"], "w")[0] for n, e in plays if not e.get("struck", n in undone)), "w")
        )
        play.over = "by" in entries[0][1] and game.status is not Status.IN_PROGRESS  # a photo of how it ended
    for number, entry in plays:
        if number == until:
            break
        piece, end = entry["tile"], cell_of(entry["cell"])
        move, player = play.move(piece, end), "wb".index(game.colour)
        objection, gone = play.objection(move), entry.get("struck", number in undone)
        details = {"uhp": notation.write_move(game, move), "tile": piece, "start": move.start, "cell": end}
        # A piece that an edit has left under another cannot be moved at all.
        if not gone and (move.start is None or play.table[move.start][-1] == piece):
            if objection and objection.rule == "out-of-turn":
                player = 1 - player
                game.push(None)
                objection, skipped = (play.objection(move), True) if gap else (objection, skipped)
            open_before = game.status is Status.IN_PROGRESS
            play.make(piece, end)
            play.over |= open_before and not objection and game.status is not Status.IN_PROGRESS
        gap = bool(entry.get("struck")) or (gap and gone)
        doubt = None if "piece" in entry or move.start or gone else labels.get(piece, {}).get("doubt")
        violations = (objection,) if objection and not gone else ()
        doubts = tuple(each for each in (doubt, entry.get("doubt") if not edits[number] else None) if each and not gone)
        moves.append(Move(number, entry["time"], player, 0, violations, doubts, bool(doubt), gone, details))
        # Listing every move is slow, and a player who can place a piece need not pass.
        if not gone and not game.turn.can_place() and game.legal_moves() == [None]:
            moves.append(Move(-number, entry["time"], "wb".index(game.colour), details={"uhp": "pass"}))
            game.push(None)
    clean = not first and not skipped and not any(move.violations for move in moves)
    return play, moves, {"joined": bool(first), "swapped": swapped, "uhp": notation.write_game(game) if clean else None}


def white_player(setup: Setup, swapped: bool) -> int:
    """Player 0 is UHP's White, unless the match says who has which pieces, or who started."""
    return int((setup.colours[0][0] == "b") != swapped if setup.colours else setup.first == 1)


def replay(setup: Setup, log: list[Entry]) -> State:
    play, moves, details = played(log, variant=variant_of(setup))
    status = play.game.status if play.over else Status.IN_PROGRESS
    labels = {tile: label | {"name": play.name(tile)} for tile, label in labels_in(log).items()}
    turned = white_player(setup, bool(details["swapped"]))
    moves = [replace(move, player=move.player ^ turned) for move in moves]
    winners, due = sorted(player ^ turned for player in _WINNERS[status]), "wb".index(play.game.colour) ^ turned
    colours = ["black", "white"] if turned != details["swapped"] else ["white", "black"]  # of each player's pieces
    details |= {"status": status.value, "colours": colours}
    return State([0, 0], moves, play.over, winners, play.table, labels, details, due)


def correction(log: list[Entry], number: int, text: str) -> Entry:
    """The fields of an edit that makes the move of entry `number` the one written in UHP."""
    play = played(log, until=number)[0]
    try:
        move = notation.read_move(play.game, text)
    except (notation.NotationError, IllegalMoveError) as error:
        raise BadRequestError(str(error)) from None
    if move is None:
        return {"struck": True}
    numbers = {name: piece for piece, name in play.names.items()}
    if move.piece in numbers:
        return {"tile": numbers[move.piece], "cell": move.end, "struck": False}
    # A placement of another kind is the same physical piece, misread. Otherwise it is one that was never seen.
    own = log[number]["tile"]
    return {"tile": -number if own in play.names else own, "piece": move.piece[:2], "cell": move.end, "struck": False}
