"""When a frame is worth reading, and what the frames say of hands. No model runs here."""

import cmath
import math
import threading
from dataclasses import replace
from functools import cache
from random import Random
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from filming import held, stills

from hivesight_datasets.video import faults
from hivesight_datasets.video.footage import RATE, Footage, Shot
from hivesight_rules.match.entries import Void
from hivesight_rules.match.state import Move
from hivesight_vision.video.gate import Gate
from hivesight_vision.video.hands import Reach, visitor
from hivesight_vision.video.look import Look
from hivesight_vision.video.sources import Frame, VideoFile
from hivesight_vision.video.steadier import Steadier
from hivesight_vision.video.thumbnail import Thumbnail, changed_edges
from hivesight_vision.video.timeline import Timeline

RADIUS = 32
BOTTOM, TOP = 90, -90


@cache
def pictures():
    return [cv2.resize(picture, (640, 360), interpolation=cv2.INTER_AREA) for picture in stills()[0]]


def laid(number):
    """Where that move's tile lies."""
    apart = cv2.absdiff(*pictures()[number - 1 : number + 1]).max(2)
    return np.array(cv2.minMaxLoc(cv2.blur(apart, (RADIUS, RADIUS)))[3], float)


def looks_at(frames, fault=faults.FAULTS["clean"], fine=False):
    gate, looks = None, []
    for frame in frames:
        if (pixels := fault(frame.pixels, frame.time)) is not None:
            gate = gate or Gate(frame.time, pixels, fine)
            if look := gate.feed(frame.time, pixels, frame.last):
                looks.append(look)
                if not look.poor:
                    gate.accept(look)
    return looks, gate


def apart(first, second):
    return abs(math.degrees(cmath.phase(cmath.rect(1, math.radians(first - second)))))


@pytest.mark.parametrize("fault", faults.FAULTS)
def test_each_move_gets_a_sharp_look_that_knows_whose_hand_it_was(fault):
    shots = [Shot(n % 2, complex(*laid(n)), pictures()[n], [{}], brings=True) for n in (3, 4, 5, 6)]
    footage = Footage(Random(1), pictures()[2], shots, [math.radians(BOTTOM), math.radians(TOP)], RADIUS)
    frames = [Frame(2 * number / RATE, pixels) for number, pixels in enumerate(footage.frames(every=2))]
    looks, _ = looks_at([*frames, *held((frames[-1].pixels, 2), start=frames[-1].time)], faults.FAULTS[fault])
    assert len(looks) <= 3 * len(shots)
    assert not any(look.poor for look in looks)
    assert looks[-1].time > footage.moves[-1]["clear_at"] - 0.3
    arrivals = [looks[-1].arrival(laid(number), RADIUS, 0) for number in (3, 4, 5, 6)]
    assert [arrival.time for arrival in arrivals] == sorted(arrival.time for arrival in arrivals)
    seen = [
        apart(a.bearing, seat) for a, seat in zip(arrivals, [TOP, BOTTOM] * 2, strict=True) if a.bearing is not None
    ]
    assert len(seen) >= 3
    assert max(seen) < 45


@pytest.mark.parametrize("fine", [False, True])
def test_a_hand_whose_arm_does_not_show_gets_a_look_where_it_may_have_left_a_thin_stroke(fine):
    table = pictures()[2]
    hand = [cv2.circle(table.copy(), (x, 180), 40, (90, 120, 200), cv2.FILLED) for x in (280, 320, 320, 360)]
    shown = [*[table] * 30, *hand, *[table] * 15]
    looks, _ = looks_at([Frame(2 * number / RATE, pixels) for number, pixels in enumerate(shown)], fine=fine)
    assert sum(look.time > 2 * 30 / RATE for look in looks) == fine


