"""A set has one drawing of each insect, for both colours. So the drawings in view are named all together."""

import numpy as np

from hivesight_models.runtime import load
from hivesight_rules.hive.pieces import IN_BOX
from hivesight_vision.arrays import Array
from hivesight_vision.chances import log_softmax
from hivesight_vision.tiles.box import fill_box
from hivesight_vision.tiles.grouping import alike, unit

_SAME_DRAWING = 0.83  # a cosine
_TWINS, _COUNTERPARTS = 0.93, 0.8  # the same between pieces of one colour, and between the two colours
_TOO_MANY, _SECOND_DRAWING = 3, 3.5  # nats: against each piece beyond what a box holds, and two drawings of one insect


class Drawings:
    def __init__(self, looks: Array, identities: Array) -> None:
        """`looks` are (n, kinds) log chances."""
        self.insects, both = load("pieces").labels["insect"], looks.reshape(len(looks), 2, -1)
        self.by_colour, self.by_insect = log_softmax(both.mean(2)), log_softmax(both.mean(1))  # for each piece
        self.of = alike(unit(identities[:, :-2]), _SAME_DRAWING)
        self.members = self.of == np.arange(self.of.max() + 1)[:, None]
        most = (self.members @ np.eye(2)[self.by_colour.argmax(1)]).max(1, keepdims=True)
        beyond = (most - [IN_BOX[insect] for insect in self.insects]).clip(0)
        self.support = self.members @ self.by_insect / self.members.sum(1, keepdims=True) - _TOO_MANY * beyond

    def named(self) -> tuple[Array, Array]:
        """Each drawing's insect, and its lead in nats."""
        return fill_box(self.support, [1] * len(self.insects), _SECOND_DRAWING)

    def looks(self) -> Array:
        """(n, kinds) log chances, given what the other drawings are."""
        taken = np.eye(len(self.insects))[self.named()[0]]
        insects = log_softmax(self.support - _SECOND_DRAWING * (taken.any(0) > taken))[self.of]
        return (self.by_colour[:, :, None] + insects[:, None]).reshape(len(insects), -1)


def numbered(embeddings: Array, black: Array) -> Array:
    """A number for each piece's drawing, to name it over a whole game. Two insects hardly ever share one."""
    twins = alike(np.hstack([embeddings * black[:, None], embeddings * ~black[:, None]]), _TWINS)
    members = twins == (numbers := np.arange(twins.max() + 1))[:, None]
    means, blacks = unit(members @ embeddings), members @ black
    cosines = np.where(blacks[:, None] > blacks, means @ means.T, 0)
    while cosines.max() > _COUNTERPARTS:
        one, other = divmod(cosines.argmax(), len(cosines))
        numbers[one], cosines[one], cosines[:, other] = other, 0, 0
    return numbers[twins]
