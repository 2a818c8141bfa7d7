"""The live pages in real Chromium, whose fake camera plays a game."""

import cv2
import httpx
import pytest
from filming import stills
from playwright.sync_api import expect, sync_playwright
from screens import keep
from serving import ok, running

NAME = "<img src=x onerror=alert(1)>"


@pytest.fixture
def browser(chromium, tmp_path):
    # Chromium plays the file at 30 frames a second, over and over, so the last picture is held long.
    jpegs = [cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes() for picture in stills()[0]]
    (film := tmp_path / "game.mjpeg").write_bytes(
        jpegs[0] * 180 + b"".join(j * 90 for j in jpegs[1:4]) + jpegs[3] * 1500
    )
    fakes = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={film}",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic", *fakes])


def test_a_phone_films_over_https_and_the_referee_the_spectators_and_obs_follow(browser):
    faults = []

    def opened(link):
        page = browser.new_context(ignore_https_errors=True).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.goto(link)
        return page

    expect.set_options(timeout=30_000)
    with running("--token", "key", "--https-port", "0") as (_, address):
        links = ok(httpx.get(f"{address}/v1/links?token=key", timeout=60, trust_env=False))
        referee, spectators, overlay = (opened(links[page]) for page in ("referee", "live", "overlay"))
        referee.get_by_role("button", name="Add a phone").click()
        referee.get_by_label("Name", exact=True).fill("By the door")
        referee.get_by_role("button", name="Create").click()
        expect(referee.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
        referee.get_by_role("button", name="Close").click()
        referee.get_by_role("button", name="New tournament").click()
        referee.get_by_label("one on each line").fill(f"{NAME}\n\n South \n")
        referee.get_by_role("button", name="Create").click()
        referee.get_by_role("button", name="Start round 1").click()
        expect(referee.get_by_text("No picture")).to_be_visible()

        phone, sockets = (
            opened(ok(httpx.get(f"{address}/v1/links?token=key", timeout=60, trust_env=False))["camera"]),
            [],
        )
        phone.on("websocket", lambda socket: sockets.append(socket.url))
        phone.get_by_role("button", name="Start filming").click()
        first, second = stills()[1][3]
        for page in (referee, spectators, overlay):
            expect(page.locator(".sum")).to_have_text([str(first), str(second)])
        assert [url[:6] for url in sockets] == ["wss://"]
        expect(overlay.locator(".scores .name")).to_have_text([NAME, "South"])
        expect(overlay.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")

        referee.get_by_role("button", name="Moves", exact=True).click()
        referee.locator(".move", has_text="South").first.click()
        referee.get_by_label("Points", exact=True).fill("40")
        referee.get_by_role("button", name="Save").click()
        expect(spectators.locator(".sum")).to_have_text([str(first), "40"])
        expect(referee.locator(".undo")).to_contain_text(f"Points: {second} → 40")
        expect(referee.locator(".move", has_text="40")).to_contain_text("The camera saw")
        expect(phone.get_by_text("frames a second")).to_be_visible()
        keep(referee, "desk-moves")
        keep(spectators, "projector-camera")
        spectators.get_by_role("link", name="Watch By the door").click()
        expect(spectators.locator(".board .tile")).to_have_count(4)
        spectators.get_by_role("button", name="One move back").click()
        expect(spectators.locator(".board .tile")).to_have_count(3)
        keep(spectators, "broadcast")
        overlay.goto(f"{overlay.url.partition('?')[0]}?board")
        expect(overlay.locator(".board .tile")).to_have_count(4)
        phone.close()
        for page in (referee, spectators):
            expect(page.get_by_text("No picture")).to_be_visible()
    assert faults == []
