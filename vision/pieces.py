"""Names Hive pieces from their looks and from what the box holds."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import expit, log_softmax

from hivesight.models.runtime import load
from hivesight.rules.hive.pieces import CLIMBERS, IN_BOX
from hivesight.vision.arrays import Array
from hivesight.vision.crops import PIECE, Pyramid
from hivesight.vision.grouping import unit
from hivesight.vision.outline import TURNS
from hivesight.vision.sightings import Sightings
from hivesight.vision.taught import Taught

# Nats against a piece beyond what the box holds. A clear look is worth more, so a staged table stays as seen.
_BEYOND_THE_BOX = 2.5


@dataclass(frozen=True)
class Pieces:
    kinds: list[str]
    chances: Array  # that each is right
    overruled: Array  # where the box decided against the looks
    climbs: Array  # the chance that each is a piece that climbs


def within_the_box(looks: Array, kinds: list[str]) -> tuple[Array, Array]:
    """The likeliest kind of each tile given the others, and its lead in nats. `looks` are (n, kinds) log chances."""
    count = len(looks)
    slots = np.repeat(np.arange(len(kinds)), [IN_BOX[kind[1]] for kind in kinds])

    def best(allowed: Array) -> tuple[Array, float]:
        # Each tile takes one of the box's pieces, or else pays to be whatever it looks like.
        gains = (allowed[:, slots] - allowed.max(1, keepdims=True) + _BEYOND_THE_BOX).clip(0)
        rows, columns = linear_sum_assignment(gains, maximize=True)
        chosen, boxed = allowed.argmax(1), gains[rows, columns] > 0
        chosen[rows[boxed]] = slots[columns[boxed]]
        return chosen, float(allowed.max(1).sum() + gains[rows, columns].sum())

    chosen, total = best(looks)
    leads = np.zeros(count)
    for row in range(count):
        otherwise = looks.copy()
        otherwise[row, chosen[row]] = -np.inf
        leads[row] = total - best(otherwise)[1]
    return chosen, leads


def read_pieces(pyramid: Pyramid, tiles: Sightings, taught: Taught) -> Pieces:
    model = load("pieces")
    views = [model(pyramid.cut(tiles.centres, tiles.shapes @ turn, PIECE)) for turn in TURNS[::2]]
    seen = {part: np.mean([view[part] for view in views], axis=0) for part in views[0]}
    letters, embeddings = model.labels["insect"], unit(seen["embedding"])
    insects = seen["insect"][:, seen["edition"].mean(0).argmax()]
    if taught.recognises("piece", embeddings):
        insects = insects + taught.evidence("piece", embeddings, letters)
    insects, colours = log_softmax(insects, axis=1), log_softmax(seen["colour"], axis=1)
    kinds = [colour + letter for colour in model.labels["colour"] for letter in letters]
    looks = (colours[:, :, None] + insects[:, None]).reshape(len(tiles), -1)
    chosen, leads = within_the_box(looks, kinds)
    climbs = np.exp(insects[:, np.isin(letters, list(CLIMBERS))]).sum(1)
    return Pieces([kinds[kind] for kind in chosen], expit(leads), chosen != looks.argmax(1), climbs)
