"""Uploaded videos, and what has been followed of those that are not yet matches."""

STEPS = [
    """CREATE TABLE videos (
        id TEXT PRIMARY KEY, created TEXT NOT NULL, name TEXT NOT NULL, setup TEXT NOT NULL, duration REAL,
        outcome TEXT
    )""",
    """CREATE TABLE video_steps (
        video TEXT NOT NULL REFERENCES videos ON DELETE CASCADE, number INTEGER NOT NULL, time REAL NOT NULL,
        entries TEXT NOT NULL, misgivings TEXT NOT NULL, frame BLOB NOT NULL, PRIMARY KEY (video, number)
    )""",
]
