"""Every screen on a narrow phone: accessible in light and dark, and whole with text twice as large."""

import tables
from browsing import fetched, follow, from_menu, keep_score, press, read, type_points, upload, with_doubts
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
    read(page, jpeg(tables.comb(13, mismatches=1)))
    tile = fetched(page, "readings")[0]["boards"][0]["tiles"][0]
    with_doubts(page, {"code": "maybe-tile", "message": "", "center": tile["center"], "tile": 0, "choices": ["none"]})
    check("photo", "Is there a tile here?")
    press(page, "Tile 1:")
    check("tile", "The ringed symbol")
    press(page, "Close")
    press(page, "All correct")
    press(page, "Keep score")
    page.get_by_role("dialog").locator("summary").click()
    check("names", "For a team")
    press(page, "Close")
    keep_score(page, *NAMES, game=None)
    check("offer", "whose comb")
    press(page, "Konstantinos")
    follow(page, "Back to the match")
    type_points(page, "Jo, Round 1", -2)
    check("match", "Undo")
    press(page, "More for this match")
    check("menu", "Add points")
    press(page, "Close")
    press(page, "Konstantinos, Round 1")
    check("score", "Strike out")
    press(page, "Close")
    from_menu(page, "What changed")
    check("changes", "Entered")
    press(page, "Close")
    from_menu(page, "Share as a picture")
    check("poster", "Save the picture")
    press(page, "Close")
    # This server listens on loopback, where there is nobody to invite, so its link is replaced. It is never followed.
    page.route("**/v1/links", lambda route: route.fulfill(json={"home": "http://home.example/?token=key"}))
    page.goto(page.url.partition("#")[0] + "?invite")
    check("invite", "point each phone's camera")
    page.get_by_role("img", name="QR code").evaluate("image => image.decode()")
    follow(page, "History")
    check("history", "Photos")
    follow(page, "Play")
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
