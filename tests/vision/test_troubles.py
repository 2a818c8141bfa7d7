"""A game is followed through a camera's faults, and what cannot be followed is said."""

import json
import math
from dataclasses import replace
from random import Random

import cv2
import pytest
from filming import SIZE, events_of, held, stills
from typer.testing import CliRunner

from hivesight.cli import app
from hivesight.cli.commentary import in_words
from hivesight_datasets.video import scripts, spares
from hivesight_datasets.video.demo import plain_film, random_hive
from hivesight_datasets.video.faults import FAULTS
from hivesight_datasets.video.suite import follow_under, frames_of, grade, revised, setup_of
from hivesight_rules.honeycombs.seats import contradicted
from hivesight_vision.honeycombs.big_evidence import Evidence
from hivesight_vision.video.events import follow
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.layout import Layout
from hivesight_vision.video.sources import Loss

TWO = setup_of({"game": "honeycombs", "players": 2})
HIVE = setup_of({"game": "hive", "players": 2})


def told(*shots, setup=TWO):
    return list(follow(held(*shots), Follower(setup)))


def troubles(events):
    return [(event["code"], event["cause"]) for event in events if event["event"] == "trouble"]


def opening(count):
    return [(picture, 0.75) for picture in stills()[0][:count]]


@pytest.mark.parametrize(
    ("script", "faults"),
    [
        (spares.with_stock(Random(1), scripts.big_game(Random(5), 3, 6, mishaps=0)), ["autofocus", "flicker"]),
        (spares.with_reserves(Random(1), scripts.hive_game(Random(3), random_hive(Random(1), 6), 0)), ["wobble"]),
    ],
    ids=["big", "hive"],
)
def test_a_game_with_the_whole_box_in_view_survives_a_cameras_faults(script, faults):
    film = plain_film(script)
    for events in follow_under(frames_of(film), setup_of(film.truth), {n: FAULTS[n] for n in faults}).values():
        assert (grade(film.truth, events)["perfect"][0], troubles(events)) == (True, [])


def test_a_blur_after_the_last_hand_has_left_loses_nothing():
    film = plain_film(spares.with_reserves(Random(1), scripts.hive_game(Random(3), random_hive(Random(1), 4), 0)))
    *frames, last = frames_of(film)
    blurred = [*held((cv2.GaussianBlur(last.pixels, (0, 0), 9), 1), start=last.time)]
    events = list(follow([*frames, last, *blurred[:-1], replace(blurred[-1], last=True)], Follower(HIVE)))
    assert (grade(film.truth, events)["perfect"][0], events[-1]["misgivings"]) == (True, [])


def test_a_move_that_shows_late_takes_its_place_and_changes_no_other_player():
    script = next(
        script
        for seed in range(100)
        for script in [scripts.big_game(Random(seed), 2, 6, mishaps=0)]
        if not any(tile.power for tile in script.visits[-1].tiles.values())
        and math.dist(*((tile.x, tile.y) for tile in (script.visits[3].at, script.visits[4].at))) > 3
    )
    *before, fourth, fifth = (replace(visit, knock=False) for visit in script.visits)
    unseen = [replace(v, tiles={key: t for key, t in v.tiles.items() if key != 4}) for v in (fourth, fifth)]
    film = plain_film(replace(script, visits=[*before, *unseen]), size=SIZE)
    frames = list(frames_of(film))
    events = list(follow([*frames, *held((film.still(fifth.tiles), 2), start=frames[-1].time + 7)], Follower(TWO)))
    moves = [event for event in events if event["event"] == "move"]
    assert [move["player"] for move in moves] == [0, 1, 0, 0, 1]
    assert moves[2]["time"] < moves[4]["time"] < moves[3]["time"] < moves[4]["told"]
    assert (grade(film.truth, events)["perfect"][0], revised(events)[4]["violations"]) == (True, [])


def test_a_lens_that_stays_out_of_focus_is_named_and_the_game_goes_on_once_it_is_back():
    pictures, totals = stills()
    soft = cv2.GaussianBlur(pictures[4], (0, 0), 9)
    stuck = told(*opening(4), (soft, 4))
    assert (troubles(stuck), stuck[-1]["totals"], stuck[-1]["sure"]) == ([("lost", "focus")], totals[3], False)
    assert "turn autofocus off" in next(event["message"] for event in stuck if event["event"] == "trouble")
    back = told(*opening(4), (soft, 4), (pictures[4], 1))
    assert ([event["event"] for event in back[-3:]], back[-1]["totals"]) == (["move", "recovered", "end"], totals[4])
    assert "lost" not in back[-1]["misgivings"]


