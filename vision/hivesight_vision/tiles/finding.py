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
from hivesight_vision.tiles.detections import (
    FACE_DOWN,
    HIVE,
    HONEYCOMBS,
    KINDS,
    NOTHING,
    OVERLAP,
    SAME_TILE,
    TILE,
    Detections,
)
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
from hivesight_vision.tiles.weighing import reconsidered

_SHARP_RADIUS = 45  # below this many decoded pixels, a symbol gains from decoding more
_BEST_RADII = (13, 21)  # two scans, since near tiles are larger than far ones and each scan misses others
_CLEAR_PEAK, _CLEAR_BOARD = 0.6, 0.7  # the detector gives most real tiles over 0.8, and a football's patches less
_TOGETHER = 1.3  # what the two models' chances must add up to, where the detector is unsure
_PLAIN_TILE, _PLAIN_PEAK = 0.97, 0.8  # what nearly every tile in clear view gets at its first look
_PLAIN_RIVAL, _MOST_RIVALS = 0.9, 24
_MANY = 20  # tiles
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


def _scanned_for(pyramid: Pyramid, anchors: Detections) -> Detections:
    """The detector's candidates, at the scales that suit the anchors' size."""
    radius = float(np.median(anchors.radii))
    return candidates(pyramid, [max(radius / size, FINEST_STEP / 2) for size in _BEST_RADII])


def _beyond_doubt(places: Detections) -> Array:
    """Where another look would change nothing."""
    return (places.presence > _PLAIN_TILE) & (places.peaks > _PLAIN_PEAK) & (places.covered < 1 - _PLAIN_TILE)


def _examined(pyramid: Pyramid, scan: Scan, watch: Stopwatch) -> tuple[Detections, Detections]:
    """Every candidate of the size that `scan` found, and unexamined, those of other sizes.

    If the scan saw the tiles at a good size, it stands for one of two.
    """
    radius = float(np.median(scan.group.radii))
    smaller, larger = _BEST_RADII
    stacking = scan.group.kinds.sum(0).argmax() == HIVE  # a scan that was good enough for tiles may miss their heights
    if stacking or pyramid is not scan.pyramid or not smaller <= radius / scan.step <= larger:
        places, known = _scanned_for(pyramid, scan.group), scan.scouts[:0]
    else:
        other = smaller if radius / scan.step > smaller * 1.15 else larger
        places = scan.places + candidates(pyramid, [max(radius / other, FINEST_STEP / 2)])
        places = places.distinct(places.peaks)
        known = scan.scouts[_beyond_doubt(scan.scouts) & same_size(scan.scouts, scan.group)]
    fitting = same_size(places, scan.group)
    watch.lap("detect")
    fresh = places[fitting & ~places.any_near(known.centres, SAME_TILE)]
    known, others = known + faces.examine(pyramid, fresh), places[~fitting]
    # One small group foretells far sizes poorly. All the tiles that it has let in do so better.
    while (late := (others.peaks > _NOTICED) & same_size(others, with_companions(scan.group, printed(known)))).any():
        known, others = known + faces.examine(pyramid, others[late]), others[~late]
    return known, others


def _decide(pyramid: Pyramid, places: Detections, board: Detections, kind: int) -> FoundTiles:
    """Which of the examined places hold tiles like those of `board`."""
    settled = _beyond_doubt(places) & (kind != HIVE)  # heights need the finer outline of a second look
    possible = (places.kinds[:, NOTHING] < 1 - _MAYBE) | (places.peaks > _NOTICED)
    places = places[settled] + faces.confirm(pyramid, places[~settled & possible])
    places = as_game(places[same_size(places, with_companions(board, printed(places)))], kind, board)
    places = _without_overlaps(places, kind == HIVE)
    # A tile half hidden by a stack looks less like one, so there the detector's word counts for more.
    behind = places.any_near(places.centres[places.heights.argmax(1) > 0], OVERLAP)
    taken = places.presence > np.where(behind & (places.peaks > _CLEAR_PEAK), _MAYBE, TILE)
    if kind != HIVE:  # with no stacks to hide them, the detector sees flat tiles clearly
        taken &= (places.peaks > _CLEAR_PEAK) | (places.presence + places.peaks > _TOGETHER)
    suspected = ~taken & (places.presence > _MAYBE) & (places.presence + places.peaks > TILE)
    suspected &= (places.kinds[:, FACE_DOWN] < places.presence / 2) | (places.peaks > _NOTICED)
    found = fill_in(pyramid, places[taken], places[suspected], kind)
    passed = places[~taken & ~suspected]
    return replace(found, passed=passed[~passed.any_near(found.tiles.centres, OVERLAP)])


