"""Remembers the photos of recent readings, so that a reading can be drawn, and shown in a notebook."""

import os
import weakref
from collections import OrderedDict
from typing import TYPE_CHECKING

from hivesight_rules.reading import Reading

if TYPE_CHECKING:
    from hivesight_vision.photo.decode import ImageSource

_MOST = 8  # so that a program which keeps thousands of readings does not keep their frames too
_recent: "OrderedDict[int, ImageSource]" = OrderedDict()


def remember(reading: Reading, image: "ImageSource | None") -> Reading:
    if image is not None:
        _recent[id(reading)] = image
        weakref.finalize(reading, _recent.pop, id(reading), None)
        if len(_recent) > _MOST:
            _recent.popitem(last=False)
    return reading


def photo_of(reading: Reading) -> "ImageSource | None":
    if (image := _recent.get(id(reading))) is not None:
        return image
    return reading.source if reading.source and os.path.isfile(reading.source) else None  # noqa: PTH113 (never raises)
