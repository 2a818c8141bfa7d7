"""Uploaded videos. Until one is followed to its end, its entries wait here, where nobody can correct them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from hivesight_api.store.database import Connection
from hivesight_api.store.paging import Page
from hivesight_rules.errors import NotFoundError
from hivesight_rules.match.entries import Json


@dataclass(frozen=True)
class Video:
    id: str
    created: str
    name: str
    setup: Json
    duration: float | None
    outcome: dict[str, Any] | None  # None until it has ended
    cursor: int


@dataclass(frozen=True)
class Step:
    """What one frame showed."""

    time: float
    entries: list[Json]
    misgivings: list[str]
    frame: bytes


def _video(row: Any) -> Video:
    return Video(row[0], row[1], row[2], json.loads(row[3]), row[4], row[5] and json.loads(row[5]), row[6])


def add(db: Connection, video_id: str, name: str, setup: Json, duration: float | None) -> Video:
    created = datetime.now(UTC).isoformat(timespec="seconds")
    db.execute(
        "INSERT INTO videos VALUES (?, ?, ?, ?, ?, NULL)", [video_id, created, name, json.dumps(setup), duration]
    )
    return get(db, video_id)


def get(db: Connection, video_id: str) -> Video:
    if row := db.execute("SELECT *, rowid FROM videos WHERE id = ?", [video_id]).fetchone():
        return _video(row)
    raise NotFoundError("There is no such video.")


def latest(db: Connection, page: Page) -> list[Video]:
    return [*map(_video, db.execute(f"SELECT *, rowid FROM videos WHERE {page.of('videos')}"))]


def pending(db: Connection) -> list[Video]:
    """Oldest first."""
    return [*map(_video, db.execute("SELECT *, rowid FROM videos WHERE outcome IS NULL ORDER BY rowid"))]


def name_game(db: Connection, video_id: str, setup: Json) -> None:
    db.execute("UPDATE videos SET setup = ? WHERE id = ?", [json.dumps(setup), video_id])


def add_step(db: Connection, video_id: str, number: int, step: Step) -> None:
    """`number` is that of its first entry."""
    get(db, video_id)
    values = video_id, number, step.time, json.dumps(step.entries), json.dumps(step.misgivings), step.frame
    db.execute("INSERT INTO video_steps VALUES (?, ?, ?, ?, ?, ?)", values)


def steps(db: Connection, video_id: str) -> Iterator[Step]:
    query = "SELECT time, entries, misgivings, frame FROM video_steps WHERE video = ? ORDER BY number"
    for time, entries, misgivings, frame in db.execute(query, [video_id]):
        yield Step(time, json.loads(entries), json.loads(misgivings), frame)


def end(db: Connection, video_id: str, outcome: dict[str, Any]) -> None:
    get(db, video_id)
    db.execute("DELETE FROM video_steps WHERE video = ?", [video_id])
    db.execute("UPDATE videos SET outcome = ? WHERE id = ?", [json.dumps(outcome), video_id])


def delete(db: Connection, video_id: str) -> None:
    get(db, video_id)
    db.execute("DELETE FROM videos WHERE id = ?", [video_id])
    db.deleted.add(video_id)
