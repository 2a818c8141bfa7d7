"""A key opens only what it was given for."""

from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest
from fastapi.testclient import TestClient
from serving import ROUTES, make_app, ok, refusal
from starlette.websockets import WebSocketDisconnect

from hivesight_api.http.access import Access
from hivesight_api.http.rights import Admission
from hivesight_api.store.guests import GuestLimits

pytestmark = pytest.mark.slow

TOKEN = "s3cret-token"
SIDES = {"sides": [["a"], ["b"]], "dealt": 13}
POWER = {"edits": [{"op": "change", "tile": 0, "power": "double"}]}
# Routes that show nothing that is anyone's, or that work on the caller's own data alone.
FOR_A_GUEST = {
    *("GET /v1/readings", "POST /v1/readings", "POST /v1/score", "GET /v1/labelled.zip"),
    *("GET /v1/sets", "POST /v1/sets", "GET /v1/set-in-use", "PUT /v1/set-in-use", "POST /v1/set-imports"),
    *("GET /v1/editions/usual", "POST /v1/editions", "GET /v1/blank-sheet.pdf", "GET /v1/matches", "POST /v1/matches"),
    *("POST /v1/records", "POST /v1/record-imports", "POST /v1/made-up-records", "POST /v1/best-moves"),
    "GET /openapi.json",
}
FOR_ALL = {"GET /v1/server", "GET /healthz", "GET /", "GET /replay", "GET /docs"}  # a page makes its visitor a guest
SCORES = {"GET /v1/hall", "GET /v1/hall/code", "GET /v1/hall/cameras/{id}/game", "WS /v1/hall", "GET /live"}
OPEN = {
    "guest": FOR_A_GUEST,
    "match": {"POST /v1/readings"},
    "deleted match": set(),
    "guest's match": {"POST /v1/readings"},
    "watch": set(),
    "table": SCORES | {"GET /table"},
    "camera": {"GET /camera"},
    "spectator": SCORES | {"GET /overlay"},
}


def test_every_route_but_health_says_once_who_may_use_it():
    admissions = [(r.path, sum(isinstance(each.dependency, Admission) for each in r.dependencies)) for r in ROUTES]
    assert [path for path, count in admissions if count != 1] == ["/healthz"]


def open_server(uploads_a_minute=1000, **options):
    limits = GuestLimits(days=14, storage_mb=30, total_mb=100, uploads_a_minute=uploads_a_minute)
    return make_app(Access("0.0.0.0", TOKEN, guests=limits), **options)


def holding(app, key):
    return TestClient(app, "http://localhost", headers={"authorization": f"Bearer {key}"})


def a_guest(app):
    return holding(app, TestClient(app, "http://localhost").get("/").headers["hivesight-guest"])


def by_link(client, path, **query):
    return holding(client.app, parse_qs(urlsplit(ok(client.get(path, params=query))["url"]).query)["token"][0])


def new_match(client):
    return "/v1/matches/" + ok(client.post("/v1/matches", json=SIDES))["id"]


def photographed(client, photo, match):
    reading = ok(client.post("/v1/readings", content=photo))["id"]
    ok(client.post(f"{match}/photos", json={"reading": reading, "player": 0}))
    return f"/v1/readings/{reading}"


@pytest.fixture
def club(photo):
    """One of everything, for other keys to be tried against."""
    owner = holding(open_server(), TOKEN)
    reading = photographed(owner, photo, match := new_match(owner))
    ok(owner.post(f"{reading}/confirm?set=ours"))
    cup = ok(owner.post("/v1/tournaments", json={"players": ["a", "b"]}))["id"]
    ok(owner.post(f"/v1/tournaments/{cup}/rounds"))
    ids = {"readings": reading.split("/")[-1], "matches": match.split("/")[-1], "tournaments": cup}
    ids["tables"] = ok(owner.post("/v1/tables", json={"name": "Door"}))["id"]
    ids["videos"] = ok(owner.post("/v1/videos?game=hive", content=photo))["id"]
    ids["sets"], ids["clocks"] = ok(owner.get("/v1/sets/ours/examples"))[0]["id"], f"{cup}-1"
    return SimpleNamespace(owner=owner, match=match, reading=reading, ids=ids)


def stranger(owner, kind):
    """Holds a key of that kind, to something else."""
    match kind:
        case "guest":
            return a_guest(owner.app)
        case "guest's match":
            return by_link(guest := a_guest(owner.app), f"{new_match(guest)}/link")
        case "spectator":
            return holding(owner.app, owner.app.state.access.spectator_key)
        case "table":
            return by_link(owner, "/v1/hall/tables/9/link")
        case "camera":
            return by_link(owner, f"/v1/tables/{ok(owner.post('/v1/tables', json={'name': 'Window'}))['id']}/link")
    client = by_link(owner, f"{(other := new_match(owner))}/link", watch=kind == "watch")
    if kind == "deleted match":
        owner.delete(other)
    return client


