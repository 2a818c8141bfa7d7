"""Finds every tile in a photo, whatever its size and whichever game it belongs to."""

from dataclasses import dataclass

import numpy as np

from hivesight.errors import NoBoardError, WrongGameError
from hivesight.rules import hexgrid
from hivesight.vision import detect, faces, lattice, outline
from hivesight.vision.arrays import Array
from hivesight.vision.crops import Pyramid
from hivesight.vision.decode import Photo
from hivesight.vision.sightings import HIVE, HONEYCOMBS, KINDS, Sightings
from hivesight.vision.stopwatch import Stopwatch

NO_BOARD = "No game found: it takes at least two touching tiles, face up and in clear view."
_FIRST_DECODE = 1500  # long side; enough for a comb that fills much of the photo
_SHARP_RADIUS = 45  # below this many decoded pixels, a symbol gains from decoding more
_COARSE_SCANS = (80, 160, 320, 560)  # long sides that are always scanned
_FINEST_STEP = 1.4  # brings a slanted tile of radius 20 into the detector's range
_BEST_RADIUS = 17
_MOST_CANDIDATES = 1500
_TILE, _MAYBE = 0.6, 0.25  # chances from which a place counts as a tile, or is worth a doubt
_GUESSED_TILE = 0.9  # for a place that the detector passed over


@dataclass(frozen=True)
class Survey:
    pyramid: Pyramid
    tiles: Sightings
    suspects: Sightings  # places that may hold a tile
    hidden: Sightings  # empty cells beside tiles that something covers


def _largest_group(tiles: Sightings) -> Sightings:
    groups = lattice.find_groups(len(tiles), lattice.find_contacts(tiles.grounded(), tiles.shapes))
    return tiles[groups[0].rows] if groups else tiles


def _printed(places: Sightings) -> Sightings:
    """Bare hexagons are common, in floors for one, so only printed tiles show that there is a game."""
    return places[places.kinds[:, [HONEYCOMBS, HIVE]].sum(1) > _TILE]


def _candidates(pyramid: Pyramid, steps: list[float]) -> Sightings:
    scans = [detect.scan(pyramid, step) for step in steps]
    merit = np.concatenate(
        [s.peaks - 0.3 * np.abs(np.log(s.radii / step / _BEST_RADIUS)) for s, step in zip(scans, steps, strict=True)]
    )
    return sum(scans[1:], scans[0]).distinct(merit)[:_MOST_CANDIDATES]


def _sharpened(photo: Photo, pyramid: Pyramid, scale: float) -> Pyramid:
    """A pyramid with at least `scale` decoded pixels to each of the photo's."""
    if pyramid.scale >= min(scale, 1):
        return pyramid
    return Pyramid(photo.pixels(int(max(photo.size) * scale)), photo.size)


def _find_scale(photo: Photo, watch: Stopwatch) -> tuple[Pyramid, Sightings, Sightings]:
    """Scan from coarse to fine until tiles show. Returns the examined places, and the tiles that set the scale."""
    pyramid = Pyramid(photo.pixels(_FIRST_DECODE), photo.size)
    watch.lap("decode")
    steps = [max(photo.size) / side for side in _COARSE_SCANS]
    while True:
        candidates = _candidates(pyramid, steps)
        watch.lap("detect")
        places = faces.examine(pyramid, candidates)
        printed = _printed(places)
        group = _largest_group(printed.distinct(printed.peaks))
        watch.lap("examine")
        if len(group) >= 2:
            return pyramid, places, group
        if steps[-1] <= _FINEST_STEP:
            raise NoBoardError(NO_BOARD)
        steps = [max(steps[-1] / 2, _FINEST_STEP)]
        pyramid = _sharpened(photo, pyramid, 2 / steps[0])
        watch.lap("decode")


def _same_size(places: Sightings, anchors: Sightings) -> Array:
    """Which places are as large as a tile lying there would be. Pictures of tiles on a leaflet are not."""
    # In perspective, radius ** (2/3) changes linearly across the photo. Few anchors pull the slope towards 0.
    unit, middle = np.median(anchors.radii), anchors.centres.mean(0)
    spread, sizes = (anchors.centres - middle) / unit, (anchors.radii / unit) ** (2 / 3)
    slope = np.linalg.solve(spread.T @ spread + np.eye(2), spread.T @ (sizes - sizes.mean()))
    away = (places.centres - middle) / unit
    expected = (sizes.mean() + away @ slope).clip(0.3) ** 1.5 * unit
    return np.asarray(
        np.abs(np.log(places.radii / expected)) < 0.25 + 0.012 * np.linalg.norm(away, axis=1).clip(max=25)
    )


