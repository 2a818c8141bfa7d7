"""Written games, and the engines that read them. Only Hive has a notation, and its callers need not know that."""

import io
import re
from collections.abc import Iterable
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZipFile

from hivesight_rules.codec import judge_again, one_document
from hivesight_rules.errors import BadRequestError, NotFoundError, TooLargeError
from hivesight_rules.hive.change import changes
from hivesight_rules.hive.engine import Engine, Hint
from hivesight_rules.hive.export import Export, exported, game_after, stacks_after
from hivesight_rules.hive.formats import Forms, forms, transcripts
from hivesight_rules.hive.importing import imported
from hivesight_rules.hive.made_up import made_up
from hivesight_rules.hive.movement import Stacks
from hivesight_rules.hive.pieces import UNKNOWN, rival
from hivesight_rules.hive.retrace import SECONDS, Retraced
from hivesight_rules.hive.rulebook import HIVE
from hivesight_rules.hive.transcript import Checked, check
from hivesight_rules.match.match import Match
from hivesight_rules.options import colour

__all__ = ["Engine", "Export", "Forms", "Hint", "Retraced", "forms", "imported"]

GAME = HIVE.name
MOST_GAMES = 200  # in one request: a weekend's tournament
_MOST_MOVES = 100 * MOST_GAMES
_SEARCH_S = 2  # in an archive, for the opening of each game that was joined under way
_TELLING = 5  # pieces: with fewer, many games share a position


def games_in(data: bytes) -> list[Checked]:
    found = transcripts(data)
    if len(found) > MOST_GAMES or sum(len(each.moves) for each in found) > _MOST_MOVES:
        message = f"One request takes at most {MOST_GAMES} games and {_MOST_MOVES:,} moves. Split the file."
        raise TooLargeError(message, reason="too-many-games", values={"n": MOST_GAMES})
    return list(map(check, found))


def _check_written(match: Match) -> None:
    if match.setup.game != GAME:
        raise BadRequestError("Only a match of Hive has a record in PGN or UHP. This one's scores download as CSV.")


def is_under_way(match: Match, tags: dict[str, str]) -> bool:
    """A tournament's game that is still being played gets no hints."""
    return "Round" in tags and not match.state.finished


def export(match: Match, tags: dict[str, str], onward: bool = False, seconds: float = SECONDS) -> Export:
    _check_written(match)
    tags = tags | ({"Termination": "forfeit"} if match.setup.walkover else {})
    if is_under_way(match, tags):  # the site's analysis board is a hint too
        return replace(exported(match, tags, False, seconds), link=None)
    return exported(match, tags, onward, seconds)


def archive(games: Iterable[tuple[Match, dict[str, str]]]) -> bytes:
    """A ZIP file of a tournament's games, from each one's match and tags."""
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as zipped:
        for number, (match, tags) in enumerate(games, 1):
            players = "_".join("-".join(re.findall(r"\w+", " ".join(side)))[:30] for side in match.setup.sides)
            zipped.writestr(
                f"{number:03}_round-{tags['Round']}_{players}.pgn", export(match, tags, False, _SEARCH_S).pgn
            )
    return file.getvalue()


def position_of(reading: bytes, to_move: str, all_expansions: bool) -> tuple[Retraced, Checked]:
    """With made-up moves that reach it."""
    side = colour(to_move)
    return made_up(judge_again(one_document(reading)), side, all_expansions)


def position_in(match: Match, after: int | None) -> Retraced:
    """After so many of the moves that count, or all."""
    _check_written(match)
    if (after or 0) > (moves := len(match.state.standing)):
        raise NotFoundError(f"This match has only {moves} moves.")
    found = game_after(match, moves if after is None else after)
    return replace(found, exchanged=found.exchanged != match.state.details["swapped"])


def _tops(stacks: Stacks, exchanged: bool) -> Stacks:
    """What a photo would show."""
    return {
        cell: [*[UNKNOWN] * len(below), top if top == UNKNOWN else (rival(top[0]) if exchanged else top[0]) + top[1]]
        for cell, (*below, top) in stacks.items()
    }


def is_position_of(found: Retraced, match: Match) -> bool:
    """Whether it could be a photo or a copy of that match, be it one move ahead."""
    if sum(map(len, found.game.stacks.values())) < _TELLING:
        return False
    live = _tops(stacks_after(match.state, len(match.state.standing)), exchanged=False)
    return any(changes(live, _tops(found.game.stacks, exchanged), ()) for exchanged in (False, True))
