"""A photo of Hive, laid over its match. Where the reading has a doubt, what the match knows counts for more."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, count

from hivesight_rules.doubts import by_cell
from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive.judging import stacks_of
from hivesight_rules.hive.pieces import UNKNOWN, rival
from hivesight_rules.hive.record import PieceMoved, played, recoloured
from hivesight_rules.hive.stories import UNSAID, HiveSight, HiveView, Top, label, other_way_round, views
from hivesight_rules.match.entries import Entry, Labels, Placed, Reread, Shot, Sighting, Start
from hivesight_rules.match.record import NothingMovedError, Played, WhichTileError
from hivesight_rules.match.stories import BEAM, ILLEGAL, ORDER, UNUSUAL, WRONG, Account, Story
from hivesight_rules.match.tiles import Stack
from hivesight_rules.overlay import Overlay, overlays
from hivesight_rules.reading import HiveTile, Reading

UNSEEN = 1_000_000  # pieces that no camera has numbered count down from minus this
_MOST_MOVED = 4  # pieces that have left their cells between two photos
_FAR, _WIDE = 14, 32 * BEAM  # a cost beyond that of four plain moves, and the stories that are then followed up
_OPENING, _MAYBE_OPENING = 3, 5  # pieces in a first photo that are its moves: always, and if they can be by the rules
# Nats against a reading being wrong: in one of its doubts' choices, in a doubt but otherwise, in a clear height,
# and about a doubted piece being there at all.
_CHOICE, _DOUBTED, _HEIGHT, _THERE = 1, 4, 4.5, 5.5
_NO_MOVE = "No move leads from the last position to this photo. Correct the reading, or enter the moves between."
_RESERVE = "These pieces are of one colour, and so no hive. Take the first photo once both players have placed one."
_DIFFERS = "Even with this move, the photo differs from the record."
_Kinds = dict[int, dict[str, float]]
_Number = Callable[[Cell], int]


class _Photo(HiveSight):
    noise = _THERE  # no piece is in a hand, so one that has left its cell is on a stack that may look too low

    def __init__(self, match: Played, kinds: _Kinds, reading: Reading, overlay: Overlay, number: _Number) -> None:
        self._labels, self._kinds, self._number = match.state.labels, kinds, number
        self._seen = {overlay(cell): stack for cell, stack in _stacks(reading).items()}
        self._doubts = {overlay(cell): doubts for cell, doubts in by_cell(reading).items()}
        self._tiles = {overlay(tile.cell): tile for tile in _tiles(reading) if tile.cell}
        left = (move.details.get("start") for move in match.state.standing)  # a piece may be taken back there
        self._cells = {*self._seen, *match.state.table, *filter(None, left)}

    @property
    def cells(self) -> set[Cell]:
        return self._cells

    def number(self, cell: Cell) -> int:
        return self._number(cell)

    def top(self, cell: Cell) -> Top | None:
        doubt = next((each.message for each in self._doubts.get(cell, ()) if each.code != "height"), None)
        return Top(self._seen[cell][-1], len(self._seen[cell]), doubt) if cell in self._seen else None

    def _against(self, cell: Cell, code: str, label: str | int, clear: float) -> float:
        doubts = [each for each in self._doubts.get(cell, ()) if code == each.code or each.code != "height"]
        return _CHOICE if any(label in each.choices for each in doubts) else _DOUBTED if doubts else clear

    def misfit(self, cell: Cell, stack: Stack) -> float:
        if not (top := self.top(cell)) or not stack:
            doubted = any(each.code not in ("piece", "height") for each in self._doubts.get(cell, ()))
            return 0 if bool(top) == bool(stack) else _THERE if doubted else WRONG
        kinds, guessed = self._kinds.get(stack[-1], {top.kind: 0}), self._is_guessed(stack[-1])
        unlike = min(
            cost + self._against(cell, "piece", kind, WRONG) * (top.kind not in (kind, UNKNOWN))
            for kind, cost in kinds.items()
        )
        height = self._against(cell, "height", len(stack), _HEIGHT) if top.height != len(stack) else 0
        return min(min(unlike, _DOUBTED if guessed else WRONG) + height, WRONG)  # or none could climb and be covered

    def _is_guessed(self, tile: int) -> bool:
        return tile not in self._labels or bool(self._labels[tile].doubt)

    def sightings(self, story: Story) -> Iterator[Sighting]:
        for cell, (*_, tile) in story.table.items():
            if (top := self.top(cell)) and top.kind != UNKNOWN:
                choices = (
                    str(kind) for each in self._doubts.get(cell, ()) if each.code == "piece" for kind in each.choices
                )
                kinds, seen = tuple(dict.fromkeys((top.kind, *choices))), self._tiles[cell]
                told = seen.confidence == 1
                yield Sighting(tile, kinds, "doubted" if top.doubt else "corrected" if told else "clear", seen.drawing)


def _kinds(match: Played) -> _Kinds:
    """What each piece is, and what photos have taken its insect for: a drawing that misleads one misleads the next."""
    replay, taken_for = played(match), defaultdict[str, set[str]](set)
    real = {tile: recoloured(kind, replay.swapped) for tile, kind in replay.play.kinds.items()}
    last = {each.tile: each.kinds for photo in replay.photos for each in photo}
    for each in chain(*replay.photos):
        taken_for[real.get(each.tile, UNKNOWN)[1]].add(each.kinds[0][1])
    return {
        tile: dict.fromkeys([*last.get(tile, ()), *(kind[0] + each for each in taken_for[kind[1]])], _CHOICE)
        | dict.fromkeys([kind, *last.get(tile, ())[:1]], 0)
        for tile, kind in real.items()
    }


def _tiles(reading: Reading) -> Iterator[HiveTile]:
    return (tile for tile in reading.boards[0].tiles if isinstance(tile, HiveTile))


def _stacks(reading: Reading) -> dict[Cell, list[str]]:
    return {cell: list(stack) for cell, stack in stacks_of(_tiles(reading)).items()}


def _may_be_flat(reading: Reading) -> bool:
    """Whether every piece may lie on the table, and shows what it is."""
    flat = {
        cell
        for cell, own in by_cell(reading).items()
        if any(each.code == "height" and 1 in each.choices for each in own)
    }
    return all(top != UNKNOWN and (not below or cell in flat) for cell, (*below, top) in _stacks(reading).items())


def _beginnings(match: Played) -> Iterator[tuple[list[Entry], float]]:
    """Nothing may have shown yet which colour started: a typed move names no real colour, and a pair no order."""
    yield [], 0
    state, log = match.state, match.log
    moves = [] if state.details["joined"] else [move for move in state.standing if not move.implied]
    pairs = list(zip(moves[::2], moves[1::2], strict=False))
    if moves and log[moves[0].id].by == "hand":
        rivals = tuple(replace(each, piece=rival(each.piece[0]) + each.piece[1]) for each in state.labels.values())
        yield [Labels(tiles=rivals)], UNUSUAL if len(moves) < 3 else ILLEGAL + UNUSUAL
    elif 0 < len(moves) == 2 * len(pairs) and all(log.act_of(one.id) == log.act_of(other.id) for one, other in pairs):
        # An answer about the order was given with the other colour first, so it no longer holds.
        doubt = {"doubt": ORDER} if any(log.entries[move.id].rivals for move in moves) else {}
        entries = [entry for pair in pairs for entry in other_way_round(pair, **doubt)]
        yield entries, UNUSUAL if (log[moves[0].id].shot or Shot()).player is not None else UNSAID


def _first_pieces(reading: Reading, shot: Shot, number: _Number) -> Iterator[tuple[list[Entry], float]]:
    """`shot.player` is 1 where black started."""
    doubts = by_cell(reading)
    for cell, (*_, kind) in _stacks(reading).items():
        first = label(number(cell), kind, next((each.message for each in doubts.get(cell, ())), None))
        entries = [PieceMoved(tile=first.tile, cell=cell), Labels(tiles=(first,))]
        yield entries, UNUSUAL * (kind[0] != "wb"[shot.player or 0])


def _overlays(match: Played, kinds: _Kinds, seen: dict[Cell, list[str]]) -> list[Overlay]:
    """Those under which about the most pieces have stayed. Of those that a symmetry makes alike, one is enough."""
    found = dict[object, tuple[int, Overlay]]()
    tops = {
        cell: frozenset(k for k, c in kinds.get(stack[-1], {UNKNOWN: 0}).items() if not c)
        for cell, stack in match.state.table.items()
    }
    for overlay in overlays(seen, tops, max(len(seen) - len(tops) + _MOST_MOVED, 0)):
        under = {cell: tops[overlay(cell)] for cell in seen if overlay(cell) in tops}
        stayed = sum(seen[cell][-1] in (*own, UNKNOWN) for cell, own in under.items())
        found.setdefault(frozenset(under.items()) if len(under) == len(tops) else overlay, (stayed, overlay))
    most = max((stayed for stayed, _ in found.values()), default=0)
    return [overlay for stayed, overlay in found.values() if stayed >= max(most - 1, 1)]


def from_photo(match: Played, reading: Reading, shot: Shot, known: dict[Cell, int]) -> list[Entry]:
    """`known` has the numbers that the photo's new pieces got before it was corrected."""
    seen, numbers, fresh = _stacks(reading), dict(known), count(first := -UNSEEN * (match.version + 2), -1)

    def number(cell: Cell) -> int:
        unused = (each for each in fresh if each not in known.values())
        return next(iter(known.values())) if len(known) == 1 else numbers.setdefault(cell, next(unused))

    pieces = [(cell, kind) for cell, stack in seen.items() for kind in stack]
    as_it_stands = shot.position and not match.state.standing
    if match.state.table and not as_it_stands:
        return _told(match, _views(match, reading, shot, number))
    if not match.state.table and len(seen) > 1 and len({top[0] for *_, top in seen.values()}) == 1 and reading.doubts:
        raise WhichTileError(_RESERVE, reason="no-single-move")
    if not as_it_stands and len(seen) <= _MAYBE_OPENING and _may_be_flat(reading):
        found = _views(match, reading, shot, number)
        if len(seen) <= _OPENING or Account(found).best.oddness < ILLEGAL:
            return _told(match, found)
    numbered = [(first - at, piece) for at, piece in enumerate(pieces)]
    labels = tuple(label(tile, kind) for tile, (_, kind) in numbered if kind != UNKNOWN)
    return [Start(tiles=tuple(Placed(tile, cell) for tile, (cell, _) in numbered)), Labels(tiles=labels)]


