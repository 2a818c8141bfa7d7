"""Outlines measured on the rims of rendered tiles whose true ones are known."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
import tables

from hivesight_datasets.scene import layouts
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.tiles.detections import Detections
from hivesight_vision.tiles.rims import fitted_to_rims


@pytest.mark.parametrize("tilt", [5, 35])
def test_outlines_that_are_off_in_size_and_place_move_onto_the_rims(tilt):
    image, truth = tables.photograph(tables.laid(layouts.hive(Random(1), 12, 1)[0]), (900, 700), tilt)
    columns = (np.array([tile[part] for tile in truth["tiles"]]) for part in ("center", "shape", "drop"))
    true, rng = Detections.unexamined(*columns, np.zeros((12, 3)), np.ones(12)), np.random.default_rng(0)
    centres = true.centres + rng.normal(0, 0.03, (12, 2)) * true.radii[:, None]
    rough = replace(true, centres=centres, shapes=true.shapes * np.tile([0.97, 1.03], 6)[:, None, None])
    fitted = fitted_to_rims(Pyramid(image[..., ::-1].copy()), rough)[0]
    assert np.std(fitted.radii / true.radii) < np.std(rough.radii / true.radii) / 3
    assert np.abs(fitted.centres - true.centres).mean() < np.abs(rough.centres - true.centres).mean() / 2
