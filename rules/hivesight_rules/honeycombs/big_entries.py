"""Turns of One Big Honeycomb, typed or from a photo taken after each."""

from dataclasses import dataclass, replace

from hivesight_rules.errors import BadRequestError
from hivesight_rules.honeycombs import big_photos, big_record
from hivesight_rules.honeycombs.big import Turn
from hivesight_rules.honeycombs.comb import Power
from hivesight_rules.honeycombs.kinds import KINDS, Lay, TurnTaken
from hivesight_rules.match.entries import Edit, Entry, Json, Shot
from hivesight_rules.match.log import Log
from hivesight_rules.match.record import Played, Record, Replay
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import Move, State
from hivesight_rules.options import choice
from hivesight_rules.reading import Reading


@dataclass(frozen=True)
class BigTurn:
    """What one placement earned, in One Big Honeycomb."""

    points: int
    player: int | None = None  # by default whoever is due
    turn: Turn = Turn.ORDINARY


class BigRecord(Record):
    kinds = KINDS
    move_type = BigTurn
    editable = ("player", "points", "turn", "edges", "power")

    def replay(self, setup: Setup, log: Log) -> Replay:
        return big_record.BigReplay(setup, log)

    def photo_options(self, setup: Setup) -> Json:
        return {"mode": setup.options.mode, "house_rules": setup.options.house_rules}

    def enter(self, match: Played, move: BigTurn) -> list[Entry]:
        order = big_record.played(match).order
        usual = order.last if move.turn is Turn.BONUS and order.last is not None else order.dues[0]
        player = usual if move.player is None else move.player
        return [TurnTaken(player=player, points=move.points, turn=move.turn, legal=True)]

    def from_photo(self, match: Played, reading: Reading, shot: Shot) -> list[Entry]:
        return big_photos.from_photo(match, reading, shot)

    def reread(self, match: Played, first: int, reading: Reading, shot: Shot) -> list[Entry]:
        own = [entry for number, entry in match.log.in_order if match.log.act_of(number) == first and entry.reading]
        if any(entry.rivals for entry in own):
            return [each for each in big_photos.from_photo(match.until(first), reading, shot) if each.kind != "reread"]
        return big_photos.again(own, reading)

    def gist(self, state: State) -> object:
        return state.due, *((move.player, move.points) for move in state.standing)

    def describe(self, move: Move) -> str:
        place = "{},{}".format(*move.details["cell"]) if "cell" in move.details else None
        return " ".join(filter(None, [move.details.get("turn"), move.details["power"], place]))

    def board(self, match: Played) -> list[Json]:
        comb = big_photos.last_photo(match).comb
        photographed = [{"cell": cell, "height": 1, **vars(tile)} for cell, tile in comb.items()]
        return super().board(match) or photographed

    def correct(self, match: Played, edit: Edit) -> list[Edit]:
        if (edit.edges or edit.power) and not isinstance(match.log[edit.move], Lay):
            raise BadRequestError("Only a camera's move has symbols to change. Correct the photo, or the points.")
        turn = None if edit.turn is None else choice(edit.turn, Turn, "kind of turn")
        return [replace(edit, turn=turn, power=edit.power and choice(edit.power, (*Power, "none"), "power"))]
