"""What a request may say about a tournament."""

from typing import Annotated

from pydantic import Field, StringConstraints

from hivesight_api.http.forms import Form
from hivesight_api.matches.forms import Rules
from hivesight_rules.tournaments.model import Attendance, Bye, Entrant, System, TieBreak
from hivesight_rules.tournaments.roster import LONGEST_NAME, MOST_PLAYERS

MOST_ROUNDS = 256

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME)]
Id = Annotated[int, Field(ge=0, lt=2**31, description="A player's id.")]
Rating = Annotated[float, Field(ge=-1e6, le=1e6)]
Minutes = Annotated[float, Field(gt=0, le=24 * 60)]
TableNumber = Annotated[int, Field(ge=1, le=9999)]


class NewEntrant(Form):
    name: Name
    rating: Rating | None = None
    members: Annotated[list[Name], Field(max_length=8, description="Of a team.")] = []  # noqa: RUF012


Entrants = Annotated[list[Name | NewEntrant], Field(max_length=MOST_PLAYERS)]


def entrants_of(given: list[str | NewEntrant]) -> list[Entrant]:
    return [
        Entrant(each) if isinstance(each, str) else Entrant(each.name, each.rating, (*each.members,)) for each in given
    ]


class PlanForm(Form):
    name: Annotated[str, Field(max_length=100)] = ""
    system: System = System.SWISS
    rounds: Annotated[int, Field(ge=1, le=MOST_ROUNDS, description="By default, as the system needs.")] | None = None
    knockout: Annotated[int, Field(ge=0, le=64, description="How many go on to a knock-out.")] = 0
    table_size: Annotated[int, Field(ge=2, le=4)] = 2
    games: Annotated[int, Field(ge=1, le=2, description="For each pairing, with the sides swapped.")] = 1
    teams: bool = False
    tie_breaks: Annotated[tuple[TieBreak, ...], Field(max_length=len(TieBreak), description="In order.")] = ()
    bye_score: Annotated[
        float | None, Field(ge=0, le=1, description="A game, for whoever is left over: by default 1 in Swiss, else 0.")
    ] = None
    first_table: TableNumber = 1
    round_minutes: Minutes | None = None
    clock_minutes: Annotated[Minutes | None, Field(description="For each player in each game.")] = None
    clock_increment: Annotated[float, Field(ge=0, le=3600, description="Seconds a move.")] = 0
    automatic: Annotated[
        bool, Field(description="Free cameras take waiting games, and clearing the last pairs the next round.")
    ] = False


class NewTournament(Rules, PlanForm):
    players: Entrants
    check_in: Annotated[bool, Field(description="Players are not paired until they have been checked in.")] = False
    game_rounds: Annotated[int | None, Field(ge=1, le=20, description="Of Worker Bee: by default 3.")] = None
    tournament_rules: Annotated[bool | None, Field(description="Of Hive: by default true.")] = None


class PlanChange(PlanForm):
    """Only the fields that are given change."""

    put_away: Annotated[
        bool, Field(description="Takes it off the hall's screens and tables, and stops its clocks.")
    ] = False


class NewPlayers(Form):
    players: Annotated[Entrants, Field(min_length=1)]
    check_in: Annotated[bool, Field(description="They are not paired until they have been checked in.")] = False


class PlayerChange(Form):
    """Only the fields that are given change."""

    name: Name | None = None
    rating: Rating | None = None
    members: Annotated[list[Name], Field(max_length=8)] | None = None
    status: Attendance | None = None
    byes: Annotated[
        dict[Annotated[int, Field(ge=1, le=MOST_ROUNDS)], Bye | None] | None,
        Field(description="By round: `half`, `zero` or `full`, or null to take one away."),
    ] = None


class PlayerSwap(Form):
    players: tuple[Id, Id]
    version: int | None = None


class NewPairing(Form):
    players: Annotated[list[Id], Field(max_length=4)]
