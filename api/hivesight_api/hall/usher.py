"""Gives each camera the game that is due at its table. It never ends a game to do so."""

from hivesight_api.hall.noticeboard import Noticeboard, Posted
from hivesight_api.hall.table import LiveTable
from hivesight_api.store import matches, seating, tournaments
from hivesight_api.store.database import Database


def _due(board: Noticeboard, table: LiveTable, numbers: dict[str, int]) -> tuple[Posted, str] | None:
    """The open game at the camera's table, or else one of an automatic tournament that has no camera."""
    number, filmed = numbers[table.config.name], set(numbers.values())
    games = [(each, pairing.table, game.match) for each, pairing, game in board.open_games() if game.match]
    own = [(each, match) for each, at, match in games if at == number]
    waiting = (
        (each, match)
        for each, at, match in games
        if each.stored.tournament.plan.automatic and at not in filmed and not each.view["draft"]
    )
    return next((found for found in own if found[1] == table.game.id), own[0]) if own else next(waiting, None)


def _stays(table: LiveTable, due: str | None) -> bool:
    """What a camera has seen stays until it is cleared away, or its tiles would be read into the next game."""
    state, log = table.follower.state, table.follower.log
    if table.game.id == due or (due is None and (state.finished or not table.game.tournament)):
        return True
    if state.finished:
        return any("time" in entry and "by" not in entry for entry in log) and not table.follower.finding.bare
    return not table.game.tournament and bool(state.moves or state.adjustments)


def _move_pairing(database: Database, posted: Posted, match: str, number: int) -> None:
    with database.writing() as db:
        stored = tournaments.get(db, posted.stored.id)
        pairing = next(pairing for _, pairing, game in stored.tournament.games() if game.match == match)
        if pairing.table != number:
            pairing.table = number
            tournaments.save(db, stored)


def show_in(database: Database, board: Noticeboard, table: LiveTable, numbers: dict[str, int]) -> None:
    posted, match = _due(board, table, numbers) or (None, None)
    if _stays(table, match):  # most do, and need not be waited for while they look at a frame
        return
    with table.lock:
        if _stays(table, match):
            return
        left = table.game
        if posted and match:
            _move_pairing(database, posted, match, numbers[table.config.name])
        with database.writing() as db:
            if table.follower.state.finished:
                seating.close(db, left)
            elif left.tournament:
                seating.release(db, left)
            else:
                matches.delete(db, left)
            if match:
                seating.seat(db, matches.get(db, match), table.config.name)
        if table.game is left:
            table.load()
    for tournament in {left.tournament, posted.stored.id if posted else None} - {None}:
        board.refresh(tournament)
