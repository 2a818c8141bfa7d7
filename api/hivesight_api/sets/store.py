"""Learned sets. They keep crops and not embeddings, so that they outlive any change of model."""

import hashlib
import itertools
import threading
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from hivesight_api.store.database import Connection, new_id
from hivesight_platform import encode, in_parallel, resized
from hivesight_rules.errors import BadRequestError, ConflictError, NotFoundError
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.tiles.taught import KINDS, Example, Taught

LONGEST_NAME = 60
PER_LABEL = 60  # examples; the newest stay, so a set follows its owner's table and light
_KEPT_READY = 8
_BREAKS_A_NAME = ("Cc", "Cs", "Zl", "Zp")  # Unicode's categories: controls, halves of a character, ends of lines
_UNSEEN = ("Cf", "Zs")  # joiners and spaces, which many a language and emoji need within a name
# A crop that was taught twice, as when one photo is read again, counts once, by its latest label.
_AGES = """SELECT *, row_number() OVER (PARTITION BY kind, label ORDER BY id DESC) AS age
    FROM (SELECT max(id) AS id, kind, label, origin FROM examples WHERE set_id = :set GROUP BY kind, png)"""
_KNOWN = f"examples WHERE id IN (SELECT id FROM ({_AGES}) WHERE age <= {PER_LABEL})"
_ADD = "INSERT INTO examples (set_id, origin, kind, label, png) VALUES (?, ?, ?, ?, ?)"

Png = tuple[str, str, bytes]  # kind, label, crop
_ready: dict[str, Taught] = {}
_ready_lock = threading.Lock()


@dataclass(frozen=True)
class SetSummary:
    name: str
    examples: dict[str, int]  # by kind


@dataclass(frozen=True)
class KnownExample:
    id: int
    kind: str
    label: str
    origin: str  # the id of the reading that taught it, or "import"


def _folded(name: str) -> str:
    broken = "/" in name or any(unicodedata.category(char) in _BREAKS_A_NAME for char in name)
    blank = all(char == "." or unicodedata.category(char) in _UNSEEN for char in name)
    if broken or blank or len(name.strip()) > LONGEST_NAME:
        message = f"A set's name has 1 to {LONGEST_NAME} printable characters, and no slash."
        raise BadRequestError(message, reason="set-name")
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
    counts = db.execute(f"SELECT kind, count(*) FROM {_KNOWN} GROUP BY kind", {"set": set_id})
    return SetSummary(name, dict.fromkeys(KINDS, 0) | dict(counts))


def summaries(db: Connection) -> list[SetSummary]:
    return [summary(db, set_id) for (set_id,) in db.execute("SELECT id FROM sets ORDER BY folded").fetchall()]


def name_taken(db: Connection, name: str, message: str) -> ConflictError:
    """A refusal that offers a name which is free."""
    taken = {folded for (folded,) in db.execute("SELECT folded FROM sets")}
    numbered = (f"{name.strip()[: LONGEST_NAME - len(str(number)) - 1]} {number}" for number in itertools.count(2))
    free = next(each for each in numbered if _folded(each) not in taken)
    return ConflictError(f"{message} {free!r} is free.", reason="name-taken", values={"name": free})


def rename(db: Connection, set_id: str, name: str) -> None:
    if db.execute("SELECT 1 FROM sets WHERE folded = ? AND id != ?", [_folded(name), set_id]).fetchone():
        raise name_taken(db, name, "Another set has that name.")
    db.execute("UPDATE sets SET name = ?, folded = ? WHERE id = ?", [name.strip(), _folded(name), set_id])


def in_use(db: Connection) -> str | None:
    """The set that the page reads with on every phone: the one last chosen, or else the one that knows most."""
    query = """SELECT id FROM sets ORDER BY id IS (SELECT value FROM settings WHERE name = 'set') DESC,
        (SELECT count(*) FROM examples WHERE set_id = sets.id) DESC, rowid"""
    return next((set_id for (set_id,) in db.execute(query)), None)


def use(db: Connection, set_id: str) -> None:
    db.execute("INSERT OR REPLACE INTO settings (name, value) VALUES ('set', ?)", [set_id])


def delete(db: Connection, set_id: str) -> None:
    db.deleted.add(summary(db, set_id).name)
    db.execute("DELETE FROM sets WHERE id = ?", [set_id])


def examples(db: Connection, set_id: str) -> list[Png]:
    return db.execute(f"SELECT kind, label, png FROM {_KNOWN} ORDER BY id", {"set": set_id}).fetchall()


