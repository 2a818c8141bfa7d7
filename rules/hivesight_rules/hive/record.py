"""The log of a game of Hive, to its moves in UHP notation and its result.

The log names physical pieces by number. What each one is, and so its name in UHP, comes from its latest label.
"""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

from hivesight_rules.errors import BadRequestError
from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive import notation, sightings, turn
from hivesight_rules.hive.game import BOXED, REPETITIONS, TOURNAMENT, HiveGame, IllegalMoveError, Variant
from hivesight_rules.hive.pieces import EXPANSIONS, IN_BOX, QUEEN_DUE_BY, UNKNOWN, rival
from hivesight_rules.hive.position import Status
from hivesight_rules.match.entries import Edit, Entry, Label, Labels, Placed, Sighting, Start, either
from hivesight_rules.match.log import Log, Numbered
from hivesight_rules.match.record import Played, Replay, twin
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import Move, State
from hivesight_rules.violation import Violation

_WINNERS = {Status.WHITE_WINS: [0], Status.BLACK_WINS: [1], Status.DRAW: [0, 1], Status.IN_PROGRESS: []}


@dataclass(frozen=True, kw_only=True)
class PieceMoved(Entry):
    """A piece was placed or moved."""

    kind = "play"
    tile: int
    cell: Cell


@dataclass(frozen=True, kw_only=True)
class TakenBack(Entry):
    """A picture showed that the players have put a move back."""

    kind, references = "undo", ("move",)
    move: int


class Play:
    """A game that takes any move, legal or not. `kinds` are in UHP's colours, where White is whoever started."""

    def __init__(self, kinds: dict[int, str], variant: Variant = BOXED) -> None:
        self.kinds, self._variant = kinds, variant
        insects = {*variant.expansions, *(kind[1] for kind in kinds.values())}
        self.game = HiveGame(Variant("".join(e for e in EXPANSIONS if e in insects), variant.queen_may_open))
        self.names: dict[int, str] = {}
        self.table: dict[Cell, list[int]] = {}
        self.over = False  # only a legal move ends the game, so that a misreading cannot stop it
        self._stood = Counter[object]()  # how often each position has

    def copy(self, more_kinds: dict[int, str]) -> "Play":
        other = Play(self.kinds | more_kinds, self._variant)
        other.names, other.table, other.over, other._stood = dict(self.names), self.table, self.over, self._stood.copy()
        game = other.game
        game.variant = replace(game.variant, repetition_draws=self.game.variant.repetition_draws)
        game.stacks = {cell: list(stack) for cell, stack in self.game.stacks.items()}
        game.cells, game.history = dict(self.game.cells), list(self.game.history)
        return other

    def push(self, move: turn.Move | None) -> None:
        """The game goes back through its history to find a repetition, so it is asked to only where there is one."""
        self.game.push(move)
        if self._variant.repetition_draws:
            stacks = frozenset((cell, *(name[:2] for name in stack)) for cell, stack in self.game.stacks.items())
            self._stood[position := (self.game.colour, stacks)] += 1
            self.game.variant = replace(self.game.variant, repetition_draws=self._stood[position] >= REPETITIONS)

    def name(self, piece: int) -> str:
        if piece in self.names:
            return self.names[piece]
        kind = self.kinds.get(piece, UNKNOWN)
        number = 1 + sum(name[:2] == kind for name in self.names.values())
        return kind if number == 1 and IN_BOX.get(kind[1]) == 1 else f"{kind}{number}"

    def move(self, piece: int, end: Cell) -> turn.Move:
        return turn.Move(name := self.name(piece), self.game.cells.get(name), end)

    def make(self, piece: int, end: Cell) -> None:
        move = self.move(piece, end)
        self.names[piece] = move.piece
        self.push(move)
        self.table = {cell: left for cell, stack in self.table.items() if (left := [p for p in stack if p != piece])}
        self.table[end] = [*self.table.get(end, ()), piece]

    def join(self, tiles: list[Placed], due: str) -> None:
        for tile in tiles:
            self.make(tile.tile, tile.cell)
        turns = min(sum(name[0] == colour for name in self.names.values()) for colour in "wb")
        self.game.history = [None] * (2 * turns + (due == "b"))
        if turns >= QUEEN_DUE_BY - 1:  # a queen that is due and not in view lies under a stack
            hiding = [stack[0] for stack in self.table.values() if stack[0] not in self.kinds]
            missing = [queen for queen in ("wQ", "bQ") if queen not in self.kinds.values()]
            for queen, piece in zip(missing, hiding, strict=False):
                self.game.cells[queen] = self.game.cells[self.names[piece]]

    def objection(self, move: turn.Move) -> Violation | None:
        if move.piece[1] not in IN_BOX:
            return None
        if not self.over and self.game.status is not Status.IN_PROGRESS:
            return self.game.turn.objection(move)
        return self.game.objection(move if self.table else move._replace(end=(0, 0)))


