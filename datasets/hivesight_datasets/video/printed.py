"""Films random games on the two printed boards, each in a style of its own."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from difflib import SequenceMatcher
from pathlib import Path
from random import Random
from typing import Protocol

import cv2
import numpy as np

from hivesight_datasets.grading import Shares
from hivesight_datasets.scene import beerush, paint, radioactive_bees
from hivesight_datasets.scene.flat import View
from hivesight_datasets.scene.stage import Props
from hivesight_datasets.video.footage import Footage, Shot, Truth, seats_round
from hivesight_rules.beerush.game import Draw, Erase, RushGame, Step
from hivesight_rules.beerush.sheet import Edge
from hivesight_rules.edition import Edition
from hivesight_rules.hexgrid import Cell
from hivesight_rules.radioactive_bees.game import BeesGame
from hivesight_rules.radioactive_bees.layers import Layers, Tile
from hivesight_vision.arrays import Array
from hivesight_vision.video.events import Event

_SIZE = (1280, 720)
_HAND = {"beerush": 1.3, "radioactive-bees": 0.8}  # cell radii in 2 cm
_MOST_DECISIONS = 600  # nothing forces a game of BeeRush to end


class _Table(Protocol):
    players: int
    view: View

    def drawn_on(self, ground: Array) -> Array: ...

    def visits(self) -> Iterator[tuple[int, Cell, list[Truth]]]:
        """Plays the game. After each change: who made it, where, and its moves."""

    def outcome(self) -> Truth: ...


class _Bees:
    def __init__(self, rng: Random, props: Props, edition: Edition) -> None:
        while len((style := radioactive_bees.Style.any(rng, props)).owners) < 2:
            pass
        self.players, self._rng, self._style = len(style.owners), rng, style
        self._game, self.view = BeesGame(edition.bees, self.players), View.any(rng, edition.bees.board, _SIZE)
        self._lying, self._side = Layers(edition.bees), rng.uniform(0.45, 0.8)
        self._stills: list[Array] = []  # with each number of this round's tiles

    def drawn_on(self, ground: Array) -> Array:
        laid = self._lying.laid
        if not self._stills:
            self._stills.append(ground.copy())
            radioactive_bees.lay_board(self._stills[0], self._rng, self.view, self._style, self._lying)
        del self._stills[len(laid) + 1 :]
        if len(laid) == len(self._stills):
            self._stills.append(self._stills[-1].copy())
            radioactive_bees.lay_tiles(self._stills[-1], self._rng, self.view, self._style, laid[-1:], self._side)
        return self._stills[-1].copy()

    def visits(self) -> Iterator[tuple[int, Cell, list[Truth]]]:
        game = self._game
        while not game.finished:
            player, rounds, move = game.due, len(game.ended), self._rng.choice(game.moves() or [None])
            game.play(move)
            if move is None:
                continue
            self._lying.lay(Tile(player, move.shape, move.rings), game.cells(move))
            yield (
                player,
                move.cell,
                [{"player": player, "shape": move.shape, "rings": move.rings, "cells": game.cells(move)}],
            )
            if len(game.ended) > rounds and not game.finished:  # the tiles come off in two handfuls
                kept = self._lying.laid[: len(self._lying.laid) // 3]
                for left in (kept, []):
                    self._lying.clear()
                    for laid in left:
                        self._lying.lay(laid.tile, laid.cells)
                    yield player, (0, 0), []

    def outcome(self) -> Truth:
        return {"totals": self._game.totals(), "winners": self._game.winners()}


class _Rush:
    def __init__(self, rng: Random, props: Props, edition: Edition) -> None:
        self._rng, self._style, board = rng, beerush.Style.any(rng), edition.rush.board
        printed = {cell: rng.choice(sorted(self._style.tints)) for cell in board} if self._style.tints else {}
        self._game = RushGame(edition.rush, list(self._style.pens), rng, printed=printed)
        self.players, self.view = len(self._style.pens), View.any(rng, board, _SIZE)
        self._erased, self._seed = dict[Edge, str](), rng.random()

    def drawn_on(self, ground: Array) -> Array:
        def dice(part: object) -> Random:
            return Random(f"{self._seed}{part}")

        plan = beerush.inked(self._style, self._game.sheet, self._erased, self.view.px, dice)
        self.view.lay(canvas := ground.copy(), plan.rgba, plan.px)
        return canvas

    def visits(self) -> Iterator[tuple[int, Cell, list[Truth]]]:
        """A hand stays for all the strokes of one card, and for the signature."""
        game, before = self._game, deepcopy(self._game.sheet)
        for _ in range(_MOST_DECISIONS):
            if game.step is Step.OVER:
                return
            player, action = game.actor, beerush.choice(self._rng, game, eagerness=0.9)
            game.play(action)
            if isinstance(action, Draw | Erase):
                cell = next(each for each in action.edge if each in game.sheet.cells)
            now = game.sheet
            if game.strokes_left and game.step in (Step.DRAW, Step.ERASE):
                continue
            drawn = sorted(edge for edge, pen in now.strokes.items() if before.strokes.get(edge) != pen)
            erased, signed = (
                sorted(before.strokes.keys() - now.strokes.keys()),
                sorted(now.signed.keys() - before.signed),
            )
            if drawn or erased or signed:
                self._erased |= {edge: before.strokes[edge] for edge in erased}
                before, move = deepcopy(now), {"player": player, "drawn": drawn, "erased": erased, "signed": signed}
                yield player, signed[0] if signed else cell, [move]

    def outcome(self) -> Truth:
        game = self._game
        totals = [[*game.sheet.signed.values()].count(pen) for pen in game.pens]
        return {"totals": totals, "winners": [] if game.winner is None else [game.winner]}


_TABLES: dict[str, Callable[[Random, Props, Edition], _Table]] = {"beerush": _Rush, "radioactive-bees": _Bees}


class PrintedFilm:
    def __init__(self, rng: Random, game: str, props: Props, edition: Edition) -> None:
        self._table = _TABLES[game](rng, props, edition)
        view, self._known = (
            self._table.view,
            {"game": game, "players": self._table.players, "edition": edition.document},
        )
        self._ground = view.table(rng, props)
        self._light = np.exp(paint.clouds(rng, self._ground.shape, 3) * 0.08) * 0.85
        seats, unit = seats_round(rng, self._table.players), view.camera.radius * _HAND[game]
        self._footage = Footage(rng, self._still(), self._shots(), seats, unit)

    @property
    def truth(self) -> Truth:
        """Whole once `frames` has run out."""
        return self._known | self._table.outcome() | {"moves": self._footage.moves}

    def _still(self) -> Array:
        canvas = self._table.drawn_on(self._ground)
        paint.scale(canvas, self._light)
        return cv2.cvtColor(cv2.convertScaleAbs(canvas), cv2.COLOR_RGB2BGR)

    def _shots(self) -> Iterator[Shot]:
        for player, cell, moves in self._table.visits():
            yield Shot(player, complex(*self._table.view.centre(cell)), self._still(), moves)
        self._known |= self._table.outcome()

    def frames(self, every: int = 1) -> Iterator[Array]:
        return self._footage.frames(every)

    def save(self, path: Path) -> None:
        self._footage.save(path, self._known)


def grade_printed(truth: Truth, told: list[Event], events: list[Event]) -> Shares:
    """`told` are the moves as they stand in the end."""
    end, true, seen = events[-1], *([repr(_gist(move)) for move in moves] for moves in (truth["moves"], told))
    right = sum(block.size for block in SequenceMatcher(None, true, seen, autojunk=False).get_matching_blocks())
    result = (end["totals"], end["winners"]) == (truth["totals"], truth["winners"])
    return {
        "moves": (right, len(true)),
        "phantoms": (max(len(seen) - len(true), 0), len(true)),
        "false-alerts": (sum(bool(move["doubts"] or move["violations"]) for move in told), len(true)),
        "result": (result, 1),
        "sure": (end["sure"], 1),
        "wrong-while-sure": (end["sure"] and not (result and true == seen), 1),
    }


def _gist(move: Truth) -> object:
    """What must agree, however the board is turned. Nobody can tell who has only erased."""
    if "shape" in move:
        return move["player"], move["shape"], move["rings"], _reaches(move["cells"])
    if "drawn" not in move:  # a change that the follower could not explain
        return None
    drawn, signed = ([each[0] if "event" in move else each for each in move[name]] for name in ("drawn", "signed"))
    edges = ([_reaches(edge) for edge in edges] for edges in (drawn, move["erased"]))
    return move["player"] if drawn or signed else None, *map(sorted, edges), _reaches(signed)


def _reaches(cells: list[Cell]) -> list[int]:
    return sorted(q * q + q * r + r * r for q, r in cells)
