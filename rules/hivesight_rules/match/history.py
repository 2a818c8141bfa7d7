"""A match told line by line: what was entered and changed, and what counts."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from hivesight_rules.doubt_codes import code_of
from hivesight_rules.games import GAMES
from hivesight_rules.match.entries import Edit, End, Json, Labels, Void, to_json
from hivesight_rules.match.log import Log
from hivesight_rules.match.record import Played
from hivesight_rules.match.state import Move, State
from hivesight_rules.means import Means

_MOST_SIDES = 6
_PLUMBING = {"kind", "by", "with", "was", "time", "move", "entry", "shot", "comb", "at", "tiles", "sways", "rivals"}


@dataclass(frozen=True)
class Line:
    number: int
    kind: Annotated[str, Means("`move`, or the entry's own kind.")]
    by: str
    entry: Annotated[int | None, Means("The earlier entry that it is about.")]
    changes: Annotated[Json, Means("The fields that it set, by name, with their new values.")]
    was: Annotated[Json, Means("The same fields, as they stood before.")]
    undone: bool


class Row(NamedTuple):
    """Of a spreadsheet."""

    round: int | str | None  # in a game without rounds, the move's number. Of added points, their reason
    side: str
    points: int | None
    total: int | None
    tiles: int | None
    legal: bool | None
    number: int | None
    move: str


def numbers(state: State) -> dict[int, int]:
    """By its id, the number that a move has wherever it is shown: those that count, from 1."""
    return {move.id: number for number, move in enumerate(state.standing, 1)}


def _before_corrections(log: Log) -> dict[int, Json]:
    """By move, the fields that a correction still holds, as they stood before the first."""
    first = defaultdict[int, Json](dict)
    for entry in log.in_force if log.changed_at else ():
        if isinstance(entry, Edit):
            held = log.edit(entry.move).changes
            first[entry.move] = {
                name: old for name, old in entry.was.items() if name in held.keys() - {"tile", "cell"}
            } | first[entry.move]
    return first


def told_moves(match: Played, photos: Collection[str] = ()) -> list[Json]:
    """Each with what the log knows of it. It names its reading only if that is among the `photos`."""
    log, numbered, was = match.log, numbers(match.state), _before_corrections(match.log)
    return [
        vars(move)
        | {
            "number": numbered.get(move.id),
            "struck": bool(log.edit(move.id).struck),
            "by": "rules" if move.implied else entry.by or "camera",
            "reading": entry.reading if entry.reading in photos else None,
            "edited": move.id in log.changed_at,
            "was": was.get(move.id, {}),
            "doubt_codes": list(map(code_of, move.doubts)),
        }
        for move in match.state.moves
        for entry in [log.entries[move.entry]]
    ]


def _line(match: Played, number: int, move: Move | None) -> Line:
    entry, log = match.log.entries[number], match.log
    said = to_json(entry)
    own = {name: value for name, value in said.get("fields", said).items() if name not in _PLUMBING}
    if move:
        own = {"player": move.player} | {name: own[name] for name in ("player", "points") if name in own}
    return Line(
        number=number,
        kind="move" if move or (isinstance(log[number], Void) and entry.time is not None) else entry.kind,
        by=entry.by or ("camera" if entry.is_seen else "hand"),
        entry=said.get("move", said.get("entry")),
        changes=own,
        was=said.get("was", {}),
        undone=log.act_of(number) in log.undone,
    )


def line_of(match: Played, act: int) -> Line:
    """What an act did. A result is told by its ending, and not by the totals that were typed with it."""
    log = match.log
    ending = (n for n in range(act, min(act + _MOST_SIDES + 1, len(log))) if isinstance(log.entries[n], End))
    number = next((n for n in ending if log.act_of(n) == act), act)
    return _line(match, number, next((move for move in reversed(match.state.moves) if move.id == number), None))


def lines(match: Played) -> list[Line]:
    """Every move, and everything that a person did. A camera's notes on tiles are left out."""
    moves = {move.id: move for move in match.state.moves}
    return [
        _line(match, number, moves.get(number))
        for number, entry in enumerate(match.log.entries)
        if number in moves or not (entry.is_seen or isinstance(entry, Labels | Void))
    ]


def rows(match: Played) -> list[Row]:
    """The last total of each side is the one that the match shows. A game in which nobody has points has none."""
    state, names = match.state, [" & ".join(side) for side in match.setup.sides]
    names += [str(player + 1) for player in range(len(names), len(state.totals))]
    totals, table, awards = [0] * len(names), list[Row](), defaultdict(list)

    def add(player: int, points: int, label: int | str, text: str, number: int | None = None) -> None:
        totals[player] += points
        table.append(Row(label, names[player], points, totals[player], None, None, number, text))

    for award in match.record.awards(match):
        awards[award.move].append(award)
    for number, move in sorted(enumerate(state.standing, 1), key=lambda each: each[1].details.get("round") or 0):
        add(move.player, move.points, label := move.details.get("round") or number, match.record.describe(move), number)
        legal = move.details.get("legal", True) and not move.violations
        table[-1] = table[-1]._replace(tiles=move.details.get("tiles"), legal=legal)
        for award in awards[move.id]:
            add(award.player, award.points, label, award.text, number)
    for each in state.adjustments:
        if not each.struck:
            add(each.player, each.points, each.reason, "")
    if GAMES[match.setup.game].scored or any(row.points for row in table):
        return table
    return [row._replace(points=None, total=None) for row in table]
