"""A photo to a reading. Vision is imported on first use, so that judging a saved reading starts fast."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from hivesight import editions
from hivesight.games import game_named
from hivesight.games.game import Game
from hivesight.reading import Reading
from hivesight.table import Options

if TYPE_CHECKING:
    from hivesight.vision.decode import ImageSource, Photo
    from hivesight.vision.taught import Taught


def read(
    image: "ImageSource",
    game: str = "honeycombs",
    mode: str = "worker-bee",
    *,
    players: int | None = None,
    dealt: int | None = None,
    house_rules: Iterable[str] = (),
    to_move: str | None = None,
    set: str | None = None,
    edition: str | os.PathLike[str] | None = None,
) -> Reading:
    """Read and judge a photo, given as a path, a file's bytes, or a BGR array as OpenCV gives it.

    `players` is how many combs there are, `dealt` how many tiles each player had, `to_move` the side ("w" or "b")
    whose Hive moves to list, `set` the name of a learned set, and `edition` the path of an edition file. Raises a
    `HivesightError` when the photo cannot be read; an illegal board is a reading like any other.
    """
    from hivesight.vision.decode import open_photo

    chosen, options = game_named(game), Options.parse(mode, players, dealt, house_rules, to_move)
    options = replace(options, edition=editions.load(edition))
    source = os.fspath(image) if isinstance(image, str | os.PathLike) else None
    return read_photo(open_photo(image), chosen, options, source, learned(set, None))


def learned(name: str | None, folder: Path | None) -> "Taught | None":
    """The set of that name in a data folder, or in the usual one."""
    if name is None:
        return None
    from hivesight.store import sets
    from hivesight.store.database import Database

    with Database(folder).reading() as db:
        return sets.taught(db, sets.find(db, name))


def read_photo(photo: "Photo", game: Game, options: Options, source: str | None, taught: "Taught | None") -> Reading:
    from hivesight.vision.stopwatch import Stopwatch
    from hivesight.vision.taught import UNTAUGHT

    reader, watch = game.reader(), Stopwatch()
    reading = game.reading(reader.read_table(photo, options, taught or UNTAUGHT, watch), options, source, photo.size)
    watch.lap("judge")
    return replace(reading, timings_ms=watch.laps_ms)
