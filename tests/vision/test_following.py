"""The engine on generated games."""

import math
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from filming import SIZE, events_of, held, stills
from tables import seen, stack

from hivesight_datasets.video import scripts
from hivesight_datasets.video.demo import plain_film, random_hive
from hivesight_datasets.video.suite import evaluate_videos, grade, revised, setup_of
from hivesight_models.runtime import load
from hivesight_rules.hexgrid import neighbours
from hivesight_rules.hive.game import BOXED
from hivesight_rules.hive.notation import read_game
from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.match.stories import ILLEGAL, WHICH, Account
from hivesight_vision.hive.faces import read_faces
from hivesight_vision.hive.tracker import _HiveEye
from hivesight_vision.honeycombs import big_evidence, big_eye
from hivesight_vision.honeycombs.powers import look_at_centres
from hivesight_vision.tiles.gaps import FoundTiles
from hivesight_vision.tiles.taught import UNTAUGHT
from hivesight_vision.video import surveyor
from hivesight_vision.video.events import follow
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.look import Look

TWO = setup_of({"game": "honeycombs", "players": 2})


def assert_followed(script, **options):
    film = plain_film(script, size=SIZE, **options)
    events = events_of(film)
    shares = grade(film.truth, events)
    assert all(
        shares[name][0] == shares[name][1] for name in shares.keys() & {"totals", "moves", "take-backs", "calls"}
    ), shares
    assert shares.get("phantoms", [0])[0] == 0
    return film.truth, events


def test_three_players_through_steals_mismatches_take_backs_hurry_and_a_knock():
    script = scripts.big_game(Random(0), 3, 14, mishaps=0.2)
    truth, _ = assert_followed(script)
    assert any(move.get("mismatch") for move in truth["moves"])
    assert any(move.get("taken_back") for move in truth["moves"])
    assert any(visit.hurried for visit in script.visits)


def test_a_mismatch_gives_way_unseen_to_a_tile_that_differs_in_one_side():
    script = scripts.big_game(Random(2), 2, 6, mishaps=0.3)
    (laid,) = (at for at, visit in enumerate(script.visits) if any(move.get("mismatch") for move in visit.moves))
    script.visits[laid + 1] = replace(script.visits[laid + 1], hurried=True)
    assert not script.visits[laid + 2].at.power
    assert_followed(script)


def test_an_arrow_that_looks_a_little_more_like_a_robber_is_told_by_who_plays_next(monkeypatch):
    steal, extra = map(load("symbols").labels["power"].index, ("steal", "extra"))

    def confused(*where):
        scores = (looks := look_at_centres(*where)).scores
        scores[:, steal] = np.where(scores.argmax(1) == extra, scores[:, extra] + 1, scores[:, steal])
        return looks

    monkeypatch.setattr(big_evidence, "look_at_centres", confused)
    _, events = assert_followed(scripts.big_game(Random(17), 3, 7, mishaps=0))
    assert [move["turn"] for move in revised(events) if move["turn"] != "ordinary"] == ["bonus"]


def test_symbols_that_all_look_otherwise_from_some_moment_make_no_tile_a_stranger(monkeypatch):
    def shifted(surveyed, before):
        """As when the focus slips: each symbol is still like its kind, and less like its earlier self."""
        faces = big_evidence.read_faces(replace(surveyed, origins=surveyed.origins * 0 - 1), None)
        share = 0.8 * (len(faces.tiles) > 6)
        return replace(
            faces, embeddings=np.dstack([faces.embeddings * each for each in ((1 - share**2) ** 0.5, share)])
        )

    monkeypatch.setattr(big_eye, "read_faces", shifted)
    monkeypatch.setattr(big_evidence.Evidence, "still_lies", lambda *_: False)
    monkeypatch.setattr(Look, "change", lambda *_: 1)
    film = plain_film(scripts.big_game(Random(5), 2, 9, mishaps=0), size=SIZE)
    events = events_of(film)
    assert (len(revised(events)), [each for each in events if each["event"] == "trouble"]) == (8, [])


def test_joining_a_game_under_way_counts_from_there():
    assert assert_followed(scripts.big_game(Random(2), 2, 12, mishaps=0, joined=8))[1][-1]["joined"]


