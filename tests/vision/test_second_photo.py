"""A second photo of a table settles the first one's doubts."""

import json
from dataclasses import replace
from functools import cache
from random import Random

import cv2
import numpy as np
import pytest
import tables
from serving import make_client, ok, refusal
from typer.testing import CliRunner

import hivesight
from hivesight.cli import app
from hivesight_datasets.scene import layouts
from hivesight_datasets.scene.photos import true_score
from hivesight_rules.errors import BadRequestError
from hivesight_rules.honeycombs.comb import Mode
from hivesight_vision.second_photo import settled

pytestmark = pytest.mark.slow
COMB, HIVE = tables.comb(13), tables.laid(layouts.hive(Random(2), 12, 1, one_box=True)[0])
FAR = max(range(13), key=lambda at: abs(COMB[at].x - COMB[11].x) + abs(COMB[at].y - COMB[11].y))


@cache
def photo(game, turns=0, washed_out=None):
    """From another side for each number of `turns`, and with one tile under glare."""
    image, truth = tables.photograph(COMB if game == "honeycombs" else HIVE, (1200, 900), 25 + 10 * turns, 0.75)
    if washed_out is not None:
        tile, glare = truth["tiles"][washed_out], np.zeros(image.shape[:2], np.float32)
        cv2.circle(glare, np.round(tile["center"]).astype(int).tolist(), round(np.linalg.norm(tile["shape"], 2)), 1, -1)
        image = (image + cv2.GaussianBlur(glare, (0, 0), 5)[..., None] * 400).clip(0, 255).astype(np.uint8)
    return np.ascontiguousarray(np.rot90(image, turns))


def pieces(reading):
    return sorted((tile.piece, tile.height) for tile in reading.boards[0].tiles)


@pytest.mark.parametrize("other", [None, FAR])
def test_the_tile_under_glare_is_read_from_another_side(other):
    first = hivesight.read(photo("honeycombs", 0, 11))
    both = hivesight.read(photo("honeycombs", 0, 11), also=photo("honeycombs", 1, other))
    assert (first.sure, both.sure, both.size) == (False, True, first.size)
    assert both.boards[0].score.total == true_score(COMB, Mode.WORKER_BEE)["total"]


def test_a_second_photo_with_the_same_fault_settles_nothing():
    assert not hivesight.read(photo("honeycombs", 0, 11), also=[photo("honeycombs", 1, 11)]).sure


def test_a_washed_out_piece_and_a_wrong_height_come_from_the_second_photo():
    clear = hivesight.read(photo("hive", 1))
    document = hivesight.read(photo("hive", 0, 3)).to_dict()
    top = next(tile for tile in document["boards"][0]["tiles"] if tile["height"] > 1)
    top |= {"height": 1, "under": []}
    document["doubts"].append({"code": "height", "center": top["center"], "message": "Unclear."})
    both = settled(hivesight.score(document), replace(clear, doubts=()))
    assert (pieces(both), both.sure) == (sorted((tile.piece, tile.height) for tile in HIVE if not tile.buried), True)


def test_two_clear_photos_that_disagree_raise_a_doubt():
    first = hivesight.read(photo("honeycombs"))
    both = settled(first, hivesight.read(tables.photograph(COMB[:-1], (1200, 900), fill=0.75)[0]))
    assert (first.sure, [doubt.code for doubt in both.doubts]) == (True, ["photos-differ"])


def test_another_table_is_refused():
    with pytest.raises(BadRequestError, match="not show the same table"):
        hivesight.read(photo("honeycombs"), also=tables.photograph(tables.comb(13, seed=5), (1200, 900))[0])


def test_the_command_and_the_api_take_a_second_photo(tmp_path):
    first, second = tmp_path / "first.png", tmp_path / "second.png"
    cv2.imwrite(str(first), photo("honeycombs", 0, 11))
    cv2.imwrite(str(second), photo("honeycombs", 1))
    printed = json.loads(CliRunner().invoke(app, ["read", str(first), "--also", str(second), "--json"]).stdout)
    assert CliRunner().invoke(app, ["read", str(first), str(first), "--also", str(second)]).exit_code == 2
    with make_client() as client:
        path = client.post("/v1/readings", content=first.read_bytes()).headers["Location"]
        assert refusal(client.post(f"{path}/photos", content=b"no picture")) == (415, "not-an-image")
        both = ok(client.post(f"{path}/photos", files={"image": second.read_bytes()}))
        assert (both["sure"], both["boards"]) == (True, printed["boards"])
        assert not ok(client.post(f"{path}/undo"))["sure"]