def gets_through(client, method, path):
    if method == "WS":
        try:
            with client.websocket_connect(f"ws://localhost{path}") as socket:
                return "error" not in socket.receive_json()
        except WebSocketDisconnect:
            return False
    # Sent with no body, most writes are bad requests. A guest's is then let in, but only to the guest's own data.
    status = client.request(method, path).status_code
    is_guest = client.get("/v1/server").json()["role"] == "guest"
    return status not in (401, 404) and not (is_guest and status == 400 and path.count("/") > 2)


@pytest.mark.parametrize("kind", OPEN)
def test_no_key_opens_any_route_to_anothers_things(club, kind):
    client, opened = stranger(club.owner, kind), set()
    kept = [club.match, club.reading, "/v1/sets/ours", f"/v1/tournaments/{club.ids['tournaments']}/desk"]
    before = [ok(club.owner.get(path)) for path in kept]
    for route in ROUTES:
        thing = club.ids.get(f"{route.path}/".split("/")[2])
        names = {"id": thing, "name": "ours", "number": 1, "round": 1, "pairing": 0, "player": 0, "page": "live"}
        for method in getattr(route, "methods", ["WS"]):
            if gets_through(client, method, route.path.format_map(names)):
                opened.add(f"{method} {route.path}")
    assert opened == OPEN[kind] | FOR_ALL
    assert [ok(club.owner.get(path)) for path in kept] == before


@pytest.mark.parametrize("kind", ["match", "guest's match", "guest"])
def test_anothers_photo_cannot_be_reached_by_naming_it_beside_ones_own(club, photo, kind):
    host = club.owner if kind == "match" else a_guest(club.owner.app)
    own = new_match(host)
    client = host if kind == "guest" else by_link(host, f"{own}/link")
    mine, theirs = photographed(client, photo, own), club.ids["readings"]
    for refused in (
        client.patch(club.reading, json=POWER),
        client.post(f"{own}/photos", json={"reading": theirs, "player": 1}),
        client.get(f"{mine}/move", params={"before": theirs}),
        client.post("/v1/readings", params={"match": club.ids["matches"]}, content=photo),
        client.post("/v1/readings", data={"match": club.ids["matches"]}, files={"image": photo}),
    ):
        assert refused.status_code in (401, 403, 404)
    assert ok(client.patch(mine, json=POWER))["can_undo"]


def test_a_link_cannot_change_a_photo_that_another_match_follows_too(club):
    other = new_match(club.owner)
    ok(club.owner.post(f"{other}/photos", json={"reading": club.ids["readings"], "player": 0}))
    link = by_link(club.owner, f"{other}/link")
    assert link.get(f"{club.reading}/photo").status_code == 200
    assert refusal(link.patch(club.reading, json=POWER)) == (401, "unauthorized")


def test_a_link_neither_makes_nor_teaches_a_set(club, photo):
    link, known = by_link(club.owner, f"{club.match}/link"), ok(club.owner.get("/v1/sets/ours"))
    assert refusal(link.post(f"{club.reading}/confirm?set=new")) == (403, "forbidden")
    assert refusal(link.post("/v1/readings", data={"set": "ours"}, files={"image": photo})) == (403, "forbidden")
    ok(link.patch(club.reading, json=POWER))
    ok(link.post(f"{club.reading}/confirm"))
    ok(link.post(f"{club.reading}/undo"))
    assert ok(club.owner.get("/v1/sets/ours")) == known
    assert [each["name"] for each in ok(club.owner.get("/v1/sets"))] == ["ours"]


def test_a_links_uploads_do_not_push_the_clubs_photos_out(photo):
    owner = holding(open_server(photo_cap_mb=0.5), TOKEN)
    ours = [ok(owner.post("/v1/readings", content=photo))["id"] for _ in range(2)]
    link = by_link(owner, f"{new_match(owner)}/link")
    sent = [ok(link.post("/v1/readings", content=photo))["id"] for _ in range(12)]
    has_photo = {each["id"]: each["has_photo"] for each in ok(owner.get("/v1/readings"))}
    assert [has_photo[each] for each in (*ours, sent[0], sent[-1])] == [True, True, False, True]


def test_a_link_has_a_rate_of_its_own():
    guest = a_guest(open_server(uploads_a_minute=1))
    match = new_match(guest)
    for link in (by_link(guest, f"{match}/link", watch=True), by_link(guest, f"{match}/link")):
        assert 429 in {link.get(match).status_code for _ in range(30)}
    assert ok(guest.get(match))["totals"] == [0, 0]
