"""Finds how large the tiles are in a photo, by scanning it from coarse to fine."""

from dataclasses import dataclass, replace

import numpy as np

from hivesight_vision.photo.crops import Pyramid, gain_for
from hivesight_vision.photo.decode import Photo
from hivesight_vision.photo.once import once_per_photo
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles import detect, faces, lattice
from hivesight_vision.tiles.detections import HIVE, HONEYCOMBS, OTHER, TILE, Detections

NO_BOARD = (
    "No game found: it takes at least two touching tiles, face up and in clear view. "
    "Move closer, look down from above, and avoid glare."
)
_FIRST_DECODE = 1500  # long side; enough for a comb that fills much of the photo
_COARSE_SCANS = (80, 160, 320)  # long sides that are always scanned
FINEST_STEP = 1.4  # brings a slanted tile of radius 20 into the detector's range
_LARGEST_SCAN = 2900  # long side: all of 12 megapixels, and a bound on what a larger photo of no game costs
_BEST_RADIUS = 17
_SCOUTING_PEAK, _MOST_SCOUTS = 0.3, 36  # a few clear tiles are enough to set the scale
_LONE_PEAK, _LONE_CHANCE = 0.6, 0.9  # a tile with no neighbour to vouch for it must be this clear
FEW = 4  # so few tiles may be a mirage of too coarse a scan, and get one finer look
_MOST_CANDIDATES = 1500


def main_group(tiles: Detections) -> Detections:
    """The touching tiles that cover most of the photo. A leaflet may picture more tiles, but smaller ones."""
    groups = lattice.find_groups(len(tiles), lattice.find_contacts(tiles.grounded(), tiles.shapes))
    weights = (tiles.radii * tiles.presence * tiles.peaks) ** 2
    return tiles[
        max((group.rows for group in groups if len(group) > 1), key=lambda rows: weights[rows].sum(), default=[])
    ]


def printed(places: Detections) -> Detections:
    """Bare hexagons are common, in floors for one, so only printed tiles show that there is a game."""
    return places[places.kinds[:, [HONEYCOMBS, HIVE]].sum(1) > TILE]


def candidates(pyramid: Pyramid, steps: list[float]) -> Detections:
    scans = detect.scans(pyramid, steps)
    merit = np.concatenate(
        [s.peaks - 0.3 * np.abs(np.log(s.radii / step / _BEST_RADIUS)) for s, step in zip(scans, steps, strict=True)]
    )
    return sum(scans[1:], scans[0]).distinct(merit)[:_MOST_CANDIDATES]


def sharpened(photo: Photo, pyramid: Pyramid, scale: float) -> Pyramid:
    """A pyramid with at least `scale` decoded pixels to each of the photo's."""
    if pyramid.scale >= min(scale, 1):
        return pyramid
    return Pyramid(photo.pixels(int(max(photo.size) * scale)), photo.size, pyramid.gain)


@dataclass(frozen=True)
class Scan:
    pyramid: Pyramid
    step: float  # the photo's pixels to one of the detector's
    places: Detections  # all that the detector saw
    scouts: Detections  # the clearest of them, examined
    group: Detections  # the main group of printed tiles among those, which sets the scale

    @property
    def shows_tiles(self) -> bool:
        """Beyond doubt. The cells of a printed board are hexagons too, but few of them pass for tiles."""
        return len(self.group) > FEW and 2 * len(printed(self.scouts)) > len(self.scouts)


def _scan(pyramid: Pyramid, steps: list[float], watch: Stopwatch) -> Scan:
    watch.lap("decode")
    places = candidates(pyramid, steps)
    watch.lap("detect")
    scouts = faces.examine(pyramid, places[places.peaks > _SCOUTING_PEAK][:_MOST_SCOUTS])
    shown = printed(scouts)
    group = main_group(shown.distinct(shown.peaks))
    watch.lap("examine")
    return Scan(pyramid, steps[-1], places, scouts, group)


@once_per_photo
def glance(photo: Photo, watch: Stopwatch) -> Scan:
    """The coarse scans, which find tiles that fill much of the photo."""
    pixels = photo.pixels(_FIRST_DECODE)
    pyramid = Pyramid(pixels, photo.size, gain_for(pixels))
    return _scan(pyramid, [max(photo.size) / side for side in _COARSE_SCANS], watch)


def find_scale(photo: Photo, watch: Stopwatch) -> Scan:
    """Scan from coarse to fine until tiles show. The group is empty if none does."""
    scan = glance(photo, watch)
    finest = max(FINEST_STEP, max(photo.size) / _LARGEST_SCAN)
    while len(scan.group) <= FEW and scan.step > finest:
        step = max(scan.step / 2, finest)
        finer = _scan(sharpened(photo, scan.pyramid, 2 / step), [step], watch)
        if scan.group:
            return finer if len(finer.group) > len(scan.group) else replace(scan, pyramid=finer.pyramid)
        scan = finer
    return scan


def scout(pyramid: Pyramid, kind: int) -> Detections:
    """The clear tiles of one kind in a video's frame, even a lone one, to set the scale by."""
    places = candidates(pyramid, [max(pyramid.size) / side for side in (*_COARSE_SCANS, 2 * _COARSE_SCANS[-1])])
    places = faces.examine(pyramid, places[places.peaks > _LONE_PEAK][:_MOST_SCOUTS])
    # With no neighbours, an unfamiliar tile is easily taken for another game's.
    clear = places[places.kinds[:, [kind, OTHER]].sum(1) > _LONE_CHANCE]
    return main_group(clear) or clear[:1]
