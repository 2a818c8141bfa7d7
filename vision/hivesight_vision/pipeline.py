"""A photo to a reading."""

from contextlib import suppress
from dataclasses import replace

from hivesight_rules.codec import options_of
from hivesight_rules.errors import NoBoardError, WrongGameError
from hivesight_rules.game import Game
from hivesight_rules.games import GAMES
from hivesight_rules.options import Options
from hivesight_rules.reading import Reading
from hivesight_vision.photo.decode import Photo
from hivesight_vision.readers import reader_of
from hivesight_vision.recognition import likely_games
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles.taught import UNTAUGHT, Taught

NO_GAME = (
    "No game found. Show at least two touching tiles, face up, or the whole of a printed board. "
    "Move closer, look down from above, and avoid glare."
)
_MIRAGE = 8  # so few unclear tiles may be cells of another game's printed board


def _read_as(game: Game, photo: Photo, options: Options, taught: Taught, watch: Stopwatch) -> Reading:
    reading = game.reading(reader_of(game).read_tabletop(photo, options, taught, watch), options, None, photo.size)
    watch.lap("judge")
    return reading


def _read_any(photo: Photo, options: Options, taught: Taught, watch: Stopwatch) -> Reading | None:
    for game in likely_games(photo, options.edition, watch):
        with suppress(NoBoardError):
            return _read_as(game, photo, options, taught, watch)
    return None


def _read_asked(game: Game, photo: Photo, options: Options, taught: Taught, watch: Stopwatch) -> Reading:
    def refuse_another() -> None:
        if (seen := _read_any(photo, options, taught, watch)) and seen.game != game.name:
            message = f"This looks like {GAMES[seen.game].title}, not {game.title}: read it as the game '{seen.game}'."
            raise WrongGameError(message, game=seen.game) from None

    try:
        reading = _read_as(game, photo, replace(options, mode_given=True), taught, watch)
    except NoBoardError:
        refuse_another()
        raise
    if not reading.sure and len(reading.tiles) < _MIRAGE:
        refuse_another()
    return reading


def read_photo(photo: Photo, game: Game | None, options: Options, source: str | None, taught: Taught | None) -> Reading:
    """With no `game`, the photo says which it is, and then its table says which mode unless `options` name one."""
    watch, taught = Stopwatch(), taught or UNTAUGHT
    reading = _read_asked(game, photo, options, taught, watch) if game else _read_any(photo, options, taught, watch)
    if reading is None:
        raise NoBoardError(NO_GAME)
    return replace(reading, source=source, timings_ms=watch.laps_ms)


def read_again(first: Reading, photo: Photo, taught: Taught | None) -> Reading:
    """The reading, with its doubts settled by another photo of the same table."""
    from hivesight_vision.second_photo import settled

    second = read_photo(photo, GAMES[first.game], options_of(first), None, taught)
    return replace(settled(first, second), timings_ms=first.timings_ms)
