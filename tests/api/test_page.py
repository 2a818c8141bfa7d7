"""The page in real Chromium, against a real server on loopback."""

import json
import re
from base64 import b64encode
from importlib.resources import files

import printed
import pytest
import tables
from playwright.sync_api import expect, sync_playwright
from serving import jpeg, running

from hivesight_datasets.scene.layouts import Laid
from hivesight_datasets.scene.photos import true_score
from hivesight_rules.honeycombs.comb import Mode, joints

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"}
TOTAL = true_score(tables.comb(13), Mode.WORKER_BEE)["total"]
WEB = files("hivesight_api") / "web"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """Opens the page as the QR code does. At the end, it must have thrown nothing and asked no other host."""
    faults = []
    with running("--token", "key") as (_, address):

        def opened(device=PHONE, **more):
            page = browser.new_context(**device, **more).new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
            page.goto(f"{address}/?token=key")
            return page

        yield opened
        for context in browser.contexts:
            context.close()
    assert faults == []


def upload(page, content):
    page.locator("input[type=file]").last.set_input_files(
        {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": content}
    )


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def expect_total(page, points):
    expect(page.locator(".total").first).to_have_text(re.compile(rf"^{points}\D"))


@pytest.mark.parametrize("device", [PHONE, DESKTOP])
def test_upload_correct_reload_undo(visit, photo, device):
    page = visit(device)
    upload(page, photo)
    expect_total(page, TOTAL)
    assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]
    (board,) = page.evaluate("fetch('/v1/readings').then((answer) => answer.json())")[0]["boards"]
    tiles = {tuple(tile["cell"]): tile for tile in board["tiles"]}
    joint = next(
        j for j in joints(tiles) if tiles[j.other]["edges"][j.side + 3] != "bee" != tiles[j.cell]["edges"][j.side]
    )
    press(page, f"Tile {list(tiles).index(joint.cell) + 1}:")
    press(page, f"Side {joint.side + 1}:")
    page.locator(".choices button[aria-pressed=false]").first.click()
    expect(page.locator(".verdict")).to_contain_text("Not legal")
    page.reload()
    press(page, re.compile("touches a"))
    expect(page.locator(".shade")).to_have_attribute("d", re.compile("^([^Z]+Z){3}$"))  # the photo, less two tiles
    press(page, "Undo")
    expect_total(page, TOTAL)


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
    expect(page.locator("image")).to_have_attribute("width", "2560")


def test_doubts_come_first_with_their_crops(visit):
    page = visit()
    upload(page, jpeg(tables.comb(26), covered_by="hand"))
    expect(page.locator(".card").first.locator("canvas").first).to_be_visible()
    press(page, "All correct")
    expect(page.locator(".doubts")).to_have_count(0)
    page.get_by_role("link", name="Sets").click()
    expect(page.locator("li.card")).to_contain_text(re.compile(r"[1-9]\d+ examples"))


def test_a_game_night_survives_a_reload_and_keeps_names_as_text(visit, photo):
    page, name = visit(), "<img src=x>"
    page.get_by_role("link", name="Scores").click()
    page.get_by_label("Player 1").fill(name)
    page.get_by_label("Player 2").fill("East & West")
    page.get_by_label("Target score").fill("30")
    press(page, "Start")
    upload(page, photo)
    press(page, name)
    page.get_by_role("link", name=name).click()
    press(page, "East & West, Round 1")
    page.get_by_label("Points", exact=True).fill("-2")
    press(page, "Save")
    expect(page.locator(".winner")).to_be_visible()
    for shown in (page, visit(DESKTOP)):
        shown.reload()
        shown.get_by_role("link", name="Scores").click()
        expect(shown.locator(".winner")).to_have_text(f"{name} won!")
        expect(shown.locator("tfoot td")).to_have_text([str(TOTAL), "-2"])


