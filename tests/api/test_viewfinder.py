"""The viewfinder on the server's page, in Chromium, whose fake camera plays a file."""

import pytest
import tables
from browsing import expect_total, fetched, keep_score, press, upload, words
from playwright.sync_api import expect
from screens import faults_of

from hivesight_datasets.scene.photos import true_score
from hivesight_rules.honeycombs.comb import Mode

TOTAL, TEXT = true_score(tables.comb(13), Mode.WORKER_BEE)["total"], words("en")


@pytest.fixture
def filming(camera, server):
    return lambda pixels, allowed=True: camera(f"{server}/?token=key", pixels, allowed)


def table():
    return tables.photograph(tables.comb(13), size=(1280, 960))[0]


def test_two_sure_views_take_the_photo_and_the_camera_goes_off(filming):
    page, looks = filming(table()), []
    page.on("request", lambda sent: looks.append("store=false" in sent.url) if "readings?" in sent.url else None)
    press(page, "Take a photo")
    expect_total(page, TOTAL)
    assert (looks, len(fetched(page, "readings"))) == ([True, True, False], 1)
    assert page.evaluate("lens.active") is False


def test_views_that_differ_take_nothing_until_the_button_does_within_its_match(filming):
    page, looks = filming(table()), []

    def another_each_time(route):
        (reading := route.fetch().json())["boards"][0]["score"]["total"] += len(looks)
        looks.append(route.request.url)
        route.fulfill(json=reading)

    page.route(lambda address: "store=false" in address, another_each_time)
    keep_score(page, "North", "South")
    press(page, "Take a photo")
    expect(page.locator(".finder.sure path")).to_have_count(13)
    assert faults_of(page, "viewfinder") == []
    while len(looks) < 4:
        page.wait_for_timeout(100)
    assert ("mode=worker-bee" in looks[0], fetched(page, "readings")) == (True, [])
    page.unroute_all(behavior="wait")
    page.route(lambda address: "store=false" in address, lambda route: route.abort())
    press(page, "Take it now")
    expect(page.locator(".offer")).to_be_visible()


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [(lambda pixels: pixels[:, :800], "aim.cut-off"), (lambda pixels: pixels * 0, "aim.none")],
    ids=["cut", "black"],
)
def test_one_line_says_what_to_change_and_a_file_can_still_be_chosen(filming, photo, spoil, advice):
    page = filming(spoil(table()))
    with page.expect_response(lambda answer: "store=false" in answer.url):
        press(page, "Take a photo")
    expect(page.locator(".advice")).to_have_text(TEXT[advice])
    upload(page, photo)
    expect_total(page, TOTAL)


def test_with_the_camera_refused_the_button_opens_the_phones_own(filming, photo):
    press(page := filming(table(), allowed=False), "Take a photo")
    expect(page.locator(".advice")).to_have_text(TEXT["error.no-camera"])
    upload(page, photo, "Take it now")
    expect_total(page, TOTAL)


def test_a_tap_before_the_browser_has_listed_its_cameras_opens_the_viewfinder(filming):
    (page := filming(table())).add_init_script("navigator.mediaDevices.enumerateDevices = () => new Promise(() => {})")
    page.reload()
    press(page, "Take a photo")
    expect_total(page, TOTAL)


def test_with_no_camera_listed_the_button_opens_the_file_chooser(filming, photo):
    (page := filming(table())).add_init_script("navigator.mediaDevices.enumerateDevices = async () => []")
    page.reload()
    upload(page, photo, "Take a photo")
    expect_total(page, TOTAL)
