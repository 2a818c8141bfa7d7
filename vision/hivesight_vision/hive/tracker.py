"""Follows Hive: which piece went where, with what lies under each stack remembered."""

from dataclasses import replace
from functools import cache

import numpy as np

from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive.pieces import rival
from hivesight_rules.hive.record import Play, played
from hivesight_rules.match.state import Entry, Move, State, labels_in
from hivesight_rules.options import Options
from hivesight_vision.chances import log_softmax
from hivesight_vision.hive import pieces
from hivesight_vision.hive.explain import Step, Story, explain
from hivesight_vision.hive.reader import in_play
from hivesight_vision.hive.roster import Roster, Seen
from hivesight_vision.hive.stacks import find_heights, with_smooth_drops
from hivesight_vision.photo import outline
from hivesight_vision.tiles import lattice
from hivesight_vision.tiles.sightings import HIVE, Sightings
from hivesight_vision.tiles.taught import Taught
from hivesight_vision.video.eye import Eye, Layout, Located, as_first_seen
from hivesight_vision.video.gate import Look
from hivesight_vision.video.tracker import Sight

_WRONG = 7  # nats against a clear sight of a cell being wrong
_STIRRED, _UNSTIRRED = 0.06, 4  # a share of a cell's picture, and nats against a move that changed less of it
_CERTAIN, _NOVEL = 0.95, 0.07  # a chance, and what an insect adds to `Eye.novelty`
_SLACK = 0.2  # tile radii by which a piece misses its place
_LEAD = 1.5  # nats by which a story must beat one with another outcome
_WHICH = "It is unclear whether this is the move that was made."


def _reverses(step: Step, move: Move | None) -> bool:
    return move is not None and (step.piece, step.end) == (move.details.get("tile"), move.details.get("start"))


