from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from random import Random
from threading import Barrier

import pytest
import tables

import hivesight
from hivesight_datasets.scene import layouts
from hivesight_models import runtime
from hivesight_rules.games import GAMES


@pytest.mark.parametrize("game", ["honeycombs", "hive"])
def test_a_games_models_are_those_that_a_photo_of_it_loads_in_that_order(game, monkeypatch):
    tiles = tables.comb(9) if game == "honeycombs" else tables.laid(layouts.hive(Random(1), 9, 0)[0])
    asked, loaded = [], runtime._loaded
    monkeypatch.setattr(runtime, "_loaded", lambda name: asked.append(name) or loaded(name))
    hivesight.read(tables.photograph(tiles, (800, 600))[0], game)
    assert tuple(dict.fromkeys(asked)) == import_module(GAMES[game].vision).MODELS


def test_threads_that_ask_for_a_model_at_once_get_the_same_one():
    runtime._loaded.cache_clear()
    together = Barrier(4)

    def ask(_):
        together.wait()
        return runtime.load("faces")

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, range(4)))) == 1