@pytest.mark.parametrize("joined", [0, 12])
def test_hive_with_stacks_and_take_backs(joined):
    game = random_hive(Random(1), 22)
    assert max(map(len, game.stacks.values())) > 1
    events = assert_followed(scripts.hive_game(Random(3), game, mishaps=0.1, joined=joined))[1]
    assert (events[-1]["uhp"] is None) == bool(joined)


def test_spare_tiles_beside_the_comb_are_no_part_of_it():
    script = scripts.big_game(Random(5), 2, 8, mishaps=0)
    start = script.first[0]
    spare = {
        (side, at): replace(start, cell=None, x=side * 8, y=at * 1.78, angle=math.pi / 6)
        for side in (-1, 1)
        for at in (-1, 0, 1)
    }
    visits = [replace(visit, tiles=visit.tiles | spare) for visit in script.visits]
    assert_followed(replace(script, first=script.first | spare, visits=visits))


def test_a_first_tile_is_found_though_a_patterned_cloth_hides_the_change(monkeypatch):
    monkeypatch.setattr(Look, "change", lambda *_: 0)
    assert_followed(scripts.big_game(Random(5), 2, 3, mishaps=0))


def test_a_tile_that_changes_the_picture_too_little_for_a_quick_survey_is_found_by_the_next(monkeypatch):
    elsewhere = np.array([(0, 0), (60, 60)])
    monkeypatch.setattr(Look, "change", lambda *_: 0)
    monkeypatch.setattr(surveyor, "_changes", lambda *_: [elsewhere])
    prompt, moves = grade(*assert_followed(scripts.big_game(Random(5), 2, 8, mishaps=0)))["prompt"]
    assert prompt == moves


def test_a_tile_that_nobody_was_seen_to_lay_is_of_the_comb_once_that_has_grown_round_it():
    script = scripts.big_game(Random(5), 2, 10, mishaps=0)
    last = script.visits[-1]
    early = {key: tile for key, tile in last.tiles.items() if tile.cell == last.at.cell}
    assert sum(tile.cell in neighbours(last.at.cell) for tile in last.tiles.values()) >= 3
    visits = [replace(visit, tiles=visit.tiles | early) for visit in script.visits]
    events = events_of(plain_film(replace(script, first=script.first | early, visits=visits), size=SIZE))
    assert len(revised(events)) == 9


def test_the_comb_is_the_group_that_grows_though_a_players_tiles_lie_nearer_the_middle():
    script = scripts.big_game(Random(5), 2, 5, mishaps=0)
    spare = {
        (x, at): replace(script.first[0], cell=None, x=x, y=at * 1.78, angle=math.pi / 6)
        for x in (9, 20)
        for at in (-1, 0, 1)
    }
    visits = [replace(visit, tiles=visit.tiles | spare) for visit in script.visits]
    assert assert_followed(replace(script, first=script.first | spare, visits=visits))[1][-1]["joined"] is False


def test_hive_pieces_come_from_reserves_in_view():
    script = scripts.hive_game(Random(3), random_hive(Random(1), 10), mishaps=0)
    reserves = {}
    for key, tile in script.visits[-1].tiles.items():
        row = sum(other.piece[0] == tile.piece[0] for other in reserves.values())
        x = 9 if tile.piece[0] == "w" else -9
        reserves[key] = replace(tile, cell=None, height=1, x=x, y=(row - 2) * 1.78, angle=math.pi / 6)
    visits = [replace(visit, tiles=reserves | visit.tiles) for visit in script.visits]
    assert_followed(replace(script, first=reserves, visits=visits))


def test_a_white_and_a_black_piece_that_lie_together_from_the_start_give_way_to_the_hive_that_grows():
    script = scripts.hive_game(Random(3), random_hive(Random(1), 8), mishaps=0)
    tile = replace(script.visits[0].at, cell=None, x=9, angle=math.pi / 6)
    pair = {f"spare {piece}": replace(tile, piece=piece, y=at * 1.78) for at, piece in enumerate(("wL", "bP"))}
    visits = [replace(visit, tiles=pair | visit.tiles) for visit in script.visits]
    film = plain_film(replace(script, first=pair, visits=visits), size=SIZE)
    events = events_of(film)
    assert grade(film.truth, events)["moves"] == (8, 8)


