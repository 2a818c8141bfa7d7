"""Counts the tiles beside the combs. Each costs a point, so their number must be certain too."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.certainty import Checks
from hivesight_vision.chances import lead
from hivesight_vision.honeycombs.piles import weigh_piles
from hivesight_vision.photo import outline
from hivesight_vision.tiles.detections import OVERLAP, Detections
from hivesight_vision.tiles.gaps import FoundTiles
from hivesight_vision.tiles.view import BESIDE, checks_on, clear, seeming
from hivesight_vision.tiles.weighing import tile_leads

_NO_TILE = -6  # nats, below which no rim makes a tile of a place
_RIM_SHOWS = 0.7, 0.95  # the shares of a tile in the photo between which its rim comes to count
_ADVICE = "Say how many tiles were dealt."


class Unused(NamedTuple):
    real: Array  # which of the face-up leftovers are tiles
    unread: Detections  # the others: face down, buried, or known by their rims alone
    checks: list[Checks]


def count_unused(found: FoundTiles, leftovers: Detections, backs: Detections, laid: Detections) -> Unused:
    far = found.uncounted[~found.uncounted.any_near(laid.centres, BESIDE)]
    far = far[tile_leads(found, far) > _NO_TILE]
    places = leftovers + backs + far.distinct(far.presence + far.peaks)
    rows, shows = np.arange(len(places)), outline.in_frame(places.centres, places.shapes, found.pyramid.size)
    there, heights = weigh_piles(found.pyramid, places, laid)
    leads = tile_leads(found, places) + there * np.interp(shows, _RIM_SHOWS, (0, 1)) * (1 - places.covered)
    taken = (leads > 0) & ((rows < len(leftovers) + len(backs)) | ~places.any_near(found.tiles.centres, OVERLAP))
    unused = replace(places, heights=heights)[taken]
    message = f"An unused tile may lie here that was not counted. {_ADVICE}"
    against = (-each[~taken] for each in (*seeming(places), leads))
    checks = [checks_on(places[~taken], "stray unused", "unused", message, *against)]
    checks += _checks(unused, shows[taken], leads[taken])
    return Unused(taken[: len(leftovers)], places[taken & (rows >= len(leftovers))] + _buried(unused), checks)


def _buried(unused: Detections) -> Detections:
    """The tiles under the tops of piles."""
    tops, depths = np.nonzero(unused.heights.argmax(1)[:, None] > np.arange(2))
    return replace(unused[tops], centres=unused.centres[tops] + unused.drops[tops] * (depths[:, None] + 1))


def _checks(unused: Detections, shows: Array, leads: Array) -> Iterator[Checks]:
    message = f"This was counted as an unused tile, but is not in clear view. {_ADVICE}"
    yield checks_on(unused, "unused", "unused", message, *seeming(unused), clear(unused), 15 * shows - 10, leads)
    lifts, message = unused.heights.argmax(1), f"It is unclear how many unused tiles are piled here. {_ADVICE}"
    yield checks_on(unused, "pile", "unused", message, lead(unused.heights, lifts).clip(max=14), -6 * (lifts > 0))
