"""A tournament becomes one document of players and rounds, and tables get numbers and clocks."""

import json
import sqlite3
from itertools import count, groupby
from typing import Any

from hivesight_api.store.migrations import Step


def _number_tables(db: sqlite3.Connection) -> None:
    query = "SELECT table_name FROM matches WHERE NOT closed AND table_name IS NOT NULL ORDER BY table_name"
    db.executemany("INSERT INTO table_numbers VALUES (?, ?)", zip([row[0] for row in db.execute(query)], count(1)))


def _round(number: int, games: list[Any], players: int, numbers: dict[str, int]) -> dict[str, Any]:
    free, pairings = count(len(numbers) + 1), []
    for match, _, table, setup in games:
        pair = json.loads(setup)["entrants"]
        played = [{"players": pair, "match": match}]
        pairings.append({"players": pair, "table": numbers.get(table) or next(free), "games": played})
    seated = {player for pairing in pairings for player in pairing["players"]}
    return {"number": number, "pairings": pairings, "left_over": [p for p in range(players) if p not in seated]}


def _rewrite(db: sqlite3.Connection) -> None:
    """Each keeps the tie-breaks that it was played under. Only the newest was on show, and stays so."""
    numbers = dict(db.execute("SELECT name, number FROM table_numbers").fetchall())
    for age, (key, text) in enumerate(db.execute("SELECT id, setup FROM tournaments ORDER BY rowid DESC").fetchall()):
        old = json.loads(text)
        games = db.execute(
            "SELECT id, round, table_name, setup FROM matches WHERE tournament_id = ? ORDER BY rowid", [key]
        )
        players = [{"id": number, "name": name} for number, name in enumerate(old["players"])]
        rounds = [_round(n, list(rows), len(players), numbers) for n, rows in groupby(games, lambda row: row[1])]
        plan = {name: old[name] for name in ("name", "system", "rounds")}
        plan |= {"tie_breaks": ["buchholz-played", "points"], "automatic": True}
        tournament = {"plan": plan, "players": players, "rounds": rounds, "entered": len(players)}
        unfinished = (
            "SELECT 1 FROM matches WHERE tournament_id = ? AND NOT ifnull(json_array_length(result, '$.winners'), 0)"
        )
        put_away = age > 0 and not db.execute(unfinished, [key]).fetchone()
        document = json.dumps({"version": 2, "rules": old["rules"], "tournament": tournament})
        db.execute("UPDATE tournaments SET setup = ?, put_away = ? WHERE id = ?", [document, put_away, key])


STEPS: list[Step] = [
    "ALTER TABLE tournaments ADD COLUMN version INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE tournaments ADD COLUMN put_away INTEGER NOT NULL DEFAULT 0",
    "CREATE TABLE table_numbers (name TEXT PRIMARY KEY, number INTEGER NOT NULL UNIQUE)",
    "CREATE TABLE clocks (id TEXT PRIMARY KEY, clock TEXT NOT NULL)",
    _number_tables,
    _rewrite,
]
