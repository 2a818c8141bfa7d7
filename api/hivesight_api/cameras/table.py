"""One camera: a thread that follows its source, and writes what it sees to the match that the hall has given it."""

import hashlib
import logging
import math
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from time import monotonic

from hivesight_api.cameras import batches, store
from hivesight_api.cameras.batches import Batch
from hivesight_api.cameras.config import TableConfig
from hivesight_api.cameras.phones import Filming
from hivesight_api.http.keys import Caller, Role
from hivesight_api.matches import store as matches
from hivesight_api.matches.frames import jpeg_of
from hivesight_api.service import Service
from hivesight_rules.errors import HivesightError, StorageError
from hivesight_rules.match.entries import Json, Labels
from hivesight_rules.match.match import Match
from hivesight_vision.tiles.taught import Taught
from hivesight_vision.video.condition import Condition, Trouble
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import Frame, Outage, Pushed, VideoFile

_RETRY = 1  # seconds between attempts to write to a disk that has refused
_MOST_PICTURES = 200  # held with their entries: about 20 MB
_HOLDING = "Moves are still followed, and are shown once they are stored. Free some space, and do not stop the server."
_FAULT = Trouble("fault", "This table hit a fault, which the server's terminal shows. It goes on from its last move.")
_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class Assignment:
    """A camera's game, as it is on disk."""

    stored: matches.Stored
    match: Match
    taught: Taught | None
    shown: Json


class LiveTable:
    """The hall sets `game`, and reads `condition` and `held`. Only the table's own thread changes anything else."""

    def __init__(self, config: TableConfig, game: Assignment, service: Service, changed: Callable[[], None]) -> None:
        self.config, self.game, self._service, self._changed = config, game, service, changed
        self.id = hashlib.sha256(config.name.encode(errors="replace")).hexdigest()[:8]
        self.condition, self.look_anew = Condition(), threading.Event()
        self.held: list[Batch] = []  # in the follower's match, but not yet on disk
        self._stop, self._thread = threading.Event(), threading.Thread(target=self._run, daemon=True)
        self._retry_at = 0.0
        self.phone = Filming(config.source) if isinstance(config.source, Pushed) else None
        self._video = config.source if isinstance(config.source, VideoFile) else None
        self._reached: float | None = None  # how far the video has come, where that is yet to be stored
        self._begin(game)
        if video := self._video:
            video.start = max(service.read(lambda db: store.reached(db, config.name, video)), self._last_time)

    def _begin(self, game: Assignment) -> None:
        self._id, self._known = game.stored.id, game.match.version  # how much of the log is on disk
        self._follower, self.held = Follower(game.match.agreed, game.match.log.entries, game.taught), []
        self._offset: float | None = None  # from the source's clock to the game's
        self._cleared = False  # whether the finished game's tiles have been put away
        self.condition.loss = None
        self.condition.see(self._follower)

    @property
    def _last_time(self) -> float:
        return max((entry.time or 0 for entry in self._follower.match.log.entries), default=0)

    def link(self, caller: Caller) -> str:
        """For the phone that films it. Its key can send this table's frames, and do nothing else."""
        key = caller.key(Role.CAMERA, id=self.id)
        return caller.access.link("/camera", key, secure=True, table=self.id, name=self.config.name)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()

    def join(self) -> None:
        if self._thread.is_alive():
            self._thread.join(3)

    def _catch_up(self) -> None:
        """With the game that the hall has given it, and with what others have written there."""
        if (game := self.game).stored.id != self._id or (self.look_anew.is_set() and not self.held):
            self.look_anew.clear()
            self._begin(game)
        elif not self.held and game.match.version >= self._known:
            self._follower.match, self._known = game.match, game.match.version

    def _follow(self, frame: Frame) -> None:
        follower, looks, was_bare = self._follower, self._follower.looks, self.condition.bare
        if self._offset is None:  # a live source counts from 0 again after a restart
            self._offset = 0 if self._video else max(self._last_time - frame.time, 0)
        entries = follower.feed(replace(frame, time=frame.time + self._offset))
        if follower.looks > looks and self.condition.problem is _FAULT:
            self.condition.problem = None
        if entries:  # the follower goes on from those that are held, so that it knows who played the next move
            pictured = not all(isinstance(entry, Labels) for entry in entries) and len(self.held) < _MOST_PICTURES
            follower.record(entries)
            self.held = [*self.held, Batch(entries, jpeg_of(frame.pixels) if pictured else None)]
        self.condition.see(follower)
        self._cleared = follower.state.finished and self.condition.bare
        if self._video and (entries or frame.last or was_bare != self.condition.bare):
            self._reached = math.inf if frame.last else frame.time

    def _store(self) -> None:
        """A game that has left this camera meanwhile takes nothing more from it."""
        match = None
        with self._service.database.writing() as db:
            if (game := store.open_on(db, self.config.name)) and game.id == self._id:
                match = batches.store(db, game, self._known, self.held, self._service.photo_cap_mb)
                if self._cleared and match.state.finished:
                    store.leave(db, matches.get(db, game.id))
            if self._video and self._reached is not None:
                store.reach(db, self.config.name, self._video, self._reached)
        self.held, self._cleared, self._reached = [], False, None
        if match:
            self._follower.match, self._known = match, match.version
        if self.condition.problem not in (None, _FAULT):
            self.condition.problem = None
            _LOG.warning("%s: everything is stored again.", self.config.name)

    def _take(self, frame: Frame | Outage | None) -> None:
        """None is time that passes after a video's end."""
        condition = self.condition
        before, outage = condition.gist, condition.outage
        try:
            self._catch_up()
            if frame:
                condition.note(frame)
            if isinstance(frame, Frame):
                self._follow(frame)
            if (self.held or self._cleared or self._reached is not None) and monotonic() >= self._retry_at:
                self._store()
        except StorageError as error:
            self._report(Trouble(error.code, f"{error} {_HOLDING}"))
            self._retry_at = monotonic() + _RETRY
        except Exception:  # one bad frame must not end the table's day, nor entries that are refused block later ones
            self._report(_FAULT)
            self._begin(self.game)
        if condition.outage and condition.outage != outage and condition.outage.code != "no-phone":
            _LOG.warning("%s: %s", self.config.name, condition.outage.message)
        if before != condition.gist:
            self._changed()

    def _report(self, problem: Trouble) -> None:
        if problem != self.condition.problem:
            _LOG.error("%s: %s", self.config.name, problem.message, exc_info=problem is _FAULT)
        self.condition.problem = problem

    def _frames(self) -> Iterator[Frame | Outage | None]:
        try:
            if self._video and self._video.start == math.inf:  # it had ended before the restart
                self.condition.status = "ended"
                self._changed()
            else:
                yield from self.config.source.frames(self._stop)
        except Exception as error:  # such as a file that has been moved since the server started
            known = isinstance(error, HivesightError)
            _LOG.error("%s: its source has failed.", self.config.name, exc_info=not known)
            yield Outage("failed", f"{error if known else 'The source has failed.'} Restart the server to try again.")
        while not self._stop.wait(_RETRY):
            yield None

    def _run(self) -> None:
        for frame in self._frames():
            if not self._stop.is_set():
                self._take(frame)
        try:
            if self.held:
                self._store()
        except HivesightError as error:
            _LOG.error("%s: the latest moves are lost. %s", self.config.name, error)
