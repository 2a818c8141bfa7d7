"""The plan that the model of BeeRush sees, and the pens that are made of its answers."""

from itertools import product

import numpy as np
import printed
import pytest

import hivesight
from hivesight_rules.beerush.sheet import Sheet, edges_of, sides
from hivesight_vision.printed.grid import Grid
from hivesight_vision.printed.gridfit import Plane
from hivesight_vision.printed.inks import named, sort_inks
from hivesight_vision.printed.sites import PX, from_above, turned

RED, BLUE = (0.8, 0.1, 0.1), (0.1, 0.3, 0.8)


@pytest.mark.parametrize("way", list(product((False, True), repeat=2)))
def test_each_site_shows_at_its_place_however_the_plan_is_turned(way):
    cells, rgb = ((0, 0), (1, 0), (2, 0), (0, 1)), np.full((400, 400, 3), 100, np.uint8)
    rgb[95:106, 155:166] = 255  # the middle of the edge between the second cell and the third
    grid = Grid(rgb, 1, Plane(np.array([[40.0, 0, 100], [0, 40, 100], [0, 0, 1]])), cells, np.ones(4), 0)
    sites = np.vstack([np.sum(edges_of(cells), axis=1), np.multiply(cells, 2)])
    plan, places = turned(*from_above(grid, sites), *way)
    assert sites[plan[places[:, 1] * PX, places[:, 0] * PX, 0] == 255].tolist() == [[3, 0]]
    assert not (places[-len(cells) :] % 2).any()


def pens_of(places, strokes):
    inks = np.array([BLUE if place > 4 else RED for place in places])
    groups, nats = sort_inks(np.array(places, float)[:, None], np.arange(len(places)) < strokes)
    return named(groups, inks), nats


def test_a_stroke_between_two_pens_has_the_only_doubt():
    names, nats = pens_of([0] * 6 + [7] * 6 + [3.3], 13)
    assert (names, np.flatnonzero(nats < 2).tolist()) == (["red"] * 6 + ["blue"] * 6 + ["red"], [12])


def test_a_signature_unlike_all_strokes_is_no_new_pen_but_a_doubt():
    names, nats = pens_of([0, 0, 7, 7, 12], 4)
    assert (names[4], nats[4] < 0 < nats[:4].min()) == ("blue", True)


def test_a_sheet_of_another_size_and_shape_is_read(tmp_path):
    cells = tuple((q, r) for q, r in product(range(-3, 4), range(-2, 2)))
    (edition := tmp_path / "small.toml").write_text(f"[beerush]\nboard = {[[*cell] for cell in cells]}")
    strokes = dict.fromkeys(sides((0, 0)), "red") | dict.fromkeys(sides((-3, 1))[:3], "blue")
    photo, _ = printed.rush(Sheet(cells, strokes, {(0, 0): "red"}))
    reading = hivesight.read(photo, "beerush", edition=edition)
    assert (reading.boards[0].strokes, len(reading.boards[0].signed), reading.sure) == ({"blue": 3, "red": 6}, 1, True)
