"""What each physical Hive piece looks like and how it has been played, and so what it is."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive.pieces import IN_BOX, QUEEN_DUE_BY, describe
from hivesight_rules.match.entries import Entry, Label
from hivesight_rules.match.log import relabelling
from hivesight_rules.match.state import Move, State
from hivesight_vision.arrays import Array
from hivesight_vision.chances import lead, log_softmax
from hivesight_vision.hive import pieces
from hivesight_vision.hive.faces import PieceFaces
from hivesight_vision.tiles.box import fill_box
from hivesight_vision.tiles.grouping import alike, unit
from hivesight_vision.video.layout import Located

_SAME_PIECE, _OTHER_PIECE = 0.93, 0.7  # cosines between two looks
_SAME_DRAWING = 0.85  # between two pieces, each over all its looks
# Nats against an insect for each rule that its pieces would have broken. One clear look is worth more than one
# slip, so a wrong move stays wrong, and a name that overrules such a look is never free of doubt.
_SLIP, _MOST_SLIPS, _CLEAR_LOOK = 3.5, 3, 4.5
_SECOND_DRAWING, _CLEAR = 3.5, 2.2  # nats: against two drawings of one insect, and of a lead that leaves no doubt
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
        """For the pieces that now read otherwise than the log has them. `moves` are those of a game seen whole.

        A set has one drawing of each insect, for both colours. So it is the drawings that are named, all together.
        """
        numbers, kinds = [piece for piece in self._evidence if piece in in_hive], np.reshape(pieces.kinds(), (2, -1))
        if not numbers:
            return []
        every, insects = [self._evidence[piece] for piece in numbers], [kind[1] for kind in kinds[0]]
        both = np.array([each.looks / each.count for each in every]).reshape(-1, *kinds.shape)
        by_colour, by_insect = both.mean(2), log_softmax(both.mean(1))
        colours, drawings = by_colour.argmax(1), alike(unit(np.array([e.embedding[:-2] for e in every])), _SAME_DRAWING)
        members = drawings == np.arange(drawings.max() + 1)[:, None]
        unable = np.array([[sum(each not in able for able in self._movers[n]) for each in insects] for n in numbers])
        most = np.maximum(members @ (colours == 0).astype(int), members @ (colours == 1).astype(int))
        slips = (members @ unable).clip(max=_MOST_SLIPS) + (most[:, None] - [*map(IN_BOX.get, insects)]).clip(0)
        support = members @ by_insect / members.sum(1, keepdims=True) - _SLIP * slips
        due = _SLIP * np.sum([members[:, np.isin(numbers, _may_be_queens(moves, each))].any(1) for each in (0, 1)], 0)
        claims = lead(support, np.full(len(support), queen := insects.index("Q"))) + due
        if due[first := claims.argmax()]:  # of the drawings that may be the queen's, only one gains by it
            support[first, queen] += max(due[first] - np.delete(claims, first).max(initial=0), 0)
        chosen, leads = (each[drawings] for each in fill_box(support, [1] * len(insects), _SECOND_DRAWING))
        clear = (np.minimum(leads, lead(by_colour, colours)) > _CLEAR) & (lead(by_insect, chosen) > -_CLEAR_LOOK)
        labels = [
            Label(tile=piece, piece=kind, power=None, doubt=None if sure else _UNCLEAR.format(describe(kind)))
            for piece, kind, sure in zip(numbers, kinds[colours, chosen].tolist(), clear, strict=True)
        ]
        return relabelling(labels, known)
