"""Every screen on a narrow phone: accessible in light and dark, and whole with text twice as large.

With SCREENS naming a folder, each is also saved there as pictures, to be looked at.
"""

import os

import tables
from axe_playwright_python.sync_playwright import Axe
from browsing import follow, keep_score, press, read, type_points, upload
from playwright.sync_api import expect
from serving import jpeg

from hivesight_datasets.scene.layouts import Laid

NAMES = ("Maximiliane & Bartholomew", "Konstantinos", "Анастасия", "Jo")
OFF_SCREEN = """() => [...document.querySelectorAll("body *:not(svg *, option)")]
    .filter((each) => each.checkVisibility() && !each.closest(".unseen"))
    .filter((each) => each.getBoundingClientRect().right > 361 || each.getBoundingClientRect().left < -1)
    .map((each) => each.outerHTML.slice(0, 80))"""
BROKEN_WORDS = r"""() => {
    const seen = (text) => (text.parentElement.closest(".unseen") ? NodeFilter.FILTER_SKIP : NodeFilter.FILTER_ACCEPT);
    const [texts, broken] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT, seen), []];
    while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/\p{L}+/gu)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
    }
    return broken;
}"""


def faults_of(page, name):
    def keep(look):
        if folder := os.environ.get("SCREENS"):
            page.screenshot(path=f"{folder}/{name}-{look}.png", full_page=not page.get_by_role("dialog").count())

    faults = page.evaluate(BROKEN_WORDS)
    for scheme, options in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page, options={"resultTypes": ["violations"], **options}).response["violations"]
        faults += [(scheme, each["id"], each["nodes"][0]["html"][:100]) for each in found]
        keep(scheme)
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    faults += page.evaluate(OFF_SCREEN)
    faults += ["wider than the phone"] * (page.evaluate("document.documentElement.scrollWidth") > 360)
    keep("large")
    page.evaluate("document.documentElement.style.fontSize = ''")
    return faults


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
    follow(page, "Invite")
    check("invite", "Go on here")
    follow(page, "History")
    check("history", "Photos")
    follow(page, "More")
    check("more", "Your sets")
    follow(page, "Your sets")
    check("sets", "In use")
    follow(page, "See what the set knows")
    page.get_by_text("Symbol: jar").click()
    check("set", "Take out all")
    follow(page, "hivesight")
    pieces = [Laid("hive", cell=(q, 0), piece=piece) for q, piece in enumerate(["wQ", "bQ", "bG"])]
    read(page, jpeg(tables.laid(pieces), fill=0.6, size=(900, 700)))
    press(page, "grasshopper")
    press(page, "Correct this piece")
    press(page, "3", exact=True)
    check("stack", "Below, level 2")
    assert {name: found for name, found in faults.items() if found} == {}
