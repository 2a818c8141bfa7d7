"""The clocks of games and rounds. They are on disk, and nobody is charged for the time that the server was down."""

import threading
import time
from collections.abc import Callable, Collection
from dataclasses import replace

from pydantic import TypeAdapter

from hivesight_api.hall.shapes import ClockView
from hivesight_api.store.database import Connection, Database
from hivesight_rules.tournaments.clock import Clock

BEAT_S = 3  # how often the disk is told that the server runs, and so the most that a crash gives back to a player
_CODEC = TypeAdapter(Clock)


def clock_view(clock: Clock) -> ClockView:
    left = [round(seconds, 2) for seconds in clock.left]
    return {
        "left": left,
        "increment": clock.increment,
        "turn": clock.turn,
        "since": clock.since,
        "paused": clock.paused,
    }


def _write(db: Connection, clock_id: str, clock: Clock, now: float) -> None:
    """It is stored as it would stand if the server stopped now."""
    db.execute(
        "INSERT OR REPLACE INTO clocks VALUES (?, ?)", [clock_id, _CODEC.dump_json(clock.corrected(now)).decode()]
    )


class Clocks:
    """A game's clock has its match's id. One that was never touched is not here, and stands at its full time."""

    def __init__(self, database: Database, changed: Callable[[str, ClockView | None], None]) -> None:
        self._database, self._changed, self._lock = database, changed, threading.Lock()
        self._clocks: dict[str, Clock] = {}
        with database.reading() as db:
            for clock_id, text in db.execute("SELECT id, clock FROM clocks").fetchall():
                clock = _CODEC.validate_json(text)
                self._show(clock_id, clock if clock.since is None else replace(clock, since=time.time()))

    def _show(self, clock_id: str, clock: Clock) -> None:
        self._clocks[clock_id] = clock
        self._changed(clock_id, clock_view(clock))

    def get(self, clock_id: str) -> Clock | None:
        return self._clocks.get(clock_id)

    def change(self, clock_id: str, full: Clock | None, act: Callable[[Clock, float], Clock]) -> Clock | None:
        """`act` gets the clock, or `full` if it was never touched, and the time. With neither, nothing happens."""
        with self._lock:
            if (old := self._clocks.get(clock_id, full)) is None:
                return None
            if (new := act(old, now := time.time())) != old:
                with self._database.writing() as db:
                    _write(db, clock_id, new, now)
                self._show(clock_id, new)
            return new

    def beat(self) -> None:
        with self._lock:
            if running := {key: clock for key, clock in self._clocks.items() if clock.since is not None}:
                with self._database.writing() as db:
                    for clock_id, clock in running.items():
                        _write(db, clock_id, clock, time.time())

    def keep_only(self, wanted: Collection[str]) -> None:
        with self._lock:
            if gone := [clock_id for clock_id in self._clocks if clock_id not in wanted]:
                with self._database.writing() as db:
                    db.executemany("DELETE FROM clocks WHERE id = ?", [[clock_id] for clock_id in gone])
            for clock_id in gone:
                del self._clocks[clock_id]
                self._changed(clock_id, None)
