"""The desk, a table's phone and paper, in real Chromium: one short errand each."""

import httpx
import pytest
import tables
from browsing import DESKTOP, PHONE, press, upload
from cups import Cup
from playwright.sync_api import expect
from screens import faults_of, keep
from serving import jpeg, ok

from hivesight_datasets.scene.layouts import Laid
from hivesight_rules.hexgrid import DIRECTIONS

NAMES = ["Ann", "Bo", "<b>Cy</b>", "Di", "Ed"]


@pytest.fixture
def api(server):
    with httpx.Client(base_url=server, headers={"Authorization": "Bearer key"}, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture
def desk(visit, server):
    (page := visit({**DESKTOP, "color_scheme": "light"})).goto(f"{server}/referee")
    return page


@pytest.fixture
def at_table(visit, api, server):
    """A phone with table 1's key alone."""
    query = ok(api.get("/v1/hall/tables/1/link"))["url"].partition("?")[2]
    (page := visit(PHONE)).context.clear_cookies()
    page.goto(f"{server}/table?{query}")
    return page


@pytest.fixture(scope="module")
def won_by_white():
    ring = zip([(0, 0), *DIRECTIONS], ["bQ", "wQ", "wA", "bA", "wG", "bG", "wB"], strict=True)
    return jpeg(tables.laid([Laid("hive", cell=cell, piece=piece) for cell, piece in ring]))


def test_the_referee_is_warned_of_a_camera_that_sends_few_frames(api, desk):
    table = ok(api.post("/v1/tables", json={"name": "Door"}))["id"]
    warning = desk.locator(".camera").get_by_role("alert").filter(has_text="Few frames arrive")
    expect(desk.get_by_text("No picture")).to_be_visible()
    expect(warning).to_be_hidden()
    for count in range(120):  # two a second at the most, however busy the machine is
        api.post(f"/v1/tables/{table}/frame", content=jpeg(tables.comb(3), size=(480, 360), seed=count))
        desk.wait_for_timeout(500)
        if said := warning.all_inner_texts():
            break
    assert "frames a second" in "".join(said)
    keep(desk, "desk-slow")


def test_the_referee_says_on_a_cameras_card_who_laid_which(api, desk):
    ok(api.post("/v1/tables", json={"name": "Door", "game": "honeycombs", "mode": "big"}))
    match = f"/v1/matches/{Cup(api, NAMES[:2], mode='big').start()[0]['games'][0]['match']}"
    row = [Laid("honeycombs", cell=cell, edges=("jar",) * 6) for cell in [(0, 0), (1, 0), (2, 0), (1, 1)]]
    for photo in (jpeg(tables.laid(row[:2]), fill=0.4, size=(900, 700)), jpeg(tables.laid(row), size=(900, 700))):
        reading = ok(api.post("/v1/readings?game=honeycombs&mode=big", content=photo))["id"]
        ok(api.post(f"{match}/photos", json={"reading": reading, "player": 1}))
    question = desk.locator(".camera .asking")
    expect(question.get_by_role("heading")).to_have_text("Who laid which?")
    view = ok(api.get(match))
    alerts = [move for move in view["moves"] if move["id"] in view["alerts"]]
    other_faults = [move for move in alerts if move["violations"] or set(move["doubt_codes"]) != {"order"}]
    expect(desk.locator(".camera .doubts")).to_have_count(len(other_faults))
    desk.set_viewport_size(PHONE["viewport"])
    press(desk, "Moves to check")
    expect(question).to_be_in_viewport()
    assert faults_of(desk, "desk-question") == []
    question.locator(".order").last.click()
    expect(question).to_be_hidden()
    assert ok(api.get(match))["questions"] == []


def test_a_photo_decides_hive_at_the_table_and_at_the_desk_and_can_be_taken_back(api, desk, at_table, won_by_white):
    white = NAMES[Cup(api, NAMES[:4], game="hive").start()[0]["players"][0]]
    upload(at_table, won_by_white, "Result by photo")
    expect(at_table.get_by_role("dialog")).to_contain_text(f"{white} wins")
    assert faults_of(at_table, "table-photo") == []
    press(at_table.get_by_role("dialog"), "Take it back")
    expect(at_table.get_by_text("Who won")).to_be_visible()
    press(desk, "Table 1: more")
    upload(desk, won_by_white, "Result by photo")
    press(desk, "That is right")
    expect(desk.locator(".decided")).to_contain_text("1 : 0")
    expect(at_table.locator(".winner")).to_have_text(f"{white} wins")


def test_a_table_is_not_offered_to_take_back_the_photo_that_ends_the_tournament(api, at_table, won_by_white):
    Cup(api, NAMES[:2], game="hive").start()
    upload(at_table, won_by_white, "Result by photo")
    expect(at_table.get_by_role("dialog")).to_contain_text("Only the referee can change this result")
    expect(at_table.get_by_role("button", name="Take it back")).to_have_count(0)


def test_a_tables_phone_names_those_who_share_first_place(api, at_table):
    seats = Cup(api, NAMES[:3], table_size=3, mode="worker-bee").start()[0]["players"]
    first = ", ".join(NAMES[player] for player in seats if NAMES[player] != "Bo")
    upload(at_table, jpeg(tables.comb(13)), "comb of Ann")
    expect(at_table.get_by_role("dialog")).to_contain_text("comb after each round")
    keep(at_table, "table-comb")
    press(at_table, "That is right")
    expect(at_table.get_by_role("dialog")).to_be_hidden()
    assert faults_of(at_table, "table-of-three") == []
    press(at_table, "Enter the points")
    for name, points in zip(NAMES, ("41", "12", "41"), strict=False):
        at_table.get_by_role("spinbutton", name=name).fill(points)
    press(at_table, "Save")
    expect(at_table.locator(".winner")).to_have_text(f"{first} share first place")
    expect(at_table.locator(".latest")).to_contain_text("Bo 12")
    assert faults_of(at_table, "table-shared") == []
    press(at_table, "Take it back")
    expect(at_table.get_by_text("Who won?")).to_be_visible()


def test_a_draft_is_printed_as_one(api, desk):
    (cup := Cup(api, NAMES, name="Spring cup")).start()
    cup.finish()
    ok(api.post(f"{cup.path}/draft"))
    press(desk, "Print")
    sheets = {"Pairings by table": ("tbody tr", 3), "Pairings by name": ("tbody tr", 5), "Result slips": (".slip", 2)}
    for name, (selector, count) in sheets.items():
        with desk.expect_popup() as opened:
            desk.get_by_role("link", name=name).click()
        (paper := opened.value).emulate_media(media="print")
        expect(paper.locator(selector)).to_have_count(count)
        expect(paper.get_by_role("heading").first).to_contain_text("Round 2 of 3 · not yet published")
        expect(paper.get_by_role("button")).to_have_count(0)
        keep(paper, f"draft-{name.split()[-1]}")
    lefts = paper.locator(".slip th:last-child").evaluate_all("all => all.map((each) => each.offsetLeft)")
    assert lefts[0] == lefts[1]
