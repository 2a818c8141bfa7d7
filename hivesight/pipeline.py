"""A photo to a reading. Vision is imported on first use, so that judging a saved reading starts fast."""

import os
from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from hivesight.games import game_named
from hivesight.games.game import Game
from hivesight.reading import Reading
from hivesight.table import Options

if TYPE_CHECKING:
    from hivesight.vision.decode import ImageSource, Photo


def read(
    image: "ImageSource",
    game: str = "honeycombs",
    mode: str = "worker-bee",
    *,
    players: int | None = None,
    dealt: int | None = None,
    house_rules: Iterable[str] = (),
) -> Reading:
    """Read and judge a photo, given as a path, a file's bytes, or a BGR array as OpenCV gives it.

    `players` is how many combs there are, and `dealt` how many tiles each player had. Raises a `HivesightError` when
    the photo cannot be read; an illegal board is a reading like any other.
    """
    from hivesight.vision.decode import open_photo

    chosen, options = game_named(game), Options.parse(mode, players, dealt, house_rules)
    source = os.fspath(image) if isinstance(image, str | os.PathLike) else None
    return read_photo(open_photo(image), chosen, options, source)


def read_photo(photo: "Photo", game: Game, options: Options, source: str | None) -> Reading:
    from hivesight.vision.stopwatch import Stopwatch

    reader = import_module(game.reader)
    watch = Stopwatch()
    reading = game.reading(reader.read_table(photo, options, watch), options, source, photo.size)
    watch.lap("judge")
    return replace(reading, timings_ms=watch.laps_ms)
