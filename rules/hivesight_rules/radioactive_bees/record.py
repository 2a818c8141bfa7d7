"""The log of Radioactive Bees, to its moves, rounds and points. It remembers the layers that no photo shows."""

from dataclasses import replace

from hivesight_rules.hexgrid import Cell
from hivesight_rules.match.log import Entry, edits_in, in_order
from hivesight_rules.match.setup import Setup, colours_in
from hivesight_rules.match.state import Move, State, cell_of, doubts_of
from hivesight_rules.radioactive_bees.game import BeesGame, Placing
from hivesight_rules.radioactive_bees.layers import Tile
from hivesight_rules.violation import Violation
from hivesight_rules.wording import counted

_OUT_OF_TURN = "It was another player's turn, and they had a tile that fits."
_ENDED_EARLY = "The board was cleared while a player could still lay a tile."
_NO_SUCH_RINGS = "A bee shows more or fewer rings than any of its player's tiles has earned."


class Replay:
    def __init__(self, setup: Setup, log: list[Entry]) -> None:
        edits, ordered = edits_in(log), in_order(log)
        lifted = {entry["move"] for _, entry in ordered if entry["kind"] == "lift"}
        entries = {number: entry for number, entry in ordered if entry["kind"] in ("tile", "rings")}
        gone = {number for number in entries if edits[number].get("struck", number in lifted)}
        self.colours = colours_in(setup, (entry for number, entry in entries.items() if number not in gone))
        players = setup.players or max([2, *(player + 1 for player in self.colours)])
        self.game, self.moves = BeesGame(setup.options.edition.bees, players), list[Move]()
        self.game.due, self.extra = setup.first, [0] * players  # points that a referee has put on moves
        self._anyone = True  # may be next
        for number, entry in entries.items():
            move = self._move(number, entry, edits[number], number in gone)
            self.moves.append(replace(move, details=move.details | {"text": _in_words(move.details)}))

    def _move(self, number: int, entry: Entry, edit: Entry, gone: bool) -> Move:
        game, now, rounds = self.game, entry | edit, len(self.game.ended)
        player = game.due if now.get("player") is None else min(now["player"], game.players - 1)
        move, placing = Move(number, entry.get("time", 0), player), None
        if entry["kind"] == "tile":
            placing = Placing(now["shape"], now["rings"], cell_of(now["cell"]), now["turn"])
            move = replace(move, details=placing._asdict() | {"cells": game.cells(placing)})
        if gone:
            self._anyone |= "struck" in edit
            return replace(move, taken_back=True)
        move = self._tile(move, placing) if placing else self._rings(move, entry)
        ended = {"round_end": self.round_end()} if len(game.ended) > rounds else {}
        self._anyone = bool(ended) or "player" in edit
        self.extra[player] += (points := edit.get("points") or 0)
        return replace(move, points=points, doubts=() if edit else doubts_of(entry), details=move.details | ended)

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


def _in_words(details: Entry) -> str:
    parts = ["{} on {},{}".format(details["shape"], *details["cell"])] if "shape" in details else []
    parts += [
        f"covers a bee, for {each['points']} to player {each['player'] + 1}" for each in details.get("covered", ())
    ]
    parts += [f"player {player + 1} passes" for player in details.get("passes", ())]
    if end := details.get("round_end"):
        parts.append(f"round {end['round']} is over, with a ring for {counted(len(end['bees']), 'bee')}")
    return "; ".join(parts) or "the round ends"


def replay(setup: Setup, log: list[Entry]) -> State:
    played = Replay(setup, log)
    game = played.game
    totals = [points + extra for points, extra in zip(game.totals(), played.extra, strict=True)]
    colours = [played.colours.get(player) for player in range(game.players)]
    details = {"colours": colours, "rounds": [vars(each) for each in game.rounds]}
    return State(totals, played.moves, game.finished, details=details, due=game.due)
