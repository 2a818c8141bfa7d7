"""Corrections do no harm: only what a user vouched for teaches, and all of it can be taken back."""

import math
from dataclasses import replace
from urllib.parse import quote

import pytest
import tables
from serving import jpeg, ok, refusal

from hivesight_api.sets import store as sets
from hivesight_api.store.database import Database
from hivesight_datasets.scene.layouts import Laid

pytestmark = pytest.mark.slow


@pytest.fixture
def read(client, photo):
    ok(client.post("/v1/sets", json={"name": "ours"}))
    return ok(client.post("/v1/readings?set=ours", content=photo))


def edit(client, reading, *edits, **more):
    return client.patch(f"/v1/readings/{reading['id']}", json={"edits": edits, **more})


def act(client, reading, action):
    return client.post(f"/v1/readings/{reading['id']}/{action}")


def known(client):
    return ok(client.get("/v1/sets/ours/examples"))


def labels(client):
    return sorted((example["kind"], example["label"]) for example in known(client))


def another_symbol(reading, tile=0):
    first, *rest = reading["boards"][0]["tiles"][tile]["edges"]
    return {"op": "change", "tile": tile, "edges": ["jar" if first != "jar" else "bear", *rest]}


def test_a_corrected_side_teaches_that_side_alone(client, read):
    change = another_symbol(read)
    ok(edit(client, read, change))
    assert labels(client) == [("symbol", change["edges"][0])]
    ok(edit(client, read, {"op": "change", "tile": 1, "power": "steal"}))
    assert labels(client) == [("power", "steal"), ("symbol", change["edges"][0])]
    assert ok(client.get(f"/v1/readings/{read['id']}/lesson")) == {"examples": 2}
    ok(act(client, read, "undo"))
    assert labels(client) == [("symbol", change["edges"][0])]


@pytest.mark.parametrize(
    "change", [{"op": "options", "dealt": 17}, {"op": "remove", "tile": 0}, {"op": "rename", "symbol": "bear"}]
)
def test_an_option_a_removal_or_a_mistaken_bee_teaches_nothing(client, read, change):
    ok(edit(client, read, change))
    assert known(client) == []


def test_a_mistaken_bee_does_not_rename_what_was_confirmed(client, read):
    ok(act(client, read, "confirm"))
    before = labels(client)
    ok(edit(client, read, {"op": "rename", "symbol": "bear"}))
    assert labels(client) == [each for each in before if each[1] not in ("bear", "bee")] != before
    assert ok(act(client, read, "undo"))["confirmed"]
    assert labels(client) == before


def test_options_keep_a_reading_confirmed_and_undo_goes_back_through_both(client, read):
    confirmed, taught = ok(act(client, read, "confirm")), known(client)
    assert ok(edit(client, read, {"op": "options", "dealt": 17}))["confirmed"]
    assert (ok(act(client, read, "undo")), known(client)) == (confirmed, taught)
    assert (ok(act(client, read, "undo")), known(client)) == (read, [])


@pytest.mark.parametrize(
    ("confirmed", "query", "stays"), [(False, "", False), (True, "", True), (True, "?forget=true", False)]
)
def test_only_a_confirmed_photos_lesson_outlives_it(client, read, confirmed, query, stays):
    ok(act(client, read, "confirm") if confirmed else edit(client, read, another_symbol(read)))
    taught = known(client)
    assert client.delete(f"/v1/readings/{read['id']}{query}").status_code == 204
    assert taught
    assert known(client) == taught * stays


def test_an_example_that_was_taken_out_stays_out(client, read):
    ok(edit(client, read, another_symbol(read)))
    (example,) = known(client)
    assert client.get(f"/v1/sets/ours/examples/{example['id']}").content.startswith(b"\x89PNG")
    ok(client.post("/v1/sets/ours/forget", json={"examples": [example["id"]]}))
    ok(edit(client, read, {"op": "change", "tile": 1, "power": "steal"}))
    assert labels(client) == [("power", "steal")]


def test_taking_a_lesson_back_restores_the_examples_that_it_pushed_out():
    with Database(None).writing() as db:
        ours, old = sets.ensure(db, "ours"), [("symbol", "jar", bytes([n])) for n in range(sets.PER_LABEL)]
        sets.put(db, ours, "first", old)
        sets.put(db, ours, "second", new := [("symbol", "jar", b"new")])
        assert sets.examples(db, ours) == old[1:] + new
        sets.forget_origin(db, "second")
        assert sets.examples(db, ours) == old


@pytest.mark.parametrize("action", ["undo", "confirm"])
def test_a_phone_cannot_undo_or_confirm_what_it_has_not_seen(client, read, action):
    seen = ok(edit(client, read, {"op": "options", "dealt": 17}))
    ok(act(client, read, "undo"))
    now = ok(edit(client, read, another_symbol(read)))
    for query in (f"revision={seen['revision']}", f"revision={read['revision']}"):
        refused = act(client, read, f"{action}?{query}")
        assert (refusal(refused), refused.json()["error"]["reading"]) == ((409, "conflict"), now)
    ok(act(client, read, f"{action}?revision={now['revision']}"))


