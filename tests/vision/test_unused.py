"""The tiles beside a comb are counted, in piles too."""

from dataclasses import replace

import numpy as np
import pytest
import tables

import hivesight
from hivesight_datasets.scene.layouts import Laid
from hivesight_vision.honeycombs import reader, unused
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles.finding import find_tiles
from hivesight_vision.tiles.taught import UNTAUGHT


def beside_a_comb(layers, tilt=20, seed=1):
    """Of a size that says nothing about the count."""
    pile = [
        Laid("face-down", 8 + 0.06 * below, 0.04 * below, 0.15 * below, below + 1, buried=below + 1 < layers)
        for below in range(layers)
    ]
    image = tables.photograph([*tables.comb(8), *pile], (1200, 800), tilt, seed=seed)[0]
    found = find_tiles(open_photo(image), "honeycombs", Stopwatch())
    return found, found.tiles.centres[:, 0].argmax()


def counted(found):
    table = reader.label(found, UNTAUGHT, Stopwatch())
    return len(table.loose), "unused" in [doubt.code for doubt in table.doubts]


VIEWS = [(tilt, seed) for tilt in (0, 15, 35) for seed in (1, 2)]


@pytest.mark.parametrize("view", VIEWS)
def test_a_lone_tile_is_no_doubt(view):
    assert counted(beside_a_comb(1, *view)[0]) == (1, False)


def test_a_pile_of_two_is_mostly_counted_even_from_above_and_else_doubted():
    missed = [doubted for count, doubted in (counted(beside_a_comb(2, *view)[0]) for view in VIEWS) if count != 2]
    assert missed in ([], [True])


@pytest.mark.parametrize(
    ("nats", "expected"), [((0, -12, -20), (1, False)), ((0, -1, -9), (1, True)), ((-1, 0, -6), (2, True))]
)
def test_a_pile_whose_witnesses_are_torn_is_a_doubt(nats, expected, monkeypatch):
    weigh = unused.weigh_piles
    monkeypatch.setattr(unused, "weigh_piles", lambda *given: (weigh(*given)[0], np.array([nats], float)))
    assert counted(beside_a_comb(1)[0]) == expected


def test_a_tile_that_the_models_pass_over_is_known_by_its_rim():
    found, row = beside_a_comb(1)
    faint = replace(found.tiles[[row]], kinds=np.array([[0.99, 0, 0.01, 0, 0]]), peaks=np.array([0.2]))
    found = replace(found, tiles=found.tiles[np.arange(9) != row], passed=faint)
    assert unused.tile_leads(found, faint) < 0
    assert counted(found)[0] == 1


def test_bare_table_that_the_models_half_take_for_a_tile_is_not_counted(monkeypatch):
    found, row = beside_a_comb(1)
    found.tiles.centres[row, 1] += 2.5 * found.tiles.radii[row]
    monkeypatch.setattr(unused, "tile_leads", lambda _, places: np.ones(len(places)))
    assert counted(found)[0] == 0


def test_a_comb_of_two_amid_a_players_three_tiles_is_the_comb():
    own = [*tables.comb(3, x=-9, seed=2), Laid("face-down", 9, 0), Laid("face-down", 9, 3), Laid("face-down", 9, -3)]
    image, truth = tables.photograph([*tables.comb(2), *own])
    (comb,) = hivesight.read(image, "honeycombs", mode="big").boards
    assert sorted(tile.center[0] for tile in comb.tiles) == pytest.approx(
        sorted(tile["center"][0] for tile in truth["tiles"][:2]), abs=5
    )
