"""Stored tournaments: a row for each player, and in `pairings` one for each game, which names its match.

The pairing owns who plays, and the match owns the result. The plan, the draft and the brackets are one JSON document.
"""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from hivesight_api.store.database import HALL, Connection, new_id
from hivesight_api.store.paging import Page
from hivesight_rules.errors import NotFoundError
from hivesight_rules.match.entries import Json
from hivesight_rules.match.state import Outcome
from hivesight_rules.tournaments import knockout, rounds
from hivesight_rules.tournaments.model import DeskError, Game, Pairing, Plan, Player, Result, Tournament
from hivesight_rules.tournaments.progress import refuse_players, tables_held
from hivesight_rules.tournaments.scores import is_forfeited

MOST_SHOWN = 20  # in the hall: the newest that are not put away
_FORMAT = 3
_CODEC, _PLAN = TypeAdapter(Tournament), TypeAdapter(Plan)
_LAST_ROUND = "(SELECT max(round) FROM pairings AS others WHERE others.tournament_id = tournaments.id)"
# The games of the rounds being played, and of those the ones that have no result.
_ON_SHOW = f"""tournaments JOIN pairings ON tournament_id = tournaments.id AND round = {_LAST_ROUND}
    LEFT JOIN matches ON matches.id = match_id WHERE NOT put_away"""
_OPEN = "json_array_length(seats) - json_array_length(absent) > 1 AND NOT json_extract(result, '$.finished')"
Rows = dict[str, set[tuple[Any, ...]]]  # by table


class Played(NamedTuple):
    created: str
    table: str | None  # the camera that follows it, or last did
    outcome: Outcome


@dataclass
class Stored:
    id: str
    created: str
    number: int
    version: int
    put_away: bool  # off the hall's screens and tables
    rules: Json  # the setup of each match, but for its sides
    tournament: Tournament
    matches: dict[str, Played]

    @cached_property
    def results(self) -> dict[str, Result]:
        """As they were when it was read."""
        return {key: result for key, each in self.matches.items() if (result := Result.of(each.outcome))}


def create(db: Connection, rules: Json, tournament: Tournament) -> Stored:
    db.execute("INSERT INTO tournaments (id, setup, version) VALUES (?, '', -1)", [tournament_id := new_id()])
    save(db, Stored(tournament_id, "", 0, 0, False, rules, tournament, {}))
    return get(db, tournament_id)


def get(db: Connection, tournament_id: str) -> Stored:
    query = "SELECT created, rowid, version, put_away, setup FROM tournaments WHERE id = ?"
    if not (row := db.execute(query, [tournament_id]).fetchone()):
        raise NotFoundError("There is no such tournament.")
    document, played = json.loads(row[4]), dict[str, Played]()
    whole, query = document["tournament"], "SELECT player FROM players WHERE tournament_id = ? ORDER BY id"
    whole["players"] = [json.loads(player) for (player,) in db.execute(query, [tournament_id])]
    query = """SELECT round, game, table_number, players, through, seats, absent, benched, match_id,
        created, table_name, result FROM pairings LEFT JOIN matches ON id = match_id
        WHERE tournament_id = ? ORDER BY round, place, game"""
    for number, game, table, players, through, seats, absent, benched, match, *its in db.execute(
        query, [tournament_id]
    ):
        pairings = whole["rounds"][number - 1].setdefault("pairings", [])
        pairings += [] if game else [{"players": json.loads(players), "table": table, "through": through, "games": []}]
        pairings[-1]["games"].append(Game(json.loads(seats), match, json.loads(absent), benched))
        played |= {match: Played(its[0], its[1], Outcome(**json.loads(its[2])))} if match else {}
    tournament = _CODEC.validate_python(whole)
    return Stored(tournament_id, row[0], row[1], row[2], bool(row[3]), document["rules"], tournament, played)


def _shared(pairing: Pairing) -> tuple[object, ...]:
    return pairing.table, json.dumps(pairing.players), pairing.through


def _rows(stored: Stored) -> Rows:
    key, tournament, text = stored.id, stored.tournament, json.dumps
    games = {
        (key, paired.number, place, number, *_shared(pairing), text(g.players), text(g.absent), g.benched, g.match)
        for paired in tournament.rounds
        for place, pairing in enumerate(paired.pairings)
        for number, g in enumerate(pairing.games)
    }
    return {"players": {(key, each.id, text(vars(each))) for each in tournament.players}, "pairings": games}


