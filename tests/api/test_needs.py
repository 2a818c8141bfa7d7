from contextlib import contextmanager

import pytest
from fastapi import APIRouter, Request, WebSocket
from serving import make_client, ok, refusal

from hivesight_api import routes
from hivesight_api.access import Access
from hivesight_api.keys import Asking, Caller
from hivesight_api.needs import Needs
from hivesight_api.service import Shared
from hivesight_rules.errors import StaleError

ACCESS = Access("0.0.0.0", "s3cret")
OWNER = {"authorization": "Bearer s3cret"}


@pytest.fixture
def events():
    return []


@pytest.fixture
def client(monkeypatch, events):
    router = APIRouter(prefix="/boxes")

    @router.api_route("/{id}", methods=["GET", "POST", "DELETE"])
    async def box(id: str, caller: Asking, request: Request):
        if id == "old":
            raise StaleError("It has changed.", current={"version": 4})
        return [caller.owner, caller.kind, caller.claims, len(await request.body())]

    @router.websocket("/{id}")
    async def feed(socket: WebSocket, caller: Asking, service: Shared):
        await socket.accept()
        await socket.send_json([caller.kind, service.part(lambda _: 7)])
        await socket.close()

    @contextmanager
    def running(service):
        events.append("started")
        yield
        events.append("stopped")

    needs = Needs(
        pages={"/box": "index.html"},
        public=["GET /v1/boxes/free"],
        spectators=["/v1/boxes/{id}"],
        keys={"lid": ["/box", "POST WS /v1/boxes/{id}"]},
        body_limits={"POST /v1/boxes/large": 3 * 2**20},
        lifespan=running,
    )
    found = routes.modules()
    monkeypatch.setattr(routes, "modules", lambda: [*found, routes.Module(router, needs)])
    return make_client(ACCESS)


def test_a_narrow_key_opens_only_its_own_paths(client):
    key = Caller(ACCESS).key("lid", id="a", seat=1)
    assert client.get(f"/box?token={key}&x=1", follow_redirects=False).headers["location"] == "/box?x=1"
    assert ok(client.post("/v1/boxes/a")) == [False, "lid", {"id": "a", "seat": 1}, 0]
    assert client.get("/box").status_code == client.get("/web/icon.svg").status_code == 200
    with client.websocket_connect(f"ws://localhost:8000/v1/boxes/a?token={key}") as socket:
        assert socket.receive_json() == ["lid", 7]
    for refused in (client.post("/v1/boxes/b"), client.delete("/v1/boxes/a"), client.get("/v1/sets"), client.get("/")):
        assert refusal(refused) == (401, "unauthorized")
    client.get(f"/box?token={Caller(ACCESS).key('lid', id='b')}")
    assert [client.post(f"/v1/boxes/{each}").status_code for each in "abc"] == [200, 200, 401]


def test_another_servers_key_opens_nothing(client):
    key = Caller(Access("0.0.0.0", "other")).key("lid", id="a")
    assert refusal(client.post(f"/v1/boxes/a?token={key}")) == (401, "unauthorized")


def test_spectators_only_read_and_a_public_path_needs_no_key(client):
    assert ok(client.get(f"/v1/boxes/a?token={ACCESS.spectator_key}"))[:2] == [False, "spectator"]
    assert refusal(client.post(f"/v1/boxes/a?token={ACCESS.spectator_key}")) == (401, "unauthorized")
    assert ok(client.get("/v1/boxes/free"))[:2] == [False, None]


def test_a_route_may_take_a_larger_body(client):
    assert ok(client.post("/v1/boxes/large", content=bytes(3 * 2**20), headers=OWNER))[3] == 3 * 2**20
    assert refusal(client.post("/v1/boxes/a", content=bytes(3 * 2**20), headers=OWNER)) == (413, "too-large")


def test_an_error_brings_its_status_and_fields(client):
    response = client.get("/v1/boxes/old", headers=OWNER)
    error = {"code": "stale", "message": "It has changed.", "current": {"version": 4}}
    assert (response.status_code, response.json()) == (409, {"error": error})


def test_a_modules_lifespan_spans_the_servers(client, events):
    with client:
        assert events == ["started"]
    assert events == ["started", "stopped"]
