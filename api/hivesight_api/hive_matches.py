"""Stored matches of Hive as records, and which of them may get no hints."""

from datetime import UTC, datetime

from hivesight_api.store import matches, tournaments
from hivesight_api.store.database import Connection
from hivesight_api.store.matches import Stored
from hivesight_rules.errors import BadRequestError, HivesightError
from hivesight_rules.hive.change import changes
from hivesight_rules.hive.export import stacks_after
from hivesight_rules.hive.movement import Stacks
from hivesight_rules.hive.pieces import UNKNOWN, rival
from hivesight_rules.hive.rulebook import HIVE
from hivesight_rules.match.match import Match

_TELLING = 5  # pieces: with fewer, many games share a position


class UnderWayError(HivesightError):
    code, status = "under-way", 403

    def __init__(self) -> None:
        super().__init__("There are no hints for a tournament game under way.")


def load(db: Connection, match_id: str) -> tuple[Stored, Match]:
    if (stored := matches.get(db, match_id)).setup["game"] != HIVE.name:
        raise BadRequestError("Only a match of Hive has a record in PGN or UHP. This one's scores download as CSV.")
    return stored, matches.load(db, stored)


def tags_of(db: Connection, stored: Stored, match: Match) -> dict[str, str]:
    """A round may be paired days ahead, so the date is that of the first entry, by the server's clock."""
    began = datetime.fromisoformat(next(filter(None, matches.times(db, stored.id)), stored.created))
    tags = {"Date": f"{began.replace(tzinfo=began.tzinfo or UTC).astimezone():%Y.%m.%d}"}
    if stored.tournament:
        tags |= {"Event": tournaments.name_of(db, stored.tournament), "Round": str(stored.round)}
    if (ending := match.state.ending) and match.log[ending.id].get("forfeit"):
        tags["Termination"] = "forfeit"
    return tags | ({"Board": stored.table} if stored.table else {})


def is_under_way(stored: Stored, match: Match) -> bool:
    return stored.tournament is not None and not match.state.finished


def refuse_if_on_a_table(db: Connection, stacks: Stacks) -> None:
    """A photo or a copy of a tournament game gets no hint either, be it one move ahead of the camera."""
    if sum(map(len, stacks.values())) < _TELLING:
        return
    asked = [_tops(stacks, exchanged) for exchanged in (False, True)]
    unfinished = "tournament_id IS NOT NULL AND NOT coalesce(json_extract(result, '$.finished'), 0)"
    for stored in matches.where(db, f"{unfinished} AND json_extract(setup, '$.game') = ?", HIVE.name):
        state = matches.load(db, stored).state
        live = _tops(stacks_after(state, len(state.standing)), exchanged=False)
        if not state.finished and any(changes(live, each, ()) for each in asked):
            raise UnderWayError


def _tops(stacks: Stacks, exchanged: bool) -> Stacks:
    """What a photo would show."""
    return {
        cell: [*[UNKNOWN] * len(below), top if top == UNKNOWN else (rival(top[0]) if exchanged else top[0]) + top[1]]
        for cell, (*below, top) in stacks.items()
    }
