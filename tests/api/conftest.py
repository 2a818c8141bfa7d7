import os
import shutil

import cv2
import pytest
import tables
from browsing import PHONE
from playwright.sync_api import sync_playwright
from serving import in_a_thread, jpeg, make_client, ok


@pytest.fixture
def client():
    return make_client()


@pytest.fixture(scope="session")
def photo():
    """A legal comb of 13 tiles."""
    return jpeg(tables.comb(13))


@pytest.fixture
def reading(client, photo):
    return ok(client.post("/v1/readings", content=photo))


@pytest.fixture(scope="session")
def chromium():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if path is None:
        pytest.skip("needs Chromium on the PATH, or named in CHROMIUM")
    return path


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def server():
    """The address of a real server whose token is "key"."""
    with in_a_thread("key") as address:
        yield address


@pytest.fixture
def visit(browser, server):
    """Opens the page as the QR code does. At the end, it must have thrown nothing and asked no other host."""
    faults = []

    def opened(device=PHONE, at=server, query="token=key", **more):
        page = browser.new_context(**device, **more).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.removeprefix("blob:").startswith(at) or faults.append(sent.url))
        page.goto(f"{at}/?{query}", timeout=120_000)  # the first one waits for the models to load
        return page

    yield opened
    for context in browser.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def camera(browser, chromium, tmp_path):
    """Opens an address on a phone whose camera shows this picture."""
    launched, faults = [], []

    def opened(address, pixels, allowed=True):
        (film := tmp_path / "table.mjpeg").write_bytes(cv2.imencode(".jpg", pixels)[1].tobytes())
        flags = [f"--use-file-for-fake-video-capture={film}", "--use-fake-device-for-media-stream"]
        flags.append("--use-fake-ui-for-media-stream" + ("" if allowed else "=deny"))
        launched.append(browser.browser_type.launch(executable_path=chromium, args=flags))
        (page := launched[-1].new_page(**PHONE)).on("pageerror", lambda error: faults.append(error))
        page.add_init_script("addEventListener('playing', (event) => { window.lens = event.target.srcObject }, true)")
        page.goto(address, timeout=120_000)
        return page

    yield opened
    for each in launched:
        each.close()
    assert faults == []
