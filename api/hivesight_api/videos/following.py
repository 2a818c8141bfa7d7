"""Follows uploaded videos in the background, one at a time, and makes a match of each."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hivesight_api.matches import frames
from hivesight_api.matches import store as matches
from hivesight_api.service import Service
from hivesight_api.sets import store as sets
from hivesight_api.store.database import Connection
from hivesight_api.videos import store as videos
from hivesight_api.videos.store import Step, Video
from hivesight_rules.errors import HivesightError, NoBoardError, NotFoundError, StorageError
from hivesight_rules.match.entries import Entry, Json, Source, to_json
from hivesight_rules.match.match import Match
from hivesight_rules.match.setup import Setup
from hivesight_vision.video.alerts import MISGIVINGS, TROUBLES
from hivesight_vision.video.any_game import AnyGame
from hivesight_vision.video.events import follow
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import Frame, VideoFile

_LASTING = {"damaged"}  # misgivings that a follower cannot find again from the log after a restart
_IN_THE_MOVES = {"doubts", "illegal", "joined"}  # a record works these out anew, so a correction ends them
_RETRY_S = 10  # while the disk is full
_FAILED = "Something in this video could not be followed. The server's log says more."
_log = logging.getLogger(__name__)


@dataclass
class Progress:
    video: str
    seconds: float = 0
    moves: int = 0
    stop: threading.Event = field(default_factory=threading.Event)


class Following:
    def __init__(self, service: Service) -> None:
        self._database, self._cap_mb = service.database, service.photo_cap_mb
        self.folder = service.database.path.parent / "videos"
        self.current: Progress | None = None
        self._news, self._closing = threading.Event(), threading.Event()

    def file_of(self, video_id: str) -> Path:
        """It has no ending, so that FFmpeg goes by its contents alone."""
        return self.folder / video_id

    def wake(self) -> None:
        self._news.set()

    def cancel(self, video_id: str) -> None:
        """Of a video that is no longer stored."""
        if (current := self.current) and current.video == video_id:
            current.stop.set()
        self._remove(video_id)

    def _remove(self, video_id: str) -> None:
        with suppress(OSError):  # Windows keeps an open file, which its follower then removes
            self.file_of(video_id).unlink()

    def _follow(self, video: Video, progress: Progress) -> None:
        with self._database.reading() as db:
            videos.get(db, video.id)
            log, time, lasting = list[Json](), 0.0, set[str]()
            for step in videos.steps(db, video.id):
                log, time, lasting = log + step.entries, step.time, lasting | {*step.misgivings}
            taught = None
            with suppress(NotFoundError):  # a set that has been deleted since is no reason to lose the video
                taught = sets.named(db, video.setup.get("set") or None)
        source, setup = VideoFile(self.file_of(video.id)), Setup.parse(video.setup)
        follower = Follower(setup, Match(setup).parse(log), taught)
        if unnamed := video.setup.get("unnamed"):
            follower = AnyGame(replace(setup, options=replace(setup.options, mode_given="mode" not in unnamed)), taught)
        source.start, progress.seconds, met = time, time, set[str]()

        def keep(frame: Frame, entries: list[Entry]) -> None:
            progress.seconds, progress.moves = frame.time, len(follower.state.standing)
            if entries:
                step = Step(frame.time, to_json(entries), sorted(met), frames.jpeg_of(frame.pixels))
                with self._database.writing() as db:
                    if unnamed:
                        videos.name_game(db, video.id, follower.setup.as_json() | {"set": video.setup.get("set")})
                    videos.add_step(db, video.id, follower.match.version - len(entries), step)

        for event in follow(source.frames(progress.stop), follower, keep):
            met |= _LASTING & {event.get("code")}
            if event["event"] == "end" and not progress.stop.is_set():
                self._finish(video, follower, list(dict.fromkeys([*event["misgivings"], *lasting])))

    def _match(self, db: Connection, video: Video, log: list[Entry]) -> str:
        stored, first = matches.create(db, videos.get(db, video.id).setup), 0
        matches.append(db, stored, matches.load(db, stored), log)
        for step in videos.steps(db, video.id):
            frames.keep(db, stored.id, range(first, first := first + len(step.entries)), step.frame, self._cap_mb)
        return stored.id

    def _finish(self, video: Video, follower: Follower, misgivings: list[str]) -> None:
        warnings = [{"code": code, "message": (TROUBLES | MISGIVINGS)[code]} for code in misgivings]
        outcome: dict[str, Any] = {"warnings": warnings, "moves": len(follower.state.standing)}
        with self._database.writing() as db:
            if follower.state.standing or follower.state.table:
                notes = [each["message"] for each in warnings if each["code"] not in _IN_THE_MOVES]
                source = Source(time=0, tags={}, notes=tuple(notes))
                outcome["match"] = self._match(db, video, [*follower.match.log.entries, source])
            else:
                outcome["error"] = NoBoardError("No game was seen in this video.", reason="no-game-seen").to_dict()
            videos.end(db, video.id, outcome)

    def _fail(self, video: Video, error: dict[str, object]) -> None:
        with suppress(NotFoundError), self._database.writing() as db:  # it may have been cancelled
            videos.end(db, video.id, {"error": error})

    def _take(self, video: Video) -> None:
        self.current = progress = Progress(video.id)
        try:
            if not self._closing.is_set():
                self._follow(video, progress)
        except StorageError:
            raise
        except HivesightError as error:
            self._fail(video, error.to_dict())
        except Exception:  # one video must not keep the others waiting for ever
            _log.exception("Following a video failed")
            self._fail(video, {"code": "internal", "message": _FAILED})
        finally:
            self.current = None
        if not self._closing.is_set():
            self._remove(video.id)

    def _run(self) -> None:
        while not self._closing.is_set():
            self._news.clear()
            try:
                if waiting := self._database.read(videos.pending):
                    self._take(waiting[0])
                elif not self._closing.is_set():
                    self._news.wait()
            except StorageError as error:
                _log.warning("%s", error)
                self._closing.wait(_RETRY_S)

    @contextmanager
    def running(self) -> Iterator[None]:
        """What is stopped here, or by a crash, goes on from its last move at the next start."""
        wanted = {video.id for video in self._database.read(videos.pending)}
        for name in {path.name for path in self.folder.glob("[0-9a-f]" * 20)} - wanted:
            self._remove(name)  # an upload that a crash broke off
        thread = threading.Thread(target=self._run, name="videos", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._closing.set()
            self.wake()
            if current := self.current:
                current.stop.set()
            thread.join()
