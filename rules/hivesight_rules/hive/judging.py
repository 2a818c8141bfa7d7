"""Hive: from the pieces on a table to a verdict on the position, and its summary."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hivesight_rules.errors import BadRequestError
from hivesight_rules.game import Judgement
from hivesight_rules.hive import movement, position
from hivesight_rules.hive.movement import Stacks
from hivesight_rules.hive.pieces import COLOURS, IN_BOX, INSECTS, KINDS, UNKNOWN, describe, insects_in
from hivesight_rules.hive.position import Status
from hivesight_rules.options import Options, Tabletop, choice, whole_number
from hivesight_rules.reading import Buried, HiveBoard, HiveMove, HiveTile, Reading, Tile
from hivesight_rules.wording import counted, violation_lines, whereabouts

_TALLEST = 28  # the whole box in one pile
_CLEAR_RESERVE = 0.8
_STATUS = {
    Status.IN_PROGRESS: "game in progress",
    Status.WHITE_WINS: "White has won",
    Status.BLACK_WINS: "Black has won",
    Status.DRAW: "drawn, with both queens surrounded",
}


def _kind(piece: object) -> str | None:
    # Game records number the pieces of a kind, as in "wA2".
    return None if piece is None else choice(str(piece).strip().rstrip("123"), KINDS, "piece")


def parse_tile(tile: Tile, fields: dict[str, Any]) -> HiveTile:
    under = fields.get("under", [])
    if not isinstance(under, list):
        raise BadRequestError("'under' must list the pieces below, from the bottom up.")
    height = whole_number(fields.get("height", len(under) + 1), "'height'")
    if "piece" not in fields and tile.cell:
        raise BadRequestError("'piece' is missing.")
    if not 1 <= height <= _TALLEST:
        raise BadRequestError(f"'height' is 1 on the table, and at most {_TALLEST} on a stack.")
    below = [*map(_kind, under), *[None] * height][: height - 1]
    drawing = None if fields.get("drawing") is None else whole_number(fields["drawing"], "'drawing'")
    return HiveTile(**vars(tile), piece=_kind(fields.get("piece")), height=height, under=tuple(below), drawing=drawing)


def reserves_of(loose: Iterable[Tile]) -> list[str]:
    """The pieces beside the hive that were typed in, or read clearly enough to reason from."""
    clear = (t for t in loose if isinstance(t, HiveTile) and (t.confidence is None or t.confidence > _CLEAR_RESERVE))
    return [piece for tile in clear for piece in (*tile.under, tile.piece) if piece]


def stacks_of(tiles: Iterable[HiveTile]) -> Stacks:
    return {tile.cell: [piece or UNKNOWN for piece in (*tile.under, tile.piece)] for tile in tiles if tile.cell}


def _left_in_the_box(tiles: Sequence[HiveTile]) -> list[str]:
    """If the table adds up to a whole box, the expansions that it shows none of, which then lie under no stack."""
    insects = insects_in("".join(piece[1] for tile in tiles for piece in (*tile.under, tile.piece) if piece))
    whole = sum(tile.height for tile in tiles) == len(COLOURS) * sum(IN_BOX[insect] for insect in insects)
    return [kind for kind in KINDS if whole and kind[1] not in insects]


def _board(
    tiles: tuple[HiveTile, ...], loose: tuple[HiveTile, ...], to_move: str | None
) -> tuple[HiveBoard, list[str]]:
    seen, reserves = stacks_of(tiles), reserves_of(loose)
    unburied = reserves + _left_in_the_box([*tiles, *loose])
    violations = tuple(position.violations(seen, reserves))
    # What follows from the rules of play does not hold for a staged position.
    stacks = seen if violations else position.deduced(seen, unburied)
    status, moves, notes = position.status(stacks), None, []
    if to_move:
        turn = position.turn_of(stacks, reserves, to_move)
        moves = tuple(HiveMove(*move) for move in turn.moves()) if status is Status.IN_PROGRESS else ()
        notes.append("Moves assume that no piece is resting after a pillbug, and only the expansions in view.")
    else:
        notes.append("A position does not show whose turn it is, or the order of the moves.")
    if unknown := sum(stack.count(UNKNOWN) for stack in stacks.values()):
        notes.append(
            f"Unknown, under stacks: {counted(unknown, 'piece')}." + " Those count as still in hand." * bool(to_move)
        )
    if position.may_hide_a_ringed_queen(stacks):
        notes.append("A surrounded stack may hide a queen, which would have ended the game.")
    buried = position.may_be_buried(stacks, unburied)
    return HiveBoard(
        tiles=tiles,
        status=status.value,
        free_sides={colour: position.free_sides(stacks, colour) for colour in COLOURS},
        pinned=tuple(sorted(movement.pinned(stacks))),
        buried=tuple(Buried(cell, tuple(map(tuple, levels))) for cell, levels in buried.items()),
        moves=moves,
        legal=not violations,
        violations=violations,
    ), notes


def judge(table: Tabletop[HiveTile], options: Options) -> Judgement:
    judged = [_board(tiles, table.loose, options.to_move) for tiles in table.boards]
    notes = dict.fromkeys(note for _, notes in judged for note in notes)
    return Judgement(tuple(board for board, _ in judged), table.loose, notes=tuple(notes))


def _one_of(kinds: tuple[str, ...]) -> str:
    return "the " + " or ".join(map(describe, kinds)) if 0 < len(kinds) <= 2 else "an unknown piece"


def _move_lines(moves: tuple[HiveMove, ...]) -> Iterator[str]:
    ends, placed = defaultdict(list), dict.fromkeys(INSECTS[move.piece[1]] for move in moves if move.start is None)
    for move in moves:
        mover = (
            "{} on {},{}".format(describe(move.piece), *move.start) if move.start else f"a new {' or '.join(placed)}"
        )
        ends[mover].append("{},{}".format(*move.end))
    for mover, cells in ends.items():
        yield f"    {mover} to {' '.join(dict.fromkeys(cells))}"


def summary_lines(reading: Reading) -> Iterator[str]:
    for board in reading.boards:
        assert isinstance(board, HiveBoard)
        pieces = counted(sum(tile.height for tile in board.tiles), "piece")
        yield f"Hive of {pieces}: {_STATUS[Status(board.status)]}{'' if board.legal else ', NOT legal'}"
        shown, tops = Counter(tile.piece for tile in board.tiles), {tile.cell: str(tile.piece) for tile in board.tiles}
        for colour, name in COLOURS.items():
            own = [
                counted(shown[colour + letter], insect) for letter, insect in INSECTS.items() if shown[colour + letter]
            ]
            free = board.free_sides[colour]
            queen = "" if free is None else f". The queen has {counted(free, 'free side')}."
            yield f"  {name.title()}: {', '.join(own) or 'nothing in view'}{queen}"
        for stack in board.buried:
            below = ", on ".join(map(_one_of, reversed(stack.candidates)))
            yield f"  The {describe(tops[stack.cell])} is on {below}{whereabouts(reading, board.tiles, [stack.cell])}"
        if board.pinned:
            yield "  Pinned: " + ", ".join(f"{tops[q, r]} on {q},{r}" for q, r in board.pinned)
        yield from violation_lines(reading, board)
        if board.moves is not None and reading.to_move and board.status == Status.IN_PROGRESS:
            player = COLOURS[reading.to_move].title()
            yield f"  {player} has {counted(len(board.moves), 'move')}:" if board.moves else f"  {player} must pass."
            yield from _move_lines(board.moves)
    if reading.loose:
        yield f"Beside the hive: {counted(len(reading.loose), 'piece or pile', 'pieces or piles')}"
