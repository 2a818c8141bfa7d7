"""The tournament desk: the plan, the players, a round from its draft to its undoing, and the exports."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from hivesight_api.http.forms import Number, Paged, Version
from hivesight_api.http.responses import refuse_stale, sends, spreadsheet
from hivesight_api.http.rights import OWNER
from hivesight_api.matches.forms import Rules
from hivesight_api.service import Shared, reads, writes
from hivesight_api.store.database import Connection
from hivesight_api.tournaments import changes, forms, store
from hivesight_api.tournaments.changes import changing
from hivesight_api.tournaments.views import DeskView, TournamentView, desk_view, tournament_view
from hivesight_rules.errors import BadRequestError
from hivesight_rules.games import GAMES
from hivesight_rules.match.setup import Setup
from hivesight_rules.tournaments import exports, planning, roster, rounds
from hivesight_rules.tournaments.model import Attendance, Bye, Entrant, Tournament
from hivesight_rules.tournaments.scores import is_decided

router = APIRouter(prefix="/v1/tournaments", tags=["tournaments"], dependencies=OWNER)
Through = Annotated[
    list[forms.Id] | None, Query(max_length=64, description="Who goes on from a tie at the cut. Repeat it for more.")
]


def desk(db: Connection, id: str) -> DeskView:
    return desk_view(store.get(db, id))


@router.post("")
@writes
def create_tournament(db: Connection, new: forms.NewTournament) -> TournamentView:
    """Enter a tournament. Its first round starts when it is paired."""
    setup = Setup.parse({name: getattr(new, name) for name in Rules.model_fields} | {"players": 2})
    usual = GAMES[setup.game].in_tournaments(setup.options)
    asked = {"rounds": new.game_rounds, "tournament_rules": new.tournament_rules}
    rules = setup.as_json() | usual | {name: asked[name] for name in usual if asked.get(name) is not None}
    tournament, status = Tournament(new.plan()), Attendance.EXPECTED if new.check_in else Attendance.PRESENT
    roster.enter(tournament, forms.entrants_of(new.players), status)
    planning.check(tournament, rules)
    return tournament_view(store.create(db, rules, tournament))


@router.get("")
@reads
def list_tournaments(db: Connection, page: Paged) -> list[TournamentView]:
    """Tournaments, newest first."""
    return [tournament_view(store.get(db, each)) for each in store.newest(db, page)]


@router.get("/{id}")
@reads
def get_tournament(db: Connection, id: str) -> TournamentView:
    """A tournament's games and standings, in short. `/desk` below it has everything."""
    return tournament_view(store.get(db, id))


@router.get("/{id}/desk")
@reads
def get_desk(db: Connection, id: str) -> DeskView:
    """Everything about a tournament: its plan, players, rounds, draft and standings."""
    return desk(db, id)


@router.patch("/{id}")
@writes
def change_plan(db: Connection, id: str, change: forms.PlanChange, version: Version = None) -> DeskView:
    """Change the plan. The system and the size of tables and matches are fixed once a round is published."""
    with changing(db, id, version) as stored:
        if "put_away" in change.model_fields_set:
            stored.put_away = change.put_away
        if change.model_fields_set - {"put_away"}:
            planning.change(stored.tournament, change.plan(stored.tournament.plan), stored.rules)
    return desk(db, id)


@router.delete("/{id}", status_code=204)
@writes
def delete_tournament(db: Connection, id: str) -> None:
    """Delete a tournament and its games."""
    changes.delete(db, store.get(db, id))


@router.post("/{id}/players")
@writes
def add_players(db: Connection, id: str, new: forms.NewPlayers, version: Version = None) -> DeskView:
    """Enter players, at any time. A latecomer plays from the next round to be paired."""
    with changing(db, id, version) as stored:
        status = Attendance.EXPECTED if new.check_in else Attendance.PRESENT
        roster.enter(stored.tournament, forms.entrants_of(new.players), status)
        planning.check(stored.tournament, stored.rules)
    return desk(db, id)


@router.patch("/{id}/players/{player}")
@writes
def change_player(
    db: Connection, id: str, player: Number, change: forms.PlayerChange, version: Version = None
) -> DeskView:
    """Check in, withdraw, bring back or rename a player, or give them byes."""
    if Bye.ODD in (change.byes or {}).values():
        raise BadRequestError("Only a pairing gives the bye `odd`. Give `half`, `zero` or `full`.")
    with changing(db, id, version) as stored:
        old = stored.tournament.player(player)
        rating = change.rating if "rating" in change.model_fields_set else old.rating
        members = old.members if change.members is None else tuple(change.members)
        roster.rewrite(stored.tournament, old, Entrant(change.name or old.name, rating, members))
        for number, bye in (change.byes or {}).items():
            roster.set_bye(stored.tournament, old, number, bye)
        roster.set_status(stored.tournament, old, change.status or old.status)
    return desk(db, id)


