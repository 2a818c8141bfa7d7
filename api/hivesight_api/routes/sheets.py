"""Score sheets of Honeycombs: a thin view of matches, for the programs that were written against it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Path, Response
from pydantic import BaseModel, Field

from hivesight_api.idempotency import answered
from hivesight_api.matches.forms import Form, Side
from hivesight_api.needs import Needs
from hivesight_api.routes.readings import Limit, Offset
from hivesight_api.service import Service, Shared
from hivesight_api.spreadsheet import CSV, download
from hivesight_api.store import matches, readings
from hivesight_api.store.database import Connection
from hivesight_api.store.matches import Stored
from hivesight_rules.errors import BadRequestError, NotFoundError
from hivesight_rules.honeycombs import big_record
from hivesight_rules.honeycombs.big import Turn
from hivesight_rules.honeycombs.big_entries import BigTurn
from hivesight_rules.honeycombs.comb import HouseRule, Mode
from hivesight_rules.honeycombs.race_entries import MOST_ROUNDS, ROUNDS, CombScore
from hivesight_rules.honeycombs.rulebook import HONEYCOMBS
from hivesight_rules.match.log import Entry, edits_in, in_force, in_order
from hivesight_rules.match.match import Match
from hivesight_rules.match.record import Shot, WhichTileError
from hivesight_rules.match.setup import VERSION

router = APIRouter(prefix="/sheets", tags=["views of matches"])
NEEDS = Needs(guests=True)


class SheetSetup(Form):
    name: Annotated[str, Field(max_length=100)] = ""
    mode: Mode = Mode.WORKER_BEE
    sides: Annotated[list[Side], Field(max_length=4, default_factory=list)]
    target: Annotated[int, Field(ge=1, le=100_000, description="Play Worker Bee to this score.")] | None = None
    house_rules: Annotated[list[HouseRule], Field(max_length=len(HouseRule), default_factory=list)]


class NewEntry(Form):
    """Either `points`, or a `reading`."""

    side: Annotated[int, Field(ge=0, description="From 0. In `big`, by default whoever is due.")] | None = None
    round: Annotated[int, Field(ge=1, le=MOST_ROUNDS, description="By default the current one.")] | None = None
    points: Annotated[int, Field(ge=-100_000, le=100_000)] | None = None
    tiles: Annotated[int, Field(ge=1, le=1000, description="With typed points, in a puzzle.")] | None = None
    reading: Annotated[str, Field(max_length=40)] | None = None
    board: Annotated[int, Field(ge=0)] = 0
    cell: Annotated[tuple[int, int] | None, Field(description="In `big`, the tile laid. By default it is found.")] = (
        None
    )
    turn: Annotated[Turn | None, Field(description="In `big`. By default it follows from the tile's power.")] = None


class SheetEntry(BaseModel):
    number: int
    reading: str | None
    board: int | None
    side: int | None
    round: int | None
    points: int
    tiles: int | None
    legal: bool
    turn: Turn | None


class Best(BaseModel):
    tiles: int | None
    points: int
    possible: int | None


class Standings(BaseModel):
    totals: list[int]
    finished: bool
    winners: list[int]
    round: Annotated[int | None, Field(description="Worker Bee: the first that is not complete.")]
    due: Annotated[int | None, Field(description="`big`: whose turn it is.")]
    best: Annotated[list[Best], Field(description="Puzzle: for each number of tiles.")]


class Sheet(SheetSetup):
    id: str
    created: str
    entries: list[SheetEntry]
    standings: Standings


def _stored(db: Connection, sheet_id: str) -> Stored:
    if not (found := matches.where(db, "id = ? AND json_extract(setup, '$.game') = ?", sheet_id, HONEYCOMBS.name)):
        raise NotFoundError("There is no such score sheet.")
    return found[0]


def _lines(match: Match, photos: list[str]) -> dict[int, SheetEntry]:
    """By the number of each one's entry in the log. One that database 2 stored keeps the `line` number that it had."""
    moves, edits, lines = {move.id: move for move in match.state.moves}, edits_in(match.log), {}
    offset = 1 + max((entry.get("line", 0) for entry in match.log), default=0)
    for number, entry in in_order(match.log):
        details = moves[number].details if number in moves else {}
        if entry["kind"] in ("score", "turn", "position") and not edits[number].get("struck"):
            lines[number] = SheetEntry(
                number=entry.get("line", offset + number),
                reading=entry["reading"] if entry.get("reading") in photos else None,
                board=entry.get("board"),
                side=edits[number].get("player", entry.get("player")),
                round=details.get("round"),
                points=details.get("worth", 0),
                tiles=entry.get("tiles"),
                legal=entry.get("legal", True),
                turn=details.get("turn"),
            )
    return {n: line for n, line in lines.items() if n not in moves or moves[n].details.get("left_out") != "replaced"}


def _shown(db: Connection, stored: Stored, match: Match) -> Sheet:
    setup, state, entries = match.setup, match.state, [*_lines(match, matches.photos(db, stored.id)).values()]
    own = [sum(entry.points for entry in entries if entry.side == side) for side in range(len(setup.sides))]
    standings = Standings(
        totals=own if setup.options.mode is Mode.PUZZLE else state.totals,
        finished=state.finished,
        winners=state.winners,
        round=state.details.get("round_due"),
        due=big_record.played(setup, in_force(match.log))[1].dues[0] if setup.options.mode is Mode.BIG else None,
        best=state.details.get("best", []),
    )
    said = {name: setup.stored[name] for name in SheetSetup.model_fields if name in setup.stored}
    return Sheet(id=stored.id, created=stored.created, entries=entries, standings=standings, **said)


