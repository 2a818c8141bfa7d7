"""Radioactive Bees and BeeRush, played through the page."""

import re
from dataclasses import replace

import printed
from browsing import expect_sums, fetched, follow, keep_score, press, upload, words
from playwright.sync_api import expect
from screens import faults_of

from hivesight_rules.beerush.sheet import sides


def match_of(page):
    return fetched(page, "matches/" + fetched(page, "matches")[0]["id"])


def test_the_bees_score_sheet_takes_moves_by_tap_and_names_an_illegal_one(visit):
    page = visit()
    keep_score(page, "<b>North</b>", "South", game="Radioactive Bees")
    expect(page.get_by_role("heading", name="Radioactive Bees")).to_be_visible()
    for due in ("<b>North</b>", "South"):
        expect(page.get_by_text(f"To play: {due}").first).to_be_visible()
        for name in ("line", "Cell 0,0", "Lay it"):
            press(page, name)
    expect(page.get_by_role("alert")).to_contain_text("its own shape")
    expect(page.get_by_role("button", name="Cell 1,0, layers: 1")).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_role("button", name="Cell 1,0, layers: 0")).to_be_visible()
    assert faults_of(page, "bees") == []


def test_a_boxs_values_are_set_in_a_form_and_a_rounds_end_is_shown(visit):
    page = visit()
    follow(page, "More")
    press(page, "Your box's values")
    page.get_by_label("Rings that make a queen").fill("none")
    page.get_by_label("Board: cells from the middle").fill("1")
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("queen_rings")
    expect(page.get_by_text("Cells: 7.")).to_be_visible()
    assert faults_of(page, "edition") == []
    page.get_by_label("Rings that make a queen").fill("2")
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("dialog")).to_be_hidden()
    follow(page, "Play")
    keep_score(page, "North", "South", game="Radioactive Bees")
    while not (match := match_of(page))["choices"]["last_round"]:
        move = match["choices"]["moves"][0]
        for name in (re.compile(f"^{move['shape']}"), "Cell {},{},".format(*move["cell"]), "Lay it"):
            press(page, name)
        expect(page.get_by_role("button", name="Lay it")).to_be_hidden()
    expect(page.get_by_role("heading", name="Round 1 is over")).to_be_visible()
    expect(page.get_by_role("img", name=words("en")["beesThatGained"]).locator(".ring")).to_have_count(
        sum(match["details"]["rounds"][0]["awards"])
    )
    assert faults_of(page, "round-end") == []


def test_one_photo_at_a_rounds_end_gives_its_rings(visit):
    page, (photo, truth) = visit(), printed.bees()
    keep_score(page, "North", "South", game="Radioactive Bees")
    upload(page, photo)
    press(page, "count its rings")
    follow(page, "Back to the match")
    expect(page.get_by_role("img", name=words("en")["beesThatGained"]).locator(".ring")).to_have_count(
        sum(tile["bee"] for tile in truth["tiles"])
    )


def test_two_phones_are_the_deck_of_beerush_and_each_sees_only_its_own(visit):
    north = visit()
    keep_score(north, "North", "South", game="BeeRush")
    press(north, "I am North")
    south, sent = visit(), []
    south.on("response", lambda answer: sent.append(answer.url))
    press(south, "I am South")
    expect(south.get_by_text("Waiting for North's phone")).to_be_visible()
    for page, asked in ((north, "North: draw your"), (south, "South: draw your"), (north, "North: draw a stroke")):
        expect(page.get_by_text(asked)).to_be_visible()
        page.locator(".spot.edge").nth(1 if page is north else 200).click()
        press(page, "Draw it")
    press(north, "Show the top card to North only")
    card = north.locator(".playing-card").inner_text()
    assert faults_of(north, "rush-card") == []
    press(north, "Put it before South")
    expect(south.get_by_text("1 card face down")).to_be_visible()
    assert not any(re.search(r"seats/\d$", url) for url in sent)
    assert faults_of(south, "rush") == []
    press(south, "Look at the cards")
    expect(south.get_by_role("dialog").get_by_role("listitem").first).to_have_text(f"South{card}")
    expect(north.locator(".move").first).to_contain_text(re.compile("South.*looked at the cards"))
    expect(north.locator("main")).not_to_contain_text(card)


