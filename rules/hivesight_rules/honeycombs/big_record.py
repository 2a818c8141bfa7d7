"""The log of One Big Honeycomb, to its moves and totals.

A camera's `lay` is scored here, from its tiles' latest labels. A `turn`, typed or photographed, brings its own points.
"""

from dataclasses import replace
from typing import Self

from hivesight_rules.honeycombs.big import OUT_OF_TURN, BigGame, Placement, Turn, TurnOrder
from hivesight_rules.honeycombs.comb import TILES_IN_BOX, Power, Symbol, Tile
from hivesight_rules.honeycombs.kinds import Lay, Lift, Position, TurnTaken, violations_of
from hivesight_rules.honeycombs.seats import Credit, Play, credits, go_round
from hivesight_rules.match.entries import Entry, Json, Label, Labels, Start, doubts_of, either
from hivesight_rules.match.log import Log, Numbered
from hivesight_rules.match.record import Played, Replay, twin
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import Move, State
from hivesight_rules.match.stories import ORDER
from hivesight_rules.violation import Violation

_ENOUGH_TILES = 13  # with fewer, a symbol that is unclear will most likely become clear
_WHOSE = "The hand's seat was not clear, so this went by turn order. Another player could have laid this tile."
_WHO_LOST = "A turn left no tile, before or after the robber, so their order is a guess. It changes no total."
_LOST = Violation("mismatch", (), "This turn left no tile, as when one does not match and comes off.")


def power_of(name: str | None) -> Power | None:
    return Power(name) if name else None


def _tile(label: Label) -> Tile:
    return Tile(tuple(map(Symbol, label.edges)), power_of(label.power))


