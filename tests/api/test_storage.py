import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from serving import make_client, ok, running, within, without_version

from hivesight import StorageError
from hivesight_api.store import database
from hivesight_api.store.database import Database


@pytest.mark.slow
def test_what_was_acknowledged_survives_a_kill(photo):
    with running() as (process, address), httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
        reading = ok(client.post("/v1/readings", content=photo))
        path = "/v1/matches/" + ok(client.post("/v1/matches", json={"sides": [["a"], ["b"]]}))["id"]
        reading = ok(client.post(f"/v1/readings/{reading['id']}/confirm?set=ours"))
        sets = ok(client.get("/v1/sets"))
        match = ok(client.post(f"{path}/photos", json={"player": 0, "reading": reading["id"]}))
        process.kill()
    client = make_client()
    assert [ok(client.get(each)) for each in (path, "/v1/readings", "/v1/sets")] == [match, [reading], sets]


def test_a_migration_keeps_the_data_and_one_that_fails_changes_nothing(monkeypatch):
    token, released = Database(None).token(), database.MIGRATIONS
    step = "ALTER TABLE settings ADD COLUMN note TEXT"
    monkeypatch.setattr(database, "MIGRATIONS", released | {"v99_note": [step, "not SQL"]})
    with pytest.raises(StorageError):
        Database(None)
    monkeypatch.setattr(database, "MIGRATIONS", released | {"v99_note": [step]})
    assert Database(None).token() == token
    with closing(sqlite3.connect(Database(None).path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (99,)
    monkeypatch.setattr(database, "MIGRATIONS", released)
    with pytest.raises(StorageError, match="later version"):
        Database(None)


def test_a_database_of_version_1_opens_whole(tmp_path):
    """The file and the answers were both written by the release that had that version."""
    here = Path(__file__).parent
    (tmp_path / "data").mkdir()
    (tmp_path / "data/hivesight.sqlite3").write_bytes(gzip.decompress((here / "version1.sqlite3.gz").read_bytes()))
    client, answers = make_client(), json.loads((here / "version1.json").read_bytes())
    readings, sheet = answers["/v1/readings"], answers["/v1/sheets/16104f20ca16f6979380"]
    assert within(readings, ok(client.get("/v1/readings"))) == list(map(without_version, readings))
    assert ok(client.get("/v1/sets")) == answers["/v1/sets"]
    match = ok(client.get(f"/v1/matches/{sheet['id']}"))
    assert (match["sides"], match["totals"]) == (sheet["sides"], sheet["standings"]["totals"])
    assert [(move["reading"], move["points"]) for move in match["moves"]] == [("f1a76a62e6b9e5bc4852", 3)]
    assert client.get(f"/v1/readings/{answers['/v1/readings'][0]['id']}/photo").status_code == 200
    assert ok(client.get("/v1/tournaments")) == []
    with closing(sqlite3.connect(tmp_path / "data/hivesight.v1.sqlite3")) as copy:
        assert copy.execute("PRAGMA user_version").fetchone() == (1,)
        assert copy.execute("SELECT count(*) FROM readings").fetchone() == (len(answers["/v1/readings"]),)


def test_a_migration_that_joins_the_current_version_still_runs_once(monkeypatch):
    Database(None)
    monkeypatch.setattr(database, "MIGRATIONS", database.MIGRATIONS | {"v3_0_notes": ["CREATE TABLE notes (text)"]})
    for _ in range(2):
        with Database(None).reading() as db:
            assert db.execute("SELECT * FROM notes").fetchall() == []


def test_a_damaged_file_is_reported_and_left_alone(tmp_path):
    (tmp_path / "hivesight.sqlite3").write_text("not a database, but somebody's")
    with pytest.raises(StorageError, match="not a database"):
        Database(tmp_path)
    assert (tmp_path / "hivesight.sqlite3").read_text() == "not a database, but somebody's"
