"""A stored tournament and its results, as the hall shows it."""

import zlib
from dataclasses import asdict
from typing import cast

from hivesight_api.hall.shapes import (
    ByeView,
    DeskView,
    DraftView,
    PairedGame,
    PairingView,
    PlanView,
    PlayerView,
    RoundView,
    StandingView,
)
from hivesight_api.store.tournaments import Stored
from hivesight_rules.games import GAMES
from hivesight_rules.tournaments import rounds
from hivesight_rules.tournaments.model import Game, Pairing, Results, Round, Tournament
from hivesight_rules.tournaments.progress import progress
from hivesight_rules.tournaments.scores import game_scores, is_forfeited, line_away
from hivesight_rules.tournaments.standings import standings


def stamp_of(pairing: Pairing, results: Results) -> str:
    """A move leaves it alone, so that a camera's game can be given its result at any moment."""
    facts = pairing.players, [(game.match, game.absent, results.get(game.match or "")) for game in pairing.games]
    return f"{zlib.crc32(repr(facts).encode()):08x}"


def _game(game: Game, results: Results) -> PairedGame:
    scores, result = game_scores(game, results), None if is_forfeited(game) else results.get(game.match or "")
    return {
        "match": game.match,
        "players": list(game.players),
        "absent": list(game.absent),
        "scores": [round(scores[player], 4) for player in game.players] if scores else None,
        "totals": list(result.totals) if result else None,
    }


def pairing_view(pairing: Pairing, results: Results) -> PairingView:
    return {
        "table": pairing.table,
        "players": list(pairing.players),
        "games": [_game(game, results) for game in pairing.games],
        "stamp": stamp_of(pairing, results),
    }


def _round(tournament: Tournament, paired: Round, results: Results) -> RoundView:
    seated = paired.seated
    away = [(each.id, line_away(tournament, paired, each)) for each in tournament.players if each.id not in seated]
    return {
        "number": paired.number,
        "knockout": len(paired.bracket),
        "pairings": [pairing_view(pairing, results) for pairing in paired.pairings],
        "byes": [ByeView(player=player, kind=line.bye, score=line.score) for player, line in away if line.bye],
    }


def _draft(tournament: Tournament, results: Results) -> DraftView | None:
    if tournament.draft is None:
        return None
    shown = _round(tournament, tournament.draft, results)
    return {**shown, "stale": rounds.is_stale(tournament), "warnings": rounds.warnings(tournament, results)}


def desk_view(stored: Stored) -> DeskView:
    tournament, results, rules = stored.tournament, stored.results, stored.rules
    state, plan = progress(tournament, results), tournament.plan
    return {
        "id": stored.id,
        "created": stored.created,
        "number": stored.number,
        "version": stored.version,
        "game": rules["game"],
        "mode": rules["mode"] if GAMES[rules["game"]].has_modes else None,
        "game_rounds": rules.get("rounds", 1),
        "colours": rules.get("colours", []),
        "scored": GAMES[rules["game"]].scored,
        "deck": rules.get("deck", False),
        "plan": cast(PlanView, asdict(plan) | {"tie_breaks": list(plan.order)}),
        "put_away": stored.put_away,
        "rounds": state.rounds,
        "main_rounds": state.main_rounds,
        "round_is_over": state.round_is_over,
        "finished": state.finished,
        "players": {
            each.id: cast(PlayerView, vars(each) | {"members": [*each.members], "byes": {**each.byes}, "seed": seed})
            for seed, each in enumerate(tournament.seeded, 1)
        },
        "standings": {row.player: cast(StandingView, vars(row)) for row in standings(tournament, results)},
        "schedule": [_round(tournament, each, results) for each in tournament.rounds],
        "draft": _draft(tournament, results),
    }
