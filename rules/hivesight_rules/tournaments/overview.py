"""A tournament's rounds and standings as people are shown them, with the results filled in."""

import zlib
from dataclasses import dataclass
from typing import Annotated

from hivesight_rules.means import Means
from hivesight_rules.tournaments import rounds
from hivesight_rules.tournaments.exports import buchholz
from hivesight_rules.tournaments.model import Bye, Game, Pairing, Results, Round, Tournament
from hivesight_rules.tournaments.scores import byes_in, game_scores, result_of
from hivesight_rules.tournaments.standings import standings


@dataclass(frozen=True)
class PairedGame:
    """Its lists are in the order of `players`, which is that of the match's sides."""

    match: str | None
    players: list[int]
    absent: Annotated[list[int], Means("The ids of those who forfeit it.")]
    scores: Annotated[list[float] | None, Means("null until it is decided.")]
    totals: list[int] | None


@dataclass(frozen=True)
class PairingView:
    table: int | None
    players: list[int]
    games: list[PairedGame]
    through: Annotated[int | None, Means("Whom the organiser has sent on from a level pair.")]
    stamp: Annotated[str, Means("Changes with its players or results. Send it back with a change.")]


@dataclass(frozen=True)
class ByeView:
    player: int
    kind: Bye | None
    score: float


@dataclass(frozen=True)
class RoundView:
    number: int
    knockout: Annotated[int, Means("The places in its bracket: 2 in a final, and 0 before the knock-out.")]
    pairings: list[PairingView]
    byes: list[ByeView]
    bracket: Annotated[list[int | None], Means("Who has each of those places. Neighbours meet, and null is empty.")]


@dataclass(frozen=True)
class DraftView(RoundView):
    stale: Annotated[bool, Means("What it was made from has changed, so it must be paired again.")]
    warnings: Annotated[dict[int, list[str]], Means("By player: rematch, same-side or second-bye.")]


@dataclass(frozen=True)
class ShortStanding:
    player: Annotated[int, Means("The place in `players`.")]
    rank: int
    score: float
    wins: int
    draws: int
    losses: int
    byes: int
    buchholz: float
    points: int
    name: str


def _game(game: Game, results: Results) -> PairedGame:
    earned, result = game_scores(game, results), result_of(game, results)
    scores = [round(earned[player], 4) for player in game.players] if earned else None
    return PairedGame(game.match, game.players, game.absent, scores, list(result.totals) if result else None)


def pairing_view(pairing: Pairing, results: Results) -> PairingView:
    """A move leaves its stamp alone, so that a camera's game can be given its result at any moment."""
    games = [_game(game, results) for game in pairing.games]
    facts = pairing.players, pairing.through, [(g.match, g.absent, results.get(g.match or "")) for g in pairing.games]
    return PairingView(
        pairing.table, pairing.players, games, pairing.through, f"{zlib.crc32(repr(facts).encode()):08x}"
    )


def round_view(tournament: Tournament, paired: Round, results: Results) -> RoundView:
    byes = [ByeView(player, line.bye, line.score) for player, line in byes_in(tournament, paired)]
    pairings = [pairing_view(each, results) for each in paired.pairings]
    return RoundView(paired.number, len(paired.bracket), pairings, byes, paired.bracket)


def draft_view(tournament: Tournament, results: Results) -> DraftView | None:
    if not tournament.draft:
        return None
    stale, warnings = rounds.is_stale(tournament, results), rounds.warnings(tournament, results)
    return DraftView(**vars(round_view(tournament, tournament.draft, results)), stale=stale, warnings=warnings)


def short_standings(tournament: Tournament, results: Results) -> list[ShortStanding]:
    places = {player.id: (place, player.name) for place, player in enumerate(tournament.players)}
    return [
        ShortStanding(
            place,
            row.rank,
            row.score,
            row.wins,
            row.draws,
            row.losses,
            row.byes,
            buchholz(tournament, row),
            row.points,
            name,
        )
        for row in standings(tournament, results)
        for place, name in [places[row.player]]
    ]
