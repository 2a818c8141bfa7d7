"""Live tables, the referee and tournaments, through the API."""

import ssl
import time

import cv2
import httpx
import pytest
from cups import Cup
from filming import stills
from serving import make_client, ok, refusal, running, tables_of
from starlette.websockets import WebSocketDisconnect

from hivesight_api.http.access import Access
from hivesight_api.http.certificate import certificate_for
from hivesight_api.matches import store as matches
from hivesight_rules.errors import StorageError

pytestmark = pytest.mark.slow

PHONE = {"name": "By the door", "mode": "big", "players": 2}


def show(client, picture, until, table=0):
    """Send a picture as a phone would, until the table's view passes the test `until`."""
    jpeg, deadline = cv2.imencode(".jpg", picture)[1].tobytes(), time.monotonic() + 60
    while not until(view := tables_of(client)[table]):
        assert time.monotonic() < deadline, view
        assert client.post(f"/v1/tables/{view['id']}/frame", content=jpeg).status_code == 204
        time.sleep(0.06)
    return view


def play(client, moves, first=0):
    for count in range(first, moves + 1):
        view = show(client, stills()[0][count], lambda table, count=count: len(table["game"]["board"]) == count + 1)
    return view["game"]


def test_a_restart_after_a_kill_resumes_the_table_with_no_move_lost():
    with running("--table", "phone", "--mode", "big") as (process, address):
        with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
            game = play(client, 4)
            ok(client.post(f"/v1/matches/{game['id']}/adjustments", json={"player": 0, "points": 100}))
            game = tables_of(client)[0]["game"]
        process.kill()
    with (
        running("--table", "phone") as (_, address),
        httpx.Client(base_url=address, timeout=60, trust_env=False) as client,
    ):
        assert tables_of(client)[0]["game"] == game
        first, second = stills()[1][6]
        assert play(client, 6, first=5)["totals"] == [first + 100, second]


def test_the_referee_edits_a_past_move_and_sees_the_alert_with_its_frame():
    with make_client() as client:
        ok(client.post("/v1/tables", json=PHONE))
        game = play(client, 4)
        path = f"/v1/matches/{game['id']}/entries/{game['moves'][1]['id']}"
        edited = ok(client.patch(path, json={"player": 0}))
        assert (edited["moves"][1]["player"], edited["moves"][1]["violations"][0]["rule"]) == (0, "out-of-turn")
        assert game["moves"][1]["id"] in edited["alerts"]
        assert client.get(f"{path}/frame".replace("entries", "moves")).content.startswith(b"\xff\xd8")
        assert game["moves"][1]["id"] not in ok(client.patch(path, json={"seen": True}))["alerts"]
        for wrong in ({"player": 2}, {"uhp": "wQ"}, {"edges": ["jar"]}):
            assert refusal(client.patch(path, json=wrong)) == (400, "bad-request")
        assert ok(client.patch(path, json={"player": 1}))["totals"] == game["totals"]
        assert [entry["kind"] for entry in ok(client.get(f"/v1/matches/{game['id']}/log"))["log"][-3:]] == ["edit"] * 3


def test_a_move_that_cannot_be_stored_is_not_shown_until_it_is(monkeypatch):
    def full(*_):
        raise StorageError("The disk is full.")

    with make_client() as client:
        ok(client.post("/v1/tables", json=PHONE))
        play(client, 2)
        with monkeypatch.context() as patch:
            patch.setattr(matches, "append", full)
            view = show(client, stills()[0][3], lambda table: table["trouble"])
        assert (view["trouble"].partition(" Moves")[0], len(view["game"]["moves"])) == ("The disk is full.", 2)
        assert play(client, 3, first=3)["totals"] == stills()[1][3]


