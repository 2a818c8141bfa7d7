"""A table's camera in the hall: phones and their keys, a frozen picture, a full disk, and the set-up view."""

import json
import logging
import threading
import time
from importlib.resources import files
from urllib.parse import parse_qs, urlsplit

import cv2
import numpy as np
import pytest
from cups import Cup
from filming import held, stills
from serving import make_client, ok, refusal, tables_of
from watching import game, until

from hivesight_api.cameras import batches, phones
from hivesight_api.cameras.config import TableConfig, table_configs
from hivesight_api.http.access import Access
from hivesight_api.matches import store as matches
from hivesight_api.store.database import Database
from hivesight_datasets.video.film import RATE
from hivesight_rules.errors import StorageError
from hivesight_rules.honeycombs.kinds import Lift
from hivesight_rules.match.entries import Adjust, Start
from hivesight_vision.video.alerts import CAUSES, TROUBLES
from hivesight_vision.video.condition import Condition
from hivesight_vision.video.sources import Frame, Loss, Outage, VideoFile, device, pushed, stream

pytestmark = pytest.mark.slow

BIG = {"game": "honeycombs", "mode": "big", "players": 2}
OWNER = {"Authorization": "Bearer key"}


def jpeg(pixels):
    return cv2.imencode(".jpg", pixels)[1].tobytes()


GREY = jpeg(np.full((90, 160, 3), 128, np.uint8))


def add_table(client, name="Door", **sending):
    return "/v1/tables/" + ok(client.post("/v1/tables", json={"name": name}, **sending))["id"]


def table_of(client):
    return tables_of(client)[0]


def test_a_camera_link_sends_its_own_tables_frames_and_does_nothing_else():
    client = make_client(Access(token="key"))
    door, window = (add_table(client, name, headers=OWNER) for name in ("Door", "Window"))
    link = ok(client.get(f"{door}/link", headers=OWNER))["url"]
    assert link == ok(client.get("/v1/links", headers=OWNER))["camera"]
    assert parse_qs(urlsplit(link).query)["token"] != ["key"]
    assert client.get(f"/camera?{urlsplit(link).query}").status_code == 200
    assert client.post(f"{door}/frame", content=GREY).status_code == 204
    others = [
        client.post(f"{window}/frame", content=GREY),
        client.post(f"{door}/next"),
        client.delete(door),
        *map(
            client.get, [f"{door}/frame", f"{window}/link", "/v1/links", "/v1/hall/desk", "/v1/cameras", "/setup", "/"]
        ),
    ]
    assert {answer.status_code for answer in others} == {401}


@pytest.fixture
def patient(monkeypatch):
    """A phone keeps its table however slowly the test runs."""
    monkeypatch.setattr(phones, "SILENCE", 600)


def test_a_second_phone_films_only_if_it_asks_to_take_over(client, patient, monkeypatch):
    path = add_table(client) + "/frame"

    def send(query):
        return client.post(f"{path}?{query}", content=GREY)

    assert send("phone=first").status_code == 200
    assert [refusal(send(query)) for query in ("phone=second", "")] == [(409, "conflict")] * 2
    assert send("phone=second").json()["error"]["reason"] == "filmed"
    assert send("phone=second&take_over=true").status_code == 200
    assert [send(query).status_code for query in ("phone=first", "phone=second")] == [409, 200]
    monkeypatch.setattr(phones, "SILENCE", 0)
    assert send("phone=second").status_code == 200
    assert send("phone=first").status_code == 200


def test_a_socket_with_no_name_holds_its_table_until_it_closes(client, patient):
    def send(socket):
        socket.send_bytes(GREY)
        return socket.receive_json().get("error", {}).get("reason")

    path = "ws://localhost:8000" + add_table(client) + "/frame"
    with client.websocket_connect(path) as second:
        with client.websocket_connect(path) as first:
            assert [send(first), send(second), send(first)] == [None, "filmed", None]
        until(lambda: send(second) is None)


