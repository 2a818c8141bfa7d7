"""A camera's entries on their way to the disk, where they may have to wait."""

import json
from dataclasses import dataclass

import cv2

from hivesight_api.store import frames, matches
from hivesight_api.store.database import Connection
from hivesight_rules.match.match import Match
from hivesight_rules.match.state import Entry
from hivesight_vision.arrays import Array

_FRAME_WIDTH = 960
_REFERENCES = ("move", "before", "with", "entry")  # the fields in which an entry names another by its number


def jpeg_of(pixels: Array) -> bytes:
    scale = min(_FRAME_WIDTH / max(pixels.shape), 1)
    small = cv2.resize(pixels, None, fx=scale, fy=scale) if min(pixels.shape[:2]) > 8 else pixels
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes()


@dataclass(frozen=True)
class Batch:
    """What one frame showed."""

    entries: list[Entry]  # as they will be read back
    jpeg: bytes | None

    @classmethod
    def of(cls, entries: list[Entry], picture: Array | None) -> "Batch":
        return cls(json.loads(json.dumps(entries)), None if picture is None else jpeg_of(picture))


def _moved_on(entry: Entry, first: int, places: int) -> Entry:
    """The entry as it must read once those from number `first` on have moved that many places."""
    named = (name for name in _REFERENCES if isinstance(entry.get(name), int) and entry[name] >= first)
    return entry | {name: entry[name] + places for name in named}


def _unnumbered(entry: Entry) -> Entry:
    return {name: value for name, value in entry.items() if name not in _REFERENCES}


def store(db: Connection, stored: matches.Stored, known: list[Entry], batches: list[Batch], cap_mb: float) -> Match:
    """Append batches that were made after the entries `known`, behind whatever others have written since."""
    news = matches.log(db, stored.id, len(known))
    match, places = Match(stored.agreed, known + news), len(news)
    for batch in batches:
        # A write can fail after its commit, and then the batch is there already.
        if _unnumbered(batch.entries[0]) in map(_unnumbered, news):
            places -= len(batch.entries)
            continue
        first = match.version
        match = matches.append(db, stored.id, match, [_moved_on(each, len(known), places) for each in batch.entries])
        if batch.jpeg:
            frames.keep(db, stored.id, range(first, match.version), batch.jpeg, cap_mb)
    return match
