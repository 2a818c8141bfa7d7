"""One set of routes for every game, with the faults that people met on several phones."""

import csv
import io
from dataclasses import replace

import pytest
import tables
from serving import jpeg, make_client, ok, refusal, tables_of

from hivesight_datasets.scene.photos import true_score
from hivesight_rules.honeycombs.comb import Mode

SIDES = [["North"], ["South"]]


class Phone:
    def __init__(self, client, **setup):
        self.client = client
        self.path = "/v1/matches/" + ok(client.post("/v1/matches", json={"sides": SIDES} | setup))["id"]

    def post(self, action, query="", headers=None, /, **body):
        return self.client.post(f"{self.path}/{action}?{query}", json=body, headers=headers)

    def do(self, action, query="", /, **body):
        return ok(self.post(action, query, **body))

    def edit(self, number, **changes):
        return ok(self.client.patch(f"{self.path}/entries/{number}", json=changes))

    def get(self, part=""):
        return ok(self.client.get(self.path + part))

    def read(self, tiles, mode="worker-bee", **options):
        return ok(self.client.post(f"/v1/readings?mode={mode}", content=jpeg(tiles, **options)))["id"]


@pytest.mark.parametrize(
    ("action", "body"),
    [("moves", {"player": 0, "points": 3}), ("adjustments", {"player": 1, "points": 2}), ("undo", {}), ("end", {})],
)
def test_a_double_tap_counts_once_and_a_second_phone_must_look_first(client, action, body):
    phone = Phone(client, mode="big")
    phone.do("moves", points=1)
    seen = phone.do("moves", points=2)["version"]
    first, again = (ok(phone.post(action, f"version={seen}", {"Idempotency-Key": "k"}, **body)) for _ in range(2))
    assert first == again == phone.get()
    late = phone.post(action, f"version={seen}", **body)
    assert (refusal(late), late.json()["error"]["match"]) == ((409, "stale"), first)


def test_a_double_tap_on_create_makes_one_match(client):
    for _ in range(2):
        ok(client.post("/v1/matches", json={"sides": SIDES}, headers={"Idempotency-Key": "k"}))
    assert len(ok(client.get("/v1/matches"))) == 1


def test_undo_and_redo_cover_everything_and_the_history_tells_it(client):
    phone = Phone(client, mode="big")
    steps = [
        phone.get(),
        phone.do("moves", points=4),
        phone.do("moves", "before=0", player=1, points=1),
        phone.edit(0, points=6),
        phone.do("adjustments", player=1, points=9, reason="late start"),
        ok(client.patch(phone.path, json={"sides": [["East"], ["West"]]})),
        phone.do("end", winners=[0]),
    ]
    assert (steps[-1]["totals"], steps[-1]["winners"], [m["id"] for m in steps[-1]["moves"]]) == ([6, 10], [0], [1, 0])

    def gist(view):
        return [view[name] for name in ("totals", "winners", "sides", "moves", "adjustments")]

    assert [gist(phone.do("undo")) for _ in steps[1:]] == list(map(gist, steps[-2::-1]))
    assert refusal(phone.post("undo")) == (400, "bad-request")
    assert [gist(phone.do("redo")) for _ in steps[1:]] == list(map(gist, steps[1:]))
    history = phone.get("/history")
    assert [line["kind"] for line in history[:7]] == ["move", "move", "edit", "adjust", "setup", "end", "revert"]
    assert (history[2]["entry"], history[2]["was"], history[2]["changes"]) == (0, {"points": 4}, {"points": 6})
    assert all(line["at"].endswith("Z") for line in history)


def test_the_screen_and_the_csv_agree_after_the_target_is_lowered(client):
    phone = Phone(client, target=100)
    for points in (30, 20, 30, 60):
        phone.do("moves", player=len(phone.get()["moves"]) % 2, points=points)
    shown = ok(client.patch(phone.path, json={"target": 25}))
    assert (shown["totals"], shown["winners"]) == ([30, 20], [0])
    rows = list(csv.DictReader(io.StringIO(client.get(f"{phone.path}/csv").content.decode("utf-8-sig"))))
    assert [(row["side"], row["total"]) for row in rows] == [("North", "30"), ("South", "20")]


@pytest.mark.slow
def test_a_matchs_deal_applies_to_every_photo_and_one_photo_scores_the_table(client):
    phone, combs = Phone(client), [tables.comb(14, x=-7), tables.comb(12, x=7, seed=1)]
    reading = phone.read([*combs[0], *combs[1]], size=(2000, 1200))
    shown = phone.do("photos", reading=reading, owners=[1, 0], round=2)
    large, small = (true_score(comb, Mode.WORKER_BEE)["total"] - (26 - len(comb)) for comb in combs)
    assert shown["details"]["round_points"] == [[None, None], [small, large]]
    assert client.get(f"{phone.path}/moves/0/frame").headers["content-type"] == "image/jpeg"
    assert phone.do("undo")["totals"] == [0, 0]
    crowded = Phone(client, sides=[["a"], ["b"], ["c"], ["d"]]).post("photos", reading=reading, player=0)
    assert crowded.json()["error"]["reason"] == "too-many-tiles"


