"""A game's result, as the desk or its players give it and take it back. Each returns entries for the game's match."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from hivesight_rules.games import GAMES
from hivesight_rules.match.entries import AT_TABLE, Entry, Shot
from hivesight_rules.match.match import Match
from hivesight_rules.means import Means
from hivesight_rules.reading import Reading
from hivesight_rules.tournaments.model import DeskError, Game, Pairing
from hivesight_rules.tournaments.scores import is_forfeited


@dataclass(frozen=True)
class PhotoResult:
    version: int
    totals: list[int]
    winners: Annotated[list[int], Means("Players' ids, if the game is over.")]
    doubts: list[str]
    doubt_codes: list[str]
    check: Annotated[
        Literal["which-board", "whose-colour"] | None,
        Means("What was taken for granted: the largest of several boards, or who has which colour."),
    ]


def game_to_play(pairing: Pairing, number: int) -> tuple[Game, str]:
    """One of a pairing's games, and its match."""
    if number >= len(pairing.games):
        raise DeskError("no-such-game", "This table has no such game.")
    if is_forfeited(game := pairing.games[number]) or not game.match:
        raise DeskError("forfeited", "This game is forfeited. Take that back first.")
    return game, game.match


def _given(match: Match, entries: list[Entry], at_table: bool) -> list[Entry]:
    if at_table and match.state.finished:
        raise DeskError("ask-the-desk", "This game has its result. Take that back, or ask the desk to change it.")
    return [replace(entry, by=AT_TABLE) for entry in entries] if at_table else entries


def result(
    game: Game, match: Match, winners: list[int] | None, totals: list[int] | None, at_table: bool
) -> list[Entry]:
    """`winners` are players' ids, and `totals` are in the order of the game's players. No winner takes it back."""
    if winners == []:
        return without_result(match, at_table)
    present = [player for player in game.sides if player not in game.absent]
    if not set(winners or ()) <= set(present):
        raise DeskError("not-in-round", "Only a player of this table can win here.")
    if totals is not None and len(totals) != len(game.players):
        raise DeskError("table-size", "Give a total for each player of the table.")
    # Without named winners, the totals go on deciding it when they are corrected. A no-show's 0 must not, though.
    if winners is None and totals and (present != game.sides or match.state.finished):
        best = max(totals[game.players.index(player)] for player in present)
        winners = [player for player in present if totals[game.players.index(player)] == best]
    return _given(match, match.end([game.players.index(player) for player in winners or ()], totals or ()), at_table)


def photo(game: Game, match: Match, reading: Reading, name: str, player: int | None, at_table: bool) -> list[Entry]:
    """Of the finished game, or of one `player`'s comb."""
    if player is not None and player not in game.players:
        raise DeskError("not-in-round", "That player is not at this table.")
    shot = Shot(position=True, player=None if player is None else game.players.index(player))
    return _given(match, match.photograph(reading, name, shot), at_table)


def after_photo(game: Game, match: Match, reading: Reading) -> PhotoResult:
    unowned = GAMES[reading.game].printed_board and not match.setup.colours
    return PhotoResult(
        version=match.version,
        totals=match.state.totals,
        winners=[game.players[side] for side in match.state.winners],
        doubts=[doubt.message for doubt in reading.doubts],
        doubt_codes=[doubt.code for doubt in reading.doubts],
        check="which-board" if len(reading.boards) > 1 else "whose-colour" if unowned else None,
    )


def _refuse_others(match: Match, numbers: list[int], at_table: bool) -> None:
    if at_table and (not numbers or any(match.log[number].by != AT_TABLE for number in numbers)):
        raise DeskError("ask-the-desk", "This result was not entered at the table. Ask the desk to change it.")


def without_photo(match: Match, at_table: bool) -> list[Entry]:
    """Takes back the photo of a result, if that was the last thing done."""
    last = match.undoable
    photos = [last] if last is not None and (shot := match.log[last].shot) and shot.position else []
    _refuse_others(match, photos, at_table)
    if not photos:
        raise DeskError("ended-by-moves", "The game's own moves ended it. Correct those, or name another winner.")
    return match.undo()


def without_result(match: Match, at_table: bool) -> list[Entry]:
    """Withdraws the result that people gave, and nothing else."""
    if match.declared:
        _refuse_others(match, match.declared, at_table)
        return match.withdraw()
    if not match.state.finished:
        raise DeskError("no-result", "This game has no result to take back.")
    return without_photo(match, at_table)