def test_tiles_near_the_edge_of_a_dark_picture_are_no_arm_though_a_faint_tint_joins_them_to_it():
    table = np.full((360, 640, 3), 6, np.uint8)
    for corner in ((80, 60), (540, 80), (120, 290), (500, 300)):
        cv2.circle(table, corner, 20, (235, 235, 235), cv2.FILLED)
    tint = cv2.blur(cv2.rectangle(np.zeros_like(table), (250, 0), (390, 60), (2, 0, 0), cv2.FILLED), (25, 25))
    after = table + tint
    for x in (280, 320, 360):
        cv2.circle(after, (x, 48), 22, (235, 235, 235), cv2.FILLED)
    looks, _ = looks_at(held((table, 2), (after, 1)))
    assert (looks[-1].time > 2, looks[-1].reaches, looks[-1].blocked.any()) == (True, [], False)


@pytest.mark.parametrize("fault", ["autofocus", "flicker", "wobble", "colour", "dim"])
def test_light_blur_and_shaking_change_no_tile(fault):
    looks, _ = looks_at(held((pictures()[5], 6), (pictures()[6], 1.5)), faults.FAULTS[fault])
    assert len(looks) <= 3
    assert looks[-1].change(laid(6), RADIUS, looks[0].time) > 0.5
    assert looks[-1].change(laid(1), RADIUS, looks[0].time) < 0.1


def test_a_swaying_camera_is_held_still_though_all_the_tiles_have_gone():
    rng = np.random.default_rng(0)
    bare = cv2.resize(rng.integers(110, 150, (18, 32, 3), np.uint8), (640, 360), interpolation=cv2.INTER_NEAREST)
    full = bare.copy()
    full[40:320, 80:560] = rng.integers(0, 2, (14, 24, 1), np.uint8).repeat(20, 0).repeat(20, 1) * 255
    table, last, now = map(Thumbnail.of, (full, bare, np.roll(bare, 5, axis=1)))
    (steadier := Steadier(table)).refit(now, now, last)
    assert steadier.pose[:, 2] == pytest.approx((2, 0), abs=0.3)


def test_a_swaying_camera_over_woven_cloth_sees_a_hand_and_the_tile_that_it_leaves():
    y, x = np.mgrid[:360, :640]
    cloth = np.dstack([150 + 90 * np.sin(0.8 * x + 0.2 * y) * np.sin(0.8 * y - 0.2 * x)] * 3).astype(np.uint8)
    for corner in ((80, 60), (540, 80), (120, 290), (500, 300)):
        cv2.circle(cloth, corner, 20, (235, 235, 235), cv2.FILLED)
    after = cv2.circle(cloth.copy(), (320, 180), 20, (40, 200, 235), cv2.FILLED)
    footage = Footage(Random(1), cloth, [Shot(0, 320 + 180j, after)], [math.radians(BOTTOM)], 20)
    frames = (Frame(2 * number / RATE, pixels) for number, pixels in enumerate(footage.frames(every=2)))
    first, *_, last = looks_at(frames, faults.wobble)[0]
    assert last.change(np.array([320, 180]), 20, first.time) > 0.5
    assert apart(last.arrival(np.array([320, 180]), 20, first.time).bearing, BOTTOM) < 20


def test_a_passing_shadow_on_a_deeply_coloured_table_is_no_arm():
    looks, _ = looks_at(held(((pictures()[5] * (0.05, 0.3, 0.6)).astype(np.uint8), 9)), faults.shadows)
    assert looks
    assert not any(look.reaches or look.blocked.any() for look in looks)


def test_a_table_that_is_remembered_in_two_lights_has_no_edge_between_them():
    lit, shaded = (Thumbnail.of(each) for each in (pictures()[5], faults.shadows(pictures()[5], 3)))
    under_an_arm = cv2.circle(np.zeros_like(lit.grey), (128, 140), 50, 255, cv2.FILLED)
    whole = shaded.patched(lit, under_an_arm)
    seam = cv2.countNonZero(changed_edges(lit, Thumbnail(whole.pixels)))
    assert cv2.countNonZero(changed_edges(lit, whole)) < seam / 5


