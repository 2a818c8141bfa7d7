"""Reads the edge symbols of Honeycombs tiles, and says which of them could change the score if misread."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hivesight_models.runtime import load
from hivesight_rules.honeycombs.groups import Standing, standing
from hivesight_rules.reading import Doubt
from hivesight_vision.arrays import Array
from hivesight_vision.certainty import Checks, doubts_of, with_company
from hivesight_vision.chances import likeliest, softmax
from hivesight_vision.honeycombs.naming import Naming, namings
from hivesight_vision.honeycombs.templates import with_templates
from hivesight_vision.photo.crops import SYMBOL, Pyramid, edge_frames
from hivesight_vision.photo.outline import TURNS
from hivesight_vision.tiles.detections import Detections, point
from hivesight_vision.tiles.grouping import ALL_SYMBOLS_SHOW, SYMBOLS, Grouping, group_symbols, rough_means, unit
from hivesight_vision.tiles.lattice import Contacts
from hivesight_vision.tiles.taught import UNTAUGHT, Taught
from hivesight_vision.tiles.view import Legibility

_SUREST_BEE, _SUREST_LOOK, _SUREST_LEAD, _NO_MISMATCH = 25, 6, 10.8, 20  # nats
_ALIKE_BY_CHANCE = 0.3  # above the share of equal symbols among tiles pushed together, and well below a comb's
_VIEWS = TURNS[[2, 3, 5]] * np.array([1, 0.85, 0.92])[:, None, None]
_PLAIN_MARGIN = 0.6  # past which further looks do not move a crop to another group
_AS_A_POWER, _LIKE_A_POWER = 0.65, 20  # a cosine, and the nats for the bee that each unit past it is worth
_LIKE_NONE = 0.3  # the cosine to its own group below which a crop shows no symbol of this table
_POOR_FIT = 3  # a percentile


def symbol_checks(centres: Array, names: Array, grouping: Grouping, mending: Array | bool) -> Checks:
    """A crop should be well clear of the next group, and like its own. `names` are those of the groups.

    `mending` (n, groups) marks for each crop at a mismatch the groups that would match there.
    """
    margins = with_company((12 * grouping.margins).clip(max=_SUREST_LEAD), 20 * grouping.fits.clip(_LIKE_NONE) - 12)

    def ask(crop: int) -> Doubt:
        choices = [str(names[group]) for group in likeliest(grouping.cosines[crop], grouping.labels[crop])]
        message = f"This symbol is hard to read. It was taken for a {choices[0]}."
        return Doubt("symbol", point(centres[crop]), message, choices=tuple(choices))

    # Most symbols that are misread make a mismatch, and few others do.
    over_a_match = np.where(mending, (12 * grouping.leads).clip(max=_SUREST_LEAD), _NO_MISMATCH).min(1)
    return Checks("symbol", centres, np.column_stack([margins, over_a_match]), ask)


@dataclass(frozen=True)
class Symbols:
    """Crop `6 * tile + side` is that side of the tile's outline."""

    centres: Array
    joints: Array  # (m, 2) crops that touch within a comb
    grouping: Grouping
    logits: Array  # (n, 6) by the classifier and any learned set
    legible: Array | None = None  # (n,) nats for there being a symbol to read, in a single photo
    familiar: bool = False  # whether a learned set knows this artwork
    contested: int | None = None  # a crop that a learned set reads otherwise than a clear look does

    @cached_property
    def namings(self) -> list[Naming]:
        labels = self.grouping.labels
        return namings(labels, self.logits, load("symbols").labels["name"], labels[self.joints])

    def names(self, naming: Naming | None = None) -> Array:
        return np.array((naming or self.namings[0]).names)[self.grouping.labels]

    @property
    def bee(self) -> Array | None:
        """Its mean embedding, if it is among the symbols."""
        names = self.namings[0].names
        return self.grouping.means[names.index("bee")] if "bee" in names else None

    def mismatched(self, naming: Naming | None = None, joints: Array | None = None) -> Array:
        pairs = self.names(naming)[self.joints if joints is None else joints]
        return (pairs[:, 0] != pairs[:, 1]) & (pairs != "bee").all(1)

    def of_tiles(self, contacts: Contacts) -> Legibility:
        """Each tile is as good as its worst crop. One that cannot change the score need only look like a symbol."""
        margins = np.tile([_SUREST_LEAD, _NO_MISMATCH], (len(self.centres), 1))
        margins[self._counting] = self.each.margins[self._counting][:, [0, -1]]
        leads, matching = margins.reshape(-1, 6, 2).min(1).T
        legible = 20 * self.grouping.fits.reshape(-1, 6).min(1) - 12
        clashes = self.mismatched(joints=6 * contacts.pairs + contacts.sides)
        return Legibility(legible, 0.75 * leads, matching / 2, clashes)

    def standing(self, joints: Array, at_best: bool = False) -> Standing:
        """Of the group with these joints. `at_best` lets every joint with an unclear symbol match."""
        wrong = self.mismatched(joints=joints)
        if at_best:
            wrong &= ~self.as_if_mismatched.unclear()[joints].any(1)
        return standing(int((~wrong).sum()), int(wrong.sum()))

    def beside(self, powers: Array) -> "Symbols":
        """In the light of the centres with these embeddings. Only the wild power is ever drawn as a symbol is."""
        alike = ((self.grouping.means @ powers.T).max(1, initial=0) - _AS_A_POWER).clip(0)
        bee = np.array(load("symbols").labels["name"]) == "bee"
        return replace(self, logits=self.logits + _LIKE_A_POWER * np.outer(alike[self.grouping.labels], bee))

    def among_combs(self, groups: list[Array]) -> "Symbols":
        """With the joints of those groups that may be combs. Tiles pushed together say nothing about the bee."""
        if len(groups) == 1:
            return replace(self, joints=groups[0])
        pairs = [self.grouping.labels[joints] for joints in groups]
        neatest = np.argmax([(pair[:, 0] == pair[:, 1]).sum() - _ALIKE_BY_CHANCE * len(pair) for pair in pairs])
        first = replace(self, joints=groups[neatest])
        return replace(self, joints=np.vstack([joints for joints in groups if first.standing(joints)] or groups[:1]))

    def _checked(self, mending: Array | bool) -> Checks:
        return symbol_checks(self.centres, np.array(self.namings[0].names), self.grouping, mending)

    @cached_property
    def each(self) -> Checks:
        """A check on every crop, wherever it lies."""
        mending, wrong = np.zeros(self.grouping.cosines.shape, bool), self.joints[self.mismatched()]
        mending[wrong] = np.array(self.namings[0].names) == "bee"
        mending[wrong, self.grouping.labels[wrong[:, ::-1]]] = True
        mending[self.grouping.fits < _LIKE_NONE] = True  # it matches by luck, if at all
        return self._checked(mending)

    @cached_property
    def as_if_mismatched(self) -> Checks:
        return self._checked(True)

    def _doubt(self, crop: int, code: str, message: str) -> Doubt:
        return Doubt(code, point(self.centres[crop]), message)

    def _as_a_whole(self, kind: str, doubt: Doubt, *margins: float) -> Checks:
        return Checks(kind, np.array([doubt.center]), np.array([margins]), lambda _: doubt)

    @cached_property
    def _counting(self) -> Array:
        """The crops that can change the score. A symbol that faces a bee cannot."""
        names = self.names()[self.joints]
        return self.joints[(names[:, ::-1] != "bee") | (names == "bee")]

    @cached_property
    def checks(self) -> list[Checks]:
        crops = [each.only(self._counting) for each in self._crop_checks()]
        return [*crops, *self._groups_checks(), *self._bee_checks()]

    def _crop_checks(self) -> Iterator[Checks]:
        yield self.each
        if self.legible is not None:
            margins = np.column_stack([self.legible.clip(-_SUREST_LOOK, _SUREST_LOOK), self.each.margins[:, 1]])
            message = "This symbol cannot be read. Something may cover it."
            yield Checks(
                "unread symbol", self.centres, margins, lambda crop: replace(self.each.ask(crop), message=message)
            )

    def doubts(self) -> list[Doubt]:
        return doubts_of(self.checks) + self.set_doubts()

    def set_doubts(self) -> list[Doubt]:
        message = "The learned set and a clear look disagree on whether this joint matches. Check what it knows."
        return [] if self.contested is None else [self._doubt(self.contested, "set", message)]

    def against(self, untaught: "Symbols") -> "Symbols":
        """Where a learned set contradicts a clear reading, whichever explains the joints better, with a doubt."""
        as_taught = self.mismatched(max(self.namings, key=lambda naming: naming.looks), untaught.joints)
        differs = as_taught != untaught.mismatched()
        if not differs.any() or untaught.doubts():
            return self
        worse = as_taught.sum() > untaught.mismatched().sum()
        return replace(untaught if worse else self, contested=int(untaught.joints[differs][0, 0]))

    def _groups_checks(self) -> Iterator[Checks]:
        """Two symbols may have fallen into one group, or one into two. No single crop shows that."""
        means, labels, names = self.grouping.means, self.grouping.labels, self.namings[0].names
        cosines, wrong = np.triu(means @ means.T, 1), self.joints[self.mismatched()]
        first, second = np.unravel_index(cosines.argmax(), cosines.shape)
        absent = len(means) < SYMBOLS and len(labels) >= ALL_SYMBOLS_SHOW
        message = f"The {names[first]} and the {names[second]} look much alike here."
        message = f"Only {len(means)} of the {SYMBOLS} symbols could be told apart." if absent else message
        meeting = cosines[*np.sort(labels[wrong]).T].max(initial=0)  # such two may be one symbol in two lights
        shares = np.bincount(labels) / len(labels)
        yield self._as_a_whole(
            "look-alike",
            self._doubt(int(np.argmax(labels == first)), "look-alike", message),
            40 * (0.95 - max(cosines.max(), 0.6)),
            30 * (0.85 - max(meeting, 0.5)),
            -20 * absent,
            20 * (0.45 - max(shares.max(), 0.25)),
            40 * (self.grouping.fits.mean() - 0.75),
            4 * np.log(np.clip(5 * self.grouping.firmness, 0.5, 20)),
        )
        if len(wrong):
            message = "So many mismatches may mean that symbols were misread."
            doubt = self._doubt(wrong[0, 0], "many-mismatches", message)
            if len(wrong) == 1:
                doubt = self.each.ask(int(wrong[0, self.each.risks[wrong[0]].argmax()]))
            few = 7 - min(len(wrong), 12), 10 - 25 * len(wrong) / len(self.joints)
            yield self._as_a_whole("many-mismatches", doubt, *few, self.each.margins[wrong, -1].min() / 2)

    def _bee_checks(self) -> Iterator[Checks]:
        """Of the best rival naming under which some joint would be judged otherwise."""
        best = self.namings[0]
        for rival in self.namings[1:]:
            if (differs := self.mismatched(rival) != self.mismatched()).any():
                message = "It is unclear which symbol is the bee, and so whether this joint matches."
                leads = np.clip([best.support - rival.support, best.looks - rival.looks], -_SUREST_BEE / 3, _SUREST_BEE)
                yield self._as_a_whole("bee", self._doubt(self.joints[differs][0, 0], "bee", message), *leads)
                return


