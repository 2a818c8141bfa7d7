"""Moves of Hive, typed in UHP notation or from a photo taken after each. They become entries as a camera's are."""

from collections import Counter
from dataclasses import dataclass, replace

from hivesight_rules.errors import BadRequestError, IllegalMoveError
from hivesight_rules.hive import game, notation, photos
from hivesight_rules.hive.pieces import EXPANSIONS, IN_BOX, insects_in
from hivesight_rules.hive.record import HiveReplay, PieceMoved, TakenBack, played, recoloured, rewritten
from hivesight_rules.hive.stories import label
from hivesight_rules.match.entries import Edit, Entry, Json, Labels, Shot, Start
from hivesight_rules.match.log import Log
from hivesight_rules.match.record import Played, Record, Replay, refusal
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import Move
from hivesight_rules.options import Options
from hivesight_rules.reading import Reading


@dataclass(frozen=True)
class HivePlay:
    """A move of Hive."""

    uhp: str  # such as "wA1 -bQ", where White is whoever started
    stands: bool = False  # keep it even if it is illegal, as the players did


class HiveRecord(Record):
    kinds = PieceMoved, TakenBack
    move_type = HivePlay
    editable = ("uhp",)

    def replay(self, setup: Setup, log: Log) -> Replay:
        return HiveReplay(setup, log)

    def describe(self, move: Move) -> str:
        return move.details["uhp"]

    def enter(self, match: Played, move: HivePlay) -> list[Entry]:
        play = played(match).play.copy({-(10**9) - n: "w" + insect for n, insect in enumerate(EXPANSIONS)})
        try:
            made = notation.read_move(play.game, move.uhp)
        except notation.NotationError as error:
            raise BadRequestError(str(error), reason="not-a-move") from None
        except game.IllegalMoveError as error:
            raise refusal(error.violation) from None
        if made is None:
            raise IllegalMoveError(
                "A pass needs no entry: a player with no legal move passes by the rules.", rule="must-move"
            )
        numbers = {name: piece for piece, name in play.names.items()}
        tile = numbers.get(made.piece, -photos.UNSEEN - match.version)
        new = (label(tile, recoloured(made.piece, played(match).swapped)),) * (made.piece not in numbers)
        entries = [PieceMoved(tile=tile, cell=made.end), Labels(tiles=new)]
        judged = next(each for each in reversed(match.after(entries).state.moves) if each.id == match.version)
        if judged.violations and not move.stands:
            raise refusal(judged.violations[0])
        return entries

    def from_photo(self, match: Played, reading: Reading, shot: Shot) -> list[Entry]:
        return photos.from_photo(match, reading, shot, {})

    def reread(self, match: Played, first: int, reading: Reading, shot: Shot) -> list[Entry]:
        """The match is cut short, and new pieces keep the numbers that later moves know them by."""
        earlier, log = Played(match.setup, match.until(first).log.entries[:first]), match.log
        own = (entry for number, entry in log.in_order if log.act_of(number) == first and isinstance(entry, PieceMoved))
        known = {entry.cell: entry.tile for entry in own if entry.tile not in played(earlier).play.names}
        opened = shot if earlier.state.table else replace(shot, player=int(played(match).swapped))
        opened = replace(opened, position=True) if isinstance(log[first], Start) else opened
        return photos.from_photo(earlier, reading, opened, known)

    def choices(self, match: Played) -> Json:
        """In the colours of the real pieces. A place that only an unknown piece could name is left out."""
        replay = played(match)
        game, moves = replay.play.game, []
        for move in () if match.state.finished else game.turn.moves():
            if notation.is_move(uhp := notation.write_move(game, move)):
                moves.append(move._asdict() | {"piece": recoloured(move.piece, replay.swapped), "uhp": uhp})
        down = Counter(name[1] for name in game.cells if name[0] == game.colour)
        hand = {
            recoloured(game.colour + insect, replay.swapped): left
            for insect in insects_in(game.variant.expansions)
            if (left := IN_BOX[insect] - down[insect]) > 0
        }
        return {"moves": moves, "hand": hand}

    def correct(self, match: Played, edit: Edit) -> list[Edit]:
        if edit.uhp is not None:
            return [rewritten(match, edit, edit.uhp)]
        return [replace(edit, reset=(*edit.reset, "tile", "piece", "cell")) if "uhp" in edit.reset else edit]


def record(options: Options) -> Record:
    return HiveRecord()
