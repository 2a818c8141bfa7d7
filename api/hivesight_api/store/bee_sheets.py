"""Stored score sheets of Radioactive Bees: the players and the moves, from which the rules give all the rest."""

import json
from dataclasses import dataclass, replace
from typing import Any

from hivesight_api.store.database import Connection, new_id
from hivesight_rules import edition_file
from hivesight_rules.errors import BadRequestError, NotFoundError, StorageError, TooLargeError
from hivesight_rules.radioactive_bees.game import BeesGame, Move

FORMAT = 1
MAX_MOVES = 1000
_OURS = "json_extract(setup, '$.game') = 'radioactive-bees'"  # they share their tables with those of Honeycombs


@dataclass(frozen=True)
class BeeSheet:
    id: str
    created: str
    players: list[str]
    edition: dict[str, Any]
    moves: list[Move]

    def game(self) -> BeesGame:
        game = BeesGame(edition_file.checked(self.edition).bees, len(self.players))
        for move in self.moves:
            lay(game, move)
        return game


def lay(game: BeesGame, move: Move) -> None:
    """Then whoever has nothing that fits passes."""
    game.play(move)
    while not game.finished and not game.moves():
        game.play(None)


def create(db: Connection, players: list[str], edition: object) -> BeeSheet:
    setup = {"format": FORMAT, "game": "radioactive-bees", "players": players}
    row = [new_id(), json.dumps(setup | {"edition": edition_file.checked(edition).document})]
    db.execute("INSERT INTO sheets (id, setup) VALUES (?, ?)", row)
    return get(db, row[0])


def get(db: Connection, sheet_id: str) -> BeeSheet:
    if not (row := db.execute(f"SELECT created, setup FROM sheets WHERE id = ? AND {_OURS}", [sheet_id]).fetchone()):
        raise NotFoundError("There is no such score sheet.")
    if (setup := json.loads(row[1]))["format"] > FORMAT:
        raise StorageError("This score sheet was written by a later version of hivesight: upgrade this one.")
    entries = db.execute("SELECT entry FROM entries WHERE sheet_id = ? ORDER BY number", [sheet_id])
    moves = [
        Move(shape, rings, (q, r), turn) for shape, rings, (q, r), turn in (json.loads(each) for (each,) in entries)
    ]
    return BeeSheet(sheet_id, row[0], setup["players"], setup["edition"], moves)


def newest(db: Connection, count: int, skip: int) -> list[BeeSheet]:
    query = f"SELECT id FROM sheets WHERE {_OURS} ORDER BY rowid DESC LIMIT ? OFFSET ?"
    return [get(db, sheet_id) for (sheet_id,) in db.execute(query, [count, skip]).fetchall()]


def add(db: Connection, sheet: BeeSheet, move: Move) -> BeeSheet:
    if len(sheet.moves) >= MAX_MOVES:
        raise TooLargeError(f"A score sheet holds {MAX_MOVES:,} moves at most.")
    db.execute("INSERT INTO entries (sheet_id, entry) VALUES (?, ?)", [sheet.id, json.dumps(move)])
    return replace(sheet, moves=[*sheet.moves, move])


def undo(db: Connection, sheet: BeeSheet) -> BeeSheet:
    if not sheet.moves:
        raise BadRequestError("There is nothing to undo.")
    db.execute("DELETE FROM entries WHERE number = (SELECT max(number) FROM entries WHERE sheet_id = ?)", [sheet.id])
    return replace(sheet, moves=sheet.moves[:-1])


def delete(db: Connection, sheet: BeeSheet) -> None:
    db.execute("DELETE FROM sheets WHERE id = ?", [sheet.id])
