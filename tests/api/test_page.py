"""One photo on the page, in real Chromium, against a real server on loopback."""

import re
from base64 import b64encode

import printed
import pytest
import tables
from browsing import DESKTOP, PHONE, expect_total, fetched, follow, from_menu, press, read, upload, with_doubts, words
from PIL import Image
from playwright.sync_api import expect
from screens import faults_of
from serving import jpeg

from hivesight_datasets.scene.layouts import Laid
from hivesight_datasets.scene.photos import true_score
from hivesight_rules.honeycombs.comb import Mode, joints

TOTAL = true_score(tables.comb(13), Mode.WORKER_BEE)["total"]


@pytest.mark.parametrize("device", [PHONE, DESKTOP])
def test_upload_correct_reload_undo(visit, photo, device):
    page = visit(device)
    upload(page, photo)
    expect_total(page, TOTAL)
    assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]
    (board,) = fetched(page, "readings")[0]["boards"]
    tiles = {tuple(tile["cell"]): tile for tile in board["tiles"]}
    joint = next(
        j for j in joints(tiles) if tiles[j.other]["edges"][j.side + 3] != "bee" != tiles[j.cell]["edges"][j.side]
    )
    press(page, f"Tile {list(tiles).index(joint.cell) + 1}:")
    press(page, f"Side {joint.side + 1}:")
    expect(page.locator(".photo .chosen")).to_have_count(1)
    page.locator("dialog .choices button[aria-pressed=false]").first.click()
    expect(page.locator(".verdict")).to_contain_text("Not legal")
    expect(page.get_by_role("link", name="has learned 1 example")).to_be_visible()
    page.reload()
    press(page, re.compile("touches a"))
    expect(page.locator(".shade")).to_have_attribute("d", re.compile("^([^Z]+Z){3}$"))  # the photo, less two tiles
    press(page, "Undo")
    expect_total(page, TOTAL)
    expect(page.get_by_text("has learned")).to_have_count(0)


def test_a_tile_is_removed_and_added_again_by_keyboard_alone(visit, photo):
    page = visit(DESKTOP)
    upload(page, photo)
    page.get_by_role("button", name="Tile 1:").focus()
    for key in ["ArrowRight"] * 6 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("dialog", name="Tile 7")).to_be_visible()
    page.get_by_role("button", name="Not a tile").press("Enter")
    expect(page.locator(".spot")).to_have_count(12)
    page.get_by_role("button", name="Add a tile").press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".spot.tile")).to_have_count(13)