def known(db: Connection, set_id: str) -> list[KnownExample]:
    rows = db.execute(f"SELECT id, kind, label, origin FROM {_KNOWN} ORDER BY id DESC", {"set": set_id})
    return [KnownExample(*row) for row in rows]


def png_of(db: Connection, set_id: str, example: int) -> bytes:
    if row := db.execute("SELECT png FROM examples WHERE set_id = ? AND id = ?", [set_id, example]).fetchone():
        return row[0]
    raise NotFoundError("The set has no such example.")


def taught_by(db: Connection, origin: str) -> int:
    """How many examples a reading has given to sets."""
    return db.execute("SELECT count(*) FROM examples WHERE origin = ?", [origin]).fetchone()[0]


def _revise(db: Connection, set_id: str) -> None:
    db.execute("UPDATE sets SET revision = ? WHERE id = ?", [new_id(), set_id])


def _drop_oldest(db: Connection, set_id: str) -> None:
    db.execute(f"DELETE FROM examples WHERE id IN (SELECT id FROM ({_AGES}) WHERE age > {PER_LABEL})", {"set": set_id})


def put(db: Connection, set_id: str, origin: str, pngs: Iterable[Png]) -> None:
    """Replace the examples that came from `origin`, so that a photo taught twice counts once, as last corrected.

    The old examples that these push out are dropped only by the next lesson, so that undoing this one restores them.
    """
    db.execute("DELETE FROM examples WHERE set_id = ? AND origin = ?", [set_id, origin])
    _drop_oldest(db, set_id)
    db.executemany(_ADD, ((set_id, origin, *png) for png in pngs))
    _revise(db, set_id)


def _digest(png: Png) -> bytes:
    return hashlib.sha256(f"{png[0]} {png[1]} ".encode() + png[2]).digest()


def _unlearned(db: Connection, set_id: str) -> set[bytes]:
    return {digest for (digest,) in db.execute("SELECT digest FROM unlearned WHERE set_id = ?", [set_id])}


def add_missing(db: Connection, set_id: str, examples: Iterable[tuple[str, str, str, bytes]]) -> bool:
    """Whether it lacked any of these origins' crops. Its own labels stand, and what was taken out stays out."""
    own, out = {*db.execute("SELECT kind, png FROM examples WHERE set_id = ?", [set_id])}, _unlearned(db, set_id)
    new = [(set_id, *row) for row in examples if (row[1], row[3]) not in own and _digest(row[1:]) not in out]
    db.executemany(_ADD, new)
    _revise(db, set_id)
    return bool(new)


def teach(db: Connection, set_id: str, origin: str, lesson: Iterable[Example]) -> None:
    """What the user has taken out of the set stays out."""
    unlearned = _unlearned(db, set_id)
    pngs = in_parallel(lambda each: (each.kind, each.label, encode(each.crop)), list(lesson))
    put(db, set_id, origin, (png for png in pngs if _digest(png) not in unlearned))


def forget(db: Connection, set_id: str, ids: Iterable[int]) -> None:
    _drop_oldest(db, set_id)  # or they would come back in place of these
    crop = "SELECT png FROM examples WHERE set_id = ?1 AND id = ?2"
    for example in ids:
        gone = db.execute(
            f"DELETE FROM examples WHERE set_id = ?1 AND png = ({crop}) RETURNING kind, label, png", [set_id, example]
        )
        db.executemany("INSERT OR IGNORE INTO unlearned VALUES (?, ?)", [(set_id, _digest(png)) for png in gone])
    _revise(db, set_id)


def forget_origin(db: Connection, origin: str) -> None:
    """Take back what a reading has taught any set."""
    for (set_id,) in set(db.execute("DELETE FROM examples WHERE origin = ? RETURNING set_id", [origin])):
        _revise(db, set_id)


def _example(stored: Png) -> Example:
    kind, label, png = stored
    px = KINDS[kind].window.px
    return Example(kind, label, resized(open_photo(png).pixels(px), px, px))


def taught(db: Connection, set_id: str) -> Taught:
    (revision,) = db.execute("SELECT revision FROM sets WHERE id = ?", [set_id]).fetchone()
    with _ready_lock:
        if revision not in _ready:
            _ready[revision] = Taught(in_parallel(_example, examples(db, set_id)))
        if len(_ready) > _KEPT_READY:
            del _ready[next(iter(_ready))]
        return _ready[revision]


def named(db: Connection, name: str | None) -> Taught | None:
    return None if name is None else taught(db, find(db, name))
