"""Video files as phones and recorders write them, whole, damaged and cut off."""

import threading
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from hivesight.cli import app
from hivesight_rules.errors import NotAnImageError, TooLargeError
from hivesight_vision.video.sources import VideoFile

WIDTH, HEIGHT = 144, 64
H264 = "libx264", {"g": "30", "preset": "veryfast", "qp": "30", "threads": "1"}


def picture(time):
    """Noise, so that a file has as many bytes in each second, under a bar that grows by ten pixels a second."""
    pixels = np.random.default_rng(round(time * 1000)).integers(0, 60, (HEIGHT, WIDTH, 3), np.uint8)
    pixels[:24] = 0
    pixels[:24, : round(time * 10) + 8] = 255
    return pixels


def time_shown(frame):
    return (np.count_nonzero(frame.pixels[16, :, 1] > 160) - 8) / 10


def record(path, codec=H264, times=None, rate=30, pixel_format="yuv420p", sound=0, prepare=None, **muxing):
    with av.open(str(path), "w", options=muxing) as file:
        video = file.add_stream(codec[0], rate, codec[1], width=WIDTH, height=HEIGHT, pix_fmt=pixel_format)
        audio = sound and file.add_stream("aac", 8000, layout="mono")
        if prepare:
            prepare(video)
        for time in np.arange(12 * rate) / rate if times is None else times:
            frame = av.VideoFrame.from_ndarray(cv2.cvtColor(picture(time), cv2.COLOR_BGR2YUV_I420), "yuv420p")
            frame.pts, frame.time_base = round(time * rate), Fraction(1, rate)
            file.mux(video.encode(frame))
        file.mux(video.encode())
        if audio:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            file.mux([*audio.encode(silence), *audio.encode()])
    return path


def played(path, start=0):
    source = VideoFile(path)
    source.start = start
    return list(source.frames(threading.Event()))


def losses(frames):
    return [frame.loss for frame in frames if frame.loss]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("android.mp4", {"sound": 2}),
        ("sixty.mp4", {"rate": 60}),
        (
            "iphone.MOV",
            {
                "codec": ("libx265", {"x265-params": "log-level=0", "preset": "ultrafast"}),
                "pixel_format": "yuv420p10le",
            },
        ),
        ("browser.webm", {"codec": ("libvpx", {"deadline": "realtime"}), "live": "1"}),
        ("obs 50%d: è.mkv", {}),
        ("camcorder.ts", {}),
        ("obs.flv", {}),
        ("webcam.avi", {"codec": ("mjpeg", {}), "pixel_format": "yuvj420p"}),
        ("reordered.avi", {}),
        ("unstamped.h264", {}),
        ("playlist.m3u8", {}),
    ],
)
def test_a_whole_file_gives_eight_frames_a_second_at_their_own_times(tmp_path, name, options):
    rate = options.get("rate", 30)
    check_two_seconds(played(record(tmp_path / name, times=np.arange(2 * rate) / rate, **options)))


def test_av1_is_read():
    """The same bar, encoded by libaom. PyAV's own AV1 encoder takes real-time priority where it can."""
    check_two_seconds(played(Path(__file__).with_name("av1.mp4")))


def check_two_seconds(frames):
    assert [frame.last for frame in frames] == [False] * (len(frames) - 1) + [True]
    assert 14 <= len(frames) <= 19
    assert all(later.time - earlier.time > 0.11 for earlier, later in pairwise(frames[:-1]))
    assert [frame.time for frame in frames] == pytest.approx([time_shown(frame) for frame in frames], abs=0.15)
    assert not any(frame.loss or frame.smeared for frame in frames)


@pytest.mark.parametrize("name", ["phone.mp4", "screen.mkv"])
def test_a_changing_frame_rate_and_a_pause_are_no_damage(tmp_path, name):
    times = [*np.arange(0, 2, 1 / 30), *np.arange(2, 4, 1 / 6), *np.arange(9, 10, 1 / 15)]
    frames = played(record(tmp_path / name, times=times))
    assert [frame.time for frame in frames] == pytest.approx([time_shown(frame) for frame in frames], abs=0.15)
    assert (frames[-1].time, losses(frames)) == (pytest.approx(9.93, abs=0.05), [])


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_sound_that_outlasts_the_picture_is_no_early_end(tmp_path, name):
    assert losses(played(record(tmp_path / name, times=np.arange(30) / 30, sound=4))) == []


