"""The phone's page and the set-up view, in real Chromium with a fake camera."""

import cv2
import httpx
import numpy as np
import pytest
from filming import stills
from playwright.sync_api import expect, sync_playwright
from serving import ok, running

NAME = "<b>Door</b> & 1"
# Like Safari's, this wake lock is granted only before the page has waited for anything since the tap.
WAKE_LOCK = """
window.locks = [];
const request = async () => {
  if (window.event?.type !== "click") throw new DOMException("", "NotAllowedError");
  const lock = Object.assign(new EventTarget(), { released: false });
  lock.release = () => { lock.released = true; lock.dispatchEvent(new Event("release")); };
  return locks.push(lock), lock;
};
Object.defineProperty(navigator, "wakeLock", { value: { request } });
"""
# iOS 15 under a self-signed certificate: requests go through, and every WebSocket closes unopened.
OLD_IPHONE = """
delete AbortSignal.timeout;
delete AbortSignal.any;
window.WebSocket = class {
  static OPEN = 1;
  readyState = 3;
  constructor() { setTimeout(() => this.onclose?.(new CloseEvent("close", { code: 1006 }))); }
  close() {}
};
"""


@pytest.fixture
def browser(chromium, tmp_path):
    table = stills()[0][-1]
    noises = np.random.default_rng(0).integers(0, 4, (7, *table.shape), np.uint8)
    (film := tmp_path / "table.mjpeg").write_bytes(b"".join(cv2.imencode(".jpg", cv2.add(table, n))[1] for n in noises))
    fakes = ["ui-for-media-stream", "device-for-media-stream"]
    flags = ["--disable-quic", f"--use-file-for-fake-video-capture={film}", *(f"--use-fake-{each}" for each in fakes)]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.mark.parametrize("lacks", ["", OLD_IPHONE], ids=["android", "old-iphone"])
def test_a_phone_is_invited_aimed_kept_awake_and_replaced(browser, lacks):
    faults = []

    def opened(link, **context):
        page = browser.new_context(ignore_https_errors=True, **context).new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.add_init_script(WAKE_LOCK + lacks)
        page.goto(link)
        return page

    expect.set_options(timeout=120_000)
    with running("--token", "key", "--https-port", "0", "--mode", "big") as (_, address):
        with httpx.Client(base_url=address, params={"token": "key"}, timeout=120, trust_env=False) as client:
            ok(client.post("/v1/tables", json={"name": NAME}))
            setup = opened(ok(client.get("/v1/links"))["setup"])
        expect(setup.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
        link = setup.locator("details input").input_value()
        second = opened(link, locale="fr")

        first = opened(link, viewport={"width": 390, "height": 760})
        expect(first.get_by_role("heading", level=2)).to_have_text(NAME)
        first.get_by_role("button", name="Start filming").click()
        for page in (first, setup):
            expect(page.get_by_text("px across")).to_be_visible()
        expect(setup.locator(".sight circle")).to_have_count(7)

        asleep = first.get_by_text("The screen may go to sleep")
        expect(asleep).to_be_hidden()
        first.evaluate("locks[0].release()")
        asleep.click()
        expect(asleep).to_be_hidden()

        second.get_by_role("button", name="Commencer").click()
        expect(second.get_by_role("alert").filter(has_text="Un autre téléphone")).to_be_visible()
        second.get_by_role("button", name="Filmer plutôt").click()
        expect(first.get_by_text("Another phone is filming")).to_be_visible()
        assert first.evaluate("locks.map((lock) => lock.released)") == [True, True]
        second.get_by_role("button", name="Arrêter").click()
        expect(setup.get_by_text("No phone is filming")).to_be_visible()
    assert faults == []
