"""Names Hive pieces from their looks and from what the box holds."""

from dataclasses import dataclass

import numpy as np

from hivesight_models.runtime import load
from hivesight_rules.hive.pieces import CLIMBERS, IN_BOX, describe
from hivesight_rules.reading import Doubt
from hivesight_vision.arrays import Array
from hivesight_vision.certainty import Checks, with_company
from hivesight_vision.chances import lead, likeliest, log_softmax
from hivesight_vision.hive.drawings import Drawings
from hivesight_vision.hive.stacks import RARELY_ON_TOP
from hivesight_vision.photo.crops import PIECE, Pyramid
from hivesight_vision.photo.outline import SIDES, TURNS
from hivesight_vision.tiles.box import fill_box
from hivesight_vision.tiles.detections import Detections
from hivesight_vision.tiles.grouping import unit
from hivesight_vision.tiles.taught import Taught

# Nats against a piece beyond what the box holds. A clear look is worth more, so a staged table stays as seen.
_BEYOND_THE_BOX = 2.5
# Cosines. In renders, 19 of 20 pairs of one kind are above the first, and 99 of 100 other pairs below the second.
_TWINS, _STRANGERS = 0.92, 0.75
_CLEAR, _UNLIKE_ITS_KIND = 0.9, 2.5  # a chance, and nats
_ACROSS = (np.arange(PIECE.px) + 0.5 - PIECE.px / 2) * PIECE.span / PIECE.px
_OUTWARDS = (np.dstack(np.meshgrid(_ACROSS, _ACROSS)) @ SIDES.T).max(2)
_PLASTIC = np.abs(_OUTWARDS - 0.7) < 0.08  # a band inside the rim
_COLOUR_SHARE = 0.75  # of an identity's length, beside 1 for the insect
_BURIED = 0.5  # the chance that beetles which do not show are under a stack, and not just out of the picture
_SUREST = 8  # nats, past which a lead says no more


@dataclass(frozen=True)
class Pieces:
    kinds: list[str]
    checks: Checks


@dataclass(frozen=True)
class PieceScores:
    """What the model made of each tile, before any learned set has its say."""

    colours: Array  # (n, 2) log chances
    insects: Array  # (n, 8) scores
    legible: Array  # (n,) nats for the insect showing at all
    embeddings: Array  # of the insect, whatever the tile's colour

    @property
    def identities(self) -> Array:
        """Unit vectors that are alike only for pieces of one kind."""
        return unit(np.hstack([self.embeddings, unit(np.exp(self.colours)) * _COLOUR_SHARE]))

    def of_kinds(self, taught: Taught) -> Array:
        """(n, kinds) log chances."""
        insects = self.insects
        if taught.recognises("piece", self.embeddings):
            insects = insects + taught.evidence("piece", self.embeddings, load("pieces").labels["insect"])
        return (self.colours[:, :, None] + log_softmax(insects)[:, None]).reshape(len(insects), -1)


def within_the_box(looks: Array, kinds: list[str]) -> tuple[Array, Array]:
    """The likeliest kind of each tile given the others, and its lead in nats. `looks` are (n, kinds) log chances."""
    return fill_box(looks, [IN_BOX[kind[1]] for kind in kinds], _BEYOND_THE_BOX)


def _like_the_whites(crops: Array, tiles: Detections, whiteness: Array) -> Array:
    """Nats for each tile being white, by how its plastic compares with the clearly white tiles nearby.

    In glare a black tile can look as pale as a white one in shade, but seldom as pale and warm as its neighbours.
    """
    plastic = np.log(np.median(crops[:, _PLASTIC], axis=1) + 8)
    distances = np.linalg.norm(tiles.centres[:, None] - tiles.centres, axis=2) / tiles.radii[:, None]
    weights = (whiteness > 3) * np.exp(4 * plastic.mean(1) - distances / 4) * (distances > 0)
    red, green, blue = (plastic - weights @ plastic / weights.sum(1, keepdims=True).clip(1e-9)).T
    unlike = np.hypot(np.minimum(red + green + blue, 0) / 3, red - blue)
    return (1 - 6 * unlike).clip(-1, 0.75) * weights.any(1)


