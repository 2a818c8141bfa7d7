"""Live games and both kinds of score sheet become matches."""

import json
import sqlite3
from typing import Any

from hivesight_api.store.migrations import Step


def _entry(mode: str | None, number: int, reading: str | None, old: Any) -> dict[str, Any]:
    if mode is None:  # Radioactive Bees
        return {"kind": "tile", **dict(zip(("shape", "rings", "cell", "turn"), old, strict=True)), "by": "hand"}
    kind = "score" if mode != "big" else "position" if old["side"] is None else "turn"
    source = {"by": "photo", "reading": reading} if reading or old["at"] else {"by": "hand"}
    return {"kind": kind, "player": old.pop("side"), "line": number, **old, **source}


def _move_sheets(db: sqlite3.Connection) -> None:
    for sheet, created, text in db.execute("SELECT id, created, setup FROM sheets ORDER BY rowid").fetchall():
        old = json.loads(text)
        if "game" in old:
            setup = {"version": 1, "game": old["game"], "names": old["players"], "edition": old["edition"]}
        else:
            setup = {"version": 1, "game": "honeycombs", "rounds": 3, **old}
        row = [sheet, created, json.dumps(setup)]
        db.execute("INSERT INTO matches (id, created, setup, live, closed) VALUES (?, ?, ?, 0, 1)", row)
        lines = db.execute("SELECT number, reading_id, entry FROM entries WHERE sheet_id = ? ORDER BY number", [sheet])
        for place, (number, reading, entry) in enumerate(lines.fetchall()):
            row = [sheet, place, json.dumps(_entry(old.get("mode"), number, reading, json.loads(entry)))]
            db.execute("INSERT INTO log (match_id, number, entry) VALUES (?, ?, ?)", row)
            if reading:
                db.execute("INSERT OR IGNORE INTO match_readings VALUES (?, ?)", [sheet, reading])


STEPS: list[Step] = [
    "ALTER TABLE games RENAME TO matches",
    "ALTER TABLE matches ADD COLUMN live INTEGER NOT NULL DEFAULT 1",
    "ALTER TABLE matches ADD COLUMN secret TEXT",
    "ALTER TABLE log RENAME COLUMN game_id TO match_id",
    "ALTER TABLE log ADD COLUMN at TEXT",
    "ALTER TABLE frames RENAME COLUMN game_id TO match_id",
    "ALTER TABLE frames ADD COLUMN last INTEGER",  # a frame shows the entries from `number` to this
    """UPDATE frames SET last = (
            SELECT coalesce(max(later.number), frames.number) FROM log first JOIN log later USING (match_id)
            WHERE match_id = frames.match_id AND first.number = frames.number
            AND json_extract(later.entry, '$.time') = json_extract(first.entry, '$.time'))""",
    "CREATE TABLE frame_bytes (total INTEGER NOT NULL)",  # kept up, so that a move's cost does not grow with the rest
    "INSERT INTO frame_bytes SELECT coalesce(sum(length(jpeg)), 0) FROM frames",
    """CREATE TRIGGER frame_added AFTER INSERT ON frames
            BEGIN UPDATE frame_bytes SET total = total + length(new.jpeg); END""",
    """CREATE TRIGGER frame_gone AFTER DELETE ON frames
            BEGIN UPDATE frame_bytes SET total = total - length(old.jpeg); END""",
    """CREATE TABLE match_readings (
            match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
            reading_id TEXT NOT NULL REFERENCES readings ON DELETE CASCADE, PRIMARY KEY (match_id, reading_id))""",
    "CREATE INDEX matches_by_reading ON match_readings (reading_id)",
    """CREATE TABLE seats (
            match_id TEXT NOT NULL REFERENCES matches ON DELETE CASCADE, player INTEGER NOT NULL,
            digest TEXT NOT NULL, PRIMARY KEY (match_id, player))""",
    _move_sheets,
    "DROP TABLE entries",
    "DROP TABLE sheets",
]
