"""Short games of the two printed boards, filmed with hands."""

from dataclasses import replace
from itertools import chain, repeat
from random import Random
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from filming import held
from printed import pixels, rush, rush_sheet
from tables import PROPS

import hivesight
from hivesight_datasets.video.footage import Footage, Shot
from hivesight_datasets.video.printed import PrintedFilm
from hivesight_datasets.video.suite import frames_of, graded, revised
from hivesight_rules.beerush.sheet import edges_of, sides
from hivesight_rules.doubt_codes import code_of
from hivesight_rules.edition import edition_of
from hivesight_rules.match.match import Match
from hivesight_rules.match.setup import Setup
from hivesight_rules.radioactive_bees.record import TileLaid
from hivesight_rules.reading import Doubt
from hivesight_vision.beerush import tracker
from hivesight_vision.beerush.earlier import Earlier
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.printed.settling import Settling
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles.taught import UNTAUGHT
from hivesight_vision.video.events import follow
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.hands import Reach
from hivesight_vision.video.look import Look

SHORT = edition_of(
    {
        "radioactive-bees": {"queen_rings": 2, "hands": {n: {"line": 1, "angle": 1, "triangle": 1} for n in "234"}},
        "beerush": {"cells_to_win": 1},
    }
)


@pytest.mark.parametrize("game", ["radioactive-bees", "beerush"])
def test_a_whole_game_from_video_gives_its_winner_and_points(game):
    film = PrintedFilm(Random(1), game, PROPS, SHORT)
    events = list(follow(frames_of(film), Follower(Setup.parse(film.truth))))
    shares = graded(film.truth, events)
    assert (events[-1]["totals"], events[-1]["winners"]) == (film.truth["totals"], film.truth["winners"])
    assert shares["moves"] == (len(film.truth["moves"]),) * 2


def sheet_and_centres():
    photo, truth = rush()
    return pixels(photo), {tuple(tile["cell"]): np.array(tile["center"]) for tile in truth["tiles"]}


def drawn(picture, at, edge, share=1, ink=(140, 55, 25)):
    one, other = (at[cell] for cell in edge)
    half = (other - one)[::-1] * (1, -1) / 12**0.5
    ends = ((one + other) / 2 + half * part for part in (1, 1 - 2 * share))
    width = round(np.linalg.norm(other - one) * 0.07)
    return cv2.line(picture.copy(), *(end.astype(int) for end in ends), ink, width)


def followed(before, place, *stills):
    frames = frames_of(Footage(Random(1), before, [Shot(0, complex(*place), each) for each in stills], [0], 50))
    return list(follow(frames, Follower(Setup.parse({"game": "beerush"}))))


@pytest.mark.parametrize("far_hair", [False, True])
@pytest.mark.parametrize("clears", [True, False])
def test_a_doubt_about_a_stroke_ends_once_its_own_place_is_clear(clears, far_hair):
    before, at = sheet_and_centres()
    after = drawn(before, at, sides((-2, 3))[2])
    with_a_hair = drawn(after, at, ((-3, 0), (-2, 0)), 0.4)
    later = after if clears else with_a_hair
    events = followed(before, at[-2, 3], with_a_hair, drawn(later, at, ((3, -4), (4, -4)), 0.4) if far_hair else later)
    told = [event for event in events if event["event"] == "move"]
    assert (len(told[-1]["drawn"]), bool(told[-1]["doubts"])) == (1, True)
    assert bool(revised(events)[-1]["doubts"]) is not clears


@pytest.mark.parametrize(("rings", "ends"), [(0, True), (1, False)])
def test_a_doubt_about_rings_ends_on_a_clear_look_that_agrees_whatever_hid_the_bee(rings, ends):
    match, settling = Match(Setup.parse({"game": "radioactive-bees", "players": 2})), Settling()
    laid = [TileLaid(shape="line", rings=0, cell=(0, 0), turn=0, player=0, doubt="How many rings it has is unclear.")]
    settling.note(match, laid, [Doubt("owner", (5, 5), "It is unclear whose tile is here, if anyone's.")])
    then = match.after(laid)
    board = then.record.board(then)
    seen = SimpleNamespace(doubts=(), tiles=[SimpleNamespace(rings=rings * cell["bee"]) for cell in board])
    assert bool(then.after([*settling.ended(then, seen, 10)]).state.moves[0].doubts) is not ends


def test_a_trace_that_one_photo_leaves_unclear_is_an_erased_stroke_beside_its_earlier_self():
    before, at = sheet_and_centres()
    after = drawn(before, at, sides((-2, 3))[2])
    traces = (cv2.addWeighted(after, left, before, 1 - left, 0) for left in np.arange(0.26, 0.47, 0.02))
    trace = next(each for each in traces if not hivesight.read(each, "beerush").sure)
    *_, stroke, erasure = revised(followed(before, at[-2, 3], after, trace))
    assert (erasure["erased"], erasure["doubts"]) == ([stroke["drawn"][0][0]], [])


