"""A whole event in real Chromium, with every mishap that an organiser meets, and a `kill -9` in the middle of it."""

import re
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright
from screens import faults_of, keep
from serving import ok, running

HEBREW = "אבי כהן"
NAMES = ["Zoë Ash", *(f"Player {letter}" for letter in "BCDEFGHI"), "<b>Jo</b>"]
PHONE, PROJECTOR = {"width": 360, "height": 740}, {"width": 1920, "height": 1080}


class Day:
    """The server, and the screens round it."""

    def __init__(self, browser, stack):
        self.browser, self.stack, self.faults, self.port = browser, stack, [], 0
        self.boot()

    def boot(self):
        options = "--token", "key", "--table", "Window=phone", "--game", "hive"
        self.process, address = self.stack.enter_context(running(*options, port=self.port))
        self.port = int(address.rpartition(":")[2])
        client = httpx.Client(base_url=f"{address}/v1", params={"token": "key"}, timeout=120, trust_env=False)
        self.api = self.stack.enter_context(client)
        self.links = ok(self.api.get("links"))

    def open(self, link, viewport=None, locale="en"):
        page = self.browser.new_context(viewport=viewport, locale=locale).new_page()
        page.context.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("dialog", lambda dialog: self.faults.append(dialog.message))
        page.goto(link)
        return page

    def event(self, name="Spring cup"):
        return next(
            each for each in ok(self.api.get("hall/desk"))["tournaments"].values() if each["plan"]["name"] == name
        )

    def names_at(self, table, number=0):
        event = self.event()
        pairing = next(each for each in event["schedule"][number - 1]["pairings"] if each["table"] == table)
        return [event["players"][str(player)]["name"] for player in pairing["players"]]


@pytest.fixture
def day(chromium):
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright, ExitStack() as stack:
        day = Day(playwright.chromium.launch(executable_path=chromium), stack)
        yield day
        assert day.faults == []


