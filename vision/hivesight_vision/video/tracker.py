"""A tracker compares each look with a game's state, and says what happened as entries for its log."""

from dataclasses import dataclass, field
from typing import Protocol

from hivesight_rules.match.state import Entry, State
from hivesight_vision.arrays import Array
from hivesight_vision.video.gate import Look


@dataclass(frozen=True)
class Sight:
    entries: list[Entry] = field(default_factory=list)
    groups: list[Array] = field(default_factory=list)  # the pixels of each board's tiles, if it was found
    radius: float = 0
    unsure: bool = False  # another look may settle it
    trouble: str | None = None  # a key of `TROUBLES`
    bare: bool = False  # no board is on the table, as between games


TROUBLES = {
    "lost": "The game is not in view, or no longer looks as it did. Check the camera and the light.",
    "missing": "A tile has left the board.",
    "muddle": "More has changed on the table than can be followed. Put it back, or start the game anew.",
}


class Tracker(Protocol):
    def see(self, look: Look, state: State, log: list[Entry]) -> Sight: ...
