import json
import os
import shutil
import time
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import cv2
import httpx
import numpy as np
import psutil
import pytest
from filming import stills, video_file
from hive_games import shape
from serving import make_client, ok, refusal, running
from watching import until

from hivesight_api.http import upload
from hivesight_api.videos import following
from hivesight_api.videos import routes as videos
from hivesight_rules.hexgrid import turned
from hivesight_rules.hive import notation
from hivesight_rules.hive.game import Variant

pytestmark = pytest.mark.slow

BIG = "/v1/videos?mode=big&players=2"


@cache
def video():
    return video_file(stills()[0])


@pytest.fixture
def server():
    with make_client() as client:
        yield client


def files():
    return list(Path(os.environ["HIVESIGHT_DATA"]).glob("videos/*"))


def ended(client, video_id):
    """However busy the machine, it must keep getting further."""
    now = {"state": "waiting"}
    while now["state"] in ("waiting", "following"):
        time.sleep(0.3)  # asking more often only slows the follower down
        now = until(lambda last=now: (fresh := ok(client.get(f"/v1/videos/{video_id}"))) != last and fresh)
    return now


@pytest.fixture
def held(monkeypatch):
    """Following stands still after its third move, until it is stopped. Its list gets the starting second of each."""
    starts = []

    class Held(following.VideoFile):
        def frames(self, stop):
            for count, frame in enumerate(super().frames(stop)):
                if count == 1:  # opening a file reads one frame
                    starts.append(self.start)
                if frame.time > 7.5 and len(starts) == 1:
                    stop.wait()
                    return
                yield frame

    monkeypatch.setattr(following, "VideoFile", Held)
    return starts


def at_third_move(client, video_id):
    return until(lambda: (now := ok(client.get(f"/v1/videos/{video_id}")))["moves"] == 3 and now)


def test_a_video_ends_as_a_match_with_a_frame_for_each_move(server):
    sent = ok(server.post(BIG, data={"players": "2"}, files={"video": ("Кухня.mp4", video())}))
    done = ended(server, sent["id"])
    match = ok(server.get(f"/v1/matches/{done['match']}"))
    assert (done["state"], done["progress"], done["moves"]) == ("done", 1, 6)
    assert (match["name"], match["totals"]) == ("Кухня", stills()[1][-1])
    for move, still in zip(match["moves"], stills()[0][1:], strict=True):
        jpeg = server.get(f"/v1/matches/{match['id']}/moves/{move['id']}/frame").content
        frame = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert min(stills()[0], key=lambda each: cv2.norm(cv2.resize(each, frame.shape[1::-1]), frame)) is still
    until(lambda: not files())
    assert server.delete(f"/v1/videos/{sent['id']}").status_code == 204
    assert ok(server.get(f"/v1/matches/{match['id']}")) == match


def test_a_restart_goes_on_from_the_last_move(held):
    with make_client() as client:
        video_id = ok(client.post(BIG, content=video()))["id"]
        assert 0.3 < at_third_move(client, video_id)["progress"] < 0.7
    (files()[0].parent / ("0" * 20)).write_bytes(b"half an upload")
    with make_client() as client:
        match = ok(client.get(f"/v1/matches/{ended(client, video_id)['match']}"))
        until(lambda: not files())
    assert (len(match["moves"]), match["totals"]) == (6, stills()[1][-1])
    assert held[1] > 5


def test_a_cancelled_video_leaves_nothing_and_the_next_gets_its_turn(held, server):
    first, second = (ok(server.post(BIG, content=video()))["id"] for _ in range(2))
    at_third_move(server, first)
    assert [each["state"] for each in ok(server.get("/v1/videos"))["videos"]] == ["waiting", "following"]
    assert server.delete(f"/v1/videos/{first}").status_code == 204
    assert ended(server, second)["state"] == "done"
    assert len(ok(server.get("/v1/matches"))) == 1
    assert refusal(server.get(f"/v1/videos/{first}")) == (404, "not-found")
    until(lambda: not files())


def test_a_video_with_no_game_fails_and_says_so(server):
    empty = video_file([np.full((360, 640, 3), 120, np.uint8)])
    failed = ended(server, ok(server.post("/v1/videos?game=hive", content=empty))["id"])
    assert (failed["state"], failed["error"]["code"], failed["sure"]) == ("failed", "no-board", False)


def test_what_cannot_be_followed_is_refused_and_not_kept(client, monkeypatch):
    assert refusal(client.post(BIG, content=b"no video" * 100)) == (415, "not-an-image")
    assert refusal(client.post(BIG, content=b"")) == (415, "not-an-image")
    assert refusal(client.post(BIG, files={"name": (None, "text")})) == (400, "bad-request")
    assert refusal(client.post(BIG, content=b"x", headers={"content-type": "multipart/form-data"})) == (
        400,
        "bad-request",
    )
    assert refusal(client.post("/v1/videos?game=chess", content=video())) == (400, "bad-request")
    assert refusal(client.post(f"{BIG}&set=lost", content=video())) == (404, "not-found")
    too_long = videos.MOST_BYTES + upload.BESIDE + 1  # a form's other fields have a little room of their own
    assert refusal(client.post(BIG, headers={"content-length": str(too_long)})) == (413, "too-large")
    monkeypatch.setattr(videos, "LONGEST_H", 0)
    assert client.post(BIG, content=video()).json()["error"]["reason"] == "video-too-long"
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    assert client.post(BIG, content=video()).json()["error"]["reason"] == "no-room"
    assert (files(), ok(client.get("/v1/videos"))["videos"]) == ([], [])


def test_an_upload_that_is_sent_twice_is_kept_once(client):
    first, again = (ok(client.post(BIG, content=video(), headers={"Idempotency-Key": "k"})) for _ in range(2))
    assert (first["id"], len(files())) == (again["id"], 1)


def test_an_upload_is_on_disk_before_it_ends_and_gone_if_it_is_broken_off():
    with running() as (process, address), httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
        ok(client.get("/healthz"))
        before = psutil.Process(process.pid).memory_info().rss

        def body():
            yield from (bytes(2**20) for _ in range(200))
            until(lambda: files() and files()[0].stat().st_size > 190 * 2**20)
            assert psutil.Process(process.pid).memory_info().rss - before < 100 * 2**20
            raise InterruptedError

        with pytest.raises((InterruptedError, httpx.TransportError)):
            client.post(BIG, content=body())
        until(lambda: not files())


@pytest.mark.parametrize("name", ["hive-classic", "hive-carbon"])
def test_an_uploaded_game_of_hive_replays_to_its_true_final_position(shared, server, name):
    path, truth = shared / "eval/video-tables" / f"{name}.mp4", {}
    for move in json.loads(path.with_suffix(".json").read_text())["moves"]:
        truth = {cell: left for cell, stack in truth.items() if (left := [p for p in stack if p != move["piece"]])}
        truth.setdefault(tuple(move["cell"]), []).append(move["piece"])
    match = ended(server, ok(server.post("/v1/videos?game=hive", content=path.read_bytes()))["id"])["match"]
    (record,) = ok(server.post("/v1/records", content=server.get(f"/v1/matches/{match}/record.pgn").content))
    stacks = notation.read_game(record["uhp"], Variant()).stacks
    assert record["legal"]
    assert shape(truth) in [shape({turned(cell, turns): stack for cell, stack in stacks.items()}) for turns in range(6)]
