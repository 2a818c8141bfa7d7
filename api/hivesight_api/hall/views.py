"""Games and tournaments as the pages and the API show them."""

from dataclasses import asdict

from hivesight_api.store.matches import Json, Stored
from hivesight_api.store.tournaments import Tournament
from hivesight_rules.match.state import Entry, State, alerts
from hivesight_rules.tournament import standings
from hivesight_vision.video.events import shown


def summary(game: Stored) -> Json:
    return {
        "id": game.id,
        "created": game.created,
        "table": game.table,
        "tournament": game.tournament,
        "round": game.round,
        "game": game.setup["game"],
        "mode": game.setup["mode"] if game.setup["game"] == "honeycombs" else None,
        "names": game.setup.get("names", []),
        "totals": game.result.get("totals", [0, 0]),
        "winners": game.result.get("winners", []),
    }


def game_view(game: Stored, state: State, log: list[Entry]) -> Json:
    tops = {cell: state.labels.get(stack[-1], {}) for cell, stack in state.table.items()}
    return summary(game) | {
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


def tournament_view(tournament: Tournament) -> Json:
    setup = tournament.setup
    rows = standings(len(setup["players"]), tournament.results)
    return {
        "id": tournament.id,
        "created": tournament.created,
        **{name: setup[name] for name in ("name", "players", "system", "rounds")},
        **{name: setup["rules"][name] for name in ("game", "mode")},
        "round": tournament.round,
        "round_is_over": tournament.round_is_over,
        "games": [summary(game) for game in tournament.games],
        "standings": [asdict(row) | {"name": setup["players"][row.player]} for row in rows],
    }