def save(db: Connection, stored: Stored) -> None:
    """Only the rows that differ are written. Its open games make way for those of other tournaments."""
    if not stored.put_away:
        query = f"SELECT table_number FROM {_ON_SHOW} AND {_OPEN} AND tournaments.id != ?"
        rounds.make_way(stored.tournament, stored.results, {table for (table,) in db.execute(query, [stored.id])})
    rest = _CODEC.dump_python(
        stored.tournament, mode="json", exclude={"players": True, "rounds": {"__all__": {"pairings"}}}
    )
    values = [json.dumps({"version": _FORMAT, "rules": stored.rules, "tournament": rest}), stored.put_away, stored.id]
    db.execute("UPDATE tournaments SET setup = ?, put_away = ?, version = version + 1 WHERE id = ?", values)
    for table, rows in _rows(stored).items():
        old = {
            row[1:]: row[:1] for row in db.execute(f"SELECT rowid, * FROM {table} WHERE tournament_id = ?", [stored.id])
        }
        db.executemany(f"DELETE FROM {table} WHERE rowid = ?", [old[row] for row in old.keys() - rows])
        for row in rows - old.keys():
            db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    db.changed |= {stored.id, HALL}


def follow(db: Connection, tournament_id: str, match_id: str, before: Outcome, after: Outcome) -> None:
    """One of its matches has changed, however that came about. Raises if the knock-out has gone on from the result."""
    if (old := Result.of(before)) == (new := Result.of(after)) and before.at_table == after.at_table:
        return
    stored = get(db, tournament_id)
    earlier = {key: result for key, result in (stored.results | {match_id: old}).items() if result}
    knockout.refuse_unearned(stored.tournament, stored.results, knockout.unearned(stored.tournament, earlier))
    db.changed.add(tournament_id)
    if new is None and _open_games_at(db, match_id) > 1:  # another tournament may have taken its table since
        save(db, stored)


def _open_games_at(db: Connection, match_id: str) -> int:
    """How many tournaments are playing at that match's table."""
    table = "(SELECT table_number FROM pairings WHERE match_id = ?)"
    query = f"SELECT count(DISTINCT tournament_id) FROM {_ON_SHOW} AND {_OPEN} AND table_number = {table}"
    return db.execute(query, [match_id]).fetchone()[0]


def sides_of(db: Connection, match_id: str) -> tuple[Json, tuple[int, ...] | None]:
    """Who plays a tournament's match, as fields of its setup, and if it is forfeited the sides that came."""
    query = "SELECT tournament_id, seats, absent, benched FROM pairings WHERE match_id = ?"
    key, seats, absent, benched = db.execute(query, [match_id]).fetchone()
    game = Game(json.loads(seats), match_id, json.loads(absent), benched)
    query = "SELECT player FROM players WHERE tournament_id = ? AND id = ?"
    sides = [Player(**json.loads(db.execute(query, [key, each]).fetchone()[0])).side for each in game.sides]
    return {"players": len(sides), "sides": sides}, tuple(
        each for each in game.came if each < len(sides)
    ) if is_forfeited(game) else None


def plan_of(db: Connection, tournament_id: str) -> tuple[Plan, int | None]:
    """With the round being played, unless it is put away."""
    columns = f"json_extract(setup, '$.tournament.plan'), iif(put_away, NULL, {_LAST_ROUND})"
    row = db.execute(f"SELECT {columns} FROM tournaments WHERE id = ?", [tournament_id]).fetchone()
    return (_PLAN.validate_json(row[0]), row[1]) if row else (Plan(), None)


def newest(db: Connection, page: Page, put_away: bool | None = None) -> list[str]:
    query = f"SELECT id FROM tournaments WHERE put_away = coalesce(?, put_away) AND {page.of('tournaments')}"
    return [tournament_id for (tournament_id,) in db.execute(query, [put_away])]


def on_show(db: Connection) -> list[str]:
    return newest(db, Page(MOST_SHOWN), put_away=False)


def tables_taken(db: Connection, beside: str) -> set[int]:
    others = (get(db, key) for key in on_show(db) if key != beside)
    return {table for each in others for table in tables_held(each.tournament, each.results)}


def at_table(db: Connection, number: int) -> tuple[str, int, int, str | None]:
    """The tournament, round and pairing of those who are playing there, or else who did last, and any open match."""
    query = f"""SELECT tournament_id, round, place, iif({_OPEN}, match_id, NULL) AS open FROM {_ON_SHOW}
        AND table_number = ? ORDER BY open IS NULL, tournaments.rowid DESC, game"""
    if not (row := db.execute(query, [number]).fetchone()):
        raise NotFoundError("Nobody is paired at this table.")
    return row


def running_totals(db: Connection) -> dict[str, list[int]]:
    """By match, of the open games that no camera follows."""
    query = f"SELECT match_id, json_extract(result, '$.totals') FROM {_ON_SHOW} AND {_OPEN} AND table_name IS NULL"
    return {match: totals for match, text in db.execute(query) if any(totals := json.loads(text))}


def refuse_link(db: Connection, match_id: str) -> None:
    """A match's link changes a tournament's game only while its players could, and no result that is given."""
    for key, number in db.execute("SELECT tournament_id, round FROM pairings WHERE match_id = ?", [match_id]):
        stored = get(db, key)
        refuse_players(stored.tournament, stored.results, number)
        if stored.matches[match_id].outcome.declared:
            raise DeskError("ask-the-desk", "This game has its result. Ask the desk to change it.")