@router.delete("/{id}/players/{player}")
@writes
def remove_player(db: Connection, id: str, player: Number, version: Version = None) -> DeskView:
    """Take a player who has never been paired off the list."""
    with changing(db, id, version) as stored:
        roster.remove(stored.tournament, leaving := stored.tournament.player(player))
    db.deleted.add(leaving.name)
    return desk(db, id)


@router.post("/{id}/check-in")
@writes
def check_in_everyone(db: Connection, id: str, version: Version = None) -> DeskView:
    """Check in all who are still expected."""
    with changing(db, id, version) as stored:
        for player in stored.tournament.players:
            player.status = Attendance.PRESENT if player.status is Attendance.EXPECTED else player.status
    return desk(db, id)


@router.post("/{id}/draft")
@writes
def draft_round(db: Connection, id: str, version: Version = None, through: Through = None) -> DeskView:
    """Pair the next round, for the desk's eyes only. It replaces any earlier draft."""
    with changing(db, id, version) as stored:
        changes.draft(db, stored, through or ())
    return desk(db, id)


@router.delete("/{id}/draft")
@writes
def discard_draft(db: Connection, id: str, version: Version = None) -> DeskView:
    """Throw the draft away."""
    with changing(db, id, version) as stored:
        stored.tournament.draft = None
    return desk(db, id)


@router.post("/{id}/draft/swaps")
@writes
def swap_players(db: Connection, id: str, swap: forms.PlayerSwap, version: Version = None) -> DeskView:
    """Two players of the draft change places. At one table, that changes who starts."""
    with changing(db, id, swap.version if version is None else version) as stored:
        rounds.swap(stored.tournament, *swap.players, store.tables_taken(db, id))
    return desk(db, id)


@router.post("/{id}/rounds")
def pair_round(id: str, service: Shared, version: Version = None) -> TournamentView:
    """Publish the draft, or with none, pair the next round and publish that."""

    def act(db: Connection) -> TournamentView:
        with changing(db, id, version) as stored:
            changes.start_round(db, stored)
        return tournament_view(store.get(db, id))

    service.write(act)
    return get_tournament(data=service, id=id)  # by now with the cameras that have taken its games


@router.delete("/{id}/rounds/{round}")
@writes
def undo_round(
    db: Connection,
    id: str,
    round: Number,
    version: Version = None,
    results: Annotated[int | None, Query(description="How many were seen to be in. If more have come, 409.")] = None,
) -> DeskView:
    """Make the last round a draft again. Its results go, and its games that have moves stay as matches of their own."""
    with changing(db, id, version) as stored:
        decided = sum(is_decided(game, stored.results) for game in stored.tournament.round(round).games)
        refuse_stale(results, max(decided, results or 0), "tournament", lambda: desk(db, id), reason="desk-changed")
        rounds.undo(stored.tournament, round)
    return desk(db, id)


@router.post("/{id}/rounds/{round}/pairings")
@writes
def add_pairing(db: Connection, id: str, round: Number, new: forms.NewPairing, version: Version = None) -> DeskView:
    """Seat players who have no table in the round being played, such as a latecomer and whoever has the bye."""
    with changing(db, id, version) as stored:
        rounds.seat_late(stored.tournament, round, new.players, store.tables_taken(db, id))
    return desk(db, id)


@router.get("/{id}/standings.csv", **sends("text/csv"))
@reads
def export_standings(db: Connection, id: str) -> Response:
    """One row for each player, best first, with whether they withdrew and how far they got in a knock-out."""
    stored = store.get(db, id)
    return spreadsheet("standings.csv", exports.standing_rows(stored.tournament, stored.results))


@router.get("/{id}/games.csv", **sends("text/csv"))
@reads
def export_games(db: Connection, id: str) -> Response:
    """One row for each game, forfeit and bye."""
    stored = store.get(db, id)
    cameras = {key: each.table for key, each in stored.matches.items()}
    return spreadsheet("games.csv", exports.game_rows(stored.tournament, stored.results, cameras))
