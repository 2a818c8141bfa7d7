"""Finds every tile in a photo, whatever its size and whichever game it belongs to."""

from dataclasses import replace

import numpy as np

from hivesight_rules.errors import NoBoardError
from hivesight_vision.arrays import Array
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.photo.decode import Photo
from hivesight_vision.photo.once import once_per_photo
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles import faces
from hivesight_vision.tiles.detections import FACE_DOWN, HIVE, KINDS, NOTHING, OVERLAP, SAME_TILE, TILE, Detections
from hivesight_vision.tiles.gaps import FoundTiles, as_game, fill_in
from hivesight_vision.tiles.scale import (
    FEW,
    FINEST_STEP,
    NO_BOARD,
    Scan,
    candidates,
    find_scale,
    main_group,
    printed,
    sharpened,
)
from hivesight_vision.tiles.sizes import same_size, with_companions

_SHARP_RADIUS = 45  # below this many decoded pixels, a symbol gains from decoding more
_BEST_RADII = (13, 21)  # two scans, since near tiles are larger than far ones and each scan misses others
_CLEAR_PEAK, _CLEAR_BOARD = 0.6, 0.7  # the detector gives most real tiles over 0.8, and a football's patches less
_BEYOND_DOUBT = 0.98
_PLAIN_TILE, _PLAIN_PEAK = 0.97, 0.8  # what nearly every tile in clear view gets at its first look
_NOTICED = 0.45
_MAYBE = 0.25  # the chance from which a place is worth a doubt


def _without_overlaps(places: Detections, stacking: bool) -> Detections:
    """Two solid tiles cannot share a place on the table, so of two that would, the less likely goes."""
    places = places.distinct(places.presence + places.peaks)
    flat = (places.heights.argmax(1) == 0) | (not stacking)
    # Where there are stacks, a clear tile may overlap another because its height was misjudged.
    doubtful = flat & ((places.peaks < _CLEAR_PEAK) | (not stacking))
    keep = np.ones(len(places), bool)
    for row, others in enumerate(places.near(places.centres, OVERLAP)):
        if keep[row] and flat[row] and places.presence[row] > TILE:
            keep[others[(others > row) & doubtful[others]]] = False
    return places[keep]


def _like(pyramid: Pyramid, anchors: Detections) -> Detections:
    """The detector's candidates that have the anchors' size."""
    radius = float(np.median(anchors.radii))
    places = candidates(pyramid, [max(radius / size, FINEST_STEP / 2) for size in _BEST_RADII])
    return places[same_size(places, anchors)]


def _beyond_doubt(places: Detections) -> Array:
    """Where another look would change nothing."""
    return (places.presence > _PLAIN_TILE) & (places.peaks > _PLAIN_PEAK) & (places.covered < 1 - _PLAIN_TILE)


def _examined(pyramid: Pyramid, scan: Scan, watch: Stopwatch) -> Detections:
    """Every candidate of the size that `scan` found. If it saw them at a good size, it stands for one of two scans."""
    radius = float(np.median(scan.group.radii))
    smaller, larger = _BEST_RADII
    stacking = scan.group.kinds.sum(0).argmax() == HIVE  # a scan that was good enough for tiles may miss their heights
    if stacking or pyramid is not scan.pyramid or not smaller <= radius / scan.step <= larger:
        places = _like(pyramid, scan.group)
        watch.lap("detect")
        return faces.examine(pyramid, places)
    other = smaller if radius / scan.step > smaller * 1.15 else larger
    places = scan.places + candidates(pyramid, [max(radius / other, FINEST_STEP / 2)])
    places = places[same_size(places, scan.group)]
    watch.lap("detect")
    known = scan.scouts[_beyond_doubt(scan.scouts) & same_size(scan.scouts, scan.group)]
    places = places.distinct(places.peaks)
    return known + faces.examine(pyramid, places[~places.any_near(known.centres, SAME_TILE)])


def _decide(pyramid: Pyramid, places: Detections, board: Detections, kind: int) -> FoundTiles:
    """Which of the examined places hold tiles like those of `board`."""
    settled = _beyond_doubt(places) & (kind != HIVE)  # heights need the finer outline of a second look
    places = places[settled] + faces.confirm(pyramid, places[~settled & (places.kinds[:, NOTHING] < 1 - _MAYBE)])
    places = as_game(places[same_size(places, with_companions(board, printed(places)))], kind, board)
    places = _without_overlaps(places, kind == HIVE)
    # A tile half hidden by a stack looks less like one, so there the detector's word counts for more.
    behind = places.any_near(places.centres[places.heights.argmax(1) > 0], OVERLAP)
    taken = places.presence > np.where(behind & (places.peaks > _CLEAR_PEAK), _MAYBE, TILE)
    if kind != HIVE:  # with no stacks to hide them, the detector sees flat tiles clearly
        taken &= (places.peaks > _CLEAR_PEAK) | (places.presence > _BEYOND_DOUBT)
    suspected = ~taken & (places.presence > _MAYBE) & (places.presence + places.peaks > TILE)
    suspected &= (places.kinds[:, FACE_DOWN] < places.presence / 2) | (places.peaks > _NOTICED)
    return fill_in(pyramid, places[taken], places[suspected], kind)


@once_per_photo
def _board_and_tiles(photo: Photo, watch: Stopwatch) -> tuple[str, FoundTiles] | None:
    scan = find_scale(photo, watch)
    if not scan.group:
        return None
    pyramid = sharpened(photo, scan.pyramid, _SHARP_RADIUS / float(np.median(scan.group.radii)))
    watch.lap("decode")
    places = _examined(pyramid, scan, watch)
    board = main_group(printed(places.distinct(places.peaks)))
    if len(board) < 2 or (len(board) < 2 * FEW and np.median(board.peaks) < _CLEAR_BOARD):
        return None
    kind = int(board.kinds.sum(0).argmax())
    found = _decide(pyramid, places, board, kind)
    watch.lap("examine")
    return (KINDS[kind], found) if len(main_group(printed(found.tiles))) > 1 else None


def tile_game(photo: Photo, watch: Stopwatch) -> str | None:
    """The name of the game whose tiles make a board in the photo."""
    return found[0] if (found := _board_and_tiles(photo, watch)) else None


def find_tiles(photo: Photo, game: str, watch: Stopwatch) -> FoundTiles:
    """Raises NoBoardError unless the tiles are those of `game`."""
    found = _board_and_tiles(photo, watch)
    if found is None or found[0] != game:
        raise NoBoardError(NO_BOARD)
    return found[1]


def find_again(pyramid: Pyramid, anchors: Detections, kind: int) -> FoundTiles:
    """For a video, where the game is known and `anchors` from an earlier frame give the tiles' size."""
    places = faces.examine(pyramid, _like(pyramid, anchors))
    found = _decide(pyramid, places, anchors, kind)
    # A video shows whether a place has changed, so there the detector's word alone makes a suspect.
    passed_over = places[(places.peaks > _NOTICED) & ~places.any_near((found.tiles + found.suspects).centres, OVERLAP)]
    passed_over = replace(passed_over, kinds=(passed_over.kinds + 6 * np.eye(len(KINDS))[kind]) / 7)
    return replace(found, suspects=found.suspects + passed_over.distinct(passed_over.peaks))
