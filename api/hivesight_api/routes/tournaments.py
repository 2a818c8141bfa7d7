"""Tournaments: players, rounds and standings."""

from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field

from hivesight_api.hall import views
from hivesight_api.needs import Needs
from hivesight_api.routes.readings import Limit, Offset
from hivesight_api.routes.tables import Name, Rules
from hivesight_api.service import Shared
from hivesight_api.spreadsheet import CSV, download
from hivesight_api.store import tournaments
from hivesight_rules.errors import BadRequestError
from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.match.setup import Setup
from hivesight_rules.tournament import System, usual_rounds

router = APIRouter(prefix="/tournaments", tags=["tournaments"])
NEEDS = Needs(
    pages=dict.fromkeys(["/referee", "/live", "/overlay"], "live/index.html"), spectators=["/live", "/overlay"]
)

_MOST_PLAYERS, _MOST_GAMES = 256, 5000
_COLUMNS = ("score", "wins", "draws", "losses", "byes", "buchholz", "points")


class NewTournament(Rules):
    name: Annotated[str, Field(max_length=100)] = ""
    players: Annotated[list[Name], Field(min_length=2, max_length=_MOST_PLAYERS)]
    system: System = System.ROUND_ROBIN
    rounds: Annotated[int, Field(ge=1, le=_MOST_PLAYERS, description="By default, as the system needs.")] | None = None


@router.post("")
def create_tournament(new: NewTournament, service: Shared) -> dict[str, Any]:
    """Enter a tournament. Its first round starts when it is paired."""
    setup, rounds = Setup.parse(vars(new) | {"players": 2}), new.rounds or usual_rounds(new.system, len(new.players))
    if setup.game == "honeycombs" and new.mode is Mode.PUZZLE:
        raise BadRequestError("A puzzle has no winner, so it makes no tournament.")
    if len({player.casefold() for player in new.players}) < len(new.players):
        raise BadRequestError("Two players have the same name.")
    if rounds * (len(new.players) // 2) > _MOST_GAMES:
        raise BadRequestError(f"That makes more than {_MOST_GAMES:,} games. Play fewer rounds, or Swiss.")
    fields = {"version": 1, "name": new.name, "players": new.players, "system": new.system, "rounds": rounds}
    with service.database.writing() as db:
        view = views.tournament_view(tournaments.create(db, fields | {"rules": setup.as_json()}))
    service.hall.touch()
    return view


@router.get("")
def list_tournaments(service: Shared, limit: Limit = 20, offset: Offset = 0) -> list[dict[str, Any]]:
    """Tournaments, newest first."""
    with service.database.reading() as db:
        return [views.tournament_view(each) for each in tournaments.newest(db, limit, offset)]


@router.get("/{id}")
def get_tournament(id: str, service: Shared) -> dict[str, Any]:
    """A tournament with its games and standings."""
    with service.database.reading() as db:
        return views.tournament_view(tournaments.get(db, id))


@router.delete("/{id}", status_code=204)
def delete_tournament(id: str, service: Shared) -> None:
    """Delete a tournament and its games."""
    service.hall.delete_tournament(id)


@router.post("/{id}/rounds")
def pair_round(id: str, service: Shared) -> dict[str, Any]:
    """Pair the next round, and give its games to the free tables."""
    return service.hall.pair_round(id)


@router.get("/{id}/standings.csv", response_class=Response, responses=CSV)
def export_standings(id: str, service: Shared) -> Response:
    """One row for each player, best first."""
    table = get_tournament(id, service)["standings"]
    rows = [[row["rank"], row["name"], *(row[name] for name in _COLUMNS)] for row in table]
    return download("standings.csv", [["rank", "player", *_COLUMNS], *rows])


@router.get("/{id}/games.csv", response_class=Response, responses=CSV)
def export_games(id: str, service: Shared) -> Response:
    """One row for each game."""
    rows: list[list[object]] = [["round", "table", "first", "second", "first points", "second points", "winner"]]
    for game in get_tournament(id, service)["games"]:
        names = game["names"]
        winner = "draw" if len(game["winners"]) > 1 else "".join(names[seat] for seat in game["winners"])
        rows.append([game["round"], game["table"], *names, *game["totals"], winner])
    return download("games.csv", rows)
