"""How a game meets the camera. Its code is imported on first use, so that one game does not load the others'."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from hivesight_platform import READS_PRINT
from hivesight_rules.errors import BadRequestError
from hivesight_rules.game import Game
from hivesight_rules.options import Options, Tabletop
from hivesight_rules.reading import Doubt
from hivesight_vision.certainty import Checks
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.photo.decode import Photo
from hivesight_vision.stopwatch import Stopwatch
from hivesight_vision.tiles.detections import Detections
from hivesight_vision.tiles.gaps import FoundTiles
from hivesight_vision.tiles.taught import Example, Taught

if TYPE_CHECKING:
    from hivesight_rules.match.setup import Setup
    from hivesight_vision.video.tracker import Tracker


class Reader(Protocol):
    """The module `reader` in a game's folder."""

    def read_tabletop(self, photo: Photo, options: Options, taught: Taught, watch: Stopwatch) -> Tabletop[Any]: ...


@runtime_checkable
class TileReader(Reader, Protocol):
    """The reader of a game of loose tiles, which can also learn a set and read a tile that a user points at."""

    def inspect(self, found: FoundTiles, taught: Taught, watch: Stopwatch) -> tuple[Tabletop[Any], list[Checks]]:
        """The table, and the margins behind its labels, which `sure` is fitted on."""

    def examples(self, pyramid: Pyramid, tiles: Sequence[Any]) -> list[Example]: ...

    def read_tile(self, pyramid: Pyramid, place: Detections, taught: Taught) -> tuple[dict[str, object], list[Doubt]]:
        """A doubt's code is the name of the field that it is about."""


class Following(Protocol):
    """The module `tracker` in a game's folder."""

    def tracker(self, setup: "Setup", taught: Taught) -> "Tracker": ...


def _module(game: Game, name: str) -> Any:
    return import_module(f"{game.vision}.{name}")


def reader_of(game: Game) -> Reader:
    if game.printed_board and not READS_PRINT:
        raise BadRequestError(f"Photos of {game.title} are read only on a computer.", reason="needs-computer")
    return _module(game, "reader")


def tracker_of(game: Game, setup: "Setup", taught: Taught) -> "Tracker":
    following: Following = _module(game, "tracker")
    return following.tracker(setup, taught)


if TYPE_CHECKING:  # so that mypy holds each game's modules to the protocols
    from hivesight_vision.beerush import reader as beerush
    from hivesight_vision.beerush import tracker as live_beerush
    from hivesight_vision.hive import reader as hive
    from hivesight_vision.hive import tracker as live_hive
    from hivesight_vision.honeycombs import reader as honeycombs
    from hivesight_vision.honeycombs import tracker as live_honeycombs
    from hivesight_vision.radioactive_bees import reader as radioactive_bees
    from hivesight_vision.radioactive_bees import tracker as live_bees

    _TILE_READERS: list[TileReader] = [honeycombs, hive]
    _READERS: list[Reader] = [beerush, radioactive_bees]
    _FOLLOWING: list[Following] = [live_honeycombs, live_hive, live_beerush, live_bees]