@pytest.mark.parametrize(
    "event", ["DragEvent('drop', {dataTransfer})", "ClipboardEvent('paste', {clipboardData: dataTransfer})"]
)
def test_a_large_photo_dropped_or_pasted_is_shrunk_and_read(visit, event):
    page = visit(DESKTOP)
    expect(page.get_by_role("button", name="Take a photo")).to_be_visible()
    script = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt())], 'a.jpg'));
        dispatchEvent(new EVENT);
    }"""
    page.evaluate(script.replace("EVENT", event), b64encode(jpeg(tables.comb(13), size=(3000, 2000))).decode())
    expect_total(page, TOTAL)
    assert fetched(page, "readings")[0]["size"][0] == 2560


def test_a_doubt_is_a_question_and_each_answer_does_what_it_says(visit, photo):
    page = visit()
    read(page, photo)
    (stored,) = fetched(page, "readings")
    tile = stored["boards"][0]["tiles"][-1]
    with_doubts(page, {"code": "maybe-tile", "message": "", "center": tile["center"], "tile": 12, "choices": ["none"]})
    expect(page.locator(".card").first.locator(".crop [data-shows]")).to_be_visible()
    expect(page.locator(".verdict")).not_to_contain_text("Read clearly")
    press(page, "No tile here")
    expect(page.locator(".spot.tile")).to_have_count(12)
    with_doubts(page, {"code": "maybe-tile", "message": "", "center": tile["center"]})
    press(page, "A tile", exact=True)
    expect(page.locator(".spot.tile")).to_have_count(13)
    with_doubts(page, {"code": "unclear", "message": ""})
    upload(page, jpeg(tables.comb(10, seed=3)), "second photo")
    expect(page.get_by_role("alert")).to_contain_text("another table")
    upload(page, photo, "second photo")
    expect(page.get_by_text("hard to make out")).to_be_hidden()
    press(page, "All correct")
    expect(page.locator(".doubts")).to_have_count(0)
    follow(page, "More")
    follow(page, "Your sets")
    expect(page.locator(".card").first).to_contain_text(re.compile(r"[1-9]\d+ examples"))


def test_a_hive_piece_shows_its_moves_and_a_stack_takes_what_is_under_it(visit):
    pieces = {(0, 0): "wQ", (1, 0): "bQ", (-1, 0): "wG"}
    tiles = [Laid("hive", cell=cell, piece=piece) for cell, piece in pieces.items()]
    tiles += [Laid("hive", cell=(2, 0), piece="bA", buried=True), Laid("hive", cell=(2, 0), piece="wB", height=2)]
    page = visit()
    upload(page, jpeg(tables.laid(tiles), tilt=40, fill=0.6))
    press(page, "grasshopper")
    expect(page.locator(".target")).to_have_count(1)
    expect(page.get_by_role("group", name="Mode")).to_have_count(0)
    press(page, "beetle")
    expect(page.locator(".target")).to_have_count(6)
    press(page, "Correct this piece")
    press(page, "3", exact=True)
    page.get_by_label("Below, level 1").select_option("bQ")
    page.get_by_label("Below, level 2").select_option("bB")
    press(page, "Save")
    expect(page.get_by_role("button", name="than the box holds")).to_be_visible()
    (stored,) = fetched(page, "readings")
    assert (stored["can_undo"], max(tile["under"] for tile in stored["boards"][0]["tiles"])) == (True, ["bQ", "bB"])


def test_a_bees_rings_are_corrected_under_the_users_own_edition(visit):
    page = visit()
    follow(page, "More")
    with page.expect_file_chooser() as chooser:
        press(page, "Use an edition file")
    edition = "[radioactive-bees]\nqueen_rings = 6".encode("utf-16")
    chooser.value.set_files({"name": "box.toml", "mimeType": "text/plain", "buffer": edition})
    expect(page.get_by_role("button", name="Stop using box.toml").first).to_be_visible()
    follow(page, "Play")
    upload(page, printed.bees()[0])
    expect(page.get_by_text("renders only")).to_be_visible()
    press(page, re.compile("Tile .*rings: 0"))
    expect(page.get_by_role("button", name="Mutant queens")).to_have_count(0)
    page.get_by_role("button", name="5", exact=True).click()
    expect(page.get_by_role("button", name="Mutant queens")).to_be_visible()


def test_a_stroke_is_erased_by_tap_and_flagged_against_the_last_photo(visit):
    page = visit()
    follow(page, "More")
    expect(page.get_by_role("button", name="Blank sheet")).to_be_visible()
    follow(page, "Play")
    upload(page, printed.rush()[0])
    expect(page.get_by_role("heading", name="No winner yet")).to_be_visible()
    read(page, printed.rush(seed=2)[0])
    page.reload()
    press(page, re.compile("Tile .*Signed in red"))
    page.get_by_role("button", name="none", exact=True).click()
    expect(page.locator(".verdict")).to_contain_text("Not legal")
    press(page, "Compare with")
    page.get_by_role("dialog").locator(".thumbs button").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("side of a signed cell was erased")


def test_a_bad_file_is_explained_in_the_browsers_language(visit):
    page = visit(locale="ru-RU")
    upload(page, b"no picture", words("ru")["choose"])
    expect(page.locator("#upload").get_by_role("alert")).to_have_text(words("ru")["error.not-an-image"])
    expect(page.get_by_role("button", name=words("ru")["take"])).to_be_visible()


def frame(page):
    return [float(number) for number in page.locator(".photo > svg").get_attribute("viewBox").split()]


def test_the_picture_opens_on_the_board_and_zooms_and_pans_without_opening_a_tile(visit):
    page = visit()
    reserve = [Laid("hive", cell=(0, 0), piece="bA")]
    hive = [Laid("hive", cell=(q, 0), piece=piece) for q, piece in enumerate(["wQ", "bQ", "bG"])]
    read(page, jpeg(tables.laid(hive) + tables.laid(reserve, x=20)))
    assert page.get_by_role("button", name="grasshopper").bounding_box()["width"] > 44
    home, fingers, box = frame(page), page.context.new_cdp_session(page), page.locator(".photo > svg").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def gesture(*steps):
        for kind, step in zip(["touchStart", *["touchMove"] * (len(steps) - 1), "touchEnd"], [*steps, []], strict=True):
            points = [{"x": x + across, "y": y} for across in step]
            fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    gesture([-30, 30], [-45, 45], [-60, 60])
    expect(page.locator(".photo > svg")).to_have_class("moved")
    zoomed = frame(page)
    assert zoomed[2] == pytest.approx(home[2] / 2, rel=0.05)
    gesture([0], [-30], [-60])
    assert frame(page)[0] == pytest.approx(zoomed[0] + 60 * zoomed[2] / box["width"], abs=zoomed[2] / 20)
    expect(page.locator(".photo .chosen")).to_have_count(0)
    press(page, "Show the board or the whole photo")
    assert frame(page) == home


def test_the_history_opens_shares_and_deletes_and_a_set_can_be_weeded_renamed_and_moved(visit, photo):
    page = visit()
    read(page, photo)
    press(page, "All correct")
    follow(page, "has learned")
    page.get_by_text("Symbol: jar").click()
    press(page, "Example 1", exact=True)
    press(page, "Take out the marked ones")
    before = len(fetched(page, "sets/My set/examples"))
    press(page.get_by_role("dialog"), "Take out")
    press(page, "Rename")
    page.get_by_label("Name of the set").fill("Our box")
    press(page, "Save")
    expect(page.get_by_role("heading", name="Our box")).to_be_visible()
    assert len(fetched(page, "sets/Our box/examples")) == before - 1
    with page.expect_download() as export:
        press(page, "Export")
    assert export.value.suggested_filename == "Our box.json"
    follow(page, "Your sets")
    with page.expect_file_chooser() as chooser:
        press(page, "Import")
    chooser.value.set_files(export.value.path())
    expect(page.get_by_label("Name of the set")).to_have_value("Our box 2")
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("heading", name="Our box 2")).to_be_visible()

    french = visit(locale="fr-FR")
    upload(french, photo, words("fr")["choose"])
    expect_total(french, TOTAL)
    assert [each["set"] for each in fetched(page, "readings")] == ["Our box 2", "Our box"]

    follow(page, "History")
    press(page, "Photos", exact=True)
    from_menu(page, "Share as a picture", "Share or delete")
    with page.expect_download() as picture:
        press(page, "Save the picture")
    assert Image.open(picture.value.path()).width == 1080
    press(page, "Close")
    page.get_by_role("button", name="Share or delete").last.click()
    press(page.get_by_role("dialog"), "Delete")
    page.get_by_label("Also forget").check()
    press(page.get_by_role("dialog"), "Delete")
    expect(page.locator(".past")).to_have_count(1)
    assert fetched(page, "sets/Our box/examples") == []
    follow(page, f"{TOTAL} points")
    expect_total(page, TOTAL)


def test_back_closes_a_sheet_and_an_error_stays_on_its_screen(visit):
    page = visit()
    press(page, "BeeRush")
    press(page, "Start")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    upload(page, b"no picture")
    expect(page.get_by_role("button", name="Take another photo")).to_be_visible()
    follow(page, "History")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_page_without_its_key_explains_itself(visit):
    page = visit(query="", locale="it-IT")
    expect(page.get_by_role("heading")).to_have_text(words("it")["locked.title"])


def test_the_first_screen_takes_under_100_kb_of_script_and_styles(visit):
    page = visit()
    expect(page.get_by_role("button", name="Take a photo")).to_be_visible()
    sizes = page.evaluate("performance.getEntriesByType('resource').map((each) => [each.name, each.encodedBodySize])")
    assert 20_000 < sum(size for name, size in sizes if name.endswith((".js", ".css"))) < 100_000


def test_the_page_can_be_added_to_the_home_screen(visit):
    page = visit()
    expect(page.get_by_role("button", name="Take a photo")).to_be_visible()
    browser = page.context.new_cdp_session(page)
    assert browser.send("Page.getAppManifest")["manifest"]["startUrl"] == page.url.partition("#")[0]
    errors = browser.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}


def test_two_photos_of_hive_are_compared_with_the_move_drawn(visit):
    page = visit()
    for ant in ((-1, 0), (3, 0)):
        cells = {"wA": ant, "wQ": (0, 0), "bQ": (1, 0), "bG": (2, 0)}
        pieces = [Laid("hive", cell=cell, piece=piece) for piece, cell in cells.items()]
        read(page, jpeg(tables.laid(pieces), fill=0.6, size=(900, 700)))
    press(page, "Compare with")
    (sheet := page.get_by_role("dialog")).locator(".thumbs button").click()
    expect(sheet.get_by_role("status")).to_contain_text("Moved: white ant · Legal")
    expect(sheet.locator(".board")).to_have_count(2)
    expect(sheet.locator(".board").first.locator(".last").first).to_be_visible()
    assert faults_of(page, "compare") == []
