"""Which colours of a board of Radioactive Bees are players', from what the model made of its cells."""

from dataclasses import replace
from random import Random

import numpy as np
import printed
import pytest
from tables import PROPS

import hivesight
from hivesight_datasets.grading import compare
from hivesight_datasets.scene import radioactive_bees
from hivesight_rules import hexgrid
from hivesight_rules.edition import usual_edition
from hivesight_rules.radioactive_bees.layers import Layers, Tile, cells_of
from hivesight_vision.chances import softmax
from hivesight_vision.printed.sites import Sites
from hivesight_vision.radioactive_bees.owners import find_owners

RED, BLUE, GREY = (0.8, 0.15, 0.15), (0.15, 0.3, 0.8), (0.5, 0.5, 0.5)


def owners_of(*groups):
    """Each group is its colour, its cells, its bees, and the nats for its being covered."""
    colours, sizes, bees, looks = map(np.array, zip(*groups, strict=True))
    numbers = np.arange(len(groups)).repeat(sizes)
    holds = softmax(np.column_stack([np.zeros(len(numbers)), looks[numbers]]))
    sites = Sites([], tuple((q, 0) for q in range(len(numbers))), holds, 8.0 * numbers[:, None], colours[numbers])
    firsts = np.cumsum(sizes) - sizes
    owners = find_owners(sites, np.arange(len(numbers)) - firsts[numbers] < bees[numbers], 3)
    return [owners.names[row] for row in firsts], bool(owners.clarity.min() >= 1)


def test_a_player_whose_bees_are_all_covered_is_one_where_the_count_and_the_looks_agree():
    assert owners_of((RED, 8, 2, 6), (BLUE, 4, 0, 1), (GREY, 7, 0, -6)) == (["red", "blue", None], True)


def test_bees_outweigh_tiles_that_look_a_little_like_the_board():
    assert owners_of((RED, 6, 2, -2), (GREY, 7, 0, -6)) == (["red", None], True)


def test_a_beeless_colour_that_may_be_the_board_in_another_tint_is_a_doubt():
    assert not owners_of((RED, 9, 3, 6), (BLUE, 3, 0, -2), (GREY, 4, 0, -5))[1]


@pytest.mark.parametrize(("paled", "clear"), [(2, False), (3, True)])
def test_a_colour_of_less_than_a_whole_tile_is_a_doubt(paled, clear):
    assert owners_of((RED, paled, 1, 6), (BLUE, 6 - paled, 1, 6), (GREY, 6, 0, -6)) == (["red", "blue", None], clear)


@pytest.mark.parametrize("reach", [2, 4])
def test_a_board_of_another_size_is_read(reach, tmp_path):
    (file := tmp_path / "board.toml").write_text(f"[radioactive-bees]\nboard = {reach}")
    steps = range(-reach, reach + 1)
    cells = tuple((q, r) for q in steps for r in steps if abs(q + r) <= reach)
    layers = Layers(edition := replace(usual_edition().bees, board=cells))
    for turn, bee in enumerate(hexgrid.DIRECTIONS[::2]):
        layers.lay(Tile(turn % 2, "triangle"), cells_of(edition.shapes["triangle"], bee, 2 * turn))
    style = replace(printed.bees_style(), margin=None)
    rgb, truth = radioactive_bees.photograph(Random(1), PROPS, style, layers)
    reading = hivesight.read(printed.jpeg(rgb), "radioactive-bees", edition=file)
    assert (compare(truth, reading.to_dict())["exact"][0], reading.sure) == (1, True)
