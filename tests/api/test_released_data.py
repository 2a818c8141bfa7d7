"""What a release stored opens whole, and its routes give the answers that it gave."""

import json
import sqlite3
import tarfile
from contextlib import closing

from serving import make_client, ok


def within(old, new):
    """`new` cut down to the keys of `old`, since an answer may gain fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: within(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(within, old, new))
    return new


def test_the_released_data_gives_the_released_answers(shared, tmp_path):
    released = shared / "released/471cacd"
    with tarfile.open(released / "data.tar.xz") as archive:
        archive.extractall(tmp_path / "data", filter="data")
    answers, client = json.loads((released / "offered.json").read_bytes())["answers"], make_client()
    assert {path: within(old, ok(client.get(path))) for path, old in answers.items()} == answers
    for path, old in answers.items():
        if path.startswith(("/v1/sheets", "/v1/bee-sheets", "/v1/games")) and "id" in old:
            totals = old.get("standings", old)["totals"]
            assert ok(client.get(f"/v1/matches/{old['id']}"))["totals"] == totals
            assert ok(client.get(f"/v1/matches/{old['id']}/history"))
    game = next(old for path, old in answers.items() if path.startswith("/v1/games"))
    assert all(client.get(f"/v1/games/{game['id']}/moves/{move['id']}/frame").is_success for move in game["moves"])
    with closing(sqlite3.connect(tmp_path / "data/hivesight.v2.sqlite3")) as copy:
        assert copy.execute("SELECT count(*) FROM entries").fetchone() == (4,)