def test_a_strong_trace_that_the_model_nearly_takes_for_a_stroke_is_an_erasure_too():
    before, at = sheet_and_centres()
    after = drawn(before, at, sides((-2, 3))[2])
    *_, stroke, erasure = revised(followed(before, at[-2, 3], after, cv2.addWeighted(after, 0.4, before, 0.6, 0)))
    assert (erasure["erased"], erasure["doubts"]) == ([stroke["drawn"][0][0]], [])


def after_one_look():
    photo, options, earlier = open_photo(rush()[0]), Setup.parse({"game": "beerush"}).options, Earlier()
    return earlier, [tile.cell for tile in tracker.sight(photo, options, Stopwatch(), earlier).table.boards[0]]


@pytest.mark.parametrize(("witness", "pen", "clear"), [(1, "pink", True), (0.5, "blue", False)])
def test_an_unclear_pen_is_that_of_the_marks_it_was_clearly_like_under_their_new_name(witness, pen, clear):
    earlier, cells = after_one_look()
    blank = [None] * (len(edges_of(cells)) + len(cells) - 3)
    earlier.pens(["red", "red", "blue", *blank], np.ones(len(blank) + 3))
    pens, clarity = earlier.pens(["pink", "blue", "blue", *blank], np.array([witness, 0.2, *np.ones(len(blank) + 1)]))
    assert (pens[:3], clarity[1] >= 1) == (["pink", pen, "blue"], clear)


def test_a_sheets_colours_are_those_of_its_clearest_look_until_it_is_another_sheet():
    earlier, cells = after_one_look()
    tints, clarity = [("red", "blue", "green")[number % 3] for number in range(len(cells))], np.ones(len(cells))
    assert earlier.colours(tints, clarity)[0] == tints
    assert earlier.colours([tint.replace("green", "blue") for tint in tints], clarity / 2)[0] == tints
    assert earlier.colours(sorted(tints), clarity / 2)[0] == sorted(tints)


def test_an_illegal_stroke_is_told_with_its_reason_and_the_end_is_not_sure():
    erased = rush_sheet()
    del erased.strokes[sides((0, 0))[3]]
    before, after = (open_photo(rush(sheet)[0]).pixels(1600)[..., ::-1].copy() for sheet in (rush_sheet(), erased))
    events = list(follow(held((before, 1), (after, 12)), Follower(Setup.parse({"game": "beerush"}))))
    assert [[each["rule"] for each in move["violations"]] for move in revised(events)] == [[], ["locked-side"]]
    assert not events[-1]["sure"]


def test_a_hand_whose_arm_does_not_show_makes_no_marks():
    before, at = sheet_and_centres()
    ends, width = (at[cell].astype(int) for cell in ((-3, 1), (-1, 3))), int(np.linalg.norm(at[0, 0] - at[0, 1]))
    hand = cv2.line(before.copy(), *ends, (35, 55, 90), width)
    events = list(follow(held((before, 1), (hand, 1), (before, 3)), Follower(Setup.parse({"game": "beerush"}))))
    assert len(revised(events)) == 1


def test_print_that_passes_for_strokes_on_a_blank_sheet_starts_no_game(monkeypatch):
    blank = replace(rush_sheet(), strokes={}, signed={})
    heavy = replace(blank, strokes={sides(cell)[0]: "blue" for cell in ((0, 0), (2, -4), (-3, 2))})
    first, later = (open_photo(rush(sheet)[0]) for sheet in (blank, heavy))
    views, sight = chain([first], repeat(later)), tracker.sight
    monkeypatch.setattr(tracker, "sight", lambda _, *rest, earlier: sight(next(views), *rest, earlier))
    picture = first.pixels(1600)[..., ::-1].copy()
    frames = (replace(frame, picture=picture.copy(), speed=15) for frame in held((picture, 1)))  # each gets a look
    assert revised(list(follow(frames, Follower(Setup.parse({"game": "beerush"}))))) == []


@pytest.mark.parametrize(("by_hand", "doubts"), [(True, [["whose-pen"], [], []]), (False, [[], [], ["found-late"]])])
def test_an_unclear_move_that_no_hand_came_for_is_believed_only_if_it_stays(by_hand, doubts):
    (before, at), match = sheet_and_centres(), Match(Setup.parse({"game": "beerush", "players": 2}))
    third_pen = drawn(before, at, sides((-2, 3))[2], ink=(40, 120, 20))
    eye, found = tracker.tracker(match.setup, UNTAUGHT), []
    for time, frame in enumerate([before, *[third_pen] * 3], 1):
        blank, hand = np.zeros((90, 120)), Reach(0.5 + by_hand, 1j, complex(*at[-2, 3]))
        look = Look(time, frame, np.eye(3), False, False, True, blank > 0, blank, blank, [hand])
        found.append([replace(entry, time=time) for entry in eye.see(look, match).entries])
        match = match.after(found[-1])
    assert [[code_of(entry.doubt) for entry in entries] for entries in found[1:]] == doubts
