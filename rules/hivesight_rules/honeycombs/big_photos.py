"""A photo of One Big Honeycomb, laid over the last one. Its new tiles are the turns since, less any that were typed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hivesight_rules.doubts import by_cell
from hivesight_rules.errors import BadRequestError, OutOfTurnError
from hivesight_rules.hexgrid import Cell, neighbours
from hivesight_rules.honeycombs.big import OUT_OF_TURN, Turn, TurnOrder, last_placement
from hivesight_rules.honeycombs.big_record import played, power_of
from hivesight_rules.honeycombs.comb import Comb, Power, Symbol, Tile
from hivesight_rules.honeycombs.groups import comb_of
from hivesight_rules.honeycombs.kinds import Position, Tiles, TurnTaken, faults_of
from hivesight_rules.match.entries import Edit, Entry, Reread, Shot
from hivesight_rules.match.record import NothingMovedError, Played, WhichTileError
from hivesight_rules.match.stories import ILLEGAL, LEAD, TAKEN_BACK, UNUSUAL, WRONG, Account, Story, View
from hivesight_rules.overlay import overlays, renaming
from hivesight_rules.reading import HoneycombsTile, Reading
from hivesight_rules.wording import counted

_MOST_UNSEEN, _MOST_AT_FIRST = 6, 5  # tiles whose order is searched for: between two photos, and in a first one
_WAYS = 2000  # stories that are kept at each step: all of four tiles, whoever may have laid each
_LEAST_AGREEMENT = 0.7  # photos of one comb agree on nearly all symbols, and unrelated ones on under half
_FIRST_SLIPS, _FEW = 3, 3  # more symbols that may differ from a photo of so few tiles, too few to tell them apart
_TILE = 4 * WRONG  # against leaving a tile of the reading out, so that none is
_POWER_USED = 0.5  # against a robber or an arrow being laid out of turn: so little, that it is asked about
_PROMPTED = 1  # against the named player being only whom the page took to be due: less than a lost turn
_ASKED = UNUSUAL + 2 * _POWER_USED + 0.1  # so that a lost turn beside those powers is asked about too


class Laying(NamedTuple):
    cell: Cell
    player: int | None = None  # none for the starting tile, and for a turn that was typed
    kind: str | None = None
    after_lost_turn: bool | None = None


class LastPhoto(NamedTuple):
    comb: Comb
    strays: Comb
    typed: list[int]  # the points of each tile that has been added since
    entry: int = -1


def _comb(tiles: Tiles) -> Comb:
    return {at: Tile(tuple(map(Symbol, edges)), power_of(power)) for at, edges, power in tiles}


def _stored(comb: Comb) -> Tiles:
    return tuple((at, tile.edges, tile.power) for at, tile in sorted(comb.items()))


def last_photo(match: Played) -> LastPhoto:
    last, points = LastPhoto({}, {}, []), {move.id: move.points for move in match.state.standing}
    for number, entry in match.log.since_start():
        if isinstance(entry, Position) and entry.comb and not match.log.edit(number).struck:
            last = LastPhoto(_comb(entry.comb), _comb(entry.strays), [], number)
        elif points.get(number, 0) > 0:
            last.typed.append(points[number])
    return last


class _Photo:
    def __init__(self, reading: Reading) -> None:
        tiles = [tile for tile in reading.boards[0].tiles if isinstance(tile, HoneycombsTile)]
        self.comb, self.centres = comb_of(tiles), {tile.cell: tile.center for tile in tiles if tile.cell}
        self._doubts, self.doubt = by_cell(reading), next((each.message for each in reading.doubts), None)

    def powers(self, cell: Cell) -> list[Power | None]:
        """That which was read, and those that bear on the turn and may have been missed."""
        choices = {choice for each in self._doubts.get(cell, ()) if each.code == "power" for choice in each.choices}
        return [self.comb[cell].power, *(power for power in (Power.STEAL, Power.EXTRA) if power in choices)]

    def turn(self, before: Comb, cell: Cell, player: int, kind: str | None) -> TurnTaken:
        """Players lay what matches, so only a mismatch can come of a misreading elsewhere."""
        placement = last_placement({**before, cell: self.comb[cell]}, cell)
        beside = (each for other in neighbours(cell) for each in self._doubts.get(other, ()) if each.code != "power")
        used = {Power.DOUBLE, *{Turn.STOLEN.value: [Power.STEAL], Turn.BONUS.value: [Power.EXTRA]}.get(kind or "", [])}
        used -= {self.comb[cell].power} - {Power.DOUBLE}
        own = (each for each in self._doubts.get(cell, ()) if each.code != "power" or used.intersection(each.choices))
        doubt = next((each.message for each in (*own, *beside)), self.doubt if placement.violations else None)
        return TurnTaken(
            player=player,
            points=placement.points,
            turn=kind,
            legal=not placement.violations,
            faults=faults_of(placement.violations),
            power=self.comb[cell].power,
            at=self.centres[cell],
            tiles=len(before) + (not placement.violations),
            doubt=doubt,
        )

    def turns(self, before: Comb, layings: Sequence[Laying]) -> list[Entry]:
        """The last has the comb as it stays on the table."""
        comb, turns = dict(before), list[Position]()
        for cell, player, kind, lost in layings:
            turn = None if player is None else self.turn(comb, cell, player, kind)
            turns += [replace(turn, after_lost_turn=lost)] if turn else []
            comb |= {} if turn and not turn.legal else {cell: self.comb[cell]}
        strays = {cell: tile for cell, tile in self.comb.items() if cell not in comb}
        last = turns.pop() if turns else Position(tiles=len(comb), doubt=self.doubt)
        return [*turns, replace(last, comb=_stored(comb), strays=_stored(strays))]


class _Growth(View):
    """`before` are the photo's cells that the last one had, and `new` those to be explained."""

    def __init__(self, match: Played, photo: _Photo, shot: Shot, before: set[Cell], new: set[Cell]) -> None:
        self.premise, self._photo, self._shot, self._new = list[Entry](), photo, shot, new
        self.told: list[int | None] = [*[None] * (not before), *last_photo(match).typed]
        table = {cell: photo.comb[cell] for cell in before}
        self.opening = Story(self, (), table, played(match).order, _TILE * len(new))

    @property
    def unseen(self) -> int:
        return len(self._new) - len(self.told)

    @property
    def may_hide_a_turn(self) -> bool:
        """Whether a photo was forgotten, and a robber or an arrow would make the turns add up with one of them lost."""
        powers = {power for cell in self._new for power in self._photo.powers(cell)}
        return self.unseen > 1 and not powers.isdisjoint((Power.STEAL, Power.EXTRA))

    def steps(self, story: Story) -> Iterator[tuple[Laying, float]]:
        left, order, shot = self._new - story.table.keys(), story.game, self._shot
        for cell in sorted(left):
            joined = not story.table or any(other in story.table for other in neighbours(cell))
            if not joined or (shot.cell and (cell == shot.cell) != (len(left) == 1)):
                continue
            if len(story.steps) < len(self.told):
                yield Laying(cell), _TILE
                continue
            powers, said = self._photo.powers(cell), Turn(shot.turn) if shot.turn and len(left) == 1 else None
            named = order.dues[0] if shot.player is None else shot.player
            own = next(filter(None, (order.after(named, power, said)[0] for power in powers)), None)
            others = dict.fromkeys(way for power in powers for way in order.ways(power))
            for player, kind in [(named, own)] if self.unseen == 1 or said else [*others]:
                lost = kind is Turn.ORDINARY and order.passed_over(player) is not None
                yield Laying(cell, player, kind, lost or None), _TILE

    def after(self, story: Story, step: Laying) -> tuple[Comb, TurnOrder, float]:
        (cell, player, kind, lost), order, named = step, story.game, self._shot.player
        table = {**story.table, cell: self._photo.comb[cell]}
        if player is None:
            typed = self.told[len(story.steps)]
            return table, order, WRONG * (typed not in (None, last_placement(table, cell).points))
        oddness = UNUSUAL * (player != order.dues[0]) if kind is Turn.ORDINARY else _POWER_USED
        oddness += ILLEGAL * bool(lost and self.premise)  # that would be two mishaps at once
        if self._new <= table.keys() and named not in (None, player):
            oddness += _PROMPTED if named == self.opening.game.dues[0] else WRONG
        return table, order.after(player, table[cell].power, kind)[1], oddness

    def entries(self, story: Story) -> list[Entry]:
        return self._photo.turns(self.opening.table, story.steps)


