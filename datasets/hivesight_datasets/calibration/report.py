"""How often the reader is right, and how often `sure` is, for each kind of photo."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from hivesight_datasets.calibration.trials import Trial
from hivesight_datasets.grading import Json

_ROWS: dict[str, Callable[[Json], bool]] = {
    "Hive, boxed shapes": lambda truth: truth["make"] == "boxed" and not truth["spoiled"],
    "Hive, other makes": lambda truth: truth["make"] == "hive" and not truth["spoiled"],
    "Honeycombs tables": lambda truth: truth["game"] == "honeycombs" and not truth["spoiled"],
    "dim or shadowed": lambda truth: truth["fault"] in ("dark", "shadow") and truth["make"] != "hive",
    "glare or shake": lambda truth: truth["fault"] in ("glare", "blurred"),
    "covered, cut, faint": lambda truth: truth["spoiled"] and not truth["fault"],
    "all": lambda _: True,
}


def report(photos: Sequence[Trial]) -> Iterator[str]:
    yield f"{'':20}{'photos':>8}{'exact':>8}{'sure':>8}{'wrong while sure':>18}{'powers':>8}{'cause named':>13}"
    for name, belongs in _ROWS.items():
        if own := [photo for photo in photos if belongs(photo.truth)]:
            exact, sure = np.array([[photo.exact, not photo.doubts] for photo in own]).T
            right, powers = np.sum([photo.powers for photo in own], axis=0)
            named = [photo.truth["fault"] in photo.doubts for photo in own if photo.truth["fault"] and not photo.exact]
            counts = f"{name:20}{len(own):8}{exact.mean():8.3f}{sure.mean():8.3f}{(sure & ~exact).sum():18}"
            yield counts + (f"{right / powers:8.3f}" if powers else " " * 8) + f"{f'{sum(named)} of {len(named)}':>13}"
