"""The frames that a camera's entries were read from. They stay until they are deleted, or must make room."""

from hivesight_api.store.database import Connection
from hivesight_vision.arrays import Array
from hivesight_vision.photo import decode

_WIDTH = 960


def jpeg_of(bgr: Array) -> bytes:
    return decode.jpeg_of(bgr[..., ::-1], _WIDTH, 75)


def keep(db: Connection, match_id: str, numbers: range, jpeg: bytes, cap_mb: float) -> None:
    """One frame for those entries. Past the cap, the oldest frames go."""
    row = [match_id, numbers[0], numbers[-1], jpeg]
    db.execute("INSERT INTO frames (match_id, number, last, jpeg) VALUES (?, ?, ?, ?)", row)
    while db.execute("SELECT total FROM frame_bytes").fetchone()[0] > cap_mb * 2**20:
        db.execute("DELETE FROM frames WHERE rowid = (SELECT min(rowid) FROM frames)")


def of_entry(db: Connection, match_id: str, number: int) -> bytes | None:
    """The camera's frame, or the photo that the entry came from."""
    query = """SELECT jpeg FROM frames WHERE match_id = ?1 AND number <= ?2 AND last >= ?2
        UNION ALL SELECT jpeg FROM log JOIN photos ON reading_id = json_extract(entry, '$.reading')
        WHERE match_id = ?1 AND number = ?2"""
    return next((jpeg for (jpeg,) in db.execute(query, [match_id, number])), None)


def delete(db: Connection, match_id: str) -> None:
    db.execute("DELETE FROM frames WHERE match_id = ?", [match_id])
    db.deleted.add(f"{match_id}/frames")