def _views(match: Played, reading: Reading, shot: Shot, number: _Number) -> dict[HiveView, _Photo]:
    seen, found = _stacks(reading), dict[HiveView, _Photo]()
    for premise, oddness in _beginnings(match) if match.state.table else _first_pieces(reading, shot, number):
        kinds = _kinds(then := match.after(premise))
        for overlay in _overlays(then, kinds, seen) if match.state.table else [Overlay(0, (0, 0))]:
            photo = _Photo(then, kinds, reading, overlay, number)
            found |= dict.fromkeys(views(match, photo, premise, oddness), photo)
    return found


def _told(match: Played, found: dict[HiveView, _Photo]) -> list[Entry]:
    if not found:
        raise WhichTileError(_NO_MOVE, reason="no-single-move")
    best = (account := Account(found)).best
    if len(best.steps) > 1 and best.cost > _FAR:  # the true story may have been crowded out
        best = (account := Account(found, width=_WIDE)).best
    photo = next(photo for view, photo in found.items() if view is best.view)
    worst = max(photo.misfit(cell, best.table.get(cell, ())) for cell in photo.cells)
    if worst >= WRONG or best.oddness >= WRONG or (worst >= _THERE and not best.steps):
        raise WhichTileError(_NO_MOVE, reason="no-single-move")
    entries = account.entries(match)
    if all(isinstance(entry, Labels | Reread) for entry in entries):
        raise NothingMovedError("Nothing has moved since the last photo.")
    entries.append(Labels(tiles=(), seen=tuple(photo.sightings(best))))
    return [replace(entry, doubt=entry.doubt or _DIFFERS) for entry in entries] if worst > _DOUBTED else entries
