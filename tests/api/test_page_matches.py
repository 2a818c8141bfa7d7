"""An evening on two phones at once, in real Chromium against a real server."""

import re
from pathlib import Path

import pytest
import tables
from browsing import (
    DESKTOP,
    Network,
    expect_sums,
    expect_total,
    fetched,
    follow,
    from_menu,
    keep_score,
    press,
    read,
    type_points,
    upload,
    words,
)
from playwright.sync_api import expect
from screens import faults_of
from serving import jpeg

from hivesight_datasets.scene.layouts import Laid
from hivesight_datasets.scene.photos import true_score
from hivesight_rules.honeycombs.comb import Mode

TOTAL = true_score(tables.comb(13), Mode.WORKER_BEE)["total"]


@pytest.fixture
def network(server):
    yield (made := Network(server))
    made.close()


def test_a_game_night_survives_a_reload_and_keeps_names_as_text(visit, photo):
    page, name = visit(), "<img src=x>"
    read(page, photo)
    press(page, "Keep score")
    page.get_by_label("Player 1").fill(name)
    page.get_by_label("Player 2").fill("East & West")
    page.get_by_role("dialog").locator("summary").click()
    page.get_by_label("Or play to").fill("20")
    press(page, "Start")
    expect_total(page, TOTAL - 13)  # two sides are dealt 26 each, in view or not
    press(page, name)
    follow(page, "Back to the match")
    type_points(page, "East & West, Round 1", -2)
    expect(page.locator(".winner")).to_be_visible()
    follow(other := visit(DESKTOP), "History")
    follow(other, name)
    for shown in (page, other):
        shown.reload()
        expect(shown.locator(".winner")).to_have_text(f"{name} won!")
        expect_sums(shown, TOTAL - 13, -2)


def test_two_phones_keep_one_match_and_neither_overwrites_what_it_has_not_seen(visit):
    first = visit()
    press(first, "Honeycombs")
    press(first, "Close")
    keep_score(first, "North", "South")
    second = visit()
    press(second, "South, Round 1")
    second.get_by_label("Points", exact=True).fill("7")
    type_points(first, "North, Round 1", 30)
    expect_sums(second, 30, 0)
    press(second, "Save")  # another player's score holds nobody up
    expect_sums(first, 30, 7)

    press(second, "North, Round 2")
    second.get_by_label("Points", exact=True).fill("12")
    type_points(first, "North, Round 2", 11)
    expect_sums(second, 41, 7)
    press(second, "Save")
    expect(second.get_by_role("dialog").get_by_role("alert")).to_contain_text("North, Round 2: 11")
    expect(second.get_by_label("Points", exact=True)).to_have_value("12")
    press(second, "Save")
    expect_sums(first, 42, 7)

    expect(first.get_by_role("button", name="Undo")).to_contain_text("Entered · North: Round 2, +12")
    first.get_by_role("button", name="Undo").dblclick(delay=100)
    expect_sums(second, 41, 7)
    press(second, "Redo")
    expect_sums(first, 42, 7)

    from_menu(first, "Leave the match")
    keep_score(first, "East", "West")
    expect(second.get_by_role("link", name="East")).to_be_visible()
    second.reload()
    expect_sums(second, 42, 7)


def test_a_photo_goes_to_the_round_that_it_was_taken_for_and_asks_before_it_replaces_a_score(visit, photo):
    first = visit()
    keep_score(first, "North", "South", "East")
    expect(first.get_by_text("3 players · 17 tiles each")).to_be_visible()
    read(first, photo)
    second = visit(locale="fr-FR")
    for name in ("North", "South", "East"):
        press(second, f"{name}, Manche 1")
        second.get_by_label("Points", exact=True).fill("1")
        press(second, words("fr")["save"])
    expect_sums(second, 1, 1, 1)
    expect(first.locator(".offer button.main")).to_have_count(0)
    press(first, "South")
    expect(first.get_by_role("dialog")).to_contain_text("South, Round 1: 1")
    press(first, "Replace")
    expect_sums(second, 1, TOTAL - 4, 1)

    read(first, jpeg(tables.comb(26)))
    press(first, "North")
    expect(first.locator(".problem")).to_contain_text("has 26 tiles, but the match deals 17")

    with second.expect_download() as download:
        from_menu(second, "CSV", words("fr")["moreForMatch"])
    rows = Path(download.value.path()).read_text("utf-8-sig").splitlines()
    assert (rows[0], rows[-1]) == (
        "manche,joueur,points,total,tuiles,valide,numéro,coup",
        f"1,South,{TOTAL - 4},{TOTAL - 4},13,oui,3,",
    )


