"""The log of Radioactive Bees, to its moves, rounds and points. It remembers the layers that no photo shows."""

from dataclasses import dataclass, replace
from typing import Self

from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.entries import Entry, Json, doubts_of, either
from hivesight_rules.match.log import Log, Numbered
from hivesight_rules.match.record import Played, Replay, twin
from hivesight_rules.match.setup import Setup, colours_in
from hivesight_rules.match.state import Move, State
from hivesight_rules.radioactive_bees.game import BeesGame, Placing
from hivesight_rules.radioactive_bees.layers import Tile
from hivesight_rules.violation import Violation
from hivesight_rules.wording import counted

FAINT = "This tile hardly shows on its own colour, so it is unclear whether this is the move that was made."
_OUT_OF_TURN = "It was another player's turn, and they had a tile that fits."
_ENDED_EARLY = "The board was cleared while a player could still lay a tile."
_NO_SUCH_RINGS = "A bee shows more or fewer rings than any of its player's tiles has earned."


@dataclass(frozen=True, kw_only=True)
class BoardChanged(Entry):
    player: int | None = None  # by default whoever is due
    colours: tuple[tuple[int, str], ...] = ()  # of the players, as a photo showed them


@dataclass(frozen=True, kw_only=True)
class TileLaid(BoardChanged):
    kind = "tile"
    shape: str
    rings: int
    cell: Cell
    turn: int


@dataclass(frozen=True)
class Bee:
    cell: Cell
    player: int
    rings: int
    shape: str | None


@dataclass(frozen=True, kw_only=True)
class RoundEnded(BoardChanged):
    """It was not played out here: a photo gives its bees, or else the board was seen cleared."""

    kind = "rings"
    bees: tuple[Bee, ...] | None


@dataclass(frozen=True, kw_only=True)
class TileLifted(Entry):
    kind, references = "lift", ("move",)
    move: int