def variant_of(setup: Setup) -> Variant:
    return TOURNAMENT if setup.tournament_rules else Variant(setup.expansions)


def recoloured(kind: str, swapped: bool) -> str:
    """Between UHP's colours and those of the real pieces."""
    return rival(kind[0]) + kind[1] if swapped and kind != UNKNOWN else kind[:2]


def white_player(setup: Setup, swapped: bool) -> int:
    """Player 0 is UHP's White, unless the match says who has which pieces, or who started."""
    return int((setup.colours[0][0] == "b") != swapped if setup.colours else setup.first == 1)


def _sightings(entries: list[Labels], log: Log) -> list[list[Sighting]]:
    """By photo, of the pieces that no person has typed, and no camera has clearly seen. A correction is one too."""
    told = {label.tile: label.doubt for entry in entries if entry.by != "photo" for label in entry.tiles}
    insects = {edit.tile: edit.piece[1] for edit in log.edits.values() if edit.piece}

    def corrected(seen: Sighting) -> Sighting:
        return (
            Sighting(seen.tile, (seen.kinds[0][0] + insects[seen.tile],), "corrected") if seen.tile in insects else seen
        )

    photos = ([corrected(each) for each in entry.seen or () if told.get(each.tile, True)] for entry in entries)
    return list(filter(None, photos))