def test_a_hive_piece_shows_its_moves_and_a_stack_takes_what_is_under_it(visit):
    pieces = {(0, 0): "wQ", (1, 0): "bQ", (-1, 0): "wG"}
    tiles = [Laid("hive", cell=cell, piece=piece) for cell, piece in pieces.items()]
    tiles += [Laid("hive", cell=(2, 0), piece="bA", buried=True), Laid("hive", cell=(2, 0), piece="wB", height=2)]
    page = visit()
    page.get_by_label("Game").select_option("hive")
    expect(page.get_by_label("Mode")).to_have_count(0)
    upload(page, jpeg(tables.laid(tiles), tilt=40, fill=0.6))
    press(page, "grasshopper")
    expect(page.locator(".target")).to_have_count(1)
    press(page, "beetle")
    expect(page.locator(".target")).to_have_count(6)
    press(page, "Correct this piece")
    page.get_by_label("Below, level 1").select_option("bQ")
    expect(page.get_by_role("button", name="the box holds 1")).to_be_visible()


def test_a_bees_rings_are_corrected_under_the_users_own_edition(visit):
    page = visit()
    page.get_by_label("Game").select_option("radioactive-bees")
    expect(page.get_by_text("renders only")).to_be_visible()
    with page.expect_file_chooser() as chooser:
        press(page, "Use an edition file")
    edition = "[radioactive-bees]\nqueen_rings = 6".encode("utf-16")
    chooser.value.set_files({"name": "box.toml", "mimeType": "text/plain", "buffer": edition})
    expect(page.get_by_role("button", name="Stop using box.toml")).to_be_visible()
    upload(page, printed.bees()[0])
    press(page, re.compile("Tile .*rings: 0"))
    expect(page.get_by_role("button", name="Mutant queens")).to_have_count(0)
    page.get_by_role("button", name="5", exact=True).click()
    expect(page.get_by_role("button", name="Mutant queens")).to_be_visible()


def test_a_stroke_is_erased_by_tap_and_flagged_against_the_last_photo(visit):
    page = visit()
    page.get_by_label("Game").select_option("beerush")
    expect(page.get_by_role("link", name="Blank sheet")).to_be_visible()
    upload(page, printed.rush()[0])
    expect(page.get_by_role("heading", name="No winner yet")).to_be_visible()
    with page.expect_navigation():
        upload(page, printed.rush(seed=2)[0])
    page.reload()
    press(page, re.compile("Tile .*Signed in red"))
    page.get_by_role("button", name="none", exact=True).click()
    expect(page.locator(".verdict")).to_contain_text("Not legal")
    press(page, "Changes since")
    expect(page.get_by_role("dialog")).to_contain_text("side of a signed cell was erased")


def test_the_bees_score_sheet_takes_moves_by_tap_and_names_an_illegal_one(visit):
    page = visit()
    page.get_by_role("link", name="Scores").click()
    page.get_by_role("link", name="Radioactive Bees").click()
    expect(page.get_by_role("heading", name="Radioactive Bees")).to_be_visible()
    page.get_by_label("Player 1").fill("<b>North</b>")
    page.get_by_label("Player 2").fill("South")
    press(page, "Start")
    for due in ("<b>North</b>", "South"):
        expect(page.get_by_role("heading", name=f"To play: {due}")).to_be_visible()
        for name in ("line", "Cell 0,0", "Lay it"):
            press(page, name)
    expect(page.get_by_role("alert")).to_contain_text("its own shape")
    expect(page.get_by_role("button", name="Cell 1,0, layers: 1")).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_role("button", name="Cell 1,0, layers: 0")).to_be_visible()


def test_a_bad_file_is_explained_in_the_browsers_language(visit):
    page = visit(locale="ru-RU")
    upload(page, b"no picture")
    expect(page.get_by_role("alert")).to_contain_text(words("ru")["error.not-an-image"])
    expect(page.get_by_role("button", name=words("ru")["take"])).to_be_visible()


def words(language):
    return json.loads((WEB / "text" / f"{language}.json").read_bytes())


@pytest.mark.parametrize("language", ["pt", "it", "fr", "ru"])
def test_every_language_has_every_text_with_the_same_blanks(language):
    def blanks(texts):
        return {key: set(re.findall(r"\{(\w+)\}", str(text))) for key, text in texts.items()}

    assert blanks(words(language)) == blanks(words("en"))


def test_every_text_that_the_scripts_name_exists():
    named = {
        key
        for file in WEB.iterdir()
        if file.name.endswith(".js")
        for key in re.findall(r'\bt\("([^"]+)"', file.read_text("utf-8"))
    }
    assert len(named) > 50
    assert named <= words("en").keys()
