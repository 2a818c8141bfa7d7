import json
from dataclasses import replace
from random import Random

import numpy as np
import tables

from hivesight_datasets import sources
from hivesight_datasets.grading import compare, pooled
from hivesight_datasets.scene import photos
from hivesight_datasets.scene.closeups import closeup
from hivesight_rules.honeycombs.comb import Mode


def test_a_seed_always_gives_the_same_scene():
    first, again, other = (closeup(Random(seed), tables.PROPS) for seed in (1, 1, 2))
    assert np.array_equal(first[0], again[0])
    assert first[1] == again[1] != other[1]


def test_held_out_artwork_is_not_trained_on():
    assert not sources.HELD_OUT_ICONS.keys() & sources.TRAINING_ICONS
    assert not set(sources.HELD_OUT_FONTS) & set(sources.TRAINING_FONTS)


def test_truth_lies_on_the_rendered_tiles():
    image, truth = tables.photograph([replace(tile, kind="face-down") for tile in tables.comb(1)], tilt=50, fill=0.5)
    (tile,) = truth["tiles"]

    def colour(x):
        column, row = (tile["center"] + np.array(tile["shape"]) @ (x, 0)).round().astype(int)
        return image[row, column].astype(int)

    assert np.abs(colour(0.7) - colour(0)).max() < 12 < np.abs(colour(0.95) - colour(0)).max()


def test_grading_notices_each_kind_of_mistake():
    tiles = tables.comb(7)
    truth = json.loads(json.dumps(tables.photograph(tiles, (400, 300))[1]))
    truth |= {"game": "honeycombs", "score": photos.true_score(tiles, Mode.PUZZLE)}

    def graded(seen, total=truth["score"]["total"]):
        return pooled(
            [compare(truth, {"boards": [{"tiles": seen, "score": {"total": total}, "legal": True}], "sure": True})]
        )

    right = truth["tiles"]
    assert [graded(right)[name] for name in ("found", "symbols", "exact", "wrong_while_sure")] == [1, 1, 1, 0]
    assert graded(right, total=-1)["wrong_while_sure"] == 1
    assert graded(right[1:])["found"] == round(6 / 7, 4)
    assert graded([tile | {"cell": tile["cell"][::-1]} for tile in right])["exact"] == 0
    assert graded([tile | {"edges": tile["edges"][::-1]} for tile in right])["symbols"] < 0.8