def _growths(match: Played, photo: _Photo, shot: Shot, premise: list[Entry], oddness: float) -> Iterator[_Growth]:
    last = last_photo(then := match.after(premise))
    slack = _FIRST_SLIPS * (len(last.comb) <= _FEW)
    for overlay in overlays(last.comb, photo.comb) if last.comb else ():
        known = {overlay(cell): overlay.sides(tile.edges) for cell, tile in {**last.comb, **last.strays}.items()}
        pairs = {at: [*zip(known[at], photo.comb[at].edges, strict=True)] for at in known if at in photo.comb}
        before = set(map(overlay, last.comb))
        names = renaming(pair for own in pairs.values() for pair in own)
        unlike = {cell: sum(names.get(old, old) != new for old, new in own) for cell, own in pairs.items()}
        if (misfit := sum(unlike[cell] for cell in before)) > (1 - _LEAST_AGREEMENT) * 6 * len(before) + slack:
            continue
        lying = {cell for cell in unlike.keys() - before if unlike[cell] <= 1}
        mended = _mended(then, last.entry, photo, before, lying)
        renamed = sum(old != new for cell in before for old, new in pairs[cell]) / 10  # which only breaks ties
        # A tile that matches where one did not is the next player's, unless that was doubted and play has gone on.
        ways = [(lying, mended)]
        if any((unlike[cell] or not mended) and _matches(before, photo, cell) for cell in lying):
            ways = [(set(), {}), *ways * (bool(mended) and len(photo.comb) > len(before) + 1)]
        for stayed, reread in ways:
            view = _Growth(then, photo, shot, before | reread.keys(), photo.comb.keys() - before - stayed)
            view.premise = [*premise, *reread.values()]
            view.opening = replace(view.opening, misfit=view.opening.misfit + misfit + renamed, oddness=oddness)
            yield view


