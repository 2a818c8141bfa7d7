"""The cameras: those that were added for phones, which numbered table each films, and which match it follows."""

import json

from hivesight_api.matches import store as matches
from hivesight_api.matches.store import Stored
from hivesight_api.store.database import HALL, Connection
from hivesight_rules.errors import BadRequestError
from hivesight_rules.match.entries import Json
from hivesight_rules.tournaments import filming
from hivesight_vision.video.sources import VideoFile


def phone_tables(db: Connection) -> dict[str, Json]:
    return {
        name: json.loads(setup) for name, setup in db.execute("SELECT name, setup FROM phone_tables ORDER BY rowid")
    }


def add_phone_table(db: Connection, name: str, setup: Json) -> None:
    db.execute("INSERT INTO phone_tables (name, setup) VALUES (?, ?)", [name, json.dumps(setup)])
    db.changed.add(HALL)


def remove_phone_table(db: Connection, name: str) -> None:
    if not db.execute("DELETE FROM phone_tables WHERE name = ?", [name]).rowcount:
        raise BadRequestError("This table comes from the server's command line or config file.")
    db.execute("DELETE FROM table_numbers WHERE name = ?", [name])
    if game := open_on(db, name):
        leave(db, game)
    db.deleted.add(name)
    db.changed.add(HALL)


def open_on(db: Connection, table: str) -> Stored | None:
    return next(iter(matches.where(db, "table_name = ? AND NOT closed", table)), None)


def followed(db: Connection) -> dict[str | None, Stored]:
    """By camera."""
    return {game.table: game for game in matches.where(db, "table_name IS NOT NULL AND NOT closed")}


def _place(db: Connection, game: Stored, table: str | None, closed: bool) -> None:
    db.execute("UPDATE matches SET table_name = ?, closed = ? WHERE id = ?", [table, closed, game.id])
    db.changed |= {game.id, game.tournament or HALL, HALL}


def seat(db: Connection, game: Stored, table: str) -> None:
    _place(db, game, table, closed=False)


def leave(db: Connection, game: Stored) -> None:
    """Free its camera. A tournament's game that is unfinished goes on without one."""
    goes_on = bool(game.tournament) and not game.outcome.finished
    _place(db, game, None if goes_on else game.table, closed=not goes_on)


def numbers(db: Connection) -> dict[str, int]:
    return dict(db.execute("SELECT name, number FROM table_numbers ORDER BY number").fetchall())


def renumber(db: Connection, name: str, number: int) -> None:
    """Say which table a camera films. Another that had the number gets this one's."""
    old = numbers(db)
    swapped = [(other, old[name]) for other, its in old.items() if its == number and name in old]
    db.executemany("INSERT OR REPLACE INTO table_numbers (name, number) VALUES (?, ?)", [*swapped, (name, number)])
    db.changed.add(HALL)


def reached(db: Connection, name: str, video: VideoFile) -> float:
    """How far the table has played that video, in seconds."""
    rows = db.execute("SELECT seconds FROM videos_reached WHERE name = ? AND video = ?", [name, _mark(video)])
    return next((seconds for (seconds,) in rows), 0)


def reach(db: Connection, name: str, video: VideoFile, seconds: float) -> None:
    db.execute("INSERT OR REPLACE INTO videos_reached VALUES (?, ?, ?)", [name, _mark(video), seconds])


def _mark(video: VideoFile) -> str:
    return f"{video.label} {video.duration}"


def number_all(db: Connection, cameras: dict[str, Json]) -> None:
    """Give each camera its table, from their names and the rules of their friendly games. A game follows a new name."""
    for name, number, old in filming.new_cameras(cameras, numbers(db)):
        game = open_on(db, old) if old else None
        if game and (game.tournament or all(game.setup[key] == cameras[name][key] for key in ("game", "mode"))):
            seat(db, game, name) if open_on(db, name) is None else leave(db, game)
        renumber(db, name, number)
