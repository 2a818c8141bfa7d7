"""`auto`: the photo says which game it shows."""

import json
from functools import cache
from random import Random

import numpy as np
import printed
import pytest
import tables
from typer.testing import CliRunner

import hivesight
from hivesight.cli import app
from hivesight_datasets.scene import layouts
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.recognition import recognise

GAMES = ["honeycombs", "hive", "radioactive-bees", "beerush"]


@cache
def photo(game):
    if game == "hive":
        return tables.photograph(tables.laid(layouts.hive(Random(1), 9, 0)[0]), (800, 600))[0]
    if game == "honeycombs":
        return tables.photograph(tables.comb(9), (800, 600))[0]
    return (printed.rush if game == "beerush" else printed.bees)()[0]


@pytest.mark.parametrize("game", GAMES)
def test_a_recognised_game_is_read_as_if_it_had_been_named(game):
    assert hivesight.read(photo(game), "auto") == hivesight.read(photo(game), game)
    assert recognise(open_photo(photo(game))).name == game


@pytest.mark.parametrize(("shown", "asked"), list(zip(GAMES, [*GAMES[1:], GAMES[0]], strict=True)))
def test_wrong_game_names_the_game_that_it_saw(shown, asked):
    with pytest.raises(hivesight.WrongGameError, match=f"'{shown}'") as refusal:
        hivesight.read(photo(shown), asked)
    assert refusal.value.to_dict()["game"] == shown


def test_a_large_comb_is_a_puzzle_only_when_neither_game_nor_mode_is_given():
    large = tables.photograph(tables.comb(27), (1000, 750))[0]
    asked = [("auto", None), ("auto", "worker-bee"), ("honeycombs", None)]
    assert [hivesight.read(large, *each).mode for each in asked] == ["puzzle", "worker-bee", "worker-bee"]


def test_the_command_takes_auto(sample):
    reading = json.loads(CliRunner().invoke(app, ["read", str(sample), "--game", "Auto", "--json"]).stdout)
    assert (reading["game"], reading["mode"]) == ("honeycombs", "worker-bee")


def test_a_bare_table_shows_no_game():
    bare = np.full((300, 400, 3), 200, np.uint8)
    assert recognise(open_photo(bare)) is None
    with pytest.raises(hivesight.NoBoardError):
        hivesight.read(bare, "auto")