def look(pyramid: Pyramid, tiles: Detections) -> PieceScores:
    """From three looks at each tile, turned."""
    model = load("pieces")
    crops = [pyramid.cut(tiles.centres, tiles.shapes @ turn, PIECE) for turn in TURNS[::2]]
    views = list(map(model, crops))
    seen = {part: np.mean([view[part] for view in views], axis=0) for part in views[0]}
    white = model.labels["colour"].index("w")
    seen["colour"][:, white] += _like_the_whites(crops[0], tiles, 2 * seen["colour"][:, white] - seen["colour"].sum(1))
    insects = seen["insect"][:, seen["edition"].mean(0).argmax()]
    return PieceScores(log_softmax(seen["colour"]), insects, seen["legible"], unit(seen["embedding"]))


def kinds() -> list[str]:
    labels = load("pieces").labels
    return [colour + letter for colour in labels["colour"] for letter in labels["insect"]]


def climbing(looks: Array, in_hive: Array | None = None) -> Array:
    """The chance that each tile is a piece that could have climbed. A mosquito can only once a beetle is `in_hive`."""
    beetles, mosquitoes = (np.exp(looks[:, [kind[1] == each for kind in kinds()]]).sum(1) for each in "BM")
    if in_hive is None:
        return beetles + mosquitoes
    shows, unseen = min(beetles[in_hive].sum(), 1), max(1 - beetles.sum() / (2 * IN_BOX["B"]), 0)
    return beetles + mosquitoes * (shows + (1 - shows) * unseen * _BURIED)


def compared(looks: Array, embeddings: Array) -> Array:
    """The looks in the light of the other tiles. Pieces of one kind are cut alike, so they look alike in one photo."""
    alike, by_drawings = (embeddings @ embeddings.T - _TWINS).clip(0), Drawings(looks, embeddings).looks()
    looks = log_softmax(alike @ looks / alike.sum(1, keepdims=True))
    cosines = np.where(np.eye(len(looks), dtype=bool), np.nan, embeddings @ embeddings.T)
    nearest = np.fmax.reduce(np.where(looks > np.log(_CLEAR), cosines[..., None], np.nan), axis=1)
    unlike = np.nan_to_num((_TWINS - nearest) / (_TWINS - _STRANGERS)).clip(0, 1)
    # A clear look is a witness itself, and a staged table may hold two sets.
    return log_softmax((log_softmax(looks - _UNLIKE_ITS_KIND * unlike * (looks <= np.log(_CLEAR))) + by_drawings) / 2)


def _unlike_its_twins(embeddings: Array, names: list[str]) -> Array:
    """How far each tile falls short of looking like another of its kind, if there is one."""
    insects = np.array([name[1] for name in names])
    same_kind = (np.array(names)[:, None] == names) & ~np.eye(len(names), dtype=bool)
    cosines = embeddings @ embeddings.T
    short = np.where(same_kind.any(1), _TWINS - np.where(same_kind, cosines, 0).max(1), 0)
    # Looking just like a tile that was named otherwise is as bad.
    return np.maximum(short, np.where(insects[:, None] != insects, cosines, 0).max(1) - _STRANGERS).clip(0)


def name_pieces(tiles: Detections, looks: PieceScores, taught: Taught, stacked: Array) -> Pieces:
    """`stacked` is the chance that each tile tops a stack of the hive."""
    names, plain = kinds(), looks.of_kinds(taught)
    by_looks = compared(plain, looks.identities)
    unable = np.outer(np.log1p(stacked * np.expm1(-RARELY_ON_TOP)), [name[1] not in CLIMBERS for name in names])
    chosen, leads = within_the_box(by_looks + unable, names)
    labels = [names[kind] for kind in chosen]
    margins = with_company(
        leads.clip(max=_SUREST),
        lead(plain, chosen).clip(-_SUREST / 2, _SUREST),
        looks.legible.clip(-_SUREST / 2, _SUREST / 2),
        -10 * _unlike_its_twins(looks.identities, labels),
        np.where([labels.count(kind) > IN_BOX[kind[1]] for kind in labels], -_SUREST, 0),
    )

    def ask(row: int) -> Doubt:
        how = "cannot be read" if looks.legible[row] < 0 else "is hard to read"
        message = f"This piece {how}. It was taken for the {describe(labels[row])}."
        return tiles.doubt(row, "piece", message, [names[kind] for kind in likeliest(by_looks[row], chosen[row])])

    return Pieces(labels, Checks("piece", tiles.centres, margins, ask))