def sort_symbols(
    centres: Array,
    embeddings: Array,
    logits: Array,
    joints: Array,
    taught: Taught,
    legible: Array | None = None,
    trusted: Array | None = None,
) -> Symbols:
    """Group and name crops, from what the model made of them. Only the `trusted` ones may found a group."""
    embeddings, names, seeds = embeddings.astype(float), load("symbols").labels["name"], None
    if familiar := taught.recognises("symbol", embeddings):
        logits = logits + taught.evidence("symbol", embeddings, names)
        seeds = means if len(means := taught.means("symbol")) == SYMBOLS else None
    if seeds is None and trusted is not None:
        seeds = rough_means(embeddings[trusted])
    return Symbols(centres, joints, group_symbols(embeddings, seeds), logits, legible, familiar)


def _trusted(legible: Array, groups: list[Array]) -> Array:
    """A blank, or the logo on a loose tile's back, would be a group of its own, and two symbols would share one."""
    clear = (legible >= 0) | ((legible < 0).mean() >= 0.5)
    laid = clear & np.isin(np.arange(len(legible)) // 6, np.vstack(groups) // 6)
    return laid if laid.sum() >= ALL_SYMBOLS_SHOW else clear


def look_again(
    pyramid: Pyramid, centres: Array, shapes: Array, views: Array, seen: dict[str, Array], rows: Array
) -> None:
    """Pools what has been `seen` of some crops with a look through each of the (k, 2, 2) `views`."""
    frames = np.tile(centres[rows], (len(views), 1)), np.vstack([shapes[rows] @ view for view in views])
    for part, again in pyramid.show(load("symbols"), *frames, SYMBOL).items():
        seen[part][rows] = (seen[part][rows] + sum(np.split(again, len(views)))) / (1 + len(views))


def read_symbols(pyramid: Pyramid, tiles: Detections, groups: list[Array], powers: Array, taught: Taught) -> Symbols:
    """`groups` holds the joints of each group of tiles, and `powers` the embeddings of the centres that bear one.

    The crops that one look leaves unclear get more. If a doubt is left after that, so do all the others.
    What is unclear even then is compared pixel by pixel.
    """
    centres, shapes = edge_frames(tiles.centres, tiles.shapes)
    seen = pyramid.show(load("symbols"), centres, shapes, SYMBOL)

    def sort(known: Taught) -> Symbols:
        crops = centres, unit(seen["embedding"]), seen["name"], groups[0]
        symbols = sort_symbols(*crops, known, seen["legible"], _trusted(seen["legible"], groups))
        return symbols.beside(powers).among_combs(groups)

    def compared(symbols: Symbols) -> Symbols:
        grouping = with_templates(pyramid, centres, shapes, symbols.grouping)
        return symbols if grouping is symbols.grouping else replace(symbols, grouping=grouping).among_combs(groups)

    symbols = sort(taught)
    unclear = symbols.grouping.margins < _PLAIN_MARGIN
    if unclear.any():
        look_again(pyramid, centres, shapes, _VIEWS, seen, unclear)
        symbols = sort(taught)
    if symbols.doubts():
        look_again(pyramid, centres, shapes, _VIEWS, seen, ~unclear)
        symbols = sort(taught)
    return compared(symbols).against(compared(sort(UNTAUGHT))) if symbols.familiar else compared(symbols)


def bearing_symbols(pyramid: Pyramid, places: Detections, symbols: Symbols) -> Array:
    """Which places show these symbols on most of their sides, as plainly as nearly all crops of the tiles do."""
    seen = pyramid.show(load("symbols"), *edge_frames(places.centres, places.shapes), SYMBOL)
    fits = (seen["embedding"] @ symbols.grouping.means.T).max(1)
    shown = (fits > np.percentile(symbols.grouping.fits, _POOR_FIT)) & (seen["legible"] > 0)
    return shown.reshape(-1, 6).sum(1) > 3


def match_symbols(pyramid: Pyramid, tiles: Detections, known: Taught) -> tuple[list[str], Checks]:
    """Names each symbol after the likest known one. With none known, each is a guess that fits nothing."""
    centres, shapes = edge_frames(tiles.centres, tiles.shapes)
    seen = pyramid.show(load("symbols"), centres, shapes, SYMBOL)
    if names := known.labels("symbol"):
        cosines = seen["embedding"] @ (means := known.means("symbol")).T
    else:
        names, cosines, means = load("symbols").labels["name"], softmax(seen["name"]) / 10, np.eye(SYMBOLS)
    grouping = Grouping(cosines.argmax(1), cosines, means)
    checks = symbol_checks(centres, np.array(names), grouping, True)
    return [names[group] for group in grouping.labels], checks
