"""What the model sees in each cell: nothing, a bee or some other thing, a bee's rings, and where its top lies."""

from dataclasses import dataclass

import numpy as np

from hivesight_models.runtime import load
from hivesight_vision.arrays import Array
from hivesight_vision.chances import softmax
from hivesight_vision.radioactive_bees.faces import Faces

HOLDS = ("nothing", "bee", "thing")
RING_COUNTS = 8  # from none up
# Nats for a cell with no trace of print. To the model, the noise of a lifted shadow may be a faint bee.
_UNPRINTED = 2.5


@dataclass(frozen=True)
class Contents:
    holds: Array  # (n, 3) chances, as are the next two
    rings: Array  # (n, counts) were there a bee
    round: Array  # (n,) that its rings go round it, and do not lie beside it
    shifts: Array  # (n, 2) pitches from the middle of the view to that of the cell's top, which its height moves


def contents(faces: Faces) -> Contents:
    """Each cell is also shown half way round, and mirrored."""
    rgb = faces.rgb.astype(np.uint8)
    looks = [load("bees")(each) for each in (rgb, rgb[:, ::-1, ::-1], rgb[:, ::-1])]
    holds, rings, manners = (np.mean([look[name] for look in looks], axis=0) for name in ("holds", "rings", "round"))
    shifts = (looks[0]["shift"] - looks[1]["shift"] + looks[2]["shift"] * (1, -1)) / len(looks)
    holds[faces.print_shares == 0, HOLDS.index("nothing")] += _UNPRINTED
    return Contents(softmax(holds), softmax(rings), softmax(manners)[:, 1], shifts)
