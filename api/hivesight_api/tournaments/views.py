"""A tournament as the desk, the projector and the players' phones are sent it. All of it is worked out anew."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, with_config

from hivesight_api.tournaments.store import Stored
from hivesight_rules.games import GAMES
from hivesight_rules.tournaments.model import Game, Plan, Player, Round, System
from hivesight_rules.tournaments.overview import (
    DraftView,
    RoundView,
    ShortStanding,
    draft_view,
    round_view,
    short_standings,
)
from hivesight_rules.tournaments.progress import Holdup, progress
from hivesight_rules.tournaments.scores import is_forfeited
from hivesight_rules.tournaments.standings import champions, standings
from hivesight_rules.tournaments.tie_breaks import Standing

_EVERY_FIELD = ConfigDict(json_schema_serialization_defaults_required=True)  # is always sent


@with_config(_EVERY_FIELD)
@dataclass(frozen=True)
class PlanView(Plan):
    """With the tie-breaks that are in force."""


@with_config(_EVERY_FIELD)
@dataclass
class PlayerView(Player):
    seed: int = 0


class DeskView(BaseModel):
    """Players and standings are by player's id, so that a result changes only a few of their fields."""

    id: str
    created: str
    number: Annotated[int, Field(description="Larger for a later tournament.")]
    version: Annotated[int, Field(description="Counts the changes to the players, the plan and the pairings.")]
    game: str
    mode: str | None
    game_rounds: Annotated[int, Field(description="Within each game, as in Worker Bee.")]
    colours: Annotated[list[str], Field(description="By side, in a game where the pairing gives them.")]
    scored: Annotated[bool, Field(description="Whether the game is played for points.")]
    deck: Annotated[bool, Field(description="Whether the players' phones are the deck, and so need the score sheet.")]
    plan: PlanView
    put_away: bool
    rounds: Annotated[int, Field(description="In all, as things stand, with the knock-out's.")]
    main_rounds: int
    round_is_over: bool
    finished: bool
    holdup: Annotated[Holdup | None, Field(description="What the next round, or the end, waits for.")]
    winners: Annotated[list[int], Field(description="Once it is finished. A final to which nobody came has none.")]
    players: dict[int, PlayerView]
    standings: dict[int, Standing]
    schedule: Annotated[list[RoundView], Field(description="The rounds that are published.")]
    at_table: Annotated[list[str], Field(description="The matches whose players can take their result back.")]
    draft: Annotated[DraftView | None, Field(description="Spectators are not sent it.")] = None


class GameSummary(BaseModel):
    id: Annotated[str | None, Field(description="Of its match. A game that was forfeited when paired has none.")]
    created: str
    table: Annotated[str | None, Field(description="The camera that follows it, or last did.")]
    tournament: str | None
    round: int | None
    game: str
    mode: str | None
    names: list[str]
    totals: list[int]
    winners: list[int]


class TournamentView(BaseModel):
    id: str
    created: str
    cursor: Annotated[int, Field(description="Give it as `before` for the next part of the list.")]
    name: str
    players: list[str]
    system: System
    rounds: int
    game: str
    mode: str
    round: int
    round_is_over: bool
    games: list[GameSummary]
    standings: list[ShortStanding]


def _mode(stored: Stored) -> str | None:
    return stored.rules["mode"] if GAMES[stored.rules["game"]].has_modes else None


def desk_view(stored: Stored) -> DeskView:
    tournament, results, rules = stored.tournament, stored.results, stored.rules
    state, rows = progress(tournament, results), standings(tournament, results)
    open_to_players = [] if state.finished else [game.match for last in tournament.rounds[-1:] for game in last.games]
    return DeskView(
        **vars(stored) | vars(state),
        game=rules["game"],
        mode=_mode(stored),
        game_rounds=rules.get("rounds", 1),
        colours=rules.get("colours", []),
        scored=GAMES[rules["game"]].scored,
        deck=rules.get("deck", False),
        plan=PlanView(**vars(replace(tournament.plan, tie_breaks=tournament.plan.order))),
        winners=champions(tournament, rows) if state.finished else [],
        players={each.id: PlayerView(**vars(each), seed=seed) for seed, each in enumerate(tournament.seeded, 1)},
        standings={row.player: row for row in rows},
        schedule=[round_view(tournament, each, results) for each in tournament.rounds],
        at_table=[key for key in open_to_players if key and stored.matches[key].outcome.at_table],
        draft=draft_view(tournament, results),
    )


def _summary(stored: Stored, paired: Round, game: Game, names: dict[int, str]) -> GameSummary:
    """As the tournament counts it: a forfeit wins it for whoever came, whatever its match says."""
    created, table, outcome = stored.matches.get(game.match or "", (stored.created, None, None))
    totals, winners = [0] * len(game.players), game.came
    if outcome and not is_forfeited(game):
        totals, winners = outcome.totals, outcome.winners
    where: dict[str, Any] = {"id": game.match, "created": created, "table": table, "tournament": stored.id}
    what: dict[str, Any] = {"round": paired.number, "game": stored.rules["game"], "mode": _mode(stored)}
    return GameSummary(**where, **what, names=[names[each] for each in game.players], totals=totals, winners=winners)


def tournament_view(stored: Stored) -> TournamentView:
    tournament, state = stored.tournament, progress(stored.tournament, stored.results)
    names = {player.id: player.name for player in tournament.players}
    return TournamentView(
        **vars(stored) | vars(state),
        cursor=stored.number,
        name=tournament.plan.name,
        players=list(names.values()),
        system=tournament.plan.system,
        game=stored.rules["game"],
        mode=stored.rules["mode"],
        round=len(tournament.rounds),
        games=[_summary(stored, paired, game, names) for paired, _, game in tournament.games()],
        standings=short_standings(tournament, stored.results),
    )
