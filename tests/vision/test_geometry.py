from itertools import product

import numpy as np
import pytest

from hivesight_vision.photo import homography
from hivesight_vision.tiles.box import fill_box


@pytest.mark.parametrize("seed", range(30))
def test_the_box_is_filled_as_trying_every_way_would(seed):
    rng = np.random.default_rng(seed)
    looks, counts, beyond = rng.normal(0, 2, (5, 4)), rng.integers(0, 3, 4), 3.0
    ways = np.array([*product(range(4), repeat=5)])
    too_many = ((ways[..., None] == np.arange(4)).sum(1) - counts).clip(0).sum(1)
    totals = looks[np.arange(5), ways].sum(1) - beyond * too_many
    best = ways[totals.argmax()]
    chosen, leads = fill_box(looks, counts.tolist(), beyond)
    assert chosen.tolist() == best.tolist()
    assert leads == pytest.approx([totals.max() - totals[ways[:, row] != best[row]].max() for row in range(5)])


def test_a_homography_is_recovered_from_noisy_points():
    rng = np.random.default_rng(0)
    true, pixels = np.array([[0.01, 0.002, 1], [0, 0.012, 3], [1e-4, 2e-4, 1]]), rng.uniform(0, 2000, (40, 2))
    places = homography.project(true, pixels)
    fitted = homography.fit(pixels, places + rng.normal(0, 0.05, places.shape))
    assert np.abs(homography.project(fitted, pixels) - places).max() < 0.06


def test_points_in_a_line_fix_no_homography():
    line = np.outer(np.arange(8.0), [1, 2])
    assert homography.fit(line, line) is None