@pytest.mark.slow
def test_a_photo_after_a_typed_turn_is_scored_and_player_2_may_start(client):
    phone, tiles = Phone(client, mode="big"), [replace(tile, power=None) for tile in tables.comb(5)]
    assert phone.do("photos", reading=phone.read(tiles[:2], "big", fill=0.4), player=1)["totals"] == [0, 1]
    phone.do("moves", points=2)
    assert phone.do("photos", reading=phone.read(tiles[:4], "big", fill=0.5))["totals"] == [2, 3]


def test_every_phone_is_sent_the_match_as_it_changes(client):
    phone = Phone(client, game="hive")
    feed = f"ws://localhost{phone.path}/feed"
    with client.websocket_connect(feed) as one, client.websocket_connect(feed) as two:
        assert one.receive_json() == two.receive_json() == phone.get()
        shown = phone.do("moves", uhp="wA1")
        assert one.receive_json() == two.receive_json() == shown
        client.delete(phone.path)
        assert one.receive_json()["error"]["code"] == "not-found"


@pytest.mark.parametrize(
    ("setup", "move", "status"),
    [
        ({}, {"player": 2, "points": 1}, 400),
        ({}, {"player": 0, "points": 10**9}, 400),
        ({}, {"player": 0, "pionts": 1, "points": 1}, 400),
        ({}, {"player": 0, "points": 1, "round": 4}, 400),
        ({"game": "hive"}, {"points": 1}, 400),
        ({"game": "hive"}, {"uhp": "nonsense"}, 400),
        ({"game": "hive", "tournament_rules": True}, {"uhp": "wQ"}, 409),
        ({"game": "radioactive-bees"}, {"shape": "line", "cell": [9, 9]}, 409),
        ({"game": "beerush"}, {"action": "look"}, 400),
        ({"game": "beerush", "deck": True}, {"action": "look"}, 409),
    ],
)
def test_a_move_that_makes_no_sense_is_refused_and_changes_nothing(client, setup, move, status):
    phone = Phone(client, **setup)
    assert (phone.post("moves", **move).status_code, phone.get()["version"]) == (status, 0)


def test_a_face_down_card_is_sent_only_to_the_phone_in_that_seat(client):
    phone = Phone(client, game="beerush", deck=True)
    keys = [phone.do(f"seats/{player}")["key"] for player in (0, 1)]
    for _ in range(3):
        shown = phone.do("moves", action="draw", edge=phone.get()["choices"]["edges"][-1])

    def secrets(player, key):
        return client.get(f"{phone.path}/seats/{player}", headers={"Seat-Key": key})

    assert (shown["choices"]["step"], shown["due"]) == ("give", 0)
    assert ok(secrets(0, keys[0]))["secrets"]["giving"]["does"] in ("draw", "erase")
    assert ok(secrets(1, keys[1]))["secrets"]["giving"] is None
    assert refusal(secrets(0, keys[1])) == (403, "forbidden")
    public = [client.get(path).text for path in (phone.path, f"{phone.path}/history")]
    public.append(client.get(phone.path.replace("matches", "games") + "/log").text)
    assert not any(word in text for text in public for word in ('"does"', "seed", "secret"))
    assert refusal(phone.post("seats/0")) == (409, "conflict")
    phone.do("seats/0", "take_over=true")
    assert refusal(secrets(0, keys[0])) == (403, "forbidden")


def test_added_points_and_an_overruled_result_outlast_a_restart_on_a_table_with_no_move(client):
    game = ok(client.post("/v1/tables", json={"name": "Door", "players": 2}))["game"]["id"]
    ok(client.post(f"/v1/matches/{game}/adjustments", json={"player": 0, "points": 12}))
    assert tables_of(make_client())[0]["game"]["totals"] == [12, 0]
    ok(client.post(f"/v1/matches/{game}/end", json={"winners": [1]}))
    assert ok(make_client().get(f"/v1/matches/{game}"))["winners"] == [1]


@pytest.mark.slow
def test_striking_a_move_of_a_finished_game_reopens_it_at_the_desk_until_it_is_ended(client):
    plan = {"players": ["North", "South"], "mode": "big", "rounds": 2}
    path = "/v1/tournaments/" + ok(client.post("/v1/tournaments", json=plan))["id"]
    game = "/v1/matches/" + ok(client.post(f"{path}/rounds"))["games"][0]["id"]
    for _ in range(51):
        shown = ok(client.post(f"{game}/moves", json={"points": 1}))
    assert shown["winners"] == [0]
    assert ok(client.patch(f"{game}/entries/1", json={"struck": True}))["winners"] == []
    assert ok(client.get(f"{path}/desk"))["holdup"]["reason"] == "round-open"
    assert ok(client.post(f"{game}/end", json={}))["winners"] == [0]
    assert ok(client.get(path))["round_is_over"]
