"""A backup is one file, and opening it loses nothing on either side."""

import gzip
import sqlite3
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from serving import ok, refusal

from hivesight_api.app import create_app
from hivesight_api.http.access import Access
from hivesight_api.service import Service
from hivesight_api.store.database import Database

SIDES = {"sides": [["a"], ["b"]]}
NOTHING = {"sets": 0, "readings": 0, "matches": 0}


@pytest.fixture
def other(tmp_path):
    return TestClient(create_app(Service(Database(tmp_path / "other"), 100), Access()), "http://localhost")


def carry(source, target):
    return ok(target.post("/v1/backups", content=source.get("/v1/backup").content))


def new_match(client):
    return "/v1/matches/" + ok(client.post("/v1/matches", json=SIDES))["id"]


def score(client, match, player, points):
    ok(client.post(f"{match}/moves", json={"player": player, "points": points}))


def totals(client):
    return sorted(each["totals"] for each in ok(client.get("/v1/matches")))


def test_everything_arrives_and_a_second_time_changes_nothing(client, other, reading):
    match, photo = new_match(client), f"/v1/readings/{reading['id']}"
    ok(client.post(f"{match}/photos", json={"reading": reading["id"], "player": 0}))
    ok(client.post(f"{photo}/confirm?set=Ours"))
    ok(other.post("/v1/sets", json={"name": "OURS"}))
    assert carry(client, other) == {"sets": 1, "readings": 1, "matches": 1}
    assert carry(client, other) == carry(other, client) == NOTHING
    for path in (match, f"{match}/history", f"{photo}/photo", f"{photo}/lesson"):
        assert other.get(path).content == client.get(path).content
    assert ok(other.get(photo)) == ok(client.get(photo)) | {"set": "OURS"}
    assert ok(other.get("/v1/sets/ours"))["examples"] == ok(client.get("/v1/sets/ours"))["examples"] != []
    before = ok(other.get(match))["totals"]
    ok(other.patch(photo, json={"edits": [{"op": "remove", "tile": 0}]}))
    assert ok(other.get(match))["totals"] != before
    assert carry(other, client)["readings"] == 1
    assert ok(client.get(match))["totals"] == ok(other.get(match))["totals"]


def test_a_match_is_brought_up_to_date_and_one_that_went_two_ways_is_kept_twice(client, other):
    score(client, match := new_match(client), 0, 5)
    old = client.get("/v1/backup").content
    carry(client, other)
    score(client, match, 1, 7)
    assert (carry(client, other)["matches"], totals(other)) == (1, [[5, 7]])
    assert (ok(other.post("/v1/backups", content=old)), totals(other)) == (NOTHING, [[5, 7]])
    score(client, match, 0, 1)
    score(other, match, 0, 2)
    assert (carry(client, other)["matches"], totals(other)) == (1, [[6, 7], [7, 7]])
    score(client, match, 1, 1)
    assert (carry(client, other)["matches"], totals(other)) == (1, [[6, 8], [7, 7]])


def test_it_holds_no_token_and_no_tournament_and_is_a_data_file_of_its_own(client, tmp_path):
    token = client.app.state.service.database.token()
    ok(client.post("/v1/tournaments", json={"players": ["Zeno", "Yara"]}))
    score(client, new_match(client), 0, 5)
    content = client.get("/v1/backup").content
    assert [word for word in (token, "Zeno") if word.encode() in content] == []
    (tmp_path / "hivesight.sqlite3").write_bytes(content)
    assert totals(TestClient(create_app(Service(Database(tmp_path), 1), Access()), "http://localhost")) == [[5, 0]]


def test_the_data_file_of_an_earlier_release_opens_as_one(other):
    content = gzip.decompress(Path(__file__).with_name("version1.sqlite3.gz").read_bytes())
    added = ok(other.post("/v1/backups", files={"backup": content}))
    assert (added["readings"], added["matches"]) == (len(ok(other.get("/v1/readings"))), len(totals(other))) != (0, 0)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        ("DELETE FROM versions", "not-a-backup"),
        ("UPDATE versions SET reading = '[1'", "not-a-backup"),
        ("UPDATE matches SET setup = '3'", "not-a-backup"),
        ("INSERT INTO log SELECT id, 1, '{}', NULL FROM matches", "not-a-backup"),
        ("DROP TABLE photos", "not-a-backup"),
        ("PRAGMA user_version = 0", "not-a-backup"),
        ("PRAGMA user_version = 99", "later-version"),
        (slice(0), "not-a-backup"),
        (slice(9000), "not-a-backup"),
        (slice(-5000), "not-a-backup"),
    ],
)
def test_a_damaged_one_is_refused_and_adds_nothing(client, other, reading, tmp_path, spoil, reason):
    score(client, new_match(client), 0, 5)
    (file := tmp_path / "backup").write_bytes(client.get("/v1/backup").content)
    if isinstance(spoil, str):
        (db := sqlite3.connect(file)).executescript(spoil)
        db.close()
    answer = other.post("/v1/backups", content=file.read_bytes()[slice(None) if isinstance(spoil, str) else spoil])
    assert (refusal(answer), answer.json()["error"]["reason"]) == ((400, "bad-request"), reason)
    assert ok(other.get("/v1/readings")) == totals(other) == []


def test_a_sound_one_is_not_blamed_for_a_server_that_cannot_store_it(client, other):
    score(client, new_match(client), 0, 5)
    content = client.get("/v1/backup").content
    read_only = TestClient(create_app(Service(None, 1), Access()), "http://localhost")
    assert refusal(read_only.post("/v1/backups", content=content)) == (403, "read-only")
    (lock := other.app.state.service.database.path.with_suffix(".lock")).unlink()
    lock.mkdir()
    assert refusal(other.post("/v1/backups", content=content)) == (503, "storage")
