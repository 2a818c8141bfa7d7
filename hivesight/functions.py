"""The public functions. Vision is imported on first use, so that judging a saved reading starts fast."""

import io
import json
import os
import threading
from collections.abc import Generator, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hivesight import recent
from hivesight_rules import bounds, codec, edition_file
from hivesight_rules.errors import BadRequestError, HivesightError, NotFoundError
from hivesight_rules.games import AUTO, game_or_auto
from hivesight_rules.options import Options
from hivesight_rules.reading import Reading

if TYPE_CHECKING:
    from PIL.Image import Image

    from hivesight_vision.photo.decode import ImageSource
    from hivesight_vision.tiles.taught import Taught

_SAME_SHAPE = 0.02  # by which rounding may change the proportions of a photo that was made smaller


def read(
    image: "ImageSource",
    game: str = AUTO,
    mode: str | None = None,
    *,
    players: int | None = None,
    dealt: int | None = None,
    house_rules: Iterable[str] = (),
    to_move: str | None = None,
    set: str | None = None,
    edition: str | os.PathLike[str] | None = None,
    also: "ImageSource | list[ImageSource] | None" = None,
) -> Reading:
    """Read and judge a photo, given as a path, bytes, an open file, a Pillow image or a BGR array as OpenCV gives it.

    With no `game` it is recognised, and the reading's `game` says what was found. With no `mode` it is "worker-bee",
    except that a recognised comb of more than 26 tiles is a "puzzle".

    `players` is how many combs there are, `dealt` how many tiles each player had, `to_move` the side ("w" or "b")
    whose Hive moves to list, `set` the name of a learned set, and `edition` the path of an edition file. `also`
    is another photo of the same table, or a list of them, to settle this one's doubts. Raises a `HivesightError`
    when the photo cannot be read; an illegal board is a reading like any other.
    """
    from hivesight_vision.photo.decode import open_photo, read_open_file
    from hivesight_vision.pipeline import read_again, read_photo

    chosen, options = game_or_auto(game), Options.parse(mode, players, dealt, house_rules, to_move)
    options = replace(options, edition=edition_file.load(edition))
    source = os.fspath(image) if isinstance(image, str | os.PathLike) else None
    if hasattr(image, "read"):  # its bytes are kept for `draw`, since it will be closed by then
        name, image = getattr(image, "name", None), read_open_file(image)
        source = name if isinstance(name, str) else None
    reading = read_photo(open_photo(image), chosen, options, source, taught := learned(set, None))
    for other in also if isinstance(also, list | tuple) else [] if also is None else [also]:
        reading = read_again(reading, open_photo(other), taught)
    return recent.remember(reading, image)


def _document(given: "Reading | Mapping[str, Any] | str | bytes | os.PathLike[str]") -> object:
    if isinstance(given, Reading):
        return given.to_dict()
    if isinstance(given, str) and given.lstrip("\ufeff \t\r\n").startswith("{"):
        return codec.one_document(given.encode(errors="replace"))
    if isinstance(given, str | os.PathLike):
        try:
            with Path(given).open("rb") as file:
                return codec.one_document(file.read(codec.MAX_BYTES + 1))
        except OSError as error:
            raise NotFoundError(f"Cannot open the file: {error.strerror}.") from error
    if isinstance(given, bytes):
        return codec.one_document(given)
    try:
        bounds.check(fields := dict(given), "The reading")
        return json.loads(json.dumps(fields))  # Python's tuples are JSON's lists
    except (TypeError, ValueError) as error:
        raise BadRequestError(f"This is not a reading: {error}.") from error


def score(
    reading: Reading | Mapping[str, Any] | str | bytes | os.PathLike[str],
    mode: str | None = None,
    *,
    players: int | None = None,
    dealt: int | None = None,
    house_rules: Iterable[str] | None = None,
    to_move: str | None = None,
    edition: str | os.PathLike[str] | None = None,
) -> Reading:
    """Judge a reading again, with no model loaded. Options that are left out are the reading's own.

    It is a `Reading`, a dictionary of the same form, its JSON, or the path of a file with that. A typed one needs
    only `game`, and each tile's `cell` with its labels.
    """
    judged = codec.judge_again(
        _document(reading),
        mode=mode,
        players=players,
        dealt=dealt,
        house_rules=None if house_rules is None else [house_rules] if isinstance(house_rules, str) else [*house_rules],
        to_move=to_move,
        edition=None if edition is None else edition_file.load(edition).document,
    )
    return recent.remember(judged, recent.photo_of(reading) if isinstance(reading, Reading) else None)


def draw(reading: Reading, image: "ImageSource | None" = None) -> "Image":
    """The photo with the reading drawn on it, as a Pillow image.

    `image` is the photo that was read, at any size. It may be left out while the file that the reading's `source`
    names is there, and for the last few readings of anything else.
    """
    from hivesight_vision.photo import decode
    from hivesight_vision.photo.draw import draw as drawn

    if not isinstance(reading, Reading):
        raise BadRequestError("draw takes a reading first, and then its photo. score makes a reading of its JSON.")
    if (
        not reading.size
        or not reading.boards
        or not all(tile.corners for board in reading.boards for tile in board.tiles)
    ):
        raise BadRequestError("Only a reading of a photo can be drawn, with its 'size' and each tile's 'corners'.")
    if image is None and (image := recent.photo_of(reading)) is None:
        raise NotFoundError("The reading's photo is not at hand. Give it as `image`.")
    photo = decode.open_photo(image)
    if abs(photo.size[0] * reading.size[1] / (photo.size[1] * reading.size[0]) - 1) > _SAME_SHAPE:
        raise BadRequestError(
            f"This is not the reading's photo, which has {reading.size[0]} x {reading.size[1]} pixels."
        )
    return drawn(decode.Photo(reading.size, photo.pixels), reading)


def _picture(reading: Reading) -> bytes | None:
    try:
        draw(reading).save(file := io.BytesIO(), "JPEG", quality=85)
    except HivesightError:
        return None
    return file.getvalue()


Reading._drawn = _picture  # type: ignore[method-assign]


def watch(
    source: int | str | os.PathLike[str],
    game: str = AUTO,
    mode: str | None = None,
    *,
    players: int | None = None,
    dealt: int | None = None,
    house_rules: Iterable[str] = (),
    set: str | None = None,
    edition: str | os.PathLike[str] | None = None,
    stop: threading.Event | None = None,
) -> Generator[dict[str, Any], None, None]:
    """Follow a camera's number or name, a stream's address or a video file.

    With no `game` it is recognised, and so is its mode unless that is given. A named game takes "worker-bee".

    Yields the events that `hivesight watch --json` prints, as dictionaries. The last is `end`, which comes when a file
    ends or `stop` is set. Closing the generator lets the camera go.
    """
    from hivesight_vision.video.any_game import follower_of
    from hivesight_vision.video.events import follow
    from hivesight_vision.video.sources import open_source

    options = replace(Options.parse(mode, players, dealt, house_rules), edition=edition_file.load(edition))
    follower, opened = follower_of(game_or_auto(game), options, learned(set, None)), open_source(str(source))
    return (json.loads(json.dumps(event)) for event in follow(opened.frames(stop or threading.Event()), follower))


def learned(name: str | None, folder: Path | None) -> "Taught | None":
    """The set of that name in a data folder, or in the usual one."""
    if name is None:
        return None
    from hivesight_api.sets import store as sets
    from hivesight_api.store.database import Database

    with Database(folder).reading() as db:
        return sets.taught(db, sets.find(db, name))