@pytest.mark.parametrize("degrees", [90, 180, -90])
def test_a_video_is_turned_as_its_tag_says(tmp_path, degrees):
    path = record(tmp_path / "a.mp4", times=[3], prepare=lambda video: video.set_display_rotation(degrees))
    turned_by_opencv = cv2.VideoCapture(str(path)).read()[1]
    assert cv2.absdiff(played(path)[0].pixels, turned_by_opencv).mean() < 3
    assert cv2.absdiff(np.rot90(picture(3), degrees // 90).copy(), turned_by_opencv).mean() < 20


@pytest.mark.parametrize("degrees", [0, 90])
def test_a_picture_that_is_shrunk_unpacked_is_the_whole_one_made_small(tmp_path, degrees):
    frame, *_ = played(record(tmp_path / "a.mp4", times=[3], prepare=lambda video: video.set_display_rotation(degrees)))
    assert frame.picture.shape == frame.pixels.shape
    small = cv2.resize(frame.pixels, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    assert cv2.absdiff(frame.picture.shrunk(4), small).mean() < 4


def test_pixels_that_are_not_square_are_made_so(tmp_path):
    def widen(video):
        video.codec_context.sample_aspect_ratio = Fraction(4, 3)

    assert played(record(tmp_path / "a.mp4", times=[0], prepare=widen))[0].pixels.shape == (HEIGHT, 192, 3)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.avi"])
@pytest.mark.parametrize("share", [0.01, 0.2])
def test_a_damaged_stretch_is_skipped_and_told_once(tmp_path, name, share):
    data = bytearray((path := record(tmp_path / name)).read_bytes())
    start, length = round(len(data) * 0.36), round(len(data) * share)
    data[start : start + length] = bytes(length)
    path.write_bytes(data)
    frames = played(path)
    [loss] = losses(frames)
    assert (loss.code, loss.start) == ("damaged", pytest.approx(12 * 0.36, abs=0.7))
    assert 0 < loss.end - loss.start < 12 * share + 1.5
    assert "damaged at 0:0" in loss.message
    assert frames[-1].time == pytest.approx(12, abs=0.2)
    whole = [frame for frame in frames if not frame.smeared]
    assert [frame.time for frame in whole] == pytest.approx([time_shown(frame) for frame in whole], abs=0.25)
    assert all(loss.start <= frame.time < loss.end + 1.1 for frame in frames if frame.smeared)


@pytest.mark.parametrize(
    ("name", "muxing"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {}), ("a.flv", {})]
)
def test_a_file_that_ends_early_says_so(tmp_path, name, muxing):
    data = (path := record(tmp_path / name, **muxing)).read_bytes()
    path.write_bytes(data[: len(data) // 2])
    [loss] = losses(frames := played(path))
    assert loss is frames[-1].loss
    assert (loss.code, loss.start, loss.end) == ("cut-short", pytest.approx(6, abs=0.7), pytest.approx(12, abs=0.2))


def test_watch_tells_of_damage_and_of_an_early_end(tmp_path):
    data = (path := record(tmp_path / "a.mp4", rate=5, movflags="faststart")).read_bytes()
    path.write_bytes(data[: len(data) // 4] + bytes(2000) + data[len(data) // 4 + 2000 : len(data) * 3 // 4])
    words = CliRunner().invoke(app, ["watch", str(path)]).stdout
    assert "The video is damaged at 0:0" in words
    assert "The video ends early" in words


def test_time_runs_on_where_two_recordings_are_joined(tmp_path):
    (path := tmp_path / "both.ts").write_bytes(record(tmp_path / "a.ts", times=np.arange(90) / 30).read_bytes() * 2)
    assert played(path)[-1].time == pytest.approx(6, abs=0.2)


def test_a_download_whose_rest_is_zeros_ends_early(tmp_path):
    data = (path := record(tmp_path / "a.mp4", movflags="faststart")).read_bytes()
    path.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))
    assert [(loss.code, round(loss.end)) for loss in losses(played(path))] == [("cut-short", 12)]


def test_a_recording_that_was_never_finished_names_its_missing_index(tmp_path):
    data = (path := record(tmp_path / "a.mp4", times=np.arange(30) / 30)).read_bytes()
    path.write_bytes(data[: len(data) // 2])
    with pytest.raises(NotAnImageError, match="lacks its index"):
        VideoFile(path)


@pytest.mark.parametrize("name", ["a.mp4", "a.ts", "a.h264"])
def test_a_file_is_taken_up_where_it_was_left(tmp_path, name):
    frames = played(record(tmp_path / name), start=7.5)
    assert (frames[0].time, time_shown(frames[0])) == pytest.approx((7.5, 7.5), abs=0.25)
    assert losses(frames) == []


def test_a_file_states_its_length(tmp_path):
    assert VideoFile(record(tmp_path / "a.mp4")).duration == pytest.approx(12, abs=0.1)


@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_file_cannot_name_another_to_be_played(tmp_path, text):
    record(tmp_path / "other.ts", times=np.arange(30) / 30)
    (path := tmp_path / "upload.mp4").write_text(text)
    with pytest.raises(NotAnImageError):
        VideoFile(path)


@pytest.mark.parametrize(("name", "data"), [("empty.mp4", b""), ("notes.txt", b"Round 1: North wins.\n" * 500)])
def test_what_is_no_video_is_refused(tmp_path, name, data):
    (path := tmp_path / name).write_bytes(data)
    with pytest.raises(NotAnImageError, match="not a video"):
        VideoFile(path)


def test_sound_alone_is_named_as_such(tmp_path):
    with av.open(str(path := tmp_path / "a.wav"), "w") as file:
        audio = file.add_stream("pcm_s16le", 8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 800), np.int16), "s16", "mono")
        silence.sample_rate = 8000
        file.mux(audio.encode(silence))
    with pytest.raises(NotAnImageError, match="no video"):
        VideoFile(path)


def test_a_video_larger_than_8k_is_refused_by_its_header(tmp_path):
    (path := tmp_path / "a.y4m").write_bytes(b"YUV4MPEG2 W9000 H9000 F25:1 Ip C420jpeg\nFRAME\n")
    with pytest.raises(TooLargeError, match="8K"):
        VideoFile(path)


@pytest.mark.parametrize("suffix", ["avi", "mkv", "mp4"])
def test_a_title_that_is_not_in_utf_8_does_no_harm(tmp_path, suffix):
    path = record(tmp_path / f"a.{suffix}", times=[0, 1, 2], prepare=lambda video: video.metadata.update(title="Cafe!"))
    whole = [frame.time for frame in played(path)]
    assert b"Cafe!" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Cafe!", "Café!".encode("cp1252")))
    assert [frame.time for frame in played(path)] == whole