def test_a_blurred_move_waits_for_the_focus_but_not_for_ever():
    before, after = pictures()[4:6]
    soft = cv2.GaussianBlur(after, (0, 0), 3)
    assert [(look.poor, look.time > 3) for look in looks_at(held((before, 1), (soft, 2), (after, 1)))[0]] == [
        (False, False),
        (False, True),
    ]
    looks, gate = looks_at(held((before, 1), (soft, 4)))
    assert ([look.poor for look in looks], gate.quality.faults) == ([False, True], ["focus"])


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (faults.FAULTS["clean"], []),
        (faults.flicker, ["flicker"]),
        (faults.wobble, ["shaking"]),
        (lambda pixels, _: pixels // 10, ["dark"]),
        (lambda pixels, _: cv2.convertScaleAbs(pixels, alpha=6), ["glare"]),
    ],
)
def test_a_fault_of_the_picture_is_named(fault, advice):
    assert looks_at(held((pictures()[5], 5)), fault)[1].quality.faults == advice


def test_real_hands_let_a_real_table_settle_and_show_their_sides(shared):
    """Players stir at the edge of this clip throughout, and no board is ever found in it."""
    looks, _ = looks_at(VideoFile(shared / "eval/real-extra/webcam-chess.avi").frames(threading.Event()))
    for start, end in ((5.5, 7), (13.2, 13.8), (15, 16)):
        assert any(start <= look.time <= end for look in looks)
    # From 7 s on, a piece is put down from the right, from the left, and from the right along the top edge.
    for time, place, side in ((9, (350, 259), 0), (10.4, (251, 122), 180), (13.1, (210, 122), 0)):
        look = next(look for look in looks if look.time > time)
        assert apart(look.arrival(np.array(place), 23, 7).bearing, side) < 60


def test_a_move_found_late_is_dated_and_placed_by_when_it_was_played():
    timeline, moves = Timeline(), []

    def slots(played, now, earliest=0):
        look = SimpleNamespace(time=now, speed=1)
        entries = timeline.dated([Void()] * len(played), dict(enumerate(played)), moves, earliest, look)
        return [(entry.time, entry.before) for entry in entries]

    for played in (2, 8):
        moves.append(Move(played, slots([played], played + 1)[0][0], 0))
    assert [move.time for move in moves] == [3, 9]
    assert slots([5, 11], 12) == [(5, 8), (12, None)]
    assert slots([1], 12, earliest=1) == [(3.01, 8)]


def test_a_sliver_at_the_pictures_edge_does_not_fill_a_place_that_lies_beyond_it():
    changed_at = np.ones((90, 160))
    look = Look(2, np.zeros((360, 640, 3)), np.eye(3), False, False, True, changed_at < 0, changed_at, changed_at, [])
    assert look.change(np.array([320, 40]), RADIUS, 0) == 1
    assert 0 < look.change(np.array([320, -10]), RADIUS, 0) < 0.5


COMES, STAYS, LEAVES = (340, 260), (260, 260), (260, 340)  # a hand's distance from the top, in two frames


@pytest.mark.parametrize(
    ("first", "second", "pauses"),
    [(LEAVES, STAYS, 1), (STAYS, COMES, 1), (COMES, LEAVES, 0), (STAYS, STAYS, 0), ((1, 1), COMES, 0)],
)
def test_hands_pause_only_where_one_is_seen_to_leave_the_board_or_to_come(first, second, pauses):
    reaches = [Reach(time, 1j, 320 + y * 1j) for time, y in zip((1, 1.1, 3, 3.1), (*first, *second), strict=True)]
    blank = np.zeros((90, 160))
    look = Look(4, np.zeros((360, 640, 3)), np.eye(3), False, False, True, blank > 0, blank, blank, reaches)
    assert look.pauses(np.array([(320, 240)]), RADIUS, 0) == pauses


