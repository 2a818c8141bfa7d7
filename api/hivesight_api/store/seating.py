"""Which match is on which table."""

from hivesight_api.store import matches
from hivesight_api.store.database import Connection
from hivesight_api.store.matches import Stored


def open_on(db: Connection, table: str) -> Stored | None:
    return next(iter(matches.where(db, "table_name = ? AND NOT closed", table)), None)


def waiting(db: Connection) -> Stored | None:
    """The first paired game that has no table yet, and no result from the referee."""
    queue = matches.where(db, "table_name IS NULL AND NOT closed ORDER BY rowid")
    return next((game for game in queue if not game.result.get("winners")), None)


def seat(db: Connection, game: Stored, table: str) -> Stored:
    db.execute("UPDATE matches SET table_name = ? WHERE id = ?", [table, game.id])
    return matches.get(db, game.id)


def close(db: Connection, game: Stored) -> None:
    """Free the game's table."""
    db.execute("UPDATE matches SET closed = 1 WHERE id = ?", [game.id])


def release(db: Connection, game: Stored) -> None:
    """Its table has gone. A tournament's game waits for another, and a friendly one is closed."""
    change = "table_name = NULL" if game.tournament else "closed = 1"
    db.execute(f"UPDATE matches SET {change} WHERE id = ?", [game.id])
