"""A slip is refused with the nearest name, and an option counts wherever it is given."""

import io

import pytest
from PIL import Image
from serving import ROUTES, ok, refusal

from hivesight_rules.codec import judge_again


def complaint(response):
    assert refusal(response) == (400, "bad-request")
    return response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("slip", "meant"),
    [("house_rules", "house_rule"), ("house-rule", "house_rule"), ("stor", "store"), ("Mode", "mode")],
)
def test_an_unknown_option_is_refused_in_the_query_and_in_a_form(client, photo, slip, meant):
    in_query = client.post("/v1/readings", params={slip: "x"}, content=photo)
    in_form = client.post("/v1/readings", data={slip: "x"}, files={"image": photo})
    for response in (in_query, in_form):
        assert f"{slip!r}. Did you mean {meant!r}?" in complaint(response)
    assert ok(client.get("/v1/readings")) == []


def test_every_route_refuses_an_unknown_parameter(client):
    routes = [route for route in ROUTES if route.path.startswith("/v1") and hasattr(route, "methods")]
    assert len(routes) > 80
    for route in routes:
        path = route.path_format.format_map(dict.fromkeys(route.param_convertors, "1"))
        assert "'colur'" in complaint(client.request(*route.methods, path, params={"colur": 1})), path


def test_an_unknown_field_is_refused_with_the_nearest(client, reading):
    assert "'sides'?" in complaint(client.post("/v1/matches", json={"side": []}))
    path = "/v1/matches/" + ok(client.post("/v1/matches", json={"sides": [["a"], ["b"]]}))["id"]
    assert "'points'?" in complaint(client.post(f"{path}/moves", json={"player": 0, "point": 3}))
    edit = {"op": "change", "tile": 0, "pwer": "double"}
    assert "'power'?" in complaint(client.patch(f"/v1/readings/{reading['id']}", json={"edits": [edit]}))


def test_a_body_is_refused_where_the_query_was_meant(client, reading):
    assert "set" in complaint(client.post(f"/v1/readings/{reading['id']}/confirm", data={"set": "ours"}))
    assert ok(client.post(f"/v1/readings/{reading['id']}/confirm", json={}))["confirmed"]


def test_options_work_as_form_fields(client, photo):
    fields = {"store": "false", "mode": "puzzle", "house_rule": ["removed-is-free", "only-tips-are-single"]}
    reading = ok(client.post("/v1/readings", data=fields, files={"image": photo}))
    assert (reading["mode"], {*reading["house_rules"]}) == ("puzzle", {*fields["house_rule"]})
    assert ok(client.get("/v1/readings")) == []
    video = ok(client.post("/v1/videos", data={"game": "hive", "name": "Final"}, files={"video": photo}))
    assert (video["game"], video["name"]) == ("hive", "Final")


def test_an_option_with_two_values_is_refused(client, photo):
    assert "twice" in complaint(client.post("/v1/readings?mode=big", data={"mode": "puzzle"}, files={"image": photo}))
    assert "twice" in complaint(client.get("/v1/readings?limit=1&limit=2"))


def test_a_reading_comes_as_its_summary_or_its_picture_with_nothing_stored(client, photo, reading):
    summary = client.post("/v1/readings?store=false&format=text", content=photo)
    assert summary.text == f"{judge_again(reading)}\n"
    assert str(reading["boards"][0]["score"]["total"]) in summary.text
    picture = client.post("/v1/readings?store=false", content=photo, headers={"accept": "image/jpeg"})
    assert Image.open(io.BytesIO(picture.content)).format == "JPEG"
    assert ok(client.get("/v1/readings")) == [reading]
    kept = client.post("/v1/readings?format=text", content=photo)
    assert ok(client.get(kept.headers["location"]))["boards"] == reading["boards"]


@pytest.mark.parametrize(("plan", "expected"), [({}, ("swiss", 1)), ({"system": "round-robin"}, ("round-robin", 0))])
def test_a_tournaments_defaults_are_the_pages(client, plan, expected):
    cup = ok(client.post("/v1/tournaments", json={"players": ["a", "b", "c"]} | plan))["id"]
    made = ok(client.get(f"/v1/tournaments/{cup}/desk"))["plan"]
    assert (made["system"], made["bye_score"], made["automatic"]) == (*expected, False)
    assert ok(client.patch(f"/v1/tournaments/{cup}", json={"system": "double-round-robin"}))["plan"]["bye_score"] == 0


@pytest.mark.parametrize("path", ["links/home", "hall/tables/1/code", "tables/{}/code"])
def test_a_picture_that_changes_takes_the_parameter_by_which_the_pages_fetch_it_anew(client, path):
    table = ok(client.post("/v1/tables", json={"name": "Door"}))["id"]
    assert client.get(f"/v1/{path.format(table)}?at=1").status_code == 200
