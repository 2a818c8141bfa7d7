"""A camera's game, and a tournament in short."""

from typing import cast

from hivesight_api.hall.shapes import DeskView, FollowedGame, GameSummary, ShortStanding, TournamentView
from hivesight_api.store import matches, tournaments
from hivesight_rules.games import GAMES
from hivesight_rules.match.state import Entry, State, alerts
from hivesight_rules.tournaments.model import Game, Round, TieBreak
from hivesight_rules.tournaments.scores import is_forfeited
from hivesight_vision.video.events import shown


def _mode(rules: matches.Json) -> str | None:
    return rules["mode"] if GAMES[rules["game"]].has_modes else None


def summary(game: matches.Stored) -> GameSummary:
    sides = game.result.get("sides")
    return {
        "id": game.id,
        "created": game.created,
        "table": game.table,
        "tournament": game.tournament,
        "round": game.round,
        "game": game.setup["game"],
        "mode": _mode(game.setup),
        "names": list(map(" & ".join, sides)) if sides else game.setup.get("names", []),
        "totals": game.result.get("totals", [0, 0]),
        "winners": game.result.get("winners", []),
    }


def game_view(game: matches.Stored, state: State, log: list[Entry]) -> FollowedGame:
    tops = {cell: state.labels.get(stack[-1], {}) for cell, stack in state.table.items()}
    view = {
        "names": list(map(" & ".join, game.agreed.after(log).sides)),
        "totals": state.totals,
        "winners": state.winners,
        "finished": state.finished,
        **state.details,
        "moves": [{"id": move.id, "time": move.time, **shown(move)} for move in state.moves],
        "alerts": alerts(state, log),
        "board": [
            {"cell": cell, "height": len(state.table[cell])} | {k: top[k] for k in ("piece", "power") if k in top}
            for cell, top in tops.items()
        ],
    }
    if colours := state.details.get("colours"):
        view["winning_colour"] = colours[state.winners[0]] if len(state.winners) == 1 else None
    return cast(FollowedGame, dict(summary(game)) | view)


def paired_game(stored: tournaments.Stored, paired: Round, game: Game) -> GameSummary:
    """As the tournament counts it: a forfeit wins it for whoever came, whatever its match says."""
    if game.match:
        view = summary(stored.matches[game.match])
    else:
        where = {"created": stored.created, "table": None, "tournament": stored.id, "round": paired.number}
        view = cast(GameSummary, {"id": None, **where, "game": stored.rules["game"], "mode": _mode(stored.rules)})
    if is_forfeited(game):
        view["totals"] = [0] * len(game.players)
        view["winners"] = [side for side, player in enumerate(game.players) if player not in game.absent]
    if game.absent:
        view["names"] = [stored.tournament.player(player).name for player in game.players]
    return view


def tournament_view(stored: tournaments.Stored, desk: DeskView) -> TournamentView:
    tournament, plan = stored.tournament, stored.tournament.plan
    places = {player.id: place for place, player in enumerate(tournament.players)}
    buchholz = TieBreak.BUCHHOLZ_PLAYED if TieBreak.BUCHHOLZ_PLAYED in plan.order else TieBreak.BUCHHOLZ
    rows = [
        {name: value for name, value in row.items() if name != "tie_breaks"}
        | {"player": places[player], "buchholz": row["tie_breaks"][buchholz], "name": desk["players"][player]["name"]}
        for player, row in desk["standings"].items()
    ]
    return {
        "id": stored.id,
        "created": stored.created,
        "name": plan.name,
        "players": [player.name for player in tournament.players],
        "system": plan.system,
        "rounds": desk["rounds"],
        "game": stored.rules["game"],
        "mode": stored.rules["mode"],
        "round": len(tournament.rounds),
        "round_is_over": desk["round_is_over"],
        "games": [paired_game(stored, paired, game) for paired, _, game in tournament.games()],
        "standings": cast(list[ShortStanding], rows),
    }
