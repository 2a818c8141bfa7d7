"""What each physical Hive piece looks like and how it has been played, and so what it is."""

from dataclasses import dataclass

import numpy as np

from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive import naming
from hivesight_rules.hive.naming import Course
from hivesight_rules.match.entries import Entry, Label
from hivesight_rules.match.log import relabelling
from hivesight_rules.match.state import State
from hivesight_vision.arrays import Array
from hivesight_vision.hive import pieces
from hivesight_vision.hive.drawings import Drawings
from hivesight_vision.hive.faces import PieceFaces
from hivesight_vision.tiles.grouping import unit
from hivesight_vision.video.layout import Located

_SAME_PIECE, _OTHER_PIECE = 0.93, 0.7  # cosines between two looks
_OWN = 0.8  # what a piece's own looks and moves count, beside those of all with its drawing
_STRAY, _SHARED = 4, 3.5  # nats: against a piece not being what its drawing is, and two drawings of one insect


@dataclass
class _Evidence:
    """Sums over every clear look at one piece."""

    looks: Array
    embedding: Array
    count: int = 1


def _regrets(seen: Drawings) -> Array:
    """(drawings, insects) nats against each name. The drawing that has it must share it, or take one that is free."""
    chosen = seen.named()[0]
    holds = np.eye(len(seen.insects), dtype=bool)[chosen]
    regrets = seen.support[holds][:, None] - seen.support
    taken = holds.sum(0) - holds > 0  # for each drawing, by another
    moving = np.where(taken[:, None], np.inf, regrets).min(2).clip(max=_SHARED)  # for each drawing, each other one
    np.fill_diagonal(moving, 0)
    regrets += (moving[..., None] * holds).max(1)
    return regrets - regrets.min(1, keepdims=True)


class Roster:
    def __init__(self) -> None:
        self._evidence: dict[int, _Evidence] = {}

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

    def labels(self, course: Course, known: dict[int, Label], joined: bool) -> list[Entry]:
        """For the pieces that now read otherwise than the log has them."""
        numbers, kinds = [piece for piece in dict(course) if piece in self._evidence], pieces.kinds()
        if not numbers:
            return []
        every = [self._evidence[piece] for piece in numbers]
        looks = np.array([each.looks / each.count for each in every])
        seen = Drawings(looks, np.array([each.embedding for each in every]))
        against = naming.by_play(course, {tile: label.piece for tile, label in known.items()})
        moved = np.array([[against[piece][insect] for insect in seen.insects] for piece in numbers])
        seen.support -= (seen.members @ moved).clip(max=naming.MOST_AGAINST)
        own = _OWN * (1 - 1 / seen.members.sum(1))[seen.of, None] * (moved - seen.by_insect)
        insects = own + _regrets(seen)[seen.of].clip(max=_STRAY)
        costs = (insects[:, None] - seen.by_colour[..., None]).reshape(looks.shape)

        def by_piece(nats: Array) -> naming.Costs:
            return {
                piece: dict(zip(kinds, row, strict=True)) for piece, row in zip(numbers, nats.tolist(), strict=True)
            }

        return relabelling(naming.named(by_piece(costs), by_piece(-looks), () if joined else course), known)
