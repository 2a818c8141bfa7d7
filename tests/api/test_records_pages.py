"""Records, videos and the replay in real Chromium."""

import httpx
import pytest
import tables
from browsing import DESKTOP, follow, press
from filming import stills, video_file
from hive_games import GAME_STRING, OPENING, pgn_of
from playwright.sync_api import expect
from screens import keep
from serving import jpeg, ok

from hivesight_datasets.scene.layouts import Laid

PATIENT = 300_000  # ms, for following a video on a busy machine


@pytest.fixture
def api(server):
    with httpx.Client(base_url=server, headers={"Authorization": "Bearer key"}, trust_env=False, timeout=120) as client:
        ok(client.get("/healthz"))  # a page would give up sooner on a server that starts slowly
        yield client


def choose(page, button, name, content):
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def test_a_record_is_opened_stepped_through_and_downloaded(visit, api):
    page = visit(DESKTOP, query="token=key#more")
    press(page, "Open a record of Hive")
    page.get_by_label("Or paste the record here").fill("Dear Ann")
    press(page, "Open the pasted record")
    expect(page.get_by_role("alert")).to_contain_text("no record of Hive")
    choose(page, "Choose a file", "game.pgn", pgn_of([*OPENING, "wQ bQ"], White="<b>Ann</b>").encode())
    expect(page.get_by_text("Move 9, wQ bQ, is illegal")).to_be_visible()
    follow(page, "Replay")
    expect(page.get_by_role("heading", name="<b>Ann</b>")).to_be_visible()
    page.get_by_role("button", name="wQ -wL").click()
    expect(page.locator(".board .piece")).to_have_count(3)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".board .piece")).to_have_count(4)
    page.reload()
    expect(page.get_by_text("Move 4 of 9")).to_be_visible()
    press(page, "Best move")
    expect(page.get_by_text("Best move by hivesight: w")).to_be_visible()
    keep(page, "replay")
    press(page, "To the start")
    expect(page.locator(".board .piece")).to_have_count(0)
    link = page.get_by_role("link", name="Analyse up to the illegal move").get_attribute("href")
    assert httpx.URL(link).params["uhp"].split(";")[:4] == GAME_STRING.split(";")[:4]
    with page.expect_download() as download:
        press(page, "Download PGN")
    assert download.value.path().read_text().endswith("9. wQ bQ\n")


def test_a_photo_of_hive_gets_a_made_up_record_and_a_best_move(visit, api):
    pieces = {(0, 0): "wQ", (1, 0): "bQ", (0, 1): "wS", (2, 0): "bG", (-1, 0): "wG", (3, 0): "wB"}
    photo = jpeg(
        tables.laid([Laid("hive", cell=cell, piece=piece) for cell, piece in pieces.items()], seed=1), fill=0.7
    )
    reading = ok(api.post("/v1/readings?game=hive", content=photo))
    beetle = [tile["piece"] for tile in reading["boards"][0]["tiles"]].index("wB")
    ok(api.patch(f"/v1/readings/{reading['id']}", json={"edits": [{"op": "change", "tile": beetle, "height": 2}]}))
    page = visit(query=f"token=key#reading/{reading['id']}")
    press(page, "Black to move")
    expect(page.get_by_role("alert")).to_contain_text("what lies under")
    page.get_by_label("Under: white beetle").select_option("bA")
    expect(page.get_by_text("These moves are made up")).to_be_visible()
    assert "bA1" in page.get_by_role("link", name="Analyse at hivegame.com").get_attribute("href")
    press(page, "Best move")
    expect(page.get_by_text("Best move by hivesight: b")).to_be_visible()
    expect(page.locator(".board.still .last").first).to_be_visible()


def test_a_video_becomes_a_replay_with_its_frames(visit, api):
    page = visit(query="token=key#videos")
    expect(page.get_by_label("Game in the video")).to_have_value("")
    page.get_by_label("Game in the video").select_option(label="One Big Honeycomb")
    choose(page, "Choose a video", "notes.mp4", b"no video")
    expect(page.get_by_role("alert")).to_contain_text("not a video")
    choose(page, "Choose a video", "kitchen.mp4", video_file(stills()[0][:4]))
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("link", name="See the moves").click(timeout=PATIENT)
    expect(page.locator(".board .tile")).to_have_count(4)
    press(page, "One move back")
    expect(page.locator(".board .tile")).to_have_count(3)
    expect(page.get_by_alt_text("What the camera saw")).not_to_have_js_property("naturalWidth", 0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_printed_game_is_replayed_on_its_own_board(visit, api):
    bees = ok(api.post("/v1/matches", json={"game": "radioactive-bees", "sides": [["Ann"], ["Bo"]]}))
    rush = ok(api.post("/v1/matches", json={"game": "beerush", "deck": True, "sides": [["Ann"], ["Bo"]]}))
    for _ in range(2):
        bees = ok(api.post(f"/v1/matches/{bees['id']}/moves", json=bees["choices"]["moves"][0]))
        rush = ok(
            api.post(f"/v1/matches/{rush['id']}/moves", json={"action": "draw", "edge": rush["choices"]["edges"][9]})
        )
    page = visit()
    for match, mark in ((bees, ".laid"), (rush, ".stroke")):
        page.goto(f"{api.base_url.join('/replay')}?match={match['id']}")
        expect(page.locator(mark)).to_have_count(2)
        press(page, "One move back")
        expect(page.locator(mark)).to_have_count(1)
