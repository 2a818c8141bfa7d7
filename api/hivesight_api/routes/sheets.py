"""Score sheets."""

from typing import Annotated

from fastapi import APIRouter, Path, Response
from pydantic import BaseModel, Field, StringConstraints

from hivesight_api.edits import Strict
from hivesight_api.routes.readings import Limit, Offset
from hivesight_api.service import Shared
from hivesight_api.spreadsheet import CSV, download
from hivesight_api.store import readings, sheets
from hivesight_rules.errors import BadRequestError
from hivesight_rules.honeycombs import scorebook
from hivesight_rules.honeycombs.big import Turn
from hivesight_rules.honeycombs.comb import HouseRule, Mode
from hivesight_rules.honeycombs.scorebook import Entry, Setup, Standings

router = APIRouter(prefix="/sheets", tags=["score sheets"])

Player = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
Side = Annotated[list[Player], Field(min_length=1, max_length=2, description="A player, or a team of two.")]


class SheetSetup(Strict):
    name: Annotated[str, Field(max_length=100)] = ""
    mode: Mode = Mode.WORKER_BEE
    sides: Annotated[list[Side], Field(max_length=4, default_factory=list)]
    target: Annotated[int, Field(ge=1, le=100_000, description="Play Worker Bee to this score.")] | None = None
    house_rules: Annotated[list[HouseRule], Field(max_length=len(HouseRule), default_factory=list)]


class NewEntry(Strict):
    """Either `points`, or a `reading`."""

    side: Annotated[int, Field(ge=0, description="From 0. In `big`, by default whoever is due.")] | None = None
    round: Annotated[int, Field(ge=1, le=sheets.MAX_ENTRIES, description="By default the current one.")] | None = None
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


class Sheet(SheetSetup):
    id: str
    created: str
    entries: list[SheetEntry]
    standings: Standings


def _shown(sheet: sheets.Sheet) -> Sheet:
    entries = [SheetEntry(number=line.number, reading=line.reading, **vars(line.entry)) for line in sheet.lines]
    now = scorebook.standings(sheet.setup, sheet.entries)
    setup = {name: getattr(sheet.setup, name) for name in SheetSetup.model_fields}
    return Sheet(id=sheet.id, created=sheet.created, entries=entries, standings=now, **setup)


@router.post("")
def create_sheet(setup: SheetSetup, service: Shared) -> Sheet:
    """Start a score sheet."""
    with service.database.writing() as db:
        return _shown(sheets.create(db, Setup(**vars(setup), rulings=2)))


@router.get("")
def list_sheets(service: Shared, limit: Limit = 20, offset: Offset = 0) -> list[Sheet]:
    """Score sheets, newest first."""
    with service.database.reading() as db:
        return [_shown(sheet) for sheet in sheets.newest(db, limit, offset)]


@router.get("/{id}")
def get_sheet(id: str, service: Shared) -> Sheet:
    """A score sheet with its standings."""
    with service.database.reading() as db:
        return _shown(sheets.get(db, id))


@router.put("/{id}")
def change_sheet(id: str, setup: SheetSetup, service: Shared) -> Sheet:
    """Change names, the target or house rules. Entries from photos are scored anew."""
    with service.database.writing() as db:
        sheet = sheets.get(db, id)
        return _shown(sheets.change(db, sheet, Setup(**vars(setup), rulings=sheet.setup.rulings)))


@router.delete("/{id}", status_code=204)
def delete_sheet(id: str, service: Shared) -> None:
    """Delete a score sheet. Its readings stay."""
    with service.database.writing() as db:
        sheets.delete(db, sheets.get(db, id))


@router.post("/{id}/entries")
def add_entry(id: str, new: NewEntry, service: Shared) -> Sheet:
    """Enter typed points, a comb from a reading, or a turn of One Big Honeycomb from a photo taken after it."""
    if (new.points is None) == (new.reading is None):
        raise BadRequestError("An entry has either 'points' or a 'reading'.")
    with service.database.writing() as db:
        sheet = sheets.get(db, id)
        reading = None if new.reading is None else readings.get(db, new.reading).reading
        wish = Entry(side=new.side, round=new.round, points=new.points or 0, tiles=new.tiles, turn=new.turn)
        entry = scorebook.new_entry(sheet.setup, sheet.entries, wish, reading, new.board, new.cell)
        return _shown(sheets.add(db, sheet, entry, new.reading))


@router.delete("/{id}/entries/{number}")
def remove_entry(id: str, number: Annotated[int, Path(ge=0, lt=2**63)], service: Shared) -> Sheet:
    """Strike an entry out."""
    with service.database.writing() as db:
        return _shown(sheets.remove(db, sheets.get(db, id), number))


@router.get("/{id}/csv", response_class=Response, responses=CSV)
def export_sheet(id: str, service: Shared) -> Response:
    """One row for each entry, with its side's running total."""
    with service.database.reading() as db:
        sheet = sheets.get(db, id)
    rows: list[list[object]] = [["round", "side", "points", "total", "tiles", "legal"]]
    totals = [0] * len(sheet.setup.sides)
    for number, entry in enumerate(sorted(sheet.entries, key=lambda entry: entry.round or 0), 1):
        side, total = "", None
        if entry.side is not None:
            totals[entry.side] += entry.points
            side, total = " & ".join(sheet.setup.sides[entry.side]), totals[entry.side]
        rows.append([entry.round or number, side, entry.points, total, entry.tiles, "yes" if entry.legal else "no"])
    return download("scores.csv", rows)
