import numpy as np

from hivesight_rules.options import Tabletop
from hivesight_vision.photo.outline import CORNERS
from pebbles.rulebook import HOLLOWS, Hollow


def read_tabletop(photo, options, taught, watch):
    rgb, (width, height) = photo.pixels(max(photo.size)), photo.size
    centres = [((at + 1) * width // (HOLLOWS + 1), height // 2) for at in range(HOLLOWS)]
    row = tuple(
        Hollow(
            cell=(at, 0),
            center=(x, y),
            corners=tuple(map(tuple, (CORNERS * width / 14 + np.array([x, y])).tolist())),
            filled=bool(rgb[y, x].mean() < 100),
        )
        for at, (x, y) in enumerate(centres)
    )
    return Tabletop((row,))
