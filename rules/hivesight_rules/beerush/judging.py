"""BeeRush: from the strokes on a sheet to its closed and signed cells and its winner, and their summary."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from hivesight_rules.beerush.sheet import Sheet, edge_of, sides
from hivesight_rules.errors import BadRequestError
from hivesight_rules.game import RENDERS_ONLY, Judgement
from hivesight_rules.options import Options, Tabletop, colour_name, whole_number
from hivesight_rules.reading import BeeRushBoard, BeeRushTile, Doubt, Reading, Signature, Tile
from hivesight_rules.wording import counted, violation_lines, whereabouts

CARDS = "The cards lie face down, so whose turn it is, and whether each card was obeyed, cannot be checked."
SIGNED_OPEN = "This cell seems signed but open. It may be misread."


def parse_tile(tile: Tile, fields: dict[str, Any]) -> BeeRushTile:
    edges, starts = fields.get("edges", None if tile.cell else [None] * 6), fields.get("starts", [])
    if isinstance(edges, str):
        edges = edges.replace(",", " ").replace(";", " ").split()
    if not isinstance(edges, list) or len(edges) != 6:
        raise BadRequestError("'edges' must list six sides, each a pen's name or null.")
    if not isinstance(starts, list) or not all(0 <= whole_number(side, "Each of 'starts'") < 6 for side in starts):
        raise BadRequestError("'starts' must list sides, from 0 to 5.")
    return BeeRushTile(
        **vars(tile),
        edges=tuple(colour_name(pen, "Each of 'edges'") for pen in edges),
        signed=colour_name(fields.get("signed"), "'signed'"),
        colour=colour_name(fields.get("colour", fields.get("color")), "'colour'"),
        starts=tuple(sorted({whole_number(side, "'starts'") for side in starts})),
    )


def sheet_of(tiles: Sequence[BeeRushTile]) -> Sheet:
    """A stroke that only one of its two cells lists counts for both."""
    cells = {tile.cell: tile for tile in tiles if tile.cell}
    sheet = Sheet(tuple(cells))
    for cell, tile in cells.items():
        for edge, pen in zip(sides(cell), tile.edges, strict=True):
            if pen and (other := sheet.strokes.setdefault(edge, pen)) != pen:
                between = " and ".join(str(list(each)) for each in edge)
                raise BadRequestError(f"The edge between cells {between} is both {other!r} and {pen!r}.")
        sheet.starts |= {edge_of(cell, side) for side in tile.starts if tile.edges[side]}
    sheet.signed = {cell: tile.signed for cell, tile in cells.items() if tile.signed}
    sheet.printed = {cell: tile.colour for cell, tile in cells.items() if tile.colour}
    return sheet


def _shared(tile: BeeRushTile, sheet: Sheet) -> BeeRushTile:
    assert tile.cell is not None
    edges = sides(tile.cell)
    starts = tuple(side for side, edge in enumerate(edges) if edge in sheet.starts)
    return replace(tile, edges=tuple(map(sheet.strokes.get, edges)), starts=starts)


def _board(tiles: tuple[BeeRushTile, ...], cells_to_win: int) -> BeeRushBoard:
    sheet = sheet_of(tiles)
    violations, winners = tuple(sheet.violations(cells_to_win)), sheet.winners(cells_to_win)
    return BeeRushBoard(
        tiles=tuple(_shared(tile, sheet) for tile in tiles),
        strokes=dict(sorted(Counter(sheet.strokes.values()).items())),
        closed=tuple(sheet.lacking(0)),
        nearly_closed=tuple(sheet.lacking(1)),
        signed=tuple(Signature(cell, pen, sheet.colour(cell)) for cell, pen in sheet.signed.items()),
        winner=winners[0] if len(winners) == 1 else None,
        legal=not violations,
        violations=violations,
    )


def judge(table: Tabletop[BeeRushTile], options: Options) -> Judgement:
    boards = tuple(_board(tiles, options.edition.rush.cells_to_win) for tiles in table.boards)
    doubts = tuple(
        Doubt("one-sided", given.center, f"Cell {list(given.cell or ())} lacks a neighbour's stroke, which was kept.")
        for tiles, board in zip(table.boards, boards, strict=True)
        for given, judged in zip(tiles, board.tiles, strict=True)
        if given.edges != judged.edges
    )
    seen = [RENDERS_ONLY] if table.boards[0][0].center else []
    still_open = {tile.center for board in boards for tile in board.tiles if tile.signed and not all(tile.edges)}
    settled = tuple(each for each in table.doubts if each.message == SIGNED_OPEN and each.center not in still_open)
    return Judgement(boards, table.loose, doubts, (CARDS, *seen), settled)


def summary_lines(reading: Reading) -> Iterator[str]:
    for board in reading.boards:
        assert isinstance(board, BeeRushBoard)
        result = f"{board.winner} has won" if board.winner else "no winner"
        yield f"Sheet of {counted(len(board.tiles), 'cell')}: {result}{'' if board.legal else ', NOT legal'}"
        for pen in sorted({*board.strokes, *(each.pen for each in board.signed)}):
            colours = Counter(each.colour for each in board.signed if each.pen == pen)
            signed = ", ".join(counted(count, f"{colour} cell") for colour, count in colours.most_common())
            yield f"  {pen.capitalize()}: {counted(board.strokes.get(pen, 0), 'stroke')}, signed {signed or 'nothing'}"
        locked = {each.cell for each in board.signed}
        unsigned = [cell for cell in board.closed if cell not in locked]
        for title, cells in (("Closed but not signed", unsigned), ("One stroke from closing", board.nearly_closed)):
            if cells:
                yield f"  {title}: {counted(len(cells), 'cell')}{whereabouts(reading, board.tiles, cells)}"
        yield from violation_lines(reading, board)
