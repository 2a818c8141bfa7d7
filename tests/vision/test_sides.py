"""Hive's stacks and empty cells told by their rims, on rendered tiles whose outlines are known."""

from dataclasses import replace

import numpy as np
import pytest
from tables import seen, stack

from hivesight_vision.tiles import sides


@pytest.mark.parametrize("tilt", [10, 35])
def test_stacks_are_told_from_lone_pieces_and_from_bare_table(tilt):
    row = [*stack("w", -4.5, -2), *stack("b", -1.5, -2), *stack("bw", 1.5, -2), *stack("wbw", 4.5, -2)]
    pyramid, tiles = seen([*row, *stack("w", 0, 2)], tilt)
    bare = replace(tiles[[4]], centres=tiles.centres[[4]] + (3 * tiles.radii[4], 0))
    counts = sides.by_sides("stacks", pyramid, tiles[:4] + bare, tiles[:2], tiles.centres).argmax(1)
    assert counts.clip(max=3).tolist() == [1, 1, 2, 3, 0]


def test_straight_under_the_camera_and_with_no_shadow_the_sides_do_not_guess():
    pyramid, tiles = seen([*stack("w", -4.5, -2), *stack("b", 4.5, -2), *stack("w", 0, 2)], 10)
    (nats,) = sides.by_sides("stacks", pyramid, tiles[2:], tiles[:2], tiles.centres)
    assert abs(nats[1] - nats[2]) < 1 < nats[1] - nats[0]


def test_a_tile_is_compared_with_another_and_not_with_itself():
    pyramid, tiles = seen([*stack("w", -4), *stack("b", 4)], 20)
    views = sides.side_by_side(pyramid, tiles, tiles, tiles.centres)
    own, other = (np.median(views[:, 0, :, at : at + 3], axis=(1, 2)) for at in (0, 4))
    assert own[0] > 150 > own[1]
    assert other == pytest.approx(own[::-1], abs=15)
