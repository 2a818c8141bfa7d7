"""Moves a camera on to the game that is due at its table."""

from hivesight_api.cameras import store as cameras
from hivesight_api.cameras.table import LiveTable
from hivesight_api.matches import store as matches
from hivesight_api.store.database import Connection
from hivesight_api.tournaments.changes import changing
from hivesight_rules.match.match import Match
from hivesight_rules.tournaments import filming


def stays(table: LiveTable, stored: matches.Stored, match: Match, due: str | None) -> bool:
    return (
        bool(table.held)
        or stored.id == due
        or filming.stays(match, not stored.tournament, bool(due), table.condition.bare)
    )


def assign(db: Connection, table: LiveTable, number: int, due: str | None) -> None:
    """The camera may have written since the hall last looked, so its game is judged again within the transaction."""
    if left := cameras.open_on(db, table.config.name):
        if stays(table, left, matches.load(db, left), due):
            return
        cameras.leave(db, left) if left.tournament or left.outcome.finished else matches.delete(db, left)
    if due and (game := matches.get(db, due)).tournament:
        cameras.seat(db, game, table.config.name)
        if db.execute("SELECT 1 FROM pairings WHERE match_id = ? AND table_number IS NOT ?", [due, number]).fetchone():
            with changing(db, game.tournament) as stored:
                next(pairing for _, pairing, each in stored.tournament.games() if each.match == due).table = number
