"""Names Hive pieces from their looks and from what the box holds."""

from dataclasses import dataclass

import numpy as np
from lap import lapjv

from hivesight_models.runtime import load
from hivesight_rules.hive.pieces import CLIMBERS, IN_BOX
from hivesight_vision.arrays import Array
from hivesight_vision.chances import expit, log_softmax
from hivesight_vision.photo.crops import PIECE, Pyramid
from hivesight_vision.photo.outline import SIDES, TURNS
from hivesight_vision.tiles.grouping import unit
from hivesight_vision.tiles.sightings import Sightings
from hivesight_vision.tiles.taught import Taught

# Nats against a piece beyond what the box holds. A clear look is worth more, so a staged table stays as seen.
_BEYOND_THE_BOX = 2.5
# Cosines. In renders, 19 of 20 pairs of one kind are above the first, and 99 of 100 other pairs below the second.
_TWINS, _STRANGERS = 0.92, 0.75
_CLEAR, _UNLIKE_ITS_KIND = 0.9, 2.5  # a chance, and nats
_ACROSS = (np.arange(PIECE.px) + 0.5 - PIECE.px / 2) * PIECE.span / PIECE.px
_PLASTIC = np.abs((np.dstack(np.meshgrid(_ACROSS, _ACROSS)) @ SIDES.T).max(2) - 0.7) < 0.08  # a band inside the rim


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
        columns = lapjv(-gains, extend_cost=True)[1]
        rows, columns = np.flatnonzero(columns >= 0), columns[columns >= 0]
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


def _like_the_whites(crops: Array, tiles: Sightings, whiteness: Array) -> Array:
    """Nats for each tile being white, by how its plastic compares with the clearly white tiles nearby.

    In glare a black tile can look as pale as a white one in shade, but seldom as pale and warm as its neighbours.
    """
    plastic = np.log(np.median(crops[:, _PLASTIC], axis=1) + 8)
    distances = np.linalg.norm(tiles.centres[:, None] - tiles.centres, axis=2) / tiles.radii[:, None]
    weights = (whiteness > 3) * np.exp(4 * plastic.mean(1) - distances / 4) * (distances > 0)
    red, green, blue = (plastic - weights @ plastic / weights.sum(1, keepdims=True).clip(1e-9)).T
    unlike = np.hypot(np.minimum(red + green + blue, 0) / 3, red - blue)
    return (2 - 12 * unlike).clip(-2, 1.5) * weights.any(1)


def look_at(pyramid: Pyramid, tiles: Sightings, taught: Taught, turns: Array = TURNS) -> tuple[Array, Array]:
    """Each tile's log chance of each of `kinds()`, and its embedding, from one look for each of `turns`."""
    model = load("pieces")
    crops = [pyramid.cut(tiles.centres, tiles.shapes @ turn, PIECE) for turn in turns]
    views = list(map(model, crops))
    seen = {part: np.mean([view[part] for view in views], axis=0) for part in views[0]}
    letters, embeddings = model.labels["insect"], unit(seen["embedding"])
    insects = seen["insect"][:, seen["edition"].mean(0).argmax()]
    if taught.recognises("piece", embeddings):
        insects = insects + taught.evidence("piece", embeddings, letters)
    white = model.labels["colour"].index("w")
    seen["colour"][:, white] += _like_the_whites(crops[0], tiles, 2 * seen["colour"][:, white] - seen["colour"].sum(1))
    return (log_softmax(seen["colour"])[:, :, None] + log_softmax(insects)[:, None]).reshape(len(tiles), -1), embeddings


def kinds() -> list[str]:
    labels = load("pieces").labels
    return [colour + letter for colour in labels["colour"] for letter in labels["insect"]]


def climbing(looks: Array) -> Array:
    """The chance that each tile is a piece that climbs."""
    return np.exp(looks[:, [kind[1] in CLIMBERS for kind in kinds()]]).sum(1)


def twins(embeddings: Array) -> Array:
    """(n, n) weights, above 0 for two tiles that look like two of one kind."""
    return (embeddings @ embeddings.T - _TWINS).clip(0)


def compared(looks: Array, embeddings: Array) -> Array:
    """The looks in the light of the other tiles. Pieces of one kind are cut alike, so they look alike in one photo."""
    alike = twins(embeddings)
    looks = log_softmax(alike @ looks / alike.sum(1, keepdims=True))
    cosines = np.where(np.eye(len(looks), dtype=bool), np.nan, embeddings @ embeddings.T)
    nearest = np.fmax.reduce(np.where(looks > np.log(_CLEAR), cosines[..., None], np.nan), axis=1)
    unlike = np.nan_to_num((_TWINS - nearest) / (_TWINS - _STRANGERS)).clip(0, 1)
    # A clear look is a witness itself, and a staged table may hold two sets.
    return log_softmax(looks - _UNLIKE_ITS_KIND * unlike * (looks <= np.log(_CLEAR)))


def read_pieces(pyramid: Pyramid, tiles: Sightings, taught: Taught) -> Pieces:
    looks, names = compared(*look_at(pyramid, tiles, taught)), kinds()
    chosen, leads = within_the_box(looks, names)
    return Pieces([names[kind] for kind in chosen], expit(leads), chosen != looks.argmax(1), climbing(looks))
