"""Behind a real nginx on loopback, with HTTPS and under a sub-path, configured by the file that we ship."""

import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
import httpx
import pytest
import resvg_py
from playwright.sync_api import expect, sync_playwright
from serving import ok, refusal, running
from websockets.sync.client import connect

from hivesight_api.http.certificate import certificate_for
from hivesight_api.store.database import Database
from hivesight_vision.photo.decode import open_photo

pytestmark = pytest.mark.slow

SHIPPED = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text()
# As many write it: the sub-path is taken off, and the host's name is not passed on.
STRIPPING = "location /hivesight/ { proxy_pass http://127.0.0.1:8000/; }"
OWNER = {"authorization": "Bearer s3cret"}


@contextmanager
def proxied(folder, location, *options):
    """The public URL, and what trusts its certificate."""
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("needs nginx")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    public, pem = f"https://localhost:{port}/hivesight", certificate_for(["localhost"], folder)
    with running("--public-url", f"{public}/", "--data", folder / "data", *options) as (_, address):
        temporary = "".join(
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (folder / "nginx.conf").write_text(f"""daemon off; master_process off; pid pid; events {{}}
            http {{ access_log off; {temporary} server {{
                listen 127.0.0.1:{port} ssl; ssl_certificate {pem}; ssl_certificate_key {pem};
                {location.replace("http://127.0.0.1:8000", address)}
            }} }}""")
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
            try:
                while not (folder / "pid").exists():  # it is written once nginx listens
                    assert process.poll() is None
                    time.sleep(0.02)
                yield public, ssl.create_default_context(cafile=pem)
            finally:
                process.terminate()


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    with proxied(tmp_path_factory.mktemp("club"), SHIPPED, "--token", "s3cret") as served:
        yield served


def client_of(public, trust, **options):
    return httpx.Client(base_url=public, verify=trust, trust_env=False, timeout=120, **options)


def test_a_link_signs_in_with_a_cookie_for_the_sub_path_alone(club):
    public, _ = club
    with client_of(*club, follow_redirects=True, headers={"origin": public.removesuffix("/hivesight")}) as client:
        assert refusal(client.get("/v1/sets")) == (401, "unauthorized")
        page = client.get(f"{public}?token=s3cret&match=1")
        assert (page.status_code, str(page.url)) == (200, f"{public}/?match=1")
        assert [(each.path, each.secure) for each in client.cookies.jar] == [("/hivesight/", True)]
        assert ok(client.get("/v1/sets/")) == []
        assert ok(client.get("/openapi.json"))["servers"] == [{"url": public}]
        assert refusal(client.get("/v1/sets", headers={"origin": "https://other.example"})) == (403, "forbidden")


def test_links_and_qr_codes_lead_to_the_public_url(club):
    with client_of(*club, headers=OWNER) as client:
        links = ok(client.get("/v1/links"))
        assert [link for link in links.values() if not link.startswith(f"{club[0]}/")] == []
        png = bytes(resvg_py.svg_to_bytes(svg_string=client.get("/v1/links/live").text))
        assert cv2.QRCodeDetector().detectAndDecode(open_photo(png).pixels(1000))[0] == links["live"]


def test_photos_and_feeds_pass_the_proxy(club, photo):
    public, trust = club
    with client_of(*club, headers=OWNER) as client:
        path = f"/v1/matches/{ok(client.post('/v1/matches', json={'sides': [['a'], ['b']]}))['id']}"
        with connect(f"wss{public[5:]}{path}/feed?token=s3cret", ssl=trust, proxy=None) as feed:
            assert '"totals":[0,0]' in feed.recv(60)
            reading = ok(client.post("/v1/readings", content=photo + bytes(3 * 2**20)))
            total = ok(client.post(f"{path}/photos", json={"reading": reading["id"], "player": 0}))["totals"][0]
            assert f'"totals":[{total},0]' in feed.recv(60)


def test_a_proxy_may_take_the_sub_path_off_and_a_token_is_made_if_none_is_given(tmp_path):
    with proxied(tmp_path, STRIPPING) as (public, trust), client_of(public, trust, follow_redirects=True) as client:
        assert refusal(client.get("/")) == (401, "unauthorized")
        assert str(client.get("/", params={"token": Database(tmp_path / "data").token()}).url) == f"{public}/"
        ok(client.post("/v1/sets/", json={"name": "x"}, headers={"origin": public.removesuffix("/hivesight")}))


def test_the_site_keeps_its_own_pages_takes_none_of_ours_and_logs_no_token(tmp_path):
    site = rf"""access_log {tmp_path}/site.log;
        location / {{ return 200 "the club"; }} location ~ \.js$ {{ return 200 "the club"; }}
    """
    with proxied(tmp_path, site + SHIPPED, "--token", "s3cret") as (public, trust):
        with client_of(public, trust, follow_redirects=True) as client:
            assert client.get(f"{public}-news.html").text == "the club"
            assert str(client.get(f"{public}?token=s3cret").url) == f"{public}/"
            assert "import" in client.get("/web/main.js").text
        assert re.findall(r"GET (\S+)", (tmp_path / "site.log").read_text()) == ["/hivesight-news.html"]


def test_every_page_works_under_the_sub_path_and_docs_need_no_internet(club, chromium):
    (public, _), faults = club, []
    with client_of(*club, headers=OWNER) as client:
        paths = ok(client.get("/openapi.json"))["paths"]
    pages = [path for path, methods in paths.items() if "pages" in methods.get("get", {}).get("tags", ())]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        page = browser.new_context(ignore_https_errors=True).new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request", lambda asked: asked.url.startswith((f"{public}/", "data:", "blob:")) or faults.append(asked.url)
        )
        page.on("response", lambda answer: answer.status not in (401, 403, 404) or faults.append(answer.url))
        page.on("websocket", lambda feed: feed.url.startswith(f"wss{public[5:]}/") or faults.append(feed))
        with page.expect_websocket() as feed:
            page.goto(f"{public}/live?token=s3cret")
        for path in pages:
            page.goto(public + path)  # whose scripts have all been fetched and started by its `load`
        page.goto("about:blank")
        page.goto(f"{public}/docs#/server/get_server")
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text('"role": "owner"', timeout=60_000)
        assert (faults, feed.value.url.startswith("wss:")) == ([], True)
