"""What one look at a table shows of each Hive piece."""

from dataclasses import dataclass, replace

import numpy as np

from hivesight_vision.arrays import Array
from hivesight_vision.chances import expit
from hivesight_vision.hive import pieces
from hivesight_vision.hive.reader import in_play
from hivesight_vision.hive.stacks import find_heights
from hivesight_vision.tiles import lattice
from hivesight_vision.tiles.camera import HIVE_PIECE, seen_together
from hivesight_vision.tiles.detections import Detections
from hivesight_vision.tiles.gaps import FoundTiles
from hivesight_vision.tiles.taught import Taught

_FAINTEST = 4  # nats against an insect showing, past which a look counts no less
_PLAIN = 0.5  # the detector's confidence, which a dark patch of table beside a reserve does not get


@dataclass(frozen=True)
class PieceFaces:
    found: FoundTiles
    tiles: Detections  # the survey's, with its suspects
    looks: Array  # (n, kinds) log chances
    embeddings: Array
    heights: Array
    legible: Array  # the chance that each one's insect shows

    @property
    def names(self) -> list[str]:
        kinds = pieces.kinds()
        return [kinds[kind] for kind in self.looks.argmax(1)]

    @property
    def stacked(self) -> Detections:
        """The tiles, each at the height that fits it best."""
        return replace(self.tiles, heights=np.eye(self.heights.max())[self.heights - 1])

    def hive(self) -> lattice.Group | None:
        """The group in play: reserves are kept by colour, so it has both. A suspect may be a hole, and is left out."""
        tiles, names = self.tiles[: len(self.found.tiles)], self.names
        groups = lattice.find_groups(len(tiles), lattice.find_contacts(tiles.grounded(), tiles.shapes))
        plain = tiles.peaks >= _PLAIN
        mixed = [group for group in groups if len({names[row][0] for row in group.rows if plain[row]}) == 2]
        return max(mixed, key=lambda group: in_play(group, names), default=None)


def read_faces(found: FoundTiles, taught: Taught) -> PieceFaces:
    tiles = seen_together(found.tiles + found.suspects, max(found.pyramid.size), HIVE_PIECE)[0]
    seen = pieces.look(found.pyramid, tiles)
    looks, embeddings, legible = seen.of_kinds(taught), seen.identities, expit(seen.legible.clip(-_FAINTEST))
    return PieceFaces(found, tiles, looks, embeddings, find_heights(tiles, pieces.climbing(looks))[0], legible)
