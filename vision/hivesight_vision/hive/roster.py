"""What each physical Hive piece looks like and how it has been played, and so what it is."""

from dataclasses import dataclass
from itertools import count, product
from operator import add

import numpy as np

from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive.drawings import TWINS
from hivesight_rules.hive.naming import Course, named
from hivesight_rules.match.entries import Entry, Label
from hivesight_rules.match.log import relabelling
from hivesight_rules.match.state import State
from hivesight_vision.arrays import Array
from hivesight_vision.hive import pieces
from hivesight_vision.hive.faces import PieceFaces
from hivesight_vision.tiles.grouping import unit
from hivesight_vision.video.layout import Located

_SAME_PIECE, _OTHER_PIECE = 0.93, 0.7  # cosines between two looks
_OUT_OF_THE_BOX = 0.85  # and between a piece in play and one that lay in reserve
_COSINES = 0.5, 0.79, 0.95  # between drawings that are surely two insects, as likely one, and surely one
_VAGUE = 0.5  # the chance of its likeliest kind
_LOOKS = 0.7  # what the model's word counts, since a drawing misleads it in both colours alike


@dataclass
class _Evidence:
    """Sums over every clear look at one piece. To name it, each counts as far as its insect showed."""

    looks: Array
    drawing: Array  # an embedding, to name it by
    embedding: Array  # to find it by, glare and all
    weight: float

    def __add__(self, other: "_Evidence") -> "_Evidence":
        return _Evidence(*map(add, vars(self).values(), vars(other).values()))


def _evidence(faces: PieceFaces, row: int) -> _Evidence:
    weight, embedding = faces.legible[row], faces.embeddings[row]
    return _Evidence(weight * faces.looks[row], weight * embedding, embedding, weight)


def _take_out(played: dict[int, _Evidence], spares: dict[int, _Evidence]) -> set[int]:
    """Removes each played piece's earlier self from the spares.

    Gives those that seem to be half hidden: vague to the model, and unlike all of the reserve that they came from.
    """
    vague, kinds = dict[int, int](), pieces.kinds()
    for piece, own in played.items():
        drawing = unit(own.drawing)
        cosine, spare = max(((each.embedding @ drawing, at) for at, each in spares.items()), default=(0, 0))
        if cosine > _OUT_OF_THE_BOX:
            del spares[spare]
        elif np.exp(own.looks.max() / own.weight) < _VAGUE:
            vague[piece] = int(own.looks.argmax())
    colours = {kinds[each.looks.argmax()][0] for each in spares.values()}
    for kind in vague.values():
        spares.pop(next((at for at, each in spares.items() if each.looks.argmax() == kind), 0), None)
    return {piece for piece, kind in vague.items() if kinds[kind][0] in colours}


class Roster:
    def __init__(self, table: PieceFaces | None = None) -> None:
        """`table` is a look at all of it, with the pieces that are yet to be played."""
        self._evidence: dict[int, _Evidence] = {}
        self._box = [_evidence(table, row) for row in range(len(table.found.tiles))] if table else []

    def likeness(self, piece: int, state: State, faces: PieceFaces) -> Array:
        """How much each tile looks like the piece, from 0 to 1. After a restart, only its kind is known."""
        label = state.labels.get(piece)
        looks = faces.looks[:, pieces.kinds().index(label.piece)] if label else np.full(len(faces.tiles), -1.5)
        if piece not in self._evidence:
            return (1.2 + looks / 5).clip(0, 1)
        cosines = faces.embeddings @ unit(self._evidence[piece].embedding)
        # A piece that was half hidden looks otherwise in the open, but is then plainly of its kind.
        return ((cosines - _OTHER_PIECE) / (_SAME_PIECE - _OTHER_PIECE)).clip(np.exp(2 * looks), 1)

    def gather(self, tops: dict[Cell, int], located: Located, faces: PieceFaces, blurred: set[Cell]) -> None:
        for cell, piece in tops.items():
            if (row := located.rows.get(cell)) is not None and (cell not in blurred or piece not in self._evidence):
                seen = _evidence(faces, row)
                self._evidence[piece] = self._evidence[piece] + seen if piece in self._evidence else seen

    def labels(self, course: Course, known: dict[int, Label], joined: bool) -> list[Entry]:
        """For the pieces that now read otherwise than the log has them."""
        if not (every := {piece: self._evidence[piece] for piece in dict(course) if piece in self._evidence}):
            return []
        spares = dict(zip(count(min(dict(course)) - 1, -1), self._box, strict=False))
        hidden, kinds = _take_out(every, spares), pieces.kinds()
        every |= spares
        looks = {at: dict(zip(kinds, (-_LOOKS * e.looks / e.weight).tolist(), strict=True)) for at, e in every.items()}
        insects = unit(np.array([each.drawing[:-2] for each in every.values()]))
        whole = np.array([at not in hidden for at in every])  # half of a drawing is unlike all of it
        nats = np.interp(insects @ insects.T, _COSINES, (-TWINS, 0, TWINS)).clip(-TWINS * np.outer(whole, whole))
        likeness = dict(zip(product(every, every), nats.ravel().tolist(), strict=True))
        kinds_known = {tile: label.piece for tile, label in known.items()}
        return relabelling(named(looks, likeness, course, joined, kinds_known), known)