def tap(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def done(page, name):
    tap(page.get_by_role("dialog"), name)
    expect(page.get_by_role("dialog")).to_be_hidden()


def table(page, number):
    return page.get_by_role("listitem", name=f"Table {number}", exact=True)


def finish_round(desk):
    """The first named wins each game that is left."""
    expect(desk.get_by_text("still playing")).to_be_visible()
    while left := (games := desk.locator(".tables .outcomes")).count():
        games.first.get_by_role("button").first.click()
        expect(games).to_have_count(left - 1)


def enter_and_check_in(day, desk, tmp_path):
    rows = [f"{name};{2000 - 50 * at}" for at, name in enumerate(NAMES)]
    (file := tmp_path / "entries.csv").write_bytes(
        "\r\n".join(["Spring cup;", "Name;Elo", *rows, ";"]).encode("cp1252")
    )
    tap(desk, "New tournament")
    desk.get_by_label("Name", exact=True).fill("Spring cup")
    desk.locator("select[name=game]").select_option(label="Hive")
    with desk.expect_file_chooser() as chooser:
        tap(desk, "Import a CSV file")
    chooser.value.set_files(file)
    expect(desk.get_by_text("Found 10")).to_be_visible()
    listed = (area := desk.get_by_label("one on each line")).input_value()
    area.fill(f"{listed}\nzoe\u0308  ASH")
    desk.get_by_label("Players check in").check()
    for label, value in {"Rounds": "3", "Knock-out": "2", "Minutes a round": "50", "on each clock": "15"}.items():
        desk.get_by_role("spinbutton", name=label).fill(value)
    tap(desk, "Create")
    expect(desk.get_by_role("dialog").get_by_role("alert")).to_have_text(re.compile("same name: .zoë ASH"))
    expect(desk.get_by_label("Name", exact=True)).to_have_value("Spring cup")
    area.fill(listed)
    desk.get_by_role("button", name="Create").dblclick()
    tap(desk, "Check everyone in")
    expect(desk.get_by_text("Checked in: 10 of 10")).to_be_visible()
    tap(desk.locator(".roster li", has_text="Player I"), "Checked in")
    expect(desk.get_by_text("Checked in: 9 of 10")).to_be_visible()
    assert len(ok(day.api.get("tournaments"))) == 1


def pair_swap_and_publish(day, desk, hall):
    tap(desk, "Rounds")
    tap(desk, "Pair round 1")
    expect(desk.get_by_text("Not checked in, and so not paired: Player I")).to_be_visible()
    for name in ("Player B", "Player C"):
        desk.get_by_role("button", name=name).click()
    expect(desk.locator(".tables li").nth(1)).to_contain_text("Player C")
    expect(hall.get_by_text("Pairings")).to_be_hidden()
    tap(desk, "Start round 1")
    expect(hall.locator(".lines tr", has_text="Bye: 1")).to_contain_text("<b>Jo</b>")
    assert (day.names_at(1), "Player C" in day.names_at(2)) == (["Zoë Ash", "Player E"], True)
    desk.locator(".desk").get_by_role("button", name="Start the clock").click()
    expect(hall.locator("header .clock")).to_have_text(re.compile(r"4\d:\d\d"))


def seat_a_latecomer(desk):
    tap(desk, "Players")
    tap(desk, "Add players")
    desk.get_by_label("one on each line").fill(HEBREW)
    done(desk, "Add")
    tap(desk, "Rounds")
    tap(desk, "Add a table")
    for name in (HEBREW, "<b>Jo</b>"):
        desk.get_by_role("checkbox", name=name).check()
    done(desk, "Add")
    expect(table(desk, 5)).to_contain_text(HEBREW)


def report_from_the_table(day, desk):
    link = ok(day.api.get("hall/tables/2/link"))["url"]
    (first, second), phone = day.names_at(2), day.open(link, PHONE, "fr")
    expect(phone.get_by_text("Qui a gagné")).to_be_visible()
    phone.get_by_role("button", name=re.compile(f"{second} gagne")).dblclick()
    expect(table(desk, 2)).to_contain_text("0 : 1")
    tap(phone, "Revenir dessus")
    tap(table(desk, 2), "Table 2: more")
    phone.get_by_role("button", name=re.compile(f"{first} gagne")).click()
    expect(table(desk, 2)).to_contain_text("1 : 0")
    expect(desk.get_by_role("dialog").get_by_role("button", pressed=True)).to_have_text(first)
    done(desk, "Close")
    assert faults_of(phone, "table-result") == []
    phone.close()


def press_and_correct_a_clock(day, desk):
    match = day.event()["schedule"][0]["pairings"][0]["games"][0]["match"]
    ok(day.api.post(f"matches/{match}/moves", json={"uhp": "wA1"}))
    camera = desk.locator(".hall .card")
    expect(camera.locator(".clock.running")).to_have_text(re.compile(r"1[0-4]:\d\d"))
    tap(camera, "Pause the clock")
    tap(camera, "Set the clock")
    desk.get_by_role("textbox", name="Player E").fill("7:30")
    done(desk, "Save")
    expect(camera.locator(".clock")).to_have_text(["15:00", "7:30 paused"])


def forfeit_a_no_show(day, desk):
    tap(table(desk, 3), "Table 3: more")
    tap(desk, "Forfeit")
    desk.get_by_label(f"{day.names_at(3)[1]} did not come").check()
    done(desk, "Save")
    expect(table(desk, 3)).to_contain_text("+ : \u2212")


def change_the_players(desk):
    tap(desk, "Players")
    desk.get_by_role("button", name="Player H").click()
    done(desk, "Withdraw")
    desk.get_by_role("button", name="Player G").click()
    desk.get_by_label("Name", exact=True).fill("Gil Green")
    desk.get_by_label("Bye in round 2").select_option(label="Half a point")
    done(desk, "Save")
    tap(desk, "Rounds")


def settle_a_dispute(day, desk):
    """Round 1's first table, with round 2 under way."""
    before = day.event()
    tap(desk, "1")
    tap(table(desk, 1), "Table 1: more")
    tap(desk.get_by_role("dialog"), "Moves")
    expect(desk.get_by_role("link", name="Replay")).to_have_attribute("href", re.compile(r"#replay/\w+"))
    desk.go_back()
    done(desk, "Player E wins")
    expect(table(desk, 1)).to_contain_text("0 : 1")
    after = day.event()
    assert (after["schedule"][1], after["standings"]["0"]["score"]) == (before["schedule"][1], 0)
    tap(desk, "2")


def run_a_side_event(day, desk):
    tap(desk, "New tournament")
    desk.get_by_label("Name", exact=True).fill("Juniors")
    desk.get_by_label("one on each line").fill("Ann & Bo\nCy & Di\nEd & Flo")
    desk.get_by_label("Teams").check()
    desk.get_by_label("Players at a table").select_option("3")
    done(desk, "Create")
    tap(desk, "Start round 1")
    desk.get_by_role("button", name=re.compile(r"Table \d+: more")).click()
    tap(desk, "Enter the points")
    for name, points in (("Ann", "30"), ("Cy", "41"), ("Ed", "12")):
        desk.get_by_role("spinbutton", name=name).fill(points)
    done(desk, "Save")
    desk.get_by_role("button", name=re.compile(r"Table \d+: more")).click()
    tap(desk.get_by_role("dialog"), "Moves")
    tap(desk.get_by_role("dialog"), "Add points")
    desk.get_by_label("Points", exact=True).fill("-5")
    desk.get_by_label("Why").fill("Late start")
    desk.locator("form button[type=submit]").dblclick()
    expect(desk.locator(".moves li", has_text="Late start")).to_have_count(1)
    tap(desk.get_by_role("dialog", name="Moves"), "Close")
    done(desk, "Close")
    juniors = day.event("Juniors")
    assert sorted(row["score"] for row in juniors["standings"].values()) == [0, 0.5, 1]
    assert juniors["schedule"][0]["pairings"][0]["table"] > 4
    tap(desk, "Settings")
    tap(desk.get_by_role("dialog"), "Delete")
    desk.go_back()
    done(desk, "Close")
    tap(desk, "Spring cup")


def test_an_organiser_runs_a_whole_event_through_every_mishap_and_a_kill(day, tmp_path):
    desk = day.open(day.links["referee"], {"width": 1280, "height": 900})
    enter_and_check_in(day, desk, tmp_path)
    hall = day.open(f"{day.links['live']}&tournament={day.event()['id']}", PROJECTOR)
    pair_swap_and_publish(day, desk, hall)
    seat_a_latecomer(desk)
    report_from_the_table(day, desk)
    press_and_correct_a_clock(day, desk)
    forfeit_a_no_show(day, desk)
    expect(desk.get_by_text("Round 2 waits for these tables: 1, 4, 5.")).to_be_visible()
    keep(desk, "desk")
    keep(hall, "projector")

    before = day.event()
    day.process.kill()
    expect(desk.get_by_text("No connection")).to_be_visible()
    day.boot()
    expect(desk.get_by_text("No connection")).to_be_hidden()
    assert day.event() == before
    expect(desk.locator(".hall .clock")).to_have_text(["15:00", "7:30 paused"])
    finish_round(desk)

    tap(desk, "Pair round 2")
    tap(desk, "Start round 2")
    tap(desk, "Undo the round")
    done(desk, "Undo the round")
    change_the_players(desk)
    expect(desk.get_by_text("have changed since this round was paired")).to_be_visible()
    tap(desk, "Pair again")
    tap(desk, "Start round 2")
    expect(hall.locator(".lines tr", has_text="Bye: ½")).to_contain_text("Gil Green")
    settle_a_dispute(day, desk)
    run_a_side_event(day, desk)

    phone = day.open(day.links["live"], PHONE)
    phone.get_by_label("Find your table").fill("zoe")
    number = next(each["table"] for each in day.event()["schedule"][1]["pairings"] if 0 in each["players"])
    expect(phone.locator(".mine")).to_contain_text(f"Table {number}")
    expect(phone.locator(".mine")).to_contain_text(next(name for name in day.names_at(number) if name != "Zoë Ash"))
    assert faults_of(phone, "spectator") == []
    phone.close()

    for number in (3, 4):
        finish_round(desk)
        if number == 4:
            expect(desk.get_by_text("are level at the cut")).to_be_visible()
        tap(desk, f"Pair round {number}")
        if number == 4:
            for place in range(day.event()["holdup"]["places"]):
                desk.get_by_role("dialog").get_by_role("checkbox").nth(place).check()
            done(desk, "Pair round 4")
        tap(desk, f"Start round {number}")
    expect(hall.get_by_role("heading", name="Final", level=1)).to_be_visible()
    finish_round(desk)
    expect(hall.locator("header .winner")).to_have_text(f"Winner: {day.names_at(1)[0]}")
    expect(hall.locator(".bracket .through span")).to_have_text(day.names_at(1)[0])
    keep(hall, "projector-final")
    tap(desk, "Standings")
    expect(desk.locator(".standings tbody tr").first).to_contain_text("Winner")
    desk.set_viewport_size(PHONE)
    assert faults_of(desk, "desk-standings") == []

    sheets = ("slips", ".slip", 5), ("pairings", "tbody tr", 5), ("crosstable", "tbody tr", 10), ("codes", ".code", 5)
    for what, selector, count in sheets:
        desk.goto(f"http://127.0.0.1:{day.port}/print?tournament={day.event()['id']}&what={what}&round=1")
        expect(desk.locator(selector)).to_have_count(count)


def test_the_projector_fits_64_players_and_pages_through_more(day):
    names = [HEBREW, *(f"Firstname Lastname {number}" for number in range(1, 64))]
    path = (
        "tournaments/"
        + ok(day.api.post("tournaments", json={"players": names, "system": "swiss", "automatic": False}))["id"]
    )
    ok(day.api.post(f"{path}/rounds"))
    ok(day.api.put(f"tables/{ok(day.api.get('cameras'))[0]['id']}/number", json={"number": 99}))
    hall = day.open(day.links["live"], PROJECTOR)
    expect(lines := hall.locator(".lines tr")).to_have_count(32 + 64)
    for last in (lines.nth(31), lines.last):
        expect(last).to_be_in_viewport(ratio=1)
    lefts = [cell.bounding_box()["x"] for cell in lines.first.locator("> td").all()]
    assert lefts == sorted(lefts)
    assert hall.locator(".lines").evaluate_all("all => all.every((each) => each.scrollWidth <= each.clientWidth)")
    expect(hall.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
    keep(hall, "projector-64")
    ok(day.api.post(f"{path}/players", json={"players": [f"Late {number}" for number in range(90)]}))
    expect(hall.get_by_text("2/2")).to_be_visible()
    expect(lines.get_by_text("Late 89")).to_be_in_viewport()
