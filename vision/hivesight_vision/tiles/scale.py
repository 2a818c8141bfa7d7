"""Finds how large the tiles are in a photo, by scanning it from coarse to fine."""

import numpy as np

from hivesight_rules.errors import NoBoardError
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.photo.decode import Photo
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles import detect, faces, lattice
from hivesight_vision.tiles.sightings import HIVE, HONEYCOMBS, OTHER, TILE, Sightings

NO_BOARD = (
    "No game found: it takes at least two touching tiles, face up and in clear view. "
    "Move closer, look down from above, and avoid glare."
)
_FIRST_DECODE = 1500  # long side; enough for a comb that fills much of the photo
_COARSE_SCANS = (80, 160, 320)  # long sides that are always scanned
FINEST_STEP = 1.4  # brings a slanted tile of radius 20 into the detector's range
_BEST_RADIUS = 17
_SCOUTING_PEAK, _MOST_SCOUTS = 0.3, 36  # a few clear tiles are enough to set the scale
_LONE_PEAK, _LONE_CHANCE = 0.6, 0.9  # a tile with no neighbour to vouch for it must be this clear
FEW = 4  # so few tiles may be a mirage of too coarse a scan, and get one finer look
_MOST_CANDIDATES = 1500


def main_group(tiles: Sightings) -> Sightings:
    """The touching tiles that cover most of the photo. A leaflet may picture more tiles, but smaller ones."""
    groups = lattice.find_groups(len(tiles), lattice.find_contacts(tiles.grounded(), tiles.shapes))
    weights = (tiles.radii * tiles.presence * tiles.peaks) ** 2
    return tiles[
        max((group.rows for group in groups if len(group) > 1), key=lambda rows: weights[rows].sum(), default=[])
    ]


def printed(places: Sightings) -> Sightings:
    """Bare hexagons are common, in floors for one, so only printed tiles show that there is a game."""
    return places[places.kinds[:, [HONEYCOMBS, HIVE]].sum(1) > TILE]


def candidates(pyramid: Pyramid, steps: list[float]) -> Sightings:
    scans = detect.scans(pyramid, steps)
    merit = np.concatenate(
        [s.peaks - 0.3 * np.abs(np.log(s.radii / step / _BEST_RADIUS)) for s, step in zip(scans, steps, strict=True)]
    )
    return sum(scans[1:], scans[0]).distinct(merit)[:_MOST_CANDIDATES]


def sharpened(photo: Photo, pyramid: Pyramid, scale: float) -> Pyramid:
    """A pyramid with at least `scale` decoded pixels to each of the photo's."""
    if pyramid.scale >= min(scale, 1):
        return pyramid
    return Pyramid(photo.pixels(int(max(photo.size) * scale)), photo.size)


def find_scale(photo: Photo, watch: Stopwatch) -> tuple[Pyramid, Sightings]:
    """Scan from coarse to fine until tiles show. Returns a group of them, which sets the scale."""
    pyramid = Pyramid(photo.pixels(_FIRST_DECODE), photo.size)
    watch.lap("decode")
    steps = [max(photo.size) / side for side in _COARSE_SCANS]
    fallback: Sightings | None = None
    while True:
        places = candidates(pyramid, steps)
        watch.lap("detect")
        shown = printed(faces.examine(pyramid, places[places.peaks > _SCOUTING_PEAK][:_MOST_SCOUTS]))
        group = main_group(shown.distinct(shown.peaks))
        watch.lap("examine")
        if len(group) > FEW or (len(group) and steps[-1] <= FINEST_STEP):
            return pyramid, group
        if fallback:
            return pyramid, group if len(group) > len(fallback) else fallback
        if steps[-1] <= FINEST_STEP:
            raise NoBoardError(NO_BOARD)
        steps, fallback = [max(steps[-1] / 2, FINEST_STEP)], group
        pyramid = sharpened(photo, pyramid, 2 / steps[0])
        watch.lap("decode")


def scout(pyramid: Pyramid, kind: int) -> Sightings:
    """The clear tiles of one kind in a video's frame, even a lone one, to set the scale by."""
    places = candidates(pyramid, [max(pyramid.size) / side for side in (*_COARSE_SCANS, 2 * _COARSE_SCANS[-1])])
    places = faces.examine(pyramid, places[places.peaks > _LONE_PEAK][:_MOST_SCOUTS])
    # With no neighbours, an unfamiliar tile is easily taken for another game's.
    clear = places[places.kinds[:, [kind, OTHER]].sum(1) > _LONE_CHANCE]
    return main_group(clear) or clear[:1]
