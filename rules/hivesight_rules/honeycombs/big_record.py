"""The log of One Big Honeycomb, to its moves and totals.

A camera's `lay` is scored here, from its tiles' latest labels. A `turn`, typed or photographed, brings its own points.
"""

from dataclasses import replace

from hivesight_rules.honeycombs.big import OUT_OF_TURN, BigGame, Turn, TurnOrder
from hivesight_rules.honeycombs.comb import TILES_IN_BOX, Power, Symbol, Tile
from hivesight_rules.honeycombs.seats import Credit, Play, credits
from hivesight_rules.match.log import Entry, edits_in, unmarked_edits
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import Move, State, cell_of, doubts_of, labels_in, since_start
from hivesight_rules.violation import Violation

_ENOUGH_TILES = 13  # with fewer, a symbol that is unclear will most likely become clear
_ORDER = "Several tiles came while no hand was seen, so their order is a guess."
_WHOSE = "The hand's seat was not seen, so this went by turn order. Another player could have laid this tile."


def _power(name: str | None) -> Power | None:
    return Power(name) if name else None


def _tile(label: Entry) -> Tile:
    return Tile(tuple(map(Symbol, label["edges"])), _power(label["power"]))


class _Replay:
    """Three passes: what each tile earned, whom the camera saw lay it, and whose turn that was."""

    def __init__(self, setup: Setup, log: list[Entry]) -> None:
        self.setup, self.entries, self.labels = setup, since_start(log), labels_in(log)
        self.edits, self.evidence = edits_in(log), unmarked_edits(log)
        self.lifted = {entry["tile"] for _, entry in self.entries if entry["kind"] == "lift"}
        self.first = [tile for _, entry in self.entries if entry["kind"] == "start" for tile in entry["tiles"]]
        lying = (tile for tile in self.first if tile["tile"] not in self.lifted)
        self.game = BigGame(2, {cell_of(tile["cell"]): _tile(self.labels[tile["tile"]]) for tile in lying})
        self.down = len(self.game.comb) if self.first else 1  # tiles in the comb
        self.moves: dict[int, Move] = {}
        self.plays: dict[int, Play] = {}  # by move, the camera's
        self.taken_off: set[int] = set()  # those of them that spent nobody's turn

    def lay(self, number: int, lay: Entry) -> None:
        edit, cell, lifted = self.edits[number], cell_of(lay["cell"]), lay["tile"] in self.lifted
        label = self.labels[lay["tile"]] = self.labels[lay["tile"]] | {
            k: edit[k] for k in ("edges", "power") if k in edit
        }
        placement = self.game.trial(cell, tile := _tile(label))
        # Points from the referee settle that the tile belongs in the comb, whatever was read on it.
        violations = () if edit.get("points") else placement.violations
        gone = edit.get("struck", lifted and not violations)
        self.plays[number] = Play(tile.power, lay["bearing"], self.evidence[number].get("player"))
        # A struck move earns nothing, but while its tile lies there it holds up the others, and their order.
        if gone and self.evidence[number].get("struck", lifted and not violations):
            self.taken_off.add(number)
        elif not violations and not lifted:
            self.game.keep(cell, tile)
            self.down += not gone
        unclear = label["doubt"] and not edit.keys() & {"edges", "points"}
        doubts = (label["doubt"],) * bool(unclear and len(self.labels) >= _ENOUGH_TILES)
        doubts += (_ORDER,) * (not lay.get("in_order", True) and "player" not in edit)
        points = placement.points if edit.get("points") is None else edit["points"]
        details = {"cell": cell, "edges": label["edges"], "power": label["power"]}
        details |= {"mended": True} if violations and lifted else {}
        self.moves[number] = Move(number, lay["time"], 0, points, violations, doubts, bool(unclear), gone, details)

    def turn(self, number: int, entry: Entry) -> None:
        edit = self.edits[number]
        points, gone = entry["points"] if edit.get("points") is None else edit["points"], edit.get("struck", False)
        faults = (
            () if edit.get("points") else tuple(Violation(rule, (), text) for rule, text in entry.get("faults", ()))
        )
        doubts = () if edit else doubts_of(entry)
        details = {"power": entry.get("power"), "tiles": entry.get("tiles"), "legal": entry["legal"], "worth": points}
        self.moves[number] = Move(
            number, entry.get("time", 0), entry["player"], points, faults, doubts, False, gone, details
        )
        if not gone:  # a typed turn that earned nothing was a mismatch, and its tile came off
            self.down = entry["tiles"] if entry.get("comb") else self.down + (points > 0)

    def credits(self) -> tuple[dict[int, Credit], int]:
        """Corrections are laid over these afterwards, so that none changes who played another move."""
        kept, joined = {n: play for n, play in self.plays.items() if n not in self.taken_off}, len(self.first) > 1
        found, players = credits(list(kept.values()), self.setup.players, joined)
        credited = dict(zip(kept, found, strict=True))
        for number in self.taken_off:  # as it was credited when it was laid
            until = [play for n, play in self.plays.items() if n == number or (n < number and n in kept)]
            credited[number] = credits(until, players, joined)[0][-1]
        return {
            n: each._replace(player=(each.player + self.setup.first) % players) for n, each in credited.items()
        }, players

    def _player_and_turn(self, number: int, entry: Entry, credit: Credit | None) -> tuple[int, Turn | None]:
        """The kind of turn is None where it is left to the order of turns."""
        edit = self.edits[number]
        given, kind = (credit.player, credit.turn) if credit else (entry["player"], entry.get("turn"))
        player: int = ({"player": given} | edit)["player"]
        if player != given and (credit or "reading" in entry):  # a typed turn has no power to go by
            kind = None
        return player, Turn(kind) if (kind := edit.get("turn", kind)) else None

    def turns(self) -> tuple[list[Move], TurnOrder]:
        credited, players = self.credits()
        named = (self.edits[number].get("player", move.player) for number, move in self.moves.items())
        order, moves = TurnOrder(players := max([players, *(player + 1 for player in named)]), (self.setup.first,)), []
        order = order.opened()
        for number, entry in self.entries:
            if (move := self.moves.get(number)) is None:
                order = order.opened() if entry["kind"] == "position" else order
                continue
            player, said = self._player_and_turn(number, entry, credit := credited.get(number))
            if move.taken_back:
                moves.append(replace(move, player=player, points=0, violations=(), doubts=()))
                order = order if number in self.taken_off else order.opened()
                continue
            turn, order = order.after(player, _power(move.details["power"]), said)
            if player != (credit.player if credit else entry["player"]):  # the next move may await its correction too
                order = order.opened()
            cells = (move.details["cell"],) if credit else ()
            late = (Violation("out-of-turn", cells, OUT_OF_TURN),) * (turn is None)
            guessed = (_WHOSE,) * bool(credit and credit.guessed and "player" not in self.edits[number])
            move = replace(move, violations=move.violations + late, doubts=move.doubts + guessed)
            details = {name: value for name, value in move.details.items() if not (late and name == "mended")}
            moves.append(replace(move, player=player, details=details | {"turn": turn}))
        return moves, order


def played(setup: Setup, log: list[Entry]) -> tuple[State, TurnOrder, int]:
    """The state, who may lay next, and how many tiles are down."""
    record = _Replay(setup, log)
    for number, entry in record.entries:
        if entry["kind"] == "lay":
            record.lay(number, entry)
        elif entry["kind"] == "turn":
            record.turn(number, entry)
        elif entry["kind"] == "position" and not record.edits[number].get("struck"):
            record.down = entry["tiles"]
    moves, order = record.turns()
    totals = [sum(move.points for move in moves if move.player == player) for player in range(order.players)]
    laid = (*record.first, *(entry for _, entry in record.entries if entry["kind"] == "lay"))
    table = {cell_of(tile["cell"]): [tile["tile"]] for tile in laid if tile["tile"] not in record.lifted}
    finished = record.down >= TILES_IN_BOX and any(not move.taken_back for move in moves)
    details = {"joined": len(record.first) > 1}
    return State(totals, moves, finished, [], table, record.labels, details, order.dues[0]), order, record.down


def replay(setup: Setup, log: list[Entry]) -> State:
    return played(setup, log)[0]