def _rivals(pyramid: Pyramid, others: Detections, found: FoundTiles, kind: int) -> Detections:
    """A group of the other tile game, among the tiles and the detector's clear candidates of `others` sizes."""
    others = others[(others.peaks > _CLEAR_PEAK) & ~others.any_near(found.tiles.centres, OVERLAP)]
    others = others.distinct(others.peaks)
    places = found.tiles + faces.examine(pyramid, others[:_MOST_RIVALS])
    group = main_group(places[places.kinds[:, HIVE + HONEYCOMBS - kind] > _PLAIN_RIVAL])
    return group if len(group) >= FEW else group[:0]


def _around(photo: Photo, scan: Scan, watch: Stopwatch) -> tuple[str, FoundTiles] | None:
    """The tiles that are like those of the scan's group."""
    pyramid = sharpened(photo, scan.pyramid, _SHARP_RADIUS / float(np.median(scan.group.radii)))
    watch.lap("decode")
    (places, others), kind = _examined(pyramid, scan, watch), int(scan.group.kinds.sum(0).argmax())
    shown = printed(places.distinct(places.peaks))
    board = main_group(
        shown[shown.kinds[:, HIVE + HONEYCOMBS - kind] < _PLAIN_RIVAL] if len(scan.group) > FEW else shown
    )
    if len(board) < 2 or (len(board) < 2 * FEW and np.median(board.peaks) < _CLEAR_BOARD):
        return None
    kind = int(board.kinds.sum(0).argmax())
    found = reconsidered(_decide(pyramid, places, board, kind), kind)
    found = replace(found, rivals=_rivals(pyramid, scan.places + others, found, kind))
    watch.lap("examine")
    # A wall or a floor of hexagons makes many tiles, of which the detector would not vouch for half.
    pattern = len(found.tiles) > _MANY and np.median(found.tiles.peaks) < _CLEAR_PEAK
    return (KINDS[kind], found) if len(main_group(printed(found.tiles))) > 1 and not pattern else None


@once_per_photo
def _main_game(photo: Photo, watch: Stopwatch) -> tuple[Scan, tuple[str, FoundTiles] | None]:
    scan = find_scale(photo, watch)
    return scan, _around(photo, scan, watch) if scan.group else None


def tile_game(photo: Photo, watch: Stopwatch) -> str | None:
    """The name of the game whose tiles make a board in the photo."""
    return found[0] if (found := _main_game(photo, watch)[1]) else None


def find_tiles(photo: Photo, game: str, watch: Stopwatch) -> FoundTiles:
    """Raises NoBoardError unless there are tiles of `game`."""
    scan, found = _main_game(photo, watch)
    if found and found[0] != game and found[1].rivals:
        found = _around(photo, replace(scan, group=found[1].rivals), watch)
    if found is None or found[0] != game:
        raise NoBoardError(NO_BOARD)
    return found[1]


def find_again(pyramid: Pyramid, anchors: Detections, kind: int) -> FoundTiles:
    """For a video, where the game is known and `anchors` from an earlier frame give the tiles' size."""
    places = _scanned_for(pyramid, anchors)
    places = faces.examine(pyramid, places[same_size(places, anchors)])
    found = _decide(pyramid, places, anchors, kind)
    # A video shows whether a place has changed, so there the detector's word alone makes a suspect.
    passed_over = places[(places.peaks > _NOTICED) & ~places.any_near((found.tiles + found.suspects).centres, OVERLAP)]
    passed_over = replace(passed_over, kinds=(passed_over.kinds + 6 * np.eye(len(KINDS))[kind]) / 7)
    return replace(found, suspects=found.suspects + passed_over.distinct(passed_over.peaks))
