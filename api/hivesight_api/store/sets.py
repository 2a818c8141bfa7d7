"""Learned sets. They keep crops and not embeddings, so that they outlive any change of model."""

import threading
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import cv2

from hivesight_api.store.database import Connection, new_id
from hivesight_rules.errors import BadRequestError, NotFoundError
from hivesight_rules.reading import Reading
from hivesight_vision.lessons import lesson
from hivesight_vision.photo.crops import Pyramid
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.tiles.taught import KINDS, Example, Taught

LONGEST_NAME = 60
PER_LABEL = 60  # examples; the newest stay, so a set follows its owner's table and light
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
