"""Hive: from the pieces on a table to a position's status and its summary."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from hivesight.errors import BadRequestError
from hivesight.games.game import Game, Judgement
from hivesight.reading import HiveBoard, HiveTile, Reading, Tile
from hivesight.rules.hive import position as rules
from hivesight.rules.hive.position import COLOURS, INSECTS, Stack, Status
from hivesight.table import Options, Table, choice, whole_number
from hivesight.wording import counted, whereabouts

_PIECES = [colour + insect for colour in COLOURS for insect in INSECTS]
_STATUS = {
    Status.IN_PROGRESS: "game in progress",
    Status.WHITE_WINS: "White has won",
    Status.BLACK_WINS: "Black has won",
    Status.DRAW: "drawn, with both queens surrounded",
}


def _parse_tile(tile: Tile, fields: dict[str, Any]) -> HiveTile:
    piece, height = fields.get("piece"), whole_number(fields.get("height", 1), "'height'")
    if piece is None and tile.cell:
        raise BadRequestError("'piece' is missing.")
    if height < 1:
        raise BadRequestError("'height' is 1 on the table, and more on a stack.")
    # Game records number the pieces of a kind, as in "wA2".
    named = None if piece is None else choice(str(piece).rstrip("123"), _PIECES, "piece")
    return HiveTile(**vars(tile), piece=named, height=height)


def _judge(table: Table[HiveTile], options: Options) -> Judgement:
    boards, notes = [], ["A position does not show whose turn it is, or the order of the moves."]
    for tiles in table.boards:
        position = {tile.cell: Stack(tile.piece, tile.height) for tile in tiles if tile.cell and tile.piece}
        violations = tuple(rules.violations(position))
        boards.append(
            HiveBoard(tiles=tiles, status=rules.status(position).value, legal=not violations, violations=violations)
        )
        if buried := sum(stack.height - 1 for stack in position.values()):
            notes.append(f"Unknown, under stacks: {counted(buried, 'piece')}.")
        if rules.may_hide_a_ringed_queen(position):
            notes.append("A surrounded stack may hide a queen, which would have ended the game.")
    return Judgement(tuple(boards), table.loose, notes=tuple(notes))


def _sheet(reading: Reading) -> Iterator[str]:
    for board in reading.boards:
        assert isinstance(board, HiveBoard)
        verdict = "" if board.legal else ", NOT legal"
        pieces = counted(sum(tile.height for tile in board.tiles), "piece")
        yield f"Hive of {pieces}: {_STATUS[Status(board.status)]}{verdict}"
        shown = Counter(tile.piece for tile in board.tiles)
        for colour, name in COLOURS.items():
            own = [
                counted(shown[colour + letter], insect) for letter, insect in INSECTS.items() if shown[colour + letter]
            ]
            yield f"  {name.title()}: {', '.join(own) or 'nothing in view'}"
        for tile in board.tiles:
            if tile.height > 1 and tile.piece and tile.cell:
                place = whereabouts(reading, board.tiles, [tile.cell])
                yield f"  The {rules.describe(tile.piece)} tops a stack of {tile.height}{place}"
        for violation in board.violations:
            yield f"  x {violation.message}{whereabouts(reading, board.tiles, violation.cells)}"
    if reading.loose:
        yield f"Beside the hive: {counted(len(reading.loose), 'piece or pile', 'pieces or piles')}"


GAME = Game(
    name="hive",
    has_modes=False,
    reader_module="hivesight.vision.hive",
    parse_tile=_parse_tile,
    judge=_judge,
    own_doubts=(),
    sheet=_sheet,
)
