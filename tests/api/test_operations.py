"""What someone who runs a server relies on: logs, metrics, stopping, backups, and a disk that fills up."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families
from serving import make_app, make_client, ok, refusal, running
from typer.testing import CliRunner

from hivesight.cli import app
from hivesight_api.app import create_app
from hivesight_api.http.access import Access
from hivesight_api.service import Service
from hivesight_api.sets import store as sets
from hivesight_api.store.database import Database

pytestmark = pytest.mark.slow

OWNER = {"authorization": "Bearer s3cret"}


def connected(address, **options):
    return httpx.Client(base_url=address, timeout=120, trust_env=False, **options)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
def test_sigterm_lets_an_upload_finish_and_the_log_has_ids_and_no_keys(photo, tmp_path):
    with running("--token", "s3cret", stderr=subprocess.PIPE) as (process, address), connected(address) as client:
        given = client.get("/?token=s3cret").headers["x-request-id"]
        assert client.get("/v1/sets", headers={"x-request-id": "from-proxy"}).headers["x-request-id"] == "from-proxy"
        client.get("/live&token=s3cret")
        with socket.create_connection((client.base_url.host, client.base_url.port), 120) as upload:
            head = f"POST /v1/readings?token=s3cret HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(photo)}\r\n"
            upload.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
            assert upload.recv(1000).startswith(b"HTTP/1.1 100")
            process.terminate()
            upload.sendall(photo)
            assert upload.makefile("rb").read().startswith(b"HTTP/1.1 200")
        log = process.communicate(timeout=120)[1]
    lines = [json.loads(line) for line in log.splitlines()]
    assert (process.returncode, "s3cret" in log) == (0, False)
    assert [line["id"] for line in lines[:2]] == [given, "from-proxy"]
    assert [lines[-1][name] for name in ("method", "path", "status", "role")] == ["POST", "/v1/readings", 200, "owner"]
    assert not (tmp_path / "data/hivesight.sqlite3-wal").exists()
    assert len(ok(make_client().get("/v1/readings"))) == 1


def test_metrics_count_by_route_and_not_by_id():
    client = make_client(Access("0.0.0.0", "s3cret"))
    for path in ("/v1/readings/a", "/v1/readings/b", "/nowhere"):
        client.get(path, headers=OWNER)
    for key in ("", client.app.state.access.spectator_key):  # with no key at all, no route is looked for
        assert refusal(client.get("/metrics", params={"token": key})) == (401, "unauthorized")
    families = text_string_to_metric_families(client.get("/metrics", headers=OWNER).text)
    samples = [sample for family in families for sample in family.samples]
    counts = {
        (each.labels["route"], each.labels["status"]): each.value
        for each in samples
        if "status" in each.labels and each.name.endswith("_total")
    }
    assert counts == {("/v1/readings/{id}", "404"): 2, ("other", "404"): 1, ("other", "401"): 1, ("/metrics", "401"): 1}
    assert next(each.value for each in samples if each.name == "hivesight_database_bytes") > 0


def test_a_fault_is_an_error_like_any_other_with_its_requests_id(monkeypatch):
    monkeypatch.setattr(sets, "summaries", lambda _: 1 / 0)
    response = TestClient(make_app(), "http://localhost", raise_server_exceptions=False).get("/v1/sets")
    assert refusal(response) == (500, "internal")
    assert response.headers["x-request-id"] in response.text


def test_a_backup_of_a_running_server_restores(photo, tmp_path):
    copy = tmp_path / "my backup #1"
    with running("--token", "s3cret", "--guests") as (_, address), connected(address) as guest:
        reading = ok(guest.post("/v1/readings", content=photo, headers=OWNER))
        ok(guest.post(f"/v1/readings/{reading['id']}/confirm?set=ours", headers=OWNER))
        ok(guest.post("/v1/matches", json={"sides": [["a"], ["b"]]}, headers=OWNER))
        theirs = {"authorization": f"Bearer {guest.post('/v1/sets', json={'name': 'mine'}).headers['hivesight-guest']}"}
        asked = [(path, who) for path in ("/v1/readings", "/v1/matches", "/v1/sets") for who in (OWNER, theirs)]
        asked.append((f"/v1/readings/{reading['id']}/photo", OWNER))
        answers = [guest.get(path, headers=who).content for path, who in asked]
        assert CliRunner().invoke(app, ["backup", str(copy)]).exit_code == 0
        again = CliRunner().invoke(app, ["backup", str(copy)])
        assert (again.exit_code, "never overwrites" in again.output) == (1, True)
    shutil.rmtree(tmp_path / "data")
    with running("--token", "s3cret", "--guests", "--data", copy) as (_, address), connected(address) as client:
        assert [client.get(path, headers=who).content for path, who in asked] == answers
    assert len(set(answers)) == 6  # only the guest's readings and matches are both empty


def test_a_backup_of_nothing_says_so_and_makes_nothing(tmp_path):
    result = CliRunner().invoke(app, ["backup", str(tmp_path / "copy")])
    assert (result.exit_code, "There is no data" in result.output, [*tmp_path.iterdir()]) == (1, True, [])


def test_a_read_only_api_reads_photos_and_stores_nothing(photo, tmp_path):
    with TestClient(create_app(Service(None, 0), Access()), "http://localhost") as client:
        reading = ok(client.post("/v1/readings", content=photo, headers={"idempotency-key": "1"}))
        assert ("id" in reading, len(reading["boards"][0]["tiles"])) == (False, 13)
        assert ok(client.post("/v1/score", json=reading))["boards"] == reading["boards"]
        assert client.get("/").url.path == "/docs"
        assert client.get("/metrics").status_code == 200
        assert refusal(client.post("/v1/matches", json={})) == (403, "read-only")
        for path, operations in ok(client.get("/openapi.json"))["paths"].items():
            for method in operations:
                assert client.request(method, re.sub(r"\{\w+\}", "0", path), json={}).status_code < 500
    assert [*tmp_path.iterdir()] == []


def stored_bytes(folder):
    return sum(file.stat().st_size for file in folder.glob("hivesight.sqlite3*"))


def test_deleting_gives_the_space_back_even_in_a_file_that_could_not_shrink(tmp_path):
    database = Database(None)
    with database.reading() as db:
        db.executescript("PRAGMA auto_vacuum = NONE; VACUUM")
    with database.serving():
        empty = stored_bytes(tmp_path / "data")
        with database.writing() as db:
            db.executemany("INSERT INTO settings VALUES (?, ?)", [(name, "x" * 10**6) for name in "abc"])
        assert stored_bytes(tmp_path / "data") > 3 * 10**6
        with database.writing() as db:
            db.execute("DELETE FROM settings")
        assert stored_bytes(tmp_path / "data") <= empty


@contextmanager
def on_small_disks(tmp_path):
    """A server whose data and temporary folders are small file systems of its own, and the way to them from here."""
    unshared = ["unshare", "--user", "--map-root-user", "--mount"]
    mount = (
        "mkdir -p data temporary && mount -t tmpfs -o size=12m none data && mount -t tmpfs -o size=4m none temporary"
    )
    if not shutil.which("unshare") or subprocess.run([*unshared, "sh", "-c", mount], cwd=tmp_path).returncode:
        pytest.skip("needs a mount namespace of its own")
    within = [*unshared, "sh", "-c", f'{mount} && exec "$@"', "sh"]
    environment = os.environ | {"TMPDIR": str(tmp_path / "temporary")}
    with running(within=within, cwd=tmp_path, env=environment) as (process, address), connected(address) as client:
        yield client, Path(f"/proc/{process.pid}/root{tmp_path}")


def fill(folder):
    with suppress(OSError), (folder / "filler").open("ab", 0) as file:
        while True:
            file.write(bytes(4096))


def test_a_full_disk_refuses_uploads_and_still_allows_reads_and_deletes(photo, tmp_path):
    with on_small_disks(tmp_path) as (client, inside):
        readings = [ok(client.post("/v1/readings", content=photo + bytes(2**20))) for _ in range(3)]
        fill(inside / "temporary")
        assert refusal(client.post("/v1/readings", content=photo + bytes(2**20))) == (503, "storage")
        assert refusal(client.post("/v1/readings", files={"image": photo + bytes(2**20)})) == (503, "storage")

        fill(inside / "data")
        assert ok(client.get("/v1/readings")) == readings[::-1]
        assert refusal(client.post("/v1/readings", content=photo)) == (503, "storage")
        before, kept = stored_bytes(inside / "data"), len(client.get(f"/v1/readings/{readings[0]['id']}/photo").content)
        for each in readings:
            fill(inside / "data")
            assert (
                client.delete(f"/v1/readings/{each['id']}", headers={"idempotency-key": each["id"]}).status_code == 204
            )
        assert ok(client.get("/v1/readings")) == []
        assert stored_bytes(inside / "data") < before - 3 * kept
        (inside / "data/filler").unlink()
        ok(client.post("/v1/readings", content=photo))
