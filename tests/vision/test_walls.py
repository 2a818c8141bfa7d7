"""Stacks counted from their walls, on rendered tiles whose outlines are known."""

from dataclasses import replace

import numpy as np
import pytest
from tables import seen, stack

from hivesight_vision.tiles import walls


@pytest.mark.parametrize("tilt", [22, 45])
def test_layers_are_counted_whether_or_not_their_colours_differ(tilt):
    pyramid, tiles = seen([*stack("w", -4.5), *stack("ww", -1.5), *stack("bw", 1.5), *stack("wbw", 4.5)], tilt)
    assert (walls.count_layers(pyramid, tiles, 4).argmax(1) + 1).tolist() == [1, 2, 2, 3]


def test_a_stack_behind_a_tile_counts_the_layer_that_is_hidden():
    pyramid, tiles = seen([*stack("ww", -3), *stack("w", 3), *stack("w", -3, 1.76), *stack("w", 3, 1.76)], 35)
    assert (walls.count_layers(pyramid, tiles, 2).argmax(1) + 1).tolist() == [2, 1]


def test_the_map_is_dark_only_where_another_top_lies_in_front():
    pyramid, tiles = seen([*stack("w", -3), *stack("w", 3), *stack("b", -3, 1.76)], 35)
    hemmed, free = walls.straightened(pyramid, tiles.centres, tiles.shapes, tiles.drops, np.arange(2))[..., 3]
    assert hemmed[walls.PX // 2, walls.PX // 2] < 128 < hemmed[0].min()
    assert free.min() == 255


def test_from_straight_above_the_walls_say_nothing():
    pyramid, tiles = seen(stack("bw", 0), 30)
    scores = walls.count_layers(pyramid, replace(tiles, drops=np.zeros((1, 2))), 1)
    assert np.exp(scores[0]) == pytest.approx([1 / walls.LAYERS] * walls.LAYERS)
