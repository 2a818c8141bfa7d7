"""Learned sets. They keep crops and not embeddings, so that they outlive any change of model."""

import math
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from hivesight.errors import BadRequestError, NotFoundError
from hivesight.games import GAMES
from hivesight.reading import Reading, Tile
from hivesight.store.database import Connection, new_id
from hivesight.vision.crops import Pyramid
from hivesight.vision.decode import open_photo
from hivesight.vision.taught import KINDS, Example, Taught

LONGEST_NAME = 60
# Examples of each label: from one photo, and in all. The newest stay, so a set follows its owner's table and light.
PER_PHOTO, PER_LABEL = 12, 60
_KEPT_READY = 8

Png = tuple[str, str, bytes]  # kind, label, crop
_ready: dict[str, Taught] = {}
_ready_lock = threading.Lock()


@dataclass(frozen=True)
class SetSummary:
    name: str
    examples: dict[str, int]  # by kind


def _folded(name: str) -> str:
    if not (0 < len(name.strip()) <= LONGEST_NAME and name.isprintable()) or "/" in name or not name.strip(" ."):
        raise BadRequestError(f"A set's name has 1 to {LONGEST_NAME} printable characters, and no slash.")
    return unicodedata.normalize("NFKC", name).strip().casefold()


def find(db: Connection, name: str) -> str:
    """The id of the set with that name, in any letter case."""
    if row := db.execute("SELECT id FROM sets WHERE folded = ?", [_folded(name)]).fetchone():
        return row[0]
    raise NotFoundError(f"There is no learned set named {name!r}.")


def ensure(db: Connection, name: str) -> str:
    db.execute("INSERT OR IGNORE INTO sets VALUES (?, ?, ?, ?)", [new_id(), name.strip(), _folded(name), new_id()])
    return find(db, name)


def summary(db: Connection, set_id: str) -> SetSummary:
    (name,) = db.execute("SELECT name FROM sets WHERE id = ?", [set_id]).fetchone()
    counts = db.execute("SELECT kind, count(*) FROM examples WHERE set_id = ? GROUP BY kind", [set_id])
    return SetSummary(name, dict.fromkeys(KINDS, 0) | dict(counts))


def summaries(db: Connection) -> list[SetSummary]:
    return [summary(db, set_id) for (set_id,) in db.execute("SELECT id FROM sets ORDER BY folded").fetchall()]


def delete(db: Connection, set_id: str) -> None:
    db.execute("DELETE FROM sets WHERE id = ?", [set_id])


def examples(db: Connection, set_id: str) -> list[Png]:
    return db.execute("SELECT kind, label, png FROM examples WHERE set_id = ? ORDER BY id", [set_id]).fetchall()


def put(db: Connection, set_id: str, origin: str, pngs: Iterable[Png]) -> None:
    """Replace the examples that came from `origin`, so that a photo taught twice counts once, as last corrected."""
    db.execute("DELETE FROM examples WHERE set_id = ? AND origin = ?", [set_id, origin])
    rows = ((set_id, origin, *png) for png in pngs)
    db.executemany("INSERT INTO examples (set_id, origin, kind, label, png) VALUES (?, ?, ?, ?, ?)", rows)
    ages = (
        "SELECT id, row_number() OVER (PARTITION BY kind, label ORDER BY id DESC) AS age FROM examples WHERE set_id = ?"
    )
    db.execute(f"DELETE FROM examples WHERE id IN (SELECT id FROM ({ages}) WHERE age > ?)", [set_id, PER_LABEL])
    db.execute("UPDATE sets SET revision = ? WHERE id = ?", [new_id(), set_id])


def _undoubted(reading: Reading) -> list[Tile]:
    doubts = [doubt.center for doubt in reading.doubts if doubt.center]
    return [
        tile
        for tile in reading.tiles
        if tile.corners and tile.center
        if all(math.dist(doubt, tile.center) > math.dist(tile.corners[0], tile.center) * 0.8 for doubt in doubts)
    ]


def lesson(pyramid: Pyramid, reading: Reading) -> list[Example]:
    """What a photo teaches. Tiles still in doubt teach nothing."""
    if GAMES[reading.game].printed_board:
        return []
    found: list[Example] = GAMES[reading.game].reader().examples(pyramid, _undoubted(reading))
    taken, chosen = Counter[tuple[str, str]](), []
    for index in np.random.default_rng(0).permutation(len(found)):  # from all over the table, for its range of light
        taken[label := found[index][:2]] += 1
        if taken[label] <= PER_PHOTO:
            chosen.append(found[index])
    return chosen


def teach(db: Connection, set_id: str, origin: str, pyramid: Pyramid, reading: Reading) -> None:
    pngs = [
        (kind, label, cv2.imencode(".png", crop[..., ::-1])[1].tobytes())
        for kind, label, crop in lesson(pyramid, reading)
    ]
    put(db, set_id, origin, pngs)


def _example(kind: str, label: str, png: bytes) -> Example:
    px = KINDS[kind].window.px
    return Example(kind, label, cv2.resize(open_photo(png).pixels(px), (px, px), interpolation=cv2.INTER_AREA))


def taught(db: Connection, set_id: str) -> Taught:
    (revision,) = db.execute("SELECT revision FROM sets WHERE id = ?", [set_id]).fetchone()
    with _ready_lock:
        if revision not in _ready:
            _ready[revision] = Taught([_example(*png) for png in examples(db, set_id)])
        if len(_ready) > _KEPT_READY:
            del _ready[next(iter(_ready))]
        return _ready[revision]
