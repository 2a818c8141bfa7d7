"""Which camera films which table, and which game it follows there. No game is ever ended to free a camera."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, count
from typing import NamedTuple

from hivesight_rules.match.match import Match
from hivesight_rules.tournaments.model import Results, Tournament
from hivesight_rules.tournaments.scores import is_decided


class OpenGame(NamedTuple):
    match: str
    table: int | None
    movable: bool  # any free camera may take it


def open_games(tournament: Tournament, results: Results) -> list[OpenGame]:
    """Those of the round being played."""
    return [
        OpenGame(game.match, pairing.table, tournament.plan.automatic and not tournament.draft)
        for last in tournament.rounds[-1:]
        for pairing in last.pairings
        for game in pairing.games
        if game.match and not is_decided(game, results)
    ]


def due(games: list[OpenGame], following: str, table: int, filmed: Collection[int]) -> str | None:
    """The open game at a camera's table, or else one of an automatic tournament that has no camera."""
    own = [game.match for game in games if game.table == table]
    waiting = (game.match for game in games if game.movable and game.table not in filmed)
    return following if following in own else next(chain(own, waiting), None)


def stays(match: Match, friendly: bool, another_is_due: bool, table_is_bare: bool) -> bool:
    """What a camera has seen stays until it is cleared away, or its tiles would be read into the next game."""
    if not another_is_due and (match.state.finished or friendly):
        return True
    if match.state.finished:
        return any(entry.is_seen for entry in match.log.entries) and not table_is_bare
    return friendly and bool(match.state.moves or match.state.adjustments)


def new_cameras(names: Collection[str], known: Mapping[str, int]) -> Iterator[tuple[str, int, str | None]]:
    """Each camera whose table is not `known`, with its table and any name that it had before.

    A new name that comes as another goes is that camera renamed, and keeps its table. Any other takes the number in its
    name, or else the lowest that is free.
    """
    taken, gone = {known[name] for name in names if name in known}, (name for name in known if name not in names)
    for name in (name for name in names if name not in known):
        old, wishes = next(gone, None), map(int, re.findall(r"\b[1-9][0-9]{0,2}\b", name))
        taken.add(table := known[old] if old else next(each for each in chain(wishes, count(1)) if each not in taken))
        yield name, table, old