class BigReplay(Replay):
    """Three passes: what each tile earned, whom the camera saw lay it, and whose turn that was."""

    def __init__(self, setup: Setup, log: Log) -> None:
        self._setup, self._log, self._labels, entries = setup, log, log.labels(), log.since_start()
        self._lifted = {entry.tile for _, entry in entries if isinstance(entry, Lift)}
        self._lays = [entry for _, entry in entries if isinstance(entry, Lay)]
        self._first = [tile for _, entry in entries if isinstance(entry, Start) for tile in entry.tiles]
        self._table = {each.cell: [each.tile] for each in self._first if each.tile not in self._lifted}
        game = BigGame(2, {cell: _tile(self._labels[tile]) for cell, (tile,) in self._table.items()})
        self._down = len(game.comb) if self._first else 1  # tiles in the comb
        self._joined = len(self._first) > 1  # the first picture showed a game under way
        self._plays: dict[int, Play] = {}  # by move, the camera's
        self._taken_off: set[int] = set()  # those of them that spent nobody's turn
        scored = [self._lay(game, n, entry) if isinstance(entry, Lay) else self._told(n, entry) for n, entry in entries]
        self._credited, players = self._credits()
        named = (either(log.edit(move.id).player, move.player) for move in scored if move)
        self.order = TurnOrder(max([players, *(player + 1 for player in named)]), (setup.first,)).opened()
        self._moves, self._totals = list[Move](), [0] * self.order.players
        for (_, entry), move in zip(entries, scored, strict=True):
            self._take_turn(entry, move)

    def after(self, entries: list[Numbered]) -> Self | None:
        """Each tile that a camera sees tells on the labels and the seats of all the others."""
        later = twin(self)
        for number, entry in entries:
            newcomer = isinstance(entry, TurnTaken) and entry.player >= self.order.players
            if newcomer or isinstance(entry, Lay | Lift | Labels):
                return None
            later._take_turn(entry, later._told(number, entry))
        return later

    def _lay(self, game: BigGame, number: int, lay: Lay) -> Move:
        edit, lifted, label = self._log.edit(number), lay.tile in self._lifted, self._labels[lay.tile]
        power = None if edit.power == "none" else either(edit.power, label.power)
        label = self._labels[lay.tile] = replace(label, edges=either(edit.edges, label.edges), power=power)
        placement = game.trial(lay.cell, tile := _tile(label))
        if lifted and not placement.violations and self._was_passed_on(lay):
            placement = Placement(violations=(_LOST,))
        # Points from the referee settle that the move was sound, whatever was read on its tile.
        violations = () if edit.points else placement.violations
        taken_back = lifted and not placement.violations  # a mismatch has to come off, and is still a move
        gone = either(edit.struck, taken_back)
        told = self._log.evidence(number).player
        self._plays[number] = Play(tile.power, lay.bearing, told, bool(lay.glimpsed), lay.source)
        # A struck move earns nothing, but while its tile lies there it holds up the others, and their order.
        if gone and either(self._log.evidence(number).struck, taken_back):
            self._taken_off.add(number)
        elif not violations and not lifted:
            game.keep(lay.cell, tile)
            self._down += not gone
        if not lifted:
            self._table[lay.cell] = [lay.tile]
        checked = number in self._log.edits  # even a move that was saved as it stood
        unclear = None if checked else label.doubt
        doubts: tuple[str, ...] = (unclear,) if unclear and len(self._labels) >= _ENOUGH_TILES else ()
        doubts += () if checked else doubts_of(lay) or (ORDER,) * (not lay.in_order)
        details: Json = {"cell": lay.cell, "edges": list(label.edges), "power": label.power}
        details |= {"mended": True} if violations and lifted else {}
        points = either(edit.points, placement.points)
        return Move(number, lay.time or 0, 0, points, violations, doubts, bool(unclear), gone, details)

    def _was_passed_on(self, lay: Lay) -> bool:
        """Whether the turn went on to the next seat. Then the table took this tile for a mismatch."""
        three = self._lays[(at := self._lays.index(lay)) - 1 : at + 2] if lay is not self._lays[0] else []
        if len(three) < 3 or self._labels[three[2].tile].power in (Power.STEAL, Power.EXTRA):
            return False
        return go_round(None if each.glimpsed else each.bearing for each in three)

    def _told(self, number: int, entry: Entry) -> Move | None:
        """The move of an entry that was typed or photographed, if it is one."""
        edit = self._log.edit(number)
        if not isinstance(entry, TurnTaken):
            if isinstance(entry, Position) and not edit.struck:
                self._joined |= self._down == 1 < (entry.tiles or 0)
                self._down = entry.tiles or 0
            return None
        points, gone = either(edit.points, entry.points), bool(edit.struck)
        if not gone:  # a typed turn that earned nothing was a mismatch, and its tile came off
            self._down = (entry.tiles or 0) if entry.comb else self._down + (points > 0)
        faults = () if edit.points else violations_of(entry.faults)
        doubts = () if number in self._log.edits else doubts_of(entry)
        details = {"power": entry.power, "tiles": entry.tiles, "legal": entry.legal, "worth": points} | (
            {"at": entry.at} if entry.at else {}
        )
        return Move(number, entry.time or 0, entry.player, points, faults, doubts, False, gone, details)

    def _credits(self) -> tuple[dict[int, Credit], int]:
        """Corrections are laid over these afterwards, so that none changes who played another move."""
        kept, joined = {n: play for n, play in self._plays.items() if n not in self._taken_off}, len(self._first) > 1
        found, players = credits(list(kept.values()), self._setup.players, joined)
        credited = dict(zip(kept, found, strict=True))
        for number in self._taken_off:  # as it was credited when it was laid
            until = [play for n, play in self._plays.items() if n == number or (n < number and n in kept)]
            credited[number] = credits(until, players, joined)[0][-1]
        first = self._setup.first
        return {n: each._replace(player=(each.player + first) % players) for n, each in credited.items()}, players

    def _take_turn(self, entry: Entry, move: Move | None) -> None:
        if move is None:
            self.order = self.order.opened() if isinstance(entry, Position) else self.order
            return
        edit, credit = self._log.edit(move.id), self._credited.get(move.id)
        given, kind = credit[:2] if credit else (move.player, entry.turn if isinstance(entry, TurnTaken) else None)
        player = either(edit.player, given)
        if move.taken_back:
            self._moves.append(replace(move, player=player, points=0, violations=(), doubts=()))
            self.order = self.order if move.id in self._taken_off else self.order.opened()
            return
        # With no kind of turn, the order of turns tells it. A typed turn has no power to go by, and keeps its own.
        said = edit.turn or (None if player != given and (credit or entry.reading) else kind)
        loser = self.order.passed_over(player) if said == Turn.ORDINARY else None
        if loser is not None and isinstance(entry, TurnTaken) and entry.after_lost_turn:
            if move.id not in self._log.edits and any(
                each.details["power"] == Power.STEAL for each in self._moves[-1:]
            ):
                move = replace(move, doubts=(*move.doubts, _WHO_LOST))
            lost = {"power": None, "tiles": None, "legal": False, "worth": 0, "turn": Turn.ORDINARY, "mended": True}
            self._moves.append(Move(-move.id, move.time, loser, 0, (_LOST,), details=lost))
        turn, self.order = self.order.after(player, power_of(move.details["power"]), Turn(str(said)) if said else None)
        if player != given:  # the next move may await its correction too
            self.order = self.order.opened()
        late = (Violation("out-of-turn", (move.details["cell"],) if credit else (), OUT_OF_TURN),) * (turn is None)
        guessed = (_WHOSE,) * bool(credit and credit.guessed and move.id not in self._log.edits)
        details = {name: value for name, value in move.details.items() if not (late and name == "mended")}
        move = replace(move, player=player, violations=move.violations + late, doubts=move.doubts + guessed)
        self._moves.append(replace(move, details=details | {"turn": turn}))
        self._totals[player] += move.points

    def state(self) -> State:
        finished = self._down >= TILES_IN_BOX and any(not move.taken_back for move in self._moves)
        details = {"joined": self._joined}
        return State(self._totals, self._moves, finished, [], self._table, self._labels, details, self.order.dues[0])


def played(match: Played) -> BigReplay:
    assert isinstance(match.replay, BigReplay)
    return match.replay
