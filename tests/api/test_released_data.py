"""What each release stored opens whole."""

import csv
import io
import json
import sqlite3
import tarfile
from contextlib import closing

import pytest
from serving import make_client, ok, within, without_version


def unpack(shared, release, tmp_path):
    """Makes its data the server's, and returns what must be true of it."""
    with tarfile.open(shared / "released" / release / "data.tar.xz") as archive:
        archive.extractall(tmp_path / "data", filter="data")
    return json.loads((shared / "released" / release / "facts.json").read_bytes())


def answer(client, path):
    response = client.get(path)
    return (
        [*csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))] if path.endswith(".csv") else ok(response)
    )


@pytest.mark.parametrize("release", ["471cacd", "0433ff7"])
def test_released_data_keeps_its_facts(shared, release, tmp_path):
    facts, client = unpack(shared, release, tmp_path), make_client()
    for path, old in facts.items():
        assert within(old, answer(client, path)) == without_version(old), path
        if path.startswith("/v1/readings"):
            assert ok(client.get(path))["revision"]
            assert client.get(f"{path}/photo").status_code == 200
        if path.startswith("/v1/matches"):
            filmed = [move["id"] for move in ok(client.get(path))["moves"] if move["by"] == "camera"]
            assert all(client.get(f"{path}/moves/{move}/frame").is_success for move in filmed)
            lines = {line["number"] for line in ok(client.get(f"{path}/history"))}
            assert lines >= {move["id"] for move in ok(client.get(path))["moves"] if move["by"] != "rules"}


@pytest.mark.parametrize("release", ["471cacd", "0433ff7"])
def test_a_released_data_file_opens_as_a_backup(shared, release, tmp_path):
    facts, client = unpack(shared, release, tmp_path / "old"), make_client()
    ok(client.post("/v1/backups", content=(tmp_path / "old/data/hivesight.sqlite3").read_bytes()))
    carried = [path for path in facts if path.startswith(("/v1/readings", "/v1/sets"))]
    carried += [path for path in facts if path.startswith("/v1/matches") and client.get(path).is_success]
    assert len(carried) > 3
    for path in carried:
        assert within(facts[path], answer(client, path)) == without_version(facts[path]), path


def test_a_tournament_whose_match_was_deleted_opens_and_takes_that_result_again(shared, tmp_path):
    unpack(shared, "0433ff7", tmp_path)
    with closing(sqlite3.connect(tmp_path / "data/hivesight.sqlite3")) as db, db:
        db.execute("PRAGMA foreign_keys = ON")
        lost, cup = db.execute("SELECT id, tournament_id FROM matches WHERE round = 1 ORDER BY rowid").fetchone()
        db.execute("DELETE FROM matches WHERE id = ?", [lost])
    with make_client() as client:
        game = ok(client.get(f"/v1/tournaments/{cup}/desk"))["schedule"][0]["pairings"][0]["games"][0]
        assert (game["match"], game["scores"]) == (lost, None)
        assert client.get(f"/v1/tournaments/{cup}/games.csv").status_code == 200
        result = {"winners": game["players"][:1]}
        pairing = ok(client.post(f"/v1/tournaments/{cup}/rounds/1/pairings/0/result", json=result))
        assert pairing["games"][0]["scores"] == [1, 0]