def test_a_focus_that_slips_for_good_and_makes_each_symbol_half_unlike_itself_loses_no_game(monkeypatch):
    (pictures, totals), likeness = stills(), Evidence.likeness
    monkeypatch.setattr(Evidence, "likeness", lambda *given: likeness(*given).clip(0, 0.5))
    events = told(*opening(4), *((cv2.GaussianBlur(each, (0, 0), 2), 4) for each in pictures[4:]))
    assert (troubles(events), events[-1]["totals"]) == ([], totals[-1])


def test_a_tile_that_leaves_the_middle_of_the_game_is_an_alert_and_no_take_back():
    script = scripts.big_game(Random(5), 2, 6, mishaps=0)
    film, last = plain_film(script, size=SIZE), script.visits[-1].tiles
    tables = [script.first, *(visit.tiles for visit in script.visits)]
    robbed = film.still({key: tile for key, tile in last.items() if key != 2})
    events = told(*((film.still(tiles), 0.75) for tiles in tables), (robbed, 25))
    assert [move["taken_back"] for move in revised(events)] == [False] * 5
    assert (troubles(events), events[-1]["sure"]) == ([("missing", None)], False)


def test_a_tile_that_the_detector_misses_is_known_by_its_symbols(monkeypatch):
    pictures, locate = stills()[0], Layout.locate

    def missing_one(self, heights, *seen):
        located = locate(self, heights, *seen)
        if located and len(heights) == len(pictures):
            del located.rows[next(iter(heights))]
        return located

    monkeypatch.setattr(Layout, "locate", missing_one)
    turned = cv2.rotate(pictures[-1], cv2.ROTATE_180)
    events = told(*((picture, 1) for picture in pictures), (turned, 25))
    assert (troubles(events), len(revised(events))) == ([], 6)


def test_the_wrong_game_is_named():
    events = told((stills()[0][6], 1), setup=HIVE)
    assert (troubles(events), events[-1]["misgivings"]) == ([("wrong-game", "honeycombs")], ["wrong-game"])


def test_one_big_honeycomb_followed_as_worker_bee_asks_for_its_mode():
    film = plain_film(scripts.big_game(Random(5), 2, 7, mishaps=0), size=SIZE)
    events = events_of(film, Follower(setup_of({"game": "honeycombs", "mode": "worker-bee", "players": 2})))
    assert (troubles(events), events[-1]["sure"]) == ([("wrong-mode", None)], False)


def test_a_video_with_no_game_does_not_end_in_silence():
    events = told((stills()[0][0] // 12, 1))
    assert (troubles(events), events[-1]["sure"]) == ([("no-game", "dark")], False)


def test_hands_from_three_sides_contradict_two_players():
    assert not contradicted([(0, 90), (1, -90), (0, 110), (1, None), (0, 0), (1, -70)])
    assert contradicted(list(zip([0, 1] * 4, [90, 210, 330] * 3, strict=False)))


def test_only_a_game_seen_whole_is_sure():
    frames = list(frames_of(plain_film(scripts.big_game(Random(5), 2, 7, mishaps=0), size=SIZE)))
    whole = list(follow(frames, Follower(TWO)))[-1]
    assert (whole["sure"], whole["misgivings"]) == (True, [])
    frames[-1] = replace(frames[-1], last=True, loss=Loss("cut-short", 5, 60))
    events = list(follow(frames[-20:], Follower(TWO)))
    assert (troubles(events), events[-1]["misgivings"]) == ([("cut-short", None)], ["joined", "cut-short"])
    assert in_words(events[-1]).splitlines()[0] == "Not sure. The game had begun before the video did."


def test_watch_shows_its_progress_through_a_file_apart_from_the_events(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "game.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 8, SIZE)
    for frame in held(*opening(2)):
        writer.write(frame.pixels)
    writer.release()
    done = CliRunner().invoke(app, ["watch", str(tmp_path / "game.mp4"), "--mode", "big", "--json", "--progress"])
    assert [json.loads(line)["event"] for line in done.stdout.splitlines()] == ["move", "end"]
    assert "Following: 50%" in done.stderr
