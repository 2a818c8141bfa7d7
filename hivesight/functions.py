"""The public functions. Vision is imported on first use, so that judging a saved reading starts fast."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from hivesight_rules import edition_file
from hivesight_rules.games import game_or_auto
from hivesight_rules.options import Options
from hivesight_rules.reading import Reading

if TYPE_CHECKING:
    from hivesight_vision.photo.decode import ImageSource
    from hivesight_vision.tiles.taught import Taught


def read(
    image: "ImageSource",
    game: str = "honeycombs",
    mode: str | None = None,
    *,
    players: int | None = None,
    dealt: int | None = None,
    house_rules: Iterable[str] = (),
    to_move: str | None = None,
    set: str | None = None,
    edition: str | os.PathLike[str] | None = None,
) -> Reading:
    """Read and judge a photo, given as a path, a file's bytes, or a BGR array as OpenCV gives it.

    With `game="auto"` the reading's `game` says what was found. With no `mode` it is "worker-bee", except that a
    recognised comb of more than 26 tiles is a "puzzle".

    `players` is how many combs there are, `dealt` how many tiles each player had, `to_move` the side ("w" or "b")
    whose Hive moves to list, `set` the name of a learned set, and `edition` the path of an edition file. Raises a
    `HivesightError` when the photo cannot be read; an illegal board is a reading like any other.
    """
    from hivesight_vision.photo.decode import open_photo
    from hivesight_vision.pipeline import read_photo

    chosen, options = game_or_auto(game), Options.parse(mode, players, dealt, house_rules, to_move)
    options = replace(options, edition=edition_file.load(edition))
    source = os.fspath(image) if isinstance(image, str | os.PathLike) else None
    return read_photo(open_photo(image), chosen, options, source, learned(set, None))


def learned(name: str | None, folder: Path | None) -> "Taught | None":
    """The set of that name in a data folder, or in the usual one."""
    if name is None:
        return None
    from hivesight_api.store import sets
    from hivesight_api.store.database import Database

    with Database(folder).reading() as db:
        return sets.taught(db, sets.find(db, name))
