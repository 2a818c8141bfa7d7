"""Finds every tile in a photo, whatever its size and whichever game it belongs to."""

from dataclasses import dataclass, replace

import numpy as np

from hivesight.errors import NoBoardError, WrongGameError
from hivesight.rules import hexgrid
from hivesight.vision import detect, faces, lattice, outline
from hivesight.vision.crops import Pyramid
from hivesight.vision.decode import Photo
from hivesight.vision.sightings import FACE_DOWN, HIVE, HONEYCOMBS, KINDS, NOTHING, OTHER, Sightings
from hivesight.vision.sizes import same_size, with_companions
from hivesight.vision.stopwatch import Stopwatch
from hivesight.vision.surface import off_table

NO_BOARD = "No game found: it takes at least two touching tiles, face up and in clear view."
GLIMPSE = 0.12  # the least share of a cell that must be in the photo to tell whether a tile lies there
_FIRST_DECODE = 1500  # long side; enough for a comb that fills much of the photo
_SHARP_RADIUS = 45  # below this many decoded pixels, a symbol gains from decoding more
_COARSE_SCANS = (80, 160, 320)  # long sides that are always scanned
_FINEST_STEP = 1.4  # brings a slanted tile of radius 20 into the detector's range
_BEST_RADII = (13, 21)  # two scans, since near tiles are larger than far ones and each scan misses others
_BEST_RADIUS = 17
_SCOUTING_PEAK, _MOST_SCOUTS = 0.3, 36  # a few clear tiles are enough to set the scale
_FEW = 4  # so few tiles may be a mirage of too coarse a scan, and get one finer look
_CLEAR_PEAK, _CLEAR_BOARD = 0.6, 0.7  # the detector gives most real tiles over 0.8, and a football's patches less

_OVERLAP, _BESIDE = 1.25, 2.3  # tile radii between centres
_MOST_CANDIDATES = 1500
_TILE, _MAYBE = 0.6, 0.25  # chances from which a place counts as a tile, or is worth a doubt
_GLIMPSED = 0.1  # worth a doubt at the photo's edge, where even a tile looks little like one
_GUESSED_TILE = 0.9  # for a place that the detector passed over


@dataclass(frozen=True)
class Survey:
    pyramid: Pyramid
    tiles: Sightings
    suspects: Sightings  # places that may hold a tile
    hidden: Sightings  # empty cells beside tiles that something covers


def _main_group(tiles: Sightings) -> Sightings:
    """The touching tiles that cover most of the photo. A leaflet may picture more tiles, but smaller ones."""
    groups = lattice.find_groups(len(tiles), lattice.find_contacts(tiles.grounded(), tiles.shapes))
    weights = (tiles.radii * tiles.presence * tiles.peaks) ** 2
    return tiles[
        max((group.rows for group in groups if len(group) > 1), key=lambda rows: weights[rows].sum(), default=[])
    ]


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


def _find_scale(photo: Photo, watch: Stopwatch) -> tuple[Pyramid, Sightings]:
    """Scan from coarse to fine until tiles show. Returns a group of them, which sets the scale."""
    pyramid = Pyramid(photo.pixels(_FIRST_DECODE), photo.size)
    watch.lap("decode")
    steps = [max(photo.size) / side for side in _COARSE_SCANS]
    fallback: Sightings | None = None
    while True:
        candidates = _candidates(pyramid, steps)
        watch.lap("detect")
        printed = _printed(faces.examine(pyramid, candidates[candidates.peaks > _SCOUTING_PEAK][:_MOST_SCOUTS]))
        group = _main_group(printed.distinct(printed.peaks))
        watch.lap("examine")
        if len(group) > _FEW or (len(group) and steps[-1] <= _FINEST_STEP):
            return pyramid, group
        if fallback:
            return pyramid, group if len(group) > len(fallback) else fallback
        if steps[-1] <= _FINEST_STEP:
            raise NoBoardError(NO_BOARD)
        steps, fallback = [max(steps[-1] / 2, _FINEST_STEP)], group
        pyramid = _sharpened(photo, pyramid, 2 / steps[0])
        watch.lap("decode")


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
    return cells[outline.in_frame(cells.centres, cells.shapes, size) >= GLIMPSE]


def _apart(places: Sightings, others: Sightings, reach: float) -> Sightings:
    return places[~places.any_near(others.centres, reach)]