def test_one_photo_of_the_whole_table_scores_everyones_round(visit):
    page, combs = visit(), [tables.comb(13, x=-7), tables.comb(10, x=7, seed=3)]
    keep_score(page, "North", "South")
    read(page, jpeg([tile for comb in combs for tile in comb], size=(1800, 1100)))
    press(page.get_by_role("group", name="Comb 1"), "South")
    press(page, "Add to the match")
    follow(page, "Back to the match")
    expect_sums(page, *(true_score(comb, Mode.WORKER_BEE)["total"] - 26 + len(comb) for comb in reversed(combs)))
    expect(page.get_by_text("Round 2 of 3")).to_be_visible()


def test_anyone_starts_one_big_honeycomb_and_a_turn_is_given_to_another_in_its_place(visit):
    page, row = visit(), [Laid("honeycombs", cell=(q, 0), edges=("jar",) * 6) for q in range(4)]
    keep_score(page, "North", "South", mode="One Big Honeycomb")
    read(page, jpeg(tables.laid(row[:2]), fill=0.4, size=(900, 700)))
    press(page, "South")
    follow(page, "Back to the match")
    type_points(page, "Type it in", 1)
    expect_sums(page, 1, 1)
    read(page, jpeg(tables.laid(row), fill=0.7, size=(900, 700)))
    press(page, "South")
    follow(page, "Back to the match")
    expect_sums(page, 1, 2)
    assert faults_of(page, "big") == []
    page.locator(".move", has_text="North").click()
    page.get_by_label("Who laid").select_option("South")
    press(page, "Save")
    expect_sums(page, 0, 3)
    expect(page.locator(".move")).to_have_count(3)


def test_a_photo_after_each_turn_of_hive_names_the_move_and_whether_it_was_legal(visit):
    def photo(count):
        pieces = [((0, 0), "wQ"), ((1, 0), "bS"), ((-1, 1), "wA"), ((0, -1), "bG")][:count]
        return jpeg(
            tables.laid([Laid("hive", cell=at, piece=piece) for at, piece in pieces]), fill=0.5, size=(900, 700)
        )

    page = visit()
    read(page, photo(2))
    keep_score(page, "North", "South", game=None)
    press(page, "white", exact=True)
    expect(page.locator(".offer .move")).to_have_count(2)
    other = visit(locale="it-IT")
    read(page, photo(3))
    expect(page.locator(".offer .move")).to_have_text(re.compile("North.*ant beside the white queen[^✕]*$"))
    read(page, photo(4))
    expect(page.locator(".offer .move")).to_have_text(re.compile("South.*grasshopper.*✕.*own colour"))
    expect(other.locator(".move").first).to_contain_text(words("it")["rule.touches-rival"])
    read(page, photo(4))
    expect(page.locator(".offer")).to_contain_text("Nothing has moved")
    upload(page, jpeg(tables.comb(13)))
    press(page, "Read it as Honeycombs")
    expect_total(page, TOTAL)


