"""Pixels as a second witness, on a rendered comb whose symbols are known and embeddings that are made up."""

from dataclasses import replace

import numpy as np
import pytest
import tables

from hivesight_vision.honeycombs.templates import with_templates
from hivesight_vision.photo.crops import Pyramid, edge_frames
from hivesight_vision.tiles.grouping import group_symbols, unit


def misled(turn, monkeypatch):
    """A photo, its crops and their true groups, and a grouping that puts crop 0 in the wrong one by a little."""
    edition = replace(tables.edition("honeycombs"), turn=turn)
    monkeypatch.setattr(tables, "edition", lambda _: edition)
    image, truth = tables.photograph(tables.comb(16), (900, 700))
    frames = edge_frames(*(np.array([tile[part] for tile in truth["tiles"]]) for part in ("center", "shape")))
    labels = np.unique([tile["edges"] for tile in truth["tiles"]], return_inverse=True)[1].ravel()
    embeddings = np.eye(6)[labels] + np.random.default_rng(0).normal(0, 0.1, (len(labels), 6))
    embeddings[0] = np.eye(6)[labels[0]]
    embeddings[0, labels[0] - 1] = 1.2
    grouping = group_symbols(unit(embeddings), np.eye(6))
    assert grouping.labels[0] != labels[0]
    return image, frames, labels, grouping


@pytest.mark.parametrize("turn", [0, None], ids=["facing their sides", "upright"])
def test_a_symbol_on_which_the_model_is_torn_goes_with_those_whose_pixels_it_shares(turn, monkeypatch):
    image, frames, labels, grouping = misled(turn, monkeypatch)
    assert with_templates(Pyramid(image), *frames, grouping).labels.tolist() == labels.tolist()


def test_pixels_that_do_not_bear_out_the_groups_have_no_say(monkeypatch):
    image, frames, _, grouping = misled(0, monkeypatch)
    noise = np.random.default_rng(0).integers(0, 256, image.shape, np.uint8)
    assert with_templates(Pyramid(noise), *frames, grouping).labels.tolist() == grouping.labels.tolist()