def test_a_frozen_picture_is_not_live(monkeypatch):
    monkeypatch.setattr(pushed, "_FROZEN_AFTER", 0.3)
    with make_client() as client:
        path = add_table(client) + "/frame"

        def after(picture):
            client.post(path, content=picture)
            return table_of(client)

        view = until(lambda: (view := after(GREY))["alert"] and view["alert"]["code"] == "frozen" and view)
        assert (view["status"], "frozen" in view["trouble"]) == ("dead", True)
        noise = np.random.default_rng(0)
        until(lambda: after(jpeg(noise.integers(120, 130, (90, 160, 3), np.uint8)))["status"] == "live")


class Scripted:
    label, duration = "script", None

    def __init__(self, frames):
        self.frames = lambda stop: frames


def game_frames(start, end):
    """Those of the game with hands, between two of its seconds."""
    for number, frame in enumerate(game()[0]):
        if number % 2 == 0 and start <= number / RATE < end:
            yield Frame(number / RATE, cv2.imdecode(np.frombuffer(frame, np.uint8), cv2.IMREAD_COLOR))


def test_moves_wait_for_a_full_disk_and_keep_their_players_and_frames(monkeypatch, caplog):
    truth, writing, steps = game()[1]["moves"], Database.writing, threading.Barrier(2, timeout=120)
    filled, freed = truth[1]["clear_at"] + 0.8, truth[5]["clear_at"] + 0.8

    def full(_):
        raise StorageError("The disk is full.")

    def evening():
        yield from game_frames(0, filled)
        monkeypatch.setattr(Database, "writing", full)
        yield from game_frames(filled, freed)
        steps.wait(), steps.wait()
        yield from game_frames(freed, 999)
        steps.wait()

    with (
        caplog.at_level(logging.WARNING),
        make_client(tables=[TableConfig("Door", Scripted(evening()), BIG)]) as client,
    ):
        steps.wait()
        view = table_of(client)
        assert (view["alert"]["code"], len(view["game"]["moves"])) == ("storage", 2)
        assert view["trouble"].startswith("The disk is full. Moves are still followed")
        monkeypatch.setattr(Database, "writing", writing)
        path = f"/v1/matches/{view['game']['id']}"
        ok(client.post(f"{path}/adjustments", json={"player": 0, "points": 100}))
        steps.wait(), steps.wait()
        moves = until(lambda: not (view := table_of(client))["trouble"] and view)["game"]["moves"]
        assert [(move["player"], move["points"]) for move in moves] == [(m["player"], m["points"]) for m in truth]
        assert ok(client.get(path))["totals"][0] == 100 + sum(m["points"] for m in truth if m["player"] == 0)
        assert len({client.get(f"{path}/moves/{move['id']}/frame").content for move in moves[2:6]}) == 4
    assert "Door: The disk is full." in caplog.text


def test_after_a_restart_a_video_does_not_play_again_into_the_next_round(tmp_path):
    writer = cv2.VideoWriter(path := tmp_path / "game.avi", cv2.VideoWriter.fourcc(*"MJPG"), 8, (960, 540))
    for picture in np.repeat(stills()[0][:3], 10, axis=0):
        writer.write(picture)
    writer.release()

    def at_its_end(client):
        return until(lambda: (view := table_of(client))["status"] == "ended" and view)

    cup = Cup(client := make_client(tables=[TableConfig("Door", VideoFile(path), BIG)]), 2, rounds=2)
    cup.start()
    with client:
        view = at_its_end(client)
        assert len(view["game"]["moves"]) == 2
        ok(client.post(f"/v1/tables/{view['id']}/next"))
        cup.start()
    with make_client(tables=[TableConfig("Door", VideoFile(path), BIG)]) as client:
        game = at_its_end(client)["game"]
        assert (game["round"], game["board"]) == (2, [])


def test_after_a_restart_a_live_cameras_times_go_on_from_the_last_move():
    def filmed(pictures, moves):
        with make_client(
            tables=[TableConfig("Door", Scripted(held(*((each, 2) for each in pictures))), BIG)]
        ) as client:
            return until(lambda: len(found := table_of(client)["game"]["moves"]) == moves and found)

    filmed(stills()[0][:4], 3)
    times = [move["time"] for move in filmed(stills()[0][3:5], 4)]
    assert times[3] > times[2] > 4