class BeesReplay(Replay):
    def __init__(self, setup: Setup, log: Log) -> None:
        self._log, self._lifted = log, {entry.move for entry in log.in_force if isinstance(entry, TileLifted)}
        entries = [(number, entry) for number, entry in log.in_order if isinstance(entry, BoardChanged)]
        self.colours = colours_in(setup, (entry.colours for number, entry in entries if not self._is_gone(number)))
        players = setup.players or max([2, *(player + 1 for player in self.colours)])
        self.game, self._moves = BeesGame(setup.options.edition.bees, players), list[Move]()
        self.game.due, self._extra = setup.first, [0] * players  # points that a referee has put on moves
        self._anyone = True  # may be next
        for number, entry in entries:
            self._add(number, entry)

    def after(self, entries: list[Numbered]) -> Self | None:
        later = twin(self)
        later.game = self.game.copy()
        for number, entry in entries:
            if isinstance(entry, BoardChanged) and dict(entry.colours).keys() <= self.colours.keys():
                later._add(number, entry)
            elif isinstance(entry, BoardChanged | TileLifted):
                return None
        return later

    def _is_gone(self, number: int) -> bool:
        return either(self._log.edit(number).struck, number in self._lifted)

    def _add(self, number: int, entry: BoardChanged) -> None:
        move = self._move(number, entry)
        if self._moves and _vouches(move, last := self._moves[-1]):
            self._moves[-1] = replace(last, doubts=tuple(each for each in last.doubts if each != FAINT))
        self._moves.append(replace(move, details=move.details | {"text": _in_words(move.details)}))

    def _move(self, number: int, entry: BoardChanged) -> Move:
        game, edit, rounds = self.game, self._log.edit(number), len(self.game.ended)
        player = min(either(edit.player, either(entry.player, game.due)), game.players - 1)
        move, placing = Move(number, entry.time or 0, player), None
        if isinstance(entry, TileLaid):
            shape, rings, cell = edit.shape or entry.shape, either(edit.rings, entry.rings), edit.cell or entry.cell
            placing = Placing(shape, rings, cell, edit.turn if isinstance(edit.turn, int) else entry.turn)
            move = replace(move, details=placing._asdict() | {"cells": game.cells(placing)})
        if self._is_gone(number):
            self._anyone |= edit.struck is not None
            return replace(move, taken_back=True)
        if placing:
            move = self._tile(move, placing)
        elif isinstance(entry, RoundEnded):
            move = self._rings(move, entry)
        ended = {"round_end": self.round_end()} if len(game.ended) > rounds else {}
        self._anyone = bool(ended) or edit.player is not None
        self._extra[player] += (points := edit.points or 0)
        doubts = () if number in self._log.edits else doubts_of(entry)
        return replace(move, points=points, doubts=doubts, details=move.details | ended)

    def _tile(self, move: Move, placing: Placing) -> Move:
        game, violations = self.game, list[Violation]()
        if move.player != game.due and not self._anyone and not game.finished:
            violations.append(Violation("out-of-turn", game.cells(placing), _OUT_OF_TURN))
        game.due = move.player
        violations += filter(None, [game.objection(placing)])
        if violations and violations[-1].rule in ("game-over", "off-board"):
            return replace(move, violations=tuple(violations))
        layer = game.layers.height(placing.cell) + 1
        covered = [
            {"cell": cell, "player": bee.player, "points": game.value(bee)} for cell, bee in game.covers(placing)
        ]
        game.push(placing)
        passes = []
        while not game.finished and not game.fitting(game.due):
            passes.append(game.due)
            game.push(None)
        details = move.details | {"layer": layer, "covered": covered, "passes": passes}
        return replace(move, violations=tuple(violations), details=details)

    def _rings(self, move: Move, entry: RoundEnded) -> Move:
        game = self.game
        if game.finished:
            return replace(move, violations=(Violation("game-over", (), "The game is over."),))
        if entry.bees is None:
            game.end_round(game.layers.bees())
            return replace(move, violations=(Violation("ended-early", (), _ENDED_EARLY),))
        bees, wrong = dict[Cell, Tile](), list[Cell]()
        for bee in entry.bees:
            free = [tile for tile in game.tiles if tile.player == bee.player and tile not in bees.values()]
            tile = min(free, key=lambda t: (abs(t.rings - bee.rings), t.shape != bee.shape), default=None)
            bees |= {bee.cell: tile} if tile else {}
            wrong += [bee.cell] * (tile is None or tile.rings != bee.rings)
        game.layers.clear()
        game.end_round(bees)
        return replace(move, violations=(Violation("no-such-rings", tuple(wrong), _NO_SUCH_RINGS),) * bool(wrong))

    def round_end(self) -> Json:
        """Which bees gained a ring when the last round ended, and how many each then had."""
        bees = self.game.ended[-1].bees
        gained = [{"cell": cell, "player": tile.player, "rings": tile.rings} for cell, tile in bees.items()]
        return {"round": len(self.game.ended), "bees": gained}

    def state(self) -> State:
        game = self.game
        totals = [points + extra for points, extra in zip(game.totals(), self._extra, strict=True)]
        colours = [self.colours.get(player) for player in range(game.players)]
        details = {"colours": colours, "rounds": [vars(each) for each in game.rounds]}
        return State(totals, self._moves, game.finished, details=details, due=game.due)


def _vouches(move: Move, last: Move) -> bool:
    """Whether a plain move would have been out of turn, or in a round that had not begun, but for the last."""
    needs_it = move.player != last.player or "round_end" in last.details
    return needs_it and "shape" in move.details and not (move.doubts or move.violations or move.taken_back)


def _in_words(details: Json) -> str:
    parts = ["{} on {},{}".format(details["shape"], *details["cell"])] if "shape" in details else []
    parts += [
        f"covers a bee, for {each['points']} to player {each['player'] + 1}" for each in details.get("covered", ())
    ]
    parts += [f"player {player + 1} passes" for player in details.get("passes", ())]
    if end := details.get("round_end"):
        parts.append(f"round {end['round']} is over, with a ring for {counted(len(end['bees']), 'bee')}")
    return "; ".join(parts) or "the round ends"


def played(match: Played) -> BeesReplay:
    assert isinstance(match.replay, BeesReplay)
    return match.replay
