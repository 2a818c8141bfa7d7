"""Names the drawings on Hive pieces all together: those that look alike are one insect, and a box has so many of each.

A drawing on white and the same on black are kept apart, since the model may see them quite differently.
"""

import numpy as np

from hivesight_rules.hive.naming import BEYOND, MOST_AGAINST
from hivesight_rules.hive.pieces import IN_BOX
from hivesight_vision.arrays import Array
from hivesight_vision.chances import log_softmax
from hivesight_vision.hive import pieces
from hivesight_vision.tiles.grouping import alike, unit

_TWINS = 0.93  # a cosine, above which two pieces of one colour bear one drawing
# Cosines between two drawings, and the nats against their being one insect, as renders have them.
_LIKENESS, _ONE_INSECT = (0.5, 0.8, 0.95), (4, 0, -4)
_ONE_COLOUR = 2.5  # more nats, where the two are of one colour
_LOOKS = 0.7  # what a drawing's looks count, since it misleads the model in both colours alike
_OWN = 0.6  # what a piece's own looks and moves count, beside those of all with its drawing
_STRAY = 4  # nats against a piece not being what its drawing is
_BEAM = 200


def _regrets(costs: Array, pairs: Array, queens: Array, queen: int) -> Array:
    """(drawings, insects) nats against each name, where the other drawings are then named as well as they can be.

    `pairs` are against two drawings being one insect. Each row of `queens` marks drawings of which one is the queen.
    """
    order, insects = np.argsort(np.sort(costs)[:, 0] - np.sort(costs)[:, 1]), np.arange(costs.shape[1])
    ways, totals = np.full((1, len(costs)), -1), np.zeros(1)
    for at, drawing in enumerate(order, 1):
        ways, names = ways.repeat(len(insects), axis=0), np.tile(insects, len(ways))
        totals = totals.repeat(len(insects)) + costs[drawing, names] + (ways == names[:, None]) @ pairs[drawing]
        ways[:, drawing] = names
        for among in queens[queens[:, drawing] & ~queens[:, order[at:]].any(1)]:
            totals += BEYOND * (ways[:, among] != queen).all(1)
        kept = np.argsort(totals, kind="stable")[:_BEAM]
        ways, totals = ways[kept], totals[kept] - totals[kept[0]]
    return np.where(ways[..., None] == insects, totals[:, None, None], totals[-1]).min(0)


def insects() -> list[str]:
    return [*dict.fromkeys(kind[1] for kind in pieces.kinds())]


def against_kinds(looks: Array, identities: Array, moved: Array, early: Array) -> Array:
    """(played, kinds) nats, for the pieces in play. In `looks` and `identities`, those of the whole box follow them.

    `moved` is (played, insects) nats by their moves. Each row of `early` marks pieces of which one is the queen.
    """
    played, names = len(moved), insects()
    by_colour, by_insect = (log_softmax(looks.reshape(len(looks), 2, -1).mean(axis)) for axis in (2, 1))
    embeddings, black = unit(identities[:, :-2]), by_colour.argmax(1)[:, None]
    drawings = alike(np.hstack([embeddings * black, embeddings * (1 - black)]), _TWINS)
    members = drawings == np.arange(drawings.max() + 1)[:, None]
    in_play, means, colours = members[:, :played], unit(members @ embeddings), black[members.argmax(1)]
    most = np.maximum(in_play.sum(1), members[:, played:].sum(1))
    costs = (in_play @ moved).clip(max=MOST_AGAINST) - _LOOKS * members @ by_insect / members.sum(1, keepdims=True)
    costs += BEYOND * (most[:, None] - [IN_BOX[name] for name in names]).clip(0)
    pairs = np.interp(means @ means.T, _LIKENESS, _ONE_INSECT) + _ONE_COLOUR * (colours == colours.T)
    regrets = _regrets(costs, pairs, early @ in_play.T, names.index("Q"))[drawings[:played]].clip(max=_STRAY)
    own = _OWN * (1 - 1 / in_play.sum(1)[drawings[:played], None]) * (moved - by_insect[:played])
    return ((own + regrets)[:, None] - by_colour[:played, :, None]).reshape(played, -1)
