"""Reads a photo of a hexagonal tile game, scores it and says what is illegal.

The names in `__all__` are the whole Python interface. Every submodule is internal and may change.
"""

import pkgutil

# Python run from within a clone finds this folder first, and it lacks the subpackages that installing gathers here.
__path__ = pkgutil.extend_path(__path__, __name__)

from hivesight.errors import (
    BadRequestError,
    HivesightError,
    NoBoardError,
    NotAnImageError,
    NotFoundError,
    StorageError,
    TooLargeError,
    WrongGameError,
)
from hivesight.pipeline import read
from hivesight.reading import (
    BeeRushBoard,
    BeeRushTile,
    Buried,
    Doubt,
    Explanation,
    HiveBoard,
    HiveMove,
    HiveTile,
    HoneycombsBoard,
    HoneycombsTile,
    RadioactiveBeesBoard,
    RadioactiveBeesTile,
    Reading,
    Score,
    Signature,
    Tile,
)
from hivesight.rules.radioactive_bees.surface import Award
from hivesight.rules.violation import Violation

__all__ = [
    "Award",
    "BadRequestError",
    "BeeRushBoard",
    "BeeRushTile",
    "Buried",
    "Doubt",
    "Explanation",
    "HiveBoard",
    "HiveMove",
    "HiveTile",
    "HivesightError",
    "HoneycombsBoard",
    "HoneycombsTile",
    "NoBoardError",
    "NotAnImageError",
    "NotFoundError",
    "RadioactiveBeesBoard",
    "RadioactiveBeesTile",
    "Reading",
    "Score",
    "Signature",
    "StorageError",
    "Tile",
    "TooLargeError",
    "Violation",
    "WrongGameError",
    "read",
]