def test_with_a_real_deck_photos_and_taps_give_the_strokes_and_the_winner(visit):
    page = visit()
    press(page, "BeeRush")
    page.get_by_role("dialog").locator("summary").first.click()
    page.get_by_label("The phones are the deck").uncheck()
    for index, name in enumerate(("North", "South")):
        page.locator("input[name=side]").nth(index).fill(name)
    press(page, "Start")
    expect(page.get_by_text("Only what the strokes show is judged")).to_be_visible()
    upload(page, printed.rush()[0])
    follow(page, "Back to the match")
    match = match_of(page)
    red = match["details"]["colours"].index("red")
    cell = next(each for each in match["board"] if each["strokes"].count(None) == 1)
    side = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)][cell["strokes"].index(None)]
    here, there = "{},{}".format(*cell["cell"]), f"{cell['cell'][0] + side[0]},{cell['cell'][1] + side[1]}"
    press(page.get_by_role("group", name="Player"), ("North", "South")[red])
    press(page, re.compile(f"Edge between ({here} and {there}|{there} and {here})$"))
    press(page, "Draw it")
    page.get_by_label("Sign a closed cell").check()
    press(page, f"Cell {here}")
    press(page, "Sign it")
    expect_sums(page, *(3 * (player == red) for player in (0, 1)))
    expect(page.locator(".winner")).to_contain_text(("North", "South")[red])
    expect(page.locator(".winner")).to_be_in_viewport(ratio=1)
    assert faults_of(page, "won") == []


def test_a_chosen_edge_stays_chosen_while_somebody_takes_a_seat(visit):
    keep_score(page := visit(), "North", "South", game="BeeRush")
    press(page, "I am North")
    page.locator(".spot.edge").nth(1).click()
    page.get_by_text("Who plays on this phone?").click()
    press(page, "I am South")
    expect(page.get_by_role("button", name="I am South", pressed=True)).to_be_visible()
    page.wait_for_timeout(500)  # for the match to come anew, which shows no change
    press(page, "Draw it")
    expect(page.get_by_text("South: draw your")).to_be_visible()
    expect(page.get_by_role("button", name="Draw it")).to_have_count(0)


def test_a_question_about_beerush_letters_its_strokes_so_that_no_two_answers_read_alike(visit):
    page, pens = visit(), printed.PENS | {"green": (20, 140, 60)}
    press(page, "BeeRush")
    page.get_by_role("dialog").locator("summary").first.click()
    page.get_by_label("The phones are the deck").uncheck()
    press(page, "Add a player")
    for index, name in enumerate(("North", "South", "East")):
        page.locator("input[name=side]").nth(index).fill(name)
    press(page, "Start")
    for counts in (1, 0, 0), (1, 1, 0), (1, 1, 1), (2, 1, 1), (2, 3, 1), (2, 3, 2):
        expect(page.get_by_text("Only what the strokes show is judged")).to_be_visible()
        own = zip(pens, [(0, 0), (3, 0), (-3, 1)], counts, strict=True)
        strokes = {edge: pen for pen, cell, count in own for edge in sides(cell)[:count]}
        upload(page, printed.rush(replace(printed.rush_sheet(), strokes=strokes, signed={}), pens=pens)[0])
        follow(page, "Back to the match")
    expect(page.get_by_role("link", name="Back to the match")).to_be_hidden()  # the photo's screen asks it too
    expect((question := page.locator(".asking")).locator("svg text")).to_have_text(["A", "B", "C"])
    answers = question.locator(".order").all_inner_texts()
    assert len(set(answers)) == len(answers) > 1
    assert faults_of(page, "rush-question") == []
    question.locator(".order").last.click()
    expect(question).to_be_hidden()