class HiveReplay(Replay):
    """Of the entries before number `until`, or of all."""

    def __init__(self, setup: Setup, log: Log, until: int | None = None) -> None:
        entries, self._log = log.since_start(), log
        first = [tile for _, entry in entries if isinstance(entry, Start) for tile in entry.tiles]
        self._undone = {entry.move for _, entry in entries if isinstance(entry, TakenBack)}
        plays = [(number, entry) for number, entry in entries if isinstance(entry, PieceMoved)]
        self.course, self._joined = [(each.tile, each.cell) for each in first], bool(first)
        self._read, self._kept = list[Labels](), list(self.course)  # all labels, and all moves that stand
        self._labels = self._named(entries)
        # Whether the black pieces are UHP's White goes by the first move that was made, even if it is struck out.
        opener = next((e for n, e in plays if n not in self._undone and not log.evidence(n).struck), None)
        self.swapped = not first and opener is not None and self._labels[opener.tile].piece[0] == "b"
        kinds = {tile: recoloured(label.piece, self.swapped) for tile, label in self._labels.items()}
        kinds |= {edit.tile: edit.piece for edit in log.edits.values() if edit.piece and edit.tile is not None}
        self.play, self._white = Play(kinds, variant_of(setup)), white_player(setup, self.swapped)
        self._moves, self._written = list[Move](), list[str]()
        self._clean = not first  # it makes a legal game string
        self._gap = False  # the last move was struck out
        if first:
            self.play.join(first, next((kinds.get(tile, "w")[0] for tile, _ in self._kept[len(first) :]), "w"))
            photographed = entries[0][1].by is not None  # and so it may show how the game ended
            self.play.over = photographed and self.play.game.status is not Status.IN_PROGRESS
        for number, entry in plays:
            if number == until:
                break
            self._move(number, entry)

    def _named(self, entries: list[Numbered]) -> dict[int, Label]:
        """Takes these in, and gives every label. Where there are photos, each move tells on what the pieces are."""
        self._read += [entry for _, entry in entries if isinstance(entry, Labels)]
        kept = ((self._log.edit(n), e) for n, e in entries if isinstance(e, PieceMoved) and not self._is_gone(n))
        self._kept += [(either(edit.tile, entry.tile), either(edit.cell, entry.cell)) for edit, entry in kept]
        labels, self.photos = (
            {each.tile: each for e in self._read for each in e.tiles},
            _sightings(self._read, self._log),
        )
        return sightings.photographed(labels, self.photos, self._kept, self._joined) if self.photos else labels

    def after(self, entries: list[Numbered]) -> Self | None:
        if not self._written or any(isinstance(entry, TakenBack) for _, entry in entries):
            return None  # the first move tells who has which colour
        later = twin(self)
        later._labels = later._named(entries)
        labels = {tile: label for tile, label in later._labels.items() if label != self._labels.get(tile)}
        later.play = self.play.copy({tile: recoloured(label.piece, self.swapped) for tile, label in labels.items()})
        renamed = any(tile in self.play.kinds or tile in self.play.names for tile in labels)
        if renamed or later.play.game.variant != self.play.game.variant:  # a new insect may undo a forced pass
            return None
        for number, entry in entries:
            if isinstance(entry, PieceMoved):
                later._move(number, entry)
        return later

    def _is_gone(self, number: int) -> bool:
        return either(self._log.edit(number).struck, number in self._undone)

    def _add(self, move: Move) -> None:
        self._moves.append(replace(move, player=move.player ^ self._white))
        self._written += [] if move.taken_back else [move.details["uhp"]]
        self._clean &= not move.violations

    def _move(self, number: int, entry: PieceMoved) -> None:
        play, game, edit, time = self.play, self.play.game, self._log.edit(number), entry.time or 0
        piece, end, gone = either(edit.tile, entry.tile), either(edit.cell, entry.cell), self._is_gone(number)
        move, player = play.move(piece, end), "wb".index(game.colour)
        objection = None if gone else play.objection(move)
        details = {"uhp": notation.write_move(game, move), "tile": piece, "start": move.start, "cell": end}
        # A piece that an edit has left under another cannot be moved at all.
        if not gone and (move.start is None or play.table[move.start][-1] == piece):
            if objection and objection.rule == "out-of-turn":
                player, self._clean = 1 - player, False
                play.push(None)
                objection = play.objection(move) if self._gap else objection
            open_before = game.status is Status.IN_PROGRESS
            play.make(piece, end)
            self.course.append((piece, end))
            play.over |= open_before and not objection and game.status is not Status.IN_PROGRESS
        self._gap = bool(edit.struck) or (self._gap and gone)
        checked = gone or number in self._log.edits  # even a move that was saved as it stood
        label = None if checked or move.start else self._labels.get(piece)
        unclear, unsure = label.doubt if label else None, None if checked else entry.doubt
        violations, doubts = (objection,) if objection else (), tuple(filter(None, (unclear, unsure)))
        self._add(Move(number, time, player, 0, violations, doubts, bool(unclear), gone, details))
        if not gone and game.must_pass():
            self._add(Move(-number, time, "wb".index(game.colour), details={"uhp": "pass"}))
            play.push(None)

    def state(self) -> State:
        play, white = self.play, self._white
        status = play.game.status if play.over else Status.IN_PROGRESS
        details = {
            "joined": self._joined,
            "swapped": self.swapped,
            "uhp": ";".join([notation.write_heading(play.game), *self._written]) if self._clean else None,
            "status": status.value,
            "colours": ["black", "white"] if white != self.swapped else ["white", "black"],  # of each player's pieces
        }
        winners, due = sorted(player ^ white for player in _WINNERS[status]), "wb".index(play.game.colour) ^ white
        names = {tile: play.name(tile) for tile in self._labels}
        return State([0, 0], self._moves, play.over, winners, play.table, self._labels, details, due, names=names)


def played(match: Played, until: int | None = None) -> HiveReplay:
    replay = match.replay if until is None else HiveReplay(match.setup, match.log, until)
    assert isinstance(replay, HiveReplay)
    return replay


def rewritten(match: Played, edit: Edit, text: str) -> Edit:
    """The edit that makes a move the one written in UHP."""
    play, entry = played(match, until=edit.move).play, match.log[edit.move]
    assert isinstance(entry, PieceMoved)
    try:
        move = notation.read_move(play.game, text)
    except (notation.NotationError, IllegalMoveError) as error:
        raise BadRequestError(str(error)) from None
    if move is None:
        return replace(edit, struck=True)
    edit = replace(edit, cell=move.end, struck=bool(edit.struck))
    numbers = {name: piece for piece, name in play.names.items()}
    if move.piece in numbers:
        return replace(edit, tile=numbers[move.piece], reset=(*edit.reset, "piece"))
    # A placement of another kind is the same physical piece, misread. Otherwise it is one that was never seen.
    return replace(edit, tile=-edit.move if entry.tile in play.names else entry.tile, piece=move.piece[:2])