def test_held_entries_that_name_each_other_still_do_so_behind_the_referees():
    held = [Start(time=1, tiles=())], [Lift(time=2, tile=3, before=0)]
    with Database(None).writing() as db:
        stored, referees = matches.create(db, BIG), [Adjust(player=1, points=5, by="hand")]
        matches.append(db, stored, matches.load(db, stored), referees)
        for _ in range(2):  # the second time as after a write that failed past its commit
            log = batches.store(db, stored, 0, [batches.Batch(each, None) for each in held], 1).log
            assert log.entries == [*referees, *held[0], Lift(time=2, tile=3, before=1)]


@pytest.mark.parametrize(
    ("item", "code"),
    [
        (Outage("password", "The password was refused."), "password"),
        (Frame(9, np.zeros((90, 160, 3), np.uint8), loss=Loss("damaged", 4, 8)), "damaged"),
    ],
)
def test_the_referee_is_told_what_the_source_reports(item, code):
    with make_client(tables=[TableConfig("Door", Scripted([item]), BIG)]) as client:
        assert until(lambda: table_of(client)["alert"])["code"] == code


@pytest.mark.parametrize(("length", "stays"), [(0.2, False), (5, True)])
def test_only_a_loss_that_could_hide_a_move_is_shown_for_the_rest_of_the_game(length, stays):
    condition, pixels = Condition(), np.zeros((9, 16, 3), np.uint8)
    condition.note(Frame(10, pixels, loss=Loss("damaged", 4, 4 + length)))
    assert condition.trouble.code == "damaged"
    condition.note(Frame(600, pixels))
    assert bool(condition.trouble) == stays


def test_a_video_that_is_gone_when_the_server_starts_is_told(tmp_path):
    (path := tmp_path / "game.jpg").write_bytes(GREY)
    tables = table_configs([str(path)], None, BIG)
    path.unlink()
    with make_client(tables=tables) as client:
        assert "Cannot open the file" in until(lambda: table_of(client)["trouble"])


def test_the_set_up_view_measures_the_tiles_and_says_what_to_change():
    noise = np.random.default_rng(0)
    with make_client() as client:

        def camera_with(picture, holds):
            path = add_table(client, f"Table {time.monotonic()}")

            def seen():
                client.post(
                    f"{path}/frame", content=jpeg(cv2.add(picture, noise.integers(0, 3, picture.shape, np.uint8)))
                )
                camera = ok(client.get("/v1/cameras"))[-1]
                camera["advice"] = {each["code"] for each in camera["advice"]} - {"slow"}
                return camera["size"] and holds(camera) and camera

            return until(seen)

        assert camera_with(np.full((90, 160, 3), 128, np.uint8), bool)["advice"] == {"no-tiles"}
        assert camera_with(stills()[0][0], lambda camera: camera["tile_size"])["advice"] == set()
        good = camera_with(stills()[0][-1], lambda camera: len(camera["tiles"]) == 7)
        tiles = np.array(good["tiles"])
        apart = np.sort(np.linalg.norm(tiles[:, None] - tiles, axis=2))[:, 1].mean()
        assert good["tile_size"] == pytest.approx(apart * 2 / 3**0.5, rel=0.15)
        assert (good["size"], good["advice"]) == ([960, 540], set())
        cut = stills()[0][-1][:, : tiles[:, 0].max() + good["tile_size"]]
        assert camera_with(cut, lambda camera: camera["tiles"])["advice"] == {"edge"}


def test_every_language_has_every_text():
    folder = files("hivesight_api") / "web/text"
    english, *others = (json.loads((folder / f"{tag}.json").read_bytes()) for tag in ("en", "pt", "it", "fr", "ru"))
    assert [list(words) for words in others] == [list(english)] * 4
    outages = [each for module in (device, pushed, stream) for each in vars(module).values() if type(each) is Outage]
    assert {f"camera.{code}" for code in [*TROUBLES, *CAUSES, *(each.code for each in outages)]} <= english.keys()