def test_two_phones_play_hive_by_tapping_and_a_slip_is_undone(visit):
    white = visit()
    keep_score(white, "North", "South", game="Hive")
    black = visit()
    for count, (page, piece) in enumerate([(white, "ant"), (black, "spider"), (white, "queen"), (black, "beetle")], 1):
        press(page.get_by_role("group", name="In hand"), piece)
        page.locator(".spot.goal").first.click()
        for each in (white, black):
            expect(each.locator(".board .piece")).to_have_count(count)
    press(white, "Undo")
    expect(black.locator(".status")).to_have_text("To play: South")
    expect(black.locator(".move:not(.gone)").first).to_contain_text("queen beside the white ant")
    press(black.get_by_role("group", name="In hand"), "grasshopper")
    assert faults_of(black, "hive") == []


def test_after_a_forgotten_photo_one_tap_says_who_laid_which(visit):
    page, row = visit(), [Laid("honeycombs", cell=(q, 0), edges=("jar",) * 6) for q in range(4)]
    keep_score(page, "North", "South", mode="One Big Honeycomb")
    read(page, jpeg(tables.laid(row[:2]), fill=0.4, size=(900, 700)))
    press(page, "South")
    expect(page.locator(".offer .move").first).to_be_visible()
    read(page, jpeg(tables.laid([Laid("honeycombs", cell=(1, 1), edges=("jar",) * 6), *row[:3]]), size=(900, 700)))
    press(page, "South")
    expect(page.get_by_role("heading", name="Who laid which?")).to_be_visible()
    other = visit()
    expect(other.locator(".order").first).to_be_visible()
    assert faults_of(other, "question") == []
    other.locator(".order").last.click()
    expect(page.get_by_role("heading", name="Who laid which?")).to_be_hidden()


def test_a_slow_upload_can_be_cancelled_and_failed_ones_queue_up_and_count_once(visit, network, photo):
    page = visit(at=network.address)
    read(page, photo)
    follow(page, "Play")
    network.state = "slow"
    upload(page, photo)
    expect(page.get_by_role("progressbar")).to_be_visible()
    press(page, "Cancel")
    expect(page.locator("#upload")).to_be_hidden()

    network.cut()
    upload(page, photo)
    expect(page.locator("#upload")).to_contain_text("The photo is kept")
    upload(page, photo)
    expect(page.locator("#upload li")).to_have_count(2)
    network.state = "up"
    page.reload()
    expect(page.get_by_text("Your photo has been read")).to_have_count(2)
    press(page, words("en")["seePhoto"])
    expect_total(page, TOTAL)
    assert len(fetched(page, "readings")) == 3


def test_a_phone_that_drops_out_says_so_catches_up_and_a_write_whose_answer_was_lost_counts_once(visit, network):
    steady = visit()
    keep_score(steady, "North", "South", mode="One Big Honeycomb")
    shaky = visit(at=network.address)
    expect_sums(shaky, 0, 0)
    network.cut()
    expect(shaky.get_by_text("No connection")).to_be_visible()
    type_points(steady, "Type it in", 3)
    network.state = "up"
    expect_sums(shaky, 3, 0)

    network.state = "deaf"
    type_points(shaky, "Type it in", 2)
    expect_sums(steady, 3, 2)
    expect(shaky.get_by_role("dialog").get_by_role("alert")).to_contain_text("cannot be reached")
    expect(shaky.get_by_label("Points", exact=True)).to_have_value("2")
    network.state = "up"
    expect_sums(shaky, 3, 2)
    press(shaky, "Save")
    expect(shaky.get_by_role("dialog").get_by_role("alert")).to_contain_text(re.compile(r"It is now: South: .*\+2"))
    assert fetched(steady, "matches")[0]["totals"] == [3, 2]


def test_a_link_to_one_match_keeps_its_score_or_only_watches(visit, photo):
    host = visit()
    keep_score(host, "North", "South")
    links = (fetched(host, f"matches/{fetched(host, 'matches')[0]['id']}/link?watch={watch}") for watch in (0, 1))
    player, watcher = (visit(query=link["url"].partition("?")[2]) for link in links)
    read(player, photo)
    press(player, "North")
    expect_sums(watcher, TOTAL - 13, 0)
    expect(watcher.get_by_role("button", name="Take a photo")).to_have_count(0)
    expect(player.get_by_role("link", name="History")).to_have_count(0)
