"""Stored readings. Each keeps every corrected version, for undo, and its photo for as long as there is room."""

import json
import math
from dataclasses import dataclass

import numpy as np
from pydantic import TypeAdapter

from hivesight_api.matches import store as matches
from hivesight_api.sets import store as sets
from hivesight_api.store.database import Connection, new_id
from hivesight_api.store.paging import Page
from hivesight_rules.claims import UNSAID, Claim, all_claims, vouched_for
from hivesight_rules.codec import judge_again
from hivesight_rules.corrections import Correction, confirmed, with_hidden_places
from hivesight_rules.errors import BadRequestError, NotFoundError
from hivesight_rules.reading import Reading
from hivesight_vision.lessons import lesson
from hivesight_vision.photo.crops import KEPT_SYMBOL, Pyramid
from hivesight_vision.photo.decode import Photo, jpeg_of, open_photo
from hivesight_vision.photo.outline import radii
from hivesight_vision.tiles.taught import outlines

_KEPT_SIDE = (1500, 4000)  # the least and the most, where the photo has that many pixels
_LINKS_SHARE = 0.05  # of the cap, past which the photos that a link sends make room among their own
_CLAIMS = TypeAdapter(frozenset[Claim])


@dataclass(frozen=True)
class Stored:
    id: str
    created: str
    cursor: int
    number: int  # of its newest version: 0 until corrected
    confirmed: bool
    set: str | None
    has_photo: bool
    revision: str  # names that version. Unlike its number, it does not recur after an undo
    document: str  # the reading's JSON

    @property
    def can_undo(self) -> bool:
        return self.number > 0

    @property
    def reading(self) -> Reading:
        return judge_again(json.loads(self.document))


def bare_jpeg(photo: Photo, reading: Reading) -> bytes:
    """The photo's pixels alone, with no place, time or camera, and just sharp enough to learn from."""
    detail = KEPT_SYMBOL.px / KEPT_SYMBOL.span / np.median(radii(outlines(reading.tiles)[1]))
    side = int(np.clip(max(photo.size) * detail * 0.75, *_KEPT_SIDE))
    rgb = photo.pixels(side)
    return jpeg_of(rgb, side if side < 0.7 * max(rgb.shape[:2]) else math.inf)


def shrunk(jpeg: bytes, side: int) -> bytes:
    return jpeg_of(open_photo(jpeg).pixels(side), side)


def _add_version(
    db: Connection,
    id: str,
    number: int,
    reading: Reading,
    confirms: bool = False,
    claims: frozenset[Claim] = frozenset(),
) -> None:
    row = [id, number, new_id(), reading.to_json(), confirms, _CLAIMS.dump_json(claims).decode()]
    db.execute(
        "INSERT INTO versions (reading_id, number, revision, reading, confirms, claims) VALUES (?,?,?,?,?,?)", row
    )


def _make_room(db: Connection, newest: str, cap: float, confined: str | None) -> None:
    """Only photos go: the unconfirmed and the oldest first, and the new one last."""
    own = "reading_id IN (SELECT reading_id FROM match_readings WHERE match_id = :match)"
    names, order = {"new": newest, "match": confined}, "id = :new, confirmed, readings.rowid"
    while db.execute("SELECT total(bytes) FROM photos").fetchone()[0] > cap:
        is_over = db.execute(f"SELECT total(bytes) FROM photos WHERE {own}", names).fetchone()[0] > cap * _LINKS_SHARE
        ranked = f"SELECT id FROM readings JOIN photos ON id = reading_id WHERE {own if is_over else 1}"
        db.execute(f"DELETE FROM photos WHERE reading_id = ({ranked} ORDER BY {order} LIMIT 1)", names)


def add(
    db: Connection,
    reading: Reading,
    jpeg: bytes,
    set_id: str | None,
    cap_mb: float = math.inf,
    match: str | None = None,
    by_owner: bool = True,
) -> Stored:
    """A photo that comes through a link or a table's code can push only a little out of the cap beside its match's."""
    reading_id = new_id()
    db.execute("INSERT INTO readings (id, set_id) VALUES (?, ?)", [reading_id, set_id])
    _add_version(db, reading_id, 0, reading)
    db.execute("INSERT INTO photos VALUES (?, ?, ?)", [reading_id, len(jpeg), jpeg])
    if match is not None:
        matches.attach(db, matches.get(db, match).id, reading_id)
    _make_room(db, reading_id, cap_mb * 2**20, None if by_owner else match)
    return get(db, reading_id)


def get(db: Connection, reading_id: str) -> Stored:
    query = """SELECT readings.id, created, readings.rowid, number, confirmed, sets.name, photos.rowid IS NOT NULL,
        versions.revision, reading
        FROM readings JOIN versions ON versions.reading_id = readings.id LEFT JOIN sets ON sets.id = set_id
        LEFT JOIN photos ON photos.reading_id = readings.id WHERE readings.id = ? ORDER BY number DESC LIMIT 1"""
    if not (row := db.execute(query, [reading_id]).fetchone()):
        raise NotFoundError("There is no such reading.")
    return Stored(row[0], row[1], row[2], row[3], bool(row[4]), row[5], bool(row[6]), *row[7:])


