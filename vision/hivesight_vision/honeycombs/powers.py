"""Reads what is printed in the centre of Honeycombs tiles. Powers repeat, so groups of like centres are named."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hivesight_models.runtime import load
from hivesight_rules.reading import Doubt
from hivesight_vision.arrays import Array
from hivesight_vision.certainty import Checks, with_company
from hivesight_vision.chances import lead, likeliest, log_softmax, softmax
from hivesight_vision.honeycombs.symbols import look_again
from hivesight_vision.photo.crops import SYMBOL, Pyramid
from hivesight_vision.photo.outline import TURNS
from hivesight_vision.tiles.box import fill_box
from hivesight_vision.tiles.detections import Detections, point
from hivesight_vision.tiles.grouping import alike, unit
from hivesight_vision.tiles.taught import Taught

_PLAINLY_BARE = 0.85
_FIRST_VIEW, _VIEWS = 1.1, TURNS[[2, 3, 5]] * np.array([0.72, 0.82, 0.93])[:, None, None]
_SAME_PRINT = 0.83  # a cosine between two centres
_SECOND_DRAWING = 4  # nats against two unlike groups being one power, as glare can make them seem
_MOST_OF_A_POWER, _TOO_COMMON = 8, 4  # tiles, and the nats against a larger group being a power
_UNLIKE_THE_PLAIN, _STRANGERS = 3, 0.3  # nats against a second drawing on plain tiles, in full below this cosine
_LIKE_THE_BEE = 5  # nats for the wild power, times the cosine with the edges' bee past that of strangers
_SUREST = 8  # nats, past which a lead says no more


@dataclass(frozen=True)
class Powers:
    labels: list[str]  # "" is no power
    checks: Checks
    chances: Array  # (n, powers), given what the other drawings are


class Looks(NamedTuple):
    """What the model made of each centre."""

    scores: Array
    embeddings: Array
    legible: Array

    @property
    def of_powers(self) -> Array:
        """The embeddings of those that likely bear one."""
        return self.embeddings[softmax(self.scores)[:, load("symbols").labels["power"].index("")] < 0.5]


def look_at_centres(pyramid: Pyramid, tiles: Detections) -> Looks:
    """Those that may bear something get more looks, from nearer."""
    model = load("symbols")
    seen = pyramid.show(model, tiles.centres, tiles.shapes * _FIRST_VIEW, SYMBOL)
    marked = softmax(seen["power"])[:, model.labels["power"].index("")] < _PLAINLY_BARE
    look_again(pyramid, tiles.centres, tiles.shapes, _VIEWS, seen, marked)
    return Looks(seen["power"], unit(seen["embedding"]), seen["legible"])


def group_powers(centres: Array, scores: Array, embeddings: Array, legible: Array | float = _SUREST) -> Powers:
    """Names the centres that the model gave these scores and embeddings. A set has one drawing of each power."""
    names, groups = load("symbols").labels["power"], alike(embeddings, _SAME_PRINT)
    members = groups == np.arange(groups.max() + 1)[:, None]
    sizes, is_power = members.sum(1), np.array(names) != ""
    looks = members @ log_softmax(scores) / sizes[:, None] - np.outer(sizes > _MOST_OF_A_POWER, is_power) * _TOO_COMMON
    if not is_power[looks[commonest := sizes.argmax()].argmax()]:
        means = unit(members @ embeddings)
        looks[:, names.index("")] -= np.interp(means @ means[commonest], (_STRANGERS, 0.8), (_UNLIKE_THE_PLAIN, 0))
    chosen, leads = fill_box(looks, np.where(is_power, 1, len(sizes)).tolist(), _SECOND_DRAWING)
    named = chosen[groups]
    strangers = np.where(named[:, None] != named, embeddings @ embeddings.T, 0).max(1)
    by_itself, repeated = lead(scores, named), sizes[groups] > 1
    # A drawing that shows once may be a sticker, so it gains nothing by what the others are.
    together = np.where(repeated, leads[groups], np.minimum(leads[groups], by_itself))
    own = np.broadcast_arrays(together, by_itself, legible, 12 - 15 * strangers, 3 * repeated)
    margins = with_company(*np.clip(own, -_SUREST, _SUREST))
    labels = [names[power] for power in named]

    def ask(row: int) -> Doubt:
        message = f"This tile's power is unclear. It was taken for {repr(labels[row]) if labels[row] else 'none'}."
        choices = tuple(names[power] or None for power in likeliest(scores[row], named[row]))
        return Doubt("power", point(centres[row]), message, choices=choices)

    taken = np.eye(len(names))[chosen] * is_power
    chances = softmax(looks - _SECOND_DRAWING * (taken.sum(0) > taken))[groups]
    return Powers(labels, Checks("power", centres, margins, ask), chances)


def name_powers(
    tiles: Detections, looks: Looks, taught: Taught, bee: Array | None = None
) -> tuple[Powers, list[Doubt]]:
    """`taught` is a set known to show this artwork. The doubts are where it contradicts a clear look.

    `bee` is the embedding of the bee on the edges, which is often drawn as the wild power is.
    """
    scores, embeddings, legible = looks
    if bee is not None:
        wild = np.array(load("symbols").labels["power"]) == "wild"
        scores = scores + _LIKE_THE_BEE * np.outer((embeddings @ bee - _STRANGERS).clip(0), wild)
    own = group_powers(tiles.centres, scores, embeddings, legible)
    if not taught.labels("power"):
        return own, []
    evidence = taught.evidence("power", embeddings, load("symbols").labels["power"])
    learned = group_powers(tiles.centres, scores + evidence, embeddings, legible)
    contested = ~own.checks.unclear() & (np.array(own.labels) != learned.labels)
    return learned, [*map(learned.checks.ask, np.flatnonzero(contested).tolist())]