def _empty_cells(tiles: Sightings, size: tuple[int, int]) -> Sightings:
    """The places beside each group of tiles where the lattice has a cell and no tile was seen."""
    ground = tiles.grounded()
    contacts = lattice.find_contacts(ground, tiles.shapes)
    beside = outline.to_photo(ground, tiles.shapes, outline.SIDES * contacts.pitch)
    centres, hosts = [], []
    for group in lattice.find_groups(len(tiles), contacts):
        tile_at = {cell: tile for tile, cell in group.cells.items()}
        for cell in hexgrid.rim(tile_at) if len(group) > 1 else ():
            around = [(tile_at[other], side) for side, other in enumerate(hexgrid.neighbours(cell)) if other in tile_at]
            centres.append(np.mean([beside[tile, (side + 3 + group.turns[tile]) % 6] for tile, side in around], axis=0))
            hosts.append(around[0][0])
    count = len(hosts)
    cells = Sightings.unexamined(
        np.reshape(centres, (-1, 2)), tiles.shapes[hosts], tiles.drops[hosts], np.zeros((count, 3)), np.zeros(count)
    )
    return cells[
        ((cells.centres > -cells.radii[:, None] / 2) & (cells.centres < size + cells.radii[:, None] / 2)).all(1)
    ]


def _apart(places: Sightings, others: Sightings, reach: float) -> Sightings:
    return places[np.array([not len(rows) for rows in places.near(others.centres, reach)], bool)]


def _fill_in(pyramid: Pyramid, tiles: Sightings, suspects: Sightings) -> Survey:
    """Look into the empty cells beside the tiles, for those that the detector missed and for hands."""
    tried = tiles[:0]
    while len(cells := _apart(_empty_cells(tiles, pyramid.size), tried, 0.5)):
        cells = faces.examine(pyramid, cells)
        tried += cells
        likely = _apart(faces.confirm(pyramid, cells[cells.presence > _MAYBE]), tiles, 0.7)
        likely = likely[_same_size(likely, tiles)].distinct(likely.presence[_same_size(likely, tiles)])
        found = (likely.presence > _GUESSED_TILE) & (likely.kinds[:, [HONEYCOMBS, HIVE]].sum(1) > _TILE)
        suspects += likely[~found & (likely.presence > _TILE)]
        if not found.any():
            break
        tiles += likely[found]
    suspects = _apart(suspects, tiles, 0.7)
    return Survey(pyramid, tiles, suspects.distinct(suspects.presence), _apart(tried[tried.covered > 0.9], tiles, 0.7))


def survey(photo: Photo, game: str, watch: Stopwatch) -> Survey:
    """Raises NoBoardError, or WrongGameError when the tiles are not those of `game`."""
    pyramid, places, anchors = _find_scale(photo, watch)
    radius = float(np.median(anchors.radii))
    pyramid = _sharpened(photo, pyramid, _SHARP_RADIUS / radius)
    watch.lap("decode")
    more = _candidates(pyramid, [max(radius / _BEST_RADIUS, 0.8)])
    watch.lap("detect")
    places = places[(places.presence > _MAYBE) & _same_size(places, anchors)]
    more = _apart(more[_same_size(more, anchors)], places, 0.3)
    places += faces.examine(pyramid, more)
    places = faces.confirm(pyramid, places[places.presence > _MAYBE])
    places = places[_same_size(places, anchors)]
    places = places.distinct(places.presence + places.peaks)
    tiles = places[places.presence > _TILE]
    board = _largest_group(_printed(tiles))
    if len(board) < 2:
        raise NoBoardError(NO_BOARD)
    if (seen := KINDS[board.kinds.sum(0).argmax()]) != game:
        raise WrongGameError(f"This looks like {seen.title()}, not {game.title()}: read it as the game '{seen}'.")
    found = _fill_in(pyramid, tiles, places[(places.presence <= _TILE) & (places.presence > _MAYBE)])
    watch.lap("examine")
    return found
