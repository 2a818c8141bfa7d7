"""One table of a server: a thread that follows its source, and the game that is being played there."""

import hashlib
import logging
import threading
from collections.abc import Callable

import cv2

from hivesight_api.hall import views
from hivesight_api.hall.config import TableConfig
from hivesight_api.store import frames, matches, seating, sets, tournaments
from hivesight_api.store.database import Database
from hivesight_api.store.matches import Json
from hivesight_rules.errors import NotFoundError, StorageError
from hivesight_rules.match.match import Match
from hivesight_rules.match.state import Entry
from hivesight_vision.arrays import Array
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import Frame, Outage, VideoFile

_FRAME_WIDTH = 960
_FAULT = "This table hit a fault, which the server's terminal shows. It goes on from its last move."


def jpeg_of(pixels: Array) -> bytes:
    scale = min(_FRAME_WIDTH / max(pixels.shape), 1)
    small = cv2.resize(pixels, None, fx=scale, fy=scale) if min(pixels.shape[:2]) > 8 else pixels
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes()


class LiveTable:
    """Whatever `view` shows is on disk. `lock` guards the game against the referee and the camera at once."""

    def __init__(self, config: TableConfig, database: Database, changed: Callable[[], None], cap_mb: float) -> None:
        self.config, self._database, self._changed, self._cap_mb = config, database, changed, cap_mb
        self.id = hashlib.sha256(config.name.encode(errors="replace")).hexdigest()[:8]
        self.lock = threading.RLock()
        self.picture: Array | None = None
        self.view: Json = {}
        self._stop, self._thread = threading.Event(), threading.Thread(target=self._run, daemon=True)
        self._status, self._problem = "dead", ""
        self._asked_at = -1  # the second at which an idle table last asked for a paired game
        self.load()
        if isinstance(config.source, VideoFile):
            config.source.start = max((entry.get("time", 0) for entry in self.follower.log), default=0)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()

    def join(self) -> None:
        if self._thread.is_alive():
            self._thread.join(3)

    def load(self) -> None:
        """Take up the table's open game, or else the next that waits for a table, or else a friendly one."""
        name, rules = self.config.name, self.config.rules
        with self.lock:
            with self._database.writing() as db:
                game = seating.open_on(db, name)
                if game and not game.tournament and matches.load(db, game).untouched:
                    matches.delete(db, game)
                    game = None
                self.game = game or seating.seat(db, seating.waiting(db) or matches.create(db, rules, live=True), name)
                try:
                    taught = sets.taught(db, sets.find(db, rules["set"])) if rules.get("set") else None
                except NotFoundError:
                    if not self.view:  # at start-up it is a slip of the pen; later, the set was deleted
                        raise
                    taught = None
                self.follower = Follower(self.game.agreed, matches.log(db, self.game.id), taught)
            self._show()

    def record(self, entries: list[Entry], picture: Array | None = None) -> None:
        with self.lock:
            with self._database.writing() as db:
                log = self.follower.log + matches.log(db, self.game.id, len(self.follower.log))
                match = matches.append(db, self.game.id, Match(self.game.agreed, log), entries)
                if picture is not None:
                    frames.keep(db, self.game.id, range(len(log), match.version), jpeg_of(picture), self._cap_mb)
            if news := match.log[len(self.follower.log) :]:  # unless `catch_up` has been told already
                self.follower.record(news, match.state)
                self._show()

    def catch_up(self) -> None:
        """Take in what others have written to the table's match."""
        with self.lock:
            with self._database.reading() as db:
                gone = not matches.where(db, "id = ?", self.game.id)
                news = matches.log(db, self.game.id, len(self.follower.log))
            if gone:
                self.load()
            elif news:
                self.follower.record(news)
                self._show()

    def advance(self) -> None:
        """Close the game and take the next. When that ends a round, the next round is paired."""
        with self.lock:
            with self._database.writing() as db:
                seating.close(db, self.game)
                tournament = self.game.tournament and tournaments.get(db, self.game.tournament)
                if tournament and tournament.round_is_over and tournament.round < tournament.setup["rounds"]:
                    tournaments.pair_round(db, tournament)
            self.load()

    def _show(self) -> None:
        trouble = self.follower.alert
        self.view = {
            "id": self.id,
            "name": self.config.name,
            "source": self.config.source.label,
            "status": self._status,
            "trouble": self._problem or (trouble.message if trouble else None),
            "game": views.game_view(self.game, self.follower.state, self.follower.log),
        }
        self._changed()

    def _take(self, frame: Frame) -> None:
        follower, self.picture = self.follower, frame.pixels
        looks = follower.looks
        if entries := follower.feed(frame.time, frame.pixels, frame.last, frame.smeared):
            self.record(entries, frame.pixels if any(entry["kind"] != "labels" for entry in entries) else None)
        if follower.looks > looks:
            self._problem = ""
        if follower.state.finished and follower.finding.bare:
            self.advance()
        elif not self.game.tournament and not follower.state.moves and int(frame.time) != self._asked_at:
            self._asked_at = int(frame.time)
            with self._database.reading() as db:
                called = seating.waiting(db)
            if called:
                self.load()

    def _run(self) -> None:
        for frame in self.config.source.frames(self._stop):
            with self.lock:
                if self._stop.is_set():
                    break
                before = self._status, self._problem, self.follower.alert
                self._status = "dead" if isinstance(frame, Outage) else "ended" if frame.last else "live"
                try:
                    if isinstance(frame, Frame):
                        self._take(frame)
                except Exception as error:  # one bad frame or a full disk must not end the table's day
                    problem = str(error) if isinstance(error, StorageError) else _FAULT
                    if problem != self._problem:
                        logging.getLogger(__name__).error(self.config.name, exc_info=problem == _FAULT)
                    self._problem, self.follower = problem, self.follower.afresh()
                if before != (self._status, self._problem, self.follower.alert):
                    self._show()
