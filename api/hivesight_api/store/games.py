"""Stored live games. Each is a log that only grows, with the frames that its entries were read from."""

import json
from dataclasses import dataclass
from typing import Any

from hivesight_api.store.database import Connection, new_id
from hivesight_rules.errors import NotFoundError

Json = dict[str, Any]
_COLUMNS = "SELECT id, created, table_name, tournament_id, round, setup, result FROM games"


@dataclass(frozen=True)
class Game:
    id: str
    created: str
    table: str | None  # None until a table is free for it
    tournament: str | None
    round: int | None
    setup: Json
    result: Json  # what the log came to when it last grew


def _where(db: Connection, condition: str, *values: object) -> list[Game]:
    rows = db.execute(f"{_COLUMNS} WHERE {condition}", values)
    return [Game(*row[:5], json.loads(row[5]), json.loads(row[6])) for row in rows]  # type: ignore[call-arg]


def create(db: Connection, setup: Json, tournament: str | None = None, round: int | None = None) -> Game:
    row = [game_id := new_id(), tournament, round, json.dumps(setup)]
    db.execute("INSERT INTO games (id, tournament_id, round, setup) VALUES (?, ?, ?, ?)", row)
    return get(db, game_id)


def get(db: Connection, game_id: str) -> Game:
    if not (found := _where(db, "id = ?", game_id)):
        raise NotFoundError("There is no such game.")
    return found[0]


def newest(db: Connection, count: int, skip: int) -> list[Game]:
    return _where(db, "1 ORDER BY rowid DESC LIMIT ? OFFSET ?", count, skip)


def of_tournament(db: Connection, tournament: str) -> list[Game]:
    return _where(db, "tournament_id = ? ORDER BY rowid", tournament)


def open_on(db: Connection, table: str) -> Game | None:
    return next(iter(_where(db, "table_name = ? AND NOT closed", table)), None)


def waiting(db: Connection) -> Game | None:
    """The first paired game that has no table yet, and no result from the referee."""
    queue = _where(db, "table_name IS NULL AND NOT closed ORDER BY rowid")
    return next((game for game in queue if not game.result.get("winners")), None)


def seat(db: Connection, game: Game, table: str) -> Game:
    db.execute("UPDATE games SET table_name = ? WHERE id = ?", [table, game.id])
    return get(db, game.id)


def close(db: Connection, game: Game, alerts: list[int]) -> None:
    """Free the game's table, and keep only the frames of the entries `alerts`."""
    db.execute("UPDATE games SET closed = 1 WHERE id = ?", [game.id])
    kept = {found[0] for number in alerts if (found := frame(db, game.id, number))}
    db.execute(
        "DELETE FROM frames WHERE game_id = ? AND number NOT IN (SELECT value FROM json_each(?))",
        [game.id, json.dumps([*kept])],
    )


def release(db: Connection, game: Game) -> None:
    """Its table has gone. A tournament's game waits for another, and a friendly one is closed."""
    change = "table_name = NULL" if game.tournament else "closed = 1"
    db.execute(f"UPDATE games SET {change} WHERE id = ?", [game.id])


def delete(db: Connection, game: Game) -> None:
    db.execute("DELETE FROM games WHERE id = ?", [game.id])


def log(db: Connection, game_id: str) -> list[Json]:
    rows = db.execute("SELECT entry FROM log WHERE game_id = ? ORDER BY number", [game_id])
    return [json.loads(entry) for (entry,) in rows]


def append(db: Connection, game_id: str, first: int, entries: list[Json], result: Json, jpeg: bytes | None) -> None:
    """`first` is the number that the first entry must get, so two servers on one folder cannot interleave."""
    rows = [(game_id, number, json.dumps(entry)) for number, entry in enumerate(entries, first)]
    db.executemany("INSERT INTO log (game_id, number, entry) VALUES (?, ?, ?)", rows)
    db.execute("UPDATE games SET result = ? WHERE id = ?", [json.dumps(result), game_id])
    if jpeg:
        db.execute("INSERT INTO frames (game_id, number, jpeg) VALUES (?, ?, ?)", [game_id, first, jpeg])


def frame(db: Connection, game_id: str, number: int) -> tuple[int, bytes] | None:
    """The frame that an entry was read from, and the number that it is kept under."""
    query = "SELECT number, jpeg FROM frames WHERE game_id = ? AND number <= ? ORDER BY number DESC LIMIT 1"
    return db.execute(query, [game_id, number]).fetchone()
