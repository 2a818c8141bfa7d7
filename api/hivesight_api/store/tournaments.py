"""Stored tournaments, and the tables that were added for phones."""

import json
from dataclasses import dataclass

from hivesight_api.store import matches
from hivesight_api.store.database import Connection, new_id
from hivesight_api.store.matches import Json, Stored
from hivesight_rules.errors import NotFoundError
from hivesight_rules.tournament import Result, System, next_round


@dataclass(frozen=True)
class Tournament:
    id: str
    created: str
    setup: Json  # name, players, system, rounds, and the rules of each `game`
    games: list[Stored]

    @property
    def round(self) -> int:
        """The latest that has been paired, or 0."""
        return max((game.round or 0 for game in self.games), default=0)

    @property
    def results(self) -> list[Result]:
        return [
            Result(
                game.round or 0,
                pair := tuple(game.setup["entrants"]),
                tuple(pair[seat] for seat in game.result.get("winners", ())),
                tuple(game.result.get("totals", (0, 0))),
            )
            for game in self.games
        ]

    @property
    def round_is_over(self) -> bool:
        return all(result.winners for result in self.results)


def create(db: Connection, setup: Json) -> Tournament:
    db.execute("INSERT INTO tournaments (id, setup) VALUES (?, ?)", [tournament_id := new_id(), json.dumps(setup)])
    return get(db, tournament_id)


def get(db: Connection, tournament_id: str) -> Tournament:
    if not (row := db.execute("SELECT created, setup FROM tournaments WHERE id = ?", [tournament_id]).fetchone()):
        raise NotFoundError("There is no such tournament.")
    return Tournament(tournament_id, row[0], json.loads(row[1]), matches.of_tournament(db, tournament_id))


def newest(db: Connection, count: int, skip: int = 0) -> list[Tournament]:
    rows = db.execute("SELECT id FROM tournaments ORDER BY rowid DESC LIMIT ? OFFSET ?", [count, skip]).fetchall()
    return [get(db, tournament_id) for (tournament_id,) in rows]


def pair_round(db: Connection, tournament: Tournament) -> Tournament:
    names = tournament.setup["players"]
    for pair in next_round(System(tournament.setup["system"]), len(names), tournament.results):
        setup = tournament.setup["rules"] | {"players": 2, "entrants": pair, "names": [names[each] for each in pair]}
        matches.create(db, setup, tournament.id, tournament.round + 1)
    return get(db, tournament.id)


def delete(db: Connection, tournament: Tournament) -> None:
    db.execute("DELETE FROM tournaments WHERE id = ?", [tournament.id])


def phone_tables(db: Connection) -> dict[str, Json]:
    return {
        name: json.loads(setup) for name, setup in db.execute("SELECT name, setup FROM phone_tables ORDER BY rowid")
    }


def add_phone_table(db: Connection, name: str, setup: Json) -> None:
    db.execute("INSERT INTO phone_tables (name, setup) VALUES (?, ?)", [name, json.dumps(setup)])


def remove_phone_table(db: Connection, name: str) -> bool:
    return bool(db.execute("DELETE FROM phone_tables WHERE name = ?", [name]).rowcount)
