"""Follows a game of loose tiles: finds its board in each look, and enters the story that explains what is seen."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Generic, Protocol, TypeVar

import numpy as np

from hivesight_rules.hexgrid import Cell, neighbours
from hivesight_rules.match.entries import Entry, Reread
from hivesight_rules.match.record import Played
from hivesight_rules.match.state import State
from hivesight_rules.match.stories import LEAD, WHICH, Account, Story, View
from hivesight_rules.match.tiles import Stack
from hivesight_vision.arrays import Array
from hivesight_vision.tiles.detections import CERTAIN_TILE, Detections
from hivesight_vision.tiles.lattice import Group
from hivesight_vision.video.layout import Layout, Located, as_first_seen
from hivesight_vision.video.look import Look
from hivesight_vision.video.sight import ABSENT, INSISTING, CellMemory, LookSight
from hivesight_vision.video.surveyor import Surveyed, Surveyor
from hivesight_vision.video.tracker import Finding

_UNDER_WAY = 4  # tiles, from which the board is surely the game, and the rest of the table is left alone
_MOST_ASTRAY = 2  # more tiles at once is something in the way, or the end of the game
# Looks in a row that must tell one story: anything but plain moves; a take-back with no hand, or an odd move under one.
_TWICE, _OFTEN = 2, 4
_JUST_NOW = 1  # seconds
_IN_HAND = 20  # seconds for which a player may hold a tile of the board

S = TypeVar("S", bound=LookSight)


class Eye(Protocol, Generic[S]):
    """What a game knows of its own tiles. It holds the latest look, and its evidence from all earlier ones."""

    kind: int  # of tile
    stacking: bool
    recognised: float  # likeness over the known tiles in view, below which a poor look is not believed
    tiles: Detections  # in the latest look, each at the height that fits it best

    def read(self, surveyed: Surveyed) -> None: ...

    def board(self, look: Look, after: float) -> Group | None:
        """The tiles that seem to be in play, where no game is known. The table was last seen at the time `after`."""

    def begin(self, look: Look, located: Located, memory: CellMemory) -> list[Entry]:
        """Forgets its evidence, and starts a game from these tiles, or from those that the others were laid to."""

    def likeness(self, state: State) -> Array:
        """(cells, tiles, turns), from 0 to 1, between the top of each cell and each tile in view."""

    def sight(self, look: Look, located: Located, state: State, memory: CellMemory) -> S: ...

    def views(self, match: Played, sight: S) -> Iterable[View]: ...

    def learn(self, sight: S, story: Story, match: Played) -> list[Entry]:
        """Adds the look to its evidence, and gives the labels that change with that."""

    def trouble(self, match: Played) -> str | None:
        """With the record as a whole."""
        return None


class TileTracker(Generic[S]):
    def __init__(self, eye: Eye[S]) -> None:
        self._eye, self._surveyor, self._layout, self._memory = eye, Surveyor(eye.kind), Layout(), CellMemory()
        self._told: tuple[set[Cell] | None, int] = None, 0  # what the last looks' story changes, and how many they were
        self._read, self._lost, self._first_seen = 0, False, 0

    def see(self, look: Look, match: Played) -> Finding:
        state = match.state
        self._layout.knocked(look.knock)
        if any(entry.by for entry in match.log.entries[self._read :]):
            self._memory.explained_at = {}  # a person has changed the record
        self._read = match.version
        under_way = len(state.table) >= _UNDER_WAY and bool(state.standing) and not state.finished and not self._lost
        if surveyed := self._surveyor.survey(look, self._layout.centres if under_way else None):
            self._eye.read(surveyed)
        finding = self._compare(look, match) if surveyed else self._nothing(look, state)
        self._lost = finding.trouble in ("lost", "muddle")
        finding = self._surveyor.checked(finding)
        if finding.unsure or finding.trouble:
            self._surveyor.doubt()
        return replace(finding, elsewhere=not under_way or self._lost)

    def _nothing(self, look: Look, state: State) -> Finding:
        if self._surveyor.other_game:
            return Finding(trouble="wrong-game", cause=self._surveyor.other_game)
        if _has_begun(state) and not state.finished:
            return Finding(trouble="lost", unsure=not self._lost, bare=look.clear and not look.poor)
        self._memory.looked_at = look.time
        return Finding(bare=look.clear and not look.poor)

    def _compare(self, look: Look, match: Played) -> Finding:
        state, eye, located = match.state, self._eye, None
        if state.table:
            heights, likeness = {cell: len(stack) for cell, stack in state.table.items()}, eye.likeness(state)
            located = self._layout.locate(heights, eye.tiles, likeness, eye.stacking)
        begun = _has_begun(state)
        # It may yet turn out to be a player's own tiles, or two pieces of a reserve that were found lying together.
        young = len(state.table) < _UNDER_WAY and not (eye.stacking and len(state.table) > self._first_seen)
        settled = begun and located and not state.finished and not young
        board = None if settled else eye.board(look, self._memory.looked_at)
        bare = look.clear and not look.poor and len(board or ()) < 2
        if state.finished and bare:
            return Finding(bare=True)
        if not located:
            # Tiles that bump into each other while the game is set up look like its first moves.
            if not begun or (bare and len(state.standing) <= _MOST_ASTRAY and self._lost):
                return self._start(look, board, state)
            self._surveyor.forget()
            return Finding(trouble=None if state.finished else "lost", unsure=True, bare=bare)
        seen = [(at, located.rows[c], located.turns[c]) for at, c in enumerate(state.table) if c in located.rows]
        # What lies on a cell may have climbed there from any other.
        own = [likeness[:, row, turn].max() if eye.stacking else likeness[at, row, turn] for at, row, turn in seen]
        if look.poor and (not own or np.mean(own) < eye.recognised):
            return Finding(trouble="lost", unsure=True)
        account = Account(eye.views(match, sight := eye.sight(look, located, state, self._memory)))
        table, in_view = account.best.table, located.ground.keys() - sight.unseen
        wrong = {cell for cell in in_view if sight.against(cell, table.get(cell, ())) >= ABSENT}
        elsewhere = look.clear and board and set(board.rows).isdisjoint(located.rows.values())
        in_hand = eye.stacking and not young and len(wrong) == 1 and wrong.isdisjoint(located.rows)
        idle, misfits = not account.best.steps, wrong & table.keys() and not in_hand
        outgrown = young and elsewhere and len(board or ()) >= len(table) + begun and not state.finished
        if outgrown or (not begun and ((idle and elsewhere) or (misfits and (idle or young)))):
            return self._start(look, board, state)
        self._layout.remember(located, eye.tiles)
        found = Finding([], [eye.tiles.centres[list(located.rows.values())]], located.radius)
        if state.finished and (wrong or not account.best.view.premise):
            return replace(found, entries=[] if wrong or account.best.steps else _confirmed(sight, account.best, match))
        if len(wrong & table.keys()) > _MOST_ASTRAY:
            return replace(found, trouble="muddle", unsure=True)
        return self._follow(found, sight, account, wrong, match)

    def _start(self, look: Look, board: Group | None, state: State) -> Finding:
        tiles, radius = self._eye.tiles, float(np.median(self._eye.tiles.radii))
        if not board:
            self._memory.looked_at = look.time if look.clear or self._memory.looked_at < 0 else self._memory.looked_at
            return Finding(radius=radius, bare=True)
        if look.hides(tiles.centres[board.rows], 2 * radius).any() or (look.poor and state.table):
            return Finding(radius=radius, unsure=True)
        located, after, self._first_seen = as_first_seen(board, tiles), self._memory.looked_at, len(board)
        self._memory = CellMemory(after if after >= 0 else look.time)
        self._memory.note_vacant(located, tiles)
        self._layout.remember(located, tiles)
        entries, alone = self._eye.begin(look, located, self._memory), len(board) < 2
        bare = alone and not self._eye.stacking
        return Finding(entries, [tiles.centres[board.rows]], located.radius, unsure=not alone and after >= 0, bare=bare)

    def _is_believed(self, sight: S, account: Account) -> bool:
        story, rows = account.best, sight.located.rows
        changed = {cell for cell in sight.cells if list(story.table.get(cell, ())) != sight.state.table.get(cell, [])}
        at_stake = changed | {cell for rival in account.rivals for step in rival.steps for cell in step[1:]}
        (before, looks), hidden = self._told, not at_stake.isdisjoint(sight.blocked)
        usual = not story.oddness and not account.unclear
        clear = all(step.end in rows and sight.tiles.presence[rows[step.end]] >= CERTAIN_TILE for step in story.steps)
        goes_on = before and before < changed and not hidden and not account.unclear  # play has not waited for a look
        self._told = changed, looks + 1 if changed == before or goes_on else 1
        for _, start, end in story.steps[-1:]:
            unrecognised = end not in rows or sight.against(end, story.table[end]) > LEAD
            if unrecognised and end in (
                sight.unseen if start and len(story.steps) == 1 else sight.blocked - rows.keys()
            ):
                return False  # the tile may still be in a hand, and the next move will tell
        if self._lost and sight.blocked and not story.steps:
            return False
        if story.view.premise:
            # An illegal move has to be put right, and one that was entered just now may have been seen too soon.
            due = any(move.violations or sight.look.time - move.time < _JUST_NOW for move in sight.state.standing[-1:])
            likely = due or sight.look.speed > 1 or any(map(sight.touched, changed))
            return self._told[1] >= (_TWICE if likely else _OFTEN)
        few = len(story.steps) <= 1 + self._eye.stacking  # in Hive, the rules vouch for a second
        return (few and usual and clear and not hidden) or self._told[1] >= (_OFTEN if hidden and not usual else _TWICE)

    def _follow(self, found: Finding, sight: S, account: Account, wrong: set[Cell], match: Played) -> Finding:
        memory, story = self._memory, account.best
        memory.insisting = Counter({cell: memory.insisting[cell] + 1 for cell in wrong})
        if not self._is_believed(sight, account):
            return replace(found, unsure=True)
        entries = account.entries(match, self._eye.learn(sight, story, match))
        entries = _dated(entries, sight, story, match) + _confirmed(sight, story, match) * (not wrong)
        moved = {cell for step in story.steps for cell in (step.start, step.end)}
        sight.settle(dict(story.table), moved, self._surveyor.thorough)
        self._told, insisted = (None, 0), max(memory.insisting.values(), default=0)
        gone = all(cell in story.table and cell not in sight.located.rows for cell in wrong)
        trouble = ("missing" if gone else "differs") if insisted >= INSISTING else self._eye.trouble(match)
        grace = _IN_HAND * bool(wrong)
        # No further move will bring the look that could end a doubt about the last one.
        last = account.unclear and bool(story.steps) and match.after(entries).state.finished
        return replace(found, entries=entries, unsure=last or 0 < insisted <= INSISTING, trouble=trouble, grace=grace)


def _has_begun(state: State) -> bool:
    return state.finished or (bool(state.standing) and len(state.table) > 1)


def _dated(entries: list[Entry], sight: LookSight, story: Story, match: Played) -> list[Entry]:
    """With each move's time, and its place among the others where it was made before the last of them."""
    if not story.steps:
        return entries
    moves = [move for move in match.after(story.view.premise).state.standing if not move.implied]
    tiles, ends = {step.tile for step in story.steps}, [step.end for step in story.steps]
    # The record needs a move to go before another only if that other seemed to break the rules.
    earliest = next((at for at, move in enumerate(moves) if move.violations), len(moves))
    own = [at for at, move in enumerate(moves, 1) if move.details.get("tile") in tiles]
    laid_at = {move.details.get("cell"): at for at, move in enumerate(moves, 1)}
    touched = [laid_at.get(cell, 0) for end in ends[:1] for cell in neighbours(end) if cell in match.state.table]
    places = (at for at, entry in enumerate(entries) if hasattr(entry, "cell"))
    played = {at: sight.arrival(end).time for at, end in zip(places, ends, strict=True)}
    return sight.memory.timeline.dated(entries, played, moves, max(earliest, min(touched, default=0), *own), sight.look)


def _confirmed(sight: LookSight, story: Story, match: Played) -> list[Entry]:
    """Takes the doubt off a legal move that was unclear, once a later look shows its tile plainly where it went."""

    def is_plain(cell: Cell, stack: Stack) -> bool:
        in_view = cell in sight.located.rows and cell not in sight.unseen and not sight.look.poor
        return in_view and sight.against(cell, stack) + 2 * LEAD < sight.against(cell, stack[:-1])

    moved = {step.tile for step in story.steps}
    tops = {
        (stack[-1], cell) for cell, stack in story.table.items() if stack[-1] not in moved and is_plain(cell, stack)
    }
    tops |= {(step.tile, step.start) for step in story.steps if not story.oddness}  # it has moved on from there
    return [
        Reread(entry=move.id, fields={"doubt": None})
        for move in match.state.standing
        if WHICH in move.doubts
        and not move.violations
        and (vars(match.log[move.id])["tile"], move.details["cell"]) in tops
    ]
