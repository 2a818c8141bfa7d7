"""A learned set: named crops of one user's own tiles, which new crops are compared with. Nothing is trained."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from hivesight_models.runtime import load
from hivesight_rules.reading import Tile
from hivesight_vision.arrays import Array
from hivesight_vision.photo import outline
from hivesight_vision.photo.crops import KEPT_SYMBOL, PIECE, SYMBOL, Pyramid, Window
from hivesight_vision.tiles.grouping import unit


class Kind(NamedTuple):
    model: str
    window: Window  # of its examples
    shown: Window  # to the model
    labels: int  # how many a whole set has
    nearest: int  # how many examples of a label a crop is compared with

    def embedded(self, crops: list[Array]) -> Array:
        middle, shape = np.full((1, 2), (self.window.px - 1) / 2), np.eye(2)[None] * self.window.px / self.window.span
        return load(self.model)(np.vstack([Pyramid(crop).cut(middle, shape, self.shown) for crop in crops]))[
            "embedding"
        ]


KINDS = {
    "symbol": Kind("symbols", KEPT_SYMBOL, SYMBOL, 6, 3),
    "power": Kind("symbols", KEPT_SYMBOL, SYMBOL, 5, 3),
    "piece": Kind("pieces", PIECE, PIECE, 8, 1),  # an insect may look otherwise on each colour, and show once on it
}
# Cosines. Crops of the set's own tiles are usually well above the first, and other artwork below it.
_SAME_ARTWORK, _UNKNOWN = 0.72, 0.65
_NATS_PER_COSINE = 25


class Example(NamedTuple):
    kind: str
    label: str  # "" for a centre with no power
    crop: Array


class Taught:
    def __init__(self, examples: Sequence[Example] = ()) -> None:
        self._known: dict[str, dict[str, Array]] = {kind: {} for kind in KINDS}
        for kind, label in {example[:2] for example in examples}:
            crops = [example.crop for example in examples if example[:2] == (kind, label)]
            self._known[kind][label] = KINDS[kind].embedded(crops)

    def likeness(self, kind: str, embeddings: Array, labels: Iterable[str]) -> Array:
        """(n, labels) cosines to the nearest examples of each label. One with no example gets a middling value."""
        columns = [
            np.sort(embeddings @ self._known[kind][label].T)[:, -KINDS[kind].nearest :].mean(1)
            if label in self._known[kind]
            else np.full(len(embeddings), _UNKNOWN)
            for label in labels
        ]
        return np.column_stack(columns)

    def recognises(self, kind: str, embeddings: Array) -> bool:
        """Whether the crops show this set. Its examples say nothing about a friend's other edition."""
        if not (known := self._known[kind]):
            return False
        # The middle one of the crops that it can know, when it has examples of only some labels.
        middle = 1 - min(len(known) / KINDS[kind].labels, 1) / 2
        return bool(np.quantile(self.likeness(kind, embeddings, known).max(1), middle) > _SAME_ARTWORK)

    def evidence(self, kind: str, embeddings: Array, labels: Iterable[str]) -> Array:
        """(n, labels) nats to add to the classifier's own."""
        return self.likeness(kind, embeddings, labels) * _NATS_PER_COSINE

    def labels(self, kind: str) -> list[str]:
        return sorted(self._known[kind])

    def means(self, kind: str) -> Array:
        """One for each of `labels`."""
        return unit(np.array([each.mean(0) for _, each in sorted(self._known[kind].items())]))


UNTAUGHT = Taught()


def outlines(tiles: Sequence[Tile]) -> tuple[Array, Array]:
    """The centres and shapes that a reading's tiles were drawn from, with side 0 as in their `edges`."""
    return outline.from_corners(np.reshape([tile.corners for tile in tiles], (-1, 6, 2)))