def test_a_tournament_moves_on_by_itself_when_a_finished_table_is_cleared():
    with make_client() as client:
        ok(client.post("/v1/tables", json=PHONE))
        plan = {"players": ["=1+1", "Süd", "West"], "system": "round-robin", "automatic": True}
        path = "/v1/tournaments/" + ok(client.post("/v1/tournaments", json=plan))["id"]
        first = ok(client.post(f"{path}/rounds"))["games"][0]
        assert (first["table"], set(first["names"])) == ("By the door", {"West", "Süd"})
        assert refusal(client.post(f"{path}/rounds")) == (400, "bad-request")
        totals = play(client, 5)["totals"]
        ok(client.post(f"/v1/matches/{first['id']}/end", json={}))
        second = show(client, stills()[0][0], lambda table: table["game"]["round"] == 2)["game"]
        assert (second["totals"], "=1+1" in second["names"]) == ([0, 0], True)
        winner = first["names"][totals.index(max(totals))]
        assert [row["name"] for row in ok(client.get(path))["standings"] if row["wins"]] == [winner]
        assert ",'=1+1," in client.get(f"{path}/standings.csv").text
        assert f",{winner},played," in client.get(f"{path}/games.csv").content.decode("utf-8-sig").splitlines()[1]
        assert client.delete(path).status_code == 204
        assert tables_of(client)[0]["game"]["names"] == []


def test_the_camera_presses_the_clock_and_a_correction_leaves_the_next_move_legal():
    with make_client() as client:
        ok(client.post("/v1/tables", json=PHONE))
        cup = Cup(client, 2, clock_minutes=10, clock_increment=1000)
        cup.start()
        game = play(client, 3)
        clock = ok(client.get("/v1/hall"))["clocks"][game["id"]]
        assert (clock["turn"], [left // 1000 for left in clock["left"]]) == (1, [2, 1])
        for change in ({"player": 0}, {"struck": True}):
            ok(client.patch(f"/v1/matches/{game['id']}/entries/{game['moves'][1]['id']}", json=change))
            (table,) = ok(client.get("/v1/hall"))["tables"].values()
            assert table["game"]["moves"][-1]["violations"] == []
        cup.finish()
        show(client, stills()[0][0], lambda table: table["game"]["id"] != game["id"])
        assert all(
            client.get(f"/v1/matches/{game['id']}/moves/{move['id']}/frame").is_success for move in game["moves"]
        )


def test_no_request_can_name_a_stream_and_bad_frames_are_refused(client):
    assert refusal(client.post("/v1/tables", json=PHONE | {"source": "rtsp://127.0.0.1/"})) == (400, "bad-request")
    path = "/v1/tables/" + ok(client.post("/v1/tables", json=PHONE))["id"]
    assert refusal(client.post(f"{path}/frame", content=b"no picture")) == (415, "not-an-image")
    assert client.delete(path).status_code == 204
    assert tables_of(make_client()) == []


def test_a_spectators_key_opens_the_scores_and_nothing_else():
    client = make_client(access := Access(token="key"))
    assert client.get(f"/overlay?table=2&token={access.spectator_key}").url.query == b"table=2"
    assert [client.get(path).status_code for path in ("/live", "/v1/hall", "/web/main.js")] == [200] * 3
    assert [
        client.get(path).status_code for path in ("/", "/referee", "/v1/hall/desk", "/v1/links", "/v1/matches")
    ] == [401] * 5
    with client.websocket_connect("ws://localhost:8000/v1/hall") as socket:
        assert socket.receive_json()[0]["value"]["tables"] == {}
        socket.receive_json()
        ok(client.post("/v1/tables?token=key", json=PHONE))
        table = socket.receive_json()[0]["value"]
        assert (table["name"], "source" in table) == (PHONE["name"], False)
    for path, headers in (("hall/desk", {}), ("hall/desk?token=key", {"origin": "https://example.org"})):
        with (
            pytest.raises(WebSocketDisconnect),
            client.websocket_connect(f"ws://localhost:8000/v1/{path}", headers=headers),
        ):
            pass


def test_the_certificate_is_kept_until_the_address_changes(tmp_path):
    first = certificate_for(["127.0.0.1"], tmp_path).read_bytes()
    assert certificate_for(["127.0.0.1"], tmp_path).read_bytes() == first
    path = certificate_for(["127.0.0.2", "localhost"], tmp_path)
    assert path.read_bytes() != first
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