def test_a_hand_stays_where_it_lingers_and_neither_on_its_way_nor_beside_the_board():
    places = np.array([(192, 160), (320, 160)])
    first = [Reach(1 + step / 10, -1, x + 160j) for step, x in enumerate((50, 192, 320, 320, 192))]
    ghost = [Reach(1.5 + step / 10, -1j, 600 + 20j) for step in range(4)]
    second = [Reach(1.9 + step / 10, 1j, 192 + y * 1j) for step, y in enumerate((300, 160, 160, 300))]
    blank, reaches = np.zeros((90, 160)), first + ghost + second
    look = Look(4, np.zeros((360, 640, 3)), np.eye(3), False, False, True, blank > 0, blank, blank, reaches)
    assert (look.stays(places, RADIUS, 0), look.stays(places, RADIUS, 1.5)) == ([[4, 0], [0, 4]], [[0, 4]])


def test_a_printed_board_waits_less_for_its_focus_where_that_has_only_slipped():
    def wait(fault, fine):
        frames = (replace(frame, time=frame.time + 14.5) for frame in held((pictures()[2], 1), (pictures()[3], 4)))
        return next(look.time for look in looks_at(frames, fault, fine)[0] if look.poor) - 15.5

    def blurred(side):
        return lambda pixels, time: cv2.GaussianBlur(pixels, (0, 0), side) if time >= 15.5 else pixels

    assert wait(blurred(0.9), True) < 1 < 2 < min(wait(blurred(0.9), False), wait(blurred(3), True))


@pytest.mark.parametrize(("rows", "came"), [(slice(19, 20), 9.5), (slice(10, 30), 3)])
def test_a_speck_that_changed_long_ago_does_not_say_when_a_tile_came(rows, came):
    blank, covered_at = np.zeros((90, 160)), np.zeros((90, 160))
    covered_at[rows, 38:43] = 3
    reaches = [Reach(time, 1j, 160 + 80j) for time in (3, 9.5)]
    look = Look(10, np.zeros((360, 640, 3)), np.eye(3), False, False, True, blank > 0, blank, covered_at, reaches)
    assert look.arrival(np.array([160, 80]), RADIUS, 8).time == came


@pytest.mark.parametrize(("frames", "glimpsed"), [(1, True), (3, None)])
def test_a_hand_that_shows_in_one_frame_is_only_glimpsed(frames, glimpsed):
    reaches = [Reach(2 + frame / 10, 1j, 4j * RADIUS) for frame in range(frames)]
    assert visitor(reaches, 0j, RADIUS, 2, 0)[1:3] == (BOTTOM, glimpsed)


def test_a_head_that_leans_in_while_a_tile_is_laid_gives_no_firm_seat():
    shots = [Shot(n % 2, complex(*laid(n)), pictures()[n], [{}], brings=True) for n in (3, 4, 5)]
    footage = Footage(Random(1), pictures()[2], shots, [math.radians(BOTTOM), math.radians(TOP)], RADIUS / 2)
    frames = [Frame(2 * number / RATE, pixels) for number, pixels in enumerate(footage.frames(every=2))]
    end, (x, y) = footage.moves[-1]["clear_at"], laid(5)

    def leaning(pixels, time):
        middle = round(x + 20 * math.sin(3 * time)), 360
        head = cv2.ellipse(pixels.copy(), middle, (120, round(380 - y)), 0, 0, 360, (25, 35, 50), cv2.FILLED)
        return head if end - 1.5 < time < end + 0.5 else pixels

    looks, _ = looks_at([*frames, *held((frames[-1].pixels, 2), start=frames[-1].time)], leaning)
    plain, hidden = (looks[-1].arrival(laid(number), RADIUS / 2, 0) for number in (3, 5))
    assert apart(plain.bearing, TOP) < 45 and not plain.glimpsed
    assert hidden.bearing is None or hidden.glimpsed