def test_a_tile_that_is_joined_on_keeps_its_corrections(client, read):
    tile = ok(edit(client, read, another_symbol(read, 12) | {"power": "wild"}))["boards"][0]["tiles"][12]
    ok(edit(client, read, {"op": "remove", "tile": 12, "keep": True}))
    joined = ok(edit(client, read, {"op": "add", "at": tile["center"]}))
    assert (joined["boards"][0]["tiles"][-1], joined["loose"]) == (tile, [])


@pytest.mark.parametrize(("off", "joins"), [(0.9, True), (2.2, False)])
def test_joining_on_a_tile_that_lies_off_its_cell_never_adds_another(client, off, joins):
    *comb, last = tables.laid([Laid("honeycombs", cell=(q, 0), edges=("jar",) * 6) for q in range(4)])
    share = off / math.dist((last.x, last.y), (comb[-1].x, comb[-1].y))
    apart = replace(last, x=last.x + (last.x - comb[-1].x) * share, y=last.y + (last.y - comb[-1].y) * share)
    read = ok(client.post("/v1/readings?mode=puzzle", content=jpeg([*comb, apart], size=(900, 700))))
    (loose,) = read["loose"]
    joined = ok(edit(client, read, {"op": "add", "at": loose["center"]}))
    centres = [tile["center"] for tile in joined["boards"][0]["tiles"]]
    assert (len(centres), loose["center"] in centres, joined["loose"]) == (3 + joins, joins, [loose] * (not joins))


@pytest.mark.parametrize("name", ["گل\u200cچین", "👩\u200d👩\u200d👧", "Chez\u00a0nous", "Ma boîte"])
def test_a_set_takes_any_name_that_people_write_and_exports_under_it(client, name):
    ok(client.post("/v1/sets", json={"name": "ours"}))
    assert ok(client.patch("/v1/sets/ours", json={"name": name}))["name"] == name
    assert client.get(f"/v1/sets/{name}").headers["content-disposition"].endswith(f"''{quote(name)}.json")


@pytest.mark.parametrize("name", ["\u200d", " \u00a0", "..", "a/b", "a\nb"])
def test_a_name_must_show_and_fit_in_a_path(client, name):
    assert refusal(client.post("/v1/sets", json={"name": name})) == (400, "bad-request")


def test_a_name_that_is_taken_is_refused_with_a_free_one(client, read):
    ok(act(client, read, "confirm"))
    ok(client.post("/v1/sets", json={"name": "Ours 2"}))
    imported = client.post("/v1/set-imports", content=client.get("/v1/sets/ours").content)
    for refused in (imported, client.patch("/v1/sets/Ours 2", json={"name": "ours"})):
        assert (refusal(refused), refused.json()["error"]["values"]) == ((409, "conflict"), {"name": "ours 3"})


def test_the_set_in_use_is_the_one_chosen_or_else_the_fullest(client, photo):
    assert ok(client.get("/v1/set-in-use")) is None
    ok(client.post("/v1/sets", json={"name": "empty"}))
    ok(act(client, ok(client.post("/v1/readings", content=photo)), "confirm?set=full"))
    assert ok(client.get("/v1/set-in-use"))["name"] == "full"
    ok(client.put("/v1/set-in-use", json={"name": "empty"}))
    ok(client.patch("/v1/sets/empty", json={"name": "renamed"}))
    assert ok(client.get("/v1/set-in-use"))["name"] == "renamed"


def test_options_never_destroy_a_comb_even_one_that_is_corrected_meanwhile(client):
    table = tables.comb(13, x=-7) + tables.comb(10, x=7, seed=3)
    read = ok(client.post("/v1/readings", content=jpeg(table, size=(1800, 1100))))
    for away, back in (({"players": 1}, {"players": None}), ({"mode": "puzzle"}, {"mode": "worker-bee"})):
        assert len(ok(edit(client, read, {"op": "options", **away}))["boards"]) == 1
        ok(edit(client, read, {"op": "change", "tile": 15, "power": "steal"}))
        restored = ok(edit(client, read, {"op": "options", **back}))
        assert [board["score"] for board in restored["boards"]] == [board["score"] for board in read["boards"]]


def test_a_covered_tile_teaches_nothing_even_when_confirmed(client):
    read = ok(client.post("/v1/readings", content=jpeg(tables.comb(13), covered_by="hand")))
    ok(act(client, read, "confirm?set=ours"))
    assert (len(read["boards"][0]["tiles"]), sum(kind == "power" for kind, _ in labels(client))) == (13, 12)