def _fill_in(pyramid: Pyramid, tiles: Sightings, suspects: Sightings, game: int) -> Survey:
    """Look into the empty cells beside the tiles, for those that the detector missed and for hands."""
    tried = tiles[:0]
    while len(cells := _apart(_empty_cells(tiles, pyramid.size), tried, 0.5)):
        cells = faces.examine(pyramid, cells)
        tried += cells
        likely = _apart(
            _as_game(faces.confirm(pyramid, cells[cells.presence > _GLIMPSED]), game, tiles),
            tiles,
            0.7 if game == HIVE else _OVERLAP,
        )
        likely = likely[same_size(likely, tiles)]
        likely = likely.distinct(likely.presence)
        found = (likely.presence > _GUESSED_TILE) & (likely.kinds[:, [HONEYCOMBS, HIVE]].sum(1) > _TILE)
        partial = outline.in_frame(likely.centres, likely.shapes, pyramid.size) < 0.6
        suspects += likely[~found & (likely.presence > np.where(partial, _GLIMPSED, _TILE))]
        if not found.any():
            break
        tiles += likely[found]
    suspects = _apart(suspects, tiles, 0.7)
    empty = _apart(tried, tiles, 0.7)
    clear = _apart(empty, tiles, 1.5)
    hidden = empty[empty.covered > 0.9] + clear[off_table(pyramid, clear) & (clear.covered <= 0.9)]
    return Survey(pyramid, tiles, suspects.distinct(suspects.presence), hidden)


def _as_game(places: Sightings, game: int, anchors: Sightings) -> Sightings:
    """Once the game is known, an odd tile beside its tiles is one of them, and Hive has no blank ones."""
    kinds = places.kinds.copy()
    beside = places.any_near(anchors.centres, _BESIDE)
    kinds[beside, game] += kinds[beside, OTHER]
    kinds[beside, OTHER] = 0
    if game == HIVE:
        kinds[:, NOTHING] += kinds[:, FACE_DOWN]
        kinds[:, FACE_DOWN] = 0
    return replace(places, kinds=kinds)


def _without_overlaps(places: Sightings, stacking: bool) -> Sightings:
    """Two solid tiles cannot share a place on the table, so of two that would, the less likely goes."""
    places = places.distinct(places.presence + places.peaks)
    flat = (places.heights.argmax(1) == 0) | (not stacking)
    # Where there are stacks, a clear tile may overlap another because its height was misjudged.
    doubtful = flat & ((places.peaks < _CLEAR_PEAK) | (not stacking))
    keep = np.ones(len(places), bool)
    for row, others in enumerate(places.near(places.centres, _OVERLAP)):
        if keep[row] and flat[row] and places.presence[row] > _TILE:
            keep[others[(others > row) & doubtful[others]]] = False
    return places[keep]


def survey(photo: Photo, game: str, watch: Stopwatch) -> Survey:
    """Raises NoBoardError, or WrongGameError when the tiles are not those of `game`."""
    pyramid, anchors = _find_scale(photo, watch)
    radius = float(np.median(anchors.radii))
    pyramid = _sharpened(photo, pyramid, _SHARP_RADIUS / radius)
    watch.lap("decode")
    places = _candidates(pyramid, [max(radius / size, _FINEST_STEP / 2) for size in _BEST_RADII])
    watch.lap("detect")
    places = faces.examine(pyramid, places[same_size(places, anchors)])
    board = _main_group(_printed(places.distinct(places.peaks)))
    if len(board) < 2 or (len(board) < 2 * _FEW and np.median(board.peaks) < _CLEAR_BOARD):
        raise NoBoardError(NO_BOARD)
    if (seen := KINDS[kind := board.kinds.sum(0).argmax()]) != game:
        raise WrongGameError(f"This looks like {seen.title()}, not {game.title()}: read it as the game '{seen}'.")
    places = faces.confirm(pyramid, places[places.kinds[:, NOTHING] < 1 - _MAYBE])
    places = _without_overlaps(
        _as_game(places[same_size(places, with_companions(board, _printed(places)))], kind, board), kind == HIVE
    )
    # A tile half hidden by a stack looks less like one, so there the detector's word counts for more.
    behind = places.any_near(places.centres[places.heights.argmax(1) > 0], _OVERLAP)
    taken = places.presence > np.where(behind & (places.peaks > _CLEAR_PEAK), _MAYBE, _TILE)
    tiles = places[taken]
    if len(_main_group(_printed(tiles))) < 2:
        raise NoBoardError(NO_BOARD)
    found = _fill_in(pyramid, tiles, places[~taken & (places.presence > _MAYBE)], kind)
    watch.lap("examine")
    return found
