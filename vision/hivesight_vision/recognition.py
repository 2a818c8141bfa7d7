"""Which game a photo shows. The looks come cheapest and likeliest first, and the game's reader reuses them."""

from collections.abc import Iterator

from hivesight_platform import READS_PRINT
from hivesight_rules.edition import Edition, usual_edition
from hivesight_rules.game import Game
from hivesight_rules.games import GAMES
from hivesight_vision.photo.decode import Photo
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles.finding import tile_game
from hivesight_vision.tiles.scale import glance


def _answers(photo: Photo, edition: Edition, watch: Stopwatch, thorough: bool) -> Iterator[str | None]:
    if glance(photo, watch).shows_tiles:
        yield tile_game(photo, watch)
    if not READS_PRINT:
        yield tile_game(photo, watch)
        return
    # Imported only now, so that a photo of tiles does not wait for it.
    from hivesight_vision.printed.grid import looks_printed, printed_game

    if plain := looks_printed(photo):
        yield printed_game(photo, edition, watch, whole=True)
    yield tile_game(photo, watch)
    if plain or thorough:
        yield printed_game(photo, edition, watch, whole=False)


def likely_games(photo: Photo, edition: Edition, watch: Stopwatch) -> Iterator[Game]:
    """Each game that the photo may show, likeliest first. Its reader has the last word."""
    return (GAMES[name] for name in _answers(photo, edition, watch, thorough=True) if name)


def recognise(photo: Photo, edition: Edition | None = None) -> Game | None:
    """The game that is plain to see, if any, without reading it. It suits a video, where another frame will come."""
    names = _answers(photo, edition or usual_edition(), Stopwatch(), thorough=False)
    return next((GAMES[name] for name in names if name), None)