class HiveTracker:
    def __init__(self, taught: Taught) -> None:
        self._taught, self._eye, self._layout = taught, Eye(HIVE), Layout()
        self._roster = Roster()
        self._before = np.zeros((0, 2))  # where pieces lay in the last look, before the game began
        self._settled: set[Cell] = set()  # cells whose picture has not changed since the position explained it
        self._waiting = False  # for a second look at an odd change

    def _hive(self, seen: Seen) -> lattice.Group | None:
        """The group in play: reserves are kept by colour, so it has both."""
        tiles, names = seen.tiles, [pieces.kinds()[kind] for kind in seen.looks.argmax(1)]
        groups = lattice.find_groups(len(tiles), lattice.find_contacts(tiles.grounded(), tiles.shapes))
        mixed = [group for group in groups if len({names[row][0] for row in group.rows}) == 2]
        return max(mixed, key=lambda group: in_play(group, names), default=None)

    def _start(self, look: Look, seen: Seen) -> Sight:
        """From the group in play, or else from a first piece newly laid away from the edges."""
        tiles, group = seen.tiles, self._hive(seen)
        fresh = ~tiles.any_near(self._before, 0.5) & (seen.heights == 1)
        central = np.abs(tiles.centres / look.frame.shape[1::-1] - 0.5).max(1) < 0.3
        if not group and fresh.sum() == 1 and central[row := int(fresh.argmax())]:
            group = lattice.Group({row: (0, 0)}, {row: 0}, [])
        if not group or look.hides(tiles.centres[group.rows], 2 * tiles.radii.mean()).any():
            self._before = self._before if look.blocked.any() else tiles.centres
            return Sight(bare=True)
        located, self._roster = as_first_seen(group, tiles), Roster()

        def arrival(cell: Cell) -> tuple[bool, float, bool]:
            """Of two pieces, the one that lay there or was brought earlier was played first, and else the white one."""
            row, (share, since) = located.rows[cell], look.change(located.ground[cell], located.radius)
            return fresh[row], since * (share > 0.3), pieces.kinds()[seen.looks[row].argmax()][0] != "w"

        cells = [cell for cell in sorted(located.rows, key=arrival) for _ in range(seen.heights[located.rows[cell]])]
        self._roster.gather(dict(zip(cells, range(len(cells)), strict=True)), located, seen, set())
        self._layout.remember(located, tiles)
        laid = [{"tile": piece, "cell": cell} for piece, cell in enumerate(cells)]
        plays = [tile | {"kind": "play"} for tile in laid] if len(laid) <= 2 else []
        entries: list[Entry] = [
            {"kind": "start", "tiles": [] if plays else laid},
            *self._roster.labels(set(range(len(cells))), {}),
            *plays,
        ]
        return Sight(entries, [tiles.centres[group.rows]], located.radius)

    def _stories(
        self, seen: Seen, located: Located, unseen: set[Cell], state: State, log: list[Entry], now: Play
    ) -> tuple[list[Story], set[Cell]]:
        """What may have happened, likeliest first, and the cells that the likeliest explains."""
        tiles, stacks = seen.tiles, {cell: tuple(stack) for cell, stack in state.table.items()}
        new = max([-1, *state.labels, *(piece for stack in stacks.values() for piece in stack)]) + 1
        likeness = cache(lambda piece: self._roster.likeness(piece, state, seen))
        heights = log_softmax(tiles.heights)

        @cache
        def misfit(cell: Cell, stack: tuple[int, ...]) -> float:
            if cell in self._settled:
                return _UNSTIRRED * (stack != stacks.get(cell, ())) + against_looks(cell, stack) / 8
            return against_looks(cell, stack)

        def against_looks(cell: Cell, stack: tuple[int, ...]) -> float:
            if (row := located.rows.get(cell)) is None:
                return (0.3 if cell in unseen else _WRONG) * (bool(stack) != (cell in unseen and cell in stacks))
            if not stack:
                # A hole or a shadow can pass for a dark piece, but seldom with the detector, and the table shows in it.
                chance = min(tiles.presence[row], 0.4 + 0.8 * tiles.peaks[row])
                if chance < _CERTAIN:
                    chance = max(chance, 0.9) if seen.novelty[row] > _NOVEL else chance * 0.7
                return _WRONG * float(chance) ** 2
            foot = tiles.centres[row] + tiles.drops[row] * (len(stack) - 1)
            off = np.linalg.norm(foot - located.ground[cell]) / located.radius / _SLACK
            height = min(off**2 / 2, 3) + min(-heights[row, min(len(stack), 3) - 1] / 3, 1.5)
            unlike = 0 if stack[-1] >= new else 1 - likeness(stack[-1])[row]
            return float(height + unlike * _WRONG * (0.4 if cell in unseen else 1))

        plays: dict[tuple[Step, ...], Play] = {(): now}
        standing = [move for move in state.standing if move.id > 0]

        def allowed(steps: tuple[Step, ...]) -> bool:
            if len(steps) <= len(standing) and all(map(_reverses, steps, reversed(standing))):
                plays[steps] = played(log, until=standing[-len(steps)].id)[0]
                return True
            piece, start, end = steps[-1]
            arrived = {}
            if start is None and end in located.rows:
                colour, insect = pieces.kinds()[seen.looks[located.rows[end]].argmax()]
                arrived[piece] = (rival(colour) if state.details["swapped"] else colour) + insect
            play = plays[steps] = plays[steps[:-1]].copy(arrived)
            if end is None:
                return False
            move = play.move(piece, end)
            if move.start is not None and play.table[move.start][-1] != piece:
                return False
            objection = play.objection(move)
            play.make(piece, end)
            return objection is None

        stories = explain(stacks, list(located.ground), misfit, allowed, new)
        return stories, {cell for cell in located.ground if misfit(cell, stories[0].stacks.get(cell, ())) < _WRONG / 2}

    def _entries(self, steps: tuple[Step, ...], state: State, doubt: str | None) -> list[Entry] | None:
        """None while a piece is off the table, as when a player holds it."""
        standing, entries = list(state.standing), list[Entry]()
        if state.finished and any(step.end is None for step in steps):  # the table is being cleared
            return None
        for step in steps:
            # A piece that goes straight back after a pass makes a move of its own, but none leaves the table as one.
            while standing and standing[-1].id < 0 and step.end is None:
                standing.pop()
            if standing and _reverses(step, standing[-1]):
                entries.append({"kind": "undo", "move": standing.pop().id})
            elif step.end is None:
                if all(other.end is None for other in steps):
                    return None
                # Play has gone on without it. If it never moved, it was never there.
                own = [move for move in state.standing if move.details.get("tile") == step.piece]
                entries += (
                    [{"kind": "undo", "move": own[0].id}] if len(own) == 1 and own[0].details["start"] is None else []
                )
            elif not state.finished or entries:
                entries.append({"kind": "play", "tile": step.piece, "cell": step.end, "doubt": doubt})
                standing = []
        return entries

    def see(self, look: Look, state: State, log: list[Entry]) -> Sight:
        self._layout.knocked(look.knock)
        # A look that ends early leaves no cell settled, and neither does a change by the referee.
        settled, self._settled = set() if log and log[-1]["kind"] == "edit" else self._settled, set()
        if not (found := self._eye.survey(look)):
            self._before = np.zeros((0, 2))
            return Sight(trouble="lost" if len(state.table) > 1 else None, bare=not look.blocked.any())
        tiles = with_smooth_drops(found.tiles + found.suspects)
        looks, embeddings = pieces.look_at(found.pyramid, tiles, self._taught, outline.TURNS[::2])
        heights = find_heights(tiles, pieces.climbing(looks))[0]
        seen = Seen(tiles, looks, embeddings, heights, self._eye.novelty(found.pyramid, tiles))
        grounded = replace(tiles, heights=np.eye(heights.max())[heights - 1])
        located = None
        if state.table:
            likeness = np.array([self._roster.likeness(stack[-1], state, seen) for stack in state.table.values()])
            known = {cell: len(stack) for cell, stack in state.table.items()}
            located = self._layout.locate(known, grounded, likeness[..., None].repeat(6, axis=2), stacking=True)
        begun = len(state.standing) > 1 or (state.details["joined"] and bool(state.standing))
        hive = self._hive(seen)
        if state.finished and not hive and not look.blocked.any():
            return Sight(bare=True)
        elsewhere = not located or (hive and set(hive.rows).isdisjoint(located.rows.values()))
        if elsewhere and not begun and not state.finished:
            return self._start(look, seen)
        if not located:
            self._eye.forget()
            return Sight(trouble="lost", unsure=True)
        self._layout.remember(located, tiles)
        unseen = located.hidden(located.ground, look, found) | _behind_stacks(located, tiles)
        play = played(log)[0]
        shares = {cell: look.change(at, located.radius)[0] for cell, at in located.ground.items()}
        self._settled = {cell for cell in settled & shares.keys() if shares[cell] < _STIRRED}
        (best, *others), explained = self._stories(seen, located, unseen, state, log, play)
        sight = Sight([], [tiles.centres[list(located.rows.values())]], located.radius)
        rivals = (story for story in others if _tops(story) != _tops(best))
        close = next(rivals, None)
        unclear = close is not None and close.cost - best.cost < _LEAD
        entries = self._entries(best.steps, state, _WHICH if unclear else None)
        if (unclear or entries is None or len(best.steps) > 1) and not self._waiting:
            self._waiting = True
            return replace(sight, unsure=True)
        self._waiting = False
        if entries is None:
            return replace(sight, trouble=None if state.finished else "missing")
        tops = {cell: stack[-1] for cell, stack in best.stacks.items() if stack}
        self._roster.gather(tops, located, seen, unseen)
        match entries:
            case [{"kind": "play", "tile": piece, "cell": cell}] if (move := play.move(piece, cell)).start is not None:
                self._roster.moved(piece, play.movers(move))
        in_hive = {piece for stack in best.stacks.values() for piece in stack}
        if any(step.start is None and step.piece not in self._roster for step in best.steps):
            return replace(sight, unsure=True)
        self._settled = {cell for cell in explained if not look.hides(located.ground[cell][None], located.radius)[0]}
        self._eye.remember(found.pyramid)
        return replace(sight, entries=self._roster.labels(in_hive, labels_in(log)) + entries)


def tracker(options: Options, taught: Taught) -> HiveTracker:
    return HiveTracker(taught)


def _tops(story: Story) -> dict[Cell, tuple[int, ...]]:
    return {cell: stack for cell, stack in story.stacks.items() if stack}


def _behind_stacks(located: Located, tiles: Sightings) -> set[Cell]:
    """The cells that the top of another cell's piece overlaps in the picture."""
    cells, tops = list(located.ground), {cell: tiles.centres[row] for cell, row in located.rows.items()}
    shapes = tiles.shapes[list(located.rows.values())]
    away = np.linalg.norm(
        outline.offsets(np.array(list(tops.values())), shapes, np.array(list(located.ground.values()))), axis=2
    )
    return {cells[at] for top, at in np.argwhere(away < 1.1).tolist() if cells[at] != list(tops)[top]}
