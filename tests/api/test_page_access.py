"""Every screen on a narrow phone: accessible in light and dark, and whole with text twice as large."""

import tables
from browsing import follow, keep_score, press, read, type_points, upload
from playwright.sync_api import expect
from screens import faults_of
from serving import jpeg

from hivesight_datasets.scene.layouts import Laid

NAMES = ("Maximiliane & Bartholomew", "Konstantinos", "Анастасия", "Jo")


def test_every_screen_is_accessible_and_fits_a_narrow_phone(visit):
    page, faults = visit(), {}

    def check(name, text):
        expect(page.get_by_text(text).locator("visible=true").first).to_be_visible()
        faults[name] = faults_of(page, name)

    check("home", "Photograph the table")
    upload(page, b"no picture")
    check("failed", "could not be read")
    read(page, jpeg(tables.comb(13, mismatches=1), covered_by="hand"))
    check("photo", "to check")
    press(page, "Tile 1:")
    check("tile", "The ringed symbol")
    press(page, "Close")
    press(page, "All correct")
    press(page, "Keep score")
    page.get_by_role("dialog").locator("summary").click()
    check("names", "For a team")
    press(page, "Cancel")
    keep_score(page, *NAMES)
    check("offer", "whose comb")
    press(page, "Konstantinos")
    follow(page, "Back to the match")
    type_points(page, "Jo, Round 1", -2)
    page.get_by_text("More for this match").click()
    check("match", "Add points")
    press(page, "Konstantinos, Round 1")
    check("score", "Strike out")
    press(page, "Close")
    press(page, "What changed")
    check("changes", "Entered")
    press(page, "Close")
    press(page, "Share as a picture")
    check("poster", "Save the picture")
    press(page, "Close")
    # This server listens on loopback, where there is nobody to invite, so its link is replaced. It is never followed.
    page.route("**/v1/links", lambda route: route.fulfill(json={"home": "http://home.example/?token=key"}))
    page.goto(page.url.partition("#")[0] + "?invite")
    check("invite", "point each phone's camera")
    page.get_by_role("img", name="QR code").evaluate("image => image.decode()")
    follow(page, "History")
    check("history", "Photos")
    follow(page, "hivesight")
    pieces = [Laid("hive", cell=(q, 0), piece=piece) for q, piece in enumerate(["wQ", "bQ", "bG"])]
    read(page, jpeg(tables.laid(pieces), fill=0.6, size=(900, 700)))
    press(page, "grasshopper")
    press(page, "Correct this piece")
    press(page, "3", exact=True)
    check("stack", "Below, level 2")
    press(page, "Close")
    press(page, "All correct")
    follow(page, "has learned")
    page.get_by_text("Insect: queen").click()
    check("set", "Take out all")
    follow(page, "Your sets")
    check("sets", "See what the set knows")
    follow(page, "More")
    check("more", "Open a record")
    assert {name: found for name, found in faults.items() if found} == {}
