"""What all the photos of a game of Hive say of its pieces. Costs are in nats."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, permutations

from hivesight_rules.hive.drawings import Likeness
from hivesight_rules.hive.naming import Course, named
from hivesight_rules.hive.pieces import KINDS
from hivesight_rules.match.entries import Label, Sighting

# A photo's word against the other kinds: where it is clear, where it has a doubt, and by that doubt's choices.
_PLAINLY_NOT, _LIKELY_NOT, _NO_CHOICE, _NEXT_CHOICE = 6, 2, 4, 1.1
_OTHER_COLOUR = 3  # more, where no choice even has its colour
_WEIGHTS = {"doubted": 1, "clear": 4, "corrected": 1000}
_NEVER_ALIKE, _ALWAYS_ALIKE = -3, 7  # the likeness of two pieces that bore one drawing in no photo, and in all


def _looks(sightings: Iterable[Sighting]) -> dict[str, float]:
    """A mean, since a drawing that misleads one photo misleads the next."""
    sums, weights = dict.fromkeys(KINDS, 0.0), 0
    for (kinds, how), count in Counter((each.kinds, each.how) for each in sightings).items():
        others = _PLAINLY_NOT if how != "doubted" else _NO_CHOICE if len(kinds) > 1 else _LIKELY_NOT
        weights += (weight := count * _WEIGHTS[how])
        for kind in KINDS:
            recoloured = _OTHER_COLOUR * all(kind[0] != each[0] for each in kinds)
            sums[kind] += weight * (_NEXT_CHOICE * kinds.index(kind) if kind in kinds else others + recoloured)
    return {kind: total / weights for kind, total in sums.items()}


def _likeness(photos: Sequence[Sequence[Sighting]]) -> Likeness:
    same, both = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    for photo in photos:
        drawings = {each.tile: each.drawing for each in photo if each.drawing is not None}
        both.update(pairs := list(permutations(drawings, 2)))
        same.update((one, other) for one, other in pairs if drawings[one] == drawings[other])
    return {pair: _NEVER_ALIKE + (_ALWAYS_ALIKE - _NEVER_ALIKE) * same[pair] / count for pair, count in both.items()}


def photographed(
    labels: Mapping[int, Label], photos: Sequence[Sequence[Sighting]], course: Course, joined: bool
) -> dict[int, Label]:
    """The labels in the light of all photos. One that no photo has seen stays as it is."""
    own = defaultdict[int, list[Sighting]](list)
    for each in chain(*photos):
        own[each.tile].append(each)
    kinds = {tile: label.piece for tile, label in labels.items() if label.piece in KINDS}
    known = (piece for piece in dict(course) if piece in own or piece in kinds)
    looks = {piece: _looks(own[piece]) if piece in own else {kinds[piece]: 0} for piece in known}
    found = {label.tile: label for label in named(looks, _likeness(photos), course, joined, {}) if label.tile in own}
    for tile, label in found.items():
        # A doubt that stands keeps its first words, which may tell its cause. A piece that is always plain gets none.
        plain = all(each.how != "doubted" and each.kinds[0] == label.piece for each in own[tile])
        if label.piece == kinds.get(tile) and (plain or (label.doubt and labels[tile].doubt)):
            found[tile] = replace(label, doubt=None if plain else labels[tile].doubt)
    return {**labels, **found}
