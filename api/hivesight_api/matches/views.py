"""A match as the API shows it."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from hivesight_api.store import matches, seats
from hivesight_api.store.database import Connection
from hivesight_api.store.matches import Stored
from hivesight_rules.games import GAMES
from hivesight_rules.hexgrid import Cell
from hivesight_rules.honeycombs.comb import HouseRule, Mode
from hivesight_rules.match.log import Entry, edits_in, in_force, reverted
from hivesight_rules.match.match import Match
from hivesight_rules.match.state import Adjustment, Ending, Move, alerts
from hivesight_rules.violation import Violation

_PLUMBING = {"kind", "by", "with", "was", "time", "move", "entry", "strike", "shot", "comb", "at", "line", "tiles"}

Details = Annotated[dict[str, Any], Field(description="The game's own fields: see the manual's page on matches.")]


class MatchSummary(BaseModel):
    id: str
    created: str
    version: Annotated[int, Field(description="The length of its log. Give it with each write.")]
    game: str
    mode: Mode | None
    name: str
    sides: list[list[str]]
    totals: list[int]
    finished: bool
    winners: list[int]
    table: str | None
    tournament: str | None
    round: Annotated[int | None, Field(description="Of its tournament.")]


class MatchSetup(BaseModel):
    dealt: int | None
    house_rules: list[HouseRule]
    rounds: int
    target: int | None
    first: int
    tournament_rules: bool
    expansions: str
    colours: list[str]
    clockwise: bool
    deck: bool
    edition: Annotated[dict[str, Any] | None, Field(description="Of a game on a printed board.")] = None


class MatchMove(BaseModel):
    id: Annotated[int, Field(description="The number of its entry. A pass has none, and is negative.")]
    time: Annotated[float, Field(description="Seconds on the camera's clock.")]
    player: int
    points: int
    violations: list[Violation]
    doubts: list[str]
    provisional: bool
    taken_back: Annotated[bool, Field(description="Struck out, replaced or taken off again: it does not count.")]
    by: Annotated[str, Field(description="`camera`, `photo`, `hand`, or `rules` for a pass.")]
    reading: str | None
    edited: bool
    details: Details


class BoardCell(BaseModel):
    cell: Cell
    height: int = 0
    piece: str | None = None
    edges: list[str] | None = None
    power: str | None = None
    player: Annotated[int | None, Field(description="Whose tile lies there, or who signed it.")] = None
    bee: bool = False
    rings: int = 0
    strokes: Annotated[list[int | None] | None, Field(description="Who drew each side.")] = None
    colour: Annotated[str | None, Field(description="Printed in it.")] = None


class MatchView(MatchSummary):
    setup: MatchSetup
    due: int | None
    moves: list[MatchMove]
    adjustments: list[Adjustment]
    ending: Ending | None
    alerts: Annotated[list[int], Field(description="The moves to look at, until they are `seen`.")]
    can_undo: bool
    can_redo: bool
    editable: Annotated[list[str], Field(description="The fields of a move that can be corrected.")]
    photo_options: Annotated[dict[str, Any], Field(description="What every photo of this match is judged by.")]
    board: list[BoardCell]
    details: Details
    choices: Details
    seats: Annotated[list[int], Field(description="The players whose seats a phone has taken.")]


class HistoryLine(BaseModel):
    number: int
    at: Annotated[str | None, Field(description="In UTC. Null for what an earlier version stored.")]
    kind: Annotated[str, Field(description="`move`, or the entry's own kind.")]
    by: str
    entry: Annotated[int | None, Field(description="The earlier entry that it is about.")]
    changes: Annotated[dict[str, Any], Field(description="The fields that it set, by name, with their new values.")]
    was: Annotated[dict[str, Any], Field(description="The same fields, as they stood before.")]
    undone: bool


def _summary(stored: Stored, result: dict[str, Any]) -> dict[str, Any]:
    game = GAMES[stored.setup["game"]]
    where = {"table": stored.table, "tournament": stored.tournament, "round": stored.round}
    mode = result["mode"] if game.has_modes else None
    return result | where | {"id": stored.id, "created": stored.created, "game": game.name, "mode": mode}


def summary(db: Connection, stored: Stored) -> MatchSummary:
    return MatchSummary(**_summary(stored, matches.result(db, stored)))


def _move(move: Move, entry: Entry, edit: Entry, photos: list[str]) -> MatchMove:
    reading = entry.get("reading") if entry.get("reading") in photos else None
    by = entry.get("by", "camera") if move.id >= 0 else "rules"
    return MatchMove(**vars(move), by=by, reading=reading, edited="number" in edit)


def view(db: Connection, stored: Stored, match: Match) -> MatchView:
    state, setup, record = match.state, match.setup, match.record
    edits, photos = edits_in(match.log), matches.photos(db, stored.id)
    return MatchView(
        **_summary(stored, matches.outcome(match)),
        setup=MatchSetup(**vars(setup) | setup.as_json()),
        due=state.due,
        moves=[_move(move, match.log[abs(move.id)], edits[move.id], photos) for move in state.moves],
        adjustments=state.adjustments,
        ending=state.ending,
        alerts=alerts(state, match.log),
        can_undo=match.undoable is not None,
        can_redo=match.redoable is not None,
        editable=list(record.editable),
        photo_options={"game": setup.game} | record.photo_options(setup),
        board=[BoardCell(**cell) for cell in record.board(match)],
        details=state.details,
        choices=record.choices(match),
        seats=seats.taken(db, stored.id),
    )


def history(match: Match, times: list[str | None]) -> list[HistoryLine]:
    """Every move, and everything that a person did. A camera's notes on tiles are left out."""
    undone, applied = reverted(match.log), in_force(match.log)
    moves, lines = {move.id: move for move in match.state.moves}, []
    for number, entry in enumerate(match.log):
        own = {name: value for name, value in entry.get("fields", entry).items() if name not in _PLUMBING}
        if number in moves:
            own = {"player": moves[number].player} | {name: own[name] for name in ("player", "points") if name in own}
        elif "time" in entry and ("by" not in entry or entry["kind"] == "labels"):
            continue
        kind = "move" if number in moves or (applied[number]["kind"] == "void" and "time" in entry) else entry["kind"]
        lines.append(
            HistoryLine(
                number=number,
                at=times[number],
                kind=kind,
                by=entry.get("by", "camera" if "time" in entry else "hand"),
                entry=entry.get("move", entry.get("entry")),
                changes=own,
                was=entry.get("was", {}),
                undone=entry.get("with", number) in undone,
            )
        )
    return lines


def rows(match: Match) -> list[list[object]]:
    """For a spreadsheet. The last total of each side is the one that the match shows."""
    state, names = match.state, [" & ".join(side) for side in match.setup.sides]
    names += [str(player + 1) for player in range(len(names), len(state.totals))]
    moves = sorted(state.standing, key=lambda move: move.details.get("round") or 0)
    lines = [
        (move.details.get("round") or number, move.player, move.points, move.details.get("tiles"), _legal(move))
        for number, move in enumerate(moves, 1)
    ]
    lines += [(each.reason, each.player, each.points, None, "") for each in state.adjustments if not each.struck]
    counted = [sum(line[2] for line in lines if line[1] == player) for player in range(len(state.totals))]
    # Such as the points for covered bees and for rings, which no move of their player earns.
    lines += [("", at, total - counted[at], None, "") for at, total in enumerate(state.totals) if total > counted[at]]
    totals, table = [0] * len(names), list[list[object]]()
    for label, player, points, tiles, legal in lines:
        totals[player] += points
        table.append([label, names[player], points, totals[player], tiles, legal])
    return table


def _legal(move: Move) -> str:
    return "yes" if move.details.get("legal", True) and not move.violations else "no"
