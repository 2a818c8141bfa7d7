"""The tournament desk: the plan, the players, a round from its draft to its undoing, and the exports."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Response

from hivesight_api.http.forms import Number, Paged, Version
from hivesight_api.http.responses import refuse_stale, sends, spreadsheet
from hivesight_api.http.rights import OWNER
from hivesight_api.matches.forms import Rules
from hivesight_api.service import Shared, reads, writes
from hivesight_api.store.database import Connection
from hivesight_api.tournaments import changes, forms, store
from hivesight_api.tournaments.changes import Desk, changing
from hivesight_api.tournaments.store import Stored
from hivesight_api.tournaments.views import DeskView, TournamentView, desk_view, tournament_view
from hivesight_rules.match.setup import Setup
from hivesight_rules.tournaments import exports, planning, roster, rounds
from hivesight_rules.tournaments.model import Plan, Tournament
from hivesight_rules.tournaments.scores import is_decided

router = APIRouter(prefix="/v1/tournaments", tags=["tournaments"], dependencies=OWNER)
Through = Annotated[
    list[forms.Id] | None, Query(max_length=64, description="Who goes on from a tie at the cut. Repeat it for more.")
]


@router.post("")
@writes
def create_tournament(db: Connection, new: forms.NewTournament) -> TournamentView:
    """Enter a tournament. Its first round starts when it is paired."""
    setup = Setup.parse({name: getattr(new, name) for name in Rules.model_fields} | {"players": 2})
    rules = planning.rules_for(setup, rounds=new.game_rounds, tournament_rules=new.tournament_rules)
    tournament = Tournament(planning.amended(Plan(), dict(new)))
    planning.admit(tournament, rules, forms.entrants_of(new.players), new.check_in)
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
    return desk_view(store.get(db, id))


@router.get("/{id}/tables")
@reads
def list_tables(db: Connection, id: str) -> list[int]:
    """The numbers of the tables that it may play at, for their QR codes. None is another tournament's."""
    return rounds.tables_needed(store.get(db, id).tournament, store.tables_taken(db, id))


@router.patch("/{id}")
def change_plan(desk: Desk, change: forms.PlanChange) -> DeskView:
    """Change the plan. The system and the size of tables and matches are fixed once a round is published."""

    def act(_: Connection, stored: Stored) -> None:
        stored.put_away = (given := change.values()).pop("put_away", stored.put_away)
        if given:
            planning.change(stored.tournament, planning.amended(stored.tournament.plan, given), stored.rules)

    return desk.change(act)


@router.delete("/{id}", status_code=204)
@writes
def delete_tournament(db: Connection, id: str) -> None:
    """Delete a tournament and its games."""
    changes.delete(db, store.get(db, id))


@router.post("/{id}/players")
def add_players(desk: Desk, new: forms.NewPlayers) -> DeskView:
    """Enter players, at any time. A latecomer plays from the next round to be paired."""
    return desk.change(
        lambda _, stored: planning.admit(stored.tournament, stored.rules, forms.entrants_of(new.players), new.check_in)
    )


@router.patch("/{id}/players/{player}")
def change_player(desk: Desk, player: Number, change: forms.PlayerChange) -> DeskView:
    """Check in, withdraw, bring back or rename a player, or give them byes."""
    return desk.change(
        lambda _, stored: roster.change(stored.tournament, stored.tournament.player(player), change.values())
    )


@router.delete("/{id}/players/{player}")
def remove_player(desk: Desk, player: Number) -> DeskView:
    """Take a player who has never been paired off the list."""

    def act(db: Connection, stored: Stored) -> None:
        roster.remove(stored.tournament, leaving := stored.tournament.player(player))
        db.deleted.add(leaving.name)

    return desk.change(act)


@router.post("/{id}/check-in")
def check_in_everyone(desk: Desk) -> DeskView:
    """Check in all who are still expected."""
    return desk.change(lambda _, stored: roster.check_in(stored.tournament))


@router.post("/{id}/draft")
def draft_round(desk: Desk, through: Through = None) -> DeskView:
    """Pair the next round, for the desk's eyes only. It replaces any earlier draft."""
    return desk.change(lambda db, stored: changes.draft(db, stored, through or ()))


@router.delete("/{id}/draft")
def discard_draft(desk: Desk) -> DeskView:
    """Throw the draft away."""
    return desk.change(lambda _, stored: rounds.discard(stored.tournament))


@router.post("/{id}/draft/swaps")
def swap_players(desk: Desk, swap: forms.PlayerSwap) -> DeskView:
    """Two players of the draft change places. At one table, that changes who starts."""
    return replace(desk, version=swap.version if desk.version is None else desk.version).change(
        lambda db, stored: rounds.swap(stored.tournament, *swap.players, store.tables_taken(db, stored.id))
    )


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
def undo_round(
    desk: Desk,
    round: Number,
    results: Annotated[int | None, Query(description="How many were seen to be in. If more have come, 409.")] = None,
) -> DeskView:
    """Make the last round a draft again. Its results go, and its games that have moves stay as matches of their own."""

    def act(_: Connection, stored: Stored) -> None:
        decided = sum(is_decided(game, stored.results) for game in stored.tournament.round(round).games)
        refuse_stale(
            results, max(decided, results or 0), "tournament", lambda: desk_view(stored), reason="desk-changed"
        )
        rounds.undo(stored.tournament, round)

    return desk.change(act)


@router.post("/{id}/rounds/{round}/pairings")
def add_pairing(desk: Desk, round: Number, new: forms.NewPairing) -> DeskView:
    """Seat players who have no table in the round being played, such as a latecomer and whoever has the bye."""
    return desk.change(
        lambda db, stored: rounds.seat_late(stored.tournament, round, new.players, store.tables_taken(db, stored.id))
    )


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