def test_a_few_pieces_that_change_by_more_than_a_move_were_a_reserve_and_no_game():
    script = scripts.hive_game(Random(3), random_hive(Random(1), 6), mishaps=0)
    tile = replace(script.visits[0].at, cell=None, x=8, angle=math.pi / 6)
    row = {piece: replace(tile, piece=piece, y=at * 1.78) for at, piece in enumerate(("bP", "wL", "wM", "wP"), -2)}
    first, later = ({f"spare {piece}": row[piece] for piece in own} for own in (("bP", "wL", "wM"), ("wL", "wM", "wP")))
    visits = [replace(visit, tiles=later | visit.tiles) for visit in script.visits]
    tidied = replace(visits[0], tiles=later, at=row["wP"], moves=[])
    assert assert_followed(replace(script, first=first, visits=[tidied, *visits]))[1][-1]["sure"]


def test_a_doubted_piece_that_a_later_look_does_not_find_is_withdrawn_though_the_picture_is_much_the_same(monkeypatch):
    film, (first, placed, answered, _) = joined_hive()
    follower, change = Follower(setup_of(film.truth)), Look.change
    imagined = first | {"wG2": replace(answered["bA1"], piece="wG")}
    monkeypatch.setattr(Account, "unclear", property(lambda account: account.best.oddness >= ILLEGAL))
    monkeypatch.setattr(Look, "change", lambda look, *place: change(look, *place) * (look.time < 6))
    shots = ((film.still(tiles), 3) for tiles in (first, imagined, placed))
    moves = revised(follow(held(*shots), follower))
    assert [(move["uhp"][:3], move["taken_back"]) for move in moves] == [("wG2", True), ("wA1", False)]


@pytest.mark.parametrize(("seed", "starter"), [(3, "b"), (5, "w")])
def test_the_third_piece_tells_which_of_two_that_lie_there_from_the_start_came_first(seed, starter):
    script = scripts.hive_game(Random(seed), random_hive(Random(1), 5), mishaps=0)
    assert script.visits[0].at.piece[0] == starter
    film = plain_film(script, size=SIZE)
    shots = ((film.still(visit.tiles), 2) for visit in script.visits[1:])
    events = list(follow(held(*shots), Follower(setup_of(film.truth))))
    assert [move["uhp"].split()[0] for move in revised(events)] == [visit.moves[0]["piece"] for visit in script.visits]
    assert events[-1]["sure"]


def test_a_hive_is_still_known_once_the_focus_has_slipped_though_beetles_have_changed_its_tops():
    moves = r"wQ;bQ wQ-;wB1 -wQ;bB1 bQ-;wB1 wQ;bB1 bQ;wB1 -wQ;bB1 bQ-;wB1 wQ;bB1 bQ"
    script = scripts.hive_game(Random(3), read_game(f"Base;InProgress;White[6];{moves}", BOXED), mishaps=0)
    film = plain_film(script, size=SIZE)
    *sharp, _, last = (film.still(visit.tiles) for visit in script.visits[1:])
    shots = *((picture, 2) for picture in sharp), (cv2.GaussianBlur(last, (0, 0), 1.5), 6)
    moves = revised(follow(held(*shots), Follower(setup_of(film.truth))))
    assert [(move["uhp"], move["taken_back"], move["doubts"]) for move in moves][-2:] == [
        ("wB1 wQ", False, []),
        ("bB1 bQ", False, []),
    ]


def test_a_beetle_climbs_onto_its_twin_on_a_stack_and_off_it():
    moves = r"wQ;bQ wQ-;wB1 -wQ;bA1 bQ-;wB2 \wQ;bA2 bA1-;wB1 wQ;bG1 bA2/;wB2 wB1;bG2 bA2\;wB2 bQ"
    assert_followed(scripts.hive_game(Random(3), read_game(f"Base;InProgress;Black[6];{moves}", BOXED), mishaps=0))


def test_a_pale_piece_that_goes_back_is_no_second_one(monkeypatch):
    game = read_game(r"Base;InProgress;Black[3];wQ;bQ wQ-;wA1 -wQ;bA1 bQ-;wA1 bA1/", BOXED)
    script, change = scripts.hive_game(Random(3), game, mishaps=0), Look.change
    *earlier, before, move = script.visits
    regret = replace(move, moves=[move.moves[0] | {"taken_back": True}])
    film = plain_film(replace(script, visits=[*earlier, before, regret, replace(move, tiles=before.tiles, moves=[])]))

    def until_it_goes_back(look, *place):
        return change(look, *place) * (
            len(film.truth["moves"]) < 5 or look.time < film.truth["moves"][4]["clear_at"] + 1
        )

    monkeypatch.setattr(Look, "change", until_it_goes_back)
    assert [move["taken_back"] for move in revised(events_of(film))] == [False] * 4 + [True]


