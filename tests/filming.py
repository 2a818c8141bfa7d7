"""Short generated games, as frames for the live engine."""

import io
from functools import cache
from random import Random

import av

from hivesight_datasets.video import scripts
from hivesight_datasets.video.demo import plain_film
from hivesight_datasets.video.suite import frames_of, setup_of
from hivesight_vision.video.events import follow
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import Frame

SIZE = (960, 540)


def events_of(film, follower=None):
    return list(follow(frames_of(film), follower or Follower(setup_of(film.truth))))


@cache
def stills():
    """A game of two by ordinary turns, with no hand: the table at its start and after each move, and the totals."""
    script = next(
        script
        for seed in range(100)
        for script in [scripts.big_game(Random(seed), 2, 7, mishaps=0)]
        if [visit.player for visit in script.visits] == [0, 1] * 3
    )
    film, totals = plain_film(script, size=SIZE), [[0, 0]]
    for visit in script.visits:
        totals.append([total + visit.moves[0]["points"] * (p == visit.player) for p, total in enumerate(totals[-1])])
    return [film.still(tiles) for tiles in (script.first, *(visit.tiles for visit in script.visits))], totals


def held(*shots, start=0):
    """Frames that hold each (picture, seconds) still."""
    time = start
    for pixels, seconds in shots:
        for _ in range(round(seconds * 8)):
            yield Frame(time := time + 1 / 8, pixels)


def video_file(pictures, seconds=2):
    """An MP4 that holds each picture still."""
    with av.open(file := io.BytesIO(), "w", format="mp4") as container:
        stream = container.add_stream("mpeg4", rate=8, options={"b": "6M"})
        stream.height, stream.width = pictures[0].shape[:2]
        for picture in pictures:
            for _ in range(8 * seconds):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        container.mux(stream.encode())
    return file.getvalue()
