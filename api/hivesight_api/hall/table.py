"""One table of a server: a thread that follows its source, and the game that is being played there."""

import hashlib
import logging
import threading
from collections.abc import Callable, Iterator
from time import monotonic

from hivesight_api.hall import batches, views
from hivesight_api.hall.batches import Batch
from hivesight_api.hall.condition import FAULT, Aim, Condition, Trouble
from hivesight_api.hall.config import TableConfig
from hivesight_api.store import matches, seating, sets
from hivesight_api.store.database import Database
from hivesight_api.store.matches import Json
from hivesight_rules.errors import HivesightError, NotFoundError, StorageError
from hivesight_rules.match.state import Entry
from hivesight_vision.arrays import Array
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import Frame, Outage, VideoFile

_RETRY = 1  # seconds between attempts to write to a disk that has refused
_MOST_PICTURES = 200  # held with their entries: about 20 MB
_HOLDING = "Moves are still followed, and are shown once they are stored. Free some space, and do not stop the server."
_LOG = logging.getLogger(__name__)


class LiveTable:
    """Whatever `view` shows is on disk. `lock` guards the game against the referee and the camera at once."""

    def __init__(
        self, config: TableConfig, database: Database, changed: Callable[["LiveTable"], None], cap_mb: float
    ) -> None:
        self.config, self._database, self._changed, self._cap_mb = config, database, changed, cap_mb
        self.id = hashlib.sha256(config.name.encode(errors="replace")).hexdigest()[:8]
        self.lock = threading.RLock()
        self.condition = Condition()
        self.view: Json = {}
        self._stop, self._thread = threading.Event(), threading.Thread(target=self._run, daemon=True)
        self._held: list[Batch] = []  # in the follower's log, but not yet on disk
        self._cleared, self._retry_at = False, 0.0  # whether the finished game's tiles have been put away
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
        """Take up the table's open game, or else a friendly one. The hall gives it a tournament's."""
        name, rules = self.config.name, self.config.rules
        with self.lock:
            self._store([])
            with self._database.writing() as db:
                game = seating.open_on(db, name)
                if game and not game.tournament and matches.load(db, game).untouched:
                    matches.delete(db, game)
                    game = None
                self.game = game or seating.seat(db, matches.create(db, rules, live=True), name)
                try:
                    taught = sets.taught(db, sets.find(db, rules["set"])) if rules.get("set") else None
                except NotFoundError:
                    if not self.view:  # at start-up it is a slip of the pen; later, the set was deleted
                        raise
                    taught = None
                self.follower = Follower(self.game.agreed, matches.log(db, self.game.id), taught)
            self._taught, self._cleared, self.condition.loss = taught, False, None
            self._show()

    def record(self, entries: list[Entry], picture: Array | None = None) -> None:
        """Store the entries, behind any that are held. If that fails, they are not held."""
        with self.lock:
            self._store([Batch.of(entries, picture)])

    def _store(self, fresh: list[Batch]) -> None:
        if not (due := self._held + fresh):
            return
        known = self.follower.log[: len(self.follower.log) - sum(len(batch.entries) for batch in self._held)]
        try:
            with self._database.writing() as db:
                match = batches.store(db, self.game, known, due, self._cap_mb)
        except StorageError:
            raise
        except Exception:  # the match is gone, or no longer takes them: they must not block later ones for ever
            if self._held:
                self._held, self.follower = [], Follower(self.game.agreed, known, self._taught)
            raise
        if self._held:
            self._held, self.follower.log = [], known
        if news := match.log[len(self.follower.log) :]:  # unless `catch_up` has been told already
            self.follower.record(news, match.state)
            self._show()

    def catch_up(self) -> None:
        """Take in what others have written to the table's match. Storing held entries does that too."""
        with self.lock:
            with self._database.reading() as db:
                gone = not matches.where(db, "id = ?", self.game.id)
                news = matches.log(db, self.game.id, len(self.follower.log))
            if gone:
                self._held = []
                self.load()
            elif news and not self._held:
                self.follower.record(news)
                self._show()

    def advance(self) -> None:
        """Close the game, and begin a friendly one."""
        with self.lock:
            self._store([])
            with self._database.writing() as db:
                seating.close(db, self.game)
            self.load()

    @property
    def trouble(self) -> Trouble | None:
        alert = self.follower.alert
        return self.condition.trouble(Trouble(alert.code, alert.message, alert.cause) if alert else None)

    def _show(self) -> None:
        trouble, follower = self.trouble, self.follower
        self.view = {
            "id": self.id,
            "name": self.config.name,
            "source": self.config.source.label,
            "status": self.condition.status,
            "trouble": trouble and trouble.message,
            "alert": trouble and {"code": trouble.code, "cause": trouble.cause},
            "game": self.view["game"] if self._held else views.game_view(self.game, follower.state, follower.log),
        }
        self._changed(self)

    def _follow(self, frame: Frame) -> None:
        follower, looks = self.follower, self.follower.looks
        entries = follower.feed(frame.time, frame.pixels, frame.last, frame.smeared)
        self.condition.aim = Aim.of(follower)
        if follower.looks > looks and self.condition.problem is FAULT:
            self.condition.problem = None
        if entries:
            pictured = any(entry["kind"] != "labels" for entry in entries) and len(self._held) < _MOST_PICTURES
            self._store_or_hold(Batch.of(entries, frame.pixels if pictured else None))
        if self.follower.state.finished and self.follower.finding.bare:
            self._cleared = True

    def _store_or_hold(self, batch: Batch) -> None:
        """The follower goes on from entries that are held, so that it knows who played the next move."""
        try:
            self._store([batch])
        except StorageError:
            self.follower.record(batch.entries)
            self._held.append(batch)
            raise

    def _keep_house(self) -> None:
        """What needs the disk, but no new frame."""
        self._store([])
        if self._cleared and self.follower.state.finished:
            self.advance()
        self._cleared = False
        if self.condition.problem not in (None, FAULT):
            self.condition.problem = None
            _LOG.warning("%s: everything is stored again.", self.config.name)

    def _take(self, frame: Frame | Outage | None) -> None:
        """None is time that passes after a video's end."""
        condition = self.condition
        before, outage = (condition.status, self.trouble), condition.outage
        try:
            if frame:
                condition.note(frame)
            if isinstance(frame, Frame):
                self._follow(frame)
            if monotonic() >= self._retry_at or (self._cleared and not condition.problem):
                self._retry_at = monotonic() + _RETRY
                self._keep_house()
        except StorageError as error:
            self._report(Trouble(error.code, f"{error} {_HOLDING}"))
        except Exception:  # one bad frame must not end the table's day
            self._report(FAULT)
            self.follower = self.follower.afresh()
        if condition.outage and condition.outage != outage and condition.outage.code != "no-phone":
            _LOG.warning("%s: %s", self.config.name, condition.outage.message)
        if before != (condition.status, self.trouble):
            self._show()

    def _report(self, problem: Trouble) -> None:
        if problem != self.condition.problem:
            _LOG.error("%s: %s", self.config.name, problem.message, exc_info=problem is FAULT)
        self.condition.problem = problem

    def _frames(self) -> Iterator[Frame | Outage | None]:
        try:
            yield from self.config.source.frames(self._stop)
        except Exception as error:  # such as a file that has been moved since the server started
            known = isinstance(error, HivesightError)
            _LOG.error("%s: its source has failed.", self.config.name, exc_info=not known)
            yield Outage("failed", f"{error if known else 'The source has failed.'} Restart the server to try again.")
        while not self._stop.wait(_RETRY):
            yield None

    def _run(self) -> None:
        for frame in self._frames():
            with self.lock:
                if not self._stop.is_set():
                    self._take(frame)
        with self.lock:
            try:
                self._store([])
            except StorageError as error:
                _LOG.error("%s: the latest moves are lost. %s", self.config.name, error)
