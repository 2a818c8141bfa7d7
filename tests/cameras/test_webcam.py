"""Webcams: OpenCV's own V4L2 code against a stand-in for the driver, and the other systems against one for OpenCV."""

import shutil
import subprocess
import sys
import threading
from pathlib import Path

import cv2
import numpy as np
import pytest
from filming import SIZE
from watching import check_game, game, idle, play_game, watching

from hivesight_vision.video.sources import device, open_source
from hivesight_vision.video.sources.locks import Locks

AUTOMATIC, HELD = ("1", "3"), ("0", "1")


class Webcam:
    def __init__(self, folder, library):
        self.folder, self.environment = folder, {"LD_PRELOAD": str(library), "WEBCAM": str(folder)}
        for name, value in zip(("focus", "exposure"), AUTOMATIC, strict=True):
            (folder / name).write_text(value)

    def show(self, jpeg):
        (new := self.folder / "next.jpg").write_bytes(jpeg)
        new.replace(self.folder / "frame.jpg")

    def automatics(self):
        return tuple((self.folder / name).read_text() for name in ("focus", "exposure"))


@pytest.fixture
def webcam(tmp_path):
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("needs Linux and a C compiler")
    size, library = [f"-DWIDTH={SIZE[0]}", f"-DHEIGHT={SIZE[1]}"], tmp_path / "webcam.so"
    subprocess.run(["cc", "-shared", "-fPIC", *size, "-o", library, Path(__file__).with_name("webcam.c")], check=True)
    return Webcam(tmp_path, library)


def test_watch_0_follows_a_whole_game_through_the_device_and_a_pulled_cable(webcam):
    def pull_the_cable(moves):
        if moves == 4:
            jpeg = (webcam.folder / "frame.jpg").read_bytes()
            (webcam.folder / "frame.jpg").unlink()
            watch.wait_for(2, event="source", code="not-found")
            webcam.show(jpeg)
            watch.wait_for(2, event="source", alive=True)

    with watching("0", **webcam.environment) as watch:
        watch.wait_for(event="source", code="not-found")
        play_game(webcam.show, [watch], pull_the_cable)
        check_game(watch)


def test_a_webcam_says_why_it_has_no_picture_and_is_held_only_while_it_is_watched(webcam):
    still = game()[0][:3]
    for fault in ("forbidden", "busy"):
        (webcam.folder / fault).touch()
    webcam.show(still[0])
    with watching("/dev/video0", **webcam.environment) as watch:
        assert "group `video`" in watch.wait_for(event="source", code="forbidden")["message"]
        (webcam.folder / "forbidden").unlink()
        assert "other programs" in watch.wait_for(event="source", code="busy")["message"]
        (webcam.folder / "busy").unlink()
        idle(webcam.show, still, lambda: webcam.automatics() == HELD)
        watch.wait_for(code="frozen")
        watch.end()
    assert webcam.automatics() == AUTOMATIC


@pytest.mark.parametrize(
    ("system", "built", "chosen"),
    [
        ("win32", [cv2.CAP_MSMF, cv2.CAP_DSHOW], cv2.CAP_DSHOW),
        ("win32", [cv2.CAP_MSMF], cv2.CAP_MSMF),
        ("darwin", [cv2.CAP_FFMPEG, cv2.CAP_AVFOUNDATION], cv2.CAP_AVFOUNDATION),
        ("linux", [cv2.CAP_GSTREAMER, cv2.CAP_V4L2], cv2.CAP_V4L2),
        ("freebsd14", [cv2.CAP_V4L2], cv2.CAP_ANY),
    ],
)
def test_each_system_gets_a_back_end_that_its_build_has(monkeypatch, system, built, chosen):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(cv2.videoio_registry, "hasBackend", built.__contains__)
        assert device.backend() == chosen


class Capture:
    """As much of `cv2.VideoCapture` as is used."""

    def __init__(self, settings=None, takes=True):
        self.settings, self.takes, self.changes = settings or {}, takes, []

    def isOpened(self):
        return True

    def grab(self):
        return True

    def retrieve(self):
        return True, np.zeros((48, 64), np.uint8)

    def get(self, setting):
        return self.settings.get(setting, -1)

    def set(self, setting, value):
        self.changes.append((setting, value))
        if self.takes:
            self.settings[setting] = value
        return self.takes

    def release(self):
        pass


def test_on_macos_the_main_thread_opens_the_camera_first(monkeypatch):
    openers = []
    monkeypatch.setattr(device, "backend", lambda: cv2.CAP_AVFOUNDATION)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: openers.append(threading.current_thread()) or Capture())
    frames = open_source("3").frames(threading.Event())
    assert next(frames).pixels.shape == (48, 64, 3)
    frames.close()
    assert openers == [threading.main_thread()]


FOCUS, EXPOSURE = cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_AUTO_EXPOSURE
TABLE = cv2.resize(np.random.default_rng(0).integers(60, 180, (12, 16, 3), np.uint8), (160, 120), None, 0, 0, 0)


def lock_through(capture, scene, seconds, backend=cv2.CAP_V4L2):
    """The settings after each second, with `scene(time)` in view."""
    locks, states = Locks(capture, backend), []
    for step in range(seconds * 4):
        locks.see(step / 4, scene(step / 4))
        states += [dict(capture.settings)] * (step % 4 == 3)
    return states


def test_focus_is_not_held_while_the_lens_hunts():
    def hunting(time):
        return cv2.GaussianBlur(TABLE, (0, 0), 0.5 + time % 2) if time < 6 else TABLE

    states = lock_through(Capture({FOCUS: 1, EXPOSURE: 3}), hunting, 11)
    assert [state[FOCUS] for state in states] == [1] * 9 + [0] * 2


def test_exposure_is_let_go_when_the_light_changes_but_not_for_a_passing_shadow():
    def evening(time):
        return TABLE // 2 if 6 <= time < 9 or time >= 12 else TABLE

    states = lock_through(Capture({FOCUS: 1, EXPOSURE: 3}), evening, 27)
    assert [state[EXPOSURE] for state in states] == [3] * 3 + [1] * 19 + [3] * 3 + [1] * 2


def test_a_camera_that_goes_dark_when_held_keeps_its_automatic():
    capture = Capture({FOCUS: 0, EXPOSURE: 3})
    lock_through(capture, lambda _: TABLE // 4 if capture.settings[EXPOSURE] == 1 else TABLE, 30)
    assert capture.changes == [(EXPOSURE, 1), (EXPOSURE, 3)] * 2


def test_a_camera_without_such_controls_is_asked_once():
    lock_through(capture := Capture(takes=False), lambda _: TABLE, 12, cv2.CAP_DSHOW)
    assert sorted(capture.changes) == [(EXPOSURE, 0), (FOCUS, 0)]