def _matches(before: set[Cell], photo: _Photo, cell: Cell) -> bool:
    return not last_placement({at: photo.comb[at] for at in (*before, cell)}, cell).violations


def _mended(match: Played, number: int, photo: _Photo, before: set[Cell], lying: set[Cell]) -> dict[Cell, Entry]:
    """The last turn, if it was doubted as a mismatch, and its tile still lies there and now matches."""
    old = match.log[number]
    if len(lying) != 1 or not (isinstance(old, TurnTaken) and old.doubt and not old.legal):
        return {}
    (cell,) = lying
    turn = photo.turn({at: photo.comb[at] for at in before}, cell, old.player, old.turn)
    fields = {"points": turn.points, "legal": True, "faults": [], "doubt": turn.doubt}
    return {cell: Reread(entry=number, fields=fields)} if turn.legal else {}


def from_photo(match: Played, reading: Reading, shot: Shot) -> list[Entry]:
    photo, last = _Photo(reading), last_photo(match)
    cells, expected = set(photo.comb), len(last.comb or [None]) + len(last.typed)
    if shot.cell and shot.cell not in cells:
        raise BadRequestError(f"The comb has no tile on cell {list(shot.cell)}.")
    joined = not last.comb and not last.typed and (len(cells) > _MOST_AT_FIRST or len(cells) == 1)
    if shot.position or (not shot.cell and (joined or (last.typed and len(cells) == expected))):
        return photo.turns(photo.comb, ())
    views = [*_growths(match, photo, shot, [], 0)] if last.comb else [_Growth(match, photo, shot, set(), cells)]
    if not views and not last.typed and isinstance(match.log[last.entry], TurnTaken):
        views = [*_growths(match, photo, shot, [Edit(move=last.entry, struck=True)], TAKEN_BACK)]
    views = [view for view in views if 0 <= view.unseen <= _MOST_UNSEEN and len(view.told) <= _MOST_UNSEEN + 1]
    margin = _ASKED if any(view.may_hide_a_turn for view in views) else LEAD
    best = (account := Account(views, margin, _WAYS)).best if views else None
    if best and not best.steps and best.misfit < _TILE:
        if any(isinstance(entry, Edit) for entry in best.view.premise):
            return best.view.premise
        raise NothingMovedError("No tile has been laid since the last photo.")
    if shot.cell and not (best and best.steps and best.steps[-1].cell == shot.cell):
        (view := _Growth(match, photo, shot, cells - {shot.cell}, {shot.cell})).told.clear()
        best = (account := Account([view])).best
    if not best or not best.steps:
        raise WhichTileError(
            f"This is not the comb of the last turn with a few more tiles: that had {counted(expected, 'tile')}, "
            f"and this has {len(cells)}. Correct the reading, or say which tile was laid.",
            values={"before": expected, "now": len(cells)},
        )
    if best.steps[-1].player is not None and best.steps[-1].kind is None:
        raise OutOfTurnError(OUT_OF_TURN, values={"due": best.view.opening.game.dues[0]})
    return account.entries(match)


def again(entries: list[Entry], reading: Reading) -> list[Entry]:
    """From the corrected photo. Each tile is found by its place there, since corrections renumber the cells."""
    photo, turns = _Photo(reading), [entry for entry in entries if isinstance(entry, TurnTaken)]
    if not turns:
        return photo.turns(photo.comb, ()) if isinstance(entries[-1], Position) else entries
    cells = [
        min(photo.comb, key=lambda at: math.dist(photo.centres[at] or (0, 0), each.at or (0, 0))) for each in turns
    ]
    before = {cell: tile for cell, tile in photo.comb.items() if cell not in cells}
    layings = [Laying(at, each.player, each.turn, each.after_lost_turn) for at, each in zip(cells, turns, strict=True)]
    return [*entries[: -len(turns)], *photo.turns(before, layings)]
