"""Stored score sheets of Honeycombs."""

import json
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from hivesight_api.store.database import Connection, new_id
from hivesight_rules.codec import judge_again
from hivesight_rules.errors import BadRequestError, NotFoundError, TooLargeError
from hivesight_rules.honeycombs.scorebook import Entry, Setup, rescored
from hivesight_rules.reading import Reading

MAX_ENTRIES = 500
_OURS = "json_extract(setup, '$.game') IS NULL"  # the sheets of other games name theirs
_SETUP, _ENTRY = TypeAdapter(Setup), TypeAdapter(Entry)


@dataclass(frozen=True)
class Line:
    number: int
    reading: str | None
    entry: Entry


@dataclass(frozen=True)
class Sheet:
    id: str
    created: str
    setup: Setup
    lines: list[Line]

    @property
    def entries(self) -> list[Entry]:
        return [line.entry for line in self.lines]


def create(db: Connection, setup: Setup) -> Sheet:
    setup.check()
    db.execute("INSERT INTO sheets (id, setup) VALUES (?, ?)", [sheet_id := new_id(), _SETUP.dump_json(setup).decode()])
    return get(db, sheet_id)


def get(db: Connection, sheet_id: str) -> Sheet:
    if not (row := db.execute(f"SELECT created, setup FROM sheets WHERE id = ? AND {_OURS}", [sheet_id]).fetchone()):
        raise NotFoundError("There is no such score sheet.")
    rows = db.execute("SELECT number, reading_id, entry FROM entries WHERE sheet_id = ? ORDER BY number", [sheet_id])
    lines = [Line(number, reading_id, _ENTRY.validate_json(entry)) for number, reading_id, entry in rows]
    return Sheet(sheet_id, row[0], _SETUP.validate_json(row[1]), lines)


def newest(db: Connection, count: int, skip: int) -> list[Sheet]:
    query = f"SELECT id FROM sheets WHERE {_OURS} ORDER BY rowid DESC LIMIT ? OFFSET ?"
    return [get(db, sheet_id) for (sheet_id,) in db.execute(query, [count, skip]).fetchall()]


def _rewrite(db: Connection, number: int, entry: Entry) -> None:
    db.execute("UPDATE entries SET entry = ? WHERE number = ?", [_ENTRY.dump_json(entry).decode(), number])


def change(db: Connection, sheet: Sheet, setup: Setup) -> Sheet:
    """Rename, or change the target or the house rules. Entries from photos are scored anew."""
    setup.check()
    if sheet.lines and (setup.mode, len(setup.sides)) != (sheet.setup.mode, len(sheet.setup.sides)):
        raise BadRequestError("The mode and the number of sides are fixed once the sheet has entries.")
    db.execute("UPDATE sheets SET setup = ? WHERE id = ?", [_SETUP.dump_json(setup).decode(), sheet.id])
    for line in sheet.lines:
        latest = "SELECT reading FROM versions WHERE reading_id = ? ORDER BY number DESC"
        if setup.house_rules != sheet.setup.house_rules and (row := db.execute(latest, [line.reading]).fetchone()):
            _rewrite(db, line.number, rescored(setup, line.entry, judge_again(json.loads(row[0]))))
    return get(db, sheet.id)


def add(db: Connection, sheet: Sheet, entry: Entry, reading_id: str | None) -> Sheet:
    """A side has one entry a round, so a second replaces the first."""
    for line in sheet.lines:
        if entry.round and (line.entry.round, line.entry.side) == (entry.round, entry.side):
            remove(db, sheet, line.number)
    if len(get(db, sheet.id).lines) >= MAX_ENTRIES:
        raise TooLargeError(f"A score sheet holds {MAX_ENTRIES} entries at most. Start another.")
    row = [sheet.id, reading_id, _ENTRY.dump_json(entry).decode()]
    db.execute("INSERT INTO entries (sheet_id, reading_id, entry) VALUES (?, ?, ?)", row)
    return get(db, sheet.id)


def remove(db: Connection, sheet: Sheet, number: int) -> Sheet:
    if not db.execute("DELETE FROM entries WHERE sheet_id = ? AND number = ?", [sheet.id, number]).rowcount:
        raise NotFoundError("There is no such entry on this score sheet.")
    return replace(sheet, lines=[line for line in sheet.lines if line.number != number])


def follow(db: Connection, reading_id: str, reading: Reading) -> None:
    """Carry a correction over to every entry that came from the reading."""
    query = "SELECT number, entry, setup FROM entries JOIN sheets ON id = sheet_id WHERE reading_id = ?"
    for number, entry, setup in db.execute(query, [reading_id]).fetchall():
        _rewrite(db, number, rescored(_SETUP.validate_json(setup), _ENTRY.validate_json(entry), reading))


def delete(db: Connection, sheet: Sheet) -> None:
    db.execute("DELETE FROM sheets WHERE id = ?", [sheet.id])