def test_a_piece_in_hand_after_the_rivals_pass_was_not_taken_back():
    moves = r"wQ;bQ wQ-;wB1 -wQ;bB1 bQ-;wB1 \wQ;bB1 bQ;wB1 wQ;bB1 wB1;pass;bA1 bQ-;pass;bA1 -bB1;pass"
    script = scripts.hive_game(Random(3), read_game(f"Base;InProgress;Black[7];{moves}", BOXED), mishaps=0)
    *earlier, placed, moved = script.visits
    lifted = replace(placed, tiles=earlier[-1].tiles, moves=[])
    assert_followed(replace(script, visits=[*earlier, placed, lifted, moved]))


def test_a_doubt_about_the_winning_move_ends_with_one_more_look(monkeypatch):
    moves = r"wQ;bQ wQ-;wA1 -wQ;bA1 bQ-;wA1 bQ/;bG1 bQ\;wA2 -wQ;bG2 bA1-;wA2 \bQ;bA2 bG2-;wA3 -wQ;bA2 bG2/;wA3 /bQ"
    script = scripts.hive_game(Random(3), read_game(f"Base;WhiteWins;Black[7];{moves}", BOXED), mishaps=0)
    monkeypatch.setattr(Account, "unclear", property(lambda account: bool(account.best.steps)))
    film = plain_film(script, size=SIZE)
    shots = ((film.still(tiles), 2) for tiles in (script.first, *(visit.tiles for visit in script.visits)))
    *events, end = follow(held(*shots), Follower(setup_of(film.truth)))
    assert [event["doubts"] for event in events if "doubts" in event][-2:] == [[WHICH], []]
    assert (end["status"], end["sure"]) == (film.truth["status"], True)


def joined_hive():
    """Its film, and the table where it is joined, after White has placed an ant, and after two more moves."""
    moves = r"wQ;bQ wQ-;wS1 -wQ;bS1 bQ-;wG1 -wS1;bG1 bS1-;wA1 \wQ;bA1 bQ\;wA1 -wG1"
    script = scripts.hive_game(Random(3), read_game(f"Base;InProgress;Black[5];{moves}", BOXED), mishaps=0, joined=6)
    return plain_film(script, size=SIZE), [script.first, *(visit.tiles for visit in script.visits)]


def test_the_first_piece_of_a_joined_game_is_in_hand_and_not_taken_back_where_the_rival_has_moved():
    film, (first, placed, answered, moved) = joined_hive()
    lifted = {name: tile for name, tile in answered.items() if name != "wA1"}
    shots = ((film.still(tiles), 3) for tiles in (first, placed, lifted, moved))
    moves = revised(follow(held(*shots), Follower(setup_of(film.truth))))
    assert [(move["uhp"][:3], move["taken_back"]) for move in moves] == [("wA1", False), ("bA1", False), ("wA1", False)]


def test_a_piece_that_looks_otherwise_a_moment_later_is_entered_as_that():
    film, (first, placed, *_) = joined_hive()
    glimpsed = first | {"wG2": replace(placed["wA1"], piece="wG")}
    shots = (film.still(first), 3), (film.still(glimpsed), 0.5), (film.still(placed), 1)
    moves = revised(follow(held(*shots), Follower(setup_of(film.truth))))
    assert [move["uhp"][:3] for move in moves if not move["taken_back"]] == ["wA1"]


def test_an_illegal_hive_move_raises_an_alert_and_play_goes_on():
    game = random_hive(Random(1), 8)
    script = scripts.hive_game(Random(3), game, mishaps=0)
    first, second, third, fourth, *rest = script.visits
    # The fourth piece comes before the third, so Black moves twice.
    early = replace(
        fourth, tiles={key: t for key, t in fourth.tiles.items() if key in second.tiles or key not in third.tiles}
    )
    events = events_of(plain_film(replace(script, visits=[first, second, early, fourth, *rest]), size=SIZE))
    assert [violation["rule"] for violation in revised(events)[2]["violations"]] == ["out-of-turn"]
    assert len(revised(events)) == 8