def _write(service: Service, sheet_id: str, act: Callable[[Connection, Match], list[Entry]]) -> Sheet:
    with service.database.writing() as db:
        match = matches.load(db, stored := _stored(db, sheet_id))
        return answered(_shown(db, stored, matches.write(db, stored, match, act(db, match))))


def _checked(setup: SheetSetup) -> Entry:
    if setup.mode is not Mode.PUZZLE and len(setup.sides) < 2:
        raise BadRequestError("This game is for two to four players or teams.")
    return setup.model_dump(mode="json")


@router.post("")
def create_sheet(setup: SheetSetup, service: Shared) -> Sheet:
    """Start a score sheet."""
    with service.database.writing() as db:
        stored = matches.create(db, {"version": VERSION, "game": HONEYCOMBS.name, "rounds": ROUNDS, **_checked(setup)})
        return answered(_shown(db, stored, matches.load(db, stored)))


@router.get("")
def list_sheets(service: Shared, limit: Limit = 20, offset: Offset = 0) -> list[Sheet]:
    """Score sheets, newest first."""
    with service.database.reading() as db:
        found = matches.newest(db, limit, offset, live=False, game=HONEYCOMBS.name)
        return [_shown(db, stored, matches.load(db, stored)) for stored in found]


@router.get("/{id}")
def get_sheet(id: str, service: Shared) -> Sheet:
    """A score sheet with its standings."""
    with service.database.reading() as db:
        return _shown(db, stored := _stored(db, id), matches.load(db, stored))


@router.put("/{id}")
def change_sheet(id: str, setup: SheetSetup, service: Shared) -> Sheet:
    """Change names, the target or house rules. Entries from photos are scored anew."""
    return _write(service, id, lambda db, match: matches.change(db, id, match, _checked(setup)))


@router.delete("/{id}", status_code=204)
def delete_sheet(id: str, service: Shared) -> None:
    """Delete a score sheet. Its readings stay."""
    with service.database.writing() as db:
        matches.delete(db, _stored(db, id))


def _entries(db: Connection, match: Match, new: NewEntry) -> list[Entry]:
    big = match.setup.options.mode is Mode.BIG
    if new.reading is None:
        side = match.state.due if big and new.side is None else new.side
        turn = BigTurn(new.points or 0, side, new.turn or Turn.ORDINARY)
        return match.enter(turn if big else CombScore(new.points or 0, side, new.round, new.tiles))
    reading = readings.get(db, new.reading).reading
    shot = Shot(player=new.side, board=new.board, round=new.round, cell=new.cell, turn=new.turn)
    try:
        return match.photograph(reading, new.reading, shot)
    except WhichTileError:
        if match.state.standing and "reading" not in match.log[match.state.standing[-1].id]:
            return match.photograph(reading, new.reading, replace(shot, position=True))  # after typed turns
        raise


@router.post("/{id}/entries")
def add_entry(id: str, new: NewEntry, service: Shared) -> Sheet:
    """Enter typed points, a comb from a reading, or a turn of One Big Honeycomb from a photo taken after it."""
    if (new.points is None) == (new.reading is None):
        raise BadRequestError("An entry has either 'points' or a 'reading'.")

    def act(db: Connection, match: Match) -> list[Entry]:
        """A score that this one replaces is struck out, so that it does not come back by itself."""
        entries = _entries(db, match, new)
        replaced = _lines(match, []).keys() - _lines(match.after(entries), []).keys()
        return entries + [match.edit(number, {"struck": True})[0] | {"with": match.version} for number in replaced]

    return _write(service, id, act)


@router.delete("/{id}/entries/{number}")
def remove_entry(id: str, number: Annotated[int, Path(ge=0, lt=2**63)], service: Shared) -> Sheet:
    """Strike an entry out."""

    def act(_: Connection, match: Match) -> list[Entry]:
        if (found := next((at for at, line in _lines(match, []).items() if line.number == number), None)) is None:
            raise NotFoundError("There is no such entry on this score sheet.")
        return match.edit(found, {"struck": True})

    return _write(service, id, act)


@router.get("/{id}/csv", response_class=Response, responses=CSV)
def export_sheet(id: str, service: Shared) -> Response:
    """One row for each entry that counts, with its side's running total."""
    with service.database.reading() as db:
        match = matches.load(db, _stored(db, id))
    late = {move.id for move in match.state.moves if move.taken_back}
    entries, sides = [line for number, line in _lines(match, []).items() if number not in late], match.setup.sides
    rows: list[list[object]] = [["round", "side", "points", "total", "tiles", "legal"]]
    totals = [0] * len(sides)
    for number, entry in enumerate(sorted(entries, key=lambda entry: entry.round or 0), 1):
        side, total = "", None
        if entry.side is not None and sides:
            totals[entry.side] += entry.points
            side, total = " & ".join(sides[entry.side]), totals[entry.side]
        rows.append([entry.round or number, side, entry.points, total, entry.tiles, "yes" if entry.legal else "no"])
    return download("scores.csv", rows)
