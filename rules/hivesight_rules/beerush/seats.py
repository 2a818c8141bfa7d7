"""Pens that show first in one picture may sit in any order, until an answer tells which."""

from dataclasses import replace

from hivesight_rules.beerush.record import Strokes
from hivesight_rules.match.entries import Entry, Json, Reread, changed_fields, patched
from hivesight_rules.match.record import Played


def reseated(marks: Strokes, seats: dict[int, int]) -> Strokes:
    """`seats` has the new number of each player who gets one."""
    return replace(
        marks,
        player=seats.get(marks.player, marks.player),
        drawn=tuple((edge, seats.get(player, player)) for edge, player in marks.drawn),
        signed=tuple((cell, seats.get(player, player)) for cell, player in marks.signed),
        colours=tuple((seats.get(player, player), pen) for player, pen in marks.colours),
    )


def _patched(entry: Entry, fields: Json) -> Strokes:
    marks = patched(entry, fields)
    assert isinstance(marks, Strokes)
    return marks


def answer(match: Played, first: int, choice: list[Json]) -> list[Entry]:
    """Later marks stay with their pen, and so do the answers to their own questions."""
    log = match.log
    told = {number: _patched(log[number], fields) for number, fields in enumerate(choice, first)}
    now = {pen: player for player, pen in told[first].colours}
    seats = {player: now.get(pen, player) for player, pen in _patched(log[first], {}).colours}
    for number in range(first + len(choice), match.version):
        if isinstance(marks := log[number], Strokes):
            rivals = marks.rivals and tuple(
                tuple(
                    changed_fields(*(reseated(_patched(log[at], each), seats) for each in ({}, fields)))
                    for at, fields in enumerate(rival, number)
                )
                for rival in marks.rivals
            )
            told[number] = replace(reseated(marks, seats), rivals=rivals)
    changes = {number: changed_fields(log[number], marks) for number, marks in told.items()}
    return [Reread(entry=number, fields=fields) for number, fields in changes.items() if fields]
