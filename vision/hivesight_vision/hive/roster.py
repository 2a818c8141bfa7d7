"""What each physical Hive piece looks like and how it has been played, and so what it is."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive.pieces import QUEEN_DUE_BY, describe
from hivesight_rules.match.entries import Entry, Label
from hivesight_rules.match.log import relabelling
from hivesight_rules.match.state import Move, State
from hivesight_vision.arrays import Array
from hivesight_vision.chances import lead
from hivesight_vision.hive import pieces
from hivesight_vision.hive.drawings import Drawings
from hivesight_vision.hive.faces import PieceFaces
from hivesight_vision.tiles.grouping import unit
from hivesight_vision.video.layout import Located

_SAME_PIECE, _OTHER_PIECE = 0.93, 0.7  # cosines between two looks
# Nats against an insect for each rule that its pieces would have broken. One clear look is worth more than one
# slip, so a wrong move stays wrong, and a name that overrules such a look is never free of doubt.
_SLIP, _MOST_SLIPS, _CLEAR_LOOK = 3.5, 3, 4.5
_CLEAR = 2.2  # nats of a lead that leaves no doubt
_UNCLEAR = "This piece is hard to read. It was taken for the {}."


@dataclass
class _Evidence:
    """Sums over every clear look at one piece."""

    looks: Array
    embedding: Array
    count: int = 1


def _may_be_queens(moves: list[Move], player: int) -> list[int]:
    """Of a player's pieces, once the queen must be among them: by the fourth turn, and before any moves."""
    own = [move.details for move in moves if move.player == player and move.id > 0][:QUEEN_DUE_BY]
    placed = next((at for at, move in enumerate(own) if move["start"]), QUEEN_DUE_BY)
    return [move["tile"] for move in own[:placed]] if placed <= len(own) else []


class Roster:
    def __init__(self) -> None:
        self._evidence: dict[int, _Evidence] = {}
        self._movers = defaultdict[int, list[str]](list)  # for each move of each piece, the insects that can move so

    def moved(self, piece: int, able: str) -> None:
        self._movers[piece].append(able)

    def likeness(self, piece: int, state: State, faces: PieceFaces) -> Array:
        """How much each tile looks like the piece, from 0 to 1. After a restart, only its kind is known."""
        if piece in self._evidence:
            cosines = faces.embeddings @ unit(self._evidence[piece].embedding)
            return ((cosines - _OTHER_PIECE) / (_SAME_PIECE - _OTHER_PIECE)).clip(0, 1)
        if piece in state.labels:
            return (1.2 + faces.looks[:, pieces.kinds().index(state.labels[piece].piece)] / 5).clip(0, 1)
        return np.full(len(faces.tiles), 0.9)

    def gather(self, tops: dict[Cell, int], located: Located, faces: PieceFaces, blurred: set[Cell]) -> None:
        for cell, piece in tops.items():
            if (row := located.rows.get(cell)) is not None and (cell not in blurred or piece not in self._evidence):
                old = self._evidence.get(piece, _Evidence(np.zeros(1), np.zeros(1), 0))
                self._evidence[piece] = _Evidence(
                    old.looks + faces.looks[row], old.embedding + faces.embeddings[row], old.count + 1
                )

    def labels(self, in_hive: set[int], known: dict[int, Label], moves: list[Move]) -> list[Entry]:
        """For the pieces that now read otherwise than the log has them. `moves` are those of a game seen whole."""
        numbers, kinds = [piece for piece in self._evidence if piece in in_hive], np.reshape(pieces.kinds(), (2, -1))
        if not numbers:
            return []
        every = [self._evidence[piece] for piece in numbers]
        seen = Drawings(np.array([each.looks / each.count for each in every]), np.array([e.embedding for e in every]))
        unable = [[sum(each not in able for able in self._movers[n]) for each in seen.insects] for n in numbers]
        seen.support -= _SLIP * (seen.members @ np.array(unable)).clip(max=_MOST_SLIPS)
        may_be = [seen.members[:, np.isin(numbers, _may_be_queens(moves, player))].any(1) for player in (0, 1)]
        due, queen = _SLIP * np.sum(may_be, 0), seen.insects.index("Q")
        claims = lead(seen.support, np.full(len(due), queen)) + due
        if due[first := claims.argmax()]:  # of the drawings that may be the queen's, only one gains by it
            seen.support[first, queen] += max(due[first] - np.delete(claims, first).max(initial=0), 0)
        colours, (chosen, leads) = seen.by_colour.argmax(1), (each[seen.of] for each in seen.named())
        clear = np.minimum(leads, lead(seen.by_colour, colours)) > _CLEAR
        clear &= lead(seen.by_insect, chosen) > -_CLEAR_LOOK
        labels = [
            Label(tile=piece, piece=kind, power=None, doubt=None if sure else _UNCLEAR.format(describe(kind)))
            for piece, kind, sure in zip(numbers, kinds[colours, chosen].tolist(), clear, strict=True)
        ]
        return relabelling(labels, known)
