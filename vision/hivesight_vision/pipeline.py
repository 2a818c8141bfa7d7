"""A photo to a reading."""

from dataclasses import replace

from hivesight_rules.game import Game
from hivesight_rules.options import Options
from hivesight_rules.reading import Reading
from hivesight_vision.photo.decode import Photo
from hivesight_vision.readers import reader_of
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles.taught import UNTAUGHT, Taught


def read_photo(photo: Photo, game: Game, options: Options, source: str | None, taught: Taught | None) -> Reading:
    reader, watch = reader_of(game), Stopwatch()
    reading = game.reading(reader.read_table(photo, options, taught or UNTAUGHT, watch), options, source, photo.size)
    watch.lap("judge")
    return replace(reading, timings_ms=watch.laps_ms)