def newest(db: Connection, page: Page, game: str | None = None) -> list[Stored]:
    its_game = "(SELECT json_extract(reading, '$.game') FROM versions WHERE reading_id = id AND number = 0)"
    query = f"SELECT id FROM readings WHERE (:game IS NULL OR {its_game} = :game) AND {page.of('readings')}"
    rows = db.execute(query, {"game": game}).fetchall()
    return [get(db, reading_id) for (reading_id,) in rows]


def jpeg(db: Connection, stored: Stored) -> bytes:
    if not stored.has_photo:
        raise NotFoundError("This reading's photo was dropped to stay under the disk cap.")
    return db.execute("SELECT jpeg FROM photos WHERE reading_id = ?", [stored.id]).fetchone()[0]


def photo(db: Connection, stored: Stored) -> Photo:
    """The stored pixels, standing in for the full-size photo that the reading's pixels refer to."""
    width, height = json.loads(stored.document)["size"]
    return Photo((width, height), open_photo(jpeg(db, stored)).pixels)


def pyramid(db: Connection, stored: Stored) -> Pyramid:
    kept = photo(db, stored)
    return Pyramid(kept.pixels(max(kept.size)), kept.size)


def _claims(db: Connection, stored: Stored) -> frozenset[Claim]:
    if stored.confirmed:
        return all_claims(stored.reading.tiles)
    return _CLAIMS.validate_json(_version(db, stored, "claims", stored.number))


def _version(db: Connection, stored: Stored, column: str, number: int) -> str:
    query = f"SELECT {column} FROM versions WHERE reading_id = ? AND number = ?"
    return db.execute(query, [stored.id, number]).fetchone()[0]


def _teach(db: Connection, stored: Stored) -> None:
    """Bring up to date what the reading has taught. Without its photo, it can only take a lesson back."""
    if not stored.confirmed:
        sets.forget_origin(db, stored.id)
    if stored.set and stored.has_photo and (claims := _claims(db, stored)):
        first = judge_again(json.loads(_version(db, stored, "reading", 0)))
        vouched = vouched_for(with_hidden_places(stored.reading, first), claims)
        examples = lesson(pyramid(db, stored), vouched) if vouched.tiles else []
        sets.teach(db, sets.find(db, stored.set), stored.id, (each for each in examples if each.label != UNSAID))


def _changed(db: Connection, before: Stored, relearn: bool) -> Stored:
    """After a version has come or gone. The matches that the reading is in follow it."""
    latest = "SELECT confirms FROM versions WHERE reading_id = :id ORDER BY number DESC LIMIT 1"
    db.execute(f"UPDATE readings SET confirmed = ({latest}) WHERE id = :id", {"id": before.id})
    stored = get(db, before.id)
    if relearn:
        _teach(db, stored)
    matches.follow(db, stored.id, stored.reading)
    return stored


def correct(db: Connection, stored: Stored, correction: Correction, teaches: bool = True) -> Stored:
    """Other options leave a reading confirmed, and teach nothing."""
    confirms = stored.confirmed and not correction.changes_table
    claims = frozenset() if confirms else _claims(db, stored).union(correction.claims if teaches else ())
    _add_version(db, stored.id, stored.number + 1, correction.reading, confirms, claims)
    return _changed(db, stored, relearn=teaches and correction.changes_table)


def confirm(db: Connection, stored: Stored, set_id: str | None, teaches: bool = True) -> Stored:
    db.execute("UPDATE readings SET set_id = coalesce(?, set_id) WHERE id = ?", [set_id, stored.id])
    if not stored.confirmed:
        _add_version(db, stored.id, stored.number + 1, confirmed(stored.reading), confirms=True)
    return _changed(db, stored, relearn=teaches)


def undo(db: Connection, stored: Stored, teaches: bool = True) -> Stored:
    if not stored.number:
        raise BadRequestError("There is nothing to undo.", reason="nothing-to-undo")
    last_two = "SELECT confirms FROM versions WHERE reading_id = ? ORDER BY number DESC LIMIT 2"
    only_options = all(confirms for (confirms,) in db.execute(last_two, [stored.id]))
    db.execute("DELETE FROM versions WHERE reading_id = ? AND number = ?", [stored.id, stored.number])
    return _changed(db, stored, relearn=teaches and not only_options)


def delete(db: Connection, stored: Stored, forget: bool = False) -> None:
    """Its points in matches stay. So does what a confirmed reading taught, unless the user says to `forget` it."""
    if forget or not stored.confirmed:
        sets.forget_origin(db, stored.id)
    db.execute("DELETE FROM readings WHERE id = ?", [stored.id])
    db.deleted.add(stored.id)
