"""What the rest of a photo says about a place and a picture of a hive."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest
import tables

from hivesight_datasets.scene import layouts
from hivesight_datasets.scene.layouts import Laid
from hivesight_vision.hive.reader import inspect
from hivesight_vision.honeycombs import reader as honeycombs
from hivesight_vision.photo import outline
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles import finding
from hivesight_vision.tiles.detections import HONEYCOMBS
from hivesight_vision.tiles.finding import find_tiles
from hivesight_vision.tiles.gaps import fill_in
from hivesight_vision.tiles.scale import find_scale
from hivesight_vision.tiles.surface import bareness
from hivesight_vision.tiles.taught import UNTAUGHT
from hivesight_vision.tiles.weighing import reconsidered


@pytest.mark.parametrize(("size", "shift", "tiles"), [(1, 0, 14), (0.8, 0, 13), (1, 2.5, 13)])
def test_a_torn_place_is_a_tile_if_it_has_the_size_and_the_plastic_of_the_others(size, shift, tiles):
    image = tables.photograph([*tables.comb(13), Laid("face-down", 8, 0)], (1100, 750))[0]
    found = find_tiles(open_photo(image), "honeycombs", Stopwatch())
    lone = found.tiles[[row := found.tiles.centres[:, 0].argmax()]]
    torn = replace(lone, kinds=np.array([[0.6, 0, 0.4, 0, 0]]), peaks=np.array([0.4]), shapes=lone.shapes * size)
    torn = replace(torn, centres=np.add(torn.centres, (0, shift * lone.radii[0])))
    undecided = replace(found, tiles=found.tiles[np.arange(14) != row], passed=torn)
    assert len(reconsidered(undecided, HONEYCOMBS).tiles) == tiles


def test_a_false_tile_on_the_corners_of_three_gives_way_to_them():
    found = find_tiles(open_photo(tables.photograph(tables.comb(26), (1300, 1000))[0]), "honeycombs", Stopwatch())
    tiles, middle = found.tiles, np.linalg.norm(found.tiles.centres - found.tiles.centres.mean(0), axis=1).argmin()
    corner = outline.to_photo(tiles.centres, tiles.shapes, outline.CORNERS)[middle, :1]
    under = tiles.any_near(corner, 1.2)
    false = replace(tiles[[middle]], centres=corner)
    filled = fill_in(found.pyramid, tiles[~under] + false, tiles[:0], HONEYCOMBS).tiles
    assert (under.sum(), len(filled), filled.any_near(corner, 0.5).any()) == (3, 26, False)


@pytest.mark.parametrize("piece", ["wA", "bA"])
def test_a_sliver_of_a_missed_piece_is_told_from_bare_table_by_its_plastic(piece):
    hive = tables.laid(layouts.hive(Random(1), 9, 0)[0])
    image, truth = tables.photograph([*hive, Laid("hive", 8, 0, piece=piece)], (1100, 750))
    found, lone = find_tiles(open_photo(image), "hive", Stopwatch()), max(truth["tiles"], key=lambda t: t["center"][0])
    others = found.tiles[~found.tiles.any_near(np.array([lone["center"]]), 1)]
    sliver = outline.SPREAD[outline.SPREAD[:, 1] < -0.5]
    on_it, beside = (lone["center"] + np.add(sliver, (0, up)) @ np.transpose(lone["shape"]) for up in (0, -1.5))
    assert bareness(found.pyramid, on_it, others, found.empty) < -1
    assert bareness(found.pyramid, beside, others, found.empty) > 0


def test_a_tile_is_less_likely_missed_where_the_count_is_a_deal_than_where_it_is_one_short():
    def risk(count):
        found = find_tiles(open_photo(tables.photograph(tables.comb(count), (1000, 750))[0]), "honeycombs", Stopwatch())
        (check,) = (each for each in honeycombs.inspect(found, UNTAUGHT, Stopwatch())[1] if each.kind == "uncounted")
        return np.median(check.risks)

    assert risk(13) < risk(12)


def test_a_small_picture_of_a_hive_is_no_reserve():
    image = tables.photograph(tables.laid(layouts.hive(Random(1), 10, 0)[0]), (900, 700), tilt=10)[0]
    table = cv2.copyMakeBorder(image, 0, 0, 0, 600, cv2.BORDER_REPLICATE)
    table[140:560, 930:1470] = cv2.resize(image, (540, 420), interpolation=cv2.INTER_AREA)
    real = (found := find_tiles(open_photo(table), "hive", Stopwatch())).tiles
    small = replace(real, centres=np.add(real.centres * 0.6, (930, 140)), shapes=real.shapes * 0.6)
    seen = inspect(replace(found, tiles=real + small), UNTAUGHT, Stopwatch())[0]
    assert (len(seen.boards[0]), len(seen.loose)) == (10, 0)


def test_a_tile_that_passes_for_face_down_is_laid_if_it_bears_the_symbols_of_the_others():
    image = tables.photograph([*tables.comb(13), Laid("face-down", 8, 0)], (1100, 750))[0]
    found = find_tiles(open_photo(image), "honeycombs", Stopwatch())
    found.tiles.kinds[found.tiles.centres[:, 0].argmin()] = 0.01, 0.19, 0.8, 0, 0
    table = honeycombs.label(found, UNTAUGHT, Stopwatch())
    assert (len(table.boards[0]), [tile.edges for tile in table.loose]) == (13, [None])


def test_the_walls_of_a_stack_whose_top_is_beyond_the_photo_are_a_risk():
    *hive, far = sorted(tables.laid(layouts.hive(Random(1), 9, 0)[0]), key=lambda tile: -tile.y)
    stack = [replace(far, piece="bB", height=height, buried=height < 4) for height in (1, 2, 3, 4)]
    image, truth = tables.photograph([*hive, *stack], (1100, 900), 45, 0.7)
    top = max(truth["tiles"], key=lambda tile: tile["height"])
    (x, y), radius = np.round(top["center"]).astype(int), round(outline.radii(np.array([top["shape"]]))[0])
    found = find_tiles(open_photo(image[y + radius // 2 :]), "hive", Stopwatch())
    flat = np.array([tile["center"] for tile in truth["tiles"] if tile is not top]) - (0, y + radius // 2)
    found = replace(found, tiles=found.tiles[found.tiles.any_near(flat, 0.5)])
    (topless,) = (each for each in inspect(found, UNTAUGHT, Stopwatch())[1] if each.kind == "topless")
    at_the_stack = np.abs(topless.centres[:, 0] - x) < radius / 2
    assert topless.risks[at_the_stack].max() > 10 * topless.risks[~at_the_stack].max()


def test_far_combs_are_found_though_the_nearest_shows_little_sign_of_their_being_smaller(monkeypatch):
    def with_even_sizes(*given):
        group = (scan := find_scale(*given)).group
        evened = group.shapes * (group.radii.mean() / group.radii)[:, None, None] ** 0.6
        return replace(scan, group=replace(group, shapes=evened))

    monkeypatch.setattr(finding, "find_scale", with_even_sizes)
    tiles = [tile for row in range(4) for tile in tables.comb(7, 0, 4 * (row % 2), -8 * row, row)]
    image = tables.photograph(tiles, (1400, 1400), 45)[0]
    assert len(find_tiles(open_photo(image), "honeycombs", Stopwatch()).tiles) == 28