@pytest.mark.parametrize(("mode", "players"), [(Mode.WORKER_BEE, 2), (Mode.PUZZLE, 1)])
def test_free_combs_have_running_totals_and_say_who_finished_clean(mode, players):
    film = plain_film(scripts.race(Random(0), mode, players, 13))
    assert grade(film.truth, events := events_of(film)) == {"totals": (True, 1), "calls": (True, 1)}
    assert len(film.truth["calls"]) == 2
    assert len(revised(events)) > 5


def test_a_still_table_is_looked_at_once_however_the_exposure_drifts():
    picture, follower = stills()[0][4], Follower(TWO)
    list(
        follow(held(*((cv2.convertScaleAbs(picture, alpha=gain), 0.25) for gain in np.linspace(1, 0.6, 40))), follower)
    )
    assert follower.looks == 1


def test_a_covered_lens_a_lamp_and_a_turned_camera_make_no_move():
    pictures, totals = stills()
    turned = [cv2.rotate(picture, cv2.ROTATE_180) for picture in pictures]
    lit = (pictures[4] * np.linspace(0.6, 1.2, SIZE[0])[:, None]).clip(0, 255).astype(np.uint8)
    shots = [*pictures[:5], pictures[4] * 0, pictures[4], lit, turned[4], *turned[5:]]
    events = list(follow(held(*((picture, 3) for picture in shots)), Follower(TWO)))
    assert [event["totals"] for event in events if event["event"] in ("move", "revise")][-6:] == totals[1:]
    assert len(revised(events)) == 6
    assert [event["code"] for event in events if event["event"] == "trouble"] == ["lost"]


def test_a_hand_that_rests_on_the_comb_takes_no_tile_away():
    pictures, totals = stills()
    covered = cv2.line(pictures[5].copy(), (SIZE[0] // 2, SIZE[1] // 2), (SIZE[0], SIZE[1] // 2), (130, 160, 215), 120)
    shots = [*((picture, 1) for picture in pictures[:6]), (covered, 9), (pictures[5], 3), (pictures[6], 8)]
    events = list(follow(held(*shots), Follower(TWO)))
    assert ([move["taken_back"] for move in revised(events)], events[-1]["totals"]) == ([False] * 6, totals[6])


def test_a_follower_that_knows_only_the_log_catches_up():
    pictures, totals = stills()
    list(follow(held(*((picture, 1) for picture in pictures[:5])), first := Follower(TWO)))
    assert list(follow(held((np.roll(pictures[5], 70, axis=1), 1)), first.afresh()))[-1]["totals"] == totals[5]
    # With no hand seen, the order of two tiles is a guess, and is told as one.
    moves = revised(follow(held((pictures[6], 1), start=6), first.afresh()))
    assert [any("their order" in doubt for doubt in move["doubts"]) for move in moves] == [False] * 4 + [True] * 2


def test_the_evaluation_videos(shared):
    results = dict(evaluate_videos(shared / "eval/video"))
    assert len(results) == 2
    for shares in results.values():
        assert (shares["totals"][0], shares["moves"][0], shares["phantoms"][0]) == (True, shares["moves"][1], 0)
        assert shares["prompt"][0] >= 0.9 * shares["prompt"][1]


@pytest.mark.parametrize(("suspected", "begins"), [(0, True), (1, False)])
def test_a_lone_piece_begins_no_game_while_another_may_lie_beside_it(suspected, begins):
    pyramid, both = seen([*stack("b", 0), *stack("w", 1.8)], 15)
    lone = replace(both[:1], centres=np.array([[400.0, 250]]))
    suspects = replace(both[1:], centres=both.centres[1:] - both.centres[:1] + lone.centres)[:suspected]
    eye = _HiveEye(UNTAUGHT)
    eye.read(SimpleNamespace(found=FoundTiles(pyramid, lone, suspects, both[:0])))
    just_changed = SimpleNamespace(frame=pyramid.level(0), change=lambda *_: 1)
    assert bool(eye.board(just_changed, 0)) == begins


@pytest.mark.parametrize(("peak", "begins"), [(0.9, True), (0.3, False)])
def test_a_dark_patch_that_the_detector_hardly_believes_makes_no_hive_of_a_white_reserve(peak, begins):
    pyramid, row = seen([tile for at, colour in enumerate("wwwwb") for tile in stack(colour, 0, 1.78 * at)], 15)
    found = FoundTiles(pyramid, replace(row, peaks=np.array([*[0.9] * 4, peak])), row[:0], row[:0])
    assert bool(read_faces(found, UNTAUGHT).hive()) == begins
