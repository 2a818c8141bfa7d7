"""Videos that skip: a time-lapse, an outage, a late start. And those that nobody has named."""

import json
import threading
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest
from filming import SIZE, held, stills

import hivesight
from hivesight_datasets.video import scripts, spares
from hivesight_datasets.video.demo import plain_film, random_hive
from hivesight_datasets.video.suite import frames_of, grade, revised, setup_of, write_time_lapse
from hivesight_rules.hive.game import BOXED
from hivesight_rules.hive.notation import read_game
from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.match.stories import ORDER
from hivesight_rules.options import Options
from hivesight_vision.hive import faces
from hivesight_vision.video.any_game import follower_of
from hivesight_vision.video.events import follow
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import VideoFile

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "script",
    [scripts.big_game(Random(5), 2, 12, mishaps=0), scripts.hive_game(Random(3), random_hive(Random(1), 12), 0)],
    ids=["big", "hive"],
)
def test_a_time_lapse_with_nothing_chosen_gives_every_move(script, tmp_path):
    film = plain_film(script, size=SIZE)
    film.save(whole := tmp_path / "game.mp4")
    write_time_lapse(whole, lapse := tmp_path / "lapse.mp4")
    assert [next(VideoFile(each).frames(threading.Event())).speed for each in (whole, lapse)] == [1, 15]
    events = list(hivesight.watch(lapse))
    assert grade(film.truth, events)["perfect"] == (True, 1)
    assert max(move["time"] for move in revised(events)) < VideoFile(lapse).duration + 0.1


@pytest.mark.parametrize(
    ("script", "mode"),
    [
        (spares.with_stock(Random(1), scripts.big_game(Random(5), 3, 7, mishaps=0)), "big"),
        (scripts.race(Random(0), Mode.WORKER_BEE, 2, 13), "worker-bee"),
        (scripts.race(Random(0), Mode.PUZZLE, 1, 13), "puzzle"),
    ],
)
def test_the_mode_is_told_from_how_the_table_is_played(script, mode):
    *_, end = follow(frames_of(plain_film(script)), follower_of(None, Options.parse(None, None, None, None), None))
    assert (end["game"], end["mode"]) == ("honeycombs", mode)
    assert mode == "worker-bee" or end["totals"] == script.truth["totals"]  # nobody has said how many were dealt


def test_a_move_is_not_lost_where_the_source_is_cut_off_just_after_it():
    pictures, totals = stills()
    shots = [*((picture, 3) for picture in pictures[:4]), (pictures[4], 1 / 8)]
    assert (
        list(follow(held(*shots), Follower(setup_of({"game": "honeycombs", "players": 2}))))[-1]["totals"] == totals[4]
    )


def test_after_an_outage_one_question_settles_who_laid_which():
    pictures, totals = stills()
    follower = Follower(setup_of({"game": "honeycombs", "players": 2}))
    events = list(follow(held(*((picture, 1) for picture in [*pictures[:3], pictures[6]])), follower))
    match = follower.match
    (question,) = match.questions
    assert (len(revised(events)), events[-1]["misgivings"]) == (6, ["doubts"])
    points = [sum(after) - sum(before) for before, after in pairwise(totals)]
    answered = (match.after(answer) for answer in match.answers(question))
    (settled,) = (each for each in answered if [move.points for move in each.state.moves] == points)
    assert settled.state.totals == totals[6]
    assert not settled.questions and not any(ORDER in move.doubts for move in settled.state.moves)


@pytest.mark.parametrize(("name", "start"), [("video/game-amber", 30), ("video-tables/hive-classic", 45)])
def test_a_game_joined_midway_accuses_nobody(shared, name, start):
    truth = json.loads((shared / f"eval/{name}.json").read_bytes()) | {"players": 2}
    video = VideoFile(shared / f"eval/{name}.mp4")
    video.start = start
    frames = (replace(frame, time=frame.time - start) for frame in video.frames(threading.Event()))
    *events, end = follow(frames, Follower(setup_of(truth)))
    moves = [move for move in revised(events) if not move["taken_back"]]
    later = truth["moves"][-len(moves) :]
    assert len(moves) >= sum(move["clear_at"] > start + 2 for move in truth["moves"])
    assert [move["points"] for move in moves] == [move.get("points", 0) for move in later]
    assert len({move["player"] ^ true["player"] for move, true in zip(moves, later, strict=True)}) == 1
    assert end["misgivings"] == ["joined"]


def test_a_stack_that_was_joined_too_high_leaves_no_piece_behind(monkeypatch):
    opening = r"Base;InProgress;White[7];wB1;bS1 wB1-;wQ -wB1;bQ bS1-;wB2 \wQ;bA1 bQ-;wB2 wQ;bA2 bA1-"
    game = read_game(opening + r";wB2 \wB1;bG1 bA2-;wQ /wB1;bG2 bG1-", BOXED)
    film = plain_film(scripts.hive_game(Random(3), game, 0, joined=8), size=SIZE)
    heights = faces.find_heights

    def too_high(*seen):
        found, leads = heights(*seen)
        return found + (found == 2), leads

    monkeypatch.setattr(faces, "find_heights", too_high)
    events = list(follow(frames_of(film), follower := Follower(setup_of(film.truth))))
    assert grade(film.truth, events)["perfect"] == (True, 1)
    assert sum(map(len, follower.state.table.values())) == len(game.cells)
    assert events[-1]["misgivings"] == ["joined"]
