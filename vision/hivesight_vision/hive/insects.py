"""Names the drawings on Hive pieces all together: those that look alike are one insect, and a box has so many of each.

A drawing on white and the same on black are kept apart, since the model may see them quite differently.
"""

import numpy as np

from hivesight_models.runtime import load
from hivesight_rules.hive.naming import BEYOND, MOST_AGAINST, Queens
from hivesight_rules.hive.pieces import IN_BOX
from hivesight_vision.arrays import Array
from hivesight_vision.chances import log_softmax
from hivesight_vision.tiles.grouping import alike, unit

_TWINS = 0.95  # a cosine, above which two pieces of one colour bear one drawing
# Cosines between two drawings, and the nats against their being one insect, as renders have them.
_LIKENESS, _ONE_INSECT = (0.5, 0.8, 0.95), (4, 0, -4)
_ONE_COLOUR = 2.5  # more nats, where the two are of one colour
_LOOKS = 0.7  # what a drawing's looks count, since it misleads the model in both colours alike
_OWN = 0.6  # what a piece's own looks and moves count, beside those of all with its drawing
_STRAY = 4  # nats against a piece not being what its drawing is
_BEAM = 200


def _regrets(costs: Array, pairs: Array, counts: Array, queens: Queens) -> Array:
    """(drawings, insects) nats against each name, where the other drawings are then named as well as they can be.

    `pairs` are against two drawings being one insect. `counts` are (drawings, colours, 2): in play, and in the box.
    """
    order = np.argsort(np.sort(costs)[:, 0] - np.sort(costs)[:, 1])  # the clearest first, so that few ways stay open
    held = np.array([IN_BOX[each] for each in insects()])
    ways, totals = np.full((1, len(costs)), -1), np.zeros(1)
    for at, drawing in enumerate(order, 1):
        ways, names = ways.repeat(len(held), axis=0), np.tile(np.arange(len(held)), len(ways))
        kin, own = ways == names[:, None], counts[:, counts[drawing].sum(1).argmax()]
        before, after = (((kin @ own + more).max(1) - held[names]).clip(0) for more in (0, own[drawing]))
        totals = totals.repeat(len(held)) + costs[drawing, names] + kin @ pairs[drawing] + BEYOND * (after - before)
        ways[:, drawing] = names
        for among, lacking in queens.items():
            if drawing in among and set(among).isdisjoint(order[at:]):
                totals += lacking * (ways[:, among] != insects().index("Q")).all(1)
        kept = np.argsort(totals, kind="stable")[:_BEAM]
        ways, totals = ways[kept], totals[kept] - totals[kept[0]]
    return np.where(ways[..., None] == np.arange(len(held)), totals[:, None, None], totals[-1]).min(0)


def insects() -> list[str]:
    return load("pieces").labels["insect"]


def against_kinds(looks: Array, identities: Array, moved: Array, queens: Queens) -> Array:
    """(played, kinds) nats, for the pieces in play. In `looks` and `identities`, those of the whole box follow them.

    `moved` is (played, insects) nats by their moves. `queens` name the pieces by their rows.
    """
    played = len(moved)
    by_colour, by_insect = (log_softmax(looks.reshape(len(looks), 2, -1).mean(axis)) for axis in (2, 1))
    embeddings, black = unit(identities[:, :-2]), by_colour.argmax(1)[:, None]
    drawings = alike(np.hstack([embeddings * black, embeddings * (1 - black)]), _TWINS)
    members = drawings == np.arange(drawings.max() + 1)[:, None]
    in_play, means, colours = members[:, :played], unit(members @ embeddings), black[members.argmax(1)]
    counts = (colours == (0, 1))[..., None] * np.column_stack([in_play.sum(1), members[:, played:].sum(1)])[:, None]
    costs = (in_play @ moved).clip(max=MOST_AGAINST) - _LOOKS * members @ by_insect / members.sum(1, keepdims=True)
    pairs = np.interp(means @ means.T, _LIKENESS, _ONE_INSECT) + _ONE_COLOUR * (colours == colours.T)
    among = {tuple(drawings[list(own)]): lacking for own, lacking in queens.items()}
    regrets = _regrets(costs, pairs, counts, among)[drawings[:played]].clip(max=_STRAY)
    own = _OWN * (1 - 1 / in_play.sum(1)[drawings[:played], None]) * (moved - by_insect[:played])
    return ((own + regrets)[:, None] - by_colour[:played, :, None]).reshape(played, -1)
