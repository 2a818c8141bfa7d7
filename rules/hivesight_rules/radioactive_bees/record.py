"""The log of Radioactive Bees, to its moves, rounds and points. It remembers the layers that no photo shows."""

from dataclasses import replace

from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.log import Entry, edits_in, in_order
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import Move, State, cell_of, doubts_of
from hivesight_rules.radioactive_bees.game import BeesGame, Placing
from hivesight_rules.radioactive_bees.layers import Tile
from hivesight_rules.violation import Violation

_OUT_OF_TURN = "It was another player's turn, and they had a tile that fits."
_ENDED_EARLY = "The board was cleared while a player could still lay a tile."
_NO_SUCH_RINGS = "A bee shows more or fewer rings than any of its player's tiles has earned."


class Replay:
    def __init__(self, setup: Setup, log: list[Entry]) -> None:
        edits, ordered = edits_in(log), in_order(log)
        lifted = {entry["move"] for number, entry in ordered if entry["kind"] == "lift"}
        entries = [
            (n, entry | edits[n] | {"kind": entry["kind"]})
            for n, entry in ordered
            if entry["kind"] in ("tile", "rings")
        ]
        standing = [entry for number, entry in entries if not entry.get("struck", number in lifted)]
        self.colours = dict(enumerate(setup.colours))
        for entry in standing:
            self.colours = dict(entry.get("colours", ())) | self.colours
        players = setup.players or max([2, *(player + 1 for player in self.colours)])
        self.game, self.moves = BeesGame(setup.options.edition.bees, players), list[Move]()
        self.game.due, self.extra = setup.first, [0] * players  # points that a referee has put on moves
        self._anyone = True  # may be next
        for number, entry in entries:
            player = self.game.due if entry.get("player") is None else min(entry["player"], players - 1)
            move = Move(number, entry.get("time", 0), player, doubts=doubts_of(entry))
            if entry["kind"] == "tile":
                placing = Placing(entry["shape"], entry["rings"], cell_of(entry["cell"]), entry["turn"])
                move = replace(move, details=placing._asdict() | {"cells": self.game.cells(placing)})
            if entry.get("struck", number in lifted):
                self.moves.append(replace(move, doubts=(), taken_back=True))
                self._anyone |= "struck" in entry
                continue
            rounds = len(self.game.ended)
            move = self._tile(move, placing) if entry["kind"] == "tile" else self._rings(move, entry)
            self._anyone = len(self.game.ended) > rounds or "player" in edits[number]
            if len(self.game.ended) > rounds:
                move = replace(move, details=move.details | {"round_end": self.round_end()})
            self.extra[player] += (points := entry.get("points") or 0)
            self.moves.append(replace(move, points=points, doubts=() if edits[number] else move.doubts))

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

    def _rings(self, move: Move, entry: Entry) -> Move:
        """A round's end that was not played out here: a photo gives its bees, or else the board was seen cleared."""
        game = self.game
        if game.finished:
            return replace(move, violations=(Violation("game-over", (), "The game is over."),))
        if entry["bees"] is None:
            game.end_round(game.layers.bees())
            return replace(move, violations=(Violation("ended-early", (), _ENDED_EARLY),))
        bees, wrong = dict[Cell, Tile](), list[Cell]()
        for bee in entry["bees"]:
            free = [tile for tile in game.tiles if tile.player == bee["player"] and tile not in bees.values()]
            tile = min(free, key=lambda t: (abs(t.rings - bee["rings"]), t.shape != bee["shape"]), default=None)
            bees |= {cell_of(bee["cell"]): tile} if tile else {}
            wrong += [cell_of(bee["cell"])] * (tile is None or tile.rings != bee["rings"])
        game.layers.clear()
        game.end_round(bees)
        return replace(move, violations=(Violation("no-such-rings", tuple(wrong), _NO_SUCH_RINGS),) * bool(wrong))

    def round_end(self) -> Entry:
        """Which bees gained a ring when the last round ended, and how many each then had."""
        bees = self.game.ended[-1].bees
        gained = [{"cell": cell, "player": tile.player, "rings": tile.rings} for cell, tile in bees.items()]
        return {"round": len(self.game.ended), "bees": gained}


def replay(setup: Setup, log: list[Entry]) -> State:
    played = Replay(setup, log)
    game = played.game
    totals = [points + extra for points, extra in zip(game.totals(), played.extra, strict=True)]
    colours = [played.colours.get(player) for player in range(game.players)]
    details = {"colours": colours, "rounds": [vars(each) for each in game.rounds]}
    return State(totals, played.moves, game.finished, details=details, due=game.due)
