"""The clocks of games and rounds. Nobody is charged for the time that the server was down.

A game's clock has its match's id, and a round's has the tournament's, a hyphen and the round's number. One that was
never touched is not stored, and stands at its full time.
"""

import json
import time
from collections.abc import Callable, Iterable

from pydantic import TypeAdapter

from hivesight_api.store.database import HALL, Connection
from hivesight_api.tournaments import store
from hivesight_rules.match.match import Match
from hivesight_rules.tournaments.clock import Clock

BEAT_S = 3  # how often the disk is told that the server runs, and so the most that a crash gives back to a player
_CODEC = TypeAdapter(Clock)


def ids_of(stored: store.Stored) -> list[str]:
    """Of the round being played, and of its games."""
    last = stored.tournament.rounds[-1:]
    return [key for each in last for key in (f"{stored.id}-{each.number}", *(g.match for g in each.games)) if key]


def stored(db: Connection, ids: Iterable[str]) -> dict[str, Clock]:
    rows = db.execute("SELECT id, clock FROM clocks WHERE id IN (SELECT value FROM json_each(?))", [json.dumps([*ids])])
    return {key: _CODEC.validate_json(text) for key, text in rows}


def _full(db: Connection, clock_id: str) -> Clock | None:
    query = "SELECT tournament_id, round, json_array_length(seats) - benched FROM pairings WHERE match_id = ?"
    key, number, sides = db.execute(query, [clock_id]).fetchone() or (*clock_id.partition("-")[::2], 0)
    plan, current = store.plan_of(db, key)
    return Clock.full(plan, sides) if str(current) == str(number) else None


def change(
    db: Connection, clock_id: str, act: Callable[[Clock, float], Clock], new: Clock | None = None
) -> Clock | None:
    """`act` gets the clock and the time. Where there is none it gets `new`, and with no such one nothing happens."""
    if not (old := stored(db, [clock_id]).get(clock_id) or _full(db, clock_id) or new):
        return None
    if (clock := act(old, time.time())) != old:
        db.execute("INSERT OR REPLACE INTO clocks VALUES (?, ?)", [clock_id, _CODEC.dump_json(clock).decode()])
        db.changed.add(HALL)
    return clock


def follow(db: Connection, match_id: str, match: Match) -> None:
    forfeited = match.setup.walkover is not None
    change(db, match_id, Clock.stopped if forfeited else lambda clock, now: clock.keeping_up(now, match.state))


def beat(db: Connection) -> None:
    db.execute("INSERT OR REPLACE INTO settings (name, value) VALUES ('alive', ?)", [time.time()])


def resume(db: Connection) -> None:
    """When the server starts."""
    (alive,) = db.execute("SELECT total(value) FROM settings WHERE name = 'alive'").fetchone()
    for (key,) in db.execute("SELECT id FROM clocks WHERE json_extract(clock, '$.since') IS NOT NULL").fetchall():
        change(db, key, lambda clock, now: clock.resumed(alive, now))
